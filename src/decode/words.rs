//! A word for check or mate after a move, such as "Dxf7 Mattum".

use std::sync::LazyLock;

use crate::evidence::Evidence;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;

fn letters(shapes: &[Shape]) -> String {
    shapes.iter().map(|shape| shape.text()).collect::<String>().to_lowercase()
}

static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let words =
        Language::all().iter().flat_map(|language| [language.check_words(), language.mate_words()]).flatten();
    words.map(|word| letters(&shapes(word))).chain(["ch".to_owned()]).collect()
});

/// The evidence for the move alone, if such a word follows it.
pub fn without_word(evidence: &Evidence) -> Option<Evidence> {
    let read = evidence.best_shapes();
    let is_rank = |shape: &Shape| matches!(shape.text().as_bytes(), [b'1'..=b'8']);
    let is_sign = |shape: &&Shape| ["+", "#", "!", "?"].contains(&shape.text());
    (2..read.len().saturating_sub(1)).filter(|&end| is_rank(&read[end - 1])).find_map(|end| {
        let rest = letters(&read[end + read[end..].iter().take_while(is_sign).count()..]);
        let is_word = WORDS.iter().any(|word| strsim::normalized_levenshtein(word, &rest) > 0.5);
        is_word.then(|| evidence.first_shapes(end))
    })
}
