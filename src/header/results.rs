//! The result, however the form has it stated.

use super::field::{Field, GUESS};
use super::form::{Form, in_reading_order};
use super::labels::Meaning;
use super::numbers::{self, Said};
use crate::chess::{Outcome, Side};
use crate::evidence::ScannedLine;
use crate::geometry::{Quad, Rect};

/// How far a result is believed that has no label, and one player's score with none for the other.
const UNLABELLED: f32 = 0.9;
const ALONE: f32 = 0.88;

type Score<'a> = (&'a ScannedLine, (Said, f32));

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

/// The results that two scores state, which stand side by side or one below the other.
fn in_pairs(mut lines: Vec<&ScannedLine>, share: f32) -> Vec<Field> {
    in_reading_order(&mut lines, |line| line.place);
    let scores =
        Vec::from_iter(lines.into_iter().filter_map(|line| Some((line, numbers::result(&line.writing)?))));
    let pairs = scores
        .iter()
        .enumerate()
        .flat_map(|(at, first)| scores[at + 1..].iter().map(move |second| (first, second)));
    let pair = |(&(a, (white, first)), &(b, (black, second))): (&Score, &Score)| {
        let apart = b.place.centre() - a.place.centre();
        let is_near =
            if a.place.is_level_with(b.place) { apart.x < 6.0 } else { apart.x.abs() < 0.8 && apart.y < 2.5 };
        let outcome = match (white, black) {
            (Said::Won, Said::Lost) => Outcome::WhiteWins,
            (Said::Lost, Said::Won) => Outcome::BlackWins,
            (Said::Half, Said::Half) => Outcome::Draw,
            _ => return None,
        };
        let around = Rect::around([a.corners.0, b.corners.0].concat())?;
        is_near.then(|| stated(outcome, first * second * share, Quad(around.corners())))
    };
    pairs.filter_map(pair).collect()
}

/// Each statement of it. They may differ.
pub fn all(form: &Form) -> Vec<Field> {
    let fields = || form.entries.iter().filter(|entry| entry.label.meaning == Meaning::Result);
    let labelled = fields().filter_map(|entry| {
        // In the only box for it, "1" may be the writer's own score.
        let is_beside_name =
            form.players().0.iter().flatten().filter(|it| it.place.is_level_with(entry.place)).count() == 1;
        let side = form.side_of(entry).filter(|_| fields().count() > 1 || is_beside_name);
        entry.values().find_map(|(line, link)| {
            let (said, chance) = numbers::result(&line.writing)?;
            of_score((said, chance * link), side, line.corners).filter(|field| field.confidence > GUESS)
        })
    });
    let loose = form.loose.iter().chain(&form.in_grid).filter_map(|line| {
        let (said, chance) = numbers::result(&line.writing)?;
        // Over the grid, a half may be a round. Any scribble may look like a part of one.
        let text = line.writing.text();
        let is_half = line.place.top > 0.0 && (text.contains('½') || text.contains("1/2"));
        let is_whole = matches!(said, Said::Whole(_)) || said == Said::Half && is_half;
        let is_plain = is_whole && !text.chars().all(|c| c.is_ascii_digit());
        of_score((said, chance * UNLABELLED), None, line.corners).filter(|_| is_plain)
    });
    let only = fields().filter(|_| fields().count() == 1).filter_map(|entry| Some(&entry.value.as_ref()?.0));
    let share = if only.clone().count() == 1 { 1.0 } else { UNLABELLED };
    let pairs = [
        in_pairs(only.chain(&form.loose).collect(), share),
        in_pairs(form.in_grid.iter().collect(), UNLABELLED),
    ];
    let marked = form.choices.iter().map(|choice| stated(choice.outcome, choice.marked, choice.corners));
    labelled.chain(loose).chain(pairs.concat()).chain(marked).collect()
}
