//! Turns a pile of files into a workspace of games: collect, scan, assemble.
//!
//! Each stage keeps what it has done on disk and depends on nothing but what is there. So a run
//! that was killed, or ran with other jobs or shards, ends with the same games.

mod collect;
mod merge;
mod pages;
mod watch;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

pub use merge::merge;
pub use watch::Watch;

use super::Folder;
use crate::chess::Tags;
use crate::collate::Grouping;
use crate::error::{Error, Result};
use crate::header::pairings::TagsByFile;
use crate::header::players::Players;
use crate::notation::Language;
use crate::notation::forms::Style;
use crate::workspace::{self, Catalog, Event, Listener, Totals, Workspace};

/// An option that is left out keeps the value that each file had before.
#[derive(Clone, Default)]
pub struct Options {
    pub inputs: Vec<PathBuf>,
    /// Files among them that are still being written, and so are left for a later run.
    pub unfinished: HashSet<PathBuf>,
    pub language: Option<Language>,
    pub notation: Option<Style>,
    pub grouping: Option<Grouping>,
    pub tags: Tags,
    pub tags_by_file: TagsByFile,
    /// Without them, a new file gets those that were given last. Without inputs, they go to all files that have none.
    pub pairings: Option<Vec<Tags>>,
    /// These two go to all files if there are no inputs, and a new file gets what the others have.
    pub players: Option<Arc<Players>>,
    pub no_names: Option<bool>,
    /// Whether `round.pgn` leaves out the moves of games that are not checked.
    pub only_checked: Option<bool>,
    pub shard: Shard,
    /// Reads the pages again that older models have read.
    pub rescan: bool,
}

/// Part `index`, from 0, of `count`.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    fn takes(self, file: usize, page: usize) -> bool {
        (file + page) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(k, n)| (k.trim().parse::<usize>(), n.trim().parse())) {
            Some((Ok(k), Ok(count))) if (1..=count).contains(&k) => Ok(Self { index: k - 1, count }),
            _ => Err(Error::input("use K/N, with K from 1 to N")),
        }
    }
}

/// Runs on the threads of the current `rayon` pool.
pub fn run(folder: &Folder, workspace: &Workspace, options: &Options, tell: Listener) -> Result<Totals> {
    let _lock = folder.lock_for_batch(|| tell(Event::Waiting))?;
    if let Some(only_checked) = options.only_checked {
        workspace.change_round(|round| round.only_checked = only_checked)?;
    }
    let (mut inputs, mut wanted) = collect::collect(folder, workspace, options, tell)?;
    workspace.put_inputs(&inputs)?;
    if options.rescan {
        Catalog::new(workspace)?.tie_corrections()?;
        let files: HashMap<&String, usize> =
            inputs.iter().enumerate().rev().map(|(file, input)| (&input.content, file)).collect();
        wanted.extend(
            workspace.stale_pages()?.into_iter().filter_map(|page| Some((*files.get(&page.content)?, page))),
        );
        wanted.sort();
    }
    pages::scan(folder, workspace, &mut inputs, &wanted, tell)?;
    workspace::assemble(workspace, inputs, tell)
}
