//! What the prior knows of a position and of a move. Changing a feature needs a new fit.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Bitboard, Board, Chess, Color, EnPassantMode, Move, Position, Role, Square, attacks};

/// A move's crossed features are hashed into a table of this many weights.
pub const WEIGHTS: usize = 1 << 19;
const CROSSED: usize = 16;
/// How many values each of the network's inputs has: those of a move, and then those of a position.
const INPUTS: [u32; 17] =
    [384, 384, 420, 240, 216, 252, 216, 384, 96, 1176, 1350, 768, 768, 448, 448, 56, 48];
const MOVE_INPUTS: usize = 11;
/// The network has a row of weights for each value of each input.
pub const ROWS: usize = row(INPUTS.len(), 0);
/// The opening book reaches this far.
pub const BOOK_MOVES: u32 = 10;

const fn row(input: usize, value: u32) -> usize {
    if input == 0 { value as usize } else { row(input - 1, value + INPUTS[input - 1]) }
}

pub struct Features {
    /// The move's places in the table of weights, and its rows in the network.
    pub places: [usize; CROSSED],
    pub rows: [usize; MOVE_INPUTS],
    pub check: bool,
}

/// The last move, then the one before it.
pub type Recent = [Option<Move>; 2];

pub fn book_key(position: &Chess) -> Option<u32> {
    let key = || position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0 as u32;
    (position.fullmoves().get() <= BOOK_MOVES).then(key)
}

/// The squares that one side attacks with pawns, with minor pieces or less, and so on.
#[derive(Default)]
struct Reach {
    up_to: [Bitboard; 5],
    twice: Bitboard,
}

/// 0 for a pawn, 1 for a minor piece, up to 4 for the king.
fn rank_of(role: Role) -> usize {
    [0, 0, 1, 1, 2, 3, 4][role as usize]
}

/// `shakmaty`'s own is not inlined.
#[inline(always)]
fn distance(a: Square, b: Square) -> u32 {
    let [a, b] = [a, b].map(u32::from);
    (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8))
}

impl Reach {
    fn of(board: &Board, color: Color) -> Self {
        let mut reach = Self::default();
        for role in Role::ALL {
            for square in board.by_piece(role.of(color)) {
                let attacked = attacks::attacks(square, role.of(color), board.occupied());
                reach.twice |= attacked & reach.up_to[4];
                reach.up_to[rank_of(role)..].iter_mut().for_each(|squares| *squares |= attacked);
            }
        }
        reach
    }

    /// How much a piece here is in danger from this side: from 0, not at all, to 4, by a lesser piece.
    fn danger(&self, role: Role, square: Square, defended: bool) -> u32 {
        match rank_of(role) {
            _ if !self.up_to[4].contains(square) => 0,
            rank @ 1.. if self.up_to[rank - 1].contains(square) => 4,
            _ if !defended => 3,
            _ => 1 + u32::from(self.twice.contains(square)),
        }
    }
}

/// Inlined, it is given SIMD's products of 64 bits, which are several times slower than the plain ones.
#[inline(never)]
fn places(keys: &[[u32; 4]; CROSSED]) -> [usize; CROSSED] {
    let mix =
        |hash: u64, part: &u32| (hash.rotate_left(23) ^ u64::from(*part)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    std::array::from_fn(|family| (keys[family].iter().fold(family as u64 + 1, mix) >> 40) as usize % WEIGHTS)
}

/// What the features of all moves in one position share.
pub struct Situation<'a> {
    board: &'a Board,
    us: Color,
    recent: Recent,
    ours: Reach,
    theirs: Reach,
    phase: u32,
    age: u32,
    /// Our most valuable piece in danger, and the piece of theirs that is easiest to win.
    threatened: u32,
    loose: Bitboard,
    /// What the piece that has just moved attacks.
    newly_attacked: Bitboard,
    in_check: bool,
    book: Option<u32>,
}

impl<'a> Situation<'a> {
    pub fn new(position: &'a Chess, recent: Recent, book: &[u32]) -> Self {
        let (board, us) = (position.board(), position.turn());
        let (ours, theirs) = (Reach::of(board, us), Reach::of(board, !us));
        let in_danger = |square: Square, attacker: &Reach, defender: &Reach| {
            let role = board.role_at(square).filter(|&role| role != Role::King);
            role.filter(|&role| attacker.danger(role, square, defender.up_to[4].contains(square)) > 2)
        };
        let threatened =
            (board.by_color(us) & theirs.up_to[4]).into_iter().filter_map(|at| in_danger(at, &theirs, &ours));
        let pieces = (board.occupied() ^ board.pawns()).count() as u32;
        Self {
            threatened: threatened.max().map_or(0, |role| role as u32),
            loose: (board.by_color(!us) & !theirs.up_to[4]),
            phase: (pieces.saturating_sub(2) / 4).min(3) * 2 + u32::from(board.queens().any()),
            age: (position.fullmoves().get() / 4).min(6),
            newly_attacked: recent[0].map_or(Bitboard::EMPTY, |last| board.attacks_from(last.to())),
            in_check: position.is_check(),
            book: book_key(position).filter(|key| book.binary_search(key).is_ok()),
            board,
            us,
            recent,
            ours,
            theirs,
        }
    }

    /// A square as the side to move sees it.
    fn seen(&self, square: Square) -> u32 {
        u32::from(square) ^ self.us.fold_wb(0, 56)
    }

    /// A recent move by its piece and square, or 0.
    fn code(&self, m: Option<Move>) -> u32 {
        m.map_or(0, |m| m.role() as u32 * 64 + self.seen(m.to()))
    }

    /// The position's rows in the network.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        let pieces = self.board.iter().map(|(square, piece)| {
            let is_ours = piece.color == self.us;
            let (attacker, defender) =
                if is_ours { (&self.theirs, &self.ours) } else { (&self.ours, &self.theirs) };
            let in_danger = attacker.danger(piece.role, square, defender.up_to[4].contains(square)) > 2;
            let value = (u32::from(is_ours) * 6 + piece.role as u32 - 1) * 64 + self.seen(square);
            [Some(row(MOVE_INPUTS, value)), in_danger.then(|| row(MOVE_INPUTS + 1, value))]
        });
        let state = (self.threatened * 2 + u32::from(self.in_check)) * 2 + u32::from(self.us.is_white());
        let whole = [self.code(self.recent[0]), self.code(self.recent[1]), self.phase * 7 + self.age, state];
        pieces
            .flatten()
            .flatten()
            .chain(whole.into_iter().zip(MOVE_INPUTS + 2..).map(|(value, input)| row(input, value)))
    }

    #[inline(always)]
    pub fn features(&self, m: Move) -> Features {
        let (board, us, role) = (self.board, self.us, m.role());
        let (from, to) = (m.from().unwrap_or(m.to()), m.to());
        let occupied = board.occupied().without(from).with(to);
        let enemies = board.by_color(!us);
        let reach = attacks::attacks(to, m.promotion().unwrap_or(role).of(us), occupied);
        let king = board.king_of(!us).unwrap_or(to);
        let uncovers =
            attacks::ray(king, from).any() && (board.attacks_to(king, us, occupied).without(from)).any();
        let check = (reach.contains(king) && !m.is_castle()) || uncovers;

        let is_push = role == Role::Pawn && !m.is_capture();
        let defended = if is_push { self.ours.up_to[4] } else { self.ours.twice }.contains(to);
        let danger = self.theirs.danger(role, to, defended);
        let was_in_danger = self.theirs.danger(role, from, self.ours.up_to[4].contains(from));
        let best = |squares: Bitboard| {
            let mut roles = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn].into_iter();
            roles.find(|&role| (squares & board.by_role(role)).any()).map_or(0, |role| role as u32)
        };
        let (piece, victim) = (role as u32, m.capture().map_or(0, |role| role as u32));
        let (start, end) = (piece * 64 + self.seen(from), piece * 64 + self.seen(to));
        let [last, own] = self.recent;
        let near = |m: Option<Move>| m.map_or(8, |m| distance(m.to(), to));
        let taken = last.and_then(Move::capture).map_or(0, |role| role as u32);
        let again = own.map_or(0, |own| u32::from(own.to() == from) + 2 * u32::from(own.from() == Some(to)));
        let newly_attacked = self.newly_attacked.contains(from);
        let file = Bitboard::from_file(to.file());
        let pawns = |color: Color, area: Bitboard| {
            let squares = board.pawns() & board.by_color(color) & area;
            let bits = u64::from(us.fold_wb(squares, squares.flip_vertical()));
            (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 44) as u32
        };
        let around = attacks::king_attacks(to);
        let open = u32::from(pawns(us, file) == 0) + 2 * u32::from(pawns(!us, file) == 0);
        let home = board.king_of(us).map_or(0, |king| u32::from(king.file()) / 3);
        let hits_last = last.is_some_and(|last| reach.contains(last.to()));
        let guards = (reach & board.by_color(us) & self.theirs.up_to[4] & !self.ours.twice).without(from);
        let had = attacks::attacks(from, role.of(us), board.occupied());
        let mobility = |squares: Bitboard| (squares & !board.by_color(us)).count() as u32 / 2;
        let keys: [[u32; 4]; CROSSED] = [
            [end, self.phase, self.age, 0],
            [start, self.phase, self.age, 0],
            [start, end, m.promotion().map_or(0, |role| role as u32), u32::from(self.phase > 3)],
            [piece, victim, danger, self.phase / 2 * 2 + u32::from(defended)],
            [
                piece,
                was_in_danger * 2 + u32::from(newly_attacked),
                danger,
                victim * 2 + u32::from(self.in_check),
            ],
            [piece, near(last), taken, victim * 5 + danger],
            [end, self.code(last), 0, 0],
            [end, self.code(own), 0, 0],
            [
                piece,
                u32::from(check) + 2 * u32::from(hits_last),
                danger,
                self.phase * 2 + u32::from(victim > 0),
            ],
            [
                piece,
                best(reach & enemies),
                best(reach & self.loose),
                danger * 4 + (reach & enemies).count().min(3) as u32,
            ],
            [self.threatened * 5 + was_in_danger, piece, victim * 2 + u32::from(check), best(guards)],
            [piece, distance(from, king), distance(to, king), self.phase],
            [end, pawns(us, around), pawns(!us, around), 0],
            [
                piece * 4 + open,
                self.seen(to) / 8,
                again,
                self.phase / 2 * 2 + u32::from(from.file() == to.file()),
            ],
            [end, home * 3 + u32::from(king.file()) / 3, mobility(reach), u32::from(self.phase > 3)],
            self.book.map_or([piece, mobility(reach), mobility(had), 0], |key| [key, start, end, 1]),
        ];
        let (kind, bit) = (piece - 1, u32::from);
        let step =
            (self.seen(to) / 8 + 7 - self.seen(from) / 8) * 15 + self.seen(to) % 8 + 7 - self.seen(from) % 8;
        let values: [u32; MOVE_INPUTS] = [
            end - 64,
            start - 64,
            ((kind * 7 + victim) * 5 + danger) * 2 + bit(defended),
            ((kind * 5 + was_in_danger) * 2 + bit(newly_attacked)) * 4 + bit(check) * 2 + bit(hits_last),
            (kind * 6 + best(reach & enemies)) * 6 + best(reach & self.loose),
            (near(last) * 7 + taken) * 4 + bit(m.is_promotion()) * 2 + bit(uncovers),
            (kind * 6 + best(guards)) * 6 + best(had & board.by_color(us) & self.theirs.up_to[4]),
            (kind * 8 + distance(from, king)) * 8 + distance(to, king),
            (kind * 4 + open) * 4 + again,
            (kind * 14 + mobility(reach)) * 14 + mobility(had),
            kind * 225 + step,
        ];
        Features {
            places: places(&keys),
            rows: std::array::from_fn(|input| row(input, values[input])),
            check,
        }
    }
}
