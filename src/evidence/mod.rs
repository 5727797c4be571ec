//! What the reader saw in a cell: for each frame from left to right, how likely each shape is.
//!
//! This is all that decoding needs of a cell, so it is what a workspace keeps.

pub mod alphabet;
pub mod letters;
mod line;
mod page_scan;
pub mod sketch;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use alphabet::{BLANK, Shape};
pub use line::{LineKind, MARGIN as LINE_MARGIN, MOST_COST as MOST_LETTER_COST, ScannedLine, Word, Writing};
pub use page_scan::{PageScan, ScannedCell};

/// The frames of a cell, before runs of blank ones are merged.
pub const FRAMES: usize = 32;
/// A shape's cost is minus its log probability, in steps of one in this many.
const STEPS: f32 = 16.0;
/// Shapes that cost more than this, or rank below `MOST_SHAPES`, are not kept.
const MOST_COST: f32 = 11.0;
const MOST_SHAPES: usize = 12;

/// Turns scores into log probabilities.
pub fn normalise(mut scores: Vec<f32>) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let likely = scores.iter().filter(|&&score| score > top - 14.0);
    let total = top + likely.map(|score| (score - top).exp()).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
    scores
}

/// A frame's likely shapes with their costs, the likeliest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame(Vec<(Shape, u8)>);

impl Frame {
    pub fn log_chances(&self) -> impl Iterator<Item = (Shape, f32)> {
        self.0.iter().map(|&(shape, cost)| (shape, -f32::from(cost) / STEPS))
    }

    fn chance(&self, wanted: Shape) -> f32 {
        self.log_chances().find(|(shape, _)| *shape == wanted).map_or(-MOST_COST - 1.0, |found| found.1).exp()
    }

    fn best(&self) -> Shape {
        self.0[0].0
    }

    fn is_surely_blank(&self) -> bool {
        self.best() == BLANK && self.log_chances().nth(1).is_none_or(|(_, next)| next < -7.5)
    }
}

/// No frames at all means an empty cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Evidence(Vec<Frame>);

impl Evidence {
    /// From each frame's log probabilities of all shapes.
    pub fn from_scores<Scores: AsRef<[f32]>>(frames: impl Iterator<Item = Scores>) -> Self {
        let frame = |scores: Scores| {
            let likely = Shape::all().zip(scores.as_ref()).filter(|(_, score)| **score > -MOST_COST);
            let mut shapes: Vec<_> =
                likely.map(|(shape, score)| (shape, (-score * STEPS).round() as u8)).collect();
            shapes.sort_by_key(|&(_, cost)| cost);
            shapes.truncate(MOST_SHAPES);
            Frame(shapes)
        };
        let mut frames: Vec<Frame> = frames.map(frame).filter(|frame| !frame.0.is_empty()).collect();
        frames.dedup_by(|a, b| a.is_surely_blank() && b.is_surely_blank());
        while frames.len() > FRAMES {
            let is_blanker =
                |&a: &usize, &b: &usize| frames[a].chance(BLANK).total_cmp(&frames[b].chance(BLANK));
            frames.remove((0..frames.len()).max_by(is_blanker).unwrap_or(0));
        }
        Self(frames)
    }

    /// Evidence as a good reader would give it. `[ab]` is a shape that could be either, the first
    /// a little more likely.
    #[cfg(any(test, feature = "tools"))]
    pub fn of_text(text: &str) -> Self {
        let frame = |options: &[Shape]| {
            let score =
                |shape| options.iter().position(|&o| o == shape).map_or(0.0, |rank| 12.0 - 0.5 * rank as f32);
            normalise(Shape::all().map(score).collect())
        };
        let mut frames = Vec::new();
        for (index, part) in text.split(['[', ']']).enumerate() {
            let shapes = alphabet::shapes(part);
            for options in shapes.chunks(if index % 2 == 1 { shapes.len() } else { 1 }) {
                frames.extend([frame(options), frame(&[BLANK])]);
            }
        }
        Self::from_scores(frames.into_iter().take(FRAMES))
    }

    pub fn frames(&self) -> &[Frame] {
        &self.0
    }

    pub fn best_shapes(&self) -> Vec<Shape> {
        let mut shapes: Vec<Shape> = self.0.iter().map(Frame::best).collect();
        shapes.dedup();
        shapes.retain(|&shape| shape != BLANK);
        shapes
    }

    /// For each of [`Self::best_shapes`], that shape and the others that it may be.
    pub fn choices(&self) -> Vec<Vec<Shape>> {
        let runs = self.0.chunk_by(|a, b| a.best() == b.best()).filter(|run| run[0].best() != BLANK);
        runs.map(|run| run[0].log_chances().filter(|(_, log)| *log > -4.5).map(|(shape, _)| shape).collect())
            .collect()
    }

    /// The frames up to the end of so many of [`Self::best_shapes`].
    pub fn first_shapes(&self, count: usize) -> Self {
        let (mut seen, mut previous) = (0, BLANK);
        let is_early = |frame: &&Frame| {
            seen += usize::from(frame.best() != BLANK && frame.best() != previous);
            previous = frame.best();
            seen <= count
        };
        Self(self.0.iter().take_while(is_early).cloned().collect())
    }

    /// The likeliest reading, with no knowledge of chess. Zero and O are one shape, shown as a zero
    /// unless the text is castling or a word.
    pub fn text(&self) -> String {
        let text: String = self.best_shapes().into_iter().map(Shape::text).collect();
        let is_number =
            text.contains(|c: char| c.is_ascii_digit()) && !text.contains(|c: char| c.is_lowercase());
        if is_number { text.replace('O', "0") } else { text }
    }

    /// The probability that the cell holds exactly these shapes: the CTC forward sum.
    pub fn chance_of(&self, shapes: &[Shape]) -> f64 {
        // Even states are the blanks around the shapes.
        let mut states = vec![0.0f64; 2 * shapes.len() + 1];
        states[0] = 1.0;
        for frame in &self.0 {
            let blank = f64::from(frame.chance(BLANK));
            for state in (0..states.len()).rev() {
                let mut sum = states[state] + if state > 0 { states[state - 1] } else { 0.0 };
                if state % 2 == 1 && state > 1 && shapes[state / 2] != shapes[state / 2 - 1] {
                    sum += states[state - 2];
                }
                states[state] =
                    sum * if state % 2 == 0 { blank } else { f64::from(frame.chance(shapes[state / 2])) };
            }
        }
        states.iter().rev().take(2).sum()
    }

    /// The probability of [`Self::text`].
    pub fn sureness(&self) -> f32 {
        // Stored probabilities are rounded, so a sum of them can pass 1.
        (self.chance_of(&self.best_shapes()) as f32).min(1.0)
    }
}

impl From<Evidence> for String {
    fn from(evidence: Evidence) -> Self {
        let mut bytes = Vec::new();
        for Frame(shapes) in evidence.0 {
            bytes.push(shapes.len() as u8);
            bytes.extend(shapes.into_iter().flat_map(|(shape, cost)| [shape.0, cost]));
        }
        BASE64_STANDARD.encode(bytes)
    }
}

impl TryFrom<String> for Evidence {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const DAMAGED: &str = "damaged evidence";
        let bytes = BASE64_STANDARD.decode(text).map_err(|_| DAMAGED)?;
        let (mut frames, mut rest) = (Vec::new(), bytes.as_slice());
        while let [count, tail @ ..] = rest {
            let (pairs, tail) = tail.split_at_checked(2 * usize::from(*count)).ok_or(DAMAGED)?;
            if pairs.is_empty() || frames.len() == FRAMES {
                return Err(DAMAGED);
            }
            frames.push(Frame(pairs.chunks(2).map(|pair| (Shape(pair[0]), pair[1])).collect()));
            rest = tail;
        }
        Ok(Self(frames))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_the_likeliest_reading() {
        for (written, read) in [("N[fg]3", "Nf3"), ("0-0", "O-O"), ("1-0", "1-0"), ("Крe2", "Kpe2"), ("", "")]
        {
            assert_eq!(Evidence::of_text(written).text(), read);
        }
    }

    #[test]
    fn chance_is_shared_between_two_readings() {
        let evidence = Evidence::of_text("[bh]4");
        let chance = |text| evidence.chance_of(&alphabet::shapes(text));
        assert!((chance("b4") - 0.62).abs() < 0.03 && (chance("h4") - 0.38).abs() < 0.03);
        assert!(chance("bb4") < 1e-4 && chance("") < 1e-8);
    }

    #[test]
    fn survives_storage_and_refuses_damage() {
        let evidence = Evidence::of_text("Q[xa]f7#");
        assert_eq!(Evidence::try_from(String::from(evidence.clone())), Ok(evidence));
        assert!(Evidence::try_from("BQE=".to_owned()).is_err());
    }
}
