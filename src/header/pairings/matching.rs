//! Picks each game's row of the pairings by the handwriting in its header.
//!
//! Scores are rough log odds that a header holds a row's names and numbers, against chance.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::schedule;
use crate::chess::tags::Tags;
use crate::header::names::{Names, plain};

/// A row is taken if it scores this much, and leads every other free row by `LEAD`.
const ENOUGH: f32 = 5.0;
const LEAD: f32 = 3.5;
/// What it counts that a header names White before Black, as most forms do.
const IN_ORDER: f32 = 2.0;
/// What it counts that the field for the board has a row's number.
const ON_BOARD: f32 = 5.5;
/// The rows that are offered for each game.
const OFFERED: usize = 5;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Match {
    pub row: Option<usize>,
    /// The header names that row's Black first.
    pub is_swapped: bool,
    /// The rows that fit best, the best first.
    pub offers: Vec<usize>,
}

struct Row {
    /// Each player's names, as places in the list of all names.
    players: [Vec<usize>; 2],
    numbers: Vec<String>,
    round: Option<String>,
    board: Option<String>,
    /// The same two also play with the colours changed.
    has_return: bool,
}

struct Pairings {
    names: Vec<Vec<char>>,
    rows: Vec<Row>,
}

impl Pairings {
    fn new(rows: &[Tags]) -> Self {
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        let games: HashSet<_> = rows.iter().filter_map(schedule::players).collect();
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
            let has_return =
                schedule::players(tags).is_some_and(|[white, black]| games.contains(&[black, white]));
            let round = schedule::round(tags).map(str::to_owned);
            Row { players, numbers, round, board: schedule::board(tags).map(str::to_owned), has_return }
        };
        let rows = rows.iter().map(&mut row).collect();
        Self { names, rows }
    }

    /// How each header shows each name.
    fn shown(&self, headers: &[Names]) -> Vec<Vec<(f32, usize)>> {
        self.names.iter().map(|name| headers.iter().map(|header| header.shows(name)).collect()).collect()
    }

    /// From 1 if the headers name a row's White first, to -1 if they name its Black first.
    fn order(row: &Row, shown: &[Vec<(f32, usize)>], headers: usize) -> f32 {
        let order = |header: usize| {
            let [white, black] = row.players.each_ref().map(|names| {
                let seen = names.iter().map(|&name| shown[name][header]).filter(|(score, _)| *score > 2.0);
                seen.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
            });
            white.zip(black).map_or(0, |(white, black)| black.cmp(&white) as i32)
        };
        (0..headers).map(order).sum::<i32>().signum() as f32
    }

    /// The best rows for a game's headers, with their scores.
    fn ranked(&self, headers: &[Names]) -> Vec<(usize, f32)> {
        let shown = self.shown(headers);
        let seen = |shown: &Vec<(f32, usize)>| {
            let scores = || shown.iter().map(|(score, _)| *score);
            (scores().fold(0.0, f32::max) + scores().sum::<f32>()) / 2.0
        };
        let seen: Vec<f32> = shown.iter().map(seen).collect();
        let player = |names: &Vec<usize>| names.iter().map(|&name| seen[name]).sum::<f32>();
        let number = |number: &String| match headers.iter().any(|header| header.has_number(number)) {
            true => 1.5 + number.len() as f32,
            false => 0.0,
        };
        let stated = |tag: &'static str| headers.iter().filter_map(move |header| header.sure(tag));
        let is_on_board = |row: &Row, names: f32| {
            // Legible names that are not the row's make it a sheet of another event.
            let is_others = names < 1.0 && stated("White").chain(stated("Black")).next().is_some();
            let is_in_round = stated("Round").all(|round| row.round.as_ref().is_none_or(|own| own == round));
            stated("Board").any(|board| row.board.as_deref() == Some(board)) && is_in_round && !is_others
        };
        let score = |row: &Row| {
            let [white, black] = row.players.each_ref().map(player);
            // One player alone does not tell a row of this round from a sheet of another.
            let names = (white + black).min(ENOUGH - 1.0 + 4.0 * white.min(black));
            let order = if row.has_return { IN_ORDER * Self::order(row, &shown, headers.len()) } else { 0.0 };
            let numbers = row.numbers.iter().map(number).sum::<f32>() * (names / 4.0).min(1.0);
            names + order + if is_on_board(row, names) { numbers.max(ON_BOARD) } else { numbers }
        };
        let mut ranked: Vec<(usize, f32)> =
            self.rows.iter().map(score).enumerate().filter(|row| row.1 > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(4 * OFFERED);
        ranked
    }
}

/// For each page by itself, the row that its header surely shows.
pub fn sure_rows(pages: &[&Names], rows: &[Tags]) -> Vec<Option<usize>> {
    let pairings = Pairings::new(rows);
    let sure = |&page: &&Names| {
        let ranked = pairings.ranked(std::slice::from_ref(page));
        let least = ranked.get(1).map_or(ENOUGH, |rival| ENOUGH.max(rival.1 + LEAD));
        ranked.first().filter(|best| best.1 >= least).map(|best| best.0)
    };
    pages.par_iter().map(sure).collect()
}

/// A match for each game, given by the headers of its pages. No row is given twice.
pub fn assign(games: &[Vec<Names>], rows: &[Tags]) -> Vec<Match> {
    let pairings = Pairings::new(rows);
    let ranked: Vec<Vec<(usize, f32)>> = games.par_iter().map(|headers| pairings.ranked(headers)).collect();
    let offers = |ranked: &Vec<(usize, f32)>| ranked.iter().take(OFFERED).map(|(row, _)| *row).collect();
    let mut matches: Vec<Match> =
        ranked.iter().map(|ranked| Match { offers: offers(ranked), ..Match::default() }).collect();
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
                let (game, headers) = (claims[0].1, &games[claims[0].1]);
                let order = Pairings::order(&pairings.rows[row], &pairings.shown(headers), headers.len());
                (matches[game].row, matches[game].is_swapped) = (Some(row), order < 0.0);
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
    use crate::header::tests::{header, page};

    fn rows_of(headers: &[&str]) -> Vec<Option<usize>> {
        let rows = "Board;White;Black\n1;Müller, Anna;Okafor, Ben\n2;Silva, Rui;Chen, Mei\n3;Miller, Anne;Novak, Ivo";
        let read = |words: &&str| {
            let lines = if words.contains(';') { words.to_string() } else { format!("0,-2 ~{words}") };
            vec![Names::read(&page(&lines), &header(&lines).fields)]
        };
        let headers: Vec<Vec<Names>> = headers.iter().map(read).collect();
        assign(&headers, &crate::header::pairings::parse(rows.as_bytes()).unwrap())
            .into_iter()
            .map(|found| found.row)
            .collect()
    }

    #[test]
    fn misread_names_still_find_their_row() {
        assert_eq!(rows_of(&["5i1va MeiChen 2", "ANNA MULLFR Okator"]), [Some(1), Some(0)]);
    }

    #[test]
    fn a_board_alone_finds_its_row() {
        let strangers = "0,-2 Board; 2,-2 ~2; 0,-3 White; 2,-3 ~Tom Jones";
        assert_eq!(
            rows_of(&["0,-2 Board; 2,-2 ~3", "0,-2 Round; 2,-2 ~1", strangers]),
            [Some(2), None, None]
        );
    }

    #[test]
    fn colours_count() {
        let header = [vec![Names::typed("Anderssen Kieseritzky")]];
        let found = |file: &str| {
            let rows = crate::header::pairings::parse(
                &std::fs::read(format!("tests/data/pairings/{file}")).unwrap(),
            );
            assign(&header, &rows.unwrap()).into_iter().map(|found| (found.row, found.is_swapped)).next()
        };
        assert_eq!([found("drr.csv"), found("swapped.csv")], [Some((Some(0), false)), Some((Some(0), true))]);
    }

    #[test]
    fn an_unsure_match_is_not_guessed() {
        assert_eq!(rows_of(&["Ann Miiler", "2", "Rui Silva Tom Jones", "xq"]), [None; 4]);
        assert_eq!(rows_of(&["Silva Chen", "Silva Chen"]), [None; 2]);
    }
}
