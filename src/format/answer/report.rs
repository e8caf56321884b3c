//! What a program said about one board.

use super::Verbatim;
use crate::puzzle::{Board, Claim, Closing};

#[derive(Default)]
pub(crate) struct Report {
    pub claims: Vec<Claim>,
    /// Where each claim stands, as the bytes from its start and from its end to the end of the output.
    /// Empty if the output is sorted by puzzle first.
    pub places: Vec<[usize; 2]>,
    pub closing: Option<Closing>,
    /// Whether this was the last board, and yet more answers or another verdict came after.
    pub goes_on: bool,
    /// Whether the closing line is not in flowsat's own words, and so may be mere chatter.
    pub(super) is_worded_loosely: bool,
    /// Its text, if the format is to be checked.
    pub verbatim: Option<Verbatim>,
}

impl Report {
    pub fn of(claims: Vec<Claim>, closing: Closing) -> Self {
        Self {
            claims,
            closing: Some(closing),
            ..Self::default()
        }
    }

    /// Among other text, the steps of a search come before its answer, and other boards may come after.
    pub(super) fn keep_the_last_answer(&mut self, board: &Board) {
        let is_an_answer = |claim: &Claim| claim.is_of(board) && !claim.is_blank(board);
        if let Some(last) = self.claims.iter().rposition(is_an_answer) {
            // Courses ask for a slow solver beside the real one, which may give up after it.
            self.closing
                .take_if(|closing| *closing == Closing::gave_up());
            self.claims = vec![self.claims.swap_remove(last)];
            self.places = vec![self.places[last]];
        }
    }

    /// Many programs show the puzzle before its answers, and some after them. But an answer may leave no mark in a
    /// grid, so as many bare boards stay as the closing line needs for its count.
    pub(super) fn drop_echoes(&mut self, board: &Board) {
        let bare = self
            .claims
            .iter()
            .take_while(|claim| claim.is_blank(board))
            .count();
        let counted = self
            .closing
            .as_ref()
            .map_or(1, |closing| closing.count as usize);
        let echoes = bare.min(self.claims.len().saturating_sub(counted));
        self.claims.drain(..echoes);
        self.places.drain(..echoes);
        while self.claims.len() > counted.max(1)
            && self
                .claims
                .pop_if(|last| last.is_surely_empty(board))
                .is_some()
        {
            self.places.pop();
        }
    }
}
