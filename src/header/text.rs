//! Values in words: names, events and places.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lattice::{Lattice, NO_SENSE, ranked};
use super::numbers::figure;
use crate::evidence::Writing;
use crate::evidence::letters::{self, BLANK};
use crate::models::Spelling;

/// Below this probability for each letter, a text is guesswork.
const LEGIBLE: f64 = 0.5;
/// How much spelling counts beside the ink, and the cost of a letter that it neither favours nor hinders.
const SPELLING: f32 = 0.5;
const USUAL_COST: f32 = 2.6;

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Latin,
    Greek,
    Cyrillic,
}

fn script(letter: char) -> Option<Script> {
    match letter {
        '\u{370}'..='\u{3ff}' => Some(Script::Greek),
        '\u{400}'..='\u{4ff}' => Some(Script::Cyrillic),
        _ => letter.is_alphabetic().then_some(Script::Latin),
    }
}

/// The letter of a script that looks like this one.
fn within(letter: char, wanted: Script) -> Option<char> {
    letters::look_alikes(letter).iter().copied().find(|&alike| script(alike).is_none_or(|own| own == wanted))
}

/// The script that has most of a reading's letters, or their look-alikes.
fn script_of(plain: &str) -> Script {
    let own = |wanted: &Script| plain.chars().filter(|&letter| within(letter, *wanted).is_some()).count();
    [Script::Cyrillic, Script::Greek, Script::Latin].into_iter().max_by_key(own).unwrap_or(Script::Latin)
}

/// Minus the log probability that a name has the words of this reading.
pub fn rarity(plain: &str, spelling: &Spelling) -> f64 {
    let script = script_of(plain);
    let letters = plain.chars().filter(|&c| !is_combining_mark(c)).map(|c| within(c, script).unwrap_or(c));
    let text = String::from_iter(letters.flat_map(char::to_lowercase));
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| f64::from(spelling.cost_of_word(word))).sum()
}

/// A hand's capitals and small letters look alike, so a word has one capital, or else nothing but capitals.
fn evenly_cased(word: &str) -> String {
    let small = word.chars().filter(|c| c.is_lowercase()).count();
    if word.chars().filter(|c| c.is_uppercase()).count() > 2 * small {
        return word.to_uppercase();
    }
    // McKay and O'Hara keep their second capital.
    let is_part = |start: &str| ["Mc", "Mac"].contains(&start) || !start.ends_with(char::is_alphabetic);
    let cased = |(at, c): (usize, char)| {
        if is_part(&word[..at]) { c.to_string() } else { c.to_lowercase().to_string() }
    };
    word.char_indices().map(cased).collect()
}

/// What spelling makes of a letter after a text. Anything but a letter or an accent ends a word.
fn weight(spelling: &Spelling, text: &str, next: char) -> f64 {
    let small = |letter: char| letter.to_lowercase().next().unwrap_or(letter);
    let word = text.chars().rev().filter(|&c| !is_combining_mark(c)).take_while(|c| c.is_alphabetic());
    let last = if next.is_alphabetic() { next } else { ' ' };
    let backwards = Vec::from_iter([last].into_iter().chain(word).chain([' ']).map(small));
    // An initial is no word, and no word has a figure.
    let cost = match backwards[..] {
        _ if is_combining_mark(next) => USUAL_COST,
        [' ', ' '] => USUAL_COST,
        _ if next.is_numeric() => 3.0 * USUAL_COST,
        [' ', _, ' '] => USUAL_COST,
        _ => spelling.cost(&backwards),
    };
    f64::from(SPELLING * (USUAL_COST - cost)).exp()
}

fn tidied(text: &str) -> String {
    let text = String::from_iter(text.nfc().filter(|&c| !is_combining_mark(c)));
    let words =
        text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches([' ', '-', ',', ':', '/']);
    Vec::from_iter(words.split_whitespace().map(evenly_cased)).join(" ")
}

/// The likeliest text in one script, and its probability. It is none if it is guesswork.
pub fn read(writing: &Writing, has_figures: bool, spelling: &Spelling) -> Option<(String, f32)> {
    let script = script_of(&writing.text());
    let senses = |letter: char| match within(letter, script) {
        Some('0') if !has_figures => [(within('o', script).unwrap_or(BLANK), 0.3), NO_SENSE],
        Some('0'..='9') if !has_figures => {
            [("lzSbg".chars().find(|&alike| figure(alike).0 == letter).unwrap_or(BLANK), 0.1), NO_SENSE]
        }
        found => [found.map_or(NO_SENSE, |letter| (letter, 1.0)), NO_SENSE],
    };
    let readings = Lattice::new(writing, senses).weighed_readings(|text, next| weight(spelling, text, next));
    let ended = |(text, chance): &(String, f64)| (tidied(text), chance * weight(spelling, text, ' '));
    let readings = ranked(readings.iter().map(ended));
    let (text, _) = readings.first()?;
    let keys = Vec::from_iter(letters::keys(text));
    let share =
        |(other, chance): &(String, f64)| if letters::keys(other).eq(keys.clone()) { *chance } else { 0.0 };
    let own: f64 = readings.iter().map(share).sum();
    let among_rivals = own / readings.iter().map(|(_, chance)| chance).sum::<f64>();
    // The search drops most rivals of a text that is hard to read, so the ink alone counts too.
    let by_ink = Lattice::of_keys(writing).chance_of(&keys);
    let is_legible = keys.len() > 1 && own.max(by_ink) > LEGIBLE.powi(keys.len() as i32);
    // On drawn headers, texts with low odds are right more often than those say.
    let odds = (among_rivals * by_ink).sqrt() as f32;
    is_legible.then(|| (text.clone(), odds.powf((1.0 + odds) / 2.0)))
}
