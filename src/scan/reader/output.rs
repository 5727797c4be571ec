//! The network's answer for one window.

use std::sync::OnceLock;

use image::GrayImage;

use super::window::{FIRST_HEIGHT, HEIGHT, WIDTH};
use crate::error::Result;
use crate::evidence::{Evidence, FRAMES, normalise};
use crate::models::{Models, Network};

/// One of the networks, and how many rows of a window it sees.
#[derive(Clone, Copy)]
pub struct CellReader<'a>(&'a Network, usize);

impl<'a> CellReader<'a> {
    /// The quick one, which reads every cell.
    pub fn first(models: &'a Models) -> Self {
        Self(&models.reader, FIRST_HEIGHT)
    }

    /// The one for cells that the first is unsure of.
    pub fn second(models: &'a Models) -> Self {
        Self(&models.second_reader, HEIGHT)
    }

    /// The one for sheets in descriptive notation.
    pub fn descriptive(models: &'a Models) -> Self {
        Self(&models.descriptive_reader, FIRST_HEIGHT)
    }

    fn shape(self) -> [usize; 4] {
        [1, 1, self.1, WIDTH]
    }

    /// Loads the network, which a caller can do while it waits for something else.
    pub fn prepare(self) {
        // A failure comes back when the network is used.
        let _ = self.0.prepare(self.shape());
    }
}

pub struct Output {
    /// For each frame, the log probability of the blank and then of each shape.
    pub frames: Vec<Vec<f32>>,
    pub evidence: Evidence,
    /// The same after further looks, once they are taken.
    pub closely: OnceLock<Evidence>,
}

impl Output {
    pub fn at(reader: CellReader, window: &GrayImage) -> Result<Self> {
        let pixels: Vec<f32> = window
            .iter()
            .skip((HEIGHT - reader.1) / 2 * WIDTH)
            .take(reader.1 * WIDTH)
            .map(|&grey| f32::from(grey) / 255.0)
            .collect();
        let scores = reader.0.run(reader.shape(), &pixels)?;
        let frame = |at: usize| normalise(scores.as_chunks::<FRAMES>().0.iter().map(|row| row[at]).collect());
        let frames: Vec<Vec<f32>> = (0..FRAMES).map(frame).collect();
        Ok(Self { evidence: Evidence::from_scores(frames.iter()), frames, closely: OnceLock::new() })
    }

    /// The middles of the first and the last shape, as shares of the window's width.
    pub fn span(&self) -> Option<[f32; 2]> {
        let is_inked = |frame: &Vec<f32>| 1.0 - frame[0].exp() > 0.15;
        let ends = [self.frames.iter().position(is_inked)?, self.frames.iter().rposition(is_inked)?];
        Some(ends.map(|at| (at as f32 + 0.5) / FRAMES as f32))
    }
}
