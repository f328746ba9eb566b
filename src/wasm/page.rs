//! The page's project as the pipeline's, and the requests that the page makes now and then: links,
//! help, the workshop's details, and the cost of a run.

use super::boundary::{Boundary, Problem};
use super::session::machine_options;
use super::{Answer, Playground, Session, answer};
use crate::diagnostics::{FileId, limits};
use crate::isa::semantics::BinaryOp;
use crate::isa::{Help, STANDARD_DESCRIPTION};
use crate::machine::{self, Alu, DEFAULT_LOAD_ADDRESS, Machine, Status, serial};
use crate::pipeline::{self, Extent, Language, Program, Purpose, Stats, View};
use crate::share::{self, Project};
use crate::toolchain::workshop::{self, LineView, LinkView};
use crate::toolchain::{Source, help_for};
use js_sys::JSON;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// How far a program is run to find its cost. The page asks again after each edit.
const COST_STEPS: u64 = 20_000_000;

pub(super) struct Opened {
    pub project: Project,
    pub sources: pipeline::Project,
    /// The active file if it is a source, and otherwise the main one.
    pub file: FileId,
    pub boundary: Boundary,
}

pub(super) fn open(project: Ts<Project>) -> Result<Opened, JsError> {
    let project = project.to_rust()?;
    let options = pipeline::Options { scheme: project.exceptions, optimize: project.optimize };
    let mut sources = pipeline::Project::new(options);
    // C-- is often kept in files that end in `.c`.
    let dialect = (project.language == Language::Cmm).then_some(Language::Cmm);
    for (index, file) in project.files.iter().enumerate() {
        let purpose = match index {
            0 => Purpose::Source(project.language),
            _ => Purpose::of(&file.name).with_language(dialect),
        };
        sources.add(&file.name, &file.text, purpose);
    }
    let active = FileId(project.active_file);
    let file =
        if matches!(sources.purpose(active), Purpose::Source(_)) { active } else { FileId(0) };
    Ok(Opened { boundary: Boundary::new(&project, &sources.files), project, sources, file })
}

/// The result of a request that needs the whole program to build.
#[derive(Serialize, Tsify)]
#[serde(untagged)]
enum Built<T> {
    Done { value: T },
    Failed { problems: Vec<Problem> },
}

#[derive(Serialize, Tsify)]
pub struct Linking(Built<LinkView>);

#[derive(Serialize, Tsify)]
pub struct Costing(Built<Cost>);

#[derive(Serialize, Tsify)]
struct Cost {
    stats: Stats,
    /// False if the program was still running at the limit.
    complete: bool,
}

#[derive(Serialize, Tsify)]
pub struct AluTrace {
    /// In decimal. There is none for a division by zero.
    result: Option<String>,
    #[tsify(type = "AluStep[]")]
    steps: Vec<serial::Step>,
}

#[wasm_bindgen]
impl Playground {
    /// What must be supplied before a project is built, or before it is printed whole.
    #[wasm_bindgen(js_name = partsFor)]
    pub fn parts_for(&self, project: Ts<Project>, whole: bool) -> Result<Vec<String>, JsError> {
        let extent = if whole { Extent::WholeProgram } else { Extent::File };
        Ok(self.compiler.missing_parts(&open(project)?.sources, extent))
    }

    /// Builds a project and loads it. Throws the problems if that fails.
    pub fn start(
        &self,
        project: Ts<Project>,
        args: Vec<String>,
        debugs: bool,
    ) -> Result<Session, JsValue> {
        let mut opened = open(project)?;
        match self
            .load(&mut opened, machine::Options { recording: debugs, ..machine_options(args) })
        {
            Ok((program, machine)) => Ok(Session::new(program, machine, opened.boundary, debugs)),
            Err(problems) => Err(serde_wasm_bindgen::to_value(&problems)?),
        }
    }

    pub fn cost(&self, project: Ts<Project>, args: Vec<String>) -> Answer<Costing> {
        let mut opened = open(project)?;
        opened.project.serial_alu = false;
        let options = machine::Options { counting: true, ..machine_options(args) };
        answer(Costing(built(self.load(&mut opened, options).map(|(program, mut machine)| {
            let complete = machine.run_to_end(&[], Some(COST_STEPS)).status != Status::Paused;
            Cost { stats: Stats::new(&program.binary, machine.executions()), complete }
        }))))
    }

    #[wasm_bindgen(js_name = explainLink)]
    pub fn explain_link(&self, project: Ts<Project>) -> Answer<Linking> {
        let loaded = self.load(&mut open(project)?, machine::Options::default());
        answer(Linking(built(loaded.map(|(program, machine)| {
            let objects: Vec<_> = program.units.iter().map(|unit| &unit.object).collect();
            workshop::explain_link(&objects, &program.binary, machine.load_address() as u32)
        }))))
    }

    /// Explains a line of the listing, counted from 1.
    #[wasm_bindgen(js_name = explainLine)]
    pub fn explain_line(
        &self,
        project: Ts<Project>,
        line: u32,
    ) -> Result<Option<Ts<LineView>>, JsError> {
        let Opened { mut sources, file, .. } = open(project)?;
        let isa = self.compiler.isa(&mut sources).value;
        let assembly =
            self.compiler.inspect(&mut sources, file, &[View::Asm], Extent::File).value.asm;
        let explained = isa.zip(assembly).and_then(|(isa, text)| {
            let source = Source::Generated { name: "", text: &text, frameless: &[], inlined: &[] };
            workshop::explain_line(&isa, &sources.files, source, line)
        });
        explained.map(answer).transpose()
    }

    /// What the project's instruction set says of a mnemonic, a register or a directive.
    pub fn help(&self, project: Ts<Project>, word: &str) -> Result<Vec<Ts<Help>>, JsError> {
        let isa = self.compiler.isa(&mut open(project)?.sources).value;
        isa.iter().flat_map(|isa| help_for(isa, word)).map(answer).collect()
    }

    fn load(
        &self,
        opened: &mut Opened,
        options: machine::Options,
    ) -> Result<(Program, Machine), Vec<Problem>> {
        let Opened { project, sources, boundary, .. } = opened;
        let files = project.files.iter().map(|file| (file.name.clone(), file.text.clone().into()));
        let options = machine::Options {
            files: files.collect(),
            load_address: project.load_address.map_or(DEFAULT_LOAD_ADDRESS, u64::from),
            alu: if project.serial_alu { Alu::Serial } else { Alu::Fast },
            ..options
        };
        let loaded = self.build_and_load(sources, options);
        let (program, mut machine) =
            loaded.map_err(|errors| boundary.problems(errors, &sources.files))?;
        machine.give_input(project.input.as_bytes());
        if project.input_ends {
            machine.close_input();
        }
        Ok((program, machine))
    }
}

fn built<T>(result: Result<T, Vec<Problem>>) -> Built<T> {
    result.map_or_else(|problems| Built::Failed { problems }, |value| Built::Done { value })
}

/// The serial ALU's work on an operation such as `add32`.
#[wasm_bindgen(js_name = traceAlu)]
pub fn trace_alu(operation: &str, left: u64, right: u64) -> Answer<AluTrace> {
    let operation = BinaryOp::named(operation).ok_or_else(|| JsError::new("unknown operation"))?;
    let serial::Trace { result, steps } = serial::trace(operation, left, right);
    answer(AluTrace { result: result.map(|result| result.to_string()), steps })
}

#[wasm_bindgen(js_name = standardIsa)]
pub fn standard_isa() -> String {
    STANDARD_DESCRIPTION.to_owned()
}

#[wasm_bindgen(js_name = fileLimit)]
pub fn file_limit() -> usize {
    limits::SOURCE_BYTES
}

/// Throws a sentence for the user if the project is too large.
#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(project: Ts<Project>) -> Result<String, JsValue> {
    let project = project.to_rust().map_err(JsError::from)?;
    share::encode(&project).map_err(|error| error.to_string().into())
}

/// Throws a sentence for the user if the link does not open.
#[wasm_bindgen(js_name = decodeLink)]
pub fn decode_link(fragment: &str) -> Result<Ts<Project>, JsValue> {
    // JavaScript's parser costs no download.
    let parse = |json: &str| Ts::<Project>::new_unchecked(JSON::parse(json).ok()?).to_rust().ok();
    Ok(answer(share::decode_with(fragment, parse).map_err(|error| error.to_string())?)?)
}
