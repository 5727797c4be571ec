//! All the pairings that a workspace was given, in the order of rounds and boards.

use std::collections::{HashMap, HashSet};

use super::table::key;
use crate::chess::tags::Tags;

/// Of `Round "3.12"`, the 3.
pub fn round(tags: &Tags) -> Option<&str> {
    let round = tags.known("Round")?.split('.').next()?;
    Some(round.trim_start_matches('0')).filter(|round| !round.is_empty())
}

pub fn board(tags: &Tags) -> Option<&str> {
    tags.known("Board").or(tags.known("Table")).or_else(|| Some(tags.known("Round")?.split_once('.')?.1))
}

/// White and Black, whatever the order and the case of their names.
pub fn players(tags: &Tags) -> Option<[String; 2]> {
    let name = |side| {
        let mut words =
            Vec::from_iter(tags.known(side)?.split([' ', ',']).map(key).filter(|word| !word.is_empty()));
        words.sort();
        Some(words.join(" "))
    };
    Some([name("White")?, name("Black")?])
}

/// Tells which older rows some new ones make void. A player has one game a round, and where the
/// round is not known, two players have one.
pub struct Newer<'a>(HashSet<(Option<&'a str>, String)>);

fn seats(row: &Tags) -> Vec<(Option<&str>, String)> {
    let mut names = players(row).unwrap_or_default();
    names.sort();
    match round(row) {
        None => vec![(None, names.join("|"))],
        round => names.into_iter().map(|name| (round, name)).collect(),
    }
}

impl<'a> Newer<'a> {
    pub fn new(rows: &'a [Tags]) -> Self {
        Self(rows.iter().flat_map(seats).collect())
    }

    pub fn replaces(&self, row: &Tags) -> bool {
        seats(row).iter().any(|seat| self.0.contains(seat))
    }
}

/// `old` with `new` taken in. A game that both have keeps its place among those with no board.
pub fn merged(old: &[Tags], new: &[Tags]) -> Vec<Tags> {
    let game = |row: &Tags| (round(row).map(str::to_owned), players(row));
    let places: HashMap<_, usize> = old.iter().map(game).zip(0..).collect();
    let newer = Newer::new(new);
    let mut rows = Vec::from_iter(old.iter().filter(|row| !newer.replaces(row)).chain(new).cloned());
    rows.sort_by_cached_key(|row| places.get(&game(row)).copied().unwrap_or(usize::MAX));
    let section = |row: &Tags| ["Event", "Section"].map(|name| row.get(name).map(str::to_owned));
    let mut sections = HashMap::new();
    rows.iter()
        .zip(0..)
        .for_each(|(row, place)| _ = sections.entry((game(row).0, section(row))).or_insert(place));
    let numbers = |text: Option<&str>| {
        Vec::from_iter(text.unwrap_or("").split('.').map(|part| part.parse().unwrap_or(u32::MAX)))
    };
    rows.sort_by_cached_key(|row| {
        (numbers(round(row)), sections[&(game(row).0, section(row))], numbers(board(row)))
    });
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::header::pairings::parse;

    #[test]
    fn a_later_file_updates_its_round_and_leaves_the_order() {
        let add = |old: &[Tags], text: &str| {
            merged(old, &parse(format!("Round,Board,White,Black,Result\n{text}").as_bytes()).unwrap())
        };
        let rows = add(&add(&[], "10,,K,L\n10,,M,N\n2,10,A,B\n2,9,C,D"), "10,,M,N,1-0\n10,,K,L\n2,9,C,E");
        let shown =
            |row: &Tags| ["White", "Black", "Result"].map(|name| row.get(name).unwrap_or("")).concat();
        assert_eq!(Vec::from_iter(rows.iter().map(shown)), ["CE", "AB", "KL", "MN1-0"]);
    }
}
