//! All the games that a search kept, and the probability of each move among them.

use shakmaty::Move;

use crate::tune;

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    /// Lines of the layer before, and of this one.
    pub from: u32,
    pub to: u32,
    pub played: Move,
    /// The move's cell on each sheet.
    pub cells: [Option<u16>; 2],
    pub weight: f32,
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

    /// Sums over all games, forward and backward. Scores are flattened, which calibrates them.
    pub fn odds(&self) -> Vec<Odds> {
        let sharpness = tune!("SHARP", 0.8);
        let mut forward = vec![vec![0.0]];
        for layer in &self.0[1..] {
            let (before, mut sums) =
                (&forward[forward.len() - 1], vec![f32::NEG_INFINITY; layer.scores.len()]);
            for edge in &layer.edges {
                add(&mut sums[edge.to as usize], before[edge.from as usize] + sharpness * edge.weight);
            }
            forward.push(sums);
        }
        let mut backward: Vec<Vec<f32>> =
            self.0.iter().map(|layer| layer.ends.iter().map(|end| sharpness * end).collect()).collect();
        for (ply, layer) in self.0.iter().enumerate().skip(1).rev() {
            for edge in &layer.edges {
                let after = backward[ply][edge.to as usize];
                add(&mut backward[ply - 1][edge.from as usize], after + sharpness * edge.weight);
            }
        }
        let odds = |(ply, layer): (usize, &Layer)| {
            let mut moves: Vec<(Move, f32)> = Vec::new();
            for edge in &layer.edges {
                let through = forward[ply - 1][edge.from as usize]
                    + sharpness * edge.weight
                    + backward[ply][edge.to as usize];
                let chance = (through - backward[0][0]).exp();
                if chance > 1e-9 {
                    match moves.iter_mut().find(|(known, _)| *known == edge.played) {
                        Some((_, sum)) => *sum += chance,
                        None => moves.push((edge.played, chance)),
                    }
                }
            }
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            Odds { reached: moves.iter().map(|(_, chance)| chance).sum(), moves }
        };
        self.0.iter().enumerate().skip(1).map(odds).collect()
    }
}
