//! Times the decoder on a short and on a long game.

use std::time::Instant;

use shakmaty::Chess;
use shakmaty::san::SanPlus;

use crate::decode::{Request, Source, decode, prior};
use crate::error::Result;
use crate::record::Record;

/// A game of likely moves that takes few pieces, so that the last moves have as many choices as the first.
fn game(moves: usize) -> Vec<String> {
    let (mut position, mut recent, mut choices) = (Chess::default(), [None; 2], Vec::new());
    let next = |ply: usize| {
        prior::choices(&position, recent, 1.0, &mut choices);
        let rank = |choice: &prior::Choice| {
            choice.log_prior - 20.0 * f32::from(choice.played.is_capture() || choice.check)
        };
        choices.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let played = choices.get(ply * ply % 7 % 3).or(choices.first())?.played;
        recent = [Some(played), recent[0]];
        Some(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string())
    };
    (0..2 * moves).map_while(next).collect()
}

pub fn time() -> Result<()> {
    for moves in [30, 300] {
        let record = Record::of_text(&game(moves).join(" "));
        let request = Request {
            sheets: vec![Source { pages: vec![&record], ..Source::default() }],
            ..Request::default()
        };
        decode(&request)?;
        let started = Instant::now();
        let read = decode(&request)?.moves.len().div_ceil(2);
        println!(
            "decoding {read} moves: {:.2} ms a move",
            1e3 * started.elapsed().as_secs_f32() / read as f32
        );
    }
    Ok(())
}
