//! Draws nests whose addresses are affine, for the distance tests.

use super::builder::Builder;
use super::loops::Limit;
use crate::generate::memory::ir::{Operand, constant};

impl Builder<'_> {
    /// A nest of affine accesses. Its strides are often those of rows that fit, or nearly fit.
    pub fn affine_nest(&mut self) {
        self.regular = self.chance(60);
        let in_rows = !self.irregular(50);
        let mut stride = constant(self.index_width, self.one_of(&[1, 1, 1, -1, 2]));
        let mut levels = Vec::new();
        for _ in 0..self.one_of(&[1, 1, 2, 2, 2, 3]) {
            let limit = self.fixed_limit();
            levels.push((limit, if in_rows { stride } else { self.stride() }));
            let length = self.with_one_of("add", limit, &[0, 0, 0, 1, 2, -1]);
            stride = self.binary("mul", stride, length);
            if self.chance(15) {
                stride = self.with_number("mul", stride, -1);
            }
        }
        if self.chance(30) {
            self.rng.shuffle(&mut levels);
        }
        let arrays: Vec<_> = (0..1 + u8::from(self.irregular(60)))
            .map(|_| self.pick(|scope| &scope.arrays))
            .collect();
        self.nest_levels(&levels, &arrays);
        self.regular = false;
    }

    /// Each level is a limit and a stride, from the innermost outwards.
    fn nest_levels(&mut self, levels: &[(Operand, Operand)], arrays: &[Operand]) {
        let Some((&(limit, stride), inner)) = levels.split_last() else {
            return self.affine_accesses(arrays);
        };
        self.counted_loop(Limit::Fixed(limit), stride, |this| {
            if this.irregular(20) {
                this.affine_accesses(arrays);
            }
            this.nest_levels(inner, arrays);
            if this.irregular(20) {
                this.statement();
            }
        });
    }

    pub fn affine_accesses(&mut self, arrays: &[Operand]) {
        for _ in 0..self.rng.u8(1..=3) {
            let access = |this: &mut Self| {
                let (base, width) = (this.one_of(arrays), this.access_width());
                let address = this.affine_address(base);
                this.read_or_write(width, address);
            };
            if self.irregular(30) {
                let condition = self.condition();
                self.when(condition, access);
            } else {
                access(self);
            }
        }
    }
}
