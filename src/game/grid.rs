//! A grid that a person lays over a page.

use imageproc::geometric_transformations::Projection;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::geometry::{Point, Quad, point};

/// A block of the grid, as the user has laid it over the page.
#[derive(Deserialize)]
pub struct Block {
    corners: Quad,
    rows: usize,
    /// The share of its width that lies between White's and Black's column.
    gap: f32,
}

impl Block {
    /// Its cells, on a page of this size.
    pub fn cells(&self, size: Point) -> Result<Vec<Quad>> {
        let corners = self.corners.0.map(|corner| (corner.x, corner.y));
        let square = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        let is_near = self.corners.0.iter().all(|corner| corner.length() < 3.0 * size.length());
        let is_sound = is_near
            && self.corners.is_convex()
            && (1..=100).contains(&self.rows)
            && (0.0..0.8).contains(&self.gap);
        let projection = Projection::from_control_points(square, corners).filter(|_| is_sound);
        let projection = projection
            .ok_or_else(|| Error::input("A block needs four corners in order, and 1 to 100 rows."))?;
        let width = (1.0 - self.gap) / 2.0;
        let cell = |index: usize| {
            let (left, row) = ((index % 2) as f32 * (1.0 - width), (index / 2) as f32);
            Quad(
                square
                    .map(|(u, v)| projection * (left + u * width, (row + v) / self.rows as f32))
                    .map(|(x, y)| point(x, y)),
            )
        };
        Ok((0..2 * self.rows).map(|index| cell(index).rounded()).collect())
    }
}
