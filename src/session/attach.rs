//! A page that a person has added to a game, wherever the sorting of the pile has put it.

use super::{Change, Session};
use crate::error::{Error, Result};
use crate::game::{Game, PageId};

fn place(game: &Game, wanted: &PageId) -> Option<(usize, usize)> {
    let mut sheets = game.state.sheets.iter().enumerate();
    sheets.find_map(|(sheet, pages)| Some((sheet, pages.iter().position(|page| page.original() == *wanted)?)))
}

impl Session {
    /// Names the game that has both pages.
    pub(super) fn attach(&self, to: &PageId, page: &PageId, copy: bool) -> Result<String> {
        if to == page {
            return Err(Error::input("This is the same photo. Take the other page."));
        }
        loop {
            let id = self.start(page)?;
            let (game, _) = self.workspace.game(&id)?;
            let at = place(&game, page).unwrap_or_default();
            let is_as_asked = |other: (usize, usize)| if copy { other.0 != at.0 } else { at.1 > other.1 };
            if place(&game, to).is_some_and(is_as_asked) {
                return Ok(id);
            }
            // A game's first page cannot be split off, so then the others are.
            let second = game.state.pages().nth(1).and_then(|second| place(&game, &second));
            let Some(split) = Some(at).filter(|at| *at != (0, 0)).or(second) else {
                let taker = self.start(to)?;
                let revision = self.workspace.game(&taker)?.0.revision;
                return self.change(&taker, revision, Change::Join { other: id, copy }).map(|_| taker);
            };
            self.change(&id, game.revision, Change::Split { page: split })?;
        }
    }
}
