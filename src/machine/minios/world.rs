//! All that a program learns from outside: its input and the date.
//!
//! While recording, both are logged, so that a replay sees what the first run saw. A read waits for a
//! whole line, so it does not matter in what pieces the input arrived.

pub(in crate::machine) struct World {
    input: Vec<u8>,
    /// How many bytes were read and dropped before those in `input`.
    input_start: u64,
    input_closed: bool,
    clock: fn() -> u64,
    /// While recording, each step at which the date was seen to change, with the new date.
    dates: Option<Vec<(u64, u64)>>,
    /// The first step that the log of dates does not cover.
    logged_until: u64,
}

impl World {
    pub fn new(clock: fn() -> u64, recording: bool) -> World {
        let dates = recording.then(Vec::new);
        World {
            input: Vec::new(),
            input_start: 0,
            input_closed: false,
            clock,
            dates,
            logged_until: 0,
        }
    }

    pub fn is_recording(&self) -> bool {
        self.dates.is_some()
    }

    /// Adds input. The program has read everything before `position`.
    pub fn give_input(&mut self, bytes: &[u8], position: u64) {
        let read = self.input_before(position).len();
        if !self.is_recording() && read > self.input.len() / 2 {
            self.input.drain(..read);
            self.input_start = position;
        }
        if !self.input_closed {
            self.input.extend_from_slice(bytes);
        }
    }

    pub fn close_input(&mut self) {
        self.input_closed = true;
    }

    pub fn input_before(&self, position: u64) -> &[u8] {
        &self.input[..(position - self.input_start) as usize]
    }

    /// The rest of the line at `position`, cut to `limit` bytes, unless more of it may still come.
    pub fn line(&self, position: u64, limit: u64) -> Option<&[u8]> {
        let rest = &self.input[(position - self.input_start) as usize..];
        let rest = &rest[..limit.min(rest.len() as u64) as usize];
        match rest.iter().position(|&byte| byte == b'\n') {
            Some(newline) => Some(&rest[..=newline]),
            None => (self.input_closed || rest.len() as u64 == limit).then_some(rest),
        }
    }

    /// Microseconds since 1970, as read at step `steps`.
    pub fn date(&mut self, steps: u64) -> u64 {
        let Some(dates) = &mut self.dates else { return (self.clock)() };
        if steps >= self.logged_until {
            self.logged_until = steps + 1;
            // Whole milliseconds keep the log small when a program waits on the clock.
            let now = (self.clock)() / 1000 * 1000;
            if dates.last().is_none_or(|last| last.1 != now) {
                dates.push((steps, now));
            }
        }
        dates[..dates.partition_point(|entry| entry.0 <= steps)].last().map_or(0, |entry| entry.1)
    }
}
