//! Draws a small board at random from paths that tend to cover it.

use fastrand::Rng;
use itertools::Itertools;

use crate::graph::{Feature, Graph, Place, random_cell, scatter_terrain};
use crate::puzzle::{Board, BoardBuilder, Cell, Tiling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bridges<'a> {
    None,
    /// One or two, away from the border.
    Inside,
    /// Two that touch.
    Adjacent,
    Border,
    /// These, and up to three more inside.
    Besides(&'a [Cell]),
}

pub(super) fn is_on_the_border(cell: Cell, width: u32, height: u32) -> bool {
    [0, height - 1].contains(&cell.row) || [0, width - 1].contains(&cell.column)
}

/// What to draw.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub width: u32,
    pub height: u32,
    pub bridges: Bridges<'a>,
    /// Each but bridges is taken at random.
    pub features: &'a [Feature],
    pub avoids_zigzags: bool,
    /// Whether the paths leave a block of four cells free.
    pub leaves_a_block: bool,
    /// Whether two endpoints are then swapped, which mostly leaves no solution.
    pub is_spoilt: bool,
    pub longest: usize,
    /// The labels. With `skips_labels` any of them are taken, and otherwise the first.
    pub alphabet: &'a [String],
    pub skips_labels: bool,
}

impl Plan<'_> {
    /// None if this try came to nothing.
    pub fn draw(&self, random: &mut Rng) -> Option<Board> {
        let features = self
            .features
            .iter()
            .copied()
            .filter(|_| self.features.len() == 1 || random.u8(..3) == 0)
            .collect_vec();
        let tiling = if features.contains(&Feature::Hexes) {
            Tiling::Hex
        } else {
            Tiling::Square
        };
        let mut builder = BoardBuilder::new(self.width, self.height).tiling(tiling);
        builder.bridges = self.bridges(random, &builder)?;
        let graph = scatter_terrain(&mut builder, random, &features)?;
        let mut taken = vec![false; graph.place_bound()];
        if self.leaves_a_block {
            let row = random.choice(0..self.height - 1)?;
            let column = random.choice(0..self.width - 1)?;
            for (row, column) in itertools::iproduct!(row..row + 2, column..column + 2) {
                taken[graph.place(Cell::new(row, column)).index()] = true;
            }
        }
        let mut ends = self.walks(random, &graph, taken);
        random.shuffle(&mut ends);
        if let (true, [one, other, ..]) = (self.is_spoilt, &mut ends[..]) {
            std::mem::swap(&mut one[0], &mut other[0]);
        }
        let mut labels = self.alphabet.to_vec();
        if self.skips_labels {
            random.shuffle(&mut labels);
        }
        builder.pairs = labels
            .into_iter()
            .zip(ends.iter().map(|pair| pair.map(|end| graph.cell(end))))
            .collect();
        builder.build().ok()
    }

    fn bridges(&self, random: &mut Rng, builder: &BoardBuilder) -> Option<Vec<Cell>> {
        let has_inside = self.width > 2 && self.height > 2;
        let is_inside = |cell: &Cell| {
            cell.row < self.height
                && cell.column < self.width
                && !is_on_the_border(*cell, self.width, self.height)
        };
        match self.bridges {
            Bridges::None => Some(Vec::new()),
            Bridges::Inside => has_inside.then(|| {
                (0..1 + usize::from(random.u8(..3) == 0))
                    .map(|_| random_cell(random, builder, 1))
                    .unique()
                    .collect()
            }),
            Bridges::Adjacent => {
                let (one, is_across) = (random_cell(random, builder, 0), random.bool());
                let (down, across) = (u32::from(!is_across), u32::from(is_across));
                let pair = vec![one, Cell::new(one.row + down, one.column + across)];
                pair.iter().all(is_inside).then_some(pair)
            }
            Bridges::Besides(these) => {
                let more = (0..random.u8(..4)).map(|_| random_cell(random, builder, 1));
                Some(these.iter().copied().chain(more).unique().collect())
            }
            Bridges::Border => Some(random_cell(random, builder, 0))
                .filter(|cell| !is_inside(cell))
                .map(|cell| vec![cell]),
        }
    }

    /// The ends of walks that start in the tightest spot, and hug what is taken.
    fn walks(&self, random: &mut Rng, graph: &Graph, mut taken: Vec<bool>) -> Vec<[Place; 2]> {
        let room = |taken: &[bool], place| {
            graph
                .neighbors(place)
                .filter(|next| !taken[next.index()])
                .count()
        };
        let is_cell = |place: &Place| graph.twin(*place).is_none();
        let mut ends = Vec::new();
        while let Some(start) = graph
            .places()
            .filter(|place| is_cell(place) && !taken[place.index()])
            .min_by_key(|&place| 3 * room(&taken, place) + random.usize(..4))
        {
            let mut walk = vec![start];
            let length = random.usize(self.longest.div_ceil(3)..=self.longest).max(2);
            taken[start.index()] = true;
            for _ in 0..2 {
                while let Some(&head) = walk.last()
                    && (walk.len() < length || !is_cell(&head))
                {
                    let is_barred = |place: Place| {
                        let touches = self.avoids_zigzags
                            && graph
                                .neighbors(place)
                                .any(|next| next != head && walk.contains(&next));
                        let leads_nowhere = !is_cell(&place) && graph.neighbors(place).count() < 2;
                        taken[place.index()]
                            || touches
                            || leads_nowhere
                            || graph.twin(place).is_some_and(|twin| walk.contains(&twin))
                    };
                    let steps = graph.neighbors(head).filter(|&next| !is_barred(next));
                    let Some(next) =
                        steps.min_by_key(|&next| 2 * room(&taken, next) + random.usize(..5))
                    else {
                        break;
                    };
                    taken[next.index()] = true;
                    walk.push(next);
                }
                while let Some(lane) = walk.pop_if(|last| !is_cell(last)) {
                    taken[lane.index()] = false;
                }
                walk.reverse();
            }
            if let [first, .., last] = walk[..] {
                ends.push([first, last]);
            }
        }
        ends
    }
}
