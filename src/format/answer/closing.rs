//! The line that closes the answers: its writer and its reader.

use super::{denial, json};
use crate::budget::Undecided;
use crate::puzzle::{Closing, Ending, Topic};

impl Closing {
    pub(super) fn gave_up() -> Self {
        Self::new(
            0,
            Ending::Undecided(Undecided::GaveUp("the program gave up".to_owned())),
        )
    }

    /// The line that follows the answers in every format but JSON. One solution has none.
    pub fn line(&self) -> Option<String> {
        let (noun, whose) = match &self.topic {
            Topic::Unstated if self.count > 0 => return None,
            Topic::Unstated | Topic::Solutions => ("Solution", String::new()),
            Topic::Paths(None) => ("Path", String::new()),
            Topic::Paths(Some(label)) => ("Path", format!(" for Color '{label}'")),
        };
        let found = format!("Found {} {noun}(s){whose}", self.count);
        Some(match (&self.ending, self.count) {
            (Ending::Complete, 0) => format!("No {noun}s{whose}"),
            (Ending::Complete, _) => found,
            (Ending::Stopped, _) => format!("{found} (partial list: stopped at the limit)"),
            (Ending::Undecided(reason), 0) => format!("Not Decided: {reason}"),
            (Ending::Undecided(reason), _) => format!("{found} (partial list: {reason})"),
            (Ending::Failed(_), _) => return None,
        })
    }

    /// The closing line of JSON for the puzzle with this number, without a line break.
    pub fn to_json(&self, puzzle: usize) -> String {
        json::write_closing(self, puzzle, &())
    }

    /// The same line, followed by the fields of `more`.
    ///
    /// # Panics
    /// If `more` is not written as a JSON object, or as nothing.
    #[cfg(feature = "serde")]
    pub fn to_json_with(&self, puzzle: usize, more: &impl serde::Serialize) -> String {
        json::write_closing(self, puzzle, more)
    }

    /// Reads a line of text in any case, with or without plurals. None if it closes nothing.
    pub(super) fn read(line: &str) -> Option<Self> {
        const GIVING_UP: [&str; 9] = [
            "time limit",
            "timeout",
            "timed out",
            "memory limit",
            "out of memory",
            "memout",
            "limit reached",
            "interrupted",
            "gave up",
        ];
        let line = line.get(..line.len().min(200))?;
        let folded = line.to_ascii_lowercase();
        let (count, noun) = if folded.starts_with("not decided") {
            return Some(Self::gave_up());
        } else if folded.starts_with("no solution") || folded.starts_with("no path") {
            (0, &folded["no ".len()..])
        } else if denial::is_a_plain_denial(&folded) {
            (0, "solution")
        } else {
            let rest = folded.strip_prefix("found ")?.trim_start();
            let (count, noun) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            (count.parse().ok()?, noun)
        };
        if count == 0 && denial::is_narrowed_by(noun.trim_start_matches(char::is_alphabetic)) {
            return None;
        }
        let label = ["for color", "for colour"].iter().find_map(|words| {
            let word = line[folded.find(words)? + words.len()..]
                .split_whitespace()
                .next()?;
            let quoted = ['\'', '"']
                .iter()
                .find_map(|&quote| Some(word.strip_prefix(quote)?.rsplit_once(quote)?.0));
            Some(quoted.unwrap_or(word).to_owned())
        });
        let topic = match (noun.find("solution"), noun.find("path")) {
            (None, None) => noun.is_empty().then_some(Topic::Unstated)?,
            (solution, Some(path)) if solution.is_none_or(|solution| path < solution) => {
                Topic::Paths(label)
            }
            // A solution has no colour, so such a line answers no question.
            _ if label.is_some() => Topic::Paths(Some(String::new())),
            _ => Topic::Solutions,
        };
        let has_a_limit = folded
            .split_once("within ")
            .is_some_and(|(_, rest)| count == 0 && rest.starts_with(char::is_numeric));
        let gives_up = has_a_limit || GIVING_UP.iter().any(|words| folded.contains(words));
        let ending = if gives_up || folded.contains("partial") {
            Ending::Stopped
        } else {
            Ending::Complete
        };
        Some(if count == 0 && gives_up {
            Self::gave_up()
        } else {
            Self {
                count,
                ending,
                topic,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Board, Question};

    #[test]
    fn a_line_suits_its_own_question_and_no_other() {
        let board: Board = "a.a\nA.A\n'.'".parse().unwrap();
        let questions: Vec<_> = board
            .colors()
            .map(Question::Paths)
            .chain([Question::AllSolutions, Question::AllPaths])
            .collect();
        let endings = [
            (0, Ending::Complete),
            (6, Ending::Complete),
            (6, Ending::Stopped),
        ];
        for (&asked, (count, ending)) in itertools::iproduct!(&questions, endings) {
            let closing = Closing::of(&board, asked, count, ending);
            let read = Closing::read(&closing.line().unwrap()).unwrap();
            assert_eq!(read, closing);
            assert!(
                questions
                    .iter()
                    .all(|&question| read.suits(&board, question) == (question == asked))
            );
        }
    }

    #[test]
    fn giving_up_is_not_saying_no() {
        for line in [
            "Not Decided: memory limit reached",
            "No solution found within the time limit",
            "No solution: out of memory",
        ] {
            assert_eq!(Closing::read(line), Some(Closing::gave_up()), "{line}");
        }
        assert!(Closing::read("no solution found.").unwrap().says_none());
        assert_eq!(
            [
                Closing::read("Found 3 colours"),
                Closing::read("No pruning")
            ],
            [None, None]
        );
    }
}
