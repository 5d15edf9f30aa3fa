//! The integration tests, in one binary so that they link once.

mod batch;
mod claims;
mod edits;
mod engine;
mod extract;
mod faster;
mod generate;
mod growth;
mod interchange;
mod interface;
mod language;
mod manual;
mod order;
mod pictures;
mod recurrences;
mod released;
mod rewrites;
mod source;
mod support;
mod workbench;
