//! A game that a person works on: its pages, what was read, what they have said, and its history.
//!
//! Every change goes through [`Game::apply`] or [`Game::refresh`], which keep two rules. A confirmed
//! move is played, or the edit is refused. A checked game's moves are stored, and never read again.

mod arrange;
mod correction;
mod corrections;
mod draft;
mod edit;
mod grid;
mod pages;
mod read;
mod setup;
mod state;
#[cfg(test)]
pub mod tests;

use serde::{Deserialize, Serialize};

pub use correction::Correction;
pub use draft::{Draft, NamedScan};
pub use edit::Edit;
pub use grid::Block;
use pages::Pages;
pub use pages::{Context, PageId, Scans};
pub use state::{Assigned, Checked, Part, State};

use crate::chess::Tags;
use crate::decode::Reading;
use crate::error::{Error, Result};
use crate::header::PLAYERS;
use crate::warning::{Warning, WarningKind};

/// Steps that can be undone.
const HISTORY: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Game {
    /// Counts the changes, so that one made on an old view is refused.
    pub revision: u64,
    /// Whether a person has changed anything. A batch never removes such a game or takes it apart.
    pub touched: bool,
    /// When a person last joined or split it, in milliseconds since 1970, or 0. Of two games with
    /// the same page, the one arranged later counts.
    pub arranged: u64,
    pub state: State,
    pub undo: Vec<State>,
    pub redo: Vec<State>,
    #[serde(rename = "found")]
    pub assigned: Assigned,
    /// Without its cells, which the pages hold, and without its warnings.
    pub reading: Reading,
    /// Those of the reading, and of the last edit.
    pub warnings: Vec<Warning>,
    /// The digests of the scans that the reading was made from.
    pub scans: String,
}

fn sans(reading: &Reading) -> impl Iterator<Item = &String> {
    reading.moves.iter().map(|played| &played.san)
}

impl Game {
    /// A game that is yet to be read.
    pub fn new(state: State) -> Self {
        let (undo, redo, assigned, warnings, scans) = Default::default();
        let reading = Reading::empty();
        Self {
            revision: 0,
            touched: false,
            arranged: 0,
            state,
            undo,
            redo,
            assigned,
            reading,
            warnings,
            scans,
        }
    }

    /// A name for a new game: its first page's, made unique.
    pub fn name(sheets: &[Vec<PageId>], is_taken: impl Fn(&str) -> bool) -> String {
        let first = sheets
            .iter()
            .flatten()
            .next()
            .map_or_else(|| "game".to_owned(), |page| page.original().to_string());
        Self::free_name(&first, is_taken)
    }

    /// `first`, or that with a number after it.
    pub fn free_name(first: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let mut names =
            std::iter::once(first.to_owned()).chain((2..).map(|count| format!("{first}-v{count}")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    /// Makes `state` the present one, as a step that can be undone.
    pub fn remember(&mut self, state: State) {
        if state != self.state {
            self.undo.drain(..self.undo.len().saturating_sub(HISTORY));
            self.undo.push(std::mem::replace(&mut self.state, state));
            self.redo.clear();
        }
    }

    /// The reading with all its tags: a person's overrule the batch's, and those the sheet's own.
    pub fn tagged(&self) -> Reading {
        let mut reading = self.reading.clone();
        let (given, mut fields) =
            (Tags::layered([&self.assigned.tags, &self.state.tags]), self.assigned.fields.clone());
        for side in PLAYERS {
            let listed = fields.iter().find(|field| field.tag == side).map(|field| field.value.as_str());
            // A listed player's rating goes with their name.
            if self.assigned.no_names || given.get(side).is_some_and(|name| Some(name) != listed) {
                fields.retain(|field| !field.tag.starts_with(side));
            }
            if self.assigned.no_names {
                reading.header.retain(|field| field.tag != side);
                reading.tags.remove(side);
            }
        }
        reading.take(&fields);
        reading.overlay(&given);
        let reported = self.assigned.tags.known("Result").filter(|_| self.state.tags.get("Result").is_none());
        for field in &mut reading.header {
            field.doubtful |=
                field.tag == "Result" && reported.is_some_and(|reported| reported != field.value);
            field.doubtful &= self.state.checked.is_none();
        }
        reading
    }

    /// The tagged reading with its cells and its warnings, and the cells that are skipped.
    pub fn shown(&self, scans: &dyn Scans) -> (Reading, Vec<usize>) {
        let mut reading =
            Reading { warnings: self.warnings().iter().map(Warning::to_string).collect(), ..self.tagged() };
        if let Some(pages) =
            Pages::load(&self.state.sheets, scans).ok().filter(|pages| pages.digest() == self.scans)
        {
            reading.cells = pages.cells();
            return (reading, self.state.corrections.skipped_cells(&pages));
        }
        reading.moves.iter_mut().for_each(|played| played.cells.clear());
        (reading, Vec::new())
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = [&self.assigned.warnings[..], &self.warnings].concat();
        warnings.extend(self.state.corrections.waiting(&self.reading));
        let is_named = |tags: &Tags| tags.known("White").is_some() && tags.known("Black").is_some();
        if self.assigned.pairings.is_some()
            && !is_named(&Tags::layered([&self.assigned.tags, &self.state.tags]))
        {
            warnings.push(
                WarningKind::Pairing
                    .says("no row of the pairings surely fits the header; choose the players"),
            );
        }
        let given = self.assigned.tags.known("Result").filter(|_| self.state.tags.get("Result").is_none());
        if let Some(given) = given.filter(|given| ![given, "*"].contains(&self.reading.result.as_str())) {
            let text = format!("the result is given as {given}, but the sheet shows {}", self.reading.result);
            warnings.push(WarningKind::Result.says(text));
        }
        if warnings.iter().all(|warning| warning.kind != WarningKind::Result) {
            warnings.extend(self.tagged().contradiction());
        }
        warnings
    }

    /// Why a stored game cannot be used, if it cannot.
    pub fn validate(&self) -> Result<()> {
        let states = || self.undo.iter().chain(&self.redo).chain([&self.state]);
        if states()
            .any(|state| !(1..=2).contains(&state.sheets.len()) || state.sheets.iter().any(Vec::is_empty))
        {
            Err(Error::input("a sheet has no page"))
        } else if self.reading.positions().count() != self.reading.moves.len() + 1 {
            Err(Error::input("a move is illegal"))
        } else {
            Ok(())
        }
    }
}
