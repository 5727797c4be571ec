//! Finds a sheet's language: the one under which it plays the most plausible game.

use rayon::prelude::*;
use shakmaty::{Move, Role};

use super::beam::Effort;
use super::entry::Entry;
use super::ink::Ink;
use super::inked::Inked;
use super::letters::{Habits, Letters};
use super::observations::Observations;
use super::outlook::SHARES;
use super::search::Problem;
use crate::chess::Start;
use crate::models::Models;
use crate::notation::forms::Style;
use crate::notation::{Language, descriptive};

const TRIAL: Effort = Effort { width: 16, margin: 8.0, variety: 0, reach: 11.0 };
/// Languages that get a trial game, and the cells that it is played on.
const TRIALS: usize = 6;
const TRIAL_CELLS: usize = 70;
/// A language within this log probability of the best one is a rival to it.
const CLOSE: f32 = 2.5;

pub struct Detection {
    pub language: &'static Language,
    /// A language that fits almost as well and gives another game.
    pub rival: Option<&'static Language>,
    /// The trial game's score for each cell that looks like a move.
    pub score: f32,
}

/// English is the commonest, and the table lists the others by how much they are used.
fn log_prior(place: usize) -> f32 {
    match place {
        0 => 0.0,
        1..8 => -1.5 - 0.05 * place as f32,
        _ => -3.0 - 0.01 * place as f32,
    }
}

/// Whether one language may be written with another's usual letters. Their games then differ only by chance.
fn includes(wider: &Language, other: &Language) -> bool {
    Role::ALL[1..].iter().all(|&role| wider.symbols(role).contains(&other.symbols(role)[0]))
}

pub fn detect(models: &Models, inked: &Inked, start: &Start) -> Detection {
    let cells = &inked.cells[..inked.cells.len().min(TRIAL_CELLS)];
    let is_described = inked.style == Style::Descriptive;
    let languages =
        if is_described { descriptive::languages().collect() } else { Vec::from_iter(Language::distinct()) };
    // The letters alone, with no board, rule out most languages.
    let by_letters = |(place, language): (usize, &'static Language)| {
        let letters = Letters::new(language, inked.style, Habits::default());
        let fit = |ink| {
            Role::ALL[1..].iter().map(|&role| SHARES[role].0 * letters.any_square(ink, role)).sum::<f32>()
        };
        let score: f32 = cells
            .iter()
            .filter(|_| !is_described)
            .map(|(_, ink)| (fit(ink) + 0.3 * ink.then_any_square(&ink.start, inked.style) + 0.001).ln())
            .sum();
        (score + log_prior(place), log_prior(place), language, letters)
    };
    let mut ranked: Vec<_> = languages.into_par_iter().enumerate().map(by_letters).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let hopeless = ranked[0].0 - 25.0;
    let trial = |(_, prior, language, letters): &(f32, f32, &'static Language, Letters)| {
        let (score, game) = trial(models, cells, letters, start);
        (score + prior, *language, game)
    };
    let mut trials: Vec<_> =
        ranked.par_iter().take(TRIALS).filter(|entry| entry.0 >= hopeless).map(trial).collect();
    trials.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (score, language, game) = &trials[0];
    let rival = trials
        .iter()
        .find(|other| other.0 > score - CLOSE && other.2 != *game && !includes(other.1, language));
    let moves: f32 = cells.iter().map(|(_, ink)| ink.move_like).sum();
    Detection { language, rival: rival.map(|other| other.1), score: score / moves.max(1.0) }
}

/// The score and the moves of a quick search.
pub fn trial(models: &Models, cells: &[(Entry, Ink)], letters: &Letters, start: &Start) -> (f32, Vec<Move>) {
    let sheets = [Observations::new(cells, letters, &models.costs)];
    let problem = Problem::new(models, &sheets, start);
    let (score, path) = problem.search(|_| TRIAL).map_or((f32::MIN, Vec::new()), |lattice| lattice.best());
    // The score tells how well a page plays, however clear the writing is.
    let vagueness: f32 = cells.iter().map(|(_, ink)| ink.move_like * ink.trust.ln()).sum();
    (score - vagueness, path.iter().map(|edge| edge.played).collect())
}
