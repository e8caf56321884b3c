//! From text to boards, and back.
//!
//! `file` tells the format and finds the puzzles. Each form then yields a `Draft`: endpoints and facts, each with where
//! it was written. `Draft::build` alone checks those and makes a board, so an accepted one never upsets an engine.

mod contest;
mod detect;
mod draft;
mod fact;
mod file;
mod grid;
mod json;
mod keys;
mod labels;
mod level;
mod mentions;
mod pairs;
mod plain;
mod puzzlink;
mod pzprv3;
mod ruled;
mod settings;
mod size;
mod source;
mod spaces;
mod split;
mod symbols;
mod titles;
mod write;

pub(crate) use file::PuzzleFile;
pub(crate) use settings::without_rules;
pub(crate) use write::write_record;
