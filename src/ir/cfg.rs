//! The control-flow graph of a function, and its dominator tree.
//!
//! Dominators come from the iterative algorithm of Cooper, Harvey and Kennedy: a block's immediate
//! dominator is the nearest common ancestor of its predecessors, repeated until nothing changes.

use super::{Block, Function};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub struct Cfg {
    /// The reachable blocks in reverse post-order: but for loops, each after its predecessors.
    pub order: Vec<Block>,
    /// One more than a block's index in `order`; 0 if it is unreachable.
    rank: SecondaryMap<Block, u32>,
    predecessors: SecondaryMap<Block, SmallVec<[Block; 4]>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let capacity = function.blocks.len();
        let mut order = Vec::with_capacity(function.layout.len());
        let mut rank = SecondaryMap::with_capacity(capacity);
        // Reading the terminators in layout order is much kinder to the cache than as the walk goes.
        let mut successors: SecondaryMap<Block, SmallVec<_>> =
            SecondaryMap::with_capacity(capacity);
        function.layout.iter().for_each(|&block| successors[block] = function.successors(block));
        // They are visited last first, which puts a branch's first target next in the order.
        let mut path = vec![(function.entry(), successors[function.entry()].iter())];
        rank[function.entry()] = 1;
        while let Some((block, unvisited)) = path.last_mut() {
            match unvisited.next_back() {
                Some(&next) if rank[next] == 0 => {
                    rank[next] = 1;
                    path.push((next, successors[next].iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        let mut predecessors: SecondaryMap<Block, SmallVec<_>> =
            SecondaryMap::with_capacity(capacity);
        for (position, &block) in (1..).zip(&order) {
            rank[block] = position;
            for &next in &successors[block] {
                if predecessors[next].last() != Some(&block) {
                    predecessors[next].push(block);
                }
            }
        }
        Cfg { order, rank, predecessors }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank[block] != 0
    }

    /// A number that grows along `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block]
    }

    /// The reachable predecessors, each once, by rank.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    pub fn has_edge(&self, from: Block, to: Block) -> bool {
        self.predecessors[to].binary_search_by_key(&self.rank[from], |&at| self.rank[at]).is_ok()
    }
}

#[derive(Clone, Debug)]
pub struct Dominators {
    parent: SecondaryMap<Block, Option<Block>>,
    /// When a depth-first walk of the tree enters a block, and the size of its subtree.
    subtree: SecondaryMap<Block, (u32, u32)>,
    /// The blocks in the order of that walk.
    pub preorder: Vec<Block>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let entry = cfg.order[0];
        let mut parent: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        // A block stamped for this search is below the answer so far, so no path is climbed twice.
        let (mut stamps, mut search): (SecondaryMap<Block, u32>, u32) = Default::default();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order[1..] {
                search += 1;
                let predecessors = cfg.predecessors(block).iter().copied();
                let placed = predecessors.filter(|&from| from == entry || parent[from].is_some());
                let common = placed.reduce(|mut common, mut other| {
                    stamps[common] = search;
                    while stamps[other] != search {
                        if cfg.rank(other) > cfg.rank(common) {
                            stamps[other] = search;
                            other = parent[other].unwrap_or(entry);
                        } else {
                            common = parent[common].unwrap_or(entry);
                            stamps[common] = search;
                        }
                    }
                    common
                });
                changed |= std::mem::replace(&mut parent[block], common) != common;
            }
        }

        let mut subtree: SecondaryMap<Block, (u32, u32)> = SecondaryMap::with_default((0, 1));
        for &block in cfg.order[1..].iter().rev() {
            subtree[parent[block].unwrap_or(entry)].1 += subtree[block].1;
        }
        let mut preorder = vec![entry; cfg.order.len()];
        let mut numbered_below: SecondaryMap<Block, u32> = SecondaryMap::new();
        for &block in &cfg.order[1..] {
            let above = parent[block].unwrap_or(entry);
            subtree[block].0 = subtree[above].0 + 1 + numbered_below[above];
            numbered_below[above] += subtree[block].1;
            preorder[subtree[block].0 as usize] = block;
        }
        Dominators { parent, subtree, preorder }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parent[block]
    }

    /// Whether every path to `below` passes through `above`. Both must be reachable.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, size) = self.subtree[above];
        (start..start + size).contains(&self.subtree[below].0)
    }
}
