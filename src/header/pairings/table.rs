//! Tables as spreadsheets and pairing programs save them: delimited text, workbooks and web pages.

use std::io::Cursor;

use calamine::Reader;
use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::error::{Error, Result, caught};
use crate::notation::encoding;

/// A title and a few empty rows may stand above the header, but not more than this many rows.
const MOST_ABOVE: usize = 200;

/// A row's line in the file, and its cells. Not all of them are empty.
pub type Row = (u64, Vec<String>);

/// A column's name without letter case, spaces or stops.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

fn is_filled((_, cells): &Row) -> bool {
    cells.iter().any(|cell| !cell.is_empty())
}

fn tidy(text: &str) -> String {
    if text.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic())) {
        return text.to_owned();
    }
    // East Asian keyboards have wide forms of the Latin letters and the figures.
    let narrow = |c: char| {
        char::from_u32(u32::from(c).wrapping_sub(0xFEE0)).filter(char::is_ascii_graphic).unwrap_or(c)
    };
    String::from_iter(encoding::tidied(text).chars().map(narrow))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The rows of all its sheets.
fn workbook(bytes: &[u8]) -> Result<Vec<Row>> {
    let sheets =
        caught(|| calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map(|mut book| book.worksheets()));
    let sheets = sheets
        .ok()
        .and_then(Result::ok)
        .ok_or_else(|| Error::input("no spreadsheet, or one that is damaged or needs a password"))?;
    let rows = sheets
        .iter()
        .flat_map(|(_, range)| (range.start().map_or(0, |start| u64::from(start.0)) + 1..).zip(range.rows()));
    let rows = rows.map(|(line, cells)| (line, cells.iter().map(|cell| tidy(&cell.to_string())).collect()));
    Ok(rows.filter(is_filled).collect())
}

/// The rows of its tables, and each heading or paragraph as a row of one cell.
fn web_page(text: &str) -> Vec<Row> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut rows, mut cells, mut is_shown, mut in_cell) = (Vec::new(), vec![String::new()], true, false);
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (&tag.name[..], true),
            Token::EndTag(tag) => (&tag.name[..], false),
            Token::String(text) if is_shown => {
                cells.last_mut().into_iter().for_each(|cell| *cell += &String::from_utf8_lossy(text));
                continue;
            }
            _ => continue,
        };
        let ends_row = matches!(name, b"tr" | b"table" | [b'h', b'1'..=b'6'])
            || !in_cell && matches!(name, b"p" | b"div" | b"br" | b"caption");
        match name {
            b"script" | b"style" | b"title" | b"select" => is_shown = !opens,
            b"td" | b"th" if opens && std::mem::replace(&mut in_cell, true) => cells.push(String::new()),
            b"br" if in_cell => cells.last_mut().into_iter().for_each(|cell| cell.push(' ')),
            _ if ends_row => {
                let row = std::mem::replace(&mut cells, vec![String::new()]);
                let row = (rows.len() as u64 + 1, row.iter().map(|cell| tidy(cell)).collect());
                rows.extend(is_filled(&row).then_some(row));
                in_cell = false;
            }
            _ => {}
        }
    }
    rows
}

fn delimited(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        match record.iter().any(|cell| cell.matches('\n').count() > 2) {
            true => Err(Error::input(format!("line {line}: a quotation mark is not closed"))),
            false => Ok((line, record.iter().map(tidy).collect())),
        }
    };
    let records = builder.from_reader(text.as_bytes()).into_records();
    records
        .map(move |record| row(record.map_err(Error::input)?))
        .filter(|row| row.as_ref().map_or(true, is_filled))
}

/// A file as text, which is empty for a workbook.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    if is_workbook(bytes) { Ok(String::new()) } else { encoding::decoded(bytes, None) }
}

/// All rows of a file, which has this `text`, if `is_header` takes one of them. Text is parted by whichever delimiter gives one.
pub fn rows_in(bytes: &[u8], text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Vec<Row>>> {
    let is_header = |(_, cells): &Row| cells.len() > 1 && is_header(cells);
    let with_header = |rows: Vec<Row>| rows.iter().any(is_header).then_some(rows);
    if is_workbook(bytes) {
        return workbook(bytes).map(with_header);
    }
    if text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("<tr") {
        return Ok(with_header(web_page(text)));
    }
    let has_header =
        |&delimiter: &u8| delimited(text, delimiter).take(MOST_ABOVE).flatten().any(|row| is_header(&row));
    b",;\t|"
        .iter()
        .copied()
        .find(has_header)
        .map(|delimiter| delimited(text, delimiter).collect())
        .transpose()
}
