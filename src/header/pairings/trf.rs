//! FIDE's tournament report file, TRF-16: a line for each player, with their games in fixed columns.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use super::columns::set_result;
use crate::chess::date;
use crate::chess::tags::Tags;
use crate::error::Result;

/// Columns from 0: of what a player's line says of them, of round 1, and from one round to the next.
const NUMBER: Range<usize> = 4..8;
const OWN: [(&str, Range<usize>); 4] = [("Title", 10..13), ("", 14..47), ("Elo", 48..52), ("FideId", 57..68)];
const FIRST_ROUND: usize = 91;
const ROUND: usize = 10;

pub fn is_report(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("001 ") && line.len() > 52)
}

fn field(line: &[char], columns: Range<usize>) -> String {
    String::from_iter(line.iter().take(columns.end).skip(columns.start)).trim().to_owned()
}

/// Each one's name and rating.
pub fn players(text: &str) -> impl ParallelIterator<Item = [String; 2]> {
    let lines =
        text.par_lines().filter(|line| line.starts_with("001")).map(|line| Vec::from_iter(line.chars()));
    lines.map(|line| [1, 2].map(|column| field(&line, OWN[column].1.clone())))
}

pub fn games(text: &str) -> Result<Vec<Tags>> {
    let lines = |code: &'static str| (1..).zip(text.lines()).filter(move |(_, line)| line.starts_with(code));
    let about = |code| lines(code).next().map_or("", |(_, line)| line[3..].trim());
    let players: Vec<(usize, Vec<char>)> =
        lines("001").map(|(number, line)| (number, line.chars().collect())).collect();
    let number =
        |line: &[char], columns| field(line, columns).parse::<u32>().ok().filter(|&number| number > 0);
    let by_number: HashMap<_, _> = players.iter().map(|(_, line)| (number(line, NUMBER), line)).collect();
    let longest = players.iter().map(|(_, line)| line.len()).max().unwrap_or(0).min(FIRST_ROUND + 99 * ROUND);
    let days: Vec<char> = lines("132").flat_map(|(_, line)| line.chars()).collect();
    let mut games = Vec::new();
    for (round, at) in (1..).zip((FIRST_ROUND..longest).step_by(ROUND)) {
        for (line, white) in &players {
            let opponent = number(white, at..at + 4);
            let Some(&black) = opponent.and(by_number.get(&opponent)) else { continue };
            // A forfeit may have no colours.
            let colour = field(white, at + 5..at + 6).to_lowercase();
            if colour == "b" || (colour != "w" && opponent < number(white, NUMBER)) {
                continue;
            }
            let game = || {
                let mut tags = Tags::default();
                for (side, player) in [("White", white), ("Black", black)] {
                    OWN.into_iter().try_for_each(|(tag, columns)| {
                        tags.set(&format!("{side}{tag}"), &field(player, columns))
                    })?;
                    let title = tags.get(&format!("{side}Title")).unwrap_or("").to_uppercase();
                    let title = match title.as_str() {
                        "G" | "F" | "C" | "WG" | "WF" | "WC" => title + "M",
                        "M" | "WM" => title.replace('M', "IM"),
                        _ => title,
                    };
                    tags.set(&format!("{side}Title"), &title)?;
                }
                let score = |player: &[char]| {
                    field(player, at + 7..at + 8)
                        .to_uppercase()
                        .replace('W', "1")
                        .replace('L', "0")
                        .replace(['D', '='], "½")
                };
                set_result(&mut tags, &format!("{}-{}", score(white), score(black)))?;
                let start = date::parse(about("042"), None).unwrap_or_default();
                let day = date::parse(&format!("20{}", field(&days, at..at + 8)), None)
                    .ok()
                    .filter(|day| !day.contains('?'));
                let day = day.or((round == 1).then(|| start.clone())).unwrap_or_default();
                let round = round.to_string();
                let all = [
                    ("Event", about("012")),
                    ("Site", about("022")),
                    ("EventDate", &start),
                    ("Date", &day),
                    ("Round", &round),
                ];
                all.into_iter()
                    .try_for_each(|(name, value)| tags.set(name, value))
                    .map(|()| tags.without_unknown())
            };
            games.push(game().map_err(|cause| cause.within(format!("line {line}")))?);
        }
    }
    Ok(games)
}
