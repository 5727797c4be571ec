//! Tags that come from outside the sheets: a round's pairings, and tables of tags by file.

mod by_file;
pub(super) mod columns;
mod lists;
pub mod matching;
pub mod schedule;
pub(super) mod table;
pub(super) mod trf;

use std::collections::HashMap;

pub use by_file::TagsByFile;
pub(super) use lists::TITLES;

use crate::chess::tags::Tags;
use crate::error::{Error, Result};
use crate::notation::tokens::{self, Kind};

/// The `Termination` of a game that was forfeited.
pub const UNPLAYED: &str = "unplayed";
const BYES: [&str; 9] =
    ["", "bye", "spielfrei", "notpaired", "nichtausgelost", "exempt", "descansa", "noemparejado", "freilos"];

pub(super) fn is_pgn(text: &str) -> bool {
    text.lines()
        .any(|line| line.trim_start().get(..7).is_some_and(|start| start.eq_ignore_ascii_case("[white ")))
}

/// The games to be played, from PGN, TRF or a table. Byes are left out.
pub fn parse(bytes: &[u8]) -> Result<Vec<Tags>> {
    let mut file = table::File::of(bytes)?;
    let all = if is_pgn(&file.text) {
        from_pgn(&file.text)?
    } else if trf::is_report(&file.text) {
        trf::games(&file.text)?
    } else if let Some(rows) = file.take_rows(|header| lists::Block::under(header).is_some()) {
        lists::games(&rows.collect::<Result<Vec<_>>>()?)?
    } else {
        return Err(Error::input("neither PGN, nor TRF, nor a table with the columns White and Black"));
    };
    let is_player =
        |name: &str| !BYES.contains(&table::key(name).as_str()) && !name.to_lowercase().ends_with(" bye");
    let (mut rows, mut places) = (Vec::<Tags>::new(), HashMap::new());
    for row in all
        .into_iter()
        .filter(|row| ["White", "Black"].iter().all(|side| row.get(side).is_some_and(is_player)))
    {
        // A list by player has each game twice.
        let key = ["Round", "Date", "Board", "White", "Black"].map(|name| row.get(name).map(str::to_owned));
        match *places.entry(key).or_insert(rows.len()) {
            place if place < rows.len() => rows[place].overlay(&row),
            _ => rows.push(row),
        }
    }
    if rows.is_empty() {
        Err(Error::input("no pairing with a White and a Black was found"))
    } else {
        Ok(rows)
    }
}

/// The rows of the round that `tags` name, if they name one. Rows with no round are taken to be of it.
pub fn of_round(rows: &[Tags], tags: &Tags) -> Result<Vec<Tags>> {
    let Some(round) = schedule::round(tags) else { return Ok(rows.to_vec()) };
    let mut own = Vec::from_iter(
        rows.iter().filter(|row| schedule::round(row).is_none_or(|own| own == round)).cloned(),
    );
    own.iter_mut()
        .filter(|row| schedule::round(row).is_none())
        .try_for_each(|row| row.set("Round", round))?;
    let mut others = Vec::from_iter(rows.iter().filter_map(schedule::round));
    others.dedup();
    match own.is_empty() {
        true => Err(Error::input(format!(
            "there are no pairings of round {round}, only of round {}",
            others.join(", ")
        ))),
        false => Ok(own),
    }
}

fn from_pgn(text: &str) -> Result<Vec<Tags>> {
    let row = |tokens: Vec<tokens::Token>| {
        let mut row = Tags::default();
        for token in tokens {
            let at = |cause: &dyn std::fmt::Display| Error::input(format!("line {}: {cause}", token.line));
            match &token.kind {
                // These describe moves, and the moves come from the sheet.
                Kind::Tag(name, _) if ["plycount", "fen", "setup"].contains(&table::key(name).as_str()) => {}
                Kind::Tag(name, value) if name.eq_ignore_ascii_case("result") => {
                    columns::set_result(&mut row, value)?
                }
                Kind::Tag(name, value) => row.set(name, value).map_err(|cause| at(&cause))?,
                Kind::Broken(cause) => return Err(at(cause)),
                _ => {}
            }
        }
        Ok(row.without_unknown())
    };
    tokens::games(text).map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairings_are_read_as_programs_export_them() {
        for text in [
            "Board,White,Black,Result\n7,\"Ames, Bo\",Cruz,\n",
            "Pairings\n\nBo.;No.;Name;Pts.;Result;Pts.;Name\n;;;\n7;3;Ames, Bo;1;;1;Cruz\n8;4;Diaz;0;1;;bye\n",
            "BOARD\t white \tBLACK\n7.0\tAmes, Bo\tCruz",
            "[Round \"?\"]\n[White \"Ames, Bo\"]\n[Black \"Cruz\"]\n[Board \"7\"]\n[PlyCount \"0\"]\n\n*\n",
        ] {
            let rows = parse(text.as_bytes()).unwrap();
            let known: Vec<_> =
                rows[0].in_export_order().into_iter().filter(|tag| rows[0].get(tag.0).is_some()).collect();
            assert_eq!(
                (rows.len(), known),
                (1, vec![("White", "Ames, Bo"), ("Black", "Cruz"), ("Board", "7")]),
                "{text}"
            );
        }
    }

    #[test]
    fn every_kind_of_file_gives_its_games() {
        let immortal = "White=Anderssen, Adolf|Black=Kieseritzky, Lionel";
        let swiss = "Event=Town Open 2026|Date=2026.02.13|Round=3|Board=1|Result=1-0|WhiteElo=2600|WhiteTitle=GM|BlackElo=";
        for (file, count, row, tags) in [
            ("cr-swiss.csv", 3, 0, format!("{immortal}|{swiss}")),
            ("cr-swiss.xlsx", 3, 0, format!("{immortal}|{swiss}|Termination=")),
            ("cr-swiss.xlsx", 3, 2, "Result=1-0|Termination=unplayed".to_owned()),
            (
                "cr-team.csv",
                2,
                1,
                format!("{immortal}|Round=1|Board=1.2|Result=1-0|WhiteElo=2600|WhiteTeam=South"),
            ),
            ("drr.csv", 2, 1, "Round=2|Black=Anderssen, Adolf".to_owned()),
            ("headers.pgn", 3, 0, format!("{immortal}|WhiteFideId=123|BlackElo=")),
            ("headers.pgn", 3, 1, "Round=3.2|Result=|Termination=unplayed".to_owned()),
            ("headers-cp1250.pgn", 1, 0, "Site=Łódź Třebíč".to_owned()),
            ("cp1251.csv", 1, 0, "Board=1|Black=Рубинштейн".to_owned()),
            (
                "round.trf",
                1,
                0,
                format!("{immortal}|Site=Town|Date=2026.02.11|Round=1|Result=1-0|BlackFideId=1002"),
            ),
            ("swisssys.tsv", 1, 0, "White=Adolf Anderssen|BlackElo=2500|Result=1-0|Board=1".to_owned()),
            ("us-alpha.csv", 1, 0, format!("{immortal}|WhiteElo=2600|BlackElo=2500|Board=1")),
            ("vega.html", 1, 0, format!("{immortal}|Round=1|Result=1-0|Board=1|Event=")),
        ] {
            let rows = parse(&std::fs::read(format!("tests/data/pairings/{file}")).unwrap()).unwrap();
            assert_eq!(rows.len(), count, "{file}");
            for (name, value) in tags.split('|').filter_map(|tag| tag.split_once('=')) {
                assert_eq!(rows[row].get(name).unwrap_or(""), value, "{file}: {:?}", rows[row]);
            }
        }
    }

    #[test]
    fn rounds_are_kept_apart() {
        let rows = parse(b"Cup\n1. Runde am 13.2.2026\nName;Name\nA;B\n2. Runde\nName;Name\nB;A\n").unwrap();
        let round = |round: &str| {
            of_round(&rows, &Tags::try_from(vec![("Round".to_owned(), round.to_owned())]).unwrap())
        };
        assert_eq!(
            (rows[0].get("Date"), rows[1].get("Date"), rows[1].get("Event")),
            (Some("2026.02.13"), None, Some("Cup"))
        );
        assert_eq!(round("2").unwrap(), rows[1..]);
        assert!(round("4").unwrap_err().to_string().contains("only of round 1, 2"));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "a,b\n1,2", "White,Black\n", "White,Black\n\"A,B\nC,D\nE,F\nG,H\n", "[White \"A\n"] {
            assert!(parse(text.as_bytes()).is_err(), "{text}");
        }
    }
}
