//! Turns a `switch` into jumps: a table where the cases are dense, a few comparisons where they are
//! few, and otherwise a comparison that halves them.

use super::code::{Code, Inst, Label, Op, Operand, Test};
use crate::ir::{Predicate, Value};

const FEWEST_FOR_A_TABLE: usize = 5;
/// A table may have this many entries for each case.
const SPARSENESS: u64 = 8;

pub struct Switch<'a> {
    pub key: Operand,
    pub bits: u8,
    pub default: Label,
    pub source: Option<Value>,
    pub code: &'a mut Code,
    pub out: &'a mut Vec<Inst>,
}

impl Switch<'_> {
    /// The cases are in ascending order. Falls through if the key is none of them.
    pub fn choose(&mut self, cases: &[(i64, Label)]) {
        if cases.len() < FEWEST_FOR_A_TABLE {
            return cases
                .iter()
                .for_each(|&(case, target)| self.branch(Predicate::Eq, case, target));
        }
        let (low, high) = (cases[0].0, cases[cases.len() - 1].0);
        if high.abs_diff(low) < SPARSENESS * cases.len() as u64 && i32::try_from(low).is_ok() {
            let mut targets = vec![self.default; high.abs_diff(low) as usize + 1];
            cases.iter().for_each(|&(case, target)| targets[case.abs_diff(low) as usize] = target);
            return self.emit(
                Op::JumpTable { bits: self.bits, low, targets },
                &[self.key, Operand::Label(self.default)],
            );
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let upper_half = self.code.new_label();
        self.branch(Predicate::SGe, upper[0].0, upper_half);
        self.choose(lower);
        if !matches!(self.out.last(), Some(Inst { op: Op::JumpTable { .. }, .. })) {
            self.emit(Op::Jump, &[Operand::Label(self.default)]);
        }
        self.emit(Op::Label(upper_half), &[]);
        self.choose(upper);
    }

    fn branch(&mut self, predicate: Predicate, case: i64, target: Label) {
        let test = Test { predicate, bits: self.bits };
        self.emit(
            Op::Branch { test, when: true },
            &[self.key, Operand::Int(case), Operand::Label(target)],
        );
    }

    fn emit(&mut self, op: Op, inputs: &[Operand]) {
        self.out.push(Inst::new(op, &[], inputs, self.source));
    }
}
