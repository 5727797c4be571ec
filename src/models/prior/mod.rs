//! How likely people are to play each legal move.
//!
//! A move's score is a sum of weights for crossed features, which holds the opening book, plus a
//! small network's. That has one hidden layer for the position and one for the move, each a sum of
//! rows, and multiplies them. `scoresheet tool prior` fits both, as `models/prior.bin`.

pub mod features;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use shakmaty::{Chess, Move, Position};

pub use features::Recent;
use features::{ROWS, Situation, WEIGHTS};

use super::Bytes;
use super::memo::Memo;
use crate::error::{Error, Result};

/// The units of each hidden layer. The first half count for a move, and the rest against it.
pub const UNITS: usize = 64;
/// A stored weight is a signed byte, in steps of one in so many: in the table, and in the network.
pub const STEPS: f32 = 24.0;
pub const ROW_STEPS: f32 = 96.0;
/// Positions whose scores are kept. Each takes about 200 bytes.
const REMEMBERED: usize = 1 << 16;

pub struct Prior {
    /// The table, the rows, and then the sorted keys of the book's positions as little-endian `u32`.
    stored: Bytes,
    book: Vec<u32>,
    /// Each pass of a search, and each correction, meets mostly the same positions.
    scores: Memo<Arc<[Scored]>>,
}

/// A legal move's score, in steps of one in `ROW_STEPS` squared, times two. It is odd if the move gives check.
type Scored = i32;

/// A legal move with its log prior.
#[derive(Clone, Copy)]
pub struct Choice {
    pub played: Move,
    pub check: bool,
    pub log_prior: f32,
}

impl Prior {
    pub fn new(stored: Bytes) -> Result<Self> {
        let book = stored
            .get(WEIGHTS + ROWS * UNITS..)
            .ok_or_else(|| Error::input("the prior over moves is cut short"))?;
        let book = book.as_chunks().0.iter().map(|&key| u32::from_le_bytes(key)).collect();
        Ok(Self { stored, book, scores: Memo::new(REMEMBERED) })
    }

    #[inline(always)]
    fn layer(&self, rows: impl IntoIterator<Item = usize>) -> [i16; UNITS] {
        let (table, mut sums) = (self.stored[WEIGHTS..].as_chunks::<UNITS>().0, [0i16; UNITS]);
        for row in rows {
            sums.iter_mut().zip(&table[row]).for_each(|(sum, &weight)| *sum += i16::from(weight as i8));
        }
        sums.iter_mut().for_each(|sum| *sum = 0.max(*sum));
        sums
    }

    #[inline(always)]
    fn scored(&self, position: &Chess, recent: Recent, moves: &[Move]) -> Arc<[Scored]> {
        const TABLE_STEP: i32 = (ROW_STEPS * ROW_STEPS / STEPS) as i32;
        let situation = Situation::new(position, recent, &self.book);
        let mut gates = self.layer(situation.rows());
        gates[UNITS / 2..].iter_mut().for_each(|gate| *gate = -*gate);
        let mut scores = Arc::from_iter(std::iter::repeat_n(0, moves.len()));
        for (score, &played) in Arc::make_mut(&mut scores).iter_mut().zip(moves) {
            let features = situation.features(played);
            let table: i32 = features.places.iter().map(|&place| i32::from(self.stored[place] as i8)).sum();
            let units = self.layer(features.rows);
            let network: i32 =
                units.iter().zip(&gates).map(|(&unit, &gate)| i32::from(unit) * i32::from(gate)).sum();
            *score = 2 * (table * TABLE_STEP + network) + i32::from(features.check);
        }
        scores
    }

    /// Every legal move. `whim` is the share of moves that are taken to be played at random, and
    /// `sharpness` a factor on the scores.
    pub fn choices(
        &self,
        position: &Chess,
        recent: Recent,
        [whim, sharpness]: [f32; 2],
        choices: &mut Vec<Choice>,
    ) {
        let moves = position.legal_moves();
        let key = (position, position.legal_ep_square(), position.fullmoves(), recent);
        let scores =
            self.scores.get(key, || dispatch!(Level::new(), _ => self.scored(position, recent, &moves)));
        choices.clear();
        choices.extend(moves.iter().zip(&*scores).map(|(&played, score)| Choice {
            played,
            check: score & 1 == 1,
            log_prior: (score >> 1) as f32 / (ROW_STEPS * ROW_STEPS),
        }));
        let most = choices.iter().map(|choice| choice.log_prior).fold(f32::MIN, f32::max);
        choices
            .iter_mut()
            .for_each(|choice| choice.log_prior = ((choice.log_prior - most) * sharpness).exp());
        let (scale, least) = (
            (1.0 - whim) / choices.iter().map(|choice| choice.log_prior).sum::<f32>(),
            whim / choices.len() as f32,
        );
        choices.iter_mut().for_each(|choice| choice.log_prior = (choice.log_prior * scale + least).ln());
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;
    use shakmaty::san::San;

    use super::*;

    #[test]
    fn a_recapture_of_the_queen_is_the_favourite() {
        let (mut position, mut recent) = (Chess::default(), [None; 2]);
        for san in "e4 e5 Qh5 a6 Qxf7".split(' ') {
            let played = san.parse::<San>().unwrap().to_move(&position).unwrap();
            position.play_unchecked(played);
            recent = [Some(played), recent[0]];
        }
        let mut found = Vec::new();
        crate::models::Models::without_networks().prior.choices(&position, recent, [0.05, 1.0], &mut found);
        assert!(found.iter().any(|choice| choice.played.is_capture() && choice.log_prior.exp() > 0.9));
        crate::models::Models::without_networks().prior.choices(
            &Chess::default(),
            [None; 2],
            [0.05, 1.0],
            &mut found,
        );
        let best = found.iter().max_by(|a, b| a.log_prior.total_cmp(&b.log_prior)).unwrap();
        assert_eq!(best.played.to(), Square::E4);
    }
}
