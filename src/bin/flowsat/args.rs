//! The options that several commands share, and how their values are read.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, ValueEnum};
use flowsat::budget::{parse_bytes, time_limit};
use flowsat::export::{ColorCode, MatrixKind};
use flowsat::picture::Theme;
use flowsat::puzzle::Question;
use flowsat::solve::Method;
use flowsat::{
    Board, Budget, CnfForm, Color, Export, Format, PuzzleFormat, ReadOptions, Rules, Solver,
};
use itertools::Itertools;

use crate::choice::Choice;
use crate::progress::watched;
use crate::status::Failure;

const DEFAULT_MEMORY: u64 = 4 << 30;
const REFEREE_TIME: Duration = Duration::from_secs(60);
const MOST_JOBS: usize = 256;
pub(crate) const FLOW_FREE_ADVICE: &str = "for Flow Free, add --covers_board --no_zigzag";

/// `--timeout` is for each puzzle, so a step that serves them all gets at least this long.
const SHARED_STEP: Duration = Duration::from_secs(1);

#[derive(Args, Clone)]
pub(crate) struct RuleOptions {
    /// Use every cell, and both lanes of every bridge
    #[arg(
        long = "covers_board",
        alias = "covers-board",
        global = true,
        help_heading = "Rules"
    )]
    covers_board: bool,
    /// Let no path run beside itself (both rules together are Flow Free's)
    #[arg(
        long = "no_zigzag",
        alias = "no-zigzag",
        global = true,
        help_heading = "Rules"
    )]
    no_zigzag: bool,
    /// none, covers_board, no_zigzag or both. Like the two flags, it replaces the rules that a file states
    #[arg(long = "rules", value_name = "RULES", conflicts_with_all = ["covers_board", "no_zigzag"], global = true, help_heading = "Rules")]
    rules: Option<Rules>,
}

impl RuleOptions {
    /// Those that they give, if any.
    pub fn get(&self) -> Option<Rules> {
        let flags = Rules::default()
            .covering(self.covers_board)
            .without_zigzags(self.no_zigzag);
        self.rules.or((flags != Rules::default()).then_some(flags))
    }
}

#[derive(Args)]
pub(crate) struct Shared {
    #[command(flatten)]
    rules: RuleOptions,
    /// Give up on a puzzle after this long; may be fractional
    #[arg(long, value_name = "SECONDS", value_parser = seconds, global = true, help_heading = "Running")]
    pub timeout: Option<Duration>,
    /// Give up past this much memory, as in 512M or 8G [default: 4G, or what the process is allowed]
    #[arg(long, alias = "max_memory", value_name = "SIZE", value_parser = parse_bytes, global = true, help_heading = "Running")]
    pub max_memory: Option<u64>,
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", global = true, help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    /// Do only share I of N of the puzzles, from 1; they keep their numbers
    #[arg(long, value_name = "I/N", value_parser = shard, global = true, help_heading = "Running")]
    shard: Option<(usize, usize)>,
    /// Seed for whatever is random [default: 0]
    #[arg(long, value_name = "N", global = true, help_heading = "Running")]
    seed: Option<u64>,
    /// In solving, count and unique, print each puzzle's engine, time and counters to standard error
    #[arg(long, global = true, help_heading = "Running")]
    pub stats: bool,
    /// Switch off these methods of the auto engine, to measure what they earn
    #[arg(long, value_name = "METHODS", value_delimiter = ',', value_parser = Method::parser(), hide_short_help = true, global = true, help_heading = "Running")]
    without: Vec<Method>,
    /// Read the files as this format
    #[arg(
        long,
        value_name = "FORMAT",
        global = true, help_heading = "Reading", value_parser = PuzzleFormat::parser())]
    pub from: Option<PuzzleFormat>,
    /// The symbol of an empty cell: in your files, and for the programs that are checked
    #[arg(
        long,
        value_name = "SYMBOL",
        allow_hyphen_values = true,
        global = true,
        help_heading = "Reading"
    )]
    pub empty: Option<char>,
    /// The symbol of a hole in your files
    #[arg(
        long,
        value_name = "SYMBOL",
        allow_hyphen_values = true,
        global = true,
        help_heading = "Reading"
    )]
    hole: Option<char>,
    /// The symbol of a bridge in your files
    #[arg(
        long,
        value_name = "SYMBOL",
        allow_hyphen_values = true,
        global = true,
        help_heading = "Reading"
    )]
    bridge: Option<char>,
}

impl Shared {
    /// Those that the options give, if any.
    pub fn rules(&self) -> Option<Rules> {
        self.rules.get()
    }

    /// The rules of an assignment or of a test, once the options have had their say.
    pub fn added_to(&self, rules: Rules) -> Rules {
        self.rules
            .rules
            .unwrap_or(rules.and(self.rules().unwrap_or_default()))
    }

    pub fn jobs(&self) -> usize {
        let wanted = self
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        self.untimed().budget().threads(wanted.min(MOST_JOBS))
    }

    /// This run's part of `count` things. Each share is a run of them, so that the outputs can be joined in order.
    pub fn share(&self, count: usize) -> Range<usize> {
        let (number, shares) = self.shard.unwrap_or((1, 1));
        let bound =
            |number: usize| (number as u128 * count as u128).div_ceil(shares as u128) as usize;
        bound(number - 1)..bound(number)
    }

    pub fn is_sharded(&self) -> bool {
        self.shard.is_some()
    }

    pub fn refuse_a_shard(&self, command: &str) -> Result<(), Failure> {
        if self.is_sharded() {
            Err(Failure::usage(format!(
                "{command} takes no batch, so --shard does not go with it"
            )))
        } else {
            Ok(())
        }
    }

    pub fn has_reading_options(&self) -> bool {
        self.from.is_some() || [self.empty, self.hole, self.bridge] != [None; 3]
    }

    pub fn read_options(&self) -> Result<ReadOptions, Failure> {
        let mut options = ReadOptions::from(self.from);
        (options.empty, options.hole, options.bridge) = (self.empty, self.hole, self.bridge);
        (options.rules, options.budget) = (self.rules(), Some(self.shared_step(self.timeout)));
        let symbols = [self.empty, self.hole, self.bridge];
        if symbols.iter().flatten().all_unique() {
            Ok(options)
        } else {
            Err(Failure::usage(
                "--empty, --hole and --bridge each need a symbol of their own",
            ))
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// A solver that finds and checks the answers to tests. The limits on the command line are for the programs.
    pub fn referee(&self) -> Solver {
        Solver::default()
            .rules(self.rules())
            .max_memory(DEFAULT_MEMORY)
            .seed(self.seed())
            .timeout(REFEREE_TIME)
    }

    /// A solver for one of `puzzles` that are worked on side by side.
    pub fn solver(&self, puzzles: usize) -> Solver {
        let solver = self
            .untimed()
            .seed(self.seed())
            .threads(self.jobs() / self.share(puzzles).len().max(1));
        let solver = match std::env::current_exe() {
            Ok(program) => solver.helper(program),
            Err(_) => solver,
        };
        let solver = self.without.iter().copied().fold(solver, Solver::without);
        watched(solver.timeout(self.timeout))
    }

    /// The limits of a step that serves all puzzles, such as finding them in a file, with this much `time` left for it.
    pub fn shared_step(&self, time: Option<Duration>) -> Budget {
        self.untimed()
            .timeout(time.map(|time| time.max(SHARED_STEP)))
            .budget()
    }

    /// The time that this many puzzles have together.
    pub fn time_for(&self, puzzles: usize) -> Option<Duration> {
        let puzzles = puzzles.try_into().unwrap_or(u32::MAX);
        self.timeout.map(|each| each.saturating_mul(puzzles))
    }

    fn untimed(&self) -> Solver {
        Solver::default()
            .rules(self.rules())
            .max_memory(self.max_memory.unwrap_or(DEFAULT_MEMORY))
    }
}

/// What to list, in place of one solution.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Listing")]
pub(crate) struct Mode {
    /// Every solution
    #[arg(long = "all_solutions", alias = "all-solutions")]
    all_solutions: bool,
    /// Every path of one colour
    #[arg(
        long = "one_color",
        alias = "one-color",
        value_name = "LABEL",
        allow_hyphen_values = true
    )]
    #[arg(conflicts_with_all = ["all_solutions", "all_paths", "covers_board"])]
    pub one_color: Option<String>,
    /// Every path of each colour
    #[arg(long = "all_paths", alias = "all-paths", conflicts_with_all = ["all_solutions", "covers_board"])]
    all_paths: bool,
}

impl Mode {
    pub fn is_listing(&self) -> bool {
        *self != Self::default()
    }

    pub fn lists_paths(&self) -> bool {
        self.is_listing() && !self.all_solutions
    }

    /// The modes that these flags name. Solutions are asked for both ways, since a program may get one wrong.
    pub fn modes(&self) -> Option<Vec<flowsat::grading::Mode>> {
        use flowsat::grading::Mode::{AllPaths, AllSolutions, OneColor, OneSolution};
        let of_one = self.one_color.as_ref().map(|_| vec![OneColor]);
        of_one
            .or(self.all_paths.then(|| vec![AllPaths]))
            .or(self.all_solutions.then(|| vec![OneSolution, AllSolutions]))
    }

    pub fn question(&self, board: &Board) -> Result<Question, Failure> {
        Ok(match color(board, self.one_color.as_deref())? {
            Some(color) => Question::Paths(color),
            None if self.all_paths => Question::AllPaths,
            None if self.all_solutions => Question::AllSolutions,
            None => Question::default(),
        })
    }
}

/// The colour that `--one_color` names.
pub(crate) fn color(board: &Board, label: Option<&str>) -> Result<Option<Color>, Failure> {
    let unknown = |label| {
        let known = itertools::join(board.colors().take(30).map(|color| board.label(color)), " ");
        Failure::usage(format!(
            "the board has no colour {label:?}; its colours are {known}"
        ))
    };
    label
        .map(|label| board.color(label).ok_or_else(|| unknown(label)))
        .transpose()
}

/// How a verdict is printed.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Reporting {
    #[default]
    #[value(aliases = ["table", "markdown"])]
    Text,
    Json,
}

/// How answers are shown.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Output")]
pub(crate) struct Look {
    /// art (default), grid, json, box, svg or png
    #[arg(long, short, hide_possible_values = true, value_parser = Format::parser())]
    pub format: Option<Format>,
    /// Write to a file, in the format of its extension; {} in it makes a file for each puzzle or picture
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The colours of a picture: dark (default) or light
    #[arg(long, hide_possible_values = true, conflicts_with = "overlay", value_parser = Theme::parser())]
    pub theme: Option<Theme>,
    /// Draw on the screenshot that the puzzle was read from, as a PNG
    #[arg(long)]
    pub overlay: bool,
    /// Colour art and box: auto (on a terminal), always or never
    #[arg(
        long,
        alias = "colour",
        value_name = "WHEN",
        default_value_t,
        hide_possible_values = true,
        hide_default_value = true
    )]
    pub color: ColorChoice,
}

/// Which reduction, and in what form.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Reduction")]
pub(crate) struct Reduction {
    /// The reduction and its file format
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Target>,
    /// What the formula is for [default: counting]
    #[arg(long = "for", value_name = "PURPOSE")]
    pub purpose: Option<Purpose>,
    /// DIMACS: how colours are written [default: binary]
    #[arg(long, value_name = "CODE", value_parser = ColorCode::parser())]
    pub colors: Option<ColorCode>,
    /// DIMACS: leave out the clauses against detached loops
    #[arg(long = "allow_loops", alias = "allow-loops")]
    pub allow_loops: bool,
    /// DIMACS: forbid U-turns, which can lose solutions
    #[arg(long)]
    pub tight: bool,
    /// DIMACS: leave out the clauses that lead a solver to a tight solution first
    #[arg(long, conflicts_with = "tight")]
    pub unguided: bool,
    /// DLX: what an option is [default: by size]
    #[arg(long, value_name = "KIND", conflicts_with_all = ["colors", "allow_loops", "tight", "unguided"], value_parser = MatrixKind::parser())]
    pub matrix: Option<MatrixKind>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Target {
    /// CNF for SAT solvers and model counters
    #[value(alias = "cnf")]
    Dimacs,
    /// MaxSAT, whose optimum is the shortest solution
    Wcnf,
    /// A formula and its cubes in one file
    Icnf,
    /// Exact cover in Knuth's DLX1 format
    #[value(alias = "dlx1")]
    Dlx,
    /// The tile matrix with coloured items, in Knuth's DLX2 format
    Dlx2,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Purpose {
    /// Its models are the solutions, one to one
    Counting,
    /// It keeps only the verdict, and is easy whichever that is
    Deciding,
}

impl Reduction {
    pub fn export(&self) -> Result<Export, Failure> {
        let mut form = CnfForm::default();
        form.colors = self.colors.unwrap_or_default();
        form.allow_loops = self.allow_loops;
        form.tight = self.tight;
        form.unguided = self.unguided;
        form.deciding = self.purpose == Some(Purpose::Deciding);
        let is_own_form = self.allow_loops || self.tight || self.unguided;
        match (self.to, self.matrix) {
            (Some(Target::Dimacs | Target::Wcnf | Target::Icnf), Some(_)) => {
                Err(Failure::usage("--matrix goes with --to dlx"))
            }
            (to, _) if is_own_form && (form.deciding || to == Some(Target::Wcnf)) => {
                Err(Failure::usage(
                    "--for deciding and --to wcnf choose their own clauses; leave out --allow_loops, --tight and --unguided",
                ))
            }
            (Some(Target::Wcnf), _) if self.purpose == Some(Purpose::Counting) => {
                Err(Failure::usage("--to wcnf does not serve counting"))
            }
            (Some(Target::Wcnf), _) => Ok(Export::Wcnf(form.colors)),
            (None, Some(_)) if form.deciding => {
                Err(Failure::usage("--for deciding goes with --to dimacs"))
            }
            (Some(Target::Dlx | Target::Dlx2), _) if form != CnfForm::default() => {
                Err(Failure::usage(
                    "--for deciding, --colors, --allow_loops, --tight and --unguided go with --to dimacs",
                ))
            }
            (Some(Target::Dlx2), Some(MatrixKind::Paths)) => Err(Failure::usage(
                "paths need no coloured items; use --to dlx, which DLX2 reads too",
            )),
            (Some(Target::Dlx2), _) => Ok(Export::Dlx2),
            (Some(Target::Dlx), _) | (None, Some(_)) => Ok(Export::Dlx(self.matrix)),
            (Some(Target::Dimacs | Target::Icnf) | None, None) => Ok(Export::Dimacs(form)),
        }
    }
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(number, shares)| number.parse().ok().zip(shares.parse().ok()));
    numbers
        .filter(|(number, shares)| (1..=*shares).contains(number))
        .ok_or_else(|| "expected I/N with I from 1 to N, as in 2/8".to_owned())
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    time_limit(text.parse().unwrap_or(0.0))
}
