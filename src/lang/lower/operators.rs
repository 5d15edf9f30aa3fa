//! `+`, `-`, `*` and `/` on expressions, which are calls of the algebra.

use super::super::diagnostic::Diagnostic;
use super::super::program::{Builtin, Condition, Functor, Kind, Literal, Term};
use super::super::types::Type;
use super::Lowering;
use super::typing::type_in;

/// The functors whose expressions share a width, so that a number among them has one too.
pub const TAKE_NUMBERS: [&str; 8] =
    ["add", "sub", "mul", "udiv", "extreme", "if_equal", "assume", "holds"];

/// The functor that an operator stands for on expressions.
pub fn functor_for(operator: Builtin) -> Option<&'static str> {
    Some(match operator {
        Builtin::Add => "add",
        Builtin::Subtract => "sub",
        Builtin::Multiply | Builtin::Negate => "mul",
        Builtin::Divide => "udiv",
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn call_algebra(&mut self, body: &mut [Literal], types: &[Type]) {
        for Literal { condition, span } in body {
            if let Condition::Aggregate(aggregate) = condition {
                self.call_algebra(&mut aggregate.body, types);
            }
            let Condition::Call { functor, arguments, .. } = condition else { continue };
            let Functor::Builtin(operator) = *functor else { continue };
            let is_expr = |term| self.declarations.types.kind(&type_in(types, term)) == Kind::Expr;
            let Some(name) = functor_for(operator).filter(|_| arguments.iter().any(is_expr)) else {
                continue;
            };
            arguments.extend((operator == Builtin::Negate).then_some(Term::Number(-1)));
            match self.declarations.functors.get(name) {
                Some(&declared) => *functor = Functor::Declared(declared),
                None => self
                    .give_up(Diagnostic::new(*span, format!("this needs the functor `@{name}`"))),
            }
        }
    }
}
