//! Empties the cells after a game that hold only ink from the other side of the paper.
//!
//! The reader evens out each cell's contrast, so it cannot tell how faint a cell is beside the game.

use crate::evidence::{Evidence, ScannedCell};
use crate::geometry::{Quad, median};
use crate::image::Page;
use crate::notation::looks_like_move;
use crate::notation::plain::is_plain_move;

/// Ink is faint below this share of the game's. Pencil is about half as dark as a pen.
const FAINT: f32 = 1.0 / 3.0;
/// So many cells show how dark the game's ink is, and whether faint writing goes on with it.
const SAMPLE: usize = 12;

/// How much of the paper's light the darkest strokes take.
fn depth(page: &Page, cell: &Quad) -> f32 {
    let mut greys = page.cut(&cell.grown(-0.08, -0.2), 128, 24).into_raw();
    greys.sort_unstable();
    1.0 - f32::from(greys[greys.len() / 100]) / f32::from(greys[greys.len() / 2].max(1))
}

pub fn clear(page: &Page, cells: &mut [ScannedCell]) {
    let is_move = |cell: &ScannedCell| looks_like_move(&cell.evidence, 0.0);
    let first = cells.iter().filter(|cell| is_move(cell)).take(SAMPLE);
    let Some(usual) = median(first.map(|cell| depth(page, &cell.corners))) else { return };
    let is_faint = |cell: &ScannedCell| depth(page, &cell.corners) < FAINT * usual;
    let end = cells.iter().rposition(|cell| is_move(cell) && !is_faint(cell)).map_or(0, |last| last + 1);
    let ghosts =
        (end..cells.len()).filter(|&at| !cells[at].evidence.text().is_empty() && is_faint(&cells[at]));
    let ghosts = Vec::from_iter(ghosts);
    // A pen that runs dry still writes moves, and from the very next cell on.
    let next = &ghosts[..ghosts.len().min(SAMPLE)];
    let goes_on = next.first().is_some_and(|&at| at < end + 2)
        && 3 * next.iter().filter(|&&at| is_plain_move(&cells[at].evidence)).count() >= next.len();
    ghosts.into_iter().filter(|_| !goes_on).for_each(|at| cells[at].evidence = Evidence::default());
}
