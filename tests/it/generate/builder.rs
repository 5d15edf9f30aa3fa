//! Turns assignments and structured control flow into SSA form, as they are drawn.

use fastrand::Rng;

use super::function::{
    BUFFER, Block, Body, Definition, Function, Numbers, Operation, Terminator, Type, Value,
    truncate,
};

/// An index into [`Scope::variables`].
pub type Variable = usize;

/// The hash of all that the function has observed, which it returns.
pub const HASH: Variable = 0;

/// What code at one point can use.
#[derive(Clone)]
pub struct Scope {
    /// The current value of each variable.
    pub variables: Vec<Value>,
    /// Values that dominate this point, oldest first.
    pub available: Vec<Value>,
}

/// An edge whose target has no phis yet.
#[derive(Clone)]
pub struct Edge {
    pub from: Block,
    pub scope: Scope,
}

pub struct Builder {
    pub rng: Rng,
    pub function: Function,
    pub block: Block,
    pub scope: Scope,
    /// How many in a hundred of the possible flags are set.
    flag_rate: u8,
}

impl Builder {
    pub fn new(mut rng: Rng) -> Self {
        let width = rng.choice([3, 4, 5, 8, 8, 8, 8, 8, 16, 32, 32, 64, 128]).unwrap();
        let numbers = Numbers { width, near_sign_change: rng.u8(..4) == 0 };
        let argument = |ty| Definition { ty, operation: Operation::Argument, flags: Vec::new() };
        let integer = Type::Integer(width);
        let function = Function {
            numbers,
            must_progress: rng.bool(),
            values: [integer, integer, integer, Type::Pointer].map(argument).into(),
            blocks: vec![Body::default()],
            loops: 0,
        };
        let scope = Scope { variables: Vec::new(), available: vec![0, 1, 2, BUFFER] };
        let flag_rate = rng.choice([0, 30, 60, 90]).unwrap();
        let mut builder = Self { rng, function, block: 0, scope, flag_rate };
        let hash = builder.constant(Type::Integer(64), 1);
        builder.scope.variables.push(hash);
        builder
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function.values[value].ty
    }

    fn define(&mut self, ty: Type, operation: Operation, flags: Vec<&'static str>) -> Value {
        self.function.values.push(Definition { ty, operation, flags });
        self.function.values.len() - 1
    }

    pub fn constant(&mut self, ty: Type, number: i128) -> Value {
        let Type::Integer(width) = ty else { return BUFFER };
        self.define(ty, Operation::Constant(truncate(number as u128, width)), Vec::new())
    }

    /// Appends an instruction with some of the flags that it may have.
    pub fn emit(&mut self, ty: Type, operation: Operation) -> Value {
        let possible: &[&str] = match operation {
            Operation::Binary("add" | "sub" | "mul" | "shl", ..) => &["nuw", "nsw"],
            Operation::Binary("lshr" | "ashr" | "udiv" | "sdiv", ..) => &["exact"],
            Operation::Binary("or", ..) => &["disjoint"],
            Operation::Cast("trunc", _) => &["nuw", "nsw"],
            Operation::Cast("zext", _) => &["nneg"],
            Operation::Compare(..) if self.chance(20) => &["samesign"],
            Operation::Gep(..) => &["inbounds", "nuw"],
            _ => &[],
        };
        let mut flags: Vec<_> =
            possible.iter().copied().filter(|_| self.chance(self.flag_rate)).collect();
        self.rng.shuffle(&mut flags);
        let value = self.define(ty, operation, flags);
        self.function.blocks[self.block].instructions.push(value);
        self.scope.available.push(value);
        value
    }

    pub fn binary(&mut self, opcode: &'static str, left: Value, right: Value) -> Value {
        let swaps = matches!(opcode, "add" | "mul" | "and" | "or" | "xor") && self.chance(25);
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        self.emit(self.type_of(left), Operation::Binary(opcode, left, right))
    }

    pub fn compare(&mut self, predicate: &'static str, left: Value, right: Value) -> Value {
        self.emit(Type::Integer(1), Operation::Compare(predicate, left, right))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(self.type_of(yes), Operation::Select(condition, yes, no))
    }

    /// An integer at another width, extended either way.
    pub fn resize(&mut self, value: Value, width: u32) -> Value {
        let opcode = match self.function.width(value).cmp(&width) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => "trunc",
            std::cmp::Ordering::Less => self.one_of(&["zext", "sext"]),
        };
        self.emit(Type::Integer(width), Operation::Cast(opcode, value))
    }

    pub fn new_block(&mut self) -> Block {
        self.function.blocks.push(Body::default());
        self.function.blocks.len() - 1
    }

    /// Ends the current block, and gives what each of its edges carries.
    pub fn terminate(&mut self, terminator: Terminator) -> Edge {
        self.function.blocks[self.block].terminator = Some(terminator);
        Edge { from: self.block, scope: self.scope.clone() }
    }

    /// Goes on in the block where some edges meet, with a phi for each variable that differs.
    pub fn join(&mut self, block: Block, edges: &[Edge]) {
        self.block = block;
        self.scope = edges[0].scope.clone();
        for Edge { scope, .. } in edges {
            let shared = self.scope.available.iter().zip(&scope.available);
            self.scope.available.truncate(shared.take_while(|(ours, its)| ours == its).count());
            self.scope.variables.truncate(scope.variables.len());
        }
        for variable in 0..self.scope.variables.len() {
            let first = self.scope.variables[variable];
            if edges.iter().any(|edge| edge.scope.variables[variable] != first) || self.chance(3) {
                self.place_phi(variable, edges);
            }
        }
    }

    pub fn place_phi(&mut self, variable: Variable, edges: &[Edge]) -> Value {
        let ty = self.type_of(self.scope.variables[variable]);
        let phi = self.emit(ty, Operation::Phi(Vec::new()));
        self.add_inputs(phi, variable, edges);
        self.scope.variables[variable] = phi;
        phi
    }

    pub fn add_inputs(&mut self, phi: Value, variable: Variable, edges: &[Edge]) {
        let Operation::Phi(inputs) = &mut self.function.values[phi].operation else {
            unreachable!("only a phi has inputs")
        };
        inputs.extend(edges.iter().map(|edge| (edge.scope.variables[variable], edge.from)));
    }
}
