//! The tables being filled, one for each relation that was asked for.

use crate::facts::{Cell, Table};

macro_rules! relations {
    ($($variant:ident $name:literal $arity:literal,)*) => {
        /// A stored relation of `rules/schema.dl`, which says what each means.
        #[derive(Clone, Copy)]
        pub enum Fact { $($variant,)* }

        /// The name and arity of each [`Fact`].
        pub const RELATIONS: &[(&str, usize)] = &[$(($name, $arity),)*];
    };
}

relations! {
    Function "function" 1,
    FunctionAttribute "function_attribute" 2,
    TargetFeature "target_feature" 2,
    Argument "argument" 3,
    ArgumentAttribute "argument_attribute" 2,
    Global "global" 2,
    Block "block" 2,
    Entry "entry" 2,
    Edge "edge" 3,
    Terminator "terminator" 2,
    BranchCondition "branch_condition" 2,
    SwitchCondition "switch_condition" 2,
    SwitchCase "switch_case" 3,
    ReversePostorder "reverse_postorder" 2,
    ImmediateDominator "immediate_dominator" 2,
    DominatorPreorder "dominator_preorder" 2,
    Loop "loop" 1,
    ParentLoop "parent_loop" 2,
    InnermostLoop "innermost_loop" 2,
    InLoop "in_loop" 2,
    Depth "depth" 2,
    LoopProperty "loop_property" 2,
    LoopSetting "loop_setting" 3,
    Instruction "instruction" 3,
    Opcode "opcode" 2,
    Operand "operand" 3,
    Phi "phi" 2,
    Incoming "incoming" 4,
    Binary "binary" 4,
    Cast "cast" 3,
    ICmp "icmp" 4,
    FCmp "fcmp" 4,
    Select "select" 4,
    Flag "flag" 2,
    Gep "gep" 3,
    GepIndex "gep_index" 4,
    Load "load" 2,
    Store "store" 3,
    Call "call" 2,
    Intrinsic "intrinsic" 2,
    Effect "effect" 2,
    ValueType "value_type" 2,
    TypeKind "type_kind" 2,
    TypeWidth "type_width" 2,
    TypeSize "type_size" 3,
    StablePointer "stable_pointer" 1,
    Constant "constant" 2,
    Integer "integer" 2,
    SmallInteger "small_integer" 2,
    GlobalOffset "global_offset" 3,
    ExactDefinition "exact_definition" 1,
    LocalUses "local_uses" 2,
    DirectCall "direct_call" 2,
    NeverTouches "never_touches" 3,
    ParameterAttribute "parameter_attribute" 3,
    DeclaredRange "declared_range" 3,
    Aligned "aligned" 2,
    AccessAlignment "access_alignment" 2,
    Dereferenceable "dereferenceable" 2,
    ObjectSize "object_size" 2,
    InitialValue "initial_value" 2,
    InvariantLoad "invariant_load" 1,
    AliasType "alias_type" 2,
    AliasTypeParent "alias_type_parent" 2,
    AliasScope "alias_scope" 3,
    OutsideScope "outside_scope" 3,
    DeclaresScope "declares_scope" 2,
    Location "location" 4,
    InlinedAt "inlined_at" 5,
    DeclaredAt "declared_at" 3,
    UnitFile "unit_file" 1,
    VariableName "variable_name" 2,
    InstructionText "instruction_text" 2,
}

/// The largest tables. Their rows are added by entity and then by slot, so they need no sorting.
const IN_ORDER: [Fact; 7] = [
    Fact::Instruction,
    Fact::Opcode,
    Fact::Operand,
    Fact::ValueType,
    Fact::Edge,
    Fact::Gep,
    Fact::Load,
];

/// Spares the tables of most modules from growing.
const FIRST_CELLS: usize = 1024;

pub struct Tables([Option<Vec<Cell>>; RELATIONS.len()]);

impl Tables {
    pub fn new(wanted: &[String]) -> Self {
        Self(std::array::from_fn(|index| {
            wanted.iter().any(|wanted| wanted == RELATIONS[index].0).then(Vec::new)
        }))
    }

    #[inline(always)]
    pub fn wants(&self, fact: Fact) -> bool {
        self.0[fact as usize].is_some()
    }

    pub fn wants_any(&self, facts: &[Fact]) -> bool {
        facts.iter().any(|&fact| self.wants(fact))
    }

    /// Adds a row, if its relation is wanted.
    #[inline(always)]
    pub fn add<const ARITY: usize>(&mut self, fact: Fact, row: [Cell; ARITY]) {
        debug_assert_eq!(ARITY, RELATIONS[fact as usize].1);
        if let Some(cells) = &mut self.0[fact as usize] {
            if cells.capacity() - cells.len() < ARITY {
                cells.reserve(FIRST_CELLS);
            }
            cells.extend(row);
        }
    }

    pub fn into_named(self) -> impl Iterator<Item = (String, Table)> {
        self.0.into_iter().enumerate().filter_map(|(index, cells)| {
            let (name, arity) = RELATIONS[index];
            let is_sorted = IN_ORDER.iter().any(|&fact| fact as usize == index);
            Some((name.into(), Table::from_cells(arity, cells?, is_sorted)))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_schema_declares_exactly_these_relations() {
        let declarations = include_str!("../../rules/schema.dl").lines();
        let declared: BTreeSet<(&str, usize)> = declarations
            .filter_map(|line| line.strip_prefix(".decl ")?.split_once('('))
            .map(|(name, columns)| (name, columns.split(',').count()))
            .collect();
        let computed = [("dominates", 2), ("reaches", 2)];
        assert_eq!(declared, super::RELATIONS.iter().copied().chain(computed).collect());
    }
}
