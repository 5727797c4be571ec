//! Finds the move cells of a page. It knows nothing of chess, and no particular form.
//!
//! A first pass over the whole page finds the table's place, angle and row height. Unless that pass
//! was good already, a second one sees the table level and at the size that the finder knows best.

mod blocks;
mod columns;
mod finder;
mod region;
mod rhythm;
mod running;
mod table;
mod view;

use std::f32::consts::{FRAC_PI_2, PI};

use blocks::Placed;
use finder::Pass;
use region::Region;
use view::View;

use crate::error::Result;
use crate::geometry::{Point, Quad, median, point};
use crate::image::Page;
use crate::models::{Models, Network};

/// The longer side of the first pass in pixels, then what to try if it shows no cells.
pub const FIRST_SIZES: [f32; 3] = [576.0, 224.0, 1100.0];
/// The row height, in pixels of the view, that the finder was trained on most.
const BEST_ROW: f32 = 15.0;

#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub corners: Quad,
    /// The finder's belief that something is written here.
    pub written: f32,
    /// False where the finder saw nothing, and the area follows from its neighbours.
    pub seen: bool,
}

/// White's and Black's cell.
pub type Row = [Area; 2];

impl Area {
    /// The cell that would lie one row down, or up for -1.
    pub fn stepped(&self, rows: f32) -> Self {
        Self { corners: self.corners.part([0.0, 1.0], [rows, rows + 1.0]), written: 0.5, seen: false }
    }
}

#[derive(Default)]
pub struct Layout {
    /// A table's blocks in reading order.
    pub blocks: Vec<Vec<Row>>,
    /// The moves of running text, where there is no table.
    pub running: Vec<Area>,
    /// Where there is handwriting outside the moves.
    pub words: Vec<Point>,
    /// A column of writing has no partner.
    pub lone_column: bool,
}

/// Says how many of some cells hold a move.
pub type CountMoves<'a> = &'a dyn Fn(&[Quad]) -> Result<usize>;

/// A page's cells, as far as they are known before it is known which way is up.
pub struct Detection(Pass);

impl Detection {
    /// Looks for cells at one of [`FIRST_SIZES`], on a page turned by `quarter_turns` clockwise if
    /// the user has said so. With it come all sure cells, those that lie sideways to it too.
    pub fn of(
        finder: &Network,
        page: &Page,
        longest: f32,
        quarter_turns: Option<u8>,
    ) -> Result<(Self, Vec<Area>)> {
        let size = page.size();
        let corners = [point(0.0, 0.0), point(size.x, 0.0), size, point(0.0, size.y)];
        let pass =
            |angle| Pass::at(finder, page, View::showing(&corners, angle, longest / size.x.max(size.y)));
        let found = pass(-FRAC_PI_2 * f32::from(quarter_turns.unwrap_or(0)))?;
        let mut seen = sure(&found);
        if quarter_turns.is_none() && (found.sideways > 0.3 * found.covered() || !is_clear(&found)) {
            let turned = pass(FRAC_PI_2)?;
            seen.extend(sure(&turned));
            if turned.covered() - turned.sideways > found.covered() - found.sideways {
                return Ok((Self(turned), seen));
            }
        }
        Ok((Self(found), seen))
    }

    /// Whether the finder is sure of most of what it sees.
    pub fn is_clear(&self) -> bool {
        is_clear(&self.0)
    }

    pub fn sure_cells(&self) -> Vec<Area> {
        sure(&self.0)
    }

    /// About how many cells it sees.
    pub fn weight(&self) -> f32 {
        self.0.cells.iter().map(|region| region.strength.min(1.0)).sum()
    }

    /// The finder's belief that the page is upside down.
    pub fn upside_down(&self) -> f32 {
        self.0.mean(|region| region.upside_down)
    }

    /// A few of the cells that most surely hold writing.
    pub fn samples(&self, count: usize) -> Vec<Quad> {
        let mut cells = self.0.cells.clone();
        cells.sort_by(|a, b| (b.written * b.strength.min(0.5)).total_cmp(&(a.written * a.strength.min(0.5))));
        cells.iter().take(count).map(|region| loose(region, self.0.view).corners).collect()
    }

    /// Looks again until the view is level and of a good size, and half a turn on if `upside_down`.
    pub fn settle(self, finder: &Network, page: &Page, upside_down: bool) -> Result<Self> {
        let mut pass = self.0;
        for round in 0..3 {
            let turn = if upside_down && round == 0 { PI } else { 0.0 };
            let (Some(row), Some(slope)) = (row_height(&pass), median(pass.cells.iter().map(|s| s.slope)))
            else {
                break;
            };
            let sizes = if round == 0 { 0.85..1.3 } else { 0.75..1.4 };
            let is_good = sizes.contains(&(row / BEST_ROW)) && slope.abs() < 0.06;
            if turn == 0.0 && is_good && (round > 0 || pass.mean(|region| region.strength) > 0.8) {
                break;
            }
            let (angle, zoom) = (pass.view.angle + slope.atan() + turn, pass.view.zoom * BEST_ROW / row);
            pass = Pass::at(
                finder,
                page,
                View::showing(&surroundings(&pass, page, row, turn != 0.0), angle, zoom),
            )?;
        }
        Ok(Self(pass))
    }

    pub fn layout(&self, models: &Models, page: &Page, count: CountMoves) -> Result<Layout> {
        let pass = &self.0;
        let words = pass.words.iter().map(|region| pass.view.to_page(region.centre)).collect();
        if pass.mean(|region| region.running) > 0.5 {
            let found = running::moves(&models.running_finder, page, pass)?;
            let running = found.iter().flat_map(|near| near.cells.iter().map(|word| loose(word, near.view)));
            return Ok(Layout { words, running: running.collect(), ..Layout::default() });
        }
        let count = |cells: &[Region]| {
            count(&Vec::from_iter(cells.iter().map(|cell| loose(cell, pass.view).corners)))
        };
        let (mut blocks, lone_column) =
            blocks::pair(&table::among(columns::link(&pass.cells, &pass.ink), count)?);
        blocks::level(&mut blocks);
        let place = |row: [Placed; 2]| row.map(|cell| area(cell, pass.view));
        let blocks = blocks.into_iter().map(|rows| rows.into_iter().map(place).collect()).collect();
        Ok(Layout { words, blocks, lone_column, running: Vec::new() })
    }
}

/// Where no rules part the rows, the finder makes cells too high. Then they overlap, and their distance tells.
fn row_height(pass: &Pass) -> Option<f32> {
    let height = median(pass.cells.iter().map(|region| region.height))?;
    let step = |cell: &Region| {
        let column =
            pass.cells.iter().filter(|other| (other.centre.x - cell.centre.x).abs() < 0.3 * cell.width);
        column.map(|other| cell.drop_to(other.centre)).filter(|&drop| drop > 0.0).min_by(f32::total_cmp)
    };
    median(pass.cells.iter().filter_map(step)).filter(|&step| step < 0.88 * height).or(Some(height))
}

fn sure(pass: &Pass) -> Vec<Area> {
    pass.cells.iter().filter(|it| it.strength > 0.5).map(|it| loose(it, pass.view)).collect()
}

fn is_clear(pass: &Pass) -> bool {
    let sure: Vec<&Region> = pass.cells.iter().filter(|region| region.strength > 0.5).collect();
    let is_in_range = (8.0..38.0).contains(&pass.mean(|region| region.height));
    sure.len() >= 8
        && 2 * sure.len() > pass.cells.len()
        && is_in_range
        && pass.covered() > 2.0 * pass.sideways
}

/// Points of the page that enclose the cells, their header, and any column that the pass missed.
fn surroundings(pass: &Pass, page: &Page, row: f32, upside_down: bool) -> Vec<Point> {
    let (above, below) = if upside_down { (5.0, 10.0) } else { (10.0, 5.0) };
    let size = page.size();
    let around = |region: &Region| {
        let aside = region.width / 2.0 + 7.0 * row;
        [(-aside, -above), (aside, -above), (aside, below), (-aside, below)].map(|(x, rows)| {
            let at = pass.view.to_page(region.centre + point(x, rows * row + x * region.slope));
            point(at.x.clamp(0.0, size.x), at.y.clamp(0.0, size.y))
        })
    };
    pass.cells.iter().flat_map(around).collect()
}

fn area(Placed { region, lean }: Placed, view: View) -> Area {
    let unit = |direction: Point| direction * (1.0 / direction.length());
    let (across, down) =
        (unit(point(1.0, region.slope)) * region.width, unit(point(lean, 1.0)) * region.height);
    let corners = Quad(Quad::around(region.centre, across, down).0.map(|corner| view.to_page(corner)));
    Area { corners, written: region.written, seen: region.strength > 0.0 }
}

fn loose(region: &Region, view: View) -> Area {
    area(Placed { region: *region, lean: -region.slope }, view)
}
