use super::*;
use landingpad::toolchain::{Binary, Segment, link};

fn try_link(programs: &[&str], libraries: &[&str]) -> Result<Binary, String> {
    let (isa, mut files) = (Isa::standard(), Files::default());
    let texts = programs.iter().chain(libraries).zip('a'..);
    let objects: Vec<_> = texts
        .map(|(text, name)| assemble_in(&mut files, &isa, &format!("{name}.asm"), text).unwrap())
        .collect();
    let objects: Vec<_> = objects.iter().collect();
    let (programs, libraries) = objects.split_at(programs.len());
    link(programs, libraries).map_err(|errors| summary(&files, &errors))
}

/// Each reference from code to code, as `caller@object>callee@object`.
fn calls(binary: &Binary) -> Vec<String> {
    let name = |offset| binary.function_at(offset).map(|it| format!("{}@{}", it.name, it.object));
    binary
        .addresses()
        .filter_map(|(from, to)| Some(format!("{}>{}", name(from)?, name(to)?)))
        .collect()
}

#[test]
fn segments_are_joined_and_references_resolved() {
    let first = ".import value\nLOAD32 R1, value + 4\n.data\nDD 1\n.bss\nzeros: DR 3";
    let second = ".export value\n.data\nvalue: DD 2, 3\nDQ value - 8";
    let binary = try_link(&[first, second], &[]).unwrap();
    let data = binary.segment(Segment::Data).start;
    assert_eq!(binary.symbol("value"), Some(data + 8));
    assert_eq!(binary.addresses().collect::<Vec<_>>(), [(4, data + 12), (data + 16, data)]);
    assert_eq!(binary.segment(Segment::Bss), binary.symbol("zeros").unwrap()..binary.size());
    assert_eq!(
        binary.relocated(Segment::Data, 0x5000)[16..],
        (u64::from(data) + 0x5000).to_le_bytes()
    );
}

#[test]
fn named_sections_are_kept_only_if_reached() {
    let program = ".import used\nCALL used\n.text dead\ndead: CALL used";
    let library = ".export used, unused\n.import absent\n.text used\nused: JUMP .Lhelp\n.text help\n.Lhelp: RET\n.text unused\nunused: CALL absent";
    let binary = try_link(&[program], &[library]).unwrap();
    let functions: Vec<_> =
        binary.functions.iter().map(|it| (it.name.as_str(), it.library)).collect();
    assert_eq!(functions, [("used", true), ("help", true), ("a.asm", false)]);
}

#[test]
fn a_library_yields_to_the_program_but_keeps_its_own_references() {
    let program =
        ".export strlen, hook\n.import puts\ngo: CALL strlen\nCALL puts\nstrlen: RET\nhook: RET";
    let upper = ".export puts\n.import strlen, hook\nputs: CALL strlen\nCALL hook";
    let lower = ".export strlen\nstrlen: RET";
    let binary = try_link(&[program], &[upper, lower]).unwrap();
    assert_eq!(
        calls(&binary),
        ["puts@1>strlen@2", "puts@1>hook@0", "go@0>strlen@0", "go@0>puts@1"]
    );
}

#[test]
fn weak_definitions_merge() {
    let weak = |user: &str, extra: &str| {
        format!(".weak f\n.export {user}\n{user}: CALL f\n{extra}\n.text f\nf: RET")
    };
    let (first, second) = (weak("a", ".import c\nCALL c"), weak("b", ""));
    let binary = try_link(&[&first, &second], &[&weak("c", "")]).unwrap();
    assert_eq!(calls(&binary), ["c@2>f@0", "a@0>f@0", "a@0>c@2", "b@1>f@0"]);
    let binary = try_link(&[&second, ".export f\nf: RET"], &[]).unwrap();
    assert_eq!(calls(&binary), ["b@0>f@1"]);
}

#[test]
fn an_exported_constant_is_not_relocated() {
    let binary = try_link(&[".import N\nMOV R1, N + 1", ".export N\nN = 41"], &[]).unwrap();
    assert_eq!(binary.relocated(Segment::Text, 0x1000)[4..], 42_u32.to_le_bytes());
    assert_has(
        &try_link(&[".import N\nMOV R1, N", ".export N\nN = 1 << 40"], &[]).unwrap_err(),
        "does not fit",
    );
}

#[test]
fn a_table_holds_the_records_of_kept_functions_in_address_order() {
    let records = ".text f\nf: JUMP h\n.text g\ng: RET\n.text h\nh: RET\n.table t, h\nDD h\n.table t, g\nDD g\n.table t, f\nDD f";
    let user = ".import __start_t, __stop_t\nMOV R1, __start_t\nMOV R2, __stop_t";
    let binary = try_link(&[&format!("{user}\nCALL f\n{records}")], &[]).unwrap();
    let targets: Vec<_> = binary.addresses().map(|(_, target)| target).collect();
    let (table, [f, h]) =
        (binary.segment(Segment::Rodata), ["f", "h"].map(|name| binary.symbol(name).unwrap()));
    assert_eq!(targets, [table.start, table.end, f, h, f, h]);

    assert!(try_link(&[&format!("CALL f\n{records}")], &[]).unwrap().rodata.is_empty());
    let empty: Vec<_> = try_link(&[user], &[]).unwrap().addresses().collect();
    assert_eq!(empty[0].1, empty[1].1);
}

#[test]
fn the_entry_is_start_then_libc_then_the_first_instruction() {
    let libc = ".export _start\n.import main\n.text _start\n_start: CALL main";
    let entry = |program| {
        let binary = try_link(&[program], &[libc]).unwrap();
        binary.function_at(binary.entry).unwrap().name.clone()
    };
    assert_eq!(entry(".export main\nmain: RET\n.start\nhere: RET"), "here");
    assert_eq!(entry(".export main\nfirst: RET\nmain: RET"), "_start");
    assert_eq!(entry("number: DD 5\nfirst: RET\nmain: RET"), "first");
}

#[test]
fn link_errors_name_their_source() {
    let error =
        |programs: &[&str]| try_link(programs, &[".export printf\nprintf: RET"]).unwrap_err();
    assert_eq!(
        error(&[".export f\nf: RET", "\n.export f\nf: RET"]),
        "`f` is defined in two files [3: `f` defined again here] [2: `f` first defined here]"
    );
    assert_eq!(
        error(&[".import prinft\nCALL prinft\nCALL prinft"]),
        "`prinft` is not defined in any file [2: `prinft` used here] (did you mean `printf`?)"
    );
    assert_has(&error(&[".import f\nCALL f", "f: RET"]), "add `.export f` to b.asm");
    assert_has(&error(&[".start\nRET", ".start\nRET"]), "two files have a `.start`");
    assert_has(
        &error(&[".exceptions flags\nRET", "", ".exceptions tables"]),
        "a.asm uses flags, and c.asm uses tables",
    );
    assert_has(&error(&[".data\nDB 1"]), "this program has no instructions");
    assert_has(&error(&["RET\n.bss\nDR 40000000", ".bss\nDR 40000000"]), "the limit is 256 MB");

    let object = try_assemble(&Isa::standard(), ".import f\n\nCALL f").unwrap();
    let stored = Object::from_bytes(&object.to_bytes()).unwrap();
    assert_eq!(
        link(&[&stored], &[]).unwrap_err()[0].title,
        "`f` is not defined in any file; used at test.asm:3"
    );
}

#[test]
fn a_custom_description_is_remembered() {
    let (classic, other) = (load(CLASSIC), load(&CLASSIC.replace("op=0x0", "op=0x1")));
    let [first, second] = [&classic, &other].map(|isa| try_assemble(isa, "ADD R1,R2,R3").unwrap());
    assert_has(&link(&[&first, &second], &[]).unwrap_err()[0].title, "different ISA descriptions");
    let binary = link(&[&first], &[]).unwrap();
    assert!(binary.check_isa(&classic).is_ok());
    assert!(binary.check_isa(&other).is_err() && binary.check_isa(&Isa::standard()).is_err());
}
