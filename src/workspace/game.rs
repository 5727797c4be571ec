//! A game as a workspace keeps it: its pages, what was read, and what a person has said.

use serde::{Deserialize, Serialize};

use super::{PageId, Shelf, StoredPage, Workspace};
use crate::correct::Corrections;
use crate::error::{Error, Result};
use crate::game::tags::Tags;
use crate::notation::Language;
use crate::reading::{Cell, Reading};

/// All that a person can change, and so what undo restores.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// One player's pages, or each player's.
    pub sheets: Vec<Vec<PageId>>,
    pub corrections: Corrections,
    pub language: Option<String>,
    pub tags: Tags,
    pub checked: bool,
}

impl State {
    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.sheets.iter().flatten().map(PageId::original)
    }

    pub fn is_read_like(&self, other: &Self) -> bool {
        (&self.sheets, &self.corrections, &self.language)
            == (&other.sheets, &other.corrections, &other.language)
    }
}

/// What `batch` knows of a game besides its moves. Each run writes it anew.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub language: Option<String>,
    pub tags: Tags,
    pub pairings: Option<String>,
    /// The rows of the pairings that fit best, the best first.
    pub rows: Vec<usize>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Game {
    /// Counts the changes, so that one made on an old view is refused.
    pub revision: u64,
    /// Whether a person has changed anything. Such a game is never removed or taken apart.
    pub touched: bool,
    /// When a person last joined or split it, in milliseconds since 1970, or 0. Of two games with
    /// the same page, the one arranged later counts.
    pub arranged: u64,
    pub state: State,
    pub undo: Vec<State>,
    pub redo: Vec<State>,
    pub found: Found,
    /// Without its cells, which the pages hold.
    pub reading: Reading,
}

impl Game {
    /// A game that is yet to be read.
    pub fn new(sheets: Vec<Vec<PageId>>) -> Self {
        Self {
            revision: 0,
            touched: false,
            arranged: 0,
            state: State { sheets, ..State::default() },
            undo: Vec::new(),
            redo: Vec::new(),
            found: Found::default(),
            reading: Reading::empty(),
        }
    }

    /// A name for a new game: its first page's, made unique if a person's work has that name.
    pub fn name(sheets: &[Vec<PageId>], is_taken: impl Fn(&str) -> bool) -> String {
        let first = sheets
            .iter()
            .flatten()
            .next()
            .map_or_else(|| "game".to_owned(), |page| page.original().to_string());
        let mut names = std::iter::once(first.clone()).chain((2..).map(|count| format!("{first}-v{count}")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    pub fn pages(&self, workspace: &Workspace) -> Result<Vec<Vec<StoredPage>>> {
        let sheets = self.state.sheets.iter();
        sheets.map(|pages| pages.iter().map(|page| workspace.page(page)).collect()).collect()
    }

    /// Decodes it again. With `same_languages`, those of the last reading save detecting them.
    pub fn read(&mut self, pages: &[Vec<StoredPage>], same_languages: bool) -> Result<()> {
        let language = |sheet: usize| {
            let last =
                self.reading.languages.get(sheet).and_then(|codes| codes.first()).filter(|_| same_languages);
            let code = self.state.language.as_ref().or(self.found.language.as_ref()).or(last);
            code.map(|code| Language::from_code(code)).transpose()
        };
        let records: Vec<Vec<_>> =
            pages.iter().map(|pages| pages.iter().map(|page| &page.record).collect()).collect();
        let reading =
            self.state.corrections.decode(&records, &[language(0)?, language(1)?], self.arranged > 0)?;
        self.reading = Reading { cells: Vec::new(), ..reading };
        Ok(())
    }

    /// The reading with all its tags: a person's overrule the batch's, and those the sheet's own.
    pub fn tagged(&self) -> Reading {
        let mut reading = self.reading.clone();
        reading.overlay(&self.found.tags);
        reading.overlay(&self.state.tags);
        reading
    }

    /// The tagged reading with its cells.
    pub fn shown(&self, pages: &[Vec<StoredPage>]) -> Reading {
        let cells = pages
            .iter()
            .enumerate()
            .flat_map(|(sheet, pages)| Cell::all(sheet, pages.iter().map(|page| &page.record)));
        Reading { cells: cells.collect(), ..self.tagged() }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> =
            self.found.warnings.iter().chain(&self.reading.warnings).cloned().collect();
        let is_named = |tags: &Tags| tags.known("White").is_some() && tags.known("Black").is_some();
        if self.found.pairings.is_some() && !is_named(&self.tagged().tags) {
            warnings.push("no row of the pairings surely fits the header; choose the players".to_owned());
        }
        let given = self.found.tags.known("Result").filter(|_| self.state.tags.get("Result").is_none());
        if let Some(given) = given.filter(|given| ![given, "*"].contains(&self.reading.result.as_str())) {
            warnings
                .push(format!("the result is given as {given}, but the sheet shows {}", self.reading.result));
        }
        warnings
    }
}

impl Workspace {
    pub fn game(&self, id: &str) -> Result<Game> {
        let game: Game = self.load(Shelf::Games, id)?;
        if !(1..=2).contains(&game.state.sheets.len()) || game.state.sheets.iter().any(Vec::is_empty) {
            return Err(Error::at(
                &self.file(Shelf::Games, id)?,
                "damaged workspace file (a sheet has no page)",
            ));
        }
        Ok(game)
    }
}
