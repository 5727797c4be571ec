//! A game's pages, and places on them that outlast a new reading of the page.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::decode::{Cell, Source};
use crate::error::Result;
use crate::evidence::{PageScan, ScannedCell};
use crate::geometry::Point;
use crate::models::Models;

/// A page of a file's content, and which reading of it is meant.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PageId {
    pub content: String,
    pub index: usize,
    /// Which of the sheets that the file's page shows, from 0.
    #[serde(default, skip_serializing_if = "is_first")]
    pub part: usize,
    /// Set once a person has turned the page or moved its grid. The first reading is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

fn is_first(part: &usize) -> bool {
    *part == 0
}

impl PageId {
    pub fn new(content: &str, index: usize) -> Self {
        Self { content: content.to_owned(), index, part: 0, version: None }
    }

    /// From its name in a store.
    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.splitn(3, '-');
        let (content, place) = (parts.next()?, parts.next()?);
        let (page, part) = place.split_once('s').unwrap_or((place, "1"));
        let [index, part] = [page, part].map(|number| number.parse::<usize>().ok()?.checked_sub(1));
        Some(Self {
            content: content.to_owned(),
            index: index?,
            part: part?,
            version: parts.next().map(str::to_owned),
        })
    }

    pub fn original(&self) -> Self {
        Self { part: self.part, ..Self::new(&self.content, self.index) }
    }
}

/// Its name in a store.
impl fmt::Display for PageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.content, self.index + 1)?;
        if self.part > 0 {
            write!(f, "s{}", self.part + 1)?;
        }
        self.version.iter().try_for_each(|version| write!(f, "-{version}"))
    }
}

/// Where a game gets the evidence of its pages.
pub trait Scans: Sync {
    fn scan(&self, page: &PageId) -> Result<Arc<PageScan>>;
}

/// What reading a game needs.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub models: &'a Models,
    pub scans: &'a dyn Scans,
}

/// A cell, named by a point in it. It is the same cell after the page is turned or read by another model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub page: PageId,
    pub at: Point,
}

/// A cell's sheet, and its place among that sheet's cells.
pub type CellIndex = (usize, usize);

/// Each sheet's scans.
pub struct Pages(Vec<Vec<(PageId, Arc<PageScan>)>>);

impl Pages {
    pub fn load(sheets: &[Vec<PageId>], scans: &dyn Scans) -> Result<Self> {
        let sheet =
            |pages: &Vec<PageId>| pages.iter().map(|page| Ok((page.original(), scans.scan(page)?))).collect();
        sheets.iter().map(sheet).collect::<Result<_>>().map(Self)
    }

    pub fn sheets(&self) -> usize {
        self.0.len()
    }

    pub fn digest(&self) -> String {
        self.0.iter().flatten().map(|(_, scan)| scan.digest()).collect()
    }

    pub fn sources(&self) -> Vec<Source<'_>> {
        let scans = |sheet: usize| self.0[sheet].iter().map(|(_, scan)| &**scan).collect();
        (0..self.sheets()).map(|sheet| Source { pages: scans(sheet), ..Source::default() }).collect()
    }

    pub fn cells(&self) -> Vec<Cell> {
        let sheets = self.0.iter().enumerate();
        sheets.flat_map(|(sheet, pages)| Cell::all(sheet, pages.iter().map(|(_, scan)| &**scan))).collect()
    }

    pub fn on(&self, sheet: usize) -> impl Iterator<Item = (&PageId, &ScannedCell)> {
        let pages = self.0.get(sheet).into_iter().flatten();
        pages.flat_map(|(page, scan)| scan.cells.iter().map(move |cell| (page, cell)))
    }

    /// From a place in a reading's list of cells.
    pub fn index(&self, listed: usize) -> CellIndex {
        listed.checked_sub(self.on(0).count()).map_or((0, listed), |cell| (1, cell))
    }

    pub fn listed(&self, (sheet, cell): CellIndex) -> usize {
        cell + sheet * self.on(0).count()
    }

    pub fn anchor(&self, (sheet, cell): CellIndex) -> Option<Anchor> {
        self.on(sheet).nth(cell).map(|(page, cell)| Anchor { page: page.clone(), at: cell.corners.centre() })
    }

    /// Of the cells that an anchor lies in, the one whose middle is nearest.
    pub fn find(&self, anchor: &Anchor) -> Option<CellIndex> {
        let cells = (0..self.sheets()).flat_map(|sheet| {
            let cells = self.on(sheet).enumerate();
            let around =
                cells.filter(|(_, (page, cell))| **page == anchor.page && cell.corners.contains(anchor.at));
            around
                .map(move |(index, (_, cell))| ((sheet, index), (cell.corners.centre() - anchor.at).length()))
        });
        cells.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
