//! A label, and what is written for it.

use super::labels::Label;
use crate::evidence::ScannedLine;
use crate::geometry::Rect;

pub struct Entry {
    pub label: Label,
    pub place: Rect,
    /// With the probability that it is this label's.
    pub value: Option<(ScannedLine, f32)>,
    /// Where the value is in pieces, the one that fits best. The others may be specks.
    pub main: Option<ScannedLine>,
}

impl Entry {
    /// The value, and its main piece alone.
    pub fn values(&self) -> impl Iterator<Item = (&ScannedLine, f32)> {
        let ways =
            self.value.iter().map(|(whole, link)| [(Some(whole), *link), (self.main.as_ref(), 0.8 * link)]);
        ways.flatten().filter_map(|(line, link)| Some((line?, link)))
    }
}
