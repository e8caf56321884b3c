//! Writes a puzzle: which format can hold which board, and the native form as text and as JSON.

use PuzzleFormat::*;
use itertools::Itertools;
use serde::Serialize;

use super::keys::Warps;
use super::labels::with_safe_labels;
use super::{contest, level, pairs, puzzlink, pzprv3};
use crate::format::answer::{Drawing, PathsByLabel};
use crate::format::pzprv3::{Genre, LETTERS};
use crate::format::{PuzzleFormat, RenderError, grid_text, hole_symbol};
use crate::puzzle::{Board, Rules, Solution, Tile, Tiling};

impl PuzzleFormat {
    /// The rules under which `board` is asked once it has been written in this format and read back.
    pub fn rules_kept(self, board: &Board) -> Rules {
        let stated = board.rules().unwrap_or_default();
        match self {
            Self::Native | Self::Json => stated,
            Self::Levels => Rules::FLOW_FREE,
            Self::Puzzlink | Self::Pzprv3 => stated.without_zigzags(false),
            Self::Plain | Self::Sized | Self::Contest | Self::Pairs => Rules::NUMBERLINK,
        }
    }
}

impl Board {
    /// The puzzle as text that reads back as the same board, with its rules where [the format has room](PuzzleFormat::rules_kept).
    /// Labels that the format cannot keep are replaced.
    ///
    /// ```
    /// use flowsat::{Board, PuzzleFormat};
    ///
    /// let board: Board = "rules: covers_board\nA.#.A".parse()?;
    /// assert_eq!(board.to_text(PuzzleFormat::Native)?, "5 1\nrules: covers_board\nA.#.A\n");
    /// assert_eq!(board.to_text(PuzzleFormat::Sized)?, "5 1\nA.#.A\n");
    /// assert!(board.to_text(PuzzleFormat::Puzzlink).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the board has something that the format cannot hold.
    pub fn to_text(&self, format: PuzzleFormat) -> Result<String, RenderError> {
        let (is_hex, colors) = (self.tiling() == Tiling::Hex, self.colors().len());
        let terrain = [
            (is_hex, "hexes"),
            (self.has(Tile::Hole), "holes"),
            (self.walls().next().is_some(), "walls"),
            (self.has_warps(), "warps"),
        ];
        let bare = [&terrain[..], &[(self.has(Tile::Bridge), "bridges")]].concat();
        let warped_hexes = (is_hex && self.has_warps(), "hexes with warps");
        let numbered = (colors > 0xFFF, "more than 4095 colours");
        let lettered = (
            Genre::of(self) == Genre::Arukone && colors > LETTERS as usize,
            "an Arukone of more than 52 colours",
        );
        let (lacking, write): (Vec<_>, fn(&Self) -> String) = match format {
            Plain => (terrain.into(), |board| {
                grid_text(&with_safe_labels(board, false), [])
            }),
            Sized => (terrain.into(), |board| board.to_native(None)),
            Native => (Vec::new(), |board| board.to_native(board.rules())),
            Json => (Vec::new(), to_json),
            Levels => (vec![warped_hexes], level::write),
            Puzzlink => ([bare, vec![numbered]].concat(), puzzlink::write),
            Pzprv3 => ([bare, vec![lettered]].concat(), pzprv3::write),
            Pairs => (bare, pairs::write),
            Contest => (bare, contest::write),
        };
        let format = format.name();
        match lacking.into_iter().find(|feature| feature.0) {
            Some((_, feature)) => Err(RenderError::CannotHold { format, feature }),
            None => Ok(write(self)),
        }
    }

    /// The board without its rules, as a student's solver reads it: a plain grid if that can hold it, and otherwise the native form.
    pub fn to_simplest_text(&self) -> String {
        self.to_text(PuzzleFormat::Plain)
            .unwrap_or_else(|_| self.to_native(None))
    }

    /// The native form, which holds every board. Colours keep their order.
    pub(crate) fn to_native(&self, rules: Option<Rules>) -> String {
        let board = with_safe_labels(self, true);
        let mut text = format!("{} {}\n", board.width(), board.height());
        text.extend(rules.map(|rules| format!("rules: {rules}\n")));
        text.extend((board.tiling() == Tiling::Hex).then_some("shape: hex\n"));
        if board.has(Tile::Hole) {
            text += &format!("holes: {}\n", hole_symbol(&board));
        }
        let warps = [
            ("rows", board.warp_rows().join(" ")),
            ("columns", board.warp_columns().join(" ")),
        ];
        for (lines, list) in warps.iter().filter(|(_, list)| !list.is_empty()) {
            text += &format!("warps: {lines} {list}\n");
        }
        for walls in &board.walls().chunks(8) {
            let mut walls =
                walls.map(|[a, b]| format!("{},{}|{},{}", a.row, a.column, b.row, b.column));
            text += &format!("walls: {}\n", walls.join(" "));
        }
        text + &grid_text(&board, [])
    }
}

#[derive(Serialize)]
struct Object<'a> {
    width: u32,
    height: u32,
    grid: Grid<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holes: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<[[u32; 2]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warps: Option<Warps>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Grid<'a> {
    Cells(Vec<Vec<&'a str>>),
    Rows(Vec<String>),
}

#[derive(Serialize)]
struct Record<'a> {
    puzzle: usize,
    #[serde(flatten)]
    board: Object<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paths: Option<PathsByLabel<'a>>,
    rating: Option<f64>,
    grade: Option<String>,
    key: String,
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

fn to_json(board: &Board) -> String {
    let board = &*with_safe_labels(board, false);
    line(&object(board, &hole_symbol(board).to_string()))
}

/// Of a board with the generator's labels.
pub(crate) fn write_record(
    (puzzle, key): (usize, crate::puzzle::Key),
    board: &Board,
    solution: Option<&Solution>,
    rated: Option<(f64, String)>,
) -> String {
    let (rating, grade) = rated.unzip();
    let hole = hole_symbol(board).to_string();
    let mut stated = object(board, &hole);
    stated.rules.get_or_insert_default();
    if let Grid::Cells(cells) = &stated.grid
        && board
            .colors()
            .all(|color| board.label(color).starts_with(char::is_alphabetic))
    {
        stated.grid = Grid::Rows(cells.iter().map(|row| row.concat()).collect());
    }
    let paths = solution.map(|solution| PathsByLabel(Drawing::new(board).with(solution)));
    line(&Record {
        puzzle,
        board: stated,
        paths,
        rating,
        grade,
        key: key.to_string(),
    })
}

fn object<'a>(board: &'a Board, hole: &'a str) -> Object<'a> {
    let symbol = |tile: &Tile| match *tile {
        Tile::Empty => ".",
        Tile::Bridge => "#",
        Tile::Hole => hole,
        Tile::Endpoint(color) => board.label(color),
    };
    let rows = board.tiles.chunks(board.width() as usize);
    let names = |rules: Rules| rules.flags().map(|flag| &flag["--".len()..]).collect();
    Object {
        width: board.width(),
        height: board.height(),
        grid: Grid::Cells(rows.map(|row| row.iter().map(symbol).collect()).collect()),
        rules: board.rules().map(names),
        shape: (board.tiling() == Tiling::Hex).then_some("hex"),
        holes: board.has(Tile::Hole).then_some(hole),
        walls: board.walls().map(|wall| wall.map(Into::into)).collect(),
        warps: board.has_warps().then(|| Warps {
            rows: board.warp_rows().collect(),
            columns: board.warp_columns().collect(),
        }),
    }
}
