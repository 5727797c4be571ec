//! A network marks the middle of each line of print and of handwriting.

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};

use super::plane::Plane;
use crate::error::Result;
use crate::evidence::{LineKind, ScannedLine, Writing};
use crate::geometry::{Point, Quad, Rect, point};
use crate::image::Page;
use crate::models::Network;
use crate::scan::ink::ink;

/// Pixels of the view for one of the maps, and what its sides are multiples of.
const STRIDE: usize = 4;
const GRAIN: usize = 32;
/// Pixels across the grid, as far as those of a row stay within what the network knows.
const ACROSS: f32 = 720.0;
const ROW: (f32, f32) = (23.0, 34.0);
/// The maps of `models/train/train_spotter.py`. The first three are of print, and the one after each is of ink.
const CORE: usize = 0;
const OFFSET: usize = 2;
const HEIGHT: usize = 4;
const CHOSEN: usize = 6;
const LABEL_OVER: usize = 7;
const LABEL_UNDER: usize = 8;
/// A line takes in the pixels that are this likely to be of one. Those that are likelier must have some
/// weight between them, which is little for a lone figure.
const POSSIBLE: f32 = 0.2;
const LIKELY: f32 = 0.35;
const LEAST_MASS: f32 = 0.5;

/// A part of the plane, and its first row in the view.
struct Band {
    area: Rect,
    start: usize,
}

struct Maps {
    values: Vec<f32>,
    width: usize,
    height: usize,
}

/// One pixel's view of its line.
struct Vote {
    at: usize,
    middle: Point,
    weight: f32,
}

impl Maps {
    fn get(&self, map: usize, at: usize) -> f32 {
        self.values[map * self.width * self.height + at]
    }

    fn chance(&self, map: usize, at: usize) -> f32 {
        1.0 / (1.0 + (-self.get(map, at)).exp())
    }

    /// Whether a pixel is in the middle of a line. Down through one line the offset to its middle falls, so where
    /// that grows, two lines touch.
    fn is_core(&self, kind: usize, at: usize) -> bool {
        let is_possible = |at| at < self.width * self.height && self.chance(CORE + kind, at) > POSSIBLE;
        let offset = |at| self.get(OFFSET + kind, at);
        is_possible(at) && !(is_possible(at + self.width) && offset(at + self.width) > offset(at))
    }

    /// The votes for each line of print, or of ink.
    fn lines(&self, kind: usize) -> Vec<Vec<Vote>> {
        let is_core = |x, y| self.is_core(kind, y as usize * self.width + x as usize);
        let cores =
            GrayImage::from_fn(self.width as u32, self.height as u32, |x, y| Luma([is_core(x, y).into()]));
        let owners = connected_components(&cores, Connectivity::Four, Luma([0]));
        let mut lines: Vec<Vec<Vote>> = Vec::new();
        for (at, &owner) in owners.iter().enumerate().filter(|(_, owner)| **owner > 0) {
            let pixel = point((at % self.width) as f32 + 0.5, (at / self.width) as f32 + 0.5);
            let middle = (pixel + point(0.0, self.get(OFFSET + kind, at))) * STRIDE as f32;
            lines.resize_with(lines.len().max(owner as usize), Vec::new);
            lines[owner as usize - 1].push(Vote { at, middle, weight: self.chance(CORE + kind, at) });
        }
        let mass =
            |votes: &[Vote]| votes.iter().map(|vote| vote.weight).filter(|&it| it > LIKELY).sum::<f32>();
        lines.retain(|votes| mass(votes) > LEAST_MASS);
        lines.sort_by_key(|votes| std::cmp::Reverse(votes.len()));
        // Tall writing may have its middle in pieces, which then state the same line.
        let mut whole: Vec<(Quad, Vec<Vote>)> = Vec::new();
        for votes in lines {
            let Some((own, _)) = self.line(kind, &votes) else { continue };
            match whole.iter_mut().find(|(larger, _)| larger.contains(own.centre())) {
                Some((_, larger)) => larger.extend(votes),
                None => whole.push((own, votes)),
            }
        }
        whole.into_iter().map(|(_, votes)| votes).collect()
    }

    /// A line's corners in the view, and what it is.
    fn line(&self, kind: usize, votes: &[Vote]) -> Option<(Quad, LineKind)> {
        let mean = |votes: &[&Vote], figure: &dyn Fn(&Vote) -> f32| {
            let weight: f32 = votes.iter().map(|vote| vote.weight).sum();
            votes.iter().map(|vote| vote.weight * figure(vote)).sum::<f32>() / weight.max(1e-6)
        };
        let (all, extent) = (&Vec::from_iter(votes), Rect::around(votes.iter().map(|vote| vote.middle))?);
        let height =
            12.0 * (mean(all, &|vote| self.get(HEIGHT + kind, vote.at)) / 3.0).clamp(-1.5, 2.0).exp();
        let centre = point(mean(all, &|vote| vote.middle.x), mean(all, &|vote| vote.middle.y));
        // A short line is taken to be level.
        let spread = mean(all, &|vote| (vote.middle.x - centre.x).powi(2)) + height * height;
        let slope = mean(all, &|vote| (vote.middle.x - centre.x) * (vote.middle.y - centre.y)) / spread;
        let middle = centre + point(1.0, slope) * (extent.centre().x - centre.x);
        let width = extent.width() + STRIDE as f32;
        let percent =
            |votes: &[&Vote], map| (100.0 * mean(votes, &|vote| self.chance(map, vote.at))).round() as u8;
        let marked = |eighth: usize| {
            let x = extent.left + extent.width() * (eighth as f32 + 0.5) / 8.0;
            let near = votes.iter().filter(|vote| (vote.middle.x - x).abs() < width / 16.0 + STRIDE as f32);
            percent(&Vec::from_iter(near), CHOSEN)
        };
        let kind = match kind {
            0 => LineKind::Print { marked: std::array::from_fn(marked) },
            _ => LineKind::Ink { over: percent(all, LABEL_OVER), under: percent(all, LABEL_UNDER) },
        };
        Some((Quad::around(middle, point(1.0, slope) * width, point(0.0, height)), kind))
    }
}

/// The lines in some areas. They are yet to be read.
pub fn spot(spotter: &Network, page: &Page, plane: &Plane, areas: &[Rect]) -> Result<Vec<ScannedLine>> {
    let row = (ACROSS / plane.size.x).clamp(ROW.0, ROW.1);
    let Some(width) = areas.iter().map(|area| ((area.width() * row) as usize).next_multiple_of(GRAIN)).max()
    else {
        return Ok(Vec::new());
    };
    let (mut seen, mut bands) = (Vec::new(), Vec::new());
    for area in areas {
        let height = (area.height() * row) as usize;
        let area =
            Rect { right: area.left + width as f32 / row, bottom: area.top + height as f32 / row, ..*area };
        bands.push(Band { area, start: seen.len() / width });
        seen.extend(ink(page, &plane.area(area), width, height));
    }
    let height = (seen.len() / width).next_multiple_of(GRAIN);
    seen.resize(width * height, 0.0);
    let values = spotter.run([1, 1, height, width], &seen)?;
    let maps = Maps { values, width: width / STRIDE, height: height / STRIDE };
    let placed = |(corners, kind): (Quad, LineKind)| {
        let band = bands.iter().rfind(|band| band.start as f32 <= corners.centre().y)?;
        let origin = point(band.area.left, band.area.top - band.start as f32 / row);
        let flat = Quad(corners.0.map(|corner| origin + corner * (1.0 / row)));
        let half = point(flat.width(), flat.height()) * 0.5;
        Some(ScannedLine {
            corners: Quad(flat.0.map(|corner| plane.to_page(corner))),
            place: Rect::around([flat.centre() - half, flat.centre() + half])?,
            kind,
            writing: Writing::default(),
        })
    };
    let of_kind = |kind| Vec::from_iter(maps.lines(kind).iter().filter_map(|votes| maps.line(kind, votes)));
    Ok([0, 1].into_iter().flat_map(of_kind).filter_map(placed).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_likely_pixel_is_a_line_with_its_faint_ends_and_faint_ones_alone_are_none() {
        let mut values = vec![0.0, 0.3, 0.7, 0.3, 0.0, 0.3, 0.3, 0.3, 0.3, 0.0];
        values.iter_mut().for_each(|chance: &mut f32| *chance = (*chance / (1.0 - *chance)).ln());
        values.resize(10 * (LABEL_UNDER + 1), 0.0);
        let lines = Maps { values, width: 10, height: 1 }.lines(0);
        let pixels = |votes: &Vec<Vote>| Vec::from_iter(votes.iter().map(|vote| vote.at));
        assert_eq!(Vec::from_iter(lines.iter().map(pixels)), [[1, 2, 3]]);
    }

    #[test]
    fn lines_that_touch_are_parted_where_their_pixels_point_apart() {
        let middles = |offsets: [f32; 8]| {
            let mut values = vec![0.0; 8 * (LABEL_UNDER + 1)];
            values[8 * CORE..][..8].fill(3.0);
            values[8 * OFFSET..][..8].copy_from_slice(&offsets);
            let maps = Maps { values, width: 1, height: 8 };
            Vec::from_iter(
                maps.lines(0).iter().map(|votes| maps.line(0, votes).unwrap().0.centre().y.round()),
            )
        };
        assert_eq!(middles([1.5, 0.5, -0.5, -1.5, 1.5, 0.5, -0.5, -1.5]), [24.0, 8.0]);
        assert_eq!(middles([3.5, 2.5, 1.5, 0.5, -0.5, -1.5, -2.5, -3.5]), [16.0]);
    }
}
