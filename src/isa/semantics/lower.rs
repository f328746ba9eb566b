//! Turns the statements of one decoded instruction into micro-operations.
//!
//! Fields and constants are known by now, so most of an `S` line folds away: `k ? I : R[c3]` is one or
//! the other. All that remains is computed into temporaries before anything is written. The outermost
//! operation of each statement is held back, and writes its register directly when no earlier write
//! can disturb it. That is how `R[c1] = add32(R[c2], R[c3])` becomes a single micro-operation.

use super::syntax::{Node, NodeId, Statement};
use super::{Address, BinaryOp, MicroOp, MicroOps, Operation, Semantics, Slot, UnaryOp, Value};
use super::{Width, slot};
use smallvec::SmallVec;

const ADD: BinaryOp = Operation::Add.at(Width::W64);
const SUB: BinaryOp = Operation::Sub.at(Width::W64);
const ZERO: Value = Value::Constant(0);

/// One use of a rule: what decoding found, and where.
pub struct Instance<'a> {
    /// The values of the rule's variables.
    pub fields: &'a [u64],
    /// `I` and `J`.
    pub constants: [i64; 2],
    pub address: u64,
    pub length: u32,
}

impl Semantics {
    pub fn lower(&self, instance: &Instance) -> MicroOps {
        let mut lowering = Lowering {
            nodes: &self.nodes,
            instance,
            ops: MicroOps::new(),
            next_temporary: slot::FIRST_TEMPORARY,
            stores: SmallVec::new(),
            writes: SmallVec::new(),
            written: 0,
            course: None,
        };
        for statement in &self.statements {
            lowering.statement(statement, self.statements.len() == 1);
        }
        lowering.finish()
    }
}

/// A value whose last operation has not been given a destination yet.
#[derive(Clone, Copy)]
enum Term {
    Ready(Value),
    Unary(UnaryOp, Value),
    Binary(BinaryOp, Value, Value),
    Select(Value, Value, Value),
    Load(Address, bool),
}

impl Term {
    fn into_op(self, to: Slot) -> MicroOp {
        match self {
            Term::Ready(from) => MicroOp::Move { to, from },
            Term::Unary(op, from) => MicroOp::Unary { op, to, from },
            Term::Binary(op, left, right) => MicroOp::Binary { op, to, left, right },
            Term::Select(condition, yes, no) => MicroOp::Select { to, condition, yes, no },
            Term::Load(from, signed) => MicroOp::Load { to, from, signed },
        }
    }

    fn can_fault(self) -> bool {
        matches!(self, Term::Load(..))
            || matches!(self, Term::Binary(op, ..) if op.operation.divides())
    }

    /// Whether it reads any of a set of slots.
    fn reads(self, slots: u128) -> bool {
        self.into_op(0).read() & slots != 0
    }

    /// The term as `base + offset`, if it has that form.
    fn as_sum(self) -> Option<(Slot, u64)> {
        match self {
            Term::Ready(Value::Slot(base)) => Some((base, 0)),
            Term::Ready(Value::Constant(offset)) => Some((slot::ZERO, offset)),
            Term::Binary(ADD, Value::Slot(base), Value::Constant(offset)) => Some((base, offset)),
            _ => None,
        }
    }
}

struct Lowering<'a> {
    nodes: &'a [Node],
    instance: &'a Instance<'a>,
    ops: MicroOps,
    next_temporary: Slot,
    stores: SmallVec<[(Address, Value); 2]>,
    writes: SmallVec<[(Slot, Term); 3]>,
    /// The slots in `writes`, one bit each.
    written: u128,
    /// The condition, if any, and the target of a jump.
    course: Option<(Option<Term>, Value)>,
}

impl Lowering<'_> {
    fn statement(&mut self, statement: &Statement, alone: bool) {
        let condition = match statement.condition.map(|node| self.term(node)) {
            Some(Term::Ready(ZERO)) => return,
            Some(Term::Ready(Value::Constant(_))) => None,
            condition => condition,
        };
        let Some((place, value)) = statement.assignment else {
            let condition = condition.map_or(Value::Constant(1), |term| self.ready(term));
            return self.ops.push(MicroOp::Trap { condition });
        };
        match self.nodes[place] {
            Node::Memory { bytes, address } => {
                let store = (self.address(address, bytes), self.value(value));
                self.stores.push(store);
            }
            Node::Pc => {
                let target = self.value(value);
                self.jump(condition, target);
            }
            _ => {
                let (to, term) = (self.register(place), self.term(value));
                self.write(to, condition, term, alone);
            }
        }
    }

    fn write(&mut self, to: Slot, condition: Option<Term>, mut term: Term, alone: bool) {
        if let Some(condition) = condition {
            // Held-back writes happen in order, so `to` then has the value that this one replaces.
            let (condition, yes) = (self.early(condition), self.early(term));
            term = Term::Select(condition, yes, Value::Slot(to));
        } else if term.reads(self.written) || term.can_fault() && (!alone || to == slot::ZERO) {
            term = Term::Ready(self.emit(term));
        }
        if to != slot::ZERO {
            self.writes.push((to, term));
            self.written |= 1 << to;
        }
    }

    fn jump(&mut self, condition: Option<Term>, target: Value) {
        self.course = Some(match (condition, self.course) {
            // The later jump wins if its condition holds; otherwise the earlier one stands.
            (Some(later), Some((earlier, mut other))) => {
                if let Some(earlier) = earlier {
                    let choice =
                        Term::Select(self.ready(earlier), other, Value::Constant(self.next()));
                    other = self.emit(choice);
                }
                let choice = Term::Select(self.ready(later), target, other);
                (None, self.emit(choice))
            }
            _ => (condition, target),
        });
    }

    fn finish(mut self) -> MicroOps {
        let course = self.course.map(|(condition, target)| {
            let target = self.early(Term::Ready(target));
            match condition {
                None => MicroOp::Jump { target },
                Some(term @ Term::Binary(op, left, right))
                    if op.operation.is_test() && !term.reads(self.written) =>
                {
                    MicroOp::Branch { op, left, right, target }
                }
                Some(term) => {
                    let op = Operation::Ne.at(Width::W64);
                    MicroOp::Branch { op, left: self.early(term), right: ZERO, target }
                }
            }
        });
        self.ops.extend(self.stores.iter().skip(1).map(|&(at, _)| MicroOp::Probe { at }));
        self.ops.extend(self.stores.iter().map(|&(to, from)| MicroOp::Store { to, from }));
        self.ops.extend(self.writes.iter().map(|&(to, term)| term.into_op(to)));
        self.ops.extend(course);
        self.ops
    }

    fn term(&mut self, node: NodeId) -> Term {
        let constant = |value| Term::Ready(Value::Constant(value));
        match self.nodes[node] {
            Node::Number(value) => constant(value),
            Node::Field(index) => constant(self.instance.fields[index]),
            Node::Constant(index) => constant(self.instance.constants[index] as u64),
            Node::Pc => constant(self.instance.address),
            Node::Next => constant(self.next()),
            Node::Named(_) | Node::Register(_) => match self.register(node) {
                slot::ZERO => constant(0),
                slot => Term::Ready(Value::Slot(slot)),
            },
            Node::Memory { bytes, address } => Term::Load(self.address(address, bytes), false),
            Node::Unary(op, operand) => match (op, self.term(operand)) {
                (_, Term::Ready(Value::Constant(value))) => constant(op.apply(value)),
                (UnaryOp::SignExtend { bytes }, Term::Load(from, _)) if bytes == from.bytes => {
                    Term::Load(from, true)
                }
                (_, operand) => Term::Unary(op, self.ready(operand)),
            },
            Node::Binary(op, left, right) => {
                let (left, right) = (self.term(left), self.value(right));
                self.binary(op, left, right)
            }
            Node::Choice(condition, yes, no) => match self.value(condition) {
                Value::Constant(0) => self.term(no),
                Value::Constant(_) => self.term(yes),
                condition => Term::Select(condition, self.value(yes), self.value(no)),
            },
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Term, right: Value) -> Term {
        if let (Term::Ready(Value::Constant(a)), Value::Constant(b)) = (left, right)
            && let Some(result) = op.apply(a, b)
        {
            return Term::Ready(Value::Constant(result));
        }
        match (op, left.as_sum(), right) {
            (ADD | SUB, Some((base, offset)), Value::Constant(more)) => {
                match op.apply(offset, more).unwrap_or_default() {
                    0 => Term::Ready(Value::Slot(base)),
                    offset => Term::Binary(ADD, Value::Slot(base), Value::Constant(offset)),
                }
            }
            (ADD, Some((slot::ZERO, offset)), _) => {
                Term::Binary(ADD, right, Value::Constant(offset))
            }
            _ => Term::Binary(op, self.ready(left), right),
        }
    }

    fn register(&mut self, node: NodeId) -> Slot {
        match self.nodes[node] {
            Node::Named(slot) => slot,
            Node::Register(number) => match self.value(number) {
                Value::Constant(number) if number < u64::from(slot::CARRY) => number as Slot,
                // A wide field can name a register that the machine does not have.
                _ => {
                    self.ops.push(MicroOp::Trap { condition: Value::Constant(1) });
                    slot::ZERO
                }
            },
            _ => slot::ZERO,
        }
    }

    fn address(&mut self, node: NodeId, bytes: u8) -> Address {
        let term = self.term(node);
        let (base, offset) = term.as_sum().unwrap_or_else(|| (self.temporary(term), 0));
        Address { base, offset, bytes }
    }

    fn next(&self) -> u64 {
        self.instance.address + u64::from(self.instance.length)
    }

    fn value(&mut self, node: NodeId) -> Value {
        let term = self.term(node);
        self.ready(term)
    }

    fn ready(&mut self, term: Term) -> Value {
        if let Term::Ready(value) = term { value } else { self.emit(term) }
    }

    /// The term's value, in a place that the writes so far do not change.
    fn early(&mut self, term: Term) -> Value {
        if term.reads(self.written) { self.emit(term) } else { self.ready(term) }
    }

    fn emit(&mut self, term: Term) -> Value {
        Value::Slot(self.temporary(term))
    }

    fn temporary(&mut self, term: Term) -> Slot {
        self.ops.push(term.into_op(self.next_temporary));
        self.next_temporary += 1;
        self.next_temporary - 1
    }
}
