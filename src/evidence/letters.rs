//! The letters that the line reader tells apart. An accent follows the letter that bears it.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Stands for no letter.
pub const BLANK: char = '_';

/// Each line has a letter, and then those of other scripts that look the same.
static LINES: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    include_str!("../../models/text-alphabet.txt").lines().map(|line| line.chars().collect()).collect()
});

/// In the order of the reader's classes.
pub fn all() -> impl Iterator<Item = char> {
    std::iter::once(BLANK).chain(LINES.iter().map(|line| line[0]))
}

pub fn look_alikes(letter: char) -> &'static [char] {
    LINES.iter().find(|line| line.contains(&letter)).map_or(&[], Vec::as_slice)
}

/// A letter or a figure without its case and its accents, and the same for all that look alike.
pub fn key(letter: char) -> Option<char> {
    /// As far as the end of Cyrillic.
    static KEYS: LazyLock<Vec<Option<char>>> = LazyLock::new(|| ('\0'..'\u{530}').map(worked_out).collect());
    KEYS.get(letter as usize).copied().unwrap_or_else(|| worked_out(letter))
}

fn worked_out(letter: char) -> Option<char> {
    let bare = letter.nfd().next().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c))?;
    Some(match bare.to_uppercase().next()? {
        _ if bare == 'ß' => 'B',
        'У' => 'Y',
        'Ł' => 'L',
        'Ø' => 'O',
        'Đ' => 'D',
        capital => look_alikes(capital).first().copied().unwrap_or(capital),
    })
}

pub fn keys(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter_map(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_know_no_case_accent_or_look_alike() {
        for (typed, read) in
            [("Дата", "ДATA:"), ("Γύρος", "ГYPOΣ"), ("Białe", "BIALE"), ("Тур", "Typ"), ("Élő", "E\u{301}lo")]
        {
            assert!(keys(typed).eq(keys(read)), "{typed}");
        }
        assert!(keys("Дата").ne(keys("Data")));
    }
}
