//! Chooses which lines of play survive a ply.
//!
//! Taking only the best would fill the beam with near copies of one game. So some places go to
//! lines that put a piece on a square where no better line has it. The other rook, or the other
//! reading of an illegible cell, then stays alive until a move far ahead needs it.

use shakmaty::{Chess, Color, Position, Role};

/// How hard to search.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// Lines kept for their score alone, if they are within `margin` of the best.
    pub width: usize,
    pub margin: f32,
    /// Lines kept for each piece on each square, if they are within `reach` of the best.
    pub variety: usize,
    pub reach: f32,
}

/// The squares of each kind of piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Placement([u64; 12]);

fn kind(color: Color, role: Role) -> usize {
    6 * usize::from(color.is_white()) + role as usize - 1
}

impl Placement {
    pub fn of(position: &Chess) -> Self {
        let mut squares = [0; 12];
        for (color, role) in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| (color, role))) {
            squares[kind(color, role)] = position.board().by_piece(role.of(color)).into();
        }
        Self(squares)
    }
}

/// Is offered lines from the best down.
pub struct Pruner {
    effort: Effort,
    admitted: usize,
    /// Level n has the squares on which more than n admitted lines have each piece.
    seen: Vec<[u64; 12]>,
    /// Lines admitted at each pair of places on the sheets.
    places: Vec<([usize; 2], usize)>,
}

impl Pruner {
    pub fn new(effort: Effort) -> Self {
        Self { effort, admitted: 0, seen: vec![[0; 12]; effort.variety], places: Vec::new() }
    }

    pub fn admits(&mut self, behind: f32, placement: &Placement, at: [usize; 2]) -> bool {
        let place = self.places.iter().position(|(known, _)| *known == at).unwrap_or_else(|| {
            self.places.push((at, 0));
            self.places.len() - 1
        });
        let is_good = self.admitted < self.effort.width && behind < self.effort.margin;
        let is_new = self
            .seen
            .last()
            .is_some_and(|seen| placement.0.iter().zip(seen).any(|(own, seen)| own & !seen != 0));
        // A slip in the order of the cells shows its worth only a few plies later.
        let is_elsewhere = self.places[place].1 < 2 + self.effort.width / 12 && place < 8;
        if !(is_good || is_new || is_elsewhere) {
            return false;
        }
        self.admitted += 1;
        self.places[place].1 += 1;
        let mut carried = placement.0;
        for level in &mut self.seen {
            for (seen, carried) in level.iter_mut().zip(&mut carried) {
                (*seen, *carried) = (*seen | *carried, *seen & *carried);
            }
        }
        true
    }
}
