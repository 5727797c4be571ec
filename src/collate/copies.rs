//! Finds the two sheets of each game, without comparing every pair.
//!
//! Short runs of moves are looked up in an index. Only sheets that share rare runs are aligned.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;

use super::{Group, PageSummary};
use crate::decode::likeness::{Likeness, likeness};
use crate::notation::plain::Destination;
use crate::warning::WarningKind;

/// Moves in a run.
const RUN: usize = 3;
/// Of the sheets that have a common run, only this many on each side in the pile are looked at.
const NEIGHBOURS: usize = 12;
/// Sheets that each one is aligned with.
const CANDIDATES: usize = 6;
/// Two games can be this many plies long and the same.
const FEW: usize = 14;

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

pub fn are_one_game(a: &PageSummary, b: &PageSummary) -> bool {
    likeness(&a.targets, &b.targets).is_one_game()
}

/// Pairs of groups whose first pages are of one game, the surest first.
fn pairs(groups: &[Group]) -> Vec<(Likeness, usize, usize)> {
    let first = |group: usize| &groups[group].sheets[0][0];
    let mut open: Vec<usize> = (0..groups.len()).filter(|&group| !groups[group].is_closed).collect();
    open.sort_by_key(|&group| first(group).given.place);
    let mut index: HashMap<Run, Vec<u32>> = HashMap::new();
    for (rank, &group) in open.iter().enumerate() {
        runs(first(group)).into_iter().for_each(|run| index.entry(run).or_default().push(rank as u32));
    }
    let partners = |(rank, &group): (usize, &usize)| {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for holders in runs(first(group)).iter().filter_map(|run| index.get(run)) {
            let own = holders.partition_point(|&holder| (holder as usize) < rank);
            for &other in &holders[own.saturating_sub(NEIGHBOURS)..(own + NEIGHBOURS + 1).min(holders.len())]
            {
                *votes.entry(other as usize).or_default() += 1 + 1000 / holders.len();
            }
        }
        let mut others: Vec<_> = votes.into_iter().filter(|(other, _)| *other != rank).collect();
        others.sort_unstable_by_key(|&(other, votes)| (Reverse(votes), other.abs_diff(rank), other));
        let aligned = others.into_iter().take(CANDIDATES).map(|(other, _)| {
            let (a, b) = (open[rank.min(other)], open[rank.max(other)]);
            (likeness(&first(a).targets, &first(b).targets), a, b)
        });
        aligned
            .filter(|(found, a, b)| found.is_one_game() && (first(*a).opens() || first(*b).opens()))
            .collect::<Vec<_>>()
    };
    let mut pairs: Vec<_> = open.par_iter().enumerate().flat_map_iter(partners).collect();
    pairs.sort_by_key(|(found, a, b)| {
        (
            Reverse(found.shared),
            found.parted,
            first(*a).given.place.abs_diff(first(*b).given.place),
            first(*a).given.place,
        )
    });
    pairs.dedup_by_key(|(_, a, b)| (*a, *b));
    pairs
}

pub fn join(groups: &mut [Group]) {
    for (found, a, b) in pairs(groups) {
        let (into, from) = if groups[b].kept.is_some() { (b, a) } else { (a, b) };
        if groups[into].sheets.len() == 1 && groups[from].sheets.len() == 1 && groups[from].kept.is_none() {
            let taken = std::mem::take(&mut groups[from].sheets);
            groups[into].sheets.extend(taken);
            let doubt = "two sheets were joined on a few moves; check that they are of one game";
            groups[into].warnings =
                Vec::from_iter((found.shared < FEW).then(|| WarningKind::Collation.says(doubt)));
        } else if found.shared >= FEW {
            for alone in
                [a, b].into_iter().filter(|&group| groups[group].sheets.len() == 1).collect::<Vec<_>>()
            {
                groups[alone].warnings = vec![
                    WarningKind::Collation
                        .says("other sheets have the same moves; this may be a second scan"),
                ];
            }
        }
    }
}
