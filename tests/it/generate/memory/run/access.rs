//! Judges an access to memory: against its own promises, and those of each function that is running.

use std::ops::Range;

use super::Machine;
use super::objects::Pointer;
use crate::generate::memory::ir::Promise;

/// How a byte has been accessed while a `noalias` argument was in force.
#[derive(Default)]
pub struct Sharing {
    by_argument: bool,
    otherwise: bool,
    written: bool,
}

impl Machine<'_> {
    /// Records an access by the current instruction. Gives its bytes, or nothing if it is undefined.
    pub(super) fn access(
        &mut self,
        at: Pointer,
        size: usize,
        writes: bool,
    ) -> Option<Range<usize>> {
        let object = &self.objects[at.object];
        let span = object.span(at.offset, size).filter(|_| !(writes && object.constant))?;
        self.judge_instruction(at.object, span.clone());
        self.judge_functions(at, span.clone(), writes);
        for frame in &mut self.frames {
            for run in &mut frame.runs {
                span.clone().for_each(|byte| run.touch((at.object, byte), frame.current, writes));
            }
        }
        Some(span)
    }

    fn judge_instruction(&mut self, object: usize, span: Range<usize>) {
        for &promise in &self.instruction().promises {
            let holds = match promise {
                Promise::Aligned => span.start.is_multiple_of(span.len()),
                Promise::Typed { scalar, .. } if scalar != 0 => {
                    let types = &mut self.objects[object].types[span.clone()];
                    types.iter_mut().filter(|it| **it == 0).for_each(|it| *it = scalar);
                    types.iter().all(|&it| it == scalar)
                }
                _ => true,
            };
            self.require(holds, promise);
        }
    }

    fn judge_functions(&mut self, at: Pointer, span: Range<usize>, writes: bool) {
        let based_on: Vec<_> = std::iter::successors(at.passing, |&it| self.passings[it]).collect();
        // What a function or its callees allocate is none of its caller's business.
        for frame in self.frames.iter_mut().filter(|frame| at.object < frame.first_object) {
            let mut broken =
                |value, promise| self.outcome.broken.insert((frame.function, value, promise));
            if writes {
                broken(None, Promise::OnlyReads);
            }
            if !frame.passings.iter().any(|(_, passing)| based_on.contains(passing)) {
                broken(None, Promise::OnlyArgumentMemory);
            }
            for &(argument, passing) in &frame.passings {
                let by_argument = based_on.contains(&passing);
                if by_argument && writes {
                    broken(Some(argument), Promise::ReadOnly);
                }
                let promises = &self.unit.functions[frame.function].values[argument].promises;
                for byte in span.clone().filter(|_| promises.contains(&Promise::NoAlias)) {
                    let sharing = frame.sharing.entry((argument, (at.object, byte))).or_default();
                    sharing.by_argument |= by_argument;
                    sharing.otherwise |= !by_argument;
                    sharing.written |= writes;
                    if sharing.by_argument && sharing.otherwise && sharing.written {
                        broken(Some(argument), Promise::NoAlias);
                    }
                }
            }
        }
    }
}
