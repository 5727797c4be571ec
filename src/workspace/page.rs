//! A page's evidence, as a workspace keeps it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Input, Key, Kind, Workspace, json};
use crate::collate::{self, Content};
use crate::error::{Error, ErrorKind, InFile, Result, guarded};
use crate::evidence::PageScan;
use crate::game::{PageId, Scans};
use crate::geometry::Quad;
use crate::image::{Document, Frame, Page};
use crate::models::{Models, fingerprint};
use crate::notation::forms::Style;
use crate::scan::{self, Told};

#[derive(Serialize, Deserialize)]
pub struct StoredPage {
    pub content: Content,
    /// The quarter turns clockwise that make it upright.
    pub turns: u8,
    #[serde(rename = "record")]
    pub scan: PageScan,
    /// Where it lies on the file's page, if that shows several sheets. Its own pixels start there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
}

impl StoredPage {
    fn new(models: &Models, page: &Page, scan: PageScan, frame: Option<Frame>) -> Self {
        Self { content: Content::of(models, page, &scan), turns: scan.quarter_turns(), scan, frame }
    }

    /// Each sheet that a file's page shows.
    pub fn all(models: &Models, page: &Page, style: Option<Style>) -> Result<Vec<Self>> {
        guarded(|| {
            let sheets = scan::sheets::scan(models, page, Told { style, ..Told::default() }, collate::SIGNS)?;
            let is_parted = sheets.len() > 1;
            Ok(sheets
                .into_iter()
                .map(|(frame, scan)| Self::new(models, page, scan, is_parted.then_some(frame)))
                .collect())
        })
    }

    /// The same sheet, read anew. `turns` makes it upright, if that is known.
    pub fn turned(self, models: &Models, page: &Page, turns: Option<u8>) -> Result<Self> {
        guarded(|| {
            let new = Self::new(
                models,
                page,
                scan::scan(models, page, Told { quarter_turns: turns, style: None })?,
                self.frame,
            );
            Ok(Self { turns: turns.unwrap_or(new.turns), ..new })
        })
    }

    /// The same page, with the cells that a person has laid over it.
    pub fn with_cells(self, models: &Models, page: &Page, corners: &[Quad]) -> Result<Self> {
        let (cells, reader) = (scan::read_cells(models, page, corners)?, models.scanner_id().to_owned());
        let scan = PageScan { reader, cells, running: false, warnings: Vec::new(), ..self.scan };
        Ok(Self { content: Content::of(models, page, &scan), scan, ..self })
    }

    /// The page as today's models read it. Cells that a person may have placed stay where they are.
    pub fn read_again(self, models: &Models, page: &Page, id: &PageId) -> Result<Self> {
        let corners: Vec<Quad> = self.scan.cells.iter().map(|cell| cell.corners).collect();
        match id.version {
            None => self.turned(models, page, None),
            Some(_) if self.scan.running => {
                let turns = self.turns;
                self.turned(models, page, Some(turns))
            }
            Some(_) => self.with_cells(models, page, &corners),
        }
    }
}

fn key(page: &PageId) -> Result<Key> {
    Key::new(Kind::Page, &page.to_string())
}

impl Workspace {
    pub fn has_page(&self, id: &PageId) -> bool {
        key(id).is_ok_and(|key| self.store.contains(&key))
    }

    /// A page that is damaged or missing is read again from its photo.
    pub fn page(&self, id: &PageId) -> Result<StoredPage> {
        if let Some(page) = self.get_sound(&key(id)?)? {
            return Ok(page);
        }
        let input = self.inputs()?.into_iter().find(|input| input.content == id.content);
        let lost = |error: Error| {
            Error::new(
                ErrorKind::DamagedStore,
                format!("page {id} is lost from the workspace, and cannot be read again: {error}"),
            )
        };
        let pixels = self.picture(input.as_ref(), id).map_err(lost)?;
        let page = StoredPage::all(self.models, &pixels, input.and_then(|it| it.settings.notation))?
            .into_iter()
            .nth(id.part);
        let page = page.ok_or_else(|| lost(Error::input("its sheet is no longer found")))?;
        if !self.is_read_only {
            self.put_page(id, &page)?;
        }
        Ok(page)
    }

    pub fn put_page(&self, id: &PageId, page: &StoredPage) -> Result<()> {
        self.put(&key(id)?, page)
    }

    /// Stores the sheets of a file's page. The first comes last, since it tells that the page is done.
    pub fn put_sheets(&self, id: &PageId, sheets: &[StoredPage]) -> Result<()> {
        sheets
            .iter()
            .enumerate()
            .rev()
            .try_for_each(|(part, page)| self.put_page(&PageId { part: id.part + part, ..id.clone() }, page))
    }

    /// Keeps another reading of a page.
    pub fn put_version(&self, of: &PageId, page: &StoredPage) -> Result<PageId> {
        let id = PageId { version: Some(fingerprint(&json(page)?)), ..of.clone() };
        self.put_page(&id, page).map(|()| id)
    }

    /// An input's file, if it is still what it was.
    pub fn document(&self, input: &Input) -> Result<Document> {
        let (bytes, name) = (self.photos.bytes(input)?, self.store.home().join(input.name()));
        if fingerprint(&bytes) != input.content {
            return Err(Error::at(&name, "the file has changed since it was read"));
        }
        Document::from_bytes(bytes).in_file(&name)
    }

    /// A stored page's pixels.
    pub fn pixels(&self, input: Option<&Input>, page: &PageId) -> Result<Page> {
        let picture = self.picture(input, page)?;
        let is_part = input.is_some_and(|input| input.parts.iter().any(|own| own.0 == page.index));
        let frame = is_part.then(|| self.page(&page.original())).transpose()?.and_then(|stored| stored.frame);
        Ok(frame.map(|frame| picture.part(frame)).unwrap_or(picture))
    }

    /// The whole page of the file that a page was read from.
    pub fn picture(&self, input: Option<&Input>, page: &PageId) -> Result<Page> {
        let changed = || Error::input(format!("the file of page {page} has changed since it was read"));
        self.document(input.ok_or_else(changed)?)?.page(page.index)
    }

    /// The stored pages, and other readings of them, that other models than today's have read.
    pub fn stale_pages(&self) -> Result<Vec<PageId>> {
        let mut stale = Vec::new();
        for key in self.keys(Kind::Page)? {
            let page = self.get_sound::<StoredPage>(&key)?;
            if page.is_some_and(|page| page.scan.reader != self.models.scanner_id()) {
                stale.extend(PageId::parse(key.name()));
            }
        }
        Ok(stale)
    }
}

impl Scans for Workspace {
    fn scan(&self, page: &PageId) -> Result<Arc<PageScan>> {
        Ok(Arc::new(self.page(page)?.scan))
    }
}
