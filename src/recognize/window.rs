//! Cuts a cell out of its page. Reading and training both get their pixels here.

use image::GrayImage;

use crate::geometry::Quad;
use crate::page::{Page, halved};

pub const WIDTH: usize = 128;
pub const HEIGHT: usize = 40;

/// Writing crosses the rules, so the window reaches past the cell by these shares of its height.
const BESIDE: f32 = 0.35;
const ABOVE: f32 = 0.3;

/// The window at twice its resolution, with `border` more pixels on each side.
pub fn patch(page: &Page, cell: &Quad, border: [usize; 2]) -> GrayImage {
    let window = cell.grown(BESIDE * cell.height() / cell.width().max(1.0), ABOVE);
    let (width, height) = (2 * WIDTH, 2 * HEIGHT);
    let area = window.grown(border[0] as f32 / width as f32, border[1] as f32 / height as f32);
    page.cut(&area, (width + 2 * border[0]) as u32, (height + 2 * border[1]) as u32)
}

/// What the reader sees of a cell.
pub fn window(page: &Page, cell: &Quad) -> GrayImage {
    halved(&patch(page, cell, [0, 0]))
}
