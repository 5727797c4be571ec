//! The players in a file: PGN, TRF, a table, or one name a line.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Player, Players};
use crate::chess::Tags;
use crate::error::{Error, Result};
use crate::header::PLAYERS;
use crate::header::pairings::{TITLES, columns, is_pgn, table, trf};
use crate::notation::tokens::{self, Kind, Token};

/// The most bytes of a name.
const LONGEST: usize = 200;

fn rating(text: &str) -> Option<u16> {
    let plain = text.parse().ok().or_else(|| {
        let mut tags = Tags::default();
        tags.set("WhiteElo", &columns::whole(text)).ok().and_then(|()| tags.get("WhiteElo")?.parse().ok())
    });
    plain.filter(|rating| (100..4000).contains(rating))
}

fn player(name: &str, elo: &str) -> Option<Player> {
    let name =
        name.split_once(' ').filter(|(title, _)| TITLES.contains(title)).map_or(name, |(_, name)| name);
    let name = name.trim_matches([' ', ',']);
    let is_name = name.len() <= LONGEST && name.contains(char::is_alphabetic);
    is_name.then(|| Player {
        name: name.to_owned(),
        rating: Some(elo).filter(|elo| !elo.is_empty()).and_then(rating),
    })
}

fn of_game(game: Vec<Token>) -> impl Iterator<Item = Player> {
    PLAYERS.iter().zip(["WhiteElo", "BlackElo"]).filter_map(move |(side, elo)| {
        let tag = |wanted: &str| {
            game.iter().find_map(|token| match &token.kind {
                Kind::Tag(name, value) if name.eq_ignore_ascii_case(wanted) => Some(value.trim()),
                _ => None,
            })
        };
        player(tag(side)?, tag(elo).unwrap_or(""))
    })
}

/// Each with their last rating. The text is cut between games, so that all cores read it.
fn of_pgn(text: &str) -> Vec<Player> {
    let cuts = text.match_indices("\n\n[Event \"").map(|(at, _)| at).step_by(1000);
    let cuts = Vec::from_iter([0].into_iter().chain(cuts).chain([text.len()]));
    let parts = cuts.par_windows(2).map(|ends| &text[ends[0]..ends[1]]);
    let all: Vec<Player> = parts.flat_map_iter(tokens::games).flat_map_iter(of_game).collect();
    let mut ratings = IndexMap::<String, Option<u16>>::with_capacity(all.len());
    for Player { name, rating } in all {
        let last = ratings.entry(name).or_default();
        *last = rating.or(*last);
    }
    ratings.into_iter().map(|(name, rating)| Player { name, rating }).collect()
}

/// For each player of a row, the columns of their name, of their given name and of their rating.
fn columns_of(header: &[String]) -> Vec<(usize, Option<usize>, Option<usize>)> {
    let place = |tag: &str| header.iter().position(|name| columns::meaning(name) == Some(tag));
    let known = columns::known(header);
    let paired = |tag: &str| known.iter().position(|own| own.as_deref() == Some(tag));
    let sides = PLAYERS.iter().filter_map(|side| Some((paired(side)?, None, paired(&format!("{side}Elo")))));
    // Beside a column of family names, "Name" is the given one.
    let given = place("GivenName").or(place("FamilyName").and(place("Name")));
    let single = place("FamilyName").or(place("Name")).map(|name| (name, given, place("Elo")));
    Some(Vec::from_iter(sides)).filter(|sides| sides.len() == 2).unwrap_or_else(|| Vec::from_iter(single))
}

fn of_table(rows: table::Rows) -> Result<Vec<Player>> {
    let of_row = |cells: &[String], &(name, given, elo): &(usize, Option<usize>, Option<usize>)| {
        let cell = |at: Option<usize>| at.and_then(|at| cells.get(at)).map_or("", String::as_str);
        match given {
            Some(_) => player(&format!("{}, {}", cell(Some(name)), cell(given)), cell(elo)),
            None => player(cell(Some(name)), cell(elo)),
        }
    };
    let (mut players, mut header, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let (_, cells) = row?;
        if columns.is_empty() {
            (columns, header) = (columns_of(&cells), cells);
        } else if cells != header {
            players.extend(columns.iter().filter_map(|columns| of_row(&cells, columns)));
        }
    }
    Ok(players)
}

/// A name, which may have a number before it, and a rating and more after it.
fn of_line(line: &str) -> Option<Player> {
    // A remark in brackets may stand before it too, as (GM) does.
    let has_letter = |text: &str| text.contains(char::is_alphabetic);
    let remark = line.split_once('(').filter(|(before, _)| !has_letter(before));
    let line = remark
        .and_then(|(_, rest)| Some(rest.split_once(')')?.1))
        .filter(|rest| has_letter(rest))
        .unwrap_or(line);
    let start = line.find(char::is_alphabetic)?;
    // A name may start with a shortened word, as 't Hart does.
    let is_short = line[start..].chars().nth(1).is_some_and(|next| [' ', '-'].contains(&next));
    let apostrophe = line[..start].strip_suffix(['\'', '’']).filter(|_| is_short);
    let line = &line[apostrophe.map_or(start, str::len)..];
    let end = line.find(|c: char| c.is_ascii_digit() || c == '(').unwrap_or(line.len());
    let mut cells =
        line[..end].split([';', '\t', '|', '"', ',']).map(str::trim).filter(|cell| !cell.is_empty());
    let first = cells.next()?;
    // The given name follows a comma, or has a cell of its own after a single word.
    let has_given = !first.contains(' ') || line[first.len()..].starts_with(',');
    let name =
        cells.next().filter(|_| has_given).map_or(first.to_owned(), |given| format!("{first}, {given}"));
    let mut numbers = line[end..].split(|c: char| !c.is_ascii_digit());
    player(&name, numbers.find(|number| (3..=4).contains(&number.len())).unwrap_or(""))
}

impl Players {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = table::File::of(bytes)?;
        let players = if is_pgn(&file.text) {
            of_pgn(&file.text)
        } else if trf::is_report(&file.text) {
            trf::players(&file.text).filter_map(|[name, elo]| player(&name, &elo)).collect()
        } else if let Some(rows) = file.take_rows(|header| !columns_of(header).is_empty()) {
            of_table(rows)?
        } else {
            let is_heading = |player: &Player| columns::meaning(&player.name) == Some("Name");
            let all: Vec<Player> = file.lines().par_lines().filter_map(of_line).collect();
            all.into_iter().skip_while(is_heading).collect()
        };
        match players.is_empty() {
            true => Err(Error::input("no player's name was found: give one a line, or a column called Name")),
            false => Ok(Self::from(players)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_pgn_gives_every_player_with_their_last_rating() {
        let game = |at: usize| {
            format!(
                "[Event \"x\"]\n[White \"Ann\"]\n[WhiteElo \"{at}\"]\n[Black \"Ben {at}\"]\n\
                 [BlackElo \"1500\"]\n\n1. e4 *\n\n"
            )
        };
        let found = Players::parse(String::from_iter((1..=2500).map(game)).as_bytes()).unwrap().players;
        assert_eq!((found.len(), found[0].rating), (2501, Some(2500)));
        assert!(found[1..].iter().all(|black| black.rating == Some(1500)));
    }

    #[test]
    fn a_name_keeps_its_first_apostrophe_and_loses_its_number() {
        let found =
            Players::parse("1. 't Hart, Jan\n’s-Gravesande, Willem\n- 'Okafor, Ben".as_bytes()).unwrap();
        let names = Vec::from_iter(found.players.iter().map(|player| player.name.as_str()));
        assert_eq!(names, ["'t Hart, Jan", "’s-Gravesande, Willem", "Okafor, Ben"]);
    }

    #[test]
    fn every_kind_of_list_gives_its_players() {
        for text in [
            "Müller, Anna 1850\r\n\r\nOkafor, Ben\r\n",
            "Name\n1. WFM Müller, Anna (1850)\n2. Okafor, Ben",
            "1. (WFM) Müller, Anna 1850\n(2) Okafor, Ben",
            "\"Müller, Anna\",1850\n\"Okafor, Ben\",\n",
            "Müller;Anna;North;1850\n\"Okafor\",\"Ben\"\n",
            "Müller, Anna,North,1850\nOkafor\tBen\tSouth\n",
            "Club list\nNo.;Name;Club;Rtg\n1;Müller, Anna;North;1.850\n2;Okafor, Ben;South;0\n",
            "\u{feff}First name,Last name,Rating\nAnna,Müller,1850.0\nBen,Okafor,unr.\n",
            "Name;Elo\nMüller, Anna;1,85E+03\nOkafor, Ben;0,00E+00\n",
            "Nachname\tVorname\tDWZ\nMüller\tAnna\t1850\nOkafor\tBen\t\n",
            "<table><tr><td>Müller, Anna<td>1850<tr><td>Okafor, Ben</table>",
            "Board,White,Rtg,Black,Rtg\n1,\"Müller, Anna\",1850,\"Okafor, Ben\",\n",
            "[Date \"x\"]\n[White \"Müller, Anna\"]\n[Black \"Okafor, Ben\"]\n[WhiteElo \"1850\"]\n\n1. e4 *\n\n\
             [White \"Müller, Anna\"]\n[Black \"?\"]\n\n*",
        ] {
            let found = Players::parse(text.as_bytes()).unwrap().players;
            let found = Vec::from_iter(found.iter().map(|player| (player.name.as_str(), player.rating)));
            assert_eq!(found, [("Müller, Anna", Some(1850)), ("Okafor, Ben", None)], "{text}");
        }
        for file in ["round.trf", "cr-swiss.xlsx"] {
            let found =
                Players::parse(&std::fs::read(format!("tests/data/pairings/{file}")).unwrap()).unwrap();
            assert!(
                found.players.iter().any(|it| it.name == "Anderssen, Adolf" && it.rating == Some(2600)),
                "{file}"
            );
        }
        let column = Players::parse(&std::fs::read("tests/data/pairings/one-column.xlsx").unwrap()).unwrap();
        assert_eq!(
            Vec::from_iter(column.players.iter().map(|it| &it.name)),
            ["Anderssen, Adolf", "Paul Morphy"]
        );
        assert!(Players::parse(b"1\n2\n").is_err());
    }
}
