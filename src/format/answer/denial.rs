//! Tells a sentence that denies every solution from one that only speaks of solutions.

use itertools::Itertools;

use crate::format::text::is_among;

const DENIALS: [&str; 9] = [
    "no solution",
    "no valid solution",
    "no possible solution",
    "solution not found",
    "not solvable",
    "cannot be solved",
    "can't be solved",
    "unsolvable",
    "impossible",
];

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether what follows "no solution" narrows it, as in "with fewer cells" or "found yet".
pub(super) fn is_narrowed_by(rest: &str) -> bool {
    const NARROWING: &str = "with without that which where other besides except has uses";
    let mut words = words(rest).skip_while(|&word| word == "s");
    words.clone().take(1).any(|word| is_among(word, NARROWING))
        || words.clone().tuple_windows().any(|pair| {
            matches!(
                pair,
                ("in", "which") | ("so", "far") | ("at", "depth") | ("this", "branch")
            )
        })
        || words.contains(&"yet")
        || rest
            .trim_end_matches(['.', ' '])
            .ends_with(", backtracking")
}

/// What stands before the denial in `sentence`, which is in small letters, and after it.
fn around_a_denial(sentence: &str) -> Option<(&str, &str)> {
    let (before, after) = DENIALS
        .iter()
        .find_map(|denial| sentence.split_once(denial))?;
    let clause = before.rsplit([',', ';', ':']).next().unwrap_or_default();
    let is_negated = words(clause).any(|word| is_among(word, "not t cannot never"));
    let is_open = after.contains('?') || after.trim_end().ends_with(':');
    (!is_negated && !is_open && !is_narrowed_by(after)).then_some((before, after))
}

/// Whether `line`, in small letters, says that and nothing else, as a program would.
pub(super) fn is_a_plain_denial(line: &str) -> bool {
    const PLAIN: &str = "s sorry this the it there that puzzle board grid input given is are was has have exists exist found for to solve";
    around_a_denial(line).is_some_and(|(before, after)| {
        words(before)
            .chain(words(after))
            .all(|word| is_among(word, PLAIN))
    })
}

/// Whether the last sentence of `line`, in small letters, concludes that, perhaps with reasons.
pub(super) fn ends_in_a_denial(line: &str) -> bool {
    let sentence = line
        .trim_end_matches(['.', '!', ' '])
        .rsplit(['.', '!'])
        .next()
        .unwrap_or_default();
    let is_a_hedge = |word| {
        is_among(
            word,
            "if other but except would otherwise without unless give maybe perhaps whether",
        )
    };
    let is_concluded = || around_a_denial(sentence).is_some() && !words(sentence).any(is_a_hedge);
    // Much else may be impossible.
    is_a_plain_denial(sentence)
        || (!sentence.contains("impossible") || sentence.contains("solution")) && is_concluded()
}

#[test]
fn a_denial_is_told_from_a_remark() {
    for line in [
        "this puzzle has no solution.",
        "unsolvable",
        "solution not found",
        "no valid solution exists",
        "impossible!",
        "the board cannot be solved",
    ] {
        assert!(is_a_plain_denial(line) && ends_in_a_denial(line), "{line}");
    }
    assert!(ends_in_a_denial(
        "hm. a cannot pass b, so there is no solution."
    ));
    for line in [
        "there is no solution that leaves a cell empty.",
        "there is no solution in which a goes down first.",
        "no solution found yet, searching",
        "i don't think it is unsolvable.",
        "i cannot say no solutions",
        "i found no solution, i give up.",
        "if a goes left, there is no solution",
        "going left is impossible",
        "it is not impossible",
        "is it unsolvable?",
        "unsolvable:",
    ] {
        assert!(
            !is_a_plain_denial(line) && !ends_in_a_denial(line),
            "{line}"
        );
    }
}
