//! How the command line spells the library's choices.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use flowsat::explain::DifficultyGrade;
use flowsat::export::{ColorCode, MatrixKind};
use flowsat::generate::Multiplicity;
use flowsat::grading::{Course, Feature, Mode, ReportFormat, RuleSet, TableFormat, Trap};
use flowsat::picture::Theme;
use flowsat::solve::Method;
use flowsat::{Engine, Format, PuzzleFormat};

pub(crate) trait Choice: Copy + PartialEq + Send + Sync + 'static {
    /// A value's first spelling is its name. The help shows no other.
    fn spellings() -> Vec<(&'static str, Self)>;

    fn named(word: &str) -> Option<Self> {
        let known = Self::spellings()
            .into_iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(word));
        known.map(|(_, value)| value)
    }

    fn word(self) -> &'static str {
        let first = Self::spellings()
            .into_iter()
            .find(|&(_, value)| value == self);
        first.map_or("", |(word, _)| word)
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        let words = Self::spellings()
            .into_iter()
            .map(|(word, value)| PossibleValue::new(word).hide(word != value.word()));
        PossibleValuesParser::new(words)
            .map(|word| Self::named(&word).expect("it is one of the spellings"))
    }
}

/// After `from`, the type's own list of values gives their names.
macro_rules! spell {
    ($type:ty $(, from $all:ident)? => { $($value:ident: $($word:literal)+),* }) => {
        impl Choice for $type {
            fn spellings() -> Vec<(&'static str, Self)> {
                let listed: &[(&str, Self)] = &[$($(($word, Self::$value),)+)*];
                itertools::chain!($(Self::$all.iter().map(|&value| (value.name(), value)),)? listed.iter().copied()).collect()
            }
        }
    };
}

spell!(ColorCode => { Binary: "binary", OneHot: "one-hot" "one_hot" "onehot" });
spell!(Course => { Bridges: "bridges", FlowCsp: "flow-csp" "flow_csp" });
spell!(DifficultyGrade => { Easy: "easy", Medium: "medium", Hard: "hard" });
spell!(Engine, from ALL => {});
spell!(Feature => {
    Plain: "plain", Bridges: "bridges", Walls: "walls", Holes: "holes", Warps: "warps", Hexes: "hexes"
});
spell!(Format => { Art: "art", Grid: "grid", Json: "json", Box: "box", Svg: "svg", Png: "png" });
spell!(MatrixKind => { Paths: "paths", Tiles: "tiles" });
spell!(Method, from ALL => {});
spell!(Mode => {
    OneSolution: "one_solution" "one-solution" "one",
    AllSolutions: "all_solutions" "all-solutions",
    OneColor: "one_color" "one-color",
    AllPaths: "all_paths" "all-paths"
});
spell!(Multiplicity => { None: "none", One: "one" "unique", Several: "several" });
spell!(PuzzleFormat, from ALL => { Plain: "grid", Levels: "level" "pack", Puzzlink: "puzz.link" "url" });
spell!(ReportFormat, from ALL => {});
spell!(RuleSet => { None: "none", CoversBoard: "covers_board", NoZigzag: "no_zigzag", Both: "both" });
spell!(TableFormat => { Markdown: "markdown" "md", Csv: "csv", Json: "json" });
spell!(Theme => { Dark: "dark", Light: "light" });
spell!(Trap, from ALL => {});
