//! From a page to its record. Where the layout leaves a choice, reading a few cells settles it.

mod doubts;
mod rows;
mod widths;
mod words;

use crate::error::{Error, Result, guarded};
use crate::evidence::Evidence;
use crate::geometry::Quad;
use crate::layout::{self, Area, FIRST_LOOKS, Layout, Sighting};
use crate::page::Page;
use crate::recognize::{self, Reader};
use crate::record::{Record, Writing, looks_like_move};

/// Cells that are read both ways up.
const SAMPLES: usize = 8;
/// Words that are read of a header.
const HEADER_WORDS: usize = 24;
/// Cells that are read past the last one with writing, in case the finder missed faint pencil.
const LOOK_AHEAD: usize = 4;

/// Starts loading the networks on another thread, so that a picture can be decoded meanwhile.
pub fn prepare() {
    rayon::spawn(|| {
        layout::prepare();
        recognize::prepare();
    });
}

/// Finds and reads the cells. `quarter_turns` clockwise makes the page upright, if that is known.
pub fn scan(page: &Page, quarter_turns: Option<u8>) -> Result<Record> {
    guarded(|| {
        let reader = &Reader::new(page);
        let mut best: Option<Sighting> = None;
        for longest in FIRST_LOOKS {
            let found =
                upright(reader, Sighting::of(page, longest, quarter_turns)?, quarter_turns.is_some())?;
            if found.is_clear() {
                return read_layout(reader, &found.layout(page));
            }
            best = best.filter(|best| best.weight() > found.weight()).or(Some(found));
            if page.is_blank() {
                break;
            }
        }
        let layout = best.filter(|best| best.weight() > 1.0).map(|best| best.layout(page));
        read_layout(reader, &layout.unwrap_or_default())
    })
}

/// The same cells, seen level and the right way up.
fn upright(reader: &Reader, sighting: Sighting, is_told: bool) -> Result<Sighting> {
    if is_told {
        return sighting.settle(reader.page, false);
    }
    let (upside_down, is_sure) = way_up(reader, &sighting)?;
    let sighting = sighting.settle(reader.page, upside_down)?;
    // The first look's cells are rough, so a close call is made again on the exact ones.
    if !is_sure && way_up(reader, &sighting)?.0 { sighting.settle(reader.page, true) } else { Ok(sighting) }
}

/// About how many of the cells plainly hold a move.
fn legibility(reader: &Reader, cells: &[Quad]) -> Result<f32> {
    let read = reader.read(cells)?;
    Ok(read.iter().filter(|cell| looks_like_move(cell, 0.0)).map(|cell| cell.sureness().sqrt()).sum())
}

/// Whether the page is upside down, and whether that is beyond doubt.
fn way_up(reader: &Reader, sighting: &Sighting) -> Result<(bool, bool)> {
    let legible = |cells: &[Quad]| Ok::<_, Error>(legibility(reader, cells)? / SAMPLES as f32);
    let cells = sighting.samples(SAMPLES);
    let upright = legible(&cells)?;
    if upright > 0.7 {
        return Ok((false, true));
    }
    let turned = legible(&cells.iter().map(Quad::upside_down).collect::<Vec<_>>())?;
    let lead = turned - upright + 0.1 * (sighting.upside_down() - 0.6);
    Ok((lead > 0.0, lead.abs() > 0.5))
}

fn corners(areas: &[Area]) -> Vec<Quad> {
    areas.iter().map(|area| area.corners.rounded()).collect()
}

/// Cells past the end of the evidence are empty.
fn writings(corners: &[Quad], evidence: Vec<Evidence>) -> Vec<Writing> {
    let evidence = evidence.into_iter().chain(std::iter::repeat(Evidence::default()));
    corners.iter().zip(evidence).map(|(&corners, evidence)| Writing { corners, evidence }).collect()
}

/// Reads cells whose places are known.
pub fn read_cells(page: &Page, corners: &[Quad]) -> Result<Vec<Writing>> {
    Ok(writings(corners, Reader::new(page).study(corners)?))
}

/// How many of a table's cells are worth reading: as far as the writing goes, and a few more.
fn written(reader: &Reader, areas: &[Area]) -> Result<usize> {
    let last = areas.windows(2).rposition(|pair| pair.iter().all(|area| area.seen && area.written > 0.5));
    let (mut read, mut end) = (0, last.map_or(0, |last| last + 2) + LOOK_AHEAD);
    while read < end.min(areas.len()) {
        let cells = reader.read(&corners(&areas[read..end.min(areas.len())]))?;
        let last = cells.iter().rposition(|cell| !cell.best_shapes().is_empty());
        (read, end) = (read + cells.len(), last.map_or(0, |last| read + last + 1 + LOOK_AHEAD));
    }
    Ok(read)
}

fn read_layout(reader: &Reader, layout: &Layout) -> Result<Record> {
    let blocks = rows::settled(reader, &widths::settled(reader, &layout.blocks)?)?;
    let (table, running) = (blocks.concat().into_flattened(), !layout.running.is_empty());
    let (cells, words) = (corners(&table), corners(&layout.words[..layout.words.len().min(HEADER_WORDS)]));
    let cells = match running {
        true => words::moves(reader.page, &layout.running)?,
        false => writings(&cells, reader.study(&cells[..written(reader, &table)?])?),
    };
    Ok(Record {
        size: reader.page.size(),
        running,
        header: writings(&words, reader.read(&words)?),
        warnings: doubts::doubts(reader.page, layout, &blocks, &cells),
        cells,
    })
}
