//! From a page to its evidence. Where the layout leaves a choice, reading a few cells settles it.

mod doubts;
mod drift;
mod gaps;
mod ghosts;
mod header;
mod ink;
mod layout;
pub mod reader;
mod rows;
pub mod sheets;
mod style;
mod views;
mod widths;
mod words;

use crate::error::{Error, Result, guarded};
use crate::evidence::sketch::{self, Sketch};
use crate::evidence::{Evidence, PageScan, ScannedCell};
use crate::geometry::Quad;
use crate::image::{Page, halved};
use crate::models::Models;
use crate::notation::forms::Style;
use crate::notation::plain::{extent_of_notation, has_number, is_plain_move, looks_like_move};
use crate::scan::header::Plane;
use crate::scan::layout::{Area, Detection, FIRST_SIZES, Layout};
use crate::scan::reader::{CellReader, Reader};

/// Cells that are read both ways up.
const SAMPLES: usize = 8;
/// Cells that are read past the last one with writing, in case the finder missed faint pencil.
const LOOK_AHEAD: usize = 4;
/// Cells that show whether a table with twice as many holds moves at all.
const PROBE: usize = 48;
/// The cells of 20 moves.
const SMALLEST_FORM: usize = 40;

/// Loads the networks, which a shell can do while it decodes a picture.
pub fn prepare(models: &Models) {
    // A failure comes back when the network is used.
    let _ = models.finder.model();
    CellReader::first(models).prepare();
    CellReader::second(models).prepare();
    let _ = models.spotter.model();
    header::prepare(&models.line_reader);
    models.scanner_id();
}

/// Why the page cannot be part of a game, if it cannot.
pub fn emptiness(scan: &PageScan) -> Option<&'static str> {
    // Print on an empty form can be misread with a square in it, as "A38".
    let is_written = |cell: &Evidence| looks_like_move(cell, 0.1) && !has_number(&cell.text());
    if scan.cells.is_empty() {
        Some("no score sheet was found in the picture")
    } else if scan.cells.iter().any(|cell| is_written(&cell.evidence)) {
        None
    } else {
        Some("no moves are written on the sheet")
    }
}

/// What the user has said of a page.
#[derive(Clone, Copy, Default)]
pub struct Told {
    /// Clockwise, to make it upright.
    pub quarter_turns: Option<u8>,
    pub style: Option<Style>,
}

/// Finds and reads the cells of one sheet.
pub fn scan(models: &Models, page: &Page, told: Told) -> Result<PageScan> {
    glimpse_and_scan(models, page, told).map(|(_, scan)| scan)
}

/// With the cells that the first looks at the whole page have shown, whichever way they lie, and those
/// of the last and closest look.
fn glimpse_and_scan(models: &Models, page: &Page, told: Told) -> Result<([Vec<Area>; 2], PageScan)> {
    guarded(|| {
        let (mut best, mut glimpsed): (Option<(Reader, Detection)>, Vec<Area>) = Default::default();
        for longest in FIRST_SIZES {
            let (found, seen) = Detection::of(&models.finder, page, longest, told.quarter_turns)?;
            let cells = found.samples(SAMPLES);
            let ways = [cells.clone(), cells.iter().map(Quad::upside_down).collect()];
            let (mut reader, is_sure) = style::reader(models, page, &ways, told.style)?;
            let found = upright(&reader, found, told.quarter_turns.is_some())?;
            if seen.len() > glimpsed.len() {
                glimpsed = seen;
            }
            if found.is_clear() {
                let layout = layout(&reader, &found)?;
                // The first pass's cells are rough and few, so a close call is made again.
                if !is_sure {
                    reader = style::reader(models, page, &[first_cells(models, page, &layout)?], None)?.0;
                }
                let scan = read_layout(&reader, &layout)?;
                // From afar, anything in rows can pass for a few empty cells.
                if longest >= FIRST_SIZES[0] && scan.cells.len() >= SMALLEST_FORM
                    || emptiness(&scan).is_none()
                {
                    return Ok(([glimpsed, found.sure_cells()], scan));
                }
            }
            best = best.filter(|(_, best)| best.weight() > found.weight()).or(Some((reader, found)));
            if page.is_blank() {
                break;
            }
        }
        let (layout, reader) = match best.filter(|(_, best)| best.weight() > 1.0) {
            Some((reader, best)) => (layout(&reader, &best)?, reader),
            None => (Layout::default(), Reader::new(models, page)),
        };
        Ok(([glimpsed, Vec::new()], read_layout(&reader, &layout)?))
    })
}

fn layout(reader: &Reader, detection: &Detection) -> Result<Layout> {
    let count = |cells: &[Quad]| Ok(reader.read(cells)?.iter().filter(|it| looks_like_move(it, 0.0)).count());
    detection.layout(reader.models, reader.page, &count)
}

/// The first cells that seem to have writing, as wide as a move in either notation needs them.
fn first_cells(models: &Models, page: &Page, layout: &Layout) -> Result<Vec<Quad>> {
    let blocks = widths::settled(&Reader::descriptive(models, page), &layout.blocks)?;
    let areas = blocks.iter().flatten().flatten().chain(&layout.running);
    Ok(areas.filter(|area| area.written > 0.5).take(3 * SAMPLES).map(|area| area.corners).collect())
}

/// The same cells, seen level and the right way up.
fn upright(reader: &Reader, detection: Detection, is_told: bool) -> Result<Detection> {
    if is_told {
        return detection.settle(&reader.models.finder, reader.page, false);
    }
    let (upside_down, is_sure) = way_up(reader, &detection)?;
    let detection = detection.settle(&reader.models.finder, reader.page, upside_down)?;
    // The first pass's cells are rough, so a close call is made again on the exact ones.
    if !is_sure && way_up(reader, &detection)?.0 {
        detection.settle(&reader.models.finder, reader.page, true)
    } else {
        Ok(detection)
    }
}

/// About how many of the cells plainly hold a move.
fn legibility<'a>(cells: impl IntoIterator<Item = &'a Evidence>) -> f32 {
    cells.into_iter().filter(|cell| looks_like_move(cell, 0.0)).map(|cell| cell.sureness().sqrt()).sum()
}

/// Whether the page is upside down, and whether that is beyond doubt.
fn way_up(reader: &Reader, detection: &Detection) -> Result<(bool, bool)> {
    let legible = |cells: &[Quad]| Ok::<_, Error>(legibility(&reader.read(cells)?) / SAMPLES as f32);
    let cells = detection.samples(SAMPLES);
    let upright = legible(&cells)?;
    if upright > 0.7 {
        return Ok((false, true));
    }
    let turned = legible(&cells.iter().map(Quad::upside_down).collect::<Vec<_>>())?;
    let lead = turned - upright + 0.1 * (detection.upside_down() - 0.6);
    Ok((lead > 0.0, lead.abs() > 0.5))
}

pub fn is_move(cell: &ScannedCell) -> bool {
    looks_like_move(&cell.evidence, 0.0)
}

fn corners(areas: &[Area]) -> Vec<Quad> {
    areas.iter().map(|area| area.corners.rounded()).collect()
}

/// Cells past the end of the evidence are empty.
fn scanned_cells(corners: &[Quad], evidence: Vec<Evidence>) -> Vec<ScannedCell> {
    let evidence = evidence.into_iter().chain(std::iter::repeat(Evidence::default()));
    corners.iter().zip(evidence).map(|(&corners, evidence)| ScannedCell { corners, evidence }).collect()
}

/// Reads cells whose places are known.
pub fn read_cells(models: &Models, page: &Page, corners: &[Quad]) -> Result<Vec<ScannedCell>> {
    let (reader, _) =
        style::reader(models, page, &[corners.iter().take(3 * SAMPLES).copied().collect()], None)?;
    Ok(scanned_cells(corners, reader.read_closely(corners)?))
}

/// Reads cells as well as it can, and moves them to where their writing is.
fn read_table(reader: &Reader, cells: &mut [Quad]) -> Result<Vec<Evidence>> {
    let last = reader.read(cells)?.iter().rposition(|cell| looks_like_move(cell, 0.0));
    drift::follow(reader, &mut cells[..last.map_or(0, |last| last + 1)])?;
    reader.read_closely(cells)
}

/// Whether cells are full of figures or words, as those of a spreadsheet are.
fn is_other_writing(cells: &[Evidence]) -> bool {
    let written = cells.iter().filter(|cell| !cell.best_shapes().is_empty()).count();
    2 * written > cells.len() && extent_of_notation(cells) < cells.len()
}

/// How many of a table's cells are worth reading: as far as the writing goes, and a few more.
fn written(reader: &Reader, areas: &[Area]) -> Result<usize> {
    let last = areas.windows(2).rposition(|pair| pair.iter().all(|area| area.seen && area.written > 0.5));
    let (mut read, mut end) = (0, last.map_or(0, |last| last + 2) + LOOK_AHEAD);
    let mut is_tried = false;
    while read < end.min(areas.len()) {
        let is_due = end.min(areas.len()) > 2 * PROBE && !std::mem::replace(&mut is_tried, true);
        if is_due && is_other_writing(&read_table(reader, &mut corners(&areas[..PROBE]))?) {
            return Ok(PROBE);
        }
        let cells = reader.read(&corners(&areas[read..end.min(areas.len())]))?;
        let last = cells.iter().rposition(|cell| !cell.best_shapes().is_empty());
        (read, end) = (read + cells.len(), last.map_or(0, |last| read + last + 1 + LOOK_AHEAD));
    }
    Ok(read)
}

fn table_cells(reader: &Reader, table: &[Area]) -> Result<Vec<ScannedCell>> {
    let mut places = corners(table);
    let read = read_table(reader, &mut places[..written(reader, table)?])?;
    let mut cells = scanned_cells(&places, read);
    ghosts::clear(reader.page, &mut cells);
    Ok(cells)
}

/// Whether a table's first row is the header's last: it holds no move, and the game starts under it.
fn starts_in_header<'a>(cells: impl IntoIterator<Item = &'a Evidence>) -> bool {
    matches!(cells.into_iter().position(is_plain_move), Some(2 | 3))
}

fn read_layout(reader: &Reader, layout: &Layout) -> Result<PageScan> {
    let blocks = rows::settled(reader, &widths::settled(reader, &layout.blocks)?)?;
    let (text, running) = (corners(&layout.running), !layout.running.is_empty());
    let table = blocks.concat().into_flattened();
    let skipped = usize::from(starts_in_header(&reader.read(&corners(&table[..table.len().min(4)]))?));
    let plane = Plane::of_table(&blocks, skipped).or_else(|| Plane::of_text(&text));
    let grid = || -> Result<_> {
        let cells = if running { words::read(reader, &text)? } else { table_cells(reader, &table)? };
        let after = plane.as_ref().map(|plane| header::after(reader.models, reader.page, plane, &cells));
        Ok((cells, after.transpose()?))
    };
    let around =
        || plane.as_ref().map(|plane| header::around(reader.models, reader.page, plane, &layout.words));
    let (grid, around) = rayon::join(grid, around);
    let (cells, after) = grid?;
    let moves = cells.iter().rposition(is_move).map_or(0, |last| last + 1);
    let [width, height] = sketch::SIZE.map(|side| 4 * side as u32);
    let small = |cell: &ScannedCell| {
        halved(&halved(&reader.page.cut(&cell.corners.grown(-0.02, -0.08), width, height))).into_raw()
    };
    Ok(PageScan {
        sketch: Sketch(cells[..moves].iter().take(sketch::CELLS).flat_map(small).collect()),
        reader: reader.models.scanner_id().to_owned(),
        size: reader.page.size(),
        running,
        lines: around.transpose()?.into_iter().chain(after).flatten().collect(),
        header: Vec::new(),
        warnings: doubts::doubts(reader.page, layout, &blocks, &cells),
        cells,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_row_without_a_move_is_of_the_header() {
        let is_header =
            |cells: &str| starts_in_header(PageScan::of_text(cells).cells.iter().map(|it| &it.evidence));
        assert_eq!(
            ["Anna Berg e4 e5", "e4 e5 d4 d5", "_ e5 d4 d5", "_ _ _ _"].map(is_header),
            [true, false, false, false]
        );
    }

    #[test]
    fn a_number_with_a_letter_does_not_make_a_form_written() {
        let is_empty = |cells: &str| emptiness(&PageScan::of_text(cells)).is_some();
        assert_eq!(["_ A38 _ 82", "R86D _", "_ A38 a3"].map(is_empty), [true, true, false]);
    }
}
