//! Pairings from the rows of a table: titles, and under each header a block of games.

use super::columns::{self, meaning};
use super::table::{Row, key};
use crate::chess::date::{self, Order};
use crate::chess::tags::Tags;
use crate::error::Result;

pub const TITLES: [&str; 9] = ["GM", "IM", "FM", "CM", "NM", "WGM", "WIM", "WFM", "WCM"];
/// Words of the rows that programs put around a table, and that name no event.
const NO_EVENT: &str =
    "chessresults pairing paarung emparejamiento appariement abbinament update aktualisierung actualiza";

/// What the rows under one header hold.
pub struct Block {
    columns: Vec<Option<String>>,
    kind: Kind,
}

enum Kind {
    Games,
    /// A row for each player, with these columns for the name, the colour and the opponent.
    Players([usize; 3]),
    /// A match of two teams. The first has White on the odd boards.
    Match([String; 2]),
}

impl Block {
    pub fn under(header: &[String]) -> Option<Self> {
        let mut columns = columns::known(header);
        let places =
            |tag: &str| Vec::from_iter((0..header.len()).filter(|&at| meaning(&header[at]) == Some(tag)));
        let has = |tag: &str| columns.iter().flatten().any(|known| known == tag);
        let kind =
            match (&places("Elo")[..], &places("Name")[..], &places("Colour")[..], &places("Opponent")[..]) {
                _ if has("White") && has("Black") => Kind::Games,
                (_, &[name, ..], &[colour], &[opponent]) => {
                    (columns[colour], columns[opponent]) = (None, None);
                    Kind::Players([name, colour, opponent])
                }
                (&[home @ (2..), guest], ..) if has("Board") => {
                    columns.resize(columns.len().max(guest + 2), None);
                    for (at, tag) in [(home - 1, "White"), (guest - 1, "Black"), (guest + 1, "Result")] {
                        columns[at] = Some(tag.to_owned());
                    }
                    Kind::Match([home, guest].map(|at| header[at - 1].clone()))
                }
                _ => return None,
            };
        Some(Self { columns, kind })
    }

    fn place(&self, tag: &str) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&at| self.columns[at].as_deref() == Some(tag))
    }

    /// The game of the block's row that has so many before it.
    fn game(&self, row: &Row, before: usize, order: Option<Order>) -> Result<Tags> {
        let (mut tags, cell) =
            (columns::tags(&self.columns, row, order)?, |at: usize| row.1.get(at).map_or("", String::as_str));
        if let [white, black] = Vec::from_iter(self.place("Result"))[..] {
            tags.set("Result", "")?;
            columns::set_result(
                &mut tags,
                &format!("{}-{}", columns::whole(cell(white)), columns::whole(cell(black))),
            )?;
        }
        for side in ["White", "Black"] {
            // A title's column often has no name.
            let before =
                self.place(side).filter_map(|at| at.checked_sub(1)).filter(|&at| self.columns[at].is_none());
            let titles = before
                .map(|at| key(cell(at)).to_uppercase())
                .filter(|title| TITLES.contains(&title.as_str()));
            titles.into_iter().try_for_each(|title| tags.set(&format!("{side}Title"), &title))?;
        }
        let is_swapped = match &self.kind {
            Kind::Games => false,
            &Kind::Players([name, colour, opponent]) => {
                tags.set("White", cell(name))?;
                tags.set("Black", cell(opponent))?;
                meaning(cell(colour)) == Some("Black") || key(cell(colour)) == "b"
            }
            Kind::Match([home, guest]) => {
                tags.set("WhiteTeam", home)?;
                tags.set("BlackTeam", guest)?;
                let board =
                    tags.get("Board").and_then(|board| board.rsplit_once('.')?.1.parse::<usize>().ok());
                // A spreadsheet makes 1.1 of 1.10.
                board.unwrap_or(0).max(before + 1).is_multiple_of(2)
            }
        };
        ["White", "Black"].into_iter().try_for_each(|side| part_name(&mut tags, side))?;
        if is_swapped { swapped(&tags) } else { Ok(tags) }.map(|tags| tags.without_unknown())
    }
}

/// Takes the title and the rating out of a name such as `GM Ames, Bo (2600 2.0)`.
fn part_name(tags: &mut Tags, side: &str) -> Result<()> {
    let mut name = tags.get(side).unwrap_or("").to_owned();
    if let Some((title, rest)) = name.split_once(' ').filter(|(title, _)| TITLES.contains(title)) {
        tags.set(&format!("{side}Title"), title)?;
        name = rest.to_owned();
    }
    let figures = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    let figures = figures.filter(|(_, figures)| figures.contains(|c: char| c.is_ascii_digit() || c == '½'));
    let mut words = figures.into_iter().flat_map(|(_, figures)| figures.split([' ', ',', '/']));
    if let Some(rating) =
        words.find(|word| word.parse::<u16>().is_ok_and(|rating| (100..4000).contains(&rating)))
    {
        tags.set(&format!("{side}Elo"), rating)?;
    }
    tags.set(side, figures.map_or(&name, |(name, _)| name))
}

fn swapped(tags: &Tags) -> Result<Tags> {
    let other = |(name, value): (&str, &str)| match (name.strip_prefix("White"), name.strip_prefix("Black")) {
        (Some(rest), _) => (format!("Black{rest}"), value.to_owned()),
        (_, Some(rest)) => (format!("White{rest}"), value.to_owned()),
        _ if name == "Result" => (name.to_owned(), Vec::from_iter(value.rsplit('-')).join("-")),
        _ => (name.to_owned(), value.to_owned()),
    };
    Tags::try_from(Vec::from_iter(tags.iter().map(other)))
}

/// Takes in a row that is no game: `Round 3 on 2026/02/13`, or the event's name if none has come.
fn take_title(titles: &mut Tags, cells: &[String], order: Option<Order>, is_above: bool) {
    let text = Vec::from_iter(cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())).join(", ");
    let words: Vec<&str> = text.split(' ').collect();
    let number = |at: usize| words.get(at).map(|word| key(word)).filter(|word| word.parse::<u8>().is_ok());
    let round = (0..words.len()).filter(|&at| meaning(words[at]) == Some("Round")).find_map(|at| {
        let before = at.checked_sub(1).and_then(|before| Some((before, number(before)?, at + 1)));
        number(at + 1).map(|round| (at, round, at + 2)).or(before)
    });
    let (name, rest) = round
        .as_ref()
        .map_or((&words[..], &words[..0]), |(start, _, end)| (&words[..*start], &words[*end..]));
    if let Some((_, round, _)) = &round {
        let mut dates = rest
            .iter()
            .copied()
            .map(str::to_owned)
            .chain([rest.join(" ")])
            .filter_map(|text| date::parse(&text, order).ok());
        let date = dates.find(|date| !date.contains('?')).unwrap_or_default();
        let _ = titles.set("Round", round).and_then(|()| titles.set("Date", &date));
    }
    let name = name.join(" ");
    let name = name.trim_end_matches([' ', '-', '–', ',', ':']);
    let is_event = name.contains(char::is_alphabetic)
        && !name.starts_with(['#', '`'])
        && !name.starts_with("sep=")
        && NO_EVENT.split(' ').all(|word| !key(name).contains(word));
    if is_above && is_event && titles.known("Event").is_none() {
        let _ = titles.set("Event", name);
    }
}

pub fn games(rows: &[Row]) -> Result<Vec<Tags>> {
    let (order, mut titles, mut games) = (columns::date_order(rows), Tags::default(), Vec::new());
    let mut block: Option<(Block, usize)> = None;
    for row in rows {
        match (Block::under(&row.1), &mut block) {
            (Some(next), _) => block = Some((next, 0)),
            (None, Some((block, count))) if row.1.iter().filter(|cell| !cell.is_empty()).count() > 1 => {
                games.push(Tags::layered([&titles.without_unknown(), &block.game(row, *count, order)?]));
                *count += 1;
            }
            (None, block) => take_title(&mut titles, &row.1, order, block.is_none()),
        }
    }
    Ok(games)
}
