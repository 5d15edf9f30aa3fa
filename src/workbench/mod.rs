//! A rule author's tools: queries, proofs, expectations and differences.

pub mod bless;
pub mod diff;
pub mod expectations;
pub mod explain;
pub mod pattern;
pub mod query;
pub mod reference;
pub mod resident;
pub mod rows;
pub mod running;
pub mod testing;

use crate::batch::Job;

/// Adds facts that only make output easier to read, and that a dump may lack.
fn add_offered(job: &Job<'_>, relations: &[&str], needed: &mut Vec<String>) {
    needed.extend(relations.iter().filter(|name| job.input.offers(name)).map(ToString::to_string));
    needed.sort();
    needed.dedup();
}
