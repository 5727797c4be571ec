//! A game's result: as written, or as the last position implies.

use shakmaty::{Chess, Position};

use crate::evidence::Evidence;
use crate::evidence::alphabet::shapes;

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
pub fn written(cells: &[(&Evidence, bool)]) -> Option<&'static str> {
    let whole = cells.iter().filter_map(|(cell, _)| result_in(cell, 0.3));
    let halves = cells.windows(2).filter(|row| row[0].1).filter_map(|row| {
        let has = |white: &str, black: &str| chance(row[0].0, &[white]) * chance(row[1].0, &[black]) > 0.6;
        if has("1", "0") { Some("1-0") } else { has("0", "1").then_some("0-1") }
    });
    agreed(whole.chain(halves))
}

/// The one result that all sightings name.
pub fn agreed(mut results: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let first = results.next()?;
    results.all(|other| other == first).then_some(first)
}

pub fn implied(position: &Chess) -> Option<&'static str> {
    if position.is_checkmate() {
        Some(position.turn().fold_wb("0-1", "1-0"))
    } else {
        position.is_stalemate().then_some(DRAW)
    }
}
