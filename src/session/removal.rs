//! Pages that are taken out, and brought back. Their files and their corrections stay.

use super::{Change, Reply, Session, publish};
use crate::error::{Error, Result};
use crate::game::{Edit, PageId};

impl Session {
    /// The game that a page was removed from by its last change, and that game's revision.
    fn left_by(&self, page: &PageId) -> Result<Option<(String, u64)>> {
        let catalog = self.catalog()?;
        for row in catalog.games().into_iter().filter(|row| row.arranged > 0) {
            let (game, _) = self.workspace.game(&row.id)?;
            if game.undo.last().is_some_and(|state| state.has(page)) {
                return Ok(Some((row.id.clone(), game.revision)));
            }
        }
        Ok(None)
    }

    /// A page goes back into the game that it left, unless that has changed since. Then it has its own.
    pub(super) fn mark(&self, page: &PageId, is_removed: bool) -> Result<Reply> {
        let is_restored = !is_removed && self.catalog()?.removed().contains(page);
        if let Some((id, revision)) = is_restored.then(|| self.left_by(page)).transpose()?.flatten() {
            return self.change(&id, revision, Change::Edit(Edit::Undo));
        }
        let (lock, mut catalog) = (self.workspace.store().lock()?, self.catalog()?);
        let game = catalog.with_removed().into_iter().find(|game| game.pages().any(|own| own == page));
        let mut removed = catalog.removed().clone();
        match game {
            Some(_) if is_removed => return Err(Error::input("This page is in a game. Remove it there.")),
            None if is_removed => drop(removed.insert(page.clone())),
            _ => removed
                .retain(|own| own != page && game.is_none_or(|game| game.pages().all(|other| other != own))),
        }
        self.workspace.put_removed(&removed, &lock)?;
        publish(&mut catalog, &lock).map(|()| Reply::Changes(catalog.changes))
    }
}
