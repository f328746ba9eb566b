//! Runs every program in `tests/cases` and compares it with the files beside it: `.out`, `.in`,
//! `.args`, `.exit` (a status, or `fail`) and `.err` (lines that standard error must contain).
//!
//! Each runs on the virtual CPU under both schemes at both levels. Native builds are slow, so
//! outside the acceptance folders each program takes its turn at one of the eight native
//! combinations, unless `LANDINGPAD_EXHAUSTIVE` is set.

use crate::harness::{ALL_OPTIONS, Case, Ran, Target};
use landingpad::pipeline::Purpose;
use std::fs;
use std::path::{Path, PathBuf};

const ACCEPTANCE_FOLDERS: [&str; 4] = ["cmm", "c-exceptions", "python", "python-errors"];

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

fn beside(path: &Path, extension: &str) -> String {
    fs::read_to_string(path.with_extension(extension)).unwrap_or_default()
}

fn load(path: &Path) -> Option<Case> {
    let name = path.file_name()?.to_str()?.to_owned();
    let Purpose::Source(language) = Purpose::of(&name) else { return None };
    let args = beside(path, "args").split_whitespace().map(str::to_owned).collect();
    Some(Case {
        name,
        language,
        source: fs::read_to_string(path).unwrap(),
        stdin: beside(path, "in"),
        args,
    })
}

fn mismatch(path: &Path, ran: &Ran) -> Option<String> {
    let has_right_status = match beside(path, "exit").trim() {
        "fail" => (1..128).contains(&ran.status),
        "" => ran.status == 0,
        status => ran.status.to_string() == status,
    };
    if !has_right_status {
        return Some(format!("status {}: {}", ran.status, ran.stderr));
    }
    let expected = beside(path, "out");
    if ran.stdout != expected {
        let differing =
            ran.stdout.lines().zip(expected.lines()).find(|(got, wanted)| got != wanted);
        return Some(format!("wrong output; first (got, wanted): {differing:?}"));
    }
    let errors = beside(path, "err");
    let missing = errors.lines().find(|line| !ran.stderr.contains(line))?;
    Some(format!("standard error lacks {missing:?}: {}", ran.stderr))
}

/// Python's folders have names that start with `python`.
#[derive(PartialEq)]
enum Family {
    C,
    Python,
}

fn check(family: Family, target: Target) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let is_exhaustive =
        target == Target::Vcpu || std::env::var_os("LANDINGPAD_EXHAUSTIVE").is_some();
    let (mut runs, mut failures) = (0, Vec::new());
    for folder in sorted_entries(&root) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        if name.starts_with("python") != (family == Family::Python) {
            continue;
        }
        let cases =
            sorted_entries(&folder).into_iter().filter_map(|path| Some((load(&path)?, path)));
        for (index, (case, path)) in cases.enumerate() {
            let turn = (index % 2 == usize::from(target == Target::Clang)).then_some(index / 2 % 4);
            for (combination, options) in ALL_OPTIONS.into_iter().enumerate() {
                if is_exhaustive || ACCEPTANCE_FOLDERS.contains(&name) || turn == Some(combination)
                {
                    runs += 1;
                    let why = mismatch(&path, &case.run(target, options));
                    failures
                        .extend(why.map(|why| format!("{name}/{} {options:?}: {why}", case.name)));
                }
            }
        }
    }
    assert!(runs > 0, "no cases were found");
    assert!(
        failures.is_empty(),
        "{} of {runs} runs failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn c_on_the_virtual_cpu() {
    check(Family::C, Target::Vcpu);
}

#[test]
fn c_through_gcc() {
    check(Family::C, Target::Gcc);
}

#[test]
fn c_through_clang() {
    check(Family::C, Target::Clang);
}

#[test]
fn python_on_the_virtual_cpu() {
    check(Family::Python, Target::Vcpu);
}

#[test]
fn python_through_gcc() {
    check(Family::Python, Target::Gcc);
}

#[test]
fn python_through_clang() {
    check(Family::Python, Target::Clang);
}
