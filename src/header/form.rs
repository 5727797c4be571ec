//! A page's labels, each with its writing, and what is left over.

use super::assignment::assign;
use super::choices::{self, Choice};
use super::entry::Entry;
use super::labels::{self, Label, Meaning};
use super::pieces::{joined, part_names, run_on, whole_values};
use crate::chess::Side;
use crate::evidence::{LineKind, PageScan, ScannedLine};
use crate::geometry::Rect;

pub struct Form {
    /// In reading order.
    pub entries: Vec<Entry>,
    pub choices: Vec<Choice>,
    /// Handwriting that has no label, in reading order, and print that is none.
    pub loose: Vec<ScannedLine>,
    pub prose: Vec<ScannedLine>,
    pub in_grid: Vec<ScannedLine>,
}

pub fn in_reading_order<T>(items: &mut [T], place: impl Fn(&T) -> Rect) {
    items.sort_by(|a, b| place(a).centre().y.total_cmp(&place(b).centre().y));
    for line in items.chunk_by_mut(|a, b| place(a).is_level_with(place(b))) {
        line.sort_by(|a, b| place(a).left.total_cmp(&place(b).left));
    }
}

/// The order of the two players' labels. Side by side the left one is first, though curled paper has it lower.
fn onward(entry: &Entry) -> f32 {
    entry.place.centre().y + entry.place.left / 8.0
}

/// Takes out what heads the columns of moves: print that stands right on them is no value, and "White"
/// and "Black" are no labels there.
fn drop_captions(entries: &mut Vec<Entry>, values: &mut Vec<ScannedLine>, page: &PageScan) {
    values.retain(|line| !(line.is_print() && (-0.25..0.5).contains(&line.place.bottom)));
    let column = page.cells.first().map_or(0.0, |cell| cell.corners.width() / cell.corners.height());
    let is_low = |entry: &Entry| entry.label.side.is_some() && (-1.5..0.5).contains(&entry.place.bottom);
    let low = Vec::from_iter(entries.iter().filter(|it| is_low(it)).map(|it| (it.label.meaning, it.place)));
    // It has the other colour in the next column, or its own again over another block.
    let has_partner = |own: &Entry| {
        low.iter().any(|(meaning, other)| {
            let apart = (other.centre().x - own.place.centre().x).abs() / column;
            other.is_level_with(own.place) && apart > 0.5 && (apart < 1.7 || *meaning == own.label.meaning)
        })
    };
    entries.retain(|entry| !(is_low(entry) && has_partner(entry)));
}

/// A label may have its translation right under it, or be cut between two of its words.
fn whole_labels(entries: Vec<Entry>) -> Vec<Entry> {
    joined(entries, |a, b| {
        let is_translated = a.label.meaning == b.label.meaning
            && a.label.language != b.label.language
            && a.place.grown(b.place.height()).overlaps(b.place);
        let label = labels::together(&a.label, &b.label)
            .filter(|_| is_translated || run_on(a.place, b.place, 1.2))?;
        let place = Rect::around([a.place.corners(), b.place.corners()].concat())?;
        Some(Entry { label, place, value: None, main: None })
    })
}

impl Form {
    pub fn of(page: &PageScan) -> Self {
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        let (mut in_grid, around): (Vec<_>, Vec<_>) =
            page.lines.iter().cloned().partition(|line| line.kind == LineKind::InGrid);
        in_reading_order(&mut in_grid, |line| line.place);
        for line in &around {
            let mut labels = labels::spot(&line.writing);
            // A handwritten "Black" with no colon is a name.
            labels.retain(|label| {
                line.is_print() || line.part(label.frames.clone()).writing.text().ends_with(':')
            });
            // What follows a label in its own line may be its value.
            let starts = labels.iter().map(|label| label.frames.start).skip(1).chain([line.writing.len()]);
            let rests = labels.iter().zip(starts).map(|(label, next)| line.part(label.frames.end..next));
            // Handwriting that runs up to the next label is spotted as one line with it.
            let before =
                labels.first().filter(|_| line.is_ink()).map(|label| line.part(0..label.frames.start));
            values.extend(
                rests.chain(before).filter(|rest| rest.writing.text().contains(char::is_alphanumeric)),
            );
            values.extend(labels.is_empty().then(|| line.clone()));
            let entry = |label: Label| Entry {
                place: line.part(label.frames.clone()).place,
                label,
                value: None,
                main: None,
            };
            entries.extend(labels.into_iter().map(entry));
        }
        let choices = choices::all(page, &entries);
        let is_choice = |place: Rect| choices.iter().any(|choice| choice.place.overlaps(place));
        entries.retain(|entry| !is_choice(entry.place) && !choices::is_outcome(entry.label.meaning));
        values.retain(|line| !(line.is_print() && is_choice(line.place)));
        let mut values = whole_values(values);
        drop_captions(&mut entries, &mut values, page);
        let mut entries = whole_labels(entries);
        in_reading_order(&mut entries, |entry| entry.place);
        in_reading_order(&mut values, |line| line.place);
        let (prose, loose) = assign(&mut entries, values).into_iter().partition(ScannedLine::is_print);
        part_names(&mut entries);
        Self { entries, choices, loose, prose, in_grid }
    }

    /// The entries that name White and Black, and whether their colours are known.
    pub fn players(&self) -> ([Option<&Entry>; 2], bool) {
        let with = |meanings: &'static [Meaning]| {
            self.entries.iter().filter(|it| meanings.contains(&it.label.meaning))
        };
        let mut names = Vec::from_iter(with(&[Meaning::Name, Meaning::Opponent]));
        names.sort_by(|a, b| onward(a).total_cmp(&onward(b)));
        // A word of an address may have been taken for a label, or a caption of the grid.
        let worth = |Entry { value, place, .. }: &Entry| {
            value.as_ref().map_or(0.0, |(_, link)| link * if place.bottom > -0.5 { 0.7 } else { 1.0 })
        };
        let coloured = [&[Meaning::White], &[Meaning::Black]]
            .map(|side| with(side).rev().max_by(|a, b| worth(a).total_cmp(&worth(b))));
        let is_filled =
            |entries: &[Option<&Entry>]| entries.iter().flatten().any(|entry| entry.value.is_some());
        match names[..] {
            [first, second, ..] if !is_filled(&coloured) => {
                ([Some(first), Some(second)], names.iter().all(|it| it.label.meaning == Meaning::Name))
            }
            _ => (coloured, true),
        }
    }

    /// Whose rating or score an entry is: the player's whose name is nearest, or else White's first.
    pub fn side_of(&self, entry: &Entry) -> Option<Side> {
        let mut alike =
            Vec::from_iter(self.entries.iter().filter(|it| it.label.meaning == entry.label.meaning));
        alike.sort_by(|a, b| onward(a).total_cmp(&onward(b)));
        let distance = |player: &Entry| {
            let (across, down) = (entry.place.left - player.place.left, entry.place.top - player.place.top);
            across.max(-3.0 * across) / 8.0 + down.max(-2.0 * down)
        };
        let is_white = match (entry.label.side, &alike[..], self.players().0) {
            (Some(side), ..) => return Some(side),
            (_, [first, _], [Some(white), Some(black)]) => {
                std::ptr::eq(*first, entry) == (onward(white) < onward(black))
            }
            (_, [first, _], _) => std::ptr::eq(*first, entry),
            (_, _, [Some(white), Some(black)]) => distance(white) < distance(black),
            _ => return None,
        };
        Some(if is_white { Side::White } else { Side::Black })
    }
}
