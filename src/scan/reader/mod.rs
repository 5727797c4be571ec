//! A network turns each cell's pixels into evidence. It knows shapes, and no language.

mod output;
pub mod window;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use output::CellReader;
use output::Output;

use crate::error::Result;
use crate::evidence::Evidence;
use crate::geometry::Quad;
use crate::image::Page;
use crate::models::Models;
use crate::scan::views::{self, SURE};

/// Reads cells of one page, and each of them only once.
pub struct Reader<'a> {
    pub models: &'a Models,
    pub page: &'a Page,
    /// The network for every cell, and the one for unsure cells if there is one.
    networks: (CellReader<'a>, Option<CellReader<'a>>),
    seen: Mutex<HashMap<[[i32; 2]; 4], Arc<Output>>>,
}

impl<'a> Reader<'a> {
    pub fn new(models: &'a Models, page: &'a Page) -> Self {
        Self {
            models,
            page,
            networks: (CellReader::first(models), Some(CellReader::second(models))),
            seen: Mutex::default(),
        }
    }

    /// One for descriptive notation.
    pub fn descriptive(models: &'a Models, page: &'a Page) -> Self {
        Self { networks: (CellReader::descriptive(models), None), ..Self::new(models, page) }
    }

    /// One of the same kind for another page.
    pub fn on(&self, page: &'a Page) -> Self {
        Self { networks: self.networks, ..Self::new(self.models, page) }
    }

    fn outputs(&self, cells: &[Quad]) -> Result<Vec<Arc<Output>>> {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let one = |cell: &Quad| {
            let cell = cell.rounded();
            let key = cell.0.map(|corner| [corner.x as i32, corner.y as i32]);
            if let Some(known) = seen().get(&key) {
                return Ok(Arc::clone(known));
            }
            let output = Arc::new(Output::at(self.networks.0, &window::window(self.page, &cell))?);
            seen().insert(key, Arc::clone(&output));
            Ok(output)
        };
        cells.par_iter().map(one).collect()
    }

    /// Each cell by itself.
    pub fn read(&self, cells: &[Quad]) -> Result<Vec<Evidence>> {
        Ok(self.outputs(cells)?.iter().map(|output| output.evidence.clone()).collect())
    }

    /// Cells as well as they can be read: unsure ones are also seen from closer, and by the second reader.
    pub fn read_closely(&self, cells: &[Quad]) -> Result<Vec<Evidence>> {
        let outputs = self.outputs(cells)?;
        let one = |(cell, first): (&Quad, &Arc<Output>)| {
            if first.evidence.sureness() >= SURE {
                return Ok(first.evidence.clone());
            }
            if let Some(known) = first.closely.get() {
                return Ok(known.clone());
            }
            let cell = cell.rounded();
            let closer = window::closer(self.page, &cell, first.span());
            let look = |reader, window: &_| Output::at(reader, window).map(|output| output.frames);
            let own = first.frames.clone();
            let looks = match self.networks {
                (_, Some(second)) => {
                    vec![look(second, &window::window(self.page, &cell))?, look(second, &closer)?, own]
                }
                (only, None) => vec![own, look(only, &closer)?],
            };
            let mean = views::mean(&looks, |look| Evidence::from_scores(look.iter()).sureness());
            let closely = Evidence::from_scores(mean.into_iter());
            Ok(first.closely.get_or_init(|| closely).clone())
        };
        cells.par_iter().zip(&outputs).with_max_len(1).map(one).collect()
    }
}
