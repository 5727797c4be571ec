//! A cell as the decoder gets it.

use crate::chess::Side;
use crate::evidence::Evidence;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// Its place among all cells of the sheet.
    pub index: usize,
    pub evidence: &'a Evidence,
    /// The column that it stands in, if there are columns.
    pub side: Option<Side>,
    /// A confirmed move stands in it, so it matters however empty it looks.
    pub is_pinned: bool,
}
