//! The names of openings, from Lichess's list.

use std::collections::HashMap;
use std::sync::LazyLock;

use shakmaty::san::San;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

/// No opening in the list has more plies.
const LONGEST: usize = 40;

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

static OPENINGS: LazyLock<HashMap<Zobrist64, [&str; 2]>> = LazyLock::new(|| {
    let opening = |line: &'static str| {
        let [code, name, moves] = Vec::from_iter(line.split('\t'))[..] else { return None };
        let play = |position: Chess, word: &str| {
            let played = San::from_ascii(word.trim_end_matches(['+', '#']).as_bytes())
                .ok()?
                .to_move(&position)
                .ok()?;
            position.play(played).ok()
        };
        let position =
            moves.split(' ').filter(|word| !word.ends_with('.')).try_fold(Chess::default(), play)?;
        Some((key(&position), [code, name]))
    };
    include_str!("../../assets/openings.tsv").lines().filter_map(opening).collect()
});

/// The ECO code and the name of the last of a game's positions that has them.
pub fn of(positions: impl Iterator<Item = Chess>) -> Option<[&'static str; 2]> {
    positions.take(LONGEST + 1).filter_map(|position| OPENINGS.get(&key(&position))).last().copied()
}
