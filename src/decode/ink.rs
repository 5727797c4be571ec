//! One cell's evidence, arranged so that any spelling of any move is scored with one dot product.
//!
//! A move is a head (piece and origin) and a tail (the square). CTC runs forward over heads and
//! backward over tails, and the two meet at every frame. Signs such as `x`, `+` and `-` count as
//! blank here, wherever they stand, and are weighed apart from the letters.

use shakmaty::{File, Rank, Square};

use super::kinds::{KINDS, file_shape, rank_shape};
use crate::evidence::alphabet::{BLANK, Shape, shapes};
use crate::evidence::{Evidence, FRAMES};
use crate::models::Costs;
use crate::notation::forms::Style;

/// A number for each frame, and one for the end.
pub type Track = [f32; FRAMES + 1];

fn added(sum: &Track, track: &Track, weight: f32) -> Track {
    std::array::from_fn(|at| sum[at] + weight * track[at])
}

/// Of tracks with their weights.
pub fn sum(tracks: impl Iterator<Item = (Track, f32)>) -> Track {
    tracks.fold([0.0; FRAMES + 1], |sum, (track, weight)| added(&sum, &track, weight))
}

/// The reader has learned from about so many moves with Latin files for each with Greek ones, and leans that way.
const LATIN_ODDS: f32 = 25.0;

/// A shape that one writer makes so that the reader takes it for another, this often.
#[derive(Clone, Copy)]
pub struct Quirk {
    pub meant: Shape,
    pub read: Shape,
    pub share: f32,
}

/// The ways that the frames before each one can hold a spelling's first shapes.
#[derive(Clone)]
pub struct Head {
    all: Track,
    /// Those that end in a blank, which alone can be followed by the same shape again.
    open: Track,
    last: Option<Shape>,
}

pub struct Ink {
    frames: usize,
    /// For each frame, the likely shapes. Every number here is relative to the frame's best shape.
    seen: Vec<Vec<(Shape, f32)>>,
    blank: Track,
    /// What any shape gets in a frame, however unlike it the reader found it.
    floor: Track,
    /// The cell's likeliest reading on that scale, and as a probability.
    peak: f32,
    pub clarity: f32,
    /// What any spelling of a move counts for, in or out of the game.
    pub trust: f32,
    pub start: Head,
    /// Any piece or none, then any whole square: the head of the long form.
    pub any_head: Head,
    end: Track,
    /// The tail of any square, with or without a file of origin before it, and of any two squares.
    any_square: Track,
    two_squares: Track,
    pub squares: Vec<Track>,
    /// The probabilities that the cell is empty, that it has a capture sign, and a sign for check.
    pub empty: f32,
    pub capture: f32,
    pub check: f32,
    /// How well it reads as some move in some language, from 0 to 1.
    pub move_like: f32,
    /// Whether it may name more than one square's worth of files and ranks.
    pub is_long: bool,
}

impl Ink {
    /// `script` has the shapes that this writer uses in place of Latin letters.
    pub fn new(evidence: &Evidence, script: &[Shape], quirks: &[Quirk], costs: &Costs) -> Self {
        if let Some((alone, is_check)) = super::words::without_word(evidence) {
            return Self { check: f32::from(is_check), ..Self::new(&alone, script, quirks, costs) };
        }
        let none = [0.0; FRAMES + 1];
        let mut ink = Self {
            frames: evidence.frames().len(),
            seen: Vec::new(),
            blank: none,
            floor: none,
            peak: 1.0,
            clarity: 1.0,
            trust: 1.0,
            start: Head { all: none, open: none, last: None },
            any_head: Head { all: none, open: none, last: None },
            end: none,
            any_square: none,
            two_squares: none,
            squares: Vec::new(),
            empty: 1.0,
            capture: 0.0,
            check: 0.0,
            move_like: 0.0,
            is_long: false,
        };
        let (mut best, mut previous) = (Vec::new(), BLANK);
        for (at, frame) in evidence.frames().iter().enumerate() {
            let odds = |(shape, log): (Shape, f32)| {
                let favour = if script.contains(&shape) { LATIN_ODDS.ln() } else { 0.0 };
                (shape, ((log + favour) / costs.temperature).exp())
            };
            let mut chances: Vec<_> = frame.log_chances().map(odds).collect();
            chances.sort_by(|a, b| b.1.total_cmp(&a.1));
            let total: f32 = chances.iter().map(|(_, chance)| chance).sum();
            chances.iter_mut().for_each(|(_, chance)| *chance /= total);
            let share = |of: &[Shape]| {
                chances.iter().filter(|(shape, _)| of.contains(shape)).map(|(_, p)| p).sum::<f32>().min(1.0)
            };
            let blank = (share(&[BLANK]) + share(&KINDS.signs)).min(1.0);
            ink.empty *= (share(&[BLANK]) + share(&shapes("-."))).min(1.0);
            ink.capture += (1.0 - ink.capture) * share(&KINDS.captures);
            ink.check += (1.0 - ink.check) * share(&KINDS.checks);
            chances.retain(|(shape, _)| *shape != BLANK && !KINDS.signs.contains(shape));
            let top =
                chances.first().copied().filter(|&(_, chance)| chance > blank).unwrap_or((BLANK, blank));
            best.extend((top.0 != previous && top.0 != BLANK).then_some(top.0));
            // A shape that lasts several frames is one shape, and pays for being misread only once.
            let goes_on = top.0 == previous && top.0 != BLANK;
            previous = top.0;
            ink.clarity *= top.1;
            ink.blank[at] = (blank + (1.0 - blank) * if goes_on { 0.3 } else { costs.invented }) / top.1;
            ink.floor[at] = (costs.missed + (1.0 - blank) * costs.mistaken) / top.1;
            let counted = chances.iter().flat_map(|&(shape, chance)| {
                let own = quirks
                    .iter()
                    .filter(move |quirk| quirk.read == shape)
                    .map(|quirk| (quirk.meant, quirk.share));
                let usual = KINDS.counts_as[usize::from(shape.0)].iter().copied();
                usual.chain(own).map(move |(shape, weight)| (shape, chance * weight / top.1))
            });
            ink.seen.push(counted.collect());
        }
        ink.start.all[0] = 1.0;
        ink.end[ink.frames] = 1.0;
        for at in 0..ink.frames {
            ink.start.all[at + 1] = ink.start.all[at] * ink.blank[at];
        }
        ink.start.open = ink.start.all;
        for at in (0..ink.frames).rev() {
            ink.end[at] = ink.end[at + 1] * ink.blank[at];
        }
        ink.peak = ink.alone(&ink.spell(&ink.start, &best)).max(1.0);
        ink.clarity = (ink.clarity * ink.peak).clamp(1e-6, 1.0);
        ink.trust = ink.clarity.powf(costs.vagueness);
        ink.squares = ink.square_tails(&ink.end);
        let bare: Track = std::array::from_fn(|at| ink.squares.iter().map(|tail| tail[at]).sum());
        let with_file =
            ink.prepend(&ink.emission(|seen| File::ALL.map(file_shape).contains(&seen)), &ink.waiting(bare));
        ink.any_square = std::array::from_fn(|at| bare[at] + 0.3 * with_file[at]);
        let before = |of: [Shape; 8], rest: Track| {
            ink.prepend(&ink.emission(|seen| of.contains(&seen)), &ink.waiting(rest))
        };
        ink.two_squares = before(File::ALL.map(file_shape), before(Rank::ALL.map(rank_shape), bare));
        (ink.any_head, ink.move_like) = ink.any_move();
        if evidence.text().starts_with(['0', '1', '½'])
            && crate::notation::plain::result_in(evidence, 0.3).is_some()
        {
            ink.move_like *= 0.1;
        }
        ink.is_long =
            best.len() > 3 || ink.seen.iter().flatten().filter(|(_, chance)| *chance > 0.05).count() > 6;
        ink
    }

    fn emission(&self, wanted: impl Fn(Shape) -> bool) -> Track {
        let mut track = self.floor;
        for (sum, seen) in track.iter_mut().zip(&self.seen) {
            *sum += seen.iter().filter(|(shape, _)| wanted(*shape)).map(|(_, chance)| chance).sum::<f32>();
        }
        track
    }

    fn extend(&self, head: &Head, emission: &Track, shape: Option<Shape>) -> Head {
        let before = if shape.is_some() && shape == head.last { &head.open } else { &head.all };
        let mut next = Head { all: [0.0; FRAMES + 1], open: [0.0; FRAMES + 1], last: shape };
        let mut inside = 0.0;
        for at in 0..self.frames {
            next.open[at + 1] = next.all[at] * self.blank[at];
            inside = (inside + before[at]) * emission[at];
            next.all[at + 1] = inside + next.open[at + 1];
        }
        next
    }

    /// A head with more shapes after it.
    pub fn spell(&self, head: &Head, shapes: &[Shape]) -> Head {
        let add = |head: Head, &shape: &Shape| {
            self.extend(&head, &self.emission(|seen| seen == shape), Some(shape))
        };
        shapes.iter().fold(head.clone(), add)
    }

    /// For each frame, the ways to start a shape there and then end with `rest`, which may wait.
    fn prepend(&self, emission: &Track, rest: &Track) -> Track {
        let mut tail = [0.0; FRAMES + 1];
        for at in (0..self.frames).rev() {
            tail[at] = emission[at] * (tail[at + 1] + rest[at + 1]);
        }
        tail
    }

    /// A tail that may start after any number of blanks.
    fn waiting(&self, mut tail: Track) -> Track {
        for at in (0..self.frames).rev() {
            tail[at] += self.blank[at] * tail[at + 1];
        }
        tail
    }

    /// The ways to end the cell with these shapes, for use after a square.
    pub fn ending(&self, shapes: &[Shape]) -> Track {
        self.before(shapes, self.end)
    }

    /// The ways to write these shapes and then `rest`, after any number of blanks.
    pub fn before(&self, shapes: &[Shape], rest: Track) -> Track {
        let add = |rest: Track, &shape: &Shape| {
            self.waiting(self.prepend(&self.emission(|seen| seen == shape), &rest))
        };
        shapes.iter().rev().fold(rest, add)
    }

    /// The tail of each square, followed by `rest`.
    pub fn square_tails(&self, rest: &Track) -> Vec<Track> {
        let files = File::ALL.map(|file| self.emission(|seen| seen == file_shape(file)));
        let ranks = Rank::ALL
            .map(|rank| self.waiting(self.prepend(&self.emission(|seen| seen == rank_shape(rank)), rest)));
        Square::ALL
            .iter()
            .map(|square| {
                self.prepend(&files[usize::from(square.file())], &ranks[usize::from(square.rank())])
            })
            .collect()
    }

    /// The likelihood of a head and then a square's tail, relative to the cell's likeliest reading.
    pub fn meet(&self, head: &Head, tails: &[Track], square: Square) -> f32 {
        let before = if head.last == Some(file_shape(square.file())) { &head.open } else { &head.all };
        self.joined(before, &tails[usize::from(square)])
    }

    /// The likelihood of a head and then any squares, as many as the style has.
    pub fn then_any_square(&self, head: &Head, style: Style) -> f32 {
        let tail = if style == Style::Long { &self.two_squares } else { &self.any_square };
        head.all.iter().zip(tail).map(|(a, b)| a * b).sum::<f32>() / self.peak
    }

    /// A tail without the blanks that it may start with, which a head has too.
    pub fn started(&self, tail: &Track) -> Track {
        let own = |at: usize| (tail[at] - self.blank[at] * tail[at + 1]).max(0.0);
        std::array::from_fn(|at| if at < self.frames { own(at) } else { 0.0 })
    }

    /// The likelihood of a head, and of a tail that starts with a shape.
    pub fn joined(&self, head: &Track, tail: &Track) -> f32 {
        // In lanes, which run side by side. A tail is zero past the last frame.
        let mut sums = [0.0f32; 8];
        for (a, b) in head.as_chunks::<8>().0.iter().zip(tail.as_chunks::<8>().0) {
            sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
        }
        sums.iter().sum::<f32>() / self.peak
    }

    /// Judges anew how much it is like a move, for a sheet in descriptive notation.
    pub fn describe(&mut self) {
        let [pieces, ranks, knight] = ["KQRBNPDTACF", "12345678", "t"].map(shapes);
        let any = [&pieces[..], &ranks, &knight].concat();
        let add = |head: &Head, of: &[Shape]| {
            self.extend(head, &self.emission(|seen| of.contains(&seen)), None).after_blank()
        };
        let heads = std::iter::successors(Some(add(&self.start, &pieces)), |head| Some(add(head, &any)));
        let castles =
            ["OO", "OOO", "Castles"].map(|text| self.alone(&self.spell(&self.start, &shapes(text))));
        self.move_like =
            heads.skip(1).take(8).map(|head| self.alone(&head)).chain(castles).sum::<f32>().min(1.0);
    }

    /// The likelihood of a head with nothing after it.
    pub fn alone(&self, head: &Head) -> f32 {
        head.all[self.frames] / self.peak
    }

    fn any_move(&self) -> (Head, f32) {
        let (files, ranks) = (File::ALL.map(file_shape), Rank::ALL.map(rank_shape));
        let add =
            |head: &Head, of: &[Shape]| self.extend(head, &self.emission(|seen| of.contains(&seen)), None);
        let maybe = |head: &Head, of: &[Shape], weight| {
            Head::either([(head.clone(), 1.0), (add(head, of), weight)].into_iter())
        };
        let piece = maybe(&maybe(&self.start, &KINDS.pieces, 1.0), &shapes("pty"), 0.5);
        let origin = maybe(&maybe(&piece, &files, 1.0), &ranks, 1.0);
        let square = maybe(&add(&add(&origin, &files), &ranks), &KINDS.pieces, 0.3);
        let castle = self.spell(&self.start, &shapes("OO"));
        let named = [&files[..], &KINDS.pieces].concat();
        let abbreviated = add(&add(&self.start, &named).after_blank(), &named);
        let castles = self.alone(&castle) + self.alone(&self.spell(&castle, &shapes("O")));
        (
            add(&add(&piece, &files), &ranks),
            (self.alone(&square) + castles + (0.3 + 0.7 * self.capture) * self.alone(&abbreviated)).min(1.0),
        )
    }
}

impl Head {
    /// Any one of several weighted heads.
    pub fn either(heads: impl Iterator<Item = (Self, f32)>) -> Self {
        let mut sum = Self { all: [0.0; FRAMES + 1], open: [0.0; FRAMES + 1], last: None };
        for (head, weight) in heads {
            (sum.all, sum.open) = (added(&sum.all, &head.all, weight), added(&sum.open, &head.open, weight));
        }
        sum
    }

    /// The ways that end in a blank.
    pub fn open(&self) -> Track {
        self.open
    }

    /// With those ways alone.
    pub fn after_blank(mut self) -> Self {
        self.all = self.open;
        self
    }
}
