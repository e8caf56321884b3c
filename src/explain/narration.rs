//! Deductions as steps. Each is worded twice: with coordinates, and for its picture.

use itertools::{Itertools, chain};

use super::course::Knowledge;
use super::deduce::{Deducer, Deduction, Forced, Harm, Move, Pattern, RuledOut, Supposition};
use super::wording::Names;
use super::{Stage, Step, Technique};
use crate::graph::{Graph, Place};
use crate::puzzle::{Board, Cell, Color, Edges};
use crate::sorting::InOrder;

const LONGEST_TEXT: usize = 200;

pub(super) struct Narrator<'a> {
    names: Names<'a>,
    /// The techniques that have been derived, and are now only used.
    known: Vec<Technique>,
}

impl<'a> Narrator<'a> {
    pub fn new(board: &'a Board, graph: &'a Graph) -> Self {
        Self {
            names: Names::new(board, graph),
            known: Vec::new(),
        }
    }

    /// Words what `deducer` has just deduced.
    pub fn step(&mut self, deduction: &Deduction, deducer: &Deducer, knowledge: Knowledge) -> Step {
        let (technique, on, off) = (Technique::of(deduction), deduction.on(), &deduction.off());
        let is_known = self.known.contains(&technique);
        self.known.extend((!is_known).then_some(technique));
        let (stage, walk) = match deduction {
            Deduction::Forced(forced) => (self.of_move(forced, "", is_known), Vec::new()),
            Deduction::Supposed(supposition, _) => {
                let because = supposition.trial.flaw.places();
                let stage =
                    self.stage(on, off, because, |names| conclusion(names, supposition, on));
                let is_derived = is_known && technique.is_a_pattern();
                (
                    stage,
                    if is_derived {
                        Vec::new()
                    } else {
                        self.walk(supposition)
                    },
                )
            }
            Deduction::Told(_) => {
                let (start, color) = (&on[0][..1], deducer.color(on[0][0]));
                (
                    self.stage(on, off, start, |names| guess(names, color, knowledge)),
                    Vec::new(),
                )
            }
        };
        let supposed = match deduction {
            Deduction::Supposed(supposition, _) => self.edges(&supposed_edges(supposition)),
            _ => Vec::new(),
        };
        step_of(technique, stage, supposed, walk)
    }

    /// Says to take back what is `wrong`, and why if there is a `reason`, which takes for granted the wrong edges beside it.
    pub fn take_back(
        &self,
        wrong: &Edges,
        colors: &[Color],
        reason: Option<(Supposition, Edges)>,
    ) -> Step {
        let (reason, granted) = reason.unzip();
        let reason = reason.as_ref();
        let graph = self.names.graph;
        let places = chain(&wrong.on, &wrong.off).filter_map(|&ends| graph.places_of_step(ends));
        let because = match reason {
            Some(reason) if !reason.trial.flaw.places().is_empty() => {
                reason.trial.flaw.places().to_vec()
            }
            _ => places.flatten().collect(),
        };
        let stage = self.stage(&[], &[], &because, |names| {
            let what = match (wrong.on.len(), wrong.off.len(), colors) {
                (0, 1, _) => "the marked cross".to_owned(),
                (0, ..) => "the marked crosses".to_owned(),
                (_, 0, &[color]) => format!("the dotted part of {}", names.line(Some(color), "")),
                (_, 0, _) => "the dotted lines".to_owned(),
                _ => "the dotted lines and each marked cross".to_owned(),
            };
            match reason {
                Some(reason) => format!("take back {what}. Otherwise{} {}", after(reason), names.flaw(&reason.trial.flaw)),
                None => format!("take back {what}. No short reason is known, but a search shows that the board cannot be finished from here"),
            }
        });
        let mut walk = reason.map(|reason| self.walk(reason)).unwrap_or_default();
        if let Some((first, granted)) = walk.first_mut().zip(granted) {
            first.on.extend(granted.on);
            first.off.extend(granted.off);
        }
        let off = wrong.off.clone();
        step_of(
            Technique::TakeBack,
            Stage { off, ..stage },
            wrong.on.clone(),
            walk,
        )
    }

    fn walk(&self, supposition: &Supposition) -> Vec<Stage> {
        let Supposition { trial, moves, off } = supposition;
        if moves.is_empty() && off.is_empty() {
            return Vec::new();
        }
        let edge = &[trial.ends][..];
        let (on, crossed) = if trial.supposes_on {
            (edge, &[][..])
        } else {
            (&[][..], edge)
        };
        let first = self.stage(on, crossed, &trial.ends[..1], |names| {
            let who = match (trial.supposes_on, trial.color) {
                (true, _) => format!("{} went", names.line(trial.color, "a line")),
                (false, None) => "no line went".to_owned(),
                (false, _) => format!("{} did not go", names.line(trial.color, "")),
            };
            let from = names.at(&trial.ends[..1], "the marked cell");
            format!("suppose {who} {} from {from}", names.way(trial.ends))
        });
        let middle = moves
            .iter()
            .map(|forced| self.of_move(forced, "then ", true));
        let last = self.stage(
            &[],
            &ends_of(off),
            trial.flaw.places(),
            |names| match &off[..] {
                [] => format!("but now {}", names.flaw(&trial.flaw)),
                _ => format!("but now {}. {}", names.flaw(&trial.flaw), crosses(off)),
            },
        );
        chain!([first], middle, [last]).collect()
    }

    fn of_move(&self, forced: &Forced, opening: &str, is_known: bool) -> Stage {
        let looked_at = if forced.kind == Move::OnlyWay {
            &forced.places[..1]
        } else {
            &forced.places
        };
        let elsewhere = forced.off.iter().filter_map(|off| off.elsewhere.as_ref());
        let because = chain!(&forced.turn, looked_at, elsewhere.flatten())
            .copied()
            .collect_vec();
        self.stage(&forced.on, &ends_of(&forced.off), &because, |names| {
            format!("{opening}{}", reason(names, forced, is_known))
        })
    }

    /// A text that names too many cells gives way to the caption.
    fn stage(
        &self,
        on: &[[Place; 2]],
        off: &[[Place; 2]],
        because: &[Place],
        words: impl Fn(Names) -> String,
    ) -> Stage {
        let names = self.names;
        let order = |verb, edges: &[_]| match edges {
            [] => String::new(),
            _ => format!(" {verb} {}.", names.routes(edges)),
        };
        let crossed = off.iter().map(|edge| names.routes(&[*edge])).join(", ");
        let caption = self.sentence(words(Names {
            points: true,
            ..names
        }));
        let (reason, drawn) = (self.sentence(words(names)), order("Draw", on));
        let cells = because.iter().map(|&place| names.graph.cell(place));
        let texts = [
            format!(
                "{reason}{}{drawn}",
                if off.is_empty() {
                    String::new()
                } else {
                    format!(" Cross out {crossed}.")
                }
            ),
            format!("{reason}{drawn}"),
            reason,
            caption.clone(),
        ];
        let fits = |text: &String| text.chars().count() <= LONGEST_TEXT;
        Stage {
            on: self.edges(on),
            off: self.edges(off),
            because: cells.in_order().dedup().collect(),
            text: texts
                .into_iter()
                .find(fits)
                .unwrap_or_else(|| caption.chars().take(LONGEST_TEXT).collect()),
            caption,
        }
    }

    /// A label keeps its case, which tells it from another.
    fn sentence(&self, mut words: String) -> String {
        let first = words.split([' ', ',']).next().unwrap_or_default();
        if (first == "a" || self.names.board.color(first).is_none())
            && let Some(letter) = words.get_mut(..1)
        {
            letter.make_ascii_uppercase();
        }
        words + "."
    }

    fn edges(&self, edges: &[[Place; 2]]) -> Vec<[Cell; 2]> {
        let cells = edges
            .iter()
            .map(|ends| ends.map(|end| self.names.graph.cell(end)));
        cells
            .map(|[one, other]| [one.min(other), one.max(other)])
            .collect()
    }
}

fn step_of(technique: Technique, stage: Stage, supposed: Vec<[Cell; 2]>, walk: Vec<Stage>) -> Step {
    let Stage {
        on,
        off,
        because,
        text,
        caption,
    } = stage;
    Step {
        technique,
        on,
        off,
        because,
        text,
        caption,
        supposed,
        assumes: None,
        walk,
    }
}

fn ends_of(off: &[RuledOut]) -> Vec<[Place; 2]> {
    off.iter().map(|off| off.ends).collect()
}

fn supposed_edges(Supposition { trial, moves, .. }: &Supposition) -> Vec<[Place; 2]> {
    let forced = moves.iter().flat_map(|forced| &forced.on);
    chain(trial.supposes_on.then_some(&trial.ends), forced)
        .copied()
        .collect()
}

fn harms(off: &[RuledOut]) -> String {
    let words = |harm| match harm {
        Harm::DeadEnd => "reach a dead end",
        Harm::Loop => "close a loop",
        Harm::Crossing => "cross itself",
        Harm::Zigzag => "run beside itself",
    };
    let kinds = off.iter().map(|off| off.harm).in_order().dedup();
    let is_remote = off.iter().any(|off| off.elsewhere.is_some());
    kinds.map(words).join(" or ") + if is_remote { " further along" } else { "" }
}

fn crosses(off: &[RuledOut]) -> String {
    let which = if off.len() == 1 {
        "The crossed way is"
    } else {
        "The crossed ways are"
    };
    format!("{which} shut, as a line there would {}", harms(off))
}

fn reason(names: Names, forced: &Forced, is_known: bool) -> String {
    let (first, off) = (&forced.places[..1], &forced.off[..]);
    let (line, from) = (
        names.line(forced.color, "this line"),
        names.aside("from", first),
    );
    let ways = || off.iter().map(|off| names.way(off.ends)).join(" or ");
    match forced.kind {
        Move::OnlyWay => format!("{line} has only one way on{from}"),
        Move::Join => format!(
            "the two ends of {line} touch, so they join. By any other way it would run beside itself"
        ),
        Move::Lane => format!(
            "both lanes of {} must be used, so a line goes straight through",
            names.at(first, "this bridge")
        ),
        Move::Corner => format!(
            "{} must be filled and has only two open sides, so a line turns in it",
            names.at(first, "this corner")
        ),
        Move::Corridor => format!(
            "{} must be filled and has only two open sides, so a line runs through it",
            names.at(first, "this cell")
        ),
        Move::Diagonal => {
            let turn = names.aside("at", forced.turn.as_slice());
            match is_known {
                true => format!("the turn{turn} repeats along its diagonal"),
                false => format!(
                    "the cell inside the turn{turn} cannot join that line, which would run beside itself. So the turn repeats along its diagonal"
                ),
            }
        }
        Move::Avoid(_) if forced.is_a_tip => format!(
            "{line} cannot go {}{from}, where it would {}. So it goes {}",
            ways(),
            harms(off),
            names.way(forced.on[0])
        ),
        Move::Avoid(_) => format!(
            "a line that went {} from {} would {}. That leaves the cell two ways, and it must be filled",
            ways(),
            names.at(first, "this cell"),
            harms(off)
        ),
    }
}

fn after(supposition: &Supposition) -> String {
    match supposition.moves.len() {
        0 => String::new(),
        1 => ", after one forced move,".to_owned(),
        moves => format!(", after {moves} forced moves,"),
    }
}

fn conclusion(names: Names, supposition: &Supposition, on: &[[Place; 2]]) -> String {
    let trial = &supposition.trial;
    let (start, way) = (&trial.ends[..1], names.way(trial.ends));
    let (line, from) = (
        names.line(trial.color, "a line"),
        names.aside("from", start),
    );
    let flaw = match supposition.pattern() {
        Some(Pattern::Pocket) => format!(
            ", it would leave a pocket: {}, as no line runs beside itself",
            names.flaw(&trial.flaw)
        ),
        Some(Pattern::BlockedTurn) => format!(
            ", {} would have no room: {}",
            if names.points {
                "the dotted turn"
            } else {
                "a turn that this forces"
            },
            names.flaw(&trial.flaw)
        ),
        None => format!(
            ",{} {}",
            after(supposition).trim_start_matches(','),
            names.flaw(&trial.flaw)
        ),
    };
    // A line of no colour has no name, so a caption points at the edge.
    let has_no_name = trial.color.is_none() && names.points;
    let supposed = match has_no_name {
        true => "if a line went through the new cross".to_owned(),
        false => format!("if {line} went {way}{from}"),
    };
    match (trial.supposes_on, on) {
        (false, _) if has_no_name => format!("the thick piece must be drawn. Without it{flaw}"),
        (false, _) => format!("{line} must go {way}{from}. If it did not{flaw}"),
        (true, &[ends]) if ends[0] == trial.ends[0] => {
            format!("{supposed}{flaw}. So it goes {}", names.way(ends))
        }
        (true, []) => format!("{supposed}{flaw}. So that way is ruled out"),
        (true, _) => format!("{supposed}{flaw}. That leaves only the new line"),
    }
}

fn guess(names: Names, color: Option<Color>, knowledge: Knowledge) -> String {
    let line = names.line(color, "a line");
    match knowledge {
        Knowledge::Unique => {
            format!("no short reason decides here, but a search shows that {line} goes this way")
        }
        Knowledge::Several => format!(
            "the board has several solutions, so no reason decides here. In one of them, {line} goes this way"
        ),
        _ => format!(
            "no short reason decides here. In the solution that a search finds, {line} goes this way"
        ),
    }
}
