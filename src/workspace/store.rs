//! Where a workspace's bytes are kept: in a folder, or in memory.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::models::fingerprint;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// The files at the top, whose names have their endings.
    Top,
    Page,
    Game,
    Pairings,
    /// What was set aside.
    Damaged,
}

impl Kind {
    pub const FOLDERS: [Self; 4] = [Self::Page, Self::Game, Self::Pairings, Self::Damaged];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Top => "",
            Self::Page => "pages",
            Self::Game => "games",
            Self::Pairings => "pairings",
            Self::Damaged => "damaged",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub kind: Kind,
    name: String,
}

impl Key {
    pub fn top(name: &'static str) -> Self {
        Self { kind: Kind::Top, name: name.to_owned() }
    }

    /// Names come from stored files and from the browser, so none may lead out of its folder.
    pub fn new(kind: Kind, name: &str) -> Result<Self> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(Error::input(format!("{name:?} names nothing in a workspace")));
        }
        Ok(Self { kind, name: name.to_owned() })
    }

    /// From its [`Self::path`], if that is one of a workspace's.
    pub fn at(path: &str) -> Option<Self> {
        let Some((folder, name)) = path.split_once('/') else {
            return super::TOP_FILES
                .into_iter()
                .chain(super::ROUND_FILES)
                .find(|name| *name == path)
                .map(Self::top);
        };
        Self::new(
            Kind::FOLDERS.into_iter().find(|kind| kind.folder() == folder)?,
            name.strip_suffix(".json")?,
        )
        .ok()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// From the top of the workspace.
    pub fn path(&self) -> PathBuf {
        match self.kind {
            Kind::Top => PathBuf::from(&self.name),
            kind => [kind.folder(), &format!("{}.json", self.name)].iter().collect(),
        }
    }
}

/// What a key held when it was read. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(Option<String>);

impl Version {
    pub fn of(bytes: Option<&[u8]>) -> Self {
        Self(bytes.map(fingerprint))
    }

    /// For a store's `put`, with what the key holds now.
    pub fn confirm(&self, now: Option<&[u8]>) -> Result<()> {
        match *self == Self::of(now) {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::Conflict, "it was changed elsewhere meanwhile")),
        }
    }
}

/// How far a reader of changes has come. The default is before the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor(pub u64);

/// Held until it is dropped, or the process ends in any way.
#[must_use]
pub struct Lock(#[expect(dead_code, reason = "dropping it releases the lock")] pub Box<dyn Send>);

pub trait Store: Send + Sync {
    /// What people call the workspace. Errors name files from here.
    fn home(&self) -> PathBuf;

    fn contains(&self, key: &Key) -> bool;

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>>;

    /// Replaces what a key holds in one step, or removes it. With an `expected` version it is a
    /// conflict if the key holds anything else, and the caller has the lock.
    fn put(&self, key: &Key, bytes: Option<&[u8]>, expected: Option<&Version>) -> Result<()>;

    /// The keys of a kind that anyone has put or removed since a cursor, and the next cursor.
    fn changes(&self, kind: Kind, since: Cursor) -> Result<(Vec<Key>, Cursor)>;

    /// A mark of what a key held at the last look for changes, which is the same in another process.
    fn stamp(&self, _: &Key) -> Option<String> {
        None
    }

    /// Keeps all other writers of games out.
    fn lock(&self) -> Result<Lock>;
}
