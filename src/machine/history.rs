//! Going back in time, by snapshots and replay.
//!
//! A recording machine takes a snapshot every million steps. To reach step k it restores the last one
//! before k and runs forward, which gives the same state because input and dates are logged.
//! Snapshots share the pages that did not change between them. When they grow too many or too large,
//! they are thinned, and most where they are far from the present.

use super::memory::{Memory, PAGE_BITS, PAGE_BYTES};
use super::minios::MiniOs;
use super::{Cpu, Machine, Status};
use crate::diagnostics::limits::GUEST_MEMORY_BYTES;
use crate::isa::semantics::slot;
use crate::toolchain::Segment;
use std::cell::Cell;
use std::rc::Rc;

const INTERVAL: u64 = 1 << 20;
const MAX_SNAPSHOTS: usize = 200;
/// What the snapshots may hold beyond one copy of the machine's memory.
const MAX_EXTRA_BYTES: usize = 96 << 20;

struct Page {
    bytes: [u8; PAGE_BYTES],
    /// How many pages all the snapshots hold.
    census: Rc<Cell<usize>>,
}

impl Drop for Page {
    fn drop(&mut self) {
        self.census.set(self.census.get() - 1);
    }
}

/// A copy of memory. `None` is a page of zeros.
type Pages = Rc<Vec<Option<Rc<Page>>>>;

struct Snapshot {
    cpu: Cpu,
    os: MiniOs,
    heap_end: u64,
    pages: Pages,
}

#[derive(Default)]
pub(super) struct History {
    /// In order of step, starting with step 0.
    snapshots: Vec<Snapshot>,
    /// What memory holds, apart from its dirty pages.
    clean: Pages,
    census: Rc<Cell<usize>>,
    furthest_step: u64,
}

/// Whether a page may have changed. A store marks the page where it begins, and may end in the next.
fn is_dirty(dirty: &[u8], page: usize) -> bool {
    dirty[page] != 0 || dirty[page.saturating_sub(1)] != 0
}

fn page_bytes(pages: &Pages, page: usize) -> &[u8; PAGE_BYTES] {
    pages.get(page).and_then(Option::as_ref).map_or(&[0; PAGE_BYTES], |page| &page.bytes)
}

impl History {
    fn copy_pages(&mut self, memory: &mut Memory) -> Pages {
        let copy = |(page, live): (usize, &[u8])| {
            if !is_dirty(&memory.dirty, page)
                || *live == page_bytes(&self.clean, page)[..live.len()]
            {
                return self.clean.get(page).cloned().flatten();
            }
            let mut bytes = [0; PAGE_BYTES];
            bytes[..live.len()].copy_from_slice(live);
            self.census.set(self.census.get() + 1);
            Some(Rc::new(Page { bytes, census: self.census.clone() }))
        };
        self.clean = Rc::new(memory.bytes.chunks(PAGE_BYTES).enumerate().map(copy).collect());
        memory.dirty.fill(0);
        self.clean.clone()
    }

    fn restore_pages(&mut self, pages: Pages, memory: &mut Memory) {
        for (page, live) in memory.bytes.chunks_mut(PAGE_BYTES).enumerate() {
            let wanted = page_bytes(&pages, page);
            if is_dirty(&memory.dirty, page) || !std::ptr::eq(wanted, page_bytes(&self.clean, page))
            {
                live.copy_from_slice(&wanted[..live.len()]);
            }
        }
        self.clean = pages;
        memory.dirty.fill(0);
    }

    fn bytes(&self) -> usize {
        let own = |pair: &[Snapshot]| {
            let (os, table) = (&pair[1].os, size_of_val(&pair[1].pages[..]));
            table + os.output.size() + os.files.bytes_apart_from(&pair[0].os.files)
        };
        self.census.get() * PAGE_BYTES + self.snapshots.windows(2).map(own).sum::<usize>()
    }

    /// Drops the snapshots whose loss leaves the smallest gaps for their distance from `now`.
    fn thin(&mut self, now: u64, memory_bytes: usize) {
        while self.snapshots.len() > MAX_SNAPSHOTS || self.bytes() > memory_bytes + MAX_EXTRA_BYTES
        {
            let step = |index: usize| {
                self.snapshots.get(index).map_or(self.furthest_step, |snapshot| snapshot.cpu.steps)
            };
            let loss = |&index: &usize| {
                let gap = u128::from(step(index + 1) - step(index - 1));
                (gap << 32) / u128::from(step(index).abs_diff(now))
            };
            let candidates = (1..self.snapshots.len()).filter(|&index| step(index) != now);
            let Some(victim) = candidates.min_by_key(loss) else { return };
            self.snapshots.remove(victim);
        }
    }

    /// The index of the last snapshot at or before a step.
    fn latest(&self, step: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.cpu.steps <= step).saturating_sub(1)
    }
}

impl Machine {
    /// Moves toward a step, backward or forward, ignoring breakpoints. It runs at most `fuel`
    /// instructions, so it may have to be called again. Going back needs [`super::Options::recording`].
    pub fn go_to(&mut self, step: u64, fuel: u64) -> Status {
        let nearest =
            self.history.as_ref().map(|history| history.snapshots[history.latest(step)].cpu.steps);
        if step < self.steps() || nearest > Some(self.steps()) {
            self.rewind(step);
        }
        let end = step.min(self.steps().saturating_add(fuel));
        loop {
            match self.run(end.saturating_sub(self.steps())) {
                Status::Breakpoint => {}
                status => return status,
            }
        }
    }

    /// Restores the last snapshot at or before a step.
    pub fn rewind(&mut self, step: u64) {
        let Some(history) = &mut self.history else { return };
        let snapshot = &history.snapshots[history.latest(step)];
        self.cpu.as_mut().clone_from(&snapshot.cpu);
        self.os = snapshot.os.clone();
        // Memory that is mapped again comes back as zeros, whatever its pages held before.
        let kept_pages = self.memory.bytes.len() >> PAGE_BITS;
        self.memory.set_heap_end(snapshot.heap_end);
        self.memory.dirty[kept_pages..].fill(1);
        history.restore_pages(snapshot.pages.clone(), &mut self.memory);
    }

    /// The furthest that this machine has been.
    pub fn furthest_step(&self) -> u64 {
        self.history.as_ref().map_or(self.steps(), |history| history.furthest_step)
    }

    /// The memory that the snapshots take.
    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    pub(super) fn start_recording(&mut self) {
        let (memory, start) = (&mut self.memory, self.code.start);
        memory.dirty = vec![0; (GUEST_MEMORY_BYTES >> PAGE_BITS) as usize + 3];
        let data_end = start + u64::from(self.code.binary.segment(Segment::Data).end);
        let stack_pointer = self.cpu.slots[usize::from(slot::SP)];
        let page = |address: u64| ((address - start) >> PAGE_BITS) as usize;
        memory.dirty[..=page(memory.layout.constants.end)].fill(1);
        memory.dirty[page(stack_pointer)..=page(data_end)].fill(1);
        self.history = Some(History::default());
        self.record();
    }

    pub(super) fn next_snapshot_step(&self) -> u64 {
        if self.history.is_some() {
            (self.steps() + 1).next_multiple_of(INTERVAL)
        } else {
            u64::MAX
        }
    }

    /// Takes a snapshot if one is due.
    pub(super) fn record(&mut self) {
        let Machine { history: Some(history), cpu, os, memory, .. } = self else { return };
        history.furthest_step = history.furthest_step.max(cpu.steps);
        let place = history.snapshots.partition_point(|snapshot| snapshot.cpu.steps < cpu.steps);
        let taken =
            history.snapshots.get(place).is_some_and(|snapshot| snapshot.cpu.steps == cpu.steps);
        if cpu.steps.is_multiple_of(INTERVAL) && !taken {
            let (pages, heap_end) = (history.copy_pages(memory), memory.layout.heap.end);
            history
                .snapshots
                .insert(place, Snapshot { cpu: Cpu::clone(cpu), os: os.clone(), heap_end, pages });
            history.thin(cpu.steps, memory.bytes.len());
        }
    }
}
