//! How the programs of one assignment behave.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::Spelling;
use crate::format::EMPTY_SYMBOLS;
use crate::format::answer::Format;
use crate::graph::Feature;
use crate::puzzle::{Board, Question, Rules, Tile, Tiling};
use crate::solve::{SolveError, Solver, Uniqueness};

/// A kind of [`Question`] that a program can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mode {
    /// Any one solution, which no flag asks for.
    OneSolution,
    /// `--all_solutions`.
    AllSolutions,
    /// `--one_color X`.
    OneColor,
    /// `--all_paths`.
    AllPaths,
}

/// What an assignment's programs read, what they can be asked, and where they answer.
/// Start from a constructor, and set what differs.
///
/// ```
/// use flowsat::Profile;
///
/// let mut profile = Profile::flow_csp();
/// profile.input_name = Some("input.txt".into());
/// assert_eq!(profile.input_file(&"A.\n.A".parse()?, None).text(), b"A_\n_A");
/// # Ok::<(), flowsat::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// Solutions are asked for under each of these, and paths under each without its cover.
    pub rule_sets: Vec<Rules>,
    /// Whether a board that states its rules is asked under those instead.
    pub follows_boards: bool,
    /// What the programs can be asked.
    pub modes: Vec<Mode>,
    /// The label of the only colour whose paths are asked for, on boards that have it.
    pub color: Option<String>,
    /// What a board may have.
    pub features: Vec<Feature>,
    /// Whether every board is as wide as it is high.
    pub square: bool,
    /// Whether every board has exactly one solution.
    pub unique: bool,
    /// The symbol of an empty cell, for programs that read only this and the labels of `spelling`.
    pub empty: Option<char>,
    /// How a board's file is written otherwise.
    pub spelling: Spelling,
    /// The lines that are typed at their prompts, with `{}` for the board's file.
    pub typed: Option<String>,
    /// The file, in the folder where they run, from which they read the board.
    pub input_name: Option<PathBuf>,
    /// The file there to which they write the answer, in place of standard output.
    pub answer_file: Option<PathBuf>,
    /// Whether they must be given no flags.
    pub no_flags: bool,
    /// Whether answers must be printed byte for byte: see [`Transcript::strict`](crate::format::Transcript::strict).
    pub strict: bool,
    /// The format that this demands.
    pub answer_format: Option<Format>,
    /// Whether it allows other text before and after the answers.
    pub other_text: bool,
    /// Whether they may exit with any status after an answer, as `void main` does.
    pub any_status: bool,
}

/// Why no program could follow a profile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    /// It has no mode or no rules.
    #[error("there is nothing to ask: name a mode and a set of rules")]
    NothingToAsk,
    /// Its programs could not tell one question from another.
    #[error(
        "a program that takes no flags has one mode, other than one_color, and one set of rules"
    )]
    NeedsFlags,
    /// The symbol could not be read back as an empty cell.
    #[error("{0:?} cannot stand for an empty cell; use one of . _ - * 0 ·")]
    Symbol(char),
    /// The file would lie outside the folder in which the program runs.
    #[error("{0:?} must name a file inside the program's folder")]
    FileName(PathBuf),
    /// The answer would be a picture.
    #[error("pictures are not read: an answer is art, grid, json or box")]
    Picture,
    /// A board that is written so could not be read back.
    #[error("a board with this spelling cannot be read back")]
    Spelling,
    /// A sample shows more, or other, than a spelling can say.
    #[error("a sample must be a bare grid, with one character for each cell, and an empty cell")]
    Sample,
}

/// As [`Profile::new`], under each board's own rules.
impl Default for Profile {
    fn default() -> Self {
        Self {
            follows_boards: true,
            ..Self::new(Rules::NUMBERLINK)
        }
    }
}

impl Profile {
    /// Programs that take flowsat's own flags, and find one solution or list them all.
    pub fn new(rules: Rules) -> Self {
        Self {
            rule_sets: vec![rules],
            follows_boards: false,
            modes: vec![Mode::OneSolution, Mode::AllSolutions],
            color: None,
            features: vec![Feature::Plain, Feature::Bridges],
            square: false,
            unique: false,
            empty: None,
            spelling: Spelling::default(),
            typed: None,
            input_name: None,
            answer_file: None,
            no_flags: false,
            strict: false,
            answer_format: None,
            other_text: false,
            any_status: false,
        }
    }

    /// Flow Free Bridges: every mode, with and without cover, answered in art.
    pub fn bridges() -> Self {
        Self {
            rule_sets: vec![Rules::NUMBERLINK, Rules::NUMBERLINK.covering(true)],
            modes: vec![
                Mode::OneSolution,
                Mode::AllSolutions,
                Mode::OneColor,
                Mode::AllPaths,
            ],
            empty: Some('.'),
            answer_format: Some(Format::Art),
            ..Self::new(Rules::NUMBERLINK)
        }
    }

    /// Flow Free as a constraint problem: no flags, a square board of `_` and capitals, with no line break at its end, and its one solution as a grid among any other text.
    pub fn flow_csp() -> Self {
        Self {
            modes: vec![Mode::OneSolution],
            features: vec![Feature::Plain],
            square: true,
            unique: true,
            empty: Some('_'),
            spelling: Spelling {
                labels: "BRYOGPQKDWANT".to_owned(),
                ending: String::new(),
                ..Spelling::default()
            },
            other_text: true,
            no_flags: true,
            answer_format: Some(Format::Grid),
            ..Self::new(Rules::FLOW_FREE)
        }
    }

    /// The rules under which `board` is asked.
    pub fn rule_sets_for(&self, board: &Board) -> Vec<Rules> {
        match board.rules() {
            Some(own) if self.follows_boards => vec![own],
            _ => self.rule_sets.clone(),
        }
    }

    /// Whether a program could follow it.
    ///
    /// # Errors
    /// With the first reason why not.
    pub fn check(&self) -> Result<(), ProfileError> {
        let is_inside = |name: &Path| {
            name.file_name().is_some()
                && name
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let is_one_question =
            self.modes.len() == 1 && self.rule_sets.len() == 1 && !self.has(Mode::OneColor);
        if self.modes.is_empty() || self.rule_sets.is_empty() {
            Err(ProfileError::NothingToAsk)
        } else if self.no_flags && !is_one_question {
            Err(ProfileError::NeedsFlags)
        } else if let Some(symbol) = self.empty.filter(|symbol| !EMPTY_SYMBOLS.contains(symbol)) {
            Err(ProfileError::Symbol(symbol))
        } else if let Some(name) = self.file_names().find(|name| !is_inside(name)) {
            Err(ProfileError::FileName(name.to_owned()))
        } else if self.answer_format.is_some_and(Format::is_picture) {
            Err(ProfileError::Picture)
        } else if !self.is_legible() {
            Err(ProfileError::Spelling)
        } else {
            Ok(())
        }
    }

    /// Why the programs need not expect `board`, if so, as a predicate such as `is not square`.
    ///
    /// # Errors
    /// If `solver` reaches a limit.
    pub fn misfit(
        &self,
        board: &Board,
        solver: &Solver,
    ) -> Result<Option<&'static str>, SolveError> {
        let features = [
            (Feature::Bridges, board.has(Tile::Bridge), "has bridges"),
            (Feature::Holes, board.has(Tile::Hole), "has holes"),
            (Feature::Walls, board.walls().next().is_some(), "has walls"),
            (Feature::Warps, board.has_warps(), "has warps"),
            (
                Feature::Hexes,
                board.tiling() == Tiling::Hex,
                "has hexagons",
            ),
        ];
        for (feature, is_there, why) in features {
            if is_there && !self.features.contains(&feature) {
                return Ok(Some(why));
            }
        }
        if self.square && board.width() != board.height() {
            return Ok(Some("is not square"));
        } else if !self.unique {
            return Ok(None);
        }
        for rules in self.rule_sets_for(board) {
            match solver.clone().rules(rules).uniqueness(board)? {
                Uniqueness::Unique(_) => {}
                Uniqueness::Unsolvable => return Ok(Some("has no solution")),
                Uniqueness::Several(..) => return Ok(Some("has several solutions")),
            }
        }
        Ok(None)
    }

    pub(crate) fn has(&self, mode: Mode) -> bool {
        self.modes.contains(&mode)
    }

    pub(crate) fn file_names(&self) -> impl Iterator<Item = &Path> {
        [&self.input_name, &self.answer_file]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    /// The questions about whole solutions, the list first.
    pub(crate) fn solution_questions(&self) -> Vec<Question> {
        let all = [
            (Mode::AllSolutions, Question::AllSolutions),
            (Mode::OneSolution, Question::OneSolution),
        ];
        all.into_iter()
            .filter_map(|(mode, question)| self.has(mode).then_some(question))
            .collect()
    }

    /// The questions about paths, each with its rules.
    pub(crate) fn path_questions(&self, board: &Board) -> Vec<(Rules, Question)> {
        let named = self.color.as_deref().and_then(|label| board.color(label));
        let colors = board
            .colors()
            .filter(|&color| self.has(Mode::OneColor) && named.is_none_or(|named| named == color));
        let questions = colors
            .map(Question::Paths)
            .chain(self.has(Mode::AllPaths).then_some(Question::AllPaths));
        self.rule_sets_for(board)
            .into_iter()
            .map(|rules| rules.covering(false))
            .unique()
            .cartesian_product(questions.collect_vec())
            .collect()
    }
}
