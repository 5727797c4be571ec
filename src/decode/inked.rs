//! One player's cells, made ready for the search and adapted to the writer.

use rayon::prelude::*;

use super::entry::Entry;
use super::ink::{Ink, Quirk};
use super::{lettering, results};
use crate::evidence::alphabet::Shape;
use crate::models::Costs;
use crate::notation::forms::Style;
use crate::notation::plain::descriptive_lead;

/// A run of empty cells that is longer than this is a gap in the form, if the game goes on after it.
const LONGEST_PAUSE: usize = 4;

/// The cells that may matter, each with its ink.
pub struct Inked<'a> {
    pub cells: Vec<(Entry<'a>, Ink)>,
    /// The first of the sheet's cells that is after the game: as the user says, or a written result.
    end: Option<usize>,
    pub style: Style,
    /// Those of a writer who makes files large or pieces small.
    case: Vec<Quirk>,
    script: Vec<Shape>,
}

fn ink_of(entry: &Entry, style: Option<Style>, script: &[Shape], quirks: &[Quirk], costs: &Costs) -> Ink {
    let mut ink = Ink::new(entry.evidence, script, quirks, costs);
    if style == Some(Style::Descriptive) {
        ink.describe();
    }
    ink
}

impl<'a> Inked<'a> {
    /// Leaves out the empty cells at the end, and long runs of them that the game goes on after.
    pub fn new(entries: &[Entry<'a>], end: Option<usize>, told: Option<Style>, costs: &Costs) -> Self {
        let last =
            entries.iter().rposition(|entry| entry.is_pinned || !entry.evidence.best_shapes().is_empty());
        let entries = &entries[..last.map_or(0, |last| (last + 3).min(entries.len()))];
        let evidence = || entries.iter().map(|entry| entry.evidence);
        let told = told.or_else(|| (descriptive_lead(evidence()) > 1.0).then_some(Style::Descriptive));
        let case = if told == Some(Style::Descriptive) { Vec::new() } else { lettering::case(evidence()) };
        let script = lettering::script(evidence());
        let inks: Vec<Ink> =
            entries.par_iter().map(|entry| ink_of(entry, told, &script, &case, costs)).collect();
        let mut kept = vec![true; inks.len()];
        let mut at = 0;
        while at < inks.len() {
            let run = inks[at..].iter().take_while(|ink| ink.empty > 0.5 || ink.move_like < 0.02).count();
            let goes_on = inks[at + run..].iter().take(4).filter(|ink| ink.move_like > 0.3).count() > 2;
            if run > LONGEST_PAUSE && goes_on {
                (at..at + run - 2)
                    .filter(|&cell| inks[cell].empty > 0.5)
                    .for_each(|cell| kept[cell] = entries[cell].is_pinned);
            }
            at += run + 1;
        }
        let style = told.unwrap_or_else(|| lettering::style(&inks));
        let cells = entries.iter().copied().zip(inks).zip(kept).filter(|(_, kept)| *kept);
        let cells: Vec<_> = cells.map(|(cell, _)| cell).collect();
        let result = results::closing(&cells).map(|place| cells[place].0.index);
        Self { cells, end: end.into_iter().chain(result).min(), style, case, script }
    }

    /// The place here of the first cell from one of the sheet's on.
    pub fn place_of(&self, cell: usize) -> usize {
        self.cells.partition_point(|(entry, _)| entry.index < cell)
    }

    /// The cells that can hold moves.
    pub fn in_game(&self) -> &[(Entry<'a>, Ink)] {
        &self.cells[..self.place_of(self.end.unwrap_or(usize::MAX))]
    }

    pub fn adapt(&mut self, quirks: &[Quirk], costs: &Costs) {
        let all = [&self.case, quirks].concat();
        self.cells
            .par_iter_mut()
            .filter(|_| !quirks.is_empty())
            .for_each(|(entry, ink)| *ink = ink_of(entry, Some(self.style), &self.script, &all, costs));
    }

    /// About how many moves are written from one cell on.
    pub fn moves_from(&self, cell: usize) -> f32 {
        self.in_game()[cell..].iter().map(|(_, ink)| ink.move_like).sum()
    }
}
