//! A rule author's tools: proofs, expectations and differences.
