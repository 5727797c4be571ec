//! A move that a person types while correcting a sheet.

use shakmaty::Chess;
use shakmaty::san::SanPlus;

use super::{Language, Notation, word};
use crate::error::{Error, Result};

/// The move that a person means, in English or in the sheet's language.
pub fn typed_move(text: &str, position: &Chess, language: &Language) -> Result<shakmaty::Move> {
    let read = |language| word::only_move(text.trim(), position, language);
    let san = |played| SanPlus::from_move(position.clone(), played);
    match (read(Language::english()), read(language)) {
        (Ok((english, a)), Ok((own, b))) if english != own && a == b => Err(Error::input(format!(
            "{text} is one move in English and another in {language}; type {} or {}",
            Notation::of(language).write(&san(english)),
            san(own)
        ))),
        (Ok((_, a)), Ok((own, b))) if b < a => Ok(own),
        (Ok((played, _)), _) | (_, Ok((played, _))) => Ok(played),
        (Err(cause), Err(_)) => {
            let (meant, _) = word::moves(text.trim(), position, language);
            let meant = Vec::from_iter(meant.into_iter().map(|played| san(played).to_string())).join(" or ");
            Err(Error::input(if meant.is_empty() { cause } else { format!("{text} is ambiguous: {meant}") }))
        }
    }
}
