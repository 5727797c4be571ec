//! A result that is written in the cells.

use super::entry::Entry;
use super::ink::Ink;
use crate::chess::{Outcome, Side};
use crate::evidence::Evidence;
use crate::header::labels::is_resigning;
use crate::notation::plain::{chance, is_plain_move, result_in};

/// The result among the cells after the last move, each with whether it is in White's column.
pub fn written(cells: &[(&Evidence, bool)]) -> Option<Outcome> {
    let whole = cells.iter().filter_map(|(cell, _)| result_in(cell, 0.3));
    let halves = cells.windows(2).filter(|row| row[0].1).filter_map(|row| {
        let has = |white: &str, black: &str| chance(row[0].0, &[white]) * chance(row[1].0, &[black]) > 0.6;
        if has("1", "0") { Some(Outcome::WhiteWins) } else { has("0", "1").then_some(Outcome::BlackWins) }
    });
    agreed(whole.chain(halves))
}

/// The place of a result, or of a word for resigning, after which the sheet plainly has no more moves.
pub fn closing(cells: &[(Entry, Ink)]) -> Option<usize> {
    let is_needed = |(entry, _): &(Entry, Ink)| entry.is_pinned || is_plain_move(entry.evidence);
    let is_result = |&at: &usize| {
        let row =
            cells[at..].iter().take(2).map(|(entry, _)| (entry.evidence, entry.side == Some(Side::White)));
        let row: Vec<_> = row.collect();
        written(&row).is_some() && written(&row[1..]).is_none() || written(&row[..1]).is_some()
    };
    // A short word, such as the French "ab", may as well be a move.
    let gives_up = |text: String| text.chars().count() > 3 && is_resigning(&text);
    let closes = |at: &usize| is_result(at) || gives_up(cells[*at].0.evidence.text());
    (cells.iter().rposition(is_needed)? + 1..cells.len()).find(closes)
}

/// The one result that all name.
fn agreed(mut results: impl Iterator<Item = Outcome>) -> Option<Outcome> {
    let first = results.next()?;
    results.all(|other| other == first).then_some(first)
}
