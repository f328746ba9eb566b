//! Random assembly programs that never end, and a check that two machines stay in step.
//!
//! A program has loops that can be entered in the middle, jump tables, direct, indirect and recursive
//! calls, returns that skip a frame, port accesses, and two instructions of its own.

use fastrand::Rng;
use landingpad::isa::STANDARD_DESCRIPTION;
use landingpad::machine::{Machine, Status};

const OWN_INSTRUCTIONS: &str = "
I:EXCHANGE c1=.Pr,e=.Pa;op=0xA0;c3=0
S:R[c1] = M64[R[c2] + I]; M64[R[c2] + I] = R[c1] + 1
I:MIX c1=.Pr,c2=.Pr,c3=.Pr;op=0xA1;e=0
S:R[c1] = mulh64(R[c2], R[c3]) ^ addc64(R[c1], R[c3]); if R[c1] < R[c2]: R[c2] = ~R[c1] % (R[c3] | 1)
";

pub fn description() -> String {
    format!("{STANDARD_DESCRIPTION}{OWN_INSTRUCTIONS}")
}

pub const EDGES: [i64; 14] = [
    0,
    1,
    -1,
    2,
    31,
    32,
    63,
    64,
    0x7fff_ffff,
    -0x8000_0000,
    0x8000_0000,
    0xffff_ffff,
    i64::MAX,
    i64::MIN,
];
const FUNCTIONS: usize = 5;
const TESTS: &str = "EQ NE LT LE GT GE LTU LEU GTU GEU";

struct Generator(Rng);

impl Generator {
    fn pick(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.0.usize(..words.len())]
    }

    fn register(&mut self) -> String {
        format!("R{}", self.0.u8(0..9))
    }

    fn operand(&mut self) -> String {
        match self.0.u8(..4) {
            0 => (EDGES[self.0.usize(..EDGES.len())] as i32).to_string(),
            1 => self.0.i32(-300..300).to_string(),
            _ => self.register(),
        }
    }

    /// Sets up a base register, and returns an address.
    fn place(&mut self) -> (String, String) {
        let (index, offset) = (self.register(), self.0.u8(..40));
        match self.0.u8(..5) {
            0 => (String::new(), format!("buffer + {offset}")),
            1 => (String::new(), format!("-{}[FP]", offset + 8)),
            2 => (format!("AND64 R10, {index}, 8191"), "buffer[R10]".into()),
            3 => (
                format!("AND64 R10, {index}, 1023\nINDEX8 R11, R10, R22"),
                format!("{offset}[R11]"),
            ),
            _ => (String::new(), format!("{offset}[R11]")),
        }
    }

    fn statement(&mut self, function: usize) -> String {
        let (to, from, operand, width) =
            (self.register(), self.register(), self.operand(), self.pick("32 64"));
        let (setup, place) = self.place();
        let callee = self.0.usize(function..FUNCTIONS);
        let skip = format!("skip{}", self.0.u64(..));
        match self.0.u8(..40) {
            0..10 => {
                let name = self.pick("ADD SUB MUL AND OR XOR SHL SHR SAR SADDV SSUBV SMULV");
                format!("{name}{width} {to}, {from}, {operand}")
            }
            10..12 => format!("S{}{width} {to}, {from}, {operand}", self.pick(TESTS)),
            12..14 => {
                let name = self.pick("DIV DIVU REM REMU");
                format!(
                    "MOV R10, {operand}\nBEQ32 R10, 0, {skip}\n{name}{width} {to}, {from}, R10\n{skip}:"
                )
            }
            14..18 => {
                let name = self.pick("LOAD8 LOADU8 LOAD16 LOADU16 LOAD32 LOADU32 LOAD64 EXCHANGE");
                format!("{setup}\n{name} {to}, {place}")
            }
            18..22 => format!("{setup}\nSTORE{} {place}, {from}", self.pick("8 16 32 64")),
            22..24 => format!("MOV {to}, {}", EDGES[self.0.usize(..EDGES.len())]),
            24..26 => format!("XOR64 {to}, {from}, R20"),
            // Which of two NaNs comes through is up to the host, so one operand is a number.
            26..29 => {
                let (convert, name) =
                    (self.pick("ITOF UTOF"), self.pick("FADD FSUB FMUL FDIV FSEQ FSNE FSLT FSLE"));
                format!(
                    "{convert}{width} R10, {}\n{name}{width} {to}, {from}, R10",
                    self.register()
                )
            }
            29 => format!("{}{width} {to}, {from}", self.pick("FNEG FABS FSQRT FFLOOR FTOI FTOU")),
            30 => format!(
                "{} {to}, {from}",
                self.pick("SEXT8 SEXT16 SEXT32 ZEXT8 ZEXT16 ZEXT32 FWIDEN FNARROW")
            ),
            31 => format!(
                "{} {to}, {from}, {operand}\n{} {from}",
                self.pick("ADD SUB MUL SHL SHR"),
                self.pick("GETCARRY GETHIGH")
            ),
            32 => format!("SELECT {to}, {from}, {}, {}", self.register(), self.register()),
            33 => format!("MIX {to}, {from}, {}", self.register()),
            34 => format!("PUSH {from}\nPOP {to}"),
            35 => self.pick("PUTC\tR3 PRINT\tR4 GETC\tR5").into(),
            36 => format!(
                "MOV R10, f{callee}\nBLE32 R21, 0, {skip}\nSUB32 R21, R21, 1\nCALL R10\n{skip}:"
            ),
            _ => format!("BLE32 R21, 0, {skip}\nSUB32 R21, R21, 1\nCALL f{callee}\n{skip}:"),
        }
    }

    /// Backward jumps depend on R20, a stream of random bits, so every loop ends.
    fn ending(&mut self, function: usize, block: usize, blocks: usize) -> String {
        let (left, right, width) = (self.register(), self.operand(), self.pick("32 64"));
        let later = format!("b{function}_{}", self.0.usize(block + 1..=blocks));
        let any = format!("b{function}_{}", self.0.usize(..=blocks));
        let roll = "MUL64 R20, R20, 1103515245\nADD64 R20, R20, 12345\nSHR64 R10, R20, 62";
        match self.0.u8(..20) {
            0..5 => format!("B{}{width} {left}, {right}, {later}", self.pick(TESTS)),
            5 => format!(
                "FB{}{width} {left}, {}, {later}",
                self.pick("EQ NE LT LE NLT NLE"),
                self.register()
            ),
            6..8 => format!(
                "{}V{width} {}, {left}, {right}, {later}",
                self.pick("ADD SUB MUL"),
                self.register()
            ),
            8 => format!("{} {later}", self.pick("JUMP BC BNC")),
            9..11 => {
                let table = format!("t{function}_{block}");
                let rows = format!(
                    ".rodata\n{table}: DQ {later}, {any}, b{function}_{}, {later}\n.text",
                    block + 1
                );
                format!("{roll}\nINDEX8 R10, R10, {table}\nLOAD64 R10, [R10]\nJUMP R10\n{rows}")
            }
            11 if function > 0 => format!(
                "{roll}\nBNE64 R10, 0, {later}\nLEAVE\nLOAD64 R10, [FP]\nBEQ64 R10, 0, back\nLEAVE\nRET"
            ),
            12..18 => format!("{roll}\nBGT32 R10, 1, {any}"),
            _ => String::new(),
        }
    }
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let mut lines = vec![
        ".data\ngrow: DQ 8, 9000\n.bss\nbuffer: DR 2100\n.text".to_string(),
        format!("REQUEST grow\nLOAD64 R22, grow\nMOV R11, R22\nMOV R20, {seed}"),
        "again: MOV R21, 12\nCALL f0\nJUMP again\nback: RET".into(),
    ];
    for function in 0..FUNCTIONS {
        let blocks = generator.0.usize(1..14);
        lines.push(format!("f{function}: ENTER 48"));
        for block in 0..blocks {
            lines.push(format!("b{function}_{block}:"));
            for _ in 0..generator.0.usize(..7) {
                lines.push(generator.statement(function));
            }
            lines.push(generator.ending(function, block, blocks));
        }
        lines.push(format!("b{function}_{blocks}: LEAVE\nRET"));
    }
    lines.join("\n")
}

/// Runs up to a step, or to whatever stops the machine first. Returns why, and what it printed.
pub fn run_to(machine: &mut Machine, step: u64) -> (Status, Vec<u8>) {
    let mut printed = Vec::new();
    loop {
        let status = machine.run(step - machine.steps());
        printed.extend(machine.take_output().into_iter().flat_map(|chunk| chunk.bytes));
        if status != Status::Paused || machine.steps() == step {
            return (status, printed);
        }
    }
}

/// Compares the registers, and all writable memory but the depths of the stack.
#[track_caller]
pub fn assert_same_state(first: &Machine, second: &Machine, context: &str) {
    assert_eq!((first.steps(), first.pc()), (second.steps(), second.pc()), "{context}");
    assert_eq!(first.registers(), second.registers(), "{context}, step {}", first.steps());
    let (layout, stack_pointer) = (first.layout(), first.registers()[63]);
    assert_eq!(layout, second.layout(), "{context}");
    let start = stack_pointer.saturating_sub(8192).clamp(layout.stack.start, layout.stack.end);
    let memory = |machine: &Machine| machine.read(start, layout.heap.end - start).unwrap().to_vec();
    assert!(memory(first) == memory(second), "{context}: memory differs at step {}", first.steps());
}

/// Stops both machines at random steps up to `limit`, and compares them each time.
pub fn assert_in_step(
    first: &mut Machine,
    second: &mut Machine,
    limit: u64,
    rng: &mut Rng,
    context: &str,
) {
    while first.steps() < limit {
        let longest = if rng.bool() { limit / 8 } else { 20 };
        let step = first.steps() + rng.u64(1..=longest);
        let outcome = run_to(first, step);
        assert_eq!(outcome, run_to(second, step), "{context}");
        assert_same_state(first, second, context);
        if !matches!(outcome.0, Status::Paused | Status::Breakpoint) {
            return;
        }
    }
}
