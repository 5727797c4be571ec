//! A coarse picture of a page's first moves. It tells a second scan of a sheet from the other player's copy.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::geometry::median;

/// The cells that are kept, and the pixels of each.
pub const CELLS: usize = 20;
pub const SIZE: [usize; 2] = [16, 5];
const PIXELS: usize = SIZE[0] * SIZE[1];
/// Fewer cells than this tell nothing.
const FEWEST: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Sketch(pub Vec<u8>);

/// With a mean of 0 and a length of 1.
fn unit(values: [f32; PIXELS]) -> [f32; PIXELS] {
    let mean = values.iter().sum::<f32>() / PIXELS as f32;
    let length = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt();
    values.map(|value| (value - mean) / length.max(1e-6))
}

impl Sketch {
    /// How each of so many cells differs from the mean one, which is the form's and the hand's in general.
    fn details(&self, count: usize) -> Vec<[f32; PIXELS]> {
        let cells =
            Vec::from_iter(self.0.as_chunks().0.iter().take(count).map(|cell| unit(cell.map(f32::from))));
        let mean = |at: usize| cells.iter().map(|cell| cell[at]).sum::<f32>() / count as f32;
        cells.iter().map(|cell| unit(std::array::from_fn(|at| cell[at] - mean(at)))).collect()
    }

    /// The median correlation of the two pages' cells, or 0 if there are too few.
    pub fn likeness(&self, other: &Self) -> f32 {
        let count = self.0.len().min(other.0.len()) / PIXELS;
        let pairs = self.details(count).into_iter().zip(other.details(count));
        median(pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum()))
            .filter(|_| count >= FEWEST)
            .unwrap_or(0.0)
    }
}

impl From<Sketch> for String {
    fn from(sketch: Sketch) -> Self {
        BASE64_STANDARD.encode(sketch.0)
    }
}

impl TryFrom<String> for Sketch {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}
