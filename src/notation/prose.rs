//! Tells a sentence between moves from moves that are mistyped.

use super::tokens::{Kind, Token};

/// How words for the end of a game start, in the commonest languages.
const ENDINGS: &str = "resign res. abandon aban ab. aufg gibt gab verl rind rend desist сда vzd podd feladt opgeg geeft \
                       uppg luov win won lost lose gana gagne gew vinc mat checkmat stalemat pat draw remis tablas nul empat \
                       agreed time flag zeit zü tiempo temp forfeit adjourn etc usw end fin";

/// So many words show what kind of text they start.
const SAMPLE: usize = 200;

/// Whether the first words say that the game is over, as `White resigns` does.
pub fn ends_game<'a>(words: impl IntoIterator<Item = &'a Token<'a>>) -> bool {
    let says = |token: &Token| {
        let word = token.text.to_lowercase();
        !token.is_move() && ENDINGS.split_whitespace().any(|start| word.starts_with(start))
    };
    words.into_iter().take(4).filter(|token| token.kind == Kind::Word).any(says)
}

/// Whether words that stand in a move's place are no sentence.
pub fn is_mistyped(words: &[&Token]) -> bool {
    let words = &words[..words.len().min(SAMPLE)];
    let count = |is: fn(&Token) -> bool| words.iter().filter(|word| is(word)).count();
    let (moves, prose) = (count(|word| word.is_move()), count(|word| word.is_prose()));
    moves > prose || (prose == 0 && !words.is_empty() && !ends_game(words.iter().copied()))
}
