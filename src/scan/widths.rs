//! Widens a column whose writing lies beside it. Where a form's rules are too faint to see, the
//! finder can take a narrow strip of writing for move numbers or clock times.

use super::legibility;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::geometry::Quad;
use crate::notation::looks_like_move;
use crate::scan::layout::Row;
use crate::scan::reader::Reader;

/// Rows that are read to judge a column.
const ROWS: usize = 4;
/// A column grows by at least and at most so many times the height of a row.
const LEAST: f32 = 0.7;
const MOST: f32 = 2.2;

fn widened(cell: &Quad, [left, right]: [f32; 2]) -> Quad {
    let share = cell.height() / cell.width().max(1.0);
    cell.part([-left * share, 1.0 + right * share], [0.0, 1.0])
}

/// About how many of the cells plainly hold a move that has not lost its first letter.
fn whole_moves(cells: &[Evidence]) -> f32 {
    legibility(cells.iter().filter(|cell| !cell.text().starts_with(['-', 'x'])))
}

pub fn settled(reader: &Reader, blocks: &[Vec<Row>]) -> Result<Vec<Vec<Row>>> {
    let mut blocks = blocks.to_vec();
    for column in 0..2 * blocks.len() {
        let top = |column: usize| {
            Some(blocks.get(column / 2)?.iter().skip(1).take(ROWS).map(move |row| row[column % 2].corners))
        };
        let cells: Vec<Quad> = top(column).into_iter().flatten().collect();
        let Some(first) = cells.first() else { continue };
        let room = [(column.wrapping_sub(1), 0.0), (column + 1, 1.0)].map(|(neighbour, side)| {
            let gap =
                |other: Quad| (other.at(1.0 - side, 0.5) - first.at(side, 0.5)).length() / first.height();
            top(neighbour).and_then(|mut cells| cells.next()).map_or(MOST, gap).min(MOST)
        });
        let own = whole_moves(&reader.read(&cells)?);
        let mut best = ((own + 1.2).max(2.0), None);
        for growth in [[room[0], 0.0], [0.0, room[1]]]
            .into_iter()
            .filter(|[a, b]| a + b > LEAST && own < 0.5 * ROWS as f32)
        {
            let wider = reader.read(&Vec::from_iter(cells.iter().map(|cell| widened(cell, growth))))?;
            // Numbers can pass for pawn moves, but not for anything longer.
            let is_long = |cell: &&Evidence| cell.best_shapes().len() > 2 && looks_like_move(cell, 0.5);
            let (found, long) = (whole_moves(&wider), wider.iter().filter(is_long).count());
            best = if found > best.0 && long > 0 { (found, Some(growth)) } else { best };
        }
        match best.1 {
            Some(growth) => blocks[column / 2].iter_mut().map(|row| &mut row[column % 2]).for_each(|area| {
                (area.corners, area.written) = (widened(&area.corners, growth), area.written.max(0.6));
            }),
            // The game has ended, so the columns after this one are empty too.
            None if own < 0.1 && column > 1 => break,
            None => {}
        }
    }
    Ok(blocks)
}
