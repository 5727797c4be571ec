//! Tags that come from outside the sheets: a round's pairings, and tables of tags by file.

mod by_file;
mod columns;
pub mod matching;
mod table;

pub use by_file::TagsByFile;

use crate::chess::tags::Tags;
use crate::error::{Error, Result};
use crate::notation::tokens::{self, Kind};

/// The games to be played, from PGN or from a table.
pub fn parse(text: &str) -> Result<Vec<Tags>> {
    let is_pgn = text.lines().any(|line| line.trim_start().to_lowercase().starts_with("[white "));
    let mut rows = if is_pgn { from_pgn(text)? } else { from_table(text)? };
    let is_player = |name: &str| !["bye", "spielfrei", "notpaired", ""].contains(&table::key(name).as_str());
    rows.retain(|row| ["White", "Black"].iter().all(|side| row.get(side).is_some_and(is_player)));
    if rows.is_empty() {
        Err(Error::input("no pairing with a White and a Black was found"))
    } else {
        Ok(rows)
    }
}

/// Of pairings for many rounds, those of the round that `--tag` names.
pub fn keep_round(rows: &mut Vec<Tags>, tags: &Tags) {
    let round = |tags: &Tags| Some(tags.known("Round")?.split('.').next()?.to_owned());
    if round(tags).is_some() && rows.iter().any(|row| round(row) == round(tags)) {
        rows.retain(|row| round(row) == round(tags));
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
                Kind::Tag(name, value) if name.eq_ignore_ascii_case("result") => drop(row.set(name, value)),
                Kind::Tag(name, value) => row.set(name, value).map_err(|cause| at(&cause))?,
                Kind::Broken(cause) => return Err(at(cause)),
                _ => {}
            }
        }
        Ok(row.without_unknown())
    };
    tokens::games(text).map(row).collect()
}

fn from_table(text: &str) -> Result<Vec<Tags>> {
    let has_players = |header: &[String]| {
        let known = columns::known(header);
        ["White", "Black"].iter().all(|side| known.iter().flatten().any(|tag| tag == side))
    };
    let table = table::parse(text, has_players)?;
    let mut table =
        table.ok_or_else(|| Error::input("neither PGN nor a table with the columns White and Black"))?;
    let columns = columns::known(&table.header);
    columns::settle_dates(&columns, &mut table);
    table.rows.iter().map(|(line, cells)| columns::tags(&columns, *line, cells)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairings_are_read_as_programs_export_them() {
        for text in [
            "Board,White,Black,Result\n7,\"Ames, Bo\",Cruz,\n",
            "Open 2026\n\nBo.;No.;Name;Pts.;Result;Pts.;Name\n;;;\n7;3;Ames, Bo;1;;1;Cruz\n8;4;Diaz;0;1;;bye\n",
            "BOARD\t white \tBLACK\n7.0\tAmes, Bo\tCruz",
            "[Round \"?\"]\n[White \"Ames, Bo\"]\n[Black \"Cruz\"]\n[Board \"7\"]\n[PlyCount \"0\"]\n\n*\n",
        ] {
            let rows = parse(text).unwrap();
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
    fn other_text_is_refused() {
        for text in ["", "a,b\n1,2", "White,Black\n", "White,Black\n\"A,B\nC,D\nE,F\nG,H\n", "[White \"A\n"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
