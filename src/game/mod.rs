//! A game that a person works on: its pages, what was read, what they have said, and its history.
//!
//! Every change goes through [`Game::apply`] or [`Game::refresh`], which keep two rules. A confirmed
//! move is played, or the edit is refused. A checked game's moves are stored, and never read again.

mod arrange;
mod corrections;
mod draft;
mod edit;
mod grid;
mod pages;
mod state;
#[cfg(test)]
pub mod tests;

use serde::{Deserialize, Serialize};

pub use corrections::Correction;
pub use draft::{Draft, NamedScan};
pub use edit::Edit;
pub use grid::Block;
use pages::Pages;
pub use pages::{Context, PageId, Scans};
pub use state::{Assigned, Checked, Part, State};

use crate::chess::{Fix, Ply, Tags};
use crate::decode::{Decoded, Reading, decode};
use crate::error::{Error, Result};
use crate::notation::Language;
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

    /// The decoder's answer for a state. `known` has each sheet's language, which saves detecting it.
    fn decoded(
        &self,
        state: &State,
        known: &[Vec<String>],
        pages: &Pages,
        context: Context,
    ) -> Result<Decoded> {
        let mut request = state.corrections.request(pages);
        request.joined = self.arranged > 0 || !state.parts.is_empty();
        for (sheet, source) in request.sheets.iter_mut().enumerate() {
            let checked = state.checked.as_ref().and_then(|checked| checked.languages.get(sheet));
            let given = checked.or(state.language.as_ref()).or(self.assigned.language.as_ref());
            let code = given.or(known.get(sheet).and_then(|codes| codes.first()));
            source.language = code.map(|code| Language::from_code(code)).transpose()?;
        }
        if let Some(checked) = &state.checked {
            let moves =
                checked.moves.iter().map(|played| played.split(' ').next().unwrap_or("")).chain(["end"]);
            request.fixes = moves
                .enumerate()
                .map(|(ply, san)| format!("{}={san}", Ply(ply)).parse::<Fix>())
                .collect::<Result<_>>()?;
            request.pins.clear();
            request.sheets.iter_mut().for_each(|source| source.end = None);
        }
        decode(context.models, &request)
    }

    /// Reads a state, and makes the answer this game's reading. The first `kept` moves stay as they are.
    fn read(
        &mut self,
        state: &mut State,
        kept: usize,
        known: &[Vec<String>],
        context: Context,
    ) -> Result<()> {
        let pages = Pages::load(&state.sheets, context.scans)?;
        let mut decoded = self.decoded(state, known, &pages, context)?;
        // Only moves that would change are held at first, so the others keep their alternatives.
        for holds_all in [false, true] {
            let differs = |&ply: &usize| {
                decoded.reading.moves.get(ply).map(|played| &played.san) != Some(&self.reading.moves[ply].san)
            };
            if !(0..kept).any(|ply| differs(&ply)) {
                break;
            }
            let plies: Vec<usize> = (0..kept).filter(|ply| holds_all || differs(ply)).collect();
            state.corrections.hold(&plies, &self.reading, &pages);
            decoded = self.decoded(state, &decoded.reading.languages, &pages, context)?;
        }
        let Decoded { mut reading, warnings, pins } = decoded;
        match &state.checked {
            Some(checked) => checked.restore(&mut reading),
            None => state.corrections.follow(&pins, &mut reading, &pages),
        }
        (self.reading, self.warnings, self.scans) =
            (Reading { cells: Vec::new(), ..reading }, warnings, pages.digest());
        Ok(())
    }

    /// Reads the game as it stands, from nothing.
    pub fn read_afresh(&mut self, context: Context) -> Result<()> {
        let mut state = self.state.clone();
        self.read(&mut state, 0, &[], context)?;
        self.state = state;
        Ok(())
    }

    /// Whether its pages were read again since it was.
    pub fn is_stale(&self, context: Context) -> Result<bool> {
        Ok(Pages::load(&self.state.sheets, context.scans)?.digest() != self.scans)
    }

    /// Ties corrections that go by a move's number to their cells, while the reading still shows which those are.
    pub fn tie(&mut self, context: Context) -> Result<()> {
        let pages = Pages::load(&self.state.sheets, context.scans)?;
        if pages.digest() == self.scans {
            self.state.corrections.tie(&self.reading, &pages);
        }
        Ok(())
    }

    /// Takes in what is no person's doing: more pages, another language from a batch, or new scans.
    pub fn refresh(&mut self, sheets: Vec<Vec<PageId>>, assigned: Assigned, context: Context) -> Result<()> {
        let is_regrouped = sheets != self.state.sheets;
        let is_relettered = assigned.language != self.assigned.language && self.state.checked.is_none();
        if !(is_regrouped || is_relettered || self.is_stale(context)?) {
            self.assigned = assigned;
            return Ok(());
        }
        self.tie(context)?;
        (self.state.sheets, self.assigned) = (sheets, assigned);
        if is_regrouped {
            // Undoing would lose the new page.
            self.undo.clear();
            self.redo.clear();
        }
        self.read_afresh(context).or_else(|_| {
            // New cells may lie so that the pins cannot be reached. By their numbers they always could.
            let confirmed = self.state.corrections.confirmed().max().map_or(0, |last| last.0 + 1);
            self.state.corrections.untie(&self.reading, confirmed);
            self.read_afresh(context)
        })
    }

    /// The reading with all its tags: a person's overrule the batch's, and those the sheet's own.
    pub fn tagged(&self) -> Reading {
        let mut reading = self.reading.clone();
        reading.overlay(&self.assigned.tags);
        reading.overlay(&self.state.tags);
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
        warnings.extend(self.state.corrections.waiting());
        let is_named = |tags: &Tags| tags.known("White").is_some() && tags.known("Black").is_some();
        if self.assigned.pairings.is_some() && !is_named(&self.tagged().tags) {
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
