//! A cell or a word, in the pixels of a view.

use crate::geometry::Point;

/// The last four fields are probabilities.
#[derive(Debug, Clone, Copy, Default)]
pub struct Region {
    pub centre: Point,
    pub width: f32,
    pub height: f32,
    pub slope: f32,
    /// About 1 when all of its pixels agree that it is there.
    pub strength: f32,
    pub black: f32,
    pub running: f32,
    pub upside_down: f32,
    pub written: f32,
}

impl Region {
    /// Part of the way to another region in every respect.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let mix = |field: fn(&Self) -> f32| field(self) + (field(other) - field(self)) * share;
        Self {
            centre: self.centre.towards(other.centre, share),
            width: mix(|s| s.width),
            height: mix(|s| s.height),
            slope: mix(|s| s.slope),
            strength: mix(|s| s.strength),
            black: mix(|s| s.black),
            running: mix(|s| s.running),
            upside_down: mix(|s| s.upside_down),
            written: mix(|s| s.written),
        }
    }

    /// How far `at` lies below the line of this region's row.
    pub fn drop_to(&self, at: Point) -> f32 {
        at.y - self.centre.y - self.slope * (at.x - self.centre.x)
    }

    pub fn is_near(&self, at: Point, across: f32, down: f32) -> bool {
        (at.x - self.centre.x).abs() < across * self.width && self.drop_to(at).abs() < down * self.height
    }
}
