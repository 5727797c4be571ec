//! How likely a cell's ink is under each move: a sum over spellings and over a writer's slips.

use std::sync::OnceLock;

use shakmaty::{CastlingSide, Color, File, Move, Rank, Role, Square};

use super::described::Described;
use super::ink::{Head, Ink, Track};
use super::kinds::{file_shape, rank_shape};
use super::letters::{Letters, USUALLY_MISREAD, index};
use crate::evidence::alphabet::shapes;
use crate::models::Costs;
use crate::models::memo::Figures;
use crate::notation::forms::{BARE_PROMOTION, Form, Kind, Origin, Style, Target};

/// The shares of moves that get a sign which they should not have.
const STRAY_CAPTURE: f32 = 0.015;
const STRAY_CHECK: f32 = 0.02;

/// A cell plainly spells what fits it this well.
pub const PLAIN: f32 = 0.3;

/// A move's likelihood, relative to the cell's likeliest reading.
#[derive(Clone, Copy)]
pub struct Fit {
    /// As a right spelling of the move.
    pub exact: f32,
    /// With slips and illegible writing allowed for.
    pub total: f32,
}

/// The place among the heads of the one with no letter.
const UNLETTERED: usize = 6;

/// A cell under one language.
pub struct Spellings<'a> {
    pub ink: &'a Ink,
    letters: &'a Letters,
    /// For each role its letter, and then no letter.
    heads: [Head; 7],
    /// Each of those with each file after it, then with each rank.
    origins: [OnceLock<Vec<Head>>; 7],
    /// By head and file: with each rank after that.
    whole_origins: [[OnceLock<Vec<Head>>; 8]; 7],
    /// By role: each square with its letter after it.
    followed: [OnceLock<Vec<Track>>; 6],
    /// By head and square, with no origin written.
    short: [[f32; 64]; 7],
    /// By role and square, with any origin, and for a writer's slip.
    written: [[f32; 64]; 6],
    slipped: [[f32; 64]; 6],
    /// `ed`, `Nxe` and `NxP`: by what takes (a pawn's file, then the pieces) and what is taken.
    abbreviated: OnceLock<[[f32; 14]; 14]>,
    castles: [f32; 2],
    described: Option<Described<'a>>,
    /// The likelihood of any move at all, for a cell that cannot be read.
    floor: f32,
    /// The lines of a search try mostly the same moves.
    scores: OnceLock<Figures>,
}

impl<'a> Spellings<'a> {
    pub fn new(ink: &'a Ink, letters: &'a Letters, costs: &Costs) -> Self {
        let role = |head: usize| Role::ALL.get(head).copied();
        let heads: [Head; 7] = std::array::from_fn(|head| {
            role(head).map_or(ink.start.clone(), |role| letters.head(ink, &ink.start, role))
        });
        let mut short: [[f32; 64]; 7] = std::array::from_fn(|head| {
            let mut row = Square::ALL.map(|square| ink.meet(&heads[head], &ink.squares, square));
            if let Some(role) = role(head).filter(|_| letters.may_follow) {
                let tails = letters.followed_by(ink, role);
                Square::ALL
                    .iter()
                    .for_each(|&square| row[usize::from(square)] += ink.meet(&ink.start, &tails, square));
            }
            row
        });
        for &(role, file, shape) in &letters.run_together {
            for rank in Rank::ALL {
                short[index(role)][usize::from(Square::from_coords(file, rank))] +=
                    ink.alone(&ink.spell(&ink.start, &[shape, rank_shape(rank)]));
            }
        }
        let castle = |text| ink.alone(&ink.spell(&ink.start, &shapes(text)));
        let is_described = letters.style == Style::Descriptive;
        let in_words = if is_described { castle("Castles") } else { 0.0 };
        let doubt = (letters.habits.misread / USUALLY_MISREAD).max(1.0);
        let unreadable =
            costs.under_move * doubt + costs.under_scribble * doubt.sqrt() * (1.0 - ink.move_like);
        let mut spellings = Self {
            origins: Default::default(),
            whole_origins: Default::default(),
            followed: Default::default(),
            written: [[0.0; 64]; 6],
            slipped: [[0.0; 64]; 6],
            abbreviated: OnceLock::new(),
            scores: OnceLock::new(),
            castles: [castle("OO") + in_words, castle("OOO") + in_words],
            described: is_described.then(|| Described::new(ink, letters)),
            floor: unreadable + costs.under_nothing * ink.empty,
            ink,
            letters,
            heads,
            short,
        };
        spellings.written = spellings.with_any_origin();
        spellings.slipped = spellings.slips().map(|row| row.map(|chance| chance * costs.slips));
        spellings
    }

    fn with_any_origin(&self) -> [[f32; 64]; 6] {
        Role::ALL.map(|role| {
            let head = if role == Role::Pawn { UNLETTERED } else { index(role) };
            let mut row = self.short[head];
            if self.ink.is_long || role == Role::Pawn {
                let any =
                    Head::either(self.origins(head).iter().map(|head| (head.clone().after_blank(), 0.5)));
                Square::ALL
                    .iter()
                    .for_each(|&to| row[usize::from(to)] += self.ink.meet(&any, &self.ink.squares, to));
            }
            row
        })
    }

    /// For each role and square, the likelihood that the writer meant it and wrote something near it.
    fn slips(&self) -> [[f32; 64]; 6] {
        let written = &self.written;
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

    fn origins(&self, head: usize) -> &[Head] {
        self.origins[head].get_or_init(|| {
            let shapes = File::ALL.map(file_shape).into_iter().chain(Rank::ALL.map(rank_shape));
            shapes.map(|shape| self.ink.spell(&self.heads[head], &[shape])).collect()
        })
    }

    /// A capture that is written with no square.
    fn abbreviated(&self, m: Move, from: Square, form: Form) -> f32 {
        let table = self.abbreviated.get_or_init(|| {
            let (ink, letters) = (self.ink, self.letters);
            let files = File::ALL.map(|file| [file_shape(file)]);
            let takers = files.iter().map(|file| ink.spell(&ink.start, file)).chain(self.heads[..6].to_vec());
            let takers = Vec::from_iter(takers.map(|head| head.open()));
            let victims = Role::ALL.map(|role| letters.before(ink, role, ink.ending(&[])));
            let taken = [&files.map(|file| ink.ending(&file))[..], &victims].concat();
            let taken = Vec::from_iter(taken.iter().map(|tail| ink.started(tail)));
            std::array::from_fn(|a| std::array::from_fn(|b| ink.joined(&takers[a], &taken[b])))
        });
        let taker = if form.letter { 8 + index(m.role()) } else { usize::from(from.file()) };
        let taken = m.capture().filter(|_| form.target == Target::Victim);
        table[taker][taken.map_or(usize::from(m.to().file()), |victim| 8 + index(victim))]
    }

    /// The logarithm of a move's total fit.
    pub fn score(&self, (m, side): (Move, Color), origin: Origin, check: bool) -> f32 {
        let role = |role: Option<Role>| role.map_or(0, |role| role as u32);
        let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(u32::from);
        let flags = u32::from(check) + 2 * u32::from(side.is_white()) + 4 * u32::from(m.is_castle());
        let small = [role(Some(m.role())), role(m.capture()), role(m.promotion()), flags, origin as u32];
        let key = small.iter().fold(64 * from + to, |key, part| 8 * key + part);
        self.scores.get_or_init(Figures::default).get(key, || self.fit((m, side), origin, check).total.ln())
    }

    pub fn fit(&self, (m, side): (Move, Color), origin: Origin, check: bool) -> Fit {
        let (letters, slipped) = match m.castling_side() {
            Some(wing) => {
                let long = usize::from(wing == CastlingSide::QueenSide);
                (self.castles[long], 0.01 * self.castles[1 - long])
            }
            None if let Some(described) = &self.described => (described.fit(m, side), 0.0),
            None => (self.letters_fit(m, origin), self.slipped[index(m.role())][usize::from(m.to())]),
        };
        Fit { exact: letters, total: self.total(letters + slipped, self.signs(m.is_capture(), check)) }
    }

    fn signs(&self, captures: bool, checks: bool) -> f32 {
        let (ink, habits) = (self.ink, &self.letters.habits);
        let sign = |seen: f32, is_due: bool, habit: f32, stray: f32| match is_due {
            true => seen * habit + (1.0 - seen) * (1.0 - habit),
            false => seen * stray + (1.0 - seen),
        };
        sign(ink.capture, captures, habits.captures, STRAY_CAPTURE)
            * sign(ink.check, checks, habits.checks, STRAY_CHECK)
    }

    fn total(&self, letters: f32, signs: f32) -> f32 {
        letters * signs * self.ink.trust + self.floor * signs.sqrt()
    }

    /// The total fit of a move to each square, from anywhere, that has the signs which the cell shows.
    pub fn unplaced(&self, role: Role) -> [f32; 64] {
        let signs = self.signs(self.ink.capture > 0.5, self.ink.check > 0.5);
        std::array::from_fn(|to| {
            self.total(self.written[index(role)][to] + self.slipped[index(role)][to], signs)
        })
    }

    /// The likelihood of a form that ends in a square, with `tails` for the squares and what follows them.
    fn squared(&self, m: Move, from: Square, form: Form, tails: Option<&[Track]>) -> f32 {
        /// Below this, a cell is not tried as a long move.
        const HOPELESS: f32 = 1e-3;
        let (ink, to, head) = (self.ink, m.to(), if form.letter { index(m.role()) } else { UNLETTERED });
        let after = |head: &Head| ink.meet(head, tails.unwrap_or(&ink.squares), to);
        let file = || &self.origins(head)[usize::from(from.file())];
        match form.origin {
            Origin::None if tails.is_none() => self.short[head][usize::from(to)],
            Origin::None => after(&self.heads[head]),
            Origin::File => after(file()),
            Origin::Rank => after(&self.origins(head)[8 + usize::from(from.rank())]),
            Origin::Square if !ink.is_long || after(&ink.any_head) < HOPELESS => 0.0,
            Origin::Square => {
                let ranks = || Vec::from(Rank::ALL.map(|rank| ink.spell(file(), &[rank_shape(rank)])));
                after(
                    &self.whole_origins[head][usize::from(from.file())].get_or_init(ranks)
                        [usize::from(from.rank())],
                )
            }
        }
    }

    /// The likelihood of the cell as a move in one form.
    fn form_fit(&self, m: Move, form: Form) -> f32 {
        let from = m.from().unwrap_or(m.to());
        let followed =
            |role| &self.followed[index(role)].get_or_init(|| self.letters.followed_by(self.ink, role))[..];
        let bare = m.promotion().map_or(1.0, |crown| BARE_PROMOTION[usize::from(crown != Role::Queen)]);
        match (form.target, m.promotion()) {
            (Target::Square, None)
                if self.letters.may_follow && form.letter && form.origin != Origin::None =>
            {
                let last = self.squared(m, from, Form { letter: false, ..form }, Some(followed(m.role())));
                self.squared(m, from, form, None) + last
            }
            (Target::Square, None) => self.squared(m, from, form, None),
            (Target::Square, Some(crown)) => {
                bare * self.squared(m, from, form, None) + self.squared(m, from, form, Some(followed(crown)))
            }
            _ => bare * self.abbreviated(m, from, form),
        }
    }

    /// The form in which the cell plainly spells a move, if it does.
    pub fn plain_form(&self, m: Move, needed: Origin) -> Option<Form> {
        let forms = Kind::of(m, needed)
            .forms(self.letters.style)
            .iter()
            .filter(|_| !m.is_castle() && self.described.is_none());
        forms.map(|&(form, _)| form).find(|&form| self.form_fit(m, form) > PLAIN)
    }

    /// Whether the cell plainly spells a move, in a form however rare.
    pub fn spells(&self, (m, side): (Move, Color), needed: Origin) -> bool {
        self.fit((m, side), needed, false).exact > PLAIN || self.plain_form(m, needed).is_some()
    }

    fn letters_fit(&self, m: Move, needed: Origin) -> f32 {
        /// An origin that is rarer than this is looked for only where the cell has room for it.
        const UNUSUAL: f32 = 0.02;
        let kind = Kind::of(m, needed);
        let fit = |&(form, usual): &(Form, f32)| {
            let weight = match &self.letters.habits.forms {
                Some(least) => usual.max(least[usize::from(kind.is_pawn)][form.index()]),
                None => usual.sqrt(),
            };
            let has_room = self.ink.is_long
                || usual >= UNUSUAL
                || form.origin == Origin::None
                || form.target != Target::Square;
            if has_room { weight * self.form_fit(m, form) } else { 0.0 }
        };
        kind.forms(self.letters.style).iter().map(fit).sum()
    }
}
