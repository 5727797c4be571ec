//! How likely a cell's ink is under each move: a sum over spellings and over a writer's slips.
//!
//! The shares here are estimates, checked on the `dev` sheets.

use std::sync::OnceLock;

use shakmaty::{CastlingSide, File, Move, Rank, Role, Square};

use super::ink::{Head, Ink, Track, file_shape, rank_shape};
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;

/// The likelihood of any move at all, for a cell that reads as another, is illegible, or is empty.
const UNDER_MOVE: f32 = 0.00003;
const UNDER_SCRIBBLE: f32 = 0.0006;
const UNDER_NOTHING: f32 = 0.006;
/// The shares of moves that get a sign which they should not have.
const STRAY_CAPTURE: f32 = 0.015;
const STRAY_CHECK: f32 = 0.02;

/// How one writer spells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Habits {
    /// The shares of captures and of checks that get their sign.
    pub captures: f32,
    pub checks: f32,
    /// For each role, the share that gets its English letter on a sheet in another language.
    pub english: [f32; 6],
}

impl Default for Habits {
    fn default() -> Self {
        Self { captures: 0.8, checks: 0.65, english: [0.004; 6] }
    }
}

pub fn index(role: Role) -> usize {
    role as usize - 1
}

/// A language's symbols as shapes, with their weights, for each role.
pub struct Letters {
    symbols: [Vec<(Vec<Shape>, f32)>; 6],
    /// Arabic and Hebrew letters may stand to the right of the square.
    may_follow: bool,
    habits: Habits,
}

impl Letters {
    pub fn new(language: &Language, habits: Habits) -> Self {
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
        Self { symbols, may_follow, habits }
    }

    fn head(&self, ink: &Ink, after: &Head, role: Role) -> Head {
        ink.either(
            self.symbols[index(role)].iter().map(|(symbol, weight)| (ink.spell(after, symbol), *weight)),
        )
    }

    /// The likelihood of the cell as a move of this piece to any square.
    pub fn any_square(&self, ink: &Ink, role: Role) -> f32 {
        ink.then_any_square(&self.head(ink, &ink.start, role))
    }

    /// The tail of each square with a piece's symbol after it.
    fn followed_by(&self, ink: &Ink, role: Role) -> Vec<Track> {
        let mut rest = [0.0; crate::evidence::FRAMES + 1];
        for (symbol, weight) in &self.symbols[index(role)] {
            rest.iter_mut().zip(ink.ending(symbol)).for_each(|(sum, ending)| *sum += ending * weight);
        }
        ink.square_tails(&rest)
    }
}

/// What SAN would have to say of a move's origin.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Needless,
    File,
    Rank,
}

/// A move's likelihood, relative to the cell's likeliest reading.
#[derive(Clone, Copy)]
pub struct Fit {
    /// As a right spelling of the move.
    pub exact: f32,
    /// With slips and illegible writing allowed for.
    pub total: f32,
}

/// A cell under one language.
pub struct Spellings<'a> {
    pub ink: &'a Ink,
    letters: &'a Letters,
    /// For each role, its letter. A pawn mostly has none.
    heads: [Head; 6],
    /// The letter and each file, then the letter and each rank.
    origins: [OnceLock<Vec<Head>>; 6],
    promotions: [OnceLock<Vec<Track>>; 6],
    /// By role and square: with no origin written, and with any.
    short: [[f32; 64]; 6],
    slipped: [[f32; 64]; 6],
    /// `ed`, `Nxe` and `NxP`: by what takes (a pawn's file, then the pieces) and what is taken.
    abbreviated: OnceLock<[[f32; 14]; 14]>,
    castles: [f32; 2],
    /// The likelihood of any move at all, for a cell that cannot be read.
    pub floor: f32,
}

impl<'a> Spellings<'a> {
    pub fn new(ink: &'a Ink, letters: &'a Letters) -> Self {
        let heads = Role::ALL.map(|role| match (role, letters.head(ink, &ink.start, role)) {
            (Role::Pawn, lettered) => ink.either([(ink.start.clone(), 1.0), (lettered, 0.01)].into_iter()),
            (_, head) => head,
        });
        let short = Role::ALL.map(|role| {
            let mut row = Square::ALL.map(|square| ink.meet(&heads[index(role)], &ink.squares, square));
            if letters.may_follow {
                let tails = letters.followed_by(ink, role);
                Square::ALL
                    .iter()
                    .for_each(|&square| row[usize::from(square)] += ink.meet(&ink.start, &tails, square));
            }
            row
        });
        let castle = |text| ink.alone(&ink.spell(&ink.start, &shapes(text)));
        let unreadable = UNDER_MOVE + UNDER_SCRIBBLE * (1.0 - ink.move_like);
        let mut spellings = Self {
            origins: Default::default(),
            promotions: Default::default(),
            slipped: [[0.0; 64]; 6],
            abbreviated: OnceLock::new(),
            castles: [castle("OO"), castle("OOO")],
            floor: unreadable + UNDER_NOTHING * ink.empty,
            ink,
            letters,
            heads,
            short,
        };
        spellings.slipped = spellings.slips();
        spellings
    }

    /// For each role and square, the likelihood that the writer meant it and wrote something near it.
    fn slips(&self) -> [[f32; 64]; 6] {
        let written = Role::ALL.map(|role| {
            let mut row = self.short[index(role)];
            if self.ink.is_long || role == Role::Pawn {
                let any =
                    self.ink.either(self.origins(role).iter().map(|head| (head.clone().after_blank(), 0.5)));
                Square::ALL
                    .iter()
                    .for_each(|&to| row[usize::from(to)] += self.ink.meet(&any, &self.ink.squares, to));
            }
            row
        });
        let any_role: [f32; 64] = std::array::from_fn(|to| written.iter().map(|row| row[to]).sum());
        written.map(|row| {
            let on_file: [f32; 8] = std::array::from_fn(|file| row.iter().skip(file).step_by(8).sum());
            let on_rank: [f32; 8] = std::array::from_fn(|rank| row[8 * rank..][..8].iter().sum());
            std::array::from_fn(|to| {
                let (file, rank) = (to % 8, to / 8);
                let beside = [
                    (file > 0, to.wrapping_sub(1)),
                    (file < 7, to + 1),
                    (rank > 0, to.wrapping_sub(8)),
                    (rank < 7, to + 8),
                ];
                let one_off: f32 =
                    beside.iter().filter(|(exists, _)| *exists).map(|&(_, near)| row[near]).sum();
                0.003 * row[to]
                    + 0.004 * row[to ^ 56]
                    + 0.002 * row[to ^ 7]
                    + 0.0003 * row[to ^ 63]
                    + 0.0015 * one_off
                    + 0.0002 * (on_file[file] + on_rank[rank])
                    + 0.0008 * any_role[to]
            })
        })
    }

    fn origins(&self, role: Role) -> &[Head] {
        self.origins[index(role)].get_or_init(|| {
            let shapes = File::ALL.map(file_shape).into_iter().chain(Rank::ALL.map(rank_shape));
            shapes.map(|shape| self.ink.spell(&self.heads[index(role)], &[shape])).collect()
        })
    }

    fn abbreviated(&self, m: Move, from: Square, victim: Role) -> f32 {
        let table = self.abbreviated.get_or_init(|| {
            let add = |head: &Head, code: usize| match code.checked_sub(8) {
                None => self.ink.spell(head, &[file_shape(File::ALL[code])]),
                Some(role) => self.letters.head(self.ink, head, Role::ALL[role]),
            };
            std::array::from_fn(|taker| {
                let head = add(&self.ink.start, taker).after_blank();
                std::array::from_fn(|taken| self.ink.alone(&add(&head, taken)))
            })
        });
        let (file, piece) = (usize::from(m.to().file()), &table[8 + index(m.role())]);
        let by_pawn = &table[usize::from(from.file())];
        let pawn_forms = if m.role() == Role::Pawn {
            0.06 * by_pawn[file] + 0.004 * by_pawn[8 + index(victim)]
        } else {
            0.0
        };
        pawn_forms + 0.004 * piece[file] + 0.01 * piece[8 + index(victim)]
    }

    pub fn fit(&self, m: Move, origin: Origin, check: bool) -> Fit {
        let (ink, habits) = (self.ink, &self.letters.habits);
        let (letters, slipped) = match m.castling_side() {
            Some(side) => {
                let long = usize::from(side == CastlingSide::QueenSide);
                (self.castles[long], 0.01 * self.castles[1 - long])
            }
            None => (self.letters_fit(m, origin), self.slipped[index(m.role())][usize::from(m.to())]),
        };
        let sign = |seen: f32, is_due: bool, habit: f32, stray: f32| match is_due {
            true => seen * habit + (1.0 - seen) * (1.0 - habit),
            false => seen * stray + (1.0 - seen),
        };
        let signs = sign(ink.capture, m.is_capture(), habits.captures, STRAY_CAPTURE)
            * sign(ink.check, check, habits.checks, STRAY_CHECK);
        Fit { exact: letters, total: (letters + slipped) * signs + self.floor * signs.sqrt() }
    }

    fn letters_fit(&self, m: Move, origin: Origin) -> f32 {
        let (ink, role, to) = (self.ink, m.role(), m.to());
        let from = m.from().unwrap_or(to);
        let (file, rank) = (usize::from(from.file()), 8 + usize::from(from.rank()));
        // The shares of spellings with no origin, with its file, and with its rank.
        let shares = match (role, origin) {
            (Role::Pawn, _) if m.is_capture() => [0.04, 0.9, 0.0],
            (Role::Pawn, _) => [1.0, 0.0, 0.0],
            (_, Origin::Needless) if !ink.is_long => [1.0, 0.0, 0.0],
            (_, Origin::Needless) => [1.0, 0.01, 0.002],
            (_, Origin::File) => [0.2, 0.75, 0.04],
            (_, Origin::Rank) => [0.25, 0.05, 0.7],
        };
        let with = |tails: &[Track], short: f32| {
            let mut sum = shares[0] * short;
            if shares[1] > 0.0 {
                let origins = self.origins(role);
                sum += shares[1] * ink.meet(&origins[file], tails, to)
                    + shares[2] * ink.meet(&origins[rank], tails, to);
            }
            if ink.is_long && ink.meet(&ink.any_head, tails, to) > 1e-3 {
                sum += 0.03
                    * ink.meet(&ink.spell(&self.origins(role)[file], &[rank_shape(from.rank())]), tails, to);
            }
            sum
        };
        let mut sum = with(&ink.squares, self.short[index(role)][usize::from(to)]);
        if let Some(crown) = m.promotion() {
            let tails = self.promotions[index(crown)].get_or_init(|| self.letters.followed_by(ink, crown));
            sum = sum * if crown == Role::Queen { 0.25 } else { 0.02 }
                + with(tails, ink.meet(&self.heads[0], tails, to));
        }
        sum + m.capture().map_or(0.0, |victim| self.abbreviated(m, from, victim))
    }
}
