//! Finds the control-flow graph of a guest function: all that is reachable from its first instruction
//! without following calls.
//!
//! Some places are left out, and an edge to one goes back to the interpreter: breakpoints, what cannot
//! be decoded, what lies past a size limit, and unused paths that can only end in a trap. The last are a
//! program's error paths, which are many and rarely run.

use crate::isa::semantics::{MicroOp, Value};
use crate::machine::code::{Code, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

/// An optimising compiler is slow on a very large function.
const MAX_STEPS: usize = 6_000;
/// The most that the tables of a graph's computed jumps may span, in bytes of code.
const MAX_TABLE_SPAN: u64 = 1 << 17;

/// An index into [`Graph::nodes`].
pub(super) type NodeId = usize;

type Targets = SmallVec<[u64; 2]>;

/// Instructions that run one after another. Calls do not end a node.
pub(super) struct Node {
    pub instructions: Vec<Rc<Instruction>>,
    /// Where its last instruction may go. A branch's target comes before the instruction after it.
    pub targets: Targets,
    /// The targets that are in the graph.
    pub successors: SmallVec<[NodeId; 2]>,
    pub predecessors: SmallVec<[NodeId; 2]>,
}

impl Node {
    pub fn address(&self) -> u64 {
        self.instructions[0].address
    }
}

pub(super) struct Graph {
    /// The root is first.
    pub nodes: Vec<Node>,
    pub by_address: FxHashMap<u64, NodeId>,
    /// The addresses that were left out for being on a path to a trap.
    pub doomed: FxHashSet<u64>,
}

impl Graph {
    /// The graph from `root`, unless it is empty. It ends wherever `hands_over` holds. `executed` has
    /// the jumps and calls that have run.
    pub fn discover(
        code: &mut Code,
        root: u64,
        executed: &FxHashSet<u64>,
        hands_over: &dyn Fn(&Code, u64) -> bool,
    ) -> Option<Graph> {
        let (found, leaders) = (FxHashMap::default(), vec![root]);
        let mut search =
            Search { code, hands_over, found, leaders, traps: Vec::new(), table_span: 0 };
        search.explore();
        let whole = search.cut(FxHashSet::default());
        let doomed = whole.paths_to(&search.traps, executed);
        let graph = if doomed.is_empty() { whole } else { search.cut(doomed) };
        (!graph.nodes.is_empty()).then_some(graph)
    }

    pub fn root(&self) -> u64 {
        self.nodes[0].address()
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Rc<Instruction>> {
        self.nodes.iter().flat_map(|node| &node.instructions)
    }

    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        self.instructions().map(|instruction| instruction.address)
    }

    pub fn steps(&self) -> usize {
        self.nodes.iter().map(|node| node.instructions.len()).sum()
    }

    /// The addresses of the nodes from which every path soon reaches one of the traps, unless they have run.
    fn paths_to(&self, traps: &[u64], executed: &FxHashSet<u64>) -> FxHashSet<u64> {
        let mut doomed: FxHashSet<u64> = traps.iter().copied().collect();
        let mut suspects: Vec<NodeId> = (0..self.nodes.len()).collect();
        while let Some(suspect) = suspects.pop() {
            let node = &self.nodes[suspect];
            let hopeless = !node.targets.is_empty()
                && node.targets.iter().all(|target| doomed.contains(target));
            let has_run = || node.instructions.iter().any(|it| executed.contains(&it.address));
            if hopeless && !has_run() && doomed.insert(node.address()) {
                suspects.extend(&node.predecessors);
            }
        }
        doomed
    }
}

struct Search<'a> {
    code: &'a mut Code,
    hands_over: &'a dyn Fn(&Code, u64) -> bool,
    found: FxHashMap<u64, (Rc<Instruction>, Targets)>,
    /// The addresses that start a node. Some appear more than once.
    leaders: Vec<u64>,
    traps: Vec<u64>,
    table_span: u64,
}

impl Search<'_> {
    fn explore(&mut self) {
        let mut index = 0;
        while let Some(&leader) = self.leaders.get(index) {
            index += 1;
            let mut address = leader;
            while let Some((instruction, targets)) = self.examine(address) {
                let next = instruction.falls_through().then_some(instruction.next);
                if next.is_none() {
                    self.leaders.extend(&targets);
                }
                self.found.insert(address, (instruction, targets));
                let Some(next) = next else { break };
                if self.found.contains_key(&next) {
                    self.leaders.push(next);
                }
                address = next;
            }
        }
    }

    /// The instruction at an address and where it may go, if it is new and belongs in the graph.
    fn examine(&mut self, address: u64) -> Option<(Rc<Instruction>, Targets)> {
        if self.found.contains_key(&address)
            || self.found.len() >= MAX_STEPS
            || self.code.breakpoints.contains(&address)
            || (self.hands_over)(self.code, address)
        {
            return None;
        }
        let instruction = self.code.fetch(address).ok()?;
        let targets: Targets = match instruction.ops.last() {
            Some(MicroOp::Trap { condition: Value::Constant(_) }) => {
                self.traps.push(address);
                return None;
            }
            // Once it has stored, an instruction cannot be given up for want of a target.
            Some(MicroOp::Jump { .. }) if instruction.stores() && instruction.loads() => {
                return None;
            }
            _ if instruction.falls_through() => smallvec![instruction.next],
            _ if instruction.is_return() => smallvec![],
            Some(&MicroOp::Branch { target: Value::Constant(target), .. }) => {
                smallvec![target, instruction.next]
            }
            Some(&MicroOp::Jump { target: Value::Constant(target) }) => smallvec![target],
            Some(MicroOp::Jump { .. }) => self.table(address).unwrap_or_default(),
            _ => return None,
        };
        // The interpreter explains a jump out of the code, so it must be the one to make it.
        targets
            .iter()
            .all(|&target| self.code.offset(target).is_some())
            .then_some((instruction, targets))
    }

    /// The likely targets of a computed jump: the places in its function whose address is held in
    /// data, or is moved to a register.
    fn table(&mut self, address: u64) -> Option<Targets> {
        let (binary, start) = (self.code.binary.clone(), self.code.start);
        let function = binary.function_at((address - start) as u32);
        let range = function.map_or(0..self.code.size() as u32, |function| function.range.clone());
        let mut targets = Vec::new();
        for (holder, target) in binary.addresses().filter(|(_, target)| range.contains(target)) {
            let mover = self.code.offset(start + u64::from(holder)).and(binary.line_at(holder));
            let mover = mover.and_then(|line| self.code.fetch(start + u64::from(line.offset)).ok());
            if mover.is_none_or(|instruction| !instruction.ends_block()) {
                targets.push(start + u64::from(target));
            }
        }
        targets.sort_unstable();
        targets.dedup();
        self.table_span += targets.last()? - targets[0];
        (self.table_span <= MAX_TABLE_SPAN).then(|| targets.into())
    }

    /// Cuts the instructions into nodes, leaving out those at the given addresses.
    fn cut(&self, doomed: FxHashSet<u64>) -> Graph {
        let leaders: FxHashSet<u64> = self.leaders.iter().copied().collect();
        let mut graph = Graph { nodes: Vec::new(), by_address: FxHashMap::default(), doomed };
        let node_at = |graph: &mut Graph, address: u64| {
            if let Some(&id) = graph.by_address.get(&address) {
                return Some(id);
            }
            let mut last = self.found.get(&address).filter(|_| !graph.doomed.contains(&address))?;
            let mut instructions = vec![last.0.clone()];
            while last.0.falls_through()
                && !leaders.contains(&last.0.next)
                && let Some(next) = self.found.get(&last.0.next)
            {
                instructions.push(next.0.clone());
                last = next;
            }
            graph.by_address.insert(address, graph.nodes.len());
            graph.nodes.push(Node {
                instructions,
                targets: last.1.clone(),
                successors: smallvec![],
                predecessors: smallvec![],
            });
            Some(graph.nodes.len() - 1)
        };
        node_at(&mut graph, self.leaders[0]);
        let mut id = 0;
        while let Some(node) = graph.nodes.get(id) {
            for target in node.targets.clone() {
                if let Some(successor) = node_at(&mut graph, target) {
                    graph.nodes[id].successors.push(successor);
                    graph.nodes[successor].predecessors.push(id);
                }
            }
            id += 1;
        }
        graph
    }
}
