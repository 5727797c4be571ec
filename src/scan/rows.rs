//! Settles each block's first and last row by reading them: a caption or a footer goes, and a row
//! of moves that the finder missed comes in.

use super::corners;
use crate::error::Result;
use crate::notation::looks_like_move;
use crate::scan::layout::Row;
use crate::scan::reader::Reader;

/// Rows that can be added to a block's end, or dropped from it.
const MOST_ROWS: usize = 4;

struct Content {
    /// Cells with something like a move in them, and those that are plainly moves.
    moves: usize,
    sure_moves: usize,
    is_blank: bool,
}

fn content(reader: &Reader, row: &Row) -> Result<Content> {
    let on_page = row.iter().any(|area| reader.page.contains(area.corners.centre()));
    let cells = if on_page { reader.read(&corners(row))? } else { Vec::new() };
    let moves = |sureness: f32| cells.iter().filter(|cell| looks_like_move(cell, sureness)).count();
    Ok(Content {
        moves: moves(0.0),
        sure_moves: moves(0.25),
        is_blank: cells.iter().any(|cell| cell.text().len() < 2),
    })
}

fn stepped(row: &Row, rows: f32) -> Row {
    row.map(|area| area.stepped(rows))
}

/// Whether the block starts with moves, once its top is settled.
fn settle_top(reader: &Reader, rows: &mut Vec<Row>) -> Result<bool> {
    let mut captions = 0;
    for index in 0..rows.len().min(MOST_ROWS) {
        let found = content(reader, &rows[index])?;
        if found.moves > 0 {
            rows.drain(..captions);
            for _ in 0..if captions == 0 { MOST_ROWS } else { 0 } {
                let above = stepped(&rows[0], -1.0);
                match content(reader, &above)? {
                    Content { moves: 2, sure_moves: 1.., .. } => rows.insert(0, above),
                    _ => break,
                }
            }
            return Ok(true);
        }
        // A row of illegible moves is still a row.
        if captions == index && (found.is_blank || rows[index].iter().any(|area| area.written < 0.6)) {
            captions += 1;
        }
    }
    Ok(false)
}

fn settle_bottom(reader: &Reader, rows: &mut Vec<Row>, game_goes_on: bool) -> Result<()> {
    for step in 0..MOST_ROWS {
        let Some(&last) = rows.last() else { break };
        if content(reader, &stepped(&last, 1.0))?.sure_moves > 0 && content(reader, &last)?.moves > 0 {
            rows.push(stepped(&last, 1.0));
        } else if game_goes_on
            && step < 2
            && rows.len() > 1
            && matches!(content(reader, &last)?, Content { moves: 0, is_blank: true, .. })
        {
            rows.pop();
        } else {
            break;
        }
    }
    Ok(())
}

pub fn settled(reader: &Reader, blocks: &[Vec<Row>]) -> Result<Vec<Vec<Row>>> {
    let mut blocks = blocks.to_vec();
    let mut is_begun = Vec::new();
    for index in 0..blocks.len() {
        let may_be_written = index == 0
            || blocks[index].iter().take(MOST_ROWS).flatten().any(|area| area.seen && area.written > 0.3);
        is_begun.push(may_be_written && settle_top(reader, &mut blocks[index])?);
        // An unused block has nothing to read, so it starts level with the one before it.
        if let Some(before) =
            index.checked_sub(1).filter(|_| !is_begun[index]).map(|before| blocks[before][0][1].corners)
        {
            let across = before.at(1.0, 0.5) - before.at(0.0, 0.5);
            let is_above = |row: &&Row| {
                let offset = row[0].corners.centre() - before.centre();
                (across.y * offset.x - across.x * offset.y) / across.length() > 0.6 * before.height()
            };
            let captions =
                blocks[index].iter().take(2.min(blocks[index].len() - 1)).take_while(is_above).count();
            blocks[index].drain(..captions);
        }
    }
    for (index, rows) in blocks.iter_mut().enumerate().filter(|(index, _)| is_begun[*index]) {
        settle_bottom(reader, rows, is_begun.get(index + 1) == Some(&true))?;
    }
    Ok(blocks)
}
