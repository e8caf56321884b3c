//! Holds another program's output against the rules, and against the true list of answers.

mod coloring;
mod output;
mod sketch;

use std::fmt;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use coloring::Coloring;
pub(crate) use output::{Claim, Closing, Output, Report};
pub(crate) use sketch::Piece;

use super::{Listing, Run, SolveError, Subject};
use crate::puzzle::{Board, Color, Fault, FaultKind, Solution, check_paths};

/// Looking for missing answers stops at this many.
const MOST_MISSING: usize = 1000;

/// Something wrong with a program's output. Answers count from 1.
#[derive(Debug)]
pub(crate) enum Finding {
    NoAnswer,
    Unreadable { answer: usize, why: String },
    Broken { answer: usize, fault: Fault },
    Duplicate { answer: usize, earlier: usize },
    Missing { count: usize, is_exact: bool, example: Solution },
    WrongCount { said: u64, listed: usize },
    NoClosingLine,
    AfterClosingLine,
}

impl Finding {
    /// Whether two findings are the same kind of mistake.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Broken { fault: one, .. }, Self::Broken { fault: other, .. }) => one.kind == other.kind,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAnswer => write!(f, "no answer: found no drawing of this board and no closing line"),
            Self::Unreadable { answer, why } => write!(f, "answer {answer}: cannot be read: {why}"),
            Self::Broken { answer, fault } => write!(f, "answer {answer}: {fault}"),
            Self::Duplicate { answer, earlier } => write!(f, "answer {answer}: a duplicate of answer {earlier}"),
            Self::Missing { count, is_exact: true, .. } => write!(f, "{count} answer(s) missing"),
            Self::Missing { count, is_exact: false, .. } => write!(f, "at least {count} answer(s) missing"),
            Self::WrongCount { said, listed } => {
                write!(f, "wrong count: the closing line says {said}, but {listed} are listed")
            }
            Self::AfterClosingLine => write!(f, "more answers follow the closing line"),
            Self::NoClosingLine => write!(f, "the list has no closing line with its count"),
        }
    }
}

/// What makes two answers the same. A grid shows colours only, so several solutions may share one.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Paths(Solution),
    Colors(Coloring),
}

impl Run<'_> {
    /// Everything wrong with `report`. With a `subject`, it must also list all of that.
    pub fn verify(&mut self, report: &Report, subject: Option<Subject>) -> Result<Vec<Finding>, SolveError> {
        let mut findings = Vec::new();
        let mut valid: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
        for (answer, claim) in (1..).zip(&report.claims) {
            self.budget.check()?;
            let (identity, faults) = match claim {
                Claim::Unreadable(why) => {
                    findings.push(Finding::Unreadable { answer, why: why.clone() });
                    continue;
                }
                Claim::Pieces(pieces, faults) => {
                    let solution = whole_paths(self.board, pieces);
                    let broken = self.check_claim(&solution, subject);
                    (Identity::Paths(solution), faults.iter().cloned().chain(broken).collect())
                }
                Claim::Colors(coloring) => {
                    (Identity::Colors(coloring.clone()), self.check_coloring(coloring, subject)?)
                }
            };
            if faults.is_empty() {
                valid.entry(identity).or_default().push(answer);
            }
            findings.extend(faults.into_iter().map(|fault| Finding::Broken { answer, fault }));
        }
        let listed = report.claims.len();
        match (report.closing, subject) {
            (Some(Closing::Found(said) | Closing::Partial(said)), _) if said != listed as u64 => {
                findings.push(Finding::WrongCount { said, listed });
            }
            (None, _) | (Some(Closing::Partial(_)), None) if listed == 0 => return Ok(vec![Finding::NoAnswer]),
            (None, Some(_)) => findings.push(Finding::NoClosingLine),
            _ => {}
        }
        match subject {
            Some(subject) => findings.extend(self.compare_with_truth(subject, valid)?),
            None if listed == 0 => {
                findings.extend(self.solve()?.map(|example| Finding::Missing { count: 1, is_exact: false, example }))
            }
            None => {}
        }
        Ok(findings)
    }

    /// In the path modes, the one colour that an answer must hold, given those that it does.
    fn lone_color(&self, subject: Option<Subject>, mut present: impl Iterator<Item = Color>) -> Option<Color> {
        match subject {
            Some(Subject::Paths(color)) => Some(color),
            Some(Subject::AllPaths) => present.next().or(Some(Color(0))),
            Some(Subject::Solutions) | None => None,
        }
    }

    fn check_claim(&self, solution: &Solution, subject: Option<Subject>) -> Vec<Fault> {
        let Some(only) = self.lone_color(subject, solution.paths().map(|(color, _)| color)) else {
            return self.board.check(self.rules, solution);
        };
        let mut faults = check_paths(self.board, self.rules.covering(false), [(only, solution.path(only))].into_iter());
        let others = solution.paths().filter(|&(color, _)| color != only);
        faults.extend(others.map(|(color, path)| Fault::new(FaultKind::Stray, path[0], Some(self.board.label(color)))));
        faults
    }

    /// Strikes each true answer off the claimed ones. Those left over are duplicates.
    fn compare_with_truth(
        &mut self,
        subject: Subject,
        valid: FxHashMap<Identity, Vec<usize>>,
    ) -> Result<Vec<Finding>, SolveError> {
        let board = self.board;
        let by_colors = valid.keys().any(|identity| matches!(identity, Identity::Colors(_)));
        let mut matched: FxHashMap<&Identity, usize> = valid.keys().map(|identity| (identity, 0)).collect();
        let (mut count, mut example) = (0, None);
        let listing = self.list(subject, &mut |truth| {
            let identity =
                if by_colors { Identity::Colors(Coloring::of(board, &truth)) } else { Identity::Paths(truth.clone()) };
            match valid.get_key_value(&identity) {
                Some((known, answers)) if matched[known] < answers.len() => *matched.entry(known).or_default() += 1,
                _ => {
                    count += 1;
                    example.get_or_insert(truth);
                }
            }
            if count < MOST_MISSING { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let is_exact = listing == Ok(Listing::Complete);
        if example.is_none() {
            listing?;
        }
        let mut repeats = Vec::new();
        for (identity, answers) in valid.iter().filter(|_| is_exact || !by_colors) {
            repeats.extend(answers.iter().skip(matched[identity].max(1)).map(|&answer| (answer, answers[0])));
        }
        repeats.sort_unstable();
        let duplicates = repeats.into_iter().map(|(answer, earlier)| Finding::Duplicate { answer, earlier });
        Ok(duplicates.chain(example.map(|example| Finding::Missing { count, is_exact, example })).collect())
    }
}

/// For each colour, its first piece: the whole path, if the answer is right.
fn whole_paths(board: &Board, pieces: &[Piece]) -> Solution {
    let mut paths = vec![Vec::new(); board.colors().len()];
    pieces.iter().rev().for_each(|piece| paths[piece.color.index()].clone_from(&piece.cells));
    Solution::from_paths(paths)
}
