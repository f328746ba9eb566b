//! Replaces pairs by their halves, so that a Python value's tag can be known while its payload is
//! not. Pairs remain only where they cross a boundary: parameters, calls, returns and landing pads.
//! Those are taken apart where they arrive and put together where they leave.
//!
//! Needs: reverse post-order, so that halves exist before their uses, phis apart.

use super::edit::{self, Replacements, Rewriter};
use crate::ir::{Cfg, Function, Module, Op, Type, Value};
use cranelift_entity::SecondaryMap;

struct Splitter<'m> {
    module: &'m mut Module,
    halves: SecondaryMap<Value, Option<[Value; 2]>>,
    replacements: Replacements,
}

pub fn run(module: &mut Module, function: &mut Function) {
    if !function.values.values().any(|instruction| instruction.ty.is_pair()) {
        return;
    }
    let mut splitter =
        Splitter { module, halves: SecondaryMap::new(), replacements: Replacements::default() };
    let mut arrivals: Vec<_> = function.params.iter().map(|&it| (function.entry(), it)).collect();
    for &block in &function.layout {
        let terminator = function.terminator(block);
        if let Op::Invoke { normal, .. } = function[terminator].op {
            arrivals.push((normal, terminator));
        }
    }
    arrivals.retain(|&(_, value)| function[value].ty.is_pair());
    let arrivals: Vec<_> =
        arrivals.into_iter().map(|(at, pair)| (at, splitter.take_apart(function, pair))).collect();

    let mut phis = Vec::new();
    let order = Cfg::new(function).order;
    edit::rewrite(function, &order, |out, value| match out.function[value].op {
        Op::Phi(_) if out.function[value].ty.is_pair() => {
            splitter.dissolve(out, value, |out, _, ty| out.add(Op::Phi(Vec::new()), ty));
            phis.push(value);
        }
        _ => splitter.split(out, value),
    });
    for phi in phis {
        splitter.fill_phi(function, phi);
    }
    for (block, extracts) in arrivals {
        edit::insert_at_start(function, block, extracts);
    }
    splitter.replacements.apply(function);
}

impl Splitter<'_> {
    /// Makes, without placing them, the instructions that read the halves of a surviving pair.
    fn take_apart(&mut self, function: &mut Function, pair: Value) -> [Value; 2] {
        let (ty, origin) = (function[pair].ty, function[pair].origin);
        let halves = [0, 1]
            .map(|half| function.new_value(Op::Extract { pair, half }, ty.half(half), origin));
        self.record(function, pair, halves);
        halves
    }

    fn record(&mut self, function: &mut Function, pair: Value, halves: [Value; 2]) {
        self.halves[pair] = Some(halves);
        let suffixes = match function[pair].ty {
            Type::DYNAMIC => ["tag", "payload"],
            Type::CHECKED => ["result", "overflowed"],
            _ => ["first", "second"],
        };
        for (half, suffix) in halves.into_iter().zip(suffixes) {
            if function[half].name.is_empty() && !function[half].op.is_constant() {
                function[half].name = suffix.into();
            }
        }
    }

    fn halves(&self, function: &mut Function, pair: Value) -> [Value; 2] {
        let ty = function[pair].ty;
        match (self.halves[pair], &function[pair].op) {
            (Some(halves), _) => halves,
            (_, &Op::ConstantPair(first, second)) => [first, second],
            _ => [0, 1].map(|half| function.constant(Op::Undef, ty.half(half))),
        }
    }

    fn dissolve(
        &mut self,
        out: &mut Rewriter,
        pair: Value,
        mut make: impl FnMut(&mut Rewriter, u8, Type) -> Value,
    ) {
        let ty = out.function[pair].ty;
        let halves = [0, 1].map(|half| make(out, half, ty.half(half)));
        self.record(out.function, pair, halves);
    }

    fn split(&mut self, out: &mut Rewriter, value: Value) {
        let ty = out.function[value].ty;
        match out.function[value].op {
            Op::Extract { pair, half } => {
                let halves = self.halves(out.function, pair);
                self.replacements.replace(value, halves[half as usize]);
            }
            Op::Insert { pair, half, value: inserted } => {
                let mut halves = self.halves(out.function, pair);
                halves[half as usize] = inserted;
                self.dissolve(out, value, |_, half, _| halves[half as usize]);
            }
            Op::Select { condition, if_true, if_false } if ty.is_pair() => {
                let sides = [if_true, if_false].map(|side| self.halves(out.function, side));
                self.dissolve(out, value, |out, half, ty| {
                    let [if_true, if_false] = sides.map(|side| side[half as usize]);
                    out.add(Op::Select { condition, if_true, if_false }, ty)
                });
            }
            Op::Load { address, access } if ty.is_pair() => {
                let places = [address, out.offset(self.module, address, ty.half_offset(1) as i64)];
                self.dissolve(out, value, |out, half, ty| {
                    out.add(Op::Load { address: places[half as usize], access }, ty)
                });
            }
            Op::Store { value: pair, address, access } if out.function[pair].ty.is_pair() => {
                let offset = out.function[pair].ty.half_offset(1) as i64;
                let places = [address, out.offset(self.module, address, offset)];
                for (value, address) in self.halves(out.function, pair).into_iter().zip(places) {
                    out.add(Op::Store { value, address, access }, Type::Void);
                }
            }
            _ => {
                let mut op = std::mem::replace(&mut out.function[value].op, Op::Unreachable);
                op.map_operands(|operand| self.put_together(out, operand));
                out.function[value].op = op;
                out.keep(value);
                if ty.is_pair() && self.halves[value].is_none() {
                    self.take_apart(out.function, value)
                        .into_iter()
                        .for_each(|half| out.keep(half));
                }
            }
        }
    }

    /// A whole pair for an instruction that needs one. Building it even from a pair that survives
    /// lets that one die as soon as it is taken apart.
    fn put_together(&self, out: &mut Rewriter, operand: Value) -> Value {
        let Some(halves) = self.halves[operand] else { return operand };
        let ty = out.function[operand].ty;
        let empty = out.function.constant(Op::Undef, ty);
        let pair = out.add(Op::Insert { pair: empty, half: 0, value: halves[0] }, ty);
        out.add(Op::Insert { pair, half: 1, value: halves[1] }, ty)
    }

    fn fill_phi(&self, function: &mut Function, phi: Value) {
        let Op::Phi(entries) = function[phi].op.clone() else { return };
        for (index, half) in self.halves(function, phi).into_iter().enumerate() {
            let entry = |&(from, pair): &(_, Value)| (from, self.halves(function, pair)[index]);
            function[half].op = Op::Phi(entries.iter().map(entry).collect());
        }
    }
}
