//! The folder that `batch` fills and `review` opens. `docs/formats.md` describes its files.
//!
//! Every file is replaced in one step. Whoever changes a game holds [`Workspace::lock`] from
//! reading it to writing it, and a batch holds [`Workspace::lock_for_batch`] from start to end.

mod export;
mod game;
mod index;
mod input;
mod page;
mod report;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use export::export;
pub use game::{Found, Game, State};
pub use index::{Index, Summary};
pub use input::{Grouping, Input, Location, Settings, Skip, natural_order};
pub use page::{Content, PageId, StoredPage};
pub use report::Totals;

use crate::error::{Error, InFile, Result};
use crate::{files, limits};

const FORMAT: u32 = 1;
const MARKER: &str = "workspace.json";
const INPUTS: &str = "inputs.json";
pub const PGN: &str = "games.pgn";
pub const REPORT: &str = "report.csv";
const LOCKS: [&str; 2] = ["write.lock", "batch.lock"];
/// Where `review` keeps the files that are dropped on its page.
const UPLOADS: &str = "uploads";

/// The folders that hold one JSON file for each of their kind.
#[derive(Clone, Copy)]
pub enum Shelf {
    Pages,
    Games,
    Pairings,
}

const SHELVES: [&str; 3] = ["pages", "games", "pairings"];

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

/// A name made from content. It is safe as a file name.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let bytes = files::read(file, limits::FILE_BYTES)?;
    serde_json::from_slice(&bytes)
        .map_err(|cause| Error::at(file, format!("damaged workspace file ({cause})")))
}

fn write_json(file: &Path, value: &impl Serialize) -> Result<()> {
    files::replace_with(file, |out| serde_json::to_writer(out, value).map_err(Error::new))
}

/// Held until it is dropped, or the process ends in any way.
#[must_use]
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

#[derive(Clone)]
pub struct Workspace {
    folder: PathBuf,
}

impl Workspace {
    pub fn is_at(folder: &Path) -> bool {
        folder.join(MARKER).is_file()
    }

    fn own_names() -> impl Iterator<Item = &'static str> {
        [MARKER, INPUTS, PGN, REPORT].into_iter().chain(LOCKS).chain(SHELVES)
    }

    /// Whether a path is one of some workspace's own files or folders.
    pub fn owns(path: &Path) -> bool {
        Self::own_names().any(|name| path.ends_with(name)) && path.parent().is_some_and(Self::is_at)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        if !Self::is_at(folder) {
            fs::metadata(folder).in_file(folder)?;
            return Err(Error::at(folder, "not a workspace; `scoresheet batch` makes one"));
        }
        let Marker { format } = read_json(&folder.join(MARKER))?;
        if format != FORMAT {
            return Err(Error::at(
                folder,
                format!("the workspace has format {format}; it needs a newer scoresheet"),
            ));
        }
        Ok(Self { folder: folder.canonicalize().in_file(folder)? })
    }

    pub fn open_or_create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).in_file(folder)?;
        // The marker is written first, so it is looked for last: another run may be creating it.
        let taken = Self::own_names().map(|name| folder.join(name)).find(|path| path.exists());
        match (taken, Self::is_at(folder)) {
            (_, true) => {}
            (Some(path), _) => {
                return Err(Error::at(&path, "is in the way of a new workspace; choose another folder"));
            }
            (None, _) => write_json(&folder.join(MARKER), &Marker { format: FORMAT })?,
        }
        Self::open(folder)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn lock_file(&self, name: &str, on_wait: impl FnOnce()) -> Result<Lock> {
        let path = self.folder.join(name);
        let file = File::options().create(true).append(true).read(true).open(&path).in_file(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().in_file(&path)?;
            }
            Err(TryLockError::Error(cause)) => return Err(Error::at(&path, cause)),
        }
        Ok(Lock(file))
    }

    pub fn lock(&self) -> Result<Lock> {
        self.lock_file(LOCKS[0], || ())
    }

    /// Waits for any other batch, and then clears away what a killed one left half written.
    pub fn lock_for_batch(&self, on_wait: impl FnOnce()) -> Result<Lock> {
        let (lock, _writing) = (self.lock_file(LOCKS[1], on_wait)?, self.lock()?);
        let folders = SHELVES
            .into_iter()
            .chain(["", UPLOADS])
            .filter_map(|name| self.folder.join(name).read_dir().ok());
        for entry in folders.flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(files::TEMPORARY.as_bytes()) {
                fs::remove_file(entry.path()).in_file(&entry.path())?;
            }
        }
        Ok(lock)
    }

    fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.folder.join(SHELVES[shelf as usize])
    }

    /// Names come from stored files and from the browser, so none may lead out of the shelf.
    fn file(&self, shelf: Shelf, name: &str) -> Result<PathBuf> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(Error::new(format!("{name:?} names nothing in a workspace")));
        }
        Ok(self.shelf(shelf).join(format!("{name}.json")))
    }

    pub fn has(&self, shelf: Shelf, name: &str) -> bool {
        self.file(shelf, name).is_ok_and(|file| file.exists())
    }

    pub fn load<T: DeserializeOwned>(&self, shelf: Shelf, name: &str) -> Result<T> {
        read_json(&self.file(shelf, name)?)
    }

    pub fn store(&self, shelf: Shelf, name: &str, value: &impl Serialize) -> Result<()> {
        fs::create_dir_all(self.shelf(shelf)).in_file(&self.shelf(shelf))?;
        write_json(&self.file(shelf, name)?, value)
    }

    pub fn remove(&self, shelf: Shelf, name: &str) -> Result<()> {
        let file = self.file(shelf, name)?;
        fs::remove_file(&file).in_file(&file)
    }

    /// What is on a shelf, in no order.
    pub fn list(&self, shelf: Shelf) -> Result<Vec<(String, fs::DirEntry)>> {
        let folder = self.shelf(shelf);
        let entries = match folder.read_dir() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>).in_file(&folder)?,
        };
        let named = |entry: fs::DirEntry| {
            Some((entry.file_name().to_str()?.strip_suffix(".json")?.to_owned(), entry))
        };
        Ok(entries.into_iter().filter_map(named).filter(|(name, _)| self.file(shelf, name).is_ok()).collect())
    }

    pub fn inputs(&self) -> Result<Vec<Input>> {
        let file = self.folder.join(INPUTS);
        if file.exists() { read_json(&file) } else { Ok(Vec::new()) }
    }

    pub fn store_inputs(&self, inputs: &[Input]) -> Result<()> {
        write_json(&self.folder.join(INPUTS), &inputs)
    }

    /// Keeps a file that has no other home, under a harmless form of its name.
    pub fn keep_upload(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let harmless = |c: char| if c.is_alphanumeric() || "-_ .".contains(c) { c } else { '_' };
        let name: Vec<char> = name.chars().map(harmless).collect();
        let name: String = name[name.len().saturating_sub(50)..].iter().collect();
        let (folder, _lock) = (self.folder.join(UPLOADS), self.lock()?);
        fs::create_dir_all(&folder).in_file(&folder)?;
        // The number keeps files in the order that they came, and apart from each other.
        let first = folder.read_dir().in_file(&folder)?.count() + 1;
        let mut files =
            (first..).map(|number| folder.join(format!("{number}-{}", name.trim_end_matches(['.', ' ']))));
        let file = files.find(|file| !file.exists()).unwrap_or_default();
        files::replace(&file, bytes).map(|()| file)
    }
}
