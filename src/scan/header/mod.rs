//! Finds and reads the lines of print and of handwriting around the grid. It knows no label.

mod lines;
mod plane;
mod spotter;

pub use lines::prepare;
use plane::Plane;

use super::layout::Row;
use crate::error::Result;
use crate::evidence::{LineKind, ScannedCell, ScannedLine};
use crate::geometry::Point;
use crate::image::Page;
use crate::models::Models;
use crate::notation::plain::is_plain_move;

/// Writing in the grid that is higher than this many rows is not seen whole in any one cell.
const ACROSS_ROWS: f32 = 0.7;

/// `cells` are those of `blocks`, or of running text. At `words` the finder has seen handwriting.
pub fn read(
    models: &Models,
    page: &Page,
    blocks: &[Vec<Row>],
    cells: &[ScannedCell],
    words: &[Point],
) -> Result<Vec<ScannedLine>> {
    let Some(plane) = Plane::of_table(blocks).or_else(|| Plane::of_text(cells)) else {
        return Ok(Vec::new());
    };
    let mut areas = plane.surroundings(page, words);
    let moves = cells.iter().rposition(|cell| is_plain_move(&cell.evidence)).map_or(0, |last| last + 1);
    let inked = cells[moves..].iter().filter(|cell| !cell.evidence.best_shapes().is_empty());
    let (around, after) = (areas.len(), plane.rows_of(inked));
    areas.extend(after.map(|rows| rows.grown(1.0)));
    let wanted = |(area, line): (usize, ScannedLine)| {
        let is_in_grid = plane.is_in_grid(line.place.centre());
        if area < around {
            return (!is_in_grid).then_some(line);
        }
        let is_across = line.is_ink() && line.place.height() > ACROSS_ROWS && after?.overlaps(line.place);
        (is_in_grid && is_across).then_some(ScannedLine { kind: LineKind::InGrid, ..line })
    };
    let found = spotter::spot(&models.spotter, page, &plane, &areas)?;
    lines::read(&models.line_reader, page, found.into_iter().filter_map(wanted).collect())
}
