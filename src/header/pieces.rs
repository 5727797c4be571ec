//! Joins what the spotter gives as two lines, and is one label or one value.

use crate::evidence::ScannedLine;
use crate::geometry::Rect;

/// `join` gives two as one, if they are. Its first is an earlier one.
pub fn joined<T>(pieces: Vec<T>, join: impl Fn(&T, &T) -> Option<T>) -> Vec<T> {
    let mut whole: Vec<T> = Vec::new();
    for piece in pieces {
        match whole.iter_mut().find_map(|earlier| Some((join(earlier, &piece)?, earlier))) {
            Some((both, earlier)) => *earlier = both,
            None => whole.push(piece),
        }
    }
    whole
}

/// Whether they are level, with no more between them than between two words.
pub fn run_on(a: Rect, b: Rect) -> bool {
    a.is_level_with(b) && a.grown(0.7 * a.height().min(b.height())).overlaps(b)
}

/// Neat or typed writing may be taken for print in one part and for handwriting in the other.
pub fn whole_values(values: Vec<ScannedLine>) -> Vec<ScannedLine> {
    joined(values, |a, b| {
        let kind = [a, b].into_iter().find(|line| line.is_ink())?.kind.clone();
        let is_alike = (a.place.height() / b.place.height()).ln().abs() < 0.35;
        let (left, right) = if a.place.left < b.place.left { (a, b) } else { (b, a) };
        (a.is_print() != b.is_print() && is_alike && run_on(a.place, b.place)).then(|| {
            let is_within = right.place.right <= left.place.right;
            ScannedLine { kind, ..if is_within { left.clone() } else { left.clone().spliced(right) } }
        })
    })
}
