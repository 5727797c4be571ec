//! The position that a game is played from.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

use super::Ply;
use crate::error::{Error, Result};

/// The default is the usual one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start(Chess);

impl From<Chess> for Start {
    fn from(position: Chess) -> Self {
        Self(position)
    }
}

impl Start {
    pub fn from_fen(text: &str) -> Result<Self> {
        let position =
            text.trim().parse::<Fen>().ok().and_then(|fen| fen.into_position(CastlingMode::Standard).ok());
        position.map(Self).ok_or_else(|| Error::input("the FEN tag is not a legal position"))
    }

    pub fn position(&self) -> &Chess {
        &self.0
    }

    /// The ply that follows so many.
    pub fn ply(&self, played: usize) -> Ply {
        Ply(Ply::of(&self.0).0 + played)
    }
}
