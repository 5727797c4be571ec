//! What the networks that look for things on a page are shown of it.

use crate::geometry::Quad;
use crate::image::Page;

/// How much darker each pixel of an area is than its surroundings, as in training. Off the page there is no ink.
pub fn ink(page: &Page, area: &Quad, width: usize, height: usize) -> Vec<f32> {
    let grey = page.cut(area, width as u32, height as u32);
    let around = imageproc::filter::box_filter(&grey, 12, 12);
    let mut ink = Vec::with_capacity(grey.len());
    for (y, (row, around)) in grey.chunks(width).zip(around.chunks(width)).enumerate() {
        let [left, right] = [0.0, 1.0].map(|u| area.at(u, (y as f32 + 0.5) / height as f32));
        let step = (right - left) * (1.0 / width as f32);
        ink.extend(row.iter().zip(around).enumerate().map(|(x, (&grey, &around))| {
            let darker = (f32::from(around) - f32::from(grey)) / (f32::from(around) + 16.0);
            let on_page = page.contains(left + step * (x as f32 + 0.5));
            if on_page { 3.0 * darker / (darker.abs() + 0.2) } else { 0.0 }
        }));
    }
    ink
}
