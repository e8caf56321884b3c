//! What is wrong with a position, in terms that can be put into words.

use super::position::{Ban, Breach, Mark, Position};
use crate::budget::Budget;
use crate::engine::Refutation;
use crate::graph::Place;
use crate::puzzle::Color;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// This empty place must be used, and has one way out or none.
    DeadEnd(Place),
    /// A path ends here, and cannot go on.
    Stuck(Place, Option<Color>),
    /// These colours meet in this place.
    Clash(Place, [Color; 2]),
    Loop([Place; 2]),
    /// One path holds these neighbours, and does not join them.
    Zigzag([Place; 2], Option<Color>),
    /// One path takes this lane and its twin.
    OwnCrossing(Place, Option<Color>),
    /// One tip of a colour can reach only these places, of which it is the first, and not its other tip.
    Parted(Vec<Place>, Color),
    /// No colour can both enter and leave these places, and one must be used.
    Stranded(Vec<Place>),
    /// These places are cut off from the rest, with an odd number of loose ends.
    OddEnds(Vec<Place>),
    /// These places are cut off from the rest, and their two chessboard shades need different numbers of edges.
    Shades(Vec<Place>),
    /// These colours cannot all pass each other, whichever way they go from these tips.
    Crossing(Vec<Place>, Vec<Color>),
    /// These colours must all pass through these places, which are fewer.
    Bottleneck(Vec<Place>, Vec<Color>),
}

impl Flaw {
    /// Whether it rests on the bans around its places.
    pub fn is_for_want_of_ways(&self) -> bool {
        !matches!(
            self,
            Self::Clash(..) | Self::Loop(_) | Self::Zigzag(..) | Self::OwnCrossing(..)
        )
    }

    /// The places to look at.
    pub fn places(&self) -> &[Place] {
        match self {
            Self::DeadEnd(place)
            | Self::Stuck(place, _)
            | Self::Clash(place, _)
            | Self::OwnCrossing(place, _) => std::slice::from_ref(place),
            Self::Loop(places) | Self::Zigzag(places, _) => places,
            Self::Parted(places, _)
            | Self::Stranded(places)
            | Self::OddEnds(places)
            | Self::Shades(places)
            | Self::Crossing(places, _)
            | Self::Bottleneck(places, _) => places,
        }
    }
}

impl Position<'_> {
    pub fn flaw_of(&self, breach: Breach) -> Flaw {
        let color_of = |[one, other]: [Place; 2]| self.color(one).or(self.color(other));
        match breach {
            Breach::Starved(place) if self.need(place) == 2 => Flaw::DeadEnd(place),
            Breach::Starved(place) => Flaw::Stuck(place, self.color(place)),
            Breach::Touch(edge) => Flaw::Zigzag(self.ends(edge), color_of(self.ends(edge))),
            Breach::Barred(edge, ban) => {
                let ends = self.ends(edge);
                match (ban, ends.map(|end| self.color(end))) {
                    (Ban::Beside(places), _) => Flaw::Zigzag(places, color_of(ends)),
                    (Ban::Crossing(lanes), _) => Flaw::OwnCrossing(lanes[0], color_of(ends)),
                    (_, [Some(one), Some(other)]) => Flaw::Clash(
                        self.last_move
                            .filter(|last| ends.contains(last))
                            .unwrap_or(ends[0]),
                        [one, other],
                    ),
                    _ => Flaw::Loop(ends),
                }
            }
        }
    }

    /// What the arguments from the plane and from capacity say of the pairs that are left.
    pub fn flaw_in_layout(&self, budget: &Budget) -> Option<Flaw> {
        let (colors, tips): (Vec<_>, Vec<_>) = self
            .graph
            .colors()
            .filter_map(|color| Some((color, self.tips(color)?)))
            .unzip();
        let is_a_lane = |&tip: &Place| self.graph.twin(tip).is_some();
        if tips.iter().flatten().any(is_a_lane) {
            return None;
        }
        let mut rest = self.graph.clone();
        for (edge, [one, other]) in self.graph.edges() {
            if matches!(self.mark(edge), Mark::Off(_)) {
                rest.retain_links(one, |next| next != other);
            }
        }
        rest.set_terminals(tips.clone());
        for place in self.graph.places() {
            if self.need(place) == 0 && self.color(place).is_some() {
                rest.remove(place);
            }
        }
        let named = |some: &[Color]| some.iter().map(|color| colors[color.index()]).collect();
        // A limit shows no flaw, and the caller's next check of the budget ends the work.
        match Refutation::by_layout(&rest, budget).ok()?? {
            Refutation::Bottleneck { colors, cut } => Some(Flaw::Bottleneck(cut, named(&colors))),
            Refutation::Crossing { colors, .. } | Refutation::Twist { colors, .. } => {
                let places = colors.iter().flat_map(|color| tips[color.index()]);
                Some(Flaw::Crossing(places.collect(), named(&colors)))
            }
            _ => None,
        }
    }
}
