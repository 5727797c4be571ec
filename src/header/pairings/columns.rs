//! Which tag a table's column holds.

use super::UNPLAYED;
use super::table::{Row, key};
use crate::chess::tags::{self, Tags};
use crate::chess::{Outcome, date};
use crate::error::Result;
use crate::notation::signs::{BLACK, WHITE};

const NAMES: [(&str, &str); 19] = [
    ("White", WHITE),
    ("Black", BLACK),
    (
        "Board",
        "board bo bd brd boardnr tab šach deska boardno boardnumber brett br tisch mesa échiquier ech bord доска",
    ),
    ("Round", "round rd rnd runde ronda ronde rodada turno тур"),
    ("Result", "result res erg výsledek wynik ergebnis resultado résultat risultato uitslag результат"),
    ("Date", "date datum fecha data дата"),
    ("Event", "event tournament turnier torneo tournoi"),
    ("WhiteElo", "whiteelo whiterating whitertg"),
    ("BlackElo", "blackelo blackrating blackrtg"),
    ("Elo", "elo rtg rating dwz fideelo elofide fiderating srtng rtgi рейт рейтинг"),
    (
        "Name",
        "name player nombre nom nome spieler имя playername fullname spielername jugador joueur naam фио",
    ),
    (
        "FamilyName",
        "lastname surname familyname nachname apellido apellidos cognome achternaam nazwisko фамилия",
    ),
    ("GivenName", "firstname givenname forename vorname prénom voornaam imię"),
    ("Title", "title tit titel titre título"),
    ("FideId", "fideid idfide"),
    ("Team", "team club mannschaft verein"),
    ("Colour", "color colour clr farbe"),
    ("Opponent", "opponent gegner"),
    ("Section", "section group"),
];

/// Columns of which there is one for each player.
const OWN: [&str; 5] = ["Name", "Elo", "Title", "FideId", "Team"];

/// What a column's name means, if it is a usual one.
pub fn meaning(name: &str) -> Option<&'static str> {
    let key = key(name);
    NAMES.iter().find(|(_, names)| names.split(' ').any(|known| known == key)).map(|(tag, _)| *tag)
}

/// Each column's tag. A program that calls two columns "Name", or "Rtg", puts White's first.
pub fn known(header: &[String]) -> Vec<Option<String>> {
    let tag = |name: &String| {
        meaning(name)
            .filter(|tag| !["FamilyName", "GivenName"].contains(tag))
            .or_else(|| tags::usual_name(&key(name)))
            .map(str::to_owned)
    };
    let mut found: Vec<Option<String>> = header.iter().map(tag).collect();
    let place =
        |found: &[Option<String>], tag: &str| found.iter().position(|known| known.as_deref() == Some(tag));
    let is_reversed =
        place(&found, "Black").zip(place(&found, "White")).is_some_and(|(black, white)| black < white);
    for shared in OWN {
        let mut own = ["White", "Black"].map(|side| side.to_owned() + shared.trim_start_matches("Name"));
        let is_shared = |tag: &Option<String>| tag.as_deref() == Some(shared);
        let is_pair =
            found.iter().filter(|tag| is_shared(tag)).count() == 2 && place(&found, &own[0]).is_none();
        own.rotate_left(usize::from(is_reversed));
        for (tag, own) in found.iter_mut().filter(|tag| is_shared(tag)).zip(own.iter().cycle()) {
            *tag = is_pair.then(|| own.clone());
        }
    }
    found
}

/// The order of day and month that a table's dates show, if they agree.
pub fn date_order(rows: &[Row]) -> Option<date::Order> {
    let mut orders = rows
        .iter()
        .flat_map(|(_, cells)| cells)
        .filter(|cell| cell.len() < 24 && cell.matches('/').count() == 2)
        .filter_map(|cell| date::order(cell));
    orders.next().filter(|first| orders.all(|order| order == *first))
}

/// A whole number as it is, though a spreadsheet has saved it with a fraction or an exponent.
pub fn whole(value: &str) -> String {
    let is_padded =
        [".0", ",0", ".00", ",00"].iter().any(|fraction| value.ends_with(fraction)) || value.contains("E+");
    let number =
        value.replace(',', ".").parse::<f64>().ok().filter(|number| is_padded && number.fract() == 0.0);
    number.map_or_else(|| value.to_owned(), |number| number.to_string())
}

/// A row's tags. Empty cells set none, and neither does a result such as "bye".
pub fn tags(columns: &[Option<String>], (line, cells): &Row, order: Option<date::Order>) -> Result<Tags> {
    let mut found = Tags::default();
    let mut set = |name: &str, value: &str| match name {
        _ if value.is_empty() => Ok(()),
        "Result" => set_result(&mut found, value),
        _ if date::is_tag(name) => found.set(name, &date::parse(value, order)?),
        _ => found.set(name, &whole(value)),
    };
    for (name, value) in columns.iter().zip(cells).filter_map(|(name, value)| Some((name.as_ref()?, value))) {
        set(name, value).map_err(|cause| cause.within(format!("line {line}")))?;
    }
    Ok(found.without_unknown())
}

/// Takes a reported result. A forfeit, of one player or of both, marks the game as not played.
pub fn set_result(tags: &mut Tags, text: &str) -> Result<()> {
    let text = text.to_lowercase().replace(' ', "");
    let score = ["forfeit", "forf.", "ff", "f", "k", "()"]
        .iter()
        .fold(text.clone(), |text, mark| text.replace(mark, ""))
        .replace('x', "1");
    let result = Outcome::parse(&score).or(Outcome::parse(&text));
    let is_forfeit = score != text || score.starts_with(['+', '-', '–']);
    let is_nobodys = ["0-0", "0:0", "---", "-:-", "-/-"].contains(&score.as_str());
    if is_nobodys || (is_forfeit && result.is_some()) {
        tags.set("Termination", UNPLAYED)?;
    }
    result.map_or(Ok(()), |result| tags.set("Result", result.as_str()))
}
