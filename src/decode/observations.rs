//! One player's cells in a row, and what it costs to read the next move from them in each way.
//!
//! All scores are log probabilities.

use rayon::prelude::*;

use super::beam::Worths;
use super::ink::{Ink, Quirk};
use super::spelling::{Letters, Spellings};
use super::{ending, habits, outlook};
use crate::chess::{Ply, Side};
use crate::evidence::Evidence;
use crate::evidence::alphabet::Shape;
use crate::models::Costs;
use crate::notation::forms::Style;
use crate::notation::plain::{descriptive_lead, is_plain_move};

/// Cells in a row that can be passed over before a move.
const MOST_SKIPS: usize = 8;
/// A run of empty cells that is longer than this is a gap in the form, if the game goes on after it.
const LONGEST_PAUSE: usize = 4;
/// Cells are passed over in runs, so each further one costs this much less.
const IN_RUN: f32 = 1.5;
/// The share of cells after the end that plainly read as a move.
const PLAIN_AFTER_END: f32 = 0.05;

/// A cell as the decoder gets it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// Its place among all cells of the sheet.
    pub index: usize,
    pub evidence: &'a Evidence,
    /// The column that it stands in, if there are columns.
    pub side: Option<Side>,
    /// A confirmed move stands in it, so it matters however empty it looks.
    pub is_pinned: bool,
}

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
        let case = if told == Some(Style::Descriptive) { Vec::new() } else { habits::case(evidence()) };
        let script = habits::script(evidence());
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
        let style = told.unwrap_or_else(|| habits::style(&inks));
        let cells = entries.iter().copied().zip(inks).zip(kept).filter(|(_, kept)| *kept);
        let cells: Vec<_> = cells.map(|(cell, _)| cell).collect();
        let result = ending::closing_result(&cells).map(|place| cells[place].0.index);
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

/// One way to get the next move from a sheet.
#[derive(Clone, Copy)]
pub struct Transition {
    /// The cell that holds the move, unless the writer left it out.
    pub cell: Option<usize>,
    pub next: usize,
    pub cost: f32,
}

pub struct Observations<'a> {
    pub cells: Vec<Spellings<'a>>,
    sides: Vec<Option<Side>>,
    skips: Vec<f32>,
    wrong_column: f32,
    left_out: f32,
    in_run: f32,
    /// From each cell on: the score if the game is over, and about what it will be if not.
    pub over: Vec<f32>,
    pub ahead: Vec<f32>,
    /// What the pieces are worth to the cells from each one on, if the sheet has an outlook.
    pub worths: Vec<Worths>,
}

impl<'a> Observations<'a> {
    pub fn new(inked: &'a [(Entry, Ink)], letters: &'a Letters, costs: &Costs) -> Self {
        let texts: Vec<_> = inked.iter().map(|(entry, _)| entry.evidence.best_shapes()).collect();
        let skip = |(at, (entry, ink)): (usize, &(Entry, Ink))| {
            let repeats = texts[at.saturating_sub(2)..at].contains(&texts[at]);
            let stray = if repeats { 0.003 } else { costs.skip_move };
            let prose = if entry.side.is_none() { 0.1 } else { costs.skip_scribble };
            (costs.skip_empty * ink.empty + prose * (1.0 - ink.move_like) + stray * ink.trust).ln()
        };
        let (mut over, mut ahead) = (vec![0.0; inked.len() + 1], vec![0.0; inked.len() + 1]);
        // Where the hand is plain, ink that is not plain is all the likelier to be no part of the game.
        let plain: Vec<bool> = inked.iter().map(|(entry, _)| is_plain_move(entry.evidence)).collect();
        let body = &plain[..plain.iter().rposition(|&is_plain| is_plain).map_or(0, |last| last + 1)];
        let unclear =
            (body.iter().filter(|&&is_plain| !is_plain).count() + 1) as f32 / (body.len() + 2) as f32;
        let strange = |at: usize| if plain[at] { 1.0 } else { ((1.0 - PLAIN_AFTER_END) / unclear).max(1.0) };
        let mut moves_left = 0.0;
        for (at, (_, ink)) in inked.iter().enumerate().rev() {
            let scribble = costs.late_scribble * (1.0 - ink.move_like) * strange(at);
            let unused = (ink.empty + scribble + costs.late_move * ink.trust).min(1.0).ln();
            over[at] = over[at + 1] + unused;
            moves_left += ink.move_like;
            let in_game = if moves_left > 1.5 { -5.0 } else { unused };
            ahead[at] = ahead[at + 1] + ink.move_like * -3.0 + (1.0 - ink.move_like) * in_game;
        }
        // Giving up on a record with moves left in it is rare in itself.
        let mut moves_left = 0.0f32;
        for (at, (_, ink)) in inked.iter().enumerate().rev() {
            moves_left += ink.move_like / strange(at);
            over[at] += costs.giving_up.ln() * (moves_left / 2.0).min(1.0);
        }
        let cells: Vec<_> = inked.par_iter().map(|(_, ink)| Spellings::new(ink, letters, costs)).collect();
        let sides = Vec::from_iter(inked.iter().map(|(entry, _)| entry.side));
        let worths = outlook::is_possible(inked, letters.style).then(|| outlook::worths(&cells, &sides));
        Self {
            worths: worths.unwrap_or_default(),
            cells,
            sides,
            skips: inked.iter().enumerate().map(skip).collect(),
            wrong_column: costs.wrong_column.ln(),
            left_out: costs.left_out.ln(),
            // As after the end, but this run must also stop.
            in_run: (costs.late_move / 2.0).ln(),
            over,
            ahead,
        }
    }

    /// Goes on to the cell `next`, if that is near, for a move that is known to be left out there.
    pub fn passing(&self, at: usize, next: usize) -> Option<Transition> {
        let passed = self.skips.get(at..next).filter(|passed| passed.len() <= MOST_SKIPS)?;
        Some(Transition { cell: None, next, cost: passed.iter().sum() })
    }

    /// The ways to get `ply` when the cells before `at` are used up. Another sheet may go on after
    /// this one ends, at little cost.
    pub fn transitions(&self, at: usize, ply: Ply, has_partner: bool) -> impl Iterator<Item = Transition> {
        let mut skipped = 0.0;
        let reach = at + MOST_SKIPS + 1;
        let written = (at..reach.min(self.cells.len())).map(move |cell| {
            let wrong_column = self.sides[cell].is_some_and(|side| side != ply.side());
            let transition = Transition {
                cell: Some(cell),
                next: cell + 1,
                cost: skipped + self.wrong_column * f32::from(wrong_column),
            };
            skipped +=
                if cell > at { (self.skips[cell] + IN_RUN).max(self.in_run) } else { self.skips[cell] };
            transition
        });
        let has_ended = self.ahead[at] > -2.5 && self.over[at] > -8.0;
        let cost = if has_ended && has_partner { -0.7 } else { self.left_out };
        written.chain([Transition { cell: None, next: at, cost }])
    }
}
