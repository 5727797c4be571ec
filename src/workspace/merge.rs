//! Copies one workspace's pages, pairings and games into another, keeping the work done in both.

use serde_json::Value;

use super::{Event, Key, Kind, Listener, StoredPage, Version, Workspace, parse};
use crate::error::{ErrorKind, Result};
use crate::header::pairings::schedule;
use crate::warning::WarningKind;

fn copy_game(from: &Workspace, into: &Workspace, id: &str, tell: Listener) -> Result<()> {
    let ((mut game, _), lock) = (from.game(id)?, into.store.lock()?);
    // A damaged game of its own is set aside by the first try.
    let Some((mut own, version)) = into.find_game(id).or_else(|_| into.find_game(id))? else {
        return into.put_game(id, Some(&game), &Version::default(), &lock);
    };
    if !game.touched || own.state == game.state || own.undo.contains(&game.state) {
        return Ok(());
    } else if !own.touched || game.undo.contains(&own.state) {
        game.revision += own.revision;
        return into.put_game(id, Some(&game), &version, &lock);
    }
    tell(Event::Warning(WarningKind::Workspace.says(format!(
        "game {id} was corrected differently in {}; undo in the review brings that version back",
        from.store.home().display()
    ))));
    own.undo.push(game.state);
    own.revision += 1;
    into.put_game(id, Some(&own), &version, &lock)
}

fn copy(from: &Workspace, into: &Workspace, key: &Key, tell: Listener) -> Result<()> {
    match key.kind {
        Kind::Game => copy_game(from, into, key.name(), tell),
        _ if into.store.contains(key) => Ok(()),
        Kind::Page => from.get(key, parse::<StoredPage>)?.map_or(Ok(()), |(page, _)| into.put(key, &page)),
        _ => from.get(key, parse::<Value>)?.map_or(Ok(()), |(rows, _)| into.put(key, &rows)),
    }
}

/// What is damaged in `from` is named and left out.
pub fn merge_items(from: &Workspace, into: &Workspace, tell: Listener) -> Result<()> {
    let (round, removed) = (from.round()?, from.removed()?);
    into.change_round(|own| {
        own.rows = schedule::merged(&round.rows, &own.rows);
        (own.latest, own.only_checked) =
            (own.latest.take().or(round.latest), own.only_checked || round.only_checked);
    })?;
    if !removed.is_empty() {
        let lock = into.store.lock()?;
        into.put_removed(&(&into.removed()? | &removed), &lock)?;
    }
    for kind in [Kind::Page, Kind::Pairings, Kind::Game] {
        for key in from.keys(kind)? {
            match copy(from, into, &key, tell) {
                Err(error) if error.kind() == ErrorKind::DamagedStore => {
                    tell(Event::Warning(WarningKind::Workspace.says(format!("{error}; it is left out"))));
                }
                copied => copied?,
            }
        }
    }
    Ok(())
}
