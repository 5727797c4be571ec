//! Empties the cells after a game that hold only ink from the other side of the paper.
//!
//! The reader evens out each cell's contrast, so it cannot tell how faint a cell is beside the game.

use super::is_move;
use crate::evidence::{Evidence, ScannedCell};
use crate::geometry::{Quad, median, percentile};
use crate::image::Page;
use crate::notation::plain::is_plain_move;

/// Ink is faint below this share of the game's. Pencil is about half as dark as a pen.
const FAINT: f32 = 1.0 / 3.0;
/// So many cells show how dark the game's ink is, and whether faint writing goes on with it.
const SAMPLE: usize = 12;

/// How much of the paper's light the darkest strokes take.
fn depth(page: &Page, cell: &Quad) -> f32 {
    let greys = page.cut(&cell.grown(-0.08, -0.2), 128, 24).into_raw();
    1.0 - f32::from(percentile(greys.clone(), 1)) / f32::from(percentile(greys, 50).max(1))
}

pub fn clear(page: &Page, cells: &mut [ScannedCell]) {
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

#[cfg(test)]
mod tests {
    use image::{GrayImage, Luma};

    use super::*;
    use crate::evidence::PageScan;
    use crate::geometry::point;

    /// What is left of some cells, of which the first four are in dark ink and the others in this grey.
    fn left(texts: &str, grey: u8) -> String {
        let mut cells = PageScan::of_text(texts).cells;
        for (row, cell) in (0u8..).zip(&mut cells) {
            let middle = point(60.0, 15.0 + 30.0 * f32::from(row));
            cell.corners = Quad::around(middle, point(120.0, 0.0), point(0.0, 30.0));
        }
        let ink = |x, y| {
            Luma([if x % 20 > 3 {
                220
            } else if y < 120 {
                40
            } else {
                grey
            }])
        };
        clear(&Page::new(GrayImage::from_fn(120, 300, ink)), &mut cells);
        Vec::from_iter(cells.iter().map(|cell| cell.evidence.text())).join(" ").trim().to_owned()
    }

    #[test]
    fn faint_ink_after_a_game_stays_only_if_it_goes_on_with_moves() {
        let [ghosts, moves] = ["e4 e5 Nf3 Nc6 8 Nh8 4 Ry", "e4 e5 Nf3 Nc6 Bb5 a6 4 Nf6"];
        assert_eq!(left(ghosts, 195), "e4 e5 Nf3 Nc6");
        assert_eq!(left(ghosts, 130), ghosts);
        assert_eq!(left(moves, 195), moves);
    }
}
