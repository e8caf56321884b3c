//! What version 0.1.1 added to the API. If this file stops compiling, so does some user's program. It must never need a change.

#![allow(dead_code, clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use flowsat::*;

macro_rules! calls {
    ($($type:ident::$name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)+) => {$(
        const _: () = {
            fn call<'a>($($argument: $kind),*) -> $result {
                $type::$name($($argument),*)
            }
        };
    )+};
}

macro_rules! fields {
    ($($type:ty { $($name:ident: $kind:ty),+ })+) => {$(
        const _: () = {
            fn read<'a>(own: &$type) {
                $(let _: &$kind = &own.$name;)+
            }
        };
    )+};
}

macro_rules! variants {
    ($($type:ident: $($name:ident)|+;)+) => {$(
        const _: fn(&$type) -> bool = |own| matches!(own, $($type::$name { .. })|+);
    )+};
}

calls! {
    Board::to_simplest_text(own: &'a Board) -> String;
    Board::tiling(own: &'a Board) -> Tiling;
    Board::walls(own: &'a Board) -> impl Iterator<Item = [Cell; 2]>;
    Board::warps(own: &'a Board) -> impl Iterator<Item = Warp>;
    BoardBuilder::new(width: u32, height: u32) -> BoardBuilder;
    BoardBuilder::tiling(own: BoardBuilder, tiling: Tiling) -> BoardBuilder;
    BoardBuilder::pair(own: BoardBuilder, label: impl Into<String>, one: Cell, other: Cell) -> BoardBuilder;
    BoardBuilder::bridge(own: BoardBuilder, cell: Cell) -> BoardBuilder;
    BoardBuilder::hole(own: BoardBuilder, cell: Cell) -> BoardBuilder;
    BoardBuilder::wall(own: BoardBuilder, one: Cell, other: Cell) -> BoardBuilder;
    BoardBuilder::warp(own: BoardBuilder, warp: Warp) -> BoardBuilder;
    BoardBuilder::moved(own: &'a BoardBuilder, width: u32, height: u32, to: impl Fn(Cell) -> Cell) -> BoardBuilder;
    BoardBuilder::build(own: &'a BoardBuilder) -> Result<Board, BuildError>;
    Budget::check(own: &'a Budget) -> Result<(), Undecided>;
    Budget::reserve(own: &'a Budget, bytes: usize) -> Result<(), Undecided>;
    Budget::extend(own: &'a Budget, time: Duration) -> ();
    Budget::memory(own: &'a Budget) -> u64;
    Budget::threads(own: &'a Budget, wanted: usize) -> usize;
    CancelToken::new() -> CancelToken;
    CancelToken::cancel(own: &'a CancelToken) -> ();
    CancelToken::is_cancelled(own: &'a CancelToken) -> bool;
    Closing::new(count: u64, ending: Ending) -> Closing;
    Closing::line(own: &'a Closing) -> Option<String>;
    Closing::to_json(own: &'a Closing, puzzle: usize) -> String;
    Closing::says_none(own: &'a Closing) -> bool;
    Collection::read_within(bytes: &'a [u8], format: Option<PuzzleFormat>, budget: &'a Budget) -> Result<Collection, ReadError>;
    Collection::read_with_symbols(bytes: &'a [u8], format: Option<PuzzleFormat>, symbols: Symbols, budget: &'a Budget) -> Result<Collection, ReadError>;
    Collection::is_picture(bytes: &'a [u8]) -> bool;
    Collection::is_url(text: &'a str) -> bool;
    Collection::board_within(own: &'a Collection, index: usize, budget: &'a Budget) -> Result<Board, ReadError>;
    Collection::reading(own: &'a Collection, index: usize, budget: &'a Budget) -> Result<Reading, ReadError>;
    Collection::overlay(own: &'a Collection, drawing: &'a Drawing<'a>, budget: &'a Budget) -> Option<Result<Vec<u8>, RenderError>>;
    CrossCheck::new(solver: Solver) -> CrossCheck<'a>;
    CrossCheck::engines(own: CrossCheck<'a>, engines: &'a [Engine]) -> CrossCheck<'a>;
    CrossCheck::rule_sets(own: CrossCheck<'a>, rule_sets: &'a [Rules]) -> CrossCheck<'a>;
    CrossCheck::profile(own: CrossCheck<'a>, profile: Profile) -> CrossCheck<'a>;
    CrossCheck::keep_going(own: CrossCheck<'a>, keeps_going: bool) -> CrossCheck<'a>;
    CrossCheck::starting_at(own: CrossCheck<'a>, first: usize) -> CrossCheck<'a>;
    CrossCheck::limit(own: CrossCheck<'a>, limit: usize) -> CrossCheck<'a>;
    CrossCheck::against(own: CrossCheck<'a>, program: Program) -> CrossCheck<'a>;
    CrossCheck::against_fn(own: CrossCheck<'a>, name: impl Into<String>, solve: impl Fn(&Board, Rules, Question) -> Vec<Solution> + Sync + 'a) -> CrossCheck<'a>;
    CrossCheck::run(own: &'a CrossCheck<'a>, board: &'a Board) -> Result<Vec<Comparison>, SolveError>;
    CrossCheck::run_on(own: &'a CrossCheck<'a>, handout: &'a Handout) -> Result<Vec<Comparison>, SolveError>;
    CrossCheck::run_random(own: &'a CrossCheck<'a>, count: usize, features: &'a [Feature]) -> Result<Survey, SolveError>;
    CrossCheck::run_all(own: &'a CrossCheck<'a>, handouts: &'a [Handout]) -> Result<Survey, SolveError>;
    Cubes::new(solver: &'a Solver) -> Cubes;
    Cubes::add(own: &'a mut Cubes, name: &'a str, file: &'a ExportedFile<'a>, output: Option<&'a [u8]>) -> Result<(), DecodeError>;
    Cubes::finish(own: Cubes) -> Result<Decoded, DecodeError>;
    Difficulty::rating(own: Difficulty) -> f64;
    Difficulty::grade(own: Difficulty) -> Grade;
    Drawing::numbered(own: Drawing<'a>, puzzle: usize) -> Drawing<'a>;
    Drawing::theme(own: Drawing<'a>, theme: Theme) -> Drawing<'a>;
    Drawing::marked(own: Drawing<'a>, marks: &'a Marks) -> Drawing<'a>;
    Drawing::captioned(own: Drawing<'a>, caption: &'a str) -> Drawing<'a>;
    Drawing::inks(own: &'a Drawing<'a>) -> Vec<[u8; 3]>;
    Drawing::render_within(own: &'a Drawing<'a>, format: Format, budget: &'a Budget) -> Result<Vec<u8>, RenderError>;
    Drawing::render_sheet(drawings: &'a [Drawing<'a>], format: Format, budget: &'a Budget) -> Result<Vec<u8>, RenderError>;
    Explanation::marks(own: &'a Explanation, board: &'a Board) -> impl Iterator<Item = Marks> + 'a;
    ExportedFile::read(contents: &'a [u8], budget: &'a Budget) -> Result<Option<ExportedFile<'a>>, DecodeError>;
    Format::is_picture(own: Format) -> bool;
    Formula::new(form: CnfForm) -> Formula;
    Grader::new(solver: Solver, profile: Profile) -> Grader;
    Grader::build(own: Grader, program: Program, timeout: Option<Duration>) -> Grader;
    Grader::max_memory(own: Grader, memory: u64) -> Grader;
    Grader::format_share(own: Grader, share: f64) -> Grader;
    Grader::add(own: &'a mut Grader, test: TestCase) -> Result<String, SolveError>;
    Grader::tests(own: &'a Grader) -> impl ExactSizeIterator<Item = &'a TestCase> + Clone;
    Grader::mark(own: &'a Grader, program: &'a Program, folder: Option<&'a Path>, on_mark: impl FnMut(&Mark)) -> Vec<Mark>;
    Handout::board(own: &'a Handout) -> &'a Board;
    Handout::text(own: &'a Handout) -> &'a [u8];
    Hint::line(own: &'a Hint, board: &'a Board) -> String;
    Outcome::is_wrong(own: &'a Outcome) -> bool;
    Play::read(board: &'a Board, text: impl AsRef<[u8]>) -> Result<Play, ReadError>;
    Play::read_within(board: &'a Board, text: &'a [u8], budget: &'a Budget) -> Result<Play, ReadError>;
    Play::from_pieces(pieces: impl IntoIterator<Item = (Color, Vec<Cell>)>) -> Play;
    Profile::handout(own: &'a Profile, board: &'a Board, file: Option<&'a [u8]>) -> Handout;
    Profile::new(rules: Rules) -> Profile;
    Profile::bridges() -> Profile;
    Profile::flow_csp() -> Profile;
    Profile::check(own: &'a Profile) -> Result<(), ProfileError>;
    Profile::misfit(own: &'a Profile, board: &'a Board, solver: &'a Solver) -> Result<Option<&'static str>, SolveError>;
    Program::new(name: impl Into<OsString>, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Program;
    Program::words(own: &'a Program) -> impl Iterator<Item = &'a OsStr>;
    Program::time(own: &'a Program, input: &'a [u8], budget: &'a Budget) -> Result<Timing, ProgramError>;
    Program::stop_all_and(exit: impl FnOnce()) -> ();
    Question::flags(own: Question, board: &'a Board) -> Vec<&'a str>;
    ReadError::doubted_board(own: &'a ReadError) -> Option<&'a Board>;
    ReadError::limit(own: &'a ReadError) -> Option<&'a Undecided>;
    Reading::to_text(own: &'a Reading, format: PuzzleFormat) -> Result<String, RenderError>;
    Request::new(width: u32, height: u32) -> Request;
    Rules::flags(own: Rules) -> impl Iterator<Item = &'static str>;
    Series::get(own: &'a Series, index: usize) -> Option<Result<Generated, SolveError>>;
    Solution::differences(own: &'a Solution, other: &'a Solution) -> Vec<Cell>;
    Solver::count_paths(own: &'a Solver, board: &'a Board, color: Color) -> Result<Count, SolveError>;
    Solver::decode(own: &'a Solver, board: &'a Board, export: Export, answer: impl AsRef<[u8]>) -> Result<Option<Solution>, DecodeError>;
    Solver::decode_all(own: &'a Solver, board: &'a Board, export: Export, answer: impl AsRef<[u8]>) -> Result<Decoded, DecodeError>;
    Solver::decode_file(own: &'a Solver, file: &'a ExportedFile<'a>, answer: impl AsRef<[u8]>) -> Result<Option<Solution>, DecodeError>;
    Solver::decode_all_of_file(own: &'a Solver, file: &'a ExportedFile<'a>, answer: impl AsRef<[u8]>) -> Result<Decoded, DecodeError>;
    Solver::explain(own: &'a Solver, board: &'a Board) -> Result<Explanation, SolveError>;
    Solver::obstacle(own: &'a Solver, board: &'a Board) -> Result<Option<Obstacle>, SolveError>;
    Solver::export_formula(own: &'a Solver, board: &'a Board, formula: &'a Formula, out: impl Write) -> Result<(), ExportError>;
    Solver::split(own: &'a Solver, board: &'a Board, formula: &'a Formula, most: usize) -> Result<Vec<Formula>, SolveError>;
    Solver::write_proof(own: &'a Solver, board: &'a Board, out: impl Write) -> Result<(), ExportError>;
    Solver::prove(own: &'a Solver, board: &'a Board, question: &'a Formula, open: impl FnMut() -> io::Result<Vec<u8>>) -> Result<(Formula, Vec<u8>), ExportError>;
    Solver::generate(own: &'a Solver, request: &'a Request) -> Result<Series, RequestError>;
    Solver::suite(own: &'a Solver, profile: &'a Profile, largest: u32) -> Result<Vec<TestCase>, SolveError>;
    Solver::tests_for(own: &'a Solver, profile: &'a Profile, name: &'a str, handout: &'a Handout) -> Result<Vec<TestCase>, SolveError>;
    Solver::hint(own: &'a Solver, board: &'a Board, played: &'a Play, wanted: Option<Color>) -> Result<Hint, SolveError>;
    Solver::hint_why(own: &'a Solver, board: &'a Board, played: &'a Play) -> Result<Hint, SolveError>;
    Solver::repair(own: &'a Solver, board: &'a Board) -> Result<Repair, SolveError>;
    Solver::answer(own: &'a Solver, board: &'a Board, question: Question, visit: impl FnMut(Solution) -> ControlFlow<()> + Send) -> Result<Closing, SolveError>;
    Solver::rules(own: Solver, rules: Rules) -> Solver;
    Solver::matrix(own: Solver, kind: MatrixKind) -> Solver;
    Solver::sat_solver(own: Solver, program: Program) -> Solver;
    Solver::cancelled_by(own: Solver, token: &'a CancelToken) -> Solver;
    Solver::on_progress(own: Solver, observer: impl Fn(Progress) + Send + Sync + 'static) -> Solver;
    Solver::clock(own: Solver, now: fn() -> Duration) -> Solver;
    Solver::budget(own: &'a Solver) -> Budget;
    Solver::within(own: &'a Solver, budget: &'a Budget) -> Solver;
    Solver::measure(own: &'a Solver, questions: impl FnOnce(&Solver) -> u8) -> (u8, Stats);
    Solver::connects_without_cover(own: &'a Solver, board: &'a Board, verdict: Option<&'a Uniqueness>) -> Result<bool, SolveError>;
    Solver::examine(own: &'a Solver, board: &'a Board) -> Result<Examination, SolveError>;
    Solver::verify(own: &'a Solver, board: &'a Board, question: Question, output: &'a mut Transcript) -> Result<Verification, SolveError>;
    Stats::method(own: &'a Stats) -> Option<&'a str>;
    Stats::counters(own: &'a Stats) -> impl Iterator<Item = (&'a str, u64)>;
    Step::marks(own: &'a Step, board: &'a Board, drawn: &'a [[Cell; 2]]) -> Marks;
    Technique::name(own: Technique) -> &'static str;
    TestCase::new(board_name: &'a str, handout: Handout, rules: Rules, question: Question) -> TestCase;
    Transcript::read(output: impl AsRef<[u8]>) -> Result<Transcript, ReadError>;
    Transcript::read_within(output: &'a [u8], budget: &'a Budget) -> Result<Transcript, ReadError>;
    Transcript::of_boards(own: Transcript, count: usize) -> Transcript;
    Transcript::numbered_from(own: Transcript, puzzle: usize) -> Transcript;
    Transcript::strict(own: Transcript, format: Option<Format>) -> Transcript;
    Verdict::name(own: Verdict) -> &'static str;
}

fields! {
    Closing { count: u64, ending: Ending }
    CnfForm { colors: ColorCode, allow_loops: bool, tight: bool, unguided: bool }
    Comparison { rules: Rules, referee: Engine, reference: Reference, outcomes: Vec<(Contestant, Outcome)>, question: Question, trials: Vec<Trial> }
    Decoded { solutions: Vec<Solution>, closing: Closing, skipped: usize }
    Evidence { handout: Handout, rules: Rules, question: Question, outcome: Outcome, said: String }
    Examination { uniqueness: Uniqueness, connects_without_cover: Option<bool> }
    Explanation { steps: Vec<Step>, conclusion: Conclusion, is_ambiguous: bool }
    ExportedFile<'a> { board: Board, rules: Rules, export: Export, excluded: Vec<Solution> }
    Formula { form: CnfForm, excluded: Vec<Solution>, map: bool }
    Generated { board: Board, difficulty: Difficulty }
    Line { ends: [Cell; 2], color: Option<Color>, is_new: bool }
    Mark { verdict: Verdict, score: f64, time: Duration, evidence: Option<Arc<Evidence>>, smallest: Option<Arc<Evidence>> }
    Marks { lines: Vec<Line>, ruled_out: Vec<[Cell; 2]>, supposed: Vec<[Cell; 2]>, cells: Vec<Cell> }
    Mistake { index: usize, contestant: Contestant, outcome: Outcome, board: Board, comparison: Comparison, question: Question, shown: Outcome }
    Obstacle { reason: Impossibility, colors: Vec<Color>, because: Vec<Cell>, text: String }
    Profile { rule_sets: Vec<Rules>, modes: Vec<Mode>, color: Option<String>, features: Vec<Feature>, square: bool, unique: bool, empty: Option<char>, input_name: Option<PathBuf>, answer_file: Option<PathBuf>, no_flags: bool, strict: bool, answer_format: Option<Format> }
    Progress { unit: &'static str, done: u64, total: Option<u64> }
    Reading { board: Board, rules: Rules, notes: Vec<String> }
    Repair { board: Board, solution: Solution, edits: Vec<Edit> }
    Request { width: u32, height: u32, tiling: Tiling, colors: Option<usize>, bridges: usize, holes: usize, walls: usize, warps: usize, grade: Option<Grade>, solutions: Multiplicity }
    Step { technique: Technique, on: Vec<[Cell; 2]>, off: Vec<[Cell; 2]>, because: Vec<Cell>, text: String, supposed: Vec<[Cell; 2]>, assumes: Option<&'static str> }
    Survey { tallies: Vec<(Contestant, Tally)>, mistake: Option<Mistake>, mistakes: Vec<Mistake>, is_cut_short: bool }
    Symbols { empty: Option<char>, hole: Option<char>, bridge: Option<char> }
    Tally { sets: u64, verdicts: u64, cut_off: u64, wrong: u64 }
    TestCase { name: String, board_name: String, trap: String, about: String, handout: Handout, rules: Rules, question: Question, points: f64, timeout: Duration, is_hidden: bool }
    Timing { elapsed: Duration, peak_bytes: u64, output: Vec<u8> }
    Trial { contestant: Contestant, question: Question, outcome: Outcome }
    Verification { answers: usize, findings: Vec<Finding> }
}

variants! {
    BuildError: TooLarge | NoCells | NoEndpoints | Outside | NoSuchLine | Occupied | WallApart | ShortWarp | OddHexWarp | BadLabel | RepeatedLabel;
    ColorCode: Binary | OneHot;
    CommandError: Empty | OpenQuote;
    Conclusion: Solved | Unsolvable;
    Contestant: Engine | Counter | Outsider;
    DecodeError: Header | Board | Unreadable | Foreign | Loop | Incomplete | Solve;
    Edit: Move | Swap | AddPair | AddWall;
    Ending: Complete | Stopped | Undecided | Failed;
    Engine: Auto | Sat | Dlx | Backtrack | CspSmart | CspDumb | Sweep;
    Export: Dimacs | Dlx | Dlx2;
    ExportError: Io | Limit;
    FaultKind: NotJoined | BadStep | EntersEndpoint | Revisits | Overlaps | TurnsOnBridge | CrossesItself | Zigzag | UncoveredCell | UncoveredLane | Branches | DetachedLoop | Stray;
    Feature: Plain | Bridges | Walls | Holes | Warps | Hexes;
    Finding: NoAnswer | Unreadable | Broken | Duplicate | Missing | WrongCount | WrongClosingLine | NoClosingLine | AfterClosingLine | Format | NoAnswerFile;
    Format: Art | Grid | Json | Box | Svg | Png;
    Grade: Easy | Medium | Hard;
    Hint: Reveal | Solved | TakeBack | Illegal | Unsolvable | Reasoned;
    Impossibility: DeadEnd | CutOff | Parity | Crossing | Bottleneck | Conflict | Contradiction | Search;
    MatrixKind: Paths | Tiles;
    Mode: OneSolution | AllSolutions | OneColor | AllPaths;
    Multiplicity: None | One | Several;
    Outcome: Agrees | Differs | Fails | CutOff;
    ProfileError: NothingToAsk | NeedsFlags | Symbol | FileName | Picture;
    ProgramError: CannotRun | Failed | CutOff;
    PuzzleFormat: Plain | Sized | Native | Levels | Puzzlink | Contest | Json | Pzprv3 | Pairs;
    Question: OneSolution | AllSolutions | Paths | AllPaths;
    Reference: Set | Verdict;
    RenderError: CannotHold | NoPngSupport | Picture | Limit;
    RequestError: Size | TooLarge | Crowded | LoneColor | TooMany;
    SolveError: Undecided | Unavailable | WrongAnswer;
    Technique: OnlyWay | Join | Bridge | Corner | DeadEnd | Diagonal | Loop | Zigzag | Clash | Bottleneck | Stranded | Parity | Crossing | WhatIf | Search;
    Theme: Dark | Light;
    Tile: Empty | Endpoint | Bridge | Hole;
    Tiling: Square | Hex;
    Undecided: Time | Memory | Cancelled | GaveUp;
    Uniqueness: Unsolvable | Unique | Several;
    Verdict: Passed | Format | Wrong | Crashed | Timeout | NotBuilt;
    Warp: Row | Column;
}

#[cfg(feature = "pdf")]
calls! {
    Book::new(rules: Rules) -> Book;
    Book::title(own: Book, title: impl Into<String>) -> Book;
    Book::paper(own: Book, paper: Paper) -> Book;
    Book::per_page(own: Book, puzzles: std::num::NonZeroU8) -> Book;
    Book::add(own: &'a mut Book, board: Board, solution: Option<Solution>, remark: impl Into<String>) -> ();
    Book::render(own: &'a Book, budget: &'a Budget) -> Result<Vec<u8>, RenderError>;
}

#[cfg(feature = "pdf")]
variants! {
    Paper: A4 | Letter;
}
