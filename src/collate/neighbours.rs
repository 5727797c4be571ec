//! Finds the pages that have about the same moves, without comparing every pair.
//!
//! Short runs of moves are looked up in an index. Only pages that share rare runs are aligned.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;

use super::PageSummary;
use crate::notation::plain::Destination;

/// Moves in a run.
const RUN: usize = 3;
/// Of the pages that have a common run, only this many on each side in the pile are looked at.
const NEIGHBOURS: usize = 100;
/// Pages that each one is aligned with.
const CANDIDATES: usize = 8;

/// A run's moves, and about where in the game it is.
type Run = (usize, [Destination; RUN]);

fn runs(page: &PageSummary) -> Vec<Run> {
    const STRETCH: usize = 16;
    let targets: Vec<Destination> = page.targets.0.iter().flatten().map(|seen| seen.target).collect();
    let at_both_sides = |(at, run): (usize, &[Destination])| {
        [at / STRETCH, (at + STRETCH / 2) / STRETCH]
            .map(|stretch| (stretch, std::array::from_fn(|index| run[index])))
    };
    let mut runs: Vec<Run> = targets.windows(RUN).enumerate().flat_map(at_both_sides).collect();
    runs.dedup();
    runs
}

/// Pairs of places among `pages`, the lower first. Two pages that show one row of the pairings are always a pair.
pub fn pairs(pages: &[&PageSummary]) -> Vec<[usize; 2]> {
    let mut order: Vec<usize> = (0..pages.len()).collect();
    order.sort_by_key(|&page| pages[page].given.place);
    let (mut index, mut rows) = (HashMap::<Run, Vec<u32>>::new(), HashMap::<_, Vec<usize>>::new());
    for (rank, &page) in order.iter().enumerate() {
        runs(pages[page]).into_iter().for_each(|run| index.entry(run).or_default().push(rank as u32));
        pages[page].given.row.iter().for_each(|row| rows.entry(row).or_default().push(rank));
    }
    let partners = |(rank, &page): (usize, &usize)| {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for holders in runs(pages[page]).iter().filter_map(|run| index.get(run)) {
            let own = holders.partition_point(|&holder| (holder as usize) < rank);
            for &other in &holders[own.saturating_sub(NEIGHBOURS)..(own + NEIGHBOURS + 1).min(holders.len())]
            {
                *votes.entry(other as usize).or_default() += 1 + 1000 / holders.len();
            }
        }
        for &other in pages[page].given.row.iter().flat_map(|row| &rows[row]).take(CANDIDATES / 2) {
            votes.insert(other, usize::MAX);
        }
        let mut others: Vec<_> = votes.into_iter().filter(|(other, _)| *other != rank).collect();
        others.sort_unstable_by_key(|&(other, votes)| (Reverse(votes), other.abs_diff(rank), other));
        let pair = |&(other, _): &(usize, usize)| [page.min(order[other]), page.max(order[other])];
        Vec::from_iter(others.iter().take(CANDIDATES).map(pair))
    };
    let mut pairs: Vec<[usize; 2]> = order.par_iter().enumerate().flat_map_iter(partners).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
