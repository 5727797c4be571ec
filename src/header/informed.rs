//! What lists of players and a pile's dates add to a header.

use super::players::{self, Player, Players};
use super::{Calendar, Field, Header, PLAYERS, UNLABELLED, field, merged, rating_tag};
use crate::chess::Side;
use crate::evidence::ScannedLine;
use crate::models::Spelling;

/// A listed player's name, and the list's rating.
type Named = (Field, Option<u16>);

/// White and Black, as far as the lists have them.
fn named(headers: &[&Header], players: &[&Players], spelling: &Spelling) -> [Option<Named>; 2] {
    let labelled = |side: usize| {
        let inks = Vec::from_iter(headers.iter().filter_map(|header| header.players[side].as_ref()));
        let link = inks.iter().map(|(_, link)| *link).fold(0.0, f32::max);
        let (player, chance) =
            players::find(players, &Vec::from_iter(inks.iter().map(|(writing, _)| writing)), spelling)?;
        let own =
            headers.iter().flat_map(|header| &header.fields).find(|field| field.tag == PLAYERS[side])?;
        Some((Field { value: player.name, ..own.clone() }.believed(chance * link), player.rating))
    };
    let surely_in = |line: &ScannedLine| {
        let (player, chance) = players::find(players, &[&line.writing], spelling)?;
        (chance > field::SURE).then_some((player, chance, line.corners))
    };
    let unlabelled = |side: usize, (Player { name, rating }, chance, corners)| {
        (Field::new(PLAYERS[side], (name, chance * UNLABELLED), corners), rating)
    };
    let mut named = [0, 1].map(labelled);
    let Some(Header { strays, unplaced, .. }) = headers.first() else { return named };
    for side in 0..2 {
        let is_other =
            |player: &Player| named[1 - side].as_ref().is_some_and(|(other, _)| other.value == player.name);
        let stray = || strays[side].iter().filter_map(surely_in).find(|(player, ..)| !is_other(player));
        named[side] = named[side].clone().or_else(|| Some(unlabelled(side, stray()?)));
    }
    // Of just two listed names, White's comes first.
    if named.iter().all(Option::is_none)
        && let Ok([white, black]) = <[_; 2]>::try_from(Vec::from_iter(unplaced.iter().filter_map(surely_in)))
        && white.0 != black.0
    {
        return [Some(unlabelled(0, white)), Some(unlabelled(1, black))];
    }
    named
}

/// What a list of players and the pile's dates make of one game's headers. A name that only the list has
/// found is on the first of them.
pub fn informed(
    headers: &[&Header],
    players: &[&Players],
    calendar: &Calendar,
    spelling: &Spelling,
) -> Vec<Field> {
    let mut found = Vec::new();
    for (side, named) in [Side::White, Side::Black].into_iter().zip(named(headers, players, spelling)) {
        let Some((name, rating)) = named else { continue };
        let tag = rating_tag(side).to_owned();
        found.extend(rating.map(|rating| Field { tag, value: rating.to_string(), ..name.clone() }));
        found.push(name);
    }
    let day = |header: &&Header| {
        let ((value, chance), field) =
            header.days.best(calendar).zip(header.fields.iter().find(|it| it.tag == "Date"))?;
        Some(if field.doubtful {
            let (_, alone) = header.days.best(&Calendar::default())?;
            Field { value, ..field.clone() }.believed(field.confidence * chance / alone)
        } else {
            field.clone()
        })
    };
    let dates = Vec::from_iter(headers.iter().filter_map(day));
    let has_changed = dates.iter().any(|date| headers.iter().all(|header| !header.fields.contains(date)));
    found.extend(merged(&dates).into_iter().filter(|_| has_changed));
    found
}
