//! Writes a move in any of its forms.

use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::{CastlingSide, Move, Role};

use super::Language;
use super::forms::{Form, Kind, Origin, Style, Target};
use super::signs::Signs;

/// How one person writes moves.
#[derive(Debug, Clone)]
pub struct Notation {
    pub language: Language,
    pub style: Style,
    pub signs: Signs,
}

impl Notation {
    /// The usual way in a language.
    pub fn of(language: &Language) -> Self {
        Self { language: language.clone(), style: Style::Short, signs: Signs::default() }
    }

    fn letter(&self, role: Role) -> Option<&str> {
        self.language.symbols(role).first().map(String::as_str)
    }

    /// None if the form says more than SAN does, and the move itself is not given.
    fn body(&self, san: San, played: Option<Move>, form: Form) -> Option<String> {
        let San::Normal { role, file, rank, capture, to, promotion } = san else { return None };
        let (signs, from) = (&self.signs, played.and_then(Move::from));
        let (file, rank) = (file.or(from.map(|from| from.file())), rank.or(from.map(|from| from.rank())));
        let origin = match form.origin {
            Origin::None => String::new(),
            Origin::File => file?.to_string(),
            Origin::Rank => rank?.to_string(),
            Origin::Square => format!("{}{}", file?, rank?),
        };
        let target = match form.target {
            Target::Square => to.to_string(),
            Target::File => to.file().to_string(),
            Target::Victim => self.letter(played?.capture()?)?.to_owned(),
        };
        let needs_sign = form.target == Target::Victim
            || (form.origin == Origin::None && (!form.letter || form.target == Target::File));
        let (between, after) = match capture {
            true if needs_sign => (if signs.capture.is_empty() { "x" } else { &signs.capture }, ""),
            true if signs.capture_last => ("", &*signs.capture),
            true => (&*signs.capture, ""),
            false => (
                if self.style == Style::Long && form.origin == Origin::Square { &signs.dash } else { "" },
                "",
            ),
        };
        let letter = if form.letter { self.letter(role)? } else { "" };
        let (first, last) = if signs.letter_last && form.target == Target::Square && promotion.is_none() {
            ("", letter)
        } else {
            (letter, "")
        };
        let crown = match promotion {
            Some(_) if form.target != Target::Square => return None,
            Some(crown) => signs.promotion.replace('_', self.letter(crown)?),
            None => String::new(),
        };
        let passing = if played.is_some_and(Move::is_en_passant) { &signs.en_passant } else { "" };
        Some([first, &origin, between, &target, last, &crown, after, passing].concat())
    }

    /// Each way to write a move, with its weight, the usual one first. With the move as `played`,
    /// there are also the forms that say more than its SAN.
    pub fn spellings(&self, san: &SanPlus, played: Option<Move>) -> Vec<(String, f32)> {
        let mark = match san.suffix {
            Some(Suffix::Check) => &self.signs.check,
            Some(Suffix::Checkmate) => &self.signs.mate,
            None => "",
        };
        let bodies = match san.san {
            San::Normal { role, file, rank, capture, .. } => {
                let needed = match (file, rank) {
                    _ if role == Role::Pawn => Origin::None,
                    (None, None) => Origin::None,
                    (Some(_), None) => Origin::File,
                    (None, Some(_)) => Origin::Rank,
                    (Some(_), Some(_)) => Origin::Square,
                };
                let forms =
                    Kind { is_pawn: role == Role::Pawn, takes: capture, needed }.forms(self.style).iter();
                forms
                    .filter_map(|&(form, weight)| Some((self.body(san.san, played, form)?, weight)))
                    .collect()
            }
            San::Castle(side) => {
                let more = self.signs.castling.chars().skip(1).filter(|_| side == CastlingSide::QueenSide);
                vec![(self.signs.castling.chars().chain(more).collect(), 1.0)]
            }
            other => vec![(other.to_string(), 1.0)],
        };
        bodies.into_iter().map(|(body, weight): (String, f32)| (body + mark, weight)).collect()
    }

    /// The usual form.
    pub fn write(&self, san: &SanPlus) -> String {
        self.spellings(san, None).into_iter().next().map_or_else(|| san.to_string(), |(text, _)| text)
    }
}
