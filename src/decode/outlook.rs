//! What a piece on a square is worth to the cells that are still to come.
//!
//! A line with a misread move mostly fails many plies later, when the piece is needed. So each piece is
//! followed by itself, backwards through the cells and on an empty board, and the beam prefers lines whose
//! pieces stand where the later writing wants them. No game's score changes by it.

use std::sync::LazyLock;

use shakmaty::{Bitboard, ByColor, ByRole, CastlingSide, Color, File, Move, Rank, Role, Square, attacks};

use super::beam::{Worths, kind};
use super::entry::Entry;
use super::ink::Ink;
use super::spelling::Spellings;
use crate::chess::Side;
use crate::notation::forms::{Origin, Style};

/// The share of all moves that each role makes, and about how many of a player's pieces have a part in that.
pub const SHARES: ByRole<(f32, f32)> = ByRole {
    pawn: (0.27, 6.0),
    knight: (0.17, 1.5),
    bishop: (0.15, 1.3),
    rook: (0.16, 1.7),
    queen: (0.12, 1.0),
    king: (0.1, 1.0),
};
const CASTLING: f32 = 0.015;

/// The share of the other side's moves that take a given piece.
const TAKEN: f32 = 0.04;
/// What is left of a cell's likelihood without the one piece that could have made its move.
const LEAST: f32 = 0.05;
/// A piece's odds stay within this factor, since a writer's slip or a promotion can spoil any forecast.
const MOST: f32 = 55.0;
/// Each piece counts on the others to stand in for it, which they seldom can. This makes up for that.
const WEIGHT: f32 = 1.5;

/// The moves that a piece may have from a square, each with its share of them.
type Moves = Vec<(Move, f32)>;

fn moves(color: Color, role: Role, from: Square) -> Moves {
    let to = |to: Square, capture: Option<Role>| {
        let promotion = (role == Role::Pawn && Bitboard::BACKRANKS.contains(to)).then_some(Role::Queen);
        Move::Normal { role, from, capture, to, promotion }
    };
    let attacked = attacks::attacks(from, role.of(color), Bitboard::EMPTY).into_iter();
    let mut moves: Moves = match role {
        Role::Pawn if Bitboard::BACKRANKS.contains(from) => Vec::new(),
        Role::Pawn => {
            let steps = 1..=1 + i32::from(from.rank() == color.relative_rank(Rank::Second));
            let pushes =
                steps.filter_map(|steps| Some((to(from.offset(color.fold_wb(8, -8) * steps)?, None), 1.0)));
            pushes.chain(attacked.map(|square| (to(square, Some(Role::Pawn)), 0.3))).collect()
        }
        // A long move is more often blocked.
        _ => attacked.map(|square| (to(square, None), 0.8f32.powi(from.distance(square) as i32))).collect(),
    };
    let total: f32 = moves.iter().map(|(_, share)| share).sum();
    moves.iter_mut().for_each(|(_, share)| *share /= total);
    moves
}

static MOVES: LazyLock<ByColor<ByRole<[Moves; 64]>>> = LazyLock::new(|| {
    ByColor::new_with(|color| ByRole::new_with(|role| Square::ALL.map(|from| moves(color, role, from))))
});

/// The king's and the rook's way in castling on one wing, and the move.
fn castling(color: Color, wing: CastlingSide) -> ([(Role, Square, Square); 2], Move) {
    let corner = if wing.is_king_side() { File::H } else { File::A };
    let [king, rook] = [File::E, corner].map(|file| Square::from_coords(file, color.backrank()));
    let ways = [(Role::King, king, wing.king_to(color)), (Role::Rook, rook, wing.rook_to(color))];
    (ways, Move::Castle { king, rook })
}

/// How much likelier the writing from a cell of `color`'s on is with each piece on each square than
/// without that piece. `after` has the same for the next cell.
fn odds_before(cell: &Spellings, color: Color, after: &Worths) -> Worths {
    let (all, unplaced) = (&MOVES[color], ByRole::new_with(|role| cell.unplaced(role)));
    let fit = |m: Move| cell.fit((m, color), Origin::None, cell.ink.check > 0.5).total;
    let mut pawns = all.pawn.concat();
    pawns.iter_mut().for_each(|(m, share)| *share *= fit(*m));
    let castles =
        CastlingSide::ALL.map(|wing| castling(color, wing)).map(|(ways, m)| (ways, CASTLING * fit(m)));
    // How much of the cell each role and each square explains, with no board.
    let (mut by_role, mut by_square) = (ByRole::<f32>::default(), [0.0; 64]);
    let pieces = Role::ALL[1..].iter().flat_map(|&role| (0..64).map(move |to| (role, to)));
    let pieces = pieces.map(|(role, to)| (role, to, unplaced[role][to] / 64.0));
    for (role, to, fit) in pieces.chain(pawns.iter().map(|(m, fit)| (Role::Pawn, m.to().into(), fit / 48.0)))
    {
        by_role[role] += SHARES[role].0 * fit;
        by_square[to] += SHARES[role].0 * fit;
    }
    let total = by_role.iter().sum::<f32>() + castles[0].1 + castles[1].1;
    // How much likelier than usual it is that the move takes a piece.
    let (captures, mut odds) = (0.3 + 3.2 * cell.ink.capture, [[0.0; 64]; 12]);
    for role in Role::ALL {
        let ((share, count), own, enemy) = (SHARES[role], kind(color, role), kind(!color, role));
        let (moving, taken) = (share / count, if role == Role::King { 0.0 } else { TAKEN });
        // Without this piece, another must explain the cell.
        let gain = moving * (1.0 - moving) / (total * (1.0 - by_role[role] / total / count).max(LEAST));
        let then = |m: Move| gain * after[kind(color, m.promotion().unwrap_or(role))][usize::from(m.to())];
        for from in 0..64 {
            let there = by_square[from] / total;
            // A move to its square leaves no piece standing.
            let stays = 1.0 - 0.9 * there;
            odds[enemy][from] = (1.0 - taken) * stays * after[enemy][from] + taken * 64.0 * there * captures;
            odds[own][from] = (1.0 - moving) * stays * after[own][from];
            for &(m, share) in all[role][from].iter().filter(|_| role != Role::Pawn) {
                odds[own][from] += share * unplaced[role][usize::from(m.to())] * then(m);
            }
        }
        for &(m, fit) in pawns.iter().filter(|_| role == Role::Pawn) {
            odds[own][m.from().map_or(0, usize::from)] += fit * then(m);
        }
    }
    for (ways, fit) in castles {
        for (role, from, to) in ways {
            // A piece on its first square castles several times as often as its kind does.
            let own = kind(color, role);
            odds[own][usize::from(from)] += 4.0 * fit / total * after[own][usize::from(to)];
        }
    }
    odds.map(|row| row.map(|odds| odds.clamp(1.0 / MOST, MOST)))
}

/// Whether a sheet has an outlook. Running text does not tell the sides, and the names of squares in
/// descriptive notation tell too little to narrow the search by.
pub fn is_possible(cells: &[(Entry, Ink)], style: Style) -> bool {
    style != Style::Descriptive && cells.iter().all(|(entry, _)| entry.side.is_some())
}

/// The worths before each cell and after the last.
pub fn worths(cells: &[Spellings], sides: &[Option<Side>]) -> Vec<Worths> {
    let mut all = vec![[[1.0; 64]; 12]; cells.len() + 1];
    for (at, (cell, side)) in cells.iter().zip(sides).enumerate().rev() {
        all[at] = odds_before(cell, Color::from_white(*side == Some(Side::White)), &all[at + 1]);
    }
    all.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|odds| *odds = WEIGHT * odds.ln());
    all
}

#[cfg(test)]
mod tests {
    use super::super::Source;
    use super::super::beam::Effort;
    use super::super::letters::{Habits, Letters};
    use super::super::observations::Observations;
    use super::super::search::Problem;
    use super::*;
    use crate::chess::Start;
    use crate::evidence::PageScan;
    use crate::models::Models;
    use crate::notation::Language;

    fn with_sheet<T>(text: &str, work: impl FnOnce(Observations) -> T) -> T {
        let (scan, costs) = (PageScan::of_text(text), &Models::without_networks().costs);
        let inked = Source { pages: vec![&scan], ..Source::default() }.inked(0, costs, |_| false);
        let letters = Letters::new(Language::english(), inked.style, Habits::default());
        work(Observations::new(&inked.cells, &letters, costs))
    }

    #[test]
    fn a_piece_is_worth_most_where_a_later_move_needs_it() {
        let worths = with_sheet("a3 a6 Nd4 h6 exd5 O-O", |sheet| sheet.worths[0]);
        for (color, role, [needed, other]) in [
            (Color::White, Role::Knight, [Square::F3, Square::G3]),
            (Color::White, Role::Pawn, [Square::E4, Square::C4]),
            (Color::Black, Role::Bishop, [Square::D5, Square::E5]),
            (Color::Black, Role::King, [Square::E8, Square::D8]),
        ] {
            let [needed, other] =
                [needed, other].map(|square| worths[kind(color, role)][usize::from(square)]);
            assert!(needed > other + 1.0, "{color} {role:?}: {needed} against {other}");
        }
    }

    #[test]
    fn a_narrow_beam_keeps_the_knight_that_is_needed_later() {
        // Either knight may go to d2, and the last cell tells which one stayed.
        for (last, from) in [("Nc3", Square::F3), ("Ne5", Square::B1)] {
            let path = with_sheet(&format!("d4 d5 Nf3 Nf6 Nd2 e6 a3 a6 h3 h6 {last}"), |sheet| {
                let (sheets, start) = ([sheet], Start::default());
                let narrow = |_| Effort { width: 1, margin: 9.0, variety: 0, reach: 13.0 };
                Problem::new(Models::without_networks(), &sheets, &start)
                    .search(narrow)
                    .ok()
                    .unwrap()
                    .best()
                    .1
            });
            assert_eq!((path[4].played.from(), path.len()), (Some(from), 11));
        }
    }
}
