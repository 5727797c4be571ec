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
/// The first look at a line, a closer one, and one that draws cramped letters apart.
const USUAL: Lens = Lens { tall: 2.1, stretch: 1.1 };
const CLOSER: Lens = Lens { tall: 1.8, stretch: 1.1 };
const WIDER: Lens = Lens { tall: 1.9, stretch: 1.5 };
/// Bounds the time. What does not fit is long print: addresses and advertisements.
const MOST_STRIPS: usize = 12;
/// In rows. Lower lines come last, as a pattern beside the sheet gives many.
const TINY: f32 = 0.21;
const SHAPE: [usize; 4] = [1, 1, HEIGHT, STRIP];

/// A window's height in heights of its line, and how much it is widened.
#[derive(Clone, Copy)]
struct Lens {
    tall: f32,
    stretch: f32,
}

/// Loads the network, which a caller can do while it waits for something else.
pub fn prepare(reader: &Network) {
    // A failure comes back when the network is used.
    let _ = reader.prepare(SHAPE);
}

fn width(line: &ScannedLine, Lens { tall, stretch }: Lens) -> usize {
    let heights = line.place.width() / line.place.height() + 2.0 * LINE_MARGIN;
    ((heights / tall * HEIGHT as f32 * stretch / FRAME as f32).round() as usize * FRAME)
        .clamp(GAP, STRIP - GAP)
}

/// Ink positive and of even strength, so that pencil and felt pen look alike.
fn window(page: &Page, line: &ScannedLine, lens: Lens) -> Vec<f32> {
    let area =
        line.corners.grown(LINE_MARGIN * line.place.height() / line.place.width(), (lens.tall - 1.0) / 2.0);
    let grey = halved(&page.cut(&area, 2 * width(line, lens) as u32, 2 * HEIGHT as u32));
    let mean = |figure: &dyn Fn(f32) -> f32| {
        grey.iter().map(|&grey| figure(grey.into())).sum::<f32>() / grey.len() as f32
    };
    let paper = mean(&|grey| grey);
    let strength = 6.0 * mean(&|grey| (paper - grey).abs()) + 0.03 * 255.0;
    grey.iter().map(|&grey| 3.0 * ((paper - f32::from(grey)) / strength).tanh()).collect()
}

/// Each line's frames, if a strip has room for it.
fn look(reader: &Network, page: &Page, lines: &[(&ScannedLine, Lens)]) -> Result<Vec<Option<Frames>>> {
    // Each line's place in the list, with its columns.
    let mut strips: Vec<Vec<(usize, Range<usize>)>> = vec![Vec::new(); MOST_STRIPS];
    let end = |strip: &[(usize, Range<usize>)]| strip.last().map_or(0, |(_, last)| last.end + GAP);
    for (index, width) in lines.iter().map(|&(line, lens)| width(line, lens)).enumerate() {
        if let Some(strip) = strips.iter_mut().find(|strip| end(strip) + width <= STRIP) {
            strip.push((index, end(strip)..end(strip) + width));
        }
    }
    strips.retain(|strip| !strip.is_empty());
    let read = |strip: Vec<(usize, Range<usize>)>| {
        let mut pixels = vec![0.0; HEIGHT * STRIP];
        for (index, columns) in &strip {
            let (line, lens) = lines[*index];
            let window = window(page, line, lens);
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

/// Those of the lines that have any letter. Unsure handwriting is also seen from closer, and its words wider.
pub fn read(reader: &Network, page: &Page, mut lines: Vec<ScannedLine>) -> Result<Vec<ScannedLine>> {
    lines.sort_by_key(|line| (line.is_print(), line.place.height() < TINY, width(line, USUAL)));
    let first = look(reader, page, &Vec::from_iter(lines.iter().map(|line| (line, USUAL))))?;
    let seen =
        Vec::from_iter(lines.into_iter().zip(first).filter_map(|(line, frames)| Some((line, frames?))));
    let lenses = |(line, first): &(ScannedLine, Frames)| match line.is_print() || sureness(first) >= SURE {
        true => &[][..],
        false if Writing::from_scores(first.iter()).may_be_name() => &[CLOSER, WIDER],
        false => &[CLOSER],
    };
    let lenses = Vec::from_iter(seen.iter().map(lenses));
    let again =
        seen.iter().zip(&lenses).flat_map(|((line, _), own)| own.iter().map(move |&lens| (line, lens)));
    let mut later = look(reader, page, &Vec::from_iter(again))?.into_iter();
    let read = |((line, first), own): ((ScannedLine, Frames), &[Lens])| {
        let looks = Vec::from_iter([first].into_iter().chain(later.by_ref().take(own.len()).flatten()));
        let writing = match &looks[..] {
            [only] => Writing::from_scores(only.iter()),
            _ => Writing::from_scores(views::mean(&looks, sureness).iter()),
        };
        ScannedLine { corners: line.corners.rounded(), writing, ..line }
    };
    Ok(seen.into_iter().zip(lenses).map(read).filter(|line| !line.writing.text().trim().is_empty()).collect())
}
