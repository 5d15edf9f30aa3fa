//! Draws a unit: some helpers, a kernel full of loops, and a driver that calls the kernel several times.

mod accesses;
mod builder;
mod globals;
mod integers;
mod loops;
mod nests;
mod rivals;
mod statements;

use fastrand::Rng;

use super::ir::{Contents, FIELDS, Function, Operand, Operation, Promise, Type, Unit, constant};
use builder::Builder;
use globals::{ARRAY_BYTES, CELL_SLOT, HOOK, RECORD, SCALARS, SLOT, start};

const KERNEL_CALLS: usize = 7;
const INT: Type = Type::Integer(32);

/// A unit whose names start with the prefix. It may be undefined, and its promises false.
pub fn unit(rng: &mut Rng, prefix: &str, nest_percent: u8) -> Unit {
    let mut unit = Unit { globals: globals::draw(rng, prefix), functions: Vec::new() };
    for number in 0..rng.usize(1..=3) {
        let returns = if number > 0 && rng.u8(..4) == 0 { Type::Pointer } else { INT };
        let name = format!("{prefix}.helper{number}");
        let helper = Builder::new(rng.fork(), &unit, name, returns).helper_function();
        unit.functions.push(helper);
    }
    let builder = Builder::new(rng.fork(), &unit, format!("{prefix}.kernel"), Type::Integer(64));
    unit.functions.push(builder.kernel(nest_percent));
    let builder = Builder::new(rng.fork(), &unit, format!("{prefix}.driver"), Type::Integer(64));
    unit.functions.push(builder.driver());

    let mut instructions = unit.functions.iter().flat_map(|function| &function.values);
    if instructions.any(|it| it.operands.contains(&start(HOOK))) {
        unit.globals[HOOK].contents = Contents::Pointer(Operand::Function(0));
    }
    unit
}

impl Builder<'_> {
    fn pointer_argument(&mut self) -> Operand {
        let promises = [Promise::NoAlias, Promise::ReadOnly, Promise::Dereferenceable(8)];
        let pointer = self.emit(Type::Pointer, Operation::Argument, &[], &promises);
        self.scope.arrays.extend([pointer; 2]);
        pointer
    }

    fn integer_argument(&mut self) -> Operand {
        let range = self.range();
        let promises = Vec::from_iter(self.chance(20).then_some(range));
        let integer = self.emit(INT, Operation::Argument, &[], &promises);
        self.scope.integers.push(integer);
        integer
    }

    /// Fills the scope. It gets only a few of the globals, so that accesses meet often.
    fn prologue(&mut self, sizes: &[Operand], local_percent: u8) {
        self.scope.sizes = sizes.iter().map(|&size| self.resize(size, self.index_width)).collect();
        for _ in 0..self.rng.u8(1..=3) {
            self.scope.arrays.push(globals::array(&mut self.rng));
            self.scope.cells.push(globals::cell(&mut self.rng));
        }
        self.scope.slots.push(start(SLOT));
        if self.chance(30) {
            let (predicate, bound) = self.one_of(&[("ult", 9), ("sle", 7), ("sgt", 0), ("sge", 0)]);
            let size = self.pick(|scope| &scope.sizes);
            let condition = self.compare(predicate, size, constant(self.index_width, bound));
            self.assume(condition);
        }
        self.allocate_locals(local_percent);
    }

    fn helper_function(mut self) -> Function {
        let (pointer, number) = (self.pointer_argument(), self.integer_argument());
        self.scope.cells.push(pointer);
        self.prologue(&[number], 10);
        // The linker may replace a weak function, so only its attributes say what it does.
        if self.chance(25) {
            self.function.linkage = "weak";
        }
        if self.function.linkage == "weak" || self.chance(30) {
            self.function.promises =
                self.some_of(&[Promise::OnlyReads, Promise::OnlyArgumentMemory]);
        }
        let cell = self.pick(|scope| &scope.cells);
        match self.rng.u8(..17) {
            0..3 => self.read(32, cell),
            3 => self.write_cell(cell),
            4 => self.store_pointer(),
            5..7 => self.read_or_write_cell(pointer, 70),
            7..10 => self.any_loop(),
            10..12 => self.store(start(CELL_SLOT), pointer),
            12..15 => {
                let published = self.published_cell();
                self.read_or_write_cell(published, 70);
            }
            _ => self.statements(),
        }
        if self.function.returns == INT && self.chance(20) {
            self.recurse(number);
        }
        self.leave_function();
        self.function
    }

    fn recurse(&mut self, number: Operand) {
        let (predicate, end, step) = self.one_of(&[("sgt", 0, -1), ("sgt", 1, -2), ("slt", 7, 2)]);
        let goes_on = self.compare(predicate, number, constant(32, end));
        self.when(goes_on, |this| {
            let (pointer, next) = (this.address(), this.with_number("add", number, step));
            let result = this.call(Operand::Function(this.unit.functions.len()), pointer, next);
            this.observe(result);
        });
    }

    /// It takes two arrays, a cell, any integer, and two sizes.
    fn kernel(mut self, nest_percent: u8) -> Function {
        // Once inlined, it would be folded to a constant.
        self.function.attributes =
            self.one_of(&["noinline", "noinline mustprogress nofree nosync"]);
        let [_, _, cell] = [(); 3].map(|()| self.pointer_argument());
        self.scope.arrays.retain(|&array| array != cell);
        self.scope.cells.push(cell);
        let [_, sizes @ ..] = [(); 3].map(|()| self.integer_argument());
        self.prologue(&sizes, 40);
        for _ in 0..self.rng.u8(1..=3) {
            if self.chance(40) {
                self.statement();
            }
            if self.chance(nest_percent) { self.affine_nest() } else { self.any_loop() }
        }
        let (array, cell) = (self.address(), self.pick(|scope| &scope.cells));
        self.read(64, array);
        self.read(32, cell);
        self.leave_function();
        self.function
    }

    fn driver(mut self) -> Function {
        self.function.linkage = "";
        let kernel = Operand::Function(self.unit.functions.len() - 1);
        let shared = [(); 2].map(|()| globals::array(&mut self.rng));
        let (cell, overlap_percent) = (globals::cell(&mut self.rng), self.one_of(&[0, 30, 70]));
        for field in 0..FIELDS {
            let size = constant(32, self.rng.i64(1..9));
            self.store(globals::field(field), size);
        }
        let has_indirect_call = self.chance(20);
        for call in 0..KERNEL_CALLS {
            let [first, mut second] = shared;
            if self.chance(overlap_percent) {
                let distance = constant(64, self.rng.i64(-3..=3));
                second = self.gep(first, distance, 4);
            } else if self.chance(10) {
                second = Operand::Null;
            }
            let cell = if self.chance(overlap_percent / 3) { second } else { cell };
            let noise = self.rng.i64(..);
            let any =
                self.one_of(&[0, 1, 5, -1, 255, i32::MAX.into(), i32::MIN.into(), noise, noise]);
            let sizes = [(); 2].map(|()| self.one_of(&[-1, 0, 1, 2, 3, 3, 4, 4, 5, 6, 7, 8]));
            let [any, n, m] = [any, sizes[0], sizes[1]].map(|number| constant(32, number));
            let mut operands = [kernel, first, second, cell, any, n, m];
            // Its size lies beyond all that the direct calls pass.
            if has_indirect_call && call == 0 {
                operands[0] = self.select(constant(1, 1), kernel, kernel);
                operands[self.rng.usize(5..=6)] = constant(32, 9);
            }
            let result = self.emit(Type::Integer(64), Operation::Call, &operands, &[]);
            self.observe(result);
        }
        self.observe_globals();
        self.leave_function();
        self.function
    }

    /// Reads them in place, since passing one to a function would let its address out.
    fn observe_globals(&mut self) {
        SCALARS.into_iter().for_each(|scalar| self.read(32, start(scalar)));
        self.scope.variables.push(constant(64, 0));
        self.cycle(|this| {
            let word = *this.scope.variables.last().unwrap();
            for array in 0..=RECORD {
                let address = this.gep(start(array), word, 8);
                this.read(64, address);
            }
            let next = this.with_number("add", word, 1);
            *this.scope.variables.last_mut().unwrap() = next;
            Some(this.compare("ult", next, constant(64, ARRAY_BYTES as i64 / 8)))
        });
    }
}
