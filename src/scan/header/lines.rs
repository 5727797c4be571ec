//! Reads lines. They are cut as in `models/train/line_windows.py`, and packed side by side into strips.

use rayon::prelude::*;

use crate::error::Result;
use crate::evidence::{LINE_MARGIN, ScannedLine, Writing, normalise};
use crate::image::{Page, halved};
use crate::models::Network;

const HEIGHT: usize = 40;
const STRIP: usize = 512;
/// Pixels of one frame, and between two lines.
const FRAME: usize = 4;
const GAP: usize = 16;
/// A window's height in heights of its line, and how much it is widened.
const TALL: f32 = 2.1;
const STRETCH: f32 = 1.1;
/// Bounds the time. What does not fit is long print: addresses and advertisements.
const MOST_STRIPS: usize = 12;
const SHAPE: [usize; 4] = [1, 1, HEIGHT, STRIP];

/// Loads the network, which a caller can do while it waits for something else.
pub fn prepare(reader: &Network) {
    // A failure comes back when the network is used.
    let _ = reader.prepare(SHAPE);
}

fn width(line: &ScannedLine) -> usize {
    let heights = line.place.width() / line.place.height() + 2.0 * LINE_MARGIN;
    ((heights / TALL * HEIGHT as f32 * STRETCH / FRAME as f32).round() as usize * FRAME)
        .clamp(GAP, STRIP - GAP)
}

/// Ink positive and of even strength, so that pencil and felt pen look alike.
fn window(page: &Page, line: &ScannedLine) -> Vec<f32> {
    let area = line.corners.grown(LINE_MARGIN * line.place.height() / line.place.width(), (TALL - 1.0) / 2.0);
    let grey = halved(&page.cut(&area, 2 * width(line) as u32, 2 * HEIGHT as u32));
    let mean = |figure: &dyn Fn(f32) -> f32| {
        grey.iter().map(|&grey| figure(grey.into())).sum::<f32>() / grey.len() as f32
    };
    let paper = mean(&|grey| grey);
    let strength = 6.0 * mean(&|grey| (paper - grey).abs()) + 0.03 * 255.0;
    grey.iter().map(|&grey| 3.0 * ((paper - f32::from(grey)) / strength).tanh()).collect()
}

fn read_strip(
    reader: &Network,
    page: &Page,
    mut lines: Vec<(usize, ScannedLine)>,
) -> Result<Vec<ScannedLine>> {
    let mut strip = vec![0.0; HEIGHT * STRIP];
    for (left, line) in &lines {
        for (row, seen) in strip.chunks_mut(STRIP).zip(window(page, line).chunks(width(line))) {
            row[*left..][..seen.len()].copy_from_slice(seen);
        }
    }
    let scores = reader.run(SHAPE, &strip)?;
    let frame = |at: usize| normalise(scores.chunks(STRIP / FRAME).map(|letter| letter[at]).collect());
    for (left, line) in &mut lines {
        line.writing = Writing::from_scores((*left / FRAME..(*left + width(line)) / FRAME).map(frame));
        line.corners = line.corners.rounded();
    }
    Ok(lines.into_iter().map(|(_, line)| line).collect())
}

/// Those of the lines that have any letter.
pub fn read(reader: &Network, page: &Page, mut lines: Vec<ScannedLine>) -> Result<Vec<ScannedLine>> {
    lines.sort_by_key(|line| (line.is_print(), width(line)));
    // Each line with its left edge.
    let mut strips: Vec<Vec<(usize, ScannedLine)>> = vec![Vec::new(); MOST_STRIPS];
    for line in lines {
        let end =
            |strip: &[(usize, ScannedLine)]| strip.last().map_or(0, |(left, last)| left + width(last) + GAP);
        if let Some(strip) = strips.iter_mut().find(|strip| end(strip) + width(&line) <= STRIP) {
            strip.push((end(strip), line));
        }
    }
    strips.retain(|strip| !strip.is_empty());
    let read =
        strips.into_par_iter().map(|strip| read_strip(reader, page, strip)).collect::<Result<Vec<_>>>()?;
    Ok(read.into_iter().flatten().filter(|line| !line.writing.text().trim().is_empty()).collect())
}
