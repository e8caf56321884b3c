//! What to generate: boards of a size or of rising sizes, alone or as a section of a book.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser};
use flowsat::explain::DifficultyGrade;
use flowsat::generate::Request;

use crate::args::RuleOptions;
use crate::choice::Choice;
use crate::kind::{Kind, size};

#[derive(Args, Clone)]
pub(crate) struct Wanted {
    /// Width and height; or sizes that rise, as in 5x5..9x9
    #[arg(long, value_name = "WxH", value_parser = sizes)]
    size: Option<[(u32, u32); 2]>,
    #[command(flatten)]
    kind: Kind,
    /// Keep only puzzles of this grade
    #[arg(long, value_name = "GRADE", value_parser = DifficultyGrade::parser())]
    difficulty: Option<DifficultyGrade>,
    /// The number of puzzles [default: one of each size]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    count: Option<usize>,
}

#[derive(Clone, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub(crate) struct Section {
    #[arg(skip)]
    pub title: String,
    #[command(flatten)]
    pub wanted: Wanted,
    #[command(flatten)]
    pub rules: RuleOptions,
}

fn sizes(text: &str) -> Result<[(u32, u32); 2], String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let [first, last] = [size(first)?, size(last)?];
    if first.0 > last.0 || first.1 > last.1 {
        return Err("the smaller size comes first, as in 5x5..9x9".to_owned());
    }
    Ok([first, last])
}

impl Wanted {
    /// So many of each size, with the sizes evenly spread and the count evenly shared.
    pub fn requests(&self) -> Vec<(Request, usize)> {
        let Some([first, last]) = self.size else {
            return Vec::new();
        };
        let every = (last.0 - first.0).max(last.1 - first.1) as usize + 1;
        let count = self.count.unwrap_or(every);
        // No board is larger, so the generator refuses such a request.
        let sizes = every.min(count).min(10_000);
        let request = |step: usize| {
            let between = |first: u32, last: u32| {
                first + (u64::from(last - first) * step as u64 / (sizes as u64 - 1).max(1)) as u32
            };
            let mut request = self
                .kind
                .request((between(first.0, last.0), between(first.1, last.1)));
            request.grade = self.difficulty;
            (request, count / sizes + usize::from(step < count % sizes))
        };
        (0..sizes).map(request).collect()
    }
}

impl Section {
    /// Its title, and then its options.
    pub fn read(text: &str) -> Result<Self, String> {
        let starts_an_option = |&(at, _): &(usize, &str)| {
            text[at + 2..].starts_with(char::is_alphabetic)
                && !text[..at].ends_with(char::is_alphanumeric)
        };
        let (title, options) = text.split_at(
            text.match_indices("--")
                .find(starts_an_option)
                .map_or(text.len(), |found| found.0),
        );
        let mut section = Self::try_parse_from(options.split_whitespace()).map_err(|error| {
            let told = error.to_string();
            told.lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned()
        })?;
        if section.wanted.size.is_none() {
            return Err("expected a title and then options with a size, as in 'Bridges: --size 7..9 --count 6 --bridges 1'".to_owned());
        }
        section.title = title.trim().trim_end_matches(':').to_owned();
        Ok(section)
    }
}
