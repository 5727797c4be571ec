//! The best game, move by move, beside what the ink says of each.

use shakmaty::{Chess, Move, Position, Role};

use super::lattice::Edge;
use super::prior;
use super::search::origin;
use super::sheet::{Inked, Sheet};
use crate::game::Fix;

/// A move that fits its cell less than this, relative to the cell's best reading, departs from it.
pub const DEPARTS: f32 = 0.01;

pub struct Step {
    pub before: Chess,
    pub played: Move,
    pub check: bool,
    /// On each sheet, the move's place among the inked cells and how well it spells the move.
    pub cells: [Option<(usize, f32)>; 2],
    /// Every legal move with its probability, judging by this ply alone.
    pub rivals: Vec<(Move, f32)>,
}

impl Step {
    /// The fit of the sheet that has the move most clearly.
    pub fn fit(&self) -> f32 {
        self.cells.iter().flatten().map(|&(_, fit)| fit).fold(0.0, f32::max)
    }
}

pub fn replay(start: &Chess, path: &[Edge], sheets: &[Sheet]) -> Vec<Step> {
    let (mut position, mut recent, mut choices) = (start.clone(), [None; 2], Vec::new());
    let step = |edge: &Edge| {
        prior::choices(&position, recent, 0.8, &mut choices);
        let mut step = Step {
            before: position.clone(),
            played: edge.played,
            check: false,
            cells: [None; 2],
            rivals: Vec::new(),
        };
        for choice in &choices {
            let rivals =
                choices.iter().map(|choice| choice.played).filter(|rival| rival.role() != Role::Pawn);
            let (origin, mut chance) = (origin(choice.played, rivals), choice.log_prior.exp());
            for (index, sheet) in sheets.iter().enumerate() {
                let Some(cell) = edge.cells[index].map(usize::from) else { continue };
                let fit = sheet.cells[cell].fit(choice.played, origin, choice.check);
                chance *= fit.total;
                if choice.played == edge.played {
                    (step.cells[index], step.check) = (Some((cell, fit.exact)), choice.check);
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
    path.iter().map(step).collect()
}

/// The first of a sheet's inked cells after the game.
pub fn end_on(steps: &[Step], sheet: usize) -> usize {
    steps.iter().rev().find_map(|step| step.cells[sheet]).map_or(0, |(cell, _)| cell + 1)
}

/// Whether every move is written as it was played, and no writing is left over.
pub fn is_smooth(steps: &[Step], inked: &[Inked], fixes: &[Fix]) -> bool {
    let is_fixed = |ply: usize| fixes.iter().any(|fix| fix.ply.0 == ply);
    let all_fit = steps.iter().enumerate().all(|(ply, step)| step.fit() > DEPARTS || is_fixed(ply));
    let used = |sheet: usize| {
        steps
            .iter()
            .filter_map(|step| step.cells[sheet])
            .map(|(cell, _)| inked[sheet].0[cell].1.move_like)
            .sum::<f32>()
    };
    all_fit && (0..inked.len()).all(|sheet| inked[sheet].moves_from(0) - used(sheet) < 0.7)
}
