//! Which of the stored games count, and in what order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::{Catalog, Summary};
use crate::game::PageId;

/// Places among the stored games. It holds until pages change hands.
pub struct Order {
    pub listed: Vec<usize>,
    /// Those and the removed ones.
    pub with_removed: Vec<usize>,
    /// The pages that are in no listed game, by their input and their place in it.
    pub leftovers: Vec<(usize, usize)>,
    /// For each listed game, its files as a search compares them.
    pub files: OnceLock<Vec<String>>,
}

impl Order {
    /// A page is in one game only. A game that another has taken in is kept in the store, with its
    /// history, so a join is a single write and can be undone.
    pub fn of(games: &[Arc<Summary>], catalog: &Catalog) -> Self {
        // Each page gets a number, in the order of the inputs. One whose file has changed comes after those.
        let mut starts = vec![0];
        catalog.inputs().iter().for_each(|input| starts.push(starts[starts.len() - 1] + input.pages.len()));
        let (known, mut lost) = (starts[starts.len() - 1], HashMap::new());
        let mut number = |page: &PageId| {
            let own =
                catalog.place_of(page).and_then(|at| Some(starts[at] + catalog.inputs()[at].slot(page)?));
            let next = known + lost.len();
            own.unwrap_or_else(|| *lost.entry(page.clone()).or_insert(next))
        };
        let pages: Vec<Vec<usize>> =
            games.iter().map(|game| game.pages().map(&mut number).collect()).collect();
        let removed: HashSet<usize> = catalog.removed().iter().map(&mut number).collect();
        let mut claims = vec![0u32; known + lost.len()];
        pages.iter().flatten().for_each(|&page| claims[page] += 1);

        let (mut with_removed, mut rivals): (Vec<usize>, Vec<usize>) =
            (0..games.len()).partition(|&at| pages[at].iter().all(|&page| claims[page] == 1));
        rivals.sort_unstable_by_key(|&at| {
            (Reverse((games[at].arranged, games[at].touched, pages[at].len())), &games[at].id)
        });
        let mut taken = HashSet::new();
        with_removed.extend(rivals.into_iter().filter(|&at| {
            let is_whole = pages[at].iter().all(|page| !taken.contains(page));
            taken.extend(pages[at].iter().copied().filter(|_| is_whole));
            is_whole
        }));
        with_removed
            .sort_by_cached_key(|&at| (pages[at].iter().min().map(|&page| page.min(known)), &games[at].id));

        let mut listed = with_removed.clone();
        listed.retain(|&at| removed.is_empty() || pages[at].iter().all(|page| !removed.contains(page)));
        let mut is_listed = vec![false; claims.len()];
        listed.iter().flat_map(|&at| &pages[at]).for_each(|&page| is_listed[page] = true);
        let leftovers = starts.array_windows().enumerate().flat_map(|(place, &[start, end])| {
            let free = (start..end).filter(|&page| !is_listed[page]);
            free.map(move |page| (place, page - start))
        });
        let is_first = |&(place, _): &(usize, usize)| {
            catalog.place_of(&PageId::new(&catalog.inputs()[place].content, 0)) == Some(place)
        };
        Self { leftovers: leftovers.filter(is_first).collect(), listed, with_removed, files: OnceLock::new() }
    }
}
