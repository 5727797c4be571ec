//! Finds the moves in running text. A line is parted at its widest gap, again and again. Where a
//! gap is neither clearly between words nor inside one, reading both ways decides.

use std::ops::Range;

use image::GrayImage;
use image::imageops::replace;
use imageproc::drawing::draw_filled_rect_mut;
use imageproc::rect::Rect;

use crate::error::Result;
use crate::evidence::ScannedCell;
use crate::geometry::{Quad, median, point};
use crate::image::Page;
use crate::notation::looks_like_move;
use crate::scan::layout::Line;
use crate::scan::reader::Reader;

/// A word's least and greatest width, in heights of the line.
const WIDTHS: Range<f32> = 0.55..7.5;
/// Gaps in this range, as multiples of the one that [`parting`] gives, are open to doubt.
const UNCLEAR: Range<f32> = 0.55..1.7;

/// The worth from which a word is not tried without its first pieces, and how many of those a number can be.
const SURE: f32 = 0.95;
const NUMBER_PIECES: usize = 3;

#[derive(Clone, Copy)]
struct Word {
    area: Quad,
    /// How surely it is a move or a result, from 0 to 1.
    worth: f32,
    /// Whether it seems to start with a move number.
    is_numbered: bool,
}

/// The gap that lies halfway between those inside words and those between them.
fn parting(lines: &[Line]) -> f32 {
    let gaps: Vec<f32> =
        lines.iter().flat_map(|line| (1..line.pieces()).map(|piece| line.gap(piece))).collect();
    let mean = |range: Range<f32>| {
        let inside = gaps.iter().filter(|gap| range.contains(gap));
        inside.fold((0.0, 1e-3), |(sum, count), gap| (sum + gap, count + 1.0))
    };
    let step = |parting: f32, _| {
        [mean(0.0..parting), mean(parting..1.6)].map(|(sum, count)| sum / count).iter().sum::<f32>() / 2.0
    };
    (0..6).fold(0.4, step).clamp(0.3, 0.6)
}

/// The words alone, each in a cell of a new page. The reader knows cells best, and a word's
/// neighbours would mislead it.
fn isolated(page: &Page, words: &[Quad]) -> (Page, Vec<Quad>) {
    const ROW: f32 = 50.0;
    let mut paper =
        GrayImage::new(((WIDTHS.end + 4.0) * ROW) as u32, 2 * ROW as u32 * words.len().max(1) as u32);
    let place = |(index, word): (usize, &Quad)| {
        let (width, top) =
            (ROW * (word.width() / word.height()).clamp(0.1, WIDTHS.end + 1.0), 2.0 * ROW * index as f32);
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

fn word(reader: &Reader, area: Quad) -> Result<Word> {
    let (alone, cell) = isolated(reader.page, &[area]);
    let (read, width) = (reader.on(&alone).read(&cell)?.remove(0), area.width() / area.height());
    let text = read.text();
    let is_whole =
        !text.starts_with(char::is_numeric) && text.chars().filter(char::is_ascii_digit).count() < 3;
    let is_move = (looks_like_move(&read, 0.0) && is_whole) || crate::chess::Outcome::parse(&text).is_some();
    // The reader can make a move of a single letter.
    let has_room = width > 0.1 + 0.25 * text.chars().count() as f32;
    let is_numbered = text.starts_with(char::is_numeric) || text.contains(['.', ')']);
    Ok(Word {
        is_numbered,
        area: area.rounded(),
        worth: if is_move && has_room { 0.5 + 0.5 * read.sureness() } else { 0.0 },
    })
}

fn words(reader: &Reader, line: &Line, pieces: Range<usize>, parting: f32) -> Result<Vec<Word>> {
    let widest = (pieces.start + 1..pieces.end).max_by(|&a, &b| line.gap(a).total_cmp(&line.gap(b)));
    let (area, gap) = (line.area(&pieces), widest.map_or(0.0, |at| line.gap(at) / parting));
    let width = area.width() / area.height();
    let whole = (WIDTHS.contains(&width) && gap < UNCLEAR.end).then(|| word(reader, area)).transpose()?;
    // A number may stand as close to its move as the move's letters do to each other.
    if whole.is_some_and(|whole| whole.worth < SURE) && width > 2.0 && gap < 1.0 {
        for start in (pieces.start + 1..pieces.end).take(NUMBER_PIECES) {
            let [number, rest] =
                [pieces.start..start, start..pieces.end].map(|part| word(reader, line.area(&part)));
            let (number, rest) = (number?, rest?);
            if number.is_numbered
                && number.worth == 0.0
                && rest.worth > 0.7f32.max(whole.map_or(0.0, |whole| whole.worth))
            {
                return Ok(vec![number, rest]);
            }
        }
    }
    let must_part = gap > UNCLEAR.start
        || width > WIDTHS.end
        || whole.is_some_and(|whole| whole.worth == 0.0 && width > 3.0);
    let Some(at) = widest.filter(|_| must_part) else { return Ok(Vec::from_iter(whole)) };
    let side = |pieces| words(reader, line, pieces, parting);
    let (left, right) = rayon::join(|| side(pieces.start..at), || side(at..pieces.end));
    let parted = [left?, right?].concat();
    let gain = parted.iter().map(|word| word.worth).sum::<f32>() - whole.map_or(0.0, |whole| whole.worth);
    // A letter that is left over was part of the move.
    let is_torn = whole.is_some_and(|whole| whole.worth > 0.0)
        && parted.len() == 2
        && parted[0].worth == 0.0
        && !parted[0].is_numbered;
    Ok(whole
        .filter(|_| gain - f32::from(is_torn) + 2.0 * (gap - 1.0) < 0.0)
        .map_or(parted, |whole| vec![whole]))
}

pub fn moves(reader: &Reader, lines: &[Line]) -> Result<Vec<ScannedCell>> {
    let (parting, mut found) = (parting(lines), Vec::new());
    // Moves since the last word that was none, which is taken for a move number.
    let mut since = 2;
    for line in lines.iter().filter(|line| line.pieces() > 0) {
        let words = words(reader, line, 0..line.pieces(), parting)?;
        let inked = |word: &Word| word.area.width();
        let share = words.iter().map(|word| word.worth * inked(word)).sum::<f32>()
            / words.iter().map(inked).sum::<f32>().max(1.0);
        let sure = words.iter().filter(|word| word.worth > 0.8).count();
        // A title, or the page's edge.
        if (found.is_empty() && (share < 0.3 || sure == 0)) || (sure == 0 && share < 0.2) {
            continue;
        }
        for (at, word) in words.iter().enumerate() {
            let is_move = |at: usize| words.get(at).is_some_and(|word| word.worth > 0.0);
            let is_due = since == 1 && !(is_move(at + 1) && is_move(at + 2))
                || since == 0 && is_move(at + 1) && !is_move(at + 2);
            if is_move(at) || (is_due && word.area.width() > 0.9 * word.area.height()) {
                found.push(word.area);
                since += 1;
            } else {
                since = 0;
            }
        }
    }
    found.truncate(2 * crate::limits::MOVES + 3);
    let (alone, cells) = isolated(reader.page, &found);
    Ok(super::scanned_cells(&found, reader.on(&alone).read_closely(&cells)?))
}
