//! Moves that are known by their cells, as limits on the search. Their plies follow from it.

use shakmaty::san::San;
use shakmaty::{Move, Role};

use super::inked::Inked;
use super::observations::{Observations, Transition};
use crate::chess::Ply;

/// Where a move stands on one sheet. Cells are counted through the sheet's pages.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    In(usize),
    /// The writer left it out, and it is played before anything from this cell on.
    Before(usize),
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Pin {
    /// Where it was last played. Only the side binds the search.
    pub ply: Ply,
    pub san: San,
    pub places: [Place; 2],
}

/// The pins with their places among the inked cells.
pub struct Pins {
    pins: Vec<Pin>,
    /// For each pin and sheet, how many cells may be used up before it is played.
    limits: Vec<[usize; 2]>,
}

/// A move that is given may leave out the capture sign, and the queen of a promotion.
pub fn satisfies(san: &San, m: Move) -> bool {
    match *san {
        San::Normal { role, file, rank, capture, to, promotion } => {
            let promotion = promotion.or(m.promotion().map(|_| Role::Queen));
            let capture = capture || (m.is_capture() && (role != Role::Pawn || file.is_some()));
            San::Normal { role, file, rank, capture, to, promotion }.matches(m)
        }
        _ => san.matches(m),
    }
}

impl Pins {
    pub const NONE: &'static Self = &Self { pins: Vec::new(), limits: Vec::new() };

    pub fn new(pins: &[Pin], inked: &[Inked]) -> Self {
        let placed = |pin: &Pin| {
            let places = std::array::from_fn(|sheet| match (inked.get(sheet), pin.places[sheet]) {
                (Some(inked), Place::In(cell)) => Place::In(inked.place_of(cell)),
                (Some(inked), Place::Before(cell)) => {
                    Place::Before(inked.place_of(cell).min(inked.in_game().len()))
                }
                _ => Place::Unknown,
            });
            Pin { places, ..pin.clone() }
        };
        let pins: Vec<Pin> = pins.iter().map(placed).collect();
        let mut limits = vec![[usize::MAX; 2]; pins.len() + 1];
        for (index, pin) in pins.iter().enumerate().rev() {
            limits[index] = std::array::from_fn(|sheet| match pin.places[sheet] {
                Place::In(cell) | Place::Before(cell) => cell.min(limits[index + 1][sheet]),
                Place::Unknown => limits[index + 1][sheet],
            });
        }
        Self { pins, limits }
    }

    pub fn len(&self) -> usize {
        self.pins.len()
    }

    /// Whether a move that is no pin may be read like this, once so many pins are `played`.
    pub fn allow(&self, played: usize, sheet: usize, transition: &Transition) -> bool {
        self.limits.get(played).is_none_or(|limits| transition.next <= limits[sheet])
    }

    /// The next pin, if it can be played at this ply.
    pub fn due(&self, played: usize, ply: Ply) -> Option<&San> {
        self.pins.get(played).filter(|pin| pin.ply.side() == ply.side()).map(|pin| &pin.san)
    }

    /// Narrows the ways to read a move from a sheet to those that play the next pin.
    pub fn narrow(
        &self,
        played: usize,
        (sheet, cells): (usize, &Observations),
        at: usize,
        all: &mut Vec<Transition>,
    ) {
        match self.pins[played].places[sheet] {
            Place::In(cell) => all.retain(|transition| transition.cell == Some(cell)),
            Place::Before(cell) => *all = Vec::from_iter(cells.passing(at, cell)),
            Place::Unknown => all.retain(|transition| self.allow(played + 1, sheet, transition)),
        }
    }
}
