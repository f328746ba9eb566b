//! Finds where each temporary holds a value that is still needed.
//!
//! Instructions are numbered in layout order, and each has two positions: it reads at the first and
//! writes at the second. From each use of a temporary, a walk goes backward through the blocks
//! until it meets the definition. What it covers is the temporary's live ranges.
//!
//! Far more temporaries can be live at once than there are registers. The walks therefore go in
//! order of importance, and give up on meeting a crowded block, which keeps their total linear.

use super::code::{Code, Framing, Label, Temp};
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
use std::ops::Range;

/// How many temporaries may be live into one block before others are left in memory.
const CROWD: u8 = 100;

#[derive(Clone, Debug, Default)]
pub struct Life {
    /// In ascending order. Empty if the walk gave up.
    pub ranges: SmallVec<[Range<u32>; 1]>,
    /// How often it is read or written.
    pub weight: f32,
    /// Whether it is live where the frame does not exist.
    pub is_outside_frame: bool,
    /// Whether it is live where callee-saved registers have not been saved.
    pub is_before_saves: bool,
}

impl Life {
    pub fn covers(&self, position: u32) -> bool {
        let index = self.ranges.partition_point(|range| range.end <= position);
        self.ranges.get(index).is_some_and(|range| range.start <= position)
    }

    pub fn positions(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.ranges.iter().map(|range| range.start as usize..range.end as usize)
    }
}

pub struct Liveness {
    pub lives: SecondaryMap<Temp, Life>,
    /// The temporaries that the code mentions, the most used first.
    pub by_weight: Vec<Temp>,
    /// A block's positions. The first two are for its parameters.
    pub blocks: SecondaryMap<Label, Range<u32>>,
    pub positions: usize,
    /// The position at which each call destroys the caller-saved registers.
    pub calls: Vec<u32>,
    /// For each call, and for the end, the sum of the frequencies of the calls before it.
    call_sums: Vec<f64>,
}

/// Orders indices by a positive weight, heaviest first.
pub fn heaviest_first(weighted: impl Iterator<Item = (f32, usize)>) -> impl Iterator<Item = usize> {
    let key = |(weight, index): (f32, usize)| u64::from(!weight.to_bits()) << 32 | index as u64;
    let mut keys: Vec<u64> = weighted.map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize)
}

/// A block, and a position in it.
type Point = (Label, u32);

impl Liveness {
    pub fn new(code: &Code) -> Liveness {
        let mut liveness = Liveness {
            lives: SecondaryMap::with_capacity(code.temps.len()),
            by_weight: Vec::new(),
            blocks: SecondaryMap::with_capacity(code.blocks.len()),
            positions: 0,
            calls: Vec::new(),
            call_sums: vec![0.0],
        };
        let mut definitions: SecondaryMap<Temp, Option<Point>> =
            SecondaryMap::with_capacity(code.temps.len());
        let mut uses: SecondaryMap<Temp, SmallVec<[Point; 2]>> =
            SecondaryMap::with_capacity(code.temps.len());
        let mut position = 0;
        for &label in &code.layout {
            let (block, start) = (&code[label], position);
            block.params.iter().for_each(|&param| definitions[param] = Some((label, start)));
            position += 2;
            for inst in &block.insts {
                inst.reads().for_each(|temp| uses[temp].push((label, position)));
                inst.writes().for_each(|temp| definitions[temp] = Some((label, position + 1)));
                for temp in inst.reads().chain(inst.writes()) {
                    liveness.lives[temp].weight += block.heat.frequency;
                }
                if inst.is_call() {
                    let sum = liveness.call_sums[liveness.calls.len()];
                    liveness.call_sums.push(sum + f64::from(block.heat.frequency));
                    liveness.calls.push(position + 1);
                }
                position += 2;
            }
            liveness.blocks[label] = start..position;
        }
        liveness.positions = position as usize;

        let defined = definitions.iter().filter(|(_, definition)| definition.is_some());
        let weighted = defined.map(|(temp, _)| (liveness.lives[temp].weight, temp.index()));
        liveness.by_weight = heaviest_first(weighted).map(Temp::new).collect();
        let mut walk = Walk {
            code,
            blocks: &liveness.blocks,
            visits: SecondaryMap::new(),
            covered: Vec::new(),
            pending: Vec::new(),
        };
        for &temp in &liveness.by_weight {
            let definition = definitions[temp].expect("only defined temporaries are listed");
            walk.trace(temp, definition, &uses[temp], &mut liveness.lives[temp]);
        }
        liveness
    }

    /// The calls that a temporary is live across, as ranges of indices into `calls`.
    pub fn crossed_calls(&self, temp: Temp) -> impl Iterator<Item = Range<usize>> + '_ {
        let before = |position: u32| self.calls.partition_point(|&call| call < position);
        self.lives[temp].ranges.iter().map(move |range| before(range.start)..before(range.end))
    }

    /// How often a call is made while a temporary is live.
    pub fn crossings(&self, temp: Temp) -> f32 {
        let sum = |calls: Range<usize>| self.call_sums[calls.end] - self.call_sums[calls.start];
        self.crossed_calls(temp).map(sum).sum::<f64>() as f32
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The last temporary found live into the block, and how many have been.
    live_in: Option<Temp>,
    crowd: u8,
}

struct Walk<'a> {
    code: &'a Code,
    blocks: &'a SecondaryMap<Label, Range<u32>>,
    visits: SecondaryMap<Label, Visit>,
    /// Ranges, each packed into a word with its start in the high half.
    covered: Vec<u64>,
    pending: Vec<Point>,
}

impl Walk<'_> {
    fn trace(&mut self, temp: Temp, (home, written): Point, uses: &[Point], life: &mut Life) {
        self.covered.clear();
        self.pending.clear();
        self.pending.push((home, written));
        self.pending.extend(uses);
        while let Some((label, last)) = self.pending.pop() {
            let block = &self.code[label];
            life.is_outside_frame |= block.framing == Framing::None;
            life.is_before_saves |= block.framing != Framing::Full;
            let first = if label == home { written } else { self.blocks[label].start };
            self.covered.push(u64::from(first) << 32 | u64::from(last + 1));
            let visit = &mut self.visits[label];
            if label == home || visit.live_in.replace(temp) == Some(temp) {
                continue;
            }
            if visit.crowd == CROWD {
                life.is_outside_frame = true;
                return;
            }
            visit.crowd += 1;
            self.pending
                .extend(block.predecessors.iter().map(|&from| (from, self.blocks[from].end - 1)));
        }
        self.covered.sort_unstable();
        for &packed in &self.covered {
            let (start, end) = ((packed >> 32) as u32, packed as u32);
            match life.ranges.last_mut() {
                Some(last) if last.end >= start => last.end = last.end.max(end),
                _ => life.ranges.push(start..end),
            }
        }
    }
}
