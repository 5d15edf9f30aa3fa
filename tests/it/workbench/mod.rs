//! The rule author's commands.

use crate::support::{Run, loopdl, project};

#[test]
fn the_library_meets_its_expectations() {
    let folders = ["tests/cases", "tests/rules", "facts"].map(project);
    loopdl().arg("test").args(folders.iter().filter(|folder| folder.exists())).succeed();
}
