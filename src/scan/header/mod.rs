//! Finds and reads the lines of print and of handwriting around the grid. It knows no label.

mod lines;
mod plane;
mod spotter;

pub use lines::prepare;
use plane::Plane;

use super::layout::Row;
use crate::error::Result;
use crate::evidence::{ScannedCell, ScannedLine};
use crate::geometry::Point;
use crate::image::Page;
use crate::models::Models;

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
    let mut found = spotter::spot(&models.spotter, page, &plane, &plane.surroundings(page, words))?;
    found.retain(|line| !plane.is_in_grid(line.place.centre()));
    lines::read(&models.line_reader, page, found)
}
