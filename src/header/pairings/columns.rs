//! Which tag a table's column holds.

use super::table::{Table, key};
use crate::chess::date;
use crate::chess::tags::{self, Tags};
use crate::error::{Error, Result};

const NAMES: [(&str, &str); 11] = [
    (
        "White",
        "white whiteplayer playerwhite whitename weiß weiss blancas blancs brancas bianco wit białe белые",
    ),
    (
        "Black",
        "black blackplayer playerblack blackname schwarz negras noirs pretas nero zwart czarne чёрные черные",
    ),
    ("Board", "board bo bd brd boardno boardnumber brett br tisch mesa échiquier ech bord доска"),
    ("Round", "round rd rnd runde ronda ronde rodada turno тур"),
    ("Result", "result res ergebnis resultado résultat risultato uitslag результат"),
    ("Date", "date datum fecha data дата"),
    ("Event", "event tournament turnier torneo tournoi"),
    ("WhiteElo", "whiteelo whiterating whitertg"),
    ("BlackElo", "blackelo blackrating blackrtg"),
    ("Elo", "elo rtg rating"),
    ("Name", "name player"),
];

/// Each column's tag, where its name is a usual one. A program that calls two columns "Name", or
/// "Rtg", puts White's first.
pub fn known(header: &[String]) -> Vec<Option<String>> {
    let named =
        |name: &String| NAMES.iter().find(|(_, names)| names.split(' ').any(|known| known == key(name)));
    let mut found: Vec<Option<&str>> = header.iter().map(|name| named(name).map(|(tag, _)| *tag)).collect();
    for (shared, own) in [("Name", ["White", "Black"]), ("Elo", ["WhiteElo", "BlackElo"])] {
        let is_pair =
            found.iter().filter(|tag| **tag == Some(shared)).count() == 2 && !found.contains(&Some(own[0]));
        for (tag, own) in found.iter_mut().filter(|tag| **tag == Some(shared)).zip(own.iter().cycle()) {
            *tag = is_pair.then_some(*own);
        }
    }
    let usual = |name: &String| tags::usual_name(&key(name));
    found.into_iter().zip(header).map(|(tag, name)| tag.or_else(|| usual(name)).map(str::to_owned)).collect()
}

/// Rewrites the dates whose day and month another row tells apart.
pub fn settle_dates(columns: &[Option<String>], table: &mut Table) {
    for column in (0..columns.len()).filter(|&at| columns[at].as_deref().is_some_and(date::is_tag)) {
        let orders =
            Vec::from_iter(table.rows.iter().filter_map(|(_, cells)| date::order(cells.get(column)?)));
        let usual = orders.first().copied().filter(|first| orders.iter().all(|order| order == first));
        for cell in table.rows.iter_mut().filter_map(|(_, cells)| cells.get_mut(column)) {
            *cell = date::parse(cell, usual).unwrap_or_else(|_| cell.clone());
        }
    }
}

/// A row's tags. Empty cells set none, and neither does a result such as "bye".
pub fn tags(columns: &[Option<String>], line: u64, cells: &[String]) -> Result<Tags> {
    let mut found = Tags::default();
    for (name, value) in columns.iter().zip(cells).filter_map(|(name, value)| Some((name.as_ref()?, value))) {
        // A spreadsheet may save a whole number with a fraction.
        let whole = value
            .strip_suffix(".0")
            .or(value.strip_suffix(",0"))
            .filter(|whole| whole.parse::<u32>().is_ok());
        let value = whole.filter(|_| name != "Result").unwrap_or(value);
        if name != "Result" || crate::chess::Outcome::parse(value).is_some() {
            found.set(name, value).map_err(|cause| Error::input(format!("line {line}: {cause}")))?;
        }
    }
    Ok(found.without_unknown())
}
