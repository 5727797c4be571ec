//! Chooses which lines of play survive a ply.
//!
//! Taking only the best would fill the beam with near copies of one game. So some places go to
//! lines that put a piece on a square where no better line has it. The other rook, or the other
//! reading of an illegible cell, then stays alive until a move far ahead needs it.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square};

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placement([u64; 12]);

/// A figure for each kind of piece on each square.
pub type Worths = [[f32; 64]; 12];

pub fn kind(color: Color, role: Role) -> usize {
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

    /// How much more its pieces are worth than those of another.
    pub fn lead(&self, other: &Self, worths: &Worths) -> f32 {
        let mut lead = 0.0;
        for ((own, other), worths) in self.0.iter().zip(other.0).zip(worths) {
            for square in Bitboard(own ^ other) {
                let worth = worths[usize::from(square)];
                lead += if Bitboard(other).contains(square) { -worth } else { worth };
            }
        }
        lead
    }

    /// After a move by `color`. It is much quicker than playing that.
    pub fn after(mut self, played: Move, color: Color) -> Self {
        changes(played, color, |kind, square, _| self.0[kind] ^= 1 << u8::from(square));
        self
    }
}

/// Tells of each kind of piece that a move takes from a square (-1), or puts on one (1).
#[inline(always)]
fn changes(played: Move, color: Color, mut tell: impl FnMut(usize, Square, f32)) {
    played.from().inspect(|&from| tell(kind(color, played.role()), from, -1.0));
    if let Some(wing) = played.castling_side() {
        tell(kind(color, Role::Rook), played.to(), -1.0);
        tell(kind(color, Role::Rook), wing.rook_to(color), 1.0);
        tell(kind(color, Role::King), wing.king_to(color), 1.0);
    } else {
        let taken_on = match played {
            Move::EnPassant { from, to } => Square::from_coords(to.file(), from.rank()),
            _ => played.to(),
        };
        played.capture().inspect(|&victim| tell(kind(!color, victim), taken_on, -1.0));
        tell(kind(color, played.promotion().unwrap_or(played.role())), played.to(), 1.0);
    }
}

/// How much more the pieces are worth after a move by `color`.
pub fn gain(played: Move, color: Color, worths: &Worths) -> f32 {
    let mut gain = 0.0;
    changes(played, color, |kind, square, sign| gain += sign * worths[kind][usize::from(square)]);
    gain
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

    fn place(&mut self, at: [usize; 2]) -> usize {
        self.places.iter().position(|(known, _)| *known == at).unwrap_or_else(|| {
            self.places.push((at, 0));
            self.places.len() - 1
        })
    }

    pub fn wants(&mut self, behind: f32, placement: &Placement, at: [usize; 2]) -> bool {
        let is_good = self.admitted < self.effort.width && behind < self.effort.margin;
        let is_new = self
            .seen
            .last()
            .is_some_and(|seen| placement.0.iter().zip(seen).any(|(own, seen)| own & !seen != 0));
        let place = self.place(at);
        // A slip in the order of the cells shows its worth only a few plies later.
        let is_elsewhere = self.places[place].1 < 2 + self.effort.width / 12 && place < 8;
        is_good || is_new || is_elsewhere
    }

    pub fn admit(&mut self, placement: &Placement, at: [usize; 2]) {
        let place = self.place(at);
        self.admitted += 1;
        self.places[place].1 += 1;
        let mut carried = placement.0;
        for level in &mut self.seen {
            for (seen, carried) in level.iter_mut().zip(&mut carried) {
                (*seen, *carried) = (*seen | *carried, *seen & *carried);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode;
    use shakmaty::fen::Fen;

    use super::*;

    #[test]
    fn a_placement_follows_every_kind_of_move() {
        // Both castlings, one in which the king stays where it is, promotions, and a pawn to take in passing.
        let fens =
            ["r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 9", "1r4kr/8/8/8/3pP3/8/p7/1R4KR b BHbh e3 0 9"];
        let worths =
            std::array::from_fn(|kind| std::array::from_fn(|at| ((kind + 3) * at * at % 101) as f32));
        for fen in fens {
            let position: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap();
            let moves = position.legal_moves();
            assert!(
                [Move::is_castle, Move::is_en_passant, Move::is_promotion]
                    .iter()
                    .all(|is| moves.iter().any(|m| is(*m)))
            );
            for played in moves {
                let after = Placement::of(&position.clone().play(played).unwrap());
                assert_eq!(Placement::of(&position).after(played, position.turn()), after, "{played}");
                let lead = after.lead(&Placement::of(&position), &worths);
                assert_eq!(gain(played, position.turn(), &worths), lead, "{played}");
            }
        }
    }
}
