//! Draws a diagnostic over its source lines, with ariadne.

use super::{Diagnostic, FileId, Files, Severity, Span};
use ariadne::{Color, Config, IndexType, Report, ReportKind};
use std::ops::Range;

/// Lines longer than this are not drawn: ariadne would print all of them, for each label.
const LONGEST_DRAWN_LINE: usize = 400;

/// Replaces control characters, byte for byte, so that a user's text cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        '\n' | '\t' => character,
        // Ariadne would count these as line ends. Each stand-in has the same length in UTF-8.
        '\u{2028}' | '\u{2029}' => '␤',
        '\u{80}'..='\u{9f}' => '¿',
        _ if character.is_control() => '?',
        _ => character,
    };
    text.chars().map(replace).collect()
}

pub fn render(diagnostics: &[Diagnostic], files: &Files, colour: bool) -> String {
    let is_labelled = |id: FileId| {
        diagnostics.iter().flat_map(|each| &each.labels).any(|label| label.span.file == id)
    };
    let labelled = files.iter().filter(|&(id, _)| is_labelled(id));
    // The final newline gives a label at the very end a line to stand on.
    let mut sources = ariadne::sources(
        labelled.map(|(_, file)| (printable(&file.name), printable(&file.text) + "\n")),
    );
    let mut output = Vec::new();
    for diagnostic in diagnostics {
        match report(diagnostic, files, colour) {
            Some(report) => report.write(&mut sources, &mut output).expect("memory takes writes"),
            None => output.extend(plain(diagnostic, files).bytes()),
        }
    }
    String::from_utf8_lossy(&output).into_owned()
}

type Place = (String, Range<usize>);

fn report(diagnostic: &Diagnostic, files: &Files, colour: bool) -> Option<Report<'static, Place>> {
    let (kind, main_colour) = match diagnostic.severity {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
        Severity::Note => (ReportKind::Advice, Color::Cyan),
    };
    let mut report = Report::build(kind, drawable(diagnostic.span(), files)?)
        .with_config(Config::new().with_index_type(IndexType::Byte).with_color(colour))
        .with_message(printable(&diagnostic.title));
    // Ariadne starts a new excerpt whenever a label stands above the one before it.
    let mut labels: Vec<_> = diagnostic.labels.iter().enumerate().collect();
    labels.sort_by_key(|(_, label)| (label.span.file != diagnostic.span().file, label.span));
    for (index, label) in labels {
        let drawn = ariadne::Label::new(drawable(label.span, files)?)
            .with_message(printable(&label.message))
            .with_color(if index == 0 { main_colour } else { Color::Blue });
        report.add_label(drawn);
    }
    if let Some(hint) = &diagnostic.hint {
        report.set_help(printable(hint));
    }
    Some(report.finish())
}

/// Ariadne panics on a span that is reversed, past the end or inside a character.
fn drawable(span: Span, files: &Files) -> Option<Place> {
    let file = files.get(span.file)?;
    let start = file.text.floor_char_boundary(span.start as usize);
    let end = file.text.floor_char_boundary(span.end as usize).max(start);
    let is_short = |at: usize| file.line_text(file.line(at as u32)).len() <= LONGEST_DRAWN_LINE;
    (is_short(start) && is_short(end)).then(|| (printable(&file.name), start..end))
}

/// The form without source lines, for a diagnostic that has none to show.
fn plain(diagnostic: &Diagnostic, files: &Files) -> String {
    let mut text = format!("{:?}: {}\n", diagnostic.severity, diagnostic.title);
    for label in &diagnostic.labels {
        if let Some(file) = files.get(label.span.file) {
            let at = file.position(label.span.start);
            text += &format!("  {}:{}:{}: {}\n", file.name, at.line, at.column, label.message);
        }
    }
    if let Some(hint) = &diagnostic.hint {
        text += &format!("  Help: {hint}\n");
    }
    printable(&text)
}
