//! The probability that a move of the best game is right.
//!
//! The search's posterior assumes that the true game is among those it kept. Near a move that
//! departs from the ink that is less sure, so a logistic model weighs it with the strain around it,
//! with what its own cell says, and with how clear and how likely the moves near it are.

use super::lattice::Odds;
use super::steps::{DEPARTS, Step};
use crate::models::Costs;
use crate::models::costs::CLUES;

pub type Clues = [f32; CLUES];

/// The plies before and after a move whose strain counts against it.
const BEFORE: usize = 4;
const AFTER: usize = 6;

fn mean(steps: &[Step], of: impl Fn(&Step) -> f32) -> f32 {
    steps.iter().map(of).sum::<f32>() / steps.len().max(1) as f32
}

/// From 0 where the moves are as written, to 1 where all depart from their cells.
fn strain(steps: &[Step]) -> f32 {
    mean(steps, |step| 1.0 / (1.0 + step.fit() / DEPARTS))
}

fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(0.001, 0.9995);
    (chance / (1.0 - chance)).ln()
}

pub fn clues(ply: usize, steps: &[Step], odds: &[Odds]) -> Clues {
    let step = &steps[ply];
    // Doubt about a move's number belongs to the ply where it arises, and not to all after it.
    let inherited = ply.checked_sub(1).map_or(0.0, |before| odds[before].shifted.min(odds[ply].shifted));
    let alone = step.rivals.iter().find(|(played, _)| *played == step.played).map_or(0.0, |own| own.1);
    let near = &steps[ply.saturating_sub(BEFORE)..(ply + 1 + AFTER).min(steps.len())];
    [
        1.0,
        log_odds(odds[ply].of(step.played) + inherited),
        strain(&steps[ply..=ply]),
        strain(&steps[ply.saturating_sub(BEFORE)..ply]),
        strain(&steps[ply + 1..(ply + 1 + AFTER).min(steps.len())]),
        strain(steps),
        1.0 - step.fit().min(1.0).sqrt(),
        log_odds(alone),
        step.clarity.sqrt(),
        mean(near, |step| step.clarity.sqrt()),
        mean(near, |step| step.score.max(-15.0)) / 4.0,
    ]
}

pub fn confidence(clues: &Clues, costs: &Costs) -> f32 {
    let log_odds: f32 = clues.iter().zip(costs.confidence).map(|(clue, weight)| clue * weight).sum();
    // Clean surroundings settle no open question: nothing is surer than the untempered posterior.
    let most = clues[1].max(clues[1] * costs.temperature);
    1.0 / (1.0 + (-log_odds.min(most)).exp())
}
