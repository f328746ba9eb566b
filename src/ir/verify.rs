//! Checks that a module is well formed. Debug builds run it after every pass. The rules:
//!
//! 1. A block is phis, then perhaps a landing pad, then other instructions, then one terminator.
//! 2. Every block in the layout is reachable, and the entry has no predecessor.
//! 3. A phi has exactly one entry for each predecessor.
//! 4. A definition dominates each of its uses.
//! 5. Operands have the types that their instruction needs.
//! 6. Unwind edges, and only they, lead to landing pads, and such a function has a personality.
//! 7. An invoke's normal target, and an indirect jump's targets, have no other predecessor.
//! 8. Slots stand in the entry block.

use super::*;
use cranelift_entity::SecondaryMap;

type Outcome = Result<(), &'static str>;

fn require(condition: bool, rule: &'static str) -> Outcome {
    if condition { Ok(()) } else { Err(rule) }
}

/// Describes the first broken rule.
pub fn verify(module: &Module) -> Result<(), String> {
    for function in &module.functions {
        let name = &module[function.symbol].name;
        let is_closed = |&block: &Block| {
            function[block]
                .instructions
                .last()
                .is_some_and(|&last| function[last].op.is_terminator())
        };
        if !function.layout.iter().all(is_closed) {
            return Err(format!("in {name}: a block has no terminator"));
        }
        let verifier = Verifier::new(module, function);
        if verifier.cfg.order.len() != function.layout.len() {
            return Err(format!("in {name}: the layout is not the set of reachable blocks"));
        }
        for &block in &function.layout {
            for (position, &value) in function[block].instructions.iter().enumerate() {
                verifier.check(block, position, value).map_err(|rule| {
                    let Instruction { op, ty, origin, .. } = &function[value];
                    let mut operands = Vec::new();
                    op.for_each_operand(|operand| operands.push(function[operand].ty.to_string()));
                    let (block, span) = (&function[block].name, origin.span.range());
                    format!(
                        "in {name}, {block}, bytes {span:?}: {rule}: {ty} {op:?} on {operands:?}"
                    )
                })?;
            }
        }
    }
    Ok(())
}

struct Verifier<'a> {
    function: &'a Function,
    result: Type,
    cfg: Cfg,
    dominators: Dominators,
    places: SecondaryMap<Value, Option<(Block, usize)>>,
}

impl<'a> Verifier<'a> {
    fn new(module: &Module, function: &'a Function) -> Self {
        let cfg = Cfg::new(function);
        let mut places = SecondaryMap::new();
        for &block in &function.layout {
            for (position, &value) in function[block].instructions.iter().enumerate() {
                places[value] = Some((block, position));
            }
        }
        let result = module.signature(function.symbol).result;
        Verifier { function, result, dominators: Dominators::new(&cfg), cfg, places }
    }

    fn check(&self, block: Block, position: usize, value: Value) -> Outcome {
        require(self.cfg.is_reachable(block), "the block is unreachable")?;
        require(self.places[value] == Some((block, position)), "the instruction stands twice")?;
        self.check_place(block, position, &self.function[value].op)?;
        self.check_edges(&self.function[value].op)?;
        self.check_uses(block, position, &self.function[value].op)?;
        require(self.has_right_types(&self.function[value]), "wrong types")
    }

    fn check_place(&self, block: Block, position: usize, op: &Op) -> Outcome {
        let instructions = &self.function[block].instructions;
        let is_last = position + 1 == instructions.len();
        require(op.is_terminator() == is_last, "a terminator is not last")?;
        let follows_phis =
            position == 0 || matches!(self.function[instructions[position - 1]].op, Op::Phi(_));
        match op {
            Op::Phi(_) => require(follows_phis, "a phi is not first"),
            Op::LandingPad { cleanup, clauses } => {
                require(follows_phis, "a landing pad is not first")?;
                require(*cleanup || !clauses.is_empty(), "a landing pad is for nothing")?;
                require(self.function.personality.is_some(), "no personality")
            }
            Op::Alloca { .. } => require(block == self.function.entry(), "a slot is not in entry"),
            Op::Param(_) => Err("a parameter is in a block"),
            _ => require(!op.is_constant(), "a constant is in a block"),
        }
    }

    fn check_edges(&self, op: &Op) -> Outcome {
        for (edge, target) in op.successors().into_iter().enumerate() {
            require(target != self.function.entry(), "an edge leads to the entry")?;
            let first = self.function[target].instructions[self.function.phis(target).len()];
            let is_pad = matches!(self.function[first].op, Op::LandingPad { .. });
            let unwinds = matches!(op, Op::Invoke { .. }) && edge == 1;
            require(is_pad == unwinds, "unwind edges and landing pads do not match")?;
            if matches!(op, Op::Invoke { .. } | Op::IndirectJump { .. }) && !unwinds {
                require(self.cfg.predecessors(target).len() == 1, "a target is shared")?;
            }
        }
        Ok(())
    }

    fn check_uses(&self, block: Block, position: usize, op: &Op) -> Outcome {
        let mut is_available = true;
        if let Op::Phi(entries) = op {
            let mut sources: Vec<Block> = entries.iter().map(|entry| entry.0).collect();
            sources.sort_by_key(|&from| self.cfg.rank(from));
            require(sources == self.cfg.predecessors(block), "phi entries are not the edges")?;
            for &(from, value) in entries {
                let is_invoked_here = self.function.terminator(from) == value
                    && self.function.successors(from)[0] == block;
                is_available &= is_invoked_here || self.is_available(value, from, usize::MAX);
            }
        } else {
            op.for_each_operand(|value| is_available &= self.is_available(value, block, position));
        }
        require(is_available, "a definition does not dominate this use")
    }

    fn is_available(&self, value: Value, block: Block, position: usize) -> bool {
        match (&self.function[value].op, self.places[value]) {
            (Op::Invoke { normal, .. }, Some(_)) => self.dominators.dominates(*normal, block),
            (_, Some((home, at))) if home == block => at < position,
            (_, Some((home, _))) => self.dominators.dominates(home, block),
            (op, None) => op.is_constant() || matches!(op, Op::Param(_)),
        }
    }

    fn has_right_types(&self, instruction: &Instruction) -> bool {
        let ty = instruction.ty;
        let of = |value: Value| self.function[value].ty;
        match instruction.op {
            Op::DynamicAlloca { bytes } => of(bytes) == Type::I64,
            Op::Load { address, .. } => of(address) == Type::PTR && ty != Type::Void,
            Op::Store { value, address, .. } => of(address) == Type::PTR && of(value) != Type::Void,
            Op::Field { base, .. } => of(base) == Type::PTR,
            Op::Element { base, index, .. } => of(base) == Type::PTR && of(index) == Type::I64,
            Op::Binary(op, left, right) => {
                let is_of_kind = if op.is_float() { ty.is_float() } else { ty.is_integer() };
                is_of_kind && of(left) == ty && of(right) == ty
            }
            Op::Compare(predicate, left, right) => {
                of(left) == of(right)
                    && of(left).bits() > 0
                    && of(left).is_float() == predicate.is_float()
            }
            Op::FloatNegate(value) => ty.is_float() && of(value) == ty,
            Op::Cast(cast, value) => can_cast(cast, of(value), ty),
            Op::Select { condition, if_true, if_false } => {
                of(condition) == Type::I1 && of(if_true) == ty && of(if_false) == ty
            }
            Op::Extract { pair, half } => of(pair).is_pair() && of(pair).half(half) == ty,
            Op::Insert { pair, half, value } => of(pair) == ty && ty.half(half) == of(value),
            Op::Phi(ref entries) => entries.iter().all(|entry| of(entry.1) == ty),
            Op::Call(ref call) | Op::Invoke { ref call, .. } => {
                let params = call.signature.params.iter().map(|param| param.ty);
                of(call.callee) == Type::PTR
                    && call.signature.result == ty
                    && params.eq(call.args.iter().map(|&arg| of(arg)))
            }
            Op::Intrinsic(intrinsic, ref args) => {
                args.iter().map(|&arg| of(arg)).eq(intrinsic.signature().0.iter().copied())
            }
            Op::LandingPad { .. } => ty == Type::IN_FLIGHT,
            Op::Branch { condition, .. } => of(condition) == Type::I1,
            Op::Switch { value, .. } => of(value).is_integer(),
            Op::IndirectJump { address, .. } => of(address) == Type::PTR,
            Op::Return(value) => value.map_or(Type::Void, of) == self.result,
            Op::Resume(value) => of(value) == Type::IN_FLIGHT,
            _ => true,
        }
    }
}

fn can_cast(cast: Cast, from: Type, to: Type) -> bool {
    let are_integers = from.is_integer() && to.is_integer();
    match cast {
        Cast::Trunc => are_integers && from.bits() > to.bits(),
        Cast::ZExt | Cast::SExt => are_integers && from.bits() < to.bits(),
        Cast::FpTrunc => (from, to) == (Type::F64, Type::F32),
        Cast::FpExt => (from, to) == (Type::F32, Type::F64),
        Cast::FpToSi | Cast::FpToUi => from.is_float() && to.is_integer(),
        Cast::SiToFp | Cast::UiToFp => from.is_integer() && to.is_float(),
        Cast::PtrToInt => (from, to) == (Type::PTR, Type::I64),
        Cast::IntToPtr => (from, to) == (Type::I64, Type::PTR),
        Cast::Bitcast => from.bits() == to.bits() && from.is_float() != to.is_float(),
    }
}
