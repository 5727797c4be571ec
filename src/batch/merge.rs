//! Brings workspaces together: the shards of one batch, or the work of several people.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use super::{Event, Listener, assemble, collect};
use crate::error::Result;
use crate::workspace::{Input, Location, Shelf, Skip, Totals, Workspace};

fn copy_games(from: &Workspace, into: &Workspace, tell: Listener) -> Result<()> {
    let mut ids: Vec<String> = from.list(Shelf::Games)?.into_iter().map(|(id, _)| id).collect();
    ids.sort();
    for id in ids {
        let (mut game, _lock) = (from.game(&id)?, into.lock()?);
        let here = |id: &str| into.has(Shelf::Games, id).then(|| into.game(id)).transpose();
        match here(&id)? {
            None => into.store(Shelf::Games, &id, &game)?,
            Some(own) if !game.touched || own.state == game.state || own.undo.contains(&game.state) => {}
            Some(own) if !own.touched || game.undo.contains(&own.state) => {
                game.revision += own.revision;
                into.store(Shelf::Games, &id, &game)?;
            }
            Some(mut own) => {
                tell(Event::Warning(&format!(
                    "game {id} was corrected differently in {}; undo in the review brings that version back",
                    from.folder().display()
                )));
                own.undo.push(game.state);
                own.revision += 1;
                into.store(Shelf::Games, &id, &own)?;
            }
        }
    }
    Ok(())
}

/// Copies what `sources` have read into `workspace`, and sorts all pages into games again.
pub fn merge(workspace: &Workspace, sources: &[Workspace], tell: Listener) -> Result<Totals> {
    let _lock = workspace.lock_for_batch(|| tell(Event::Waiting))?;
    let mut inputs: BTreeMap<PathBuf, Input> = BTreeMap::new();
    let others = sources.iter().filter(|source| source.folder() != workspace.folder());
    for source in others.clone().chain([workspace]) {
        for input in source.inputs()? {
            let path = input.location.resolved(source);
            let known = inputs
                .entry(path.clone())
                .or_insert(Input { location: Location::new(&path, workspace), ..input.clone() });
            // Only the shard that had a page knows why it failed.
            for (known, skip) in known
                .pages
                .iter_mut()
                .zip(input.pages)
                .filter(|(_, skip)| matches!(skip, Some(Skip::Error(_))))
            {
                *known = skip;
            }
        }
    }
    tell(Event::Stage("copying workspaces", others.clone().count()));
    for source in others {
        for shelf in [Shelf::Pages, Shelf::Pairings] {
            for (name, _) in source.list(shelf)?.iter().filter(|(name, _)| !workspace.has(shelf, name)) {
                workspace.store(shelf, name, &source.load::<Value>(shelf, name)?)?;
            }
        }
        copy_games(source, workspace, tell)?;
        tell(Event::Step);
    }
    let mut inputs: Vec<Input> = inputs.into_values().collect();
    collect::tidy(workspace, &mut inputs);
    collect::sort(&mut inputs);
    assemble::assemble(workspace, inputs, tell)
}
