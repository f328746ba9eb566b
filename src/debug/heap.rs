//! The heap, as far as arrows lead into it.
//!
//! C has no types at run time, so a block takes the type of the first pointer that leads to it. Its
//! extent comes from the headers that `runtime/libc/malloc.c` keeps.

use super::HeapObject;
use super::reader::Reader;
use crate::ir::{DebugTypeId, Module};

const MOST_OBJECTS: usize = 200;

/// A block's header is its size in 4 bytes, a seal in 2, which is its state mixed with its
/// address, and in 2 more the low bits of the size that `malloc` was asked for.
const HEADER_BYTES: u64 = 8;
const SIZE_MASK: u64 = !15;
const LIVE: u16 = 0xc3e1;

#[derive(Clone, Copy)]
pub struct Block {
    /// What `malloc` returned, and the size that it was asked for.
    pub address: u64,
    pub size: u64,
    pub is_live: bool,
}

#[derive(Clone, Copy)]
pub enum Reached<'a> {
    Block(Block, &'a Module, DebugTypeId),
    Python { tag: u8, address: u64 },
}

impl<'a> Reader<'a> {
    /// Asks for an object to be drawn, and says whether it will be.
    pub fn reach(&mut self, address: u64, object: Reached<'a>) -> bool {
        if self.reached.len() < MOST_OBJECTS && self.seen.insert(address) {
            self.reached.push(object);
        }
        self.seen.contains(&address)
    }

    /// Drawing an object may reach more of them. They are sorted so that none moves between steps.
    pub fn heap(&mut self) -> Vec<HeapObject> {
        let mut objects = Vec::new();
        while let Some(&next) = self.reached.get(objects.len()) {
            objects.push(match next {
                Reached::Block(block, module, ty) => self.block_object(block, module, ty),
                Reached::Python { tag, address } => self.python_object(tag, address),
            });
        }
        objects.sort_by_key(|object| object.address);
        objects
    }

    /// The block that `address` points into, or just past.
    pub fn block_at(&self, address: u64) -> Option<Block> {
        if !self.machine.layout().heap.contains(&address) {
            return None;
        }
        let blocks = self.blocks.get_or_init(|| self.walk_blocks());
        let before = blocks[..blocks.partition_point(|block| block.address <= address)].last();
        before.copied().filter(|block| address <= block.address + block.size)
    }

    fn walk_blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut header = self.machine.layout().heap.start + HEADER_BYTES;
        while let Some(size @ 1..) = self.unsigned(header, 4).map(|size| size & SIZE_MASK) {
            let state = self.unsigned(header + 4, 2).map(|seal| (seal ^ header) as u16);
            let (is_live, room) = (state == Some(LIVE), size - HEADER_BYTES);
            let asked = self.unsigned(header + 6, 2).filter(|_| is_live).unwrap_or(room);
            let spare = u64::from(room.wrapping_sub(asked) as u16);
            blocks.push(Block {
                address: header + HEADER_BYTES,
                size: room.saturating_sub(spare),
                is_live,
            });
            header += size;
        }
        blocks
    }
}
