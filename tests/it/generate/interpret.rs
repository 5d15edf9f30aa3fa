//! Runs a generated function by LLVM's semantics, tracing each poison to the flag that made it.

use std::collections::BTreeSet;

use super::function::{BUFFER, Function, Operation, Terminator, Type, Value, signed, truncate};

pub const MEMORY_BYTES: usize = 4096;
/// The most instructions that one call may run.
const FUEL: usize = 20_000;
/// The address given to the buffer. Pointers stay near it, so they compare as real ones do.
const BASE: u128 = 1 << 32;
const POINTER_RANGE: u128 = 1 << 15;

pub struct Outcome {
    /// A hash of the returned value and of the buffer.
    pub result: u64,
    /// The instructions whose poison reached a branch, an access or the result.
    pub observed_poison: BTreeSet<Value>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The value as if no instruction had flags.
    bits: u128,
    poisoned_by: Option<Value>,
}

struct Machine<'a> {
    function: &'a Function,
    slots: Vec<Slot>,
    memory: Vec<u8>,
    observed_poison: BTreeSet<Value>,
}

/// `None` if the call runs too long or strays from its buffer.
pub fn interpret(function: &Function, arguments: [u128; 3], memory: &[u8]) -> Option<Outcome> {
    let initial = |value: Value| match function.values[value].operation {
        Operation::Constant(bits) => bits,
        Operation::Argument if value == BUFFER => BASE + MEMORY_BYTES as u128 / 2,
        Operation::Argument => arguments[value],
        _ => 0,
    };
    let slot = |value| Slot { bits: initial(value), poisoned_by: None };
    let slots = (0..function.values.len()).map(slot).collect();
    Machine { function, slots, memory: memory.into(), observed_poison: BTreeSet::new() }.run()
}

impl Machine<'_> {
    fn run(mut self) -> Option<Outcome> {
        let (mut previous, mut block, mut fuel) = (0, 0, FUEL);
        let mut arrivals = Vec::new();
        loop {
            let body = &self.function.blocks[block];
            fuel = fuel.checked_sub(body.instructions.len() + 1)?;
            arrivals.clear();
            for &value in &body.instructions {
                let Operation::Phi(inputs) = &self.function.values[value].operation else { break };
                let (input, _) = inputs.iter().find(|&&(_, from)| from == previous).unwrap();
                arrivals.push(self.slots[*input]);
            }
            for (position, &value) in body.instructions.iter().enumerate() {
                self.slots[value] = match arrivals.get(position) {
                    Some(&arrival) => arrival,
                    None => self.execute(value)?,
                };
            }
            previous = block;
            block = match *body.terminator.as_ref().unwrap() {
                Terminator::Jump(to) => to,
                Terminator::Branch(condition, yes, no) => {
                    [no, yes][self.observe(condition) as usize]
                }
                Terminator::Switch(tested, default, ref cases) => {
                    let bits = self.observe(tested);
                    cases.iter().find(|case| case.0 == bits).map_or(default, |case| case.1)
                }
                Terminator::Return(value) => {
                    let returned = self.observe(value) as u64;
                    let result = self.memory.chunks(8).fold(returned, |hash, word| {
                        let word = u64::from_le_bytes(word.try_into().unwrap());
                        hash.wrapping_mul(31).wrapping_add(word)
                    });
                    return Some(Outcome { result, observed_poison: self.observed_poison });
                }
            };
        }
    }

    fn observe(&mut self, value: Value) -> u128 {
        self.observed_poison.extend(self.slots[value].poisoned_by);
        self.slots[value].bits
    }

    fn accessed(&mut self, address: Value, width: u32) -> Option<&mut [u8]> {
        let offset = self.observe(address).checked_sub(BASE)? as usize;
        self.memory.get_mut(offset..offset + width as usize / 8)
    }

    fn execute(&mut self, value: Value) -> Option<Slot> {
        let definition = &self.function.values[value];
        let width = self.function.width(value);
        let number = |value: Value| Number::new(self.slots[value].bits, self.function.width(value));
        let has = |flag| definition.flags.contains(&flag);
        let defined = |bits| Some(Slot { bits, poisoned_by: None });
        let (bits, breaks_flag, operands) = match definition.operation {
            Operation::Argument | Operation::Constant(_) | Operation::Phi(_) => unreachable!(),
            Operation::Binary(opcode, left, right) => {
                let (bits, breaks_flag) = binary(opcode, number(left), number(right), has);
                (bits, breaks_flag, [left, right])
            }
            Operation::Extreme(which, left, right) => {
                let less = if which.starts_with('s') { "slt" } else { "ult" };
                let is_left = compare(less, number(left), number(right)) == which.ends_with("min");
                (number(if is_left { left } else { right }).unsigned, false, [left, right])
            }
            Operation::Cast(opcode, source) => {
                let old = number(source);
                let bits = if opcode == "sext" { old.signed as u128 } else { old.unsigned };
                let new = Number::new(bits, width);
                let breaks_flag = has("nneg") && old.signed < 0
                    || has("nsw") && new.signed != old.signed
                    || has("nuw") && new.unsigned != old.unsigned;
                (bits, breaks_flag, [source, source])
            }
            Operation::Compare(predicate, left, right) => {
                let signs_differ = (number(left).signed < 0) != (number(right).signed < 0);
                let holds = compare(predicate, number(left), number(right));
                (holds.into(), has("samesign") && signs_differ, [left, right])
            }
            Operation::Select(condition, yes, no) => {
                let chosen = [no, yes][number(condition).unsigned as usize];
                (number(chosen).unsigned, false, [condition, chosen])
            }
            Operation::Gep(base, index, bytes) => {
                let offset = number(index).signed.checked_mul(bytes.into())?;
                let address = number(base).unsigned.checked_add_signed(offset)?;
                if address.abs_diff(BASE) > POINTER_RANGE {
                    return None;
                }
                let inside = |address| (BASE..=BASE + MEMORY_BYTES as u128).contains(&address);
                let breaks_flag = has("nuw") && offset < 0
                    || has("inbounds") && !(inside(number(base).unsigned) && inside(address));
                (address, breaks_flag, [base, index])
            }
            Operation::Load(address) => {
                let bytes = self.accessed(address, width)?;
                return defined(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)));
            }
            Operation::Store(address, stored) => {
                let bits = self.observe(stored);
                let bytes = self.accessed(address, self.function.width(stored))?;
                bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
                return defined(0);
            }
            Operation::Pack(low, high) => {
                return defined(self.observe(low) | self.observe(high) << 32);
            }
            Operation::Extract(pair, lane) => {
                assert!(self.function.values[pair].ty == Type::Pair);
                (number(pair).unsigned >> (32 * lane), false, [pair, pair])
            }
        };
        let inherited = operands.iter().find_map(|&operand| self.slots[operand].poisoned_by);
        let poisoned_by = inherited.or(breaks_flag.then_some(value));
        Some(Slot { bits: truncate(bits, width), poisoned_by })
    }
}

/// An integer, read both ways.
#[derive(Clone, Copy)]
struct Number {
    unsigned: u128,
    signed: i128,
    width: u32,
}

impl Number {
    fn new(bits: u128, width: u32) -> Self {
        Self { unsigned: truncate(bits, width), signed: signed(bits, width), width }
    }
}

/// The result, and whether it breaks one of the flags.
fn binary(
    opcode: &str,
    left: Number,
    right: Number,
    has: impl Fn(&'static str) -> bool,
) -> (u128, bool) {
    let (a, b, x, y) = (left.unsigned, right.unsigned, left.signed, right.signed);
    let wrapping = |bits: u128, unsigned: Option<u128>, signed: Option<i128>| {
        let result = Number::new(bits, left.width);
        let wraps_unsigned = unsigned != Some(result.unsigned);
        (bits, has("nuw") && wraps_unsigned || has("nsw") && signed != Some(result.signed))
    };
    match opcode {
        "add" => wrapping(a.wrapping_add(b), a.checked_add(b), x.checked_add(y)),
        "sub" => wrapping(a.wrapping_sub(b), a.checked_sub(b), x.checked_sub(y)),
        "mul" => wrapping(a.wrapping_mul(b), a.checked_mul(b), x.checked_mul(y)),
        "shl" => wrapping(a << b, a.checked_mul(1 << b), x.checked_mul(1 << b)),
        "lshr" => (a >> b, has("exact") && a % (1 << b) != 0),
        "ashr" => ((x >> b) as u128, has("exact") && a % (1 << b) != 0),
        "udiv" => (a / b, has("exact") && a % b != 0),
        "sdiv" => ((x / y) as u128, has("exact") && x % y != 0),
        "urem" => (a % b, false),
        "and" => (a & b, false),
        "or" => (a | b, has("disjoint") && a & b != 0),
        "xor" => (a ^ b, false),
        _ => unreachable!("{opcode}"),
    }
}

fn compare(predicate: &str, left: Number, right: Number) -> bool {
    let order = match predicate.starts_with('s') {
        true => left.signed.cmp(&right.signed),
        false => left.unsigned.cmp(&right.unsigned),
    };
    match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}
