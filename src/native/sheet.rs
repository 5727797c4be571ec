//! Reads one game from files, through every stage.

use std::path::{Path, PathBuf};

use super::{files, models};
use crate::chess::Fix;
use crate::decode::Reading;
use crate::error::{Error, InFile, Result};
use crate::game::{Draft, NamedScan};
use crate::image::{Document, Page};
use crate::models::Models;
use crate::notation::Language;
use crate::{limits, scan};

/// One game to read: its pages, and whatever else is known about it.
///
/// ```
/// use scoresheet::Sheet;
///
/// let reading = Sheet::new(["samples/english.jpg"]).fix("1w=e4".parse()?).read()?;
/// assert_eq!(reading.moves[0].san, "e4");
/// print!("{}", reading.pgn());
/// # Ok::<(), scoresheet::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Sheet {
    pages: Vec<PathBuf>,
    copy: Vec<PathBuf>,
    language: Option<Language>,
    fixes: Vec<Fix>,
}

pub fn document(file: &Path) -> Result<Document> {
    Document::from_bytes(files::read(file, limits::FILE_BYTES)?).in_file(file)
}

/// A page's pixels, decoded again.
pub fn pixels(page: &NamedScan) -> Result<Page> {
    document(&page.file)?.page(page.index).in_file(&page.file)
}

fn paths(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    files.into_iter().map(|file| file.as_ref().to_owned()).collect()
}

impl Sheet {
    /// One player's sheet: images or PDFs, in the order of their pages.
    pub fn new(pages: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { pages: paths(pages), copy: Vec::new(), language: None, fixes: Vec::new() }
    }

    /// The other player's sheet of the same game, to be read together with the first.
    pub fn copy(self, pages: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { copy: paths(pages), ..self }
    }

    /// The language of both sheets. Without it, each sheet's own is detected.
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// Adds a move that is known.
    pub fn fix(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }

    /// Reads the game, on all cores.
    ///
    /// It fails if a file cannot be read, if it shows no game, or if no legal game meets the fixes.
    pub fn read(&self) -> Result<Reading, Error> {
        let mut draft = self.scan()?;
        draft.read().map(|()| draft.reading())
    }

    pub(crate) fn scan(&self) -> Result<Draft<'static>> {
        if self.pages.is_empty() {
            return Err(Error::input("no page was given"));
        }
        let models = models()?;
        rayon::spawn(|| scan::prepare(models));
        let sheets = [&self.pages, &self.copy].into_iter().filter(|files| !files.is_empty());
        let sheets = sheets.map(|files| scan_files(models, files)).collect::<Result<_>>()?;
        Ok(Draft::new(models, sheets, self.language.as_ref(), self.fixes.clone()))
    }
}

fn scan_files(models: &Models, files: &[PathBuf]) -> Result<Vec<NamedScan>> {
    let mut pages = Vec::new();
    for file in files {
        let document = document(file)?;
        if pages.len() + document.pages() > limits::SHEET_PAGES {
            let cause = format!(
                "one game has at most {} pages; `scoresheet batch` reads many games",
                limits::SHEET_PAGES
            );
            return Err(Error::at(file, cause));
        }
        for index in 0..document.pages() {
            let scan = document.page(index).and_then(|page| scan::scan(models, &page, None)).in_file(file)?;
            pages.push(NamedScan { file: file.clone(), index, scan: scan.into() });
        }
    }
    Ok(pages)
}
