//! Instantiates components. Nothing is copied: an instance is its component's items, read in a
//! scope of its own.

use std::collections::HashSet;

use super::diagnostic::{Diagnostic, counted};
use super::names::{Scope, ScopeId, Scopes, TOP};
use super::syntax::{Component, ComponentUse, Items, Name};

/// The most instances in a program, counting each inherited component as one.
const MAX_INSTANCES: usize = 10_000;
const MAX_DEPTH: usize = 64;

/// The items of the top level, or of one component of an instance.
pub struct Placed<'s, 'a> {
    pub items: &'s Items<'a>,
    pub scope: ScopeId,
    /// The relations whose clauses here a derived component replaces.
    pub overridden: Vec<&'a str>,
}

/// The top level of a layer, and all the instances under it. The components of the layers
/// `below` can be instantiated too.
pub fn instantiate<'s, 'a>(
    top: &'s Items<'a>,
    below: &'s [Items<'a>],
    scopes: &mut Scopes<'a>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Placed<'s, 'a>> {
    let placed = vec![Placed { items: top, scope: TOP, overridden: Vec::new() }];
    let mut instances = Instances { placed, below, scopes, errors };
    let (mut next, mut prefixes) = (0, HashSet::new());
    while let Some(&Placed { items, scope, .. }) = instances.placed.get(next) {
        instances.check_distinct(&items.components);
        for (name, component) in &items.instances {
            let prefix = instances.scopes.qualified(name.text, scope) + ".";
            if !prefixes.insert(prefix.clone()) {
                instances.fault(*name, format!("the instance `{}` is declared twice", name.text));
            } else if instances.add(component, scope, prefix).is_none() {
                return instances.placed;
            }
        }
        next += 1;
    }
    instances.placed
}

struct Instances<'i, 's, 'a> {
    placed: Vec<Placed<'s, 'a>>,
    below: &'s [Items<'a>],
    scopes: &'i mut Scopes<'a>,
    errors: &'i mut Vec<Diagnostic>,
}

impl<'s, 'a> Instances<'_, 's, 'a> {
    fn fault(&mut self, name: Name, message: String) {
        self.errors.push(Diagnostic::new(name.span, message));
    }

    fn check_distinct(&mut self, components: &[Component]) {
        let mut seen = HashSet::new();
        for Component { name, .. } in components.iter().filter(|it| !seen.insert(it.name.text)) {
            self.fault(*name, format!("the component `{}` is declared twice", name.text));
        }
    }

    /// Places a component and all that it inherits from. `None` if a limit is passed.
    fn add(&mut self, used: &'s ComponentUse<'a>, parent: ScopeId, prefix: String) -> Option<()> {
        let first = self.placed.len();
        let mut pending = vec![(used, parent, Vec::new())];
        while let Some((used, parent, overridden)) = pending.pop() {
            let Some(component) = self.find(used, parent) else { continue };
            if self.scopes.outwards(parent).count() > MAX_DEPTH {
                let message = format!("components nest more than {MAX_DEPTH} deep here");
                let error = Diagnostic::new(used.name.span, message);
                self.errors.push(error.with_help("no component can hold or inherit from itself"));
                return None;
            } else if self.placed.len() > MAX_INSTANCES {
                self.fault(used.name, format!("there are more than {MAX_INSTANCES} instances"));
                return None;
            }
            let parameters = component.parameters.iter().map(|parameter| parameter.text);
            let arguments = parameters.zip(used.arguments.iter().copied()).collect();
            let scope = self.scopes.0.len();
            self.scopes.0.push(Scope { prefix: prefix.clone(), parent: Some(parent), arguments });
            let own = component.items.overrides.iter().map(|name| name.text);
            let in_bases: Vec<_> = own.chain(overridden.iter().copied()).collect();
            pending.extend(component.bases.iter().map(|base| (base, scope, in_bases.clone())));
            self.placed.push(Placed { items: &component.items, scope, overridden });
        }
        let parts = &self.placed[first..];
        let is_overridable = |name: &Name| {
            let inherited = parts.iter().filter(|part| part.overridden.contains(&name.text));
            let mut relations = inherited.flat_map(|part| &part.items.relations);
            relations.any(|it| it.name.text == name.text && it.qualifiers.is_overridable)
        };
        for name in parts.iter().flat_map(|it| &it.items.overrides).filter(|it| !is_overridable(it))
        {
            let message = format!("no `overridable` relation `{}` is inherited", name.text);
            self.errors.push(Diagnostic::new(name.span, message));
        }
        Some(())
    }

    /// The component of a name: the nearest that an instance around this place has or inherits.
    fn find(&mut self, used: &ComponentUse<'a>, scope: ScopeId) -> Option<&'s Component<'a>> {
        let (name, _) = self.scopes.substituted(used.name, scope);
        let (placed, scopes) = (&self.placed, &*self.scopes);
        let around = scopes.outwards(scope).flat_map(|(_, around)| {
            placed.iter().filter(|part| scopes.0[part.scope].prefix == around.prefix)
        });
        let visible = around.map(|part| part.items).chain(self.below).flat_map(|it| &it.components);
        let Some(component) = visible.clone().find(|it| it.name.text == name.text) else {
            let known = visible.map(|it| it.name.text);
            self.errors.push(Diagnostic::unknown(name.span, "component", name.text, known));
            return None;
        };
        if component.parameters.len() != used.arguments.len() {
            let (wanted, given) =
                (counted(component.parameters.len(), "argument"), used.arguments.len());
            let message = format!("`{}` takes {wanted}, not {given}", name.text);
            self.errors.push(Diagnostic::new(used.name.span, message));
            return None;
        }
        Some(component)
    }
}
