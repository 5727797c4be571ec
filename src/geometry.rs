//! Points and four-cornered areas, in pixels with y down.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 2]", into = "[f32; 2]")]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

pub const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Self {
        point(x, y)
    }
}

impl From<Point> for [f32; 2] {
    fn from(Point { x, y }: Point) -> Self {
        [x, y]
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// Corners clockwise from the top left of the writing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Quad(pub [Point; 4]);

impl Quad {
    /// The parallelogram with sides `across` and `down`.
    pub fn around(centre: Point, across: Point, down: Point) -> Self {
        let corner = centre - (across + down) * 0.5;
        Self([corner, corner + across, corner + across + down, corner + down])
    }

    /// The point `u` of the way across and `v` of the way down.
    pub fn at(&self, u: f32, v: f32) -> Point {
        let [a, b, c, d] = self.0;
        a.towards(b, u).towards(d.towards(c, u), v)
    }

    pub fn centre(&self) -> Point {
        self.at(0.5, 0.5)
    }

    pub fn width(&self) -> f32 {
        (self.at(1.0, 0.5) - self.at(0.0, 0.5)).length()
    }

    pub fn height(&self) -> f32 {
        (self.at(0.5, 1.0) - self.at(0.5, 0.0)).length()
    }

    /// What lies between these shares of the way across and down. They may be below 0 or above 1.
    pub fn part(&self, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Self {
        Self([self.at(left, top), self.at(right, top), self.at(right, bottom), self.at(left, bottom)])
    }

    /// Grown on every side by shares of its own width and height.
    pub fn grown(&self, u: f32, v: f32) -> Self {
        self.part([-u, 1.0 + u], [-v, 1.0 + v])
    }

    pub fn upside_down(&self) -> Self {
        let [a, b, c, d] = self.0;
        Self([c, d, a, b])
    }

    /// Whether the corners go clockwise around an area with no dent.
    pub fn is_convex(&self) -> bool {
        (0..4).all(|at| {
            let (side, next) =
                (self.0[(at + 1) % 4] - self.0[at], self.0[(at + 2) % 4] - self.0[(at + 1) % 4]);
            side.x * next.y - side.y * next.x > 0.0
        })
    }

    pub fn contains(&self, at: Point) -> bool {
        (0..4).all(|corner| {
            let (side, offset) = (self.0[(corner + 1) % 4] - self.0[corner], at - self.0[corner]);
            side.x * offset.y >= side.y * offset.x
        })
    }

    pub fn rounded(&self) -> Self {
        Self(self.0.map(|p| point(p.x.round(), p.y.round())))
    }
}

/// An area with level sides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let at = |Point { x, y }| Self { left: x, top: y, right: x, bottom: y };
        points.into_iter().map(at).reduce(|a, b| Self {
            left: a.left.min(b.left),
            top: a.top.min(b.top),
            right: a.right.max(b.right),
            bottom: a.bottom.max(b.bottom),
        })
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        point(self.left + self.right, self.top + self.bottom) * 0.5
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Point; 4] {
        let Self { left, top, right, bottom } = self;
        [point(left, top), point(right, top), point(right, bottom), point(left, bottom)]
    }

    pub fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Whether two pieces of text stand in one line.
    pub fn is_level_with(self, other: Self) -> bool {
        (self.centre().y - other.centre().y).abs() < 0.15 + 0.6 * self.height().max(other.height())
    }
}

pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

pub fn percentile(mut values: Vec<u8>, percent: usize) -> u8 {
    let at = values.len() * percent / 100;
    *values.select_nth_unstable(at).1
}
