//! Fits the prior over moves to played games, by AdaGrad on the softmax over legal moves.

use std::collections::BTreeMap;
use std::path::Path;

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use crate::error::{Error, Result};
use crate::models::prior::{BOOK_MOVES, Recent, STEPS, Situation, WEIGHTS, book_key};
use crate::native::files;

/// A position enters the book when this many games reach it.
const BOOK_GAMES: usize = 8;
const HELD_OUT_GAMES: usize = 1000;
const RATE: f32 = 0.12;

/// Calls `visit` with each position of a game and the move played in it.
fn replay(game: &str, plies: usize, mut visit: impl FnMut(&Chess, Recent, Move)) {
    let (mut position, mut recent) = (Chess::default(), [None; 2]);
    for word in game.split_whitespace().take(plies) {
        let Some(played) = word.parse::<SanPlus>().ok().and_then(|san| san.san.to_move(&position).ok())
        else {
            return;
        };
        visit(&position, recent, played);
        position.play_unchecked(played);
        recent = [Some(played), recent[0]];
    }
}

/// Reads one game a line from standard input: English SAN, in the last of any tab-separated fields.
pub fn fit(output: &Path) -> Result<()> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(Error::io)?;
    let games: Vec<&str> = text.lines().filter_map(|line| line.rsplit('\t').next()).collect();
    let (games, held_out) = games.split_at(games.len().saturating_sub(HELD_OUT_GAMES));
    let mut counts = BTreeMap::new();
    for game in games {
        replay(game, 2 * BOOK_MOVES as usize, |position, _, _| {
            *counts.entry(book_key(position)).or_insert(0) += 1
        });
    }
    let book: Vec<u32> =
        counts.into_iter().filter(|&(_, count)| count >= BOOK_GAMES).filter_map(|(key, _)| key).collect();

    // Each weight, with the sum of its squared gradients.
    let mut weights = vec![(0.0f32, 0.5f32); WEIGHTS];
    for (name, games, rate) in [("training", games, RATE), ("held-out", held_out, 0.0)] {
        let (mut loss, mut uniform, mut count) = (0.0, 0.0, 0.0);
        let mut learn = |position: &Chess, recent: Recent, played: Move| {
            let situation = Situation::new(position, recent, &book);
            let odds = |m: Move| {
                let places = situation.features(m).0;
                (m == played, places, places.iter().map(|&place| weights[place].0).sum::<f32>().exp())
            };
            let moves: Vec<_> = position.legal_moves().into_iter().map(odds).collect();
            let total: f32 = moves.iter().map(|(_, _, odds)| odds).sum();
            (uniform, count) = (uniform + (moves.len() as f64).ln(), count + 1.0);
            for (is_played, places, odds) in moves {
                loss -= if is_played { f64::from(odds / total).ln() } else { 0.0 };
                let gradient = f32::from(is_played) - odds / total;
                for place in places {
                    let (weight, squares) = &mut weights[place];
                    *squares += gradient * gradient;
                    *weight += rate * gradient / squares.sqrt();
                }
            }
        };
        games.iter().for_each(|game| replay(game, usize::MAX, &mut learn));
        println!("{name}: {:.3} nats a move, against {:.3} for even odds", loss / count, uniform / count);
    }
    let stored = weights.iter().map(|(weight, _)| (weight * STEPS).round() as i8 as u8);
    files::replace(output, &stored.chain(book.iter().flat_map(|key| key.to_le_bytes())).collect::<Vec<u8>>())
}
