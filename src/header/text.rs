//! Values in words: names, events and places.

use unicode_normalization::UnicodeNormalization;

use super::lattice::{Lattice, NO_SENSE};
use super::numbers::figure;
use crate::evidence::Writing;
use crate::evidence::letters::{self, BLANK};

/// Below this probability for each letter, a text is guesswork.
const LEGIBLE: f64 = 0.72;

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

/// The likeliest text in one script, and its probability. It is none if it is guesswork.
pub fn read(writing: &Writing, has_figures: bool) -> Option<(String, f32)> {
    let plain = writing.text();
    let own = |wanted: &Script| plain.chars().filter(|&letter| within(letter, *wanted).is_some()).count();
    let script = [Script::Cyrillic, Script::Greek, Script::Latin].into_iter().max_by_key(own)?;
    let senses = |letter: char| match within(letter, script) {
        Some('0') if !has_figures => [(within('o', script).unwrap_or(BLANK), 0.3), NO_SENSE],
        Some('0'..='9') if !has_figures => {
            [("lzSbg".chars().find(|&alike| figure(alike).0 == letter).unwrap_or(BLANK), 0.1), NO_SENSE]
        }
        found => [found.map_or(NO_SENSE, |letter| (letter, 1.0)), NO_SENSE],
    };
    let (text, _) = Lattice::new(writing, senses).readings().into_iter().next()?;
    let text = String::from_iter(text.nfc().filter(|&c| !unicode_normalization::char::is_combining_mark(c)));
    let words =
        text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches([' ', '-', ',', ':', '/']);
    let text = Vec::from_iter(words.split_whitespace().map(evenly_cased)).join(" ");
    let keys = Vec::from_iter(letters::keys(&text));
    let chance = Lattice::of_keys(writing).chance_of(&keys);
    (keys.len() > 1 && chance > LEGIBLE.powi(keys.len() as i32)).then_some((text, chance as f32))
}
