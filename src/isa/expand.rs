//! Turns an `I` line into forms.
//!
//! First its syntax is flattened: each use of a pattern forks into one draft for all the plain
//! names and one for each other alternative. Then every field of `FI` is followed, through copies
//! and nested `F` lines, to the operand or number that fills it.

use super::description::{
    Assigned, Description, Layout, MOST_DEFINITIONS, MOST_FORMS, RuleLine, twice,
};
use super::form::{Bits, Field, Form, Item, Places, Variable};
use super::syntax::Element;
use super::{Piece, Rule, RuleId, semantics};
use crate::diagnostics::Diagnostic;

/// How many steps one form's syntax may have.
const MOST_ITEMS: usize = 64;
/// How deep patterns, copies and packed fields may nest.
const DEEPEST: usize = 32;

/// Appends the line's forms to `forms`, and returns its rule.
pub(super) fn rule<'a>(
    description: &Description<'a>,
    line: &RuleLine<'a>,
    id: RuleId,
    forms: &mut Vec<Form>,
) -> Result<Rule, Diagnostic> {
    let mut flattener =
        Flattener { description, line, room: MOST_FORMS - forms.len(), open: vec![] };
    let drafts = flattener.extend(vec![Draft::default()], &line.syntax)?;
    flattener.check_size(&drafts)?;

    let operands = drafts.iter().flat_map(|draft| &draft.operands).map(|(name, _)| name.text);
    let operands = distinct(operands, line)?;
    let fields = description.word().fields.iter().map(|(name, _)| name.text);
    let assigned = line.assignments.iter().map(|(name, _)| name.text);
    let variables = distinct(fields.chain(operands.iter().copied()).chain(assigned), line)?;
    let first = forms.len();
    for draft in &drafts {
        let form = Form {
            rule: id,
            items: draft.items.clone(),
            mask: Bits { shift: 0, width: description.word().width() }.mask(),
            bits: 0,
            fields: Vec::with_capacity(description.word().fields.len()),
            variables: Vec::new(),
        };
        let encoder =
            Encoder { description, line, draft, operands: &operands, form, stored: vec![] };
        forms.push(encoder.finish(&variables)?);
    }
    let has_meaning = !line.meaning.is_empty();
    Ok(Rule {
        mnemonic: forms[first].mnemonic().map_or_else(|| forms[first].usage(), str::to_owned),
        semantics: has_meaning.then(|| semantics::parse(&line.meaning, &variables)).transpose()?,
        variables: variables.into_iter().map(str::to_owned).collect(),
        is_alias: line.line.text.starts_with('A'),
        text: line.line.text.to_owned(),
        meaning: line.meaning.iter().map(|(_, text)| text.trim().to_owned()).collect(),
        help: line.help.clone(),
        group: line.group.to_owned(),
        span: line.line.span(),
    })
}

fn distinct<'a>(
    names: impl Iterator<Item = &'a str>,
    line: &RuleLine,
) -> Result<Vec<&'a str>, Diagnostic> {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
        if distinct.len() > MOST_DEFINITIONS {
            return Err(line
                .line
                .error("too many variables", format!("the limit is {MOST_DEFINITIONS}")));
        }
    }
    Ok(distinct)
}

/// Where a variable that the syntax sets gets its value.
#[derive(Clone, Copy)]
enum Operand {
    /// From the source text, at this index of the draft's items.
    Item(usize),
    /// The index of the alternative that this draft took.
    Alternative(u64),
}

/// One way through a rule's patterns.
#[derive(Clone, Default)]
struct Draft<'a> {
    items: Vec<Item>,
    operands: Vec<(Piece<'a>, Operand)>,
}

impl<'a> Draft<'a> {
    fn operand(&self, name: &str) -> Option<(Piece<'a>, Operand)> {
        self.operands.iter().find(|(variable, _)| variable.text == name).copied()
    }

    fn set(&mut self, variable: Piece<'a>, operand: Operand) -> Result<(), Diagnostic> {
        if let Some((first, _)) = self.operand(variable.text) {
            return Err(twice("is set twice", variable, first.span()));
        }
        self.operands.push((variable, operand));
        Ok(())
    }

    fn push_operand(&mut self, variable: Piece<'a>, item: Item) -> Result<(), Diagnostic> {
        self.items.push(item);
        self.set(variable, Operand::Item(self.items.len() - 1))
    }

    fn push(&mut self, element: Element<'a>) -> Result<(), Diagnostic> {
        match element {
            Element::Space => self.items.push(Item::Space),
            Element::Literal(text) => self.items.push(Item::Literal(text.into())),
            Element::Number { variable } => {
                let item = Item::Number { variable: variable.text.into(), places: Places::new() };
                self.push_operand(variable, item)?;
            }
            Element::Constant { kind, slot, target } => {
                let is_same = |item: &Item| matches!(item, Item::Constant { slot: other, .. } if *other == slot);
                if self.items.iter().any(is_same) {
                    let label = "an instruction has one `.I` and one `.J`";
                    return Err(target.error(format!("`{}` is set twice", target.text), label));
                }
                self.items.push(Item::Constant { kind, slot });
            }
            Element::Pattern { .. } => unreachable!("patterns fork the draft instead"),
        }
        Ok(())
    }
}

struct Flattener<'d, 'a> {
    description: &'d Description<'a>,
    line: &'d RuleLine<'a>,
    /// How many more forms the description may have.
    room: usize,
    /// The patterns being expanded, outermost first.
    open: Vec<usize>,
}

type Drafts<'a> = Result<Vec<Draft<'a>>, Diagnostic>;

impl<'a> Flattener<'_, 'a> {
    fn extend(&mut self, mut drafts: Vec<Draft<'a>>, elements: &[Element<'a>]) -> Drafts<'a> {
        for &element in elements {
            if let Element::Pattern { variable, pattern } = element {
                drafts = self.fork(drafts, variable, pattern)?;
            } else {
                drafts.iter_mut().try_for_each(|draft| draft.push(element))?;
            }
            self.check_size(&drafts)?;
        }
        Ok(drafts)
    }

    fn fork(&mut self, mut drafts: Vec<Draft<'a>>, variable: Piece<'a>, name: Piece) -> Drafts<'a> {
        let index = self.description.find('P', name)?;
        let pattern = &self.description.patterns[index];
        if self.open.contains(&index) {
            let error =
                name.error(format!("pattern `{}` contains itself", name.text), "through this");
            return Err(error.label(pattern.name.span(), "defined here"));
        }
        if self.open.len() == DEEPEST {
            return Err(name.error("patterns nest too deeply", format!("the limit is {DEEPEST}")));
        }
        self.open.push(index);
        let mut shaped = Vec::new();
        for (alternative, elements) in &pattern.shapes {
            let mut chosen = drafts.clone();
            for draft in &mut chosen {
                draft.set(variable, Operand::Alternative(*alternative))?;
            }
            shaped.extend(self.extend(chosen, elements)?);
            self.check_size(&shaped)?;
        }
        self.open.pop();
        if pattern.names.largest().is_none() {
            return Ok(shaped);
        }
        for draft in &mut drafts {
            let item = Item::Name {
                variable: variable.text.into(),
                pattern: index,
                places: Places::new(),
            };
            draft.push_operand(variable, item)?;
        }
        drafts.extend(shaped);
        Ok(drafts)
    }

    fn check_size(&self, drafts: &[Draft]) -> Result<(), Diagnostic> {
        let is_long = |draft: &Draft| draft.items.len().max(draft.operands.len()) > MOST_ITEMS;
        let label = if drafts.len() > self.room {
            format!("a description may have {MOST_FORMS} forms, counting each operand mode")
        } else if drafts.iter().any(is_long) {
            format!("an instruction may have {MOST_ITEMS} words, signs and operands")
        } else {
            return Ok(());
        };
        Err(self.line.line.error("this instruction expands too far", label))
    }
}

struct Encoder<'d, 'a> {
    description: &'d Description<'a>,
    line: &'d RuleLine<'a>,
    draft: &'d Draft<'a>,
    /// The variables that any of the rule's drafts sets.
    operands: &'d [&'a str],
    form: Form,
    /// Each variable that has a place in the word.
    stored: Vec<(&'a str, Bits)>,
}

impl<'a> Encoder<'_, 'a> {
    fn finish(mut self, variables: &[&str]) -> Result<Form, Diagnostic> {
        self.pack(self.description.word(), 0, 0, 0)?;
        for &(name, _) in &self.draft.operands {
            if let Some((second, _)) = self.assignment(name.text) {
                return Err(twice("is set twice", second, name.span()));
            }
            if self.place_of(name.text).is_none() {
                let title = format!("`{}` is not stored in the instruction word", name.text);
                let error = self.line.line.error(title, "in this instruction");
                return Err(error.label(name.span(), "read here").hint(
                    "name it after a field of `FI`, copy it into one, or pack it with an `F` line",
                ));
            }
        }
        let variables = variables.iter().map(|name| self.variable(name, 0));
        self.form.variables = variables.collect::<Result<_, _>>()?;
        Ok(self.form)
    }

    fn assignment(&self, name: &str) -> Option<(Piece<'a>, Assigned<'a>)> {
        self.line.assignments.iter().find(|(variable, _)| variable.text == name).copied()
    }

    fn place_of(&self, name: &str) -> Option<Bits> {
        self.stored.iter().find(|(variable, _)| *variable == name).map(|(_, bits)| *bits)
    }

    /// A variable that only other modes of the rule set is 0 in this one.
    fn is_operand_of_rule(&self, name: &str) -> bool {
        self.operands.contains(&name)
    }

    /// How to find a variable's value. One that is not stored serves only the `S` line.
    fn variable(&self, name: &str, steps: usize) -> Result<Variable, Diagnostic> {
        if let Some(bits) = self.place_of(name) {
            return Ok(Variable::Stored(bits));
        }
        match self.assignment(name) {
            Some((_, Assigned::Number(value))) => Ok(Variable::Fixed(value)),
            Some((_, Assigned::Copy(source))) if steps < DEEPEST => {
                self.variable(source.text, steps + 1)
            }
            None if self.is_operand_of_rule(name) => Ok(Variable::Fixed(0)),
            Some((variable, _)) => {
                Err(variable.error(format!("`{name}` goes nowhere"), "no field of `FI` holds it"))
            }
            None => {
                Err(self.line.line.error(format!("`{name}` has no value"), "in this instruction"))
            }
        }
    }

    fn pack(
        &mut self,
        layout: &Layout<'a>,
        low: u32,
        depth: u32,
        steps: usize,
    ) -> Result<(), Diagnostic> {
        let mut shift = low + layout.width();
        for &(name, width) in &layout.fields {
            shift -= width;
            let bits = Bits { shift, width };
            self.form.fields.push(Field { name: name.text.into(), bits, depth });
            self.place(name, bits, depth, steps)?;
        }
        Ok(())
    }

    /// Stores the variable `name` in `bits`.
    fn place(
        &mut self,
        name: Piece<'a>,
        bits: Bits,
        depth: u32,
        steps: usize,
    ) -> Result<(), Diagnostic> {
        if steps > DEEPEST {
            let title = format!("`{}` is defined in terms of itself", name.text);
            let label = format!("copies and packed fields here go more than {DEEPEST} deep");
            return Err(self.line.line.error(title, label));
        }
        self.stored.push((name.text, bits));
        match (self.draft.operand(name.text), self.assignment(name.text)) {
            (Some((place, Operand::Item(index))), _) => self.place_item(index, place, name, bits),
            (Some((place, Operand::Alternative(value))), _)
            | (None, Some((place, Assigned::Number(value)))) => {
                self.check_fit(value, place, name, bits)?;
                self.form.bits |= value << bits.shift;
                Ok(())
            }
            (None, Some((_, Assigned::Copy(source)))) => self.place(source, bits, depth, steps + 1),
            (None, Some((_, Assigned::Packed(layout_name)))) => {
                let layout = &self.description.layouts[self.description.find('F', layout_name)?];
                if layout.width() > bits.width {
                    let title = format!("`F{}` does not fit in `{}`", layout.name.text, name.text);
                    let label = format!("{} bits, for a field of {}", layout.width(), bits.width);
                    return Err(layout_name.error(title, label));
                }
                self.pack(layout, bits.shift, depth + 1, steps + 1)
            }
            (None, None) if self.is_operand_of_rule(name.text) => Ok(()),
            (None, None) => {
                let error = self
                    .line
                    .line
                    .error(format!("`{}` has no value", name.text), "in this instruction");
                Err(error.label(name.span(), "needed here").hint(format!("add `;{}=0`", name.text)))
            }
        }
    }

    fn place_item(
        &mut self,
        index: usize,
        place: Piece,
        field: Piece,
        bits: Bits,
    ) -> Result<(), Diagnostic> {
        if let Item::Name { pattern, .. } = self.form.items[index] {
            let names = &self.description.patterns[pattern].names;
            let needed = if names.is_open { names.values().next() } else { names.largest() };
            self.check_fit(needed.unwrap_or(0), place, field, bits)?;
        }
        if let Item::Name { places, .. } | Item::Number { places, .. } = &mut self.form.items[index]
        {
            places.push(bits);
        }
        self.form.mask &= !bits.mask();
        Ok(())
    }

    fn check_fit(
        &self,
        value: u64,
        place: Piece,
        field: Piece,
        bits: Bits,
    ) -> Result<(), Diagnostic> {
        if bits.holds(value) {
            return Ok(());
        }
        let title = format!("{value} does not fit in the {} bits of `{}`", bits.width, field.text);
        let largest = bits.read(u64::MAX);
        let error = place.error(title, format!("this can be {value}"));
        Err(error.label(field.span(), format!("this holds 0 to {largest}")))
    }
}
