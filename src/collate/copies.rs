//! Finds the two sheets of each game. No partner is better than a wrong one.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::{Group, PageSummary, neighbours};
use crate::decode::likeness::{Likeness, likeness};
use crate::header::RareNames;
use crate::warning::WarningKind;

/// Two games can be this many plies long and the same. Two games of a round can share this many of their opening.
const FEW: usize = 14;
pub const THEORY: usize = 36;
/// A writer may leave out so many plies at the end.
const LAST: usize = 3;
/// In plies that agree: what it counts that two headers name the same players, and how far a pair must lead its rivals.
const SAME_HEADER: i32 = 8;
const LEAD: i32 = 3;

pub fn are_one_game(a: &PageSummary, b: &PageSummary) -> bool {
    likeness(&a.targets, &b.targets).is_one_game()
}

/// How much speaks for two first pages being of one game, if enough does.
fn weight(a: &PageSummary, b: &PageSummary, found: &Likeness, is_same_header: Option<bool>) -> Option<i32> {
    let is_same_row = a.is_same_row(b);
    let shorter = if a.targets.0.len() < b.targets.0.len() { a } else { b };
    let left = if shorter.is_full { found.parted } else { found.left };
    // Where the sheets do not end together, one game may be another's opening.
    let is_own = found.shared >= THEORY && !(shorter.has_ended && left > LAST);
    let fits = match is_same_row {
        Some(true) => found.is_one_game() || !found.is_other_game(),
        Some(false) => found.is_one_game() && found.shared >= THEORY && left <= LAST,
        None => found.is_one_game() && (is_own || (left <= LAST && found.clearly_parted == 0)),
    };
    let header = is_same_header.map_or(0, |is_same| if is_same { SAME_HEADER } else { -SAME_HEADER });
    (fits && (a.may_open() || b.may_open())).then(|| found.shared as i32 - left.min(LAST + 1) as i32 + header)
}

struct Pair {
    groups: [usize; 2],
    weight: i32,
    shared: usize,
    is_same_header: bool,
}

/// The groups whose first pages may be of one game, the surest first.
fn pairs(groups: &[Group]) -> Vec<Pair> {
    let open: Vec<usize> = (0..groups.len()).filter(|&group| !groups[group].is_closed).collect();
    let pages: Vec<&PageSummary> = open.iter().map(|&group| &groups[group].sheets[0][0]).collect();
    let names = RareNames::of(pages.iter().map(|page| &page.names));
    let pair = |places: [usize; 2]| {
        let [a, b] = places.map(|place| pages[place]);
        let found = likeness(&a.targets, &b.targets);
        let is_same_header = a.is_same_row(b).or_else(|| names.are_shared(places).then_some(true));
        let pair = Pair {
            groups: places.map(|place| open[place]),
            weight: weight(a, b, &found, is_same_header)?,
            shared: found.shared,
            is_same_header: is_same_header == Some(true),
        };
        Some((a.given.place.abs_diff(b.given.place), pair))
    };
    let mut pairs: Vec<_> = neighbours::pairs(&pages).into_par_iter().filter_map(pair).collect();
    pairs.sort_by_key(|(distance, pair)| (-pair.weight, *distance, pair.groups));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// Whether the sheets that also fit one of a pair leave it open which belong together.
fn is_contested(pair: &Pair, rivals: &[&Pair]) -> bool {
    if pair.shared < THEORY {
        return rivals.iter().any(|rival| rival.weight > pair.weight - LEAD);
    }
    // A third sheet of a long game is another scan of it. Four may be of two boards that played one line.
    let long = rivals.iter().filter(|rival| rival.shared >= THEORY);
    let others: HashSet<_> =
        long.flat_map(|rival| rival.groups).filter(|at| !pair.groups.contains(at)).collect();
    !pair.is_same_header && others.len() >= 2
}

/// Makes one game of two single sheets, unless people have worked on both.
pub fn unite(groups: &mut [Group], [a, b]: [usize; 2]) -> Option<&mut Group> {
    let (into, from) = if groups[b].kept.is_some() { (b, a) } else { (a, b) };
    groups[from].kept.is_none().then(move || {
        let taken = std::mem::take(&mut groups[from].sheets);
        groups[into].sheets.extend(taken);
        &mut groups[into]
    })
}

pub fn join(groups: &mut [Group]) {
    let pairs = pairs(groups);
    let mut by_group: HashMap<usize, Vec<&Pair>> = HashMap::new();
    pairs
        .iter()
        .for_each(|pair| pair.groups.iter().for_each(|&group| by_group.entry(group).or_default().push(pair)));
    for pair in &pairs {
        let [a, b] = pair.groups;
        let is_free = |pair: &Pair| pair.groups.iter().all(|&group| groups[group].sheets.len() == 1);
        let rivals = by_group[&a].iter().chain(&by_group[&b]).copied();
        let rivals = Vec::from_iter(rivals.filter(|rival| rival.groups != pair.groups && is_free(rival)));
        let was_free = is_free(pair);
        if was_free
            && !is_contested(pair, &rivals)
            && let Some(group) = unite(groups, pair.groups)
        {
            let doubt = "two sheets were joined on a few moves; check that they are of one game";
            group.warnings = Vec::from_iter(
                (pair.shared < FEW && !pair.is_same_header).then(|| WarningKind::Collation.says(doubt)),
            );
        } else if pair.shared >= THEORY || was_free {
            let text = "other sheets have the same moves; join its copy in the review";
            for alone in [a, b] {
                if groups[alone].sheets.len() == 1 {
                    groups[alone].warnings = vec![WarningKind::Collation.says(text)];
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collate::{Content, Placement};
    use crate::decode::tests::GAME;
    use crate::evidence::PageScan;
    use crate::game::PageId;

    /// The places of each game's sheets. A sheet is its first plies of one endless game, and the row that its header shows.
    fn sorted(sheets: &[(usize, Option<usize>)]) -> Vec<Vec<usize>> {
        sorted_with_headers(sheets, &[])
    }

    fn sorted_with_headers(sheets: &[(usize, Option<usize>)], headers: &[&str]) -> Vec<Vec<usize>> {
        let group = |(place, &(plies, row)): (usize, &(usize, Option<usize>))| {
            let moves = Vec::from_iter(GAME.split(' ').cycle().take(plies)).join(" ") + " _ _ _ _";
            let header = PageScan::of_text(headers.get(place).unwrap_or(&"")).cells;
            let scan = PageScan { header, ..PageScan::of_text(&moves) };
            let given = Placement { place, row: row.map(|row| (String::new(), row)), ..Placement::default() };
            Group::of(
                PageSummary::new(
                    PageId::new("a", place),
                    Content::Moves(-2.0),
                    &scan,
                    crate::models::Models::without_networks(),
                    given,
                ),
                false,
            )
        };
        let mut groups: Vec<Group> = sheets.iter().enumerate().map(group).collect();
        join(&mut groups);
        let places = |group: &Group| Vec::from_iter(group.sheets.iter().map(|pages| pages[0].given.place));
        groups.iter().map(places).filter(|places| !places.is_empty()).collect()
    }

    #[test]
    fn a_short_game_is_no_copy_of_a_longer_one() {
        assert_eq!(sorted(&[(8, None), (33, None), (20, None), (32, None)]), [vec![0], vec![1, 3], vec![2]]);
    }

    #[test]
    fn only_the_header_tells_two_equal_draws_apart() {
        assert_eq!(sorted(&[(20, None); 4]).len(), 4);
        assert_eq!(sorted(&[(20, Some(1)), (20, Some(2)), (20, Some(2)), (20, Some(1))]), [[0, 3], [1, 2]]);
        assert_eq!(sorted(&[(20, Some(1)), (20, Some(2))]).len(), 2);
        assert_eq!(sorted(&[(20, Some(1)), (33, Some(1))]).len(), 1);
    }

    #[test]
    fn without_pairings_the_names_count_and_the_event_does_not() {
        let headers = [
            "Hastings Alekhine Euwe",
            "Hastings Menchik Thomas",
            "Hastings MENCHIK",
            "Hastings Euwe Alekhine",
        ];
        for plies in [20, 60] {
            assert_eq!(sorted_with_headers(&[(plies, None); 4], &headers), [[0, 3], [1, 2]]);
            assert_eq!(sorted_with_headers(&[(plies, None); 4], &["Hastings Congress"; 4]).len(), 4);
        }
    }

    #[test]
    fn two_boards_with_one_long_game_are_not_joined_crosswise() {
        assert_eq!(sorted(&[(60, Some(1)), (60, None), (60, Some(2)), (60, None)]).len(), 4);
        assert_eq!(sorted(&[(60, Some(1)), (60, None), (60, Some(1)), (60, None)]), [[0, 2], [1, 3]]);
        assert_eq!(sorted(&[(60, None); 3]), [vec![0, 1], vec![2]]);
    }
}
