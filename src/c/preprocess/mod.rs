//! The preprocessor: files in, one list of tokens out.
//!
//! A file is read as runs of ordinary lines between directives. A directive is obeyed, and a run is
//! macro-expanded into the output unless an `#if` has switched it off. At the end, words become
//! keywords and what is not a token of C is reported.

mod condition;
mod include;
mod macros;

pub use include::{header_file, include_path, is_standard_header, quoted_includes};

use super::Dialect;
use super::messages::{did_you_mean, report, too_deep};
use super::names::{Name, Names};
use super::token::{Token, TokenKind, lex};
use crate::diagnostics::{Diagnostic, FileId, Files, Span, closest_name, limits, stray_character};
use macros::Macro;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

const PREDEFINED: &str = r#"
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201112L
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __LANDINGPAD__ 1
#define __LP64__ 1
#define __CHAR_BIT__ 8
#define __INT_MAX__ 0x7fffffff
#define __INT32_MAX__ 0x7fffffff
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __FUNCTION__ __func__
#define __PRETTY_FUNCTION__ __func__
#define __extension__
"#;

const PREDEFINED_IN_CMM: &str = "
#define MCC 1
#define NULL 0
#define EOF (-1)
";

pub struct Preprocessed {
    pub tokens: Vec<Token>,
    /// The macros that are defined at the end.
    pub macros: FxHashSet<Name>,
}

/// A problem that ends preprocessing: a limit, or a file that is missing.
type Fatal<T = ()> = Result<T, Diagnostic>;

/// An `#if` that is still open.
struct Conditional {
    span: Span,
    is_active: bool,
    /// No later branch may be taken: one has been, or the whole `#if` is skipped.
    is_decided: bool,
    has_else: bool,
}

struct Preprocessor<'a> {
    files: &'a mut Files,
    names: &'a mut Names,
    diagnostics: &'a mut Vec<Diagnostic>,
    macros: FxHashMap<Name, Rc<Macro>>,
    /// The macros whose expansions are being read.
    expanding: FxHashSet<Name>,
    lexed: FxHashMap<FileId, Rc<[Token]>>,
    included_once: FxHashSet<FileId>,
    /// What `#line` has added to each file's line numbers, and the name it has given.
    renumbered: FxHashMap<FileId, (i64, Option<Name>)>,
    include_depth: usize,
    argument_depth: usize,
    counter: usize,
    /// Tokens read or made so far. It bounds the time that macros and includes can take.
    work: usize,
    output: Vec<Token>,
}

pub fn preprocess(
    files: &mut Files,
    root: FileId,
    dialect: Dialect,
    names: &mut Names,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        files,
        names,
        diagnostics,
        macros: FxHashMap::default(),
        expanding: FxHashSet::default(),
        lexed: FxHashMap::default(),
        included_once: FxHashSet::default(),
        renumbered: FxHashMap::default(),
        include_depth: 0,
        argument_depth: 0,
        counter: 0,
        work: 0,
        output: Vec::new(),
    };
    if let Err(fatal) = preprocessor.run(root, dialect) {
        preprocessor.diagnostics.push(fatal);
        preprocessor.output.clear();
    }
    let Preprocessor { output: mut tokens, macros, .. } = preprocessor;
    tokens.retain_mut(|token| match classify(token, names) {
        Ok(()) => true,
        Err(error) => {
            report(diagnostics, error);
            false
        }
    });
    Preprocessed { tokens, macros: macros.into_keys().collect() }
}

/// Turns a word into its keyword, and refuses what the parser has no use for.
fn classify(token: &mut Token, names: &Names) -> Result<(), Diagnostic> {
    let (text, span) = (&names[token.text], token.span);
    match token.kind {
        TokenKind::Identifier => {
            token.kind = TokenKind::keyword(text).unwrap_or(TokenKind::Identifier);
            let feature = match text {
                "asm" | "__asm" | "__asm__" => "inline assembly is",
                "_Complex" | "_Imaginary" | "__complex__" => "complex numbers are",
                "_Atomic" => "atomic types are",
                "_Thread_local" | "__thread" => "thread-local variables are",
                "__int128" | "__int128_t" | "__uint128_t" => "128-bit integers are",
                "__auto_type" => "`__auto_type` is",
                "__label__" => "local labels are",
                "__builtin_types_compatible_p" => "`__builtin_types_compatible_p` is",
                _ => return Ok(()),
            };
            Err(Diagnostic::error(format!("{feature} not supported")).label(span, "used here"))
        }
        TokenKind::Invalid if text.starts_with("/*") => {
            let opening = Span { end: span.start + 2, ..span };
            Err(Diagnostic::error("this comment is never closed").label(opening, "no `*/` follows"))
        }
        TokenKind::Invalid => {
            Err(match text.chars().find(|&quote| quote == '"' || quote == '\'') {
                Some(quote) => Diagnostic::error(format!("missing closing {quote}"))
                    .label(span, "the line ends inside these quotes"),
                None => stray_character(text.chars().next().unwrap_or_default(), span),
            })
        }
        TokenKind::Hash | TokenKind::HashHash => Err(Diagnostic::error(format!("stray `{text}`"))
            .label(span, "a directive must be the first thing on its line")
            .hint("in C, a comment starts with `//`")),
        _ => Ok(()),
    }
}

impl Preprocessor<'_> {
    fn run(&mut self, root: FileId, dialect: Dialect) -> Fatal {
        self.define_builtins();
        let for_dialect = if dialect == Dialect::Cmm { PREDEFINED_IN_CMM } else { "" };
        for text in [PREDEFINED, for_dialect] {
            let tokens = lex(text, FileId::NONE, self.names);
            self.read(&tokens)?;
        }
        self.read_file(root, Span::NONE)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        report(self.diagnostics, diagnostic);
    }

    fn spend(&mut self, work: usize, span: Span) -> Fatal {
        // Arguments are copied a few times on their way, so there is more work than output.
        const WORK_PER_TOKEN: usize = 5;
        self.work += work;
        if self.work > WORK_PER_TOKEN * limits::EXPANDED_TOKENS {
            return Err(too_many_tokens(span));
        }
        Ok(())
    }

    fn read_file(&mut self, file: FileId, included_at: Span) -> Fatal {
        if self.included_once.contains(&file) {
            return Ok(());
        }
        if self.include_depth > limits::NESTING {
            let error = too_deep("includes", included_at);
            return Err(error.hint("a file that includes itself needs `#pragma once` or a guard"));
        }
        let lex_file = || lex(&self.files[file].text, file, self.names).into();
        let tokens = self.lexed.entry(file).or_insert_with(lex_file).clone();
        self.spend(tokens.len(), included_at)?;
        self.include_depth += 1;
        self.read(&tokens)?;
        self.include_depth -= 1;
        Ok(())
    }

    fn read(&mut self, mut tokens: &[Token]) -> Fatal {
        let is_directive = |token: &Token| token.kind == TokenKind::Hash && token.starts_line;
        let mut conditionals: Vec<Conditional> = Vec::new();
        // The lines since the last directive that could change what they expand to. Conditionals
        // cannot, so they may stand among a macro's arguments.
        let mut run: Vec<Token> = Vec::new();
        while let Some(first) = tokens.first() {
            let ends =
                |token: &Token| token.starts_line && (is_directive(first) || is_directive(token));
            let length = tokens[1..].iter().position(ends).map_or(tokens.len(), |at| at + 1);
            let piece;
            (piece, tokens) = tokens.split_at(length);
            let is_active = conditionals.last().is_none_or(|open| open.is_active);
            if !is_directive(first) {
                run.extend(if is_active { piece } else { &[] });
            } else if let [_, word, operands @ ..] = piece
                && !self.conditional(word, operands, is_active, &mut conditionals)?
                && is_active
            {
                self.flush(&mut run)?;
                self.directive(word, operands)?;
            }
        }
        if let Some(open) = conditionals.last() {
            self.report(
                Diagnostic::error("missing `#endif`").label(open.span, "this is never closed"),
            );
        }
        self.flush(&mut run)
    }

    fn flush(&mut self, run: &mut Vec<Token>) -> Fatal {
        let expanded = self.expand(run)?;
        run.clear();
        self.output.extend(expanded);
        match self.output.get(limits::EXPANDED_TOKENS) {
            Some(excess) => Err(too_many_tokens(excess.span)),
            None => Ok(()),
        }
    }

    /// Obeys a directive of the `#if` family. Returns false for any other.
    fn conditional(
        &mut self,
        word: &Token,
        operands: &[Token],
        is_active: bool,
        conditionals: &mut Vec<Conditional>,
    ) -> Fatal<bool> {
        let directive = self.names.shared(word.text);
        match &*directive {
            "if" | "ifdef" | "ifndef" => conditionals.push(Conditional {
                span: word.span,
                is_active: false,
                is_decided: !is_active,
                has_else: false,
            }),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            _ => return Ok(false),
        }
        let Some(open) = conditionals.last_mut() else {
            let error = Diagnostic::error(format!("`#{directive}` without `#if`"));
            self.report(error.label(word.span, "no conditional is open here"));
            return Ok(true);
        };
        if &*directive == "endif" {
            conditionals.pop();
            return Ok(true);
        }
        if open.has_else {
            let error = Diagnostic::error(format!("`#{directive}` after `#else`"));
            self.report(error.label(word.span, "`#else` must be the last branch"));
        }
        open.has_else = &*directive == "else";
        open.is_active = !open.is_decided
            && match directive.trim_start_matches("el") {
                "if" => self.condition(word, operands)?,
                test @ ("ifdef" | "ifndef") => self
                    .macro_name(word, operands)
                    .is_some_and(|name| self.macros.contains_key(&name) == (test == "ifdef")),
                _ => true,
            };
        open.is_decided |= open.is_active;
        Ok(true)
    }

    fn directive(&mut self, word: &Token, operands: &[Token]) -> Fatal {
        const KNOWN: [&str; 8] =
            ["include", "define", "undef", "ifdef", "ifndef", "endif", "pragma", "error"];
        let directive = self.names.shared(word.text);
        let span = operands.last().map_or(word.span, |last| word.span.to(last.span));
        match &*directive {
            "include" => self.include(operands, span)?,
            "define" => self.define(word, operands),
            "undef" => {
                if let Some(name) = self.macro_name(word, operands) {
                    self.macros.remove(&name);
                }
            }
            "error" | "warning" => {
                let new =
                    if &*directive == "error" { Diagnostic::error } else { Diagnostic::warning };
                let title = format!("#{directive} {}", self.spell(operands));
                self.report(new(title).label(span, "the program asks for this message"));
            }
            "pragma" => self.pragma(&self.spell(operands), span),
            "line" => {
                let operands = self.expand(operands)?;
                self.renumber(&operands, span);
            }
            _ if word.kind == TokenKind::Number => {
                self.renumber(&[&[*word], operands].concat(), span)
            }
            _ => {
                let error = Diagnostic::error(format!("unknown directive `#{directive}`"))
                    .label(word.span, "the preprocessor has no such directive");
                self.report(match closest_name(&directive, KNOWN) {
                    Some(known) => did_you_mean(error, word.span, known),
                    None => error.hint("in C, a comment starts with `//`"),
                });
            }
        }
        Ok(())
    }

    /// Pragmas that would change a program's meaning are refused; the others are only advice.
    fn pragma(&mut self, text: &str, span: Span) {
        match text.split([' ', '(']).next() {
            Some("once") => drop(self.included_once.insert(span.file)),
            Some(name @ ("pack" | "push_macro" | "pop_macro")) => {
                let error = Diagnostic::error(format!("`#pragma {name}` is not supported"))
                    .label(span, "used here");
                let hint = "put `__attribute__((packed))` on the struct";
                self.report(if name == "pack" { error.hint(hint) } else { error });
            }
            _ => {}
        }
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Messages keep to the lines that the editor shows.
    fn renumber(&mut self, operands: &[Token], span: Span) {
        let number =
            operands.first().and_then(|number| self.names[number.text].parse::<u32>().ok());
        let Some(number) = number else {
            return self
                .report(Diagnostic::error("`#line` needs a number").label(span, "none here"));
        };
        let next_line = self.files.line(span.after()) + 1;
        let (offset, name) = self.renumbered.entry(span.file).or_default();
        *offset = i64::from(number) - i64::from(next_line);
        *name = operands.get(1).map(|file| file.text).or(*name);
    }

    fn macro_name(&mut self, word: &Token, operands: &[Token]) -> Option<Name> {
        let name = operands.first().filter(|name| name.kind == TokenKind::Identifier);
        if name.is_none() {
            let error =
                Diagnostic::error(format!("`#{}` needs a macro's name", &self.names[word.text]));
            self.report(error.label(operands.first().unwrap_or(word).span, "expected a name"));
        }
        name.map(|name| name.text)
    }

    /// The text of some tokens, with one space wherever the source had any.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text += &self.names[token.text];
        }
        text
    }
}

fn too_many_tokens(span: Span) -> Diagnostic {
    Diagnostic::error("the program is too long once its macros are expanded")
        .label(span, format!("the limit is {} million tokens", limits::EXPANDED_TOKENS / 1_000_000))
}
