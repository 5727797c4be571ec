//! The forms in which a move is written, and how common each is.
//!
//! This one list serves ink, typed text, output and the drawing of training cells. A form says which
//! letters and digits stand; `signs.rs` has what stands between and after them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Role};

/// A sheet keeps to one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `Nf3`
    #[default]
    Short,
    /// `Ng1-f3`
    Long,
    /// `N-KB3`, whose forms are in `descriptive.rs`
    Descriptive,
}

impl Style {
    pub const NAMES: [&str; 3] = ["short", "long", "descriptive"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Short, Self::Long, Self::Descriptive].into_iter().find(|style| style.name() == name)
    }
}

/// What is said of the square that a piece leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    None,
    File,
    Rank,
    Square,
}

/// What is said of where it goes. Only a capture can do without the square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Square,
    File,
    Victim,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub letter: bool,
    pub origin: Origin,
    pub target: Target,
}

/// What decides a move's forms. Castling has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub is_pawn: bool,
    pub takes: bool,
    /// What SAN has to say of the origin of a piece that is no pawn.
    pub needed: Origin,
}

/// The weight of a form that is understood when it is typed, and too rare to look for in ink.
const RARE: f32 = 1e-5;
/// The weight of a form of the other style, beside its weight in its own.
const OTHER_STYLE: f32 = 0.03;
/// The shares of promotions that name no piece: to a queen, and to another.
pub const BARE_PROMOTION: [f32; 2] = [0.25, 0.02];

const ORIGINS: [Origin; 4] = [Origin::None, Origin::File, Origin::Rank, Origin::Square];

impl Form {
    pub const COUNT: usize = 24;

    /// Its own number below [`Self::COUNT`].
    pub fn index(self) -> usize {
        usize::from(self.letter) + 2 * self.origin as usize + 8 * self.target as usize
    }
}

impl Kind {
    pub fn of(m: Move, needed: Origin) -> Self {
        Self { is_pawn: m.role() == Role::Pawn, takes: m.is_capture(), needed }
    }

    /// About how often a move of this kind has the form, beside the usual one. It is 0 where the form
    /// would mean another move. The numbers are estimates.
    pub fn weight(self, Form { letter, origin, target }: Form, style: Style) -> f32 {
        use Origin::{File, None, Rank, Square};
        let weight = match (self.is_pawn, letter, origin, target) {
            (.., Target::File | Target::Victim) if !self.takes => 0.0,
            (true, _, File, _) if !self.takes => 0.0,
            // e2-e4, Ng1-f3, and then Pe2-e4 and g1-f3
            (true, false, Square, Target::Square) | (false, true, Square, Target::Square) => 1.0,
            (true, true, Square, Target::Square) => 0.01,
            (false, false, Square, Target::Square) => 0.05,
            (false, false, ..) => 0.0,
            // e4, Pe4; exd5, xd5, Pxd5; ed, exN, Pxd, PxN
            (true, false, None, Target::Square) if !self.takes => 1.0,
            (true, true, None, Target::Square) if !self.takes => 0.01,
            (true, false, File, Target::Square) => 0.9,
            (true, false, None, Target::Square) => 0.04,
            (true, true, None | File, Target::Square) => 0.005,
            (true, false, File, Target::File) => 0.06,
            (true, false, File, Target::Victim) => 0.004,
            // Nf3, Ngf3, N1f3
            (false, true, _, Target::Square) => match (self.needed, origin) {
                (None, None) => 1.0,
                (None, File) => 0.01,
                (None, _) => 0.002,
                (File, File) => 0.75,
                (Rank, Rank) => 0.7,
                (Rank, None) => 0.25,
                (Rank, File) => 0.05,
                (_, None) => 0.2,
                _ => 0.04,
            },
            // Nxe, NxP
            (_, true, None, Target::File) => 0.004,
            (_, true, None, Target::Victim) => 0.01,
            _ => RARE,
        };
        let is_long = origin == Square && target == Target::Square;
        let is_needed = is_long && letter && self.needed == Square;
        if is_long == (style == Style::Long) || is_needed { weight } else { weight * OTHER_STYLE }
    }

    /// The forms that are not rare, the usual one first.
    pub fn forms(self, style: Style) -> &'static [(Form, f32)] {
        static LISTS: LazyLock<Vec<Vec<(Form, f32)>>> = LazyLock::new(|| {
            let list = |code: usize| {
                let kind = Kind { is_pawn: code & 1 > 0, takes: code & 2 > 0, needed: ORIGINS[code >> 3] };
                let style = if code & 4 > 0 { Style::Long } else { Style::Short };
                let mut forms = Vec::new();
                for (letter, origin) in
                    [true, false].into_iter().flat_map(|letter| ORIGINS.map(|origin| (letter, origin)))
                {
                    let all = [Target::Square, Target::File, Target::Victim].map(|target| Form {
                        letter,
                        origin,
                        target,
                    });
                    forms.extend(all.map(|form| (form, kind.weight(form, style))));
                }
                forms.retain(|(_, weight)| *weight > RARE);
                forms.sort_by(|a, b| b.1.total_cmp(&a.1));
                forms
            };
            (0..32).map(list).collect()
        });
        let flags =
            usize::from(self.is_pawn) | usize::from(self.takes) << 1 | usize::from(style == Style::Long) << 2;
        &LISTS[flags | (self.needed as usize) << 3]
    }
}
