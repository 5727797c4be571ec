//! Values in figures: rounds, boards, ratings, scores and results.

use super::lattice::{Lattice, NO_SENSE, Senses, best, ranked};
use crate::chess::Outcome;
use crate::evidence::Writing;
use crate::evidence::letters::BLANK;

/// How likely it is that a field holds something that is not of its kind.
pub const SOMETHING_ELSE: f64 = 0.01;

/// The figure that a letter may be, in a field of figures.
pub fn figure(letter: char) -> (char, f64) {
    let alike = ["0OoD", "1Ili/()", "2Zz", "3З", "4Ч", "5Ss", "6Gbб", "7T", "8B", "9gq"];
    let figure = alike.iter().find(|alike| alike.contains(letter)).and_then(|alike| alike.chars().next());
    figure.map_or(NO_SENSE, |figure| (figure, if figure == letter { 1.0 } else { 0.3 }))
}

fn senses(letter: char) -> Senses {
    match letter {
        ' ' | ',' | '\'' | '-' | ':' => [(BLANK, 0.3), NO_SENSE],
        '.' | '/' => [(letter, 1.0), if letter == '.' { (BLANK, 0.3) } else { figure(letter) }],
        _ => [figure(letter), NO_SENSE],
    }
}

/// `usual` says how usual each number is. Two numbers, as in round `5.12` or `1/2`, stay as they are written.
pub fn number(writing: &Writing, usual: impl Fn(u32) -> f64) -> Option<(String, f32)> {
    let value = |(text, chance): (String, f64)| match text.trim_end_matches('.').split_once(['.', '/']) {
        Some((first, second)) => {
            let weight = 0.02 * usual(first.parse().ok()?) * usual(second.parse().ok()?);
            Some((text.trim_end_matches('.').to_owned(), chance * weight))
        }
        None => text
            .trim_end_matches('.')
            .parse()
            .ok()
            .map(|number| (u32::to_string(&number), chance * usual(number))),
    };
    let values = Lattice::new(writing, senses).readings().into_iter().filter_map(value);
    best(&ranked(values.filter(|(_, weight)| *weight > 0.0)), SOMETHING_ELSE / 5.0)
}

pub fn round(number: u32) -> f64 {
    match number {
        1..=12 => 1.0,
        13..=60 => 0.1,
        _ => 0.0,
    }
}

pub fn board(number: u32) -> f64 {
    match number {
        1..=99 => 1.0,
        100..=999 => 0.1,
        _ => 0.0,
    }
}

pub fn rating(number: u32) -> f64 {
    match number {
        1000..=2900 => 1.0,
        100..=999 => 0.2,
        _ => 0.0,
    }
}

/// What a field of a result says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Said {
    Whole(Outcome),
    /// One player's score.
    Won,
    Lost,
    Half,
}

pub fn result(writing: &Writing) -> Option<(Said, f32)> {
    let senses = |letter| match letter {
        ' ' | '-' | ':' | '.' | ',' | '\'' => [(BLANK, 1.0), NO_SENSE],
        '/' | '½' | '+' => [(letter, 1.0), figure(letter)],
        _ => [figure(letter), NO_SENSE],
    };
    let said = |(text, chance): (String, f64)| {
        let halves = ["1/2", "½", "05"].iter().fold(text, |text, half| text.replace(half, "h"));
        Some(match halves.as_str() {
            "10" => (Said::Whole(Outcome::WhiteWins), chance),
            "01" => (Said::Whole(Outcome::BlackWins), chance),
            "1/0" => (Said::Whole(Outcome::WhiteWins), chance * 0.1),
            "0/1" => (Said::Whole(Outcome::BlackWins), chance * 0.1),
            "hh" | "h/h" => (Said::Whole(Outcome::Draw), chance),
            "1" | "+" => (Said::Won, chance),
            "0" => (Said::Lost, chance),
            "h" => (Said::Half, chance),
            // The bar of a half is easily lost, or taken for a one.
            "12" | "112" | "/2" => (Said::Half, chance * 0.1),
            other if other.contains('h') && !other.contains('0') => (Said::Half, chance * 0.1),
            _ => return None,
        })
    };
    let in_words =
        Outcome::parse(&writing.text()).filter(|_| writing.text().chars().all(char::is_alphabetic));
    let all = Lattice::new(writing, senses).readings().into_iter().filter_map(said);
    best(&ranked(all.chain(in_words.map(|outcome| (Said::Whole(outcome), 1.0)))), SOMETHING_ELSE)
}
