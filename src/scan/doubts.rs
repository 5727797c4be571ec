//! What may be wrong with a layout.

use crate::evidence::ScannedCell;
use crate::image::Page;
use crate::notation::looks_like_move;
use crate::scan::layout::{Layout, Row};

/// Sentences that tell the user what would help.
pub fn doubts(page: &Page, layout: &Layout, blocks: &[Vec<Row>], cells: &[ScannedCell]) -> Vec<String> {
    let is_move = |cell: &ScannedCell| looks_like_move(&cell.evidence, 0.0);
    let mut found = Vec::new();
    let mut rest = cells;
    for rows in blocks {
        let (own, later) = rest.split_at(2 * rows.len());
        rest = later;
        let is_cut = |cell: &ScannedCell| is_move(cell) && !page.contains(cell.corners.at(0.5, 1.15));
        if own.iter().rev().take(2).any(is_cut) {
            found.push("the bottom rows may be cut off; take a picture of the whole sheet");
        }
    }
    let is_cut = |cell: &&ScannedCell| [0.2, 0.8].iter().any(|&u| !page.contains(cell.corners.at(u, 0.5)));
    let written = cells.iter().rposition(is_move).map_or(0, |last| last + 1);
    if cells[..written].iter().filter(is_cut).count() > 2 {
        found.push("a column is cut off at the side; take a picture of the whole sheet");
    } else if layout.lone_column {
        found.push("a column of writing has no partner; check that the whole sheet is in the picture");
    }
    let areas = blocks.iter().flatten().flatten().take(written);
    if areas.filter(|area| !area.seen).count() * 8 > written.max(16) {
        found.push("many cells were hard to find; lay the sheet flat and light it evenly");
    }
    if crate::geometry::median(cells.iter().map(|cell| cell.corners.height())).is_some_and(|row| row < 14.0) {
        found.push("the writing is very small in the picture; move closer or send the original file");
    }
    found.dedup();
    found.into_iter().map(str::to_owned).collect()
}
