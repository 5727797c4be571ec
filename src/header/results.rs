//! The result, however the form has it stated.

use super::field::Field;
use super::form::Form;
use super::labels::Meaning;
use super::numbers::{self, Said};
use crate::chess::{Outcome, Side};
use crate::geometry::Quad;

/// How far a result is believed that has no label, and one player's score with none for the other.
const UNLABELLED: f32 = 0.9;
const ALONE: f32 = 0.88;

pub fn stated(outcome: Outcome, confidence: f32, corners: Quad) -> Field {
    Field::new("Result", (outcome.as_str().to_owned(), confidence), corners)
}

/// What a player's score says of the game.
pub fn of_score((said, chance): (Said, f32), side: Option<Side>, corners: Quad) -> Option<Field> {
    let (outcome, share) = match (said, side) {
        (Said::Whole(outcome), _) => (outcome, 1.0),
        (Said::Half, _) => (Outcome::Draw, 1.0),
        (Said::Won, Some(Side::White)) | (Said::Lost, Some(Side::Black)) => (Outcome::WhiteWins, ALONE),
        (Said::Won, Some(Side::Black)) | (Said::Lost, Some(Side::White)) => (Outcome::BlackWins, ALONE),
        (_, None) => return None,
    };
    Some(stated(outcome, chance * share, corners))
}

/// Each statement of it. They may differ.
pub fn all(form: &Form) -> Vec<Field> {
    let fields = || form.entries.iter().filter(|entry| entry.label.meaning == Meaning::Result);
    let labelled = fields().filter_map(|entry| {
        let (line, link) = entry.value.as_ref()?;
        let (said, chance) = numbers::result(&line.writing)?;
        // In the only box for it, "1" may be the writer's own score.
        let is_beside_name =
            form.players().0.iter().flatten().filter(|it| it.place.is_level_with(entry.place)).count() == 1;
        let side = form.side_of(entry).filter(|_| fields().count() > 1 || is_beside_name);
        of_score((said, chance * link), side, line.corners)
    });
    let loose = form.loose.iter().filter_map(|line| {
        let (said, chance) = numbers::result(&line.writing)?;
        let text = line.writing.text();
        let is_plain = matches!(said, Said::Whole(_)) && !text.chars().all(|c| c.is_ascii_digit());
        of_score((said, chance * UNLABELLED), None, line.corners).filter(|_| is_plain)
    });
    let marked = form.choices.iter().map(|choice| stated(choice.outcome, choice.marked, choice.corners));
    labelled.chain(loose).chain(marked).collect()
}
