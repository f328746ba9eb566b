//! docs/c.md is true: its programs print what it says, and what it lists is refused by name.

use super::compile;
use crate::harness::{ALL_OPTIONS, Case, Target};
use landingpad::pipeline::Language;

const MANUAL: &str = include_str!("../../../docs/c.md");

#[test]
fn examples_print_what_follows_them() {
    let blocks: Vec<_> =
        MANUAL.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    let mut examples = 0;
    for pair in blocks.windows(2) {
        if let [(language @ ("c" | "cmm"), source), ("text", output)] = pair {
            let language = if *language == "c" { Language::C } else { Language::Cmm };
            assert_eq!(
                Case::new(language, source).run(Target::Vcpu, ALL_OPTIONS[0]).stdout,
                *output
            );
            examples += 1;
        }
    }
    assert_eq!(examples, 2);
}

#[test]
fn unsupported_features_are_refused_by_name() {
    let section = MANUAL.split("## Not supported").nth(1).unwrap().split("\n## ").next().unwrap();
    let examples: Vec<_> =
        section.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit_once("| `")).collect();
    assert!(examples.len() > 15);
    for (feature, source) in examples {
        let compiled = compile(source);
        assert!(
            compiled.module.is_none() && compiled.messages().contains("not supported"),
            "{feature}\n{}",
            compiled.messages()
        );
    }
}
