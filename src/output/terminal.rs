//! Standard output and standard error.
//!
//! Styles are always written, and dropped here for a pipe or under `NO_COLOR`. Text from an
//! input must pass through [`printable`] or [`paint`], so that it cannot command a terminal.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::cleanup;
use crate::error::{Error, ErrorKind, Result};
pub use crate::lang::counted;
pub use crate::text::{printable, printable_bytes};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// [`printable`], keeping the line ends.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', " ")).into_owned() + "\n").collect()
}

/// Printable text in a style. A width in the format string pads the text alone.
pub fn paint(style: Style, text: &str) -> impl fmt::Display {
    struct Painted<'a>(Style, Cow<'a, str>);
    impl fmt::Display for Painted<'_> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{}", self.0.render())?;
            f.pad(&self.1)?;
            write!(f, "{}", self.0.render_reset())
        }
    }
    Painted(style, printable(text))
}

/// Writes styled text to standard output.
pub fn print(text: &str) -> Result<()> {
    if anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never {
        return print_bytes(text.as_bytes());
    }
    // Stripping first makes one write of what would be one for each line.
    print_bytes(anstream::adapter::strip_str(text).collect::<String>().as_bytes())
}

/// Writes to standard output exactly these bytes. A closed pipe is no error.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            cleanup::reader_has_gone();
            Ok(())
        }
        written => written
            .map_err(|error| Error::output(format!("cannot write to standard output: {error}"))),
    }
}

/// Writes styled text to standard error, whose failure there is nowhere to report.
pub fn eprint(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn warn(message: &str) {
    eprint(&format!("{} {}\n", paint(DOUBTFUL.bold(), "warning:"), printable(message)));
}

pub fn print_error(error: &Error) {
    cleanup::note_failure();
    let message = error.to_string();
    // The rule checker styles its own diagnostics.
    let message = match error.kind() {
        ErrorKind::Rules => format!("{}\n", message.trim_end()),
        _ => printable_lines(&message),
    };
    eprint(&format!("{} {message}", paint(BAD.bold(), "error:")));
}
