//! A typed game as it is read in one language: its PGN, its tags and result, and what is wrong with it.

use std::cmp::Reverse;
use std::fmt::Display;

use shakmaty::Chess;

use super::pgn::{Item, Pgn};
use super::tokens::Token;
use super::{Notation, word};
use crate::chess::{Outcome, Start, date};
use crate::error::{Error, Result};

pub struct Record<'a> {
    pub notation: &'a Notation,
    pub game: Pgn,
    pub errors: Vec<Error>,
    /// For each error that is about a word shaped like a move: the word and its position.
    pub stumbles: Vec<(String, Chess)>,
    pub warnings: Vec<String>,
    /// How unusual the spellings were.
    pub cost: u32,
    pub played: usize,
    /// The `Result` tag as it was typed, and the line of the last result.
    stated: Option<String>,
    result_line: usize,
    /// As it was typed, since a later `Variant` may give its castling rights another meaning.
    fen: Option<String>,
}

pub fn at(token: &Token, cause: impl Display) -> Error {
    Error::input(format!("line {}: {cause}", token.line))
}

impl<'a> Record<'a> {
    pub fn new(notation: &'a Notation) -> Self {
        let (game, errors, stumbles, warnings, cost, played, stated, result_line, fen) = Default::default();
        Self { notation, game, errors, stumbles, warnings, cost, played, stated, result_line, fen }
    }

    /// The best record has the least.
    pub fn rank(&self) -> (Reverse<usize>, usize, u32) {
        (Reverse(self.played), self.errors.len(), self.cost)
    }

    pub fn is_flawless(&self) -> bool {
        self.errors.is_empty() && self.cost == 0
    }

    /// Whether it is plain but for typos that are no moves in another notation either. That cannot do better.
    pub fn is_as_good_as(&self, other: &Notation) -> bool {
        let is_typo = |(text, position): &(String, Chess)| word::moves(text, position, other).0.is_empty();
        let has_only_typos = !self.errors.is_empty() && self.stumbles.len() == self.errors.len();
        has_only_typos && self.cost == 0 && self.fen.is_none() && self.stumbles.iter().all(is_typo)
    }

    pub fn is_empty(&self) -> bool {
        self.played == 0 && self.game.tags.iter().all(|(name, _)| name == "Result")
    }

    pub fn moves(&self) -> Vec<&Item> {
        self.game.items.iter().filter(|item| matches!(item, Item::Move(..))).collect()
    }

    pub fn warn(&mut self, token: &Token, text: impl Display) {
        self.warnings.push(at(token, text).to_string());
    }

    pub fn comment(&mut self, text: String) {
        self.game.items.push(Item::Comment(text));
    }

    /// The `Result` tag, if there is one.
    pub fn stated(&self) -> Option<&str> {
        self.stated.as_deref()
    }

    /// Takes a tag, and gives the position if it sets one. A value that PGN cannot hold becomes a comment.
    pub fn tag(&mut self, token: &Token, name: &str, value: &str) -> Result<Option<Start>> {
        let is = |usual: &str| name.eq_ignore_ascii_case(usual);
        if is("Variant") || is("FEN") && value.contains(|c| !" ?-".contains(c)) {
            self.fen = if is("FEN") { Some(value.to_owned()) } else { self.fen.take() };
            let mut given = self.game.tags.clone();
            given.keep(name, value).map_err(|cause| at(token, cause))?;
            self.fen.iter().try_for_each(|fen| given.keep("FEN", fen))?;
            let start = Start::of_tags(&given).map_err(|cause| at(token, cause))?;
            start.iter().for_each(|start| start.put_tags(&mut given));
            self.game.tags = given;
            return Ok(start);
        } else if is("FEN") || is("SetUp") {
            return Ok(None);
        } else if is("Result") {
            (self.stated, self.result_line) = (Some(value.to_owned()), token.line);
        }
        if is("Result") && Outcome::is_irregular(value) {
            self.irregular(token, value);
        } else if let Err(cause) = self.game.tags.set(name, value) {
            self.comment(format!("{name}: {value}"));
            match date::is_tag(name) || is("Date") || is("WhiteElo") || is("BlackElo") {
                true => self.warn(token, format!("{cause}. It is kept in a comment")),
                false => self.errors.push(at(token, cause)),
            }
        }
        Ok(None)
    }

    fn irregular(&mut self, token: &Token, text: &str) {
        self.warn(token, format!("PGN has no result {text}, so it is kept in a comment"));
        self.comment(format!("Result: {text}"));
    }

    /// Takes the result that stands after the moves.
    pub fn close(&mut self, token: &Token) {
        let (closing, tagged) = (token.outcome(), self.stated.as_deref().and_then(Outcome::parse));
        if closing.is_none() && !self.stated.as_deref().is_some_and(Outcome::is_irregular) {
            self.irregular(token, token.text);
        }
        let result =
            closing.filter(|&result| result != Outcome::Unknown).or(tagged).unwrap_or(Outcome::Unknown);
        if let Some(tagged) = tagged.filter(|&tagged| closing.is_some_and(|closing| closing != tagged)) {
            let (tagged, taken) = (tagged.as_str(), result.as_str());
            self.warn(
                token,
                format!(
                    "the Result tag says {tagged}, but the moves end with {}; {taken} is taken",
                    token.text
                ),
            );
        }
        self.result_line = token.line;
        self.errors.extend(self.game.tags.set("Result", result.as_str()).err());
    }

    /// Gives the result that the last position means, or warns if another is stated.
    pub fn end_at(&mut self, position: &Chess) {
        let Some(meant) = Outcome::on_board(position).map(Outcome::as_str) else { return };
        match self.game.tags.get("Result") {
            None => self.errors.extend(self.game.tags.set("Result", meant).err()),
            Some(said) if said == meant || said == "*" => {}
            Some(said) => self.warnings.push(format!(
                "line {}: the result is {said}, but the last position means {meant}",
                self.result_line
            )),
        }
    }
}
