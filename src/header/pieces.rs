//! Joins what the spotter gives as two lines and is one label or one value, and parts a line that is two.

use super::entry::Entry;
use super::labels::Meaning;
use crate::evidence::{ScannedLine, Word};
use crate::geometry::Rect;

/// How far it is believed that a line is parted in the right place.
const PARTED: f32 = 0.8;

/// `join` gives two as one, if they are. Its first is an earlier one.
pub fn joined<T>(pieces: Vec<T>, join: impl Fn(&T, &T) -> Option<T>) -> Vec<T> {
    let mut whole: Vec<T> = Vec::new();
    for mut piece in pieces {
        while let Some((both, at)) = whole.iter().zip(0..).find_map(|(it, at)| Some((join(it, &piece)?, at)))
        {
            whole.remove(at);
            piece = both;
        }
        whole.push(piece);
    }
    whole
}

/// Whether they are level, with no more between them than so many times their height.
pub fn run_on(a: Rect, b: Rect, gap: f32) -> bool {
    a.is_level_with(b) && a.grown(gap * a.height().min(b.height())).overlaps(b)
}

/// Neat or typed writing may be taken for print in one part and for handwriting in the other.
pub fn whole_values(values: Vec<ScannedLine>) -> Vec<ScannedLine> {
    joined(values, |a, b| {
        let kind = [a, b].into_iter().find(|line| line.is_ink())?.kind.clone();
        let is_alike = (a.place.height() / b.place.height()).ln().abs() < 0.35;
        let (left, right) = if a.place.left < b.place.left { (a, b) } else { (b, a) };
        let drop = (a.place.centre().y - b.place.centre().y).abs() / a.place.height();
        let is_cut = a.is_print() != b.is_print() || a.place.overlaps(b.place) && drop < 0.25;
        (is_cut && is_alike && run_on(a.place, b.place, 0.7)).then(|| {
            let is_within = right.place.right <= left.place.right;
            ScannedLine { kind, ..if is_within { left.clone() } else { left.clone().spliced(right) } }
        })
    })
}

/// The two names may run into each other under or over their labels, which leaves one label with nothing.
pub fn part_names(entries: &mut [Entry]) {
    let is_player =
        |entry: &&mut Entry| [Meaning::White, Meaning::Black, Meaning::Name].contains(&entry.label.meaning);
    let [left, right] = &mut Vec::from_iter(entries.iter_mut().filter(is_player))[..] else { return };
    let ((Some((line, link)), None) | (None, Some((line, link)))) = (left.value.clone(), right.value.clone())
    else {
        return;
    };
    let spans = line.place.left < left.place.right && line.place.right > right.place.right;
    let halves =
        |word: &Word| [0..word.frames.start, word.frames.start..line.writing.len()].map(|it| line.part(it));
    // The second starts about as far before its label as the first does.
    let start = right.place.left - (left.place.left - line.place.left).max(0.0);
    let off = |[_, second]: &[ScannedLine; 2]| (second.place.left - start).abs();
    let parts = line.writing.words(&[]).iter().skip(1).map(halves).min_by(|a, b| off(a).total_cmp(&off(b)));
    if let Some(parts) = parts.filter(|_| spans && left.place.is_level_with(right.place)) {
        [left.value, right.value] = parts.map(|part| Some((part, link * PARTED)));
    }
}
