//! The signs in and after a move. Each list has the usual one first, and about how many writers use each.

use serde::Deserialize;

pub type Choices = &'static [(&'static str, f32)];

pub const CAPTURE: Choices = &[("x", 0.68), ("", 0.15), (":", 0.15), ("×", 0.02)];

/// Between the squares of a long move that takes nothing.
pub const DASH: Choices = &[("-", 0.8), ("", 0.2)];
pub const CHECK: Choices = &[("+", 0.77), ("", 0.2), ("ch", 0.02), ("†", 0.01)];
pub const MATE: Choices = &[("#", 0.65), ("++", 0.14), ("", 0.17), ("≠", 0.02), ("x", 0.02)];
/// `_` is the new piece.
pub const PROMOTION: Choices = &[("=_", 0.45), ("_", 0.3), ("(_)", 0.15), ("/_", 0.1)];
/// On the king's side. The queen's side repeats all but the first ring.
pub const CASTLING: Choices = &[("0-0", 0.4), ("O-O", 0.4), ("o-o", 0.1), ("00", 0.1)];
pub const EN_PASSANT: Choices = &[("", 0.8), ("e.p.", 0.15), ("ep", 0.05)];
/// Comments on a move, in the order of their NAG numbers from 1.
pub const COMMENTS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
pub const DRAW_OFFER: &str = "(=)";
/// Judgements of a position, with their NAG numbers. One that ends with another stands before it.
pub const EVALUATIONS: [(&str, u8); 30] = [
    ("=/∞", 44),
    ("∞/=", 44),
    ("+/=", 14),
    ("=/+", 15),
    ("+/-", 16),
    ("+/−", 16),
    ("-/+", 17),
    ("−/+", 17),
    ("+--", 20),
    ("--+", 21),
    ("+=", 14),
    ("=+", 15),
    ("+-", 18),
    ("+−", 18),
    ("+–", 18),
    ("-+", 19),
    ("−+", 19),
    ("–+", 19),
    ("□", 7),
    ("∞", 13),
    ("⩲", 14),
    ("⩱", 15),
    ("±", 16),
    ("∓", 17),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("∆", 140),
    ("⌓", 142),
];
/// A turn that is passed, as analysts write it.
pub const NULL_MOVES: [&str; 3] = ["--", "Z0", "@@@@"];

/// The signs that are not left out.
pub fn written(choices: Choices) -> impl Iterator<Item = &'static str> {
    choices.iter().map(|(sign, _)| *sign).filter(|sign| !sign.is_empty())
}

/// One writer's choice of each.
#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Signs {
    pub capture: String,
    pub dash: String,
    pub check: String,
    pub mate: String,
    pub promotion: String,
    pub castling: String,
    pub en_passant: String,
    /// `Ne5:`
    pub capture_last: bool,
    /// The piece stands to the right of the square, as it may in Arabic and Hebrew.
    pub letter_last: bool,
}

impl Default for Signs {
    fn default() -> Self {
        let [capture, dash, check, mate, promotion, castling, en_passant] =
            [CAPTURE, DASH, CHECK, MATE, PROMOTION, CASTLING, EN_PASSANT]
                .map(|choices| choices[0].0.to_owned());
        Self {
            capture,
            dash,
            check,
            mate,
            promotion,
            castling,
            en_passant,
            capture_last: false,
            letter_last: false,
        }
    }
}

/// What a column for each side is headed, in small letters.
pub const WHITE: &str = "white whiteplayer playerwhite whitename weiß weiss blancas blancs brancas bianco wit białe bílý bily beli világos hvit hvid vit valkea beyaz λευκά белые";
pub const BLACK: &str = "black blackplayer playerblack blackname schwarz negras noirs pretas nero zwart czarne černý cerny crni sötét svart sort musta siyah μαύρα чёрные черные";
