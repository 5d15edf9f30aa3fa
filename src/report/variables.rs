//! The source's names for the values that a text mentions.

use rustc_hash::FxHashMap;

use super::Results;
use crate::demangle::demangle;
use crate::facts::Cell;
use crate::lang::names_in;

/// One function's variables, by the names of the values that hold them.
#[derive(Clone, Debug, Default)]
pub struct Variables(FxHashMap<String, String>);

impl Variables {
    /// By function. `%i` and `%i.0` need no telling that they hold `i`.
    pub fn of_module(results: Results<'_>) -> FxHashMap<Cell, Self> {
        let mut functions = FxHashMap::<_, Self>::default();
        for (&value, &variable) in results.database.places().variables() {
            let (name, variable) = (results.spell(value), results.spell(variable));
            let stem = name.trim_start_matches('%').split('.').next();
            if let Some(function) =
                results.function_of(&[value]).filter(|_| stem != Some(&variable))
            {
                functions.entry(function).or_default().0.insert(name, variable);
            }
        }
        functions
    }

    /// Each value in a text that the source calls otherwise, once, with that name.
    pub fn named_in<'t>(&self, text: &'t str) -> Vec<(&'t str, String)> {
        let mut named: Vec<(&str, String)> = Vec::new();
        for name in names_in(text) {
            let global = || demangle(name.strip_prefix('@')?);
            let variable = self.0.get(name).cloned().or_else(global);
            let is_new = variable.is_some() && named.iter().all(|it| it.0 != name);
            named.extend(variable.filter(|_| is_new).map(|variable| (name, variable)));
        }
        named
    }
}
