//! A web page for the student, with the boards as pictures. It needs no other file.

use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::feedback::{self, FINDINGS_SHOWN, Kind};
use super::{Report, counts, tidy};
use crate::format::{Drawing, Format};
use crate::grading::{Finding, Mark, Outcome, Verdict};
use crate::picture::Theme;
use crate::puzzle::PencilMarks;

pub(super) const OPENING: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Marks and feedback</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin-top: 2.5rem }
figure { display: inline-block; vertical-align: top; width: 15rem; margin: 0 1rem 1rem 0 }
img { width: 100% }
pre { background: #f4f4f4; padding: .75rem; overflow-x: auto; line-height: 1.15 }
th, td { text-align: left; padding-right: 1rem }
.failed { color: #b00020 }
</style>
"#;

fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Nothing if `text` is empty.
fn element(name: &str, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("<{name}>{}</{name}>\n", escaped(text))
    }
}

pub(super) fn unmarked(name: &str, why: &str) -> String {
    element("h1", name) + &element("p", why)
}

pub(super) fn entry(report: &Report, name: &str, marks: &[Mark]) -> String {
    let (totals, tests) = (report.totals(marks), || report.tests.iter().zip(marks));
    let score = format!(
        "{} of {} points. Tests: {}.",
        totals.score,
        totals.max_score,
        counts(marks)
    );
    let mistakes = feedback::kinds(tests())
        .iter()
        .map(|kind| mistake(report, kind))
        .join("");
    let rows = tests().map(|(test, mark)| {
        let class = if mark.verdict == Verdict::Passed {
            ""
        } else {
            r#" class="failed""#
        };
        let why = if mark.evidence.is_none() && mark.verdict != Verdict::Passed {
            "a hidden test".to_owned()
        } else {
            feedback::headline(mark)
        };
        let cells = [
            &test.name,
            &mark.verdict.name().replace('_', " "),
            &format!("{} of {}", tidy(mark.score), test.points),
            &why,
        ];
        format!(
            "<tr{class}>{}\n",
            cells.map(|cell| format!("<td>{}", escaped(cell))).concat()
        )
    });
    let table = format!(
        "<h2>Every test</h2>\n<table>\n<tr><th>Test<th>Result<th>Points<th>Why\n{}</table>\n",
        rows.format("")
    );
    [element("h1", name), element("p", &score), mistakes, table].concat()
}

fn mistake(report: &Report, kind: &Kind) -> String {
    let (evidence, mut parts) = (kind.smallest, vec![element("h2", &kind.title)]);
    let findings = match &evidence.outcome {
        Outcome::Differs(findings) => &findings[..findings.len().min(FINDINGS_SHOWN)],
        other => {
            parts.push(element("p", &other.headline()));
            &[]
        }
    };
    parts.extend(
        findings
            .iter()
            .map(|finding| element("p", &finding.to_string())),
    );
    parts.push(element("p", &kind.advice));
    if !kind.is_built {
        return parts.concat() + &element("pre", &evidence.said);
    }
    let numbers = PencilMarks::default();
    let board = Drawing::new(evidence.input.board())
        .theme(Theme::Light)
        .marked(&numbers)
        .within(&report.drawing);
    parts.push(figure(board, "The smallest board found that shows it"));
    parts.extend(
        evidence
            .drawn
            .iter()
            .map(|marks| figure(board.marked(marks), "Your answer, with the fault marked")),
    );
    parts.extend(findings.iter().filter_map(|finding| match finding {
        Finding::Missing { example, .. } => {
            Some(figure(board.with(example), "An answer that is missing"))
        }
        _ => None,
    }));
    parts.push(element("pre", &feedback::question("Its file", evidence)));
    parts.concat() + &element("pre", &feedback::said(evidence))
}

fn figure(drawing: Drawing, caption: &str) -> String {
    let Ok(svg) = drawing.render(Format::Svg) else {
        return String::new();
    };
    let source = utf8_percent_encode(&String::from_utf8_lossy(&svg), NON_ALPHANUMERIC).to_string();
    format!(
        "<figure><img alt=\"{caption}\" src=\"data:image/svg+xml,{source}\"><figcaption>{caption}</figcaption></figure>\n"
    )
}
