//! Reads one game from files, through every stage.

use std::path::{Path, PathBuf};

use crate::decode::{NO_GAME, Request, Source, decode};
use crate::error::{Error, InFile, Result};
use crate::game::Fix;
use crate::notation::Language;
use crate::page::{Document, Page};
use crate::reading::Reading;
use crate::record::Record;
use crate::{levers, limits, scan};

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

/// One page of a file, read.
pub(crate) struct Scanned {
    pub file: PathBuf,
    pub index: usize,
    pub record: Record,
}

impl Scanned {
    /// The pixels, decoded again.
    pub fn page(&self) -> Result<Page> {
        Document::open(&self.file)?.page(self.index).in_file(&self.file)
    }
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
        let sheets = self.scan()?;
        self.check(&sheets, decode(&self.request(&sheets)))
    }

    pub(crate) fn scan(&self) -> Result<Vec<Vec<Scanned>>> {
        if self.pages.is_empty() {
            return Err(Error::new("no page was given"));
        }
        [&self.pages, &self.copy]
            .into_iter()
            .filter(|files| !files.is_empty())
            .map(|files| scan_files(files))
            .collect()
    }

    pub(crate) fn request<'a>(&'a self, sheets: &'a [Vec<Scanned>]) -> Request<'a> {
        let source = |pages: &'a Vec<Scanned>| Source {
            pages: pages.iter().map(|page| &page.record).collect(),
            language: self.language.clone(),
            skipped: &[],
        };
        Request { sheets: sheets.iter().map(source).collect(), fixes: &self.fixes, ..Request::default() }
    }

    /// Refuses to pass off a game that the sheets do not show.
    pub(crate) fn check(&self, sheets: &[Vec<Scanned>], reading: Result<Reading>) -> Result<Reading> {
        for pages in sheets {
            if let Some(causes) = pages.iter().map(|page| page.record.emptiness()).collect::<Option<Vec<_>>>()
            {
                return Err(Error::at(&pages[0].file, causes[0]));
            }
        }
        let mut reading = reading.in_file(&self.pages[0])?;
        if reading.moves.is_empty() && self.fixes.is_empty() {
            return Err(Error::at(&self.pages[0], NO_GAME));
        }
        for page in sheets.iter().flatten().filter(|page| page.record.cells.is_empty()) {
            reading.warnings.push(format!(
                "no score sheet was found on page {} of {}",
                page.index + 1,
                page.file.display()
            ));
        }
        Ok(reading)
    }
}

fn scan_files(files: &[PathBuf]) -> Result<Vec<Scanned>> {
    scan::prepare();
    let mut pages = Vec::new();
    for file in files {
        let document = Document::open(file)?;
        if pages.len() + document.pages() > limits::SHEET_PAGES {
            let cause = format!(
                "one game has at most {} pages; `scoresheet batch` reads many games",
                limits::SHEET_PAGES
            );
            return Err(Error::at(file, cause));
        }
        for index in 0..document.pages() {
            let page = levers::timed("page", || document.page(index));
            let record = page.and_then(|page| scan::scan(&page, None)).in_file(file)?;
            pages.push(Scanned { file: file.clone(), index, record });
        }
    }
    Ok(pages)
}
