//! Cuts a cell out of its page. Reading and training both get their pixels here.

use image::GrayImage;

use crate::geometry::Quad;
use crate::image::{Page, halved};

pub const WIDTH: usize = 128;
/// The first reader sees the middle rows of the window, and the second all of it.
pub const HEIGHT: usize = 48;
pub const FIRST_HEIGHT: usize = 40;

/// Writing crosses the rules, so the window reaches past the cell by these shares of its height.
const BESIDE: f32 = 0.35;
const ABOVE: f32 = 0.46;

fn around(cell: &Quad) -> Quad {
    cell.grown(BESIDE * cell.height() / cell.width().max(1.0), ABOVE)
}

/// The window at twice its resolution, with `border` more pixels on each side.
pub fn patch(page: &Page, cell: &Quad, border: [usize; 2]) -> GrayImage {
    let (width, height) = (2 * WIDTH, 2 * HEIGHT);
    let area = around(cell).grown(border[0] as f32 / width as f32, border[1] as f32 / height as f32);
    page.cut(&area, (width + 2 * border[0]) as u32, (height + 2 * border[1]) as u32)
}

/// What the reader sees of a cell.
pub fn window(page: &Page, cell: &Quad) -> GrayImage {
    halved(&patch(page, cell, [0, 0]))
}

/// Another view of a cell, enlarged around writing that spans these shares of its window. Writing
/// that fills the window is seen from a little further off.
pub fn closer(page: &Page, cell: &Quad, span: Option<[f32; 2]>) -> GrayImage {
    let [first, last] = span.unwrap_or([0.0, 1.0]);
    let share = (1.5 * (last - first) + 0.35).clamp(0.62, 1.04);
    let (left, top, bottom) = match share {
        ..1.0 => (((first + last - share) / 2.0).clamp(0.0, 1.0 - share), 0.0675, 0.9475),
        _ => ((1.0 - share) / 2.0, -0.0583, 1.0417),
    };
    halved(&page.cut(
        &around(cell).part([left, left + share], [top, bottom]),
        2 * WIDTH as u32,
        2 * HEIGHT as u32,
    ))
}
