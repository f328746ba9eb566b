//! Initialisers, flattened into a list of stores.
//!
//! A cursor walks the object: a stack with a position in each array or struct that it is inside.
//! A designator moves the cursor. A value that does not fit the aggregate under the cursor goes
//! into it, which is how `int m[2][2] = {1, 2, 3, 4}` does without inner braces.

use super::Checker;
use super::conversion::Purpose;
use crate::c::ast::{Designator, Initializer};
use crate::c::typed::{ExprId, ExprKind, Store, VariableId};
use crate::c::types::{Kind, Length, Type};
use crate::diagnostics::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// A position inside an aggregate.
#[derive(Clone, Copy)]
struct Level {
    aggregate: Store,
    index: u64,
}

#[derive(Default)]
struct Stores {
    list: Vec<Store>,
    /// Nothing at or after this offset has been written.
    untouched: u64,
    /// The member that each union holds, by its offset and type.
    unions: FxHashMap<(u64, Type), u64>,
}

impl Checker<'_> {
    /// Checks a variable's initialiser, which may also settle the length of its array.
    pub(super) fn initialize(
        &mut self,
        variable: VariableId,
        initializer: &Initializer,
    ) -> Vec<Store> {
        let mut ty = self.program.variables[variable].ty;
        let span = self.program.variables[variable].span;
        let open_element = match self.types().kind(ty) {
            Kind::Array(element, Length::Unknown) => Some(element),
            _ => None,
        };
        if open_element.is_none() {
            ty = self.require_complete(ty, span);
        }
        let mut stores = Stores::default();
        let whole = Store { offset: 0, ty, bits: None, value: None };
        let length = match initializer {
            Initializer::List(items, span) => self.list(whole, items, *span, &mut stores),
            &Initializer::Expr(value) => {
                let value = self.expression(value);
                self.store(whole, value, &mut stores)
            }
        };
        if let Some(element) = open_element {
            ty = self.program.types.array(element, Length::Fixed(length));
            stores
                .list
                .iter_mut()
                .filter(|store| store.ty == whole.ty)
                .for_each(|store| store.ty = ty);
        }
        self.program.variables[variable].ty = ty;
        stores.list
    }

    pub(super) fn initialize_static(&mut self, variable: VariableId, initializer: &Initializer) {
        let outer = std::mem::replace(&mut self.is_in_static_initializer, true);
        let written = self.initialize(variable, initializer);
        self.is_in_static_initializer = outer;
        let mut stores = Vec::new();
        for store in written {
            let Some(value) = store.value else {
                stores.push(store);
                continue;
            };
            let expr = &self.program.exprs[value];
            if let Some(copied) =
                self.unchanging_contents(value).filter(|_| self.types().is_record(expr.ty))
            {
                stores.push(Store { value: None, ..store });
                stores.extend(
                    copied.iter().map(|part| Store { offset: store.offset + part.offset, ..*part }),
                );
            } else if expr.ty.is_error()
                || expr.constant.is_some() && (store.bits.is_none() || expr.as_int().is_some())
            {
                stores.push(store);
            } else {
                self.not_constant("the initialiser of a global or `static` variable", value);
            }
        }
        self.program.variables[variable].initializer = Some(stores);
    }

    /// The part of an aggregate at a position, or `None` past its end.
    fn part(&self, Level { aggregate, index }: Level) -> Option<Store> {
        let (offset, ty, bits) = match self.types().kind(aggregate.ty) {
            Kind::Array(_, Length::Fixed(length)) if index >= length => return None,
            Kind::Array(element, _) => {
                (index.saturating_mul(self.types().size(element)?), element, None)
            }
            Kind::Record(_) => {
                let field =
                    self.types().layout(aggregate.ty)?.fields.get(usize::try_from(index).ok()?)?;
                (field.offset, field.ty, field.bits)
            }
            // Braces around a scalar hold that scalar.
            _ => return (index == 0 || aggregate.ty.is_error()).then_some(aggregate),
        };
        Some(Store { offset: aggregate.offset.saturating_add(offset), ty, bits, value: None })
    }

    /// Moves on from the part just initialised, and out of the aggregates that this completes.
    fn advance(&self, cursor: &mut Vec<Level>) {
        while let [.., level] = &mut cursor[..] {
            let is_union =
                self.types().layout(level.aggregate.ty).is_some_and(|layout| layout.is_union);
            level.index = if is_union { u64::MAX } else { level.index.saturating_add(1) };
            let level = *level;
            if cursor.len() == 1 || self.part(level).is_some() {
                return;
            }
            cursor.pop();
        }
    }

    /// Returns how many elements an array needs to hold the list.
    fn list(
        &mut self,
        object: Store,
        items: &[(Vec<Designator>, Initializer)],
        span: Span,
        stores: &mut Stores,
    ) -> u64 {
        self.clear(object, stores);
        if let [(designators, Initializer::Expr(only))] = items
            && designators.is_empty()
            && self.holds_characters(object.ty)
            && matches!(self.ast.exprs[*only].kind, crate::c::ast::ExprKind::String(_))
        {
            let string = self.expression(*only);
            return self.store(object, string, stores);
        }
        let mut cursor = vec![Level { aggregate: object, index: 0 }];
        let mut length = 0;
        for (designators, item) in items {
            let item_span = self.ast.initializer_span(item);
            let Some(range) = self.designate(designators, &mut cursor) else { continue };
            let first_store = stores.list.len();
            if !self.item(item, &mut cursor, stores) {
                let warning = Diagnostic::warning("too many initialisers")
                    .label(item_span, "this one is ignored");
                self.report(
                    warning.label(
                        span,
                        format!("this `{}` has no room for it", self.spell(object.ty)),
                    ),
                );
                break;
            }
            if let Some((depth, last)) = range {
                self.repeat(&mut cursor[depth], last, first_store, stores);
            }
            length = length.max(cursor[0].index.saturating_add(1));
            self.advance(&mut cursor);
        }
        length
    }

    /// Initialises the part under the cursor. Returns false if there is none.
    fn item(&mut self, item: &Initializer, cursor: &mut Vec<Level>, stores: &mut Stores) -> bool {
        let value =
            if let &Initializer::Expr(value) = item { Some(self.expression(value)) } else { None };
        let part = loop {
            let Some(part) = cursor.last().and_then(|&level| self.part(level)) else {
                return false;
            };
            if let Kind::Array(_, Length::Unknown) = self.types().kind(part.ty) {
                let span = self.ast.initializer_span(item);
                self.error(
                    "initialising a flexible array member is not supported",
                    span,
                    "allocate the struct with `malloc`",
                );
                return true;
            }
            if value.is_none_or(|value| self.takes_whole(part.ty, value)) {
                break part;
            }
            cursor.push(Level { aggregate: part, index: 0 });
        };
        for level in cursor.iter() {
            let Level { aggregate, index } = *level;
            let is_union = self.types().layout(aggregate.ty).is_some_and(|layout| layout.is_union);
            if is_union
                && stores
                    .unions
                    .insert((aggregate.offset, aggregate.ty), index)
                    .is_some_and(|held| held != index)
            {
                self.clear(aggregate, stores);
            }
        }
        match (item, value) {
            (Initializer::List(items, span), _) => {
                if self.types().is_scalar(part.ty) {
                    self.warn(
                        "braces around a single value",
                        *span,
                        format!("this initialises one `{}`", self.spell(part.ty)),
                    );
                }
                self.list(part, items, *span, stores)
            }
            (_, value) => self.store(part, value.expect("the item is an expression"), stores),
        };
        true
    }

    fn holds_characters(&self, ty: Type) -> bool {
        self.types().element(ty).is_some_and(|element| self.types().is_character(element))
    }

    fn takes_whole(&self, ty: Type, value: ExprId) -> bool {
        let value = &self.program.exprs[value];
        match self.types().kind(ty) {
            _ if value.ty.is_error() => true,
            Kind::Array(element, _) => {
                self.types().is_integer(element) && matches!(value.kind, ExprKind::String(_))
            }
            Kind::Record(_) => ty.unqualified() == value.ty.unqualified(),
            _ => true,
        }
    }

    /// What is initialised a second time loses all of its first value.
    fn clear(&mut self, part: Store, stores: &mut Stores) {
        if part.offset < stores.untouched && part.bits.is_none() {
            stores.list.push(part);
        }
    }

    /// Returns how many elements an array needs to hold the value.
    fn store(&mut self, part: Store, value: ExprId, stores: &mut Stores) -> u64 {
        let (span, mut length) = (self.span(value), 1);
        let size = self.types().size(part.ty);
        let value = match &self.program.exprs[value].kind {
            ExprKind::String(bytes) if self.holds_characters(part.ty) => {
                length += bytes.len() as u64;
                if let Some(size) = size.filter(|&size| size + 1 < length) {
                    let label = format!(
                        "it needs {length} bytes with its final `\\0`, and the array has {size}"
                    );
                    self.warn("this string is too long for its array", span, label);
                }
                self.clear(part, stores);
                value
            }
            _ if self.types().element(part.ty).is_some() => {
                if !self.ty(value).is_error() {
                    let label =
                        format!("`{}` takes its elements between braces", self.spell(part.ty));
                    self.error("an array cannot be initialised with this", span, label);
                }
                return length;
            }
            _ => self.coerce(value, part.ty, Purpose::Initializer),
        };
        stores.untouched = stores.untouched.max(part.offset.saturating_add(size.unwrap_or(length)));
        stores.list.push(Store { value: Some(value), ..part });
        length
    }

    /// Moves the cursor, or returns `None` after an error. For `[first ... last]`, the result has
    /// the depth of its array in the cursor, and `last`.
    fn designate(
        &mut self,
        designators: &[Designator],
        cursor: &mut Vec<Level>,
    ) -> Option<Option<(usize, u64)>> {
        let mut range = None;
        let mut aggregate = cursor[0].aggregate;
        let mut path = Vec::new();
        for designator in designators {
            if aggregate.ty.is_error() {
                return None;
            }
            let indices = match *designator {
                Designator::Member(name) => {
                    self.member_path(aggregate.ty, name)?.iter().map(|step| step.0 as u64).collect()
                }
                Designator::Index(first, last) => {
                    let span = self.ast.exprs[first].span;
                    let (first, last) =
                        self.constant_range(first, last, "an index in an initialiser")?;
                    let is_inside = |index: i64| {
                        index >= 0 && self.part(Level { aggregate, index: index as u64 }).is_some()
                    };
                    if self.types().element(aggregate.ty).is_none()
                        || !is_inside(first)
                        || !is_inside(last)
                    {
                        self.error(
                            "there is no such element",
                            span,
                            format!("the type here is `{}`", self.spell(aggregate.ty)),
                        );
                        return None;
                    }
                    if last > first && range.replace((path.len(), last as u64)).is_some() {
                        self.error(
                            "two ranges in one designator are not supported",
                            span,
                            "put braces around the inner one",
                        );
                    }
                    vec![first as u64]
                }
            };
            for index in indices {
                path.push(Level { aggregate, index });
                aggregate = self.part(Level { aggregate, index })?;
            }
        }
        if !path.is_empty() {
            *cursor = path;
        }
        Some(range)
    }

    /// Copies the stores from `first_store` on to the rest of a range of elements.
    fn repeat(&mut self, level: &mut Level, last: u64, first_store: usize, stores: &mut Stores) {
        let stride = self
            .types()
            .element(level.aggregate.ty)
            .and_then(|element| self.types().size(element))
            .unwrap_or(0);
        let pattern = stores.list[first_store..].to_vec();
        let values = pattern.iter().filter_map(|store| store.value);
        let span = values.clone().next().map_or(Span::NONE, |value| self.span(value));
        if let Some(varying) =
            values.clone().find(|&value| self.program.exprs[value].constant.is_none())
        {
            return self.not_constant("the value for a range of elements", varying);
        }
        let copies = last - level.index;
        if self.spend_on_range(copies.saturating_mul(pattern.len().saturating_sub(1) as u64), span)
        {
            for shift in (1..=copies).map(|copy| copy.saturating_mul(stride)) {
                stores.list.extend(
                    pattern.iter().map(|store| Store {
                        offset: store.offset.saturating_add(shift),
                        ..*store
                    }),
                );
            }
            stores.untouched = stores.untouched.saturating_add(copies.saturating_mul(stride));
            level.index = last;
        }
    }
}
