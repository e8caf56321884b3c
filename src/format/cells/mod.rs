//! Rows of cells, as text or as nested lists. Boards and answers are both cut up here.

mod dialect;
pub(super) mod lists;
mod nested;
mod symbol;
mod table;

pub(super) use dialect::{Dialect, SEPARATORS, is_table_rule, unframed, width_of};
pub(super) use nested::Rows;
pub(super) use symbol::{Row, Symbol, cell};
pub(super) use table::Table;
