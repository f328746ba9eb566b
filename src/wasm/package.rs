//! What the npm package calls. It behaves as the command line does: views are whole programs, and
//! places are lines and columns.

use super::boundary::Boundary;
use super::session::machine_options;
use super::{Answer, Playground, Session, answer};
use crate::diagnostics::{FileId, Report, render};
use crate::ir::Scheme;
use crate::machine;
use crate::pipeline::{Extent, Language, Options, Project, Purpose, View};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    source: String,
    language: Language,
    #[tsify(optional)]
    exceptions: Option<Scheme>,
    optimize: bool,
    files: Vec<(String, Bytes)>,
    views: Vec<View>,
    stdin: Bytes,
    args: Vec<String>,
    #[tsify(optional)]
    max_steps: Option<u64>,
}

#[derive(Deserialize, Tsify)]
struct Bytes(
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    Uint8Array,
);

#[derive(Serialize, Tsify)]
pub struct Emitted {
    ok: bool,
    diagnostics: Vec<Report>,
    views: Vec<(View, String)>,
}

impl Request {
    fn project(&self) -> Project {
        let options = Options { scheme: self.exceptions, optimize: self.optimize };
        let mut project = Project::single(self.language, &self.source, options);
        for (name, bytes) in &self.files {
            project.add(name, &String::from_utf8_lossy(&bytes.0.to_vec()), Purpose::of(name));
        }
        project
    }
}

#[wasm_bindgen]
impl Playground {
    /// What must be supplied before a request is emitted, if it has views, or else launched.
    #[wasm_bindgen(js_name = partsForRequest)]
    pub fn parts_for_request(&self, request: Ts<Request>) -> Result<Vec<String>, JsError> {
        let request = request.to_rust()?;
        let extent = if request.views.is_empty() { Extent::File } else { Extent::WholeProgram };
        Ok(self.compiler.missing_parts(&request.project(), extent))
    }

    pub fn emit(&self, request: Ts<Request>) -> Answer<Emitted> {
        let request = request.to_rust()?;
        let mut project = request.project();
        let mut outcome =
            self.compiler.inspect(&mut project, FileId(0), &request.views, Extent::WholeProgram);
        let ok = outcome.is_ok();
        let views =
            request.views.iter().filter_map(|&view| Some((view, outcome.value.text(view)?.text)));
        let diagnostics = outcome.diagnostics.iter().map(|it| Report::new(it, &project.files));
        answer(Emitted { ok, views: views.collect(), diagnostics: diagnostics.collect() })
    }

    /// Builds a program and loads it with all of its input. Throws the errors, as text, if that fails.
    pub fn launch(&self, request: Ts<Request>) -> Result<Session, JsValue> {
        let request = request.to_rust().map_err(JsError::from)?;
        let mut project = request.project();
        let arguments = [project.files[FileId(0)].name.clone()].into_iter().chain(request.args);
        let files = request.files.into_iter().map(|(name, bytes)| (name, bytes.0.to_vec()));
        let options =
            machine::Options { files: files.collect(), ..machine_options(arguments.collect()) };
        let loaded = self.build_and_load(&mut project, options);
        let (program, mut machine) =
            loaded.map_err(|errors| render(&errors, &project.files, false))?;
        machine.give_input(&request.stdin.0.to_vec());
        machine.close_input();
        let mut session = Session::new(program, machine, Boundary::default(), false);
        session.step_limit = request.max_steps.unwrap_or(u64::MAX);
        Ok(session)
    }
}
