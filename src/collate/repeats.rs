//! Finds pages that are second scans of a sheet, which must not pass for the other player's copy.

use super::{Group, PageSummary, neighbours};
use crate::decode::likeness::likeness;
use crate::game::PageId;

/// On the training sheets, two scans of one sheet were at least 0.75 alike, and two players' copies at most 0.46.
const SAME_INK: f32 = 0.62;

/// One hand may write two games that start alike, so the moves and the header must agree too.
fn is_same_sheet(a: &PageSummary, b: &PageSummary) -> bool {
    let has_same_moves = || {
        let found = likeness(&a.targets, &b.targets);
        found.is_one_game() && found.left <= 3.max(found.shared / 6)
    };
    a.is_same_row(b) != Some(false) && a.sketch.likeness(&b.sketch) > SAME_INK && has_same_moves()
}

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
        if is_loose(pair[0]) && is_same_sheet(repeat, first) {
            repeats.insert(homes[pair[0]], [repeat.id.clone(), first.id.clone()]);
        }
    }
    repeats.keys().for_each(|&group| groups[group].sheets.clear());
    repeats.into_values().collect()
}
