//! A game's result: as written, or as the last position implies.

use shakmaty::Position;

use super::entry::Entry;
use super::ink::Ink;
use super::inked::Inked;
use super::results::written;
use super::steps::{Step, end_on};
use super::{Cell, Request};
use crate::chess::{Outcome, Side};
use crate::geometry::Quad;
use crate::header::labels::is_resigning;
use crate::header::{self, Field};
use crate::notation::signs::DRAW_OFFER;
use crate::warning::{Warning, WarningKind};

/// How far a result in the grid is believed, and a word for resigning.
const IN_GRID: f32 = 0.95;
const RESIGNS: f32 = 0.8;
const OFFERED: f32 = 0.7;

fn result_in(cell: &Cell, outcome: Outcome, confidence: f32) -> Field {
    header::stated_result(outcome, confidence, Quad(cell.corners.map(Into::into))).on(cell.sheet, cell.page)
}

/// What one sheet's cells after the last move say of the result. `cells` are all of that sheet.
fn in_grid(rest: &[(Entry, Ink)], to_move: Side, cells: &[Cell]) -> Option<Field> {
    let row = |from: usize, count: usize| {
        let entries = rest[from..].iter().take(count).map(|(entry, _)| entry);
        Vec::from_iter(entries.map(|entry| (entry.evidence, entry.side == Some(Side::White))))
    };
    let resigned = || {
        let at = rest.iter().take(2).position(|(entry, _)| is_resigning(&entry.evidence.text()))?;
        let loser = rest[at].0.side.unwrap_or(to_move);
        Some((at, if loser == Side::White { Outcome::BlackWins } else { Outcome::WhiteWins }, RESIGNS))
    };
    let stated = written(&row(0, rest.len())).and_then(|outcome| {
        let is_at = |&at: &usize| written(&row(at, 2)).is_some() && written(&row(at, 2)[1..]).is_none();
        Some(((0..rest.len()).find(is_at)?, outcome, IN_GRID))
    });
    let (at, outcome, confidence) = stated.or_else(resigned)?;
    Some(result_in(&cells[rest[at].0.index], outcome, confidence))
}

fn cells_of<'a>(
    step: &'a Step,
    inked: &'a [Inked],
    cells: &'a [Vec<Cell>],
) -> impl Iterator<Item = &'a Cell> {
    (0..inked.len()).filter_map(|sheet| Some(&cells[sheet][inked[sheet].cells[step.cells[sheet]?.0].0.index]))
}

fn lies_in(field: &Field, cell: &Cell) -> bool {
    let [own, around] = [field.corners, cell.corners].map(|corners| Quad(corners.map(Into::into)));
    (field.sheet, field.page) == (cell.sheet, cell.page) && around.contains(own.centre())
}

/// A game that ends on a move with an offer of a draw has most often ended by it.
fn offered_draw(last: &Step, inked: &[Inked], cells: &[Vec<Cell>]) -> Option<Field> {
    let cell = cells_of(last, inked, cells).find(|cell| cell.text.contains(DRAW_OFFER))?;
    Some(result_in(cell, Outcome::Draw, OFFERED))
}

/// All that the sheets state, the result, and a warning if the board contradicts that.
pub fn stated(
    request: &Request,
    inked: &[Inked],
    steps: &[Step],
    cells: &[Vec<Cell>],
    headers: Vec<Vec<Field>>,
) -> (Vec<Field>, Outcome, Option<Warning>) {
    let (mut stated, to_move) = (Vec::new(), request.start.ply(steps.len()).side());
    for (sheet, (header, inked)) in headers.into_iter().zip(inked).enumerate() {
        stated.extend(header);
        stated.extend(in_grid(&inked.cells[end_on(steps, sheet)..], to_move, &cells[sheet]));
    }
    // A part of a move can look like a result.
    let played = || steps.iter().flat_map(|step| cells_of(step, inked, cells));
    stated.retain(|field| field.tag != "Result" || !played().any(|cell| lies_in(field, cell)));
    if stated.iter().all(|field| field.tag != "Result") {
        stated.extend(steps.last().and_then(|last| offered_draw(last, inked, cells)));
    }
    let mut fields = header::merged(&stated);
    let last = steps.last().and_then(|step| step.before.clone().play(step.played).ok());
    let (implied, mut warning) = (last.as_ref().and_then(Outcome::on_board), None);
    let written = fields.iter_mut().find(|field| field.tag == "Result").map(|field| {
        match implied.map(Outcome::as_str) {
            Some(meant) if meant == field.value => {
                *field = field.clone().believed(field.confidence.max(0.99))
            }
            // The board is likelier to be right than ink that is hard to read.
            Some(meant) if field.doubtful => {
                *field = Field { value: meant.to_owned(), ..field.clone() }.believed(0.6)
            }
            Some(meant) => {
                let text = format!("the sheet says {}, but the last position means {meant}", field.value);
                (*field, warning) = (field.clone().believed(0.5), Some(WarningKind::Result.says(text)));
            }
            None => {}
        }
        Outcome::parse(&field.value)
    });
    (fields, written.flatten().or(implied).unwrap_or(Outcome::Unknown), warning)
}
