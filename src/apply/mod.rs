//! Carries out the edits that rules choose.
