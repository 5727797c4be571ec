//! Links regions into columns, and fills the rows that a fold, a finger or a signature hid.

use super::region::Region;
use super::rhythm::{self, Ink};
use crate::geometry::median;

/// The longest stretch of hidden rows that a column is followed across.
const LONGEST_GAP: f32 = 9.0;

/// Regions from top to bottom, one for each row. Those that were filled in have no strength.
pub struct Column(pub Vec<Region>);

impl Column {
    pub fn mean(&self, field: impl Fn(&Region) -> f32) -> f32 {
        self.0.iter().map(field).sum::<f32>() / self.0.len() as f32
    }

    pub fn weight(&self) -> f32 {
        self.0.iter().map(|region| region.strength.min(1.0)).sum()
    }

    /// Pixels to the right for each pixel down, around a row. Ragged writing does not lean.
    pub fn lean(&self, row: usize) -> f32 {
        let near = &self.0[row.saturating_sub(4)..(row + 5).min(self.0.len())];
        let step =
            |pair: &[Region]| (pair[1].centre.x - pair[0].centre.x) / (pair[1].centre.y - pair[0].centre.y);
        let lean = median(near.windows(2).map(step)).filter(|_| near.len() > 4 && self.is_even());
        lean.unwrap_or(-self.0[row].slope).clamp(-0.4, 0.4)
    }

    /// Whether the regions are a form's cells, of one width, rather than words on plain paper.
    pub fn is_even(&self) -> bool {
        let changes = self.0.windows(2).map(|pair| (pair[1].width / pair[0].width).ln().abs());
        changes.sum::<f32>() < 0.07 * self.0.len() as f32
    }

    /// Where the column crosses the height `y`.
    pub fn x_at(&self, y: f32) -> f32 {
        let row = self.0.partition_point(|region| region.centre.y < y).min(self.0.len() - 1);
        self.0[row].centre.x + self.lean(row) * (y - self.0[row].centre.y)
    }

    /// How badly a region continues the column, if it can at all.
    fn misfit(&self, region: &Region) -> Option<f32> {
        let last = self.0.last()?;
        let rows = (region.centre.y - last.centre.y) / last.height;
        let aside = (region.centre.x - last.centre.x).abs();
        if !(0.5..LONGEST_GAP).contains(&rows) || aside > 2.0 * last.width.max(region.width) {
            return None;
        }
        let aside =
            aside.min((region.centre.x - self.x_at(region.centre.y)).abs()) / last.width.max(region.width);
        (aside < 0.45).then_some(aside + 0.1 * rows + 0.3 / self.0.len() as f32)
    }

    /// Drops the few regions that lie beyond a gap at either end: they belong to a header or a footer.
    fn trim(&mut self) {
        let is_gap =
            |pair: &[Region]| pair[1].centre.y - pair[0].centre.y > 1.65 * pair[0].height.max(pair[1].height);
        let is_slight = |part: &[Region]| part.len() < 3 && part.iter().all(|region| region.strength < 0.75);
        for _ in 0..2 {
            while let Some(gap) =
                self.0.windows(2).rposition(is_gap).filter(|gap| is_slight(&self.0[gap + 1..]))
            {
                self.0.truncate(gap + 1);
            }
            while let Some(gap) = self.0.windows(2).position(is_gap).filter(|&gap| is_slight(&self.0[..=gap]))
            {
                self.0.drain(..=gap);
            }
        }
    }

    fn fill(&mut self) {
        let steps: Vec<f32> = self.0.windows(2).map(|pair| pair[1].centre.y - pair[0].centre.y).collect();
        let mut rows = vec![self.0[0]];
        for (index, pair) in self.0.windows(2).enumerate() {
            let near = steps[index.saturating_sub(4)..(index + 5).min(steps.len())].iter().copied();
            let pitch = median(near.filter(|step| *step < 1.5 * pair[0].height)).unwrap_or(pair[0].height);
            let count = (steps[index] / pitch + 0.4) as usize;
            let hidden = (1..count).map(|row| pair[0].towards(&pair[1], row as f32 / count as f32));
            rows.extend(hidden.map(|region| Region { strength: 0.0, written: 0.5, ..region }));
            rows.push(pair[1]);
        }
        self.0 = rows;
    }

    /// Gives words on plain paper the room of a cell, so that a longer one in the next row fits too.
    fn square_up(&mut self) {
        let usual = median(self.0.iter().map(|region| region.width)).unwrap_or(0.0);
        let slopes: Vec<f32> = self.0.iter().map(|region| region.slope).collect();
        for (row, region) in self.0.iter_mut().enumerate() {
            let near = &slopes[row.saturating_sub(4)..(row + 5).min(slopes.len())];
            region.slope = median(near.iter().copied()).unwrap_or(region.slope);
            let growth =
                (usual.max(region.width) + 0.7 * region.height).max(2.4 * region.height) - region.width;
            (region.width, region.centre.x) = (region.width + growth, region.centre.x + 0.4 * growth);
        }
    }

    /// Evens out the edges of a form's cells, which heavy writing pulls about.
    fn smooth(&mut self) {
        let rough = self.0.clone();
        for (row, region) in self.0.iter_mut().enumerate() {
            let near = &rough[row.saturating_sub(3)..(row + 4).min(rough.len())];
            region.width = median(near.iter().map(|s| s.width)).unwrap_or(region.width);
            region.height = median(near.iter().map(|s| s.height)).unwrap_or(region.height);
            let reach = row.min(rough.len() - 1 - row).min(2);
            region.centre.x = median(rough[row - reach..=row + reach].iter().map(|s| s.centre.x))
                .unwrap_or(region.centre.x);
        }
    }
}

/// All that may be columns.
pub fn link(regions: &[Region], ink: &Ink) -> Vec<Column> {
    let mut regions = regions.to_vec();
    regions.sort_by(|a, b| a.centre.y.total_cmp(&b.centre.y));
    let mut columns: Vec<Column> = Vec::new();
    for region in regions {
        let fits = columns.iter_mut().filter_map(|column| Some((column.misfit(&region)?, column)));
        match fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, column)) => column.0.push(region),
            None => columns.push(Column(vec![region])),
        }
    }
    let usual = median(columns.iter().flat_map(|column| rhythm::steps(&column.0))).unwrap_or(1.0);
    for column in &mut columns {
        column.trim();
        match rhythm::respaced(&column.0, usual, ink) {
            Some(rows) => column.0 = rows,
            None => column.fill(),
        }
        if column.is_even() {
            column.smooth();
        } else {
            column.square_up();
        }
    }
    columns
}
