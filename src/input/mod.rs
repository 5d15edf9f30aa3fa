//! Finds the modules in whatever the user names.
