//! Reads marks that were written before, so that some can be replaced and the rest stay as they are.

use itertools::Itertools;
use serde_json::Value;

use super::{BYTE_ORDER_MARK, Part, Report, ReportFormat};

impl Report {
    /// The parts of `document`, byte for byte.
    ///
    /// # Errors
    /// With why, unless it is CSV with this report's columns, or JSON.
    pub fn parts_of(&self, document: &str) -> Result<Vec<Part>, &'static str> {
        let document = document.trim_start_matches(BYTE_ORDER_MARK);
        let part = |name: &str, entry: &str, is_unmarked| Part {
            is_unmarked,
            name: name.to_owned(),
            entry: entry.trim_matches(['\r', '\n']).to_owned() + "\n",
            ..Part::default()
        };
        match self.format {
            ReportFormat::Json => {
                let named = |line| {
                    let marks: Value = serde_json::from_str(line).ok()?;
                    Some(part(
                        marks["submission"].as_str()?,
                        line,
                        marks["score"].is_null(),
                    ))
                };
                let lines = document.lines().filter(|line| !line.trim().is_empty());
                lines
                    .map(named)
                    .collect::<Option<_>>()
                    .ok_or("it does not have a line of JSON for each submission")
            }
            ReportFormat::Csv => {
                let mut reader = csv::ReaderBuilder::new()
                    .flexible(true)
                    .from_reader(document.as_bytes());
                let own = self.table().header();
                if reader.headers().ok() != csv::Reader::from_reader(own.as_bytes()).headers().ok()
                {
                    return Err("its columns are not those of this suite");
                }
                let rows: Vec<_> = reader
                    .records()
                    .try_collect()
                    .map_err(|_| "it is not CSV")?;
                let starts = rows
                    .iter()
                    .flat_map(|row| row.position())
                    .map(|start| start.byte() as usize);
                let spans = starts.chain([document.len()]).tuple_windows();
                // A name that starts like a formula was written with a quote before it.
                let name = |cell: &str| {
                    self.names
                        .iter()
                        .find(|own| cell.strip_prefix('\'') == Some(own))
                        .map_or(cell.to_owned(), String::clone)
                };
                Ok(rows
                    .iter()
                    .zip(spans)
                    .map(|(row, (start, end))| {
                        part(
                            &name(&row[0]),
                            &document[start..end],
                            row.get(1) == Some(""),
                        )
                    })
                    .collect())
            }
            _ => Err("only CSV and JSON can take in new marks"),
        }
    }
}
