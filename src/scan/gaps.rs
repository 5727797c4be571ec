//! The gaps between a picture's cells, along which it may be cut.

use std::ops::Range;

use imageproc::filter::box_filter;

use super::layout::Area;
use crate::evidence::PageScan;
use crate::geometry::{Point, Quad, point};
use crate::image::Page;
use crate::notation::plain::is_plain_move;

/// Written cells that make a sheet.
pub const FEWEST: usize = 6;
/// Cells that may be seen in a header.
pub const STRAYS: i32 = 2;

/// A stretch along x or y that next to no cell reaches into.
pub struct Gap {
    pub axis: Point,
    pub span: Range<f32>,
}

impl Gap {
    pub fn is_beyond(&self, cell: &Quad) -> bool {
        2.0 * cell.centre().dot(self.axis) > self.span.start + self.span.end
    }

    /// The cells with writing beyond it, or before it.
    pub fn written<'a>(&self, cells: &'a [Area], beyond: bool) -> Vec<&'a Area> {
        cells.iter().filter(|cell| cell.written > 0.5 && self.is_beyond(&cell.corners) == beyond).collect()
    }

    /// Whether moves were read in it, in rows that the finder had missed.
    pub fn is_written(&self, scan: &PageScan) -> bool {
        let inside =
            scan.cells.iter().filter(|cell| self.span.contains(&cell.corners.centre().dot(self.axis)));
        inside.filter(|cell| is_plain_move(&cell.evidence)).count() >= FEWEST / 2
    }

    pub fn width(&self) -> f32 {
        self.span.end - self.span.start
    }
}

/// The widest first.
pub fn gaps(cells: &[Area]) -> Vec<Gap> {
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

/// The place in a gap that has least print around it. A paper's edge is thin, and counts for little.
pub fn seam(page: &Page, gap: &Gap, row: f32) -> u32 {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_were_read_are_no_gap() {
        let third_and_fourth = Gap { axis: point(0.0, 1.0), span: 40.0..80.0 };
        assert!(third_and_fourth.is_written(&PageScan::of_text("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7")));
        assert!(!third_and_fourth.is_written(&PageScan::of_text("e4 e5 Nf3 Nc6 _ _ a4 _ d4 d5")));
    }
}
