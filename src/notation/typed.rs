//! A move that a person types while correcting a sheet.

use shakmaty::Chess;
use shakmaty::san::SanPlus;

use super::forms::Style;
use super::{Language, Notation, word};
use crate::error::{Error, Result};

/// The move that a person means, in English or as the sheet is written.
pub fn typed_move(text: &str, position: &Chess, sheet: &Notation) -> Result<shakmaty::Move> {
    let (text, language) = (text.trim(), &sheet.language);
    let san = |played| SanPlus::from_move(position.clone(), played);
    let is_described = sheet.style == Style::Descriptive && !word::moves(text, position, sheet).0.is_empty();
    let own = if is_described { sheet.clone() } else { Notation::of(language) };
    let read = |notation: &Notation| word::only_move(text, position, notation);
    let english = if is_described { own.clone() } else { Notation::of(Language::english()) };
    match (read(&english), read(&own)) {
        (Ok((english, a)), Ok((other, b))) if english != other && a == b => Err(Error::input(format!(
            "{text} is one move in English and another in {language}; type {} or {}",
            own.write(&san(english)),
            san(other)
        ))),
        (Ok((_, a)), Ok((own, b))) if b < a => Ok(own),
        (Ok((played, _)), _) | (_, Ok((played, _))) => Ok(played),
        (Err(cause), Err(_)) => {
            let (meant, _) = word::moves(text, position, &own);
            let meant = Vec::from_iter(meant.into_iter().map(|played| san(played).to_string())).join(" or ");
            Err(Error::input(if meant.is_empty() { cause } else { format!("{text} is ambiguous: {meant}") }))
        }
    }
}
