//! Tables as spreadsheets and pairing programs save them.

use crate::error::{Error, Result};

/// A title and a few empty rows may stand above the header, but not more than this many rows.
const MOST_ABOVE: usize = 40;

pub struct Table {
    pub header: Vec<String>,
    /// Each with its line in the file. None is empty.
    pub rows: Vec<(u64, Vec<String>)>,
}

/// A column's name without letter case, spaces or stops.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Result<(u64, Vec<String>)>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let cells = |record: csv::StringRecord| {
        (
            record.position().map_or(0, csv::Position::line),
            record.iter().map(str::to_owned).collect::<Vec<_>>(),
        )
    };
    let records = builder.from_reader(text.as_bytes()).into_records();
    let records = records.map(move |record| record.map(cells).map_err(Error::input));
    records.filter(|record| !record.as_ref().is_ok_and(|(_, cells)| cells.iter().all(String::is_empty)))
}

/// The table under the first row that `is_header` takes, with whichever delimiter gives one.
pub fn parse(text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Table>> {
    for delimiter in *b",;\t|" {
        let mut records = records(text, delimiter);
        for _ in 0..MOST_ABOVE {
            let Some(Ok((_, header))) = records.next() else { break };
            if header.len() > 1 && is_header(&header) {
                let rows: Vec<_> = records
                    .filter(|row| !row.as_ref().is_ok_and(|row| row.1 == header))
                    .collect::<Result<_>>()?;
                if let Some((line, _)) =
                    rows.iter().find(|(_, cells)| cells.iter().any(|cell| cell.matches('\n').count() > 2))
                {
                    return Err(Error::input(format!("line {line}: a quotation mark is not closed")));
                }
                return Ok(Some(Table { header, rows }));
            }
        }
    }
    Ok(None)
}
