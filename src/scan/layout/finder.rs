//! One pass over a page: a network marks the pixels of cells, and their votes are gathered.

use super::region::Region;
use super::rhythm::Ink;
use super::view::View;
use crate::error::Result;
use crate::geometry::point;
use crate::image::Page;
use crate::models::Network;
use crate::scan::ink::ink;

/// Pixels of the view for one of the maps.
const STRIDE: usize = 4;

/// The network's maps, in the order and the units of `models/train/page_targets.py`.
#[derive(Clone, Copy)]
enum Map {
    Cell,
    Word,
    Dx,
    Dy,
    Width,
    Height,
    Slope,
    Black,
    Running,
    Sideways,
    UpsideDown,
    Written,
}

pub struct Pass {
    pub view: View,
    pub ink: Ink,
    pub cells: Vec<Region>,
    pub words: Vec<Region>,
    /// The share of the view that seems to be a grid on its side.
    pub sideways: f32,
}

impl Pass {
    pub fn at(finder: &Network, page: &Page, view: View) -> Result<Self> {
        let input = ink(page, &view.area(), view.width, view.height);
        let values = finder.run([1, 1, view.height, view.width], &input)?;
        let maps =
            Maps { values, width: view.width / STRIDE, area: view.width * view.height / STRIDE.pow(2) };
        let sideways = (0..maps.area).filter(|&at| maps.get(Map::Sideways, at) > 0.0).count();
        let sideways = sideways as f32 / maps.area as f32;
        let ink = Ink { values: input, width: view.width };
        Ok(Self { view, ink, cells: maps.regions(Map::Cell), words: maps.regions(Map::Word), sideways })
    }

    /// The share of the view that upright cells cover.
    pub fn covered(&self) -> f32 {
        let cells = self.cells.iter().map(|cell| cell.width * cell.height * cell.strength.min(1.0));
        cells.sum::<f32>() / (self.view.width * self.view.height) as f32
    }

    pub fn mean(&self, field: impl Fn(&Region) -> f32) -> f32 {
        self.cells.iter().map(field).sum::<f32>() / self.cells.len().max(1) as f32
    }
}

struct Maps {
    values: Vec<f32>,
    width: usize,
    area: usize,
}

impl Maps {
    fn get(&self, map: Map, at: usize) -> f32 {
        self.values[map as usize * self.area + at]
    }

    fn chance(&self, map: Map, at: usize) -> f32 {
        1.0 / (1.0 + (-self.get(map, at)).exp())
    }

    fn vote(&self, kind: Map, at: usize) -> Region {
        let pixel = point((at % self.width) as f32 + 0.5, (at / self.width) as f32 + 0.5) * STRIDE as f32;
        let length = |map: Map| (self.get(map, at) / 3.0).clamp(-2.5, 2.5).exp();
        Region {
            centre: pixel + point(self.get(Map::Dx, at) * 16.0, self.get(Map::Dy, at) * 4.0),
            width: 48.0 * length(Map::Width),
            height: 16.0 * length(Map::Height),
            slope: self.get(Map::Slope, at) / 8.0,
            strength: self.chance(kind, at),
            black: self.chance(Map::Black, at),
            running: self.chance(Map::Running, at),
            upside_down: self.chance(Map::UpsideDown, at),
            written: self.chance(Map::Written, at),
        }
    }

    /// Gathers the votes, surest first, and keeps the regions that enough of their own area voted for.
    fn regions(&self, kind: Map) -> Vec<Region> {
        /// The mean of a whole cell's map in training.
        const FULL: f32 = 0.55;
        let voters = (0..self.area).filter(|&at| self.get(kind, at) > -1.4);
        let mut votes: Vec<Region> = voters.map(|at| self.vote(kind, at)).collect();
        votes.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let mut gathered: Vec<(Region, f32)> = Vec::new();
        for vote in votes {
            if let Some((region, mass)) =
                gathered.iter_mut().find(|(region, _)| region.is_near(vote.centre, 0.4, 0.4))
            {
                *mass += vote.strength;
                *region = region.towards(&vote, vote.strength / *mass);
            } else {
                gathered.push((vote, vote.strength));
            }
        }
        gathered.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut regions: Vec<Region> = Vec::new();
        for (region, mass) in gathered {
            let strength = mass * STRIDE.pow(2) as f32 / (region.width * region.height * FULL);
            if strength > 0.2 && !regions.iter().any(|kept| kept.is_near(region.centre, 0.6, 0.6)) {
                regions.push(Region { strength, ..region });
            }
        }
        regions
    }
}
