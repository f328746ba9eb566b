//! Runs a binary on the machine, with the process's own standard streams as its console.

use crate::arguments::{AluChoice, Running};
use crate::failure::{Failure, wants_colour};
use landingpad::diagnostics::{Files, limits};
use landingpad::isa::Isa;
use landingpad::machine::{Alu, DEFAULT_LOAD_ADDRESS, Machine, Options, Status, Stream};
use landingpad::pipeline::Stats;
use landingpad::toolchain::Binary;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

/// Short enough that output appears as it is printed.
const STEPS_BETWEEN_FLUSHES: u64 = 5_000_000;
const STEP_LIMIT_STATUS: u8 = 124;
/// What a shell reports for a program that wrote to a closed pipe.
const CLOSED_OUTPUT_STATUS: u8 = 141;

pub fn simulate(
    isa: Rc<Isa>,
    binary: Rc<Binary>,
    files: &Files,
    arguments: Vec<String>,
    running: &Running,
) -> Result<u8, Failure> {
    let options = Options {
        arguments,
        files: data_files(running)?,
        load_address: running.load_address.unwrap_or(DEFAULT_LOAD_ADDRESS),
        alu: if running.alu == AluChoice::Serial { Alu::Serial } else { Alu::Fast },
        counting: running.stats,
        clock: || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64,
        ..Options::default()
    };
    let mut machine = Machine::new(isa, binary, options)?;
    let status = drive(&mut machine, files, running.max_steps.unwrap_or(u64::MAX));
    if running.stats {
        let _ = write!(io::stderr(), "{}", Stats::new(machine.binary(), machine.executions()));
    }
    status.or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(CLOSED_OUTPUT_STATUS),
        _ => Err(Failure::file("use", Path::new("the console"), error)),
    })
}

fn drive(machine: &mut Machine, files: &Files, max_steps: u64) -> io::Result<u8> {
    let (mut stdin, mut stdout, mut stderr) =
        (io::stdin().lock(), io::stdout().lock(), io::stderr());
    loop {
        let status = machine.run((max_steps - machine.steps()).min(STEPS_BETWEEN_FLUSHES));
        for chunk in machine.take_output() {
            let stream: &mut dyn Write =
                if chunk.stream == Stream::Stdout { &mut stdout } else { &mut stderr };
            stream.write_all(&chunk.bytes)?;
            stream.flush()?;
        }
        match status {
            Status::Finished(status) => return Ok(status),
            Status::Faulted(fault) => {
                stderr.write_all(fault.report(files, wants_colour()).as_bytes())?;
                return Ok(fault.exit_status());
            }
            Status::WaitingForInput => match stdin.fill_buf()? {
                [] => machine.close_input(),
                bytes => {
                    machine.give_input(bytes);
                    let length = bytes.len();
                    stdin.consume(length);
                }
            },
            _ if machine.steps() >= max_steps => {
                writeln!(stderr, "stopped at the step limit of {max_steps} instructions")?;
                return Ok(STEP_LIMIT_STATUS);
            }
            Status::Paused | Status::Breakpoint => {}
        }
    }
}

/// The guest finds each file by the path that was given, and also by its last part.
fn data_files(running: &Running) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let mut files = Vec::new();
    for path in &running.data_files {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::GUEST_MEMORY_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::file("read", path, error))?;
        if bytes.len() as u64 > limits::GUEST_MEMORY_BYTES {
            let megabytes = limits::GUEST_MEMORY_BYTES >> 20;
            return Err(Failure::usage(
                format!("{} is past the limit of {megabytes} MB", path.display()),
                "",
            ));
        }
        let short_name =
            path.file_name().filter(|&name| !running.data_files.iter().any(|it| it == name));
        files.extend(short_name.map(|name| (name.to_string_lossy().into_owned(), bytes.clone())));
        files.push((path.to_string_lossy().into_owned(), bytes));
    }
    Ok(files)
}
