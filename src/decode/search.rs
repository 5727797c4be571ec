//! The search over legal games, one ply at a time, with equal positions merged.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use shakmaty::san::San;
use shakmaty::{Bitboard, Chess, Move, Position, Role, Square};

use super::beam::{Effort, Gate, Placement};
use super::lattice::{Edge, Lattice, Layer};
use super::prior::{self, Choice, Recent};
use super::sheet::{Sheet, Way};
use super::spelling::{Origin, index};
use crate::game::{Fix, Ply};
use crate::{levers, limits};

/// What a search is about.
pub struct Problem<'a> {
    /// One sheet or two.
    pub sheets: &'a [Sheet<'a>],
    pub fixes: &'a [Fix],
    /// Plies that the user says are on no sheet.
    pub unwritten: &'a [Ply],
    pub start: &'a Chess,
}

struct Line {
    position: Chess,
    placement: Placement,
    recent: Recent,
    /// The cells used up on each sheet.
    at: [usize; 2],
    score: f32,
}

/// What all lines share at one ply.
#[derive(Clone, Copy)]
struct Turn {
    ply: Ply,
    reach: f32,
    /// How far the prior over moves is believed.
    trust: f32,
    /// The score of the best game that has ended.
    best_end: f32,
}

struct Candidate {
    /// The score, with a guess for the cells that are left.
    rank: f32,
    at: [usize; 2],
    edge: Edge,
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
            return Origin::Needless;
        }
        let file = |m: Move| m.from().map(Square::file);
        let mut rivals = choices.iter().map(|choice| choice.played).filter(|rival| *rival != m);
        let shares_file =
            rivals.any(|rival| (rival.to(), rival.role(), file(rival)) == (m.to(), m.role(), file(m)));
        if shares_file { Origin::Rank } else { Origin::File }
    }
}

/// A fix may leave out the capture sign, and the queen of a promotion.
fn satisfies(san: &San, m: Move) -> bool {
    match *san {
        San::Normal { role, file, rank, capture, to, promotion } => {
            let promotion = promotion.or(m.promotion().map(|_| Role::Queen));
            let capture = capture || (m.is_capture() && (role != Role::Pawn || file.is_some()));
            San::Normal { role, file, rank, capture, to, promotion }.matches(m)
        }
        _ => san.matches(m),
    }
}

impl Problem<'_> {
    fn sum(&self, at: [usize; 2], part: impl Fn(&Sheet, usize) -> f32) -> f32 {
        self.sheets.iter().zip(at).map(|(sheet, at)| part(sheet, at)).sum()
    }

    /// With two sheets, a move's prior is paid once and both cells gain by it.
    fn ahead(&self, at: [usize; 2]) -> f32 {
        self.sum(at, |sheet, at| sheet.ahead[at]) * if self.sheets.len() > 1 { 0.65 } else { 1.0 }
    }

    pub fn first_ply(&self) -> usize {
        2 * (self.start.fullmoves().get() as usize - 1) + usize::from(self.start.turn().is_black())
    }

    /// The games that survive, or the fix that none of them meets.
    pub fn search(&self, effort: impl Fn(Ply) -> Effort) -> Result<Lattice, Fix> {
        let trust = f32::from(levers::uses("prior"));
        let has_variety = levers::uses("variety");
        let last_fix = self.fixes.iter().max_by_key(|fix| (fix.ply, fix.san.is_some()));
        let shortest = last_fix.map_or(0, |fix| fix.ply.0 + usize::from(fix.san.is_some()));
        let start = self.start.clone();
        let mut lines = vec![Line {
            placement: Placement::of(&start),
            position: start,
            recent: [None; 2],
            at: [0; 2],
            score: 0.0,
        }];
        let mut layers = vec![Layer::default()];
        let mut best_end = f32::MIN;
        for ply in (self.first_ply()..=2 * limits::MOVES).map(Ply) {
            let end = |line: &Line| {
                if ply.0 < shortest {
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
            if self.fixes.iter().any(|fix| fix.ply == ply && fix.san.is_none()) || ply.0 == 2 * limits::MOVES
            {
                break;
            }
            let effort = Effort { variety: if has_variety { effort(ply).variety } else { 0 }, ..effort(ply) };
            let mut candidates = self.candidates(&lines, Turn { ply, reach: effort.reach, trust, best_end });
            let (next, edges) = select(&lines, &mut candidates, effort);
            if next.is_empty() {
                break;
            }
            lines = next;
            layers.push(Layer { edges, ..Layer::default() });
        }
        let reached = self.first_ply() + layers.len() - 1;
        let unmet = self.fixes.iter().filter(|fix| fix.ply.0 + usize::from(fix.san.is_some()) > reached);
        match unmet.min_by_key(|fix| fix.ply) {
            Some(fix) => Err(fix.clone()),
            None => Ok(Lattice(layers)),
        }
    }

    /// Every line's next steps that come within reach of the best one.
    fn candidates(&self, lines: &[Line], turn: Turn) -> Vec<Candidate> {
        /// The best lines go first, and set a bar for the others, which are shared out in sets of this size.
        const SHARE: usize = 8;
        let first = SHARE.min(lines.len());
        let (mut found, bar) = self.extend(lines, 0..first, turn, f32::MIN);
        let starts = (first..lines.len()).into_par_iter().step_by(SHARE);
        let rest: Vec<_> =
            starts.map(|at| self.extend(lines, at..(at + SHARE).min(lines.len()), turn, bar)).collect();
        let bar = rest.iter().map(|(_, bar)| *bar).fold(bar, f32::max);
        found.extend(rest.into_iter().flat_map(|(more, _)| more));
        found.retain(|candidate| candidate.rank > bar);
        found
    }

    /// The next steps of some lines that rank above `bar`, and the bar as they have raised it.
    fn extend(&self, lines: &[Line], which: Range<usize>, turn: Turn, mut bar: f32) -> (Vec<Candidate>, f32) {
        let (Turn { ply, reach, trust, best_end }, mut found) = (turn, Vec::new());
        let pins: Vec<&San> =
            self.fixes.iter().filter(|fix| fix.ply == ply).filter_map(|fix| fix.san.as_ref()).collect();
        let is_unwritten = self.unwritten.contains(&ply);
        let (mut choices, mut ways): (Vec<Choice>, [Vec<Way>; 2]) = Default::default();
        let mut scores: [Vec<f32>; 2] = Default::default();
        for (from, line) in which.map(|from| (from, &lines[from])) {
            // A line that cannot come near the best finished game, even by luck, need not go on.
            if line.score + 0.6 * self.ahead(line.at) < best_end - 3.0 {
                continue;
            }
            for (index, ways) in ways.iter_mut().enumerate() {
                let at = line.at[index];
                ways.clear();
                match self.sheets.get(index).filter(|_| !is_unwritten) {
                    Some(sheet) => ways.extend(sheet.ways(at, ply, self.sheets.len() > 1)),
                    None => ways.push(Way { cell: None, next: at, cost: 0.0 }),
                }
            }
            let mut pairs = Vec::new();
            for (i, a) in ways[0].iter().enumerate() {
                for (j, b) in ways[1].iter().enumerate() {
                    let unseen =
                        self.sheets.len() > 1 && !is_unwritten && a.cell.is_none() && b.cell.is_none();
                    let cost = (a.cost + b.cost).min(if unseen { -8.0 } else { 0.0 });
                    let base = line.score + self.ahead([a.next, b.next]);
                    pairs.extend((base + cost > bar).then_some((i, j, cost, base)));
                }
            }
            if pairs.is_empty() {
                continue;
            }
            prior::choices(&line.position, line.recent, trust, &mut choices);
            let origin_of = origins(&choices);
            let hope = pairs.iter().map(|(_, _, cost, base)| base + cost).fold(f32::MIN, f32::max);
            for choice in choices.iter().filter(|choice| pins.iter().all(|san| satisfies(san, choice.played)))
            {
                let played = choice.played;
                if hope + choice.log_prior < bar {
                    continue;
                }
                let origin = origin_of(played);
                for (scores, ways) in scores.iter_mut().zip(&ways) {
                    scores.clear();
                    scores.resize(ways.len(), f32::NAN);
                }
                for &(i, j, cost, base) in &pairs {
                    let mut weight = cost + choice.log_prior;
                    for (index, way) in [i, j].into_iter().enumerate() {
                        if let Some(cell) = ways[index][way].cell.filter(|_| base + weight > bar) {
                            let score = &mut scores[index][way];
                            if score.is_nan() {
                                *score = self.sheets[index].cells[cell]
                                    .fit(played, origin, choice.check)
                                    .total
                                    .ln();
                            }
                            weight += *score;
                        }
                    }
                    if base + weight > bar {
                        bar = bar.max(base + weight - reach);
                        let (a, b) = (ways[0][i], ways[1][j]);
                        let cells = [a.cell, b.cell].map(|cell| cell.map(|cell| cell as u16));
                        let edge = Edge { from: from as u32, to: 0, played, cells, weight };
                        found.push(Candidate { rank: base + weight, at: [a.next, b.next], edge });
                    }
                }
            }
        }
        (found, bar)
    }
}

/// Each line's first edge is its best, and gives it its position.
fn select(lines: &[Line], candidates: &mut [Candidate], effort: Effort) -> (Vec<Line>, Vec<Edge>) {
    candidates.sort_unstable_by(|a, b| b.rank.total_cmp(&a.rank));
    let best = candidates.first().map_or(0.0, |candidate| candidate.rank);
    let (mut next, mut edges) = (Vec::new(), Vec::new());
    let (mut gate, mut known) = (Gate::new(effort), HashMap::new());
    for &Candidate { rank, at, edge } in &*candidates {
        let line = &lines[edge.from as usize];
        let placement = line.placement.after(&line.position, edge.played);
        let key = placement.key((at[0] << 16 | at[1]) as u64);
        if let Some(&to) = known.get(&key) {
            edges.push(Edge { to, ..edge });
        } else if gate.admits(best - rank, &placement, at) {
            let mut position = line.position.clone();
            position.play_unchecked(edge.played);
            known.insert(key, next.len() as u32);
            edges.push(Edge { to: next.len() as u32, ..edge });
            let recent = [Some(edge.played), line.recent[0]];
            next.push(Line { position, placement, recent, at, score: line.score + edge.weight });
        }
    }
    (next, edges)
}
