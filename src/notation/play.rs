//! Plays one game's tokens on a board, in one language.
//!
//! Moves flow until a word that is no move starts prose. Prose may name squares, so only the right
//! move number, `...` or a line of nothing but moves makes them flow again.

use std::cmp::Reverse;

use shakmaty::Chess;
use shakmaty::san::SanPlus;

use super::pgn::{Item, Pgn, nag_of};
use super::tokens::{Kind, Token};
use super::{Language, word};
use crate::chess::{Outcome, Ply, Side, Start};
use crate::error::{Error, Result};
use crate::limits;

/// Variations inside one another.
const DEEPEST: usize = 100;

pub struct Attempt<'a> {
    pub language: &'a Language,
    pub game: Pgn,
    pub fault: Option<Error>,
    /// How unusual the spellings were.
    cost: u32,
    played: usize,
}

impl Attempt<'_> {
    /// The best attempt has the least.
    pub fn rank(&self) -> (Reverse<usize>, bool, u32) {
        (Reverse(self.played), self.fault.is_some(), self.cost)
    }

    pub fn is_flawless(&self) -> bool {
        self.fault.is_none() && self.cost == 0
    }

    pub fn is_empty(&self) -> bool {
        self.played == 0
            && self
                .game
                .tags
                .in_export_order()
                .iter()
                .all(|(name, _)| *name == "Result" || self.game.tags.get(name).is_none())
    }

    pub fn moves(&self) -> Vec<&Item> {
        self.game.items.iter().filter(|item| matches!(item, Item::Move(..))).collect()
    }
}

#[derive(Clone, Default)]
struct Line {
    position: Chess,
    /// The position before the last move, where a variation starts.
    before: Option<Chess>,
}

struct Player<'a, 't> {
    attempt: Attempt<'a>,
    line: Line,
    outer: Vec<Line>,
    flowing: bool,
    prose: Vec<&'t Token<'t>>,
    /// The line of text that the last move was on.
    last_line: usize,
}

pub fn play<'a>(tokens: &[Token], language: &'a Language) -> Attempt<'a> {
    let attempt = Attempt { language, game: Pgn::default(), fault: None, cost: 0, played: 0 };
    let mut player = Player {
        attempt,
        line: Line::default(),
        outer: Vec::new(),
        flowing: false,
        prose: Vec::new(),
        last_line: 0,
    };
    for (index, token) in tokens.iter().enumerate() {
        match player.take(token, &tokens[index + 1..]) {
            Ok(true) => {}
            Ok(false) => break,
            Err(fault) => {
                player.attempt.fault = Some(fault);
                return player.attempt;
            }
        }
    }
    player.finish()
}

fn at(token: &Token, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("line {}: {cause}", token.line))
}

impl<'a, 't> Player<'a, 't> {
    fn ply(&self) -> Ply {
        Ply::of(&self.line.position)
    }

    fn spells_a_move(&self, token: &Token) -> bool {
        token.kind == Kind::Word
            && !word::moves(token.text, &self.line.position, self.attempt.language).0.is_empty()
    }

    /// Keeps prose as a comment, unless it is a title above the moves.
    fn keep_prose(&mut self) {
        let words: Vec<&str> = self.prose.drain(..).map(|token| token.text).collect();
        if self.attempt.played > 0 && words.iter().any(|word| word.contains(char::is_alphabetic)) {
            let text = words.join(" ").replace("( ", "(").replace(" )", ")");
            self.attempt.game.items.push(Item::Comment(text));
        }
    }

    fn play(&mut self, token: &Token) -> Result<()> {
        let ply = self.ply();
        let found = word::only_move(token.text, &self.line.position, self.attempt.language);
        let (played, cost) = found.map_err(|cause| at(token, format!("{} {cause}", ply.dotted())))?;
        if ply.number() > limits::MOVES {
            return Err(at(token, format!("the game is longer than the limit of {} moves", limits::MOVES)));
        }
        self.keep_prose();
        self.line.before = Some(self.line.position.clone());
        let items = &mut self.attempt.game.items;
        items.push(Item::Move(ply, SanPlus::from_move_and_play_unchecked(&mut self.line.position, played)));
        items.extend(nag_of(&word::parts(token.text).sign).map(Item::Nag));
        self.attempt.cost += cost;
        self.attempt.played += 1;
        (self.flowing, self.last_line) = (true, token.line);
        Ok(())
    }

    fn say(&mut self, token: &'t Token<'t>) {
        self.flowing = false;
        self.prose.push(token);
    }

    /// False once the game is over.
    fn take(&mut self, token: &'t Token<'t>, rest: &[Token]) -> Result<bool> {
        let next = rest.iter().find(|next| next.kind != Kind::Dots);
        let move_follows =
            |player: &Self| next.is_some_and(|next| next.is_move() || player.spells_a_move(next));
        match &token.kind {
            Kind::Broken(cause) => return Err(at(token, cause)),
            Kind::Tag(name, value) => self.tag(name, value).map_err(|cause| at(token, cause))?,
            Kind::Comment(text) => {
                self.keep_prose();
                self.attempt.game.items.push(Item::Comment(text.clone()));
            }
            Kind::Nag(nag) if self.line.before.is_some() => self.attempt.game.items.push(Item::Nag(*nag)),
            Kind::Number(number) if move_follows(self) => self.number(token, *number)?,
            // A clock time, or the number of an empty row.
            Kind::Number(_) if self.flowing => {}
            Kind::Dots if self.flowing || (self.ply().side() == Side::Black && move_follows(self)) => {
                self.flowing = true
            }
            Kind::Result(_) if self.attempt.played == 0 && rest.iter().any(Token::is_move) => {}
            Kind::Result(result)
                if self.outer.is_empty() && (self.flowing || !rest.iter().any(Token::is_move)) =>
            {
                if *result != "*" || self.attempt.game.tags.get("Result").is_none() {
                    self.attempt.game.tags.set("Result", result)?;
                }
                return Ok(false);
            }
            Kind::Open if self.flowing && self.opens_variation(rest) => {
                let start = self.line.before.clone().filter(|_| self.outer.len() < DEEPEST);
                let position = start
                    .ok_or_else(|| at(token, "a variation has no move before it, or is nested too deeply"))?;
                self.outer.push(std::mem::replace(&mut self.line, Line { position, before: None }));
                self.attempt.game.items.push(Item::Open);
            }
            Kind::Close if !self.outer.is_empty() => self.close(),
            Kind::Close
                if self.attempt.played > 0
                    && self.prose.first().is_some_and(|first| first.kind == Kind::Open) =>
            {
                self.prose.remove(0);
                self.flowing = true;
            }
            Kind::Word => self.word(token, rest)?,
            _ => self.say(token),
        }
        Ok(true)
    }

    fn tag(&mut self, name: &str, value: &str) -> Result<()> {
        self.attempt.game.tags.set(name, value)?;
        if name.eq_ignore_ascii_case("FEN") {
            self.line.position = Start::from_fen(value)?.position().clone();
        }
        Ok(())
    }

    fn opens_variation(&self, rest: &[Token]) -> bool {
        let mut inside = rest
            .iter()
            .take(8)
            .filter(|token| !matches!(token.kind, Kind::Number(_) | Kind::Dots | Kind::Comment(_)));
        inside.next().is_some_and(Token::is_move)
    }

    fn close(&mut self) {
        self.keep_prose();
        self.line = self.outer.pop().unwrap_or_default();
        self.attempt.game.items.push(Item::Close);
        self.flowing = true;
    }

    fn number(&mut self, token: &'t Token<'t>, number: usize) -> Result<()> {
        let ply = self.ply();
        let is_bare = token.text.ends_with(|c: char| c.is_ascii_digit()) && !token.starts_line;
        if number == ply.number() + 1 && ply.side() == Side::Black && !(is_bare && self.flowing) {
            // Black's move must be in the prose, with no `...` before it.
            let found =
                self.prose.iter().rposition(|word| word.is_move()).or((self.prose.len() == 1).then_some(0));
            let Some(found) = found else {
                return Err(at(token, format!("Black's move {} is missing", ply.number())));
            };
            let after = self.prose.split_off(found);
            self.play(after[0])?;
            self.prose.extend(&after[1..]);
        } else if number != ply.number()
            && !is_bare
            && (self.flowing || (number > ply.number() && number < limits::MOVES && token.starts_line))
        {
            return Err(at(token, format!("move {number} comes where move {} is due", ply.number())));
        } else if number != ply.number() && !self.flowing {
            self.say(token);
            return Ok(());
        }
        self.flowing = true;
        Ok(())
    }

    fn word(&mut self, token: &'t Token<'t>, rest: &[Token]) -> Result<()> {
        let language = self.attempt.language;
        let mut same_line = rest.iter().take_while(|next| next.line == token.line).take(4);
        let said = token.text.trim_matches(['.', '!', '(', ')']).to_lowercase();
        let is_in = |words: &[String]| words.iter().any(|word| word.to_lowercase() == said);
        let ends_text =
            || rest.iter().take(2).all(|next| next.kind != Kind::Word) && !rest.iter().any(Token::is_move);
        let is_prose = |next: &Token| next.kind == Kind::Word && !next.is_move();
        let is_move = match token.is_move() {
            true => self.flowing || (token.starts_line && !same_line.any(is_prose)),
            // A short capture such as "ed" could also start a sentence.
            false => {
                self.flowing
                    && self.spells_a_move(token)
                    && same_line.next().is_none_or(|next| !is_prose(next) || next.text.len() < 4)
            }
        };
        if is_move {
            self.play(token)?;
        } else if let Some(nag) = nag_of(token.text).filter(|_| self.flowing) {
            self.attempt.game.items.push(Item::Nag(nag));
        } else if let Some(result) =
            Outcome::parse(&said).map(Outcome::as_str).filter(|_| self.flowing && ends_text())
        {
            self.attempt.game.tags.set("Result", result)?;
        } else if self.flowing
            && (["e.p", "ep", "ch", "+", "++", "#", "=", "-", "–"].contains(&said.as_str())
                || said.contains(':') && said.len() < 9 && said.starts_with(|c: char| c.is_ascii_digit()))
        {
            // A sign or a clock time that stands apart from its move.
        } else if !(self.flowing && (is_in(language.check_words()) || is_in(language.mate_words()))) {
            self.attempt.cost += u32::from(
                self.flowing
                    && Language::all()
                        .iter()
                        .any(|other| is_in(other.mate_words()) || is_in(other.check_words())),
            );
            self.say(token);
        }
        Ok(())
    }

    fn finish(mut self) -> Attempt<'a> {
        // Prose on later lines is a footer, or the next game's title.
        self.prose.retain(|token| token.line == self.last_line);
        self.keep_prose();
        while !self.outer.is_empty() {
            self.close();
        }
        if let (Some(outcome), None) =
            (Outcome::on_board(&self.line.position), self.attempt.game.tags.get("Result"))
        {
            let _ = self.attempt.game.tags.set("Result", outcome.as_str());
        }
        self.attempt
    }
}
