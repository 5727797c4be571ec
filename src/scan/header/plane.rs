//! The page as its grid straightens it: in rows of the grid, from its top left corner.

use crate::evidence::ScannedCell;
use crate::geometry::{Point, Quad, Rect, median, point};
use crate::image::Page;
use crate::scan::layout::Row;

/// How many rows above, below and beside the grid are looked at, and how far into it.
const ABOVE: f32 = 11.0;
const BELOW: f32 = 7.0;
const BESIDE: f32 = 3.5;
const PANEL: f32 = 14.0;
const INTO: f32 = 1.0;
/// The rows above the grid that are looked at where handwriting reaches the top of the usual ones.
const TALL_HEADER: f32 = 17.0;
/// Rows of the grid that are looked at after the last move.
const AFTER: f32 = 4.5;

pub struct Plane {
    grid: Quad,
    /// The grid's width and height.
    pub size: Point,
}

impl Plane {
    fn new(grid: Quad, row: f32) -> Option<Self> {
        let size = point(grid.width(), grid.height()) * (1.0 / row);
        (grid.is_convex() && size.x.max(size.y) < 200.0).then_some(Self { grid, size })
    }

    /// Without so many of its first rows.
    pub fn of_table(blocks: &[Vec<Row>], skipped: usize) -> Option<Self> {
        let rows = blocks.iter().map(Vec::len).max()?;
        // An outer edge, drawn on to the length of the longest block.
        let edge = |block: &Vec<Row>, side: usize| {
            let (top, bottom) = (block.first()?[side].corners, block.last()?[side].corners);
            let (top, bottom) = (top.at(side as f32, 0.0), bottom.at(side as f32, 1.0));
            Some([top, top.towards(bottom, rows as f32 / block.len() as f32)])
        };
        let ([a, d], [b, c]) = (edge(blocks.first()?, 0)?, edge(blocks.last()?, 1)?);
        let grid = Quad([a, b, c, d]);
        Self::new(grid.part([0.0, 1.0], [skipped as f32 / rows as f32, 1.0]), grid.height() / rows as f32)
    }

    pub fn of_text(words: &[Quad]) -> Option<Self> {
        let along = |word: &Quad| word.at(1.0, 0.5) - word.at(0.0, 0.5);
        let across = words.iter().map(along).reduce(|sum, one| sum + one)?;
        let across = across * (1.0 / across.length());
        let down = point(-across.y, across.x);
        let corners = words.iter().flat_map(|word| word.0);
        let Rect { left, top, right, bottom } =
            Rect::around(corners.map(|at| point(at.dot(across), at.dot(down))))?;
        let grid =
            [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| across * x + down * y);
        Self::new(Quad(grid), median(words.iter().map(Quad::height))?)
    }

    pub fn to_page(&self, at: Point) -> Point {
        self.grid.at(at.x / self.size.x, at.y / self.size.y)
    }

    fn of_page(&self, at: Point) -> Point {
        let (across, down) = (point(1.0, 0.0), point(0.0, 1.0));
        (0..4).fold(self.size * 0.5, |guess, _| {
            let here = self.to_page(guess);
            let along = |unit: Point| {
                let step = self.to_page(guess + unit) - here;
                (at - here).dot(step) / step.dot(step)
            };
            guess + point(along(across), along(down))
        })
    }

    /// The first rows of some cells, as far as they follow each other down one block.
    pub fn rows_of<'a>(&self, cells: impl Iterator<Item = &'a ScannedCell>) -> Option<Rect> {
        let mut places = cells.filter_map(|cell| Rect::around(cell.corners.0.map(|at| self.of_page(at))));
        let first = places.next()?;
        let below = places.filter(|place| (-0.5..AFTER - 1.0).contains(&(place.top - first.top)));
        Rect::around(below.chain([first]).flat_map(Rect::corners))
    }

    pub fn area(&self, place: Rect) -> Quad {
        Quad(place.corners().map(|corner| self.to_page(corner)))
    }

    pub fn is_in_grid(&self, at: Point) -> bool {
        (0.0..self.size.x).contains(&at.x) && (0.0..self.size.y).contains(&at.y)
    }

    /// As much of an area as is on the page, to half a row.
    fn on_page(&self, page: &Page, area: Rect) -> Option<Rect> {
        let steps =
            |from: f32, length: f32| (0..=(2.0 * length) as usize).map(move |step| from + step as f32 / 2.0);
        let all = steps(area.top, area.height())
            .flat_map(|y| steps(area.left, area.width()).map(move |x| point(x, y)));
        Rect::around(all.filter(|&at| page.contains(self.to_page(at)))).map(|seen| seen.grown(0.3))
    }

    /// Whether the usual band above the grid may have cut off some of this handwriting: at its top, and at each side.
    fn cuts_off(&self, written: &[Rect]) -> (bool, [bool; 2]) {
        let is_at_top = |it: &Rect| it.top < 1.0 - ABOVE && (0.0..self.size.x).contains(&it.centre().x);
        // A binding or a pattern beside the sheet gives short lines.
        let long = || written.iter().filter(|it| it.bottom < 0.0 && it.width() > 1.5);
        let edge = BESIDE - 0.5;
        let sides = [long().any(|it| it.left < -edge), long().any(|it| it.right > self.size.x + edge)];
        (written.iter().any(is_at_top), sides)
    }

    /// The bands above and below the grid, and each panel beside it that has one of `words`. The bands reach
    /// further where an earlier look has found something `written` at their edge.
    pub fn surroundings(&self, page: &Page, words: &[Point], written: &[Rect]) -> [Vec<Rect>; 2] {
        let Point { x: width, y: height } = self.size;
        let has_words = |left: f32, right: f32| {
            let area = self.area(Rect { left, top: -ABOVE, right, bottom: height });
            words.iter().filter(|&&word| area.contains(word)).count() > 1
        };
        let sides = [has_words(-PANEL, -BESIDE / 2.0), has_words(width + BESIDE / 2.0, width + PANEL)];
        let (is_tall, is_wide) = self.cuts_off(written);
        let above = if is_tall { TALL_HEADER } else { ABOVE };
        let [left, right] = [0, 1].map(|side| if sides[side] || is_wide[side] { PANEL } else { BESIDE });
        let (left, right) = (-left, width + right);
        let bands = [(-above, INTO), (height - INTO, height + BELOW)]
            .map(|(top, bottom)| self.on_page(page, Rect { left, top, right, bottom }));
        let panels = [(left, INTO), (width - INTO, right)].into_iter().zip(sides).filter(|(_, is)| *is);
        let panels = panels.filter_map(|((left, right), _)| {
            self.on_page(page, Rect { left, top: -BESIDE, right, bottom: height + BESIDE })
        });
        [bands.into_iter().flatten().filter(|band| band.height() > INTO + 1.0).collect(), panels.collect()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handwriting_at_an_edge_of_the_band_widens_it_there() {
        let plane =
            Plane::new(Quad::around(point(40.0, 100.0), point(80.0, 0.0), point(0.0, 200.0)), 10.0).unwrap();
        let cut = |left, top, right| plane.cuts_off(&[Rect { left, top, right, bottom: top + 0.6 }]);
        assert_eq!(cut(2.0, -3.0, 9.0), (false, [false, false]));
        assert_eq!(cut(2.0, -3.0, 11.4), (false, [false, true]));
        assert_eq!(cut(-3.4, -10.5, 5.0), (true, [true, false]));
        assert_eq!(cut(-3.4, -3.0, -2.8), (false, [false, false]), "a ring of the binding");
    }
}
