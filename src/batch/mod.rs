//! Turns a pile of files into a workspace of games: collect, scan, group, decode.
//!
//! Each stage keeps what it has done on disk and depends on nothing but what is there. So a run
//! that was killed, or ran with other jobs or shards, ends with the same games.

mod assemble;
mod collect;
mod copies;
mod group;
mod merge;
mod pages;
mod sequels;

use std::path::PathBuf;
use std::str::FromStr;

pub use merge::merge;

use crate::error::{Error, Result};
use crate::game::tags::Tags;
use crate::notation::Language;
use crate::pairings::TagsByFile;
use crate::workspace::{Grouping, Totals, Workspace};

/// An option that is left out keeps the value that each file had before.
#[derive(Default)]
pub struct Options {
    pub inputs: Vec<PathBuf>,
    pub language: Option<Language>,
    pub grouping: Option<Grouping>,
    pub tags: Tags,
    pub tags_by_file: TagsByFile,
    pub pairings: Option<Vec<Tags>>,
    pub shard: Shard,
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
            _ => Err(Error::new("use K/N, with K from 1 to N")),
        }
    }
}

/// What a run tells as it goes.
pub enum Event<'a> {
    /// Another batch has the workspace.
    Waiting,
    /// A stage begins, which has so many steps.
    Stage(&'static str, usize),
    Step,
    /// One input failed, and the run goes on.
    Failed(&'a Error),
    Warning(&'a str),
}

pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

/// Runs on the threads of the current `rayon` pool.
pub fn run(workspace: &Workspace, options: &Options, tell: Listener) -> Result<Totals> {
    let _lock = workspace.lock_for_batch(|| tell(Event::Waiting))?;
    let (mut inputs, wanted) = collect::collect(workspace, options, tell)?;
    workspace.store_inputs(&inputs)?;
    pages::scan(workspace, &mut inputs, &wanted, tell)?;
    assemble::assemble(workspace, inputs, tell)
}
