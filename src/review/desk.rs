//! The workspace as the page uses it. A change is on disk, and in `games.pgn`, before it is answered.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

use super::edit::Edit;
use super::view;
use crate::batch::{self, Options};
use crate::error::{Error, InFile, Result};
use crate::game::tags::Tags;
use crate::page::Document;
use crate::workspace::{Found, Game, Index, PageId, Shelf, Workspace};

/// Pixels along the longer side of a page in the browser.
const PICTURE: f32 = 2400.0;

pub struct Desk {
    workspace: Workspace,
    index: Mutex<Index>,
}

impl Desk {
    pub fn new(workspace: Workspace) -> Result<Self> {
        let mut index = Index::new(&workspace)?;
        // A run that was killed may have stored a game, and not yet the PGN.
        let _lock = workspace.lock()?;
        index.publish()?;
        Ok(Self { index: Mutex::new(index), workspace })
    }

    fn index(&self) -> Result<MutexGuard<'_, Index>> {
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        index.refresh().map(|()| index)
    }

    pub fn list(&self) -> Result<Value> {
        Ok(view::list(&self.workspace, &*self.index()?))
    }

    pub fn pgn(&self) -> Result<String> {
        Ok(self.index()?.games().iter().map(|game| game.pgn.as_str()).collect())
    }

    pub fn game(&self, id: &str) -> Result<Value> {
        let index = self.index()?;
        let game = self.current(&index, id)?;
        Ok(view::game(id, &game, &game.pages(&self.workspace)?, &index))
    }

    fn current(&self, index: &Index, id: &str) -> Result<Game> {
        match index.games().iter().any(|game| game.id == id) {
            true => self.workspace.game(id),
            false => Err(Error::new("This game is now part of another. Choose it in the list.")),
        }
    }

    pub fn pairings(&self, name: &str) -> Result<Vec<Tags>> {
        self.workspace.load(Shelf::Pairings, name)
    }

    pub fn picture(&self, page: &PageId) -> Result<Vec<u8>> {
        let input = self.index()?.input_of(page).cloned();
        self.workspace.pixels(input.as_ref(), page)?.jpeg(PICTURE)
    }

    pub fn keep(&self, name: &str, bytes: Vec<u8>) -> Result<PathBuf> {
        let document = Document::from_bytes(bytes).in_file(Path::new(name))?;
        self.workspace.keep_upload(name, document.bytes())
    }

    /// Reads files into the workspace, and names the games that they are in.
    pub fn read(&self, files: Vec<PathBuf>) -> Result<Vec<String>> {
        let options = Options { inputs: files, ..Options::default() };
        // A batch's threads wait for the lock, and an edit that holds it needs threads to decode.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::new)?;
        pool.install(|| batch::run(&self.workspace, &options, &|_| ()))?;
        let index = self.index()?;
        let new = index
            .inputs()
            .iter()
            .filter(|input| options.inputs.contains(&input.location.resolved(&self.workspace)));
        let new: Vec<&String> = new.map(|input| &input.content).collect();
        let games =
            index.games().into_iter().filter(|game| game.pages().any(|page| new.contains(&&page.content)));
        Ok(games.map(|game| game.id.clone()).collect())
    }

    /// Gives pages a game of their own, unless they have one, and returns its name.
    fn house(&self, index: &mut Index, sheets: Vec<Vec<PageId>>, found: &Found) -> Result<String> {
        let mut game = Game::new(sheets);
        if let Some(known) =
            index.stored().find(|known| known.touched && known.pages().cloned().eq(game.state.pages()))
        {
            return Ok(known.id.clone());
        }
        let id = Game::name(&game.state.sheets, |id| index.get(id).is_some());
        game.found =
            Found { language: found.language.clone(), pairings: found.pairings.clone(), ..Found::default() };
        if let Some(input) = index.input_of(&game.state.sheets[0][0]) {
            game.found.tags = input.settings.shared_tags.clone();
        }
        game.touched = true;
        game.read(&game.pages(&self.workspace)?, false)?;
        index.store(&id, &game).map(|()| id)
    }

    /// Makes a game of a page in which no moves were found.
    pub fn start(&self, page: &PageId) -> Result<String> {
        let _lock = self.workspace.lock()?;
        let mut index = self.index()?;
        let id = self.house(&mut index, vec![vec![page.original()]], &Found::default())?;
        index.publish().map(|_| id)
    }

    /// The changed game, or none if the user had not seen its latest revision.
    pub fn edit(&self, id: &str, revision: u64, edit: &Edit) -> Result<Option<Value>> {
        let _lock = self.workspace.lock()?;
        let mut index = self.index()?;
        let mut game = self.current(&index, id)?;
        if game.revision != revision {
            return Ok(None);
        }
        let before = game.state.clone();
        edit.apply(&mut game, &self.workspace, &index)?;
        let pages = game.pages(&self.workspace)?;
        if !game.state.is_read_like(&before) {
            game.read(
                &pages,
                (&game.state.sheets, &game.state.language) == (&before.sheets, &before.language),
            )?;
        }
        if !game.state.pages().eq(before.pages()) {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
            game.arranged = now.max(1 + index.stored().map(|other| other.arranged).max().unwrap_or(0));
            game.found.warnings.clear();
            let has_left = |page: &PageId| game.state.pages().all(|kept| kept != page.original());
            let left = before
                .sheets
                .iter()
                .map(|pages| pages.iter().filter(|page| has_left(page)).cloned().collect());
            let left: Vec<Vec<PageId>> = left.filter(|pages: &Vec<_>| !pages.is_empty()).collect();
            if !left.is_empty() {
                self.house(&mut index, left, &game.found)?;
            }
        }
        (game.touched, game.revision) = (true, game.revision + 1);
        index.store(id, &game)?;
        // The report is long, and a move's correction changes nothing in it but a count.
        if matches!(edit, Edit::Moves(_)) {
            index.write_pgn()?;
        } else {
            index.publish()?;
        }
        Ok(Some(view::game(id, &game, &pages, &index)))
    }
}
