//! Works out a move's correction while the user is still looking at the ink.

use std::sync::{Arc, OnceLock};

use crate::error::{ErrorKind, Result};
use crate::game::{Context, Correction, Edit, Game};
use crate::models::memo::Memo;

/// What the latest moves have made of their games. One that is being worked out is waited for.
pub struct Foresight(Memo<Arc<OnceLock<Result<Game>>>>);

impl Foresight {
    pub fn new() -> Self {
        Self(Memo::new(32))
    }

    /// The game after an edit. Nothing is stored.
    pub fn edited(&self, mut game: Game, edit: &Edit, context: Context) -> Result<Game> {
        let key = match edit {
            Edit::Moves(Correction::Play { ply, text, typed, inserted: false }) => {
                let san = Correction::meant(*ply, text, *typed, &game.reading)?;
                serde_json::to_vec(&game).ok().map(|game| (game, ply.0, san))
            }
            _ => None,
        };
        let slot = key.map(|key| self.0.get(key, Arc::default)).unwrap_or_default();
        match slot.get() {
            // A file that could not be read may be there now.
            Some(Err(error)) if error.kind() != ErrorKind::BadInput => {
                game.apply(edit, context).map(|()| game)
            }
            _ => slot.get_or_init(|| game.apply(edit, context).map(|()| game)).clone(),
        }
    }
}
