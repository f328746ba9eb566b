//! Files as people really save them, and text as they really paste it.

use super::Folder;

/// Each prints "café 3" and has a comment with an accent.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "c",
        "#include <stdio.h>\n// déjà\nint main(void) {\n    int été = 3;\n    printf(\"café %d\\n\", été);\n}\n",
    ),
    (
        "cmm",
        "// déjà\nint main() {\n    int été;\n    été = 3;\n    printf(\"café %d\\n\", été);\n}\n",
    ),
    ("py", "# déjà\nété = 3\nif été:\n    print(\"café\", été)\n"),
    ("asm", "; déjà\n    PUTS été\n    PRINT 3\n    EXIT 0\n.data\nété: DS \"café \"\n    DB 0\n"),
];

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn every_usual_way_of_saving_gives_the_same_result() {
    let folder = Folder::with(&[]);
    for (extension, text) in PROGRAMS {
        let (before, after) = text.split_once("déjà").unwrap();
        let variants = [
            ("clean", text.into()),
            ("bom", format!("\u{feff}{text}").into_bytes()),
            ("crlf", text.replace('\n', "\r\n").into()),
            ("cr", text.replace('\n', "\r").into()),
            ("little", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
            ("big", utf16(text, u16::to_be_bytes)),
            ("tabs", text.replace("    ", "\t").into()),
            ("unended", text.trim_end().into()),
            ("latin1_comment", [before.as_bytes(), &latin1("déjà"), after.as_bytes()].concat()),
        ];
        for (name, bytes) in variants {
            folder.write(&format!("{name}.{extension}"), &bytes);
            folder.landingpad(&format!("run {name}.{extension}")).prints("café 3\n");
        }
        let shouted = format!("LOUD.{}", extension.to_uppercase());
        folder.write(&shouted, text.as_bytes());
        folder.landingpad(&format!("run {shouted}")).prints("café 3\n");
    }
}

#[test]
fn undecodable_bytes_never_reach_the_output() {
    let folder = Folder::with(&[]);
    for (extension, text) in PROGRAMS {
        folder.write(&format!("a.{extension}"), &latin1(&text.replace("été", "summer")));
        folder.landingpad(&format!("run a.{extension}")).fails(1, "not valid UTF-8");
        folder.write(&format!("b.{extension}"), &utf16(text, u16::to_le_bytes)[2..]);
        folder.landingpad(&format!("run b.{extension}")).fails(1, "UTF-16");
    }
}

#[test]
fn an_empty_file_does_nothing_or_says_what_is_missing() {
    let folder = Folder::with(&[("a.py", ""), ("a.c", ""), ("a.cmm", ""), ("a.asm", "")]);
    folder.landingpad("run a.py").prints("");
    for (name, missing) in [("a.c", "main"), ("a.cmm", "main"), ("a.asm", "no instructions")] {
        folder.landingpad(&format!("check {name}")).prints("");
        folder.landingpad(&format!("run {name}")).fails(1, missing);
    }
}

#[test]
fn typographic_characters_are_named() {
    let replacements =
        [("\"", "“", "curly"), (" 3", "\u{a0}3", "no-break space"), ("3", "–3", "long dash")];
    for (extension, text) in PROGRAMS {
        for (plain, pasted, name) in replacements {
            let folder =
                Folder::with(&[(&format!("a.{extension}"), &text.replacen(plain, pasted, 1))]);
            folder.landingpad(&format!("run a.{extension}")).fails(1, name);
        }
    }
}

#[test]
fn code_in_the_wrong_language_gets_a_hint() {
    let [(_, c), _, (_, python), _] = PROGRAMS;
    let folder = Folder::with(&[
        ("c.py", c),
        ("python.c", python),
        ("real.c", c),
        ("prompt.py", ">>> 1 + 1\n"),
    ]);
    folder.landingpad("run c.py").fails(1, " C");
    folder.landingpad("run python.c").fails(1, "Python");
    folder.landingpad("run prompt.py").fails(1, ">>>");
    for (view, format) in [("llvm", "this is LLVM IR"), ("x86", "this is x86-64")] {
        let text = folder.landingpad(&format!("emit {view} real.c")).stdout;
        for (extension, _) in PROGRAMS {
            folder.write(&format!("pasted.{extension}"), text.as_bytes());
            folder.landingpad(&format!("run pasted.{extension}")).fails(1, format);
        }
    }
}
