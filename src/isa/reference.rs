//! Documentation that is generated from a description: the instruction reference and hover help.

use super::{Form, Isa, Rule};
use serde::Serialize;

/// One rule, as a reader needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Help {
    pub group: String,
    /// One for each operand mode, as `ADD c1, c2, c3`.
    pub usages: Vec<String>,
    pub summary: String,
    /// The `S` lines.
    pub meaning: Vec<String>,
    /// The implicit values, as `op=0x0 e=0x0`.
    pub encoding: String,
}

fn describe(rule: &Rule, forms: &[Form]) -> Help {
    let assignments = rule.text.split(';').skip(1).map(str::trim);
    Help {
        group: rule.group.clone(),
        usages: forms.iter().map(Form::usage).collect(),
        summary: rule.help.clone(),
        meaning: rule.meaning.clone(),
        encoding: assignments.collect::<Vec<_>>().join(" "),
    }
}

/// Texts as code in one cell of a Markdown table.
fn code_cell(texts: &[String]) -> String {
    let spans = texts.iter().map(|text| format!("`{}`", text.trim().replace('|', "\\|")));
    spans.collect::<Vec<_>>().join("<br>")
}

impl Isa {
    fn rules_with_forms(&self) -> impl Iterator<Item = (&Rule, &[Form])> {
        self.rules.iter().zip(self.forms.chunk_by(|first, second| first.rule == second.rule))
    }

    /// Every rule, in the description's order.
    pub fn reference(&self) -> Vec<Help> {
        self.rules_with_forms().map(|(rule, forms)| describe(rule, forms)).collect()
    }

    /// What pointing at a mnemonic or a register shows; empty for any other word.
    pub fn help(&self, word: &str) -> Vec<Help> {
        let rules =
            self.rules_with_forms().filter(|(rule, _)| rule.mnemonic.eq_ignore_ascii_case(word));
        let operands = self.names.iter().filter_map(|names| {
            let value = names.value(word)?;
            Some(Help {
                group: format!("P{}", names.pattern),
                usages: vec![names.spelling(value)?.to_owned()],
                summary: names.help.clone(),
                meaning: Vec::new(),
                encoding: format!("number {value}"),
            })
        });
        rules.map(|(rule, forms)| describe(rule, forms)).chain(operands).collect()
    }

    /// The reference as Markdown: a table for each heading, in which a summary stands once above
    /// the rules that share it.
    pub fn reference_markdown(&self) -> String {
        let mut page = String::new();
        for group in self.reference().chunk_by(|first, second| first.group == second.group) {
            page += &format!("\n## {}\n\n", group[0].group);
            page += "| Instruction | Meaning | Encoding | Notes |\n|---|---|---|---|\n";
            let mut previous = "";
            for help in group {
                let is_new = std::mem::replace(&mut previous, &help.summary) != help.summary;
                page += &format!(
                    "| {} | {} | {} | {} |\n",
                    code_cell(&help.usages),
                    code_cell(&help.meaning),
                    code_cell(std::slice::from_ref(&help.encoding)),
                    if is_new { help.summary.replace('|', "\\|") } else { String::new() },
                );
            }
        }
        page
    }
}
