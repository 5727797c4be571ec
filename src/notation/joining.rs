//! A move that is typed with spaces in it, such as `N c6`, `e x d5` or `bxa8 = N`.

use shakmaty::{Chess, Position};

use super::tokens::{Kind, Token};
use super::{Notation, word};
use crate::chess::Ply;

/// Tokens in one move.
const MOST_PARTS: usize = 6;

/// The move that several tokens at the start spell together, and how many they are.
pub fn joined(tokens: &[Token], position: &Chess, notation: &Notation) -> Option<(String, usize)> {
    let first = tokens.first().filter(|first| first.kind == Kind::Word && !first.is_null_move())?;
    let is_part = |token: &&Token| match token.kind {
        Kind::Word => !token.is_null_move() && token.text.len() < 12,
        Kind::Number(rank) => rank <= 8 && token.text.len() == 1,
        Kind::Open | Kind::Close => true,
        _ => false,
    };
    let parts =
        tokens.iter().take(MOST_PARTS).take_while(|token| token.line == first.line).take_while(is_part);
    let parts: Vec<&Token> = parts.collect();
    let is_reply = |count: usize, text: &str| {
        let alone = word::moves(text, position, notation).0;
        let next = alone.first().and_then(|&played| position.clone().play(played).ok());
        next.is_some_and(|next| match parts[count].kind {
            Kind::Number(number) => number == Ply::of(&next).number(),
            _ if count == 1 && first.is_move() => parts[count].is_move(),
            _ => parts[count].is_move() && !word::moves(parts[count].text, &next, notation).0.is_empty(),
        })
    };
    let (mut text, mut found) = (first.text.to_owned(), None);
    for (count, part) in parts.iter().enumerate().skip(1) {
        if is_reply(count, &text) {
            break;
        }
        text += part.text;
        // A sign that stands last is a comment, and a bracket there opens a variation.
        let is_whole = part.text.contains(char::is_alphanumeric) || text.matches(['(', ')']).count() == 2;
        let is_closed = text.matches(['(', '[']).count() == text.matches([')', ']']).count();
        if is_whole && is_closed && !word::moves(&text, position, notation).0.is_empty() {
            found = Some((text.clone(), count + 1));
        }
    }
    found
}
