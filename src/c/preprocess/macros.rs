//! Defining and expanding macros.
//!
//! Expansion works on a stack of tokens still to be read. A macro's name is replaced on the stack
//! by its body, with the arguments filled in, and reading goes on, so the result is scanned again.
//! A marker under the body says where it ends. Until that marker comes up the macro is switched
//! off, which is why `#define x x + 1` does not loop.

use super::{Fatal, Preprocessor};
use crate::c::messages::{counted, too_deep};
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind, lex};
use crate::diagnostics::{Diagnostic, FileId, Span, limits};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Macro {
    /// `None` for a macro that takes no parentheses. A variadic one's last takes the rest.
    parameters: Option<Vec<Name>>,
    is_variadic: bool,
    /// Each token, with its index among the parameters if it is one.
    body: Vec<(Token, Option<usize>)>,
    /// The preprocessor computes its value: `__LINE__` and its like.
    is_builtin: bool,
    span: Span,
}

enum Pending {
    Token(Token),
    EndOf(Name),
}

/// The tokens still to be read, the next one last.
struct Input {
    stack: Vec<Pending>,
}

/// An argument as written, and expanded once some use of it has needed that.
struct Argument {
    written: Vec<Token>,
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        for name in ["__LINE__", "__FILE__", "__COUNTER__", "_Pragma"] {
            let name = self.names.intern(name);
            let parameters = (&self.names[name] == "_Pragma").then(|| vec![name]);
            self.macros
                .insert(name, Rc::new(Macro { parameters, is_builtin: true, ..Macro::default() }));
        }
    }

    pub(super) fn define(&mut self, word: &Token, operands: &[Token]) {
        let Some(name) = self.macro_name(word, operands) else { return };
        let new = match self.definition(operands) {
            Ok(new) => new,
            Err(error) => return self.report(error),
        };
        let spelling =
            |each: &Macro| each.body.iter().map(|(token, _)| token.text).collect::<Vec<_>>();
        let is_own =
            |span: Span| !span.is_none() && !super::is_standard_header(self.files, span.file);
        if let Some(old) = self.macros.get(&name)
            && is_own(old.span)
            && is_own(new.span)
            && (old.parameters != new.parameters || spelling(old) != spelling(&new))
        {
            let warning =
                Diagnostic::warning(format!("the macro `{}` is redefined", &self.names[name]))
                    .label(new.span, "this definition replaces the first")
                    .label(old.span, "first defined here");
            self.report(warning);
        }
        self.macros.insert(name, Rc::new(new));
    }

    fn definition(&mut self, operands: &[Token]) -> Result<Macro, Diagnostic> {
        let mut new = Macro { span: operands[0].span, ..Macro::default() };
        let mut body = &operands[1..];
        if body.first().is_some_and(|next| next.kind == TokenKind::OpenParen && !next.follows_space)
        {
            let invalid = |span| {
                Diagnostic::error("invalid parameter list in a macro")
                    .label(span, "expected distinct names with commas between them, then `)`")
            };
            let close = body.iter().position(|token| token.kind == TokenKind::CloseParen);
            let close = close.ok_or_else(|| invalid(body[0].span))?;
            let mut parameters = Vec::new();
            for piece in
                body[1..close].split(|token| token.kind == TokenKind::Comma).filter(|_| close > 1)
            {
                let kinds: Vec<TokenKind> = piece.iter().map(|token| token.kind).collect();
                let name = match kinds[..] {
                    [TokenKind::Ellipsis] => self.names.intern("__VA_ARGS__"),
                    [TokenKind::Identifier] | [TokenKind::Identifier, TokenKind::Ellipsis] => {
                        piece[0].text
                    }
                    _ => return Err(invalid(body[0].span.to(body[close].span))),
                };
                if new.is_variadic
                    || parameters.contains(&name)
                    || parameters.len() > limits::NESTING
                {
                    return Err(invalid(piece[0].span));
                }
                new.is_variadic = kinds.contains(&TokenKind::Ellipsis);
                parameters.push(name);
            }
            new.parameters = Some(parameters);
            body = &body[close + 1..];
        }
        let index =
            |token: &Token| new.parameters.as_ref()?.iter().position(|&name| name == token.text);
        new.body = body.iter().map(|token| (*token, index(token))).collect();

        for (at, token) in body.iter().enumerate() {
            let next = new.body.get(at + 1);
            let problem = match token.kind {
                TokenKind::HashHash if at == 0 || next.is_none() => {
                    "`##` needs a token on each side"
                }
                TokenKind::Hash
                    if new.parameters.is_some() && next.is_none_or(|next| next.1.is_none()) =>
                {
                    "`#` must be followed by a parameter of the macro"
                }
                _ => continue,
            };
            return Err(Diagnostic::error(problem).label(token.span, "in this macro"));
        }
        Ok(new)
    }

    /// Replaces every macro among some tokens.
    pub(super) fn expand(&mut self, tokens: &[Token]) -> Fatal<Vec<Token>> {
        let mut input = Input { stack: tokens.iter().rev().copied().map(Pending::Token).collect() };
        let mut output = Vec::with_capacity(tokens.len());
        while let Some(token) = self.next(&mut input) {
            let is_candidate = token.kind == TokenKind::Identifier && !token.is_frozen;
            let found = if is_candidate { self.macros.get(&token.text).cloned() } else { None };
            match found {
                Some(found) if found.parameters.is_none() || input.is_at_parenthesis() => {
                    self.replace(token, &found, &mut input)?;
                }
                _ if output.len() > limits::EXPANDED_TOKENS => {
                    return Err(super::too_many_tokens(token.span));
                }
                _ => output.push(token),
            }
        }
        Ok(output)
    }

    fn next(&mut self, input: &mut Input) -> Option<Token> {
        loop {
            match input.stack.pop()? {
                Pending::EndOf(name) => drop(self.expanding.remove(&name)),
                Pending::Token(mut token) => {
                    token.is_frozen |= self.expanding.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    fn replace(&mut self, name: Token, found: &Macro, input: &mut Input) -> Fatal {
        if self.expanding.len().max(self.argument_depth) >= limits::NESTING {
            return Err(too_deep("macros", name.span));
        }
        let mut span = name.span;
        let mut arguments = Vec::new();
        if let Some(parameters) = &found.parameters {
            arguments = self.arguments(name, found, input, &mut span)?;
            if arguments.len() != parameters.len() {
                let (name, takes) = (&self.names[name.text], counted(parameters.len(), "argument"));
                let error = Diagnostic::error(format!("the macro `{name}` takes {takes}"))
                    .label(span, format!("given {}", arguments.len()))
                    .label(found.span, "defined here");
                self.report(error);
                return Ok(());
            }
        }
        let mut replacement = if found.is_builtin {
            self.builtin(name, &arguments)
        } else {
            self.substitute(found, &found.body, &mut arguments, span)?
        };
        if let Some(first) = replacement.first_mut() {
            (first.follows_space, first.starts_line) = (name.follows_space, name.starts_line);
        } else if let Some(Pending::Token(next)) = input.stack.last_mut() {
            next.follows_space |= name.follows_space;
        }
        self.expanding.insert(name.text);
        input.stack.push(Pending::EndOf(name.text));
        input.stack.extend(replacement.into_iter().rev().map(Pending::Token));
        Ok(())
    }

    /// Reads `(a, b)`, and stretches `span` over it.
    fn arguments(
        &mut self,
        name: Token,
        found: &Macro,
        input: &mut Input,
        span: &mut Span,
    ) -> Fatal<Vec<Argument>> {
        let expected = found.parameters.as_ref().map_or(0, Vec::len);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        self.next(input);
        loop {
            let token = self.next(input).ok_or_else(|| {
                Diagnostic::error(format!(
                    "missing `)` after the arguments of `{}`",
                    &self.names[name.text]
                ))
                .label(name.span, "this macro's arguments never end")
            })?;
            self.spend(1, name.span)?;
            let takes_the_rest = found.is_variadic && arguments.len() + 1 == expected;
            match token.kind {
                TokenKind::CloseParen if depth == 0 => {
                    *span = span.to(token.span);
                    break;
                }
                TokenKind::Comma if depth == 0 && !takes_the_rest => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                TokenKind::OpenParen if depth == limits::NESTING => {
                    return Err(too_deep("brackets", token.span));
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        if expected > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if found.is_variadic && arguments.len() + 1 == expected {
            arguments.push(Vec::new());
        }
        Ok(arguments.into_iter().map(|written| Argument { written, expanded: None }).collect())
    }

    /// A macro's body with its arguments filled in, and `#` and `##` applied.
    fn substitute(
        &mut self,
        found: &Macro,
        mut body: &[(Token, Option<usize>)],
        arguments: &mut [Argument],
        span: Span,
    ) -> Fatal<Vec<Token>> {
        let mut output: Vec<Token> = Vec::new();
        let (mut follows_paste, mut left_is_empty, mut follows_space) = (false, true, false);
        while let Some((&(token, parameter), rest)) = body.split_first() {
            body = rest;
            if token.kind == TokenKind::HashHash {
                follows_paste = true;
                continue;
            }
            let start = output.len();
            let token = Token { span, starts_line: false, ..token };
            let mut pastes = follows_paste && !left_is_empty;
            if let Some(index) = parameter {
                let is_the_rest = found.is_variadic && index + 1 == arguments.len();
                let argument = &mut arguments[index];
                // gcc's `, ## __VA_ARGS__` drops the comma when there is nothing to follow it.
                if pastes && is_the_rest && output[start - 1].kind == TokenKind::Comma {
                    pastes = false;
                    output.truncate(start - usize::from(argument.written.is_empty()));
                }
                if follows_paste
                    || rest.first().is_some_and(|next| next.0.kind == TokenKind::HashHash)
                {
                    output.extend(&argument.written);
                } else {
                    output.extend(self.expanded(argument)?);
                }
            } else if let (TokenKind::Hash, Some(&(_, Some(index)))) = (token.kind, rest.first()) {
                body = &rest[1..];
                output.push(self.stringify(&arguments[index].written, token)?);
            } else if found.is_variadic
                && &self.names[token.text] == "__VA_OPT__"
                && let Some(close) = closing_parenthesis(rest)
                && let Some(the_rest) = arguments.last_mut()
            {
                body = &rest[close + 1..];
                let optional = &rest[1..close];
                if optional.iter().any(|(inner, _)| inner.text == token.text) {
                    return Err(Diagnostic::error("`__VA_OPT__` cannot be nested")
                        .label(span, "in this macro"));
                }
                if !self.expanded(the_rest)?.is_empty() {
                    output.extend(self.substitute(found, optional, arguments, span)?);
                }
            } else {
                output.push(token);
            }

            let added = output.len().saturating_sub(start);
            self.spend(added + 1, span)?;
            follows_space |= token.follows_space && !follows_paste;
            if added > 0 {
                output[start].follows_space = std::mem::take(&mut follows_space);
                if pastes {
                    let right = output.remove(start);
                    output[start - 1] = self.paste(output[start - 1], right, span)?;
                }
            }
            left_is_empty = output.is_empty() || added == 0 && (!follows_paste || left_is_empty);
            follows_paste = false;
        }
        Ok(output)
    }

    fn expanded<'b>(&mut self, argument: &'b mut Argument) -> Fatal<&'b [Token]> {
        if argument.expanded.is_none() {
            self.argument_depth += 1;
            argument.expanded = Some(self.expand(&argument.written)?);
            self.argument_depth -= 1;
        }
        Ok(argument.expanded.as_deref().unwrap_or_default())
    }

    fn stringify(&mut self, tokens: &[Token], place: Token) -> Fatal<Token> {
        let mut text = String::from('"');
        for (index, token) in tokens.iter().enumerate() {
            let spelling = &self.names[token.text];
            let length = spelling.len();
            text += if index > 0 && token.follows_space { " " } else { "" };
            match token.kind {
                TokenKind::String | TokenKind::Character => text += &escaped(spelling),
                _ => text += spelling,
            }
            self.spend(length, place.span)?;
        }
        text.push('"');
        Ok(Token { kind: TokenKind::String, text: self.names.intern(&text), ..place })
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Fatal<Token> {
        let text = [&self.names[left.text], &self.names[right.text]].concat();
        self.spend(text.len(), span)?;
        match lex(&text, FileId::NONE, self.names)[..] {
            [one] => Ok(Token { kind: one.kind, text: one.text, span, is_frozen: false, ..left }),
            _ => Err(Diagnostic::error(format!("`##` makes `{text}`, which is not one token"))
                .label(span, "in this use of a macro")),
        }
    }

    fn builtin(&mut self, name: Token, arguments: &[Argument]) -> Vec<Token> {
        let (line_offset, file_name) =
            self.renumbered.get(&name.span.file).copied().unwrap_or_default();
        let (kind, text) = match &self.names[name.text] {
            "__LINE__" => (
                TokenKind::Number,
                (i64::from(self.files.line(name.span)) + line_offset).to_string(),
            ),
            "__COUNTER__" => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            "__FILE__" => {
                let real = || format!("\"{}\"", escaped(&self.files[name.span.file].name));
                (
                    TokenKind::String,
                    file_name.map_or_else(real, |given| self.names[given].to_owned()),
                )
            }
            _ => {
                self.pragma(self.spell(&arguments[0].written).trim_matches('"'), name.span);
                return Vec::new();
            }
        };
        vec![Token { kind, text: self.names.intern(&text), ..name }]
    }
}

impl Input {
    fn is_at_parenthesis(&self) -> bool {
        let next = self.stack.iter().rev().find_map(|pending| match pending {
            Pending::Token(token) => Some(token.kind),
            Pending::EndOf(_) => None,
        });
        next == Some(TokenKind::OpenParen)
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}

/// The index of the `)` that closes the `(` with which `body` starts.
fn closing_parenthesis(body: &[(Token, Option<usize>)]) -> Option<usize> {
    let mut depth = 0;
    let close = body.iter().position(|(token, _)| {
        depth += i32::from(token.kind == TokenKind::OpenParen);
        depth -= i32::from(token.kind == TokenKind::CloseParen);
        depth <= 0
    });
    close.filter(|&close| close > 0)
}
