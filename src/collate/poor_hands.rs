//! Finds the copy of a sheet whose cells cannot be compared one by one, by the game that it decodes to.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::copies::{THEORY, unite};
use super::{Group, Kept, PageSummary, neighbours};
use crate::decode::Move;
use crate::decode::likeness::likeness;
use crate::error::Result;
use crate::game::Context;
use crate::warning::WarningKind;

/// Whether it is worth decoding both: one is mostly unclear, and nothing that is clear tells them apart.
fn may_be_copies(a: &PageSummary, b: &PageSummary) -> bool {
    let length = |page: &PageSummary| page.targets.0.len();
    let (shorter, longer) = if length(a) < length(b) { (a, b) } else { (b, a) };
    [a, b].iter().any(|page| 2 * page.targets.clear() < length(page))
        && length(shorter) >= THEORY
        && (shorter.is_full || 4 * length(shorter) >= 3 * length(longer))
        && a.is_same_row(b) != Some(false)
        && !likeness(&a.targets, &b.targets).parts_clearly()
}

/// They agree for longer than an opening, and differ only where one is in doubt. No two games agree for
/// twice as long, so then even a sure move that differs is a slip.
fn is_one_game(a: &[Move], b: &[Move]) -> bool {
    let (same, other): (Vec<_>, Vec<_>) = a.iter().zip(b).partition(|(a, b)| a.san == b.san);
    let is_explained = same.len() >= 2 * THEORY || other.iter().all(|(a, b)| a.doubtful || b.doubtful);
    same.len() >= THEORY && is_explained
}

pub fn join(groups: &mut [Group], kept: Kept, context: Context) -> Result<()> {
    let is_alone =
        |group: &Group| !group.is_closed && group.sheets.len() == 1 && group.sheets[0][0].may_open();
    let alone: Vec<usize> = (0..groups.len()).filter(|&group| is_alone(&groups[group])).collect();
    let pages: Vec<&PageSummary> = alone.iter().map(|&group| &groups[group].sheets[0][0]).collect();
    let pairs = neighbours::pairs(&pages).into_iter().filter(|&[a, b]| may_be_copies(pages[a], pages[b]));
    let mut pairs: Vec<[usize; 2]> = pairs.map(|pair| pair.map(|place| alone[place])).collect();
    let moves = |&group: &usize| {
        Ok((group, groups[group].game(kept, context)?.map_or_else(Vec::new, |game| game.reading.moves)))
    };
    let needed = BTreeSet::from_iter(pairs.iter().flatten());
    let moves: HashMap<usize, Vec<Move>> = needed.into_par_iter().map(moves).collect::<Result<_>>()?;
    pairs.retain(|[a, b]| is_one_game(&moves[a], &moves[b]));
    let has_no_rival = |group: &usize| pairs.iter().filter(|pair| pair.contains(group)).count() == 1;
    for &pair in pairs.iter().filter(|pair| pair.iter().all(has_no_rival)) {
        if let Some(group) = unite(groups, pair) {
            let doubt = "two sheets were joined though one is hard to read; check that they are of one game";
            group.warnings = vec![WarningKind::Collation.says(doubt)];
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::tests::read;

    #[test]
    fn a_sure_move_that_differs_parts_only_games_that_may_share_an_opening() {
        let [usual, other] = [0, 1].map(|ply| Move { doubtful: false, ..read("e4 e5").moves[ply].clone() });
        let are_one = |plies: usize| {
            let copy = [vec![usual.clone(); plies], vec![other.clone()]].concat();
            is_one_game(&vec![usual.clone(); plies + 1], &copy)
        };
        assert_eq!([are_one(50), are_one(100)], [false, true]);
    }
}
