//! Writes a puzzle in each format that the reader knows.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Drawing, RenderError, grid, hole_symbol};
use crate::puzzle::{Blueprint, Board, Cell, Color, EMPTY_SYMBOLS, PuzzleFormat, Tile, Tiling};

impl Board {
    /// The puzzle as text that reads back as the same board. Labels that the format cannot
    /// keep are replaced.
    ///
    /// ```
    /// use flowsat::{Board, PuzzleFormat};
    ///
    /// let board: Board = "A.#.A".parse()?;
    /// assert_eq!(board.to_text(PuzzleFormat::Sized)?, "5 1\nA.#.A\n");
    /// assert!(board.to_text(PuzzleFormat::Puzzlink).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the board has something that the format cannot hold.
    pub fn to_text(&self, format: PuzzleFormat) -> Result<String, RenderError> {
        let is_hex = self.tiling() == Tiling::Hex;
        let terrain = [
            (is_hex, "hexes"),
            (self.has(Tile::Hole), "holes"),
            (self.walls().next().is_some(), "walls"),
            (self.has_warps(), "warps"),
        ];
        let bridges = (self.has(Tile::Bridge), "bridges");
        let refuse = |format, features: &[(bool, &'static str)]| match features.iter().find(|feature| feature.0) {
            Some(&(_, feature)) => Err(RenderError::CannotHold { format, feature }),
            None => Ok(()),
        };
        Ok(match format {
            PuzzleFormat::Plain => refuse("plain", &terrain).map(|()| rows(&with_safe_labels(self, false)))?,
            PuzzleFormat::Sized => refuse("sized", &terrain).map(|()| self.to_native())?,
            PuzzleFormat::Native => self.to_native(),
            PuzzleFormat::Levels => {
                refuse("levels", &[(is_hex && self.has_warps(), "hexes with warps")]).map(|()| level(self))?
            }
            PuzzleFormat::Puzzlink => {
                let crowded = (self.colors().len() > 0xFFF, "more than 4095 colours");
                refuse("puzzlink", &[&terrain[..], &[bridges, crowded]].concat()).map(|()| url(self))?
            }
            PuzzleFormat::Contest => refuse("contest", &[&terrain[..], &[bridges]].concat()).map(|()| contest(self))?,
        })
    }

    /// A plain grid if that can hold the board, which is all that a student's solver reads.
    pub(crate) fn to_simplest_text(&self) -> String {
        self.to_text(PuzzleFormat::Plain).unwrap_or_else(|_| self.to_native())
    }

    /// The native form, which holds every board. Colours keep their order.
    pub(crate) fn to_native(&self) -> String {
        let board = with_safe_labels(self, true);
        let mut text = format!("{} {}\n", board.width(), board.height());
        if board.tiling() == Tiling::Hex {
            text += "shape: hex\n";
        }
        if board.has(Tile::Hole) {
            text += &format!("holes: {}\n", hole_symbol(&board));
        }
        let lists = [("rows", board.warp_rows().join(" ")), ("columns", board.warp_columns().join(" "))];
        for (lines, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            text += &format!("warps: {lines} {list}\n");
        }
        for walls in &board.walls().chunks(8) {
            let mut walls = walls.map(|[a, b]| format!("{},{}|{},{}", a.row, a.column, b.row, b.column));
            text += &format!("walls: {}\n", walls.join(" "));
        }
        text + &rows(&board)
    }
}

/// Relabels the board if a label could be read as a separator, a setting, a size or an empty cell.
fn with_safe_labels(board: &Board, is_sized: bool) -> Cow<'_, Board> {
    let is_full = !board.has(Tile::Empty);
    let is_unsafe = |color| {
        let label = board.label(color);
        label.contains([',', ';', '"', ':'])
            || (is_full && label.chars().exactly_one().is_ok_and(|only| EMPTY_SYMBOLS.contains(&only)))
            || ((board.width() <= 2 || (is_full && !is_sized)) && label.contains(|c: char| c.is_ascii_digit()))
    };
    if !board.colors().any(is_unsafe) {
        return Cow::Borrowed(board);
    }
    let mut blueprint = Blueprint::of(board);
    blueprint.set_pairs(&board.colors().map(|color| board.endpoints(color)).collect_vec());
    blueprint.build().map_or(Cow::Borrowed(board), Cow::Owned)
}

fn rows(board: &Board) -> String {
    let mut text = String::new();
    grid::write(&Drawing::new(board), &mut text);
    text
}

fn level(board: &Board) -> String {
    let blueprint = Blueprint::of(board);
    let list = |cells: &[Cell]| cells.iter().map(|&cell| board.index(cell)).join(":");
    // A level is a torus or has no warps at all, so the lines that do not warp get walls.
    let warps: rustc_hash::FxHashSet<_> = blueprint.warps.iter().collect();
    let closed = blueprint.possible_warps().into_iter().filter(|ends| !warps.is_empty() && !warps.contains(ends));
    let walls = blueprint.walls.iter().copied().chain(closed).map(|wall| list(&wall).replace(':', "|")).join(":");
    let kind = match (board.tiling(), warps.is_empty()) {
        (Tiling::Hex, _) => "X_",
        (_, false) => "W_",
        _ => "",
    };
    let size = [board.width(), board.height()].iter().dedup().join(":");
    let header = format!(
        "{kind}{size},0,1,{},{},{},{walls}",
        board.colors().len(),
        list(&blueprint.bridges),
        list(&blueprint.holes)
    );
    let paths = board.colors().map(|color| list(&board.endpoints(color)).replace(':', ",")).join(";");
    format!("{};{paths}\n", header.trim_end_matches(','))
}

/// Each colour's own number if all have one up to `most`, and otherwise numbers from 1.
fn numbers(board: &Board, most: u32) -> impl Fn(Color) -> u32 {
    let own = |color| board.label(color).parse().ok().filter(|&number: &u32| number <= most);
    let all: Option<Vec<u32>> = board.colors().map(own).collect();
    move |color| all.as_ref().map_or(color.0 + 1, |numbers| numbers[color.index()])
}

fn url(board: &Board) -> String {
    const LONGEST_GAP: usize = 20;
    let number = numbers(board, 0xFFF);
    let mut text = format!("https://puzz.link/p?numlin/{}/{}/", board.width(), board.height());
    for (run, tile) in
        board.cells().map(|cell| board.tile(cell)).dedup_by_with_count(|a, b| (*a, *b) == (Tile::Empty, Tile::Empty))
    {
        if let Tile::Endpoint(color) = tile {
            text += &match number(color) {
                small @ 0..0x10 => format!("{small:x}"),
                medium @ 0x10..0x100 => format!("-{medium:x}"),
                large => format!("+{large:x}"),
            };
        } else {
            let gaps = std::iter::repeat_n(LONGEST_GAP, run / LONGEST_GAP).chain([run % LONGEST_GAP]);
            text.extend(gaps.filter(|&gap| gap > 0).map(|gap| char::from(b'f' + gap as u8)));
        }
    }
    text + "\n"
}

fn contest(board: &Board) -> String {
    let number = numbers(board, u32::MAX);
    let lines = board.colors().format_with("", |color, emit| {
        let [a, b] = board.endpoints(color);
        emit(&format_args!("LINE#{} ({},{})-({},{})\n", number(color), a.column, a.row, b.column, b.row))
    });
    format!("SIZE {}X{}\nLINE_NUM {}\n{lines}", board.width(), board.height(), board.colors().len())
}
