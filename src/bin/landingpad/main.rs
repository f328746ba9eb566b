//! The command line: a thin shell that reads files, calls the pipeline and prints.

// Cargo also builds this beside the wasm tests, where it is empty.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod arguments;
mod failure;
mod inputs;
mod simulate;

use arguments::{Arguments, Command};
use clap::Parser;
use failure::{Failure, print, print_diagnostics, reported};
use inputs::Inputs;
use landingpad::diagnostics::{Diagnostic, FileId, Report, has_errors};
use landingpad::isa::STANDARD_DESCRIPTION;
use landingpad::pipeline::{Compiler, Extent, Project, Purpose, View};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

fn main() -> ExitCode {
    ExitCode::from(execute(Arguments::parse()).unwrap_or_else(|Failure(status)| status))
}

fn execute(Arguments { command, compiling, running }: Arguments) -> Result<u8, Failure> {
    let compiler = Compiler::default();
    let load = |files: &[PathBuf]| inputs::load(files, &compiling);
    match command {
        Command::Run { files, args } => {
            let Inputs { mut project, objects, binary } = load(&files)?;
            let (isa, binary) = match binary {
                Some(binary) => {
                    (reported(compiler.isa(&mut project), &project.files)?, Rc::new(binary))
                }
                None => {
                    let program = reported(compiler.build(&mut project, &objects), &project.files)?;
                    (program.isa, program.binary)
                }
            };
            binary.check_isa(&isa)?;
            let args = [files[0].to_string_lossy().into_owned()].into_iter().chain(args).collect();
            return simulate::simulate(isa, binary, &project.files, args, &running);
        }
        Command::Emit { view, files } => emit(&compiler, sources_only(load(&files)?)?, view)?,
        Command::Check { files, json } => check(&compiler, sources_only(load(&files)?)?, json)?,
        Command::Build { files, output, object_only } => {
            refuse_to_overwrite_source(&output)?;
            let bytes = build(&compiler, load(&files)?, object_only)?;
            std::fs::write(&output, bytes)
                .map_err(|error| Failure::file("write", &output, error))?;
        }
        Command::Isa => print(STANDARD_DESCRIPTION)?,
    }
    Ok(0)
}

fn sources_only(inputs: Inputs) -> Result<Project, Failure> {
    if inputs.binary.is_some() || !inputs.objects.is_empty() {
        return Err(Failure::usage("this command takes source files, not objects or binaries", ""));
    }
    Ok(inputs.project)
}

fn emit(compiler: &Compiler, mut project: Project, view: View) -> Result<(), Failure> {
    let mut outcome = compiler.inspect(&mut project, FileId(0), &[view], Extent::WholeProgram);
    print_diagnostics(&outcome.diagnostics, &project.files);
    let text = outcome.value.text(view);
    print(text.as_ref().map_or("", |it| &it.text))?;
    match text {
        _ if !outcome.is_ok() => Err(Failure::COMPILING),
        Some(_) => Ok(()),
        None => Err(Failure::usage(
            format!("{} has no such view", project.files[FileId(0)].name),
            "assembly has only `asm` and `listing`, and a header has none of its own",
        )),
    }
}

fn check(compiler: &Compiler, mut project: Project, json: bool) -> Result<(), Failure> {
    project.options.optimize = false;
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    for file in project.files.iter().map(|entry| entry.0).collect::<Vec<_>>() {
        let mut found = compiler.inspect(&mut project, file, &[], Extent::File).diagnostics;
        // Files that share a header or a description would repeat its messages.
        found.retain(|diagnostic| !diagnostics.contains(diagnostic));
        diagnostics.append(&mut found);
    }
    if json {
        let reports: Vec<_> =
            diagnostics.iter().map(|it| Report::new(it, &project.files)).collect();
        print(&format!("{:#}\n", serde_json::json!(reports)))?;
    } else {
        print_diagnostics(&diagnostics, &project.files);
    }
    if has_errors(&diagnostics) { Err(Failure::COMPILING) } else { Ok(()) }
}

fn build(compiler: &Compiler, inputs: Inputs, object_only: bool) -> Result<Vec<u8>, Failure> {
    if inputs.binary.is_some() {
        return Err(Failure::usage("that file is already a binary", ""));
    }
    if !object_only {
        let Inputs { mut project, objects, .. } = inputs;
        return Ok(reported(compiler.build(&mut project, &objects), &project.files)?
            .binary
            .to_bytes());
    }
    let mut project = sources_only(inputs)?;
    if project.sources().len() != 1 {
        return Err(Failure::usage("-c takes exactly one source file", ""));
    }
    let outcome = compiler.compile(&mut project);
    Ok(reported(outcome, &project.files)?[0].object.to_bytes())
}

/// `build -o main.c` is a slip that would destroy someone's work.
fn refuse_to_overwrite_source(output: &Path) -> Result<(), Failure> {
    let name = output.to_string_lossy();
    if Purpose::of(&name) == Purpose::Data {
        return Ok(());
    }
    Err(Failure::usage(
        format!("{name} is the name of a source file"),
        "choose another name after -o",
    ))
}
