//! Guest memory: one flat range of bytes, with the read-only part first.
//!
//! While the machine is recording, each store also marks its page, so that a snapshot looks only at
//! what may have changed.

use super::fault::{Access, FaultKind};
use crate::diagnostics::limits::GUEST_MEMORY_BYTES;
use std::ops::Range;

pub(super) const PAGE_BITS: u32 = 12;
pub(super) const PAGE_BYTES: usize = 1 << PAGE_BITS;

/// Bytes mapped beyond the heap. They let translated code check a whole structure's fields at once.
pub(super) const SLACK: u64 = 4096;

/// The room that is set aside at first. Outgrowing it may move the bytes, and then all translated
/// code has to be made again, so the next size is the largest.
const FIRST_CAPACITY: usize = 32 << 20;

/// Where each part of a program lies, in order of address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub text: Range<u64>,
    pub constants: Range<u64>,
    pub stack: Range<u64>,
    /// `.data` and `.bss`.
    pub data: Range<u64>,
    pub heap: Range<u64>,
}

pub(super) struct Memory {
    pub layout: Layout,
    /// From the start of the text to the end of the slack.
    pub bytes: Vec<u8>,
    /// Not zero for each page in which a store began. Empty unless recording.
    pub dirty: Vec<u8>,
}

fn capacity_for(size: usize) -> usize {
    if size <= FIRST_CAPACITY { FIRST_CAPACITY } else { (GUEST_MEMORY_BYTES + SLACK) as usize }
}

/// A native allocator maps zeros without touching them, and grows a block without copying it.
#[cfg(not(target_arch = "wasm32"))]
fn zeros(size: usize) -> Vec<u8> {
    vec![0; size]
}

/// Wasm's allocator does neither. So room is claimed at once, and only the pages that hold something
/// are cleared: the host then need not find memory for most of the stack.
#[cfg(target_arch = "wasm32")]
fn zeros(size: usize) -> Vec<u8> {
    // Later allocations go in this gap, so the bytes stay last in memory, where they can grow.
    let _gap = claim(8 << 20);
    let used_before = core::arch::wasm32::memory_size::<0>() << 16;
    let mut bytes = Vec::<u8>::with_capacity(capacity_for(size));
    // The allocator may have left a record just past the old end of memory.
    let stale = (used_before + PAGE_BYTES).saturating_sub(bytes.as_ptr().addr());
    for page in (0..stale.min(size)).step_by(PAGE_BYTES) {
        // SAFETY: the capacity is whole pages, and every byte of wasm's memory has a value.
        unsafe { clear_page(bytes.as_mut_ptr().add(page).cast()) }
    }
    // SAFETY: `size` is within the capacity, and wasm's memory grows with zeros.
    unsafe { bytes.set_len(size) }
    bytes
}

/// Has the allocator find room, without touching it.
#[cfg(target_arch = "wasm32")]
fn claim(size: usize) -> Vec<u8> {
    std::hint::black_box(Vec::with_capacity(size))
}

/// The reads are volatile, or the compiler could take a new allocation to hold anything it likes.
#[cfg(target_arch = "wasm32")]
#[inline(never)]
unsafe fn clear_page(page: *mut u64) {
    // SAFETY: the caller vouches for the page, and wasm needs no alignment.
    let word = |index| unsafe { page.add(index).read_volatile() };
    let is_used = |at| word(at) | word(at + 1) | word(at + 2) | word(at + 3) != 0;
    if (0..PAGE_BYTES / 8).step_by(4).any(is_used) {
        // SAFETY: as above.
        unsafe { page.write_bytes(0, PAGE_BYTES / 8) }
    }
}

impl Memory {
    pub fn new(layout: Layout) -> Memory {
        let size = (layout.heap.end + SLACK - layout.text.start) as usize;
        Memory { layout, bytes: zeros(size), dirty: Vec::new() }
    }

    pub fn start(&self) -> u64 {
        self.layout.text.start
    }

    pub fn end(&self) -> u64 {
        self.start() + self.bytes.len() as u64
    }

    /// Adds zeros to the heap and returns their address, unless that would pass the limit.
    pub fn grow(&mut self, bytes: u64) -> Option<u64> {
        let old_end = self.layout.heap.end;
        let end =
            old_end.checked_add(bytes).filter(|end| end - self.start() <= GUEST_MEMORY_BYTES)?;
        self.set_heap_end(end);
        // A stray store may have landed in the slack.
        self.write(old_end, bytes.min(SLACK)).ok()?.fill(0);
        Some(old_end)
    }

    pub fn set_heap_end(&mut self, end: u64) {
        self.layout.heap.end = end;
        let size = (end + SLACK - self.start()) as usize;
        if size > self.bytes.capacity() {
            // Wasm's allocator grows a block in place only into room that it already has.
            #[cfg(target_arch = "wasm32")]
            drop(claim(capacity_for(size) - self.bytes.capacity()));
            self.bytes.reserve_exact(capacity_for(size) - self.bytes.len());
        }
        // Unlike `resize`, this is quick in a build that is optimised for size.
        while let Some(missing @ 1..) = size.checked_sub(self.bytes.len()) {
            self.bytes.extend_from_slice(&[0; PAGE_BYTES][..missing.min(PAGE_BYTES)]);
        }
        self.bytes.truncate(size);
    }

    fn range(&self, address: u64, length: u64, access: Access) -> Result<Range<usize>, FaultKind> {
        let lowest = if access == Access::Read { self.start() } else { self.layout.stack.start };
        if length == 0 {
            Ok(0..0)
        } else if (lowest..self.end()).contains(&address) && length <= self.end() - address {
            let offset = (address - self.start()) as usize;
            Ok(offset..offset + length as usize)
        } else {
            let first_bad =
                if (lowest..self.end()).contains(&address) { self.end() } else { address };
            Err(FaultKind::Unmapped { access, address: first_bad })
        }
    }

    pub fn read(&self, address: u64, length: u64) -> Result<&[u8], FaultKind> {
        Ok(&self.bytes[self.range(address, length, Access::Read)?])
    }

    /// The bytes to overwrite.
    pub fn write(&mut self, address: u64, length: u64) -> Result<&mut [u8], FaultKind> {
        let range = self.range(address, length, Access::Write)?;
        if !self.dirty.is_empty() {
            self.dirty[range.start >> PAGE_BITS..=range.end >> PAGE_BITS].fill(1);
        }
        Ok(&mut self.bytes[range])
    }

    pub fn load(&self, address: u64, bytes: u8) -> Result<u64, FaultKind> {
        let source = self.read(address, bytes.into())?;
        let narrow = |_| source.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Ok(source.try_into().map_or_else(narrow, u64::from_le_bytes))
    }

    pub fn store(&mut self, address: u64, bytes: u8, value: u64) -> Result<(), FaultKind> {
        self.write(address, bytes.into())?.copy_from_slice(&value.to_le_bytes()[..bytes.into()]);
        Ok(())
    }

    /// The bytes from `address` up to the first zero.
    pub fn string(&self, address: u64) -> Result<&[u8], FaultKind> {
        let rest = self.read(address, self.end().saturating_sub(address).max(1))?;
        let length = rest.iter().position(|&byte| byte == 0);
        self.read(address, length.unwrap_or(rest.len() + 1) as u64)
    }

    pub fn copy(&mut self, to: u64, from: u64, length: u64) -> Result<(), FaultKind> {
        let source = self.range(from, length, Access::Read)?;
        self.write(to, length)?;
        let destination = self.range(to, length, Access::Write)?;
        self.bytes.copy_within(source, destination.start);
        Ok(())
    }
}
