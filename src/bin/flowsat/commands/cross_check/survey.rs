//! A tally over many boards, and then each mistake on its smallest board.

use std::ffi::OsStr;

use flowsat::grading::{Contestant, Mistake, Mode, Outcome, Survey, Table, TableFormat, Tally};
use flowsat::puzzle::Question;
use flowsat::{CrossCheck as Check, SolveError};
use itertools::Itertools;
use serde::Serialize;

use super::Session;
use crate::batch::{self, Size};
use crate::choice::Choice;
use crate::findings::OutcomeJson;
use crate::output::{json_line, widest};
use crate::status::{Done, Status};

#[derive(Serialize)]
struct TallyJson<'a> {
    solver: String,
    #[serde(flatten)]
    tally: &'a Tally,
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    puzzle: usize,
    solver: String,
    smallest: &'a str,
    flags: Vec<String>,
    #[serde(flatten)]
    outcome: OutcomeJson<'a>,
    repeat: &'a str,
}

#[derive(Serialize)]
struct ClosingJson {
    status: &'static str,
    boards: usize,
    mistakes: usize,
}

impl Session<'_> {
    pub(super) fn survey(
        &self,
        count: usize,
        name_of: impl Fn(usize) -> String + Sync,
        run: impl Fn() -> Result<Survey, SolveError> + Sync,
    ) -> Done {
        // As a batch of one, so that it shows its progress.
        batch::run_plain(Size::single(self.shared), |page| {
            let Survey {
                tallies,
                mistakes,
                is_cut_short,
                unasked,
                ..
            } = run()?;
            let status_of = |(_, tally): &(_, Tally)| match (tally.wrong, tally.cut_off) {
                (0, 0) => Status::Yes,
                (0, _) => Status::Undecided,
                _ => Status::Disagreement,
            };
            let least = if unasked > 0 {
                Status::Undecided
            } else {
                Status::Yes
            };
            let status = tallies.iter().map(status_of).fold(least, Status::max);
            let reports: String = mistakes
                .iter()
                .map(|mistake| self.report(mistake, &name_of(mistake.index)))
                .collect();
            let text = if self.is_json() {
                let mut text = String::new();
                for (solver, tally) in &tallies {
                    let solver = solver.to_string();
                    text += &json_line(&TallyJson { solver, tally });
                }
                let status = match status {
                    Status::Yes => "agree",
                    Status::Disagreement => "disagree",
                    _ => "unknown",
                };
                let closing = ClosingJson {
                    status,
                    boards: count,
                    mistakes: mistakes.len(),
                };
                text + &reports + &json_line(&closing)
            } else if status == Status::Yes {
                tally_table(&tallies) + &format!("\nNo disagreement on {count} boards\n")
            } else {
                tally_table(&tallies) + &reports
            };
            page.text(text);
            if is_cut_short {
                page.note("stopped early, since time ran out again and again");
            }
            if unasked > 0 {
                page.note(format!("nothing was compared on {unasked} board(s), since the lists are longer than --limit"));
            }
            Ok(status)
        })
    }

    fn report(&self, mistake: &Mistake, board_name: &str) -> String {
        let Mistake {
            contestant,
            outcome,
            question,
            shown,
            comparison,
            ..
        } = mistake;
        let input = self.profile.input_file(&mistake.board, None);
        let (board, smallest) = (input.board(), &*String::from_utf8_lossy(input.text()));
        let repeat = &format!(
            "{} | {}",
            printing(smallest),
            shell_words(self.repeating(mistake).iter().map(String::as_str))
        );
        if self.is_json() {
            let flags = question.flags(board, comparison.rules);
            return json_line(&MistakeJson {
                puzzle: mistake.index + 1,
                solver: contestant.to_string(),
                smallest,
                flags,
                outcome: shown.into(),
                repeat,
            });
        }
        let title = match outcome {
            Outcome::CutOff(_) => "The board",
            _ => "The smallest board that shows it",
        };
        let details = match outcome {
            Outcome::CutOff(_) => String::new(),
            _ if self.options.keep_going => {
                self.explain((board, comparison.rules), contestant, *question, shown)
            }
            _ => self.details(board, comparison),
        };
        format!(
            "\nOn {board_name}, {contestant} {outcome}\n\n{title}:\n{}\n{details}\nTo repeat it:\n{repeat}\n",
            smallest.trim_end()
        )
    }

    /// The words of a command that checks just this board, on its standard input.
    fn repeating(&self, mistake: &Mistake) -> Vec<String> {
        let (options, shared, rules) = (self.options, self.shared, mistake.comparison.rules);
        let own_name = std::env::args_os()
            .next()
            .map_or("flowsat".to_owned(), |name| {
                name.to_string_lossy().into_owned()
            });
        let is_about_paths = matches!(mistake.question, Question::Paths(_) | Question::AllPaths);
        let mut words = vec![own_name, "cross-check".to_owned(), "-".to_owned()];
        let question = if is_about_paths {
            mistake.question
        } else {
            Question::OneSolution
        };
        words.extend(question.flags(&mistake.board, rules));
        words.extend(options.assignment.words(self.shared));
        words.extend(options.strict.then(|| "--strict".to_owned()));
        let mut option = |name: &str, value: String| words.extend([name.to_owned(), value]);
        let has_own_modes = !is_about_paths
            && (options.assignment.modes.is_some()
                || (options.assignment.profile.is_some() && !self.profile.no_flags));
        let mode = if mistake.question == Question::OneSolution {
            Mode::OneSolution
        } else {
            Mode::AllSolutions
        };
        if has_own_modes {
            option("--modes", mode.word().to_owned());
        }
        // The flags above then give the rules, whatever the profile's are.
        if options.assignment.profile.is_some() {
            option("--rule-sets", "none".to_owned());
        }
        if let Some(engines) = &options.engines {
            option("--engines", engines.iter().join(","));
        }
        if options.limit != Check::DEFAULT_LIMIT {
            option("--limit", options.limit.to_string());
        }
        if let Some(timeout) = shared.timeout {
            option("--timeout", timeout.as_secs_f64().to_string());
        }
        if let Some(bytes) = shared.max_memory {
            option("--max-memory", format!("{bytes}b"));
        }
        if shared.seed() != 0 {
            option("--seed", shared.seed().to_string());
        }
        for program in &options.against {
            let parts = program.words().map(OsStr::to_string_lossy).collect_vec();
            let command = shell_words(parts.iter().map(|part| &**part));
            option("--against", command.replace("'{}'", "{}"));
        }
        words
    }
}

fn tally_table(tallies: &[(Contestant, Tally)]) -> String {
    let columns = vec![
        ("solver", widest(tallies.iter().map(|(name, _)| name))),
        ("sets agree", 0),
        ("only verdicts compared, agree", 0),
        ("cut off", 0),
        ("wrong", 0),
    ];
    let table = Table {
        format: TableFormat::Markdown,
        columns,
    };
    let row = |(name, tally): &(Contestant, Tally)| {
        table.row(&[
            name.to_string().into(),
            tally.sets.into(),
            tally.verdicts.into(),
            tally.cut_off.into(),
            tally.wrong.into(),
        ])
    };
    itertools::chain([table.header()], tallies.iter().map(row)).collect()
}

/// A command that prints `text`, whose line ends may be the very thing that a program fails on.
fn printing(text: &str) -> String {
    if text.ends_with('\n') && !text.contains('\r') {
        return format!("printf '%s\\n' {}", shell_words(text.lines()));
    }
    let escaped = text
        .replace('\\', r"\\")
        .replace('\n', r"\n")
        .replace('\r', r"\r");
    format!("printf %b {}", shell_words([&*escaped]))
}

/// Joins words into a command that a shell splits back into them.
fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new()
        .allow_nul(true)
        .join(words)
        .unwrap_or_default()
}
