//! Decodes Python's tagged values and objects, by the layouts in `runtime/python/objects.h`.

use super::heap::Reached;
use super::reader::{ELLIPSIS, Reader, UNREADABLE, quoted, summary};
use super::{Cell, HeapObject};

const ABSENT: u8 = 0;
const NONE: u8 = 1;
const BOOL: u8 = 2;
const INT: u8 = 4;
const STRING: u8 = 8;
const LIST: u8 = 16;
const RANGE: u8 = 32;
const FLOAT: u8 = 64;
pub const OBJECT: u8 = 128;

/// A class's `layout`: which structure its instances are.
const TUPLE: u64 = 1;
const DICT: u64 = 2;
const SET: u64 = 3;
const FUNCTION: u64 = 4;
const METHOD: u64 = 5;
const CLASS: u64 = 6;
const INSTANCE: u64 = 7;
const EXCEPTION: u64 = 8;

const VALUE_BYTES: u64 = 16;
/// How deep a summary opens containers, and how many items or links are looked at for it.
const SUMMARY_DEPTH: u32 = 3;
const MOST_SCANNED: u64 = 1000;

/// The index of a word in a structure.
mod field {
    pub const STRING_SIZE: u64 = 1;
    pub const STRING_BYTES: u64 = 3;
    pub const LIST_LENGTH: u64 = 0;
    pub const LIST_ITEMS: u64 = 2;
    pub const OBJECT_CLASS: u64 = 0;
    pub const TUPLE_LENGTH: u64 = 1;
    pub const TUPLE_ITEMS: u64 = 2;
    pub const DICT_USED: u64 = 2;
    pub const DICT_ENTRIES: u64 = 3;
    pub const SET_MASK: u64 = 2;
    pub const SET_KEYS: u64 = 3;
    pub const FUNCTION_SIGNATURE: u64 = 3;
    pub const METHOD_FUNCTION: u64 = 1;
    pub const CLASS_NAME: u64 = 1;
    pub const CLASS_LAYOUT: u64 = 2;
    pub const CLASS_SLOT_COUNT: u64 = 6;
    pub const CLASS_SLOT_NAMES: u64 = 7;
    pub const CLASS_ATTRIBUTES: u64 = 8;
    pub const INSTANCE_ATTRIBUTES: u64 = 1;
    pub const INSTANCE_SLOTS: u64 = 2;
    pub const ATTRIBUTE_NEXT: u64 = 1;
    pub const ATTRIBUTE_VALUE: u64 = 2;
}
use field::*;

/// A row of values in memory. Some may be absent.
#[derive(Clone, Copy)]
struct Items {
    first: u64,
    count: u64,
    /// Whether each is a key, followed by its value.
    are_pairs: bool,
}

impl Items {
    fn address(self, index: u64) -> u64 {
        self.first.wrapping_add(index * VALUE_BYTES * if self.are_pairs { 2 } else { 1 })
    }
}

/// Rust's shortest form changes to an exponent where Python's does, but spells it differently.
fn float_text(number: f64) -> String {
    let text = format!("{number:?}").to_ascii_lowercase();
    match text.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => text,
    }
}

impl Reader<'_> {
    fn tagged(&self, address: u64) -> Option<(u8, u64)> {
        Some((self.unsigned(address, 1)? as u8, self.word(address, 1)?))
            .filter(|&(tag, _)| tag != ABSENT)
    }

    /// The value stored at `address`, unless there is none.
    pub fn python_cell(&mut self, name: String, address: u64) -> Option<Cell> {
        let (tag, payload) = self.tagged(address)?;
        let type_name = self.python_type(tag, payload).unwrap_or_else(|| UNREADABLE.to_owned());
        let has_box = tag == LIST
            || self.layout(tag, payload).is_some_and(|it| !matches!(it, 0 | FUNCTION | METHOD));
        let is_drawn = has_box && self.reach(payload, Reached::Python { tag, address: payload });
        let stored =
            if tag <= INT { (payload as i64).to_string() } else { format!("{payload:#x}") };
        Some(Cell {
            name,
            address: address as u32,
            text: self.python_text(tag, payload, 0),
            encoding: Some(format!(
                "tag {tag} ({}), payload {stored}",
                if tag == OBJECT { "object" } else { &type_name }
            )),
            target: is_drawn.then_some(payload as u32),
            type_name,
            parts: Vec::new(),
        })
    }

    fn layout(&self, tag: u8, payload: u64) -> Option<u64> {
        self.word(self.word(payload, OBJECT_CLASS).filter(|_| tag == OBJECT)?, CLASS_LAYOUT)
    }

    /// The string that the word at `index` of a structure points to.
    fn name_in(&self, address: u64, index: u64) -> Option<String> {
        self.c_string(self.word(address, index)?)
    }

    pub fn python_type(&self, tag: u8, payload: u64) -> Option<String> {
        let name = match tag {
            NONE => "NoneType",
            BOOL => "bool",
            INT => "int",
            STRING => "str",
            LIST => "list",
            RANGE => "range",
            FLOAT => "float",
            OBJECT => return self.name_in(self.word(payload, OBJECT_CLASS)?, CLASS_NAME),
            _ => return None,
        };
        Some(name.to_owned())
    }

    /// Much like `repr`, but short, and without running any of the program's code.
    pub fn python_text(&self, tag: u8, payload: u64, depth: u32) -> String {
        let word = |index| self.word(payload, index);
        let range = || match [word(0)?, word(1)?, word(2)?].map(|bound| bound as i64) {
            [start, stop, 1] => Some(format!("range({start}, {stop})")),
            [start, stop, step] => Some(format!("range({start}, {stop}, {step})")),
        };
        let string = || {
            let text = self.text(word(STRING_BYTES)?, word(STRING_SIZE)?, false)?;
            Some(quoted(&text, if text.contains('\'') && !text.contains('"') { '"' } else { '\'' }))
        };
        let text = match tag {
            NONE => Some("None".to_owned()),
            BOOL => Some(if payload == 0 { "False" } else { "True" }.to_owned()),
            INT => Some((payload as i64).to_string()),
            FLOAT => Some(float_text(f64::from_bits(payload))),
            STRING => string(),
            RANGE => range(),
            LIST => self.items(tag, payload).map(|items| self.items_text("[", items, "]", depth)),
            _ => self.object_text(tag, payload, depth),
        };
        text.unwrap_or_else(|| UNREADABLE.to_owned())
    }

    fn object_text(&self, tag: u8, object: u64, depth: u32) -> Option<String> {
        let class = self.python_type(tag, object)?;
        let function_name = |function| self.name_in(self.word(function, FUNCTION_SIGNATURE)?, 0);
        Some(match (self.layout(tag, object)?, self.items(tag, object)) {
            (TUPLE, Some(items)) => {
                self.items_text("(", items, if items.count == 1 { ",)" } else { ")" }, depth)
            }
            (DICT, Some(items)) => self.items_text("{", items, "}", depth),
            (SET, Some(items)) => Some(self.items_text("{", items, "}", depth))
                .filter(|text| text != "{}")
                .unwrap_or("set()".to_owned()),
            (FUNCTION, _) => format!("<function {}>", function_name(object)?),
            (METHOD, _) => {
                format!("<bound method {}>", function_name(self.word(object, METHOD_FUNCTION)?)?)
            }
            (CLASS, _) => format!("<class '{}'>", self.name_in(object, CLASS_NAME)?),
            (EXCEPTION, _) => {
                let arguments = self
                    .tagged(object + 8 * INSTANCE_SLOTS)
                    .and_then(|(tag, tuple)| self.items(tag, tuple));
                class
                    + &arguments
                        .map_or("()".to_owned(), |items| self.items_text("(", items, ")", depth))
            }
            _ => format!("<{class} object>"),
        })
    }

    fn items(&self, tag: u8, object: u64) -> Option<Items> {
        let word = |index| self.word(object, index);
        let (first, count, are_pairs) = match self.layout(tag, object) {
            _ if tag == LIST => (word(LIST_ITEMS)?, word(LIST_LENGTH)?, false),
            Some(TUPLE) => (object + 8 * TUPLE_ITEMS, word(TUPLE_LENGTH)?, false),
            Some(DICT) => (word(DICT_ENTRIES)?, word(DICT_USED)?, true),
            Some(SET) => (word(SET_KEYS)?, word(SET_MASK)?.saturating_add(1), false),
            _ => return None,
        };
        Some(Items { first, count, are_pairs })
    }

    fn text_at(&self, address: u64, depth: u32) -> Option<String> {
        self.tagged(address).map(|(tag, payload)| self.python_text(tag, payload, depth))
    }

    fn items_text(&self, open: &str, items: Items, close: &str, depth: u32) -> String {
        if depth == SUMMARY_DEPTH {
            return format!("{open}{ELLIPSIS}{close}");
        }
        let texts = (0..items.count.min(MOST_SCANNED)).filter_map(|index| {
            let text = self.text_at(items.address(index), depth + 1)?;
            if !items.are_pairs {
                return Some(text);
            }
            Some(format!(
                "{text}: {}",
                self.text_at(items.address(index) + VALUE_BYTES, depth + 1)?
            ))
        });
        summary(open, texts, close)
    }

    pub fn python_object(&mut self, tag: u8, object: u64) -> HeapObject {
        let layout = self.layout(tag, object);
        let cells = match self.items(tag, object) {
            Some(items) => self.parts(items.count, |this, index| {
                let address = items.address(index);
                match layout {
                    Some(DICT) => {
                        this.python_cell(this.text_at(address, 1)?, address + VALUE_BYTES)
                    }
                    Some(SET) => this.python_cell(String::new(), address),
                    _ => this.python_cell(index.to_string(), address),
                }
            }),
            None => {
                let attributes = self.attributes(layout, object).unwrap_or_default();
                self.parts(attributes.len() as u64, |this, index| {
                    let (name, address) = attributes[index as usize].clone();
                    this.python_cell(name, address)
                })
            }
        };
        let title = match layout {
            Some(CLASS) => self.name_in(object, CLASS_NAME).map(|name| format!("class {name}")),
            _ => self.python_type(tag, object),
        };
        let text = self.python_text(tag, object, 0);
        HeapObject { address: object as u32, title: title.unwrap_or_default(), text, cells }
    }

    /// The name of each attribute of an instance or a class, and the address of its value.
    fn attributes(&self, layout: Option<u64>, object: u64) -> Option<Vec<(String, u64)>> {
        let mut attributes = Vec::new();
        let mut first_link = self.word(object, CLASS_ATTRIBUTES);
        if matches!(layout?, INSTANCE | EXCEPTION) {
            let class = self.word(object, OBJECT_CLASS)?;
            let names = self.word(class, CLASS_SLOT_NAMES)?;
            attributes.extend(
                (0..self.word(class, CLASS_SLOT_COUNT)?.min(MOST_SCANNED)).filter_map(|slot| {
                    let name = self.name_in(self.word(names, slot)?, 0)?;
                    Some((name, object + 8 * INSTANCE_SLOTS + slot * VALUE_BYTES))
                }),
            );
            first_link = self.word(object, INSTANCE_ATTRIBUTES);
        }
        let links = std::iter::successors(first_link, |&link| self.word(link, ATTRIBUTE_NEXT));
        attributes.extend(links.take(MOST_SCANNED as usize).filter_map(|link| {
            Some((self.name_in(self.word(link, 0)?, 0)?, link + 8 * ATTRIBUTE_VALUE))
        }));
        Some(attributes)
    }
}
