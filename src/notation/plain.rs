//! What a cell says at its plainest reading, with no board.

use crate::chess::Outcome;
use crate::evidence::Evidence;
use crate::evidence::alphabet::shapes;

const RESULTS: [(Outcome, &[&str]); 3] = [
    (Outcome::WhiteWins, &["1-0", "1:0"]),
    (Outcome::BlackWins, &["0-1", "0:1"]),
    (Outcome::Draw, &["½-½", "½:½", "½", "1/2", "1/2-1/2", "0.5-0.5", "draw", "Draw", "remis", "Remis"]),
];

/// The probability that a cell holds one of these texts.
pub fn chance(cell: &Evidence, spellings: &[&str]) -> f32 {
    spellings.iter().map(|text| cell.chance_of(&shapes(text)) as f32).sum()
}

/// The result that a cell or a word holds with at least this probability, and far more than any other.
pub fn result_in(cell: &Evidence, sureness: f32) -> Option<Outcome> {
    let chances = RESULTS.map(|(result, spellings)| (result, chance(cell, spellings)));
    let least = sureness.max(0.97 * chances.iter().map(|(_, chance)| chance).sum::<f32>());
    chances.into_iter().find(|(_, chance)| *chance > least).map(|(result, _)| result)
}

/// Whether the plain reading has a square or castling in it, and is at least so likely.
pub fn looks_like_move(evidence: &Evidence, sureness: f32) -> bool {
    let text: Vec<char> = evidence.text().chars().collect();
    let is_file = |c: char| matches!(c, 'a'..='h' | 'β'..='θ' | 'א'..='ח');
    let has_square = text.windows(2).any(|pair| is_file(pair[0]) && matches!(pair[1], '1'..='8'));
    (has_square || text.starts_with(&['O', '-', 'O'])) && evidence.sureness() >= sureness
}
