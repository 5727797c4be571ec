//! Plays one game's tokens on a board, in one language.
//!
//! Moves flow until a word that is no move starts prose. Prose may name squares, so only the right
//! move number, `...` or a line of nothing but moves makes them flow again. A word in a move's place
//! that cannot be played is an error, and the rest of its line of play is kept in a comment.

use shakmaty::san::{San, SanPlus};
use shakmaty::{Chess, Position};

use super::joining::joined;
use super::pgn::{Item, nag_of};
use super::record::{Record, at};
use super::tokens::{Kind, Token, closing, text_of};
use super::{Language, prose, word};
use crate::chess::{Outcome, Ply, Side};
use crate::error::{Error, Result};
use crate::limits;

/// Words that stand apart from their move, and add nothing to it.
const SIGNS: [&str; 13] = ["e.p", "ep", "a.p", "i.p", "e.p.+", "ch", "+", "++", "†", "#", "-", "–", ""];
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

pub fn play<'a>(tokens: &[Token], language: &'a Language) -> Record<'a> {
    let mut record = Record::new(language);
    Player::new(&mut record, tokens, Chess::default(), 0).run();
    record
}

fn is_bare(number: &Token) -> bool {
    number.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a numbered move stands among the tokens.
fn has_numbered_move(tokens: &[&Token]) -> bool {
    tokens.windows(2).any(|pair| matches!(pair[0].kind, Kind::Number(_) | Kind::Dots) && pair[1].is_move())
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
        token.kind == Kind::Word && !word::moves(token.text, position, self.record.language).0.is_empty()
    }

    /// Whether the tokens start with something that is meant as a move.
    fn starts_with_move(&self, tokens: &[Token]) -> bool {
        let tokens = &tokens[tokens.iter().take_while(|token| token.kind == Kind::Dots).count()..];
        tokens.first().is_some_and(|next| next.is_move() || self.spells_a_move(next, &self.position))
            || joined(tokens, &self.position, self.record.language).is_some()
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
        let cause = word::only_move(text, &self.position, self.record.language).err();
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
            let found = word::only_move(text, &before, self.record.language);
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
        let is_legal = |word| !word::moves(word, &self.position, self.record.language).0.is_empty();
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

    /// A variation, or else a remark.
    fn bracket(&mut self, open: &Token) -> Result<()> {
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

    fn number(&mut self, token: &'t Token<'t>, number: usize) -> Result<()> {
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

    /// Fails if the words since the last move are a mistyped move, and no sentence.
    fn check_prose(&self) -> Result<()> {
        let first = self.prose.iter().find(|word| word.kind == Kind::Word).filter(|_| self.has_begun());
        first
            .filter(|_| prose::is_mistyped(&self.prose))
            .map_or(Ok(()), |first| Err(self.refusal(first, first.text)))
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

    /// Whether the game's last word is a score that PGN cannot hold. `0-0` may also be castling.
    fn is_irregular_result(&mut self, token: &Token) -> bool {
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

    fn word(&mut self, tokens: &'t [Token<'t>]) -> Result<()> {
        let (token, language) = (&tokens[0], self.record.language);
        if self.is_irregular_result(token) && (self.has_begun() || self.record.stated().is_some()) {
            return self.close(token);
        }
        let line = || self.rest.iter().take_while(|next| next.line == token.line).take(4);
        let is_open = self.flowing || (token.starts_line && !line().any(Token::is_prose));
        let split = is_open.then(|| joined(tokens, &self.position, language)).flatten();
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
            self.play(token, &text)?;
            self.rest = &tokens[count..];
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
        } else if !(SIGNS.contains(&said.as_str()) || token.text == "(=)" || is_time || is_sign_of(language))
        {
            self.record.cost += u32::from(Language::all().iter().any(is_sign_of));
            self.say(token);
        }
        Ok(())
    }

    /// Takes the result and what follows it. Comments are kept, and later lines are the next game's title.
    fn close(&mut self, result: &Token) -> Result<()> {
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
    fn finish(&mut self) -> Result<()> {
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

/// The position after a passed turn, with the number that the next move has.
fn counted_on(passed: Chess, ply: Ply) -> Result<Chess> {
    let mut setup = passed.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(ply.side() == Side::Black));
    setup.position(shakmaty::CastlingMode::Standard).map_err(Error::bug)
}
