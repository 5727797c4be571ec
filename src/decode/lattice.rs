//! All the games that a search kept, and the probability of each move among them.

use shakmaty::Move;

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    /// Lines of the layer before, and of this one.
    pub from: u32,
    pub to: u32,
    pub played: Move,
    /// The move's cell on each sheet.
    pub cells: [Option<u16>; 2],
    pub weight: f32,
    pub is_pin: bool,
}

/// The lines after one ply.
#[derive(Default)]
pub struct Layer {
    pub edges: Vec<Edge>,
    /// Each line's best score, and what ending the game there adds to it.
    pub scores: Vec<f32>,
    pub ends: Vec<f32>,
}

pub struct Lattice(pub Vec<Layer>);

/// What the games say about one ply.
pub struct Odds {
    /// Each move with its probability, the likeliest first.
    pub moves: Vec<(Move, f32)>,
    /// The probability that the game goes on to this ply at all.
    pub reached: f32,
    /// The probability that the best game's move is played from its cells, but a row earlier or later.
    pub shifted: f32,
}

impl Odds {
    pub fn of(&self, played: Move) -> f32 {
        self.moves.iter().find(|(known, _)| *known == played).map_or(0.0, |found| found.1)
    }
}

fn add(sum: &mut f32, term: f32) {
    let (high, low) = (sum.max(term), sum.min(term));
    *sum = if low == f32::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() };
}

impl Lattice {
    /// The best game's score and edges.
    pub fn best(&self) -> (f32, Vec<Edge>) {
        let totals = self.0.iter().enumerate().flat_map(|(ply, layer)| {
            layer
                .scores
                .iter()
                .zip(&layer.ends)
                .zip(0..)
                .map(move |((score, end), line)| (score + end, ply, line))
        });
        let (score, length, mut line) = totals.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, 0, 0));
        let mut path: Vec<Edge> = Vec::new();
        for layer in self.0[1..=length].iter().rev() {
            path.extend(layer.edges.iter().find(|edge| edge.to == line));
            line = path.last().map_or(0, |edge| edge.from);
        }
        path.reverse();
        (score, path)
    }

    /// After each of its moves, how far a game is behind the line that leads then.
    pub fn lags(&self, path: &[Edge]) -> Vec<f32> {
        let lag = |(edge, layer): (&Edge, &Layer)| {
            layer.scores.iter().copied().fold(f32::MIN, f32::max) - layer.scores[edge.to as usize]
        };
        path.iter().zip(&self.0[1..]).map(lag).collect()
    }

    /// Sums over all games, forward and backward.
    pub fn odds(&self) -> Vec<Odds> {
        let mut forward = vec![vec![0.0]];
        for layer in &self.0[1..] {
            let (before, mut sums) =
                (&forward[forward.len() - 1], vec![f32::NEG_INFINITY; layer.scores.len()]);
            for edge in &layer.edges {
                add(&mut sums[edge.to as usize], before[edge.from as usize] + edge.weight);
            }
            forward.push(sums);
        }
        let mut backward: Vec<Vec<f32>> = self.0.iter().map(|layer| layer.ends.clone()).collect();
        for (ply, layer) in self.0.iter().enumerate().skip(1).rev() {
            for edge in &layer.edges {
                let after = backward[ply][edge.to as usize];
                add(&mut backward[ply - 1][edge.from as usize], after + edge.weight);
            }
        }
        let through = |ply: usize, edge: &Edge| {
            (forward[ply - 1][edge.from as usize] + edge.weight + backward[ply][edge.to as usize]
                - backward[0][0])
                .exp()
        };
        let path = self.best().1;
        let odds = |(ply, layer): (usize, &Layer)| {
            let is_best = |edge: &&Edge| {
                path.get(ply - 1).is_some_and(|best| {
                    (best.played, best.cells) == (edge.played, edge.cells) && best.cells != [None; 2]
                })
            };
            let rows =
                [ply.wrapping_sub(2), ply + 2].into_iter().filter(|row| (1..self.0.len()).contains(row));
            let shifted = rows
                .flat_map(|row| self.0[row].edges.iter().filter(is_best).map(move |edge| through(row, edge)));
            let mut moves: Vec<(Move, f32)> = Vec::new();
            for edge in &layer.edges {
                let chance = through(ply, edge);
                if chance > 1e-9 {
                    match moves.iter_mut().find(|(known, _)| *known == edge.played) {
                        Some((_, sum)) => *sum += chance,
                        None => moves.push((edge.played, chance)),
                    }
                }
            }
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            Odds { reached: moves.iter().map(|(_, chance)| chance).sum(), shifted: shifted.sum(), moves }
        };
        self.0.iter().enumerate().skip(1).map(odds).collect()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn a_game_that_wins_late_is_behind_until_then() {
        let played = Chess::default().legal_moves()[0];
        let layer = |scores: [f32; 2], from: [u32; 2], end: f32| {
            let edge = |to| Edge {
                from: from[to as usize],
                to,
                played,
                cells: [None; 2],
                weight: 0.0,
                is_pin: false,
            };
            Layer { edges: vec![edge(0), edge(1)], scores: scores.into(), ends: vec![end; 2] }
        };
        let (first, second) = (layer([-1.0, -13.0], [0, 0], -99.0), layer([-14.0, -20.0], [1, 0], 0.0));
        let lattice = Lattice(vec![Layer::default(), first, second]);
        assert_eq!(lattice.lags(&lattice.best().1), [12.0, 0.0]);
    }
}
