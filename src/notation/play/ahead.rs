//! Which move a word means. In descriptive notation that may take a look at the words after it.

use shakmaty::Move;
use shakmaty::san::San;

use super::Player;
use crate::notation::forms::Style;
use crate::notation::tokens::{Kind, Token, closing};
use crate::notation::{described, descriptive, word};

/// The words of a line of play that are its moves, each with the parts that stand apart from it.
fn later_moves(mut tokens: &[Token]) -> Vec<String> {
    let (mut moves, mut is_open) = (Vec::<String>::new(), false);
    let is_whole =
        |text: &str| descriptive::is_shaped(text) || crate::notation::plain::castling(text).is_some();
    while let Some((token, rest)) = tokens.split_first() {
        let is_rank = matches!(token.kind, Kind::Number(..=8)) && token.text.len() == 1;
        match (&token.kind, moves.last_mut().filter(|_| is_open)) {
            (Kind::Open, _) => {
                tokens = &rest[closing(rest).unwrap_or(rest.len())..];
                continue;
            }
            (Kind::Word, Some(last))
                if !is_whole(last) || !(token.is_move() || token.text.len() == 1 || token.text == "Kt") =>
            {
                last.push_str(token.text);
            }
            (_, Some(last)) if is_rank && !last.contains(|c: char| c.is_numeric() || c == 'x') => {
                last.push_str(token.text)
            }
            (Kind::Word, _) => moves.push(token.text.to_owned()),
            _ => {}
        }
        (tokens, is_open) = (rest, token.kind == Kind::Word);
    }
    moves
}

impl Player<'_, '_, '_> {
    /// The move and the cost of its spelling, or else what is wrong.
    pub(super) fn meant(&mut self, token: &Token, text: &str) -> Result<(Move, u32), String> {
        let (position, notation) = (&self.position, self.record.notation);
        let found = match notation.style {
            Style::Descriptive => described::moves(text, position, &notation.language),
            _ => Vec::new(),
        };
        if found.len() < 2 {
            return word::only_move(text, position, notation);
        }
        let best = described::settled(&found, position, &later_moves(self.rest), &notation.language);
        if let [first, second, ..] = best[..] {
            let [first, second] = [first, second].map(|m| San::from_move(position, m));
            let doubt = format!("{} {text} is taken for {first}, but {second} fits too", self.ply().dotted());
            self.record.warn(token, doubt);
        }
        Ok(found.iter().copied().find(|(m, _)| best.first() == Some(m)).unwrap_or(found[0]))
    }
}
