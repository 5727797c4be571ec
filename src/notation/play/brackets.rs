//! What stands in brackets.

use shakmaty::Chess;

use super::Player;
use crate::chess::Side;
use crate::error::Result;
use crate::limits;
use crate::notation::pgn::{Item, nag_of};
use crate::notation::record::at;
use crate::notation::tokens::{Kind, Token, closing, text_of};

impl Player<'_, '_, '_> {
    /// A variation, or else a remark.
    pub(super) fn bracket(&mut self, open: &Token) -> Result<()> {
        if self.ply().side() == Side::Black {
            self.check_prose()?;
        }
        let end = closing(self.rest);
        // A bracket that is left open, as in a sad face, holds the rest of the text.
        let result = || self.rest.iter().position(|token| matches!(token.kind, Kind::Result(_)));
        let length = end.or_else(result).unwrap_or(self.rest.len());
        let inside = &self.rest[..length];
        let has_moves = inside.iter().any(|token| token.is_move() || token.is_null_move());
        if end.is_none() && has_moves {
            return Err(at(open, format!("the {} is not closed", open.text)));
        }
        self.rest = &self.rest[length + usize::from(end.is_some())..];
        let first = inside
            .iter()
            .find(|token| token.kind == Kind::Word && token.text.contains(|c| !"!?=".contains(c)));
        let is_play = |before: &Chess| match inside.iter().any(Token::is_prose) {
            true => first.is_some_and(|first| first.is_move() && self.spells_a_move(first, before)),
            false => has_moves,
        };
        match self.before.clone().filter(is_play) {
            Some(_) if self.depth == limits::VARIATIONS => {
                let cause = format!("variations are nested deeper than the limit of {}", limits::VARIATIONS);
                self.record.errors.push(at(open, cause));
                self.record.comment(text_of(inside));
            }
            Some(before) => {
                self.keep_prose();
                let (start, played) = (self.record.game.items.len(), self.record.played);
                self.record.game.items.push(Item::Open);
                Player::new(self.record, inside, before, self.depth + 1).run();
                // PGN has no variation without a move.
                match self.record.played > played {
                    true => self.record.game.items.push(Item::Close),
                    false => drop(self.record.game.items.remove(start)),
                }
            }
            None if inside.iter().any(|token| token.text.contains(char::is_alphabetic)) => {
                self.keep_prose();
                self.record.comment(text_of(inside));
            }
            None => self.record.game.items.extend(inside.iter().filter_map(|token| match token.kind {
                Kind::Nag(nag) => Some(Item::Nag(nag)),
                _ => nag_of(token.text).map(Item::Nag),
            })),
        }
        Ok(())
    }
}
