//! Stage five: a game with its tags and comments, and how it is written out.

mod fix;
mod pgn;
mod ply;
pub mod tags;

use shakmaty::san::SanPlus;

pub use fix::Fix;
pub(crate) use ply::Ply;
pub use ply::Side;
use tags::Tags;

/// The signs that comment on a move, in the order of their NAG numbers from 1.
pub const SIGNS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

pub fn nag_of(sign: &str) -> Option<u8> {
    SIGNS.iter().zip(1..).find(|(known, _)| **known == sign).map(|(_, nag)| nag)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Move(Ply, SanPlus),
    Nag(u8),
    Comment(String),
    /// The start and the end of a variation.
    Open,
    Close,
}

/// The result is the tag of that name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Game {
    pub tags: Tags,
    pub items: Vec<Item>,
}
