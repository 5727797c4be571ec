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

/// The lines in some areas that `wanted` keeps.
fn read(
    models: &Models,
    page: &Page,
    plane: &Plane,
    areas: &[Rect],
    wanted: impl Fn(ScannedLine) -> Option<ScannedLine>,
) -> Result<Vec<ScannedLine>> {
    let found = spotter::spot(&models.spotter, page, plane, areas)?;
    lines::read(&models.line_reader, page, found.into_iter().filter_map(wanted).collect())
}

/// Those outside the grid. At `words` the finder has seen handwriting.
pub fn around(models: &Models, page: &Page, plane: &Plane, words: &[Point]) -> Result<Vec<ScannedLine>> {
    let is_outside = |line: &ScannedLine| !plane.is_in_grid(line.place.centre());
    let mut lines =
        read(models, page, plane, &plane.surroundings(page, words), |line| Some(line).filter(is_outside))?;
    level::header(plane, &mut lines);
    Ok(lines)
}

/// Those that are written across the rows after the last move.
pub fn after(models: &Models, page: &Page, plane: &Plane, cells: &[ScannedCell]) -> Result<Vec<ScannedLine>> {
    let moves = cells.iter().rposition(|cell| is_plain_move(&cell.evidence)).map_or(0, |last| last + 1);
    let inked = cells[moves..].iter().filter(|cell| !cell.evidence.best_shapes().is_empty());
    let Some(rows) = plane.rows_of(inked) else { return Ok(Vec::new()) };
    read(models, page, plane, &[Rect { right: plane.size.x.max(rows.right), ..rows }.grown(1.0)], |line| {
        let is_across = line.is_ink() && line.place.height() > ACROSS_ROWS && rows.overlaps(line.place);
        let is_in_grid = plane.is_in_grid(line.place.centre());
        (is_in_grid && is_across).then_some(ScannedLine { kind: LineKind::InGrid, ..line })
    })
}
