//! Brings workspaces together: the shards of one batch, or the work of several people.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::collect;
use crate::error::Result;
use crate::native::{Folder, location};
use crate::workspace::{self, Event, Input, Listener, Skip, Totals, Workspace};

/// Copies what `sources` have read into `workspace`, and sorts all pages into games again.
pub fn merge(into: &(Folder, Workspace), sources: &[(Folder, Workspace)], tell: Listener) -> Result<Totals> {
    let (folder, workspace) = into;
    let _lock = folder.lock_for_batch(|| tell(Event::Waiting))?;
    let mut inputs: BTreeMap<PathBuf, Input> = BTreeMap::new();
    let others = sources.iter().filter(|(source, _)| source.path() != folder.path());
    for (home, source) in others.clone().chain([into]) {
        for input in source.inputs()? {
            let path = home.path_of(&input);
            let known = inputs
                .entry(path.clone())
                .or_insert(Input { location: location::of(&path, folder.path()), ..input.clone() });
            // Only the shard that had a page knows why it failed.
            for (page, skip) in
                input.page_ids().zip(&input.pages).filter(|(_, skip)| matches!(skip, Some(Skip::Error(_))))
            {
                known.set_skip(&page, skip.clone());
            }
        }
    }
    tell(Event::Stage("copying workspaces", others.clone().count()));
    for (_, source) in others {
        workspace::merge_items(source, workspace, tell)?;
        tell(Event::Step);
    }
    let mut inputs: Vec<Input> = inputs.into_values().collect();
    collect::tidy(folder, &mut inputs);
    collect::sort(&mut inputs);
    workspace::assemble(workspace, inputs, tell)
}
