//! Orders a graph's nodes and nests its loops, because wasm has blocks and loops but no `goto`.
//!
//! The strongly connected components of a graph, in topological order, form a sequence with only
//! forward edges. A component with a cycle is a loop: one of its entries is made the header, the edges
//! to it are set aside, and the rest is nested in the same way.

use super::graph::{Graph, NodeId};
use std::ops::Range;

/// Cycles deeper than this get no loop, and go round through the interpreter.
const MAX_DEPTH: usize = 24;

/// A node, or a loop with its header first.
pub(super) struct Item {
    /// Its nodes, as a range of [`Nesting::order`].
    pub positions: Range<usize>,
    /// Empty unless it is a loop.
    pub body: Vec<Item>,
}

pub(super) struct Nesting {
    pub items: Vec<Item>,
    pub order: Vec<NodeId>,
    /// Whether each node can be reached by label: loop headers, and any other way into a loop.
    pub is_entry: Vec<bool>,
}

impl Nesting {
    pub fn of(graph: &Graph) -> Nesting {
        let count = graph.nodes.len();
        let mut nester = Nester {
            graph,
            order: Vec::new(),
            is_entry: vec![false; count],
            marks: vec![0; count],
            mark: 0,
        };
        let items = nester.sequence(&(0..count).collect::<Vec<_>>(), 0);
        Nesting { items, order: nester.order, is_entry: nester.is_entry }
    }
}

struct Nester<'a> {
    graph: &'a Graph,
    order: Vec<NodeId>,
    is_entry: Vec<bool>,
    /// A set of nodes is those that bear one mark.
    marks: Vec<u32>,
    mark: u32,
}

impl Nester<'_> {
    fn sequence(&mut self, nodes: &[NodeId], depth: usize) -> Vec<Item> {
        let mut items = Vec::new();
        for component in self.components(nodes) {
            let first = component[0];
            let is_cycle =
                component.len() > 1 || self.graph.nodes[first].successors.contains(&first);
            if is_cycle && depth < MAX_DEPTH {
                items.push(self.looping(component, depth));
            } else {
                items.extend(component.into_iter().map(|node| self.single(node)));
            }
        }
        items
    }

    fn single(&mut self, node: NodeId) -> Item {
        self.order.push(node);
        Item { positions: self.order.len() - 1..self.order.len(), body: Vec::new() }
    }

    /// The search entered the component at its first node, so that one is the header.
    fn looping(&mut self, component: Vec<NodeId>, depth: usize) -> Item {
        let inside = self.mark_all(&component);
        for &node in &component {
            let predecessors = &self.graph.nodes[node].predecessors;
            self.is_entry[node] |= predecessors.iter().any(|&from| self.marks[from] != inside);
        }
        let (start, header) = (self.order.len(), component[0]);
        self.is_entry[header] = true;
        let mut body = vec![self.single(header)];
        // Starting from the header's successors makes the search enter inner loops by their entries.
        let successors = self.graph.nodes[header].successors.iter().copied();
        let mut rest: Vec<_> =
            successors.filter(|&node| self.marks[node] == inside && node != header).collect();
        rest.extend(&component[1..]);
        body.extend(self.sequence(&rest, depth + 1));
        Item { positions: start..self.order.len(), body }
    }

    fn mark_all(&mut self, nodes: &[NodeId]) -> u32 {
        self.mark += 1;
        nodes.iter().for_each(|&node| self.marks[node] = self.mark);
        self.mark
    }

    /// Kosaraju's algorithm on the subgraph of `nodes`: a depth-first search, then a search of the
    /// reversed edges from each node in the reverse of the order in which they were finished.
    fn components(&mut self, nodes: &[NodeId]) -> Vec<Vec<NodeId>> {
        let unvisited = self.mark_all(nodes);
        let visited = self.mark_all(&[]);
        let (mut finished, mut path) = (Vec::new(), Vec::new());
        for &start in nodes {
            if self.marks[start] == unvisited {
                self.marks[start] = visited;
                path.push((start, self.graph.nodes[start].successors.iter()));
            }
            while let Some((node, successors)) = path.last_mut() {
                if let Some(&next) = successors.find(|&&next| self.marks[next] == unvisited) {
                    self.marks[next] = visited;
                    path.push((next, self.graph.nodes[next].successors.iter()));
                } else {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
        let mut components = Vec::new();
        for &start in finished.iter().rev() {
            let (mut component, mut pending) = (Vec::new(), vec![start]);
            while let Some(node) = pending.pop() {
                if self.marks[node] == visited {
                    self.marks[node] = 0;
                    component.push(node);
                    pending.extend(&self.graph.nodes[node].predecessors);
                }
            }
            components.extend((!component.is_empty()).then_some(component));
        }
        components
    }
}
