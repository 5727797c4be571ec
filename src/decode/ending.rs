//! A game's result: as written, or as the last position implies.

use shakmaty::Position;

use super::ink::Ink;
use super::observations::{Entry, Inked};
use super::steps::{Step, end_on};
use crate::chess::{Outcome, Side};
use crate::evidence::Evidence;
use crate::header::Header;
use crate::notation::plain::{chance, is_plain_move, result_in};
use crate::warning::{Warning, WarningKind};

/// The result among the cells after the last move, each with whether it is in White's column.
fn written(cells: &[(&Evidence, bool)]) -> Option<Outcome> {
    let whole = cells.iter().filter_map(|(cell, _)| result_in(cell, 0.3));
    let halves = cells.windows(2).filter(|row| row[0].1).filter_map(|row| {
        let has = |white: &str, black: &str| chance(row[0].0, &[white]) * chance(row[1].0, &[black]) > 0.6;
        if has("1", "0") { Some(Outcome::WhiteWins) } else { has("0", "1").then_some(Outcome::BlackWins) }
    });
    agreed(whole.chain(halves))
}

/// The place of a written result after which the sheet plainly has no more moves.
pub fn closing_result(cells: &[(Entry, Ink)]) -> Option<usize> {
    let is_needed = |(entry, _): &(Entry, Ink)| entry.is_pinned || is_plain_move(entry.evidence);
    let is_result = |&at: &usize| {
        let row =
            cells[at..].iter().take(2).map(|(entry, _)| (entry.evidence, entry.side == Some(Side::White)));
        let row: Vec<_> = row.collect();
        written(&row).is_some() && written(&row[1..]).is_none() || written(&row[..1]).is_some()
    };
    (cells.iter().rposition(is_needed)? + 1..cells.len()).find(is_result)
}

/// The one result that all name.
fn agreed(mut results: impl Iterator<Item = Outcome>) -> Option<Outcome> {
    let first = results.next()?;
    results.all(|other| other == first).then_some(first)
}

/// The result, and a warning if the board contradicts it.
pub fn result(headers: &[Header], inked: &[Inked], steps: &[Step]) -> (Outcome, Option<Warning>) {
    let in_grid = inked.iter().enumerate().filter_map(|(sheet, inked)| {
        let rest = inked.cells[end_on(steps, sheet)..].iter();
        written(&rest.map(|(entry, _)| (entry.evidence, entry.side == Some(Side::White))).collect::<Vec<_>>())
    });
    let written = agreed(in_grid.chain(headers.iter().flat_map(|header| header.results.iter().copied())));
    let last = steps.last().and_then(|step| step.before.clone().play(step.played).ok());
    match (written, last.as_ref().and_then(Outcome::on_board)) {
        (Some(written), Some(implied)) if written != implied => {
            let (said, meant) = (written.as_str(), implied.as_str());
            let text = format!("the sheet says {said}, but the last position means {meant}");
            (written, Some(WarningKind::Result.says(text)))
        }
        (written, implied) => (written.or(implied).unwrap_or(Outcome::Unknown), None),
    }
}
