//! Pairs columns into blocks of White's and Black's moves, and lines up their rows.

use super::columns::Column;
use super::region::Region;
use crate::geometry::{Point, median, point};

/// A region, with the lean of its sides.
#[derive(Clone, Copy)]
pub struct Placed {
    pub region: Region,
    pub lean: f32,
}

impl Placed {
    fn moved(mut self, by: Point) -> Self {
        self.region = Region { centre: self.region.centre + by, strength: 0.0, written: 0.5, ..self.region };
        self
    }

    /// The cell that would lie `rows` rows further down.
    fn stepped(self, rows: f32) -> Self {
        self.moved(point(self.lean, 1.0) * (rows * self.region.height))
    }
}

pub type Rows = Vec<[Placed; 2]>;

/// The cost, as a log probability, of leaving a column without a partner.
const SINGLE: f32 = -2.5;

/// The blocks from left to right, and whether a written column was left without a partner.
pub fn pair(columns: &[Column]) -> (Vec<Rows>, bool) {
    let black: Vec<f32> =
        columns.iter().map(|column| column.mean(|region| region.black).clamp(0.1, 0.9)).collect();
    // For each count of columns, the best score and whether the last two form a pair.
    let mut best = vec![(0.0, false)];
    for (index, column) in columns.iter().enumerate() {
        // Only the last column with moves can lack a partner. A game's last block may have only its top written.
        let is_written = |region: &&Region| region.written > 0.5 && region.strength > 0.5;
        let lost =
            column.0.iter().take(3).filter(is_written).filter(|_| index + 1 < columns.len()).count() as f32;
        let single =
            best[index].0 + SINGLE * (column.mean(|region| region.strength).min(1.0) + 2.0 * lost) - 0.7;
        let paired = index.checked_sub(1).map(|white| {
            let widths = (column.mean(|s| s.width) / columns[white].mean(|s| s.width)).ln().abs();
            best[white].0 + (1.0 - black[white]).ln() + black[index].ln() - 2.0 * widths
        });
        best.push(paired.filter(|&score| score > single).map_or((single, false), |score| (score, true)));
    }
    let (mut blocks, mut lone, mut end) = (Vec::new(), false, columns.len());
    while end > 0 {
        let column = &columns[end - 1];
        if best[end].1 {
            blocks.push(rows(&columns[end - 2], column));
            end -= 1;
        } else if column.mean(|region| region.written * region.strength) > 0.3 {
            // Only at the outside can a partner be missing: cut off by the picture, or not yet begun.
            let has_room = |next: &Column| {
                (next.mean(|s| s.centre.x) - column.mean(|s| s.centre.x))
                    > 1.2 * column.mean(|s| s.width) + 0.3 * next.mean(|s| s.width)
            };
            if end == columns.len() || end == 1 {
                let first_pair = (columns.len() > 2 && end > 1)
                    .then(|| columns[1].0[0].centre.x - columns[0].0[0].centre.x);
                blocks.push(with_unseen_partner(
                    column,
                    end > 1 || (black[0] < 0.5 && columns.get(1).is_none_or(has_room)),
                    first_pair,
                ));
            }
            lone |= column.0.len() > 2;
        }
        end -= 1;
    }
    blocks.reverse();
    (blocks, lone)
}

fn placed(column: &Column) -> Vec<Placed> {
    column.0.iter().enumerate().map(|(row, &region)| Placed { region, lean: column.lean(row) }).collect()
}

fn with_unseen_partner(column: &Column, is_white: bool, distance: Option<f32>) -> Rows {
    let row = |cell: Placed| {
        let aside = point(1.0, cell.region.slope) * distance.unwrap_or(cell.region.width);
        if is_white { [cell, cell.moved(aside)] } else { [cell.moved(aside * -1.0), cell] }
    };
    placed(column).into_iter().map(row).collect()
}

/// Walks down both columns. A cell with no partner on its row gets one where the others suggest.
fn rows(white: &Column, black: &Column) -> Rows {
    let (white, black) = (placed(white), placed(black));
    let drop = |w: &Placed, b: &Placed| {
        (w.region.drop_to(b.region.centre) - b.region.drop_to(w.region.centre))
            / (w.region.height + b.region.height)
    };
    // A slope that is a little off adds up over the distance between the columns, but alike on every row.
    let level = white.iter().zip(&black).map(|(w, b)| drop(w, b));
    let bias = median(level).filter(|bias| white.len() == black.len() && bias.abs() < 0.85).unwrap_or(0.0);
    let drop = |w: &Placed, b: &Placed| drop(w, b) - bias;
    let mut found: Vec<(Option<Placed>, Option<Placed>)> = Vec::new();
    let (mut whites, mut blacks) = (white.iter().copied().peekable(), black.iter().copied().peekable());
    loop {
        found.push(match (whites.peek(), blacks.peek()) {
            (None, None) => break,
            (Some(w), Some(b)) if drop(w, b).abs() < 0.6 => (whites.next(), blacks.next()),
            (Some(w), Some(b)) if drop(w, b) < 0.0 => (None, blacks.next()),
            (Some(_), _) => (whites.next(), None),
            (None, _) => (None, blacks.next()),
        });
    }
    let offsets: Vec<(usize, Point)> = (found.iter().enumerate())
        .filter_map(|(row, (w, b))| Some((row, b.as_ref()?.region.centre - w.as_ref()?.region.centre)))
        .collect();
    let offset = |row: usize| {
        let nearest = offsets.iter().min_by_key(|(other, _)| other.abs_diff(row));
        nearest.map_or(point(black[0].region.centre.x - white[0].region.centre.x, 0.0), |found| found.1)
    };
    let complete = |(row, pair): (usize, (Option<Placed>, Option<Placed>))| match pair {
        (Some(w), b) => Some([w, b.unwrap_or_else(|| w.moved(offset(row)))]),
        (None, b) => b.map(|b| [b.moved(offset(row) * -1.0), b]),
    };
    found.into_iter().enumerate().filter_map(complete).collect()
}

/// Gives a block the rows that it lacks beside its neighbours, at the top or at the bottom.
pub fn level(blocks: &mut [Rows]) {
    /// A block that is shorter by more than this is meant to be.
    const MOST_ROWS: f32 = 3.5;
    // A caption or a footer looks a little like a row, and must not be copied to the other blocks.
    let is_weak = |row: &[Placed; 2]| row[0].region.strength + row[1].region.strength < 1.0;
    // On plain paper, nothing stands beside White's last move.
    let is_last_move = |[white, black]: &[Placed; 2]| {
        white.region.strength > 0.5 && white.region.written > 0.5 && black.region.strength == 0.0
    };
    let count = blocks.len();
    for (index, block) in blocks.iter_mut().enumerate() {
        if block.iter().filter(|row| is_weak(row)).count() * 3 < block.len() {
            let is_footer = |row: &&[Placed; 2]| is_weak(row) && !(index + 1 == count && is_last_move(row));
            block.truncate(block.len() - block.iter().rev().take(2).take_while(is_footer).count());
            block.drain(..block.iter().take(2).take_while(|row| is_weak(row)).count());
        }
    }
    for index in 0..blocks.len() {
        for top in [true, false] {
            let end = |block: &Rows| if top { block[0] } else { block[block.len() - 1] };
            let sign = if top { -1.0 } else { 1.0 };
            let own = end(&blocks[index]);
            let neighbours =
                [index.wrapping_sub(1), index + 1].into_iter().filter(|&other| other < blocks.len());
            let lacks = neighbours.map(|other| {
                let near = usize::from(other > index);
                let (mine, theirs) = (own[near].region, end(&blocks[other])[1 - near].region);
                (sign * mine.drop_to(theirs.centre) / mine.height).round()
            });
            let lacks = median(lacks.filter(|rows| rows.abs() < MOST_ROWS)).unwrap_or(0.0);
            for step in 1..=lacks.max(0.0) as usize {
                let at = if top { 0 } else { blocks[index].len() };
                blocks[index].insert(at, own.map(|cell| cell.stepped(sign * step as f32)));
            }
        }
    }
}
