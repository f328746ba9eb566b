use super::*;
use landingpad::toolchain::link;
use landingpad::toolchain::workshop::{LineView, Stage, explain_line, explain_link, listing};

fn explain(text: &str, line: u32) -> LineView {
    let mut files = Files::default();
    let file = files.add("test.asm", text);
    explain_line(&Isa::standard(), &files, Source::File(file), line).unwrap()
}

#[test]
fn the_listing_has_addresses_words_and_text() {
    let mut files = Files::default();
    let text = "; sum\ngo: ADD R1,R2,R3\n    BEQ32 R1, 7, go\n\n.data\n    DW 1, 2\n    DS \"a long enough text\"\n.bss\n    DR 9";
    let file = files.add("test.asm", text);
    let listing = listing(&Isa::standard(), &files, Source::File(file)).unwrap();
    let expected = "                                      ; sum
000000  0C204000                      go: ADD R1,R2,R3
000004  00100340 00000007 00000000*       BEQ32 R1, 7, go

                                      .data
000000  0001 0002                         DW 1, 2
000004  61 20 6C 6F 6E 67 20 65 6E …      DS \"a long enough text\"
                                      .bss
000000                                    DR 9
";
    assert_eq!(listing.text, expected);
    assert_eq!(files.text(listing.origins[2].span), "BEQ32 R1, 7, go");
}

#[test]
fn an_expression_shows_its_push_and_act_order() {
    let view = explain("DD 1 + 2 * 3 + 4", 1);
    let steps = &view.expressions[0].steps;
    let order: Vec<_> =
        steps.iter().map(|step| format!("{} {}", step.action, step.token)).collect();
    assert_eq!(order, ["push 1", "push 2", "push 3", "act *", "act +", "push 4", "act +"]);
    assert_eq!(steps[2].stack, ["1", "2", "3"]);
    assert_eq!(steps[6].stack, ["11"]);
}

#[test]
fn each_value_resolves_at_the_first_stage_that_knows_it() {
    use Stage::*;
    let text = "N = 2\ntop: NOP\nDD N, (N + 1) * (2), $ - top, LATER + 1, top + N\nLATER = 5";
    let view = explain(text, 3);
    let stages =
        view.expressions.iter().map(|it| (it.text.as_str(), it.steps.last().unwrap().stage));
    let expected = [
        ("N", Push),
        ("(N + 1) * (2)", Operator),
        ("$ - top", EndOfLine),
        ("LATER + 1", EndOfFile),
        ("top + N", Link),
    ];
    assert_eq!(stages.collect::<Vec<_>>(), expected);
}

#[test]
fn an_instruction_shows_its_rule_and_fields() {
    let view = explain("NOP\nx: ADD64 R1, FP, x", 2);
    let rule = view.rule.unwrap();
    let fields = rule
        .fields
        .iter()
        .map(|it| format!("{}{}={}", "-".repeat(it.depth as usize), it.name, it.bits));
    let expected =
        ["c3=000000", "c2=111110", "c1=000001", "e=000101", "-size=00010", "-k=1", "op=00000000"];
    assert_eq!(fields.collect::<Vec<_>>(), expected);
    assert_eq!(rule.fields[1].operand.as_deref(), Some("FP"));
    assert_eq!(
        (view.address, rule.word.as_str(), rule.usage.as_str()),
        (Some(4), "03E04500", "ADD64 c1, c2, constant")
    );
    assert!(rule.text.starts_with("I:ADD64") && rule.constants[0].relocated);
}

#[test]
fn a_relocated_word_shows_at_each_stage() {
    let (isa, mut files) = (Isa::standard(), Files::default());
    let first = assemble_in(&mut files, &isa, "a.asm", ".import f\nNOP\nCALL f + 4").unwrap();
    let second = assemble_in(&mut files, &isa, "b.asm", ".export f\nf: NOP\nRET").unwrap();
    let programs = [&first, &second];
    let view = explain_link(&programs, &link(&programs, &[]).unwrap(), 0x20000);
    let row = &view.relocations[0];
    assert_eq!(
        [&row.target, &row.assembled, &row.linked, &row.loaded],
        ["f", "00000004", "00000010", "00020010"]
    );
    assert_eq!((row.address, row.assembly_line), (0x20008, Some(3)));
    assert_eq!((view.symbols[0].address, view.symbols[0].object.as_str()), (0x2000C, "b.asm"));
    assert_eq!(
        view.segments[0].sections.iter().map(|section| section.size).collect::<Vec<_>>(),
        [12, 8]
    );
}
