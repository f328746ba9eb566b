use super::*;
use landingpad::toolchain::disassemble;

fn disassemble_all(isa: &Isa, mut code: &[u8]) -> String {
    let mut text = String::new();
    while !code.is_empty() {
        let line = disassemble(isa, code, &|_| None);
        text += &(line.text + "\n");
        code = &code[line.length..];
    }
    text
}

#[test]
fn text_reads_as_it_was_written() {
    let isa = Isa::standard();
    let text = "ADD R1, R2, R3\nSTORE64 -8[FP], RA\nLOAD8 R1, [SP]\nBEQ64 R1, 7, 0x10000\nMOV R1, 0x123456789\nRET\n";
    assert_eq!(disassemble_all(&isa, &bytes(&isa, text)), text);
    let named =
        disassemble(&isa, &bytes(&isa, "CALL 64"), &|address| (address == 64).then(|| "f".into()));
    assert_eq!(named.text, "CALL f");
}

#[test]
fn every_form_survives_disassembling_then_assembling() {
    let (isa, mut random) = (Isa::standard(), fastrand::Rng::with_seed(3));
    let edges = [0, 1, -1, i32::MIN, i32::MAX];
    for form in isa.forms() {
        for _ in 0..20 {
            let mut code =
                ((random.u64(..) & !form.mask | form.bits) as u32).to_le_bytes().to_vec();
            for (kind, _) in form.constants() {
                let narrow =
                    if random.bool() { random.i32(..) } else { random.choice(edges).unwrap() };
                let constant = if kind.bytes() == 8 { random.i64(..) } else { narrow.into() };
                code.extend(&constant.to_le_bytes()[..kind.bytes() as usize]);
            }
            let text = disassemble_all(&isa, &code);
            assert!(!text.starts_with("DD"), "{text}");
            assert_eq!(bytes(&isa, &text), code, "{text}");
        }
    }
}

#[test]
fn any_bytes_survive_disassembling_then_assembling() {
    let mut random = fastrand::Rng::with_seed(4);
    let narrow = load("FI:op,3;r,2;n,3\nPr:A;B;C\nI:PUT r=.Pr,n=.C;op=0\nI:GO .I=.O;op=0;r=3;n=0");
    for isa in [Isa::standard(), narrow] {
        for length in 0..300 {
            let code: Vec<_> =
                (0..length).map(|_| if random.bool() { 0 } else { random.u8(..) }).collect();
            assert_eq!(bytes(&isa, &disassemble_all(&isa, &code)), code);
        }
    }
}

#[test]
fn a_wide_encoding_of_a_small_constant_stays_wide() {
    let isa = Isa::standard();
    let mut code = bytes(&isa, "MOV R1, 0x100000005");
    code[8] = 0;
    let text = disassemble_all(&isa, &code);
    assert!(text.ends_with("; MOV R1, 5\n"), "{text}");
    assert_eq!(bytes(&isa, &text), code);
}
