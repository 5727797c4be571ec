//! Every change that the page can make to a game.

use std::collections::BTreeMap;

use imageproc::geometric_transformations::Projection;
use serde::Deserialize;

use crate::correct::Correction;
use crate::error::{Error, Result};
use crate::game::tags::Tags;
use crate::geometry::{Quad, point};
use crate::notation::Language;
use crate::page::Page;
use crate::record::Record;
use crate::workspace::{Game, Index, Shelf, State, StoredPage, Workspace};
use crate::{limits, scan};

/// Steps that can be undone.
const HISTORY: usize = 200;

/// A block of the grid, as the user has laid it over the page.
#[derive(Deserialize)]
pub struct Block {
    corners: Quad,
    rows: usize,
    /// The share of its width that lies between White's and Black's column.
    gap: f32,
}

/// A page is given by its sheet and its place on that.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    Check {
        checked: bool,
    },
    /// None has it detected.
    Language {
        code: Option<String>,
    },
    Tags {
        tags: BTreeMap<String, String>,
    },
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
    Undo,
    Redo,
    #[serde(untagged)]
    Moves(Correction),
}

impl Block {
    fn cells(&self, page: &Page) -> Result<Vec<Quad>> {
        let corners = self.corners.0.map(|corner| (corner.x, corner.y));
        let square = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        let is_near = self.corners.0.iter().all(|corner| corner.length() < 3.0 * page.size().length());
        let is_sound = is_near
            && self.corners.is_convex()
            && (1..=100).contains(&self.rows)
            && (0.0..0.8).contains(&self.gap);
        let projection = Projection::from_control_points(square, corners).filter(|_| is_sound);
        let projection = projection
            .ok_or_else(|| Error::new("A block needs four corners in order, and 1 to 100 rows."))?;
        let width = (1.0 - self.gap) / 2.0;
        let cell = |index: usize| {
            let (left, row) = ((index % 2) as f32 * (1.0 - width), (index / 2) as f32);
            Quad(
                square
                    .map(|(u, v)| projection * (left + u * width, (row + v) / self.rows as f32))
                    .map(|(x, y)| point(x, y)),
            )
        };
        Ok((0..2 * self.rows).map(|index| cell(index).rounded()).collect())
    }
}

/// Makes a page's new record and turns from its pixels and what was stored of it.
type Rereading<'a> = &'a dyn Fn(&Page, StoredPage) -> Result<(Record, u8)>;

fn no_page() -> Error {
    Error::new("The game has no such page.")
}

fn join(state: &mut State, other: State, copy: bool) -> Result<()> {
    state.tags = Tags::layered([&other.tags, &state.tags]);
    if copy {
        if state.sheets.len() + other.sheets.len() > 2 {
            return Err(Error::new("A game has two sheets at most. Split one off first."));
        }
        let own = state.corrections.clone();
        state
            .corrections
            .fixes
            .extend(other.corrections.fixes.into_iter().filter(|fix| !own.is_fixed(fix.ply)));
        state.corrections.skipped[1].clone_from(&other.corrections.skipped[0]);
        state.sheets.extend(other.sheets);
    } else {
        state.corrections.fixes.retain(|fix| fix.san.is_some());
        for pages in other.sheets {
            state.sheets.iter_mut().min_by_key(|pages| pages.len()).ok_or_else(no_page)?.extend(pages);
        }
    }
    match state.sheets.iter().all(|pages| pages.len() <= limits::SHEET_PAGES) {
        true => Ok(()),
        false => Err(Error::new(format!("A sheet has {} pages at most.", limits::SHEET_PAGES))),
    }
}

fn split(state: &mut State, (sheet, page): (usize, usize)) -> Result<()> {
    state.sheets.get_mut(sheet).filter(|pages| page < pages.len()).ok_or_else(no_page)?.truncate(page);
    if page == 0 {
        state.sheets.remove(sheet);
        state.corrections.skipped = [std::mem::take(&mut state.corrections.skipped[1 - sheet]), Vec::new()];
    }
    if state.sheets.is_empty() {
        Err(Error::new("The game's first page cannot be split off."))
    } else {
        Ok(())
    }
}

impl Edit {
    /// Changes the game's state and history. Reading it again is up to the caller.
    pub fn apply(&self, game: &mut Game, workspace: &Workspace, index: &Index) -> Result<()> {
        let mut state = game.state.clone();
        let mut reread = |(sheet, page): (usize, usize), read: Rereading| {
            let id = state.sheets.get_mut(sheet).and_then(|pages| pages.get_mut(page)).ok_or_else(no_page)?;
            let pixels = workspace.pixels(index.input_of(id), id)?;
            let (record, turns) = read(&pixels, workspace.page(id)?)?;
            *id = workspace.store_version(id, &StoredPage::new(&pixels, record, Some(turns)))?;
            state.corrections.skipped[sheet].clear();
            Ok::<(), Error>(())
        };
        match self {
            Self::Undo | Self::Redo => {
                let (from, to) = match self {
                    Self::Undo => (&mut game.undo, &mut game.redo),
                    _ => (&mut game.redo, &mut game.undo),
                };
                game.state = from.pop().ok_or_else(|| Error::new("There is no step to go to."))?;
                to.push(state);
                return Ok(());
            }
            Self::Turn { page } => reread(*page, &|pixels, old| {
                let turns = (old.turns % 4 + 1) % 4;
                Ok((scan::scan(pixels, Some(turns))?, turns))
            })?,
            Self::Grid { blocks, .. } if !(1..=8).contains(&blocks.len()) => {
                return Err(Error::new("A page has 1 to 8 blocks."));
            }
            Self::Grid { page, blocks } => reread(*page, &|pixels, old| {
                let cells =
                    blocks.iter().map(|block| block.cells(pixels)).collect::<Result<Vec<_>>>()?.concat();
                let cells = scan::read_cells(pixels, &cells)?;
                Ok((Record { cells, running: false, warnings: Vec::new(), ..old.record }, old.turns))
            })?,
            Self::Moves(correction) => {
                state.corrections.apply(correction, &game.shown(&game.pages(workspace)?))?
            }
            Self::Check { checked } => state.checked = *checked,
            Self::Language { code } => {
                state.language = code
                    .as_deref()
                    .map(Language::from_code)
                    .transpose()?
                    .map(|found| found.code().to_owned());
            }
            Self::Tags { tags } => tags.iter().try_for_each(|(name, value)| state.tags.set(name, value))?,
            Self::Pair { row } => {
                let rows: Vec<Tags> =
                    workspace.load(Shelf::Pairings, game.found.pairings.as_deref().unwrap_or(""))?;
                let new = rows.get(*row).ok_or_else(|| Error::new("The pairings have no such row."))?;
                // What only the earlier row had must not stay with the new players.
                let shown = game.tagged().tags;
                let is_shown =
                    |row: &&Tags| ["White", "Black"].iter().all(|side| row.get(side) == shown.get(side));
                let old = rows.iter().find(is_shown).into_iter().flat_map(Tags::iter);
                old.filter(|(name, value)| shown.get(name) == Some(value))
                    .try_for_each(|(name, _)| state.tags.set(name, ""))?;
                state.tags.overlay(new);
            }
            Self::Join { other, copy } => {
                let mut other = workspace.game(other)?;
                if other.state.pages().any(|page| state.pages().any(|own| own == page)) {
                    return Err(Error::new("The two games share a page."));
                } else if other.state.checked {
                    other.state.corrections.confirm(&other.reading);
                }
                if state.checked {
                    state.corrections.confirm(&game.reading);
                }
                join(&mut state, other.state, *copy)?;
            }
            Self::Split { page } => split(&mut state, *page)?,
        }
        state.checked &= state.is_read_like(&game.state);
        if state != game.state {
            game.undo.drain(..game.undo.len().saturating_sub(HISTORY));
            game.undo.push(std::mem::replace(&mut game.state, state));
            game.redo.clear();
        }
        Ok(())
    }
}
