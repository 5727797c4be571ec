//! Adapts to a writer: a shape is likelier where the ink resembles this hand's sure examples of it.
//!
//! The constants were chosen on the English `dev` sheets.

use std::sync::Arc;

use super::output::{Frame, Output};
use crate::evidence::normalise;

/// The probability from which a shape serves as an example.
const SURE: f32 = 0.8;
/// The cosine between features that says nothing either way, and the step that counts for a factor of e.
const NEUTRAL: f32 = 0.35;
const STEP: f32 = 0.1;
/// How much the examples count beside the network.
const WEIGHT: f32 = 0.8;
/// With fewer examples than this, their mean is no guide to the hand.
const FEWEST: usize = 12;

struct Example {
    cell: usize,
    class: usize,
    direction: Vec<f32>,
}

#[derive(Default)]
pub struct Hand {
    /// The mean features of this hand's ink.
    mean: Vec<f32>,
    examples: Vec<Example>,
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

impl Hand {
    pub fn of(outputs: &[Arc<Output>]) -> Self {
        let inked: Vec<&Frame> =
            outputs.iter().flat_map(|output| &output.frames).filter(|frame| frame.inked() > 0.2).collect();
        let mean = |at: usize| inked.iter().map(|frame| frame.features[at]).sum::<f32>() / inked.len() as f32;
        let mean = (0..inked.first().map_or(0, |frame| frame.features.len())).map(mean).collect();
        let mut hand = Self { mean, examples: Vec::new() };
        for (cell, output) in outputs.iter().enumerate() {
            let mut previous = None;
            for frame in &output.frames {
                let sure = frame.scores.iter().position(|&score| score > SURE.ln());
                if let Some(class) = sure.filter(|&class| class > 0 && sure != previous) {
                    hand.examples.push(Example { cell, class, direction: hand.direction(frame) });
                }
                previous = sure;
            }
        }
        hand
    }

    fn direction(&self, frame: &Frame) -> Vec<f32> {
        let centred: Vec<f32> = frame.features.iter().zip(&self.mean).map(|(own, mean)| own - mean).collect();
        let length = dot(&centred, &centred).sqrt().max(1e-6);
        centred.iter().map(|value| value / length).collect()
    }

    /// Whether a frame holds a shape at all is left to the network.
    fn adapted(&self, frame: &Frame, cell: usize) -> Vec<f32> {
        if frame.inked() < 0.01 {
            return frame.scores.clone();
        }
        let (direction, mut votes) = (self.direction(frame), vec![(0.5f32, 1.0f32); frame.scores.len()]);
        for example in self.examples.iter().filter(|example| example.cell != cell) {
            let (sum, count) = &mut votes[example.class];
            *sum += ((dot(&direction, &example.direction) - NEUTRAL) / STEP).exp();
            *count += 1.0;
        }
        let shift =
            |(score, (sum, count)): (&f32, (f32, f32))| score + WEIGHT * (sum / count.sqrt()).ln().max(-1.0);
        let shapes = normalise(frame.scores.iter().zip(votes).skip(1).map(shift).collect());
        let inked = frame.inked().ln();
        std::iter::once(frame.scores[0]).chain(shapes.into_iter().map(|score| score + inked)).collect()
    }

    /// Each frame's log probabilities, for the cell that has this place among those of [`Self::of`].
    pub fn reads(&self, output: &Output, cell: usize) -> Vec<Vec<f32>> {
        let scores = |frame: &Frame| {
            if self.examples.len() < FEWEST { frame.scores.clone() } else { self.adapted(frame, cell) }
        };
        output.frames.iter().map(scores).collect()
    }
}
