//! A sheet that is a legal game as it stands is that game, though the prior finds a slip likelier.

use super::inked::Inked;
use super::steps::{Step, end_on};

/// A cell that is read less surely than this may be misread, so the prior keeps its say.
const CLEAN: f32 = 0.95;
/// The confidence of a move that stands against the prior.
pub const DISPUTED: f32 = 0.6;

/// Whether a game has all of a sheet's moves as they stand, so that no other can be more literal.
pub fn is_as_written(found: &[Step], inked: &Inked) -> bool {
    found.iter().all(Step::is_plain) && inked.moves_from(found.len()) < 0.5
}

/// The steps at which `found` departs from the sheet's literal game, if it does and must not.
pub fn overruled(literal: &[Step], found: &[Step], inked: &Inked) -> Option<Vec<usize>> {
    let departs =
        |&at: &usize| found.get(at).is_none_or(|step| !step.is_plain() && step.played != literal[at].played);
    let is_clean = |&at: &usize| {
        literal[at].cells[0].is_none_or(|(cell, _)| inked.cells[cell].0.evidence.sureness() > CLEAN)
    };
    let overruled = Vec::from_iter((0..literal.len()).filter(departs));
    let is_whole = inked.moves_from(end_on(literal, 0)) < 0.5;
    (is_whole && !overruled.is_empty() && overruled.iter().all(is_clean)).then_some(overruled)
}
