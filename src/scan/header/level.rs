//! Curled paper leaves a header slanting where its grid is straight. Labels and values are matched by their places.

use super::plane::Plane;
use crate::evidence::ScannedLine;
use crate::geometry::{Quad, Rect, median, point};

/// A line shows the slant if it is so many times as wide as it is high. It takes a few, as a hand has its own.
const LONG: f32 = 5.0;
const ENOUGH: usize = 3;

/// How far a line falls in the plane, for each row to the right.
fn slope(plane: &Plane, line: &ScannedLine) -> f32 {
    let along = |corners: Quad| corners.at(1.0, 0.5) - corners.at(0.0, 0.5);
    let (own, level) = (along(line.corners), along(plane.area(line.place)));
    own.dot(point(-level.y, level.x)) / own.dot(level)
}

/// Shifts the places of the lines above the grid, so that those of one row are level.
pub fn header(plane: &Plane, lines: &mut [ScannedLine]) {
    let above = Vec::from_iter(lines.iter_mut().filter(|line| line.place.centre().y < 0.0));
    let long = above.iter().filter(|line| line.place.width() > LONG * line.place.height());
    let slopes = Vec::from_iter(long.map(|line| slope(plane, line)));
    let Some(slant) = (slopes.len() >= ENOUGH).then_some(slopes).and_then(median) else { return };
    for line in above {
        let fall = slant * (line.place.centre().x - plane.size.x / 2.0);
        line.place = Rect { top: line.place.top - fall, bottom: line.place.bottom - fall, ..line.place };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::{LineKind, Writing};

    /// The heights of lines that lie along one slope, once they are levelled.
    fn levelled(slope: f32, middles: &[f32]) -> Vec<f32> {
        let plane =
            Plane::of_text(&[Quad::around(point(10.0, 0.5), point(20.0, 0.0), point(0.0, 1.0))]).unwrap();
        let line = |&x: &f32| {
            let (middle, half) = (point(x, -3.0 + slope * (x - 10.0)), point(2.0, 0.25));
            ScannedLine {
                corners: Quad::around(middle, point(4.0, 4.0 * slope), point(0.0, 0.5)),
                place: Rect::around([middle - half, middle + half]).unwrap(),
                kind: LineKind::Ink { over: 0, under: 0 },
                writing: Writing::default(),
            }
        };
        let mut lines = Vec::from_iter(middles.iter().map(line));
        header(&plane, &mut lines);
        lines.iter().map(|line| (100.0 * line.place.centre().y).round() / 100.0).collect()
    }

    #[test]
    fn a_slanting_row_becomes_level_if_enough_lines_show_the_slant() {
        assert_eq!(levelled(0.05, &[2.0, 10.0, 18.0]), [-3.0; 3]);
        assert_eq!(levelled(-0.05, &[2.0, 10.0, 18.0]), [-3.0; 3]);
        assert_eq!(levelled(0.05, &[2.0, 18.0]), [-3.4, -2.6]);
    }
}
