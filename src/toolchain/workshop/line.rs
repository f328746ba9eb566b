//! Everything about one line: the rule that matched, its bit fields, and how each expression was
//! evaluated.

use super::listing::{is_relocated, section_starts};
use crate::diagnostics::Files;
use crate::isa::{Form, Isa, Item};
use crate::toolchain::assembler::{Assembler, LineRecord, Step, StepKind, Symbols, Value, run};
use crate::toolchain::disassembler::hexadecimal;
use crate::toolchain::{Object, Segment, Source};
use serde::Serialize;

/// How many steps of a line are shown, and how much of the stack at each.
const MOST_STEPS: usize = 500;
const DEEPEST_STACK: usize = 16;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LineView {
    pub text: String,
    pub segment: Option<Segment>,
    /// As in the listing.
    pub address: Option<u32>,
    /// Only for an instruction.
    pub rule: Option<RuleView>,
    pub expressions: Vec<ExpressionView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleView {
    /// The `I` line as written.
    pub text: String,
    /// The operand mode that matched.
    pub usage: String,
    pub summary: String,
    /// The `S` lines.
    pub meaning: Vec<String>,
    /// In hexadecimal.
    pub word: String,
    /// Most significant first, each followed by those packed into it.
    pub fields: Vec<FieldView>,
    pub constants: Vec<ConstantView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FieldView {
    pub name: String,
    /// 0 for a field of the word, 1 for one packed into such a field, and so on.
    pub depth: u32,
    /// The number of its lowest bit.
    pub shift: u32,
    /// Its binary digits.
    pub bits: String,
    pub value: String,
    /// The operand that fills it, such as `R1`.
    pub operand: Option<String>,
}

/// A constant after the word.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ConstantView {
    /// `I` or `J`.
    pub name: &'static str,
    /// In hexadecimal.
    pub word: String,
    pub relocated: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ExpressionView {
    pub text: String,
    pub steps: Vec<StepView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepView {
    /// "push" or "act".
    pub action: &'static str,
    /// The number, name or operator.
    pub token: String,
    /// The stack afterwards, top last.
    pub stack: Vec<String>,
    /// When the value on top became a number.
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Push,
    Operator,
    EndOfLine,
    EndOfFile,
    Link,
}

/// Explains a line, counted from 1. There is no answer if the file has errors.
pub fn explain_line(isa: &Isa, files: &Files, source: Source, line: u32) -> Option<LineView> {
    let mut assembler = Assembler::new(isa, files, source, Some(Vec::new()));
    let object = assembler.assemble().ok()?;
    let index = line.checked_sub(1)?;
    let record = assembler.records.as_ref()?.get(index as usize)?;
    let text = source.whole(files).text;
    let expressions = record.expressions.iter().take(MOST_STEPS).map(|steps| ExpressionView {
        text: balanced(text, assembler.span_of(steps).range()).to_owned(),
        steps: replay(&assembler.steps[steps.clone()], &assembler.symbols, index, text),
    });
    let start = record.bytes.as_ref().map(|bytes| bytes.start);
    Some(LineView {
        text: source.lines(files).nth(index as usize)?.text.to_owned(),
        segment: start.map(|_| object.sections[record.section].segment),
        address: start.map(|start| section_starts(&object)[record.section] + start),
        rule: record
            .form
            .zip(start)
            .map(|(form, start)| rule_view(isa, &object, record, form, start)),
        expressions: expressions.collect(),
    })
}

/// Widens a range of `text` over the brackets that it lacks.
fn balanced(text: &str, range: std::ops::Range<usize>) -> &str {
    let (mut start, mut end, mut open) = (range.start, range.end, 0);
    for character in text[range].chars() {
        match character {
            '(' => open += 1,
            ')' if open > 0 => open -= 1,
            ')' => start = text[..start].trim_end().strip_suffix('(').map_or(start, str::len),
            _ => {}
        }
    }
    for _ in 0..open {
        end = text[end..]
            .trim_start()
            .strip_prefix(')')
            .map_or(end, |after| text.len() - after.len());
    }
    &text[start..end]
}

fn rule_view(isa: &Isa, object: &Object, record: &LineRecord, form: &Form, start: u32) -> RuleView {
    let bytes = |offset: u32, size: u32| {
        &object.sections[record.section].bytes[offset as usize..][..size as usize]
    };
    let word_bytes = bytes(start, isa.word_bytes());
    let word = word_bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let fields = form.fields.iter().map(|field| {
        let value = field.bits.read(word);
        let filler = form.items.iter().find(|item| item.places().contains(&field.bits));
        FieldView {
            name: field.name.to_string(),
            depth: field.depth,
            shift: field.bits.shift,
            bits: format!("{value:00$b}", field.bits.width as usize),
            value: value.to_string(),
            operand: filler.and_then(|item| match item {
                Item::Name { pattern, .. } => {
                    isa.names(*pattern).spelling(value).map(str::to_owned)
                }
                _ => Some(value.to_string()),
            }),
        }
    });
    let mut offset = start + isa.word_bytes();
    let constants = form.constants().map(|(kind, slot)| {
        let (word, relocated) = (
            hexadecimal(bytes(offset, kind.bytes())),
            is_relocated(object, record.section, offset),
        );
        offset += kind.bytes();
        ConstantView { name: ["I", "J"][slot], word, relocated }
    });
    let rule = &isa[form.rule];
    RuleView {
        text: rule.text.clone(),
        usage: form.usage(),
        summary: rule.help.clone(),
        meaning: rule.meaning.clone(),
        word: hexadecimal(word_bytes),
        fields: fields.collect(),
        constants: constants.collect(),
    }
}

/// Runs the steps again, now that every name is known, and works out when each value could first
/// be computed: a name when it was defined, and an operator once its operands were.
fn replay(steps: &[Step], symbols: &Symbols, line: u32, text: &str) -> Vec<StepView> {
    let (mut values, mut known_at, mut views) = (Vec::new(), Vec::new(), Vec::new());
    for step in steps.iter().take(MOST_STEPS) {
        if !matches!(run(step, &mut values, symbols), Ok(true)) {
            break;
        }
        let known = match step.kind {
            StepKind::Symbol(symbol) if symbols[symbol].known_from > line + 1 => Stage::EndOfFile,
            StepKind::Symbol(symbol) if symbols[symbol].known_from > line => Stage::EndOfLine,
            StepKind::Act(_) => {
                known_at.drain(values.len() - 1..).fold(Stage::Operator, Stage::max)
            }
            _ => Stage::Push,
        };
        known_at.push(known);
        let shown = &values[values.len().saturating_sub(DEEPEST_STACK)..];
        views.push(StepView {
            action: if matches!(step.kind, StepKind::Act(_)) { "act" } else { "push" },
            token: text[step.span.range()].to_owned(),
            stack: shown.iter().map(|&value| show(value, symbols)).collect(),
            stage: if matches!(values.last(), Some(Value::Address { .. })) {
                Stage::Link
            } else {
                known
            },
        });
    }
    views
}

fn show(value: Value, symbols: &Symbols) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Address { symbol, offset: 0 } => symbols[symbol].name.to_string(),
        Value::Address { symbol, offset } => format!("{}{offset:+}", symbols[symbol].name),
    }
}
