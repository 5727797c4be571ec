//! Running text. The finder sees that a page has some, and its size and angle. A network that looks
//! from nearer marks the moves among the numbers and remarks, and those are put in reading order.

use super::finder::Pass;
use super::region::Region;
use super::view::View;
use crate::error::Result;
use crate::geometry::{Point, median, point};
use crate::image::Page;
use crate::models::Network;

/// Pixels from one line to the next, as the network knows them best.
const ROW: f32 = 24.0;
/// Rows around the known moves in which more are looked for.
const MARGIN: Point = Point { x: 7.0, y: 3.5 };
/// A mark that is weaker than this is a piece of another word.
const LEAST: f32 = 0.4;
/// The first look may have cut off some moves, or be of the wrong size.
const LOOKS: usize = 4;

/// The usual slope from a word to the next.
fn slope_of(words: &[Region]) -> f32 {
    let to_next = |word: &Region| {
        let steps = words.iter().map(|other| other.centre - word.centre);
        let beside = steps.filter(|step| step.x > word.height && step.y.abs() < 0.5 * word.height);
        beside.min_by(|a, b| a.x.total_cmp(&b.x)).map(|step| step.y / step.x)
    };
    median(words.iter().filter_map(to_next)).unwrap_or(0.0)
}

/// The level view of a pass's moves and their surroundings.
fn view_of(pass: &Pass) -> Option<View> {
    let row = median(pass.cells.iter().map(|region| region.height))?;
    let slope = slope_of(&pass.cells);
    let around = |region: &Region| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| pass.view.to_page(region.centre + point(x * MARGIN.x, y * MARGIN.y) * row))
    };
    let extent: Vec<Point> = pass.cells.iter().flat_map(around).collect();
    Some(View::showing(&extent, pass.view.angle + slope.atan(), pass.view.zoom * ROW / row))
}

fn in_reading_order(mut words: Vec<Region>) -> Vec<Region> {
    let slope = slope_of(&words);
    let level = |word: &Region| word.centre.y - slope * word.centre.x;
    words.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    let mut lines: Vec<Vec<Region>> = Vec::new();
    for word in words {
        // Paper curls, so only the last words tell where a line goes on.
        let misfit = |line: &[Region]| {
            let last = &line[line.len().saturating_sub(2)..];
            (last.iter().map(level).sum::<f32>() / last.len() as f32 - level(&word)).abs()
        };
        let near = lines.iter_mut().filter(|line| misfit(line) < 0.55 * word.height);
        match near.min_by(|a, b| misfit(a).total_cmp(&misfit(b))) {
            Some(line) => line.push(word),
            None => lines.push(vec![word]),
        }
    }
    lines.sort_by(|a, b| level(&a[0]).total_cmp(&level(&b[0])));
    lines.concat()
}

/// The moves around those that `rough` has found. It looks again until it finds the same number twice.
pub fn moves(network: &Network, page: &Page, rough: &Pass) -> Result<Option<Pass>> {
    let mut found: Option<Pass> = None;
    for _ in 0..LOOKS {
        let Some(view) = view_of(found.as_ref().unwrap_or(rough)) else { break };
        let mut pass = Pass::at(network, page, view)?;
        pass.cells.retain(|region| region.strength > LEAST);
        let count = pass.cells.len();
        if found.replace(pass).is_some_and(|before| before.cells.len() == count) {
            break;
        }
    }
    Ok(found.map(|pass| Pass { cells: in_reading_order(pass.cells), ..pass }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_fall_by_more_than_a_row_stay_apart() {
        let word = |place: usize| {
            let x = 90.0 * (place % 6) as f32 + 20.0 * (place / 6 % 2) as f32;
            let centre = point(x, ROW * (place / 6) as f32 + 0.08 * x);
            Region { centre, width: 50.0, height: ROW, ..Region::default() }
        };
        let ordered = in_reading_order((0..20).map(|place| word(place * 7 % 20)).collect());
        assert!(ordered.iter().map(|word| word.centre).eq((0..20).map(|place| word(place).centre)));
    }
}
