//! What a SAT solver says: competition output, MiniSat's result file, or bare literals.

use rustc_hash::FxHashSet;

use super::Lit;
use crate::budget::{Budget, Undecided};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// There is at least one. Each is the literals that are true, and variables may be missing.
    Models {
        models: Vec<Vec<Lit>>,
        are_all: bool,
    },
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
    #[error(
        "found neither a verdict nor a model; give it the solver's standard output, or MiniSat's result file"
    )]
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
    let word = line
        .strip_prefix("s ")
        .unwrap_or(line)
        .trim_matches([' ', '*']);
    let is = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    if is(&["sat", "satisfiable"]) {
        Some(Verdict::Yes)
    } else if is(&["unsat", "unsatisfiable"]) {
        Some(Verdict::No)
    } else if is(&[
        "indet",
        "indeterminate",
        "unknown",
        "timeout",
        "memout",
        "interrupted",
    ]) {
        Some(Verdict::Unknown)
    } else {
        None
    }
}

/// How many models there are in all, in the words of picosat or of clasp.
fn total(line: &str) -> Option<usize> {
    let count = line.strip_prefix("s SOLUTIONS").or_else(|| {
        line.strip_prefix("c Models")?
            .trim_start()
            .strip_prefix(':')
    });
    count?.trim().parse().ok()
}

/// Some programs end every line with a 0, so a model ends there only if a variable then comes again.
fn models_of(parts: Vec<Vec<Lit>>) -> Vec<Vec<Lit>> {
    let (mut models, mut seen): (Vec<Vec<Lit>>, _) = (Vec::new(), FxHashSet::default());
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        let repeats = |literal: &Lit| seen.contains(&literal.variable());
        match models.last_mut() {
            Some(model) if !part.iter().any(repeats) => model.extend(&part),
            _ => {
                models.push(part.clone());
                seen.clear();
            }
        }
        seen.extend(part.iter().map(|literal| literal.variable()));
    }
    models
}

impl Reply {
    pub fn parse(text: &str, budget: &Budget) -> Result<Self, ReplyError> {
        let lines = || {
            let lines = text.lines().flat_map(|line| line.split('\r'));
            (1..).zip(lines.map(str::trim))
        };
        // Beside a verdict, a solver may print anything; bare literals must stand alone.
        let (mut tolerates_chatter, mut has_value_lines, mut has_comments) = (false, false, false);
        for (number, line) in lines() {
            budget.check_at(number)?;
            tolerates_chatter |= verdict(line).is_some();
            has_value_lines |= line.starts_with("v ");
            has_comments |= line.starts_with("c ");
        }
        let (mut said, mut counted) = (None, None);
        let (mut parts, mut part) = (Vec::new(), Vec::new());
        for (number, line) in lines() {
            budget.check_at(number)?;
            counted = total(line).or(counted);
            if let Some(verdict) = verdict(line) {
                // A solver that lists models ends on the verdict that there is no other, or that it gave up.
                let may_change = said == Some(Verdict::Yes) && !parts.is_empty();
                let changes = said.replace(verdict).is_some_and(|said| said != verdict);
                let has_literals = !parts.is_empty() || !part.is_empty();
                if !may_change && (changes || (verdict == Verdict::No && has_literals)) {
                    return Err(ReplyError::Contradiction(number));
                }
                continue;
            } else if total(line).is_some() {
                continue;
            }
            let is_bare =
                line.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !has_value_lines;
            // A shell adds the solver's exit status, its times or the date.
            let is_over = part.is_empty() && (!parts.is_empty() || said == Some(Verdict::No));
            let is_a_log = line.contains(|c: char| c.is_alphabetic() || ":./".contains(c))
                || (is_over && ["10", "20"].contains(&line));
            let is_bare = is_bare && !(tolerates_chatter && is_a_log);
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
                budget.check_at(part.len())?;
                match word.parse::<i32>() {
                    Ok(0) if part.is_empty() => {}
                    Ok(0) => parts.push(std::mem::take(&mut part)),
                    Ok(_) if said.is_some_and(|said| said != Verdict::Yes) => {
                        return Err(ReplyError::Contradiction(number));
                    }
                    Ok(literal) if literal != i32::MIN => part.push(Lit(literal)),
                    _ => {
                        let shown = word.chars().take(24).collect();
                        return Err(ReplyError::NotALiteral(number, shown));
                    }
                }
            }
        }
        parts.push(part);
        let models = models_of(parts);
        match (said, models.is_empty()) {
            (_, false) => Ok(Self::Models {
                are_all: said == Some(Verdict::No)
                    || (said != Some(Verdict::Unknown) && counted == Some(models.len())),
                models,
            }),
            (Some(Verdict::No), _) => Ok(Self::Unsatisfiable),
            (Some(Verdict::Unknown), _) => Ok(Self::Unknown),
            (Some(Verdict::Yes), _) => Err(ReplyError::NoModel),
            (None, _) if counted == Some(0) && !has_comments => Ok(Self::Unsatisfiable),
            // CaDiCaL gives up with a comment, and a solver that is killed leaves only comments.
            (None, _) if has_comments => Ok(Self::Unknown),
            (None, _) => Err(ReplyError::Nothing),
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
        let model = Ok(Reply::Models {
            models: vec![vec![Lit(1), Lit(-2), Lit(3)]],
            are_all: false,
        });
        for text in [
            "c hi\ns SATISFIABLE\nv 1 -2\nv 3 0\n",
            "v 1 -2 3 0\r\ns SATISFIABLE",
            "SAT\n1 -2 3 0\n",
            "1 -2\n3",
            "2026-12-30 10:00\nSAT\n1 -2 3 0\n10\n0.00user 0.00system",
            "[1, -2, 3]",
            "1 0\n-2 0\n3 0",
        ] {
            assert_eq!(parse(text), model, "{text:?}");
        }
    }

    #[test]
    fn reads_a_list_of_models_and_whether_it_is_whole() {
        let list = "s SATISFIABLE\nv 1\nv 2 0\ns SATISFIABLE\nv -1 2 0\n";
        for (end, are_all) in [
            ("", false),
            ("s UNSATISFIABLE", true),
            ("s SOLUTIONS 2", true),
            ("s SOLUTIONS 3", false),
            ("c Models  : 2+", false),
            ("s INDETERMINATE", false),
        ] {
            let models = vec![vec![Lit(1), Lit(2)], vec![Lit(-1), Lit(2)]];
            assert_eq!(
                parse(&format!("{list}{end}")),
                Ok(Reply::Models { models, are_all }),
                "{end}"
            );
        }
        assert_eq!(parse("s SOLUTIONS 0"), Ok(Reply::Unsatisfiable));
        assert_eq!(parse("1 2 0\nUNSAT"), Err(ReplyError::Contradiction(2)));
    }

    #[test]
    fn reads_verdicts_and_refuses_the_rest() {
        assert_eq!(parse("c x\ns UNSATISFIABLE\n"), Ok(Reply::Unsatisfiable));
        assert_eq!(parse("s UNSATISFIABLE\n20\n"), Ok(Reply::Unsatisfiable));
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
