//! Recognises C++, Java and Python, for which one plain message beats a page of syntax errors.
//!
//! It is asked only about a file that has errors, and looks for runs of tokens that C never has.

use super::names::Names;
use super::token::{Token, TokenKind, lex};
use crate::diagnostics::{Diagnostic, FileId, Files};

#[derive(Clone, Copy)]
enum Language {
    Cpp,
    Java,
    Python,
}

/// A sign is tokens with spaces between them. `NAME` is any identifier, `STRING` any string, `TYPE`
/// a word such as `int`, and `a|b` either; `^` is the start of a line and `$` its end.
const SIGNS: &[(&str, Language)] = &[
    (
        "^ # include < iostream|vector|string|map|set|algorithm|fstream|sstream|iomanip|memory >",
        Language::Cpp,
    ),
    (
        "^ # include < cstdio|cstdlib|cstring|cmath|cassert|cstdint|climits|ctime|cctype >",
        Language::Cpp,
    ),
    (
        "^ # include < stdexcept|exception|queue|stack|list|array|utility|unordered_map >",
        Language::Cpp,
    ),
    ("^ # include < bits /", Language::Cpp),
    ("using namespace", Language::Cpp),
    ("namespace NAME {", Language::Cpp),
    ("std : :", Language::Cpp),
    ("cout|cerr <<", Language::Cpp),
    ("cin >>", Language::Cpp),
    ("template < typename|class", Language::Cpp),
    ("{ public|private|protected :", Language::Cpp),
    ("= new TYPE|NAME", Language::Cpp),
    ("(|, TYPE & NAME", Language::Cpp),
    ("static_cast <", Language::Cpp),
    ("public class|static", Language::Java),
    ("System . out .", Language::Java),
    ("^ import java .", Language::Java),
    ("^ def NAME (", Language::Python),
    ("^ import NAME $", Language::Python),
    ("^ from NAME import", Language::Python),
    ("^ for NAME in", Language::Python),
    ("^ print|println (", Language::Python),
    ("^ if|elif|while|raise NAME", Language::Python),
    ("^ try|else :", Language::Python),
    ("^ class NAME :", Language::Python),
    ("^ NAME = [|input|True|False|None", Language::Python),
    ("= int ( input (", Language::Python),
    ("^ >> >", Language::Python),
];

pub fn recognise(files: &Files, root: FileId, names: &mut Names) -> Option<Diagnostic> {
    /// A file in another language shows it early.
    const TOKENS_SEARCHED: usize = 3000;
    let tokens = lex(&files[root].text, root, names);
    // C can have a `print(x)` that only lacks its `;`, but then other lines have theirs.
    let lines = tokens.chunk_by(|_, next| !next.starts_line);
    let mut code = lines.filter(|line| line[0].kind != TokenKind::Hash).flatten();
    let has_semicolons = code.any(|token| token.kind == TokenKind::Semicolon);
    let signs = SIGNS
        .iter()
        .filter(|(_, language)| !(has_semicolons && matches!(language, Language::Python)));
    let signs: Vec<(Vec<&str>, _)> =
        signs.map(|(sign, language)| (sign.split(' ').collect(), language)).collect();
    let (span, language) = (0..tokens.len().min(TOKENS_SEARCHED)).find_map(|at| {
        signs.iter().find_map(|(sign, language)| {
            let length = matching_length(sign, &tokens[at..], names)?;
            Some((tokens[at].span.to(tokens[at + length - 1].span), language))
        })
    })?;
    let (title, hint) = match language {
        Language::Cpp => (
            "this is C++, not C",
            "in C, use <stdio.h> with `printf` and `scanf`, structs, pointers and `malloc`",
        ),
        Language::Java => (
            "this looks like Java, not C",
            "a C program starts at `int main(void)`, and prints with `printf`",
        ),
        Language::Python => (
            "this looks like Python, not C",
            "choose the language Python, or end the file's name with `.py`",
        ),
    };
    Some(Diagnostic::error(title).label(span, "C has nothing like this").hint(hint))
}

/// How many tokens a sign covers, if they start with it.
fn matching_length(sign: &[&str], tokens: &[Token], names: &Names) -> Option<usize> {
    let mut length = 0;
    for &part in sign {
        let next = tokens.get(length);
        let matches = match part {
            "^" | "$" => next.is_none_or(|token| token.starts_line),
            _ => {
                let (text, kind) = (&names[next?.text], next?.kind);
                length += 1;
                part.split('|').any(|choice| match choice {
                    "NAME" => kind == TokenKind::Identifier,
                    "STRING" => kind == TokenKind::String,
                    "TYPE" => TokenKind::keyword(text).is_some_and(TokenKind::is_type_word),
                    _ => choice == text,
                })
            }
        };
        if !matches {
            return None;
        }
    }
    Some(length)
}
