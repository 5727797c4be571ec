//! Tables as spreadsheets and pairing programs save them: delimited text, workbooks and web pages.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::Reader;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use rayon::prelude::*;

use crate::error::{Error, Result, caught};
use crate::notation::encoding;

/// A title and a few empty rows may stand above the header, but not more than this many rows.
const MOST_ABOVE: usize = 200;

/// A row's line in the file, and its cells. Not all of them are empty.
pub type Row = (u64, Vec<String>);
pub type Rows<'a> = Box<dyn Iterator<Item = Result<Row>> + 'a>;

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

/// A cell's text on one line. It is tidied already.
fn cell_of(text: &str) -> String {
    // East Asian keyboards have wide forms of the Latin letters and the figures.
    let narrow = |c: char| {
        char::from_u32(u32::from(c).wrapping_sub(0xFEE0)).filter(char::is_ascii_graphic).unwrap_or(c)
    };
    let mut cell = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        cell.extend((!cell.is_empty()).then_some(' '));
        cell.extend(word.chars().map(narrow));
    }
    cell
}

/// The same for text that comes out of a workbook or of HTML's entities.
fn raw_cell_of(text: &str) -> String {
    cell_of(&encoding::tidied(text))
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
    let rows = Vec::from_iter(rows).into_par_iter();
    let rows =
        rows.map(|(line, cells)| (line, cells.iter().map(|cell| raw_cell_of(&cell.to_string())).collect()));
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
                let row = (rows.len() as u64 + 1, row.iter().map(|cell| raw_cell_of(cell)).collect());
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
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let mut next = move || {
        if !reader.read_record(&mut record).map_err(Error::input)? {
            return Ok(None);
        }
        let line = record.position().map_or(0, csv::Position::line);
        let is_open = |cell: &str| cell.trim().matches('\n').count() > 2;
        match record.as_slice().contains('\n') && record.iter().any(is_open) {
            true => Err(Error::input(format!("line {line}: a quotation mark is not closed"))),
            false => Ok(Some((line, record.iter().map(cell_of).collect()))),
        }
    };
    std::iter::from_fn(move || next().transpose()).filter(|row| row.as_ref().map_or(true, is_filled))
}

/// A file that may hold a table.
pub struct File {
    /// A workbook has none.
    pub text: String,
    /// Those of a workbook or of a web page.
    rows: Option<Vec<Row>>,
}

impl File {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if is_workbook(bytes) {
            return Ok(Self { text: String::new(), rows: Some(workbook(bytes)?) });
        }
        let text = encoding::decoded(bytes, None)?;
        let is_page = text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("<tr");
        Ok(Self { rows: is_page.then(|| web_page(&text)), text })
    }

    /// As plain lines, with tabs between a row's cells.
    pub fn lines(&self) -> Cow<'_, str> {
        let lines = |rows: &Vec<Row>| rows.iter().map(|(_, cells)| cells.join("\t") + "\n").collect();
        self.rows.as_ref().map_or(self.text.as_str().into(), lines)
    }

    /// All its rows, if `is_header` takes one of them. Text is parted by whichever delimiter gives a header.
    pub fn take_rows(&mut self, is_header: impl Fn(&[String]) -> bool) -> Option<Rows<'_>> {
        let is_header = |(_, cells): &Row| cells.len() > 1 && is_header(cells);
        if let Some(rows) = &mut self.rows {
            return rows.iter().any(is_header).then(|| Box::new(rows.drain(..).map(Ok)) as Rows);
        }
        let rows = |delimiter: u8| delimited(&self.text, delimiter);
        let has_header =
            |&delimiter: &u8| rows(delimiter).take(MOST_ABOVE).flatten().any(|row| is_header(&row));
        b",;\t|".iter().copied().find(has_header).map(|delimiter| Box::new(rows(delimiter)) as Rows)
    }
}
