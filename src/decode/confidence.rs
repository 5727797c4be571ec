//! The probability that a move of the best game is right.
//!
//! The search's posterior assumes that the true game is among those it kept. So a logistic model weighs
//! it with the signs that the search has lost that game: the move departs from its ink, other lines were
//! ahead, the moves near it are unclear by themselves, or a long stretch plays badly.

use super::lattice::Odds;
use super::steps::Step;
use crate::models::Costs;
use crate::models::costs::CLUES;

pub type Clues = [f32; CLUES];

/// The plies before and after a move that are near it, and those of its stretch.
const NEAR: [usize; 2] = [4, 6];
const STRETCH: [usize; 2] = [10, 12];

fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(0.001, 0.9995);
    (chance / (1.0 - chance)).ln()
}

/// The log odds of a move, judging by its ply alone.
fn alone(step: &Step) -> f32 {
    log_odds(step.rivals.iter().find(|(played, _)| *played == step.played).map_or(0.0, |own| own.1))
}

pub fn clues(ply: usize, steps: &[Step], odds: &[Odds]) -> Clues {
    let mean = |[before, after]: [usize; 2], of: fn(&Step) -> f32| {
        let around = &steps[ply.saturating_sub(before)..(ply + 1 + after).min(steps.len())];
        around.iter().map(of).sum::<f32>() / around.len() as f32
    };
    // Doubt about a move's number belongs to the ply where it arises, and not to all after it.
    let inherited = ply.checked_sub(1).map_or(0.0, |before| odds[before].shifted.min(odds[ply].shifted));
    [
        1.0,
        log_odds(odds[ply].of(steps[ply].played) + inherited),
        1.0 - steps[ply].fit().min(1.0).sqrt(),
        steps[ply].lag.min(10.0),
        mean(NEAR, alone),
        mean(STRETCH, |step| step.score_on_one().max(-15.0)) / 4.0,
    ]
}

pub fn confidence(clues: &Clues, costs: &Costs) -> f32 {
    let log_odds: f32 = clues.iter().zip(costs.confidence).map(|(clue, weight)| clue * weight).sum();
    // Clean surroundings settle no open question: nothing is surer than the untempered posterior.
    let most = clues[1].max(clues[1] * costs.temperature);
    1.0 / (1.0 + (-log_odds.min(most)).exp())
}
