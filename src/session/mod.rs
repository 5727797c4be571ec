//! All that the review page can ask. A change is stored before it is answered. It is in `games.pgn` by
//! then too, unless the workspace is large; there the shell has [`Session::flush`] write that.

mod attach;
mod edits;
mod foresight;
mod list;
mod removal;
#[cfg(test)]
mod tests;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

pub use edits::Change;
use foresight::Foresight;
use list::{Found, Listing, Query};
use view::GameView;

use crate::chess::{Ply, Tags};
use crate::error::{Error, ErrorKind, Result, guarded};
use crate::game::{Correction, Edit, Game, PageId};
use crate::workspace::{Catalog, Lock, Version, Workspace};

/// Pixels along the longer side of a page in the browser.
const PICTURE: f32 = 2400.0;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    List(Query),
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
    /// Changes nothing, and makes the change that plays this move quick.
    Foresee {
        id: String,
        ply: Ply,
        san: String,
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
    /// Gives the game that has the page `to` another page: the other player's `copy`, or else the next one.
    Attach {
        to: PageId,
        page: PageId,
        copy: bool,
    },
    /// What became of these files, which are given by their content.
    Found {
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
    Found(Found),
    Pairings(Vec<Tags>),
    Jpeg(Vec<u8>),
    Pgn(String),
}

pub struct Session {
    workspace: Workspace,
    catalog: Mutex<Catalog>,
    foresight: Foresight,
    /// The count of changes at the last flush.
    flushed: Mutex<Option<u64>>,
    /// Milliseconds since 1970. They order joins that were made in different workspaces.
    clock: fn() -> u64,
}

impl Session {
    pub fn new(workspace: Workspace, clock: fn() -> u64) -> Result<Self> {
        let mut catalog = Catalog::new(&workspace)?;
        // A run that was killed may have stored a game, and not yet the PGN.
        publish(&mut catalog, &workspace.store().lock()?)?;
        let (catalog, foresight) = (Mutex::new(catalog), Foresight::new());
        Ok(Self { workspace, catalog, foresight, flushed: Mutex::default(), clock })
    }

    /// Writes what a large workspace has put off. Changes go on meanwhile.
    pub fn flush(&self) -> Result<()> {
        let (mut flushed, catalog) =
            (self.flushed.lock().unwrap_or_else(PoisonError::into_inner), self.catalog()?);
        if catalog.is_large() && *flushed != Some(catalog.changes) {
            let now = catalog.clone();
            drop(catalog);
            now.prepare_search();
            now.write_all()?;
            *flushed = Some(now.changes);
        }
        Ok(())
    }

    pub fn handle(&self, call: Call) -> Result<Reply> {
        guarded(|| {
            Ok(match call {
                Call::List(query) => Reply::List(list::list(&self.workspace, &*self.catalog()?, &query)?),
                Call::Changes => Reply::Changes(self.catalog()?.changes),
                Call::Remove { page, removed } => self.mark(&page.original(), removed)?,
                Call::Game { id } => self.open(&id)?,
                Call::Change { id, revision, change } => self.change(&id, revision, change)?,
                Call::Foresee { id, ply, san } => {
                    let (game, _) = self.listed(&id, &*self.catalog()?)?;
                    let play = Correction::Play { ply, text: san, typed: false, inserted: false };
                    self.foresight.edited(game, &Edit::Moves(play), self.workspace.context())?;
                    Reply::Id(id)
                }
                Call::Start { page } => Reply::Id(self.start(&page.original())?),
                Call::Attach { to, page, copy } => {
                    Reply::Id(self.attach(&to.original(), &page.original(), copy)?)
                }
                Call::Found { contents } => Reply::Found(list::found(&*self.catalog()?, &contents)),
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

    /// What a shell needs to know of the catalog.
    pub fn look<T>(&self, at: impl FnOnce(&Catalog) -> T) -> Result<T> {
        self.catalog().map(|catalog| at(&catalog))
    }

    fn catalog(&self) -> Result<MutexGuard<'_, Catalog>> {
        let mut catalog = self.catalog.lock().unwrap_or_else(PoisonError::into_inner);
        catalog.refresh().map(|()| catalog)
    }

    /// A game that counts, and is not just kept inside another.
    fn listed(&self, id: &str, catalog: &Catalog) -> Result<(Game, Version)> {
        if !catalog.is_listed(id) {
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
            publish(&mut catalog, &lock)?;
        }
        Ok(Reply::Game(Box::new(view::game(id, &game, &self.workspace, &catalog))))
    }

    fn view(&self, id: &str, catalog: &Catalog) -> Result<Reply> {
        let (game, _) = self.listed(id, catalog)?;
        Ok(Reply::Game(Box::new(view::game(id, &game, &self.workspace, catalog))))
    }
}

/// Takes in a change, and brings the files of all games up to date if that is quick.
fn publish(catalog: &mut Catalog, _: &Lock) -> Result<()> {
    catalog.refresh()?;
    if catalog.is_large() { Ok(()) } else { catalog.write_all().map(drop) }
}

fn changed_elsewhere() -> Error {
    Error::new(ErrorKind::Conflict, "The game was changed elsewhere. This is how it stands now.")
}
