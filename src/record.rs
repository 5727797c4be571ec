//! A page once it is read: its cells and their evidence, with no pixels left.

use std::f32::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::geometry::{Point, Quad};

/// A cell, or a word of the header.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Writing {
    pub corners: Quad,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The page's width and height.
    pub size: Point,
    /// In reading order, White's first.
    pub cells: Vec<Writing>,
    /// In running text a cell's place does not tell whose move it is.
    pub running: bool,
    pub header: Vec<Writing>,
    /// Doubts about the layout, and what would help.
    pub warnings: Vec<String>,
}

impl Record {
    /// A page with one word in each cell, as [`Evidence::of_text`] takes it. `_` is an empty cell.
    #[cfg(any(test, feature = "tools"))]
    pub fn of_text(written: &str) -> Self {
        let cell = |word: &str| Writing {
            corners: Quad(Default::default()),
            evidence: Evidence::of_text(word.trim_matches('_')),
        };
        Self { cells: written.split_whitespace().map(cell).collect(), ..Self::default() }
    }

    /// The quarter turns clockwise that make the writing upright.
    pub fn quarter_turns(&self) -> u8 {
        let across = self.cells.first().map(|cell| cell.corners.at(1.0, 0.5) - cell.corners.at(0.0, 0.5));
        across.map_or(0, |across| (-across.y.atan2(across.x) / FRAC_PI_2).round().rem_euclid(4.0) as u8)
    }

    /// Why the page cannot be part of a game, if it cannot.
    pub fn emptiness(&self) -> Option<&'static str> {
        if self.cells.is_empty() {
            Some("no score sheet was found in the picture")
        } else if self.cells.iter().any(|cell| looks_like_move(&cell.evidence, 0.1)) {
            None
        } else {
            Some("no moves are written on the sheet")
        }
    }
}

/// Whether the plain reading has a square or castling in it, and is at least so likely.
pub fn looks_like_move(evidence: &Evidence, sureness: f32) -> bool {
    let text: Vec<char> = evidence.text().chars().collect();
    let is_file = |c: char| matches!(c, 'a'..='h' | 'β'..='θ' | 'א'..='ח');
    let has_square = text.windows(2).any(|pair| is_file(pair[0]) && matches!(pair[1], '1'..='8'));
    (has_square || text.starts_with(&['O', '-', 'O'])) && evidence.sureness() >= sureness
}
