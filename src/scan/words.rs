//! Reads the moves of running text.

use image::GrayImage;
use image::imageops::replace;
use imageproc::drawing::draw_filled_rect_mut;
use imageproc::rect::Rect;

use crate::error::Result;
use crate::evidence::ScannedCell;
use crate::geometry::{Quad, median, point};
use crate::image::Page;
use crate::scan::reader::Reader;

/// A word's greatest width, in heights of the line.
const WIDEST: f32 = 7.5;

/// The words alone, each in a cell of a new page. The reader knows cells best, and a word's
/// neighbours would mislead it.
fn isolated(page: &Page, words: &[Quad]) -> (Page, Vec<Quad>) {
    const ROW: f32 = 50.0;
    let mut paper = GrayImage::new(((WIDEST + 4.0) * ROW) as u32, 2 * ROW as u32 * words.len().max(1) as u32);
    let place = |(index, word): (usize, &Quad)| {
        let (width, top) =
            (ROW * (word.width() / word.height()).clamp(0.1, WIDEST + 1.0), 2.0 * ROW * index as f32);
        let cut = page.cut(&word.grown(0.0, 0.2), width as u32, (1.4 * ROW) as u32);
        let grey = median(cut.iter().step_by(7).map(|&grey| f32::from(grey))).unwrap_or(255.0) as u8;
        let stripe = Rect::at(0, top as i32).of_size(paper.width(), 2 * ROW as u32);
        draw_filled_rect_mut(&mut paper, stripe, [grey].into());
        replace(&mut paper, &cut, ROW as i64, (top + 0.3 * ROW) as i64);
        let room = (width + 0.5 * ROW).max(2.8 * ROW);
        Quad::around(point(0.75 * ROW + room / 2.0, top + ROW), point(room, 0.0), point(0.0, ROW))
    };
    let cells = words.iter().enumerate().map(place).collect();
    (Page::new(paper), cells)
}

pub fn read(reader: &Reader, words: &[Quad]) -> Result<Vec<ScannedCell>> {
    let (alone, cells) = isolated(reader.page, words);
    Ok(super::scanned_cells(words, reader.on(&alone).read_closely(&cells)?))
}
