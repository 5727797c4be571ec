//! One step of correcting a game's moves, and what it does to the corrections.

use serde::Deserialize;
use shakmaty::Chess;
use shakmaty::san::San;

use super::corrections::{Corrections, Pin, cell_on, last_cells, last_on};
use super::pages::{Anchor, CellIndex, Pages};
use crate::chess::{Fix, Ply};
use crate::decode::Reading;
use crate::error::{Error, Result};
use crate::notation::typed::typed_move;
use crate::notation::{Language, Notation};

/// One step of correcting the reading that is shown.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Correction {
    /// A move in English SAN, or as a person `typed` it. An `inserted` one is in no cell.
    Play {
        ply: Ply,
        text: String,
        #[serde(default)]
        typed: bool,
        #[serde(default)]
        inserted: bool,
    },
    /// The game ended before this ply.
    End { ply: Ply },
    /// Takes back what was said about a ply.
    Release { ply: Ply },
    /// The cell that a ply is read from holds no move. That on `sheet` is meant, if it has one.
    SkipAt { ply: Ply, sheet: usize },
    /// One of [`Reading::cells`] holds no move, or does after all.
    Skip { cell: usize },
}

fn before(ply: Ply, shown: &Reading) -> Result<Chess> {
    shown.position(ply).ok_or_else(|| Error::input("the game does not reach that move"))
}

impl Correction {
    /// The move that the text of a [`Correction::Play`] stands for.
    pub fn meant(ply: Ply, text: &str, typed: bool, shown: &Reading) -> Result<San> {
        let position = before(ply, shown)?;
        let notation = if typed { shown.own_notation()? } else { Notation::of(Language::english()) };
        Ok(San::from_move(&position, typed_move(text, &position, &notation)?))
    }
}

impl Corrections {
    /// The cell that a person means by skipping at a ply. Right after a cell that they have skipped,
    /// it is the next with writing, whatever the decoder has made of that.
    fn cell_to_skip(&self, ply: usize, sheet: usize, shown: &Reading, pages: &Pages) -> Option<CellIndex> {
        let own =
            cell_on(sheet, ply, shown, pages).or_else(|| cell_on(usize::from(sheet == 0), ply, shown, pages));
        let (sheet, skips) = (own.map_or(sheet, |own| own.0), self.skips(pages));
        let first = last_on(sheet, ply, shown, pages).map_or(0, |last| last.1 + 1);
        let written =
            pages.on(sheet).enumerate().skip(first).filter(|(_, (_, cell))| !cell.evidence.text().is_empty());
        let next = written.map(|(cell, _)| (sheet, cell)).find(|cell| !skips.contains(cell));
        let goes_on = next.is_some_and(|next| (first..next.1).any(|cell| skips.contains(&(sheet, cell))));
        own.filter(|own| !goes_on || Some(*own) <= next).or(next)
    }

    /// Skips a cell, or takes that back, and returns how many moves come before it.
    fn toggle(&mut self, cell: CellIndex, shown: &Reading, pages: &Pages) -> Result<usize> {
        let anchor = pages.anchor(cell).ok_or_else(|| Error::input("there is no such cell"))?;
        let is_here = |anchor: &Anchor| pages.find(anchor) == Some(cell);
        if self.ignored.iter().any(is_here) {
            self.ignored.retain(|anchor| !is_here(anchor));
        } else {
            self.ignored.push(anchor);
            // A move that the other sheet has too stays confirmed there.
            self.pins
                .iter_mut()
                .filter(|pin| !pin.inserted)
                .for_each(|pin| pin.cells.retain(|anchor| !is_here(anchor)));
            self.pins.retain(|pin| pin.inserted || !pin.cells.is_empty());
        }
        let is_before = |ply: &usize| cell_on(cell.0, *ply, shown, pages).is_some_and(|own| own < cell);
        Ok((0..shown.moves.len()).rfind(is_before).map_or(0, |last| last + 1))
    }

    /// Takes a step, on corrections that are tied, and returns how many moves come before it.
    pub(super) fn apply(&mut self, correction: &Correction, shown: &Reading, pages: &Pages) -> Result<usize> {
        let ply = match *correction {
            Correction::Play { ply, ref text, typed, inserted } => {
                let san = Correction::meant(ply, text, typed, shown)?;
                if inserted {
                    self.hold_gap(ply.0, shown, pages);
                    self.release(|pin| pin.held.is_some() && pin.ply >= ply);
                    let cells = last_cells(ply.0, shown, pages);
                    self.insert(Pin { ply, san, cells, inserted, held: None, waiting: false });
                } else if Pin::shown(ply.0, shown, pages).is_some_and(|pin| pin.san == san) {
                    self.confirm(ply.0, shown, pages);
                    return Ok(shown.moves.len());
                } else {
                    let was_inserted =
                        self.pins.iter().any(|pin| pin.ply == ply && pin.inserted && !pin.waiting);
                    self.release(|pin| pin.ply == ply);
                    self.fixes.push(Fix { ply, san: Some(san) });
                    self.unwritten.extend(was_inserted.then_some(ply));
                    self.end.take_if(|_| ply.0 == shown.moves.len());
                }
                ply.0
            }
            Correction::End { ply } => {
                before(ply, shown)?;
                self.end_before(ply.0, shown, pages);
                ply.0
            }
            Correction::Release { ply } => {
                before(ply, shown)?;
                self.release(|pin| pin.ply == ply);
                self.end.take_if(|_| ply.0 == shown.moves.len());
                ply.0
            }
            Correction::SkipAt { ply, sheet } => {
                before(ply, shown)?;
                let cell = self.cell_to_skip(ply.0, sheet, shown, pages);
                self.toggle(cell.ok_or_else(|| Error::input("there is no cell left to skip"))?, shown, pages)?
            }
            Correction::Skip { cell } => self.toggle(pages.index(cell), shown, pages)?,
        };
        // What follows is read again.
        self.release(|pin| pin.held.is_some() && pin.ply.0 >= ply);
        Ok(ply)
    }
}
