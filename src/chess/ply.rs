//! A move's place in a game.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use crate::error::Error;
use crate::limits;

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
    /// The one that is to be played.
    pub fn of(position: &Chess) -> Self {
        Self(2 * (position.fullmoves().get() as usize - 1) + usize::from(position.turn().is_black()))
    }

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

impl FromStr for Ply {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        let number =
            text.strip_suffix(['w', 'b']).ok_or_else(|| Error::input("w or b must follow the number"))?;
        let number = number.parse::<usize>().ok().filter(|number| (1..=limits::MOVES + 1).contains(number));
        let number =
            number.ok_or_else(|| Error::input(format!("the number must be from 1 to {}", limits::MOVES)))?;
        Ok(Self(2 * (number - 1) + usize::from(text.ends_with('b'))))
    }
}

/// As `--fix` takes it: `12w` or `12b`.
impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number(), if self.side() == Side::White { 'w' } else { 'b' })
    }
}
