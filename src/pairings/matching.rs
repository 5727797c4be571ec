//! Picks each game's row of the pairings by the handwriting in its header.
//!
//! Scores are rough log odds that a header holds a row's names and numbers, against chance.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::evidence::alphabet::{Shape, shapes};
use crate::game::tags::Tags;

/// A row is taken if it scores this much, and leads every other free row by `LEAD`.
const ENOUGH: f32 = 5.0;
const LEAD: f32 = 3.5;
/// The rows that are offered for each game.
const OFFERED: usize = 5;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Match {
    pub row: Option<usize>,
    /// The rows that fit best, the best first.
    pub offers: Vec<usize>,
}

/// Letters as the reader could give them: no case, no accents, and one for each set of look-alikes.
fn plain(word: &str) -> Vec<char> {
    let bare: String = word.nfd().filter(|&c| !is_combining_mark(c)).collect();
    let seen: String = shapes(&bare).into_iter().map(Shape::text).collect();
    let letter = |c: char| match c {
        '1' | 'l' => 'i',
        '5' => 's',
        '9' | 'q' => 'g',
        'v' => 'u',
        _ => c,
    };
    seen.to_lowercase().chars().filter(|c| c.is_alphanumeric()).map(letter).collect()
}

/// What it says for a name that `word` is on the sheet.
fn evidence(name: &Vec<char>, word: &Vec<char>) -> f32 {
    if name.len().abs_diff(word.len()) * 2 > name.len() {
        return 0.0;
    }
    let wrong = strsim::generic_levenshtein(name, word) as f32;
    (1.5 * name.len().max(word.len()) as f32 - 2.7 * wrong - 1.5).clamp(0.0, 8.0)
}

struct Row {
    /// Each player's names, as places in the list of all names.
    players: [Vec<usize>; 2],
    numbers: Vec<String>,
}

struct Pairings {
    names: Vec<Vec<char>>,
    rows: Vec<Row>,
}

impl Pairings {
    fn new(rows: &[Tags]) -> Self {
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        let mut row = |tags: &Tags| {
            let players = ["White", "Black"].map(|side| {
                let words = tags.get(side).unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '\'');
                let place = |name: Vec<char>| {
                    *places.entry(name.clone()).or_insert_with(|| {
                        names.push(name);
                        names.len() - 1
                    })
                };
                words.map(plain).filter(|name| name.len() > 1).map(place).collect()
            });
            let values = ["Round", "Board", "Table", "WhiteElo", "BlackElo"]
                .into_iter()
                .filter_map(|name| tags.get(name));
            let mut numbers: Vec<String> =
                values.flat_map(|value| value.split('.')).map(str::to_owned).collect();
            numbers.dedup();
            Row { players, numbers }
        };
        let rows = rows.iter().map(&mut row).collect();
        Self { names, rows }
    }

    /// The best rows for a header's words, with their scores.
    fn ranked(&self, words: &[String]) -> Vec<(usize, f32)> {
        // The finder can take two names for one word, or cut one in two.
        let mut plains: Vec<Vec<char>> = words.iter().map(|word| plain(word)).collect();
        plains.extend(words.windows(2).map(|pair| plain(&pair.concat())));
        let best = |name: &Vec<char>| plains.iter().map(|word| evidence(name, word)).fold(0.0, f32::max);
        let seen: Vec<f32> = self.names.iter().map(best).collect();
        let player = |names: &Vec<usize>| {
            let joined = |order: &mut dyn Iterator<Item = &usize>| {
                best(&order.flat_map(|&n| self.names[n].clone()).collect())
            };
            let apart: f32 = names.iter().map(|&name| seen[name]).sum();
            let is_worth_joining = self.rows.len() < 1000 && names.len() == 2;
            if is_worth_joining {
                apart.max(joined(&mut names.iter())).max(joined(&mut names.iter().rev()))
            } else {
                apart
            }
        };
        let number = |number: &String| match words.iter().any(|word| word.trim_start_matches('0') == number) {
            true => 1.0 + 0.75 * number.len() as f32,
            false => 0.0,
        };
        let score = |row: &Row| {
            let [white, black] = row.players.each_ref().map(player);
            // One player alone does not tell a row of this round from a sheet of another.
            let names = (white + black).min(ENOUGH - 1.0 + 4.0 * white.min(black));
            names + row.numbers.iter().map(number).sum::<f32>() * (names / 4.0).min(1.0)
        };
        let mut ranked: Vec<(usize, f32)> =
            self.rows.iter().map(score).enumerate().filter(|row| row.1 > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(4 * OFFERED);
        ranked
    }
}

/// A match for each header, which is a list of words. No row is given twice.
pub fn assign(headers: &[Vec<String>], rows: &[Tags]) -> Vec<Match> {
    use rayon::prelude::*;
    let pairings = Pairings::new(rows);
    let ranked: Vec<Vec<(usize, f32)>> = headers.par_iter().map(|words| pairings.ranked(words)).collect();
    let offers = |ranked: &Vec<(usize, f32)>| ranked.iter().take(OFFERED).map(|(row, _)| *row).collect();
    let mut matches: Vec<Match> =
        ranked.iter().map(|ranked| Match { row: None, offers: offers(ranked) }).collect();
    let mut taken = HashSet::new();
    // Each row that is taken can settle a game that it was a rival for.
    loop {
        let mut claims: HashMap<usize, Vec<(f32, usize)>> = HashMap::new();
        for (game, ranked) in ranked.iter().enumerate().filter(|(game, _)| matches[*game].row.is_none()) {
            let mut free = ranked.iter().filter(|(row, _)| !taken.contains(row));
            let (Some(&(row, score)), rival) = (free.next(), free.next().map_or(0.0, |rival| rival.1)) else {
                continue;
            };
            if score >= ENOUGH && score - rival >= LEAD && score > ranked[0].1 - 1.0 {
                claims.entry(row).or_default().push((score, game));
            }
        }
        let before = taken.len();
        for (row, mut claims) in claims {
            claims.sort_by(|a, b| b.0.total_cmp(&a.0));
            if claims.get(1).is_none_or(|second| claims[0].0 - second.0 >= LEAD) {
                matches[claims[0].1].row = Some(row);
                taken.insert(row);
            }
        }
        if taken.len() == before {
            return matches;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_of(headers: &[&str]) -> Vec<Option<usize>> {
        let rows = "Board;White;Black\n1;Müller, Anna;Okafor, Ben\n2;Silva, Rui;Chen, Mei\n3;Miller, Anne;Novak, Ivo";
        let headers: Vec<Vec<String>> =
            headers.iter().map(|words| words.split(' ').map(str::to_owned).collect()).collect();
        assign(&headers, &crate::pairings::parse(rows).unwrap()).into_iter().map(|found| found.row).collect()
    }

    #[test]
    fn misread_names_still_find_their_row() {
        assert_eq!(rows_of(&["5i1va MeiChen 2", "ANNA MULLFR Okator"]), [Some(1), Some(0)]);
    }

    #[test]
    fn an_unsure_match_is_not_guessed() {
        assert_eq!(rows_of(&["Ann Miiler", "2", "Rui Silva Tom Jones", "xq"]), [None; 4]);
        assert_eq!(rows_of(&["Silva Chen", "Silva Chen"]), [None; 2]);
    }
}
