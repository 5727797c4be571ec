//! Running text: follows each line of ink across the page, and notes the gaps in it.
//!
//! The finder sees that a page has such text, and its size and angle, but not where its words part.

use std::ops::Range;

use image::{GrayImage, Luma};
use imageproc::filter::box_filter;

use super::finder::{Pass, Region};
use super::view::View;
use crate::geometry::{Point, Quad, median, point};
use crate::image::Page;

/// Pixels from one line to the next, in the view that is used here.
const ROW: usize = 24;
/// A gap of fewer pixels parts nothing.
const LEAST_GAP: usize = 3;

pub struct Line {
    view: View,
    /// Points along its middle, from left to right.
    path: Vec<Point>,
    /// The stretches of it that have ink.
    pieces: Vec<Range<usize>>,
}

fn height(path: &[Point], x: f32) -> f32 {
    let next = path.partition_point(|at| at.x < x);
    match (path[next.saturating_sub(1)], path[next.min(path.len() - 1)]) {
        (a, b) if a.x < b.x => a.towards(b, (x - a.x) / (b.x - a.x)).y,
        (a, _) => a.y,
    }
}

impl Line {
    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    /// The gap before a piece, as a share of the line's height.
    pub fn gap(&self, piece: usize) -> f32 {
        (self.pieces[piece].start - self.pieces[piece - 1].end) as f32 / ROW as f32
    }

    /// The area around some pieces.
    pub fn area(&self, pieces: &Range<usize>) -> Quad {
        let (left, right) =
            (self.pieces[pieces.start].start as f32 - 3.0, self.pieces[pieces.end - 1].end as f32 + 3.0);
        let corner =
            |x: f32, down: f32| self.view.to_page(point(x, height(&self.path, x) + down * ROW as f32));
        Quad([corner(left, -0.55), corner(right, -0.55), corner(right, 0.45), corner(left, 0.45)])
    }
}

/// White where the page is about as dark as the writing in `samples`.
fn ink(page: &Page, view: View, samples: &[Point]) -> GrayImage {
    let grey = page.cut(&view.area(), view.width as u32, view.height as u32);
    let around = box_filter(&grey, 10, 10);
    let darker = |x: u32, y: u32| 1.0 - f32::from(grey[(x, y)].0[0]) / (f32::from(around[(x, y)].0[0]) + 1.0);
    let darkest = |at: &Point| {
        let near = |middle: f32, size: u32| (middle as u32).saturating_sub(9)..(middle as u32 + 9).min(size);
        near(at.y, grey.height())
            .flat_map(|y| near(at.x, grey.width()).map(move |x| darker(x, y)))
            .fold(0.0, f32::max)
    };
    let least = 0.45 * median(samples.iter().map(darkest)).unwrap_or(1.0);
    GrayImage::from_fn(grey.width(), grey.height(), |x, y| Luma([255 * u8::from(darker(x, y) > least)]))
}

/// Links the heights at which the ink is densest, from the top line down.
fn paths(ink: &GrayImage) -> Vec<Vec<Point>> {
    const REACH: u32 = ROW as u32 / 2;
    let dense = box_filter(&box_filter(ink, 2 * ROW as u32, 5), REACH, 3);
    let mut paths: Vec<Vec<Point>> = Vec::new();
    for x in (0..dense.width()).step_by(ROW) {
        let column: Vec<u8> = (0..dense.height()).map(|y| dense[(x, y)].0[0]).collect();
        for (y, &here) in column.iter().enumerate().filter(|(_, here)| **here > 8) {
            let (above, below) = (
                &column[y.saturating_sub(ROW * 6 / 10)..y],
                &column[y..(y + ROW * 6 / 10).min(column.len())],
            );
            if above.iter().any(|&other| other >= here) || below.iter().any(|&other| other > here) {
                continue;
            }
            let at =
                point(x as f32, (y + below.iter().take_while(|&&other| other == here).count() / 2) as f32);
            let misfit = |path: &[Point]| {
                (median(path.iter().rev().take(3).map(|last| last.y)).unwrap_or(0.0) - at.y).abs()
            };
            let open = paths
                .iter_mut()
                .filter(|path| (1.0..6.0 * ROW as f32).contains(&(at.x - path[path.len() - 1].x)));
            match open
                .filter(|path| misfit(path) < 0.45 * ROW as f32)
                .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
            {
                Some(path) => path.push(at),
                None => paths.push(vec![at]),
            }
        }
    }
    paths.retain(|path| path.len() > 2);
    let rise =
        |path: &Vec<Point>| (path[path.len() - 1].y - path[0].y) / (path[path.len() - 1].x - path[0].x);
    let slope = median(paths.iter().filter(|path| path.len() > 8).map(rise)).unwrap_or(0.0);
    paths.sort_by_key(|path| (path[1].y - slope * path[1].x) as i32);
    let smooth = |path: &Vec<Point>| {
        let near = |at: usize| &path[at.saturating_sub(2)..(at + 3).min(path.len())];
        let mean = |near: &[Point]| near.iter().map(|at| at.y).sum::<f32>() / near.len() as f32;
        (0..path.len()).map(|at| point(path[at].x, mean(near(at)))).collect()
    };
    paths.iter().map(smooth).collect()
}

/// The stretches of a line that have ink, seen along writing that leans by `slant`.
fn pieces(ink: &GrayImage, path: &[Point], slant: f32) -> Vec<Range<usize>> {
    const BAND: i32 = ROW as i32 * 3 / 10;
    let is_inked = |x: usize| {
        let middle = height(path, x as f32).round() as i32;
        let pixel = |down: i32| {
            ink.get_pixel_checked((x as f32 - slant * down as f32).round() as u32, (middle + down) as u32)
        };
        (-BAND..=BAND).filter_map(pixel).any(|pixel| pixel.0[0] > 0)
    };
    let (start, end) = ((path[0].x as usize).saturating_sub(ROW), path[path.len() - 1].x as usize + ROW);
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for x in (start..end).filter(|&x| is_inked(x)) {
        match pieces.last_mut() {
            Some(last) if x < last.end + LEAST_GAP => last.end = x + 1,
            _ => pieces.push(x..x + 1),
        }
    }
    pieces.retain(|piece| piece.len() > 1);
    pieces
}

pub fn lines(page: &Page, pass: &Pass) -> Vec<Line> {
    let row = median(pass.cells.iter().map(|region| region.height)).unwrap_or(ROW as f32);
    let slope = median(pass.cells.iter().map(|region| region.slope)).unwrap_or(0.0);
    let around = |region: &Region| {
        [-1.0, 1.0].map(|side| pass.view.to_page(region.centre + point(7.0, 2.7) * (side * row)))
    };
    let extent: Vec<Point> = pass.cells.iter().flat_map(around).collect();
    let view = View::showing(&extent, pass.view.angle + slope.atan(), pass.view.zoom * ROW as f32 / row);
    let samples: Vec<Point> =
        pass.cells.iter().map(|region| view.of_page(pass.view.to_page(region.centre))).collect();
    let ink = ink(page, view, &samples);
    let paths = paths(&ink);
    let covered = |slant: &f32| {
        paths.iter().flat_map(|path| pieces(&ink, path, *slant)).map(|piece| piece.len()).sum::<usize>()
    };
    let slant = [0.0, 0.15, 0.3, 0.5, -0.2].into_iter().min_by_key(covered).unwrap_or(0.0);
    paths.into_iter().map(|path| Line { view, pieces: pieces(&ink, &path, slant), path }).collect()
}
