//! Builds and runs programs with the host's tools, each in a folder of its own.

use super::{Case, Ran};
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

/// Runs a command to its end with this text as its input.
pub fn capture(command: &mut Command, stdin: &str) -> Ran {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_bytes()).unwrap();
    input.rewind().unwrap();
    let output =
        command.stdin(input).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    Ran {
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        status: output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap()),
    }
}

fn build_and_run(compiler: &str, flags: &[&str], file: &str, text: &str, case: &Case) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), text).unwrap();
    let built = capture(Command::new(compiler).current_dir(&folder).arg(file).args(flags), "");
    assert_eq!(built.status, 0, "{compiler} refused {} as {file}:\n{}", case.name, built.stderr);
    let program = folder.path().join("a.out");
    capture(Command::new(program).current_dir(&folder).args(&case.args), &case.stdin)
}

pub fn run_x86(text: &str, case: &Case) -> Ran {
    build_and_run("gcc", &["-lstdc++", "-lm"], "out.s", text, case)
}

pub fn run_llvm(text: &str, case: &Case) -> Ran {
    build_and_run(
        "clang-19",
        &["-fverify-intermediate-code", "-lstdc++", "-lm"],
        "out.ll",
        text,
        case,
    )
}

/// What gcc makes of the case's source as C.
pub fn oracle_gcc(case: &Case) -> Ran {
    build_and_run("gcc", &["-w", "-lm"], "main.c", &case.source, case)
}

/// What g++ makes of the case's source as C++14, which still has exception specifications.
pub fn oracle_gxx(case: &Case) -> Ran {
    build_and_run("g++", &["-w", "-std=c++14"], "main.cpp", &case.source, case)
}

pub fn oracle_cpython(case: &Case) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.py"), &case.source).unwrap();
    let mut python = Command::new("python3");
    capture(
        python.current_dir(&folder).args(["-X", "utf8", "main.py"]).args(&case.args),
        &case.stdin,
    )
}
