//! Stage three: a network turns each cell's pixels into evidence. It knows shapes, and no language.

mod glance;
mod hand;
pub mod window;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use glance::Glance;
pub use glance::prepare;
use hand::Hand;

use crate::error::Result;
use crate::evidence::Evidence;
use crate::geometry::Quad;
use crate::levers;
use crate::page::Page;

/// A cell whose reading is less likely than this gets a second, closer look.
const SURE: f32 = 0.85;

/// Reads cells of one page, and each of them only once.
pub struct Reader<'a> {
    pub page: &'a Page,
    seen: Mutex<HashMap<[[i32; 2]; 4], Arc<Glance>>>,
}

impl<'a> Reader<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self { page, seen: Mutex::default() }
    }

    fn glances(&self, cells: &[Quad]) -> Result<Vec<Arc<Glance>>> {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let one = |cell: &Quad| {
            let cell = cell.rounded();
            let key = cell.0.map(|corner| [corner.x as i32, corner.y as i32]);
            if let Some(known) = seen().get(&key) {
                return Ok(Arc::clone(known));
            }
            let glance = Arc::new(Glance::at(&window::window(self.page, &cell))?);
            seen().insert(key, Arc::clone(&glance));
            Ok(glance)
        };
        levers::timed("recognize", || cells.par_iter().map(one).collect())
    }

    /// Each cell by itself.
    pub fn read(&self, cells: &[Quad]) -> Result<Vec<Evidence>> {
        Ok(self.glances(cells)?.iter().map(|glance| glance.evidence.clone()).collect())
    }

    /// Cells by one writer, as well as they can be read: the sure ones show how this hand makes
    /// each shape, and the others are also seen from closer.
    pub fn study(&self, cells: &[Quad]) -> Result<Vec<Evidence>> {
        let glances = self.glances(cells)?;
        let hand = Hand::of(if levers::uses("hand") { &glances } else { &[] });
        let one = |(index, (cell, first)): (usize, (&Quad, &Arc<Glance>))| {
            let evidence = hand.reads(first, index);
            if evidence.sureness().min(first.evidence.sureness()) >= SURE || !levers::uses("closer") {
                return Ok(evidence);
            }
            let closer =
                hand.reads(&Glance::at(&window::closer(self.page, &cell.rounded(), first.span()))?, index);
            Ok(if closer.sureness() > evidence.sureness() { closer } else { evidence })
        };
        levers::timed("recognize", || {
            cells.par_iter().zip(&glances).enumerate().with_max_len(4).map(one).collect()
        })
    }
}
