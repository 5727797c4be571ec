//! Puts the words of a header in reading order.

use super::finder::Region;

/// The finder often sees a long word as two, or misses its ends.
pub fn words(regions: &[Region]) -> Vec<Region> {
    const WIDEST: f32 = 7.0;
    let mut words: Vec<Region> = Vec::new();
    for region in reading_order(regions) {
        let (left, right) = (region.centre.x - region.width / 2.0, region.centre.x + region.width / 2.0);
        let span = |last: &Region| right - (last.centre.x - last.width / 2.0);
        let goes_on = |last: &&mut Region| {
            let is_beside =
                last.drop_to(region.centre).abs() < 0.5 * last.height && region.centre.x > last.centre.x;
            is_beside
                && left - last.centre.x - last.width / 2.0 < 0.1 * last.height
                && span(last) < WIDEST * last.height
        };
        match words.last_mut().filter(goes_on) {
            Some(last) => {
                let width = span(last).max(last.width);
                (last.centre.x, last.width) = (last.centre.x + (width - last.width) / 2.0, width);
            }
            None => words.push(region),
        }
    }
    words
        .into_iter()
        .map(|word| Region { width: word.width + 0.18 * word.width.max(2.0 * word.height), ..word })
        .collect()
}

fn reading_order(regions: &[Region]) -> Vec<Region> {
    let mut regions = regions.to_vec();
    regions.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    let mut lines: Vec<Vec<Region>> = Vec::new();
    for region in regions {
        let misfit =
            |line: &[Region]| line.last().map_or(1.0, |last| last.drop_to(region.centre).abs() / last.height);
        let nearest = lines.iter_mut().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        match nearest.filter(|line| misfit(line) < 0.55) {
            Some(line) => line.push(region),
            None => lines.push(vec![region]),
        }
    }
    let height = |line: &[Region]| line[0].centre.y - line[0].slope * line[0].centre.x;
    lines.sort_by(|a, b| height(a).total_cmp(&height(b)));
    lines.concat()
}
