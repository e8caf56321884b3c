//! What an exact-cover solver says: the numbers of the chosen options, or their lines of items
//! with the headings and summary of Knuth's DLX1.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Item, Matrix};
use crate::budget::{Budget, Undecided};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum CoverReply<'a> {
    /// The numbered lines of the first cover.
    Cover(Vec<(usize, &'a str)>),
    NoCover,
    Unknown,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CoverError {
    #[error(
        "line {0}: {1:?} is not an option of this matrix; give the rule flags and options of the export"
    )]
    UnknownOption(usize, String),
    #[error("it covers item {0} {1} times")]
    NotExact(String, u32),
    #[error("the solver found covers but printed none; DLX1 prints them when given m1")]
    NotPrinted,
    #[error("the summary says that there is no cover, but options are listed")]
    Contradiction,
    #[error(transparent)]
    Limit(#[from] Undecided),
}

impl<'a> CoverReply<'a> {
    pub fn parse(text: &'a str, budget: &Budget) -> Result<Self, CoverError> {
        let (mut cover, mut is_first) = (Vec::new(), true);
        let (mut gave_up, mut found_none) = (false, None);
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            budget.check_at(number)?;
            if let Some(summary) = line.strip_prefix("Altogether ") {
                found_none = Some(summary.starts_with("0 solutions") && found_none != Some(false));
            } else if line.contains("TIMEOUT") {
                gave_up = true;
            } else if line.ends_with(':') {
                is_first &= cover.is_empty();
            // The last of these is a report of progress.
            } else if is_first
                && !line.is_empty()
                && !line.starts_with(['|', '('])
                && !line.starts_with("after ")
            {
                cover.push((number, line));
            }
        }
        match (cover.is_empty(), found_none) {
            // After a timeout the summary still counts 0 solutions, which then proves nothing.
            (true, _) | (false, Some(true)) if gave_up => Ok(Self::Unknown),
            (true, Some(true)) => Ok(Self::NoCover),
            (true, Some(false)) => Err(CoverError::NotPrinted),
            (false, Some(true)) if cover.iter().all(|(_, line)| !line.ends_with(')')) => {
                Ok(Self::NoCover)
            }
            (false, Some(true)) => Err(CoverError::Contradiction),
            (_, None | Some(false)) => Ok(Self::Cover(cover)),
        }
    }
}

impl Matrix {
    /// The options that `lines` name, which must be an exact cover. Items may come in any order.
    pub fn cover_of(
        &self,
        lines: &[(usize, &str)],
        budget: &Budget,
    ) -> Result<Vec<usize>, CoverError> {
        budget.reserve(
            self.item_count() * 80
                + self.option_count() * 64
                + self.entry_count() * size_of::<Item>(),
        )?;
        let items: FxHashMap<String, Item> = (0..self.item_count() as u32)
            .map(|item| (self.item_name(Item(item)), Item(item)))
            .collect();
        let mut options: FxHashMap<Vec<Item>, usize> = FxHashMap::default();
        for (index, option) in self.options().enumerate() {
            budget.check_at(index)?;
            options.insert(option.iter().copied().sorted().collect(), index);
        }
        let mut chosen = Vec::new();
        for &(number, line) in lines {
            budget.check_at(number)?;
            // DLX1 ends each option with `(1 of 3)`.
            let words = line
                .split('(')
                .next()
                .unwrap_or(line)
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty());
            let by_number = |word: &str| {
                word.parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|&index| index < self.option_count())
            };
            let by_items = || {
                let named: Option<Vec<Item>> = words
                    .clone()
                    .map(|word| items.get(word).copied())
                    .sorted()
                    .collect();
                Some(vec![*options.get(&named?)?])
            };
            let found = words
                .clone()
                .map(by_number)
                .collect::<Option<Vec<_>>>()
                .or_else(by_items);
            chosen.extend(found.ok_or_else(|| {
                CoverError::UnknownOption(number, line.chars().take(40).collect())
            })?);
        }
        let mut times = vec![0u32; self.item_count()];
        chosen
            .iter()
            .flat_map(|&option| self.option(option))
            .for_each(|item| times[item.0 as usize] += 1);
        match (0..).zip(times).find(|&(item, times)| {
            times > 1 || (times == 0 && (item as usize) < self.primary_count)
        }) {
            Some((item, times)) => Err(CoverError::NotExact(self.item_name(Item(item)), times)),
            None => Ok(chosen),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_proves_nothing_after_a_timeout() {
        let parse = |text| CoverReply::parse(text, &Budget::unlimited());
        let none = "(3 options, 2+0 items, 5 entries successfully read)\nAltogether 0 solutions, 9+4 mems.";
        assert_eq!(parse(none), Ok(CoverReply::NoCover));
        assert_eq!(
            parse("TIMEOUT!\nAltogether 0 solutions, 9+4 mems."),
            Ok(CoverReply::Unknown)
        );
        assert_eq!(
            parse("Altogether 10 solutions, 9+4 mems."),
            Err(CoverError::NotPrinted)
        );
        assert_eq!(
            parse("1:\n c0 (1 of 1)\nAltogether 0 solutions"),
            Err(CoverError::Contradiction)
        );
        let early = "1:\n c0 (1 of 2)\n2:\n c1 (2 of 2)\nTIMEOUT!\nAltogether 2 solutions";
        assert_eq!(
            parse(early),
            Ok(CoverReply::Cover(vec![(2, "c0 (1 of 2)")]))
        );
    }
}
