//! The cells of words and decimals, kept so that no instruction costs a hash of text.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::{Cell, Symbols};
use crate::llvm::{Attribute, EffectReader, FLAGS, Function, Inst, Location, Opcode};
use crate::text::printable_bytes;

const EFFECTS: [&str; 5] = ["read", "write", "unwind", "diverge", "converge"];

/// LLVM's C API can look an attribute up by name, but cannot name one.
const FUNCTION_ATTRIBUTES: &str = "alwaysinline builtin cold convergent hot inlinehint minsize \
    mustprogress naked nobuiltin nocallback nocf_check noduplicate nofree noimplicitfloat \
    noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosync nounwind \
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice \
    safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_thread \
    shadowcallstack speculatable speculative_load_hardening ssp sspreq sspstrong strictfp \
    uwtable willreturn";
const ARGUMENT_ATTRIBUTES: &str = "noalias noundef nonnull readonly byval";

pub struct Words<'m> {
    pub noalias: Cell,
    pub flags: [Cell; FLAGS.len()],
    /// In the order of [`EFFECTS`].
    pub effects: [Cell; EFFECTS.len()],
    pub effect_reader: EffectReader,
    function_attributes: Vec<(Attribute, Cell)>,
    argument_attributes: Vec<(Attribute, Cell)>,
    opcodes: [Option<Cell>; Opcode::COUNT],
    predicates: [Option<Cell>; 64],
    decimals: FxHashMap<i128, Cell>,
    intrinsics: FxHashMap<Function<'m>, Option<Cell>>,
    /// By the addresses of the directory and the name, which LLVM keeps once.
    files: FxHashMap<(*const [u8], *const [u8]), Cell>,
}

impl<'m> Words<'m> {
    /// Words that one subject can have several of are interned first, so that its rows are in order.
    pub fn new(symbols: &mut Symbols) -> Self {
        let mut attributes = |names: &str| {
            names.split(' ').map(|name| (Attribute::named(name), symbols.text(name))).collect()
        };
        Self {
            function_attributes: attributes(FUNCTION_ATTRIBUTES),
            argument_attributes: attributes(ARGUMENT_ATTRIBUTES),
            noalias: symbols.text("noalias"),
            flags: FLAGS.map(|flag| symbols.text(flag)),
            effects: EFFECTS.map(|effect| symbols.text(effect)),
            effect_reader: EffectReader::new(),
            opcodes: [None; Opcode::COUNT],
            predicates: [None; 64],
            decimals: FxHashMap::default(),
            intrinsics: FxHashMap::default(),
            files: FxHashMap::default(),
        }
    }

    /// The words for the attributes of a function, or of one of its arguments.
    pub fn attributes(
        &self,
        function: Function<'m>,
        argument: Option<u32>,
    ) -> impl Iterator<Item = Cell> {
        let known =
            if argument.is_some() { &self.argument_attributes } else { &self.function_attributes };
        let present: SmallVec<[Attribute; 16]> = function.attributes(argument).collect();
        known
            .iter()
            .filter(move |(attribute, _)| present.contains(attribute))
            .map(|&(_, word)| word)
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

    pub fn intrinsic(&mut self, symbols: &mut Symbols, callee: Function<'m>) -> Option<Cell> {
        let intern = || callee.intrinsic_name().map(|name| symbols.text(&name));
        *self.intrinsics.entry(callee).or_insert_with(intern)
    }

    pub fn file(&mut self, symbols: &mut Symbols, location: Location<'m>) -> Cell {
        let Location { directory, file, .. } = location;
        *self.files.entry((directory, file)).or_insert_with(|| {
            let path =
                std::path::Path::new(&printable_bytes(directory)).join(printable_bytes(file));
            symbols.text(&path.to_string_lossy())
        })
    }
}
