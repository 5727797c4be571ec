//! Fits the prior over moves to played games, by AdaGrad on the softmax over legal moves.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use crate::error::{Error, Result};
use crate::models::prior::features::{BOOK_MOVES, ROWS, Situation, WEIGHTS, book_key};
use crate::models::prior::{Prior, ROW_STEPS, Recent, STEPS, UNITS};
use crate::native::files;

/// A position enters the book when this many games reach it.
const BOOK_GAMES: usize = 8;
const HELD_OUT_GAMES: usize = 1000;
/// The network sees each position so often. The table would learn them by heart, so it joins for the last time only.
const EPOCHS: usize = 6;
/// A game's positions are alike, so each visit to it takes one in so many.
const STRIDE: usize = 5;
const TABLE_RATE: f32 = 0.06;
const ROW_RATE: f32 = 0.035;
/// A move whose gradient is smaller than this is not worth a step.
const SLIGHT: f32 = 0.002;

type Layer = [f32; UNITS];

/// Each position of a game, with the moves before it and the move played in it.
fn replay(game: &[Move], mut visit: impl FnMut(usize, &Chess, Recent, Move)) {
    let (mut position, mut recent) = (Chess::default(), [None; 2]);
    for (ply, &played) in game.iter().enumerate() {
        visit(ply, &position, recent, played);
        position.play_unchecked(played);
        recent = [Some(played), recent[0]];
    }
}

fn parsed(line: &str) -> Vec<Move> {
    let mut position = Chess::default();
    let play = |word: &str| {
        let played = word.parse::<SanPlus>().ok()?.san.to_move(&position).ok()?;
        position.play_unchecked(played);
        Some(played)
    };
    line.rsplit('\t').next().unwrap_or("").split_whitespace().map_while(play).collect()
}

/// Each weight or row comes with the sum of its squared gradients.
struct Learner {
    table: Vec<(f32, f32)>,
    rows: Vec<(Layer, f32)>,
    book: Vec<u32>,
}

impl Learner {
    fn layer(&self, rows: &[usize]) -> Layer {
        let mut sums = [0.0; UNITS];
        for &row in rows {
            sums.iter_mut().zip(&self.rows[row].0).for_each(|(sum, weight)| *sum += weight);
        }
        sums.map(|sum: f32| sum.max(0.0))
    }

    fn step(&mut self, rows: &[usize], layer: &Layer, gradient: Layer, rate: f32) {
        let gradient: Layer =
            std::array::from_fn(|unit| if layer[unit] > 0.0 { gradient[unit] } else { 0.0 });
        let (size, most) = (dot(&gradient, &gradient) / UNITS as f32, 127.0 / ROW_STEPS);
        for &row in rows {
            let (weights, squares) = &mut self.rows[row];
            *squares += size;
            let rate = rate / squares.sqrt();
            weights
                .iter_mut()
                .zip(&gradient)
                .for_each(|(weight, slope)| *weight = (*weight + rate * slope).clamp(-most, most));
        }
    }

    fn learn(&mut self, position: &Chess, recent: Recent, played: Move, [table_rate, row_rate]: [f32; 2]) {
        let situation = Situation::new(position, recent, &self.book);
        let signed = |layer: &Layer| -> Layer {
            std::array::from_fn(|unit| if unit < UNITS / 2 { layer[unit] } else { -layer[unit] })
        };
        let rows: Vec<usize> = situation.rows().collect();
        let whole = self.layer(&rows);
        let gates = signed(&whole);
        let scored = |m: Move| {
            let features = situation.features(m);
            let layer = self.layer(&features.rows);
            let table = features.places.iter().filter(|_| table_rate > 0.0).map(|&place| self.table[place].0);
            (m == played, table.sum::<f32>() + dot(&layer, &gates), features, layer)
        };
        let moves: Vec<_> = position.legal_moves().into_iter().map(scored).collect();
        let most = moves.iter().map(|scored| scored.1).fold(f32::MIN, f32::max);
        let total: f32 = moves.iter().map(|scored| (scored.1 - most).exp()).sum();
        let mut towards = [0.0; UNITS];
        for (is_played, score, features, layer) in &moves {
            let gradient = f32::from(*is_played) - (score - most).exp() / total;
            towards.iter_mut().zip(layer).for_each(|(sum, unit)| *sum += gradient * unit);
            if gradient.abs() > SLIGHT {
                self.step(&features.rows, layer, gates.map(|gate| gradient * gate), row_rate);
            }
            for &place in features.places.iter().filter(|_| table_rate > 0.0) {
                let (weight, squares) = &mut self.table[place];
                *squares += gradient * gradient;
                *weight += table_rate * gradient / squares.sqrt();
            }
        }
        self.step(&rows, &whole, signed(&towards), row_rate);
    }

    fn stored(&self) -> Vec<u8> {
        let table = self.table.iter().map(|(weight, _)| weight * STEPS);
        let rows = self.rows.iter().flat_map(|(row, _)| row.map(|weight| weight * ROW_STEPS));
        let weights = table.chain(rows).map(|weight| weight.round() as i8 as u8);
        weights.chain(self.book.iter().flat_map(|key| key.to_le_bytes())).collect()
    }
}

fn dot(a: &Layer, b: &Layer) -> f32 {
    // Separate sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    (0..UNITS).for_each(|unit| sums[unit % 8] += a[unit] * b[unit]);
    sums.iter().sum()
}

/// What a move of these games costs in nats, under the prior and at even odds.
fn cost(prior: &Prior, games: &[Vec<Move>]) -> [f64; 2] {
    let (mut sums, mut choices) = ([0.0; 2], Vec::new());
    for game in games {
        replay(game, |_, position, recent, played| {
            prior.choices(position, recent, [0.0, 1.0], &mut choices);
            sums[0] -= choices
                .iter()
                .find(|choice| choice.played == played)
                .map_or(0.0, |own| f64::from(own.log_prior));
            sums[1] += (choices.len() as f64).ln();
        });
    }
    sums.map(|sum| sum / games.iter().map(Vec::len).sum::<usize>() as f64)
}

/// Reads one game a line from standard input: English SAN, in the last of any tab-separated fields.
pub fn fit(output: &Path) -> Result<()> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(Error::io)?;
    let mut games: Vec<Vec<Move>> = text.lines().map(parsed).collect();
    let held_out = games.split_off(games.len().saturating_sub(HELD_OUT_GAMES));
    let mut counts = BTreeMap::new();
    for game in &games {
        let opening = &game[..game.len().min(2 * BOOK_MOVES as usize)];
        replay(opening, |_, position, _, _| *counts.entry(book_key(position)).or_insert(0) += 1);
    }
    let book =
        counts.into_iter().filter(|&(_, count)| count >= BOOK_GAMES).filter_map(|(key, _)| key).collect();
    let mut rng = Rng::with_seed(0);
    let rows = (0..ROWS).map(|_| (std::array::from_fn(|_| 0.1 * rng.f32() - 0.04), 0.5)).collect();
    let mut learner = Learner { table: vec![(0.0, 0.5); WEIGHTS], rows, book };
    let mut visits: Vec<(usize, usize)> =
        (0..games.len() * STRIDE).map(|at| (at / STRIDE, at % STRIDE)).collect();
    for epoch in 1..=EPOCHS {
        rng.shuffle(&mut visits);
        for (done, &(game, first)) in visits.iter().enumerate() {
            let left = 1.0 - done as f32 / visits.len() as f32;
            let rates = if epoch < EPOCHS { [0.0, ROW_RATE] } else { [TABLE_RATE, ROW_RATE * left] };
            replay(&games[game], |ply, position, recent, played| {
                if ply % STRIDE == first {
                    learner.learn(position, recent, played, rates);
                }
            });
        }
        let [own, even] = cost(&Prior::new(learner.stored().into())?, &held_out);
        println!("epoch {epoch}: {own:.3} nats a move on held-out games, against {even:.3} for even odds");
    }
    files::replace(output, &learner.stored())
}
