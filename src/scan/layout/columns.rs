//! Links regions into columns, and fills the rows that a fold, a finger or a signature hid.

use super::finder::Region;
use super::rhythm::{self, Ink};
use crate::geometry::median;

/// The longest stretch of hidden rows that a column is followed across.
const LONGEST_GAP: f32 = 9.0;
/// Neighbouring columns of one sheet differ less in their slope, though it be bent.
const ASKEW: f32 = 0.1;

/// Regions from top to bottom, one for each row. Those that were filled in have no strength.
pub struct Column(pub Vec<Region>);

impl Column {
    pub fn mean(&self, field: impl Fn(&Region) -> f32) -> f32 {
        self.0.iter().map(field).sum::<f32>() / self.0.len() as f32
    }

    fn weight(&self) -> f32 {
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
    fn x_at(&self, y: f32) -> f32 {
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

/// The columns from left to right.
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
    let mut columns = without_patterns(columns);
    columns.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let mut kept: Vec<Column> = Vec::new();
    for column in columns {
        if belongs(&column, &kept) {
            kept.push(column);
        }
    }
    let middle = kept.first().map_or(0.0, |main| main.mean(|region| region.centre.y));
    kept.sort_by(|a, b| a.x_at(middle).total_cmp(&b.x_at(middle)));
    // A game fills its columns from the left, so a short one between two long ones is a stray word.
    let lengths: Vec<usize> = kept.iter().map(|column| column.0.len()).collect();
    let is_stray = |at: usize| {
        at > 0 && lengths.get(at + 1).is_some_and(|&next| 2 * lengths[at] < next.min(lengths[at - 1]).min(8))
    };
    kept.into_iter().enumerate().filter(|(at, _)| !is_stray(*at)).map(|(_, column)| column).collect()
}

fn is_alike(own: f32, other: f32) -> bool {
    (own / other).ln().abs() < 0.35
}

/// Stripes on the table can pass for a long column, beside which the sheet's own would seem the odd ones.
/// They show by having no partner, and by a slope that the nearest column with one does not share.
fn without_patterns(columns: Vec<Column>) -> Vec<Column> {
    let are_partners = |a: &Column, b: &Column| {
        let (own, other) = (a.0[0], b.0[0]);
        let drop = own.drop_to(other.centre).abs().max(other.drop_to(own.centre).abs());
        let apart = (own.centre.x - other.centre.x).abs() / own.width;
        drop < 0.8 * own.height && (0.6..2.0).contains(&apart) && is_alike(a.weight(), b.weight())
    };
    let lie = |column: &Column| (column.mean(|region| region.centre.x), column.mean(|region| region.slope));
    let heaviest = columns.iter().map(Column::weight).fold(0.0, f32::max);
    let is_paired =
        |own: &&Column| own.weight() > 0.3 * heaviest && columns.iter().any(|other| are_partners(own, other));
    let paired = Vec::from_iter(columns.iter().filter(is_paired).map(lie));
    let is_pattern = |column: &Column| {
        let (x, slope) = lie(column);
        let is_outside = paired.iter().all(|other| other.0 < x) || paired.iter().all(|other| other.0 > x);
        let nearest = paired.iter().min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs()));
        is_outside && nearest.is_some_and(|other| (other.1 - slope).abs() > ASKEW)
    };
    columns.into_iter().filter(|column| !is_pattern(column)).collect()
}

/// Whether a column is part of the same table as the heavier ones kept so far.
fn belongs(column: &Column, kept: &[Column]) -> bool {
    let Some(main) = kept.first() else { return true };
    let middle = column.0[column.0.len() / 2];
    let distance = |other: &Column| (other.x_at(middle.centre.y) - middle.centre.x).abs();
    let nearest = kept.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(main);
    let top = nearest.0[0];
    let starts_level = top.drop_to(column.0[0].centre).abs() < 0.8 * top.height;
    // Where nothing marks the rows, the finder only guesses their height.
    let same_rows = is_alike(column.mean(|s| s.height), nearest.mean(|s| s.height))
        || starts_level && is_alike(column.0[0].height, top.height);
    let is_long = column.weight() > 0.3 * main.weight();
    let is_sure = column.mean(|region| region.strength) > 0.55 && starts_level;
    same_rows && distance(nearest) > 0.6 * middle.width && (is_long || is_sure)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;

    /// The places of those that are kept of some columns, each with its place, its rows and their slope.
    fn kept(columns: &[(f32, u8, f32)]) -> Vec<f32> {
        let column = |&(x, rows, slope): &(f32, u8, f32)| {
            let height = 500.0 / f32::from(rows);
            let cell = Region { width: 50.0, height, slope, strength: 1.0, ..Region::default() };
            Column(Vec::from_iter(
                (0..rows).map(|row| Region { centre: point(x, height * f32::from(row)), ..cell }),
            ))
        };
        without_patterns(columns.iter().map(column).collect()).iter().map(|it| it.0[0].centre.x).collect()
    }

    #[test]
    fn stripes_beside_a_sheet_are_no_columns_of_it() {
        let striped = [(30.0, 46, -0.22), (120.0, 30, 0.0), (175.0, 30, 0.0), (300.0, 61, -0.24)];
        assert_eq!(kept(&striped), [120.0, 175.0]);
        let bent =
            [(50.0, 30, -0.15), (105.0, 30, -0.1), (180.0, 30, 0.05), (235.0, 30, 0.1), (310.0, 4, 0.15)];
        assert_eq!(kept(&bent).len(), 5);
        assert_eq!(kept(&[(50.0, 30, 0.2)]), [50.0]);
    }
}
