//! Tokens, and the lexer that cuts a file into them.
//!
//! Lines that end in a backslash are joined first. Logos then finds the tokens; comments and
//! quoted text are measured by hand. Every word is an identifier until preprocessing is over, and
//! nothing is an error yet, since a stray character may stand in a skipped `#if`.

use super::names::{Name, Names};
use crate::diagnostics::{FileId, Span};
use logos::{Lexer, Logos};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: Name,
    /// For a token from a macro's body, the place where the macro was used.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Set on a macro's name met inside its own expansion, which must never expand.
    pub is_frozen: bool,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0B\x0C]+")]
#[rustfmt::skip]
pub enum TokenKind {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*", rest_of_word)] Identifier,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][+-])*")] Number,
    #[regex(r"[LuU]?'", |lexer| rest_of_quoted(lexer, b'\''))] Character,
    #[regex(r#"(u8|[LuU])?""#, |lexer| rest_of_quoted(lexer, b'"'))] String,
    #[token("//", rest_of_line)] #[token("/*", rest_of_comment)] Comment,
    #[token("\n")] Newline,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] #[token("<:")] OpenBracket,
    #[token("]")] #[token(":>")] CloseBracket,
    #[token("{")] #[token("<%")] OpenBrace,
    #[token("}")] #[token("%>")] CloseBrace,
    #[token("#")] #[token("%:")] Hash,
    #[token("##")] #[token("%:%:")] HashHash,
    #[token(";")] Semicolon,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token("?")] Question,
    #[token(".")] Dot,
    #[token("...")] Ellipsis,
    #[token("->")] Arrow,
    #[token("++")] PlusPlus,
    #[token("--")] MinusMinus,
    #[token("~")] Tilde,
    #[token("!")] Bang,
    #[token("&&")] AndAnd,
    #[token("||")] OrOr,
    #[token("==")] EqualEqual,
    #[token("!=")] BangEqual,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,
    #[token("=")] Equal,
    #[token("+")] Plus,
    #[token("+=")] PlusEqual,
    #[token("-")] Minus,
    #[token("-=")] MinusEqual,
    #[token("*")] Star,
    #[token("*=")] StarEqual,
    #[token("/")] Slash,
    #[token("/=")] SlashEqual,
    #[token("%")] Percent,
    #[token("%=")] PercentEqual,
    #[token("&")] Ampersand,
    #[token("&=")] AmpersandEqual,
    #[token("|")] Bar,
    #[token("|=")] BarEqual,
    #[token("^")] Caret,
    #[token("^=")] CaretEqual,
    #[token("<<")] ShiftLeft,
    #[token("<<=")] ShiftLeftEqual,
    #[token(">>")] ShiftRight,
    #[token(">>=")] ShiftRightEqual,

    /// A character that starts no token, or a quote or comment that is never closed.
    Invalid,
    /// What the parser sees past the last token.
    End,

    Void, Bool, Char, Short, Int, Long, Float, Double, Signed, Unsigned, VaList,
    Struct, Union, Enum, Typeof,
    Const, Volatile, Restrict,
    Typedef, Extern, Static, Auto, Register, Inline, Noreturn, Alignas, Attribute,
    If, Else, Switch, Case, Default, While, Do, For, Goto, Continue, Break, Return,
    Sizeof, Alignof, Generic, StaticAssert, VaArg, Offsetof,
}

impl TokenKind {
    pub fn keyword(word: &str) -> Option<TokenKind> {
        Some(match word {
            "void" => Self::Void,
            "_Bool" => Self::Bool,
            "char" => Self::Char,
            "short" => Self::Short,
            "int" => Self::Int,
            "long" => Self::Long,
            "float" => Self::Float,
            "double" => Self::Double,
            "signed" | "__signed__" => Self::Signed,
            "unsigned" => Self::Unsigned,
            "__builtin_va_list" => Self::VaList,
            "struct" => Self::Struct,
            "union" => Self::Union,
            "enum" => Self::Enum,
            "typeof" | "__typeof" | "__typeof__" => Self::Typeof,
            "const" | "__const" => Self::Const,
            "volatile" | "__volatile__" => Self::Volatile,
            "restrict" | "__restrict" | "__restrict__" => Self::Restrict,
            "typedef" => Self::Typedef,
            "extern" => Self::Extern,
            "static" => Self::Static,
            "auto" => Self::Auto,
            "register" => Self::Register,
            "inline" | "__inline" | "__inline__" => Self::Inline,
            "_Noreturn" => Self::Noreturn,
            "_Alignas" => Self::Alignas,
            "__attribute__" | "__attribute" => Self::Attribute,
            "if" => Self::If,
            "else" => Self::Else,
            "switch" => Self::Switch,
            "case" => Self::Case,
            "default" => Self::Default,
            "while" => Self::While,
            "do" => Self::Do,
            "for" => Self::For,
            "goto" => Self::Goto,
            "continue" => Self::Continue,
            "break" => Self::Break,
            "return" => Self::Return,
            "sizeof" => Self::Sizeof,
            "_Alignof" | "__alignof__" | "__alignof" => Self::Alignof,
            "_Generic" => Self::Generic,
            "_Static_assert" => Self::StaticAssert,
            "__builtin_va_arg" => Self::VaArg,
            "__builtin_offsetof" => Self::Offsetof,
            _ => return None,
        })
    }

    fn is_between(self, first: TokenKind, last: TokenKind) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    pub fn is_keyword(self) -> bool {
        self.is_between(Self::Void, Self::Offsetof)
    }

    /// `int`, `unsigned` and the other words that name a built-in type.
    pub fn is_type_word(self) -> bool {
        self.is_between(Self::Void, Self::VaList)
    }

    pub fn is_qualifier(self) -> bool {
        self.is_between(Self::Const, Self::Restrict)
    }

    /// A qualifier, a storage class, `inline` or `_Noreturn`.
    pub fn is_modifier(self) -> bool {
        self.is_between(Self::Const, Self::Noreturn)
    }

    /// Whether this keyword can begin a declaration's specifiers.
    pub fn is_specifier(self) -> bool {
        self.is_between(Self::Void, Self::Attribute)
    }

    pub fn is_statement_keyword(self) -> bool {
        self.is_between(Self::If, Self::Return)
    }
}

/// Takes the letters beyond ASCII, which logos would need large tables for.
fn rest_of_word(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    let is_invisible = |letter: char| matches!(letter, '\u{200c}' | '\u{200d}');
    let ends_word = |letter| !unicode_ident::is_xid_continue(letter) || is_invisible(letter);
    lexer.bump(rest.find(ends_word).unwrap_or(rest.len()));
}

fn rest_of_line(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find('\n').unwrap_or(rest.len()));
}

fn rest_of_comment(lexer: &mut Lexer<TokenKind>) -> bool {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    end.is_some()
}

fn rest_of_quoted(lexer: &mut Lexer<TokenKind>, quote: u8) -> bool {
    let mut is_escaped = false;
    for (at, byte) in lexer.remainder().bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
        if byte == quote && !is_escaped {
            lexer.bump(at + 1);
            return true;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    rest_of_line(lexer);
    false
}

/// A text without its backslash-newlines, and the way back to positions in the original.
struct Joined<'a> {
    text: Cow<'a, str>,
    /// For each cut, its position in `text` and how many bytes have been cut up to there.
    cuts: Vec<(usize, usize)>,
}

impl<'a> Joined<'a> {
    fn new(original: &'a str) -> Self {
        let (mut text, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
        for (backslash, _) in original.match_indices('\\') {
            // Like gcc, forgive blanks that nobody can see after the backslash.
            let after = original[backslash + 1..].trim_start_matches([' ', '\t']);
            if let Some(next_line) = after.strip_prefix('\n') {
                text.push_str(&original[copied..backslash]);
                copied = original.len() - next_line.len();
                cuts.push((text.len(), copied - text.len()));
            }
        }
        let text =
            if cuts.is_empty() { original.into() } else { (text + &original[copied..]).into() };
        Joined { text, cuts }
    }

    fn original_position(&self, position: usize) -> usize {
        let passed = self.cuts.partition_point(|&(at, _)| at <= position);
        position + self.cuts[..passed].last().map_or(0, |&(_, removed)| removed)
    }
}

pub fn lex(text: &str, file: FileId, names: &mut Names) -> Vec<Token> {
    let joined = Joined::new(text);
    let mut lexer = TokenKind::lexer(&joined.text);
    let mut tokens = Vec::new();
    let (mut starts_line, mut previous_end) = (true, 0);
    while let Some(result) = lexer.next() {
        let kind = match result {
            Ok(TokenKind::Comment) => continue,
            Ok(TokenKind::Newline) => {
                starts_line = true;
                continue;
            }
            Ok(kind) => kind,
            Err(())
                if lexer.slice().starts_with(unicode_ident::is_xid_start)
                    && !lexer.slice().contains(['"', '\'']) =>
            {
                rest_of_word(&mut lexer);
                TokenKind::Identifier
            }
            Err(()) => TokenKind::Invalid,
        };
        let range = lexer.span();
        let start = joined.original_position(range.start);
        tokens.push(Token {
            kind,
            text: names.intern(lexer.slice()),
            span: Span::new(file, start..joined.original_position(range.end - 1) + 1),
            starts_line,
            follows_space: range.start > previous_end,
            is_frozen: false,
        });
        (starts_line, previous_end) = (false, range.end);
    }
    tokens
}
