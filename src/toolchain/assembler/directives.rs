//! The statements that are not instructions: sections, symbols and data.

use super::store::{Room, Slot};
use super::{Assembler, Value, scan};
use crate::diagnostics::Diagnostic;
use crate::isa::{ConstantKind, Help, Isa, Piece};
use crate::toolchain::object::LARGEST_ALIGNMENT;
use crate::toolchain::{Section, Segment, Visibility};

#[derive(Clone, Copy)]
pub(super) enum Directive {
    Section(Segment),
    Table,
    Start,
    Share(Visibility),
    Import,
    Exceptions,
    Align,
    /// Values of this many bytes.
    Data(u32),
    String,
    /// Zeros, counted in units of this many bytes.
    Reserve(u64),
}

/// Each directive's name, its operands, and its help.
#[rustfmt::skip]
const DIRECTIVES: [(&str, Directive, &str, &str); 18] = [
    (".text", Directive::Section(Segment::Text), "[name]", "Opens a section of instructions."),
    (".rodata", Directive::Section(Segment::Rodata), "[name]", "Opens a section of constant data."),
    (".data", Directive::Section(Segment::Data), "[name]", "Opens a section of writable data."),
    (".bss", Directive::Section(Segment::Bss), "[name]", "Opens a section that starts as zeros."),
    (".table", Directive::Table, "name, label", "Opens a record that is kept if the label is."),
    (".start", Directive::Start, "", "Marks where the program starts."),
    (".export", Directive::Share(Visibility::Exported), "names", "Lets other files use these."),
    (".weak", Directive::Share(Visibility::Weak), "names", "Exports these, merging duplicates."),
    (".import", Directive::Import, "names", "Says that another file defines these."),
    (".exceptions", Directive::Exceptions, "scheme", "Records the scheme: flags or tables."),
    (".align", Directive::Align, "bytes", "Adds zeros up to a multiple of this many bytes."),
    (".space", Directive::Reserve(1), "count", "Reserves bytes of zeros."),
    ("DB", Directive::Data(1), "values", "Stores single bytes, or the bytes of strings."),
    ("DW", Directive::Data(2), "values", "Stores values of 2 bytes."),
    ("DD", Directive::Data(4), "values", "Stores values of 4 bytes."),
    ("DQ", Directive::Data(8), "values", "Stores values of 8 bytes."),
    ("DS", Directive::String, "string", "Stores a string and a closing zero byte."),
    ("DR", Directive::Reserve(4), "count", "Reserves 4-byte words of zeros."),
];

pub(super) fn find(word: &str) -> Option<Directive> {
    DIRECTIVES.iter().find(|row| row.0.eq_ignore_ascii_case(word)).map(|row| row.1)
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    DIRECTIVES.iter().map(|row| row.0)
}

/// What pointing at a directive, a mnemonic or a register shows; empty for any other word.
pub fn help_for(isa: &Isa, word: &str) -> Vec<Help> {
    let rows = DIRECTIVES.iter().filter(|row| row.0.eq_ignore_ascii_case(word));
    let directives = rows.map(|&(name, _, operands, summary)| Help {
        group: "Directives".to_owned(),
        usages: vec![format!("{name} {operands}").trim_end().to_owned()],
        summary: summary.to_owned(),
        ..Help::default()
    });
    directives.chain(isa.help(word)).collect()
}

impl<'a> Assembler<'a> {
    pub(super) fn directive(
        &mut self,
        directive: Directive,
        word: Piece<'a>,
        mut rest: Piece<'a>,
    ) -> Result<(), Diagnostic> {
        let rest = &mut rest;
        match directive {
            Directive::Section(segment) => {
                let name = scan::name(rest)?.map(|(name, _)| name);
                self.open_section(segment, name.unwrap_or_default());
            }
            Directive::Table => self.table(rest)?,
            Directive::Start => {
                if self.section().segment != Segment::Text {
                    return Err(
                        word.error("a program cannot start in data", "this belongs in `.text`")
                    );
                }
                self.object.start = Some(self.define_label(".start".into(), word.span())?.0);
            }
            Directive::Share(_) | Directive::Import => self.declare(directive, rest)?,
            Directive::Exceptions => {
                let scheme = ["flags", "tables"].into_iter().find(|scheme| scan::eat(rest, scheme));
                let scheme = scheme.ok_or_else(|| scan::expected("`flags` or `tables`", *rest))?;
                if self.object.scheme.replace(scheme.to_owned()).is_some_and(|old| old != scheme) {
                    return Err(
                        word.error("a file has one exception scheme", "another is given above")
                    );
                }
            }
            Directive::Align => self.align(word, rest)?,
            Directive::Data(size) => self.data(size, word, rest)?,
            Directive::String => {
                self.data(1, word, rest)?;
                self.reserve(1, word.span())?;
            }
            Directive::Reserve(unit) => {
                let count = self.count(rest)?;
                self.reserve(count.saturating_mul(unit), word.span())?;
            }
        }
        scan::expect_end(*rest)
    }

    /// table = name "," label
    fn table(&mut self, rest: &mut Piece<'a>) -> Result<(), Diagnostic> {
        let (table, _) = scan::required_name(rest)?;
        if !scan::eat(rest, ",") {
            return Err(scan::expected("`,` and the label that this record describes", *rest));
        }
        let (owner, span) = scan::required_name(rest)?;
        self.section = self.object.sections.len();
        self.object.sections.push(Section::new(&table, Segment::Rodata, 1));
        self.owners.push((self.section, self.symbols.mention(owner, span, self.line), span));
        Ok(())
    }

    /// names = name { "," name }
    fn declare(&mut self, directive: Directive, rest: &mut Piece<'a>) -> Result<(), Diagnostic> {
        loop {
            let (name, span) = scan::required_name(rest)?;
            let id = self.symbols.mention(name, span, self.line);
            match directive {
                Directive::Share(_) if self.symbols[id].visibility == Visibility::Weak => {}
                Directive::Share(visibility) => self.symbols[id].visibility = visibility,
                _ => self.symbols[id].may_be_imported = true,
            }
            if !scan::eat(rest, ",") {
                return Ok(());
            }
        }
    }

    fn align(&mut self, word: Piece, rest: &mut Piece<'a>) -> Result<(), Diagnostic> {
        let alignment = self.count(rest)?;
        if !alignment.is_power_of_two() || alignment > LARGEST_ALIGNMENT.into() {
            let label = format!("it must be a power of two, up to {LARGEST_ALIGNMENT}");
            return Err(word.error(format!("cannot align to {alignment} bytes"), label));
        }
        let section = self.section();
        section.alignment = section.alignment.max(alignment as u32);
        let size = u64::from(section.size);
        self.reserve(size.next_multiple_of(alignment) - size, word.span()).map(drop)
    }

    /// An expression that decides a size, and so cannot be deferred.
    fn count(&mut self, rest: &mut Piece<'a>) -> Result<u64, Diagnostic> {
        let steps = self.required_expression(rest)?;
        let (title, label) = match self.evaluate(&steps)? {
            Some(Value::Number(count @ 0..)) => return Ok(count.try_into().unwrap_or(u64::MAX)),
            Some(_) => ("this is not a size", "expected a whole number, 0 or more"),
            None => ("this size is not known yet", "the names in it must be defined above"),
        };
        Err(Diagnostic::error(title).label(self.span_of(&steps), label))
    }

    /// data = (expression | string) { "," (expression | string) }
    fn data(&mut self, size: u32, word: Piece, rest: &mut Piece<'a>) -> Result<(), Diagnostic> {
        if self.section().segment == Segment::Bss {
            let error = word.error("`.bss` holds no values", "this needs `.data`");
            return Err(error.hint("reserve zeros here with `DR` or `.space`"));
        }
        let room = match size {
            4 => Room::Wide(ConstantKind::Word),
            8 => Room::Wide(ConstantKind::Quad),
            _ => Room::Narrow(size),
        };
        self.record().into_iter().for_each(|record| record.unit = size);
        loop {
            if size == 1 && rest.text.starts_with('"') {
                let (bytes, span) = scan::quoted(rest)?;
                let offset = self.reserve(bytes.len() as u64, span)?;
                self.section().bytes[offset as usize..].copy_from_slice(&bytes);
            } else {
                let steps = self.required_expression(rest)?;
                let (offset, value) =
                    (self.reserve(size.into(), word.span())?, self.evaluate(&steps)?);
                self.store_or_defer(Slot { section: self.section, offset, room }, steps, value)?;
            }
            if !scan::eat(rest, ",") {
                return Ok(());
            }
        }
    }
}
