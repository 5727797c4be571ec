//! The position that a game is played from.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, PositionError};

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
    /// Rights to castle or to take en passant that the position cannot have are left out.
    pub fn from_fen(text: &str) -> Result<Self> {
        let position = |fen: Fen| {
            let position = fen.into_position(CastlingMode::Standard);
            position
                .or_else(PositionError::ignore_invalid_castling_rights)
                .or_else(PositionError::ignore_invalid_ep_square)
                .ok()
        };
        let position = text.trim().parse().ok().and_then(position);
        position.map(Self).ok_or_else(|| Error::input(format!("the FEN {text:?} is not a legal position")))
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.0, EnPassantMode::Legal).to_string()
    }

    pub fn position(&self) -> &Chess {
        &self.0
    }

    /// The ply that follows so many.
    pub fn ply(&self, played: usize) -> Ply {
        Ply(Ply::of(&self.0).0 + played)
    }
}
