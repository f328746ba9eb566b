//! Lays a graph out as wasm's nested blocks and loops, and translates the jumps between its nodes.
//!
//! Each item of a sequence stands after the end of a block of its own, so a forward jump is a branch
//! out of that block. To start in the middle of a function, or jump into the middle of a loop, the
//! code sets a *label*, which the top of each enclosing sequence tests.
//!
//! Fuel is checked at the top of each loop and around calls; the caller keeps enough back for the
//! steps in between. A call also holds back some fuel until it returns, in proportion to the size of
//! its frame, so deep recursion runs out of fuel long before wasm runs out of stack.

use super::graph::{Graph, Node};
use super::module::{GUEST_FUNCTION, Target};
use super::nesting::{Item, Nesting};
use super::registers::{FUEL, LABEL, SCRATCH_INDEX, SCRATCH_WORD, State, Writer, at};
use super::residents;
use crate::isa::semantics::{MicroOp, Value, slot};
use crate::machine::code::Instruction;
use crate::machine::minios::PORTS;
use std::ops::Range;
use wasm_encoder::{BlockType, BranchHint, Function};

/// A path takes at most this many unsaved registers along, since each of its ends must save them.
const MAX_CARRIED: u32 = 4;

pub(super) struct Translation {
    pub function: Function,
    pub hints: Vec<BranchHint>,
    /// Each guest address where the function can be entered, with its label.
    pub labels: Vec<(u64, u32)>,
}

pub(super) fn translate(graph: &Graph, target: &Target) -> Translation {
    let nesting = Nesting::of(graph);
    let mut positions = vec![0; graph.nodes.len()];
    for (position, &node) in nesting.order.iter().enumerate() {
        positions[node] = position;
    }
    let ops = graph.instructions().flat_map(|instruction| &instruction.ops);
    let slots_used = ops.fold(0, |slots, op| slots | op.read()).count_ones();
    let mut layout = Layout {
        graph,
        nesting: &nesting,
        routes: vec![None; positions.len()],
        positions,
        writer: Writer::new(target),
        scopes: Vec::new(),
        following: None,
        loop_scope: 0,
        call_deposit: 300 + 60 * i64::from(slots_used),
    };
    layout.sequence(&nesting.items, None);
    layout.writer.wasm().unreachable().end();

    let entries = nesting
        .order
        .iter()
        .zip(0..)
        .filter(|&(&node, position)| position == 0 || nesting.is_entry[node]);
    let labels = entries.map(|(&node, position)| (graph.nodes[node].address(), position)).collect();
    let (function, hints) = layout.writer.finish();
    Translation { function, hints, labels }
}

/// An open block, loop or `if`.
#[derive(Default)]
struct Scope {
    /// The position of the node that a branch to it reaches. A node's position is also its label.
    position: usize,
    /// Whether there are several ways there, which must agree on the state.
    is_shared: bool,
    /// The loop whose residents should be in locals there.
    looping: Option<usize>,
    /// What is known on the ways there so far. For a loop, what every way there must provide.
    state: Option<State>,
}

struct Layout<'a> {
    graph: &'a Graph,
    nesting: &'a Nesting,
    positions: Vec<usize>,
    writer: Writer<'a>,
    scopes: Vec<Scope>,
    /// For each position, the index of the scope to branch to.
    routes: Vec<Option<usize>>,
    /// The scope that ends right after the current node.
    following: Option<usize>,
    /// The innermost loop's scope.
    loop_scope: usize,
    call_deposit: i64,
}

impl<'a> Layout<'a> {
    fn node(&self, position: usize) -> &'a Node {
        &self.graph.nodes[self.nesting.order[position]]
    }

    fn has_entry(&self, positions: Range<usize>) -> bool {
        self.nesting.order[positions].iter().any(|&node| self.nesting.is_entry[node])
    }

    /// Writes items in order. Control is at the first, unless the label says otherwise.
    fn sequence(&mut self, items: &[Item], looping: Option<usize>) {
        let mut labelled = Vec::new();
        for item in items[1..].iter().rev() {
            let (position, has_entry) =
                (item.positions.start, self.has_entry(item.positions.clone()));
            let is_shared = has_entry || self.node(position).predecessors.len() > 1;
            self.routes[item.positions.clone()].fill(Some(self.scopes.len()));
            labelled.extend(has_entry.then_some(self.scopes.len()));
            let looping = looping.filter(|_| !has_entry);
            self.scopes.push(Scope { position, is_shared, looping, state: None });
            self.writer.wasm().block(BlockType::Empty);
        }
        if !labelled.is_empty() {
            self.dispatch(&labelled, items[0].body.is_empty());
        }
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.writer.wasm().end();
                self.writer.state =
                    self.scopes.pop().and_then(|scope| scope.state).unwrap_or_default();
                self.routes[item.positions.clone()].fill(None);
            }
            let Range { start, end } = item.positions;
            if (index > 0 || !item.body.is_empty())
                && self.has_entry(start..start + 1)
                && !self.has_entry(start + 1..end)
            {
                self.writer.wasm().i32_const(0).local_set(LABEL);
            }
            if item.body.is_empty() {
                self.following = (index + 1 < items.len()).then(|| self.scopes.len() - 1);
                self.write_node(start, index == 0);
            } else {
                self.write_loop(item);
            }
        }
    }

    /// Branches to the last of the scopes, given last first, that starts at or before the label.
    fn dispatch(&mut self, scopes: &[usize], clear_otherwise: bool) {
        self.writer.wasm().local_get(LABEL);
        self.writer.if_unlikely();
        self.scopes.push(Scope::default());
        for &scope in scopes {
            let (position, depth) = (self.scopes[scope].position, self.arrive(scope));
            self.writer.wasm().local_get(LABEL).i32_const(position as i32).i32_ge_u().br_if(depth);
        }
        if clear_otherwise {
            self.writer.wasm().i32_const(0).local_set(LABEL);
        }
        self.scopes.pop();
        self.writer.wasm().end();
    }

    fn write_loop(&mut self, item: &Item) {
        let own_nodes = item.body.iter().filter(|inner| inner.body.is_empty());
        let nodes = own_nodes.map(|inner| self.node(inner.positions.start));
        let (words, floats) = residents::choose(nodes, self.writer.target);
        self.writer.settle(0);
        self.writer.preload(words, floats);
        self.writer.state = State { words, floats, ..State::default() };
        let (position, state) = (item.positions.start, Some(self.writer.state.clone()));
        let outer = std::mem::replace(&mut self.loop_scope, self.scopes.len());
        self.routes[position] = Some(self.scopes.len());
        self.scopes.push(Scope {
            position,
            is_shared: true,
            looping: Some(self.loop_scope),
            state,
        });
        self.writer.wasm().loop_(BlockType::Empty);
        self.sequence(&item.body, Some(self.loop_scope));
        self.writer.wasm().end();
        self.scopes.pop();
        (self.routes[position], self.loop_scope) = (None, outer);
    }

    /// The first node of a sequence is a loop's header or the function's start, so fuel is checked there.
    fn write_node(&mut self, position: usize, is_first: bool) {
        let node = self.node(position);
        let calls = || self.graph.instructions().any(|it| it.callee().is_some());
        if is_first && (self.nesting.is_entry[self.nesting.order[position]] || calls()) {
            self.writer.wasm().local_get(FUEL).i64_const(0).i64_lt_s();
            self.leave_if(node.address());
        }
        for instruction in &node.instructions {
            self.write_instruction(instruction);
        }
        let last = &node.instructions[node.instructions.len() - 1];
        match (last.ops.last(), &node.targets[..]) {
            (Some(&MicroOp::Branch { op, left, right, .. }), &[taken, next]) => {
                let likely = self.likelihood(last, taken, next);
                self.branch(taken, likely, |writer| _ = writer.binary(op, left, right));
                self.jump(next, true);
            }
            (Some(&MicroOp::Jump { target: target @ Value::Slot(_) }), _)
                if last.callee().is_none() && !last.is_return() =>
            {
                self.computed_jump(target, &node.targets);
            }
            (_, &[next]) => self.jump(next, true),
            _ => {
                let (previous_pc, writer) = (self.writer.target.previous_pc, &mut self.writer);
                writer.save();
                writer
                    .wasm()
                    .i32_const(0)
                    .i64_const(last.address as i64)
                    .i64_store(at(previous_pc));
                writer.fuel_less(writer.state.debt).return_();
            }
        }
    }

    fn write_instruction(&mut self, instruction: &Instruction) {
        let writer = &mut self.writer;
        let any = |test: fn(&MicroOp) -> bool| instruction.ops.iter().any(test);
        let stores = instruction.stores();
        let computes_jump =
            any(|op| matches!(op, MicroOp::Jump { target: Value::Slot(..slot::RA) }));
        let uses_port = !instruction.ends_block()
            && any(|op| {
                op.address().is_some_and(|at| at.base == slot::ZERO && PORTS.contains(&at.offset))
            });
        if stores && writer.state.has_loaded
            || uses_port
            || computes_jump && instruction.callee().is_none()
        {
            writer.save();
        }
        writer.state.checkpoint.get_or_insert((instruction.address, 0));
        if uses_port {
            writer.use_port(instruction);
        } else {
            instruction.ops.iter().for_each(|&op| writer.operation(op));
        }
        writer.state.debt += 1;
        if let Some((_, steps_since)) = &mut writer.state.checkpoint {
            *steps_since += 1;
        }
        if let Some(callee) = instruction.callee() {
            self.call(instruction, callee);
        } else if uses_port || stores && writer.state.has_loaded {
            writer.save();
        }
    }

    fn call(&mut self, instruction: &Instruction, callee: Value) {
        let (writer, deposit) = (&mut self.writer, self.call_deposit);
        let (target, text) = (writer.target, &writer.target.layout.text);
        let (direct, installed) = match callee {
            Value::Constant(address) if text.contains(&address) => {
                (target.in_module.get(&address), target.installed[(address - text.start) as usize])
            }
            _ => (None, 0),
        };
        if installed != 0 {
            writer.wasm().i32_const(installed as i32).local_set(SCRATCH_INDEX);
        } else if direct.is_none() {
            writer.check_target(callee);
            let table = at(target.installed.as_ptr().expose_provenance());
            writer
                .wasm()
                .local_get(SCRATCH_WORD)
                .i32_wrap_i64()
                .i32_const(2)
                .i32_shl()
                .i32_load(table);
            writer.wasm().local_tee(SCRATCH_INDEX).i32_eqz();
            writer.give_up_if();
        }
        writer.save();
        let mut wasm = writer.fuel_less(writer.state.debt + deposit);
        wasm.i32_const(0);
        match direct {
            Some(&function) => wasm.call(function),
            None => wasm.local_get(SCRATCH_INDEX).call_indirect(0, GUEST_FUNCTION),
        };

        // The callee may have stopped, run out of fuel or returned to some other place.
        wasm.local_tee(FUEL).i64_const(-deposit).i64_lt_s();
        let return_if = |writer: &mut Writer| {
            writer.if_unlikely();
            writer.fuel_less(-deposit).return_().end();
        };
        return_if(writer);
        let link = writer.home(slot::RA);
        writer.wasm().i32_const(0).i64_load(link).i64_const(instruction.next as i64).i64_ne();
        return_if(writer);
        writer.state = State { debt: -deposit, ..State::default() };
    }

    /// The scope that leads to an address, and the label to set if it does not lead straight there.
    fn route(&self, address: u64) -> Option<(usize, Option<usize>)> {
        let position = self.positions[*self.graph.by_address.get(&address)?];
        let scope = self.routes[position]?;
        Some((scope, (self.scopes[scope].position != position).then_some(position)))
    }

    /// Brings the state to what a scope expects.
    fn prepare(&mut self, index: usize) {
        let (scope, writer) = (&self.scopes[index], &mut self.writer);
        if scope.is_shared || writer.state.unsaved.count_ones() > MAX_CARRIED {
            writer.save();
        }
        if let Some(expected) = &scope.state {
            writer.settle(expected.debt);
        }
        // A path that lost the loop's residents, to a call or an inner loop, brings them back.
        if scope.is_shared
            && let Some(kept) =
                scope.looping.and_then(|looping| self.scopes[looping].state.as_ref())
        {
            writer.preload(kept.words, kept.floats);
        }
    }

    /// Notes that the current state reaches a scope, and returns the depth of the branch.
    fn arrive(&mut self, index: usize) -> u32 {
        let scope = &mut self.scopes[index];
        match &mut scope.state {
            None => scope.state = Some(self.writer.state.clone()),
            Some(known) => known.meet(&self.writer.state),
        }
        (self.scopes.len() - 1 - index) as u32
    }

    fn jump(&mut self, address: u64, ends_node: bool) {
        let Some((scope, label)) = self.route(address) else { return self.leave(address) };
        self.prepare(scope);
        if let Some(label) = label {
            self.writer.wasm().i32_const(label as i32).local_set(LABEL);
        }
        let depth = self.arrive(scope);
        if !ends_node || self.following != Some(scope) {
            self.writer.wasm().br(depth);
        }
    }

    /// Whether a branch is nearly always or hardly ever taken. Only a side that makes a call which
    /// has never run counts as rare: that is where an engine gains by knowing.
    fn likelihood(&self, branch: &Instruction, taken: u64, next: u64) -> Option<bool> {
        let executed = &self.writer.target.executed;
        let is_rare = |address| {
            let node = self.graph.by_address.get(&address).map(|&node| &self.graph.nodes[node]);
            let call =
                node.and_then(|node| node.instructions.iter().find(|it| it.callee().is_some()));
            call.is_some_and(|call| !executed.contains(&call.address))
        };
        (executed.contains(&branch.address) && is_rare(taken) != is_rare(next))
            .then(|| is_rare(next))
    }

    fn branch(&mut self, address: u64, likely: Option<bool>, condition: impl FnOnce(&mut Writer)) {
        match self.route(address) {
            None => {
                condition(&mut self.writer);
                self.leave_if(address);
            }
            Some((scope, None)) if scope >= self.loop_scope || !self.scopes[scope].is_shared => {
                self.prepare(scope);
                condition(&mut self.writer);
                let depth = self.arrive(scope);
                self.writer.hint(likely).br_if(depth);
            }
            // What the way out of a loop needs is kept off the way round it.
            Some(_) => {
                condition(&mut self.writer);
                let state = self.writer.state.clone();
                self.writer.hint(likely).if_(BlockType::Empty);
                self.scopes.push(Scope::default());
                self.jump(address, false);
                self.scopes.pop();
                self.writer.wasm().end();
                self.writer.state = state;
            }
        }
    }

    /// Goes to an address outside the graph. Error paths are many, so they take the shorter way out.
    fn leave(&mut self, address: u64) {
        let state = self.writer.state.clone();
        if !self.graph.doomed.contains(&address) {
            self.writer.save();
        }
        self.writer.leave(address);
        self.writer.state = state;
    }

    fn leave_if(&mut self, address: u64) {
        self.writer.if_unlikely();
        self.leave(address);
        self.writer.wasm().end();
    }

    /// A table with a row for each instruction from the first target to the last. `targets` is sorted.
    fn computed_jump(&mut self, target: Value, targets: &[u64]) {
        let Some(&first) = targets.first() else { return self.writer.leave_through(target) };
        let count = targets.len() as u32;
        let shift = targets.iter().fold(8, |bits, target| bits | (target - first)).trailing_zeros();
        let mut rows = Vec::new();
        for (target, depth) in targets.iter().zip(1..) {
            rows.resize(((target - first) >> shift) as usize, 0);
            rows.push(depth);
        }
        for _ in 0..=count {
            self.scopes.push(Scope::default());
            self.writer.wasm().block(BlockType::Empty);
        }
        // Rotating sends a misaligned target out of range too.
        let mut wasm = self.writer.word(target);
        wasm.i64_const(first as i64)
            .i64_sub()
            .i64_const(shift.into())
            .i64_rotr()
            .local_tee(SCRATCH_WORD);
        wasm.i64_const(rows.len() as i64).i64_ge_u().br_if(0);
        wasm.local_get(SCRATCH_WORD).i32_wrap_i64().br_table(rows, 0).end();
        self.scopes.pop();
        let state = self.writer.state.clone();
        self.writer.leave_through(target);
        for &target in targets {
            self.scopes.pop();
            self.writer.wasm().end();
            self.writer.state = state.clone();
            self.jump(target, false);
        }
    }
}
