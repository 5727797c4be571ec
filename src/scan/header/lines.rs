//! Reads lines. They are cut as in `models/train/line_windows.py`, and packed side by side into strips.

use rayon::prelude::*;

use crate::error::Result;
use crate::evidence::{LINE_MARGIN, ScannedLine, Writing, normalise};
use crate::image::{Page, halved};
use crate::models::Network;
use crate::scan::views::{self, Frames};

const HEIGHT: usize = 40;
const STRIP: usize = 512;
/// Pixels of one frame, and between two lines.
const FRAME: usize = 4;
const GAP: usize = 16;
/// The view that the reader was trained on, and two that are as far from it as training went.
const USUAL: View = View { tall: 2.1, stretch: 1.1 };
const FURTHER: [View; 2] = [View { tall: 1.8, stretch: 1.05 }, View { tall: 2.45, stretch: 1.3 }];
/// A line is plain if no frame of it is less sure than this.
const SURE: f32 = 0.9;
/// Bounds the time. What does not fit is long print: addresses and advertisements.
const MOST_STRIPS: usize = 12;
const SHAPE: [usize; 4] = [1, 1, HEIGHT, STRIP];

/// Loads the network, which a caller can do while it waits for something else.
pub fn prepare(reader: &Network) {
    // A failure comes back when the network is used.
    let _ = reader.prepare(SHAPE);
}

#[derive(Clone, Copy)]
struct View {
    /// The window's height, in heights of its line.
    tall: f32,
    /// How much it is widened.
    stretch: f32,
}

#[derive(Clone, Copy)]
struct Look<'a> {
    index: usize,
    line: &'a ScannedLine,
    view: View,
}

impl Look<'_> {
    fn width(&self) -> usize {
        let heights = self.line.place.width() / self.line.place.height() + 2.0 * LINE_MARGIN;
        let frames = heights / self.view.tall * HEIGHT as f32 * self.view.stretch / FRAME as f32;
        (frames.round() as usize * FRAME).clamp(GAP, STRIP - GAP)
    }
}

/// Ink positive and of even strength, so that pencil and felt pen look alike.
fn window(page: &Page, look @ Look { line, view, .. }: &Look) -> Vec<f32> {
    let area =
        line.corners.grown(LINE_MARGIN * line.place.height() / line.place.width(), (view.tall - 1.0) / 2.0);
    let grey = halved(&page.cut(&area, 2 * look.width() as u32, 2 * HEIGHT as u32));
    let mean = |figure: &dyn Fn(f32) -> f32| {
        grey.iter().map(|&grey| figure(grey.into())).sum::<f32>() / grey.len() as f32
    };
    let paper = mean(&|grey| grey);
    let strength = 6.0 * mean(&|grey| (paper - grey).abs()) + 0.03 * 255.0;
    grey.iter().map(|&grey| 3.0 * ((paper - f32::from(grey)) / strength).tanh()).collect()
}

/// The frames of some looks, each with its left edge in the strip.
fn read_strip(reader: &Network, page: &Page, looks: &[(usize, Look)]) -> Result<Vec<Frames>> {
    let mut strip = vec![0.0; HEIGHT * STRIP];
    for (left, look) in looks {
        for (row, seen) in strip.chunks_mut(STRIP).zip(window(page, look).chunks(look.width())) {
            row[*left..][..seen.len()].copy_from_slice(seen);
        }
    }
    let scores = reader.run(SHAPE, &strip)?;
    let frame = |at: usize| normalise(scores.chunks(STRIP / FRAME).map(|letter| letter[at]).collect());
    let frames = |(left, look): &(usize, Look)| (left / FRAME..(left + look.width()) / FRAME).map(frame);
    Ok(looks.iter().map(|look| frames(look).collect()).collect())
}

/// The frames of as many looks as fit into some strips, each with the index of its line.
fn read_looks<'a>(
    reader: &Network,
    page: &Page,
    looks: impl Iterator<Item = Look<'a>>,
    strips: usize,
) -> Result<Vec<(usize, Frames)>> {
    let mut strips: Vec<Vec<(usize, Look)>> = vec![Vec::new(); strips];
    for look in looks {
        let end = |strip: &[(usize, Look)]| strip.last().map_or(0, |(left, last)| left + last.width() + GAP);
        if let Some(strip) = strips.iter_mut().find(|strip| end(strip) + look.width() <= STRIP) {
            strip.push((end(strip), look));
        }
    }
    strips.retain(|strip| !strip.is_empty());
    let read = strips.par_iter().map(|strip| read_strip(reader, page, strip)).collect::<Result<Vec<_>>>()?;
    Ok(strips.iter().flatten().map(|(_, look)| look.index).zip(read.into_iter().flatten()).collect())
}

/// The probability of the likeliest letter or blank in the frame where that is least.
fn weakest(frames: &Frames) -> f32 {
    frames.iter().map(|frame| frame.iter().copied().fold(f32::MIN, f32::max)).fold(0.0, f32::min).exp()
}

/// Those of the lines that have any letter. Handwriting that is not plain gets further looks.
pub fn read(reader: &Network, page: &Page, mut lines: Vec<ScannedLine>) -> Result<Vec<ScannedLine>> {
    let look = |index: usize, line, view| Look { index, line, view };
    lines.sort_by_key(|line| (line.is_print(), Look { index: 0, line, view: USUAL }.width()));
    let usual = lines.iter().enumerate().map(|(index, line)| look(index, line, USUAL));
    let first = read_looks(reader, page, usual, MOST_STRIPS)?;
    let unsure = first.iter().filter(|(index, frames)| !lines[*index].is_print() && weakest(frames) < SURE);
    let further = unsure.flat_map(|&(index, _)| FURTHER.map(|view| look(index, &lines[index], view)));
    let further = read_looks(reader, page, further, MOST_STRIPS / 2)?;
    let read = |(index, _): &(usize, Frames)| {
        let own = first.iter().chain(&further).filter(|(other, _)| other == index);
        let writing = Writing::from_scores(views::mean(own.map(|(_, frames)| (frames, 1.0))).into_iter());
        ScannedLine { writing, corners: lines[*index].corners.rounded(), ..lines[*index].clone() }
    };
    Ok(first.iter().map(read).filter(|line| !line.writing.text().trim().is_empty()).collect())
}
