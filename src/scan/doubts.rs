//! What may be wrong with a layout.

use rayon::prelude::*;

use super::is_move;
use crate::evidence::ScannedCell;
use crate::geometry::percentile;
use crate::image::{Page, halved};
use crate::scan::layout::{Layout, Row};

/// Writing whose edges are less steep than this is blurred. No training sheet is below 0.27, and blurred
/// copies of them were read whole down to this.
const SHARP: f32 = 0.2;

/// How much of the way from paper to ink the steepest edges go in a 32nd of the row's height.
fn sharpness(page: &Page, cell: &ScannedCell) -> f32 {
    let inner = cell.corners.grown(-0.06, -0.12);
    let height = 24;
    let width = (height as f32 * inner.width() / inner.height().max(1.0)).clamp(8.0, 240.0) as usize;
    let greys = halved(&page.cut(&inner, 2 * width as u32, 2 * height)).into_raw();
    let mut edges = Vec::new();
    for step in [1, width] {
        let steps = Vec::from_iter(
            greys
                .iter()
                .zip(&greys[step..])
                .enumerate()
                .filter(|(at, _)| (at + 1) % width > 0)
                .map(|(_, (a, b))| a.abs_diff(*b)),
        );
        edges.push(percentile(steps, 99));
    }
    let contrast = percentile(greys.clone(), 75) - percentile(greys, 1);
    // A shaken hand blurs along one way only.
    f32::from(edges[0].min(edges[1])) / f32::from(contrast.max(1))
}

fn is_blurred(page: &Page, cells: &[ScannedCell]) -> bool {
    let written = cells.iter().filter(|cell| !cell.evidence.best_shapes().is_empty()).take(40);
    let sharpness = crate::geometry::median(
        Vec::from_iter(written).into_par_iter().map(|cell| sharpness(page, cell)).collect::<Vec<_>>(),
    );
    sharpness.is_some_and(|sharpness| sharpness < SHARP)
}

/// Sentences that tell the user what would help.
pub fn doubts(page: &Page, layout: &Layout, blocks: &[Vec<Row>], cells: &[ScannedCell]) -> Vec<String> {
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
    } else if is_blurred(page, cells) {
        found.push("the picture is blurred; hold the camera still, and let it focus");
    }
    found.dedup();
    found.into_iter().map(str::to_owned).collect()
}
