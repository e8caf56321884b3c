//! What a SAT solver says: competition output, MiniSat's result file, or bare literals.

use super::Lit;
use crate::budget::{Budget, Undecided};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// The literals that are true. Variables may be missing.
    Model(Vec<Lit>),
    Unsatisfiable,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ReplyError {
    #[error("line {0}: {1:?} is not a literal")]
    NotALiteral(usize, String),
    #[error("line {0}: this contradicts an earlier line")]
    Contradiction(usize),
    #[error("the solver says satisfiable but gives no model; ask it to print one")]
    NoModel,
    #[error("found neither a verdict nor a model")]
    Nothing,
    #[error(transparent)]
    Limit(#[from] Undecided),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Yes,
    No,
    Unknown,
}

fn verdict(line: &str) -> Option<Verdict> {
    let is =
        |word: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    match line
        .strip_prefix("s ")
        .unwrap_or(line)
        .trim_matches([' ', '*'])
    {
        word if is(word, &["sat", "satisfiable"]) => Some(Verdict::Yes),
        word if is(word, &["unsat", "unsatisfiable"]) => Some(Verdict::No),
        word if is(
            word,
            &[
                "indet",
                "indeterminate",
                "unknown",
                "timeout",
                "memout",
                "interrupted",
            ],
        ) =>
        {
            Some(Verdict::Unknown)
        }
        _ => None,
    }
}

impl Reply {
    pub fn parse(text: &str, budget: &Budget) -> Result<Self, ReplyError> {
        let lines = || {
            (1..).zip(
                text.lines()
                    .flat_map(|line| line.split('\r'))
                    .map(str::trim),
            )
        };
        // Beside a verdict, a solver may print anything; bare literals must stand alone.
        let (mut tolerates_chatter, mut has_value_lines, mut has_comments) = (false, false, false);
        for (number, line) in lines() {
            budget.check_at(number)?;
            tolerates_chatter |= verdict(line).is_some();
            has_value_lines |= line.starts_with("v ");
            has_comments |= line.starts_with("c ");
        }
        let (mut said, mut model) = (None, Vec::new());
        for (number, line) in lines() {
            budget.check_at(number)?;
            if let Some(verdict) = verdict(line) {
                if *said.get_or_insert(verdict) != verdict {
                    return Err(ReplyError::Contradiction(number));
                }
                continue;
            }
            let is_bare =
                line.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !has_value_lines;
            let words = match line.strip_prefix("v ") {
                Some(values) => values,
                None if is_bare
                    || !(tolerates_chatter || has_value_lines || line.starts_with('c')) =>
                {
                    line
                }
                None => continue,
            };
            for word in words
                .split([' ', '\t', ',', '[', ']'])
                .filter(|word| !word.is_empty())
            {
                budget.check_at(model.len())?;
                match word.parse::<i32>() {
                    Ok(0) => {}
                    Ok(literal) if literal != i32::MIN => model.push(Lit(literal)),
                    _ => {
                        return Err(ReplyError::NotALiteral(
                            number,
                            word.chars().take(24).collect(),
                        ));
                    }
                }
            }
            if said.is_some_and(|said| said != Verdict::Yes) && !model.is_empty() {
                return Err(ReplyError::Contradiction(number));
            }
        }
        match (said, model.is_empty()) {
            (Some(Verdict::No), true) => Ok(Self::Unsatisfiable),
            (Some(Verdict::Unknown), true) => Ok(Self::Unknown),
            (Some(Verdict::No | Verdict::Unknown), false) => {
                Err(ReplyError::Contradiction(lines().count()))
            }
            (Some(Verdict::Yes), true) => Err(ReplyError::NoModel),
            // CaDiCaL gives up with a comment, and a solver that is killed leaves only comments.
            (None, true) if has_comments => Ok(Self::Unknown),
            (None, true) => Err(ReplyError::Nothing),
            (_, false) => Ok(Self::Model(model)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Reply, ReplyError> {
        Reply::parse(text, &Budget::unlimited())
    }

    #[test]
    fn reads_each_form_of_model() {
        let model = Ok(Reply::Model(vec![Lit(1), Lit(-2), Lit(3)]));
        for text in [
            "c hi\ns SATISFIABLE\nv 1 -2\nv 3 0\n",
            "v 1 -2 3 0\r\ns SATISFIABLE",
            "SAT\n1 -2 3 0\n",
            "1 -2\n3",
            "[1, -2, 3]",
        ] {
            assert_eq!(parse(text), model, "{text:?}");
        }
    }

    #[test]
    fn reads_verdicts_and_refuses_the_rest() {
        assert_eq!(parse("c x\ns UNSATISFIABLE\n"), Ok(Reply::Unsatisfiable));
        assert_eq!(parse("unsat\n"), Ok(Reply::Unsatisfiable));
        for text in [
            "INDET",
            "s UNKNOWN",
            "c UNKNOWN",
            "timeout",
            "unknown",
            "*** INTERRUPTED ***",
            "c raising signal 15",
        ] {
            assert_eq!(parse(text), Ok(Reply::Unknown), "{text}");
        }
        assert_eq!(parse("timeout\nunsat"), Err(ReplyError::Contradiction(2)));
        assert_eq!(parse("restarts: 3\nSATISFIABLE"), Err(ReplyError::NoModel));
        assert_eq!(parse("UNSAT\n1 2 0"), Err(ReplyError::Contradiction(2)));
        assert_eq!(
            parse("1 two"),
            Err(ReplyError::NotALiteral(1, "two".into()))
        );
        assert_eq!(parse(""), Err(ReplyError::Nothing));
    }
}
