//! A page's evidence, as a workspace keeps it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Input, Shelf, Workspace, fingerprint};
use crate::decode::Trial;
use crate::error::{Error, Result};
use crate::page::Page;
use crate::record::Record;

/// A page of a file's content, and which reading of it is meant.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PageId {
    pub content: String,
    pub index: usize,
    /// Set once a person has turned the page or moved its grid. The first reading is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl PageId {
    pub fn new(content: &str, index: usize) -> Self {
        Self { content: content.to_owned(), index, version: None }
    }

    pub fn original(&self) -> Self {
        Self::new(&self.content, self.index)
    }
}

/// Its name on the shelf.
impl fmt::Display for PageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.content, self.index + 1)?;
        self.version.iter().try_for_each(|version| write!(f, "-{version}"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// Paper with nothing on it.
    Blank,
    /// A form with no moves.
    Form,
    /// Something in which no sheet was found.
    Other,
    /// Moves, with their [`Trial::as_opening`] score.
    Moves(f32),
}

#[derive(Serialize, Deserialize)]
pub struct StoredPage {
    pub content: Content,
    /// The quarter turns clockwise that make it upright.
    pub turns: u8,
    pub record: Record,
}

impl StoredPage {
    pub fn new(page: &Page, record: Record, turns: Option<u8>) -> Self {
        let content = match record.emptiness() {
            None => Content::Moves(Trial::new(&record).as_opening().max(-99.0)),
            Some(_) if page.is_blank() => Content::Blank,
            Some(_) if record.cells.is_empty() => Content::Other,
            Some(_) => Content::Form,
        };
        Self { content, turns: turns.unwrap_or_else(|| record.quarter_turns()), record }
    }
}

impl Workspace {
    pub fn page(&self, id: &PageId) -> Result<StoredPage> {
        self.load(Shelf::Pages, &id.to_string())
    }

    /// A page's pixels, from the file that it was read from.
    pub fn pixels(&self, input: Option<&Input>, page: &PageId) -> Result<Page> {
        let changed = || Error::new(format!("the file of page {page} has changed since it was read"));
        input.ok_or_else(changed)?.open(self)?.page(page.index)
    }

    /// Keeps another reading of a page.
    pub fn store_version(&self, of: &PageId, page: &StoredPage) -> Result<PageId> {
        let version = fingerprint(&serde_json::to_vec(page).unwrap_or_default());
        let id = PageId { version: Some(version), ..of.clone() };
        self.store(Shelf::Pages, &id.to_string(), page).map(|()| id)
    }
}
