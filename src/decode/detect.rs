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
/// A cell that fits a piece much less than this is no sign of its letter.
const NOTICED: f32 = 0.05;

pub struct Detection {
    pub language: &'static Language,
    /// A language that fits almost as well and gives another game.
    pub rival: Option<&'static Language>,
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

/// A language, as the letters alone show it with no board. That rules out most.
struct Candidate {
    language: &'static Language,
    letters: Letters,
    prior: f32,
    /// How well each cell fits a move of each piece. Descriptive notation has none.
    fits: Vec<[f32; 5]>,
    score: f32,
}

impl Candidate {
    fn new(language: &'static Language, prior: f32, cells: &[(Entry, Ink)], style: Style) -> Self {
        let letters = Letters::new(language, style, Habits::default());
        let inks = cells.iter().map(|(_, ink)| ink).filter(|_| style != Style::Descriptive);
        let (mut fits, mut score) = (Vec::new(), prior);
        for ink in inks {
            let own = std::array::from_fn(|piece| letters.any_square(ink, Role::ALL[1 + piece]));
            let pieces: f32 = Role::ALL[1..].iter().zip(own).map(|(&role, fit)| SHARES[role].0 * fit).sum();
            score += (pieces + 0.3 * ink.then_any_square(&ink.start, style) + 0.001).ln();
            fits.push(own);
        }
        Self { language, letters, prior, fits, score }
    }

    /// Whether another's trial could show nothing new: it has these letters, and its others are not on the sheet.
    fn stands_for(&self, other: &Self) -> bool {
        let gain = |(own, other): (&[f32; 5], &[f32; 5])| {
            let odds = own.iter().zip(other).map(|(own, other)| (other + NOTICED) / (own + NOTICED));
            odds.fold(1.0, f32::max).ln()
        };
        !self.fits.is_empty()
            && includes(other.language, self.language)
            && self.fits.iter().zip(&other.fits).map(gain).sum::<f32>() < self.prior - other.prior
    }
}

/// The languages that are worth a trial. There is one at least.
fn candidates(cells: &[(Entry, Ink)], style: Style) -> Vec<Candidate> {
    let languages = if style == Style::Descriptive {
        descriptive::languages().collect()
    } else {
        Vec::from_iter(Language::distinct())
    };
    let lettered = |(place, language)| Candidate::new(language, log_prior(place), cells, style);
    let mut ranked: Vec<_> = languages.into_par_iter().enumerate().map(lettered).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (hopeless, mut kept) = (ranked[0].score - 25.0, Vec::<Candidate>::new());
    for candidate in ranked.into_iter().take(TRIALS).filter(|it| it.score >= hopeless) {
        if !kept.iter().any(|better| better.stands_for(&candidate)) {
            kept.push(candidate);
        }
    }
    kept
}

/// Each one's score and game, the best first.
fn trials(
    models: &Models,
    cells: &[(Entry, Ink)],
    candidates: &[Candidate],
    start: &Start,
) -> Vec<(f32, &'static Language, Vec<Move>)> {
    let trial = |candidate: &Candidate| {
        let (score, game) = trial(models, cells, &candidate.letters, start);
        (score + candidate.prior, candidate.language, game)
    };
    let mut trials: Vec<_> = candidates.par_iter().map(trial).collect();
    trials.sort_by(|a, b| b.0.total_cmp(&a.0));
    trials
}

pub fn detect(models: &Models, inked: &Inked, start: &Start) -> Detection {
    let cells = &inked.cells[..inked.cells.len().min(TRIAL_CELLS)];
    let candidates = candidates(cells, inked.style);
    if let [only] = &candidates[..] {
        return Detection { language: only.language, rival: None };
    }
    let trials = trials(models, cells, &candidates, start);
    let (score, language, game) = &trials[0];
    let rival = trials
        .iter()
        .find(|other| other.0 > score - CLOSE && other.2 != *game && !includes(other.1, language));
    Detection { language, rival: rival.map(|other| other.1) }
}

/// The best trial game's score for each cell that looks like a move.
pub fn plausibility(models: &Models, inked: &Inked, start: &Start) -> f32 {
    let cells = &inked.cells[..inked.cells.len().min(TRIAL_CELLS)];
    let moves: f32 = cells.iter().map(|(_, ink)| ink.move_like).sum();
    trials(models, cells, &candidates(cells, inked.style), start)[0].0 / moves.max(1.0)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::Source;
    use crate::evidence::PageScan;

    #[test]
    fn a_language_needs_a_trial_only_if_its_own_letters_are_on_the_sheet() {
        let english_stands_for = |code: &str, written: &str| {
            let (page, costs) = (PageScan::of_text(written), &Models::without_networks().costs);
            let inked = Source { pages: vec![&page], ..Source::default() }.inked(0, costs, |_| false);
            let [english, other] = [("en", 0.0), (code, -3.0)].map(|(code, prior)| {
                let language = Language::distinct().find(|it| it.code() == code).unwrap();
                Candidate::new(language, prior, &inked.cells, inked.style)
            });
            english.stands_for(&other)
        };
        assert!(english_stands_for("zh", "e4 e5 Nf3 Nc6 Bb5"));
        assert!(!english_stands_for("zh", "e4 e5 马f3 马c6 象b5"));
        assert!(!english_stands_for("de", "e4 e5 d4 d5"), "its letters mean other pieces");
    }
}
