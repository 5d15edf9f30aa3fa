//! Draws a function's control flow: loops, their variables and exits, branches and switches.

use fastrand::Rng;

use super::builder::{Builder, Edge, HASH, Variable};
use super::function::{BUFFER, Block, Function, Operation, Terminator, Type, Value, truncate};
use super::statements::PREDICATES;

const MAX_LOOP_DEPTH: usize = 3;
/// How deep branches and loops nest, together.
const MAX_NESTING: usize = 4;

/// How a loop changes one of its variables.
#[derive(Clone, Copy)]
enum Role {
    /// By a fixed step, once in every iteration.
    Induction(Step),
    /// By a fixed step, wherever a statement says so.
    Counter(Step),
    /// By another variable, once in every iteration.
    SumOf(Variable),
    /// It takes another variable's value.
    Trailing(Variable),
    /// It takes the outcome of the test at the loop's end.
    LastTest,
    /// In any way.
    Free,
}

#[derive(Clone, Copy)]
struct Step {
    /// Elements of `bytes` each, for a pointer.
    amount: Value,
    bytes: u32,
    subtracts: bool,
}

/// A loop whose body is being drawn.
struct OpenLoop {
    roles: Vec<(Variable, Role)>,
    /// The variable that the loop's exits test, and what they compare it with.
    control: Variable,
    bound: Value,
    /// How many of the available values come from before the loop.
    invariants: usize,
    latch: Block,
    continues: Vec<Edge>,
    exit: Block,
    exits: Vec<Edge>,
}

struct Nest {
    code: Builder,
    loops: Vec<OpenLoop>,
    nesting: usize,
}

pub fn draw(rng: Rng) -> Function {
    let mut nest = Nest { code: Builder::new(rng), loops: Vec::new(), nesting: 0 };
    for _ in 0..nest.code.one_of(&[1, 1, 2]) {
        if nest.code.chance(40) {
            nest.code.simple_statement();
        }
        nest.draw_loop();
    }
    let mut code = nest.code;
    code.terminate(Terminator::Return(code.scope.variables[HASH]));
    code.function
}

impl Nest {
    fn innermost(&mut self) -> &mut OpenLoop {
        self.loops.last_mut().expect("statements are drawn inside a loop")
    }

    fn draw_loop(&mut self) {
        let outer_variables = self.code.scope.variables.len();
        let (control, roles) = self.declare_variables();
        let bound = self.draw_bound(control);
        let [header, latch, exit] = [(); 3].map(|()| self.code.new_block());
        let invariants = self.code.scope.available.len();
        let (continues, exits) = (Vec::new(), Vec::new());
        let open = OpenLoop { roles, control, bound, invariants, latch, continues, exit, exits };
        let carried: Vec<Variable> = open.roles.iter().map(|role| role.0).chain([HASH]).collect();
        self.loops.push(open);
        self.code.function.loops += 1;

        let entering = self.enter(header);
        self.code.block = header;
        let phis: Vec<Value> =
            carried.iter().map(|&variable| self.code.place_phi(variable, &entering)).collect();
        let backedges = self.draw_iteration(header);
        for (&phi, &variable) in phis.iter().zip(&carried) {
            self.code.add_inputs(phi, variable, &backedges);
        }

        let open = self.loops.pop().unwrap();
        self.code.join(exit, &open.exits);
        for &(variable, _) in &open.roles {
            if self.code.chance(50) {
                self.code.observe(self.code.scope.variables[variable]);
            }
        }
        let last = self.code.integer();
        self.code.observe(last);
        self.code.scope.variables.truncate(outer_variables);
    }

    /// The loop's own variables and those it borrows from the loop around it.
    fn declare_variables(&mut self) -> (Variable, Vec<(Variable, Role)>) {
        let mut roles = Vec::new();
        let control = self.code.scope.variables.len();
        for variable in control..control + self.code.rng.usize(1..5) {
            let is_pointer = self.code.chance(15);
            let ty = if is_pointer { Type::Pointer } else { self.code.integer_type() };
            let start = self.code.operand(ty);
            let like =
                |&other: &Variable| self.code.type_of(self.code.scope.variables[other]) == ty;
            let sibling = (control..variable).rfind(like);
            self.code.scope.variables.push(start);
            let role = match (self.code.rng.u8(..10), sibling) {
                _ if variable == control => Role::Induction(self.draw_step(ty)),
                (0 | 1, Some(sibling)) if !is_pointer => Role::SumOf(sibling),
                (2, Some(sibling)) => Role::Trailing(sibling),
                (3, _) if !is_pointer => Role::Free,
                (0..6, _) => Role::Induction(self.draw_step(ty)),
                _ => Role::Counter(self.draw_step(ty)),
            };
            roles.push((variable, role));
        }
        if self.code.chance(10) {
            let start = self.code.number(Type::Integer(1));
            roles.push((self.code.scope.variables.len(), Role::LastTest));
            self.code.scope.variables.push(start);
        }
        for &(variable, role) in self.loops.last().map_or(&[][..], |outer| &outer.roles) {
            match role {
                Role::Counter(step) if self.code.chance(40) => {
                    roles.push((variable, Role::Induction(step)));
                }
                Role::Counter(_) | Role::Free if self.code.chance(60) => {
                    roles.push((variable, role))
                }
                _ => {}
            }
        }
        (control, roles)
    }

    fn draw_step(&mut self, ty: Type) -> Step {
        let code = &mut self.code;
        let index = if ty == Type::Pointer { Type::Integer(code.one_of(&[8, 64, 64])) } else { ty };
        let number = match code.rng.u8(..10) {
            0..5 => code.one_of(&[1, 1, 1, -1]),
            5..9 => code.rng.i128(-4..9),
            _ => code.rng.i128(-128..128),
        };
        let amount =
            if code.chance(15) { code.operand(index) } else { code.constant(index, number) };
        Step { amount, bytes: code.one_of(&[1, 2, 4]), subtracts: code.chance(15) }
    }

    fn draw_bound(&mut self, control: Variable) -> Value {
        let code = &mut self.code;
        let start = code.scope.variables[control];
        match code.type_of(start) {
            Type::Pointer => {
                let (length, bytes) = (code.operand(Type::Integer(8)), code.one_of(&[1, 4, 4]));
                let base = code.one_of(&[start, BUFFER]);
                code.emit(Type::Pointer, Operation::Gep(base, length, bytes))
            }
            ty if code.chance(20) => {
                let length = code.operand(ty);
                code.binary("add", start, length)
            }
            ty => code.operand(ty),
        }
    }

    /// The edges into the header: guarded or not, and sometimes two.
    fn enter(&mut self, header: Block) -> Vec<Edge> {
        if self.code.chance(45) {
            let guard = self.exit_test();
            self.leave_or_go_on(guard);
        }
        if self.code.chance(90) {
            return vec![self.code.terminate(Terminator::Jump(header))];
        }
        let (condition, detour) = (self.code.condition(), self.code.new_block());
        let direct = self.code.terminate(Terminator::Branch(condition, header, detour));
        self.code.block = detour;
        vec![direct, self.code.terminate(Terminator::Jump(header))]
    }

    /// Draws from the header's phis to the latches, and gives the backedges.
    fn draw_iteration(&mut self, header: Block) -> Vec<Edge> {
        let (tests_first, steps_first) = (self.code.chance(35), self.code.chance(25));
        if tests_first {
            let stay = self.exit_test();
            self.leave_or_go_on(stay);
        }
        if steps_first {
            self.step_variables();
        }
        self.draw_statements();

        let latch = self.innermost().latch;
        let mut arrivals = std::mem::take(&mut self.innermost().continues);
        arrivals.push(self.code.terminate(Terminator::Jump(latch)));
        if tests_first && steps_first && self.code.chance(70) {
            // With nothing left for a common latch to do, each edge to it is a backedge.
            for edge in &arrivals {
                self.redirect(edge.from, latch, header);
            }
            self.code.block = latch;
            self.code.terminate(Terminator::Jump(latch));
            return arrivals;
        }
        self.code.join(latch, &arrivals);
        let early_test = (!tests_first && self.code.chance(25)).then(|| self.exit_test());
        if !steps_first {
            self.step_variables();
        }
        if tests_first && self.code.chance(85) {
            return vec![self.code.terminate(Terminator::Jump(header))];
        }
        let stay = early_test.unwrap_or_else(|| self.exit_test());
        for (variable, role) in self.innermost().roles.clone() {
            if matches!(role, Role::LastTest) {
                self.code.scope.variables[variable] = stay;
            }
        }
        vec![self.leave_or_go_to(stay, header)]
    }

    fn redirect(&mut self, block: Block, old: Block, new: Block) {
        let targets = match self.code.function.blocks[block].terminator.as_mut() {
            Some(Terminator::Jump(to)) => vec![to],
            Some(Terminator::Branch(_, yes, no)) => vec![yes, no],
            _ => unreachable!("only jumps and branches go to a latch"),
        };
        targets.into_iter().filter(|to| **to == old).for_each(|to| *to = new);
    }

    /// A test of the control variable, at times behind a cast or beside another test.
    fn exit_test(&mut self) -> Value {
        let &mut OpenLoop { control, bound, invariants, .. } = self.innermost();
        let code = &mut self.code;
        let (mut left, mut right) = (code.scope.variables[control], bound);
        let mut predicate = code.one_of(&PREDICATES);
        match (code.type_of(left), code.rng.u8(..12)) {
            (Type::Pointer, _) => {
                predicate = code.one_of(&["eq", "ne", "ult", "ule", "ugt", "uge"])
            }
            (_, 0) => {
                let width = code.one_of(&[4, 8, 16, 32]);
                (left, right) = (code.resize(left, width), code.resize(right, width));
            }
            (_, 1) => left = code.derive(left),
            (_, 2) => {
                let width = code.one_of(&[16, 32, 64]);
                (left, right) = (code.resize(left, width), code.number(Type::Integer(width)));
            }
            (ty, 3) => right = code.operand_before(invariants, ty),
            _ => {}
        }
        let (left, right) = if code.chance(25) { (right, left) } else { (left, right) };
        let test = code.compare(predicate, left, right);
        if code.chance(85) {
            return test;
        }
        let other = if code.chance(70) { self.exit_test() } else { self.code.condition() };
        let opcode = self.code.one_of(&["and", "or"]);
        self.code.combine(opcode, test, other)
    }

    fn leave_or_go_to(&mut self, test: Value, next: Block) -> Edge {
        let exit = self.innermost().exit;
        let (yes, no) = self.code.one_of(&[(next, exit), (exit, next)]);
        let edge = self.code.terminate(Terminator::Branch(test, yes, no));
        self.innermost().exits.push(edge.clone());
        edge
    }

    fn leave_or_go_on(&mut self, test: Value) {
        let next = self.code.new_block();
        self.leave_or_go_to(test, next);
        self.code.block = next;
    }

    fn step_variables(&mut self) {
        let before = self.code.scope.variables.clone();
        for (variable, role) in self.innermost().roles.clone() {
            let source = if self.code.chance(70) { &before } else { &self.code.scope.variables };
            self.code.scope.variables[variable] = match role {
                Role::Induction(step) => self.stepped(before[variable], step),
                Role::SumOf(other) => {
                    let amount = source[other];
                    self.code.binary("add", before[variable], amount)
                }
                Role::Trailing(other) => source[other],
                Role::Counter(_) | Role::LastTest | Role::Free => continue,
            };
        }
    }

    fn stepped(&mut self, value: Value, step: Step) -> Value {
        match self.code.type_of(value) {
            Type::Pointer => {
                self.code.emit(Type::Pointer, Operation::Gep(value, step.amount, step.bytes))
            }
            _ => self.code.binary(if step.subtracts { "sub" } else { "add" }, value, step.amount),
        }
    }

    fn draw_statements(&mut self) {
        self.nesting += 1;
        let may_nest = self.nesting < MAX_NESTING;
        for _ in 0..self.code.rng.usize(..if self.nesting == 1 { 5 } else { 3 }) {
            match self.code.rng.u8(..20) {
                0..3 if may_nest && self.loops.len() < MAX_LOOP_DEPTH => self.draw_loop(),
                3..8 if may_nest => self.draw_if(),
                8 if may_nest => self.draw_switch(),
                9 => {
                    let test =
                        if self.code.chance(60) { self.exit_test() } else { self.code.condition() };
                    self.leave_or_go_on(test);
                }
                10 => {
                    let (test, next) = (self.code.condition(), self.code.new_block());
                    let latch = self.innermost().latch;
                    let edge = self.code.terminate(Terminator::Branch(test, latch, next));
                    self.innermost().continues.push(edge);
                    self.code.block = next;
                }
                11..15 => self.draw_assignment(),
                15..17 => self.draw_packing(),
                _ => self.code.simple_statement(),
            }
        }
        self.nesting -= 1;
    }

    /// Changes a counter or a free variable, if the loop has one.
    fn draw_assignment(&mut self) {
        let mut roles = self.innermost().roles.clone();
        roles.retain(|(_, role)| matches!(role, Role::Counter(_) | Role::Free));
        let Some((variable, role)) = self.code.rng.choice(roles) else { return };
        let old = self.code.scope.variables[variable];
        let ty = self.code.type_of(old);
        self.code.scope.variables[variable] = match (role, self.code.rng.u8(..12)) {
            (Role::Counter(step), 0) => {
                let (condition, new) = (self.code.condition(), self.stepped(old, step));
                let (yes, no) = self.code.one_of(&[(new, old), (old, new)]);
                self.code.select(condition, yes, no)
            }
            (Role::Counter(step), 1) => {
                let (condition, width) = (self.code.condition(), self.code.function.width(old));
                let amount = self.code.resize(condition, width);
                self.stepped(old, Step { amount, ..step })
            }
            (Role::Counter(_), 2) => {
                let step = self.draw_step(ty);
                self.stepped(old, step)
            }
            // What a test has compared it with takes its place, on the right arm or the wrong.
            (Role::Counter(step), 3) => {
                let (other, new) = (self.code.operand(ty), self.stepped(old, step));
                let predicate = self.code.one_of(&["eq", "eq", "ne"]);
                let test = self.code.compare(predicate, old, other);
                self.code.select(test, other, new)
            }
            // It is stepped in another type.
            (Role::Counter(_), 4) if ty != Type::Pointer => {
                let width = self.code.one_of(&[8, 16, 32, 64]);
                let (resized, step) =
                    (self.code.resize(old, width), self.draw_step(Type::Integer(width)));
                let new = self.stepped(resized, step);
                self.code.resize(new, self.code.function.width(old))
            }
            (Role::Counter(step), choice) => {
                if choice < 9 {
                    self.code.access(old, step.bytes);
                }
                self.stepped(old, step)
            }
            (_, 0..3) => self.code.operand(ty),
            _ => self.code.derive(old),
        };
    }

    /// `if (keep) out[k++] = x`, or the same with a load, if the loop has a counter.
    fn draw_packing(&mut self) {
        let counters = self.innermost().roles.iter().filter_map(|&(variable, role)| match role {
            Role::Counter(step) => Some((variable, step)),
            _ => None,
        });
        let counters: Vec<_> = counters.collect();
        let Some((variable, mut step)) = self.code.rng.choice(counters) else { return };
        let code = &mut self.code;
        if code.chance(75) {
            (step.amount, step.subtracts) = (code.constant(code.type_of(step.amount), 1), false);
        }
        let (keep, then, join) = (code.condition(), code.new_block(), code.new_block());
        let skipped = code.terminate(Terminator::Branch(keep, then, join));
        code.block = then;
        let old = code.scope.variables[variable];
        code.access(old, step.bytes);
        if code.chance(15) {
            let test = code.condition();
            self.leave_or_go_on(test);
        }
        self.code.scope.variables[variable] = self.stepped(old, step);
        let taken = self.code.terminate(Terminator::Jump(join));
        self.code.join(join, &[skipped, taken]);
    }

    fn draw_if(&mut self) {
        let condition = self.code.condition();
        let (then, join) = (self.code.new_block(), self.code.new_block());
        let otherwise = if self.code.chance(35) { self.code.new_block() } else { join };
        let fork = self.code.terminate(Terminator::Branch(condition, then, otherwise));
        self.draw_arms(fork, &[then, otherwise], join);
    }

    /// A switch whose cases run statements, do nothing or leave the loop.
    fn draw_switch(&mut self) {
        let &mut OpenLoop { control, exit, .. } = self.innermost();
        let mut tested = self.code.scope.variables[control];
        if self.code.type_of(tested) == Type::Pointer || self.code.chance(40) {
            tested = self.code.integer();
        }
        let (width, join) = (self.code.function.width(tested), self.code.new_block());
        let default = self.code.new_block();
        let first = self.code.function.numbers.draw(&mut self.code.rng, width);
        let mut cases = Vec::new();
        for offset in 0..self.code.rng.u128(1..=width.min(3).into()) {
            let target = match self.code.rng.u8(..3) {
                0 => exit,
                1 => join,
                _ => self.code.new_block(),
            };
            cases.push((truncate(first.wrapping_add(offset), width), target));
        }
        let targets = cases.iter().map(|case| case.1).chain([default]);
        let (leaving, arms): (Vec<Block>, Vec<Block>) = targets.partition(|&to| to == exit);
        let fork = self.code.terminate(Terminator::Switch(tested, default, cases));
        self.innermost().exits.extend(leaving.iter().map(|_| fork.clone()));
        self.draw_arms(fork, &arms, join);
    }

    /// Fills the targets of a fork and joins them. Some joins also pick a value, mostly a constant.
    fn draw_arms(&mut self, mut fork: Edge, arms: &[Block], join: Block) {
        let variables = fork.scope.variables.len();
        let picked = self.code.chance(30).then(|| self.code.integer_type());
        fork.scope.variables.extend(picked.map(|ty| self.code.number(ty)));
        let mut arrivals = Vec::new();
        for &arm in arms {
            if arm == join {
                arrivals.push(fork.clone());
                continue;
            }
            (self.code.block, self.code.scope) = (arm, fork.scope.clone());
            if self.code.chance(70) {
                self.draw_assignment();
            }
            self.draw_statements();
            if let Some(ty) = picked {
                self.code.scope.variables[variables] = self.code.operand(ty);
            }
            arrivals.push(self.code.terminate(Terminator::Jump(join)));
        }
        self.code.join(join, &arrivals);
        if picked.is_some() {
            let derived = self.code.derive(self.code.scope.variables[variables]);
            self.code.observe(derived);
        }
        self.code.scope.variables.truncate(variables);
    }
}
