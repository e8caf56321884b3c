//! A line of JSON for each submission.

use serde::Serialize;
use serde_json::json;

use super::{Report, Totals, feedback, json_line, tidy};
use crate::grading::{Mark, Verdict};

#[derive(Serialize)]
struct SubmissionJson<'a> {
    submission: &'a str,
    #[serde(flatten)]
    totals: Totals,
    tests: Vec<TestJson<'a>>,
}

#[derive(Serialize)]
struct TestJson<'a> {
    name: &'a str,
    score: f64,
    max_score: f64,
    status: Verdict,
    seconds: f64,
    feedback: String,
}

pub(super) fn entry(report: &Report, submission: &str, marks: &[Mark]) -> String {
    let tests = report.tests.iter().zip(marks).map(|(test, mark)| TestJson {
        name: &test.name,
        score: tidy(mark.score),
        max_score: test.points,
        status: mark.verdict,
        seconds: tidy(mark.time.as_secs_f64()),
        feedback: feedback::on_test(test, mark, &report.drawing),
    });
    json_line(&SubmissionJson {
        submission,
        totals: report.totals(marks),
        tests: tests.collect(),
    })
}

pub(super) fn unmarked(report: &Report, submission: &str, why: &str) -> String {
    let most = report.totals(&[]).max_score;
    json_line(
        &json!({ "submission": submission, "score": null, "max_score": most, "tests": [], "feedback": why }),
    )
}
