//! From boards and paths to text and pictures. Every engine's answers go through here.

mod art;
mod boxed;
mod canvas;
mod grid;
mod json;
mod layout;
mod notation;
mod palette;
#[cfg(feature = "png")]
mod png;
mod svg;

use std::fmt;

pub(crate) use art::Pens;
pub(crate) use grid::{hole_symbol, write_cells};
pub(crate) use json::write_answer as write_json;
pub(crate) use layout::Layout;

use crate::puzzle::{Board, Cell, Color, Side, Solution, Tile};

/// A way of showing a board and its paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// ASCII, four characters to a cell.
    #[default]
    Art,
    /// Each cell's label.
    Grid,
    /// One line of JSON with the cells of each path.
    Json,
    /// Compact, with line-drawing characters.
    Box,
    /// A vector picture.
    Svg,
    /// A bitmap picture.
    Png,
}

impl Format {
    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }
}

/// Why something cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The format has no way to say this about a board.
    #[error("the {format} format cannot hold {feature}")]
    CannotHold {
        /// The format's name.
        format: &'static str,
        /// What the board has, such as `walls`.
        feature: &'static str,
    },
    /// PNG needs the Cargo feature `png`.
    #[error("this build has no PNG support; use SVG, or build with the feature `png`")]
    NoPngSupport,
    /// The picture could not be made, for the reason given.
    #[error("cannot draw the picture: {0}")]
    Picture(String),
}

/// A board, with or without paths, ready to be shown. It displays as [`Format::Art`].
///
/// ```
/// use flowsat::{Board, Drawing, Format, Rules, Solver};
///
/// let board: Board = "A.A\nB.B".parse()?;
/// let solution = Solver::new(Rules::FLOW_FREE).solve(&board)?.unwrap();
/// assert_eq!(Drawing::new(&board).with(&solution).render(Format::Grid)?, b"AAA\nBBB\n");
/// assert!(Drawing::new(&board).to_string().starts_with("+---+---+---+\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Drawing<'a> {
    board: &'a Board,
    solution: Option<&'a Solution>,
    ansi: bool,
}

impl<'a> Drawing<'a> {
    /// The board alone.
    pub fn new(board: &'a Board) -> Self {
        Self { board, solution: None, ansi: false }
    }

    /// Adds paths. Whatever of them does not fit the board is left out.
    #[must_use]
    pub fn with(self, solution: &'a Solution) -> Self {
        Self { solution: Some(solution), ..self }
    }

    /// Colours [`Format::Art`] and [`Format::Box`] with terminal escapes.
    #[must_use]
    pub fn ansi(self, ansi: bool) -> Self {
        Self { ansi, ..self }
    }

    /// The bytes of the drawing. Every format but PNG is UTF-8 and ends in a newline.
    ///
    /// # Errors
    /// Only for PNG.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, RenderError> {
        let mut text = String::new();
        match format {
            Format::Art => art::write(self, &mut text),
            Format::Box => boxed::write(self, &mut text),
            Format::Grid => grid::write(self, &mut text),
            Format::Json => json::write_answer(self, 1, &mut text),
            Format::Svg | Format::Png => return contact_sheet(&[*self], format),
        }
        Ok(text.into_bytes())
    }

    fn paths(&self) -> impl Iterator<Item = (Color, &'a [Cell])> + use<'a> {
        let colors = self.board.colors().len();
        self.solution.into_iter().flat_map(Solution::paths).filter(move |(color, _)| color.index() < colors)
    }

    /// Each half of each step of each path: from a cell's centre to one of its sides.
    fn strokes(&self) -> impl Iterator<Item = (Color, Cell, Side)> + use<'a> {
        let board = self.board;
        let steps = self.paths().flat_map(|(color, path)| path.windows(2).map(move |pair| (color, pair[0], pair[1])));
        let halves = move |(color, from, to): (Color, Cell, Cell)| {
            let side = (board.tile(from) != Tile::Hole).then(|| board.side_towards(from, to))??;
            Some([(color, from, side), (color, to, board.tiling().opposite(side))])
        };
        steps.filter_map(halves).flatten()
    }
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        art::write(self, &mut text);
        f.write_str(&text)
    }
}

/// One picture of several drawings: PNG if that is the `format`, and otherwise SVG.
pub(crate) fn contact_sheet(drawings: &[Drawing], format: Format) -> Result<Vec<u8>, RenderError> {
    let picture = svg::sheet(drawings);
    match format {
        #[cfg(feature = "png")]
        Format::Png => png::rasterize(&picture),
        #[cfg(not(feature = "png"))]
        Format::Png => Err(RenderError::NoPngSupport),
        _ => Ok(picture.into_bytes()),
    }
}
