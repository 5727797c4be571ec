//! Puts the words of a header in reading order.

use super::finder::Spot;

pub fn reading_order(spots: &[Spot]) -> Vec<Spot> {
    let mut spots = spots.to_vec();
    spots.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    let mut lines: Vec<Vec<Spot>> = Vec::new();
    for spot in spots {
        let misfit =
            |line: &[Spot]| line.last().map_or(1.0, |last| last.drop_to(spot.centre).abs() / last.height);
        let nearest = lines.iter_mut().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        match nearest.filter(|line| misfit(line) < 0.55) {
            Some(line) => line.push(spot),
            None => lines.push(vec![spot]),
        }
    }
    let height = |line: &[Spot]| line[0].centre.y - line[0].slope * line[0].centre.x;
    lines.sort_by(|a, b| height(a).total_cmp(&height(b)));
    lines.concat()
}
