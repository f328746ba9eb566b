//! Reads a variable by the type that its front end recorded. C's types are read here.

use super::functions::source_name;
use super::heap::{Block, Reached};
use super::reader::{Reader, UNREADABLE, quoted, summary};
use super::{Cell, HeapObject};
use crate::ir::{DebugType, DebugTypeId, Member, Module};

/// How deep arrays and structs are opened.
const DEEPEST: u32 = 8;

fn type_name(ty: &DebugType) -> &str {
    match ty {
        DebugType::Opaque { name }
        | DebugType::Integer { name, .. }
        | DebugType::Character { name }
        | DebugType::Float { name, .. }
        | DebugType::Pointer { name, .. }
        | DebugType::Array { name, .. }
        | DebugType::VariableArray { name, .. }
        | DebugType::Record { name, .. } => name,
        DebugType::PythonValue | DebugType::PythonCell => "",
    }
}

fn size_of(module: &Module, mut ty: DebugTypeId) -> u64 {
    let mut count = 1_u64;
    loop {
        return count.saturating_mul(match module.debug_types[ty] {
            DebugType::Array { element, length, .. } => {
                (ty, count) = (element, count.saturating_mul(length));
                continue;
            }
            DebugType::Opaque { .. } => 0,
            DebugType::Character { .. } => 1,
            DebugType::Integer { bytes, .. } | DebugType::Float { bytes, .. } => bytes.into(),
            DebugType::Pointer { .. } | DebugType::PythonCell => 8,
            DebugType::VariableArray { .. } | DebugType::PythonValue => 16,
            DebugType::Record { bytes, .. } => bytes,
        });
    }
}

/// The low `width` bits of a word, in decimal.
pub fn integer(word: u64, width: u32, is_signed: bool) -> String {
    let spare = 64 - width.clamp(1, 64);
    if is_signed {
        ((word << spare) as i64 >> spare).to_string()
    } else {
        (word << spare >> spare).to_string()
    }
}

fn character(byte: u8) -> String {
    match byte {
        0 => r"0 '\0'".to_owned(),
        1..128 => format!("{byte} {}", quoted(&char::from(byte).to_string(), '\'')),
        _ => (byte as i8).to_string(),
    }
}

impl<'a> Reader<'a> {
    /// Nothing for a Python variable that is unbound.
    pub fn variable(
        &mut self,
        module: &'a Module,
        name: &str,
        ty: DebugTypeId,
        address: u64,
    ) -> Option<Cell> {
        match module.debug_types[ty] {
            DebugType::PythonValue => self.python_cell(name.to_owned(), address),
            DebugType::PythonCell => self.python_cell(name.to_owned(), self.word(address, 0)?),
            _ => Some(self.sparingly(|this| this.c_cell(module, name.to_owned(), ty, address, 0))),
        }
    }

    fn c_cell(
        &mut self,
        module: &'a Module,
        name: String,
        ty: DebugTypeId,
        address: u64,
        depth: u32,
    ) -> Cell {
        let type_name = type_name(&module.debug_types[ty]).to_owned();
        let mut cell = Cell { name, type_name, address: address as u32, ..Cell::default() };
        let text = (depth <= DEEPEST).then(|| self.fill(&mut cell, module, ty, address, depth + 1));
        Cell { text: text.flatten().unwrap_or_else(|| UNREADABLE.to_owned()), ..cell }
    }

    /// Gives a cell its parts or its arrow, and returns its text.
    fn fill(
        &mut self,
        cell: &mut Cell,
        module: &'a Module,
        ty: DebugTypeId,
        address: u64,
        depth: u32,
    ) -> Option<String> {
        let word = self.unsigned(address, size_of(module, ty));
        Some(match &module.debug_types[ty] {
            &DebugType::Integer { bytes, is_signed, .. } => {
                // C-- keeps its pointers in words.
                let block =
                    self.block_at(word?).filter(|block| bytes == 8 && Some(block.address) == word);
                if let Some(block) = block.filter(|block| block.is_live) {
                    let is_drawn = self.reach(block.address, Reached::Block(block, module, ty));
                    cell.target = is_drawn.then_some(block.address as u32);
                }
                integer(word?, 8 * u32::from(bytes), is_signed)
            }
            DebugType::Character { .. } => character(word? as u8),
            DebugType::Float { bytes: 4, .. } => format!("{:?}", f32::from_bits(word? as u32)),
            DebugType::Float { .. } => format!("{:?}", f64::from_bits(word?)),
            &DebugType::Pointer { target, .. } => self.pointer(cell, module, target, word?),
            &DebugType::Array { element, length, .. } => {
                self.array(cell, module, element, address, length, depth)?
            }
            &DebugType::VariableArray { element, .. } => {
                cell.address = word? as u32;
                self.array(cell, module, element, word?, self.word(address, 1)?, depth)?
            }
            DebugType::Record { members, .. } => {
                cell.parts = self.parts(members.len() as u64, |this, index| {
                    Some(this.member(module, &members[index as usize], address, depth))
                });
                summary(
                    "{",
                    cell.parts.iter().map(|part| format!("{} = {}", part.name, part.text)),
                    "}",
                )
            }
            DebugType::Opaque { .. } | DebugType::PythonValue | DebugType::PythonCell => {
                return None;
            }
        })
    }

    fn member(&mut self, module: &'a Module, member: &Member, record: u64, depth: u32) -> Cell {
        let address = record.wrapping_add(member.offset);
        let cell = self.c_cell(module, member.name.clone(), member.ty, address, depth);
        let Some((first, width)) = member.bits else { return cell };
        let is_signed =
            !matches!(module.debug_types[member.ty], DebugType::Integer { is_signed: false, .. });
        let word = self.unsigned(address, u64::from(first + width).div_ceil(8));
        let text = word.map(|word| integer(word >> first, width.into(), is_signed));
        Cell { text: text.unwrap_or(cell.text), target: None, ..cell }
    }

    fn array(
        &mut self,
        cell: &mut Cell,
        module: &'a Module,
        element: DebugTypeId,
        address: u64,
        length: u64,
        depth: u32,
    ) -> Option<String> {
        self.machine.read(address, length.min(1))?;
        let size = size_of(module, element);
        cell.parts = self.parts(length, |this, index| {
            let at = address.wrapping_add(index.wrapping_mul(size));
            Some(this.c_cell(module, format!("[{index}]"), element, at, depth))
        });
        Some(match module.debug_types[element] {
            DebugType::Character { .. } => quoted(&self.text(address, length, true)?, '"'),
            _ => summary("{", cell.parts.iter().map(|part| part.text.clone()), "}"),
        })
    }

    fn pointer(
        &mut self,
        cell: &mut Cell,
        module: &'a Module,
        target: DebugTypeId,
        address: u64,
    ) -> String {
        let layout = self.machine.layout();
        if address == 0 {
            return "NULL".to_owned();
        } else if let Some(function) = self.program.binary.function_at(self.offset(address)) {
            return format!("{address:#x} ({})", source_name(&function.name));
        } else if self.machine.read(address, 1).is_none() {
            return format!("{address:#x} (invalid)");
        }
        let is_drawn = match self.block_at(address) {
            Some(block) => {
                let is_drawn = self.reach(block.address, Reached::Block(block, module, target));
                if !block.is_live {
                    cell.target = is_drawn.then_some(block.address as u32);
                    return format!("{address:#x} (freed)");
                }
                is_drawn
            }
            None => layout.stack.contains(&address) || layout.data.contains(&address),
        };
        cell.target = is_drawn.then_some(address as u32);
        match (&module.debug_types[target], self.c_string(address)) {
            (DebugType::Character { .. }, Some(text)) => {
                format!("{address:#x} {}", quoted(&text, '"'))
            }
            _ => format!("{address:#x}"),
        }
    }

    /// A block from `malloc`, as one value of type `ty` or as many as fit.
    pub fn block_object(
        &mut self,
        block: Block,
        module: &'a Module,
        ty: DebugTypeId,
    ) -> HeapObject {
        let (name, address) = (type_name(&module.debug_types[ty]), block.address);
        let mut whole = Cell::default();
        let (title, text) = match block.size.checked_div(size_of(module, ty)) {
            _ if !block.is_live => ("freed block".to_owned(), None),
            None | Some(0) => (format!("{} bytes", block.size), None),
            Some(1) if matches!(module.debug_types[ty], DebugType::Record { .. }) => {
                (name.to_owned(), self.fill(&mut whole, module, ty, address, 0))
            }
            Some(count) => {
                (format!("{count} × {name}"), self.array(&mut whole, module, ty, address, count, 0))
            }
        };
        HeapObject {
            address: address as u32,
            title,
            text: text.unwrap_or_default(),
            cells: whole.parts,
        }
    }
}
