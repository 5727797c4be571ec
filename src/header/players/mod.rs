//! Lists of players, and which of them a handwritten name is.

mod file;
mod forms;
mod name;

use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use name::{Fit, Name};

use crate::evidence::Writing;
use crate::evidence::letters::{self, BLANK};
use crate::models::Spelling;

/// The odds for a list's only player against a stranger, and the power of a list's length by which they fall.
/// Both are fitted as those in `name` are, to lists of 500 names and of a million.
const LISTED: f64 = 0.054;
const THINNING: f64 = 0.25;
/// How far a match is believed that the ink does not quite spell. That makes it a doubt.
const IF_FAR: f64 = 0.85;
/// Letters fall into this many buckets for the first sieve. Bucket 0 parts a name's words.
const BUCKETS: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    pub rating: Option<u16>,
}

#[derive(Default, Deserialize)]
#[serde(from = "Vec<Player>")]
pub struct Players {
    players: Vec<Player>,
    /// All names in buckets, one after the other, and where each ends.
    buckets: Vec<u8>,
    ends: Vec<usize>,
}

impl Serialize for Players {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.players.serialize(serializer)
    }
}

fn bucket(key: char) -> usize {
    1 + key as usize % (BUCKETS - 1)
}

impl From<Vec<Player>> for Players {
    fn from(players: Vec<Player>) -> Self {
        let (mut buckets, mut ends) = (Vec::new(), Vec::new());
        for player in &players {
            buckets.extend(player.name.chars().map(|c| letters::key(c).map_or(0, bucket) as u8));
            ends.push(buckets.len());
        }
        Self { players, buckets, ends }
    }
}

/// For each two buckets, how far the inks show a letter of one right before a letter of the other.
fn pairs_in(inks: &[Name]) -> Vec<[f32; BUCKETS]> {
    let mut pairs = vec![[0.0f32; BUCKETS]; BUCKETS];
    for ink in inks {
        let mut last = [0.0; BUCKETS];
        for frame in ink.lattice.frames() {
            let before = last;
            let blank = frame.iter().find(|(key, _)| *key == BLANK).map_or(0.0, |(_, chance)| *chance as f32);
            last.iter_mut().for_each(|chance| *chance *= blank);
            for &(key, chance) in frame.iter().filter(|(key, _)| *key != BLANK) {
                last[bucket(key)] += chance as f32;
                for (first, earlier) in before.iter().enumerate().filter(|(_, earlier)| **earlier > 1e-4) {
                    let pair = &mut pairs[first][bucket(key)];
                    *pair = pair.max((earlier * chance as f32).powf(0.3));
                }
            }
        }
    }
    pairs
}

impl Players {
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = std::collections::BTreeSet::from_iter(names);
        Self::from(Vec::from_iter(
            names.into_iter().map(|name| Player { name: name.to_owned(), rating: None }),
        ))
    }

    /// Those whose pairs of letters the inks show best.
    fn sieved(&self, pairs: &[[f32; BUCKETS]]) -> impl Iterator<Item = &Player> {
        // A word that is not written at all costs little.
        let word = |word: &[u8]| {
            let shown = word.array_windows().map(|&[a, b]| pairs[usize::from(a)][usize::from(b)] - 0.3);
            shown.sum::<f32>().max(-0.3)
        };
        let score = |(place, &end): (usize, &usize)| {
            let name = &self.buckets[place.checked_sub(1).map_or(0, |before| self.ends[before])..end];
            (place, name.split(|&b| b == 0).map(word).sum::<f32>())
        };
        let mut scores: Vec<_> = self.ends.par_iter().enumerate().with_min_len(1000).map(score).collect();
        let most = 48 + scores.len() / 5000;
        if scores.len() > most {
            scores.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            scores.truncate(most);
        }
        scores.sort_by_key(|(place, _)| *place);
        scores.into_iter().map(|(place, _)| &self.players[place])
    }
}

/// The player whom the inks name, with the probability of that. The first list that has them gives the spelling.
pub fn find(lists: &[&Players], writings: &[&Writing], spelling: &Spelling) -> Option<(Player, f32)> {
    let count: usize = lists.iter().map(|list| list.players.len()).sum();
    if count == 0 || writings.is_empty() {
        return None;
    }
    let inks = Vec::from_iter(writings.iter().map(|writing| Name::new(writing, spelling)));
    let prior = LISTED / (count as f64).powf(THINNING);
    let (pairs, mut found, mut places) = (pairs_in(&inks), Vec::<(Player, Fit)>::new(), HashMap::new());
    for list in lists {
        let earlier = found.len();
        for player in list.sieved(&pairs) {
            let words = forms::identity(&player.name);
            let place = *places.entry(words.clone()).or_insert(found.len());
            if let Some((namesake, _)) = found.get_mut(place) {
                namesake.rating =
                    namesake.rating.filter(|_| place < earlier || namesake.rating == player.rating);
                continue;
            }
            let forms = forms::all(&player.name);
            let fits = Vec::from_iter(inks.iter().map(|ink| ink.fit(&forms, &words)));
            // A second sheet adds its odds only in part: both may show the same stranger.
            let (best, all) = fits
                .iter()
                .fold((0.0, 0.0), |(best, all), Fit { odds, .. }| (odds.max(best), all + odds.max(1.0).ln()));
            let odds = best * (all - best.max(1.0).ln()).sqrt().exp() * prior;
            found.push((player.clone(), Fit { odds, is_far: fits.iter().all(|fit| fit.is_far) }));
        }
    }
    let total = 1.0 + found.iter().map(|(_, fit)| fit.odds).sum::<f64>();
    let (player, Fit { odds, is_far }) = found.into_iter().max_by(|a, b| a.1.odds.total_cmp(&b.1.odds))?;
    (odds > total / 2.0).then_some((player, (odds / total * if is_far { IF_FAR } else { 1.0 }) as f32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::Models;

    fn on(list: &Players, written: &str) -> Option<(Player, f32)> {
        find(&[list], &[&Writing::of_text(written)], &Models::without_networks().spelling)
    }

    fn found(written: &str) -> Option<(String, Option<u16>)> {
        let list = "Name;Elo\nMüller, Anna;1850\nMüller, Jonas;1700\nOkafor Ben;\nДмитриев, Олег;2100\nLi, Wei;1500\nLi, Wei;2300";
        let (player, _) = on(&Players::parse(list.as_bytes()).unwrap(), written)?;
        Some((player.name, player.rating))
    }

    #[test]
    fn a_name_is_found_however_it_is_written() {
        for written in
            ["Anna Müller", "MULLER ANNA", "A. Müller", "Müller, A", "Ann[oa] Mülier", "Anna Mueller"]
        {
            assert_eq!(found(written), Some(("Müller, Anna".to_owned(), Some(1850))), "{written}");
        }
        for written in ["Ben Okafor", "B. Okafor", "Okafor"] {
            assert_eq!(found(written), Some(("Okafor Ben".to_owned(), None)), "{written}");
        }
        assert_eq!(found("Олег Дмитриев").unwrap().1, Some(2100));
        assert_eq!(found("Wei Li"), Some(("Li, Wei".to_owned(), None)), "namesakes give no rating");
    }

    #[test]
    fn a_whole_name_is_found_in_a_longer_line() {
        for written in ["WFM Anna Müller", "Müller, Anna (SV Turm Leipzig)", "Name Anna Müller Verein"] {
            assert_eq!(found(written).unwrap().0, "Müller, Anna", "{written}");
        }
        assert_eq!(found("Petra Müller SV Turm"), None);
        let list = Players::of_names(["Köpenick, Jürgen"]);
        for written in ["Jürgen Köpenick TSV Zeulenroda", "Juergen Koepenick TSV Zeulenroda"] {
            assert!(on(&list, written).is_some(), "{written}");
        }
    }

    #[test]
    fn a_name_that_is_only_like_a_listed_one_is_never_sure() {
        let list = Players::of_names(["Konstantinopoulos, Alexandra"]);
        let chance = |written| on(&list, written).unwrap().1;
        assert!(chance("Alexandra Konstantinopoulos") > 0.99);
        assert!(chance("Alexandre Konstantinopoulos") < crate::header::field::SURE);
    }

    #[test]
    fn a_given_name_alone_is_never_sure() {
        assert!(
            on(&Players::of_names(["Matheson, Morgan"]), "Morgan").unwrap().1 < crate::header::field::SURE
        );
    }

    #[test]
    fn a_long_list_has_the_misread_names_of_a_short_one() {
        let others = Vec::from_iter((0..50_000).map(|number| format!("Player {number}")));
        let list = Players::of_names(others.iter().map(String::as_str).chain(["Müller, Anna"]));
        assert_eq!(on(&list, "Ann[oa] M[au]l[il]er").unwrap().0.name, "Müller, Anna");
        assert_eq!(on(&list, "Anne Möller"), None);
    }

    #[test]
    fn murky_ink_may_lack_letters_that_plain_ink_may_not() {
        assert_eq!(found("Tomas Miller"), None);
        let murky = "[Tfl][oae][mwv][aeo][sz5] [MNH][uvw][lit][lit][eco][rvn]";
        assert_eq!(found(murky).unwrap().0, "Müller, Jonas");
    }

    #[test]
    fn a_stranger_is_not_forced_onto_the_list() {
        let one_word = Players::of_names(["Ogindan"]);
        assert_eq!(on(&one_word, "Libor Ogindan"), None);
        for written in
            ["Petra Müller", "Anna Schmidt", "Müller", "Tom Jones", "Johanna Müllerová", "Tom Okafor"]
        {
            assert_eq!(found(written), None, "{written}");
        }
    }
}
