//! What a MaxSAT solver says. It may give several models, each better than the last.

use itertools::Itertools;

use super::{Lit, Reply, ReplyError};
use crate::budget::Budget;

pub(crate) struct Optimum {
    /// With the last model alone.
    pub reply: Reply,
    pub cost: Option<usize>,
    pub is_proved: bool,
}

impl Optimum {
    /// The formula has this many `variables`.
    pub fn parse(text: &str, variables: usize, budget: &Budget) -> Result<Self, ReplyError> {
        let lines = text
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim)
            .collect_vec();
        let last = lines
            .iter()
            .rev()
            .skip_while(|line| !line.starts_with("v "));
        let values = last.map_while(|line| line.strip_prefix("v ")).collect_vec();
        let is_bits = |line: &&str| line.bytes().all(|byte| matches!(byte, b'0' | b'1'));
        let reply = if values.is_empty() {
            Reply::parse(&text.replace("OPTIMUM FOUND", "SATISFIABLE"), budget)?
        } else if lines.contains(&"s UNSATISFIABLE") {
            return Err(ReplyError::Contradiction(lines.len()));
        } else if values.iter().all(is_bits) {
            // Lines are parts of one model, unless the last is whole.
            let parts = if values[0].len() >= variables {
                1
            } else {
                values.len()
            };
            let bits = values[..parts].iter().rev().flat_map(|line| line.bytes());
            let model = (1..)
                .zip(bits)
                .map(|(number, bit)| Lit(number).signed(bit == b'1'));
            Reply::Models {
                models: vec![model.collect()],
                are_all: false,
            }
        } else {
            // Blank lines keep the numbers in an error true.
            let above = lines
                .iter()
                .rposition(|line| line.starts_with("v "))
                .map_or(0, |last| last + 1 - values.len());
            let literals = values
                .iter()
                .rev()
                .map(|line| format!("{line} 0"))
                .join("\n");
            Reply::parse(&("\n".repeat(above) + &literals), budget)?
        };
        Ok(Self {
            reply: match reply {
                Reply::Models { mut models, .. } => Reply::Models {
                    models: Vec::from_iter(models.pop()),
                    are_all: false,
                },
                verdict => verdict,
            },
            cost: lines
                .iter()
                .rev()
                .find_map(|line| line.strip_prefix("o ")?.trim().parse().ok()),
            is_proved: lines.contains(&"s OPTIMUM FOUND"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_model_counts_in_bits_or_in_literals() {
        for (text, is_proved) in [
            ("c hi\no 9\no 4\ns OPTIMUM FOUND\nv 101\n", true),
            ("o 9\nv 111\no 4\nv 101\ns SATISFIABLE", false),
            ("v 111\nv 101\no 4\ns UNKNOWN", false),
            ("s OPTIMUM FOUND\r\no 4\r\nv 10\r\nv 1\r\n", true),
            ("s OPTIMUM FOUND\no 4\nv 1 -2\nv 3 0", true),
            ("s OPTIMUM FOUND\ro 4\rv 101\r", true),
            ("o 4\nv 1 2 3\nv 1 -2 3", false),
        ] {
            let optimum = Optimum::parse(text, 3, &Budget::unlimited()).unwrap();
            let models = vec![vec![Lit(1), Lit(-2), Lit(3)]];
            assert_eq!(
                optimum.reply,
                Reply::Models {
                    models,
                    are_all: false
                },
                "{text}"
            );
            assert_eq!((optimum.cost, optimum.is_proved), (Some(4), is_proved));
        }
    }
}
