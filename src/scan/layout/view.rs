//! A turned and scaled window on a page, as the finder looks through it.

use crate::geometry::{Point, Quad, point};

/// The finder halves its input five times.
const GRAIN: f32 = 32.0;
/// Pixels in the largest view, which bounds the time of one pass.
const MOST_PIXELS: f32 = 1_300_000.0;

#[derive(Debug, Clone, Copy)]
pub struct View {
    /// The point of the page in the middle.
    centre: Point,
    /// The direction of the view's rows on the page, clockwise in radians.
    pub angle: f32,
    /// Pixels of the view for one of the page.
    pub zoom: f32,
    pub width: usize,
    pub height: usize,
}

fn axes(angle: f32) -> (Point, Point) {
    let (sin, cos) = angle.sin_cos();
    (point(cos, sin), point(-sin, cos))
}

impl View {
    /// The smallest view at this angle and zoom that shows all `points`.
    pub fn showing(points: &[Point], angle: f32, zoom: f32) -> Self {
        let (across, down) = axes(angle);
        let range = |axis: Point| {
            let along = points.iter().map(|p| p.dot(axis));
            along.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let ((left, right), (top, bottom)) = (range(across), range(down));
        let zoom = zoom.min((MOST_PIXELS / ((right - left) * (bottom - top)).max(1.0)).sqrt());
        let pixels = |length: f32| ((length * zoom / GRAIN).ceil().clamp(2.0, 64.0) * GRAIN) as usize;
        let centre = across * ((left + right) / 2.0) + down * ((top + bottom) / 2.0);
        Self { centre, angle, zoom, width: pixels(right - left), height: pixels(bottom - top) }
    }

    pub fn to_page(self, at: Point) -> Point {
        let (across, down) = axes(self.angle);
        let (x, y) = (at.x - self.width as f32 / 2.0, at.y - self.height as f32 / 2.0);
        self.centre + (across * x + down * y) * (1.0 / self.zoom)
    }

    pub fn area(&self) -> Quad {
        let (across, down) = axes(self.angle);
        Quad::around(
            self.centre,
            across * (self.width as f32 / self.zoom),
            down * (self.height as f32 / self.zoom),
        )
    }
}
