use super::*;
use landingpad::diagnostics::FileId;
use landingpad::isa::DecodeError;
use landingpad::toolchain::help_for;

fn errors(description: &str) -> String {
    let mut files = Files::default();
    let file = files.add("test.isa", description);
    summary(&files, &Isa::load(description, file).unwrap_err())
}

#[test]
fn the_classic_lines_load_and_encode_add() {
    for isa in [load(CLASSIC), Isa::standard()] {
        assert_eq!(words(&isa, "ADD R1,R2,R3\n add r1 , r2 , r3"), [0x0C20_4000; 2]);
    }
}

#[test]
fn an_open_run_stops_at_its_fields_width() {
    let isa = load(CLASSIC);
    assert_eq!(words(&isa, "ADD R0,R0,R63"), [0xFC00_0000]);
    assert_has(
        &try_assemble(&isa, "ADD R0,R0,R64").unwrap_err(),
        "`R64` expected one of R0, R1, … R63",
    );
}

#[test]
fn decoding_gives_the_rule_its_variables_and_its_constants() {
    let isa = Isa::standard();
    let code = bytes(&isa, "BLT32 R7, -5, 64");
    let decoded = isa.decode(&code).unwrap();
    let rule = &isa[decoded.rule];
    let value = |name| decoded.values[rule.variables.iter().position(|it| it == name).unwrap()];
    assert_eq!((rule.mnemonic.as_str(), decoded.length), ("BLT32", 12));
    assert_eq!([value("c2"), value("k"), value("size"), value("e"), value("c3")], [7, 1, 1, 3, 0]);
    assert_eq!(decoded.constants, [-5, 64]);
    assert_eq!(isa.decode(&code[..11]), Err(DecodeError::Truncated));
    assert_eq!(isa.decode(&[0xFF; 12]), Err(DecodeError::Unknown));
}

#[test]
fn a_copied_operand_fills_both_fields_and_must_agree_when_decoded() {
    let isa = load(&format!("{CLASSIC}I:TWICE c1=.Pr;op=1;e=0;c2=c1;c3=0"));
    assert_eq!(words(&isa, "TWICE R3"), [3 << 20 | 3 << 14 | 1]);
    assert_eq!(isa.decode(&(2_u32 << 20 | 3 << 14 | 1).to_le_bytes()), Err(DecodeError::Unknown));
}

#[test]
fn syntax_is_free_form() {
    let isa = load(
        "FI:op,4;a,4;b,4;n,4
         Pr:%a;%b|%base;%c
         Pop:inc;dec
         I:op=.Pop a=.Pr;b=0;n=0
         I:a=.Pr = b=.Pr + n=.C;op=2
         I:load a=.Pr,(n=.C + b=.Pr);op=3
         I:get a=.Pr,[b=.Pr:n=.C];op=4",
    );
    let code = bytes(&isa, "DEC %c\n%b = %c + 2*3\nload %a, ((1+2) + %base)\nget %c,[%b:9]");
    assert_eq!(code, [0x00, 0x12, 0x26, 0x21, 0x13, 0x30, 0x19, 0x42]);
}

#[test]
fn mistakes_are_located() {
    let cases = [
        (
            "I:X c1=.Pr;op=1;e=0;c2=0",
            "`c3` has no value [5: `I:X c1=.Pr;op=1;e=0;c2=0` in this instruction] [1: `c3` needed here] (add `;c3=0`)",
        ),
        ("I:X;op=256;e=0;c1=0;c2=0;c3=0", "256 does not fit in the 8 bits of `op` [5: `op`"),
        ("Pa:x=.Pb\nPb:y=.Pa\nI:X e=.Pa;op=1", "pattern `a` contains itself [6: `a`"),
        (
            "I:X c1=.Pr;op=0;e=0;c2=0;c3=0",
            "the same encoding [5: `I:X c1=.Pr;op=0;e=0;c2=0;c3=0` `X c1` is encoded] [4:",
        ),
        ("I:X c1=.Prr;op=1", "there is no line `Prr` [5: `rr` used here] (did you mean `.Pr`?)"),
        ("I:X c1=.Pm;op=1;e=0;c2=0;c3=0", "`regop` is not stored in the instruction word"),
        ("I:X c1=.Pr;op=1;e=0;c2=0;c3=0;c1=2", "`c1` is set twice"),
        ("I:X .I=.C,.I=.O;op=1", "`.I` is set twice"),
        ("I:X;op=e;e=op;c1=0;c2=0;c3=0", "is defined in terms of itself"),
        ("Fw:a,4;b,4\nI:X;op=1;e=.Fw;a=0;b=0;c1=0;c2=0;c3=0", "`Fw` does not fit in `e`"),
        (
            "Pq:Q0;Q1;...;Q64\nI:X c1=.Pq;op=1;e=0;c2=0;c3=0",
            "64 does not fit in the 6 bits of `c1`",
        ),
        ("Pr:A;B", "`r` is defined twice"),
        ("Pq:A;a", "`a` is in this pattern twice"),
        ("Pq:A;...", "`...` continues nothing"),
        ("Fw:a,60;b,5", "bad field width [5: `5`"),
        ("Q:what", "unknown kind of line"),
        ("I:X c1=.Pr\u{a0};op=1", "no-break space"),
        ("S:R[c1] = R[c9]", "[5: `c9`"),
    ];
    for (lines, expected) in cases {
        assert_has(&errors(&format!("{CLASSIC}{lines}")), expected);
    }
    assert_has(&errors(""), "the instruction word is not described");
    assert_has(&errors("FI:a,7"), "not a whole number of bytes");
    assert_has(&errors("FI:a,8\nS:trap"), "this `S` line has no instruction");
}

#[test]
fn descriptions_that_explode_are_refused() {
    let patterns: String =
        (0..30).map(|n| format!("Pp{n}:a{n}=.Pp{0};-a{n}=.Pp{0}\n", n + 1)).collect();
    let doubling = format!("FI:op,8\n{patterns}Pp30:x\nI:X op=.Pp0");
    assert_has(&errors(&doubling), "a description may have 4096 forms");
    let rules = |count| {
        (0..count).fold("FI:op,16\n".to_owned(), |text, n| text + &format!("I:X{n};op={n}\n"))
    };
    assert_eq!(load(&rules(4096)).rules().len(), 4096);
    assert_has(&errors(&rules(50_000)), "the limit is 4096");
    assert_has(
        &errors(&format!("FI:op,8\nPr:{}0;...", "R".repeat(1 << 20))),
        "the limit is 64 bytes",
    );
    assert_has(&errors("FI:op,8\nPr:R0;R1;...;R4000000000"), "the limit is 1024");
    assert_has(&errors(&"#\n".repeat(2 << 20)), "the limit is 2 MB");
}

#[test]
fn damaged_descriptions_never_panic() {
    let original =
        format!("{CLASSIC}Fa:m,2;regop,6\nI:LD c1=.Pr,m=.Pm;e=0;c2=c1;c3=1;op=.Fa\nS:R[c1] = I");
    let mut random = fastrand::Rng::with_seed(1);
    let loads = |_: &u32| Isa::load(&mutate(&mut random, &original), FileId(0)).is_ok();
    let loaded = (0..5000).filter(loads).count();
    assert!(loaded < 5000);
}

#[test]
fn help_covers_mnemonics_and_registers() {
    let isa = Isa::standard();
    let help = isa.help("load64");
    assert_eq!(help[0].usages, ["LOAD64 c1, address", "LOAD64 c1, [c2]", "LOAD64 c1, address[c2]"]);
    assert_eq!(help[0].summary, "Reads 8 bytes.");
    assert_eq!(isa.help("r62")[0].usages, ["FP"]);
    assert_eq!(isa.help("banana"), []);
    assert_eq!(help_for(&isa, "dr")[0].usages, ["DR count"]);
    assert_eq!(help_for(&isa, "load64"), help);
    assert!(isa.reference().iter().all(|help| !help.summary.is_empty() && !help.group.is_empty()));
}

/// Run with `INSTA_UPDATE=always` to write the page again.
#[test]
fn the_instruction_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/instructions.md");
    let page = std::fs::read_to_string(path).unwrap();
    let introduction = page.split("\n## ").next().unwrap();
    let expected = introduction.to_owned() + &Isa::standard().reference_markdown();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, &expected).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == expected, "docs/instructions.md is stale");
}
