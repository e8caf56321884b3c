//! Takes one board's answers and closing line from a program's output, and nothing of the next board's.

use itertools::Itertools;

use super::Report;
use super::finder::{Finder, Form, Next, Style};
use super::unread::Lines;
use crate::budget::{Budget, Undecided};
use crate::puzzle::{Board, Claim, Closing, Question};

/// How many lines an answer may lack, or have too many, for its end to be found with no blank line to show it.
const MOST_SLIP: usize = 8;

pub(super) struct Reader<'a> {
    pub lines: Lines<'a>,
    board: &'a Board,
    own: Finder<'a>,
    later: Vec<Finder<'a>>,
    earlier: Option<Finder<'a>>,
    budget: &'a Budget,
}

impl<'a> Reader<'a> {
    pub fn new(
        lines: Lines<'a>,
        style: Style,
        (board, later): (&'a Board, &'a [Board]),
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        let own = Finder::new(style, (board, later), later.is_empty(), budget)?;
        let later = later
            .iter()
            .map(|board| Finder::new(style, (board, &[]), false, budget))
            .try_collect()?;
        Ok(Self {
            lines,
            board,
            own,
            later,
            earlier: None,
            budget,
        })
    }

    /// Names the board before this one, whose echo may follow its answer.
    pub fn follow(&mut self, style: Style, board: &'a Board) -> Result<(), Undecided> {
        self.earlier = Some(Finder::new(style, (board, &[]), false, self.budget)?);
        Ok(())
    }

    /// What follows the earlier board, if the lines begin with it, bare.
    fn after_an_earlier_echo(&self) -> Result<Option<Lines<'a>>, Undecided> {
        let Some(finder) = &self.earlier else {
            return Ok(None);
        };
        let (next, rest) = match finder.next(&self.lines, 0)? {
            // Such as a ruled line, which this board's finder may take for a row.
            (Next::Chatter, rest) if rest.peek().is_some() => finder.next(&rest, 0)?,
            found => found,
        };
        let is_bare = matches!(next, Next::Answer(claim, Form::Drawing) if claim.is_surely_empty(finder.labels.board));
        Ok(is_bare.then_some(rest))
    }

    /// Whether `lines` begin with an answer to a later board.
    fn is_later(&self, lines: &Lines) -> Result<bool, Undecided> {
        Self::is_for(&self.later, lines, Claim::is_of)
    }

    /// Whether they begin with one that has all of a later board's pairs.
    fn is_surely_later(&self, lines: &Lines) -> Result<bool, Undecided> {
        Self::is_for(&self.later, lines, Claim::has_all_pairs_of)
    }

    fn is_for(
        finders: &[Finder],
        lines: &Lines,
        fits: fn(&Claim, &Board) -> bool,
    ) -> Result<bool, Undecided> {
        for finder in finders.iter().filter(|_| lines.peek().is_some()) {
            if matches!(finder.next(lines, 0)?.0, Next::Answer(claim, _) if fits(&claim, finder.labels.board))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An answer that was taken to end before `rest`, as it is if the next board's starts a few lines earlier or later.
    fn with_its_true_end(
        &self,
        claim: Claim,
        rest: Lines<'a>,
    ) -> Result<(Claim, Lines<'a>), Undecided> {
        let is_a_row = |lines: &Lines| {
            lines.peek().is_some_and(|line| {
                itertools::chain([&self.own], &self.later)
                    .any(|finder| finder.labels.is_a_row(line).is_some())
                    || line.starts_with(['|', '+'])
            })
        };
        let starts = std::iter::successors(Some(self.lines.clone()), |lines| {
            let mut next = lines.clone();
            next.next().map(|_| next)
        });
        let inside = starts
            .skip(1)
            .take_while(|lines| lines.0.len() > rest.0.len())
            .collect_vec();
        let has_a_gap =
            inside.iter().any(Lines::is_at_a_gap) && !inside.iter().all(Lines::is_at_a_gap);
        if self.later.is_empty()
            || (rest.is_at_a_gap() && !has_a_gap)
            || (!has_a_gap && !is_a_row(&rest))
            || self.is_later(&rest)?
        {
            return Ok((claim, rest));
        }
        for start in inside.into_iter().rev().take(MOST_SLIP) {
            if self.is_later(&start)? {
                return Ok((
                    Claim::Unreadable(
                        "it is cut short, since the next board's answer starts inside it"
                            .to_owned(),
                    ),
                    start,
                ));
            }
        }
        let mut after = rest.clone();
        // More rows than that are more likely the next answer, cut short.
        for _ in 0..(self.board.height() as usize / 2).clamp(1, MOST_SLIP) {
            if after.is_at_a_gap()
                || after
                    .next_if(|line| self.own.labels.is_a_row(line) == Some(true))
                    .is_none()
            {
                break;
            } else if after.is_at_a_gap() || Self::is_for(&self.later[..1], &after, Claim::is_of)? {
                return Ok((
                    Claim::Unreadable(format!(
                        "the grid has more rows than {}",
                        self.board.height()
                    )),
                    after,
                ));
            }
        }
        Ok((claim, rest))
    }

    /// Whether `next` belongs with the one answer that has been read, and not to the next board.
    fn goes_with(&self, (claim, form): (&Claim, Form), next: &Next) -> Result<bool, Undecided> {
        Ok(match next {
            Next::Closing(closing) => {
                closing.count > 0
                    || (closing.says_none()
                        && (claim.is_blank(self.board)
                            || form > Form::Drawing && !claim.is_of(self.board)))
            }
            // The bare board was an echo of the puzzle.
            _ if claim.is_surely_empty(self.board) => true,
            Next::Answer(other, Form::List | Form::PathLines)
                if other.has_all_pairs_of(self.board) =>
            {
                !self.is_surely_later(&self.lines)?
            }
            Next::Answer(other, other_form) => {
                *other_form != form && other.is_of(self.board) && !self.is_later(&self.lines)?
            }
            Next::Chatter => false,
        })
    }

    /// Reads up to the next closing line, or with `just_one`, no more than one answer.
    pub fn report(&mut self, just_one: bool, follows_answer: bool) -> Result<Report, Undecided> {
        let (board, mut report) = (self.board, Report::default());
        let mut answers: Vec<(Claim, Form, [usize; 2])> = Vec::new();
        while let Some(line) = self.lines.peek() {
            self.budget.check()?;
            let (next, mut rest) = self.own.next(&self.lines, answers.len())?;
            let is_foreign = match &next {
                Next::Answer(claim, _) => !claim.is_of(board),
                Next::Closing(_) => false,
                Next::Chatter => true,
            };
            if is_foreign
                && answers.is_empty()
                && let Some(rest) = self.after_an_earlier_echo()?
                && !self.is_later(&self.lines)?
            {
                self.lines = rest;
                continue;
            }
            // Paths that miss some of this board's endpoints may be right for the next.
            let is_doubtful = matches!(&next, Next::Answer(claim, Form::List | Form::PathLines) if !claim.has_all_pairs_of(board));
            let latest = answers.last().filter(|_| just_one);
            if !latest.map_or(Ok(true), |(claim, form, _)| {
                self.goes_with((claim, *form), &next)
            })? || (is_foreign && self.is_later(&self.lines)?)
                || (is_doubtful && self.is_surely_later(&self.lines)?)
            {
                break;
            }
            match next {
                Next::Closing(closing)
                    if follows_answer
                        && answers.is_empty()
                        && closing.count == 1
                        && closing.suits(board, Question::OneSolution) => {}
                Next::Closing(closing) => {
                    report.is_worded_loosely = !line.starts_with('{')
                        && closing
                            .line()
                            .is_none_or(|own| !own.eq_ignore_ascii_case(line));
                    (report.closing, self.lines) = (Some(closing), rest);
                    break;
                }
                Next::Answer(mut claim, form) => {
                    if just_one && form == Form::Drawing {
                        (claim, rest) = self.with_its_true_end(claim, rest)?;
                    }
                    answers.push((claim, form, [self.lines.0.len(), rest.0.len()]));
                }
                Next::Chatter => {}
            }
            self.lines = rest;
        }
        // Before `No Solutions` comes the empty drawing, which claims nothing, and any list is only the program's working.
        let says_none = report
            .closing
            .as_ref()
            .is_some_and(|closing: &Closing| closing.count == 0);
        answers.retain(|(claim, form, _)| {
            !says_none || (!claim.is_blank(board) && *form == Form::Drawing)
        });
        let shown = answers
            .iter()
            .filter(|(claim, ..)| !claim.is_surely_empty(board));
        let best = shown
            .min_by_key(|(claim, form, _)| (!claim.is_of(board) && *form > Form::Drawing, *form))
            .map(|answer| answer.1);
        let kept = answers
            .into_iter()
            .filter(|answer| best.is_none_or(|best| answer.1 == best));
        (report.claims, report.places) = kept.map(|(claim, _, place)| (claim, place)).unzip();
        Ok(report)
    }
}
