//! Spaces a column's rows by the beat of its ink and of the printed numbers beside it.
//!
//! Where a form has no rules between its rows, the finder sees some twice and others not at all.

use super::region::Region;
use crate::geometry::{median, point};

/// Steps of a profile for one pixel of the view.
const FINE: f32 = 2.0;
/// Rows beside a column in which its numbers stand.
const ASIDE: f32 = 1.5;
/// What it costs that a step is off the pitch, times the square of their log ratio. A row gains up to 3.
const STIFFNESS: f32 = 20.0;

/// How much darker than its surroundings each pixel of a view is, row by row.
pub struct Ink {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Ink {
    /// How many strokes cross the line through a region and its surroundings. A rule along it has none.
    fn strokes(&self, region: &Region) -> f32 {
        let reach = (region.width / 2.0 + ASIDE * region.height) as i32;
        let dark = (-reach..=reach).filter_map(|aside| {
            let at = region.centre + point(1.0, region.slope) * aside as f32;
            let is_inside = at.y >= 0.0 && (0.0..self.width as f32).contains(&at.x);
            self.values.get(at.y as usize * self.width + at.x as usize).filter(|_| is_inside)
        });
        Vec::from_iter(dark).windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum()
    }
}

pub fn steps(column: &[Region]) -> impl Iterator<Item = f32> {
    column.windows(2).map(|pair| pair[1].centre.y - pair[0].centre.y)
}

/// Whether the rows are too uneven for a form, even if some are hidden.
fn stumbles(column: &[Region], usual: f32) -> bool {
    let is_off = |step: &f32| (step / usual - (step / usual).round()).abs() > 0.2;
    steps(column).any(|step| step < 0.72 * usual) || 5 * steps(column).filter(is_off).count() > column.len()
}

/// The region that the column would have at a height.
fn at(column: &[Region], y: f32) -> Region {
    let next = column.partition_point(|region| region.centre.y < y).clamp(1, column.len() - 1);
    let (above, below) = (&column[next - 1], &column[next]);
    let share = (y - above.centre.y) / (below.centre.y - above.centre.y);
    let region = above.towards(below, share.clamp(0.0, 1.0));
    Region { centre: point(region.centre.x, y), ..region }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// How a profile swings about its own mean over `span` steps, at a mean square of 1.
fn swing(profile: &[f32], span: usize) -> Vec<f32> {
    let mean = |at: usize, span: usize| {
        let near = &profile[at.saturating_sub(span / 2)..(at + span / 2 + 1).min(profile.len())];
        near.iter().sum::<f32>() / near.len() as f32
    };
    let swing = Vec::from_iter((0..profile.len()).map(|at| mean(at, span / 3) - mean(at, span)));
    let size = (dot(&swing, &swing) / swing.len() as f32).sqrt().max(1e-6);
    swing.into_iter().map(|value| value / size).collect()
}

/// The places, about `pitch` apart, with the highest sum of scores: beat tracking by dynamic programming.
fn beats(scores: &[f32], pitch: usize) -> Vec<usize> {
    let mut best: Vec<(f32, Option<usize>)> = Vec::new();
    for (at, score) in scores.iter().enumerate() {
        let after = (pitch * 2 / 3..=(pitch * 3 / 2).min(at)).map(|step| {
            (best[at - step].0 - STIFFNESS * (step as f32 / pitch as f32).ln().powi(2), Some(at - step))
        });
        let first = (at < pitch).then_some((0.0, None));
        let (sum, before) = after.chain(first).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        best.push((sum + score, before));
    }
    let last =
        (best.len().saturating_sub(pitch)..best.len()).max_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let mut beats = Vec::from_iter(std::iter::successors(last, |&at| best[at].1));
    beats.reverse();
    beats
}

/// New rows for a column, from top to bottom, if its own are uneven. `usual` is the whole table's step.
pub fn respaced(column: &[Region], usual: f32, ink: &Ink) -> Option<Vec<Region>> {
    // Perspective makes a column's rows a little higher or lower than the table's.
    let own = median(steps(column))?.clamp(0.88 * usual, 1.12 * usual);
    if column.len() < 8 || !stumbles(column, own) {
        return None;
    }
    let (top, bottom) = (column[0].centre.y - usual / 2.0, column[column.len() - 1].centre.y + usual / 2.0);
    let places = Vec::from_iter(
        (0..((bottom - top) * FINE) as usize).map(|step| at(column, top + step as f32 / FINE)),
    );
    let span = (usual * FINE) as usize;
    let seen = |place: &Region| {
        let near = |region: &Region| (1.0 - 3.0 * (region.centre.y - place.centre.y).abs() / usual).max(0.0);
        column.iter().map(|region| near(region) * region.strength.min(1.0)).sum()
    };
    let votes = swing(&Vec::from_iter(places.iter().map(seen)), span);
    let strokes = swing(&Vec::from_iter(places.iter().map(|place| ink.strokes(place))), span);
    let scores = Vec::from_iter(votes.iter().zip(strokes).map(|(votes, strokes)| votes + strokes));
    let echo = |lag: usize| -> f32 {
        (1..=2).map(|times| dot(&scores, scores.get(times * lag..).unwrap_or(&[]))).sum()
    };
    let pitch = ((span * 2 / 3).max(2)..=span * 5 / 4).max_by(|&a, &b| echo(a).total_cmp(&echo(b)))?;
    Some(
        beats(&scores, pitch)
            .into_iter()
            .map(|beat| Region { height: pitch as f32 / FINE, ..places[beat] })
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows of a column whose regions lie at some heights, beside numbers at 20, 35, 50 and so on.
    fn rows(heights: &[f32]) -> Option<Vec<f32>> {
        let is_print = |at: usize| at % 100 < 12 && at % 4 < 2 && (1..10).contains(&(at / 100 % 15));
        let ink =
            Ink { values: Vec::from_iter((0..100 * 200).map(|at| f32::from(is_print(at)))), width: 100 };
        let region = |&y| Region {
            centre: point(50.0, y),
            width: 60.0,
            height: 17.0,
            strength: 0.8,
            ..Region::default()
        };
        let rows = respaced(&Vec::from_iter(heights.iter().map(region)), 17.0, &ink)?;
        Some(Vec::from_iter(rows.iter().map(|row| ((row.centre.y - 20.0) / 15.0).round())))
    }

    #[test]
    fn uneven_rows_follow_the_numbers_and_even_ones_stay() {
        let uneven = [20.0, 36.0, 43.0, 51.0, 70.0, 90.0, 110.0, 127.0, 143.0, 155.0];
        assert_eq!(rows(&uneven), Some(Vec::from_iter((0..10u8).map(f32::from))));
        assert_eq!(rows(&[20.0, 35.0, 50.0, 80.0, 95.0, 110.0, 125.0, 140.0, 155.0]), None);
    }
}
