//! `flowsat repeats`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde_json::json;

use crate::args::{Reporting, Shared};
use crate::batch::{self, Size};
use crate::input::Puzzles;
use crate::output::{json_line, note};
use crate::status::{Done, Status};

#[derive(Args)]
#[command(
    after_help = "The status is 1 if there are any.\n\nExamples:\n  flowsat repeats train.jsonl test.jsonl\n  flowsat repeats levels.txt --format json"
)]
pub(crate) struct Repeats {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// text, or json with each puzzle's key
    #[arg(long, short, default_value = "text", hide_possible_values = true)]
    format: Reporting,
}

impl Repeats {
    pub fn run(&self, shared: &Shared) -> Done {
        shared.refuse_a_shard("repeats")?;
        let (puzzles, solver) = (Puzzles::read(&self.files, shared), shared.solver(1));
        let firsts = Mutex::new(HashMap::new());
        let status = batch::run_plain(Size::one_by_one(puzzles.len(), shared), |page| {
            let key = puzzles.board(page.index, &solver.budget())?.key();
            let first = *firsts
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_insert(page.index);
            let earlier = (first != page.index).then_some(first);
            match (self.format, earlier) {
                (Reporting::Json, _) => {
                    let repeats = earlier.map(|index| index + 1);
                    page.text(json_line(&json!({"puzzle": page.index + 1, "key": key.to_string(), "repeats": repeats})));
                }
                (Reporting::Text, Some(earlier)) => page.line(format!(
                    "{} repeats {}",
                    puzzles.name(page.index),
                    puzzles.name(earlier)
                )),
                (Reporting::Text, None) => {}
            }
            Ok(Status::answer(earlier.is_none()))
        })?;
        let different = firsts
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .len();
        note(&format!(
            "{different} different of {} puzzle(s)",
            puzzles.len()
        ));
        Ok(status)
    }
}
