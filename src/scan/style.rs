//! Chooses the reader for a page. That for descriptive notation is tried only where the usual one is at a loss.

use super::reader::Reader;
use crate::error::Result;
use crate::geometry::Quad;
use crate::image::Page;
use crate::models::Models;
use crate::notation::forms::Style;
use crate::notation::plain::descriptive_lead;

/// The share of the cells by which one notation must lead.
const LEAD: f32 = 0.4;

/// `cells` are a few with writing, which may be upside down.
pub fn reader<'a>(
    models: &'a Models,
    page: &'a Page,
    cells: &[Quad],
    told: Option<Style>,
) -> Result<Reader<'a>> {
    let (usual, other) = (Reader::new(models, page), Reader::descriptive(models, page));
    if let Some(style) = told {
        return Ok(if style == Style::Descriptive { other } else { usual });
    }
    let (turned, least) = (Vec::from_iter(cells.iter().map(Quad::upside_down)), LEAD * cells.len() as f32);
    for cells in [cells, &turned] {
        if descriptive_lead(&usual.read(cells)?) < -least {
            return Ok(usual);
        }
    }
    for cells in [cells, &turned] {
        if descriptive_lead(&other.read(cells)?) > least {
            return Ok(other);
        }
    }
    Ok(usual)
}
