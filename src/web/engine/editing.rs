//! What the editor's tools do to a draft.

use flowsat::Cell;
use flowsat::puzzle::{Tiling, Warp};
use serde::Deserialize;

use crate::draft::{Dot, Draft};
use crate::inks::{Ink, NAMED, usual_inks};
use crate::trouble::Trouble;

const OTHER_LETTERS: &str = "DEFHIJQUXZ";

#[derive(Deserialize)]
#[serde(tag = "tool", rename_all = "snake_case")]
pub enum Change {
    /// Without a label: the partner of a lone dot, or else a new colour.
    Dot {
        cell: Cell,
        label: Option<String>,
    },
    Move {
        from: Cell,
        to: Cell,
    },
    /// These four put the feature there, or take it away.
    Bridge {
        cell: Cell,
    },
    Hole {
        cell: Cell,
    },
    Wall {
        between: [Cell; 2],
    },
    Warp {
        warp: Warp,
    },
    Erase {
        cell: Cell,
    },
    /// What no longer fits is dropped.
    Shape {
        width: u32,
        height: u32,
        tiling: Tiling,
    },
    Clear,
}

fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|other| *other == item) {
        Some(index) => drop(list.remove(index)),
        None => list.push(item),
    }
}

impl Draft {
    pub fn changed(mut self, change: Change) -> Result<Self, Trouble> {
        let inks = self.inks()?;
        match change {
            Change::Dot { cell, label } => {
                self.vacate(cell);
                let label = label.unwrap_or_else(|| self.next_label(&inks));
                self.dots.push(Dot { label, cell });
            }
            Change::Move { from, to } => self
                .dots
                .iter_mut()
                .filter(|dot| dot.cell == from)
                .for_each(|dot| dot.cell = to),
            Change::Bridge { cell } if !self.bridges.contains(&cell) => {
                self.vacate(cell);
                self.bridges.push(cell);
            }
            Change::Hole { cell } if !self.holes.contains(&cell) => {
                self.vacate(cell);
                self.holes.push(cell);
            }
            Change::Bridge { cell } | Change::Hole { cell } | Change::Erase { cell } => {
                self.vacate(cell)
            }
            Change::Wall {
                between: [one, other],
            } => {
                self.walls.iter_mut().for_each(|wall| wall.sort());
                toggle(&mut self.walls, [one.min(other), one.max(other)]);
            }
            Change::Warp { warp } => toggle(&mut self.warps, warp),
            Change::Shape {
                width,
                height,
                tiling,
            } => {
                self = self.reshaped(Self {
                    width,
                    height,
                    tiling,
                    ..Self::default()
                })
            }
            Change::Clear => {
                self = Self {
                    width: self.width,
                    height: self.height,
                    tiling: self.tiling,
                    ..Self::default()
                }
            }
        }
        self.check()?;
        self.keep_inks(&inks).map(|()| self)
    }

    fn vacate(&mut self, cell: Cell) {
        self.dots.retain(|dot| dot.cell != cell);
        self.bridges.retain(|&other| other != cell);
        self.holes.retain(|&other| other != cell);
    }

    /// A letter that names a colour not yet among the `inks` comes first.
    fn next_label(&self, inks: &[Ink]) -> String {
        let groups = self.groups();
        let lone = self
            .dots
            .iter()
            .rev()
            .map(|dot| dot.label.clone())
            .find(|label| groups[label.as_str()].len() == 1);
        let is_unused = |letter: &&str| {
            usual_inks([*letter]).is_ok_and(|own| inks.iter().all(|ink| ink.1 != own[0].1))
        };
        let named = NAMED
            .into_iter()
            .map(|named| named.0)
            .filter(is_unused)
            .map(String::from);
        let mut all = named
            .chain(OTHER_LETTERS.chars().map(String::from))
            .chain((1u32..).map(|number| number.to_string()));
        lone.or_else(|| all.find(|label| !groups.contains_key(label.as_str())))
            .unwrap_or_default()
    }

    fn reshaped(mut self, empty: Self) -> Self {
        // Where every row or column wraps, so do the new ones.
        for (warp, old, new) in [
            (Warp::Row as fn(_) -> _, self.height, empty.height),
            (Warp::Column, self.width, empty.width),
        ] {
            if (0..old).all(|line| self.warps.contains(&warp(line))) {
                self.warps.extend((old..new).map(warp));
            }
        }
        self.dots.retain(|dot| empty.contains(dot.cell));
        self.bridges.retain(|&cell| empty.contains(cell));
        self.holes.retain(|&cell| empty.contains(cell));
        self.walls.retain(|&wall| {
            Self {
                walls: vec![wall],
                ..empty.clone()
            }
            .check()
            .is_ok()
        });
        self.warps.retain(|&warp| {
            Self {
                warps: vec![warp],
                ..empty.clone()
            }
            .check()
            .is_ok()
        });
        Self {
            width: empty.width,
            height: empty.height,
            tiling: empty.tiling,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(text: &str) -> Draft {
        Draft::of(&text.parse().unwrap()).unwrap()
    }

    #[test]
    fn dots_come_in_pairs() {
        let dot = |draft: Draft, column| {
            draft
                .changed(Change::Dot {
                    cell: Cell::new(0, column),
                    label: None,
                })
                .unwrap()
        };
        let half = dot(draft("R....R"), 1);
        assert_eq!(
            half.board().unwrap_err().to_string(),
            "B needs its second dot"
        );
        assert_eq!(
            dot(half.clone(), 3).board().unwrap(),
            "RB.B.R".parse().unwrap()
        );
        assert!(
            half.clone()
                .changed(Change::Dot {
                    cell: Cell::new(0, 2),
                    label: Some("R".to_owned())
                })
                .is_err()
        );
        assert!(
            half.changed(Change::Move {
                from: Cell::new(0, 1),
                to: Cell::new(0, 0)
            })
            .is_err()
        );
    }

    #[test]
    fn no_edit_recolours_a_dot() {
        let mut board = draft("DD11EE\n......");
        for (row, column, label) in [
            (1, 0, None),
            (1, 1, Some("R")),
            (1, 2, Some("0")),
            (0, 0, Some("B")),
            (0, 1, Some("B")),
        ] {
            let (before, label) = (board.inks().unwrap(), label.map(String::from));
            board = board
                .changed(Change::Dot {
                    cell: Cell::new(row, column),
                    label,
                })
                .unwrap();
            let after = board.inks().unwrap();
            assert!(
                itertools::iproduct!(&before, &after)
                    .all(|(old, new)| old.0 != new.0 || old == new)
            );
            assert!(itertools::Itertools::all_unique(
                &mut after.iter().map(|ink| ink.1)
            ));
        }
    }

    #[test]
    fn a_torus_stays_one_at_any_size() {
        let (width, height, tiling) = (4, 4, Tiling::Square);
        let grown = draft("warps: all\nA.A\n...\n...").changed(Change::Shape {
            width,
            height,
            tiling,
        });
        assert_eq!(grown.unwrap().warps.len(), 8);
    }

    #[test]
    fn a_new_shape_keeps_what_fits() {
        let whole = draft("4 3\nwarps: rows 0 2\nwalls: 0,0|0,1 1,2|1,3\nA.A.\n.#..\n....");
        let cut = whole
            .changed(Change::Shape {
                width: 3,
                height: 2,
                tiling: Tiling::Square,
            })
            .unwrap();
        assert_eq!(cut, draft("3 2\nwarps: rows 0\nwalls: 0,0|0,1\nA.A\n.#."));
        assert!(
            cut.changed(Change::Shape {
                width: 65,
                height: 2,
                tiling: Tiling::Square
            })
            .is_err()
        );
    }
}
