//! Reads lines. They are cut as in `models/train/line_windows.py`, and packed side by side into strips.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::Result;
use crate::evidence::{LINE_MARGIN, ScannedLine, Writing, normalise};
use crate::image::{Page, halved};
use crate::models::Network;
use crate::scan::views::{self, Frames, SURE};

const HEIGHT: usize = 40;
const STRIP: usize = 512;
/// Pixels of one frame, and between two lines.
const FRAME: usize = 4;
const GAP: usize = 16;
/// A window's height in heights of its line, that of a closer one, and how much they are widened.
const TALL: f32 = 2.1;
const CLOSER: f32 = 1.8;
const STRETCH: f32 = 1.1;
/// Bounds the time. What does not fit is long print: addresses and advertisements.
const MOST_STRIPS: usize = 12;
/// In rows. Lower lines come last, as a pattern beside the sheet gives many.
const TINY: f32 = 0.21;
const SHAPE: [usize; 4] = [1, 1, HEIGHT, STRIP];

/// Loads the network, which a caller can do while it waits for something else.
pub fn prepare(reader: &Network) {
    // A failure comes back when the network is used.
    let _ = reader.prepare(SHAPE);
}

fn width(line: &ScannedLine, tall: f32) -> usize {
    let heights = line.place.width() / line.place.height() + 2.0 * LINE_MARGIN;
    ((heights / tall * HEIGHT as f32 * STRETCH / FRAME as f32).round() as usize * FRAME)
        .clamp(GAP, STRIP - GAP)
}

/// Ink positive and of even strength, so that pencil and felt pen look alike.
fn window(page: &Page, line: &ScannedLine, tall: f32) -> Vec<f32> {
    let area = line.corners.grown(LINE_MARGIN * line.place.height() / line.place.width(), (tall - 1.0) / 2.0);
    let grey = halved(&page.cut(&area, 2 * width(line, tall) as u32, 2 * HEIGHT as u32));
    let mean = |figure: &dyn Fn(f32) -> f32| {
        grey.iter().map(|&grey| figure(grey.into())).sum::<f32>() / grey.len() as f32
    };
    let paper = mean(&|grey| grey);
    let strength = 6.0 * mean(&|grey| (paper - grey).abs()) + 0.03 * 255.0;
    grey.iter().map(|&grey| 3.0 * ((paper - f32::from(grey)) / strength).tanh()).collect()
}

/// Each line's frames, if a strip has room for it.
fn look(reader: &Network, page: &Page, lines: &[&ScannedLine], tall: f32) -> Result<Vec<Option<Frames>>> {
    // Each line's place in the list, with its columns.
    let mut strips: Vec<Vec<(usize, Range<usize>)>> = vec![Vec::new(); MOST_STRIPS];
    let end = |strip: &[(usize, Range<usize>)]| strip.last().map_or(0, |(_, last)| last.end + GAP);
    for (index, width) in lines.iter().map(|line| width(line, tall)).enumerate() {
        if let Some(strip) = strips.iter_mut().find(|strip| end(strip) + width <= STRIP) {
            strip.push((index, end(strip)..end(strip) + width));
        }
    }
    strips.retain(|strip| !strip.is_empty());
    let read = |strip: Vec<(usize, Range<usize>)>| {
        let mut pixels = vec![0.0; HEIGHT * STRIP];
        for (index, columns) in &strip {
            let window = window(page, lines[*index], tall);
            for (row, seen) in pixels.chunks_mut(STRIP).zip(window.chunks(columns.len())) {
                row[columns.clone()].copy_from_slice(seen);
            }
        }
        let scores = reader.run(SHAPE, &pixels)?;
        let frame =
            |x: usize| normalise(scores.chunks(STRIP / FRAME).map(|letter| letter[x / FRAME]).collect());
        let own =
            |(index, columns): (usize, Range<usize>)| (index, columns.step_by(FRAME).map(frame).collect());
        Ok(Vec::from_iter(strip.into_iter().map(own)))
    };
    let mut seen = vec![None; lines.len()];
    for (index, frames) in strips.into_par_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        seen[index] = Some(frames);
    }
    Ok(seen)
}

/// The probability of the likeliest path through a line's frames.
fn sureness(look: &Frames) -> f32 {
    look.iter().map(|frame| frame.iter().copied().fold(f32::MIN, f32::max)).sum::<f32>().exp()
}

/// Those of the lines that have any letter. Unsure handwriting is also seen from closer.
pub fn read(reader: &Network, page: &Page, mut lines: Vec<ScannedLine>) -> Result<Vec<ScannedLine>> {
    lines.sort_by_key(|line| (line.is_print(), line.place.height() < TINY, width(line, TALL)));
    let first = look(reader, page, &Vec::from_iter(&lines), TALL)?;
    let mut seen =
        Vec::from_iter(lines.into_iter().zip(first).filter_map(|(line, frames)| Some((line, frames?))));
    let is_unsure = |(line, frames): &&mut (ScannedLine, Frames)| !line.is_print() && sureness(frames) < SURE;
    let unsure = Vec::from_iter(seen.iter_mut().filter(is_unsure));
    let closer = look(reader, page, &Vec::from_iter(unsure.iter().map(|(line, _)| line)), CLOSER)?;
    for ((_, frames), closer) in
        unsure.into_iter().zip(closer).filter_map(|(own, closer)| Some((own, closer?)))
    {
        *frames = views::mean(&[std::mem::take(frames), closer], sureness);
    }
    let read = |(line, frames): (ScannedLine, Frames)| ScannedLine {
        corners: line.corners.rounded(),
        writing: Writing::from_scores(frames.into_iter()),
        ..line
    };
    Ok(seen.into_iter().map(read).filter(|line| !line.writing.text().trim().is_empty()).collect())
}
