//! One game that is read and corrected with no workspace, as `read` does it.

use std::sync::Arc;

use super::corrections::Corrections;
use super::{Context, Edit, Game, PageId, Scans, State};
use crate::chess::{Fix, Ply, Start, Tags};
use crate::decode::Reading;
use crate::error::{Error, Result};
use crate::evidence::PageScan;
use crate::header::players::Players;
use crate::header::{self, Calendar, Header};
use crate::models::Models;
use crate::notation::Language;
use crate::notation::forms::Style;
use crate::scan;
use crate::warning::WarningKind;

/// A page of a named file, read.
#[derive(Clone)]
pub struct NamedScan {
    pub file: std::path::PathBuf,
    pub index: usize,
    pub scan: Arc<PageScan>,
}

/// A page's id is its sheet and its place there.
impl Scans for Vec<Vec<NamedScan>> {
    fn scan(&self, page: &PageId) -> Result<Arc<PageScan>> {
        let found = page.content.parse().ok().and_then(|sheet: usize| self.get(sheet)?.get(page.index));
        found
            .map(|page| Arc::clone(&page.scan))
            .ok_or_else(|| Error::bug("a game names a page that it lacks"))
    }
}

pub struct Draft<'a> {
    models: &'a Models,
    pub sheets: Vec<Vec<NamedScan>>,
    pub(super) game: Game,
}

impl<'a> Draft<'a> {
    /// A game that is yet to be read. Each sheet has a page at least.
    pub fn new(
        models: &'a Models,
        sheets: Vec<Vec<NamedScan>>,
        language: Option<&Language>,
        fixes: Vec<Fix>,
    ) -> Self {
        let ids = |(sheet, pages): (usize, &Vec<NamedScan>)| {
            (0..pages.len()).map(|page| PageId::new(&sheet.to_string(), page)).collect()
        };
        let mut state = State::new(sheets.iter().enumerate().map(ids).collect());
        state.language = language.map(|language| language.code().to_owned());
        state.corrections = Corrections::of_fixes(fixes);
        Self { models, sheets, game: Game::new(state) }
    }

    /// Says where it starts and how it is written, before it is read.
    pub fn assign(&mut self, start: Start, notation: Option<Style>) -> Result<()> {
        for fix in &mut self.game.state.corrections.fixes {
            let early =
                || Error::input(format!("the fix {fix} comes before the position that the game starts from"));
            fix.ply.0 = fix.ply.0.checked_sub(start.ply(0).0).ok_or_else(early)?;
        }
        (self.game.assigned.start, self.game.assigned.notation) = (start, notation);
        Ok(())
    }

    /// Something that the user must know of its pages.
    pub fn warn(&mut self, text: String) {
        self.game.assigned.warnings.push(WarningKind::Collation.says(text));
    }

    /// Reads it, and refuses to pass off a game that the sheets do not show.
    pub fn read(&mut self) -> Result<()> {
        for pages in &self.sheets {
            if let Some(causes) =
                pages.iter().map(|page| scan::emptiness(&page.scan)).collect::<Option<Vec<_>>>()
            {
                return Err(Error::at(&pages[0].file, causes[0]));
            }
        }
        let (first, context) =
            (&self.sheets[0][0].file, Context { models: self.models, scans: &self.sheets });
        self.game.read_afresh(context).map_err(|error| error.in_file(first))?;
        if let Some(no_game) = self.game.warnings.iter().find(|warning| warning.kind == WarningKind::NoGame) {
            return Err(Error::at(first, no_game));
        }
        let empty = self.sheets.iter().flatten().filter(|page| page.scan.cells.is_empty());
        let text = |page: &NamedScan| {
            format!("no score sheet was found on page {} of {}", page.index + 1, page.file.display())
        };
        self.game.assigned.warnings.extend(empty.map(|page| WarningKind::Layout.says(text(page))));
        Ok(())
    }

    /// Matches the names on the sheets against a list.
    pub fn name_from(&mut self, players: &Players) {
        let headers =
            Vec::from_iter(self.sheets.iter().flatten().map(|page| Header::read(&page.scan, self.models)));
        self.game.assigned.fields = header::informed(
            &Vec::from_iter(&headers),
            &[players],
            &Calendar::default(),
            &self.models.spelling,
        );
    }

    /// Sets tags that overrule the sheets' own, and whether the names on them are left out.
    pub fn tag(&mut self, tags: Tags, no_names: bool) {
        (self.game.state.tags, self.game.assigned.no_names) = (tags, no_names);
    }

    /// Makes a change, and returns what it did that was not asked for.
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<String>> {
        self.game.apply(edit, Context { models: self.models, scans: &self.sheets })?;
        let unasked = self.game.warnings.iter().filter(|warning| warning.kind == WarningKind::Correction);
        Ok(unasked.map(ToString::to_string).collect())
    }

    pub fn reading(&self) -> Reading {
        self.game.shown(&self.sheets).0
    }

    pub fn next_doubt(&self) -> Option<Ply> {
        let doubts = self.game.reading.moves.iter().enumerate().filter(|(_, played)| played.doubtful);
        doubts
            .map(|(ply, _)| Ply(ply))
            .find(|&ply| self.game.state.corrections.confirmed().all(|own| own != ply))
    }
}
