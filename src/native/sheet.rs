//! Reads one game from files, through every stage.

use std::path::{Path, PathBuf};

use super::{files, models};
use crate::chess::Fix;
use crate::decode::Reading;
use crate::error::{Error, InFile, Result};
use crate::game::{Draft, NamedScan};
use crate::geometry::point;
use crate::image::{Document, Page};
use crate::models::Models;
use crate::notation::Language;
use crate::notation::forms::Style;
use crate::scan::{self, Told};
use crate::{collate, limits};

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
        let mut draft = self.scan(None)?;
        draft.read().map(|()| draft.reading())
    }

    pub(crate) fn scan(&self, style: Option<Style>) -> Result<Draft<'static>> {
        if self.pages.is_empty() {
            return Err(Error::input("no page was given"));
        }
        let models = models()?;
        rayon::spawn(|| scan::prepare(models));
        let sheets = [&self.pages, &self.copy].into_iter().filter(|files| !files.is_empty());
        let mut sheets = sheets.map(|files| scan_files(models, files, style)).collect::<Result<Vec<_>>>()?;
        let mut warnings = Vec::new();
        for sheet in (0..sheets.len()).rev() {
            // Sheets that share a picture were put in no order, and may be of several games.
            let shared = sheets[sheet]
                .array_windows()
                .find(|[a, b]| (&a.file, a.index) == (&b.file, b.index) && a.scan != b.scan);
            let Some(file) = shared.map(|[first, _]| first.file.clone()) else { continue };
            let (game, games) = collate::fullest_game(models, sheets.remove(sheet))?;
            sheets.splice(sheet..sheet, game.into_iter().take(if self.copy.is_empty() { 2 } else { 1 }));
            warnings.extend((games > 1).then(|| {
                format!("{} shows more than one game; the longest of {games} is read, and `scoresheet batch` reads all", file.display())
            }));
        }
        let mut draft = Draft::new(models, sheets, self.language.as_ref(), self.fixes.clone());
        warnings.into_iter().for_each(|text| draft.warn(text));
        Ok(draft)
    }
}

fn scan_files(models: &Models, files: &[PathBuf], style: Option<Style>) -> Result<Vec<NamedScan>> {
    let (mut pages, told) = (Vec::new(), Told { style, ..Told::default() });
    let too_many = |file: &Path| {
        let most = limits::SHEET_PAGES;
        Error::at(file, format!("one game has at most {most} pages; `scoresheet batch` reads many games"))
    };
    if let Some(file) = files.get(limits::SHEET_PAGES) {
        return Err(too_many(file));
    }
    for file in files {
        let document = document(file)?;
        if pages.len() + document.pages() > limits::SHEET_PAGES {
            return Err(too_many(file));
        }
        for index in 0..document.pages() {
            let page = document.page(index).in_file(file)?;
            for (frame, mut scan) in scan::sheets::scan(models, &page, told, collate::SIGNS).in_file(file)? {
                scan.place(point(frame.left as f32, frame.top as f32), page.size());
                pages.push(NamedScan { file: file.clone(), index, scan: scan.into() });
            }
        }
    }
    Ok(pages)
}
