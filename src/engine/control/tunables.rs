//! The engines' numbers that were chosen by measuring, each with what it trades. None can change a verdict.
//!
//! Work is in the units of `Effort`, about 20 ns each.

/// The work in one turn of a race. Less answers a limit sooner; more switches caches less often.
pub(crate) const TURN: u64 = 20_000;

/// The work for each place that the first sweep may do before anything else is set up. Nearly every
/// published puzzle needs less. More delays the refutations and the other orders.
pub(crate) const FIRST_TRY: u64 = 24;

/// For the search by rows, in passes over a band for each cell: one turn, which settles most published puzzles; the turns before
/// the quick refutations; and those after them. More turns suit large puzzles, and delay boards with no tight cover.
pub(crate) const PASSES_IN_A_TURN: u64 = 3;
pub(crate) const FIRST_ROW_TURNS: usize = 4;
pub(crate) const FURTHER_ROW_TURNS: usize = 120;

/// The work that searches for a tight cover get before any other starts. More finds the solution
/// that a player expects on larger boards; less answers sooner on a board that has none.
pub(crate) const HEAD_START: u64 = 30_000_000;

/// The same for each place, when a solution is known already.
pub(crate) const SHORT_HEAD_START: u64 = 200;

/// The work for each place of the one sweep with which a list opens, and the largest board on which that often finishes.
pub(crate) const BRIEF_LIST: u64 = 500;
pub(crate) const MOST_BRIEFLY_LISTED_PLACES: usize = 150;
/// After so many solutions it leaves the list to the race, long before the memory of solutions is full.
pub(crate) const MOST_BRIEFLY_LISTED: usize = 64;

/// Probing takes a few microseconds a place, and more memory than the searches that suit a larger board.
pub(crate) const MOST_PROBED_PLACES: usize = 20_000;

/// Probing leaves this many open edges to varisat and dlx-rs, which settle so few at once. With none it would
/// solve nearly every published puzzle itself, and those engines would check nothing. More slows `sat`.
pub(crate) const EDGES_FOR_A_SOLVER: usize = 72;

/// The work for each place that a race does before the slow refutations. Less slows published puzzles.
pub(crate) const SLOW_REFUTATION_DELAY: u64 = 1000;

/// How many solutions are remembered so that two searches never report one twice.
/// More lets searches share a longer list, at about 34 bytes each.
pub(crate) const REMEMBERED_SOLUTIONS: u64 = 100_000;

/// A search that adds this many solutions to a list in a turn gets the next turn too, up to so many times in a row.
pub(crate) const PRODUCTIVE_TURN: usize = 8;
pub(crate) const LONGEST_STREAK: u32 = 40;

/// A list is made by rerouting for up to this many solutions, or places of solutions. The searches are faster at a long one.
pub(crate) const MOST_REROUTED: usize = 2000;
pub(crate) const MOST_REROUTED_PLACES: usize = 1 << 21;
/// The checks of the budget that the paths of one colour may take, each after about 50 µs.
pub(crate) const REROUTING_FUEL: u64 = 1000;

/// A search's part in a race.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// The work for each place that others do before it starts. More saves setting it up on easy
    /// boards, and costs that much where only it succeeds.
    pub delay: u64,
    /// Its turns in each round, which come out of the others' time.
    pub turns: u64,
}

const fn share(delay: u64, turns: u64) -> Share {
    Share { delay, turns }
}

/// The sweeps for a tight cover: led by conflicts, then in three fixed orders.
pub(crate) const TIGHT_COVER_SWEEPS: [Share; 4] =
    [share(0, 2), share(20, 1), share(40, 1), share(60, 1)];
/// Each sweep for a normal solution. The delay is between one and the next.
pub(crate) const NORMAL_SWEEP: Share = share(100, 4);
/// In a list of normal solutions, which the sweeps nearly always finish, the other searches wait this many times as long.
pub(crate) const NORMAL_LIST_PATIENCE: u64 = 10;
/// A sweep over every solution lists fastest, and seldom finds the first.
pub(crate) const EXACT_SWEEP: Share = share(0, 2);
/// A list has more of them, since one flows only if it ends where the board has room to vary.
pub(crate) const LISTING_SWEEP: Share = share(3000, 1);
/// A SAT solver never pauses.
pub(crate) const SOLVER: Share = share(0, 1);

/// The frontier settles most boards whose narrower side is at most `NARROW`, and few others. Past `WIDEST` it is not tried.
pub(crate) const NARROW: u32 = 17;
pub(crate) const WIDEST: u32 = 26;
/// It is the main exact search for a cover, and for the shortest solution. Sweeps are better at the tight stages.
pub(crate) const EXACT_FRONTIER: Share = share(3000, 36);
pub(crate) const FRONTIER_FOR_THE_SHORTEST: Share = share(300, 36);
pub(crate) const TIGHT_FRONTIER: Share = share(3000, 4);
pub(crate) const WIDE_FRONTIER: Share = share(30_000, 3);
/// Subsets refute what is too wide for the others.
pub(crate) const NARROW_SUBSETS: Share = share(20_000, 4);
pub(crate) const WIDE_SUBSETS: Share = share(20_000, 24);

/// For a first solution, and for more. These are the likeliest to find one, and add little to a list.
pub(crate) const ROUTING: [Share; 2] = [share(0, 2), share(3000, 1)];
pub(crate) const SQUEEZING: [Share; 2] = [share(1000, 12), share(10_000, 2)];
pub(crate) const FILLING: [Share; 2] = [share(0, 12), share(400, 6)];
/// Filling has its share once more for each this many places, up to eight times: exact searches fall behind with size.
pub(crate) const PLACES_PER_FILLING_SHARE: usize = 1500;
/// Under both rules, the sweeps have nearly always finished before windows could help.
pub(crate) const WINDOWS: Share = share(20, 4);
pub(crate) const TIGHT_WINDOWS: Share = share(4000, 2);
pub(crate) const TOLLS: Share = share(0, 4);
pub(crate) const SHORTENING: Share = share(0, 4);

/// Once the pairs are known to connect with a gap, the searches without cover keep one turn in this many.
/// Until then the exact searches for a cover do, since most such boards are settled without cover.
pub(crate) const CONNECTED_SLOWDOWN: u64 = 8;
pub(crate) const UNCONNECTED_SLOWDOWN: u64 = 3;

/// The decisions after which a sweep looks two steps ahead. Looking prunes more and costs at each step.
pub(crate) const LONG_SEARCH: u64 = 16;

/// A sweep led by conflicts starts again after this many decisions, and then after a fifth more
/// each time. Less escapes an early mistake sooner, and repeats more work.
pub(crate) const FIRST_RESTART: u64 = 30;

/// The memory of each sweep for states known to be dead. With less, more of them are searched again.
pub(crate) const DEAD_STATE_BYTES: usize = 16 << 20;

/// About how many states a shard of a count has. Fewer fit a smaller cache, and take more sorting.
pub(crate) const SHARD_STATES: usize = 16_384;
/// At most two to this power shards. More spread over more cores, and end each run of visits sooner.
pub(crate) const MOST_SHARD_KEYS: u32 = 10;

/// One pair is counted in a table of all words on a board at least this wide, with at least this share of an open board's
/// cycles. On others the frontier is quick anyway, or meets only a small part of the table.
pub(crate) const NARROWEST_TABLE: usize = 9;
pub(crate) const LEAST_OPENNESS: f64 = 0.7;

/// The work allowed in one window around a known solution. More searches it deeper; less tries more windows.
pub(crate) const WINDOW_EFFORT: u64 = 100_000;
pub(crate) const MOST_FROM_A_WINDOW: usize = 64;
/// On a board that the sweeps soon finish, windows keep one turn in this many until they find something.
/// More proves such a puzzle unique sooner. On a larger one, little else finds a second solution.
pub(crate) const FRUITLESS_SLOWDOWN: u64 = 12;
pub(crate) const MOST_PLACES_SOON_SWEPT: usize = 300;

/// With more ones than this, the exact-cover matrix of paths is slower than that of tiles.
/// It decides the default export too, so a change needs a new version of that.
pub(crate) const FEW_ENTRIES: usize = 100_000;

/// The stack for each place in a recursive search. Too little overflows; more only takes addresses.
pub(crate) const FRAME_BYTES: usize = 2048;

/// The checks of its budget that the generator gives one proof of uniqueness. More keeps harder
/// puzzles, and spends longer on those that it then drops.
pub(crate) const PROOF_FUEL: u64 = 4000;

/// Sweeps with a memory share their turns by the inverse of the work that each seems to have left, times its handicap.
pub(crate) mod favor {
    /// That guess is rough, so none gets less than this part of what the likeliest gets.
    pub const LEAST: f64 = 1.0 / 40.0;
    /// The handicap is e to this power, times how much later the sweep meets the colours. More trusts the layout over the progress.
    pub const STEEPNESS: f64 = 80.0;
    pub const MOST_HANDICAP: f64 = 1e6;
    /// In that lateness: the weight of a colour's second end, that of the logarithm of a line's length over the number
    /// of lines, and the cost of going by diagonals.
    pub const SECOND_END: f64 = 0.5;
    pub const BREADTH: f64 = 0.2;
    pub const DIAGONAL: f64 = 0.05;
}

/// For the frontier as a search.
pub(crate) mod frontier {
    /// The states that the first beams keep, and how many times more each round keeps. More tells the directions apart more surely.
    pub const FIRST_WIDTH: usize = 200;
    pub const WIDENING: usize = 8;
    /// After a beam this wide, or one that guesses at fewer states than this, the next pass is as wide as memory allows.
    pub const WIDEST_BEAM: usize = 200_000;
    pub const PROMISING_SIZE: f64 = 1e12;
    /// Even where more is allowed.
    pub const MOST_BYTES: u64 = 512 << 20;
    /// In a beam, a partial path with no colour counts against a state as much as this many steps to go.
    pub const LOOSE_PATH_STEPS: u32 = 4;
    /// Looking for dead states costs about as much as a visit.
    pub const VISITS_PER_CULL: usize = 4;
}

/// For refuting a few colours.
pub(crate) mod subsets {
    /// The work for each place after which some colours are taken to be impossible, at first. Less is more often mistaken.
    pub const ROUTING_EFFORT: u64 = 1500;
    /// The sweeps get this many times as much.
    pub const SWEEPING: u64 = 16;
}

/// For routing by squeezing.
pub(crate) mod squeezing {
    pub const PACE: super::routing::Pace = super::routing::Pace {
        pressure: 12,
        rise: 2,
        idle_moves: 20,
        patience: 300,
    };
    /// A crossing costs as much as this many steps. With 40, a fifth fewer hard boards are joined.
    pub const CROSSING: u32 = 300;
    /// The percentage of rounds that begin by lifting several routes at once, and how many.
    pub const SHAKES: u64 = 30;
    pub const SHAKEN: usize = 3;
}

/// For shortening a solution.
pub(crate) mod shortening {
    /// How many routes of one move may displace others, and how widely the price of that varies.
    pub const MOST_PUSHES: usize = 4;
    pub const TOLL_DOUBLINGS: u32 = 9;
    /// At its highest. A move that adds this many places is then made once in e times.
    pub const TEMPERATURE: f64 = 2.0;
    /// The moves for each colour in the first spell of cooling.
    pub const FIRST_MOVES: usize = 20;
}

/// For the lower bound on the length.
pub(crate) mod tolls {
    /// The share of the gap that a step aims to close. It shrinks whenever the bound has not risen for `PATIENCE` rounds.
    pub const FIRST_STRIDE: f64 = 0.2;
    pub const LAST_STRIDE: f64 = 1e-4;
    pub const SLOWING: f64 = 0.7;
    pub const PATIENCE: u32 = 15;
    /// The weight of the latest round in the direction of a step. Less zigzags less, and turns more slowly.
    pub const NEWS: f64 = 0.2;
}

/// For the search that learns.
pub(crate) mod learning {
    /// Each conflict counts this much more than the one before. More stays with one part of the board.
    pub const ACTIVITY_GROWTH: f64 = 1.05;
    /// It restarts when recent clauses have this much more glue than usual, but not within so many conflicts.
    pub const RESTART_MARGIN: f64 = 1.1;
    pub const RESTART_GAP: u32 = 20;
    /// The conflicts between two forgettings, at first. More keeps more clauses, and propagates more slowly.
    pub const FORGETTING_GAP: u32 = 2000;
    /// A clause with no more glue than this is kept for good.
    pub const LASTING_GLUE: u32 = 3;
    /// One more glue counts against a clause as much as being unused for this many conflicts.
    pub const CONFLICTS_PER_GLUE: i64 = 200;
}

/// For negotiated routing.
pub(crate) mod routing {
    /// How a negotiation hardens. A faster one ends sooner, and more often in a deadlock.
    #[derive(Clone, Copy)]
    pub struct Pace {
        /// The surcharge on a shared place at first, in eighths, and its rise in sixteen rounds.
        pub pressure: u64,
        pub rise: u64,
        /// In each round, this percentage of the routes in no quarrel move too, which makes room.
        pub idle_moves: u64,
        /// The rounds before it starts again.
        pub patience: u64,
    }

    pub const WHOLE_BOARD: Pace = Pace {
        pressure: 4,
        rise: 8,
        idle_moves: 40,
        patience: 400,
    };
    pub const MENDING: Pace = Pace {
        pressure: 8,
        rise: 32,
        idle_moves: 20,
        patience: 64,
    };
    /// A new start multiplies prices by up to two to this power. More leads routes round other sides of the endpoints, which filling needs.
    pub const DISORDER: f64 = 6.0;
    pub const MOST_PRESSURE: u64 = 150;
    /// The most that one quarrel adds to a place's price, and the rounds after which a quarter of it all is forgiven.
    pub const HISTORY_STEP: u32 = 8;
    pub const FORGIVING_ROUNDS: u64 = 64;
    /// The percentage of the stops beside a quarrel that are dropped. More lets lanes change hands sooner.
    pub const DROPPED_STOPS: u64 = 12;
    /// The places searched at first for a route to take a required place, and the noise on their offers.
    pub const SPLICE_REACH: usize = 100;
    pub const OFFER_NOISE: i64 = 64;
}

/// For turning a connection into a cover.
pub(crate) mod filling {
    pub const ALWAYS: u64 = 256;

    /// How likely a toggle is to be made, out of `ALWAYS`, if it covers a pair of gaps, frees one, or makes more singles.
    #[derive(Clone, Copy)]
    pub struct Odds {
        pub push: u64,
        pub pull: u64,
        pub split: u64,
    }

    /// Before the gaps are paired the board is kept loose; afterwards only around a single.
    pub const BALANCING: Odds = Odds {
        push: 100,
        pull: ALWAYS,
        split: 4,
    };
    pub const ROAMING: Odds = Odds {
        push: ALWAYS,
        pull: 128,
        split: 2,
    };
    pub const PRESSING: Odds = Odds {
        push: ALWAYS,
        pull: 64,
        split: 16,
    };
    /// How many of 256 moves at a single slide it through a pair, and how far from a gap the others reach.
    pub const SLIDES: u8 = 60;
    pub const RADIUS: u8 = 6;
    /// With less of these, singles shun where they have been more strongly, and paths seek old gaps more strongly.
    pub const TEMPERATURE: f32 = 8.0;
    pub const BASE_WEIGHT: u64 = 64;
    /// While there are no more singles than this, each is drawn to the nearest: a step nearer outweighs so many moves' stay.
    pub const MOST_ATTRACTING: usize = 64;
    pub const ATTRACTION: f32 = 30.0;
    /// The moves at one single, or at one gap, that make it a trap. Fewer mend what moves would have cured.
    pub const SINGLE_TRAP: u32 = 800;
    pub const GAP_TRAP: u32 = 400;

    /// The part of the board that is solved again to cover one place. Larger succeeds more often, and slowly.
    pub struct Part {
        pub places: f64,
        /// How much each failure enlarges it.
        pub growth: f64,
        /// The failures after which it is renewed instead.
        pub tries: u32,
        /// How often it is routed rather than searched exactly.
        pub routed: f64,
        /// The share of it, around the centre, that an exact search must cover.
        pub core: f64,
    }

    pub const AROUND_A_LANE: Part = Part {
        places: 180.0,
        growth: 0.4,
        tries: 5,
        routed: 1.0,
        core: 0.0,
    };
    pub const AROUND_A_TRAP: Part = Part {
        places: 60.0,
        growth: 0.3,
        tries: 12,
        routed: 0.3,
        core: 0.15,
    };
    /// The work allowed for each place of a part.
    pub const ROUTING_EFFORT: u64 = 400;
    pub const LEARNING_EFFORT: u64 = 200;
    /// The moves for each flaw, with no progress, before a part is renewed. Less undoes work that was nearly done.
    pub const PATIENCE: u64 = 300_000;
    pub const PATIENCE_PER_PLACE: u64 = 150;
    /// A renewal is this large at first, and grows only for the places nearest its centre. More undoes hard lanes around it.
    pub const RENEWED_PLACES: usize = 150;
    pub const BLAMED_PLACES: usize = 20;
    /// On a smaller board, a new attempt is quicker than a renewal.
    pub const FEWEST_PLACES_TO_RENEW: usize = 1750;
    /// An attempt whose loops will not join the paths is given up after this many tries.
    pub const MOST_SPLICES: u32 = 50;
}
