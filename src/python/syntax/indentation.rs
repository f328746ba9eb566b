//! Turns the whitespace that starts each line into `Indent` and `Dedent` tokens.
//!
//! A stack holds the indentation of the open blocks. A deeper line pushes onto it; a shallower one
//! pops until it meets its equal. As in CPython, a tab is measured both as 1 column and as 8, and a
//! line is refused if the two measures disagree about where it belongs.

use super::lexer::{Lexer, too_deep};
use super::token::{Kind, Payload};
use crate::diagnostics::limits::NESTING;
use crate::diagnostics::{Diagnostic, Span};
use std::cmp::Ordering;

fn width(indentation: &str) -> usize {
    indentation.bytes().fold(0, |at, byte| if byte == b'\t' { at / 8 * 8 + 8 } else { at + 1 })
}

impl<'a> Lexer<'a> {
    /// Moves to the next line that holds code. Returns false at the end of the text.
    pub fn start_line(&mut self) -> bool {
        while !self.has_given_up {
            let start = self.at;
            let indentation = self.take_while(|character| matches!(character, ' ' | '\t'));
            match self.peek() {
                None => break,
                Some(blank @ ('\n' | '#' | '\x0c')) => self.token(blank),
                Some(_) => {
                    self.indent(indentation, start);
                    return true;
                }
            }
        }
        false
    }

    fn indent(&mut self, indentation: &'a str, start: usize) {
        let span = self.span(start, self.at);
        let mut has_closed_a_block = false;
        loop {
            let open = self.blocks.last().copied().unwrap_or("");
            let order = width(indentation).cmp(&width(open));
            if order != indentation.len().cmp(&open.len()) {
                return self.report_mixed_tabs(span);
            }
            match order {
                Ordering::Equal => return,
                Ordering::Less => {
                    self.blocks.pop();
                    self.push(Kind::Dedent, self.at, Payload::Nothing);
                    has_closed_a_block = true;
                }
                Ordering::Greater if has_closed_a_block => {
                    return self.give_up(misaligned(indentation, open, span));
                }
                Ordering::Greater if self.blocks.len() == NESTING => {
                    return self.give_up(too_deep("blocks", span));
                }
                Ordering::Greater => {
                    self.blocks.push(indentation);
                    return self.push(Kind::Indent, start, Payload::Nothing);
                }
            }
        }
    }

    pub fn close_blocks(&mut self) {
        while self.blocks.pop().is_some() {
            self.push(Kind::Dedent, self.at, Payload::Nothing);
        }
    }

    fn report_mixed_tabs(&mut self, span: Span) {
        let mut error = Diagnostic::error("inconsistent use of tabs and spaces in indentation")
            .label(span, "this line and its block are indented with different characters")
            .hint("indent with spaces only, or with tabs only");
        for (start, line) in lines(self.text) {
            let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            if indentation.contains('\t') {
                let span = self.span(start, start + indentation.len());
                let spaces = indentation.replace('\t', "    ");
                error = error.fix("Replace each tab with 4 spaces", span, spaces);
            }
        }
        self.give_up(error);
    }

    /// Reports text copied from an interactive session, which starts with a prompt. The fix removes
    /// the prompts and turns the interpreter's answers into comments.
    pub fn report_prompts(&mut self) -> bool {
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let first = lines(self.text).find(|(_, line)| is_code(line));
        let is_session = first.is_some_and(|(_, line)| line.trim_start().starts_with(">>>"));
        if is_session {
            self.give_up(prompt_error(self.text, self.span(0, 0), true));
        }
        is_session
    }
}

/// The error for a `>>>` prompt on the line that starts at `place`, and for those after it.
pub fn prompt_error(text: &str, place: Span, has_answers: bool) -> Diagnostic {
    const FIX: &str = "Remove the prompts";
    let span = |start, length| Span::new(place.file, start..start + length);
    let mut error = Diagnostic::error("`>>>` is the interactive prompt, not part of a program")
        .hint("remove the `>>>` and `...` prompts, and any answers that were copied with them");
    for (start, line) in lines(text).filter(|&(start, _)| start >= place.start as usize) {
        let code = line.trim_start();
        let margin = line.len() - code.len();
        if let Some(rest) = code.strip_prefix(">>>").or_else(|| code.strip_prefix("...")) {
            if error.labels.is_empty() {
                error = error.label(span(start + margin, 3), "copied from a Python session");
            }
            error = error.fix(FIX, span(start, margin + 3 + rest.starts_with(' ') as usize), "");
        } else if has_answers && !code.is_empty() && !code.starts_with('#') {
            error = error.fix(FIX, span(start, 0), "# ");
        }
    }
    error
}

/// Each line, with the offset at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line))
    })
}

fn misaligned(indentation: &str, outer: &str, span: Span) -> Diagnostic {
    let (found, wanted) = (width(indentation), width(outer));
    Diagnostic::error("this line's indentation matches no enclosing block")
        .label(span, format!("indented by {found}, between two blocks"))
        .hint(format!("line it up with the line above, or indent it by {wanted} to end that block"))
}
