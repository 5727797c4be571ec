//! What the user knows about a game, and the decoder must keep to.

use std::fmt;
use std::str::FromStr;

use shakmaty::san::{San, SanPlus};

use super::Ply;
use crate::error::Error;

/// A move that is known, or the game's end.
///
/// `12b=Nf6` says that Black's 12th move was Nf6, in English SAN. `31w=end` says that the game ended
/// before White's 31st move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub(crate) ply: Ply,
    /// None for the end.
    pub(crate) san: Option<San>,
}

impl FromStr for Fix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wrong =
            |what: &str| Error::input(format!("{text:?} is not a fix such as 12b=Nf6 or 31w=end: {what}"));
        let (place, value) = text.split_once('=').ok_or_else(|| wrong("it has no ="))?;
        let ply = place.parse::<Ply>().map_err(|cause| wrong(cause.cause()))?;
        let value = value.trim().trim_end_matches(['!', '?']).replace('0', "O");
        if value.eq_ignore_ascii_case("end") {
            return Ok(Self { ply, san: None });
        }
        match value.parse::<SanPlus>().map(|parsed| parsed.san) {
            Ok(san @ (San::Normal { .. } | San::Castle(_))) => Ok(Self { ply, san: Some(san) }),
            _ => Err(wrong("the move must be in English SAN")),
        }
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.san {
            Some(san) => write!(f, "{}={san}", self.ply),
            None => write!(f, "{}=end", self.ply),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_as_people_type() {
        for (typed, clean) in
            [("12b=Nf6", "12b=Nf6"), ("1W= 0-0+", "1w=O-O"), ("40w=e8=Q#", "40w=e8=Q"), ("3b=END", "3b=end")]
        {
            assert_eq!(typed.parse::<Fix>().unwrap().to_string(), clean);
        }
        for wrong in ["", "12=e4", "0w=e4", "9999w=e4", "1w=", "1w=Sf3", "1w=--", "é=e4"] {
            assert!(wrong.parse::<Fix>().is_err(), "{wrong}");
        }
    }
}
