//! Finds and reads the lines of print and of handwriting around the grid. It knows no label.

mod level;
mod lines;
mod plane;
mod spotter;

pub use lines::prepare;
pub use plane::Plane;

use crate::error::Result;
use crate::evidence::{LineKind, ScannedCell, ScannedLine};
use crate::geometry::{Point, Rect};
use crate::image::Page;
use crate::models::Models;
use crate::notation::plain::is_plain_move;

/// Writing in the grid that is higher than this many rows is not seen whole in any one cell.
const ACROSS_ROWS: f32 = 0.7;

/// Each line once. A panel has those that are level with a grid of this height, where a band is cut off.
fn whole(mut in_bands: Vec<ScannedLine>, mut in_panels: Vec<ScannedLine>, height: f32) -> Vec<ScannedLine> {
    in_panels.retain(|line| (0.0..height).contains(&line.place.centre().y));
    in_bands.retain(|line| !in_panels.iter().any(|own| own.corners.contains(line.corners.centre())));
    [in_bands, in_panels].concat()
}

/// Those outside the grid. At `words` the finder has seen handwriting.
pub fn around(models: &Models, page: &Page, plane: &Plane, words: &[Point]) -> Result<Vec<ScannedLine>> {
    let spot = |areas: &[Rect]| spotter::spot(&models.spotter, page, plane, areas);
    let [bands, panels] = plane.surroundings(page, words, &[]);
    let mut in_bands = spot(&bands)?;
    let written = Vec::from_iter(in_bands.iter().filter(|line| line.is_ink()).map(|line| line.place));
    let [wider, _] = plane.surroundings(page, words, &written);
    if wider != bands {
        in_bands = spot(&wider)?;
    }
    let mut found = whole(in_bands, spot(&panels)?, plane.size.y);
    found.retain(|line| !plane.is_in_grid(line.place.centre()));
    let mut lines = lines::read(&models.line_reader, page, found)?;
    level::header(plane, &mut lines);
    Ok(lines)
}

/// Those that are written across the rows after the last move.
pub fn after(models: &Models, page: &Page, plane: &Plane, cells: &[ScannedCell]) -> Result<Vec<ScannedLine>> {
    let moves = cells.iter().rposition(|cell| is_plain_move(&cell.evidence)).map_or(0, |last| last + 1);
    let inked = cells[moves..].iter().filter(|cell| !cell.evidence.best_shapes().is_empty());
    let Some(rows) = plane.rows_of(inked) else { return Ok(Vec::new()) };
    let area = Rect { right: plane.size.x.max(rows.right), ..rows }.grown(1.0);
    let found = spotter::spot(&models.spotter, page, plane, &[area])?.into_iter().filter_map(|line| {
        let is_across = line.is_ink() && line.place.height() > ACROSS_ROWS && rows.overlaps(line.place);
        let is_in_grid = plane.is_in_grid(line.place.centre());
        (is_in_grid && is_across).then_some(ScannedLine { kind: LineKind::InGrid, ..line })
    });
    lines::read(&models.line_reader, page, found.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::header::tests::page;

    #[test]
    fn a_line_that_a_band_and_a_panel_both_show_is_kept_once() {
        let (bands, panels) = ("20,-1 Event; 20,0.6 ~Ann", "20,-1 Event; 20,0.7 ~Ann Ames; 20,9 Round");
        let lines = whole(page(bands).lines, page(panels).lines, 30.0);
        assert_eq!(Vec::from_iter(lines.iter().map(|it| it.writing.text())), ["Event", "Ann Ames", "Round"]);
    }
}
