//! The days that a handwritten date may be.

use std::collections::HashSet;

use super::lattice::{Lattice, NO_SENSE, best, ranked};
use super::numbers::figure;
use crate::chess::date::{self, Order};
use crate::evidence::Writing;

/// What it weighs that a stop between two numbers is not seen, or that one is seen inside a number.
const SLIP: f64 = 0.03;
/// The weight of the ink being no date. A date has so many letters that a true one can weigh less, so
/// against the second weight it is still offered, but at most with the confidence after that.
const NO_DATE: [f64; 2] = [1e-3, 3e-5];
const IF_FAINT: f32 = 0.6;
/// What may follow a number, other than a month.
const SUFFIXES: [&str; 7] = ["st", "nd", "rd", "th", "er", "de", "of"];
/// The lengths of a date's three numbers.
const LENGTHS: [[usize; 3]; 12] = [
    [1, 1, 2],
    [1, 2, 2],
    [2, 1, 2],
    [2, 2, 2],
    [1, 1, 4],
    [1, 2, 4],
    [2, 1, 4],
    [2, 2, 4],
    [4, 1, 1],
    [4, 1, 2],
    [4, 2, 1],
    [4, 2, 2],
];
/// How much likelier a day is that other sheets of the pile surely have.
const IN_PILE: f64 = 30.0;

/// Each in PGN's form, with the order that it was taken in if that is open, and its weight.
#[derive(Clone, Default)]
pub struct Days {
    days: Vec<((String, Option<Order>), f64)>,
    /// How likely it is, by the form, that the month comes first.
    month_first: f64,
}

/// What the sheets of a pile say beyond doubt.
#[derive(Default)]
pub struct Calendar {
    days: HashSet<String>,
    /// How many have the day first, and the month.
    orders: [f64; 2],
}

fn usual(day: &str, this_year: u64) -> f64 {
    match day[..4].parse() {
        Ok(..1840 | 2100..) => 0.0,
        // Such a day is a doubt, however clear its ink.
        Ok(year) if year > this_year => 0.01,
        // Most sheets are read soon after their game.
        Ok(year) if year + 1 >= this_year => 3.0,
        Ok(2010..) => 1.0,
        _ => 0.2,
    }
}

/// What comes before the letters that a text ends in, and those.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(char::is_alphabetic).len())
}

/// What a letter weighs after the start of a date that has its month in words.
fn in_date(text: &str, next: char) -> f64 {
    let is_known = |word: &str| date::starts_month(word) || SUFFIXES.iter().any(|it| it.starts_with(word));
    let (before, word) = last_word(text);
    let is_slip = match next.is_alphabetic() {
        // A strange word costs once, but letters in a number cost each.
        true => (is_known(word) || before.ends_with(char::is_numeric)) && !is_known(&format!("{word}{next}")),
        false => (1..3).contains(&word.chars().count()) && next.is_numeric(),
    };
    if is_slip { SLIP } else { 1.0 }
}

fn in_figures(text: &str, year: &str) -> Vec<((String, Option<Order>), f64)> {
    let figures = text.replace(|c: char| !c.is_ascii_digit(), "");
    let groups = Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()));
    let stops = Vec::from_iter(
        groups.iter().scan(0, |end, group| Some(*end + group.len()).inspect(|new| *end = *new)),
    );
    let mut ways = Vec::new();
    for [first, second, _] in
        LENGTHS.into_iter().filter(|lengths| lengths.iter().sum::<usize>() == figures.len())
    {
        let seen = [first, first + second].iter().filter(|end| stops.contains(end)).count();
        // Letter boxes need no stops.
        let weight = if groups.len() == 1 && second == 2 {
            0.05
        } else {
            SLIP.powi((groups.len() + 1 - 2 * seen) as i32)
        };
        ways.push(([&figures[..first], &figures[first..first + second], &figures[first + second..]], weight));
    }
    match groups[..] {
        [day, month] if day.len() < 3 && month.len() < 3 => ways.push(([day, month, year], 0.05)),
        [year] if year.len() == 4 => ways.push(([year, "?", "?"], 0.1)),
        _ => {}
    }
    let mut days = Vec::new();
    for ([first, second, third], weight) in ways {
        let is_open = first.len() < 4 && first.trim_start_matches('0') != second.trim_start_matches('0');
        // Stops put the day first nearly everywhere.
        let (order, turned) = if text.contains('.') { (None, 0.02) } else { (Some(Order::DayFirst), 1.0) };
        let straight = ([first, second, third], order.filter(|_| is_open), 1.0);
        let turned = is_open.then_some(([second, first, third], order.and(Some(Order::MonthFirst)), turned));
        for (parts, order, share) in std::iter::once(straight).chain(turned) {
            let day = date::parse(&parts.join("."), None)
                .ok()
                .filter(|day| second == "?" || !day[5..].contains('?'));
            days.extend(day.map(|day| ((day, order), weight * share)));
        }
    }
    days
}

fn in_words(text: &str, year: &str) -> Option<((String, Option<Order>), f64)> {
    let with_year = || Some((date::parse(&format!("{text} {year}"), None).ok()?, 0.1));
    let as_written =
        date::parse(text, None).ok().map(|day| if day.contains('?') { (day, 0.05) } else { (day, 1.0) });
    // The "o" of "196o" is a figure misread, and not the start of a word.
    let (before, last) = last_word(text);
    let is_whole = last.is_empty() || SUFFIXES.contains(&last) || date::names_month(last);
    let slip = if before.ends_with(char::is_numeric) && !is_whole { SLIP } else { 1.0 };
    as_written
        .or_else(with_year)
        .filter(|_| date::names_month(text))
        .map(|(day, weight)| ((day, None), weight * slip))
}

impl Days {
    /// `year` is one that the page shows elsewhere.
    pub fn read(writing: &Writing, year: Option<&str>, is_english: bool, this_year: u64) -> Self {
        let figures = Lattice::new(writing, |letter| match letter {
            '.' | ',' => [('.', 1.0), NO_SENSE],
            '/' | '-' | ':' | ' ' | '\'' | '(' | ')' => {
                [('/', 1.0), (figure(letter).0, figure(letter).1 * 0.05)]
            }
            '1' | 'l' | 'I' => [figure(letter), ('/', 0.02)],
            _ => [figure(letter), NO_SENSE],
        });
        let words = Lattice::new(writing, |letter| match letter {
            'l' | '1' => [(letter, 1.0), ('i', 0.05)],
            '0' => [(letter, 1.0), ('o', 0.3)],
            '+' => [('t', 1.0), NO_SENSE],
            '/' => [(' ', 1.0), figure(letter)],
            _ if letter.is_alphabetic() => [
                (letter.to_lowercase().next().unwrap_or(letter), 1.0),
                (figure(letter).0, figure(letter).1 * 0.3),
            ],
            _ => [(if letter.is_numeric() { letter } else { ' ' }, 1.0), NO_SENSE],
        });
        let (year, mut days) = (year.unwrap_or("????"), Vec::new());
        for (text, chance) in figures.readings() {
            days.extend(in_figures(&text, year).into_iter().map(|(day, weight)| (day, weight * chance)));
        }
        for (text, chance) in words.weighed_readings(in_date) {
            days.extend(in_words(&text, year).map(|(day, weight)| (day, weight * chance)));
        }
        days.iter_mut().for_each(|((day, _), weight)| *weight *= usual(day, this_year));
        let mut days = ranked(days.into_iter().filter(|(_, weight)| *weight > 0.0));
        days.truncate(12);
        Self { days, month_first: if is_english { 0.6 } else { 0.02 } }
    }

    pub fn best(&self, calendar: &Calendar) -> Option<(String, f32)> {
        // The form counts as a fifth of a sheet.
        let [day_first, month_first] = calendar.orders;
        let month_first = (0.2 * self.month_first + month_first) / (0.2 + day_first + month_first);
        let weighed = self.days.iter().map(|((day, order), weight)| {
            let share = order
                .map_or(1.0, |order| if order == Order::DayFirst { 1.0 - month_first } else { month_first });
            (day.clone(), weight * share * if calendar.days.contains(day) { IN_PILE } else { 1.0 })
        });
        let days = ranked(weighed);
        let ((day, strict), (_, lenient)) = best(&days, NO_DATE[0]).zip(best(&days, NO_DATE[1]))?;
        Some((day, strict.max(lenient.min(IF_FAINT))))
    }
}

impl Calendar {
    pub fn of<'a>(sheets: impl Iterator<Item = &'a Days>) -> Self {
        let mut calendar = Self::default();
        for days in sheets {
            let Some((day, 0.95..)) = days.best(&Self::default()) else { continue };
            let order = days.days.iter().find(|((own, _), _)| *own == day).and_then(|((_, order), _)| *order);
            if let Some(order) = order.filter(|_| day[8..] > *"12") {
                calendar.orders[usize::from(order == Order::MonthFirst)] += 1.0;
            }
            calendar.days.insert(day);
        }
        calendar
    }
}
