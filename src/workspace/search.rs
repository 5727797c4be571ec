//! Finds games and boards by what people type.

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Catalog, Summary};
use crate::chess::Tags;

/// Letters that have no accent to take off. `web/search.js` has the same.
const PLAIN: [(char, &str); 9] = [
    ('ß', "ss"),
    ('ø', "o"),
    ('ł', "l"),
    ('đ', "d"),
    ('ð', "d"),
    ('þ', "th"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ı', "i"),
];

pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare: String = text.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
    PLAIN.iter().fold(bare, |text, (letter, plain)| text.replace(*letter, plain))
}

/// The values of some tags, after the round and the board on a line of their own.
pub fn words(tags: &Tags) -> String {
    let place = match (tags.get("Round"), tags.get("Board").or(tags.get("Table"))) {
        (Some(round), Some(board)) => format!("{}.{board}", round.split('.').next().unwrap_or(round)),
        (round, board) => round.or(board).unwrap_or("").to_owned(),
    };
    folded(&tags.iter().fold(place + "\n", |all, (_, value)| all + value + " "))
}

/// Those that have every word, in their [`words`] or else in the names of their files. `3.1` is that round
/// and board alone, if there is such a one.
pub fn matching<T: Send>(mut all: Vec<(T, &str, &str)>, text: &str) -> Vec<T> {
    for word in folded(text).split_whitespace() {
        let is_placed = |words: &str| words.strip_prefix(word).is_some_and(|rest| rest.starts_with('\n'));
        let by_place = word.contains('.') && all.iter().any(|(_, words, _)| is_placed(words));
        let fits = |(_, words, files): &(T, &str, &str)| match by_place {
            true => is_placed(words),
            false => words.contains(word) || files.contains(word),
        };
        all = all.into_par_iter().filter(fits).collect();
    }
    all.into_iter().map(|(found, ..)| found).collect()
}

impl Catalog {
    pub fn files_of(&self, game: &Summary) -> String {
        folded(&game.pages().map(|page| self.name_of(page) + " ").collect::<String>())
    }

    /// The files of each stored game.
    pub fn prepare_search(&self) -> &[String] {
        self.order().files.get_or_init(|| self.stored().map(|game| self.files_of(game)).collect())
    }

    /// The games that fit a search, in their order.
    pub fn find(&self, text: &str) -> Vec<&Summary> {
        if text.trim().is_empty() {
            return self.games();
        }
        let (games, files) = (self.games().into_iter().zip(&self.listing().games), self.prepare_search());
        matching(games.map(|(game, &at)| (game, &*game.words, &*files[at])).collect(), text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_without_accents_and_a_board_exactly() {
        let rows = [("Réti", "3", "1"), ("Søren Weiß", "3", "12"), ("Łukasz", "3.2", "2")].map(
            |(name, round, board)| {
                let pairs = [("White", name), ("Round", round), ("Board", board)];
                words(
                    &Tags::try_from(pairs.map(|(tag, value)| (tag.to_owned(), value.to_owned())).to_vec())
                        .unwrap(),
                )
            },
        );
        let find =
            |text| matching((0..3).map(|at| (at, &*rows[at], ["a.jpg", "b.jpg", ""][at])).collect(), text);
        assert_eq!(
            ["RETI", "weiss soren", "lukasz", "3.1", "3.2", "b.jpg"].map(find),
            [[0], [1], [2], [0], [2], [1]]
        );
        assert_eq!((find("reti soren").len(), find(" ").len()), (0, 3));
    }
}
