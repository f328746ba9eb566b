//! Share links: what goes in comes out, and anything else is refused with a reason.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use landingpad::diagnostics::limits::SOURCE_BYTES;
use landingpad::ir::Scheme;
use landingpad::pipeline::Language;
use landingpad::share::{LinkError, PipelineStage, Project, ProjectFile, decode, encode};

fn project(text: &str) -> Project {
    Project {
        files: vec![ProjectFile {
            name: "main.py".into(),
            text: text.into(),
            breakpoints: vec![1],
        }],
        active_file: 0,
        language: Language::Python,
        exceptions: Some(Scheme::Flags),
        optimize: true,
        args: "one \"two words\"".into(),
        input: "Zoë\n".into(),
        input_ends: true,
        serial_alu: false,
        load_address: Some(0x40000),
        panes: vec![PipelineStage::Llvm, PipelineStage::Listing],
        step: Some(12),
    }
}

#[test]
fn any_text_survives_in_letters_and_digits() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..300 {
        let mut character =
            || if random.bool() { random.char(..) } else { random.char('\0'..='~') };
        let project = project(&(0..length).map(|_| character()).collect::<String>());
        let link = encode(&project).unwrap();
        assert!(link.strip_prefix("v1=").unwrap().bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_eq!(decode(&link), Ok(project));
    }
}

#[test]
fn the_stored_link_opens() {
    let stored = include_str!("samples/version-1.link").trim();
    assert_eq!(decode(stored), Ok(project("print('é, Привет, 🚀', input())\n")));
}

#[test]
fn a_link_cut_off_anywhere_is_refused() {
    let link = encode(&project("print(1)\n")).unwrap();
    for length in 0..link.len() {
        assert_eq!(decode(&link[..length]), Err(LinkError::Damaged), "{length}");
    }
}

#[test]
fn punctuation_after_a_link_is_ignored() {
    let project = project("print(1)\n");
    assert_eq!(decode(&(encode(&project).unwrap() + ").")), Ok(project));
}

#[test]
fn a_newer_format_is_named() {
    assert_eq!(decode("v2=abc"), Err(LinkError::UnknownVersion(2)));
}

#[test]
fn a_project_that_the_page_cannot_show_is_refused() {
    let whole = project("");
    let broken = [
        Project { files: Vec::new(), ..whole.clone() },
        Project { files: vec![whole.files[0].clone(); 2], ..whole.clone() },
        Project { active_file: 1, ..whole.clone() },
        Project { panes: Vec::new(), ..whole.clone() },
        Project { panes: vec![PipelineStage::Asm; 2], ..whole.clone() },
    ];
    for project in broken {
        assert_eq!(decode(&encode(&project).unwrap()), Err(LinkError::Damaged), "{project:?}");
    }
}

#[test]
fn fifty_lines_fit_in_2000_characters() {
    // Commented Rust is denser than a student's program.
    let source = include_str!("../../../src/share/mod.rs");
    let lines: Vec<&str> = source.lines().filter(|line| !line.is_empty()).take(50).collect();
    assert_eq!(lines.len(), 50);
    let address = "https://example.edu/courses/compilers/landingpad/#";
    assert!(address.len() + encode(&project(&lines.join("\n"))).unwrap().len() <= 2000);
}

#[test]
fn the_size_limit_holds_both_ways() {
    let large = project(&"a".repeat(SOURCE_BYTES - 1000));
    assert!(decode(&encode(&large).unwrap()) == Ok(large));
    assert_eq!(encode(&project(&"a".repeat(SOURCE_BYTES))), Err(LinkError::TooLarge));

    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 10 * SOURCE_BYTES], 1);
    let payload = BASE64_URL_SAFE_NO_PAD.encode(bomb).replace('Z', "Z0");
    assert_eq!(decode(&format!("v1={payload}")), Err(LinkError::TooLarge));
}
