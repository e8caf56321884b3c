//! Every number that was chosen by measuring, each with what it trades. None can change a verdict.
//!
//! Work is in the units of `Effort`, about 20 ns each.

/// The work in one turn of a race. Less answers a limit sooner; more switches caches less often.
pub(crate) const TURN: u64 = 20_000;

/// The work for each place that the first sweep may do before anything else is set up. Nearly every
/// published puzzle needs less. More delays the refutations and the other orders.
pub(crate) const FIRST_TRY: u64 = 24;

/// The work that searches for a tight cover get before any other starts. More finds the solution
/// that a player expects on larger boards; less answers sooner on a board that has none.
pub(crate) const HEAD_START: u64 = 30_000_000;

/// How many places of solutions are remembered so that two searches never report one twice.
/// More lets searches share a longer list, at 4 bytes a place.
pub(crate) const REMEMBERED_PLACES: usize = 1 << 18;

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
/// The sweeps for a normal solution: upward, then led by conflicts.
pub(crate) const NORMAL_SWEEPS: [Share; 2] = [share(0, 6), share(20, 2)];
/// Without tight propagation the order matters little, and other methods deserve the time.
pub(crate) const EXACT_SWEEP: Share = share(0, 1);
/// Sweeps are nearly always faster than SAT at a tight cover. Elsewhere, learning pays sooner.
pub(crate) const TIGHT_COVER_SAT: Share = share(4000, 2);
pub(crate) const OTHER_SAT: Share = share(400, 6);
pub(crate) const FRONTIER: Share = share(100, 3);
/// Routing is the likeliest to find one solution, and adds little to a list.
pub(crate) const ROUTING_FOR_ONE: Share = share(0, 4);
pub(crate) const ROUTING_FOR_A_LIST: Share = share(0, 1);
pub(crate) const FILLING: Share = share(0, 4);
pub(crate) const WINDOWS: Share = share(0, 2);

/// The decisions after which a sweep looks two steps ahead. Looking prunes more and costs at each step.
pub(crate) const LONG_SEARCH: u64 = 16;

/// A sweep led by conflicts starts again after this many decisions, and then after a fifth more
/// each time. Less escapes an early mistake sooner, and repeats more work.
pub(crate) const FIRST_RESTART: u64 = 30;

/// The widest board on which the frontier lists. Wider ones have too many states to repay its turns.
pub(crate) const WIDEST_LISTED_FRONTIER: u32 = 20;

/// The memory for frontier states known to be dead. Past it they are forgotten, which costs only time.
pub(crate) const DEAD_STATE_BYTES: usize = 48 << 20;

/// About how many states a shard of a count has. Fewer fit a smaller cache, and take more sorting.
pub(crate) const SHARD_STATES: usize = 16_384;
/// At most two to this power shards. More spread over more cores, and end each run of visits sooner.
pub(crate) const MOST_SHARD_KEYS: u32 = 10;

/// The work allowed in one window around a known solution. More searches it deeper; less tries more windows.
pub(crate) const WINDOW_EFFORT: u64 = 100_000;

/// With more ones than this, the exact-cover matrix of paths is slower than that of tiles.
/// It decides the default export too, so a change needs a new version of that.
pub(crate) const FEW_ENTRIES: usize = 100_000;

/// The stack for each place in a recursive search. Too little overflows; more only takes addresses.
pub(crate) const FRAME_BYTES: usize = 2048;

/// Under both rules `count` first lists, for this many turns a place and up to this many solutions.
/// More suits wide boards with few solutions, and is wasted where the frontier must do it anyway.
pub(crate) const LISTING_TURNS_PER_PLACE: u64 = 10;
pub(crate) const MOST_LISTED_TO_COUNT: u32 = 20_000;

/// The checks of its budget that the generator gives one proof of uniqueness. More keeps harder
/// puzzles, and spends longer on those that it then drops.
pub(crate) const PROOF_FUEL: u64 = 4000;
