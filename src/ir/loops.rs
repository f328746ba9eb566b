//! Natural loops. An edge to a block that dominates its source closes a loop; the loop's body is
//! what reaches that edge without passing the header. Inner loops are found first.

use super::{Block, Cfg, Dominators};
use cranelift_entity::SecondaryMap;

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Block,
    /// The index of the enclosing loop.
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Every block, those of inner loops too, in reverse post-order.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Loops {
    /// Each loop stands before those that enclose it.
    pub all: Vec<Loop>,
    innermost: SecondaryMap<Block, Option<usize>>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops = Loops { all: Vec::new(), innermost: SecondaryMap::new() };
        for &header in cfg.order.iter().rev() {
            let predecessors = cfg.predecessors(header).iter().copied();
            let latches: Vec<_> =
                predecessors.filter(|&from| dominators.dominates(header, from)).collect();
            if !latches.is_empty() {
                loops.add(cfg, header, latches);
            }
        }
        for index in (0..loops.all.len()).rev() {
            let parent = loops.all[index].parent;
            loops.all[index].depth = parent.map_or(1, |outer| loops.all[outer].depth + 1);
        }
        for &block in &cfg.order {
            let mut enclosing = loops.innermost[block];
            while let Some(index) = enclosing {
                loops.all[index].blocks.push(block);
                enclosing = loops.all[index].parent;
            }
        }
        loops
    }

    fn add(&mut self, cfg: &Cfg, header: Block, mut pending: Vec<Block>) {
        let index = self.all.len();
        self.all.push(Loop { header, parent: None, depth: 0, blocks: Vec::new() });
        self.innermost[header] = Some(index);
        while let Some(block) = pending.pop() {
            let Some(mut inner) = self.innermost[block] else {
                self.innermost[block] = Some(index);
                pending.extend(cfg.predecessors(block));
                continue;
            };
            while let Some(outer) = self.all[inner].parent {
                inner = outer;
            }
            if inner != index {
                self.all[inner].parent = Some(index);
                pending.extend(cfg.predecessors(self.all[inner].header));
            }
        }
    }

    /// The index of the innermost loop around a block.
    pub fn innermost(&self, block: Block) -> Option<usize> {
        self.innermost[block]
    }

    /// How many loops are around a block.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |index| self.all[index].depth)
    }

    pub fn contains(&self, index: usize, block: Block) -> bool {
        std::iter::successors(self.innermost[block], |&inner| self.all[inner].parent)
            .any(|enclosing| enclosing == index)
    }
}
