//! Emits instructions with promises sprinkled on them, and turns structured control flow into SSA form.

use fastrand::Rng;

use crate::generate::memory::ir::{
    Block, Body, Function, Instruction, Operand, Operation, Promise, Type, Unit, Value, constant,
};

/// The first of [`Scope::variables`]: a hash of all that the function has observed.
pub const HASH: usize = 0;

/// What code at one point can use.
#[derive(Clone, Default)]
pub struct Scope {
    /// The current value of each variable.
    pub variables: Vec<Operand>,
    pub integers: Vec<Operand>,
    /// Integers that are likely to be small, as wide as an index.
    pub sizes: Vec<Operand>,
    /// Pointers that are likely to have room on both sides.
    pub arrays: Vec<Operand>,
    /// The addresses of `i32`s that are likely to be small.
    pub cells: Vec<Operand>,
    /// The addresses of pointers like those in `arrays`.
    pub slots: Vec<Operand>,
    /// Those of the enclosing loops, outermost first.
    pub counters: Vec<Counter>,
    /// The headers of the enclosing loops.
    pub loops: Vec<Block>,
}

#[derive(Clone, Copy)]
pub struct Counter {
    pub value: Operand,
    pub limit: Operand,
    /// What most subscripts multiply it by.
    pub stride: Operand,
}

/// An edge whose target has no phis yet.
pub struct Edge {
    pub from: Block,
    pub variables: Vec<Operand>,
}

pub struct Builder<'a> {
    pub rng: Rng,
    /// The globals, and the functions that this one may call.
    pub unit: &'a Unit,
    pub function: Function,
    pub block: Block,
    pub scope: Scope,
    /// For each enclosing loop, its exit block and the edges to that.
    pub exits: Vec<(Block, Vec<Edge>)>,
    /// The width of counters and subscripts.
    pub index_width: u32,
    /// The bytes that most subscripts count in.
    pub element: i64,
    /// Whether to draw few of the oddities that leave a dependence unknown.
    pub regular: bool,
    /// How many in a hundred of the possible promises are made.
    promise_rate: u8,
}

impl<'a> Builder<'a> {
    pub fn new(mut rng: Rng, unit: &'a Unit, name: String, returns: Type) -> Self {
        let function = Function {
            name,
            linkage: rng.choice(["internal", "internal", ""]).unwrap(),
            attributes: rng
                .choice(["", "nounwind willreturn", "mustprogress nofree nosync"])
                .unwrap(),
            promises: Vec::new(),
            returns,
            values: Vec::new(),
            blocks: vec![Body { instructions: Vec::new(), loops: Vec::new() }],
        };
        Self {
            index_width: rng.choice([32, 64]).unwrap(),
            element: rng.choice([1, 2, 4, 4, 4, 8]).unwrap(),
            promise_rate: rng.choice([0, 40, 90, 100]).unwrap(),
            scope: Scope { variables: vec![constant(64, 1)], ..Scope::default() },
            exits: Vec::new(),
            regular: false,
            block: 0,
            rng,
            unit,
            function,
        }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// The chance of an oddity, which is much less in regular code.
    pub fn irregular(&mut self, percent: u8) -> bool {
        self.chance(if self.regular { percent / 5 } else { percent })
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// One of a list in the scope.
    pub fn pick<T: Copy>(&mut self, list: fn(&Scope) -> &Vec<T>) -> T {
        *self.rng.choice(list(&self.scope)).unwrap()
    }

    pub fn width_of(&self, operand: Operand) -> u32 {
        self.function.type_of(operand).width()
    }

    pub fn some_of(&mut self, promises: &[Promise]) -> Vec<Promise> {
        promises.iter().copied().filter(|_| self.chance(self.promise_rate)).collect()
    }

    /// Appends an instruction that makes some of these promises.
    pub fn emit(
        &mut self,
        ty: Type,
        operation: Operation,
        operands: &[Operand],
        promises: &[Promise],
    ) -> Operand {
        let (value, promises) = (self.function.values.len(), self.some_of(promises));
        if operation != Operation::Argument {
            self.function.blocks[self.block].instructions.push(value);
        }
        self.function.values.push(Instruction {
            ty,
            operation,
            operands: operands.into(),
            promises,
        });
        Operand::Local(value)
    }

    pub fn effect(&mut self, operation: Operation, operands: &[Operand]) {
        self.emit(Type::Void, operation, operands, &[]);
    }

    /// A block in the present loops.
    pub fn new_block(&mut self) -> Block {
        self.function
            .blocks
            .push(Body { instructions: Vec::new(), loops: self.scope.loops.clone() });
        self.function.blocks.len() - 1
    }

    pub fn edge(&self) -> Edge {
        Edge { from: self.block, variables: self.scope.variables.clone() }
    }

    pub fn jump(&mut self, to: Block) -> Edge {
        self.effect(Operation::Branch(vec![to]), &[]);
        self.edge()
    }

    pub fn phi(&mut self, variable: usize, edges: &[Edge]) -> Operand {
        let inputs: Vec<_> = edges.iter().map(|edge| edge.variables[variable]).collect();
        let blocks = edges.iter().map(|edge| edge.from).collect();
        self.emit(self.function.type_of(inputs[0]), Operation::Phi(blocks), &inputs, &[])
    }

    /// Goes on in the block where the edges meet.
    pub fn join(&mut self, block: Block, edges: &[Edge]) {
        self.block = block;
        for variable in 0..self.scope.variables.len() {
            let first = edges[0].variables[variable];
            let same = edges.iter().all(|edge| edge.variables[variable] == first);
            self.scope.variables[variable] = if same { first } else { self.phi(variable, edges) };
        }
    }

    /// Draws a branch or a switch, and then each of its arms by number.
    pub fn fork(&mut self, on: Operand, arms: usize, mut arm: impl FnMut(&mut Self, usize)) {
        let targets: Vec<Block> = (0..arms).map(|_| self.new_block()).collect();
        let operation = if self.width_of(on) == 1 { Operation::Branch } else { Operation::Switch };
        self.effect(operation(targets.clone()), &[on]);
        let (before, after) = (self.scope.clone(), self.new_block());
        let mut edges = Vec::new();
        for (number, target) in targets.into_iter().enumerate() {
            self.block = target;
            arm(self, number);
            edges.push(self.jump(after));
            self.scope = before.clone();
        }
        self.join(after, &edges);
    }

    pub fn when(&mut self, condition: Operand, mut then: impl FnMut(&mut Self)) {
        self.fork(condition, 2, |this, arm| {
            if arm == 0 {
                then(this);
            }
        });
    }

    /// Goes on in a new block if the condition holds, and to `otherwise` if not.
    pub fn go_on_if(&mut self, condition: Operand, otherwise: Block) -> Edge {
        let (edge, next) = (self.edge(), self.new_block());
        self.effect(Operation::Branch(vec![next, otherwise]), &[condition]);
        self.block = next;
        edge
    }

    pub fn leave_loop_unless(&mut self, condition: Operand) {
        let edge = self.go_on_if(condition, self.exits.last().unwrap().0);
        self.exits.last_mut().unwrap().1.push(edge);
    }

    /// Draws a loop. The body must leave it somewhere, and gives the latch's condition, if any.
    pub fn cycle(&mut self, body: impl FnOnce(&mut Self) -> Option<Operand>) {
        let (before, exit, header) = (self.scope.clone(), self.new_block(), self.new_block());
        self.function.blocks[header].loops.push(header);
        self.scope.loops.push(header);
        let entry = [self.jump(header)];
        self.block = header;
        let first_phi = self.function.values.len();
        self.scope.variables = (0..before.variables.len()).map(|it| self.phi(it, &entry)).collect();
        self.exits.push((exit, Vec::new()));
        let condition = body(self);
        let (latch, (_, mut exits)) = (self.edge(), self.exits.pop().unwrap());
        if let Some(condition) = condition {
            self.effect(Operation::Branch(vec![header, exit]), &[condition]);
            exits.push(self.edge());
        } else {
            self.jump(header);
        }
        self.scope = before;
        self.join(exit, &exits);
        let phis = first_phi..first_phi + entry[0].variables.len();
        for (phi, next) in phis.clone().zip(latch.variables) {
            self.function.values[phi].operation = Operation::Phi(vec![entry[0].from, latch.from]);
            self.function.values[phi].operands.push(next);
        }
        // A phi for a variable that the loop leaves alone would hide that from the rules.
        for phi in phis {
            let inputs = &self.function.values[phi].operands;
            if inputs[1] == Operand::Local(phi) {
                self.replace(phi, inputs[0]);
            }
        }
    }

    fn replace(&mut self, old: Value, new: Operand) {
        self.function.replace(old, new);
        let variables = self.scope.variables.iter_mut();
        variables.filter(|it| **it == Operand::Local(old)).for_each(|it| *it = new);
    }
}
