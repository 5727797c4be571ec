//! One player's cells in a row, and what it costs to read the next move from them in each way.
//!
//! All scores are log probabilities.

use rayon::prelude::*;

use super::beam::Worths;
use super::entry::Entry;
use super::ink::Ink;
use super::letters::Letters;
use super::outlook;
use super::spelling::Spellings;
use crate::chess::{Ply, Side};
use crate::models::Costs;
use crate::notation::plain::is_plain_move;

/// Cells in a row that can be passed over before a move.
const MOST_SKIPS: usize = 8;
/// Cells are passed over in runs, so each further one costs this much less.
const IN_RUN: f32 = 1.5;
/// The share of cells after the end that plainly read as a move.
const PLAIN_AFTER_END: f32 = 0.05;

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
        let (mut all_unused, mut moves_left, mut given_up) = (0.0, 0.0, 0.0f32);
        for (at, (_, ink)) in inked.iter().enumerate().rev() {
            let scribble = costs.late_scribble * (1.0 - ink.move_like) * strange(at);
            let unused = (ink.empty + scribble + costs.late_move * ink.trust).min(1.0).ln();
            all_unused += unused;
            // Giving up on a record with moves left in it is rare in itself.
            given_up += ink.move_like / strange(at);
            over[at] = all_unused + costs.giving_up.ln() * (given_up / 2.0).min(1.0);
            moves_left += ink.move_like;
            let in_game = if moves_left > 1.5 { -5.0 } else { unused };
            let going_on = ahead[at + 1] + ink.move_like * -3.0 + (1.0 - ink.move_like) * in_game;
            // A game need not go on through empty cells to writing that is far below it.
            ahead[at] = going_on.max(over[at]);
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
