//! What all of a workspace's games amount to, kept current without reading each one again.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs::Metadata;
use std::time::SystemTime;

use rayon::prelude::*;

use super::report::{self, Totals};
use super::{Game, INPUTS, Input, PGN, PageId, Shelf, Workspace};
use crate::error::{Error, Result};
use crate::files;
use crate::game::tags::Tags;

type Stamp = Option<(SystemTime, u64)>;

fn stamp(metadata: std::io::Result<Metadata>) -> Stamp {
    metadata.and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

pub struct Summary {
    pub id: String,
    pub revision: u64,
    pub touched: bool,
    pub arranged: u64,
    pub checked: bool,
    pub sheets: Vec<Vec<PageId>>,
    pub tags: Tags,
    pub plies: usize,
    pub doubts: usize,
    pub warnings: Vec<String>,
    /// Empty for a game with no moves.
    pub pgn: String,
}

impl Summary {
    fn new(id: &str, game: &Game) -> Self {
        let (reading, checked) = (game.tagged(), game.state.checked);
        Self {
            id: id.to_owned(),
            revision: game.revision,
            touched: game.touched,
            arranged: game.arranged,
            checked,
            sheets: game
                .state
                .sheets
                .iter()
                .map(|pages| pages.iter().map(PageId::original).collect())
                .collect(),
            tags: reading.game().tags.without_unknown(),
            plies: reading.moves.len(),
            doubts: if checked { 0 } else { reading.doubts() },
            warnings: if checked { Vec::new() } else { game.warnings() },
            pgn: if reading.moves.is_empty() { String::new() } else { reading.pgn() },
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = &PageId> {
        self.sheets.iter().flatten()
    }
}

pub struct Index {
    workspace: Workspace,
    inputs: (Stamp, Vec<Input>),
    /// For each content, the first input that has it.
    places: HashMap<String, usize>,
    games: HashMap<String, (Stamp, Summary)>,
}

impl Index {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let (places, games) = Default::default();
        let mut index = Self { workspace: workspace.clone(), inputs: (None, Vec::new()), places, games };
        index.refresh().map(|()| index)
    }

    /// Takes in what any process has changed.
    pub fn refresh(&mut self) -> Result<()> {
        let now = stamp(self.workspace.folder.join(INPUTS).metadata());
        if now != self.inputs.0 {
            self.inputs = (now, self.workspace.inputs()?);
            let inputs = self.inputs.1.iter().enumerate().rev();
            self.places = inputs.map(|(place, input)| (input.content.clone(), place)).collect();
        }
        let listed =
            self.workspace.list(Shelf::Games)?.into_iter().map(|(id, entry)| (id, stamp(entry.metadata())));
        let listed: HashMap<String, Stamp> = listed.collect();
        self.games.retain(|id, (stamp, _)| listed.get(id) == Some(stamp));
        let load = |(id, stamp): (&String, &Stamp)| match self.workspace.game(id) {
            Ok(game) => Some(Ok((id.clone(), (*stamp, Summary::new(id, &game))))),
            // A batch has just removed it.
            Err(_) if !self.workspace.has(Shelf::Games, id) => None,
            Err(error) => Some(Err(error)),
        };
        let changed = listed.par_iter().filter(|(id, _)| !self.games.contains_key(*id));
        let loaded: Vec<_> = changed.filter_map(load).collect::<Result<_>>()?;
        self.games.extend(loaded);
        Ok(())
    }

    /// Stores a game. The caller holds the workspace's lock.
    pub fn store(&mut self, id: &str, game: &Game) -> Result<()> {
        self.games.remove(id);
        self.workspace.store(Shelf::Games, id, game)
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs.1
    }

    pub fn input_of(&self, page: &PageId) -> Option<&Input> {
        self.places.get(&page.content).map(|&place| &self.inputs.1[place])
    }

    /// A page as people know it: its file, and its number if the file has several.
    pub fn name_of(&self, page: &PageId) -> String {
        match self.input_of(page) {
            Some(input) if input.pages.len() > 1 => format!("{}, page {}", input.name(), page.index + 1),
            Some(input) => input.name(),
            None => "a file that has changed".to_owned(),
        }
    }

    /// Any stored game, even one that was joined to another.
    pub fn stored(&self) -> impl Iterator<Item = &Summary> {
        self.games.values().map(|(_, summary)| summary)
    }

    pub fn get(&self, id: &str) -> Option<&Summary> {
        self.games.get(id).map(|(_, summary)| summary)
    }

    /// The games that count, in the order of their first pages among the inputs.
    ///
    /// A page is in one game only. A game that loses one to another is kept on disk, so joining,
    /// splitting and undoing either are each a single write.
    pub fn games(&self) -> Vec<&Summary> {
        let mut games: Vec<&Summary> = self.stored().collect();
        games.sort_unstable_by_key(|game| {
            (Reverse((game.arranged, game.touched, game.pages().count())), &game.id)
        });
        let mut taken = HashSet::new();
        games.retain(|game| {
            let is_whole = game.pages().all(|page| !taken.contains(page));
            taken.extend(game.pages().filter(|_| is_whole));
            is_whole
        });
        let place =
            |page: &PageId| (self.places.get(&page.content).copied().unwrap_or(usize::MAX), page.index);
        games.sort_by_cached_key(|game| (game.pages().map(place).min(), game.id.clone()));
        games
    }

    /// Brings `games.pgn` up to date. The caller holds the workspace's lock.
    pub fn write_pgn(&mut self) -> Result<()> {
        self.refresh()?;
        files::replace_with(&self.workspace.folder.join(PGN), |out| {
            self.games().iter().try_for_each(|game| out.write_all(game.pgn.as_bytes())).map_err(Error::new)
        })
    }

    /// Brings `games.pgn` and `report.csv` up to date. The caller holds the workspace's lock.
    pub fn publish(&mut self) -> Result<Totals> {
        self.write_pgn()?;
        report::write(&self.workspace, self)
    }
}
