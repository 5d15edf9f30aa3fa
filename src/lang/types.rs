//! Types, as sets of nodes in trees of subtypes: under `number`, `symbol` and each record type.

use super::program::Kind;

const NUMBER: usize = 0;
const SYMBOL: usize = 1;

/// The values under any of some nodes, all in one tree. None at all is the type of a
/// faulty declaration, which fits everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Type(Vec<usize>);

impl Type {
    pub fn number() -> Self {
        Self(vec![NUMBER])
    }

    pub fn symbol() -> Self {
        Self(vec![SYMBOL])
    }

    pub fn is_unknown(&self) -> bool {
        self.0.is_empty()
    }
}

struct Node {
    name: String,
    parent: Option<usize>,
    root: usize,
    kind: Kind,
    /// Whether a number such as `1` can be the spelling of one of its values.
    has_numerals: bool,
}

pub struct Types {
    nodes: Vec<Node>,
}

impl Types {
    pub fn new() -> Self {
        let root = |name: &str, root, kind| Node {
            name: name.into(),
            parent: None,
            root,
            kind,
            has_numerals: false,
        };
        Self {
            nodes: vec![root("number", NUMBER, Kind::Number), root("symbol", SYMBOL, Kind::Symbol)],
        }
    }

    /// The type of the records whose branches have this place in the program.
    pub fn add_record(&mut self, name: &str, place: usize) -> Type {
        let (root, kind) = (self.nodes.len(), Kind::Record(place));
        self.nodes.push(Node { name: name.into(), parent: None, root, kind, has_numerals: false });
        Type(vec![root])
    }

    /// `None` if `parent` is a union.
    pub fn add_subtype(&mut self, name: &str, parent: &Type, in_library: bool) -> Option<Type> {
        let &[parent] = &parent.0[..] else { return parent.is_unknown().then(Type::default) };
        let Node { root, kind, has_numerals, .. } = self.nodes[parent];
        let (kind, has_numerals) = match name {
            _ if !in_library || root != SYMBOL => (kind, has_numerals),
            "Entity" => (Kind::Entity, true),
            "Expr" => (Kind::Expr, true),
            "Block" => (kind, false),
            _ => (kind, has_numerals),
        };
        self.nodes.push(Node { name: name.into(), parent: Some(parent), root, kind, has_numerals });
        Some(Type(vec![self.nodes.len() - 1]))
    }

    /// `None` if it would mix trees.
    pub fn union(&self, members: &[Type]) -> Option<Type> {
        if members.is_empty() || members.iter().any(Type::is_unknown) {
            return Some(Type::default());
        }
        let root = self.root(&members[0]);
        let is_uniform = members.iter().all(|member| self.root(member) == root);
        is_uniform.then(|| normalized(members.iter().flat_map(|it| &it.0).copied().collect()))
    }

    /// The values that two types share. `None` if there can be none.
    pub fn meet(&self, a: &Type, b: &Type) -> Option<Type> {
        if a.is_unknown() || b.is_unknown() || a == b {
            return Some(if a.is_unknown() { b } else { a }.clone());
        }
        let within = |inner: &Type, outer: &Type| -> Vec<usize> {
            let is_under = |&node: &usize| {
                std::iter::successors(Some(node), |&node| self.nodes[node].parent)
                    .any(|above| outer.0.binary_search(&above).is_ok())
            };
            inner.0.iter().copied().filter(is_under).collect()
        };
        Some(normalized([within(a, b), within(b, a)].concat())).filter(|it| !it.is_unknown())
    }

    /// `number`, `symbol` or a record type.
    pub fn root(&self, of: &Type) -> Type {
        Type(of.0.first().map(|&node| self.nodes[node].root).into_iter().collect())
    }

    pub fn kind(&self, of: &Type) -> Kind {
        let mut kinds = of.0.iter().map(|&node| self.nodes[node].kind);
        let first = kinds.next().unwrap_or(Kind::Symbol);
        if kinds.all(|kind| kind == first) { first } else { Kind::Symbol }
    }

    /// Whether a literal stands for a value of this type by its spelling.
    pub fn is_spelled(&self, of: &Type) -> bool {
        of.0.iter().any(|&node| matches!(self.nodes[node].kind, Kind::Entity | Kind::Expr))
    }

    pub fn has_numerals(&self, of: &Type) -> bool {
        of.0.iter().any(|&node| self.nodes[node].has_numerals)
    }

    pub fn name(&self, of: &Type) -> String {
        of.0.iter().map(|&node| &*self.nodes[node].name).collect::<Vec<_>>().join(" | ")
    }
}

fn normalized(mut nodes: Vec<usize>) -> Type {
    nodes.sort_unstable();
    nodes.dedup();
    Type(nodes)
}
