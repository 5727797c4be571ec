//! Writes a move in any of its forms.

use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::{CastlingSide, Chess, Color, Move, Position, Role};

use super::descriptive::{self, Order};
use super::forms::{Form, Kind, Origin, Style, Target};
use super::signs::Signs;
use super::{Language, described};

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

    pub fn in_style(language: &Language, style: Style) -> Self {
        Self { style, ..Self::of(language) }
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

    fn descriptions(&self, played: Move, side: Color) -> Vec<(String, f32)> {
        let (order, signs) = (Order::of(&self.language), &self.signs);
        let between = match (played.is_capture(), order) {
            (true, _) => "x",
            (false, Order::English) => &signs.dash,
            (false, Order::Romance) => "",
        };
        let crown =
            played.promotion().map(|crown| signs.promotion.replace('_', &crown.upper_char().to_string()));
        let [movers, targets] = order.parts(played, side);
        let mut all = Vec::new();
        for ((mover, first), (target, second)) in
            movers.iter().flat_map(|it| targets.iter().map(move |other| (it, other)))
        {
            let text = [mover, between, target, crown.as_deref().unwrap_or("")].concat();
            all.push((descriptive::in_letters(&text, &self.language), first * second));
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all
    }

    /// Each way to write a move, with its weight, the usual one first. With the move as `played` by a side,
    /// there are also the forms that say more than its SAN.
    pub fn spellings(&self, san: &SanPlus, played: Option<(Move, Color)>) -> Vec<(String, f32)> {
        let mark = match san.suffix {
            Some(Suffix::Check) => &self.signs.check,
            Some(Suffix::Checkmate) => &self.signs.mate,
            None => "",
        };
        let (described, played) =
            (played.filter(|_| self.style == Style::Descriptive), played.map(|it| it.0));
        let bodies = match san.san {
            San::Normal { .. } if let Some((played, side)) = described => self.descriptions(played, side),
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

    /// The plainest form that means no other move in a position.
    pub fn write_at(&self, played: Move, position: &Chess) -> String {
        let san = SanPlus::from_move(position.clone(), played);
        let is_clear = |text: &String| {
            if self.style != Style::Descriptive {
                return true;
            }
            // A sign of check is easily overlooked, so it must not be all that tells two moves apart.
            let found = described::moves(text, position, &self.language);
            let is_twin = |other: Move| (other.role(), other.to()) == (played.role(), played.to());
            let is_other = |other: Move, cost| other.promotion() != played.promotion() && cost > 0;
            found.iter().any(|it| it.0 == played)
                && found.iter().all(|&(other, cost)| match other == played {
                    true => cost == 0 || san.suffix.is_some() && self.signs.check.is_empty(),
                    false => cost > 0 && is_twin(other) && (is_other(other, cost) || self.names_wing(text)),
                })
        };
        let all =
            Vec::from_iter(self.spellings(&san, Some((played, position.turn()))).into_iter().map(|it| it.0));
        let fullest = || all.iter().find(|text| described::moves(text, position, &self.language).len() == 1);
        all.iter().find(|text| is_clear(text)).or_else(fullest).or(all.first()).cloned().unwrap_or_default()
    }

    /// Whether a text starts like `QR` or `KN`.
    fn names_wing(&self, text: &str) -> bool {
        let letters = |wing, piece| {
            descriptive::in_letters(&Order::of(&self.language).both(wing, piece), &self.language)
        };
        ["Q", "K"]
            .into_iter()
            .any(|wing| ["R", "N"].into_iter().any(|piece| text.starts_with(&letters(wing, piece))))
    }

    /// The usual form.
    pub fn write(&self, san: &SanPlus) -> String {
        self.spellings(san, None).into_iter().next().map_or_else(|| san.to_string(), |(text, _)| text)
    }
}
