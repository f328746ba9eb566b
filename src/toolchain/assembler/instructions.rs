//! Matches a line against the forms that share its first word, and encodes the first that fits. If
//! none does, the one that got furthest explains why.

use super::store::{Room, Slot};
use super::{Assembler, Value, directives, scan};
use crate::diagnostics::{Diagnostic, Span, closest_name};
use crate::isa::{Form, Item, Piece, leading_name};
use crate::toolchain::{Line, Segment};
use smallvec::SmallVec;
use std::ops::Range;

struct Operand<'a> {
    room: Room<'a>,
    steps: Range<usize>,
    value: Option<Value>,
}

/// A line that has the syntax of a form.
#[derive(Default)]
struct Match<'a> {
    /// The instruction word, with its names filled in.
    word: u64,
    operands: SmallVec<[Operand<'a>; 2]>,
    /// Where the statement ends, with any blanks after it.
    end: usize,
}

/// Why a line does not have the syntax of a form.
struct Mismatch<'a> {
    form: &'a Form,
    /// What was left of the line.
    rest: Piece<'a>,
    /// Nothing, if the line should have ended.
    expected: Option<&'a Item>,
    /// What is wrong inside an expression.
    error: Option<Box<Diagnostic>>,
}

impl<'a> Assembler<'a> {
    pub(super) fn instruction(
        &mut self,
        mnemonic: Piece,
        line: Piece<'a>,
    ) -> Result<(), Diagnostic> {
        let mut closest = SmallVec::<[Mismatch; 4]>::new();
        let mut misfit = None;
        for form in self.isa.forms_starting_with(mnemonic.text) {
            let first_step = self.steps.len();
            let mut found = Match { word: form.bits, ..Match::default() };
            match self.match_form(form, line, &mut found) {
                Ok(()) => {
                    let Some((operand, value)) = self.first_misfit(&mut found)? else {
                        return self.emit(form, found, line);
                    };
                    misfit = Some(operand.room.misfit(value, self.span_of(&operand.steps)));
                }
                Err(mismatch) => {
                    closest.retain(|other| other.rest.start >= mismatch.rest.start);
                    if closest.first().is_none_or(|other| other.rest.start == mismatch.rest.start) {
                        closest.push(mismatch);
                    }
                }
            }
            self.steps.truncate(first_step);
        }
        Err(misfit.unwrap_or_else(|| self.explain(&closest, mnemonic, line)))
    }

    fn match_form(
        &mut self,
        form: &'a Form,
        mut rest: Piece<'a>,
        found: &mut Match<'a>,
    ) -> Result<(), Mismatch<'a>> {
        for item in &form.items {
            let room = match item {
                Item::Space => continue,
                Item::Literal(literal) if scan::eat(&mut rest, literal) => continue,
                Item::Literal(_) => None,
                Item::Name { pattern, .. } => {
                    let name = leading_name(rest.text);
                    let value = self.isa.names(*pattern).value(name);
                    if let Some(value) =
                        value.filter(|&value| item.places().iter().all(|bits| bits.holds(value)))
                    {
                        found.word |= item.encode(value);
                        scan::advance(&mut rest, name.len());
                        continue;
                    }
                    None
                }
                Item::Number { .. } => Some(Room::Field(item)),
                Item::Constant { kind, .. } => Some(Room::Wide(*kind)),
            };
            let error = match room.map(|room| (room, self.expression(&mut rest))) {
                Some((room, Ok(Some(steps)))) => {
                    found.operands.push(Operand { room, steps, value: None });
                    continue;
                }
                Some((_, Err(error))) => Some(Box::new(error)),
                _ => None,
            };
            return Err(Mismatch { form, rest, expected: Some(item), error });
        }
        found.end = rest.start;
        if scan::at_end(rest) {
            Ok(())
        } else {
            Err(Mismatch { form, rest, expected: None, error: None })
        }
    }

    /// Evaluates the operands, and gives the first that is known not to fit.
    fn first_misfit<'m>(
        &mut self,
        found: &'m mut Match<'a>,
    ) -> Result<Option<(&'m Operand<'a>, Value)>, Diagnostic> {
        for operand in &mut found.operands {
            operand.value = self.evaluate(&operand.steps)?;
            if let Some(value) = operand.value.filter(|&value| operand.room.bits(value).is_none()) {
                return Ok(Some((operand, value)));
            }
        }
        Ok(None)
    }

    fn emit(&mut self, form: &'a Form, found: Match<'a>, line: Piece) -> Result<(), Diagnostic> {
        let span = line.take(found.end - line.start).trim().span();
        self.check_position(span)?;
        let word_bytes = self.isa.word_bytes();
        let offset = self.reserve(word_bytes.into(), span)?;
        self.set_bits(self.section, offset, word_bytes, found.word);

        let origin = self.source.origin(self.line, span);
        let place = self.place(self.line, span);
        let row = Line {
            offset,
            object: 0,
            assembly_line: self.line + 1,
            file: place.file,
            line: place.line,
            span: place.span,
            inlined: origin.inlined.map_or(0, |number| number.get().into()),
            role: origin.role,
            framed: self.source.is_framed(self.line),
        };
        self.section().lines.push(row);
        if let Some(record) = self.record() {
            record.form = Some(form);
            record.expressions =
                found.operands.iter().map(|operand| operand.steps.clone()).collect();
        }
        for Operand { room, steps, value } in found.operands {
            let offset = match room {
                Room::Wide(kind) => self.reserve(kind.bytes().into(), span)?,
                _ => offset,
            };
            self.store_or_defer(Slot { section: self.section, offset, room }, steps, value)?;
        }
        Ok(())
    }

    fn check_position(&mut self, span: Span) -> Result<(), Diagnostic> {
        let alignment = self.isa.instruction_alignment();
        let section = self.section();
        if section.segment != Segment::Text {
            let title = format!("an instruction cannot run from `{}`", section.segment.directive());
            return Err(Diagnostic::error(title).label(span, "here").hint("put `.text` above it"));
        }
        let excess = section.size % alignment;
        if excess != 0 {
            // Padding keeps the instructions that follow from being reported too.
            self.reserve((alignment - excess).into(), span)?;
            let label = format!("its address must be a multiple of {alignment}");
            let hint = format!("move the data above it to `.data`, or add `.align {alignment}`");
            return Err(Diagnostic::error("this instruction is not aligned")
                .label(span, label)
                .hint(hint));
        }
        Ok(())
    }

    /// The error for a line that matched nothing. `closest` all failed at the same place.
    fn explain(&self, closest: &[Mismatch], mnemonic: Piece, line: Piece) -> Diagnostic {
        let Some(first) = closest.first().filter(|first| first.rest.start > line.start) else {
            return self.unknown_instruction(mnemonic, line);
        };
        let inner = closest.iter().find_map(|mismatch| mismatch.error.as_deref().cloned());
        if let Some(error) = scan::stray(first.rest).or(inner) {
            return error;
        }
        let mut wanted: Vec<String> = Vec::new();
        for description in closest.iter().map(|mismatch| self.describe(mismatch.expected)) {
            if !wanted.contains(&description) {
                wanted.push(description);
            }
        }
        let rule = &self.isa[first.form.rule];
        let token = scan::next_token(first.rest);
        let mut hint = format!("the closest rule is `{}`", first.form.usage());
        if first.expected.is_none() && first.rest.text.starts_with(['#', '/']) {
            hint += ", and a comment starts with `;`";
        }
        let title = format!("no rule for `{}` matches this line", rule.mnemonic);
        token.error(title, format!("expected {}", wanted.join(" or "))).hint(hint)
    }

    fn describe(&self, expected: Option<&Item>) -> String {
        match expected {
            None => "the end of the line".to_owned(),
            Some(Item::Literal(literal)) => format!("`{literal}`"),
            Some(item @ Item::Name { pattern, .. }) => {
                format!("one of {}", self.isa.names(*pattern).summary(item.width()))
            }
            Some(_) => "a value".to_owned(),
        }
    }

    fn unknown_instruction(&self, mnemonic: Piece, line: Piece) -> Diagnostic {
        let word = mnemonic.text;
        if word.is_empty() {
            let error = scan::expected("an instruction, a directive or a label", line);
            let is_comment = line.text.starts_with(['#', '/']);
            return if is_comment { error.hint("a comment starts with `;`") } else { error };
        }
        let kind = if word.starts_with('.') { "directive" } else { "instruction" };
        let error = mnemonic.error(format!("unknown {kind} `{word}`"), "nothing has this name");
        let known = || {
            self.isa.rules().iter().map(|rule| rule.mnemonic.as_str()).chain(directives::names())
        };
        let upper = word.to_ascii_uppercase();
        let mut longer: Vec<_> = known()
            .filter(|name| {
                name.strip_prefix(&upper).is_some_and(|width| width.parse::<u8>().is_ok())
            })
            .collect();
        longer.dedup();
        match closest_name(word, known()) {
            _ if !longer.is_empty() => error.hint(format!("give its width: {}", longer.join(", "))),
            Some(name) => error.hint(format!("did you mean `{name}`?")).fix(
                format!("Write {name}"),
                mnemonic.span(),
                name,
            ),
            None => error.hint("if it is a label, put a colon after it"),
        }
    }
}
