//! The best game, move by move, beside what the ink says of each.

use shakmaty::san::San;
use shakmaty::{Chess, Move, Position};

use super::inked::Inked;
use super::lattice::{Edge, Lattice};
use super::search::{Problem, origins};
use super::spelling::PLAIN;
use crate::chess::{Fix, Ply};
use crate::notation::forms::{Form, Kind};

/// A move that fits its cell less than this, relative to the cell's best reading, departs from it.
pub const DEPARTS: f32 = 0.01;

pub struct Step {
    pub before: Chess,
    pub played: Move,
    pub check: bool,
    /// How many times likelier the prior finds it than a move at random.
    pub odds: f32,
    /// On each sheet, the form that its cell plainly has.
    pub forms: [Option<Form>; 2],
    pub kind: Kind,
    pub is_pin: bool,
    /// The user has given it, as a pin or as a fix.
    pub is_given: bool,
    /// On each sheet, the move's place among the inked cells and how well it spells the move.
    pub cells: [Option<(usize, f32)>; 2],
    /// Its log probability, with the ink's and that of any cells passed over.
    pub score: f32,
    /// The part of that which is the prior's.
    log_prior: f32,
    /// How far the game is behind the line that leads after this move.
    pub lag: f32,
    /// The most that its confidence can be.
    pub surest: f32,
    /// Every legal move with its probability, judging by this ply alone.
    pub rivals: Vec<(Move, f32)>,
}

impl Step {
    pub fn fix(&self) -> Fix {
        Fix { ply: Ply::of(&self.before), san: Some(San::from_move(&self.before, self.played)) }
    }

    /// Whether the first sheet plainly spells it.
    pub fn is_plain(&self) -> bool {
        self.forms[0].is_some() || self.cells[0].is_some_and(|(_, fit)| fit > PLAIN)
    }

    /// The fit of the sheet that has the move most clearly.
    pub fn fit(&self) -> f32 {
        self.cells.iter().flatten().map(|&(_, fit)| fit).fold(0.0, f32::max)
    }

    /// Its score on one sheet. Each sheet pays for its ink, and a second one must not make play look worse.
    pub fn score_on_one(&self) -> f32 {
        self.log_prior + (self.score - self.log_prior) / self.cells.iter().flatten().count().max(1) as f32
    }
}

pub fn replay(problem: &Problem, lattice: &Lattice, path: &[Edge]) -> Vec<Step> {
    let (mut position, mut recent, mut choices) = (problem.start.position().clone(), [None; 2], Vec::new());
    let step = |(edge, lag): (&Edge, f32)| {
        problem.prior.choices(&position, recent, [problem.whim, problem.sharpness], &mut choices);
        let origin_of = origins(&choices);
        let own = choices.iter().find(|choice| choice.played == edge.played);
        let odds = own.map_or(1.0, |own| own.log_prior.exp() * choices.len() as f32);
        let mut step = Step {
            odds: ((odds - problem.whim) / (1.0 - problem.whim)).max(0.0),
            forms: [None; 2],
            kind: Kind::of(edge.played, origin_of(edge.played)),
            before: position.clone(),
            played: edge.played,
            check: false,
            is_pin: edge.is_pin,
            is_given: edge.is_pin || problem.fixes.iter().any(|fix| fix.ply == Ply::of(&position)),
            cells: [None; 2],
            score: edge.weight,
            log_prior: own.filter(|_| !edge.is_pin).map_or(0.0, |own| own.log_prior),
            lag,
            surest: 1.0,
            rivals: Vec::new(),
        };
        for choice in &choices {
            let (origin, mut chance) = (origin_of(choice.played), choice.log_prior.exp());
            for (index, sheet) in problem.sheets.iter().enumerate() {
                let Some(cell) = edge.cells[index].map(usize::from) else { continue };
                let fit = sheet.cells[cell].fit((choice.played, position.turn()), origin, choice.check);
                chance *= fit.total;
                if choice.played == edge.played {
                    (step.cells[index], step.check) = (Some((cell, fit.exact)), choice.check);
                    step.forms[index] = sheet.cells[cell].plain_form(choice.played, origin);
                }
            }
            step.rivals.push((choice.played, chance));
        }
        let total: f32 = step.rivals.iter().map(|(_, chance)| chance).sum();
        step.rivals.iter_mut().for_each(|(_, chance)| *chance /= total.max(f32::MIN_POSITIVE));
        position.play_unchecked(edge.played);
        recent = [Some(edge.played), recent[0]];
        step
    };
    path.iter().zip(lattice.lags(path)).map(step).collect()
}

/// The first of a sheet's inked cells after the game.
pub fn end_on(steps: &[Step], sheet: usize) -> usize {
    steps.iter().rev().find_map(|step| step.cells[sheet]).map_or(0, |(cell, _)| cell + 1)
}

/// The plies that are not written as they were played or follow writing that was passed over, and
/// the ply after the last if writing is left.
pub fn troubles(steps: &[Step], inked: &[Inked]) -> Vec<usize> {
    let is_trouble = |&ply: &usize| {
        let passes_over = |(sheet, cells): (usize, &Inked)| {
            let next = steps.get(ply).map_or(Some(cells.in_game().len()), |step| Some(step.cells[sheet]?.0));
            let start = end_on(&steps[..ply], sheet);
            cells.cells[start..next.unwrap_or(start)].iter().map(|(_, ink)| ink.move_like).sum::<f32>() > 0.7
        };
        let departs = steps.get(ply).is_some_and(|step| step.fit() < DEPARTS && !step.is_given);
        departs || inked.iter().enumerate().any(passes_over)
    };
    (0..=steps.len()).filter(is_trouble).collect()
}
