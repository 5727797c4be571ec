//! Carries out a change, with all that it means for other games: each page stays in exactly one.

use serde::Deserialize;

use super::{Reply, Session, changed_elsewhere, publish};
use crate::error::{Error, Result};
use crate::game::{Block, Edit, Game, PageId, Part, State};
use crate::image::Page;
use crate::workspace::{self, Catalog, Lock, StoredPage, Version};

const MOST_BLOCKS: usize = 8;

/// A page is given by its sheet and its place on that.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Change {
    /// Takes the tags of a row of the pairings.
    Pair {
        row: usize,
    },
    /// A quarter turn clockwise.
    Turn {
        page: (usize, usize),
    },
    Grid {
        page: (usize, usize),
        blocks: Vec<Block>,
    },
    /// Takes another game's pages, as the other player's `copy` or else as the next pages.
    Join {
        other: String,
        copy: bool,
    },
    /// Gives this page and the rest of its sheet a game of their own.
    Split {
        page: (usize, usize),
    },
    /// Takes out one page, or else the whole game.
    Remove {
        page: Option<(usize, usize)>,
    },
    #[serde(untagged)]
    Edit(Edit),
}

/// A game to store, and the version that it replaces.
struct Write {
    id: String,
    game: Game,
    version: Version,
}

impl Session {
    pub(super) fn change(&self, id: &str, revision: u64, change: Change) -> Result<Reply> {
        let (lock, mut catalog) = (self.workspace.store().lock()?, self.catalog()?);
        let (before, version) = self.listed(id, &catalog)?;
        if before.revision != revision {
            return Err(changed_elsewhere());
        }
        let (is_split, is_of_moves) = (
            matches!(change, Change::Split { .. } | Change::Remove { .. }),
            matches!(change, Change::Edit(Edit::Moves(_))),
        );
        let leaving: Vec<PageId> = match change {
            Change::Remove { page: Some(page) } => before.pages_from(page)?[..1].to_vec(),
            Change::Remove { page: None } => before.state.pages().collect(),
            _ => Vec::new(),
        };
        let is_gone = leaving.len() == before.state.pages().count();
        let game = self.changed(before.clone(), change, &catalog)?;
        let is_arranged = !game.state.pages().eq(before.state.pages());
        // A game gives up a page before another takes it, so a kill in between hides nobody's work.
        let mut writes = if is_arranged { self.donors(id, &game.state, &catalog)? } else { Vec::new() };
        let frees = before.state.pages().any(|page| !game.state.has(&page));
        let freed = frees.then(|| self.freed(id, before, &game.state, is_split, &catalog)).transpose()?;
        // An undo brings a removed page back.
        let stays = catalog.removed().iter().filter(|page| !game.state.has(page));
        let removed = stays.cloned().chain(leaving).collect();
        writes.push(Write { id: id.to_owned(), game, version });
        writes.extend(freed);
        self.store(writes, is_arranged, &catalog, &lock)?;
        if removed != *catalog.removed() {
            self.workspace.put_removed(&removed, &lock)?;
        }
        // The report is long, and a move's correction changes nothing in it but a count.
        if is_of_moves && !catalog.is_large() {
            catalog.refresh().and_then(|()| catalog.write_pgn())?;
        } else {
            publish(&mut catalog, &lock)?;
        }
        if is_gone { Ok(Reply::Changes(catalog.changes)) } else { self.view(id, &catalog) }
    }

    fn store(&self, writes: Vec<Write>, is_arranged: bool, catalog: &Catalog, lock: &Lock) -> Result<()> {
        let now = || (self.clock)().max(1 + catalog.stored().map(|game| game.arranged).max().unwrap_or(0));
        let now = is_arranged.then(now);
        for Write { id, mut game, version } in writes {
            (game.touched, game.revision) = (true, game.revision + 1);
            if let Some(now) = now {
                game.arranged = now;
                game.assigned.warnings.clear();
            }
            self.workspace.put_game(&id, Some(&game), &version, lock)?;
        }
        Ok(())
    }

    fn changed(&self, mut game: Game, change: Change, catalog: &Catalog) -> Result<Game> {
        let (context, models) = (self.workspace.context(), self.workspace.models);
        let rescan = |(sheet, page): (usize, usize),
                      read: &dyn Fn(&Page, StoredPage) -> Result<StoredPage>| {
            game.pages_from((sheet, page))?;
            let id = &game.state.sheets[sheet][page];
            let pixels = self.workspace.pixels(catalog.input_of(id), id)?;
            self.workspace.put_version(id, &read(&pixels, self.workspace.page(id)?)?).map(Edit::Rescan)
        };
        let edit = match change {
            Change::Edit(edit) => edit,
            Change::Pair { row } => {
                let rows = self.workspace.pairings(game.assigned.pairings.as_deref().unwrap_or(""))?;
                Edit::Pair { rows: rows.unwrap_or_default(), row }
            }
            Change::Turn { page } => rescan(page, &|pixels, old| {
                let turns = (old.turns % 4 + 1) % 4;
                old.turned(models, pixels, Some(turns))
            })?,
            Change::Grid { blocks, .. } if !(1..=MOST_BLOCKS).contains(&blocks.len()) => {
                return Err(Error::input(format!("A page has 1 to {MOST_BLOCKS} blocks.")));
            }
            Change::Grid { page, blocks } => rescan(page, &|pixels, old| {
                let cells =
                    blocks.iter().map(|block| block.cells(pixels.size())).collect::<Result<Vec<_>>>()?;
                old.with_cells(models, pixels, &cells.concat())
            })?,
            Change::Join { other, copy } => {
                return game.join(self.listed(&other, catalog)?.0, copy, context).map(|()| game);
            }
            Change::Remove { page: Some(page) } if game.state.pages().count() > 1 => {
                let leaving = game.pages_from(page)?.remove(0);
                return self.keep_only(&mut game, |page| *page != leaving).map(|()| game);
            }
            Change::Remove { .. } => return Ok(game),
            Change::Split { page } => {
                let leaving = game.pages_from(page)?;
                if leaving.len() == game.state.pages().count() {
                    return Err(Error::input("The game's first page cannot be split off."));
                }
                return self.keep_only(&mut game, |page| !leaving.contains(page)).map(|()| game);
            }
        };
        self.foresight.edited(game, &edit, context)
    }

    fn keep_only(&self, game: &mut Game, has: impl Fn(&PageId) -> bool) -> Result<()> {
        let part = game.part(has, true, &[], self.workspace.context())?;
        game.become_part(part, self.workspace.context())
    }

    /// The other games that lose only some of their pages to `taker`, without those pages.
    fn donors(&self, id: &str, taker: &State, catalog: &Catalog) -> Result<Vec<Write>> {
        let mut writes = Vec::new();
        let taken = Vec::from_iter(taker.pages());
        for row in catalog.games() {
            let is_taken = |page: &PageId| taken.contains(page);
            if row.pages().any(is_taken) && !row.pages().all(is_taken) && row.id != id {
                let (mut game, version) = self.workspace.game(&row.id)?;
                self.keep_only(&mut game, |page| !taker.has(page))?;
                writes.push(Write { id: row.id.clone(), game, version });
            }
        }
        Ok(writes)
    }

    /// The game of the pages that `before` had and `rest` lacks. If they have been one before, it is that
    /// one: as it was for an undo or a redo, and with what was corrected since for a split.
    fn freed(
        &self,
        id: &str,
        mut before: Game,
        rest: &State,
        is_split: bool,
        catalog: &Catalog,
    ) -> Result<Write> {
        let pages: Vec<PageId> = before.state.pages().filter(|page| !rest.has(page)).collect();
        let is_same = |row: &&workspace::Summary| {
            row.pages().count() == pages.len() && row.pages().all(|page| pages.contains(page))
        };
        let earlier = catalog
            .stored()
            .filter(|row| row.id != id)
            .filter(is_same)
            .max_by_key(|row| (row.arranged, row.touched, &row.id));
        let earlier = earlier.map(|row| {
            self.workspace.game(&row.id).map(|(game, version)| Write { id: row.id.clone(), game, version })
        });
        let (context, earlier) = (self.workspace.context(), earlier.transpose()?);
        let known = earlier
            .as_ref()
            .map(|Write { game, .. }| Part { state: game.state.clone(), assigned: game.assigned.clone() });
        let part = before.part(|page| pages.contains(page), false, known.as_slice(), context)?;
        let mut write = match earlier {
            Some(earlier) if !is_split => return Ok(earlier),
            Some(earlier) => earlier,
            None => self.new_game(part.0.clone(), catalog),
        };
        write.game.become_part(part, context).map(|()| write)
    }

    fn new_game(&self, state: State, catalog: &Catalog) -> Write {
        let id = Game::name(&state.sheets, |id| catalog.get(id).is_some() || catalog.is_unreadable(id));
        let assigned = workspace::assigned(catalog, state.sheets.iter().flatten());
        Write { id, game: Game { assigned, ..Game::new(state) }, version: Version::default() }
    }

    /// The name of a page's game, which is made if it has none.
    pub(super) fn start(&self, page: &PageId) -> Result<String> {
        let (lock, mut catalog) = (self.workspace.store().lock()?, self.catalog()?);
        if let Some(known) = catalog.games().iter().find(|game| game.pages().any(|own| own == page)) {
            return Ok(known.id.clone());
        }
        if catalog.removed().contains(page) {
            return Err(Error::input("This page was removed. Restore it first."));
        }
        let mut write = self.new_game(State::new(vec![vec![page.clone()]]), &catalog);
        write.game.read_afresh(self.workspace.context())?;
        // It must count before any game that is stored with this page and not listed.
        let (id, is_contested) =
            (write.id.clone(), catalog.stored().any(|game| game.pages().any(|own| own == page)));
        self.store(vec![write], is_contested, &catalog, &lock)?;
        publish(&mut catalog, &lock).map(|()| id)
    }
}
