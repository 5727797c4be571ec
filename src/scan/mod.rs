//! From a page to its record. Where the layout leaves a choice, reading a few cells settles it.

mod doubts;
mod rows;
mod widths;

use crate::error::{Error, Result, guarded};
use crate::evidence::Evidence;
use crate::geometry::Quad;
use crate::layout::{Area, FIRST_LOOKS, Layout, Sighting};
use crate::page::Page;
use crate::recognize;
use crate::record::{Record, Writing, looks_like_move};

/// Cells that are read both ways up.
const SAMPLES: usize = 8;
/// Words that are read of a header.
const HEADER_WORDS: usize = 24;
/// Cells that are read past the last one with writing, in case the finder missed faint pencil.
const LOOK_AHEAD: usize = 4;

/// Loads the networks, which a caller can do while it decodes a picture.
pub fn prepare() {
    recognize::prepare();
}

/// Finds and reads the cells. `quarter_turns` clockwise makes the page upright, if that is known.
pub fn scan(page: &Page, quarter_turns: Option<u8>) -> Result<Record> {
    guarded(|| {
        let mut best: Option<Sighting> = None;
        for longest in FIRST_LOOKS {
            let found = upright(page, Sighting::of(page, longest, quarter_turns)?, quarter_turns.is_some())?;
            if found.is_clear() {
                return read_layout(page, &found.layout());
            }
            best = best.filter(|best| best.weight() > found.weight()).or(Some(found));
            if page.is_blank() {
                break;
            }
        }
        let layout = best.filter(|best| best.weight() > 1.0).map(|best| best.layout());
        read_layout(page, &layout.unwrap_or_default())
    })
}

/// The same cells, seen level and the right way up.
fn upright(page: &Page, sighting: Sighting, is_told: bool) -> Result<Sighting> {
    if is_told {
        return sighting.settle(page, false);
    }
    let (upside_down, is_sure) = way_up(page, &sighting)?;
    let sighting = sighting.settle(page, upside_down)?;
    // The first look's cells are rough, so a close call is made again on the exact ones.
    if !is_sure && way_up(page, &sighting)?.0 { sighting.settle(page, true) } else { Ok(sighting) }
}

/// About how many of the cells plainly hold a move.
fn legibility(page: &Page, cells: &[Quad]) -> Result<f32> {
    let read = recognize::read(page, cells)?;
    Ok(read.iter().filter(|cell| looks_like_move(cell, 0.0)).map(|cell| cell.sureness().sqrt()).sum())
}

/// Whether the page is upside down, and whether that is beyond doubt.
fn way_up(page: &Page, sighting: &Sighting) -> Result<(bool, bool)> {
    let legible = |cells: &[Quad]| Ok::<_, Error>(legibility(page, cells)? / SAMPLES as f32);
    let cells = sighting.samples(SAMPLES);
    let upright = legible(&cells)?;
    if upright > 0.7 {
        return Ok((false, true));
    }
    let turned = legible(&cells.iter().map(Quad::upside_down).collect::<Vec<_>>())?;
    let lead = turned - upright + 0.1 * (sighting.upside_down() - 0.6);
    Ok((lead > 0.0, lead.abs() > 0.5))
}

fn read_all(page: &Page, areas: &[Area]) -> Result<Vec<Writing>> {
    let corners: Vec<Quad> = areas.iter().map(|area| area.corners.rounded()).collect();
    read_cells(page, &corners)
}

pub fn read_cells(page: &Page, corners: &[Quad]) -> Result<Vec<Writing>> {
    let evidence = recognize::read(page, corners)?;
    Ok(corners.iter().zip(evidence).map(|(&corners, evidence)| Writing { corners, evidence }).collect())
}

/// Reads a table's cells as far as the writing goes. The rest are empty.
fn read_written(page: &Page, areas: &[Area]) -> Result<Vec<Writing>> {
    let last = areas.windows(2).rposition(|pair| pair.iter().all(|area| area.seen && area.written > 0.5));
    let mut cells: Vec<Writing> = Vec::new();
    let mut end = last.map_or(0, |last| last + 2) + LOOK_AHEAD;
    while cells.len() < end.min(areas.len()) {
        cells.extend(read_all(page, &areas[cells.len()..end.min(areas.len())])?);
        let last = cells.iter().rposition(|cell| !cell.evidence.best_shapes().is_empty());
        end = last.map_or(0, |last| last + 1 + LOOK_AHEAD);
    }
    let rest = areas[cells.len()..].iter();
    cells.extend(rest.map(|area| Writing { corners: area.corners.rounded(), evidence: Evidence::default() }));
    Ok(cells)
}

fn read_layout(page: &Page, layout: &Layout) -> Result<Record> {
    let mut record = Record { size: page.size(), running: !layout.running.is_empty(), ..Record::default() };
    let blocks = rows::settled(page, &widths::settled(page, &layout.blocks)?)?;
    record.cells = match record.running {
        true => read_all(page, &layout.running)?,
        false => read_written(page, blocks.concat().as_flattened())?,
    };
    record.header = read_all(page, &layout.words[..layout.words.len().min(HEADER_WORDS)])?;
    record.warnings = doubts::doubts(page, layout, &blocks, &record.cells);
    Ok(record)
}
