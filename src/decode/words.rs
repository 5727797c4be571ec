//! A word after a move, such as "Dxf7 Mattum", "Qh5ch" or "exd6 e.p.".

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::kinds::is_sign;
use crate::evidence::Evidence;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;
use crate::notation::plain::destination;
use crate::notation::signs::{self, CHECK, EN_PASSANT};

/// How alike a misread word must be, from 0 to 1.
const ALIKE: f64 = 0.5;

fn text(shapes: &[Shape]) -> String {
    shapes.iter().map(|shape| shape.text()).collect()
}

fn letters(shapes: &[Shape]) -> String {
    let letters = shapes.iter().filter(|shape| !is_sign(**shape) || shape.text() == "x");
    letters.map(|shape| shape.text()).collect::<String>().to_lowercase()
}

/// Each word as the reader would give it, and whether it means check.
static WORDS: LazyLock<Vec<(String, bool)>> = LazyLock::new(|| {
    let checks = Language::all().iter().flat_map(|language| [language.check_words(), language.mate_words()]);
    let checks = checks.flatten().map(String::as_str).chain(signs::written(CHECK)).map(|word| (word, true));
    let words = checks.chain(signs::written(EN_PASSANT).map(|word| (word, false)));
    let read = words.map(|(word, is_check)| (letters(&shapes(&word.nfd().collect::<String>())), is_check));
    read.filter(|(word, _)| word.chars().count() > 1).collect()
});

/// The evidence for the move alone, if such a word follows it, and whether check is claimed.
pub fn without_word(evidence: &Evidence) -> Option<(Evidence, bool)> {
    let read = evidence.best_shapes();
    let mut best = (ALIKE, None);
    for end in 2..read.len().saturating_sub(1) {
        let (is_move, rest) = (destination(&text(&read[..end])).is_some(), &read[end..]);
        // What has a square of its own is the second half of a long move.
        if destination(&text(rest)).is_some() || (is_sign(rest[0]) && rest[0].text() != "x") {
            continue;
        }
        let (said, has_sign) = (letters(rest), text(&read).contains(['+', '#']));
        for (word, is_check) in WORDS.iter() {
            let alike = strsim::normalized_levenshtein(word, &said);
            if alike > best.0 && (is_move || alike == 1.0) {
                best = (alike, Some((end, *is_check || has_sign)));
            }
        }
    }
    best.1.map(|(end, is_check)| (evidence.first_shapes(end), is_check))
}
