//! Finds pages that are second scans of a sheet, which must not pass for the other player's copy.

use super::{Group, PageSummary, neighbours};
use crate::game::PageId;

/// Two scans of one sheet are at least so alike. Two hands that write one game are far less.
const SAME_INK: f32 = 0.7;

/// Empties the group of each such page, and names it with the page that stays: one that a person
/// has worked on, or else the more legible.
pub fn take_out(groups: &mut [Group]) -> Vec<[PageId; 2]> {
    let all = groups
        .iter()
        .enumerate()
        .flat_map(|(at, group)| group.sheets.iter().flatten().map(move |page| (at, page)));
    let (homes, pages): (Vec<usize>, Vec<&PageSummary>) = all.unzip();
    let is_loose = |page: usize| groups[homes[page]].kept.is_none() && !groups[homes[page]].is_closed;
    let worth = |page: usize| {
        (!is_loose(page), pages[page].targets.clear(), std::cmp::Reverse(pages[page].given.place))
    };
    let mut repeats = std::collections::BTreeMap::new();
    for mut pair in neighbours::pairs(&pages) {
        pair.sort_by_key(|&page| worth(page));
        let [repeat, first] = pair.map(|page| pages[page]);
        if is_loose(pair[0]) && repeat.sketch.likeness(&first.sketch) > SAME_INK {
            repeats.insert(homes[pair[0]], [repeat.id.clone(), first.id.clone()]);
        }
    }
    repeats.keys().for_each(|&group| groups[group].sheets.clear());
    repeats.into_values().collect()
}
