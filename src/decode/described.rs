//! How likely a cell's ink is under each move in descriptive notation.

use std::sync::OnceLock;

use shakmaty::{Color, Move, Role, Square};

use super::ink::{Head, Ink, Track, sum};
use super::spelling::{Letters, index};
use crate::evidence::alphabet::shapes;
use crate::models::memo::Memo;
use crate::notation::descriptive::{Order, Weighted, seen_by};
use crate::notation::forms::BARE_PROMOTION;

/// The share of moves that name the wrong wing, or count the rank from the wrong edge or one off.
const SLIP: f32 = 0.002;

/// A cell's heads and tails, each summed over its names when it is first needed.
pub struct Described<'a> {
    ink: &'a Ink,
    letters: &'a Letters,
    order: Order,
    /// By piece and square.
    heads: Vec<OnceLock<Box<Track>>>,
    /// By what is taken, which is nothing in the place of the king, and square.
    tails: Vec<OnceLock<Box<Track>>>,
    /// The names share most of their starts and their ends.
    starts: Memo<Head>,
    ends: Memo<Track>,
}

impl<'a> Described<'a> {
    pub fn new(ink: &'a Ink, letters: &'a Letters, order: Order) -> Self {
        let table = || (0..6 * 64).map(|_| OnceLock::new()).collect();
        Self {
            ink,
            letters,
            order,
            heads: table(),
            tails: table(),
            starts: Memo::new(128),
            ends: Memo::new(256),
        }
    }

    /// The ways to start the cell with a name. Brackets count as blank.
    fn starting(&self, name: &str) -> Head {
        let name = name.trim_end_matches(['(', ')']);
        let Some((start, last)) = name.split_at_checked(name.len().wrapping_sub(1)) else {
            return self.ink.start.clone();
        };
        self.starts.get(name, || match last.chars().find_map(Role::from_char) {
            Some(role) => self.letters.head(self.ink, &self.starting(start), role),
            None => self.ink.spell(&self.starting(start), &shapes(last)),
        })
    }

    /// The same for its end.
    fn ending(&self, name: &str) -> Track {
        let name = name.trim_matches(['(', ')']);
        let Some((first, end)) = name.split_at_checked(1) else { return self.ink.ending(&[]) };
        self.ends.get(name, || match first.chars().find_map(Role::from_char) {
            Some(role) => self.letters.before(self.ink, role, self.ending(end)),
            None => self.ink.before(&shapes(first), self.ending(end)),
        })
    }

    fn head(&self, role: Role, from: Square) -> &Track {
        self.heads[64 * index(role) + usize::from(from)].get_or_init(|| {
            // The same letter may end the one and start the other, so they are a blank apart.
            let names = self.order.pieces(role, from, false).into_iter();
            sum(names.map(|(name, weight)| (self.starting(&name).after_blank().ways(), weight))).into()
        })
    }

    /// What is taken or the square that is reached, with `crown` after it.
    fn target(&self, victim: Option<Role>, to: Square, crown: &str) -> Track {
        let mut names: Weighted = self.order.targets(victim, to);
        let near = [to.offset(8), to.offset(-8), Some(to.flip_vertical()), Some(to.flip_horizontal())];
        let slips =
            near.into_iter().flatten().filter(|_| victim.is_none()).flat_map(|near| self.order.squares(near));
        names.extend(slips.map(|(name, weight)| (name, SLIP * weight)));
        sum(names.into_iter().map(|(name, weight)| (self.ending(&(name + crown)), weight)))
    }

    fn tail(&self, victim: Option<Role>, to: Square) -> &Track {
        self.tails[64 * index(victim.unwrap_or(Role::King)) + usize::from(to)]
            .get_or_init(|| self.target(victim, to, "").into())
    }

    /// Of a move that is no castling, relative to the cell's likeliest reading.
    pub fn fit(&self, m: Move, side: Color) -> f32 {
        let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(|square| seen_by(side, square));
        let (head, tail) = (self.head(m.role(), from), self.tail(m.capture(), to));
        let Some(crown) = m.promotion() else { return self.ink.joined(head, tail) };
        let crowned = self.target(m.capture(), to, &crown.upper_char().to_string());
        BARE_PROMOTION[usize::from(crown != Role::Queen)] * self.ink.joined(head, tail)
            + self.ink.joined(head, &crowned)
    }
}
