//! Move numbers, which say where a move is due.

use super::{Player, is_bare};
use crate::chess::Side;
use crate::error::Result;
use crate::limits;
use crate::notation::prose;
use crate::notation::record::at;
use crate::notation::tokens::{Kind, Token};

impl<'t> Player<'_, '_, 't> {
    pub(super) fn number(&mut self, token: &'t Token<'t>, number: usize) -> Result<()> {
        let (ply, next) = (self.ply(), self.rest.iter().find(|next| next.kind != Kind::Dots));
        // A number with no stop may be a clock time, unless the moves are numbered like that.
        let is_plain = !is_bare(token) || token.starts_line || self.number.is_some_and(is_bare);
        let is_late = number == ply.number() + 1 && ply.side() == Side::Black;
        let is_word = |next: &Token| {
            let is_title = || {
                self.rest.iter().any(|later| later.kind == token.kind)
                    || !self.rest.iter().any(Token::is_move)
            };
            let is_heard = self.flowing || token.starts_line || !next.is_prose();
            next.kind == Kind::Word && is_plain && is_heard && (self.has_begun() || !is_title())
        };
        let is_early = (number == ply.number() || is_late) && next.is_some_and(is_word);
        if !self.starts_with_move(self.rest) && (!is_early || prose::ends_game(self.rest)) {
            // A clock time, the number of an empty row, or a number in a sentence.
            if !self.flowing {
                self.say(token);
            }
            return Ok(());
        }
        if is_late && (is_plain || !self.flowing) {
            self.play_from_prose(token)?;
        } else if number != ply.number() {
            let is_ahead = number > ply.number() && number < limits::MOVES && token.starts_line;
            match self.flowing {
                true if is_bare(token) && !token.starts_line => return Ok(()),
                false if !is_ahead => {
                    self.say(token);
                    return Ok(());
                }
                _ => self.check_prose()?,
            }
            return Err(at(token, format!("move {number} comes where move {} is due", ply.number())));
        }
        (self.flowing, self.is_due, self.number) = (true, true, Some(token));
        Ok(())
    }

    /// White's next number has come, so Black's move must be in the prose, with no `...` before it.
    fn play_from_prose(&mut self, number: &Token) -> Result<()> {
        self.check_prose()?;
        let Some(last) = self.prose.iter().rposition(|word| word.is_move()) else {
            return Err(match self.prose.first() {
                Some(first) => self.refusal(first, first.text),
                None => at(number, format!("Black's move {} is missing", self.ply().number())),
            });
        };
        let start = last
            - usize::from(
                last > 0
                    && self.prose[last - 1].text.starts_with(char::is_uppercase)
                    && !self.prose[last - 1].is_prose(),
            );
        let (token, text) =
            (self.prose[last], String::from_iter(self.prose[start..=last].iter().map(|word| word.text)));
        if self.prose[..start].iter().any(|word| word.is_move() && self.spells_a_move(word, &self.position)) {
            self.record.warn(token, format!("of the moves in this sentence, {text} is taken for Black's"));
        }
        let after = self.prose.split_off(start);
        let played = self.play(token, &text);
        self.prose.extend(&after[if played.is_ok() { last + 1 - start } else { 0 }..]);
        played
    }
}
