//! Everything that the page needs to show a piece of work again. Links and drafts both store it,
//! so a field may be added, with a default, but never renamed.

use crate::ir::Scheme;
use crate::pipeline::Language;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Project {
    /// The first is the main file, which is in `language` whatever its name.
    pub files: Vec<ProjectFile>,
    pub active_file: u32,
    pub language: Language,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exceptions: Option<Scheme>,
    pub optimize: bool,
    /// The program's arguments, as they would be typed in a shell.
    pub args: String,
    /// What the program reads before anything that is typed.
    pub input: String,
    pub input_ends: bool,
    pub serial_alu: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_address: Option<u32>,
    pub panes: Vec<PipelineStage>,
    /// How many instructions had run when the debugger paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProjectFile {
    pub name: String,
    pub text: String,
    /// Lines, counted from 1.
    pub breakpoints: Vec<u32>,
}

/// What a pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PipelineStage {
    Tokens,
    Ast,
    Symbols,
    Llvm,
    Passes,
    Graph,
    X86,
    Asm,
    Listing,
    Link,
    Alu,
    Cost,
}

impl Project {
    /// Whether the page can show it. Only a link that was made by hand can fail this.
    pub(super) fn is_whole(&self) -> bool {
        let names: FxHashSet<&str> = self.files.iter().map(|file| file.name.as_str()).collect();
        (self.active_file as usize) < self.files.len()
            && names.len() == self.files.len()
            && match self.panes[..] {
                [_] => true,
                [first, second] => first != second,
                _ => false,
            }
    }
}
