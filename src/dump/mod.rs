//! Reads and writes facts as Soufflé does.
use std::path::Path;
pub fn holds(_: &Path, _: &str) -> bool {
    todo!()
}
pub fn is_part(_: &Path) -> bool {
    todo!()
}
pub fn is_first_part(_: &Path) -> bool {
    todo!()
}
pub fn read(
    _: &Path,
    _: &crate::lang::Program,
    _: &[String],
    _: Option<&str>,
) -> crate::error::Result<crate::facts::Facts> {
    todo!()
}
