//! What is wrong with a rule file, and where.

use super::program::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Span,
    /// Other places that bear on it.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    /// Whether it is a warning that every command shows, and not only `check`.
    pub is_urgent: bool,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, related: Vec::new(), help: None, is_urgent: false }
    }

    /// Refuses a feature of Soufflé's by name.
    pub(super) fn unsupported(span: Span, feature: &str) -> Self {
        Self::new(span, format!("loopdl does not support {feature}"))
    }

    /// Reports a name that nothing declares, with the likeliest one that is meant.
    pub fn unknown<'a>(
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::new(span, format!("unknown {what} `{name}`")).suggesting(closest(name, known))
    }

    pub(super) fn suggesting(mut self, name: Option<&str>) -> Self {
        self.help = name.map(|name| format!("did you mean `{name}`?")).or(self.help);
        self
    }

    pub(super) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(super) fn with_related(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }
}

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let lowercase = name.to_lowercase();
    let tolerance = (name.len() + 1) / 3;
    known
        .into_iter()
        .filter(|other| *other != name && other.len().abs_diff(name.len()) <= tolerance)
        .map(|other| (strsim::osa_distance(&lowercase, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, other)| other)
}

/// `1 column`, `2 columns`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Orders diagnostics by place. The alternatives of a disjunction repeat theirs.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    let place = |diagnostic: &Diagnostic| (diagnostic.span.source, diagnostic.span.start);
    diagnostics.sort_by(|a, b| (place(a), &a.message).cmp(&(place(b), &b.message)));
    diagnostics.dedup_by(|a, b| a.span == b.span && a.message == b.message);
}
