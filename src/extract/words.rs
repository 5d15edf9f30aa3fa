//! The cells of words and decimals, kept so that no instruction costs a hash of text.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::facts::{Cell, Symbols};
use crate::llvm::{
    Attribute, EffectReader, Effects, FLAGS, Function, Inst, Opcode, SourceFile, Value,
};

const EFFECTS: [&str; 5] = ["read", "write", "unwind", "diverge", "converge"];

/// LLVM's C API can look an attribute up by name, but cannot name one.
const FUNCTION_ATTRIBUTES: &str = "alwaysinline builtin cold convergent hot inlinehint minsize \
    mustprogress naked nobuiltin nocallback nocf_check noduplicate nofree noimplicitfloat \
    noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosync nounwind \
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice \
    safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_thread \
    shadowcallstack speculatable speculative_load_hardening ssp sspreq sspstrong strictfp \
    uwtable vscale_range willreturn";
const ARGUMENT_ATTRIBUTES: &str = "noalias noundef nonnull readonly byval";

/// Some attributes, each with a bit.
struct Vocabulary {
    names: Vec<&'static str>,
    bits: FxHashMap<Attribute, u64>,
}

/// For functions, then for arguments.
static VOCABULARIES: LazyLock<[Vocabulary; 2]> = LazyLock::new(|| {
    [FUNCTION_ATTRIBUTES, ARGUMENT_ATTRIBUTES].map(|names| {
        let names: Vec<&str> = names.split(' ').collect();
        let bits = names.iter().zip(0..).map(|(name, bit)| (Attribute::named(name), 1 << bit));
        Vocabulary { bits: bits.collect(), names }
    })
});

/// What all calls of one value share.
#[derive(Clone, Copy)]
pub struct Callee {
    pub intrinsic: Option<Cell>,
    pub effects: Effects,
}

pub struct Words<'m> {
    pub noalias: Cell,
    pub flags: [Cell; FLAGS.len()],
    /// In the order of [`EFFECTS`].
    pub effects: [Cell; EFFECTS.len()],
    /// The names of [`VOCABULARIES`].
    attributes: [Vec<Cell>; 2],
    opcodes: [Option<Cell>; Opcode::COUNT],
    predicates: [Option<Cell>; 64],
    decimals: FxHashMap<i128, Cell>,
    callees: FxHashMap<Value<'m>, Callee>,
    files: FxHashMap<SourceFile<'m>, Cell>,
}

impl<'m> Words<'m> {
    /// Words that one subject can have several of are interned first, so that its rows are in order.
    pub fn new(symbols: &mut Symbols) -> Self {
        let intern = |it: &Vocabulary| it.names.iter().map(|name| symbols.text(name)).collect();
        Self {
            attributes: VOCABULARIES.each_ref().map(intern),
            noalias: symbols.text("noalias"),
            flags: FLAGS.map(|flag| symbols.text(flag)),
            effects: EFFECTS.map(|effect| symbols.text(effect)),
            opcodes: [None; Opcode::COUNT],
            predicates: [None; 64],
            decimals: FxHashMap::default(),
            callees: FxHashMap::default(),
            files: FxHashMap::default(),
        }
    }

    /// The words for the attributes of a function, or of one of its arguments.
    pub fn attributes(
        &self,
        function: Function<'m>,
        argument: Option<u32>,
    ) -> impl Iterator<Item = Cell> {
        let which = usize::from(argument.is_some());
        let bits = &VOCABULARIES[which].bits;
        let mut present: u64 = function.attributes(argument).filter_map(|it| bits.get(&it)).sum();
        std::iter::from_fn(move || {
            let word = self.attributes[which].get(present.trailing_zeros() as usize)?;
            present &= present - 1;
            Some(*word)
        })
    }

    #[inline]
    pub fn opcode(&mut self, symbols: &mut Symbols, opcode: Opcode) -> Cell {
        *self.opcodes[opcode as usize].get_or_insert_with(|| symbols.text(opcode.name()))
    }

    pub fn predicate(&mut self, symbols: &mut Symbols, comparison: Inst<'m>) -> Cell {
        let (number, name) = comparison.predicate().expect("only comparisons are asked");
        *self.predicates[number].get_or_insert_with(|| symbols.text(name))
    }

    pub fn decimal(&mut self, symbols: &mut Symbols, number: i128) -> Cell {
        let intern = || symbols.text(itoa::Buffer::new().format(number));
        *self.decimals.entry(number).or_insert_with(intern)
    }

    pub fn callee(&mut self, symbols: &mut Symbols, callee: Value<'m>) -> Callee {
        *self.callees.entry(callee).or_insert_with(|| {
            let function = callee.as_function();
            Callee {
                intrinsic: function.and_then(Function::intrinsic_name).map(|it| symbols.text(&it)),
                effects: function.map_or(Effects::ANY, |it| EffectReader::get().of_function(it)),
            }
        })
    }

    pub fn file(&mut self, symbols: &mut Symbols, file: SourceFile<'m>) -> Cell {
        *self.files.entry(file).or_insert_with(|| symbols.text(&file.path()))
    }
}
