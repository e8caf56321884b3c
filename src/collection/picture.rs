//! Lets the solver settle what a picture leaves open. Every level of the game has a solution under
//! both rules, and a board with a row or a pair misread hardly ever has one.

use std::sync::Arc;

use itertools::chain;

use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::PROOF_FUEL;
use crate::format::answer::Drawing;
use crate::format::{ReadError, RenderError};
use crate::picture::screenshot::{PictureError, Sighting};
use crate::puzzle::{Board, BoardBuilder, Cell, Rules};
use crate::solve::{SolveError, Solver};

#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub board: Board,
    pub drawn: Vec<[Cell; 2]>,
    pub sighting: Arc<Sighting>,
    /// Far smaller than its pixels, which only an overlay needs again.
    file: Arc<[u8]>,
}

fn refusal(error: PictureError) -> ReadError {
    if let PictureError::Limit(limit) = error {
        limit.into()
    } else {
        ReadError::new(error)
    }
}

/// None if that takes long to find out.
fn is_solvable(board: &Board, rules: Rules, budget: &Budget) -> Result<Option<bool>, Undecided> {
    match Solver::new(rules)
        .within(&budget.with_fuel(PROOF_FUEL))
        .solve(board)
    {
        Err(SolveError::Undecided(limit)) if !matches!(limit, Undecided::GaveUp(_)) => Err(limit),
        found => Ok(found.ok().map(|solution| solution.is_some())),
    }
}

impl Picture {
    /// `rules` replace those of the picture.
    pub fn read(bytes: &[u8], rules: Option<Rules>, budget: &Budget) -> Result<Self, ReadError> {
        let mut sighting = Sighting::read(bytes, budget).map_err(refusal)?;
        let is_a_level = sighting.is_a_level();
        // An uneven border can pass for gaps in an outline. A level that warps has no solution without.
        for board in sighting
            .readings
            .iter_mut()
            .filter(|board| is_a_level && board.has_warps())
        {
            let mut flat = BoardBuilder::from(&*board);
            flat.warps.clear();
            if let Ok(flat) = flat.build()
                && is_solvable(&flat, Rules::FLOW_FREE, budget)? == Some(true)
            {
                *board = flat;
            }
        }
        let likeliest = &sighting.readings[0];
        let is_plain = !is_a_level && sighting.doubt.is_none();
        let rules = rules
            .or(sighting.rules)
            .or(is_a_level.then_some(Rules::FLOW_FREE));
        let own_rules = if is_a_level {
            Rules::FLOW_FREE
        } else {
            rules.unwrap_or_default()
        };
        let mut possible = Vec::new();
        for board in &sighting.readings {
            let verdict = if is_plain {
                Some(true)
            } else {
                is_solvable(board, own_rules, budget)?
            };
            possible.extend((verdict != Some(false)).then_some((board, verdict)));
        }
        let (board, note) = match (&possible[..], sighting.doubt) {
            (&[(only, verdict)], _) => {
                let note = "the board in the picture is harder than a level of the game, so part of it may be cut off, covered or misread";
                (only, verdict.is_none().then_some(note))
            }
            (_, Some([one, other])) => return Err(refusal(PictureError::Unsure(one, other))),
            _ if !sighting.may_be_cropped
                && is_solvable(likeliest, Rules::NUMBERLINK.covering(true), budget)?
                    == Some(true) =>
            {
                let note = "the board in the picture has no solution without a zigzag, as a level of the game has; convert --to native shows what was read, and --rules covers_board allows zigzags";
                (likeliest, Some(note))
            }
            _ => {
                let why = "the board in the picture has no solution by the game's rules, so part of it may be cut off, covered or misread; if this is right, give it as text";
                let why = format!("{why}:\n{}", likeliest.to_simplest_text().trim_end());
                let board = likeliest.clone().with_rules(rules);
                return Err(ReadError::doubting(why, board));
            }
        };
        let mut board = board.clone().with_rules(rules);
        let cropped = sighting.is_cropped_unevenly.then(|| {
            let (width, height) = (board.width(), board.height());
            format!("the picture ends right at one side of the board, which is read as {width}x{height}; if it is larger, use a picture that shows all of it")
        });
        board.add_notes(chain(note.map(str::to_owned), cropped));
        let is_an_edge = |&[one, other]: &[Cell; 2]| board.neighbors(one).any(|next| next == other);
        Ok(Self {
            drawn: sighting.drawn.iter().copied().filter(is_an_edge).collect(),
            board,
            file: bytes.into(),
            sighting: Arc::new(sighting),
        })
    }

    pub fn overlay(&self, drawing: &Drawing, budget: &Budget) -> Result<Vec<u8>, RenderError> {
        self.sighting.overlay(&self.file, drawing, budget)
    }
}
