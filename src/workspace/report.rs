//! `report.csv`: what became of every page.

use std::collections::HashMap;

use super::{Board, Catalog, Input, Key, REPORT, Skip, Summary, Workspace};
use crate::chess::tags::turns_text;
use crate::error::{Error, Result};
use crate::game::PageId;

const COLUMNS: [&str; 12] = [
    "file", "page", "status", "game", "sheet", "white", "black", "result", "moves", "doubts", "checked",
    "remarks",
];

#[derive(Default)]
pub struct Totals {
    pub pages: usize,
    pub games: usize,
    /// Games with a doubt or a warning.
    pub to_check: usize,
    pub empty: usize,
    pub duplicates: usize,
    /// Pages whose file is gone.
    pub missing: usize,
    /// Files and pages that could not be opened, or show no sheet.
    pub failed: usize,
    /// Pages whose writing makes no game.
    pub unread: usize,
    pub waiting: usize,
    /// Pages that older models have read.
    pub stale: usize,
    pub boards: Vec<Board>,
}

/// A spreadsheet takes a cell that starts with one of these for a formula.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace(turns_text, "");
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}

/// CSV in which all text stays text.
pub fn table(columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    // With every text in quotes, a semicolon in one cannot start a new cell either.
    let mut table =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    table.write_record(columns).map_err(Error::bug)?;
    for row in rows {
        table.write_record(row.iter().map(|text| inert(text))).map_err(Error::bug)?;
    }
    table.into_inner().map_err(Error::bug)
}

/// A page's game, the game's place in `games.pgn`, and which sheet the page is on.
type Holder<'a> = (&'a Summary, usize, usize);

struct Row<'a> {
    status: &'static str,
    holder: Option<Holder<'a>>,
    remarks: String,
}

fn remarks(game: &Summary) -> String {
    game.warnings.iter().map(|warning| warning.text.as_str()).collect::<Vec<_>>().join("; ")
}

fn row<'a>(skip: Option<&Skip>, original: Option<&Input>, holder: Option<Holder<'a>>) -> Row<'a> {
    let (status, remarks) = match (original, holder, skip) {
        (Some(original), ..) => ("duplicate", format!("the same file as {}", original.name())),
        (_, Some((game, ..)), _) if game.plies == 0 => ("unread", remarks(game)),
        (_, Some((game, ..)), _) => ("read", remarks(game)),
        (.., Some(Skip::Empty(cause))) => ("empty", cause.clone()),
        (.., Some(Skip::Duplicate(cause))) => ("duplicate", cause.clone()),
        (.., Some(Skip::Ignored(cause))) => ("ignored", cause.clone()),
        (.., Some(Skip::Error(cause))) => ("error", cause.clone()),
        (None, None, None) => ("waiting", "left to another shard, or to the next run".to_owned()),
    };
    Row { status, holder: holder.filter(|(game, ..)| game.plies > 0), remarks }
}

fn fields(input: &Input, page: Option<usize>, row: &Row) -> Vec<String> {
    let page = page.map_or_else(String::new, |index| (index + 1).to_string());
    let about_game = row.holder.map(|(game, number, sheet)| {
        let tag = |name| game.tags.get(name).unwrap_or("").to_owned();
        let [number, sheet, moves, doubts] =
            [number, sheet + 1, game.plies.div_ceil(2), game.doubts].map(|n| n.to_string());
        let checked = if game.checked { "yes" } else { "no" }.to_owned();
        [number, sheet, tag("White"), tag("Black"), tag("Result"), moves, doubts, checked]
    });
    let start = [input.name(), page, row.status.to_owned()];
    start.iter().chain(&about_game.unwrap_or_default()).chain([&row.remarks]).cloned().collect()
}

pub fn write(workspace: &Workspace, catalog: &Catalog) -> Result<Totals> {
    let (mut totals, mut holders) = (Totals::default(), HashMap::<&PageId, Holder>::new());
    for game in catalog.games() {
        let number = totals.games + 1;
        totals.games += game.legs * usize::from(game.plies > 0);
        totals.to_check += usize::from(game.plies > 0 && game.doubts + game.warnings.len() > 0);
        for (sheet, pages) in game.sheets.iter().enumerate() {
            holders.extend(pages.iter().map(|page| (page, (game, number, sheet))));
        }
    }
    let mut rows = Vec::new();
    for input in catalog.inputs() {
        let whole = input.pages.is_empty().then(|| (None, row(input.skip.as_ref(), None, None)));
        let pages = input.page_ids().zip(&input.pages).map(|(page, skip)| {
            let original = catalog.input_of(&page).filter(|first| first.location != input.location);
            let row = match catalog.removed().contains(&page) {
                true => {
                    Row { status: "removed", holder: None, remarks: "the review can restore it".to_owned() }
                }
                false => row(skip.as_ref(), original, holders.get(&page).copied()),
            };
            (Some(page.index), row)
        });
        let mut pages = Vec::from_iter(pages);
        pages.sort_by_key(|(index, _)| *index);
        let is_missing = workspace.photos.is_missing(input);
        for (page, mut row) in pages.into_iter().chain(whole) {
            if is_missing && page.is_some() {
                let remarks =
                    ["the file is gone, and what was read from it is kept", &row.remarks].join("; ");
                (row.status, row.remarks) = ("missing", remarks.trim_end_matches([';', ' ']).to_owned());
            }
            totals.missing += usize::from(row.status == "missing");
            totals.pages += usize::from(page.is_some());
            totals.empty += usize::from(row.status == "empty");
            totals.duplicates += usize::from(row.status == "duplicate");
            totals.failed += usize::from(row.status == "error");
            totals.unread += usize::from(row.status == "unread");
            totals.waiting += usize::from(row.status == "waiting");
            rows.push(fields(input, page, &row));
        }
    }
    workspace.store.put(&Key::top(REPORT), Some(&table(&COLUMNS, rows)?), None)?;
    Ok(totals)
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_become_a_formula() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("-2", "'-2"),
            ("a=b", "a=b"),
            ("\u{202e}=1", "'=1"),
        ] {
            assert_eq!(super::inert(text), cell);
        }
    }
}
