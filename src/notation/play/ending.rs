//! The result, and all else that follows the last move.

use shakmaty::Position;

use super::{Player, is_bare};
use crate::chess::{Outcome, Side};
use crate::error::Result;
use crate::notation::prose;
use crate::notation::record::at;
use crate::notation::tokens::{Kind, Token};

/// Whether a numbered move stands among the tokens.
fn has_numbered_move(tokens: &[&Token]) -> bool {
    tokens.windows(2).any(|pair| matches!(pair[0].kind, Kind::Number(_) | Kind::Dots) && pair[1].is_move())
}

impl Player<'_, '_, '_> {
    /// Whether the game's last word is a score that PGN cannot hold. `0-0` may also be castling.
    pub(super) fn is_irregular_result(&mut self, token: &Token) -> bool {
        let is_last =
            self.rest.iter().all(|next| next.kind != Kind::Word && !matches!(next.kind, Kind::Result(_)));
        if self.depth > 0 || self.is_due || !is_last || !Outcome::is_irregular(token.text) {
            return false;
        }
        let lacks_number = self.ply().side() == Side::White && self.number.is_some();
        let is_stated = self.record.stated().is_some_and(Outcome::is_irregular);
        let is_result = lacks_number || is_stated || !self.spells_a_move(token, &self.position);
        if !is_result && self.record.stated().is_some() {
            self.record.warn(token, "0-0 is taken for castling, but may be the result of a double forfeit");
        }
        is_result
    }

    /// Takes the result and what follows it. Comments are kept, and later lines are the next game's title.
    pub(super) fn close(&mut self, result: &Token) -> Result<()> {
        self.finish()?;
        let after: Vec<&Token> = self.rest.iter().collect();
        let stray = after.iter().find(|token| token.is_move());
        if let Some(stray) = stray.filter(|_| has_numbered_move(&after) || prose::is_mistyped(&after)) {
            return Err(at(stray, format!("{} comes after the result", stray.text)));
        }
        self.record.close(result);
        self.last_line = result.line;
        for token in std::mem::take(&mut self.rest) {
            match &token.kind {
                Kind::Broken(cause) => self.record.errors.push(at(token, cause)),
                Kind::Comment(text) => self.comment(token, text),
                Kind::Result(_) if token.outcome() != result.outcome() => {
                    self.record.warn(token, format!("{} comes after the result {}", token.text, result.text))
                }
                Kind::Result(_) => {}
                _ => self.prose.extend((token.line == result.line).then_some(token)),
            }
        }
        self.keep_prose();
        Ok(())
    }

    /// Judges the prose after the last move.
    pub(super) fn finish(&mut self) -> Result<()> {
        let last_line = self.last_line;
        // A rule or a page's number under the game is nothing.
        self.prose.retain(|word| {
            word.line == last_line
                || word.text.contains(|c: char| c.is_alphabetic() || c == '?')
                || word.kind == Kind::Dots
                || !is_bare(word) && matches!(word.kind, Kind::Number(_))
        });
        let moves = self.prose.iter().filter(|word| word.is_move()).count();
        let first = self.prose.iter().copied().find(|word| word.kind == Kind::Word);
        let is_turn = self.ply().side() == Side::Black || self.number.is_none() || self.is_due || moves > 0;
        let is_turn =
            if self.has_begun() { is_turn && !self.position.legal_moves().is_empty() } else { moves > 1 };
        if let Some(first) = first.filter(|_| is_turn) {
            if prose::is_mistyped(&self.prose) {
                return Err(self.refusal(first, first.text));
            }
            let is_legal = |word: &&Token| word.is_move() && self.spells_a_move(word, &self.position);
            let alike = self.prose.iter().filter(|word| word.line == first.line && word.is_prose());
            let is_lone = alike.count() == 1 && !prose::ends_game([first]);
            let is_lone = is_lone && (first.line == last_line || self.prose.len() == 1);
            if is_lone || has_numbered_move(&self.prose) || self.prose.iter().any(is_legal) {
                let text =
                    format!("from {} on, the text is taken for a remark, and not for moves", first.text);
                self.record.warn(first, text);
                self.keep_prose();
            }
        }
        // Prose on later lines is a footer, or the next game's title.
        self.prose.retain(|word| word.line == last_line || self.depth > 0);
        self.keep_prose();
        Ok(())
    }
}
