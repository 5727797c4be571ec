//! The letters of the pieces, as one writer uses them.

use shakmaty::{File, Role, Square};

use super::ink::{Head, Ink, Track, sum};
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;
use crate::notation::descriptive::Order;
use crate::notation::forms::{Form, Style};

/// The share of misread cells that the costs stand for. On a sheet with more, any cell is more of a wildcard.
pub const USUALLY_MISREAD: f32 = 0.03;

/// How one writer spells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Habits {
    /// The shares of captures and of checks that get their sign.
    pub captures: f32,
    pub checks: f32,
    /// For each role, the share that gets its English letter on a sheet in another language.
    pub english: [f32; 6],
    /// The share of cells that are read as something else than their move.
    pub misread: f32,
    /// For pieces and for pawns, the least weight of each form. Before anything is known of the
    /// writer there is none, and every form gets the benefit of the doubt.
    pub forms: Option<[[f32; Form::COUNT]; 2]>,
}

impl Default for Habits {
    fn default() -> Self {
        Self { captures: 0.8, checks: 0.65, english: [0.004; 6], misread: USUALLY_MISREAD, forms: None }
    }
}

pub fn index(role: Role) -> usize {
    role as usize - 1
}

/// A language's symbols as shapes, with their weights, for each role.
pub struct Letters {
    symbols: [Vec<(Vec<Shape>, f32)>; 6],
    /// Arabic and Hebrew letters may stand to the right of the square.
    pub may_follow: bool,
    /// A piece's letter and a file that are one shape together: Hebrew's king and its e make the queen's symbol.
    pub run_together: Vec<(Role, File, Shape)>,
    pub style: Style,
    pub order: Order,
    pub habits: Habits,
}

impl Letters {
    pub fn new(language: &Language, style: Style, habits: Habits) -> Self {
        let alike = language.alike();
        let symbols = Role::ALL.map(|role| {
            let mut found: Vec<(Vec<Shape>, f32)> = Vec::new();
            let own = alike
                .iter()
                .flat_map(|l| l.symbols(role))
                .map(|s| (s, if language.is_borrowed(role, s) { 0.2 } else { 1.0 }));
            let english = (&Language::english().symbols(role)[0], habits.english[index(role)]);
            for (symbol, weight) in own.chain([english]) {
                let symbol = shapes(symbol);
                if !symbol.is_empty() && found.iter().all(|(known, _)| *known != symbol) {
                    found.push((symbol, weight));
                }
            }
            found
        });
        let may_follow = language.symbols(Role::King)[0].contains(|c| ('\u{590}'..='\u{6ff}').contains(&c));
        let mut run_together = Vec::new();
        for (file, name) in File::ALL.into_iter().zip(language.files()) {
            for role in Role::ALL {
                let both = language.symbols(role).iter().map(|symbol| shapes(&format!("{symbol}{name}")));
                run_together.extend(both.filter(|both| both.len() == 1).map(|both| (role, file, both[0])));
            }
        }
        Self { symbols, may_follow, run_together, style, order: Order::of(language), habits }
    }

    pub fn head(&self, ink: &Ink, after: &Head, role: Role) -> Head {
        Head::either(
            self.symbols[index(role)].iter().map(|(symbol, weight)| (ink.spell(after, symbol), *weight)),
        )
    }

    /// The likelihood of the cell as a move of this piece to any square.
    pub fn any_square(&self, ink: &Ink, role: Role) -> f32 {
        let tails = self.may_follow.then(|| self.followed_by(ink, role));
        let followed =
            tails.map_or(0.0, |tails| Square::ALL.iter().map(|&to| ink.meet(&ink.start, &tails, to)).sum());
        ink.then_any_square(&self.head(ink, &ink.start, role), self.style) + followed
    }

    /// The tail of each square with a piece's symbol after it.
    pub fn followed_by(&self, ink: &Ink, role: Role) -> Vec<Track> {
        ink.square_tails(&self.before(ink, role, ink.ending(&[])))
    }

    /// The ways to write a piece's symbol and then `rest`.
    pub fn before(&self, ink: &Ink, role: Role, rest: Track) -> Track {
        sum(self.symbols[index(role)].iter().map(|(symbol, weight)| (ink.before(symbol, rest), *weight)))
    }
}
