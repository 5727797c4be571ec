//! Which of the stored games count, and in what order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::{Catalog, Summary};
use crate::game::PageId;

/// Which games have their pages, removed or not. It holds until pages change hands.
pub struct Order {
    /// Places among the stored games.
    pub games: Vec<usize>,
    /// For each stored game, the numbers of its pages.
    pages: Vec<Vec<usize>>,
    numbers: Numbers,
    /// For each stored game, its files as a search compares them.
    pub files: OnceLock<Vec<String>>,
}

/// What is left of an order without the pages that a person has removed.
pub struct Listing {
    pub games: Vec<usize>,
    /// The pages that are in none of those, by their input and their place in it.
    pub leftovers: Vec<(usize, usize)>,
}

/// Each page has a number, in the order of the inputs. One whose file has changed comes after those.
struct Numbers {
    /// Of each input's pages, and of the lost ones.
    starts: Vec<usize>,
    lost: HashMap<PageId, usize>,
}

impl Numbers {
    fn new(catalog: &Catalog) -> Self {
        let mut starts = vec![0];
        catalog.inputs().iter().for_each(|input| starts.push(starts[starts.len() - 1] + input.pages.len()));
        Self { starts, lost: HashMap::new() }
    }

    fn known(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    fn count(&self) -> usize {
        self.known() + self.lost.len()
    }

    fn get(&self, page: &PageId, catalog: &Catalog) -> Option<usize> {
        let own =
            catalog.place_of(page).and_then(|at| Some(self.starts[at] + catalog.inputs()[at].slot(page)?));
        own.or_else(|| self.lost.get(page).copied())
    }

    fn give(&mut self, page: &PageId, catalog: &Catalog) -> usize {
        let next = self.count();
        self.get(page, catalog).unwrap_or_else(|| *self.lost.entry(page.clone()).or_insert(next))
    }
}

impl Order {
    /// A page is in one game only. A game that another has taken in is kept in the store, with its
    /// history, so a join is a single write and can be undone.
    pub fn of(games: &[Arc<Summary>], catalog: &Catalog) -> Self {
        let mut numbers = Numbers::new(catalog);
        let pages: Vec<Vec<usize>> =
            games.iter().map(|game| game.pages().map(|page| numbers.give(page, catalog)).collect()).collect();
        let mut claims = vec![0u32; numbers.count()];
        pages.iter().flatten().for_each(|&page| claims[page] += 1);

        let (mut whole, mut rivals): (Vec<usize>, Vec<usize>) =
            (0..games.len()).partition(|&at| pages[at].iter().all(|&page| claims[page] == 1));
        rivals.sort_unstable_by_key(|&at| {
            (Reverse((games[at].arranged, games[at].touched, pages[at].len())), &games[at].id)
        });
        let mut taken = HashSet::new();
        whole.extend(rivals.into_iter().filter(|&at| {
            let is_whole = pages[at].iter().all(|page| !taken.contains(page));
            taken.extend(pages[at].iter().copied().filter(|_| is_whole));
            is_whole
        }));
        let first = |at: usize| pages[at].iter().min().map(|&page| page.min(numbers.known()));
        whole.sort_by_cached_key(|&at| (first(at), &games[at].id));
        Self { games: whole, pages, numbers, files: OnceLock::new() }
    }

    pub fn listing(&self, catalog: &Catalog) -> Listing {
        let Self { pages, numbers, .. } = self;
        let [mut is_removed, mut is_listed] = [(); 2].map(|()| vec![false; numbers.count()]);
        let removed = catalog.removed().iter().filter_map(|page| numbers.get(page, catalog));
        removed.for_each(|page| is_removed[page] = true);
        let mut games = self.games.clone();
        games.retain(|&at| pages[at].iter().all(|&page| !is_removed[page]));
        games.iter().flat_map(|&at| &pages[at]).for_each(|&page| is_listed[page] = true);
        let leftovers = numbers.starts.array_windows().enumerate().flat_map(|(place, &[start, end])| {
            let free = (start..end).filter(|&page| !is_listed[page]);
            free.map(move |page| (place, page - start))
        });
        let is_first = |&(place, _): &(usize, usize)| {
            catalog.place_of(&PageId::new(&catalog.inputs()[place].content, 0)) == Some(place)
        };
        Listing { leftovers: leftovers.filter(is_first).collect(), games }
    }
}
