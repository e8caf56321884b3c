//! Marks in each format. A document is an opening, each submission's entry, their appendices, and an ending.

use std::fmt::Write;
use std::path::Path;

use clap::ValueEnum;
use flowsat::{Budget, Mark, TestCase, Verdict};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::feedback::{self, headline};
use crate::output::{has_extension, json_line};
use crate::suite_file::Visibility;
use crate::table::{Table, TableFormat};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum ReportFormat {
    Table,
    Csv,
    Json,
    Junit,
    Gradescope,
}

impl ReportFormat {
    pub fn of(path: Option<&Path>) -> Self {
        let known: [(&[&str], _); 3] = [
            (&["csv"], Self::Csv),
            (&["json", "jsonl"], Self::Json),
            (&["xml"], Self::Junit),
        ];
        known
            .into_iter()
            .find(|(extensions, _)| path.is_some_and(|path| has_extension(path, extensions)))
            .map_or(Self::Table, |(_, format)| format)
    }
}

pub(super) struct Report {
    pub format: ReportFormat,
    /// Of the submissions.
    pub names: Vec<String>,
    pub tests: Vec<(TestCase, Visibility)>,
    pub format_share: f64,
    /// The limits for drawing answers in feedback.
    pub drawing: Budget,
}

/// What one submission adds to a document.
pub(super) struct Part {
    pub entry: String,
    pub appendix: String,
}

#[derive(Serialize)]
struct Totals {
    score: f64,
    max_score: f64,
    /// The two parts of the score.
    correctness: f64,
    format: f64,
    seconds: f64,
}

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

#[derive(Serialize)]
struct GradescopeJson<'a> {
    score: f64,
    execution_time: f64,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    tests: Vec<GradescopeTest<'a>>,
}

#[derive(Serialize)]
struct GradescopeTest<'a> {
    name: &'a str,
    score: f64,
    max_score: f64,
    output: String,
    visibility: Visibility,
}

/// Without the noise of adding binary fractions, or the sign of an empty sum.
fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

impl Report {
    /// Gradescope marks one submission and may stop it, so its file is of use before that is finished.
    pub fn shows_unfinished(&self) -> bool {
        self.format == ReportFormat::Gradescope
    }

    fn cases(&self) -> impl Iterator<Item = &TestCase> + Clone {
        self.tests.iter().map(|(test, _)| test)
    }

    fn table(&self) -> Table<'_> {
        let widest = self
            .names
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0)
            .min(40);
        let totals = [
            ("submission", widest),
            ("score", 6),
            ("max_score", 0),
            ("correctness", 0),
            ("format", 0),
            ("seconds", 0),
        ]
        .into_iter();
        if self.format == ReportFormat::Csv {
            Table {
                format: TableFormat::Csv,
                columns: totals
                    .chain(self.cases().map(|test| (&*test.name, 0)))
                    .chain([("feedback", 0)])
                    .collect(),
            }
        } else {
            Table {
                format: TableFormat::Markdown,
                columns: totals.chain([("tests", 30)]).collect(),
            }
        }
    }

    pub fn opening(&self) -> String {
        match self.format {
            ReportFormat::Table | ReportFormat::Csv => self.table().header(),
            ReportFormat::Junit => {
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned()
            }
            ReportFormat::Json | ReportFormat::Gradescope => String::new(),
        }
    }

    pub fn ending(&self) -> &'static str {
        if self.format == ReportFormat::Junit {
            "</testsuites>\n"
        } else {
            ""
        }
    }

    pub fn part(&self, index: usize, marks: &[Mark]) -> Part {
        let (name, totals) = (&self.names[index], self.totals(marks));
        let row = |more: Vec<Value>| {
            let numbers = [
                totals.score,
                totals.max_score,
                totals.correctness,
                totals.format,
                (totals.seconds * 100.0).round() / 100.0,
            ];
            self.table().row(
                &itertools::chain!([name.as_str().into()], numbers.map(Value::from), more)
                    .collect_vec(),
            )
        };
        let by_kind = || feedback::by_kind(self.cases().zip(marks), &self.drawing);
        let mut appendix = String::new();
        let entry = match self.format {
            ReportFormat::Table => {
                let title = name.replace(char::is_control, " ");
                appendix.extend(
                    Some(by_kind())
                        .filter(|text| !text.is_empty())
                        .map(|text| format!("\n== {title} ==\n\n{text}")),
                );
                row(vec![counts(marks).into()])
            }
            ReportFormat::Csv => row(marks
                .iter()
                .map(|mark| tidy(mark.score).into())
                .chain([by_kind().into()])
                .collect()),
            ReportFormat::Json => json_line(&SubmissionJson {
                submission: name,
                tests: self.tests_json(marks),
                totals,
            }),
            ReportFormat::Junit => self.junit(name, marks, &totals),
            ReportFormat::Gradescope => json_line(&self.gradescope(marks, &totals)),
        };
        Part { entry, appendix }
    }

    fn totals(&self, marks: &[Mark]) -> Totals {
        let right = self
            .cases()
            .zip(marks)
            .filter(|(_, mark)| matches!(mark.verdict, Verdict::Passed | Verdict::Format));
        let (score, correctness): (f64, f64) = (
            marks.iter().map(|mark| mark.score).sum(),
            right
                .map(|(test, _)| test.points * (1.0 - self.format_share))
                .sum(),
        );
        Totals {
            score: tidy(score),
            max_score: tidy(self.cases().map(|test| test.points).sum()),
            correctness: tidy(correctness),
            format: tidy(score - correctness),
            seconds: tidy(marks.iter().map(|mark| mark.time.as_secs_f64()).sum()),
        }
    }

    fn tests_json(&self, marks: &[Mark]) -> Vec<TestJson<'_>> {
        self.cases()
            .zip(marks)
            .map(|(test, mark)| TestJson {
                name: &test.name,
                score: tidy(mark.score),
                max_score: test.points,
                status: mark.verdict,
                seconds: tidy(mark.time.as_secs_f64()),
                feedback: feedback::on_test(test, mark, &self.drawing),
            })
            .collect()
    }

    /// The summary, which the student always sees, tells nothing of hidden tests.
    fn gradescope(&self, marks: &[Mark], totals: &Totals) -> GradescopeJson<'_> {
        let visible = self
            .cases()
            .zip(marks)
            .filter(|(test, _)| !test.is_hidden)
            .map(|(_, mark)| mark.clone())
            .collect_vec();
        let stopped = if marks.len() < self.tests.len() {
            "\nMarking was stopped before the last test."
        } else {
            ""
        };
        let tests = self
            .tests
            .iter()
            .enumerate()
            .map(|(index, (test, visibility))| GradescopeTest {
                name: &test.name,
                score: marks.get(index).map_or(0.0, |mark| tidy(mark.score)),
                max_score: test.points,
                output: marks.get(index).map_or_else(
                    || "Not run.".to_owned(),
                    |mark| feedback::on_test(test, mark, &self.drawing),
                ),
                visibility: *visibility,
            });
        let output = format!(
            "Visible tests: {}.{stopped}",
            if visible.is_empty() {
                "none".to_owned()
            } else {
                counts(&visible)
            }
        );
        GradescopeJson {
            score: totals.score,
            execution_time: totals.seconds,
            output,
            output_format: "text",
            test_output_format: "text",
            tests: tests.collect(),
        }
    }

    fn junit(&self, name: &str, marks: &[Mark], totals: &Totals) -> String {
        let element = |mark: &Mark| match mark.verdict {
            Verdict::Passed => None,
            Verdict::Wrong | Verdict::Format => Some("failure"),
            _ => Some("error"),
        };
        let (name, count) = (xml(name), |kind| {
            marks
                .iter()
                .filter(|mark| element(mark) == Some(kind))
                .count()
        });
        let Totals {
            score,
            max_score,
            seconds,
            ..
        } = totals;
        let mut text = format!(
            "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{seconds}\">\n    \
             <properties><property name=\"score\" value=\"{score}\"/><property name=\"max_score\" value=\"{max_score}\"/></properties>\n",
            marks.len(),
            count("failure"),
            count("error"),
        );
        for (test, mark) in self.cases().zip(marks) {
            let body = element(mark).map(|element| {
                let (message, feedback) = (
                    xml(&headline(mark)),
                    xml(&feedback::on_test(test, mark, &self.drawing)),
                );
                format!(
                    "<{element} type=\"{}\" message=\"{message}\">{feedback}</{element}>",
                    mark.verdict.name()
                )
            });
            let _ = writeln!(
                text,
                "    <testcase classname=\"{name}\" name=\"{}\" time=\"{}\">{}</testcase>",
                xml(&test.name),
                tidy(mark.time.as_secs_f64()),
                body.unwrap_or_default()
            );
        }
        text + "  </testsuite>\n"
    }
}

/// Such as `40 passed, 2 wrong`.
fn counts(marks: &[Mark]) -> String {
    let verdicts = marks
        .iter()
        .map(|mark| mark.verdict)
        .sorted_by_key(|&verdict| verdict as u8)
        .dedup_with_count();
    verdicts
        .map(|(count, verdict)| format!("{count} {}", verdict.name().replace('_', " ")))
        .join(", ")
}

/// Text for an element or an attribute. XML cannot hold most control characters even as references.
fn xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' => escaped.push(character),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
