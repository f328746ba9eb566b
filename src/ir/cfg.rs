//! The control-flow graph of a function, and its dominator tree.
//!
//! Dominators come from the iterative algorithm of Cooper, Harvey and Kennedy: a block's immediate
//! dominator is the nearest common ancestor of its predecessors, repeated until nothing changes.

use super::{Block, Function};
use cranelift_entity::{EntityRef, SecondaryMap};

#[derive(Clone, Debug)]
pub struct Cfg {
    /// The reachable blocks in reverse post-order: but for loops, each after its predecessors.
    pub order: Vec<Block>,
    /// One more than a block's index in `order`; 0 if it is unreachable.
    rank: SecondaryMap<Block, u32>,
    predecessors: Neighbours,
}

/// A list of blocks for each block, all in one array.
#[derive(Clone, Debug)]
struct Neighbours {
    all: Vec<Block>,
    /// Where each block's list starts and ends.
    bounds: Vec<(u32, u32)>,
}

impl Neighbours {
    fn of(&self, block: Block) -> &[Block] {
        let (start, end) = self.bounds.get(block.index()).copied().unwrap_or_default();
        &self.all[start as usize..end as usize]
    }

    fn successors(function: &Function) -> Neighbours {
        let mut all = Vec::with_capacity(2 * function.layout.len());
        let mut bounds = vec![(0, 0); function.blocks.len()];
        for &block in &function.layout {
            let start = all.len() as u32;
            function[function.terminator(block)].op.for_each_successor(|next| all.push(next));
            bounds[block.index()] = (start, all.len() as u32);
        }
        Neighbours { all, bounds }
    }

    /// Turns round the edges that leave the given blocks, and keeps each once.
    fn reversed(&self, blocks: &[Block]) -> Neighbours {
        let mut bounds = vec![(0, 0); self.bounds.len()];
        self.all.iter().for_each(|next| bounds[next.index()].1 += 1);
        let mut start = 0;
        for bound in &mut bounds {
            (*bound, start) = ((start, start), start + bound.1);
        }
        let mut all = self.all.clone();
        for &block in blocks {
            for next in self.of(block) {
                let (start, end) = &mut bounds[next.index()];
                if start == end || all[*end as usize - 1] != block {
                    all[*end as usize] = block;
                    *end += 1;
                }
            }
        }
        Neighbours { all, bounds }
    }
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let mut order = Vec::with_capacity(function.layout.len());
        let mut rank = SecondaryMap::new();
        rank.resize(function.blocks.len());
        // Reading the terminators in layout order is much kinder to the cache than as the walk goes.
        let successors = Neighbours::successors(function);
        // They are visited last first, which puts a branch's first target next in the order.
        let mut path = vec![(function.entry(), successors.of(function.entry()).iter())];
        rank[function.entry()] = 1;
        while let Some((block, unvisited)) = path.last_mut() {
            match unvisited.next_back() {
                Some(&next) if rank[next] == 0 => {
                    rank[next] = 1;
                    path.push((next, successors.of(next).iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        (1..).zip(&order).for_each(|(position, &block)| rank[block] = position);
        Cfg { predecessors: successors.reversed(&order), order, rank }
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
        self.predecessors.of(block)
    }

    pub fn has_edge(&self, from: Block, to: Block) -> bool {
        self.predecessors(to).binary_search_by_key(&self.rank[from], |&at| self.rank[at]).is_ok()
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
