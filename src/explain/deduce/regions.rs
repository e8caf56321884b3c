//! What is wrong with the regions into which a position's lines cut the board.

use itertools::Itertools;

use super::flaw::Flaw;
use super::position::Position;
use crate::graph::Place;

/// Tables that are kept between looks, of which there are many.
#[derive(Default)]
pub(super) struct Regions {
    /// For each place, the first place of its region.
    region: Vec<Option<Place>>,
    is_served: Vec<bool>,
    is_dark: Vec<Option<bool>>,
    found: Vec<Place>,
}

impl Regions {
    pub fn flaw(&mut self, position: &Position) -> Option<Flaw> {
        self.cut_off(position).or_else(|| self.parity(position))
    }

    /// Regions here are bounded by the colours. A partial path of unknown colour leads from one of its tips to the other.
    fn cut_off(&mut self, position: &Position) -> Option<Flaw> {
        let graph = position.graph;
        let is_free = |place: Place| position.need(place) > 0 && position.color(place).is_none();
        refill(&mut self.region, graph.place_bound(), None);
        refill(&mut self.is_served, graph.place_bound(), false);
        for start in graph.places() {
            let mut reach = |place: Place, found: &mut Vec<Place>| {
                if self.region[place.index()].is_none() && is_free(place) {
                    self.region[place.index()] = Some(start);
                    found.push(place);
                }
            };
            reach(start, &mut self.found);
            while let Some(place) = self.found.pop() {
                for (_, next) in position.open_links(place) {
                    reach(next, &mut self.found);
                }
                if position.need(place) == 1 {
                    reach(position.far_tip(place), &mut self.found);
                }
            }
        }

        for color in graph.colors() {
            let Some(tips) = position.tips(color) else {
                continue;
            };
            let beside = |tip| {
                position
                    .open_links(tip)
                    .filter_map(|(_, next)| self.region[next.index()])
            };
            let mut is_joined = position.open_links(tips[0]).any(|link| link.1 == tips[1]);
            for shared in beside(tips[0]).filter(|&near| beside(tips[1]).any(|far| far == near)) {
                self.is_served[shared.index()] = true;
                is_joined = true;
            }
            if !is_joined {
                let reach = |tip| {
                    let is_reached = |place: &Place| {
                        self.region[place.index()].is_some_and(|own| beside(tip).contains(&own))
                    };
                    itertools::chain([tip], graph.places().filter(is_reached)).collect_vec()
                };
                let [one, other] = tips.map(reach);
                return Some(Flaw::Parted(
                    std::cmp::min_by_key(one, other, Vec::len),
                    color,
                ));
            }
        }
        let needed = graph.places().filter(|&place| position.must_use(place));
        let stranded = needed
            .filter_map(|place| self.region[place.index()])
            .find(|own| !self.is_served[own.index()])?;
        let is_in_it = |place: &Place| self.region[place.index()] == Some(stranded);
        Some(Flaw::Stranded(graph.places().filter(is_in_it).collect()))
    }

    /// Regions here are joined by open edges. Each edge drawn in one serves two needs, one of each shade.
    fn parity(&mut self, position: &Position) -> Option<Flaw> {
        refill(&mut self.is_dark, position.graph.place_bound(), None);
        for start in position.graph.places() {
            if position.need(start) == 0 || self.is_dark[start.index()].is_some() {
                continue;
            }
            self.is_dark[start.index()] = Some(true);
            self.found.push(start);
            let (mut done, mut balance, mut shades_apply) = (0, 0, true);
            while let Some(&place) = self.found.get(done) {
                let is_dark = self.is_dark[place.index()] == Some(true);
                balance += position.need(place) as i64 * if is_dark { 1 } else { -1 };
                shades_apply &= position.must_use(place);
                for (_, next) in position.open_links(place) {
                    shades_apply &= self.is_dark[next.index()] != Some(is_dark);
                    if self.is_dark[next.index()].is_none() {
                        self.is_dark[next.index()] = Some(!is_dark);
                        self.found.push(next);
                    }
                }
                done += 1;
            }
            let places = self.found.drain(..);
            if balance % 2 != 0 {
                return Some(Flaw::OddEnds(places.sorted().collect()));
            } else if balance != 0 && shades_apply {
                return Some(Flaw::Shades(places.sorted().collect()));
            }
        }
        None
    }
}

fn refill<T: Clone>(table: &mut Vec<T>, length: usize, value: T) {
    table.clear();
    table.resize(length, value);
}
