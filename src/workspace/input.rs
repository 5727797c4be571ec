//! The files that a workspace was made from.

use std::cmp::Ordering;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{PageId, Workspace, fingerprint};
use crate::error::{Error, InFile, Result};
use crate::game::tags::Tags;
use crate::page::Document;
use crate::{files, limits};

/// A path as text with `/` between its parts, or as the system's own units if it is not Unicode.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl StoredPath {
    fn new(path: &Path) -> Self {
        match path.to_str() {
            Some(text) if path.is_relative() => Self::Text(text.replace(std::path::MAIN_SEPARATOR, "/")),
            Some(text) => Self::Text(text.to_owned()),
            None => Self::Raw(path.into()),
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Raw(raw) => raw.as_ref(),
        }
    }
}

/// Where a file is, whether the workspace moves with it or without it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    relative: StoredPath,
    absolute: StoredPath,
}

impl Location {
    pub fn new(absolute: &Path, workspace: &Workspace) -> Self {
        let pairs = absolute.components().zip(workspace.folder().components());
        let shared = pairs.take_while(|(a, b)| a == b).count();
        let up = workspace.folder().components().skip(shared).map(|_| Component::ParentDir);
        let relative: PathBuf = up.chain(absolute.components().skip(shared)).collect();
        Self { relative: StoredPath::new(&relative), absolute: StoredPath::new(absolute) }
    }

    /// From the workspace's folder.
    pub fn relative(&self) -> &Path {
        self.relative.path()
    }

    pub fn resolved(&self, workspace: &Workspace) -> PathBuf {
        let mut moved = workspace.folder().to_owned();
        for part in self.relative().components() {
            if part != Component::ParentDir || !moved.pop() {
                moved.push(part);
            }
        }
        if moved.exists() { moved } else { self.absolute.path().to_owned() }
    }
}

/// Which pages make one game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    #[default]
    Auto,
    File,
    Folder,
    Pages(usize),
}

impl FromStr for Grouping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let most = 2 * limits::SHEET_PAGES;
        match (text.to_lowercase().as_str(), text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            ("file", _) => Ok(Self::File),
            ("folder", _) => Ok(Self::Folder),
            (_, Ok(pages)) if (1..=most).contains(&pages) => Ok(Self::Pages(pages)),
            _ => Err(Error::new(format!("use auto, file, folder or a number of pages from 1 to {most}"))),
        }
    }
}

/// The options that a file was given with. They stay with it, so one workspace can take many rounds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub language: Option<String>,
    pub grouping: Grouping,
    /// From `--tag`, and from the file's row of `--tags`.
    pub shared_tags: Tags,
    pub own_tags: Tags,
    /// A name on the shelf of pairings.
    pub pairings: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub location: Location,
    /// The size and the time of the last change, which tell that the file need not be opened again.
    pub stamp: String,
    /// The fingerprint of its bytes.
    pub content: String,
    /// For each page, why it gives no game on its own account, if that is so.
    pub pages: Vec<Option<Skip>>,
    /// Why it has no pages.
    pub skip: Option<Skip>,
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skip {
    /// Nothing is wrong, and there is nothing to read.
    Empty(String),
    Ignored(String),
    Error(String),
}

impl Input {
    /// A file that is yet to be opened.
    pub fn new(location: Location) -> Self {
        let (stamp, content, pages, skip, settings) = Default::default();
        Self { location, stamp, content, pages, skip, settings }
    }

    pub fn name(&self) -> String {
        self.location.relative().display().to_string()
    }

    pub fn page_ids(&self) -> impl Iterator<Item = PageId> {
        (0..self.pages.len()).map(|index| PageId::new(&self.content, index))
    }

    /// The file, if it is still what it was.
    pub fn open(&self, workspace: &Workspace) -> Result<Document> {
        let path = self.location.resolved(workspace);
        let bytes = files::read(&path, limits::FILE_BYTES)?;
        if fingerprint(&bytes) != self.content {
            return Err(Error::at(&path, "the file has changed since it was read"));
        }
        Document::from_bytes(bytes).in_file(&path)
    }
}

/// The order of a file manager: `scan2` comes before `scan10`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    fn parts(path: &Path) -> impl Iterator<Item = (usize, &[u8])> {
        let bytes = path.as_os_str().as_encoded_bytes();
        bytes.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|part| match part[0] {
            b'0'..=b'9' => {
                let digits = &part[part.iter().take_while(|&&digit| digit == b'0').count()..];
                (1 + digits.len(), digits)
            }
            b'/' | b'\\' | b'.' => (0, part),
            _ => (usize::MAX, part),
        })
    }
    parts(a).cmp(parts(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_their_value() {
        let mut names =
            ["s10.jpg", "s2b.jpg", "s2.jpg", "r/11/a.jpg", "s003.jpg", "r/9/b.jpg"].map(Path::new);
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(
            names,
            ["r/9/b.jpg", "r/11/a.jpg", "s2.jpg", "s2b.jpg", "s003.jpg", "s10.jpg"].map(Path::new)
        );
    }
}
