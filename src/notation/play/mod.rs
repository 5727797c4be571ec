//! Plays one game's tokens on a board, in one language.
//!
//! Moves flow until a word that is no move starts prose. Prose may name squares, so only the right
//! move number, `...` or a line of nothing but moves makes them flow again. A word in a move's place
//! that cannot be played is an error, and the rest of its line of play is kept in a comment.

mod ahead;
mod brackets;
mod ending;
mod numbers;

use shakmaty::san::{San, SanPlus};
use shakmaty::{Chess, Position};

use super::joining::joined;
use super::pgn::{Item, nag_of};
use super::record::{Record, at};
use super::tokens::{Kind, Token, text_of};
use super::{Language, Notation, prose, word};
use crate::chess::{Ply, Side};
use crate::error::{Error, Result};
use crate::limits;

/// Words that stand apart from their move, and add nothing to it.
const SIGNS: [&str; 16] =
    ["dis", "dbl", "j", "e.p", "ep", "a.p", "i.p", "e.p.+", "ch", "+", "++", "†", "#", "-", "–", ""];
/// The NAG for `=`.
const EQUAL: u8 = 10;

/// One line of play: the game, or a variation.
struct Player<'r, 'a, 't> {
    record: &'r mut Record<'a>,
    /// The tokens that are still to come.
    rest: &'t [Token<'t>],
    /// The variations that it is inside of.
    depth: usize,
    position: Chess,
    /// The position before the last move, where a variation starts.
    before: Option<Chess>,
    flowing: bool,
    /// The last move's number as it was typed, and whether its move is still to come.
    number: Option<&'t Token<'t>>,
    is_due: bool,
    prose: Vec<&'t Token<'t>>,
    /// The line of text that the last move was on.
    last_line: usize,
}

pub fn play<'a>(tokens: &[Token], notation: &'a Notation) -> Record<'a> {
    let mut record = Record::new(notation);
    Player::new(&mut record, tokens, Chess::default(), 0).run();
    record
}

fn is_bare(number: &Token) -> bool {
    number.text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'r, 'a, 't> Player<'r, 'a, 't> {
    fn new(record: &'r mut Record<'a>, rest: &'t [Token<'t>], position: Chess, depth: usize) -> Self {
        let (before, number, is_due, prose, last_line) = Default::default();
        Self { record, rest, depth, position, before, flowing: depth > 0, number, is_due, prose, last_line }
    }

    fn run(mut self) {
        let mut unread = self.rest;
        let mut outcome = Ok(());
        while outcome.is_ok() && !self.rest.is_empty() {
            unread = self.rest;
            self.rest = &unread[1..];
            outcome = self.take(unread);
        }
        if outcome.is_ok() {
            (unread, outcome) = (&[], self.finish());
        }
        if let Err(error) = outcome {
            self.record.errors.push(error);
            let result = unread.iter().rfind(|token| matches!(token.kind, Kind::Result(_)));
            let result = result.filter(|_| self.depth == 0);
            let words = self.prose.iter().copied().chain(unread).filter(|&token| Some(token) != result);
            self.record.comment(format!("The text goes on: {}", text_of(words)));
            result.into_iter().for_each(|result| self.record.close(result));
        } else if self.depth == 0 {
            self.record.end_at(&self.position);
        }
    }

    fn ply(&self) -> Ply {
        Ply::of(&self.position)
    }

    fn has_begun(&self) -> bool {
        self.before.is_some() || self.depth > 0
    }

    fn spells_a_move(&self, token: &Token, position: &Chess) -> bool {
        token.kind == Kind::Word && !word::moves(token.text, position, self.record.notation).0.is_empty()
    }

    /// Whether the tokens start with something that is meant as a move.
    fn starts_with_move(&self, tokens: &[Token]) -> bool {
        let tokens = &tokens[tokens.iter().take_while(|token| token.kind == Kind::Dots).count()..];
        tokens.first().is_some_and(|next| next.is_move() || self.spells_a_move(next, &self.position))
            || joined(tokens, &self.position, self.record.notation).is_some()
    }

    /// Keeps prose as a comment, unless it is a title above the moves.
    fn keep_prose(&mut self) {
        let text = text_of(self.prose.drain(..));
        if self.has_begun() && text.contains(char::is_alphabetic) {
            self.record.comment(text);
        }
    }

    fn say(&mut self, token: &'t Token<'t>) {
        self.flowing = false;
        self.prose.push(token);
    }

    /// The error for a word that stands where a move should.
    fn refusal(&self, token: &Token, text: &str) -> Error {
        let cause = word::only_move(text, &self.position, self.record.notation).err();
        let cause =
            cause.unwrap_or_else(|| format!("{text} may be a move or a remark; put a remark in braces"));
        at(token, format!("{} {cause}", self.ply().dotted()))
    }

    fn play(&mut self, token: &Token, text: &str) -> Result<()> {
        let (ply, before) = (self.ply(), self.position.clone());
        if ply.number() > limits::MOVES {
            return Err(at(token, format!("the game is longer than the limit of {} moves", limits::MOVES)));
        }
        let san = if token.is_null_move() {
            let passed = before.clone().swap_turn().ok().filter(|_| self.depth > 0);
            let passed = passed.ok_or_else(|| {
                at(token, format!("{} {text} is no move, and a turn cannot be passed here", ply.dotted()))
            })?;
            self.position = counted_on(passed, ply)?;
            SanPlus { san: San::Null, suffix: None }
        } else {
            let found = self.meant(token, text);
            if found.is_err() && token.is_move() && text == token.text {
                self.record.stumbles.push((text.to_owned(), before.clone()));
            }
            let (played, cost) = found.map_err(|cause| at(token, format!("{} {cause}", ply.dotted())))?;
            self.record.cost += cost;
            SanPlus::from_move_and_play_unchecked(&mut self.position, played)
        };
        self.keep_prose();
        self.record.game.items.push(Item::Move(ply, san));
        self.record.game.items.extend(nag_of(&word::parts(text).sign).map(Item::Nag));
        self.record.played += 1;
        (self.before, self.flowing, self.is_due, self.last_line) = (Some(before), true, false, token.line);
        Ok(())
    }

    /// Takes the first of the tokens.
    fn take(&mut self, tokens: &'t [Token<'t>]) -> Result<()> {
        let token = &tokens[0];
        match &token.kind {
            Kind::Broken(cause) => return Err(at(token, cause)),
            Kind::Tag(name, value) => {
                if let Some(start) = self.record.tag(token, name, value)? {
                    self.position = start.position().clone();
                }
            }
            Kind::Comment(text) => self.comment(token, text),
            Kind::Nag(nag) if self.flowing && self.has_begun() => {
                self.record.game.items.push(Item::Nag(*nag))
            }
            Kind::Number(number) => self.number(token, *number)?,
            Kind::Dots if self.is_due && self.ply().side() == Side::White && token.text.len() > 2 => {
                if self.starts_with_move(self.rest) {
                    self.record.warn(
                        token,
                        format!("{} stands where White's move {} is due", token.text, self.ply().number()),
                    );
                }
            }
            Kind::Dots
                if self.flowing || (self.ply().side() == Side::Black && self.starts_with_move(self.rest)) =>
            {
                self.flowing = true
            }
            Kind::Result(_) if !self.has_begun() && self.rest.iter().any(Token::is_move) => {}
            Kind::Result(_) if self.depth == 0 && (self.flowing || !self.rest.iter().any(Token::is_move)) => {
                self.close(token)?
            }
            Kind::Open if self.has_begun() => self.bracket(token)?,
            Kind::Close if self.flowing && self.has_begun() => {
                self.record.warn(token, format!("{} closes nothing", token.text))
            }
            Kind::Word => self.word(tokens)?,
            _ => self.say(token),
        }
        Ok(())
    }

    fn comment(&mut self, token: &'t Token<'t>, text: &str) {
        let words = text.split([' ', ',', '.']).find(|word| word.contains(char::is_alphabetic));
        let is_legal = |word| !word::moves(word, &self.position, self.record.notation).0.is_empty();
        if token.text.starts_with(';') && words.is_some_and(is_legal) && !self.rest.iter().any(Token::is_move)
        {
            self.record
                .warn(token, "what follows the semicolon is taken for a comment, but starts with a move");
        }
        if self.has_begun() && prose::is_mistyped(&self.prose) {
            self.prose.push(token);
        } else {
            self.keep_prose();
            self.record.comment(text.to_owned());
        }
    }

    /// Fails if the words since the last move are a mistyped move, and no sentence.
    fn check_prose(&self) -> Result<()> {
        let first = self.prose.iter().find(|word| word.kind == Kind::Word).filter(|_| self.has_begun());
        first
            .filter(|_| prose::is_mistyped(&self.prose))
            .map_or(Ok(()), |first| Err(self.refusal(first, first.text)))
    }

    fn word(&mut self, tokens: &'t [Token<'t>]) -> Result<()> {
        let (token, notation) = (&tokens[0], self.record.notation);
        if self.is_irregular_result(token) && (self.has_begun() || self.record.stated().is_some()) {
            return self.close(token);
        }
        let line = || self.rest.iter().take_while(|next| next.line == token.line).take(4);
        let is_open = self.flowing || (token.starts_line && !line().any(Token::is_prose));
        let split = is_open.then(|| joined(tokens, &self.position, notation)).flatten();
        // A short capture such as "ed" could also start a sentence.
        let is_short = || {
            let starts_sentence = line().next().is_some_and(|next| next.is_prose() && next.text.len() > 3);
            self.flowing && !starts_sentence && self.spells_a_move(token, &self.position)
        };
        if split.is_some()
            || (is_open && token.is_move())
            || (self.flowing && token.is_null_move())
            || is_short()
        {
            let (text, count) = split.unwrap_or_else(|| (token.text.to_owned(), 1));
            if let Some(first) = self.prose.first().filter(|_| !self.flowing && self.has_begun()) {
                self.check_prose()?;
                if self.prose.len() == 1 {
                    self.record
                        .warn(first, format!("{} is taken for a remark, and not for a move", first.text));
                }
            }
            self.rest = &tokens[count..];
            self.play(token, &text)?;
            return Ok(());
        }
        let said = token.text.trim_matches(['.', '!', '(', ')']).to_lowercase();
        let is_in = |words: &[String]| words.iter().any(|word| word.to_lowercase() == said);
        let is_sign_of = |language: &Language| is_in(language.check_words()) || is_in(language.mate_words());
        let is_time = said.contains(':') && said.len() < 9 && !said.contains(char::is_alphabetic);
        let is_last = || {
            self.rest.iter().take(2).all(|next| next.kind != Kind::Word)
                && !self.rest.iter().any(Token::is_move)
        };
        let nag = nag_of(token.text).or((token.text == "=").then_some(EQUAL));
        if !self.flowing {
            self.say(token);
        } else if token.outcome().is_some() && self.depth == 0 && is_last() {
            self.close(token)?;
        } else if self.is_due && self.depth == 0 && !["-", "–"].contains(&token.text) {
            return Err(self.refusal(token, token.text));
        } else if let Some(nag) = nag {
            self.record.game.items.push(Item::Nag(nag));
        } else if !(SIGNS.contains(&said.as_str())
            || token.text == "(=)"
            || is_time
            || is_sign_of(&notation.language))
        {
            self.record.cost += u32::from(Language::all().iter().any(is_sign_of));
            self.say(token);
        }
        Ok(())
    }
}

/// The position after a passed turn, with the number that the next move has.
fn counted_on(passed: Chess, ply: Ply) -> Result<Chess> {
    let mut setup = passed.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(ply.side() == Side::Black));
    setup.position(passed.castles().mode()).map_err(Error::bug)
}
