//! Parses a description line by line. A line's first character says what kind it is.

use super::Piece;
use super::names::{Names, leading_name, split_number};
use super::syntax::{self, Element};
use crate::diagnostics::{Diagnostic, FileId, Span, closest_name, limits, stray_character};
use rustc_hash::FxHashMap;

/// How many alternatives a pattern may have. A run that ends in `...` stops here.
const MOST_ALTERNATIVES: u64 = 1024;
/// How many `F` lines, `P` lines, or variables in one line there may be.
pub(super) const MOST_DEFINITIONS: usize = 256;
/// How many forms a description may expand to.
pub(super) const MOST_FORMS: usize = 4096;
const LONGEST_NAME: usize = 64;

/// An `F` line.
pub(super) struct Layout<'a> {
    pub name: Piece<'a>,
    /// Each field and its width, most significant first.
    pub fields: Vec<(Piece<'a>, u32)>,
}

impl Layout<'_> {
    pub fn width(&self) -> u32 {
        self.fields.iter().map(|(_, width)| width).sum()
    }
}

/// A `P` line.
pub(super) struct Pattern<'a> {
    pub name: Piece<'a>,
    /// The alternatives that are plain names.
    pub names: Names,
    /// The others, each with its index.
    pub shapes: Vec<(u64, Vec<Element<'a>>)>,
}

/// What stands to the right of `=` after an `I` line's syntax.
#[derive(Clone, Copy)]
pub(super) enum Assigned<'a> {
    Number(u64),
    Copy(Piece<'a>),
    /// `.Fname`
    Packed(Piece<'a>),
}

/// An `I` or `A` line.
pub(super) struct RuleLine<'a> {
    pub line: Piece<'a>,
    pub syntax: Vec<Element<'a>>,
    pub assignments: Vec<(Piece<'a>, Assigned<'a>)>,
    /// Its `S` lines, without the `S` and its colon.
    pub meaning: Vec<(Span, &'a str)>,
    pub help: String,
    pub group: &'a str,
}

#[derive(Default)]
pub(super) struct Description<'a> {
    pub layouts: Vec<Layout<'a>>,
    pub patterns: Vec<Pattern<'a>>,
    pub rules: Vec<RuleLine<'a>>,
    /// The index and place of each `F` and `P` line, by its text up to the colon.
    defined: FxHashMap<(char, &'a str), (usize, Span)>,
    group: &'a str,
    help: String,
    /// Whether a rule has taken `help`, so that the next comment starts a new text.
    help_is_taken: bool,
}

impl<'a> Description<'a> {
    pub fn parse(text: &'a str, file: FileId) -> Result<Self, Vec<Diagnostic>> {
        let whole = Piece { text, file, start: 0 };
        if text.len() > limits::SOURCE_BYTES {
            let label = format!("the limit is {} MB", limits::SOURCE_BYTES >> 20);
            return Err(vec![whole.take(0).error("this description is too large", label)]);
        }
        let mut description = Description::default();
        let failures = whole.split(&['\n']).filter_map(|line| description.line(line).err());
        let mut errors: Vec<_> = failures.take(limits::DIAGNOSTICS).collect();
        if errors.is_empty() && !description.defined.contains_key(&('F', "I")) {
            let error =
                whole.take(0).error("the instruction word is not described", "no `FI` line");
            errors.push(error.hint("add one, such as FI:c3,6;c2,6;c1,6;e,6;op,8"));
        }
        if errors.is_empty() { Ok(description) } else { Err(errors) }
    }

    /// The layout of the instruction word.
    pub fn word(&self) -> &Layout<'a> {
        &self.layouts[self.defined[&('F', "I")].0]
    }

    /// The index of an `F` or `P` line.
    pub fn find(&self, kind: char, name: Piece) -> Result<usize, Diagnostic> {
        if let Some(&(index, _)) = self.defined.get(&(kind, name.text)) {
            return Ok(index);
        }
        let error = name.error(format!("there is no line `{kind}{}`", name.text), "used here");
        let others = self.defined.keys().filter(|key| key.0 == kind).map(|key| key.1);
        Err(match closest_name(name.text, others) {
            Some(other) => error.hint(format!("did you mean `.{kind}{other}`?")),
            None => error,
        })
    }

    fn line(&mut self, line: Piece<'a>) -> Result<(), Diagnostic> {
        let Some(kind) = line.text.chars().next() else {
            self.help.clear();
            return Ok(());
        };
        let rest = line.skip(kind.len_utf8());
        let parts =
            || rest.split_once(':').ok_or_else(|| line.error("expected `:`", "in this line"));
        match kind {
            '#' => self.comment(rest.text),
            'F' => {
                let (name, body) = parts()?;
                self.define('F', name, self.layouts.len())?;
                self.layouts.push(layout(name, body)?);
            }
            'P' => {
                let (name, body) = parts()?;
                let names = Names::new(name.text, self.help.clone());
                self.define('P', name, self.patterns.len())?;
                self.patterns.push(pattern(name, names, body.strip_prefix(":").unwrap_or(body))?);
            }
            'I' | 'A' if rest.trim().text.starts_with(':') => self.rule(line, parts()?.1)?,
            'S' => self.meaning(line, rest.strip_prefix(":").unwrap_or(rest))?,
            _ if !kind.is_ascii_graphic() && !kind.is_alphabetic() => {
                return Err(stray_character(kind, line.take(kind.len_utf8()).span()));
            }
            _ => {
                let label = "a line starts with `Fname:`, `Pname:`, `I:`, `A:`, `S:` or `#`";
                return Err(line.error("unknown kind of line", label));
            }
        }
        Ok(())
    }

    fn comment(&mut self, text: &'a str) {
        const LONGEST_HELP: usize = 2000;
        if std::mem::take(&mut self.help_is_taken) {
            self.help.clear();
        }
        if let Some(heading) = text.strip_prefix('#') {
            let heading = heading.trim_start_matches('#').trim();
            self.group = &heading[..heading.floor_char_boundary(LONGEST_HELP)];
            self.help.clear();
        } else if self.help.len() + text.len() < LONGEST_HELP {
            self.help.push_str(if self.help.is_empty() { "" } else { " " });
            self.help.push_str(text.trim());
        }
    }

    fn define(&mut self, kind: char, name: Piece<'a>, index: usize) -> Result<(), Diagnostic> {
        self.help.clear();
        if index == MOST_DEFINITIONS {
            let label = format!("the limit is {MOST_DEFINITIONS}");
            return Err(name.error(format!("too many `{kind}` lines"), label));
        }
        match self.defined.insert((kind, name.name()?.text), (index, name.span())) {
            Some((_, first)) => Err(twice("is defined twice", name, first)),
            None => Ok(()),
        }
    }

    /// rule = syntax { ";" name "=" (number | name | ".F" name) }
    fn rule(&mut self, line: Piece<'a>, body: Piece<'a>) -> Result<(), Diagnostic> {
        self.help_is_taken = true;
        if self.rules.len() == MOST_FORMS {
            return Err(line.error("too many instructions", format!("the limit is {MOST_FORMS}")));
        }
        // The rule is listed before it is parsed, so that an error in it does not orphan its `S`.
        let rule = self.rules.push_mut(RuleLine {
            line,
            syntax: Vec::new(),
            assignments: Vec::new(),
            meaning: Vec::new(),
            help: self.help.clone(),
            group: self.group,
        });
        let mut parts = body.split(&[';']);
        rule.syntax = syntax::parse(parts.next().unwrap_or(body))?;
        if rule.syntax.is_empty() {
            return Err(line.error("this instruction has no syntax", "write it before the `;`"));
        }
        for part in parts.filter(|part| !part.text.is_empty()) {
            let Some((variable, value)) = part.split_once('=') else {
                return Err(part.error("expected an assignment", "such as op=0x1"));
            };
            if let Some((first, _)) = rule.assignments.iter().find(|(v, _)| v.text == variable.text)
            {
                return Err(twice("is set twice", variable, first.span()));
            }
            if rule.assignments.len() == MOST_DEFINITIONS {
                return Err(
                    part.error("too many assignments", format!("the limit is {MOST_DEFINITIONS}"))
                );
            }
            let value = match value.strip_prefix(".F") {
                Some(layout) => Assigned::Packed(layout.name()?),
                None if value.name().is_ok() => Assigned::Copy(value),
                None => Assigned::Number(value.number()?),
            };
            rule.assignments.push((variable.name()?, value));
        }
        Ok(())
    }

    fn meaning(&mut self, line: Piece, body: Piece<'a>) -> Result<(), Diagnostic> {
        match self.rules.last_mut() {
            Some(rule) if rule.line.text.starts_with('I') => {
                rule.meaning.push((body.span(), body.text));
                Ok(())
            }
            _ => Err(line.error("this `S` line has no instruction", "it must follow an `I` line")),
        }
    }
}

pub(super) fn twice(what: &str, name: Piece, first: Span) -> Diagnostic {
    name.error(format!("`{}` {what}", name.text), "again here").label(first, "first here")
}

/// layout = name "," width { ";" name "," width }
fn layout<'a>(name: Piece<'a>, body: Piece<'a>) -> Result<Layout<'a>, Diagnostic> {
    let mut layout = Layout { name, fields: Vec::new() };
    let mut parts = body.split(&[',', ';']).filter(|part| !part.text.is_empty());
    while let Some(field) = parts.next() {
        let missing = || field.error("this field has no width", "write it as name,width");
        let width = parts.next().ok_or_else(missing)?;
        if let Some((first, _)) = layout.fields.iter().find(|(other, _)| other.text == field.text) {
            return Err(twice("is defined twice", field, first.span()));
        }
        let bits = width.number()?;
        if bits == 0 || bits > u64::from(64 - layout.width()) {
            return Err(width.error("bad field width", "fields have 1 bit or more, and 64 in all"));
        }
        layout.fields.push((field.name()?, bits as u32));
    }
    match layout.width() {
        0 => Err(name.error("this line has no fields", "list them as name,width;name,width")),
        width if name.text == "I" && width % 8 != 0 => Err(body.error(
            "the instruction word is not a whole number of bytes",
            format!("these fields add up to {width} bits"),
        )),
        _ => Ok(layout),
    }
}

/// pattern = alternative { ";" alternative }, where alternative = name { "|" name } | "..." | syntax
fn pattern<'a>(name: Piece<'a>, names: Names, body: Piece<'a>) -> Result<Pattern<'a>, Diagnostic> {
    let mut pattern = Pattern { name, names, shapes: Vec::new() };
    let alternatives: Vec<_> = body.split(&[';']).filter(|part| !part.text.is_empty()).collect();
    let mut index = 0;
    for (position, &alternative) in alternatives.iter().enumerate() {
        if index >= MOST_ALTERNATIVES {
            let label = format!("the limit is {MOST_ALTERNATIVES}");
            return Err(alternative.error("too many alternatives", label));
        }
        let is_name = |part: Piece| !part.text.is_empty() && leading_name(part.text) == part.text;
        if alternative.text == "..." {
            let (before, after) = (alternatives[..position].last(), alternatives.get(position + 1));
            index = continue_run(&mut pattern.names, index, before, alternative, after)?;
            continue;
        } else if alternative.split(&['|']).all(is_name) {
            for spelling in alternative.split(&['|']) {
                add_name(&mut pattern.names, spelling.text, index, spelling)?;
            }
        } else {
            pattern.shapes.push((index, syntax::parse(alternative)?));
        }
        index += 1;
    }
    if index == 0 {
        return Err(name.error("this pattern has no alternatives", "list them as a;b;c"));
    }
    Ok(pattern)
}

fn add_name(names: &mut Names, name: &str, value: u64, place: Piece) -> Result<(), Diagnostic> {
    if name.len() > LONGEST_NAME {
        return Err(
            place.error("this name is too long", format!("the limit is {LONGEST_NAME} bytes"))
        );
    }
    if names.add(name, value) {
        return Ok(());
    }
    Err(place.error(format!("`{name}` is in this pattern twice"), "names ignore case"))
}

/// Adds the names that `...` stands for, and returns the index after them.
fn continue_run(
    names: &mut Names,
    index: u64,
    before: Option<&Piece>,
    dots: Piece,
    after: Option<&Piece>,
) -> Result<u64, Diagnostic> {
    let Some((prefix, last)) = before.and_then(|part| part.text.split('|').find_map(split_number))
    else {
        return Err(dots.error("`...` continues nothing", "it must follow a name such as R1"));
    };
    let first = u64::from(last) + 1;
    let room = MOST_ALTERNATIVES - index;
    let count = match after {
        None => room,
        Some(next) => {
            let mut numbered = next.text.split('|').filter_map(split_number);
            let end = numbered.find(|&(other, end)| other == prefix && end > last);
            let label = format!("expected a later name of the run, such as {prefix}{}", first + 1);
            let (_, end) = end.ok_or_else(|| next.error("this does not end the run", label))?;
            room.min(u64::from(end) - first)
        }
    };
    for step in 0..count {
        add_name(names, &format!("{prefix}{}", first + step), index + step, dots)?;
    }
    names.runs.extend((!prefix.is_empty()).then(|| prefix.to_owned()));
    names.is_open = after.is_none();
    Ok(index + count)
}
