//! All that the review page can ask. A change is stored, and in `games.pgn`, before it is answered.

mod edits;
mod removal;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

pub use edits::Change;
use view::{GameView, Listing};

use crate::chess::Tags;
use crate::error::{Error, ErrorKind, Result, guarded};
use crate::game::{Game, PageId};
use crate::workspace::{Catalog, Input, Version, Workspace};

/// Pixels along the longer side of a page in the browser.
const PICTURE: f32 = 2400.0;

pub enum Call {
    List,
    /// A number that grows whenever the list may have changed.
    Changes,
    Game {
        id: String,
    },
    /// `revision` is the one that the user was looking at.
    Change {
        id: String,
        revision: u64,
        change: Change,
    },
    /// Makes a game of a page that has none.
    Start {
        page: PageId,
    },
    /// Takes out a page that has no game, or brings back one that was removed, with its game.
    Remove {
        page: PageId,
        removed: bool,
    },
    /// The games that have a page of these files, which are given by their content.
    GamesOf {
        contents: Vec<String>,
    },
    Pairings {
        name: String,
    },
    Picture {
        page: PageId,
    },
    Pgn,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    List(Listing),
    Game(Box<GameView>),
    Changes(u64),
    Id(String),
    Ids(Vec<String>),
    Pairings(Vec<Tags>),
    Jpeg(Vec<u8>),
    Pgn(String),
}

pub struct Session {
    workspace: Workspace,
    catalog: Mutex<Catalog>,
    /// Milliseconds since 1970. They order joins that were made in different workspaces.
    clock: fn() -> u64,
}

impl Session {
    pub fn new(workspace: Workspace, clock: fn() -> u64) -> Result<Self> {
        let mut catalog = Catalog::new(&workspace)?;
        // A run that was killed may have stored a game, and not yet the PGN.
        catalog.publish(&workspace.store().lock()?)?;
        Ok(Self { workspace, catalog: Mutex::new(catalog), clock })
    }

    pub fn handle(&self, call: Call) -> Result<Reply> {
        guarded(|| {
            Ok(match call {
                Call::List => Reply::List(view::list(&self.workspace, &*self.catalog()?)?),
                Call::Changes => Reply::Changes(self.catalog()?.changes),
                Call::Remove { page, removed } => self.mark(&page.original(), removed)?,
                Call::Game { id } => self.open(&id)?,
                Call::Change { id, revision, change } => self.change(&id, revision, change)?,
                Call::Start { page } => Reply::Id(self.start(&page.original())?),
                Call::GamesOf { contents } => {
                    let catalog = self.catalog()?;
                    let games = catalog.games().into_iter();
                    let games =
                        games.filter(|game| game.pages().any(|page| contents.contains(&page.content)));
                    Reply::Ids(games.map(|game| game.id.clone()).collect())
                }
                Call::Pairings { name } => {
                    Reply::Pairings(self.workspace.pairings(&name)?.unwrap_or_default())
                }
                Call::Picture { page } => {
                    let input = self.catalog()?.input_of(&page).cloned();
                    Reply::Jpeg(self.workspace.pixels(input.as_ref(), &page)?.jpeg(PICTURE)?)
                }
                Call::Pgn => Reply::Pgn(self.catalog()?.pgn()),
            })
        })
    }

    /// The inputs whose pages are all accounted for: in a game, removed, or skipped with a cause.
    pub fn read_inputs(&self) -> Result<Vec<Input>> {
        let catalog = self.catalog()?;
        let games = catalog.games();
        let known: HashSet<_> = games.iter().flat_map(|game| game.pages()).chain(catalog.removed()).collect();
        let is_read = |input: &&Input| {
            input.page_ids().zip(&input.pages).all(|(page, skip)| skip.is_some() || known.contains(&page))
        };
        Ok(catalog.inputs().iter().filter(is_read).cloned().collect())
    }

    fn catalog(&self) -> Result<MutexGuard<'_, Catalog>> {
        let mut catalog = self.catalog.lock().unwrap_or_else(PoisonError::into_inner);
        catalog.refresh().map(|()| catalog)
    }

    /// A game that counts, and is not just kept inside another.
    fn listed(&self, id: &str, catalog: &Catalog) -> Result<(Game, Version)> {
        if catalog.games().iter().all(|game| game.id != id) {
            return Err(Error::input(
                "This game is now part of another, or was removed or set aside. Choose one in the list.",
            ));
        }
        let (mut game, version) = self.workspace.game(id)?;
        // A damaged page is read again here. One that cannot be is named in the view.
        let _ = game.catch_up(self.workspace.context());
        Ok((game, version))
    }

    /// A game whose doubtful names have been matched against those that were confirmed since it was read.
    fn open(&self, id: &str) -> Result<Reply> {
        let (lock, mut catalog) = (self.workspace.store().lock()?, self.catalog()?);
        let (mut game, version) = self.listed(id, &catalog)?;
        if self.workspace.recognise(&mut game, &catalog) {
            self.workspace.put_game(id, Some(&game), &version, &lock)?;
            catalog.publish(&lock)?;
        }
        Ok(Reply::Game(Box::new(view::game(id, &game, &self.workspace, &catalog))))
    }

    fn view(&self, id: &str, catalog: &Catalog) -> Result<Reply> {
        let (game, _) = self.listed(id, catalog)?;
        Ok(Reply::Game(Box::new(view::game(id, &game, &self.workspace, catalog))))
    }
}

fn changed_elsewhere() -> Error {
    Error::new(ErrorKind::Conflict, "The game was changed elsewhere. This is how it stands now.")
}
