//! Joins objects into a binary.
//!
//! Names are resolved first. Then the sections that the entry point can reach are marked, and laid
//! out segment by segment. Last, each relocated word has its target's offset added, and is listed
//! for the loader, which will add the load address.

mod layout;
mod reach;
mod resolve;

use super::{Binary, Definition, Object, Place, Section, Segment};
use crate::diagnostics::Diagnostic;
use resolve::{Resolved, Resolver};

/// Links a program's objects. Only what they use of the libraries is taken.
pub fn link(programs: &[&Object], libraries: &[&Object]) -> Result<Binary, Vec<Diagnostic>> {
    let inputs = Inputs::new(programs, libraries);
    let resolver = Resolver::new(&inputs)?;
    let scheme = agreed(&inputs, |object| object.scheme.clone()).map_err(|[first, second]| {
        let uses = |object: &Object| {
            format!("{} uses {}", object.name, object.scheme.as_deref().unwrap_or(""))
        };
        let title = format!("exception schemes are mixed: {}, and {}", uses(first), uses(second));
        vec![Diagnostic::error(title).hint("build every file with the same --exceptions")]
    })?;
    let custom_isa = agreed(&inputs, |object| object.custom_isa).map_err(|[first, second]| {
        let title = format!(
            "{} and {} were assembled with different ISA descriptions",
            first.name, second.name
        );
        vec![Diagnostic::error(title).hint("build every file with the same --isa")]
    })?;
    let entry = entry(&inputs, &resolver).map_err(|error| vec![error])?;
    let kept = reach::mark(&inputs, &resolver, entry.0)?;
    let binary = layout::build(&inputs, &resolver, &kept, entry).map_err(|error| vec![error])?;
    Ok(Binary { scheme, custom_isa, ..binary })
}

/// A section of one of the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SectionId {
    object: usize,
    index: usize,
}

struct Inputs<'a> {
    /// The program's objects, then the libraries.
    objects: Vec<&'a Object>,
    programs: usize,
}

impl<'a> Inputs<'a> {
    fn new(programs: &[&'a Object], libraries: &[&'a Object]) -> Self {
        Inputs { objects: [programs, libraries].concat(), programs: programs.len() }
    }

    fn is_library(&self, object: usize) -> bool {
        object >= self.programs
    }

    fn section(&self, id: SectionId) -> &'a Section {
        &self.objects[id.object].sections[id.index]
    }

    fn sections(&self) -> impl Iterator<Item = (SectionId, &'a Section)> {
        self.objects.iter().enumerate().flat_map(|(object, contents)| {
            let sections = contents.sections.iter().enumerate();
            sections.map(move |(index, section)| (SectionId { object, index }, section))
        })
    }

    /// The section that a table's record describes.
    fn owner(&self, record: SectionId) -> Option<SectionId> {
        self.section(record).owner.map(|owner| SectionId { index: owner as usize, ..record })
    }
}

/// One value for each section of the inputs.
struct PerSection<T>(Vec<Vec<T>>);

impl<T: Clone + Default> PerSection<T> {
    fn new(inputs: &Inputs) -> Self {
        Self(
            inputs.objects.iter().map(|object| vec![T::default(); object.sections.len()]).collect(),
        )
    }
}

impl<T> std::ops::Index<SectionId> for PerSection<T> {
    type Output = T;

    fn index(&self, id: SectionId) -> &T {
        &self.0[id.object][id.index]
    }
}

impl<T> std::ops::IndexMut<SectionId> for PerSection<T> {
    fn index_mut(&mut self, id: SectionId) -> &mut T {
        &mut self.0[id.object][id.index]
    }
}

/// The setting that all objects which have one share, or two objects that differ.
fn agreed<'a, T: PartialEq>(
    inputs: &Inputs<'a>,
    setting: fn(&Object) -> Option<T>,
) -> Result<Option<T>, [&'a Object; 2]> {
    let mut objects = inputs.objects.iter().filter(|object| setting(object).is_some());
    let Some(first) = objects.next() else { return Ok(None) };
    match objects.find(|other| setting(other) != setting(first)) {
        Some(second) => Err([first, second]),
        None => Ok(setting(first)),
    }
}

/// Labels a place, or names it in the title if its source is not at hand.
fn locate(mut error: Diagnostic, object: &Object, place: Place, what: &str) -> Diagnostic {
    if place.span.is_none() {
        error.title += &match object.files.get(place.file as usize).filter(|_| place.line != 0) {
            Some(file) => format!("; {what} at {file}:{}", place.line),
            None => format!("; {what} in {}", object.name),
        };
    }
    error.label(place.span, format!("{what} here"))
}

/// The section and offset at which the program starts.
fn entry(inputs: &Inputs, resolver: &Resolver) -> Result<(SectionId, u32), Diagnostic> {
    let programs = inputs.objects[..inputs.programs].iter().enumerate();
    let mut starts = programs.filter_map(|(index, object)| {
        Some((index, object, &object.symbols[object.start? as usize]))
    });
    if let Some((object, first, symbol)) = starts.next()
        && let Definition::Label { section, offset } = symbol.definition
    {
        if let Some((_, second, again)) = starts.next() {
            let error = locate(
                Diagnostic::error("two files have a `.start`"),
                second,
                again.place,
                "marked again",
            );
            return Err(locate(error, first, symbol.place, "first marked"));
        }
        return Ok((SectionId { object, index: section as usize }, offset));
    }
    if resolver.program_defines("main")
        && let Some(Resolved::Label(section, offset)) = resolver.library_symbol("_start")
    {
        return Ok((section, offset));
    }
    let mut written = inputs.sections().filter(|(id, section)| {
        !inputs.is_library(id.object)
            && !inputs.objects[id.object].compiled
            && section.segment == Segment::Text
    });
    written.find_map(|(id, section)| Some((id, section.lines.first()?.offset))).ok_or_else(|| {
        if inputs.objects[..inputs.programs].iter().any(|object| object.compiled) {
            Diagnostic::error("this program has no `main`").hint("a program starts in `int main()`")
        } else {
            Diagnostic::error("this program has no instructions")
                .hint("they go in the `.text` section")
        }
    })
}
