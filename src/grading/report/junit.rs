//! JUnit's XML, with a test suite for each submission.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, feedback};
use crate::grading::{Mark, Verdict};

/// XML cannot hold these two, and the crate lets them through.
fn text(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

pub(super) fn unmarked(name: &str, why: &str) -> TestSuite {
    let (mut suite, mut status) = (TestSuite::new(text(name)), TestCaseStatus::skipped());
    status.set_message(text(why));
    suite.add_test_case(TestCase::new("not marked", status));
    suite
}

pub(super) fn suite(report: &Report, name: &str, marks: &[Mark]) -> TestSuite {
    let (mut suite, totals) = (TestSuite::new(text(name)), report.totals(marks));
    suite.set_time(marks.iter().map(|mark| mark.time).sum());
    suite.add_property(("score", &*totals.score.to_string()));
    suite.add_property(("max_score", &*totals.max_score.to_string()));
    for (test, mark) in report.tests.iter().zip(marks) {
        let mut status = match mark.verdict {
            Verdict::Passed => TestCaseStatus::success(),
            Verdict::Wrong | Verdict::Format => {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            }
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        status
            .set_type(mark.verdict.name())
            .set_message(text(&feedback::headline(mark)));
        status.set_description(text(&feedback::on_test(test, mark, &report.drawing)));
        let mut case = TestCase::new(text(&test.name), status);
        case.set_classname(text(name)).set_time(mark.time);
        suite.add_test_case(case);
    }
    suite
}

pub(super) fn document(suites: impl Iterator<Item = TestSuite>) -> String {
    let mut report = quick_junit::Report::new("flowsat");
    report.add_test_suites(suites);
    report.to_string().expect("a string takes any write")
}
