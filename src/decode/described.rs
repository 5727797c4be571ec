//! How likely a cell's ink is under each move in descriptive notation.

use std::sync::OnceLock;

use shakmaty::{Color, Move, Role};

use super::ink::{Head, Ink, Track, sum};
use super::letters::Letters;
use super::names::{Letter, Names, mover, target};
use crate::notation::descriptive::seen_by;
use crate::notation::forms::BARE_PROMOTION;

/// Each is worked out when it is first needed.
type Table<T> = Vec<OnceLock<Box<T>>>;

fn table<T>(length: usize) -> Table<T> {
    (0..length).map(|_| OnceLock::new()).collect()
}

pub struct Described<'a> {
    ink: &'a Ink,
    letters: &'a Letters,
    names: &'static Names,
    /// The ways to start the cell with the chain up to each link, and to end it.
    starts: Table<Head>,
    ends: Table<Track>,
    /// Their sums over the names of each mover, and of each target.
    heads: Table<Track>,
    tails: Table<Track>,
}

impl<'a> Described<'a> {
    pub fn new(ink: &'a Ink, letters: &'a Letters) -> Self {
        let names = Names::of(letters.order);
        let (starts, ends) = (table(names.movers.links.len()), table(names.targets.links.len()));
        let (heads, tails) = (table(names.movers.choices.len()), table(names.targets.choices.len()));
        Self { ink, letters, names, starts, ends, heads, tails }
    }

    fn start(&self, link: usize) -> &Head {
        self.starts[link].get_or_init(|| {
            Box::new(match self.names.movers.links[link] {
                None => self.ink.start.clone(),
                Some((before, Letter::Piece(role))) => self.letters.head(self.ink, self.start(before), role),
                Some((before, Letter::Other(shape))) => self.ink.spell(self.start(before), &[shape]),
            })
        })
    }

    fn end(&self, link: usize) -> &Track {
        self.ends[link].get_or_init(|| {
            Box::new(match self.names.targets.links[link] {
                None => self.ink.ending(&[]),
                Some((after, Letter::Piece(role))) => self.letters.before(self.ink, role, *self.end(after)),
                Some((after, Letter::Other(shape))) => self.ink.before(&[shape], *self.end(after)),
            })
        })
    }

    fn head(&self, mover: usize) -> &Track {
        self.heads[mover].get_or_init(|| {
            // The same letter may end the one and start the other, so they are a blank apart.
            let names = self.names.movers.choices[mover].iter();
            sum(names.map(|&(link, weight)| (self.start(link).open(), weight))).into()
        })
    }

    fn tail(&self, target: usize) -> &Track {
        self.tails[target].get_or_init(|| {
            let names = self.names.targets.choices[target].iter();
            self.ink.started(&sum(names.map(|&(link, weight)| (*self.end(link), weight)))).into()
        })
    }

    /// Of a move that is no castling, relative to the cell's likeliest reading.
    pub fn fit(&self, m: Move, side: Color) -> f32 {
        let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(|square| seen_by(side, square));
        let head = self.head(mover(m.role(), from));
        let with = |crown| self.ink.joined(head, self.tail(target(m.capture(), to, crown)));
        let Some(crown) = m.promotion() else { return with(None) };
        BARE_PROMOTION[usize::from(crown != Role::Queen)] * with(None) + with(Some(crown))
    }
}
