//! Parts a picture that shows several sheets, or two games in an open scorebook.
//!
//! The picture is read as one sheet first. It is cut along a gap between its cells if what lies beyond
//! was not read, starts a game, or cannot be the first part's sequel. Each part is treated in the same way.

use std::ops::Range;

use imageproc::filter::box_filter;

use super::layout::Area;
use super::{Told, glimpse_and_scan};
use crate::error::Result;
use crate::evidence::{PageScan, ScannedCell};
use crate::geometry::{Point, Quad, median, point};
use crate::image::{Frame, Page};
use crate::models::Models;
use crate::notation::looks_like_move;

/// Cuts inside one another, which allow for twice as many sheets each.
const DEPTH: usize = 3;
/// Written cells that make a sheet.
const FEWEST: usize = 6;
/// Rows that the margins of two sheets take at least.
const MARGINS: f32 = 1.8;
/// Rows in the widest gap across the columns of one sheet.
const LONGEST_PAUSE: f32 = 3.0;

/// Whether some cells are the first of a game.
pub type Opens<'a> = &'a dyn Fn(&PageScan) -> bool;

/// A stretch along x or y that next to no cell reaches into.
struct Gap {
    axis: Point,
    span: Range<f32>,
}

impl Gap {
    fn is_beyond(&self, cell: &Quad) -> bool {
        2.0 * cell.centre().dot(self.axis) > self.span.start + self.span.end
    }

    fn width(&self) -> f32 {
        self.span.end - self.span.start
    }
}

/// The widest first.
fn gaps(cells: &[Area]) -> Vec<Gap> {
    /// Cells that may be seen in a header.
    const STRAYS: i32 = 2;
    let mut found = Vec::new();
    for (axis, strays) in
        [point(1.0, 0.0), point(0.0, 1.0)].into_iter().flat_map(|axis| [(axis, 0), (axis, STRAYS)])
    {
        let ends = cells.iter().flat_map(|cell| {
            let along = cell.corners.0.map(|corner| corner.dot(axis));
            [
                (along.into_iter().fold(f32::MAX, f32::min), 1),
                (along.into_iter().fold(f32::MIN, f32::max), -1),
            ]
        });
        let mut ends = Vec::from_iter(ends);
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut depth, mut start) = (0, None);
        for (at, change) in ends {
            depth += change;
            match (depth, change) {
                (_, -1) if depth == strays => start = Some(at),
                (_, 1) if depth == strays + 1 => {
                    found.extend(start.take().map(|start| Gap { axis, span: start..at }))
                }
                _ => {}
            }
        }
    }
    let inside = |gap: &Gap| {
        cells.iter().filter(|cell| gap.span.contains(&cell.corners.centre().dot(gap.axis))).count()
    };
    found.retain(|gap| inside(gap) < FEWEST.min(cells.len() / 8).max(1));
    found.sort_by(|a, b| b.width().total_cmp(&a.width()));
    found
}

fn is_move(cell: &ScannedCell) -> bool {
    looks_like_move(&cell.evidence, 0.0)
}

fn moves(scan: &PageScan) -> usize {
    scan.cells.iter().filter(|cell| is_move(cell)).count()
}

/// If the gap may part two sheets: how many moves the parts must have together to show that it does.
fn moves_needed(gap: &Gap, is_wide: bool, glimpsed: &[Area], scan: &PageScan, opens: Opens) -> Option<usize> {
    let written = [false, true].map(|side| {
        Vec::from_iter(
            glimpsed.iter().filter(|cell| cell.written > 0.5 && gap.is_beyond(&cell.corners) == side),
        )
    });
    let is_read = |cell: &&&Area| {
        scan.cells.iter().any(|own| own.corners.contains(cell.corners.centre()) && is_move(own))
    };
    if written.iter().any(|cells| cells.len() < FEWEST) {
        return None;
    }
    // A poor hand is not read either, and is no better for being cut off.
    let unread =
        written.iter().filter(|cells| is_wide && 3 * cells.iter().filter(is_read).count() < cells.len());
    let gained = unread.map(Vec::len).min().map(|cells| moves(scan) + FEWEST.max(cells / 2));
    breaks_game(gap, is_wide, scan, opens).then_some(0).or(gained)
}

/// Whether the cells that were read on both sides of a gap cannot be one game.
fn breaks_game(gap: &Gap, is_wide: bool, scan: &PageScan, opens: Opens) -> bool {
    let Some(first) = scan.cells.first().map(|cell| cell.corners).filter(|_| !scan.running) else {
        return false;
    };
    let is_later = |cell: &&ScannedCell| gap.is_beyond(&cell.corners) != gap.is_beyond(&first);
    let (later, earlier): (Vec<_>, Vec<_>) = scan.cells.iter().partition(is_later);
    let later = PageScan { cells: later.into_iter().cloned().collect(), ..PageScan::default() };
    if moves(&later) < FEWEST {
        return false;
    }
    let is_across = (first.at(0.5, 1.0) - first.at(0.5, 0.0)).dot(gap.axis).abs() > 0.7 * first.height();
    if is_across {
        return gap.width() > LONGEST_PAUSE * first.height();
    }
    // A game does not leave rows empty and go on.
    let has_ended = earlier.iter().rev().take(2 * FEWEST).all(|cell| cell.evidence.text().is_empty());
    let is_block = earlier.len().is_multiple_of(2) && scan.cells.ends_with(&later.cells);
    is_block && (has_ended && is_wide || opens(&later))
}

/// The place in a gap that has least print around it. A paper's edge is thin, and counts for little.
fn seam(page: &Page, gap: &Gap, row: f32) -> u32 {
    const ROW: f32 = 12.0;
    let size = page.size();
    let small = page.reduced(size.x.max(size.y) * (ROW / row).min(1.0));
    let (scale, around) = (small.width() as f32 / size.x, box_filter(&small, 6, 6));
    let mut marks = vec![0u32; small.width().max(small.height()) as usize];
    for ((x, y, grey), around) in small.enumerate_pixels().zip(around.iter()) {
        marks[if gap.axis.x > 0.0 { x } else { y } as usize] +=
            u32::from(around.saturating_sub(grey.0[0]) > 20);
    }
    let busy = |at: usize| {
        let near =
            &marks[at.saturating_sub(ROW as usize).min(marks.len())..(at + ROW as usize).min(marks.len())];
        near.iter().map(|&count| count.min(12)).sum::<u32>()
    };
    let [start, end] = [gap.span.start, gap.span.end].map(|at| (at * scale) as usize);
    let best = (start..=end).min_by_key(|&at| (busy(at), (2 * at).abs_diff(start + end)));
    (best.unwrap_or(start) as f32 / scale) as u32
}

fn parted(
    models: &Models,
    page: &Page,
    told: Told,
    opens: Opens,
    depth: usize,
) -> Result<Vec<(Frame, PageScan)>> {
    let (glimpsed, scan) = glimpse_and_scan(models, page, told)?;
    let (row, whole) =
        (median(glimpsed.iter().map(|cell| cell.corners.height())).unwrap_or(1.0), page.frame());
    let gaps = gaps(&glimpsed).into_iter().filter(|gap| depth < DEPTH && gap.width() > 0.5 * row).take(8);
    let cut = gaps.enumerate().find_map(|(at, gap)| {
        let is_wide = at == 0 && gap.width() > MARGINS * row;
        moves_needed(&gap, is_wide, &glimpsed, &scan, opens).map(|needed| (gap, needed))
    });
    let Some((gap, needed)) = cut else { return Ok(vec![(whole, scan)]) };
    let mut parts = Vec::new();
    for frame in whole.halves(gap.axis.x > 0.0, seam(page, &gap, row)) {
        let inner = parted(models, &page.part(frame), told, opens, depth + 1)?.into_iter();
        parts.extend(
            inner.filter(|(_, scan)| moves(scan) >= FEWEST).map(|(own, scan)| (own.inside(frame), scan)),
        );
    }
    let found: usize = parts.iter().map(|(_, scan)| moves(scan)).sum();
    Ok(if parts.len() > 1 && found >= needed { parts } else { vec![(whole, scan)] })
}

/// Each sheet of a picture, with its place there. There is one at least.
pub fn scan(models: &Models, page: &Page, told: Told, opens: Opens) -> Result<Vec<(Frame, PageScan)>> {
    parted(models, page, told, opens, 0)
}
