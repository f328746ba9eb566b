//! What the page asks for after each edit: the messages, and the views in its open panes.

use super::boundary::{Boundary, Problem, TextView};
use super::page::{Opened, open};
use super::{Answer, Playground, answer};
use crate::diagnostics::{FileId, Span};
use crate::pipeline::{self, Extent, GraphEdge, Language, View};
use crate::share::{PipelineStage, Project};
use crate::views::{AnnotationKind, SymbolTable};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Compilation {
    ok: bool,
    /// The source file that the views are of.
    file: FileId,
    problems: Vec<Problem>,
    /// The operations that are checked while the program runs.
    runtime_checks: Vec<Span>,
    views: Views,
}

/// A view is missing if no pane shows it, or if errors stopped the pipeline before it.
#[derive(Serialize, Tsify)]
struct Views {
    tokens: Option<TextView>,
    ast: Option<TextView>,
    symbols: Option<Vec<SymbolTable>>,
    llvm: Option<TextView>,
    passes: Option<Vec<PassView>>,
    graph: Option<Vec<FunctionGraph>>,
    x86: Option<TextView>,
    asm: Option<TextView>,
    listing: Option<TextView>,
}

#[derive(Serialize, Tsify)]
struct PassView {
    name: &'static str,
    summary: &'static str,
    ir: TextView,
}

#[derive(Serialize, Tsify)]
struct FunctionGraph {
    name: String,
    blocks: Vec<BlockView>,
    edges: Vec<GraphEdge>,
}

#[derive(Serialize, Tsify)]
struct BlockView {
    label: String,
    body: TextView,
}

/// The other stages link or run the program, and have requests of their own.
fn view_of(stage: PipelineStage) -> Option<View> {
    Some(match stage {
        PipelineStage::Tokens => View::Tokens,
        PipelineStage::Ast => View::Ast,
        PipelineStage::Symbols => View::Symbols,
        PipelineStage::Llvm => View::Llvm,
        PipelineStage::Passes => View::Passes,
        PipelineStage::Graph => View::Graph,
        PipelineStage::X86 => View::X86,
        PipelineStage::Asm => View::Asm,
        PipelineStage::Listing => View::Listing,
        PipelineStage::Link | PipelineStage::Alu | PipelineStage::Cost => return None,
    })
}

#[wasm_bindgen]
impl Playground {
    pub fn compile(&self, project: Ts<Project>) -> Answer<Compilation> {
        let Opened { project, mut sources, file, boundary } = open(project)?;
        let marks = (project.language == Language::Python).then_some(View::Annotations);
        let wanted: Vec<View> =
            project.panes.into_iter().filter_map(view_of).chain(marks).collect();
        let mut outcome = self.compiler.inspect(&mut sources, file, &wanted, Extent::File);
        let annotations = outcome.value.annotations.take().into_iter().flatten();
        let checks = annotations.filter(|it| it.kind == AnnotationKind::RuntimeCheck);
        answer(Compilation {
            ok: outcome.is_ok(),
            file,
            runtime_checks: checks.map(|check| boundary.span(check.span)).collect(),
            problems: boundary.problems(outcome.diagnostics, &sources.files),
            views: convert(outcome.value, &boundary),
        })
    }

    /// A view with the runtime that another compiler needs to build it.
    #[wasm_bindgen(js_name = wholeProgram)]
    pub fn whole_program(
        &self,
        project: Ts<Project>,
        view: Ts<View>,
    ) -> Result<Option<String>, JsError> {
        let (Opened { mut sources, file, .. }, view) = (open(project)?, view.to_rust()?);
        let mut outcome = self.compiler.inspect(&mut sources, file, &[view], Extent::WholeProgram);
        Ok(outcome.value.text(view).map(|mapped| mapped.text))
    }

    /// The innermost note of each kind around a position in the active file.
    #[wasm_bindgen(js_name = annotationsAt)]
    pub fn annotations_at(
        &self,
        project: Ts<Project>,
        position: u32,
    ) -> Result<Vec<String>, JsError> {
        use AnnotationKind::{Environment, RuntimeCheck, Type};
        let Opened { project, mut sources, file, boundary } = open(project)?;
        sources.options.optimize = false;
        let outcome = self.compiler.inspect(&mut sources, file, &[View::Annotations], Extent::File);
        let point = Span { file: FileId(project.active_file), start: position, end: position + 1 };
        let mut around = outcome.value.annotations.unwrap_or_default();
        around.retain(|it| boundary.span(it.span).contains(point));
        let innermost = |kind| {
            let of_kind = around.iter().filter(|it| it.kind == kind);
            of_kind.min_by_key(|it| it.span.range().len()).map(|it| it.text.clone())
        };
        Ok([Type, RuntimeCheck, Environment].into_iter().filter_map(innermost).collect())
    }
}

fn convert(mut views: pipeline::Views, boundary: &Boundary) -> Views {
    for table in views.symbols.iter_mut().flatten() {
        boundary.convert(&mut table.span);
        table.symbols.iter_mut().for_each(|symbol| boundary.convert(&mut symbol.span));
    }
    let text = |mapped| boundary.text(mapped);
    let pass =
        |it: pipeline::PassView| PassView { name: it.name, summary: it.summary, ir: text(it.text) };
    let block =
        |it: pipeline::GraphBlock| BlockView { label: it.label, body: text(it.instructions) };
    let graph = |it: pipeline::FunctionGraph| FunctionGraph {
        name: it.name,
        blocks: it.blocks.into_iter().map(block).collect(),
        edges: it.edges,
    };
    Views {
        tokens: views.tokens.map(text),
        ast: views.ast.map(text),
        symbols: views.symbols,
        llvm: views.llvm.map(text),
        passes: views.passes.map(|passes| passes.into_iter().map(pass).collect()),
        graph: views.graph.map(|graphs| graphs.into_iter().map(graph).collect()),
        x86: views.x86.map(text),
        asm: views.asm.map(text),
        listing: views.listing.map(text),
    }
}
