//! Lines that may hold a player's name, though no label was found to be theirs. Only a list can tell.

use super::form::{Form, in_reading_order};
use super::labels::{self, Meaning};
use crate::evidence::{PageScan, ScannedLine};
use crate::geometry::Rect;

/// How many lines are tried for a player, and how many rows from the label they may lie.
const MOST: usize = 6;
const NEAR: f32 = 3.0;
/// How many lines are tried for both, with no label to go by.
const MOST_UNPLACED: usize = 12;

/// In rows. Writing starts far to the right of its label, but seldom far above or below it.
fn distance(label: Rect, line: Rect) -> f32 {
    let beside = (line.left - label.right).max(0.0) / 8.0 + (label.left - line.right).max(0.0) / 3.0;
    (line.centre().y - label.centre().y).abs() + beside
}

/// What is printed after "White" (0) or "Black" with no colon. It may as well be of a title or a long label.
fn after_colour(line: &ScannedLine, side: usize) -> Option<ScannedLine> {
    let words = line.writing.words(&[]);
    let (label, count) = labels::first(&words).filter(|_| line.is_print() && line.place.top < 0.0)?;
    let is_own = label.meaning == [Meaning::White, Meaning::Black][side] && count < words.len();
    let is_name = is_own && labels::first(&words[count..]).is_none();
    is_name.then(|| line.part(label.frames.end..line.writing.len()))
}

/// The lines that may be a name, but for those at `taken` and those of an arbiter, who is on the list too.
fn free<'a>(page: &'a PageScan, form: &Form, taken: Option<Rect>) -> impl Iterator<Item = &'a ScannedLine> {
    let others = form.entries.iter().filter(|entry| entry.label.meaning == Meaning::Other);
    let others = Vec::from_iter(others.filter_map(|entry| Some(entry.values().last()?.0.place)).chain(taken));
    page.lines.iter().filter(move |line| {
        let middle = Rect::around([line.place.centre()]).unwrap_or(line.place);
        line.writing.may_be_name()
            // A listed player may be called White.
            && (!line.is_print() || labels::spot(&line.writing).is_empty())
            && !others.iter().any(|place| place.overlaps(middle))
    })
}

/// The last lines over the grid, in reading order.
pub fn unplaced(page: &PageScan, form: &Form) -> Vec<ScannedLine> {
    let mut lines = Vec::from_iter(free(page, form, None).filter(|line| line.place.top < 0.0).cloned());
    in_reading_order(&mut lines, |line| line.place);
    lines.split_off(lines.len().saturating_sub(MOST_UNPLACED))
}

/// For White (0) or Black, the nearest first. `taken` has the places of the lines that are read as their names.
/// A player's own line is tried too, since it may have been read with a speck or a label beside it.
/// If that `is_filled` with a name, no line elsewhere is.
pub fn of(
    page: &PageScan,
    form: &Form,
    taken: [Option<Rect>; 2],
    side: usize,
    is_filled: bool,
) -> Vec<ScannedLine> {
    let labels = form.players().0.map(|entry| Some(entry?.place));
    let away = |line: Rect| match (labels[side], labels[1 - side].or(taken[1 - side])) {
        (Some(label), other) => {
            Some(distance(label, line)).filter(|own| other.is_none_or(|other| *own < distance(other, line)))
        }
        (None, Some(other)) => {
            let step = line.centre() - other.centre();
            let is_later = if line.is_level_with(other) { step.x > 0.0 } else { step.y > 0.0 };
            (is_later == (side == 1)).then_some(step.y.abs() / 2.0)
        }
        (None, None) => None,
    };
    let mut near =
        Vec::from_iter(free(page, form, taken[1 - side]).filter_map(|line| Some((away(line.place)?, line))));
    near.retain(|(away, line)| {
        *away < NEAR && !(line.is_print() && labels.iter().flatten().any(|it| it.overlaps(line.place)))
    });
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let typed = page.lines.iter().filter_map(|line| after_colour(line, side));
    let lines = typed.chain(near.into_iter().map(|(_, line)| line.clone())).take(MOST);
    lines.filter(|line| !is_filled || taken[side].is_some_and(|own| own.overlaps(line.place))).collect()
}
