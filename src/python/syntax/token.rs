//! The tokens of Python. One table gives each keyword and operator its spelling.

use super::ast::Name;
use crate::diagnostics::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub value: Payload,
}

#[derive(Clone, Copy, Debug)]
pub enum Payload {
    Nothing,
    /// Wider than a Python integer, so that a literal that is too large can be reported.
    Int(u64),
    Float(f64),
    /// An identifier, or a string with its escapes decoded.
    Text(Name),
}

macro_rules! kinds {
    (
        other { $($other:ident $description:literal $category:literal,)* }
        keywords { $($keyword:ident $word:literal)* }
        operators { $($operator:ident $symbol:literal)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($other,)*
            $($keyword,)*
            $($operator,)*
        }

        impl Kind {
            pub fn keyword(word: &str) -> Option<Kind> {
                match word {
                    $($word => Some(Kind::$keyword),)*
                    _ => None,
                }
            }

            pub fn operator(symbol: &str) -> Option<Kind> {
                match symbol {
                    $($symbol => Some(Kind::$operator),)*
                    _ => None,
                }
            }

            /// The spelling of a keyword or operator, and a description of anything else.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Kind::$other => $description,)*
                    $(Kind::$keyword => $word,)*
                    $(Kind::$operator => $symbol,)*
                }
            }

            pub fn category(self) -> &'static str {
                match self {
                    $(Kind::$other => $category,)*
                    $(Kind::$keyword)|* => "keyword",
                    $(Kind::$operator)|* => "operator",
                }
            }
        }
    };
}

kinds! {
    other {
        Identifier "a name" "identifier",
        Int "a number" "number",
        Float "a number" "number",
        String "a string" "string",
        FormatStart "an f-string" "f-string",
        FormatEnd "the end of the f-string" "f-string",
        FieldStart "the start of a field" "f-string",
        FieldEnd "the end of the field" "f-string",
        Conversion "a conversion" "f-string",
        Specification "a format" "f-string",
        Newline "the end of the line" "newline",
        Indent "an indented line" "indent",
        Dedent "the end of the block" "dedent",
    }
    keywords {
        False "False"  None "None"  True "True"  And "and"  As "as"  Assert "assert"
        Async "async"  Await "await"  Break "break"  Class "class"  Continue "continue"
        Def "def"  Del "del"  Elif "elif"  Else "else"  Except "except"  Finally "finally"
        For "for"  From "from"  Global "global"  If "if"  Import "import"  In "in"  Is "is"
        Lambda "lambda"  Nonlocal "nonlocal"  Not "not"  Or "or"  Pass "pass"  Raise "raise"
        Return "return"  Try "try"  While "while"  With "with"  Yield "yield"
    }
    operators {
        LeftParen "("  RightParen ")"  LeftBracket "["  RightBracket "]"
        LeftBrace "{"  RightBrace "}"  Comma ","  Colon ":"  Semicolon ";"  Dot "."
        Ellipsis "..."  Arrow "->"  At "@"  Tilde "~"  Assign "="  Walrus ":="
        Plus "+"  Minus "-"  Star "*"  Slash "/"  DoubleSlash "//"  Percent "%"  DoubleStar "**"
        Ampersand "&"  Bar "|"  Caret "^"  ShiftLeft "<<"  ShiftRight ">>"
        PlusAssign "+="  MinusAssign "-="  StarAssign "*="  SlashAssign "/="
        DoubleSlashAssign "//="  PercentAssign "%="  DoubleStarAssign "**="
        AmpersandAssign "&="  BarAssign "|="  CaretAssign "^="
        ShiftLeftAssign "<<="  ShiftRightAssign ">>="
        Equal "=="  NotEqual "!="  Less "<"  LessEqual "<="  Greater ">"  GreaterEqual ">="
    }
}

impl Kind {
    /// The token as a message names it.
    pub fn description(self) -> String {
        match self.category() {
            "keyword" | "operator" => format!("`{}`", self.spelling()),
            _ => self.spelling().to_owned(),
        }
    }

    pub fn ends_operand(self) -> bool {
        use Kind::*;
        matches!(self, Identifier | Int | Float | String | FormatEnd | True | False | None)
            || matches!(self, RightParen | RightBracket | RightBrace)
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> Option<Kind> {
        match self {
            Kind::LeftParen => Some(Kind::RightParen),
            Kind::LeftBracket => Some(Kind::RightBracket),
            Kind::LeftBrace => Some(Kind::RightBrace),
            _ => None,
        }
    }
}
