//! The search over legal games, one ply at a time, with equal positions merged.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use foldhash::fast::FixedState;
use rayon::prelude::*;
use shakmaty::san::San;
use shakmaty::{Bitboard, Chess, Move, Position, Role};

use super::beam::{Effort, Placement, Pruner, Worths, gain};
use super::lattice::{Edge, Lattice, Layer};
use super::letters::index;
use super::observations::{Observations, Transition};
use super::pins::{Pins, satisfies};
use crate::chess::{Fix, Ply, Start};
use crate::limits;
use crate::models::prior::{Choice, Prior, Recent};
use crate::models::{Models, memo};
use crate::notation::forms::Origin;

/// What a search is about.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// One sheet or two.
    pub sheets: &'a [Observations<'a>],
    pub fixes: &'a [Fix],
    /// Plies that the user says are on no sheet.
    pub unwritten: &'a [Ply],
    pub pins: &'a Pins,
    pub start: &'a Start,
    pub prior: &'a Prior,
    /// The share of the players' moves that the prior would not expect.
    pub whim: f32,
    pub sharpness: f32,
    /// No game goes on to this ply.
    pub limit: Ply,
    /// Each move that is not given must be plainly written in the first sheet's next cell.
    pub is_literal: bool,
}

/// What no game meets.
pub enum Unmet {
    Fix(Fix),
    Pin(usize),
}

/// The share of moves that are played at random, for players of whom nothing is known yet.
pub const UNKNOWN_WHIM: f32 = 0.15;
/// Moves in a row that may be made up, on no sheet, to reach a pin.
const MOST_UNSEEN: usize = 4;
/// In a literal search no move weighs less, or it would be cheaper to stop before one in a rare form.
const RAREST: f32 = -5.0;
/// A line falls back by at most this much for the squares that its pieces are on.
const UNPROMISING: f32 = 4.0;

struct Hypothesis {
    position: Chess,
    recent: Recent,
    /// The cells used up on each sheet.
    at: [usize; 2],
    /// The pins that are played, and the moves since the last one that was given or written.
    pins: usize,
    unseen: usize,
    score: f32,
}

/// What all lines share at one ply.
#[derive(Clone, Copy)]
struct Turn {
    ply: Ply,
    reach: f32,
    /// The score of the best game that has ended.
    best_end: f32,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The score, with a guess for the cells that are left.
    rank: f32,
    at: [usize; 2],
    edge: Edge,
}

/// A list that seldom has to grow. With glibc, threads wait for each other when small lists do.
fn roomy<T>() -> Vec<T> {
    Vec::with_capacity(64)
}

/// For each of a position's moves, what SAN would have to say of its origin.
pub fn origins(choices: &[Choice]) -> impl Fn(Move) -> Origin {
    let (mut once, mut twice) = ([Bitboard::EMPTY; 6], [Bitboard::EMPTY; 6]);
    for m in choices.iter().map(|choice| choice.played).filter(|m| m.role() != Role::Pawn) {
        twice[index(m.role())] |= once[index(m.role())] & m.to();
        once[index(m.role())] |= m.to();
    }
    move |m| {
        if !twice[index(m.role())].contains(m.to()) {
            return Origin::None;
        }
        let others = choices.iter().map(|choice| choice.played).filter(|rival| *rival != m);
        let rivals =
            others.filter(|rival| (rival.to(), rival.role()) == (m.to(), m.role())).filter_map(Move::from);
        let (rivals, from) = (Bitboard::from_iter(rivals), m.from().unwrap_or(m.to()));
        match [Bitboard::from_file(from.file()), Bitboard::from_rank(from.rank())]
            .map(|line| line.intersects(rivals))
        {
            [false, _] => Origin::File,
            [true, false] => Origin::Rank,
            [true, true] => Origin::Square,
        }
    }
}

impl<'a> Problem<'a> {
    /// With nothing given.
    pub fn new(models: &'a Models, sheets: &'a [Observations<'a>], start: &'a Start) -> Self {
        Self {
            sheets,
            fixes: &[],
            unwritten: &[],
            pins: Pins::NONE,
            start,
            prior: &models.prior,
            sharpness: models.costs.prior,
            limit: Ply(2 * limits::MOVES),
            whim: UNKNOWN_WHIM,
            is_literal: false,
        }
    }

    fn sum(&self, at: [usize; 2], part: impl Fn(&Observations, usize) -> f32) -> f32 {
        self.sheets.iter().zip(at).map(|(sheet, at)| part(sheet, at)).sum()
    }

    /// With two sheets, a move's prior is paid once and both cells gain by it.
    fn ahead(&self, at: [usize; 2]) -> f32 {
        self.sum(at, |sheet, at| sheet.ahead[at]) * if self.sheets.len() > 1 { 0.65 } else { 1.0 }
    }

    /// The games that survive, or what none of them meets.
    pub fn search(&self, effort: impl Fn(Ply) -> Effort) -> Result<Lattice, Unmet> {
        let last_fix = self.fixes.iter().max_by_key(|fix| (fix.ply, fix.san.is_some()));
        let shortest = last_fix.map_or(0, |fix| fix.ply.0 + usize::from(fix.san.is_some()));
        let start = self.start.position().clone();
        let mut lines = vec![Hypothesis {
            position: start,
            recent: [None; 2],
            at: [0; 2],
            pins: 0,
            unseen: 0,
            score: 0.0,
        }];
        let mut layers = vec![Layer::default()];
        let (mut best_end, mut most_pins) = (f32::MIN, 0);
        for ply in (self.start.ply(0).0..=self.limit.0).map(Ply) {
            let end = |line: &Hypothesis| {
                if ply.0 < shortest || line.pins < self.pins.len() {
                    f32::NEG_INFINITY
                } else {
                    self.sum(line.at, |sheet, at| sheet.over[at])
                }
            };
            let ends: Vec<f32> = lines.iter().map(end).collect();
            best_end = lines.iter().zip(&ends).map(|(line, end)| line.score + end).fold(best_end, f32::max);
            if let Some(layer) = layers.last_mut() {
                (layer.ends, layer.scores) = (ends, lines.iter().map(|line| line.score).collect());
            }
            if self.fixes.iter().any(|fix| fix.ply == ply && fix.san.is_none()) || ply == self.limit {
                break;
            }
            let effort = effort(ply);
            let candidates = self.candidates(&lines, Turn { ply, reach: effort.reach, best_end });
            let Some(best) = candidates.iter().max_by(|a, b| a.rank.total_cmp(&b.rank)) else { break };
            let (next, edges) = select(&lines, &candidates, best.rank, &self.worths(best.at), effort);
            lines = next;
            most_pins = lines.iter().map(|line| line.pins).fold(most_pins, usize::max);
            layers.push(Layer { edges, ..Layer::default() });
        }
        let reached = self.start.ply(layers.len() - 1).0;
        let unmet = self.fixes.iter().filter(|fix| fix.ply.0 + usize::from(fix.san.is_some()) > reached);
        match unmet.min_by_key(|fix| fix.ply) {
            Some(fix) => Err(Unmet::Fix(fix.clone())),
            None if best_end == f32::MIN && self.pins.len() > 0 => {
                Err(Unmet::Pin(most_pins.min(self.pins.len() - 1)))
            }
            None => Ok(Lattice(layers)),
        }
    }

    /// What the pieces are worth to the cells from `at` on.
    fn worths(&self, at: [usize; 2]) -> Worths {
        let mut mean = [[0.0; 64]; 12];
        for own in self.sheets.iter().zip(at).filter_map(|(sheet, at)| sheet.worths.get(at)) {
            mean.as_flattened_mut()
                .iter_mut()
                .zip(own.as_flattened())
                .for_each(|(mean, own)| *mean += own / self.sheets.len() as f32);
        }
        mean
    }

    /// Every line's next steps that come within reach of the best one.
    fn candidates(&self, lines: &[Hypothesis], turn: Turn) -> Vec<Candidate> {
        /// The best line goes first, and sets a bar for the others, which are shared out in sets of this size.
        const SHARE: usize = 4;
        let (first, bar) = self.extend(lines, 0..1, turn, f32::MIN);
        let starts = (1..lines.len()).into_par_iter().step_by(SHARE);
        let rest: Vec<_> =
            starts.map(|at| self.extend(lines, at..(at + SHARE).min(lines.len()), turn, bar)).collect();
        let bar = rest.iter().map(|(_, bar)| *bar).fold(bar, f32::max);
        let all = || std::iter::once(&first).chain(rest.iter().map(|(more, _)| more));
        let mut found = Vec::with_capacity(all().map(Vec::len).sum());
        found.extend(all().flatten().filter(|candidate| candidate.rank > bar));
        found
    }

    /// The next steps of some lines that rank above `bar`, and the bar as they have raised it.
    fn extend(
        &self,
        lines: &[Hypothesis],
        which: Range<usize>,
        turn: Turn,
        mut bar: f32,
    ) -> (Vec<Candidate>, f32) {
        let (Turn { ply, reach, best_end }, mut found) = (turn, roomy());
        let fixed: Vec<&San> =
            self.fixes.iter().filter(|fix| fix.ply == ply).filter_map(|fix| fix.san.as_ref()).collect();
        let is_unwritten = self.unwritten.contains(&ply);
        let (mut choices, mut transitions): (Vec<Choice>, [Vec<Transition>; 2]) =
            (roomy(), [roomy(), roomy()]);
        let (mut pairs, mut scores): (_, [Vec<f32>; 2]) = (roomy(), [roomy(), roomy()]);
        let is_free = fixed.is_empty() && self.fixes.iter().all(|fix| fix.ply < ply);
        // Each line goes on with a move that is read, or with its next pin.
        let branches = which.flat_map(|from| {
            let pin = self.pins.due(lines[from].pins, ply);
            std::iter::once(None).chain(pin.map(Some)).map(move |pin| (from, &lines[from], pin))
        });
        for (from, line, pin) in branches {
            // A line that cannot come near the best finished game, even by luck, need not go on.
            if line.score + 0.6 * self.ahead(line.at) < best_end - 3.0 {
                continue;
            }
            for (index, transitions) in transitions.iter_mut().enumerate() {
                let at = line.at[index];
                transitions.clear();
                match self.sheets.get(index).filter(|_| !is_unwritten) {
                    Some(sheet) => transitions.extend(sheet.transitions(at, ply, self.sheets.len() > 1)),
                    None => transitions.push(Transition { cell: None, next: at, cost: 0.0 }),
                }
                match (self.sheets.get(index), pin) {
                    (Some(sheet), Some(_)) => self.pins.narrow(line.pins, (index, sheet), at, transitions),
                    _ => transitions.retain(|transition| self.pins.allow(line.pins, index, transition)),
                }
            }
            let is_literal = self.is_literal && !is_unwritten && fixed.is_empty() && pin.is_none();
            transitions[0].retain(|transition| !is_literal || transition.cell == Some(line.at[0]));
            pairs.clear();
            for (i, a) in transitions[0].iter().enumerate() {
                for (j, b) in transitions[1].iter().enumerate() {
                    let unseen = pin.is_none() && !is_unwritten && a.cell.is_none() && b.cell.is_none();
                    if unseen && is_free && line.unseen >= MOST_UNSEEN && line.pins < self.pins.len() {
                        continue;
                    }
                    let cost =
                        (a.cost + b.cost).min(if unseen && self.sheets.len() > 1 { -8.0 } else { 0.0 });
                    let base = line.score + self.ahead([a.next, b.next]);
                    pairs.extend((base + cost > bar).then_some((i, j, cost, base)));
                }
            }
            if pairs.is_empty() {
                continue;
            }
            self.prior.choices(&line.position, line.recent, [self.whim, self.sharpness], &mut choices);
            let origin_of = origins(&choices);
            let hope = pairs.iter().map(|(_, _, cost, base)| base + cost).fold(f32::MIN, f32::max);
            let is_allowed =
                |choice: &&Choice| fixed.iter().chain(&pin).all(|san| satisfies(san, choice.played));
            for choice in choices.iter().filter(is_allowed) {
                // Every game has the pin, so it costs nothing. Else the beam would favour putting it off.
                let (played, log_prior) = (choice.played, if pin.is_some() { 0.0 } else { choice.log_prior });
                if hope + log_prior < bar {
                    continue;
                }
                let (origin, side) = (origin_of(played), line.position.turn());
                if is_literal && !self.sheets[0].cells[line.at[0]].spells((played, side), origin) {
                    continue;
                }
                for (scores, transitions) in scores.iter_mut().zip(&transitions) {
                    scores.clear();
                    scores.resize(transitions.len(), f32::NAN);
                }
                for &(i, j, cost, base) in &pairs {
                    let mut weight = cost + log_prior;
                    for (index, transition) in [i, j].into_iter().enumerate() {
                        if let Some(cell) = transitions[index][transition]
                            .cell
                            .filter(|_| pin.is_none() && base + weight > bar)
                        {
                            let score = &mut scores[index][transition];
                            if score.is_nan() {
                                *score = self.sheets[index].cells[cell].score(
                                    (played, side),
                                    origin,
                                    choice.check,
                                );
                            }
                            weight += *score;
                        }
                    }
                    weight = if is_literal { weight.max(RAREST) } else { weight };
                    if base + weight > bar {
                        bar = bar.max(base + weight - reach);
                        let (a, b) = (transitions[0][i], transitions[1][j]);
                        let cells = [a.cell, b.cell].map(|cell| cell.map(|cell| cell as u16));
                        let edge =
                            Edge { from: from as u32, to: 0, played, cells, weight, is_pin: pin.is_some() };
                        found.push(Candidate { rank: base + weight, at: [a.next, b.next], edge });
                    }
                }
            }
        }
        (found, bar)
    }
}

/// Each line's first edge is its best, and gives it its position. `likeliest` is the highest rank.
fn select(
    lines: &[Hypothesis],
    candidates: &[Candidate],
    likeliest: f32,
    worths: &Worths,
    effort: Effort,
) -> (Vec<Hypothesis>, Vec<Edge>) {
    let placements = Vec::from_iter(lines.iter().map(|line| Placement::of(&line.position)));
    let leads = Vec::from_iter(placements.iter().map(|own| own.lead(&placements[0], worths)));
    let turn = lines[0].position.turn();
    let promise = |Candidate { rank, edge, .. }: &Candidate| {
        rank + leads[edge.from as usize] + gain(edge.played, turn, worths)
    };
    let promises = Vec::from_iter(candidates.iter().map(promise));
    let best = promises.iter().copied().fold(f32::MIN, f32::max);
    let behind = |(candidate, promise): (&Candidate, f32)| {
        (best - promise).min(likeliest - candidate.rank + UNPROMISING)
    };
    // Candidates are large, so their places are sorted.
    let mut order = Vec::from_iter(candidates.iter().zip(promises).map(behind).zip(0u32..));
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut next, mut edges, mut pruner) = (roomy(), roomy(), Pruner::new(effort));
    let (mut known, mut boards) =
        (HashMap::<_, _, FixedState>::default(), HashSet::<_, FixedState>::default());
    for (behind, place) in order {
        let Candidate { at, edge, .. } = candidates[place as usize];
        let line = &lines[edge.from as usize];
        let pins = line.pins + usize::from(edge.is_pin);
        let placement = placements[edge.from as usize].after(edge.played, turn);
        let (board, is_wanted) = (memo::hash((placement, at, pins)), pruner.wants(behind, &placement, at));
        if !is_wanted && !boards.contains(&board) {
            continue;
        }
        let mut position = line.position.clone();
        position.play_unchecked(edge.played);
        let key = (board, position.castles().castling_rights(), position.legal_ep_square());
        if let Some(&to) = known.get(&key) {
            edges.push(Edge { to, ..edge });
        } else if is_wanted {
            pruner.admit(&placement, at);
            boards.insert(board);
            known.insert(key, next.len() as u32);
            edges.push(Edge { to: next.len() as u32, ..edge });
            let recent = [Some(edge.played), line.recent[0]];
            let unseen = if edge.is_pin || edge.cells != [None; 2] { 0 } else { line.unseen + 1 };
            next.push(Hypothesis { position, recent, at, pins, unseen, score: line.score + edge.weight });
        }
    }
    (next, edges)
}
