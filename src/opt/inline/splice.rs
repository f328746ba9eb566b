//! Puts a copy of a callee's body in place of a call. The caller's block is cut in two: the first
//! half jumps into the copy, and each return jumps to the second, where the call becomes a phi.

use crate::diagnostics::InlinedCall;
use crate::ir::{Block, Call, Function, Intrinsic, Module, Op, Passing, Type, Value};
use crate::opt::copy::{self, Copies};
use crate::opt::edit;
use crate::opt::effects::may_throw;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;
use std::num::NonZeroU16;

struct Splicer<'a> {
    module: &'a Module,
    caller: &'a mut Function,
    history: &'a mut Vec<InlinedCall>,
    slots: Vec<Value>,
    /// For each block that was cut, the piece that has its terminator.
    tails: SecondaryMap<Block, PackedOption<Block>>,
    /// New edges into landing pads: the pad, the block of the inlined invoke, and the new source.
    unwind_edges: Vec<(Block, Block, Block)>,
}

/// Inlines each call for which `choose` gives a body.
pub fn inline_calls<'f>(
    module: &Module,
    history: &mut Vec<InlinedCall>,
    caller: &mut Function,
    mut choose: impl FnMut(&Function, Block, &Op) -> Option<&'f Function>,
) {
    let (slots, tails, unwind_edges) = Default::default();
    let mut splicer = Splicer { module, caller, history, slots, tails, unwind_edges };
    let blocks = std::mem::take(&mut splicer.caller.layout);
    for &block in &blocks {
        splicer.caller.layout.push(block);
        let mut current = block;
        for value in std::mem::take(&mut splicer.caller[block].instructions) {
            let op = &splicer.caller[value].op;
            let fits = |body: &&Function| {
                op.call().is_some_and(|it| it.signature == *module.signature(body.symbol))
            };
            match choose(splicer.caller, block, op).filter(fits) {
                Some(body) => current = splicer.splice(block, current, value, body),
                None => splicer.caller[current].instructions.push(value),
            }
        }
    }
    if splicer.caller.layout.len() > blocks.len() {
        splicer.finish();
    }
}

impl Splicer<'_> {
    fn finish(self) {
        let caller = self.caller;
        for (pad, old, new) in self.unwind_edges {
            let copies = Copies { blocks: [(old, new)].into_iter().collect(), ..Copies::default() };
            copy::add_copied_edge(caller, &copies, old, pad);
        }
        edit::rename_predecessors(caller, &self.tails);
        edit::add_to_entry(caller, self.slots);
        caller.remove_unreachable_blocks();
    }

    fn append(&mut self, block: Block, op: Op, like: Value) {
        let value = self.caller.new_value(op, Type::Void, self.caller[like].origin);
        self.caller[block].instructions.push(value);
    }

    /// Inlines the call `site`, which ends `current`, a piece of `block`. Returns the next piece.
    fn splice(&mut self, block: Block, current: Block, site: Value, body: &Function) -> Block {
        let op = std::mem::replace(&mut self.caller[site].op, Op::Unreachable);
        let mut copies = self.bind(current, site, op.call().expect("the site is a call"), body);
        let copied = copies.copy(copy::excerpts(body, &body.layout), self.caller);
        self.record_origins(&copied, site, body);
        self.append(current, Op::Jump(copied[0]), site);
        let rest = self.caller.new_block("after_call");
        let is_cold = self.caller[block].is_cold;
        self.caller[rest].is_cold = is_cold;
        self.tails[block] = rest.into();

        let (mut results, mut tails) = (Vec::new(), Copies::default());
        for &head in &copied {
            self.caller[head].is_cold |= is_cold;
            self.caller.layout.push(head);
            let mut piece = head;
            for value in std::mem::take(&mut self.caller[head].instructions) {
                match (&self.caller[value].op, &op) {
                    (Op::Alloca { .. }, _) => self.slots.push(value),
                    (&Op::Return(result), _) => {
                        results.extend(result.map(|result| (piece, result)));
                        self.append(piece, Op::Jump(rest), value);
                    }
                    (inner, &Op::Invoke { unwind, .. })
                        if may_throw(self.module, self.caller, inner) =>
                    {
                        self.unwind_edges.push((unwind, block, piece));
                        piece = self.turn_into_invoke(piece, value, unwind);
                    }
                    _ => self.caller[piece].instructions.push(value),
                }
            }
            tails.blocks.insert(head, piece);
        }
        for &head in &copied {
            self.caller.edit_phis(head, |entries| {
                entries.iter_mut().for_each(|it| it.0 = tails.block(it.0))
            });
        }

        self.caller.layout.push(rest);
        if self.caller[site].ty != Type::Void {
            self.caller[site].op = Op::Phi(results);
            self.caller[rest].instructions.push(site);
        }
        if let Op::Invoke { normal, .. } = op {
            self.append(rest, Op::Jump(normal), site);
        }
        rest
    }

    /// Marks the copied instructions with the call that they replace, so that a backtrace still
    /// shows it. Calls that were inlined into the callee get new records below this one.
    fn record_origins(&mut self, copied: &[Block], site: Value, body: &Function) {
        let callee = self.module[body.symbol].name.clone();
        let call = record(self.history, InlinedCall { callee, site: self.caller[site].origin });
        let mut renumbered = FxHashMap::from_iter([(None, call)]);
        for &value in copied.iter().flat_map(|&block| &self.caller.blocks[block].instructions) {
            let origin = &mut self.caller.values[value].origin;
            origin.inlined = renumber(self.history, &mut renumbered, origin.inlined);
        }
    }

    /// Gives the callee's parameters and constants their stand-ins in the caller.
    fn bind(&mut self, current: Block, site: Value, call: &Call, body: &Function) -> Copies {
        let mut copies = Copies::default();
        for ((&param, &arg), declared) in
            body.params.iter().zip(&call.args).zip(&call.signature.params)
        {
            let Passing::ByValue(shape) = declared.passing else {
                copies.values.insert(param, arg);
                continue;
            };
            let slot =
                self.caller.new_value(Op::Alloca { shape }, Type::PTR, self.caller[site].origin);
            let bytes = self.caller.int(Type::I64, self.module.shapes.size(shape) as i64);
            self.append(
                current,
                Op::Intrinsic(Intrinsic::MemCopy, [slot, arg, bytes].into()),
                site,
            );
            self.slots.push(slot);
            copies.values.insert(param, slot);
        }
        // A pair's halves were made before it, so they already have their stand-ins.
        for (value, constant) in body.values.iter().filter(|entry| entry.1.op.is_constant()) {
            let mut op = match constant.op {
                // With no indirect jump in the callee, the address is never used.
                Op::BlockAddress(_) => Op::Int(0),
                ref op => op.clone(),
            };
            op.map_operands(|half| copies.value(half));
            copies.values.insert(value, self.caller.constant(op, constant.ty));
        }
        copies
    }

    /// A call inside an inlined invoke must unwind to the same pad. Returns the block after it.
    fn turn_into_invoke(&mut self, piece: Block, value: Value, unwind: Block) -> Block {
        let normal = self.caller.new_block("returned");
        self.caller[normal].is_cold = self.caller[piece].is_cold;
        self.caller.layout.push(normal);
        if let Op::Call(call) = std::mem::replace(&mut self.caller[value].op, Op::Unreachable) {
            self.caller[value].op = Op::Invoke { call, normal, unwind };
        }
        self.caller[piece].instructions.push(value);
        normal
    }
}

type CallNumber = Option<NonZeroU16>;

/// Once the numbers run out, a backtrace goes without the call.
fn record(history: &mut Vec<InlinedCall>, call: InlinedCall) -> CallNumber {
    let Ok(number) = u16::try_from(history.len() + 1) else { return call.site.inlined };
    history.push(call);
    NonZeroU16::new(number)
}

fn renumber(
    history: &mut Vec<InlinedCall>,
    renumbered: &mut FxHashMap<CallNumber, CallNumber>,
    old: CallNumber,
) -> CallNumber {
    if let Some(&new) = renumbered.get(&old) {
        return new;
    }
    let mut call = history[usize::from(old?.get()) - 1].clone();
    call.site.inlined = renumber(history, renumbered, call.site.inlined);
    *renumbered.entry(old).or_insert(record(history, call))
}
