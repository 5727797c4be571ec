//! A game's result: as written, or as the last position implies.

use shakmaty::{Chess, Position};

use super::Request;
use super::sheet::Inked;
use super::steps::{Step, end_on};
use crate::evidence::Evidence;
use crate::evidence::alphabet::shapes;
use crate::game::Side;

const DRAW: &str = "1/2-1/2";
const SPELLINGS: [(&str, &[&str]); 3] = [
    ("1-0", &["1-0", "1:0"]),
    ("0-1", &["0-1", "0:1"]),
    (DRAW, &["½-½", "½:½", "½", "1/2", "1/2-1/2", "0.5-0.5", "draw", "Draw", "remis", "Remis"]),
];

fn chance(cell: &Evidence, spellings: &[&str]) -> f32 {
    spellings.iter().map(|text| cell.chance_of(&shapes(text)) as f32).sum()
}

/// The result that a cell or a word holds with at least this probability, and far more than any other.
pub fn result_in(cell: &Evidence, sureness: f32) -> Option<&'static str> {
    let chances = SPELLINGS.map(|(result, spellings)| (result, chance(cell, spellings)));
    let least = sureness.max(0.97 * chances.iter().map(|(_, chance)| chance).sum::<f32>());
    chances.into_iter().find(|(_, chance)| *chance > least).map(|(result, _)| result)
}

/// The result among the cells after the last move. `is_white` tells each cell's column.
fn written(cells: &[(&Evidence, bool)]) -> Option<&'static str> {
    let whole = cells.iter().filter_map(|(cell, _)| result_in(cell, 0.3));
    let halves = cells.windows(2).filter(|row| row[0].1).filter_map(|row| {
        let has = |white: &str, black: &str| chance(row[0].0, &[white]) * chance(row[1].0, &[black]) > 0.6;
        if has("1", "0") { Some("1-0") } else { has("0", "1").then_some("0-1") }
    });
    agreed(whole.chain(halves))
}

/// The one result that all sightings name.
fn agreed(mut results: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let first = results.next()?;
    results.all(|other| other == first).then_some(first)
}

fn implied(position: &Chess) -> Option<&'static str> {
    if position.is_checkmate() {
        Some(position.turn().fold_wb("0-1", "1-0"))
    } else {
        position.is_stalemate().then_some(DRAW)
    }
}

/// The result, and a warning if the board contradicts it.
pub fn result(request: &Request, inked: &[Inked], steps: &[Step]) -> (&'static str, Option<String>) {
    let in_grid = inked.iter().enumerate().filter_map(|(sheet, cells)| {
        let rest = cells.0[end_on(steps, sheet)..].iter();
        written(&rest.map(|(entry, _)| (entry.evidence, entry.side == Some(Side::White))).collect::<Vec<_>>())
    });
    let in_header = header(request, inked.len()).filter_map(|word| result_in(word, 0.7));
    let written = agreed(in_grid.chain(in_header));
    let last = steps.last().and_then(|step| step.before.clone().play(step.played).ok());
    match (written, last.as_ref().and_then(implied)) {
        (Some(written), Some(implied)) if written != implied => {
            (written, Some(format!("the sheet says {written}, but the last position means {implied}")))
        }
        (written, implied) => (written.or(implied).unwrap_or("*"), None),
    }
}

/// The words above the moves on each sheet.
pub fn header<'a>(request: &'a Request, sheets: usize) -> impl Iterator<Item = &'a Evidence> {
    let first_pages = request.sheets.iter().take(sheets).filter_map(|source| source.pages.first());
    first_pages.flat_map(|page| &page.header).map(|word| &word.evidence)
}
