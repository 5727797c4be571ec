//! Parts a picture that shows several sheets, or two games in an open scorebook.
//!
//! The picture is read as one sheet first. It is cut along a gap between its cells if what lies beyond
//! was not read, starts a game, cannot be the first part's sequel, or is an unused form. A very wide gap is
//! always tried. Failing that, its wide margins are searched for another sheet. Each part is treated in the
//! same way.

use std::collections::HashSet;

use super::gaps::{FEWEST, Gap, STRAYS, gaps, seam};
use super::layout::{Area, Detection, FIRST_SIZES};
use super::{Told, glimpse_and_scan, is_move};
use crate::error::{Result, guarded};
use crate::evidence::{Evidence, PageScan, ScannedCell};
use crate::geometry::{Rect, median, point};
use crate::image::{Frame, Page};
use crate::models::Models;
use crate::notation::plain::{ONE_IN, is_plain_move};

/// Cuts inside one another. Each doubles the sheets that a picture can have.
const DEPTH: usize = 4;
/// Written cells that the user is told of, if they are not read.
const NOTICED: usize = 3 * FEWEST;
/// Rows that the margins of two sheets take at least.
const MARGINS: f32 = 1.8;
/// Rows in a gap that is seldom seen between the blocks of one form.
const APART: f32 = 3.3;
/// Rows in the widest gap across the columns of one sheet.
const LONGEST_PAUSE: f32 = 3.0;
/// Rows beside a grid that can hold another sheet. A header takes fewer.
const ROOM: f32 = 13.0;

/// What shows a sheet to one who knows chess and labels.
#[derive(Clone, Copy)]
pub struct Signs {
    /// Whether some cells are the first of a game.
    pub opens: fn(&Models, &PageScan) -> bool,
    /// Whether some lines have labels for both players.
    pub names_players: fn(&PageScan) -> bool,
}

fn moves(scan: &PageScan) -> usize {
    scan.cells.iter().filter(|cell| is_move(cell)).count()
}

/// Whether a part of a picture has a game. In a header or a column of numbers, a few cells look like moves, and
/// each dotted line like castling.
fn is_sheet(scan: &PageScan) -> bool {
    let plain = scan.cells.iter().map(|cell| &cell.evidence).filter(|cell| is_plain_move(cell));
    let plain = HashSet::<_>::from_iter(plain.map(Evidence::text)).len();
    moves(scan) >= FEWEST && (plain >= FEWEST / 2 || moves(scan) >= NOTICED)
}

/// If the gap may part two sheets: how many moves the parts must have together to show that it does, unless
/// two of them open a game. `rows` is the gap's width if it is the widest, and else 0.
fn moves_needed(
    gap: &Gap,
    rows: f32,
    glimpsed: &[Area],
    scan: &PageScan,
    opens: impl Fn(&PageScan) -> bool,
) -> Option<usize> {
    let is_wide = rows > MARGINS;
    let written = [false, true].map(|side| gap.written(glimpsed, side));
    let is_read = |cell: &&&Area| {
        scan.cells.iter().any(|own| own.corners.contains(cell.corners.centre()) && is_move(own))
    };
    if written.iter().any(|cells| cells.len() < FEWEST) {
        return None;
    }
    // A poor hand is not read either, and is no better for being cut off.
    let unread =
        written.iter().filter(|cells| is_wide && 3 * cells.iter().filter(is_read).count() < cells.len());
    let gained = unread.map(Vec::len).min().map(|cells| moves(scan) + FEWEST.max(cells / 2));
    breaks_game(gap, is_wide, scan, opens).then_some(0).or(gained).or((rows > APART).then_some(usize::MAX))
}

/// Whether the cells that were read on both sides of a gap cannot be one game.
fn breaks_game(gap: &Gap, is_wide: bool, scan: &PageScan, opens: impl Fn(&PageScan) -> bool) -> bool {
    let Some(first) = scan.cells.first().map(|cell| cell.corners).filter(|_| !scan.running) else {
        return false;
    };
    let is_later = |cell: &&ScannedCell| gap.is_beyond(&cell.corners) != gap.is_beyond(&first);
    let (later, earlier): (Vec<_>, Vec<_>) = scan.cells.iter().partition(is_later);
    let later = PageScan { cells: later.into_iter().cloned().collect(), ..PageScan::default() };
    if moves(&later) < FEWEST {
        return false;
    }
    let is_across = (first.at(0.5, 1.0) - first.at(0.5, 0.0)).dot(gap.axis).abs() > 0.7 * first.height();
    if is_across {
        return gap.width() > LONGEST_PAUSE * first.height();
    }
    // A game does not leave rows empty and go on.
    let has_ended = earlier.iter().rev().take(2 * FEWEST).all(|cell| cell.evidence.text().is_empty());
    let is_block = earlier.len().is_multiple_of(2) && scan.cells.ends_with(&later.cells);
    is_block && (has_ended && is_wide || opens(&later))
}

/// Among many scribbles, a few look like moves by chance.
fn holds_moves<'a>(cells: impl Iterator<Item = &'a ScannedCell>) -> bool {
    let written = Vec::from_iter(cells.filter(|cell| !cell.evidence.text().is_empty()));
    written.iter().any(|cell| is_plain_move(&cell.evidence))
        || ONE_IN * written.iter().filter(|cell| is_move(cell)).count() > written.len()
}

/// Whether a gap parts the moves from another form, whose header or empty rows would pass for theirs.
fn borders_form(gap: &Gap, scan: &PageScan, signs: Signs) -> bool {
    let has_moves = |side| holds_moves(scan.cells.iter().filter(|cell| gap.is_beyond(&cell.corners) == side));
    let has_header = |side| {
        let mut part = scan.clone();
        part.lines.retain(|line| gap.is_beyond(&line.corners) == side);
        (signs.names_players)(&part)
    };
    let starts_empty = scan.cells.first().is_some_and(|first| !has_moves(gap.is_beyond(&first.corners)));
    has_moves(false) != has_moves(true) && (starts_empty || has_header(false) && has_header(true))
}

/// The gap to writing that the first looks missed, as its rows are small or lie another way, and how many
/// cells it has. Each margin of the sheet that has room for another gets a look of its own.
fn overlooked(models: &Models, page: &Page, scan: &PageScan, row: f32) -> Result<Option<(Gap, usize)>> {
    let Some(grid) = Rect::around(scan.cells.iter().flat_map(|cell| cell.corners.0)) else { return Ok(None) };
    let sides = [(true, grid.left, 0), (true, grid.right, 1), (false, grid.top, 0), (false, grid.bottom, 1)];
    for (is_upright, edge, side) in sides {
        let frame = page.frame().halves(is_upright, edge as u32)[side];
        let (short, long) = (frame.width.min(frame.height) as f32, frame.width.max(frame.height) as f32);
        if short < ROOM * row {
            continue;
        }
        let longest = (FIRST_SIZES[0] * long / short).min(FIRST_SIZES[2]);
        let (_, cells) = guarded(|| Detection::of(&models.finder, &page.part(frame), longest, None))?;
        let axis = if is_upright { point(1.0, 0.0) } else { point(0.0, 1.0) };
        let corner = point(frame.left as f32, frame.top as f32);
        let written = cells.iter().filter(|cell| cell.written > 0.5).count();
        let mut away = Vec::from_iter(cells.iter().map(|cell| {
            let ends = cell.corners.0.map(|at| ((at + corner).dot(axis) - edge).abs());
            ends.into_iter().fold(f32::MAX, f32::min)
        }));
        away.sort_by(f32::total_cmp);
        if written >= FEWEST {
            let width = away[STRAYS as usize];
            let start = if side == 0 { edge - width } else { edge };
            return Ok(Some((Gap { axis, span: start..start + width }, written)));
        }
    }
    Ok(None)
}

fn parted(
    models: &Models,
    page: &Page,
    told: Told,
    signs: Signs,
    depth: usize,
) -> Result<Vec<(Frame, PageScan)>> {
    let (looks, scan) = glimpse_and_scan(models, page, told)?;
    let (row, whole) =
        (median(looks[0].iter().map(|cell| cell.corners.height())).unwrap_or(1.0), page.frame());
    let opens = |scan: &PageScan| (signs.opens)(models, scan);
    let is_border = |gap: &Gap| gap.width() > APART * row && borders_form(gap, &scan, signs);
    let cut = looks.iter().filter(|_| depth < DEPTH).find_map(|glimpsed| {
        let gaps = gaps(glimpsed).into_iter().filter(|gap| gap.width() > 0.5 * row && !gap.is_written(&scan));
        gaps.take(8).enumerate().find_map(|(at, gap)| {
            let rows = if at == 0 { gap.width() / row } else { 0.0 };
            let needed = moves_needed(&gap, rows, glimpsed, &scan, opens);
            needed.or_else(|| is_border(&gap).then_some(usize::MAX)).map(|needed| (gap, needed))
        })
    });
    let beside = if cut.is_none() && depth < DEPTH { overlooked(models, page, &scan, row)? } else { None };
    let unread = beside.as_ref().map_or(0, |(_, cells)| *cells);
    let cut = cut.or(beside.map(|(gap, _)| (gap, moves(&scan) + FEWEST.max(unread / 4))));
    let Some((gap, needed)) = cut else { return Ok(vec![(whole, scan)]) };
    let (mut parts, mut is_lost) = (Vec::new(), false);
    for (frame, side) in whole.halves(gap.axis.x > 0.0, seam(page, &gap, row)).into_iter().zip([false, true])
    {
        let mut inner = parted(models, &page.part(frame), told, signs, depth + 1)?;
        inner.retain(|(_, scan)| is_sheet(scan));
        is_lost |= inner.is_empty() && gap.written(&looks[0], side).len() >= NOTICED;
        parts.extend(inner.into_iter().map(|(own, scan)| (own.inside(frame), scan)));
    }
    let found: usize = parts.iter().map(|(_, scan)| moves(scan)).sum();
    let are_apart =
        parts.len() > 1 && (found >= needed || parts.iter().filter(|(_, own)| opens(own)).count() > 1);
    let (mut sheets, is_lost) = match &mut parts[..] {
        _ if are_apart => (parts, is_lost),
        // A form with no moves has drawn the eye from the one beside it, or was taken for a part of it.
        [(frame, own)] if moves(&scan) < FEWEST || is_border(&gap) => {
            own.place(point(frame.left as f32, frame.top as f32), page.size());
            (vec![(whole, std::mem::take(own))], is_lost)
        }
        _ => (vec![(whole, scan)], unread >= NOTICED),
    };
    let text = "another sheet may lie beside this one, and was not read; scan it by itself";
    sheets[0].1.warnings.extend(is_lost.then(|| text.to_owned()));
    Ok(sheets)
}

/// Each sheet of a picture, with its place there. There is one at least.
pub fn scan(models: &Models, page: &Page, told: Told, signs: Signs) -> Result<Vec<(Frame, PageScan)>> {
    parted(models, page, told, signs, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dotted_lines_are_no_second_sheet() {
        let are_sheets = ["e4 e5 Nf3 Nc6 Bb5 a6", "OO _ OO OO 4 OO OO OO"]
            .map(|cells| is_sheet(&PageScan::of_text(cells)));
        assert_eq!(are_sheets, [true, false]);
    }
}
