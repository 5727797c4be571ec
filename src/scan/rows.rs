//! Settles each block's first and last row by reading them: a caption or a footer goes, and a row
//! of moves that the finder missed comes in.

use super::corners;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::notation::plain::is_plain_move;
use crate::notation::{descriptive, looks_like_move};
use crate::scan::layout::{Area, Row};
use crate::scan::reader::Reader;

/// Rows that can be added to a block's end, or dropped from it.
const MOST_ROWS: usize = 4;
/// Rows of a header that can pass for the top of a table.
const HEADER_ROWS: usize = 12;

struct Content {
    /// Cells with something like a move in them, and those that are plainly moves.
    moves: usize,
    sure_moves: usize,
    /// A cell has next to nothing in it, and both have nothing.
    is_blank: bool,
    is_empty: bool,
    is_caption: bool,
}

/// Whether a text has more letters than a move. Print can be misread with a square in it.
fn is_word(text: &str) -> bool {
    text.chars().filter(|it| it.is_alphabetic()).count() > 4 && !descriptive::is_shaped(text)
}

/// Whether a row's cells hold a word, and no plain move.
fn is_caption(cells: &[Evidence]) -> bool {
    cells.iter().any(|cell| is_word(&cell.text())) && !cells.iter().any(is_plain_move)
}

/// Whether the cells over a table's first move are a header's: they have a word, and writing in at most two of three.
fn is_header(cells: &[Evidence]) -> bool {
    3 * cells.iter().filter(|cell| cell.text().is_empty()).count() >= cells.len() && is_caption(cells)
}

/// How many of the first block's rows lie in the header, whose boxes the finder can take for cells.
fn header_rows(reader: &Reader, rows: &[Row]) -> Result<usize> {
    let mut count = 0;
    for (index, row) in rows.iter().enumerate().take(HEADER_ROWS + 1) {
        let Content { moves, sure_moves, .. } = content(reader, row)?;
        if moves == 0 {
            count = index + 1;
        } else if sure_moves > 0 {
            let above = reader.read(&corners(rows[..count].as_flattened()))?;
            return Ok(if count > 1 && is_header(&above) { count } else { 0 });
        }
    }
    Ok(0)
}

fn content(reader: &Reader, row: &Row) -> Result<Content> {
    let on_page = row.iter().any(|area| reader.page.contains(area.corners.centre()));
    let cells = if on_page { reader.read(&corners(row))? } else { Vec::new() };
    let moves = |sureness: f32| cells.iter().filter(|cell| looks_like_move(cell, sureness)).count();
    Ok(Content {
        moves: moves(0.0),
        sure_moves: moves(0.25),
        is_blank: cells.iter().any(|cell| cell.text().len() < 2),
        is_empty: cells.iter().all(|cell| cell.text().is_empty()),
        is_caption: is_caption(&cells),
    })
}

fn stepped(row: &Row, rows: f32) -> Row {
    row.map(|area| area.stepped(rows))
}

/// How many rows `row` lies below `other`, which is in a block beside it.
fn rows_below(row: &Row, other: &Row) -> f32 {
    let ([own, _], [_, other]) = (row.map(|area| area.corners), other.map(|area| area.corners));
    let (across, offset) = (other.at(1.0, 0.5) - other.at(0.0, 0.5), own.centre() - other.centre());
    (across.x * offset.y - across.y * offset.x) / across.length() / other.height()
}

/// Rows that lie less than so many rows apart are level.
const LEVEL: f32 = 0.6;

/// The sure moves that a row needs to be added beyond `end`. Print can pass for one, and blocks end level.
fn proof(end: &Row, beside: Option<Row>) -> usize {
    1 + usize::from(beside.is_some_and(|beside| rows_below(end, &beside).abs() < LEVEL))
}

/// Whether the block starts with moves, once its top is settled. Its neighbours start with `before` and `after`.
fn settle_top(reader: &Reader, rows: &mut Vec<Row>, [before, after]: [Option<Row>; 2]) -> Result<bool> {
    let mut captions = 0;
    for index in 0..rows.len().min(MOST_ROWS) {
        let found = content(reader, &rows[index])?;
        if found.moves > 0 && !found.is_caption {
            rows.drain(..captions);
            for _ in 0..if captions == 0 { MOST_ROWS } else { 0 } {
                let above = stepped(&rows[0], -1.0);
                match content(reader, &above)? {
                    Content { moves: 2, sure_moves, is_caption: false, .. }
                        if sure_moves >= proof(&rows[0], before) =>
                    {
                        rows.insert(0, above)
                    }
                    _ => break,
                }
            }
            return Ok(true);
        }
        // A row of illegible moves is still a row. A caption would stand over an unused block too.
        let is_level = |other: &Row| rows_below(&rows[index], other).abs() < LEVEL;
        let is_written =
            !found.is_empty && !found.is_caption && rows[index].iter().all(|area| area.written >= 0.6);
        let unused = after.filter(|row| is_written && row.iter().all(|area| area.seen && area.written < 0.3));
        if captions == index && !before.iter().chain(&unused).any(is_level) && (found.is_blank || !is_written)
        {
            captions += 1;
        }
    }
    Ok(false)
}

/// `next` is the last row of the block where the game goes on, if it does.
fn settle_bottom(reader: &Reader, rows: &mut Vec<Row>, next: Option<Row>) -> Result<()> {
    for step in 0..MOST_ROWS {
        let Some(&last) = rows.last() else { break };
        // Blots can hide a row from the finder, but the next block shows that the form has it.
        let below = content(reader, &stepped(&last, 1.0))?;
        let is_hidden = next.is_some_and(|next| rows_below(&next, &last) > LEVEL) && !below.is_blank;
        if is_hidden || (below.sure_moves >= proof(&last, next) && content(reader, &last)?.moves > 0) {
            rows.push(stepped(&last, 1.0));
        } else if next.is_some()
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

/// Gives back the illegible rows that were taken for captions, if the next block has moves beside them.
fn restore_top(rows: &mut Vec<Row>, found: &[Row], next: Option<Row>) {
    let dropped = found.iter().take(found.len().saturating_sub(rows.len()));
    rows.splice(..0, dropped.filter(|row| next.is_some_and(|next| rows_below(&next, row) < LEVEL)).copied());
}

pub fn settled(reader: &Reader, found: &[Vec<Row>]) -> Result<Vec<Vec<Row>>> {
    let mut blocks = found.to_vec();
    let header = found.first().map_or(Ok(0), |first| header_rows(reader, first))?;
    if header > 0 {
        for block in &mut blocks {
            let is_above = |row: &&Row| rows_below(row, &found[0][header]) < -LEVEL;
            block.drain(..block[..block.len() - 1].iter().take_while(is_above).count());
        }
    }
    let mut is_begun: Vec<bool> = Vec::new();
    for index in 0..blocks.len() {
        let before = index.checked_sub(1).map(|before| blocks[before][0]);
        // A game's last row may stand alone in its block, where it passes for a caption.
        let above = stepped(&blocks[index][0], -1.0);
        let is_level = before.is_some_and(|before| rows_below(&above, &before).abs() < LEVEL);
        let is_missed = match index.checked_sub(1).filter(|&before| is_begun[before]) {
            Some(_) if is_level => content(reader, &above)?.moves > 0,
            Some(before) => {
                let last = blocks[before].iter().rev().take(2).flatten();
                last.into_iter().any(|area| area.seen && area.written > 0.5)
                    && content(reader, &above)?.sure_moves
                        >= proof(&blocks[index][0], Some(blocks[before][0]))
            }
            None => false,
        };
        if is_missed {
            blocks[index].insert(0, above.map(|area| Area { seen: true, written: 1.0, ..area }));
        }
        let may_be_written = index == 0
            || blocks[index].iter().take(MOST_ROWS).flatten().any(|area| area.seen && area.written > 0.3);
        let beside = [before.filter(|_| is_begun[index - 1]), blocks.get(index + 1).map(|next| next[0])];
        is_begun.push(may_be_written && settle_top(reader, &mut blocks[index], beside)?);
        // An unused block has nothing to read, so it starts level with the one before it.
        if let Some(before) = before.filter(|_| !is_begun[index]) {
            let is_above = |row: &&Row| rows_below(row, &before) < -LEVEL;
            let captions =
                blocks[index].iter().take(2.min(blocks[index].len() - 1)).take_while(is_above).count();
            blocks[index].drain(..captions);
        }
    }
    for index in (0..blocks.len()).filter(|&index| is_begun[index]) {
        let next = blocks.get(index + 1).filter(|_| is_begun[index + 1]);
        let [top, bottom] = [<[Row]>::first, <[Row]>::last].map(|end| end(next?).copied());
        restore_top(&mut blocks[index], &found[index], top);
        settle_bottom(reader, &mut blocks[index], bottom)?;
    }
    // A panel beside the table can pass for a block, but a game starts in the first one.
    let first = is_begun.iter().position(|&is_begun| is_begun).unwrap_or(0);
    let mut moves = 0;
    for row in blocks[..first].iter().flatten() {
        moves += content(reader, row)?.sure_moves;
    }
    Ok(blocks.split_off(if moves < 3 { first } else { 0 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misread_word_is_a_caption_unless_a_move_stands_beside_it() {
        let caption = |row: [&str; 2]| is_caption(&row.map(Evidence::of_text));
        assert!(caption(["WHITE", ""]) && caption(["[BN]LA[NM]Q[ec][58]", "[NM]e[GC]R[ec][58]"]));
        assert!(!caption(["Mattum", "e5"]) && !caption(["~", "Nbx"]) && !caption(["[QK][RB]x[QK][RB]P", ""]));
    }

    #[test]
    fn words_among_empty_cells_are_a_header_and_illegible_moves_are_not() {
        let header = |cells: [&str; 4]| is_header(&cells.map(Evidence::of_text));
        assert!(header(["Rosuk", "", "2013-11-27", ""]));
        assert!(!header(["Mattum", "~", "Nbx", "Q"]) && !header(["", "", "Nbx", ""]));
    }
}
