//! Makes a game's reading from its state.

use super::corrections::Pin;
use super::pages::Pages;
use super::{Assigned, Context, Game, PageId, State};
use crate::chess::{Fix, Ply};
use crate::decode::{Decoded, Reading, decode};
use crate::error::Result;
use crate::notation::Language;

impl Game {
    /// The decoder's answer for a state. `known` has each sheet's language, which saves detecting it.
    fn decoded(
        &self,
        state: &State,
        known: &[Vec<String>],
        numbered: Option<Fix>,
        pages: &Pages,
        context: Context,
    ) -> Result<Decoded> {
        let mut request = state.corrections.request(pages);
        request.fixes.extend(numbered);
        request.joined = self.arranged > 0 || !state.parts.is_empty();
        for (sheet, source) in request.sheets.iter_mut().enumerate() {
            let checked = state.checked.as_ref().and_then(|checked| checked.languages.get(sheet));
            let given = checked.or(state.language.as_ref()).or(self.assigned.language.as_ref());
            let code = given.or(known.get(sheet).and_then(|codes| codes.first()));
            source.language = code.map(|code| Language::from_code(code)).transpose()?;
            source.style = self.assigned.notation;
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
        let setup = self.setup(state);
        setup.apply(&mut request, pages);
        let mut decoded = decode(context.models, &request)?;
        decoded.pins.iter_mut().for_each(|ply| ply.0 -= setup.start.ply(0).0);
        decoded.reading.earlier = setup.earlier;
        Ok(decoded)
    }

    /// Reads a state, and makes the answer this game's reading. The first `kept` moves stay as they are.
    pub(super) fn read(
        &mut self,
        state: &mut State,
        kept: usize,
        known: &[Vec<String>],
        context: Context,
    ) -> Result<()> {
        let pages = Pages::load(&state.sheets, context.scans)?;
        let mut decoded = self.decoded(state, known, None, &pages, context)?;
        // Only moves that would change are held at first, so the others keep their alternatives. At last
        // the final one keeps its number too, so that no move comes between them.
        for (holds_all, is_numbered) in [(false, false), (true, false), (true, true)] {
            let differs = |&ply: &usize| {
                decoded.reading.moves.get(ply).map(|played| &played.san) != Some(&self.reading.moves[ply].san)
            };
            if !(0..kept).any(|ply| differs(&ply)) {
                break;
            }
            let plies: Vec<usize> = (0..kept).filter(|ply| holds_all || differs(ply)).collect();
            state.corrections.hold(&plies, &self.reading, &pages);
            let last = Pin::shown(kept - 1, &self.reading, &pages).filter(|_| is_numbered);
            let numbered = last.map(|last| Fix { ply: last.ply, san: Some(last.san) });
            decoded = self.decoded(state, &decoded.reading.languages, numbered, &pages, context)?;
        }
        let Decoded { mut reading, warnings, pins, .. } = decoded;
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

    /// Reads it again if it is stale.
    pub fn catch_up(&mut self, context: Context) -> Result<()> {
        self.refresh(self.state.sheets.clone(), self.assigned.clone(), context)
    }

    /// Takes in what is no person's doing: more pages, another language from a batch, or new scans.
    pub fn refresh(
        &mut self,
        sheets: Vec<Vec<PageId>>,
        mut assigned: Assigned,
        context: Context,
    ) -> Result<()> {
        // Moves that a person has checked or confirmed hold for the start that they were played from.
        let is_bound = self.state.checked.is_some() || self.state.corrections.confirmed().next().is_some();
        if is_bound && !self.reading.moves.is_empty() {
            assigned.start = self.assigned.start.clone();
        }
        let is_regrouped = sheets != self.state.sheets;
        let how =
            |assigned: &Assigned| (assigned.language.clone(), assigned.notation, assigned.start.clone());
        let is_relettered = how(&assigned) != how(&self.assigned) && self.state.checked.is_none();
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
}
