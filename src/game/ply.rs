//! A move's place in a game.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Which player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

/// One side's move, counted from 0 for White's first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ply(pub usize);

impl Ply {
    pub fn number(self) -> usize {
        self.0 / 2 + 1
    }

    pub fn side(self) -> Side {
        if self.0.is_multiple_of(2) { Side::White } else { Side::Black }
    }

    /// As it stands before a move: `12.` or `12...`.
    pub fn dotted(self) -> String {
        format!("{}{}", self.number(), if self.side() == Side::White { "." } else { "..." })
    }
}

/// As `--fix` takes it: `12w` or `12b`.
impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number(), if self.side() == Side::White { 'w' } else { 'b' })
    }
}
