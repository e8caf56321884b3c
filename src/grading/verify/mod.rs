//! Holds another program's output against the rules, and against the true list of answers.

mod coloring;
mod finding;
mod score;

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::format::answer::{Report, Transcript};
use crate::puzzle::{
    Board, Claim, Closing, Color, Coloring, Ending, Fault, FaultKind, PartialPath, Question,
    Solution, check_paths, whole_paths,
};
use crate::solve::{Listing, Run, SolveError, Solver};

pub use finding::{Finding, Verification};
pub use score::Score;

/// Looking for missing answers stops at this many.
const MOST_MISSING: usize = 1000;

/// What makes two answers the same. A grid shows colours only, so several solutions may share one.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Paths(Solution),
    Colors(Coloring),
}

impl Solver {
    /// Checks another program's answers to `question` by the rules. A list must also be complete,
    /// have no repeats, and close with its count.
    ///
    /// ```
    /// use flowsat::{Board, Rules, Solver};
    /// use flowsat::grading::Finding;
    /// use flowsat::puzzle::Question;
    /// use flowsat::format::Transcript;
    ///
    /// let board: Board = "A.\n.A".parse()?;
    /// let output = Transcript::read("AA\n.A\nFound 1 Solution(s)", &flowsat::Budget::unlimited())?;
    /// let verify = |question| Solver::new(Rules::NUMBERLINK).verify(&board, question, &mut output.clone());
    /// assert!(verify(Question::OneSolution)?.findings.is_empty());
    /// assert!(matches!(verify(Question::AllSolutions)?.findings[..], [Finding::Missing { count: 1, .. }]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached, or the program says that it gave up.
    ///
    /// # Panics
    /// If the question names a colour that is not one of the board's.
    pub fn verify(
        &self,
        board: &Board,
        question: Question,
        output: &mut Transcript,
    ) -> Result<Verification, SolveError> {
        let budget = self.budget();
        let report = output.report(board, question, &budget)?;
        let findings = self
            .within(&budget)
            .ask(board, |run| run.verify(&report, question, None))?;
        Ok(Verification {
            answers: report.claims.len(),
            findings,
        })
    }
}

impl Run<'_> {
    /// Everything wrong with `report`. `known` is the true answers, if they have been found already.
    pub fn verify(
        &mut self,
        report: &Report,
        question: Question,
        known: Option<&[Solution]>,
    ) -> Result<Vec<Finding>, SolveError> {
        let (listed, is_list) = (report.claims.len(), question != Question::OneSolution);
        let closing = report.closing.as_ref();
        match closing.map(|closing| (&closing.ending, closing.count)) {
            Some((Ending::Undecided(reason), _)) if listed == 0 => {
                return Err(reason.clone().into());
            }
            None | Some((Ending::Stopped, 0)) if listed == 0 => return Ok(vec![Finding::NoAnswer]),
            _ => {}
        }
        let (mut findings, mut shown) = (Vec::new(), Vec::new());
        let mut valid: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
        for (answer, claim) in (1..).zip(&report.claims) {
            self.budget.check()?;
            let (identity, faults) = match claim {
                Claim::Unreadable(why) => {
                    findings.push(Finding::Unreadable {
                        answer,
                        why: why.clone(),
                    });
                    continue;
                }
                Claim::Altered(fault) => {
                    findings.push(Finding::Broken {
                        answer,
                        fault: fault.clone(),
                    });
                    continue;
                }
                Claim::Paths {
                    pieces,
                    faults,
                    unseen,
                } => {
                    let is_listed = |piece: &PartialPath| {
                        valid.contains_key(&Identity::Paths(whole_paths(self.board, [piece])))
                    };
                    let meant = meant_pieces(question, pieces, unseen, is_listed);
                    let solution = whole_paths(self.board, pieces.iter().chain(meant));
                    let broken = self.check_claim(&solution, question);
                    (
                        Identity::Paths(solution),
                        faults.iter().cloned().chain(broken).collect(),
                    )
                }
                Claim::Colors(coloring) => (
                    Identity::Colors(coloring.clone()),
                    self.check_coloring(coloring, question)?,
                ),
            };
            if faults.is_empty() {
                if report.verbatim.is_some() {
                    shown.push(match &identity {
                        Identity::Paths(solution) => solution.clone(),
                        Identity::Colors(coloring) => coloring.as_paths(self.board),
                    });
                }
                valid.entry(identity).or_default().push(answer);
            }
            for fault in faults {
                findings.push(Finding::Broken { answer, fault });
            }
        }
        match closing {
            Some(closing) if !closing.suits(self.board, question) => {
                let counted = if is_list {
                    question
                } else {
                    Question::AllSolutions
                };
                let expected =
                    Closing::of(self.board, counted, listed as u64, Ending::Complete).line();
                findings.push(Finding::WrongClosingLine {
                    expected: expected.unwrap_or_default(),
                });
            }
            Some(closing) if closing.count != listed as u64 => {
                findings.push(Finding::WrongCount {
                    said: closing.count,
                    listed,
                });
            }
            None if is_list => findings.push(Finding::NoClosingLine),
            _ => {}
        }
        if is_list {
            findings.extend(self.compare_with_truth(question, valid, known)?);
        } else if listed == 0 {
            let example = known.map_or_else(|| self.solve(), |known| Ok(known.first().cloned()))?;
            findings.extend(example.map(|example| Finding::Missing {
                count: 1,
                is_exact: false,
                example,
            }));
        }
        if report.goes_on {
            findings.push(Finding::AfterClosingLine);
        }
        if let Some(verbatim) = report.verbatim.as_ref().filter(|_| findings.is_empty()) {
            shown.truncate(if is_list { listed } else { 1 });
            let difference = verbatim.difference(self.board, question, &shown, &self.budget)?;
            findings.extend(difference.map(|difference| Finding::Format {
                line: difference.line,
                why: difference.why,
                lacks_the_board: difference.lacks_the_board,
            }));
        }
        Ok(findings)
    }

    /// In the path modes, the one colour that an answer must hold, given those that it does.
    fn lone_color(
        &self,
        question: Question,
        mut present: impl Iterator<Item = Color>,
    ) -> Option<Color> {
        match question {
            Question::Paths(color) => Some(color),
            Question::AllPaths => present.next().or(Some(Color(0))),
            Question::OneSolution | Question::AllSolutions => None,
        }
    }

    fn check_claim(&self, solution: &Solution, question: Question) -> Vec<Fault> {
        let Some(only) = self.lone_color(question, solution.paths().map(|(color, _)| color)) else {
            return self.board.check(self.rules, solution);
        };
        let mut faults = check_paths(
            self.board,
            self.rules.covering(false),
            [(only, solution.path(only))].into_iter(),
        );
        let others = solution.paths().filter(|&(color, _)| color != only);
        faults.extend(others.map(|(color, path)| {
            Fault::new(FaultKind::Stray, path[0], Some(self.board.label(color)))
        }));
        faults
    }

    /// Strikes each true answer off the claimed ones. Those left over are duplicates.
    fn compare_with_truth(
        &mut self,
        question: Question,
        mut valid: FxHashMap<Identity, Vec<usize>>,
        known: Option<&[Solution]>,
    ) -> Result<Vec<Finding>, SolveError> {
        let board = self.board;
        let by_colors = valid
            .keys()
            .any(|identity| matches!(identity, Identity::Colors(_)));
        // Some box drawings are read as grids, and then all are compared by their colours.
        for (identity, answers) in valid
            .extract_if(|identity, _| by_colors && matches!(identity, Identity::Paths(_)))
            .collect_vec()
        {
            if let Identity::Paths(solution) = identity {
                valid
                    .entry(Identity::Colors(Coloring::of(board, &solution)))
                    .or_default()
                    .extend(answers);
            }
        }
        valid
            .values_mut()
            .for_each(|answers| answers.sort_unstable());
        let mut matched: FxHashMap<&Identity, usize> =
            valid.keys().map(|identity| (identity, 0)).collect();
        let (mut count, mut example) = (0, None);
        let mut strike = |truth: Solution| {
            let identity = if by_colors {
                Identity::Colors(Coloring::of(board, &truth))
            } else {
                Identity::Paths(truth.clone())
            };
            match valid.get_key_value(&identity) {
                Some((known, answers)) if matched[known] < answers.len() => {
                    *matched.entry(known).or_default() += 1
                }
                _ => {
                    count += 1;
                    example.get_or_insert(truth);
                }
            }
            if count < MOST_MISSING {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let listing = match known.map(|known| known.iter().cloned().try_for_each(&mut strike)) {
            Some(ControlFlow::Continue(())) => Ok(Listing::Complete),
            Some(ControlFlow::Break(())) => Ok(Listing::Stopped),
            None => self.list(question, &mut strike),
        };
        let is_exact = listing == Ok(Listing::Complete);
        if example.is_none() {
            listing?;
        }
        let mut repeats = Vec::new();
        for (identity, answers) in valid.iter().filter(|_| is_exact || !by_colors) {
            for &answer in answers.iter().skip(matched[identity].max(1)) {
                repeats.push((answer, answers[0]));
            }
        }
        repeats.sort_unstable();
        let duplicates = repeats
            .into_iter()
            .map(|(answer, earlier)| Finding::Duplicate { answer, earlier });
        Ok(duplicates
            .chain(example.map(|example| Finding::Missing {
                count,
                is_exact,
                example,
            }))
            .collect())
    }
}

/// Which of the paths that leave no mark an answer to `question` must mean.
fn meant_pieces<'a>(
    question: Question,
    seen: &[PartialPath],
    unseen: &'a [PartialPath],
    is_listed: impl Fn(&PartialPath) -> bool,
) -> Vec<&'a PartialPath> {
    match question {
        Question::OneSolution | Question::AllSolutions => unseen.iter().collect(),
        Question::Paths(color) => unseen.iter().filter(|piece| piece.color == color).collect(),
        Question::AllPaths if seen.is_empty() => unseen
            .iter()
            .min_by_key(|piece| is_listed(piece))
            .into_iter()
            .collect(),
        Question::AllPaths => Vec::new(),
    }
}
