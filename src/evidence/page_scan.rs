//! A page once it is read: its cells and their evidence, with no pixels left.

use std::f32::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use super::sketch::Sketch;
use super::{Evidence, ScannedLine};
use crate::geometry::{Point, Quad};
use crate::models::fingerprint;

/// A cell, or a word of the header.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScannedCell {
    pub corners: Quad,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PageScan {
    /// The id of the networks that read it. It is empty for a page of format 1.
    #[serde(default)]
    pub reader: String,
    /// The page's width and height.
    pub size: Point,
    /// In reading order, White's first.
    pub cells: Vec<ScannedCell>,
    /// In running text a cell's place does not tell whose move it is.
    pub running: bool,
    /// What is printed and written around the grid.
    #[serde(default)]
    pub lines: Vec<ScannedLine>,
    /// A page that was stored with no lines has its handwritten words, read as cells.
    pub header: Vec<ScannedCell>,
    #[serde(default)]
    pub sketch: Sketch,
    /// Doubts about the layout, and what would help.
    pub warnings: Vec<String>,
}

impl PageScan {
    /// A page with one word in each cell, as [`Evidence::of_text`] takes it. `_` is an empty cell.
    #[cfg(any(test, feature = "tools"))]
    pub fn of_text(written: &str) -> Self {
        use crate::geometry::point;
        let cell = |(index, word): (usize, &str)| {
            let centre = point(50.0 + 100.0 * (index % 2) as f32, 10.0 + 20.0 * (index / 2) as f32);
            let corners = Quad::around(centre, point(100.0, 0.0), point(0.0, 20.0));
            ScannedCell { corners, evidence: Evidence::of_text(word.trim_matches('_')) }
        };
        Self { cells: written.split_whitespace().enumerate().map(cell).collect(), ..Self::default() }
    }

    /// Takes the pixels of a larger picture, of this size, in which its own start at `corner`.
    pub fn place(&mut self, corner: Point, size: Point) {
        let quads = self.cells.iter_mut().map(|cell| &mut cell.corners);
        let quads = quads.chain(self.lines.iter_mut().map(|line| &mut line.corners));
        quads.for_each(|quad| quad.0 = quad.0.map(|at| at + corner));
        self.size = size;
    }

    /// The quarter turns clockwise that make the writing upright.
    pub fn quarter_turns(&self) -> u8 {
        let across = self.cells.first().map(|cell| cell.corners.at(1.0, 0.5) - cell.corners.at(0.0, 0.5));
        across.map_or(0, |across| (-across.y.atan2(across.x) / FRAC_PI_2).round().rem_euclid(4.0) as u8)
    }

    /// Changes whenever the cells or their evidence do. It is empty if no reader is recorded.
    pub fn digest(&self) -> String {
        let cells = serde_json::to_vec(&self.cells).ok().filter(|_| !self.reader.is_empty());
        cells.map(|cells| fingerprint(&cells)).unwrap_or_default()
    }
}
