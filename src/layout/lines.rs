//! Puts the words of a header in reading order.

use super::finder::Spot;

/// The finder often sees a long word as two, or misses its ends.
pub fn words(spots: &[Spot]) -> Vec<Spot> {
    const WIDEST: f32 = 7.0;
    let mut words: Vec<Spot> = Vec::new();
    for spot in reading_order(spots) {
        let (left, right) = (spot.centre.x - spot.width / 2.0, spot.centre.x + spot.width / 2.0);
        let span = |last: &Spot| right - (last.centre.x - last.width / 2.0);
        let goes_on = |last: &&mut Spot| {
            let is_beside =
                last.drop_to(spot.centre).abs() < 0.5 * last.height && spot.centre.x > last.centre.x;
            is_beside
                && left - last.centre.x - last.width / 2.0 < 0.1 * last.height
                && span(last) < WIDEST * last.height
        };
        match words.last_mut().filter(goes_on) {
            Some(last) => {
                let width = span(last).max(last.width);
                (last.centre.x, last.width) = (last.centre.x + (width - last.width) / 2.0, width);
            }
            None => words.push(spot),
        }
    }
    words
        .into_iter()
        .map(|word| Spot { width: word.width + 0.18 * word.width.max(2.0 * word.height), ..word })
        .collect()
}

fn reading_order(spots: &[Spot]) -> Vec<Spot> {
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
