//! Finds what a name means, from inside a component's instance and from a file.

use std::collections::{HashMap, HashSet};

use super::diagnostic::Diagnostic;
use super::program::Span;
use super::syntax::Name;

/// An index into [`Scopes`].
pub type ScopeId = usize;
pub const TOP: ScopeId = 0;

/// The top level, or one component of an instance: its own, or one that it inherits from.
#[derive(Default)]
pub struct Scope<'a> {
    /// What the names declared here start with: `outer.inner.`.
    pub prefix: String,
    pub parent: Option<ScopeId>,
    /// Each parameter's argument, which is a name in the parent.
    pub arguments: Vec<(&'a str, Name<'a>)>,
}

pub struct Scopes<'a>(pub Vec<Scope<'a>>);

impl<'a> Scopes<'a> {
    pub fn outwards(&self, from: ScopeId) -> impl Iterator<Item = (ScopeId, &Scope<'a>)> + Clone {
        std::iter::successors(Some(from), |&id| self.0[id].parent).map(|id| (id, &self.0[id]))
    }

    /// What a type's or a component's name stands for, if it is a parameter, and where.
    pub fn substituted(&self, mut name: Name<'a>, from: ScopeId) -> (Name<'a>, ScopeId) {
        let mut home = from;
        for (_, scope) in self.outwards(from) {
            if let Some(&(_, argument)) = scope.arguments.iter().find(|it| it.0 == name.text) {
                (name, home) = (argument, scope.parent.unwrap_or(TOP));
            }
        }
        (name, home)
    }

    pub fn qualified(&self, name: &str, scope: ScopeId) -> String {
        [&self.0[scope].prefix, name].concat()
    }
}

struct Entry<T> {
    meaning: T,
    span: Span,
    layer: usize,
    is_private: bool,
}

/// One kind of name. A user's declaration takes the place of the library's.
pub struct Namespace<'a, T> {
    what: &'static str,
    entries: HashMap<String, Vec<Entry<T>>>,
    layer: usize,
    damaged: HashSet<&'a str>,
}

impl<'a, T: Clone> Namespace<'a, T> {
    pub fn new(what: &'static str) -> Self {
        Self { what, entries: HashMap::new(), layer: 0, damaged: HashSet::new() }
    }

    pub fn begin_layer(&mut self, damaged: &[&'a str]) {
        self.layer += 1;
        for &name in damaged {
            self.entries.remove(name);
            self.damaged.insert(name);
        }
    }

    /// Whether the name is new.
    pub fn declare(
        &mut self,
        name: &str,
        span: Span,
        is_private: bool,
        meaning: T,
        errors: &mut Vec<Diagnostic>,
    ) -> bool {
        let (layer, entries) = (self.layer, self.entries.entry(name.into()).or_default());
        let clashes = |it: &&Entry<T>| {
            it.layer == layer && (it.span.source == span.source || !it.is_private && !is_private)
        };
        if let Some(first) = entries.iter().find(clashes) {
            let message = format!("the {} `{name}` is declared twice", self.what);
            errors.push(Diagnostic::new(span, message).with_related(first.span, "first here"));
            return false;
        }
        entries.push(Entry { meaning, span, layer, is_private });
        true
    }

    /// Gives the latest declaration of a name its meaning.
    pub fn define(&mut self, name: &str, meaning: T) {
        if let Some(entry) = self.entries.get_mut(name).and_then(|entries| entries.last_mut()) {
            entry.meaning = meaning;
        }
    }

    /// The latest declaration of a name as the top level writes it.
    pub fn get(&self, name: &str) -> Option<&T> {
        Some(&self.entries.get(name)?.last()?.meaning)
    }

    /// A layer can name the private relations of those below it, as a query must to look inside.
    fn entry(&self, name: Name, scopes: &Scopes, scope: ScopeId) -> Option<&Entry<T>> {
        let entries =
            scopes.outwards(scope).find_map(|(_, scope)| match scope.prefix.as_str() {
                "" => self.entries.get(name.text),
                prefix => self.entries.get(&[prefix, name.text].concat()),
            })?;
        entries.iter().rev().max_by_key(|it| {
            let is_own = it.span.source == name.span.source;
            (is_own, !it.is_private || it.layer < self.layer, it.layer, !it.is_private)
        })
    }

    pub fn find(
        &self,
        name: Name,
        scopes: &Scopes,
        scope: ScopeId,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<T> {
        /// Suggestions cost a pass over all names, and nobody reads that far.
        const MOST_SUGGESTIONS: usize = 200;
        let Some(entry) = self.entry(name, scopes, scope) else {
            if !self.damaged.contains(name.text) {
                let candidates = if errors.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 };
                let known = self.entries.keys().map(String::as_str).take(candidates);
                errors.push(Diagnostic::unknown(name.span, self.what, name.text, known));
            }
            return None;
        };
        if entry.is_private && entry.layer == self.layer && entry.span.source != name.span.source {
            let error =
                Diagnostic::new(name.span, format!("`{}` is private to its file", name.text));
            errors.push(error.with_related(entry.span, "declared here"));
        }
        Some(entry.meaning.clone())
    }
}
