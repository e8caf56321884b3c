//! Marks in each format. A document is an opening, each submission's entry, and an ending.

mod earlier;
mod feedback;
mod gradescope;
mod json;
mod junit;
mod page;
mod table;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::{GradeError, Grader, Mark, TestCase, Verdict};
use crate::budget::Budget;
use crate::sorting::InOrder;

pub use table::{Table, TableFormat};

/// Without it, Excel does not read a CSV as UTF-8.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Excel spills a longer cell into the next row.
const LONGEST_CELL: usize = 32_000;

/// A way of writing marks down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// Markdown, and then the feedback for each submission.
    Table,
    /// A row for each submission, and a column for each test.
    Csv,
    /// A line for each submission.
    Json,
    /// JUnit's XML.
    Junit,
    /// Gradescope's `results.json`.
    Gradescope,
    /// A web page for the student, with pictures.
    Html,
}

impl ReportFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Table,
        Self::Csv,
        Self::Json,
        Self::Junit,
        Self::Gradescope,
        Self::Html,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Junit => "junit",
            Self::Gradescope => "gradescope",
            Self::Html => "html",
        }
    }

    /// The format that this extension names.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "" | "md" | "txt" => Some(Self::Table),
            "csv" => Some(Self::Csv),
            "json" | "jsonl" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// Writes the marks of some submissions, a part at a time, so that they can be shown as they come.
///
/// The whole is the [`opening`](Self::opening), each [`Part::entry`], and the [`ending`](Self::ending).
#[derive(Debug)]
pub struct Report {
    format: ReportFormat,
    names: Vec<String>,
    tests: Vec<TestCase>,
    format_share: f64,
    is_for_students: bool,
    drawing: Budget,
}

/// What one submission adds to a [`Report`].
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The submission's.
    pub name: String,
    /// What can be written at once.
    pub entry: String,
    /// Whether it says only that there are no marks.
    pub is_unmarked: bool,
    /// The rest waits for the ending.
    appendix: String,
    suite: Option<quick_junit::TestSuite>,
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

/// Without the noise of adding binary fractions, or the sign of an empty sum.
fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

impl Report {
    /// For the submissions with these `names`, marked by `grader`. Answers in feedback are drawn within the limits of `drawing`.
    pub fn new(format: ReportFormat, grader: &Grader, names: Vec<String>, drawing: Budget) -> Self {
        Self {
            format,
            names,
            tests: grader.tests().cloned().collect(),
            format_share: grader.format_share,
            is_for_students: format == ReportFormat::Html,
            drawing,
        }
    }

    /// The names of the submissions.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Leaves out the feedback on tests that are not visible, as a web page always does.
    #[must_use]
    pub fn for_students(self) -> Self {
        let is_for_students = self.format != ReportFormat::Gradescope;
        Self {
            is_for_students,
            ..self
        }
    }

    /// What comes before the first entry.
    pub fn opening(&self) -> String {
        self.opening_for(self.names.iter().map(String::as_str))
    }

    fn opening_for<'a>(&self, mut rest: impl Iterator<Item = &'a str>) -> String {
        match self.format {
            ReportFormat::Table => self.table().header(),
            ReportFormat::Csv => {
                let header = self.table().header();
                let is_plain = header.is_ascii() && rest.all(str::is_ascii);
                if is_plain {
                    header
                } else {
                    format!("{BYTE_ORDER_MARK}{header}")
                }
            }
            ReportFormat::Html => page::OPENING.to_owned(),
            _ => String::new(),
        }
    }

    /// The whole, from these parts.
    pub fn document<'a>(&self, parts: impl Iterator<Item = &'a Part> + Clone) -> String {
        let entries = parts.clone().map(|part| part.entry.as_str());
        self.opening_for(entries.clone()) + &entries.collect::<String>() + &self.ending(parts)
    }

    /// That of the submission with this index.
    pub fn part(&self, index: usize, marks: &[Mark]) -> Part {
        let name = &self.names[index];
        let mut part = Part {
            name: name.clone(),
            ..Part::default()
        };
        let shown =
            |(test, mark): (&TestCase, &Mark)| match self.is_for_students && test.is_hidden() {
                true => Mark {
                    evidence: None,
                    smallest: None,
                    ..*mark
                },
                false => mark.clone(),
            };
        let marks = &self.tests.iter().zip(marks).map(shown).collect_vec();
        let by_kind = || feedback::by_kind(self.tests.iter().zip(marks), &self.drawing);
        match self.format {
            ReportFormat::Table => {
                part.entry = self.row(name, marks, [counts(marks).into()]);
                part.appendix = appendix(name, &by_kind());
            }
            ReportFormat::Csv => {
                let scores = marks.iter().map(|mark| tidy(mark.score).into());
                let feedback: String = by_kind().chars().take(LONGEST_CELL).collect();
                part.entry = self.row(name, marks, scores.chain([feedback.into()]));
            }
            ReportFormat::Json => part.entry = json::entry(self, name, marks),
            ReportFormat::Junit => part.suite = Some(junit::suite(self, name, marks)),
            ReportFormat::Gradescope => part.entry = gradescope::entry(self, name, marks),
            ReportFormat::Html => part.entry = page::entry(self, name, marks),
        }
        part
    }

    /// That of a submission which has no marks. Its score is left empty.
    pub fn unmarked(&self, index: usize, why: &GradeError) -> Part {
        let (name, why) = (
            &self.names[index],
            &format!("Not marked: {why}").replace(char::is_control, " "),
        );
        let mut part = Part {
            name: name.clone(),
            is_unmarked: true,
            ..Part::default()
        };
        let row = |last: &str| {
            let mut cells = vec![Value::Null; self.table().columns.len() - 1];
            (cells[0], cells[2]) = (name.as_str().into(), self.totals(&[]).max_score.into());
            self.table().row(&[cells, vec![last.into()]].concat())
        };
        match self.format {
            ReportFormat::Table => {
                (part.entry, part.appendix) =
                    (row("not marked"), appendix(name, &format!("{why}\n")))
            }
            ReportFormat::Csv => part.entry = row(why),
            ReportFormat::Json => part.entry = json::unmarked(self, name, why),
            ReportFormat::Junit => part.suite = Some(junit::unmarked(name, why)),
            ReportFormat::Gradescope => part.entry = gradescope::unmarked(name, why),
            ReportFormat::Html => part.entry = page::unmarked(name, why),
        }
        part
    }

    /// The format that it is written in.
    pub fn format(&self) -> ReportFormat {
        self.format
    }

    /// What follows the entries of all these parts.
    pub fn ending<'a>(&self, parts: impl Iterator<Item = &'a Part>) -> String {
        match self.format {
            ReportFormat::Junit => junit::document(parts.filter_map(|part| part.suite.clone())),
            _ => parts.map(|part| part.appendix.as_str()).collect(),
        }
    }

    fn table(&self) -> Table<'_> {
        let widths = self.names.iter().map(|name| name.chars().count());
        let widest = widths.max().unwrap_or(0).min(40);
        let mut columns = vec![
            ("submission", widest),
            ("score", 6),
            ("max_score", 0),
            ("correctness", 0),
            ("format", 0),
            ("seconds", 0),
        ];
        let format = if self.format == ReportFormat::Csv {
            columns.extend(self.tests.iter().map(|test| (&*test.name, 0)));
            columns.push(("feedback", 0));
            TableFormat::Csv
        } else {
            columns.push(("tests", 30));
            TableFormat::Markdown
        };
        Table { format, columns }
    }

    fn row(&self, name: &str, marks: &[Mark], more: impl IntoIterator<Item = Value>) -> String {
        let totals = self.totals(marks);
        let numbers = [
            totals.score,
            totals.max_score,
            totals.correctness,
            totals.format,
            (totals.seconds * 100.0).round() / 100.0,
        ];
        let cells = itertools::chain!([name.into()], numbers.map(Value::from), more);
        self.table().row(&cells.collect_vec())
    }

    fn totals(&self, marks: &[Mark]) -> Totals {
        let right = self
            .tests
            .iter()
            .zip(marks)
            .filter(|(_, mark)| matches!(mark.verdict, Verdict::Passed | Verdict::Format));
        let score: f64 = marks.iter().map(|mark| mark.score).sum();
        let correctness: f64 = right
            .map(|(test, _)| test.points * (1.0 - self.format_share))
            .sum();
        Totals {
            score: tidy(score),
            max_score: tidy(self.tests.iter().map(|test| test.points).sum()),
            correctness: tidy(correctness),
            format: tidy(score - correctness),
            seconds: tidy(marks.iter().map(|mark| mark.time.as_secs_f64()).sum()),
        }
    }
}

fn appendix(name: &str, text: &str) -> String {
    match text {
        "" => String::new(),
        _ => format!("\n== {} ==\n\n{text}", name.replace(char::is_control, " ")),
    }
}

/// Such as `40 passed, 2 wrong`.
fn counts<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> String {
    let verdicts = marks
        .into_iter()
        .map(|mark| mark.verdict)
        .in_order_of(|&verdict| verdict as u8)
        .dedup_with_count();
    verdicts
        .map(|(count, verdict)| format!("{count} {}", verdict.name().replace('_', " ")))
        .join(", ")
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}
