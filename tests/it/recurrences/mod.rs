//! recurrences
