//! Tables, as Markdown, CSV or JSON Lines.

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::Value;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum TableFormat {
    #[default]
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
}

/// Rows are written as they come, so columns have fixed widths, which a long cell overflows.
pub(super) struct Table {
    pub format: TableFormat,
    /// Each column's name and width.
    pub columns: Vec<(&'static str, usize)>,
}

impl Table {
    pub fn header(&self) -> String {
        let names = self.columns.iter().map(|&(name, _)| Value::from(name)).collect_vec();
        match self.format {
            TableFormat::Json => String::new(),
            TableFormat::Csv => self.row(&names),
            TableFormat::Markdown => {
                let rules = self.columns.iter().map(|&(name, width)| "-".repeat(width.max(name.len()) + 2));
                format!("{}|{}|\n", self.row(&names), rules.format("|"))
            }
        }
    }

    pub fn row(&self, cells: &[Value]) -> String {
        let text = |cell: &Value| match cell {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
            other => other.to_string(),
        };
        let cells = self.columns.iter().zip(cells);
        match self.format {
            TableFormat::Json => format!(
                "{{{}}}\n",
                cells.map(|((name, _), cell)| format!("\"{}\":{cell}", name.replace(' ', "_"))).format(",")
            ),
            TableFormat::Csv => {
                // A spreadsheet would run text that starts like a formula.
                let inert = |cell: &Value| match text(cell) {
                    text if cell.is_string() && text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
                        format!("'{text}")
                    }
                    text => text,
                };
                let mut writer = csv::Writer::from_writer(Vec::new());
                let written = writer
                    .write_record(cells.map(|(_, cell)| inert(cell)))
                    .ok()
                    .and_then(|()| writer.into_inner().ok());
                String::from_utf8_lossy(&written.unwrap_or_default()).into_owned()
            }
            TableFormat::Markdown => {
                let padded = cells.map(|(&(name, width), cell)| {
                    let text = text(cell)
                        .replace('\\', "\\\\")
                        .replace('|', "\\|")
                        .replace('<', "\\<")
                        .replace(char::is_control, " ");
                    let width = width.max(name.len());
                    if cell.is_number() { format!("{text:>width$}") } else { format!("{text:width$}") }
                });
                format!("| {} |\n", padded.format(" | "))
            }
        }
    }
}

/// A measurement, to three significant digits.
pub(super) fn rounded(value: f64) -> Value {
    format!("{value:.2e}").parse::<f64>().map_or(Value::Null, Value::from)
}
