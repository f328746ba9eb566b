//! MiniOS: it loads a program, and then answers at its ports. `docs/machine.md` lists them.
//!
//! [`MiniOs`] is the part that a snapshot copies. What comes from outside, and has to be the same in
//! a replay, is logged in [`World`].

mod files;
mod float_text;
mod loader;
mod maths;
mod output;
mod precise_maths;
mod world;

pub(super) use loader::load;
pub use output::{Chunk, Stream};
pub(super) use world::World;

use super::fault::{Access, FaultKind};
use super::memory::Memory;
use crate::isa::semantics::UnaryOp;
use files::FileSystem;
use output::Output;
use std::ops::Range;

const CHARACTER: u64 = 0x7FFF_0000;
const NUMBER: u64 = 0x7FFF_0008;
const STRING: u64 = 0x7FFF_0010;
const EXIT: u64 = 0x7FFF_0018;
const CLOCK: u64 = 0x7FFF_0020;
const REQUEST: u64 = 0x7FFF_0028;
pub(super) const PORTS: Range<u64> = CHARACTER..REQUEST + 8;

/// How many arguments each service takes, from service 1 on.
const ARGUMENT_COUNTS: [u64; 17] = [3, 3, 2, 1, 3, 1, 2, 1, 1, 1, 2, 6, 2, 3, 3, 3, 3];

/// Why an instruction could not be completed.
pub(super) enum Interruption {
    /// It needs input, or it needs the controller and was asked for by translated code.
    NotNow,
    Fault(FaultKind),
}

impl From<FaultKind> for Interruption {
    fn from(kind: FaultKind) -> Interruption {
        Interruption::Fault(kind)
    }
}

#[derive(Clone)]
pub(super) struct MiniOs {
    pub output: Output,
    /// How many bytes of input have been read.
    pub input_position: u64,
    pub files: FileSystem,
    pub exit_status: Option<u8>,
}

impl MiniOs {
    pub fn new(files: Vec<(String, Vec<u8>)>) -> MiniOs {
        MiniOs {
            output: Output::default(),
            input_position: 0,
            files: FileSystem::new(files),
            exit_status: None,
        }
    }

    /// Reads a port. `steps` is `None` inside translated code, which cannot tell the step, stop the
    /// machine or have its memory moved.
    pub fn load(
        &mut self,
        port: u64,
        world: &mut World,
        steps: Option<u64>,
    ) -> Result<u64, Interruption> {
        Ok(match port {
            CHARACTER => self.read_line(world, 1)?.first().map_or(u64::MAX, |&byte| byte.into()),
            NUMBER => {
                let line = String::from_utf8_lossy(self.read_line(world, u64::MAX)?);
                line.trim().parse::<i64>().unwrap_or(0) as u64
            }
            CLOCK => world.date(steps.ok_or(Interruption::NotNow)?),
            address => Err(FaultKind::Unmapped { access: Access::Read, address })?,
        })
    }

    pub fn store(
        &mut self,
        port: u64,
        bytes: u8,
        value: u64,
        memory: &mut Memory,
        world: &mut World,
        steps: Option<u64>,
    ) -> Result<(), Interruption> {
        match port {
            CHARACTER => self.output.write(Stream::Stdout, &[value as u8]),
            NUMBER => {
                let number = UnaryOp::SignExtend { bytes }.apply(value) as i64;
                self.output.write(Stream::Stdout, format!("{number}\n").as_bytes());
            }
            STRING => self.output.write(Stream::Stdout, memory.string(value)?),
            EXIT if steps.is_none() => return Err(Interruption::NotNow),
            EXIT => self.exit_status = Some(value as u8),
            REQUEST => {
                let result = self.request(value, memory, world, steps)?;
                memory.store(value, 8, result)?;
            }
            address => Err(FaultKind::Unmapped { access: Access::Write, address })?,
        }
        if world.is_recording() {
            self.output.keep_only_the_end();
        }
        Ok(())
    }

    /// Carries out the request whose words are at `block`, and returns its result.
    fn request(
        &mut self,
        block: u64,
        memory: &mut Memory,
        world: &mut World,
        steps: Option<u64>,
    ) -> Result<u64, Interruption> {
        let number = memory.load(block, 8)?;
        let count = number
            .checked_sub(1)
            .and_then(|index| ARGUMENT_COUNTS.get(usize::try_from(index).ok()?));
        let words =
            memory.write(block, 8 + 8 * count.ok_or(FaultKind::UnknownService { number })?)?;
        let mut arguments = [0; 6];
        for (argument, word) in arguments.iter_mut().zip(&words.as_chunks().0[1..]) {
            *argument = u64::from_le_bytes(*word);
        }
        let files = &mut self.files;
        Ok(match (number, arguments) {
            (1, [descriptor @ (1 | 2), address, length, ..]) => {
                let stream = if descriptor == 1 { Stream::Stdout } else { Stream::Stderr };
                self.output.write(stream, memory.read(address, length)?);
                length
            }
            (1, [descriptor, address, length, ..]) => {
                code(files.write(descriptor, memory.read(address, length)?))
            }
            (2, [0, address, length, ..]) => {
                deliver(self.read_line(world, length)?, address, memory)?
            }
            (2, [descriptor, address, length, ..]) => match files.peek(descriptor, length) {
                Ok(bytes) => {
                    let count = deliver(bytes, address, memory)?;
                    code(files.seek(descriptor, count as i64, 1).map(|_| count))
                }
                Err(error) => code(Err(error)),
            },
            (3, [path, flags, ..]) => code(files.open(memory.string(path)?, flags)),
            (4, [descriptor, ..]) => code(files.close(descriptor)),
            (5, [descriptor, offset, origin, ..]) => {
                code(files.seek(descriptor, offset as i64, origin))
            }
            (6, [path, ..]) => code(files.remove(memory.string(path)?)),
            (7, [old, new, ..]) => code(files.rename(memory.string(old)?, memory.string(new)?)),
            (8 | 10, _) if steps.is_none() => return Err(Interruption::NotNow),
            (8, [bytes, ..]) => memory.grow(bytes).unwrap_or(0),
            (9, [0, ..]) => world.date(steps.ok_or(Interruption::NotNow)?),
            (9, _) => steps.ok_or(Interruption::NotNow)? / 1000,
            (10, [status, ..]) => (*self.exit_status.insert(status as u8)).into(),
            (11, [status, message, ..]) => {
                let message = String::from_utf8_lossy(memory.string(message)?).into_owned();
                Err(FaultKind::Reported { message, exit_status: status as u8 })?
            }
            (12, [bits, conversion, precision, alternate, address, capacity]) => {
                let (value, precision) =
                    (f64::from_bits(bits), usize::try_from(precision as i64).ok());
                let text = float_text::format(value, conversion as u8, precision, alternate != 0);
                text.copy_to(memory.write(address, capacity.min(text.length()))?);
                text.length()
            }
            (13, [string, width, ..]) => {
                let text = memory.read(string, memory.end().saturating_sub(string).max(1))?;
                let parsed = float_text::parse(text, width == 32);
                memory.store(block + 8, 8, parsed.length as u64)?;
                memory.store(block + 16, 8, parsed.out_of_range.into())?;
                parsed.value.to_bits()
            }
            (14, [function, x, y, ..]) => maths::apply(function, x, y).to_bits(),
            (15, [to, from, length, ..]) => memory.copy(to, from, length).map(|()| 0)?,
            (17, [x, y, z, ..]) => {
                libm::fma(f64::from_bits(x), f64::from_bits(y), f64::from_bits(z)).to_bits()
            }
            (_, [to, byte, length, ..]) => {
                memory.write(to, length).map(|bytes| bytes.fill(byte as u8)).map(|()| 0)?
            }
        })
    }

    /// Takes input up to the end of a line, but no more than `limit` bytes.
    fn read_line<'a>(&mut self, world: &'a World, limit: u64) -> Result<&'a [u8], Interruption> {
        let line = world.line(self.input_position, limit).ok_or(Interruption::NotNow)?;
        self.input_position += line.len() as u64;
        Ok(line)
    }
}

fn deliver(bytes: &[u8], address: u64, memory: &mut Memory) -> Result<u64, FaultKind> {
    memory.write(address, bytes.len() as u64)?.copy_from_slice(bytes);
    Ok(bytes.len() as u64)
}

/// A result as the program sees it: minus the error's number on failure.
fn code(result: Result<u64, files::Error>) -> u64 {
    result.unwrap_or_else(|error| (error as u64).wrapping_neg())
}
