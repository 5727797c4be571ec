//! The position that a game is played from. It alone writes the tags `FEN`, `SetUp` and `Variant`.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{Board, CastlingMode, Chess, Color, EnPassantMode, Position, PositionError, Rank, Square};

use super::{Ply, Tags};
use crate::error::{Error, Result};
use crate::limits;

/// The default is the usual one. It is stored as a FEN.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Start(Chess);

impl From<Chess> for Start {
    fn from(position: Chess) -> Self {
        Self(position)
    }
}

/// Positions are equal whatever their move's number, and starts are not.
impl PartialEq for Start {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.ply(0) == other.ply(0)
    }
}

impl TryFrom<String> for Start {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::from_fen(&text)
    }
}

/// Files in place of `KQkq` tell Chess960.
impl From<Start> for String {
    fn from(start: Start) -> Self {
        let mut fields = Vec::from_iter(start.fen().split(' ').map(str::to_owned));
        let rooks = start.0.castles().castling_rights();
        if start.is_chess960() && rooks.any() {
            let letter = |rook: Square| {
                if rook.rank() == Rank::First { rook.file().upper_char() } else { rook.file().char() }
            };
            fields[2] = rooks.into_iter().map(letter).collect();
        }
        fields.join(" ")
    }
}

/// Whether both sides have all their pieces at home, and in the same order.
fn is_array(board: &Board) -> bool {
    let mut mirrored = board.clone();
    mirrored.mirror();
    mirrored == *board && board.by_color(Color::White) == shakmaty::Bitboard::from(Rank::First) | Rank::Second
}

impl Start {
    /// It is of Chess960 if only that explains its castling rights, and they name files or it is a first position.
    /// Otherwise, rights to castle or to take en passant that the position cannot have are left out.
    pub fn from_fen(text: &str) -> Result<Self> {
        Self::parse(text, false)
    }

    fn parse(text: &str, is_told: bool) -> Result<Self> {
        let position = |fen: Fen| {
            let names_files = text
                .split_whitespace()
                .nth(2)
                .is_some_and(|rights| rights.contains(|c| !"KQkq-".contains(c)));
            let is_960 = (is_told || names_files || is_array(&fen.as_setup().board))
                && fen.clone().into_position::<Chess>(CastlingMode::Standard).is_err();
            let position = fen.into_position(CastlingMode::from_chess960(is_960));
            position
                .or_else(PositionError::ignore_invalid_castling_rights)
                .or_else(PositionError::ignore_invalid_ep_square)
                .ok()
        };
        match text.trim().parse().ok().and_then(position).map(Self) {
            Some(start) if start.ply(0).number() <= limits::MOVES => Ok(start),
            Some(_) => {
                Err(Error::input(format!("the FEN {text:?} is past the limit of {} moves", limits::MOVES)))
            }
            None => Err(Error::input(format!("the FEN {text:?} is not a legal position"))),
        }
    }

    /// The one that some tags give, if they do.
    pub fn of_tags(tags: &Tags) -> Result<Option<Self>> {
        let variant = tags.get("Variant").unwrap_or("").to_lowercase();
        let is_told = variant.contains("960") || variant.contains("fischer");
        tags.known("FEN").filter(|fen| *fen != "-").map(|fen| Self::parse(fen, is_told)).transpose()
    }

    pub fn put_tags(&self, tags: &mut Tags) {
        let variant = self.is_chess960().then_some(("Variant", "Chess960"));
        for (name, value) in [("FEN", &*self.fen()), ("SetUp", "1")].into_iter().chain(variant) {
            // These names and values are valid.
            let _ = tags.keep(name, value);
        }
    }

    /// Makes some tags say this start, whatever they said.
    pub fn overrule(&self, tags: &mut Tags) {
        ["FEN", "SetUp"].into_iter().for_each(|name| tags.remove(name));
        if !self.is_usual() {
            self.put_tags(tags);
        }
    }

    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_chess960(&self) -> bool {
        self.0.castles().mode().is_chess960()
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.0, EnPassantMode::Legal).to_string()
    }

    pub fn position(&self) -> &Chess {
        &self.0
    }

    /// The ply that follows so many.
    pub(crate) fn ply(&self, played: usize) -> Ply {
        Ply(Ply::of(&self.0).0 + played)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chess960_is_told_from_stale_rights_and_is_stored() {
        for (fen, is_960) in [
            ("bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1", true),
            ("1r3kr1/8/8/8/8/8/8/1R3KR1 b GBgb - 0 30", true),
            ("r4k1r/8/8/8/8/8/8/R3K2R w KQkq - 0 30", false),
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - 0 1", false),
        ] {
            let start = Start::from_fen(fen).unwrap();
            let stored: Start = serde_json::from_str(&serde_json::to_string(&start).unwrap()).unwrap();
            assert_eq!(
                (start.is_chess960(), stored.is_chess960(), stored == start),
                (is_960, is_960, true),
                "{fen}"
            );
        }
    }
}
