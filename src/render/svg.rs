//! The `svg` format. Lengths are in units of which a cell is 40 high.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::format::answer::Drawing;
use crate::format::palette;
use crate::format::{BACKGROUND, FLOOR, Rgb};
use crate::puzzle::{Axis, Board, Cell, Color, Side, Tile, Tiling};

const CELL: f64 = 40.0;
const MARGIN: f64 = 18.0;
const PIPE: f64 = 13.0;
/// From a hexagon's centre to its corners.
const HEX_RADIUS: f64 = 23.094;

const LINES: &str = "#414860";
const OUTLINE: &str = "#7c86a8";
const WALLS: &str = "#e6e9f2";

#[derive(Clone, Copy)]
struct Point(f64, f64);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = |value: f64| (value * 10.0).round() / 10.0;
        write!(f, "{},{}", tenths(self.0), tenths(self.1))
    }
}

/// Drawings side by side, in a near square.
pub(super) struct Sheet<'a> {
    drawings: &'a [Drawing<'a>],
    /// The room for each drawing.
    frame: Point,
    columns: usize,
    pub width: f64,
    pub height: f64,
}

impl<'a> Sheet<'a> {
    pub fn new(drawings: &'a [Drawing<'a>]) -> Self {
        let sizes = drawings.iter().map(|drawing| {
            Scene {
                drawing,
                rows: 0..0,
            }
            .size()
        });
        let frame = sizes.fold(Point(1.0, 1.0), |most, size| {
            Point(most.0.max(size.0), most.1.max(size.1))
        });
        let columns = ((drawings.len() as f64).sqrt().ceil() as usize).max(1);
        let (width, height) = (
            frame.0 * columns as f64,
            frame.1 * drawings.len().div_ceil(columns).max(1) as f64,
        );
        Self {
            drawings,
            frame,
            columns,
            width,
            height,
        }
    }

    /// The whole picture's frame, with at least all that shows between the two `depths`.
    pub fn to_svg(&self, depths: Range<f64>, budget: &Budget) -> Result<String, Undecided> {
        let mut out = Paper {
            text: String::new(),
            budget,
            next_check: CHECK_EVERY,
            verdict: Ok(()),
        };
        // Only the budget makes a write fail, and the paper keeps its verdict.
        let _ = self.write(depths, &mut out);
        out.verdict.map(|()| out.text)
    }

    fn write(&self, depths: Range<f64>, out: &mut Paper) -> fmt::Result {
        let Self {
            width,
            height,
            frame,
            columns,
            ..
        } = *self;
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" text-anchor=\"middle\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" font-weight=\"bold\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{BACKGROUND}\"/>"
        )?;
        for (index, drawing) in self.drawings.iter().enumerate() {
            let origin = Point(
                (index % columns) as f64 * frame.0 + MARGIN,
                (index / columns) as f64 * frame.1 + MARGIN,
            );
            // What is drawn for a cell reaches less than a cell past it.
            let row_at = |depth: f64, spare: f64| {
                (((depth - origin.1) / CELL + spare) as u32).min(drawing.board.height())
            };
            let rows = row_at(depths.start, -1.0)..row_at(depths.end, 2.0);
            if !rows.is_empty() {
                Scene { drawing, rows }.write(origin, out)?;
            }
        }
        writeln!(out, "</svg>")
    }
}

/// How many bytes are written between checks of the budget.
const CHECK_EVERY: usize = 1 << 18;

/// Text that refuses more once the budget ends.
struct Paper<'a> {
    text: String,
    budget: &'a Budget,
    next_check: usize,
    verdict: Result<(), Undecided>,
}

impl Write for Paper<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() >= self.next_check {
            self.verdict = self
                .budget
                .check()
                .and_then(|()| self.budget.reserve(CHECK_EVERY));
            self.verdict.as_ref().map_err(|_| fmt::Error)?;
            self.next_check += CHECK_EVERY;
        }
        self.text.write_str(text)
    }
}

/// Some rows of one drawing.
struct Scene<'a> {
    drawing: &'a Drawing<'a>,
    rows: Range<u32>,
}

impl Scene<'_> {
    fn board(&self) -> &Board {
        self.drawing.board
    }

    /// The cells of these rows that are no holes.
    fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        let cells = self.rows.clone().cartesian_product(0..self.board().width());
        cells
            .map(|(row, column)| Cell::new(row, column))
            .filter(|&cell| self.board().tile(cell) != Tile::Hole)
    }

    fn strokes(&self) -> impl Iterator<Item = (Color, Cell, Side)> {
        self.drawing.strokes_in(self.rows.clone())
    }

    fn is_hex(&self) -> bool {
        self.board().tiling() == Tiling::Hex
    }

    fn size(&self) -> Point {
        let (columns, rows) = (
            f64::from(self.board().width()),
            f64::from(self.board().height()),
        );
        let inner = if self.is_hex() {
            Point(HEX_RADIUS * (1.5 * columns + 0.5), CELL * (rows + 0.5))
        } else {
            Point(CELL * columns, CELL * rows)
        };
        Point(inner.0.ceil() + 2.0 * MARGIN, inner.1 + 2.0 * MARGIN)
    }

    fn center(&self, cell: Cell) -> Point {
        let column = f64::from(cell.column);
        let x = if self.is_hex() {
            HEX_RADIUS * (1.5 * column + 1.0)
        } else {
            CELL * (column + 0.5)
        };
        Point(
            x,
            CELL * f64::from(self.board().tiling().depth(cell) + 1) / 2.0,
        )
    }

    /// The point at `distance` from the centre of `cell`, `turn` sides clockwise of the middle of `side`.
    fn polar(&self, cell: Cell, side: Side, turn: f64, distance: f64) -> Point {
        let (first, step) = if self.is_hex() {
            (-30.0, 60.0)
        } else {
            (0.0, 90.0)
        };
        let (sin, cos) = f64::to_radians(first + step * (f64::from(side.0) + turn)).sin_cos();
        let center = self.center(cell);
        Point(center.0 + distance * cos, center.1 + distance * sin)
    }

    fn corners(&self, cell: Cell, side: Side) -> [Point; 2] {
        let radius = if self.is_hex() {
            HEX_RADIUS
        } else {
            CELL / std::f64::consts::SQRT_2
        };
        [-0.5, 0.5].map(|turn| self.polar(cell, side, turn, radius))
    }

    fn write(&self, origin: Point, out: &mut Paper) -> fmt::Result {
        let colors = palette(self.board());
        writeln!(out, "<g transform=\"translate({origin})\">")?;
        self.floor(out)?;
        self.borders(out)?;
        self.pipes(&colors, out)?;
        self.bridges(&colors, out)?;
        self.endpoints(&colors, out)?;
        writeln!(out, "</g>")
    }

    fn floor(&self, out: &mut Paper) -> fmt::Result {
        let board = self.board();
        write!(out, "<path fill=\"{FLOOR}\" stroke=\"{LINES}\" d=\"")?;
        for cell in self.cells() {
            write!(
                out,
                "M{}Z",
                board
                    .tiling()
                    .sides()
                    .map(|side| self.corners(cell, side)[0])
                    .format(" ")
            )?;
        }
        writeln!(out, "\"/>")
    }

    /// Walls, the board's outline, and an arrowhead outside each warp.
    fn borders(&self, out: &mut Paper) -> fmt::Result {
        let board = self.board();
        let sides = || self.cells().cartesian_product(board.tiling().sides());
        let is_rim = |cell, side| {
            board
                .beside(cell, side)
                .is_none_or(|next| board.tile(next) == Tile::Hole)
        };
        let outline =
            sides().filter(|&(cell, side)| is_rim(cell, side) && !board.is_warp(cell, side));
        polylines(
            out,
            OUTLINE,
            2.5,
            outline.map(|(cell, side)| self.corners(cell, side)),
        )?;
        let walls = sides().filter(|&(cell, side)| board.is_wall(cell, side));
        polylines(
            out,
            WALLS,
            4.5,
            walls.map(|(cell, side)| self.corners(cell, side)),
        )?;
        let arrow = |(cell, side)| {
            [(-0.27, 27.0), (0.0, 35.0), (0.27, 27.0)]
                .map(|(turn, distance)| self.polar(cell, side, turn, distance))
        };
        polylines(
            out,
            OUTLINE,
            2.0,
            sides()
                .filter(|&(cell, side)| board.is_warp(cell, side))
                .map(arrow),
        )
    }

    fn pipes(&self, colors: &[Rgb], out: &mut Paper) -> fmt::Result {
        for (color, strokes) in &self.strokes().chunk_by(|stroke| stroke.0) {
            write!(
                out,
                "<path stroke=\"{}\" stroke-width=\"{PIPE}\" d=\"",
                colors[color.index()]
            )?;
            let mut pen = None;
            for ((_, from, exit), (_, to, entry)) in strokes.tuples() {
                if pen.replace(to) != Some(from) {
                    write!(out, "M{}", self.center(from))?;
                }
                if self.board().is_warp(from, exit) {
                    write!(
                        out,
                        " {}M{}",
                        self.polar(from, exit, 0.0, 23.0),
                        self.polar(to, entry, 0.0, 23.0)
                    )?;
                }
                write!(out, " {}", self.center(to))?;
            }
            writeln!(out, "\"/>")?;
        }
        Ok(())
    }

    /// The horizontal lane is a railed deck, drawn over whatever takes the vertical one.
    fn bridges(&self, colors: &[Rgb], out: &mut Paper) -> fmt::Result {
        let (board, tiling) = (self.board(), self.board().tiling());
        let is_deck = |cell: Cell, side: Side| {
            board.tile(cell) == Tile::Bridge
                && tiling.axis(cell.column, side) == Some(Axis::Horizontal)
        };
        let riders: rustc_hash::FxHashMap<_, _> = self
            .strokes()
            .filter(|&(_, cell, side)| is_deck(cell, side))
            .map(|(color, cell, _)| (cell, color))
            .collect();
        for cell in self.cells() {
            let Some((one, other)) = tiling
                .sides()
                .filter(|&side| is_deck(cell, side))
                .collect_tuple()
            else {
                continue;
            };
            let mut deck = |paint: &dyn fmt::Display, width: f64, reach: f64| {
                let (from, to) = (
                    self.polar(cell, one, 0.0, reach),
                    self.polar(cell, other, 0.0, reach),
                );
                let center = self.center(cell);
                writeln!(
                    out,
                    "<path stroke=\"{paint}\" stroke-width=\"{width}\" stroke-linecap=\"butt\" d=\"M{from} {center} {to}\"/>"
                )
            };
            deck(&WALLS, PIPE + 10.0, 14.0)?;
            deck(&FLOOR, PIPE + 6.0, 14.5)?;
            riders
                .get(&cell)
                .map_or(Ok(()), |color| deck(&colors[color.index()], PIPE, 16.0))?;
        }
        Ok(())
    }

    fn endpoints(&self, colors: &[Rgb], out: &mut Paper) -> fmt::Result {
        for color in self.board().colors() {
            let (label, fill) = (self.board().label(color), colors[color.index()]);
            let size = (34 / label.chars().count()).min(17);
            let ink: &dyn fmt::Display = if fill.is_light() {
                &BACKGROUND
            } else {
                &"#ffffff"
            };
            let text = label
                .chars()
                .format_with("", |character, emit| match character {
                    _ if character.is_ascii_alphanumeric() => emit(&character),
                    '\u{fffe}' | '\u{ffff}' => emit(&"&#xfffd;"),
                    _ => emit(&format_args!("&#x{:x};", u32::from(character))),
                });
            let text = text.to_string();
            let shown = self
                .board()
                .endpoints(color)
                .into_iter()
                .filter(|end| self.rows.contains(&end.row));
            for Point(x, y) in shown.map(|end| self.center(end)) {
                let baseline = y + 0.36 * size as f64;
                write!(
                    out,
                    "<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"14.5\" fill=\"{fill}\"/>"
                )?;
                writeln!(
                    out,
                    "<text x=\"{x:.1}\" y=\"{baseline:.1}\" font-size=\"{size}\" fill=\"{ink}\">{text}</text>"
                )?;
            }
        }
        Ok(())
    }
}

/// One element for all of `lines`, unless there is none.
fn polylines<const N: usize>(
    out: &mut Paper,
    stroke: &str,
    width: f64,
    lines: impl Iterator<Item = [Point; N]>,
) -> fmt::Result {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        return Ok(());
    }
    write!(
        out,
        "<path stroke=\"{stroke}\" stroke-width=\"{width}\" d=\""
    )?;
    lines.try_for_each(|line| write!(out, "M{}", line.iter().format(" ")))?;
    writeln!(out, "\"/>")
}
