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
/// The other knows both notations. It must find its own plain, or do better with it by a lead.
const PLAIN: f32 = 0.55;
const LEAD: f32 = 0.1;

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
    for cells in ways {
        let own = lead(&other, cells)?;
        if own > PLAIN || own - algebraic > LEAD {
            return Ok((other, own - algebraic > PLAIN));
        } else if algebraic - own > PLAIN {
            return Ok((usual, true));
        }
    }
    Ok((usual, false))
}
