//! Chooses the reader for a page. That for descriptive notation is tried only where the usual one is at a loss.

use super::reader::Reader;
use crate::error::Result;
use crate::geometry::Quad;
use crate::image::Page;
use crate::models::Models;
use crate::notation::forms::Style;
use crate::notation::plain::descriptive_lead;

/// Shares of the cells. The usual reader makes squares of anything, so it must find many to settle it alone.
const UNRIVALLED: f32 = 0.75;
/// A lead of one reader over the other, and the least that counts as descriptive notation at all.
const BEYOND_DOUBT: f32 = 0.55;
const TRACE: f32 = 0.02;

/// With whether the choice is beyond doubt. `ways` has some cells with writing, each way up that they may lie.
pub fn reader<'a>(
    models: &'a Models,
    page: &'a Page,
    ways: &[Vec<Quad>],
    told: Option<Style>,
) -> Result<(Reader<'a>, bool)> {
    let (usual, other) = (Reader::new(models, page), Reader::descriptive(models, page));
    if let Some(style) = told {
        return Ok((if style == Style::Descriptive { other } else { usual }, true));
    }
    let lead = |reader: &Reader, cells: &[Quad]| {
        reader.read(cells).map(|read| descriptive_lead(&read) / cells.len().max(1) as f32)
    };
    let mut algebraic = 0.0f32;
    for cells in ways {
        algebraic = algebraic.max(-lead(&usual, cells)?);
        if algebraic > UNRIVALLED {
            return Ok((usual, true));
        }
    }
    // The other reader knows both notations, so in a close call it decides.
    let mut own = 0.0f32;
    for cells in ways {
        own = std::cmp::max_by(own, lead(&other, cells)?, |a, b| a.abs().total_cmp(&b.abs()));
        if (own - algebraic).abs() > BEYOND_DOUBT {
            return Ok((if own > algebraic { other } else { usual }, true));
        }
    }
    Ok((if own > TRACE { other } else { usual }, false))
}
