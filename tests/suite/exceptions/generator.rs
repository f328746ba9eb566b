//! Makes random programs of nested `try`, cleanups, loops, calls and every way of leaving them.

use fastrand::Rng;

const FUNCTIONS: usize = 5;
/// CPython, which checks these programs, allows only 20 nested blocks.
const DEEPEST: u32 = 4;

/// What is thrown. C-- has only the named kinds.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Alpha,
    Beta,
    Gamma,
    Int,
    Long,
    Double,
    /// A struct, which travels in a box.
    Big,
}

const KINDS: [Kind; 7] =
    [Kind::Alpha, Kind::Beta, Kind::Gamma, Kind::Int, Kind::Long, Kind::Double, Kind::Big];
const NAMED_KINDS: usize = 3;

/// An expression over the locals `a`, `b` and `c`, spelled the same in C and Python.
pub type Expression = String;
pub type Body = Vec<Statement>;

pub struct Catch {
    /// `None` catches everything.
    pub kind: Option<Kind>,
    pub id: u32,
    pub body: Body,
}

pub enum Statement {
    Trace(u32),
    Assign(char, Expression),
    Call(char, usize, Expression),
    /// Runs its first body once in so many times.
    Sometimes(u32, Body, Body),
    Loop(u32, Body),
    Try(Body, Vec<Catch>, Option<Body>),
    /// A scope whose variable has a cleanup, which may itself throw.
    Cleanup {
        id: u32,
        value: Expression,
        may_throw: bool,
        body: Body,
    },
    /// A body with a label after it.
    Labelled(u32, Body),
    Goto(u32),
    Break,
    Continue,
    Return(Expression),
    Throw(Kind, Expression),
    /// Names the innermost catch.
    Rethrow(u32),
}

pub struct Function {
    pub specification: Option<Vec<Kind>>,
    pub body: Body,
}

/// Functions that call only later ones.
pub type Program = Vec<Function>;

/// What the statement being made may refer to.
#[derive(Clone, Default)]
struct Place {
    depth: u32,
    is_in_loop: bool,
    catch: Option<u32>,
    labels: Vec<u32>,
}

struct Generator {
    rng: Rng,
    has_types: bool,
    function: usize,
    ids: u32,
    statements_left: u32,
}

/// `may_abort` lets exceptions break specifications.
pub fn generate(seed: u64, has_types: bool, may_abort: bool) -> Program {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), has_types, function: 0, ids: 0, statements_left: 0 };
    (0..FUNCTIONS).map(|index| generator.function(index, may_abort)).collect()
}

impl Generator {
    fn function(&mut self, index: usize, may_abort: bool) -> Function {
        (self.function, self.statements_left) = (index, 22);
        let mut body = self.body(&Place::default());
        if !self.has_types || self.rng.u32(..4) > 0 {
            return Function { specification: None, body };
        }
        let allowed: Vec<Kind> =
            KINDS[NAMED_KINDS..].iter().copied().filter(|_| self.rng.bool()).collect();
        if !may_abort {
            let pass_on = |&kind| {
                let id = self.id();
                Catch { kind: Some(kind), id, body: vec![Statement::Rethrow(id)] }
            };
            let mut catches: Vec<Catch> = allowed.iter().map(pass_on).collect();
            catches.push(Catch { kind: None, id: self.id(), body: Vec::new() });
            body = vec![Statement::Try(body, catches, None)];
        }
        Function { specification: Some(allowed), body }
    }

    fn id(&mut self) -> u32 {
        self.ids += 1;
        self.ids
    }

    fn variable(&mut self) -> char {
        self.rng.char('a'..='c')
    }

    fn expression(&mut self) -> Expression {
        format!(
            "({} * {} + {} + {}) % 1000",
            self.variable(),
            self.rng.u32(1..9),
            self.variable(),
            self.rng.u32(..99)
        )
    }

    fn kinds(&self) -> &'static [Kind] {
        if self.has_types { &KINDS } else { &KINDS[..NAMED_KINDS] }
    }

    fn body(&mut self, outer: &Place) -> Body {
        let place = Place { depth: outer.depth + 1, ..outer.clone() };
        let mut body = vec![Statement::Trace(self.id())];
        for _ in 0..self.rng.u32(1..4) {
            body.push(self.statement(&place));
        }
        if outer.depth > 0 && self.rng.u32(..5) == 0 {
            body.push(self.exit(&place));
        }
        body
    }

    fn statement(&mut self, place: &Place) -> Statement {
        self.statements_left = self.statements_left.saturating_sub(1);
        let may_nest = place.depth < DEEPEST && self.statements_left > 0;
        match self.rng.u32(..if may_nest { 16 } else { 7 }) {
            0..3 if self.function + 1 < FUNCTIONS => Statement::Call(
                self.variable(),
                self.rng.usize(self.function + 1..FUNCTIONS),
                self.expression(),
            ),
            0..4 => Statement::Assign(self.variable(), self.expression()),
            4..7 => Statement::Sometimes(3, vec![self.exit(place)], Vec::new()),
            7 => Statement::Sometimes(2, self.body(place), self.body(place)),
            8 | 9 => {
                Statement::Loop(self.id(), self.body(&Place { is_in_loop: true, ..place.clone() }))
            }
            10 => Statement::Cleanup {
                id: self.id(),
                value: self.expression(),
                may_throw: self.rng.u32(..3) == 0,
                body: self.body(place),
            },
            11 => {
                let (id, mut inside) = (self.id(), place.clone());
                inside.labels.push(id);
                Statement::Labelled(id, self.body(&inside))
            }
            _ => self.try_statement(place),
        }
    }

    fn try_statement(&mut self, place: &Place) -> Statement {
        let body = self.body(place);
        let mut kinds: Vec<Option<Kind>> = self.kinds().iter().copied().map(Some).collect();
        self.rng.shuffle(&mut kinds);
        kinds.truncate(self.rng.usize(..4));
        if self.has_types && self.rng.u32(..4) == 0 {
            kinds.push(None);
        }
        let catch = |kind| {
            let id = self.id();
            Catch { kind, id, body: self.body(&Place { catch: Some(id), ..place.clone() }) }
        };
        let catches: Vec<Catch> = kinds.into_iter().map(catch).collect();
        let finally = (catches.is_empty() || self.rng.bool()).then(|| self.body(place));
        Statement::Try(body, catches, finally)
    }

    fn exit(&mut self, place: &Place) -> Statement {
        match (self.rng.u32(..12), place.catch) {
            (0 | 1, _) if place.is_in_loop => Statement::Break,
            (2 | 3, _) if place.is_in_loop => Statement::Continue,
            (4 | 5, _) if !place.labels.is_empty() => {
                Statement::Goto(*self.rng.choice(&place.labels).unwrap())
            }
            (6 | 7, _) => Statement::Return(self.expression()),
            (8 | 9, Some(catch)) if self.has_types => Statement::Rethrow(catch),
            _ => Statement::Throw(*self.rng.choice(self.kinds()).unwrap(), self.expression()),
        }
    }
}
