//! A line of print or of handwriting outside the grid.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::letters::{self, BLANK};
use crate::geometry::{Quad, Rect};

/// A letter's cost is minus its log probability, in steps of one in this many.
const STEPS: f32 = 8.0;
/// Letters that cost more than this, or rank below `MOST_LETTERS`, are not kept.
pub const MOST_COST: f32 = 9.0;
const MOST_LETTERS: usize = 10;
/// In heights of its line, the margin that a line is read with at each end.
pub const MARGIN: f32 = 0.45;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScannedLine {
    pub corners: Quad,
    /// On the straightened page, in rows of the grid from its top left corner.
    pub place: Rect,
    pub kind: LineKind,
    pub writing: Writing,
}

/// What the spotter makes of a line, in per cent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    /// That it is circled or ticked, from left to right.
    Print { marked: [u8; 8] },
    /// That its label stands over it, and under it. Otherwise the label is to its left.
    Ink { over: u8, under: u8 },
    /// Handwriting across the rows after the last move.
    InGrid,
}

impl ScannedLine {
    pub fn is_print(&self) -> bool {
        matches!(self.kind, LineKind::Print { .. })
    }

    /// Whether it is handwriting outside the grid.
    pub fn is_ink(&self) -> bool {
        matches!(self.kind, LineKind::Ink { .. })
    }

    /// As a share of its width.
    fn margin(&self) -> f32 {
        MARGIN * self.place.height() / self.place.width().max(0.01)
    }

    /// The first frame from a place on.
    fn frame_at(&self, x: f32) -> usize {
        let (share, margin) = ((x - self.place.left) / self.place.width().max(0.01), self.margin());
        (((share + margin) / (1.0 + 2.0 * margin)).min(1.0) * self.writing.len() as f32).round() as usize
    }

    /// The shares of its width that some of its frames cover.
    fn span(&self, frames: &Range<usize>) -> [f32; 2] {
        let margin = self.margin();
        let share = |frame: f32| frame / self.writing.len().max(1) as f32 * (1.0 + 2.0 * margin) - margin;
        [frames.start as f32 - 1.0, frames.end as f32 + 1.0].map(|frame| share(frame).clamp(0.0, 1.0))
    }

    pub fn part(&self, frames: Range<usize>) -> Self {
        let span = self.span(&frames);
        let [left, right] = span.map(|share| self.place.left + share * self.place.width());
        Self {
            corners: self.corners.part(span, [0.0, 1.0]),
            place: Rect { left, right, ..self.place },
            kind: self.kind.clone(),
            writing: Writing(self.writing.0[frames].to_vec()),
        }
    }

    /// With the line to its right, after a space.
    pub fn followed_by(mut self, next: &Self) -> Self {
        self.writing.0.push(" 0_8".to_owned());
        self.extended(next, 0)
    }

    /// With a line that it runs into. The letters where they meet are read in both, and kept once.
    pub fn spliced(mut self, next: &Self) -> Self {
        let seam = (self.place.right + next.place.left) / 2.0;
        self.writing.0.truncate(self.frame_at(seam));
        self.extended(next, next.frame_at(seam))
    }

    fn extended(mut self, next: &Self, from: usize) -> Self {
        self.writing.0.extend_from_slice(&next.writing.0[from..]);
        self.corners.0[1..3].copy_from_slice(&next.corners.0[1..3]);
        self.place.right = next.place.right;
        self
    }
}

/// Frames from left to right. Each is its likely letters, the likeliest first, and after each letter
/// its cost as a character from `0` on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Writing(Vec<String>);

/// A word of the plainest reading.
pub struct Word {
    pub text: String,
    pub frames: Range<usize>,
}

impl Writing {
    /// From each frame's log probabilities of all letters.
    pub fn from_scores<Scores: AsRef<[f32]>>(frames: impl Iterator<Item = Scores>) -> Self {
        let frame = |scores: Scores| {
            let likely = letters::all().zip(scores.as_ref()).filter(|(_, score)| **score > -MOST_COST);
            let mut likely =
                Vec::from_iter(likely.map(|(letter, score)| (letter, (-score * STEPS).round() as u8)));
            likely.sort_by_key(|&(_, cost)| cost);
            likely
                .iter()
                .take(MOST_LETTERS)
                .flat_map(|&(letter, cost)| [letter, char::from(b'0' + cost)])
                .collect()
        };
        Self(frames.map(frame).collect())
    }

    /// As a good reader would give it. `[ab]` is a letter that could be any of these, the first a little more likely.
    #[cfg(test)]
    pub fn of_text(text: &str) -> Self {
        use unicode_normalization::UnicodeNormalization;
        let mut frames = Vec::new();
        for (index, part) in text.split(['[', ']']).enumerate() {
            let read = Vec::from_iter(part.nfd().map(|c| letters::look_alikes(c)[0]));
            match read[..] {
                [first, ref others @ ..] if index % 2 == 1 => {
                    let others = String::from_iter(others.iter().flat_map(|&other| [other, '8']));
                    frames.extend([format!("{first}4{others}"), "_0".to_owned()])
                }
                _ => frames.extend(read.iter().flat_map(|letter| [format!("{letter}0"), "_0".to_owned()])),
            }
        }
        Self(frames)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Each frame's letters with their log probabilities.
    pub fn frames(&self) -> impl Iterator<Item = impl Iterator<Item = (char, f32)>> {
        self.0.iter().map(|frame| {
            let costs =
                frame.chars().skip(1).step_by(2).map(|cost| u32::from(cost).saturating_sub(u32::from('0')));
            frame.chars().step_by(2).zip(costs.map(|cost| -(cost as f32) / STEPS))
        })
    }

    /// The letters of the plainest reading, each with its frame.
    pub fn letters(&self) -> Vec<(usize, char)> {
        let mut best =
            Vec::from_iter(self.0.iter().map(|frame| frame.chars().next().unwrap_or(BLANK)).enumerate());
        best.dedup_by_key(|(_, letter)| *letter);
        best.retain(|(_, letter)| *letter != BLANK);
        best
    }

    pub fn text(&self) -> String {
        self.letters().into_iter().map(|(_, letter)| letter).collect()
    }

    /// Whether it has more letters than a speck or the end of a label.
    pub fn may_be_name(&self) -> bool {
        self.text().chars().filter(|c| c.is_alphabetic()).count() > 3
    }

    /// A word ends at a space, after any of `ends`, where a capital follows a number, and before a rating or a year.
    pub fn words(&self, ends: &[char]) -> Vec<Word> {
        let letters = self.letters();
        let words = letters.split(|(_, letter)| *letter == ' ');
        let words = words.flat_map(|word| word.split_inclusive(|(_, letter)| ends.contains(letter)));
        let words = words.flat_map(|word| {
            let is_end =
                |[a, b, c]: &[(usize, char); 3]| a.1.is_numeric() && b.1.is_numeric() && c.1.is_uppercase();
            let (number, rest) = word.split_at(word.array_windows().position(is_end).map_or(0, |at| at + 2));
            let count = |letters: &[(usize, char)], is: fn(char) -> bool| {
                letters.iter().rev().take_while(|it| is(it.1)).count()
            };
            let figures = count(rest, char::is_numeric);
            let is_run_on = figures == 4 && count(&rest[..rest.len() - 4], char::is_alphabetic) > 2;
            let (name, rating) = rest.split_at(rest.len() - if is_run_on { 4 } else { 0 });
            [number, name, rating].into_iter().filter(|part| !part.is_empty())
        });
        let word = |word: &[(usize, char)]| Word {
            text: word.iter().map(|(_, letter)| letter).collect(),
            frames: word[0].0..word[word.len() - 1].0 + 1,
        };
        words.map(word).collect()
    }
}
