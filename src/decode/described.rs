//! How likely a cell's ink is under each move in descriptive notation.

use std::sync::OnceLock;

use shakmaty::{Color, Move, Role, Square};

use super::ink::{Ink, Track};
use super::spelling::{Letters, index};
use crate::evidence::FRAMES;
use crate::evidence::alphabet::shapes;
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
}

fn sum(tracks: impl Iterator<Item = (Track, f32)>) -> Track {
    tracks.fold([0.0; FRAMES + 1], |sum, (track, weight)| {
        std::array::from_fn(|at| sum[at] + weight * track[at])
    })
}

impl<'a> Described<'a> {
    pub fn new(ink: &'a Ink, letters: &'a Letters, order: Order) -> Self {
        let table = || (0..6 * 64).map(|_| OnceLock::new()).collect();
        Self { ink, letters, order, heads: table(), tails: table() }
    }

    /// The ways to write a name and then `rest`. Brackets count as blank.
    fn before(&self, name: &str, rest: Track) -> Track {
        name.chars().rev().fold(rest, |rest, c| match Role::from_char(c) {
            Some(role) => sum(self
                .letters
                .symbols(role)
                .iter()
                .map(|(symbol, weight)| (self.ink.before(symbol, rest), *weight))),
            None if c.is_numeric() => self.ink.before(&shapes(&c.to_string()), rest),
            None => rest,
        })
    }

    fn head(&self, role: Role, from: Square) -> Track {
        let spell = |name: &str| {
            name.chars().fold(self.ink.start.clone(), |head, c| match Role::from_char(c) {
                Some(role) => self.letters.head(self.ink, &head, role),
                None if c.is_numeric() => self.ink.spell(&head, &shapes(&c.to_string())),
                None => head,
            })
        };
        // The same letter may end the one and start the other, so they are a blank apart.
        let heads = self.order.pieces(role, from, false).into_iter();
        sum(heads.map(|(name, weight)| (spell(&name).after_blank().ways(), weight)))
    }

    fn tail(&self, victim: Option<Role>, to: Square, rest: Track) -> Track {
        let mut names: Weighted = self.order.targets(victim, to);
        let near = [to.offset(8), to.offset(-8), Some(to.flip_vertical()), Some(to.flip_horizontal())];
        let slips =
            near.into_iter().flatten().filter(|_| victim.is_none()).flat_map(|near| self.order.squares(near));
        names.extend(slips.map(|(name, weight)| (name, SLIP * weight)));
        sum(names.into_iter().map(|(name, weight)| (self.before(&name, rest), weight)))
    }

    /// Of a move that is no castling, relative to the cell's likeliest reading.
    pub fn fit(&self, m: Move, side: Color) -> f32 {
        let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(|square| seen_by(side, square));
        let (end, victim) = (|| self.ink.ending(&[]), m.capture());
        let head = self.heads[64 * index(m.role()) + usize::from(from)]
            .get_or_init(|| self.head(m.role(), from).into());
        let tail = self.tails[64 * index(victim.unwrap_or(Role::King)) + usize::from(to)]
            .get_or_init(|| self.tail(victim, to, end()).into());
        let Some(crown) = m.promotion() else { return self.ink.joined(head, tail) };
        let crowned = self.tail(victim, to, self.before(&crown.upper_char().to_string(), end()));
        BARE_PROMOTION[usize::from(crown != Role::Queen)] * self.ink.joined(head, tail)
            + self.ink.joined(head, &crowned)
    }
}
