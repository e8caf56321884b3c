//! Gradescope's `results.json`.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Report, counts, feedback, json_line, tidy};
use crate::grading::{Mark, Verdict, Visibility};

#[derive(Serialize)]
struct GradescopeJson<'a> {
    score: f64,
    execution_time: f64,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    extra_data: Value,
    tests: Vec<GradescopeTest<'a>>,
}

#[derive(Serialize)]
struct GradescopeTest<'a> {
    name: &'a str,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    visibility: Visibility,
}

/// The summary, which the student always sees, tells nothing of hidden tests.
pub(super) fn entry(report: &Report, name: &str, marks: &[Mark]) -> String {
    let tests = report.tests.iter().zip(marks);
    let visible = tests
        .clone()
        .filter(|(test, _)| !test.is_hidden())
        .map(|(_, mark)| mark);
    let summary = Some(counts(visible)).filter(|counts| !counts.is_empty());
    let tests = tests.map(|(test, mark)| GradescopeTest {
        name: &test.name,
        score: tidy(mark.score),
        max_score: test.points,
        status: if mark.verdict == Verdict::Passed {
            "passed"
        } else {
            "failed"
        },
        output: feedback::on_test(test, mark, &report.drawing),
        visibility: test.visibility,
    });
    let totals = report.totals(marks);
    json_line(&GradescopeJson {
        score: totals.score,
        execution_time: totals.seconds,
        output: format!("Visible tests: {}.", summary.as_deref().unwrap_or("none")),
        output_format: "text",
        test_output_format: "text",
        extra_data: json!({ "submission": name }),
        tests: tests.collect(),
    })
}

/// With no score, Gradescope sends the student to the course's staff.
pub(super) fn unmarked(name: &str, why: &str) -> String {
    json_line(&json!({ "output": why, "extra_data": { "submission": name } }))
}
