//! A table of moves whose columns stand in an unusual order.

use super::signs::{BLACK, WHITE};

/// Headings of the column of move numbers.
const NUMBER: &str = "no nr n num number move zug jugada coup ход";

fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut table =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(line.as_bytes());
    table.records().flatten().flat_map(|row| Vec::from_iter(row.iter().map(str::to_owned))).collect()
}

struct Table {
    separator: u8,
    /// The columns of White and Black, and all columns in the usual order.
    sides: [usize; 2],
    order: Vec<usize>,
}

fn heading(line: &str) -> Option<Table> {
    let separator = line.bytes().find(|byte| b",;\t|".contains(byte))?;
    let key = |name: &str| name.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let names: Vec<String> = line.split(char::from(separator)).take(20).map(key).collect();
    let place = |known: &str| names.iter().position(|name| known.split(' ').any(|known| known == name));
    let sides = [place(WHITE)?, place(BLACK)?];
    let first = Vec::from_iter(place(NUMBER).into_iter().chain(sides));
    let rest = (0..names.len()).filter(|column| !first.contains(column));
    (!first.is_sorted()).then(|| Table {
        separator,
        sides,
        order: first.iter().copied().chain(rest).collect(),
    })
}

/// Running text after a line such as "Black, white" has numbers or more moves between its commas.
fn is_one_move(cell: &str) -> bool {
    let words = cell.split(['{', '(']).take(1).flat_map(|moves| moves.split([' ', '.']));
    words.filter(|word| word.contains(char::is_numeric)).count() < 2
}

/// The text with each such table's cells in the usual order. Every row keeps its line.
pub fn in_order(text: &str) -> String {
    let mut table = None;
    let row = |line: &str| {
        table = heading(line).or(table.take().filter(|_| !line.starts_with('[')));
        let Some(Table { separator, sides, order }) = &table else { return line.to_owned() };
        let cells = cells(line, *separator);
        match cells.len() == order.len() && sides.iter().all(|&side| is_one_move(&cells[side])) {
            true => Vec::from_iter(order.iter().map(|&column| cells[column].as_str())).join(" "),
            false => line.to_owned(),
        }
    };
    Vec::from_iter(text.split('\n').map(row)).join("\n")
}
