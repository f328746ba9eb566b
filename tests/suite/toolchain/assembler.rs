use super::*;
use landingpad::diagnostics::{Origin, Role, Span};
use landingpad::toolchain::{Definition, link, spell};
use landingpad::views::MappedText;

fn value(expression: &str) -> i64 {
    let data = bytes(&Isa::standard(), &format!(".data\nDQ {expression}"));
    i64::from_le_bytes(data.try_into().unwrap())
}

#[test]
fn expressions_follow_c() {
    assert_eq!(value("1 + 2 * 3 + 4"), 11);
    assert_eq!(value("10 - 3 - 2"), 5);
    assert_eq!(value("-7 / 2 * 10 + -7 % 2"), -31);
    assert_eq!(value("1 << 2 + 1 | 1 ^ 3 & 6"), 11);
    assert_eq!(value("~(0b11 + 0x1e) * -(+2)"), 68);
    assert_eq!(value("'é' + '\\n' + ';' + 1_000"), 233 + 10 + 59 + 1000);
    assert_eq!(value("0xFFFFFFFFFFFFFFFF"), -1);
    assert_eq!(value("-9223372036854775808"), i64::MIN);
    assert_eq!(value("-2.5e-3") as u64, (-2.5e-3_f64).to_bits());
}

#[test]
fn data_directives_emit_their_sizes() {
    let text = ".data\nDB 1, -1, \"é\"\ndw 0x0102\nDS \"a;\\x00\\\"\", 10\n.align 4\nDD 1.5\nDR 1\n.space 2";
    let expected =
        [1, 255, 0xC3, 0xA9, 2, 1, b'a', b';', 0, b'"', 10, 0, 0, 0, 0xC0, 0x3F, 0, 0, 0, 0, 0, 0];
    assert_eq!(bytes(&Isa::standard(), text), expected);
}

#[test]
fn names_may_be_used_before_they_are_defined() {
    let text = ".data\nstart: DD twice, end - start, $ - start\ntwice = once * 2\nonce EQU end - start + 1\nDD $ - start\nend:";
    assert_eq!(words(&Isa::standard(), text), [34, 16, 0, 12]);
}

#[test]
fn the_first_rule_that_fits_is_taken() {
    let isa = Isa::standard();
    let sizes = ["-0x80000000", "0x7FFFFFFF", "0x80000000", "1.0", "R2"]
        .map(|operand| bytes(&isa, &format!("MOV R1, {operand}")).len());
    assert_eq!(sizes, [8, 8, 12, 12, 4]);
}

#[test]
fn any_name_can_be_spelt() {
    let isa = Isa::standard();
    for name in [
        "R1",
        "r99",
        "sp",
        "ADD",
        "DB",
        "été",
        ".text",
        ".exception_raised",
        "main.body",
        "a b",
        "<λ>\"\\\n",
        "1x",
        "$",
        "",
        "EQU",
    ] {
        let text = format!(
            ".export {0}\n.text {0}\nNOP\n{0}: CALL {0}\nMOV R1, {0} + 4",
            spell(&isa, name)
        );
        let object = try_assemble(&isa, &text).unwrap();
        assert_eq!(object.symbols.iter().map(|symbol| &symbol.name).collect::<Vec<_>>(), [name]);
        assert!(matches!(object.symbols[0].definition, Definition::Label { offset: 4, .. }));
        assert_eq!(object.sections.last().unwrap().relocations.len(), 2, "{name}");
    }
}

#[test]
fn files_as_people_save_them_assemble_alike() {
    let isa = Isa::standard();
    let saved = "\u{feff}début:\tMOV\tR1,\t1 ; caf\u{fffd}\r\n\r\n\tJUMP début";
    assert_eq!(bytes(&isa, saved), bytes(&isa, "start: MOV R1, 1\nJUMP start\n"));
    assert!(bytes(&isa, "").is_empty());
}

#[test]
fn mistakes_are_located_and_explained() {
    let cases = [
        ("DB 256", "256 does not fit in 1 byte [1: `256` this must be from -128 to 255]"),
        ("DW -32769", "-32769 does not fit in 2 bytes"),
        ("DD 1 << 32", "4294967296 does not fit in 4 bytes"),
        ("DQ 1 << 64", "does not fit in 8 bytes"),
        ("DQ 99999999999999999999", "of at most 64 bits"),
        ("ADD64 R1, R2, 0x80000000", "2147483648 does not fit in 4 signed bytes"),
        ("ADD32 R1, R2, BIG\nBIG = 1 << 40", "does not fit in 4 bytes [1: `BIG`"),
        ("x: DW x", "an address does not fit in 2 bytes"),
        ("DD 1e60", "this floating-point number does not fit"),
        (
            "ADD R1, R2",
            "no rule for `ADD` matches this line [1: `` expected `,`] (the closest rule is `ADD c1, c2, c3`)",
        ),
        ("ADD R1, 5, R3", "[1: `5` expected one of R0, R1, … SP]"),
        ("ADD R1, R2, R64", "[1: `R64` expected one of R0, R1, … SP or a value]"),
        ("LOAD64 R1, 8[R2", "expected `]`] (the closest rule is `LOAD64 c1, address[c2]`)"),
        ("RET // done", "a comment starts with `;`"),
        ("# note", "a comment starts with `;`"),
        (
            "MOVE R1, R2",
            "unknown instruction `MOVE` [1: `MOVE` nothing has this name] (did you mean `MOV`?)",
        ),
        ("load R1, 8", "give its width: LOAD8, LOAD16, LOAD32, LOAD64"),
        (".txt", "unknown directive `.txt`"),
        (
            "again: JUMP agian",
            "`agian` is not defined [1: `agian` no label or constant has this name] (did you mean `again`?)",
        ),
        ("CALL printf", "add `.import printf`"),
        (".export main", "`main` is not defined"),
        (
            "x: NOP\nx: NOP",
            "`x` is defined twice [2: `x` defined again here] [1: `x` first defined here]",
        ),
        ("a = b\nb = a + 1", "`a` is defined in terms of itself"),
        ("DB 1 / (2 - 2)", "division by zero [1: `/`"),
        ("x: DD x * 2", "an address can only have a number added"),
        ("x: NOP\n.data\ny: DD y - x", "only addresses in one section"),
        ("DB (1 + 2", "expected `)`"),
        ("DD R1", "a symbol of that name is `@R1`"),
        ("DR N\nN = 1", "this size is not known yet"),
        ("DR -1", "this is not a size"),
        (".align 3", "cannot align to 3 bytes"),
        (".bss\nDB 1", "`.bss` holds no values"),
        (".data\nRET", "an instruction cannot run from `.data`"),
        (".data\n.start", "a program cannot start in data"),
        ("DB 1\nRET\nRET", "this instruction is not aligned [2:"),
        ("DS \"open", "this quote is never closed"),
        ("DS \"\\q\"", "unknown escape"),
        ("DS \"caf\u{fffd}\"", "not valid UTF-8"),
        ("DS “hello”", "curly double quote"),
        ("MOV R1,\u{a0}2", "no-break space"),
        ("MOV R1, –2", "long dash"),
        ("DB 'ab'", "single quotes hold one character"),
        (".table t, nowhere", "a record describes a label of this file"),
    ];
    let isa = Isa::standard();
    for (text, expected) in cases {
        let errors = try_assemble(&isa, text).unwrap_err();
        assert_has(&errors, expected);
        assert_eq!(errors.lines().count(), 1, "{errors}");
    }
    assert_eq!(try_assemble(&isa, "DD 1 << 40\nFOO\nJUMP x").unwrap_err().lines().count(), 3);
}

#[test]
fn limits_hold_just_below_and_refuse_far_above() {
    let isa = Isa::standard();
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(200)), 1);
    assert_has(
        &try_assemble(&isa, &format!("DB {}", nested(500_000))).unwrap_err(),
        "the limit is 200",
    );
    assert_has(
        &try_assemble(&isa, &format!("DB {}1", "-".repeat(500_000))).unwrap_err(),
        "the limit is 200",
    );
    assert_eq!(value(&vec!["1"; 50_000].join("+")), 50_000);

    let chain: String = (0..50_000).map(|n| format!("c{n} = c{} + 1\n", n + 1)).collect();
    assert_eq!(words(&isa, &format!("DD c0\n{chain}c50000 = 0")), [50_000]);

    assert!(link(&[&try_assemble(&isa, "RET\n.bss\nDR 60_000_000").unwrap()], &[]).is_ok());
    for huge in
        [".data\nDR 1 << 40", ".bss\nDR 1 << 64 << 60", ".bss a\nDR 60000000\n.bss b\nDR 60000000"]
    {
        assert_has(&try_assemble(&isa, huge).unwrap_err(), "248 MB");
    }
    assert_eq!(try_assemble(&isa, &"?\n".repeat(100_000)).unwrap_err().lines().count(), 50);
}

#[test]
fn a_hundred_thousand_lines_assemble_and_link() {
    let text: String =
        (0..50_000).map(|n| format!("l{n}: ADD R1,R2,{n}\nJUMP l{}\n", (n + 1) % 50_000)).collect();
    let binary = link(&[&try_assemble(&Isa::standard(), &text).unwrap()], &[]).unwrap();
    assert_eq!((binary.text.len(), binary.functions.len()), (800_000, 50_000));
    assert!(binary.addresses().all(|(offset, target)| target == (offset + 4) % 800_000));
    assert_eq!(binary.line_at(799_999).unwrap().line, 100_000);
}

#[test]
fn generated_lines_map_to_their_source() {
    let (isa, mut files) = (Isa::standard(), Files::default());
    let file = files.add("f.c", "int f() {\n  throw 1;\n}");
    let (header, throw) = (Span::new(file, 0..7), Span::new(file, 12..19));
    let mut text = MappedText::default();
    text.plain(".start");
    text.line(header, "ENTER 0");
    text.line(Origin::new(throw, Role::ExceptionHandling), "MOV R1, 1");
    text.line(Origin::new(throw, Role::ExceptionHandling), "RET");
    let source = |text| Source::Generated { name: "f.c", text, frameless: &[1], inlined: &[] };
    let mut object = assemble(&isa, &files, source(&text)).unwrap();

    let binary = link(&[&object], &[]).unwrap();
    let row = binary.line_at(12).unwrap();
    assert_eq!((row.offset, row.assembly_line, row.line, row.span), (8, 3, 2, throw));
    assert_eq!(
        (row.role, row.framed, binary.source_frames(12).next().unwrap().file),
        (Role::ExceptionHandling, true, Some("f.c"))
    );
    assert!(!binary.line_at(0).unwrap().framed);

    object.strip();
    let binary = link(&[&object], &[]).unwrap();
    let row = binary.line_at(16).unwrap();
    assert_eq!(
        (binary.lines().len(), row.role, row.framed, row.line),
        (2, Role::ExceptionHandling, true, 0)
    );

    let mut too_large = text.clone();
    too_large.line(throw, ".space 1 << 40");
    let errors = summary(&files, &assemble(&isa, &files, source(&too_large)).unwrap_err());
    assert_has(&errors, "does not fit in the machine's memory [2: `throw 1`");
}

#[test]
fn damaged_programs_never_panic() {
    let original = ".import f\n.weak x\nN = (1 + x - $) * 2\nx: LOAD64 R1, N[FP]\n.start\nCALL f + 'a'\n.table t, x\n@\"y\": DS \"a\\n\", -1\nDD 1e-3, x";
    let (isa, mut random) = (Isa::standard(), fastrand::Rng::with_seed(2));
    assert!(try_assemble(&isa, original).is_ok());
    let objects =
        (0..10_000).filter_map(|_| try_assemble(&isa, &mutate(&mut random, original)).ok());
    for object in objects {
        assert!(Object::from_bytes(&object.to_bytes()).is_ok());
        drop(link(&[&object], &[]));
    }
}
