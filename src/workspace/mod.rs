//! What `batch` fills and `review` opens. `docs/formats.md` describes its files.
//!
//! Every file is replaced in one step. Whoever changes a game holds the store's lock while writing
//! it, and says which version they started from. A damaged file is set aside, and costs that item.

#[cfg(any(target_family = "wasm", feature = "tools"))]
pub mod archive;
mod assemble;
mod boards;
mod cache;
mod catalog;
mod format_1;
mod input;
#[cfg(any(test, feature = "tools", target_family = "wasm"))]
pub mod memory;
mod merge;
mod order;
mod page;
mod players;
mod report;
mod round;
pub mod search;
mod store;
mod summary;
pub mod upload;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use assemble::{assemble, assigned};
pub use boards::{Board, Status};
pub use catalog::Catalog;
pub use input::{Input, Location, Photos, RawPath, Settings, Skip, StoredPath, natural_order};
pub use merge::merge_items;
pub use page::StoredPage;
pub use report::Totals;
pub use round::Round;
pub use store::{Cursor, Key, Kind, Lock, Store, Version};
pub use summary::Summary;

use crate::chess::Tags;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Context, Game, PageId};
use crate::models::{Models, fingerprint};
use crate::warning::{Warning, WarningKind};

const FORMAT: u32 = 2;
pub const MARKER: &str = "workspace.json";
/// The list of inputs, and a second copy: it alone knows where the photos are.
const INPUTS: [&str; 2] = ["inputs.json", "inputs-copy.json"];
pub const PGN: &str = "games.pgn";
pub const REPORT: &str = "report.csv";
const ROUND: &str = "round.json";
const REMOVED: &str = "removed.json";
const CACHE: &str = "catalog.cache";
pub const TOP_FILES: [&str; 8] = [MARKER, INPUTS[0], INPUTS[1], PGN, REPORT, ROUND, REMOVED, CACHE];
/// What is made only once there are pairings. Until then, files of these names are the user's.
pub const ROUND_FILES: [&str; 2] = ["round.pgn", "boards.csv"];

/// What a long piece of work tells as it goes.
pub enum Event<'a> {
    /// Another batch has the workspace.
    Waiting,
    /// A stage begins, which has so many steps.
    Stage(&'static str, usize),
    Step,
    /// One input failed, and the run goes on.
    Failed(&'a Error),
    Warning(Warning),
}

pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredGame<G> {
    format: u32,
    game: G,
}

fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(Error::bug)
}

pub fn parse_game(bytes: &[u8]) -> Result<Game> {
    let game = match serde_json::from_slice::<StoredGame<Game>>(bytes) {
        Ok(stored) => stored.game,
        Err(cause) => format_1::game(bytes).ok_or_else(|| Error::input(cause))?,
    };
    game.validate().map(|()| game)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(Error::input)
}

#[derive(Clone)]
pub struct Workspace {
    store: Arc<dyn Store>,
    photos: Arc<dyn Photos>,
    pub models: &'static Models,
    /// It is only looked at, so nothing in it is mended or set aside.
    is_read_only: bool,
}

impl Workspace {
    /// Opens a workspace, and changes nothing in it.
    pub fn inspect(store: Arc<dyn Store>, photos: Arc<dyn Photos>, models: &'static Models) -> Result<Self> {
        let workspace = Self { store, photos, models, is_read_only: true };
        match workspace.format()? {
            Some(format) if format > FORMAT => Err(Error::at(
                &workspace.store.home(),
                format!("the workspace has format {format}; it needs a newer scoresheet"),
            )),
            _ => Ok(workspace),
        }
    }

    /// Opens a workspace to work in, or starts one in an empty store.
    pub fn open(store: Arc<dyn Store>, photos: Arc<dyn Photos>, models: &'static Models) -> Result<Self> {
        let workspace = Self { is_read_only: false, ..Self::inspect(store, photos, models)? };
        // Older items are converted as they are read. The marker keeps older programs off newer ones.
        if workspace.format()? != Some(FORMAT) {
            workspace.put(&Key::top(MARKER), &Marker { format: FORMAT })?;
        }
        Ok(workspace)
    }

    fn format(&self) -> Result<Option<u32>> {
        let marker = self.store.get(&Key::top(MARKER))?;
        Ok(marker.and_then(|bytes| parse::<Marker>(&bytes).ok()).map(|marker| marker.format))
    }

    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub fn context(&self) -> Context<'_> {
        Context { models: self.models, scans: self }
    }

    fn damaged(&self, key: &Key, cause: &str) -> Error {
        let error = Error::new(ErrorKind::DamagedStore, format!("damaged workspace file ({cause})"));
        error.in_file(&self.store.home().join(key.path()))
    }

    /// What a key holds, if anything. What does not parse is an error, and is set aside.
    fn get<T>(&self, key: &Key, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<(T, Version)>> {
        let Some(bytes) = self.store.get(key)? else { return Ok(None) };
        let version = Version::of(Some(&bytes));
        let cause = match parse(&bytes) {
            Ok(value) => return Ok(Some((value, version))),
            Err(cause) => cause,
        };
        if !self.is_read_only {
            let name = format!("{}-{}", key.kind.folder(), key.name().trim_end_matches(".json"));
            let name = Game::free_name(name.trim_start_matches('-'), |name| {
                Key::new(Kind::Damaged, name).is_ok_and(|key| {
                    self.store.get(&key).is_ok_and(|known| known.is_some_and(|known| known != bytes))
                })
            });
            self.store.put(&Key::new(Kind::Damaged, &name)?, Some(&bytes), None)?;
            // If it is gone or new by now, someone else has dealt with it.
            let _ = self.store.put(key, None, Some(&version));
        }
        Err(self.damaged(key, cause.cause()))
    }

    /// As [`Self::get`], for an item that can be made again: a damaged one counts as missing.
    fn get_sound<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        match self.get(key, parse) {
            Err(error) if error.kind() == ErrorKind::DamagedStore => Ok(None),
            found => Ok(found?.map(|(value, _)| value)),
        }
    }

    fn put(&self, key: &Key, value: &impl Serialize) -> Result<()> {
        self.store.put(key, Some(&json(value)?), None)
    }

    /// All that is stored of a kind, in order.
    fn keys(&self, kind: Kind) -> Result<Vec<Key>> {
        let mut keys = self.store.changes(kind, Cursor::default())?.0;
        keys.retain(|key| self.store.contains(key));
        keys.sort();
        Ok(keys)
    }

    /// A warning for each file that was found damaged, until someone removes it.
    pub fn set_aside(&self) -> Result<Vec<Warning>> {
        let warning = |key: &Key| {
            let cost = match key.name().split('-').next().unwrap_or("") {
                "games" => "what was corrected in this game is not used, and its pages are read anew",
                "pairings" | "round" => "give the pairings or the list of players again",
                "removed" => "the pages that were removed are back",
                _ => "it is made again from the scans",
            };
            let file = self.store.home().join(key.path());
            WarningKind::Workspace.says(format!("a damaged file was set aside as {}; {cost}", file.display()))
        };
        Ok(self.keys(Kind::Damaged)?.iter().map(warning).collect())
    }

    /// A game with its version, if there is one of that name.
    pub fn find_game(&self, id: &str) -> Result<Option<(Game, Version)>> {
        self.get(&Key::new(Kind::Game, id)?, parse_game)
    }

    pub fn game(&self, id: &str) -> Result<(Game, Version)> {
        self.find_game(id)?.ok_or_else(|| Error::new(ErrorKind::Conflict, "This game is no longer there."))
    }

    /// Stores a game, or removes it, unless it has changed since `version`.
    pub fn put_game(&self, id: &str, game: Option<&Game>, version: &Version, _: &Lock) -> Result<()> {
        let bytes = game.map(|game| json(&StoredGame { format: FORMAT, game })).transpose()?;
        self.store.put(&Key::new(Kind::Game, id)?, bytes.as_deref(), Some(version))
    }

    /// None if they were damaged.
    pub fn pairings(&self, name: &str) -> Result<Option<Vec<Tags>>> {
        self.get_sound(&Key::new(Kind::Pairings, name)?)
    }

    /// Stores pairings, and names them.
    pub fn put_pairings(&self, rows: &[Tags]) -> Result<String> {
        let name = fingerprint(&json(&rows)?);
        self.put(&Key::new(Kind::Pairings, &name)?, &rows).map(|()| name)
    }

    /// The pages that a person has taken out.
    pub fn removed(&self) -> Result<BTreeSet<PageId>> {
        Ok(self.get_sound(&Key::top(REMOVED))?.unwrap_or_default())
    }

    pub fn put_removed(&self, pages: &BTreeSet<PageId>, _: &Lock) -> Result<()> {
        self.put(&Key::top(REMOVED), pages)
    }

    pub fn inputs(&self) -> Result<Vec<Input>> {
        if let Some(inputs) = self.get_sound(&Key::top(INPUTS[0]))? {
            return Ok(inputs);
        }
        let inputs = match self.get_sound(&Key::top(INPUTS[1]))? {
            Some(inputs) => inputs,
            None => Input::stand_ins(&self.keys(Kind::Page)?),
        };
        if !self.is_read_only && !inputs.is_empty() {
            self.put_inputs(&inputs)?;
        }
        Ok(inputs)
    }

    pub fn put_inputs(&self, inputs: &[Input]) -> Result<()> {
        let bytes = json(&inputs)?;
        INPUTS.into_iter().try_for_each(|name| self.store.put(&Key::top(name), Some(&bytes), None))
    }
}
