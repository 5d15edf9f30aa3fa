//! Runs many inputs in worker processes.
