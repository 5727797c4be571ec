//! The files that a workspace was made from.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Key;
use crate::chess::Tags;
use crate::collate::Grouping;
use crate::error::Result;
use crate::game::PageId;
use crate::limits;
use crate::notation::forms::Style;

/// Where a workspace gets its inputs' bytes. They are not in its store.
pub trait Photos: Send + Sync {
    fn bytes(&self, input: &Input) -> Result<Vec<u8>>;

    /// Whether it is known to be gone.
    fn is_missing(&self, _: &Input) -> bool {
        false
    }
}

/// A path that is not Unicode, in its system's own units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum RawPath {
    Unix(Vec<u8>),
    Windows(Vec<u16>),
}

/// A relative one has `/` between its parts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredPath {
    Text(String),
    Raw(RawPath),
}

/// Where a file is, whether the workspace moves with it or without it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// From the workspace's folder.
    pub relative: StoredPath,
    pub absolute: StoredPath,
}

impl Location {
    /// Of a file that has a name and no known place.
    pub fn named(name: &str) -> Self {
        Self { relative: StoredPath::Text(name.to_owned()), absolute: StoredPath::Text(String::new()) }
    }
}

/// The options that a file was given with. They stay with it, so one workspace can take many rounds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notation: Option<Style>,
    pub grouping: Grouping,
    /// From `--tag`, and from the file's row of `--tags`.
    pub shared_tags: Tags,
    pub own_tags: Tags,
    /// The name of the stored pairings.
    pub pairings: Option<String>,
    /// The name of the stored list of players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_names: bool,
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
    /// Where a page shows several sheets, all but the first are pages too, at the end of `pages`. These are
    /// their places in the file and on the page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<(usize, usize)>,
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
    /// Another scan of the same sheet is used.
    Duplicate(String),
    Error(String),
}

impl Input {
    /// A file that is yet to be opened.
    pub fn new(location: Location) -> Self {
        let (stamp, content, pages, parts, skip, settings) = Default::default();
        Self { location, stamp, content, pages, parts, skip, settings }
    }

    pub fn name(&self) -> String {
        match &self.location.relative {
            StoredPath::Text(text) => text.clone(),
            StoredPath::Raw(RawPath::Unix(bytes)) => String::from_utf8_lossy(bytes).into_owned(),
            StoredPath::Raw(RawPath::Windows(units)) => String::from_utf16_lossy(units),
        }
    }

    /// The pages of the file itself.
    pub fn file_pages(&self) -> usize {
        self.pages.len().saturating_sub(self.parts.len())
    }

    /// The page at a place of `pages`.
    pub fn page_id(&self, slot: usize) -> PageId {
        let (index, part) = slot.checked_sub(self.file_pages()).map_or((slot, 0), |at| self.parts[at]);
        PageId { part, ..PageId::new(&self.content, index) }
    }

    pub fn page_ids(&self) -> impl Iterator<Item = PageId> {
        (0..self.pages.len()).map(|slot| self.page_id(slot))
    }

    /// A page's place in `pages`.
    pub fn slot(&self, page: &PageId) -> Option<usize> {
        match page.part {
            0 => Some(page.index).filter(|&index| index < self.file_pages()),
            part => Some(self.file_pages() + self.parts.iter().position(|own| *own == (page.index, part))?),
        }
    }

    /// Notes why a page gives no game, if that is so.
    pub fn set_skip(&mut self, page: &PageId, skip: Option<Skip>) {
        if let Some(own) = self.slot(page).and_then(|slot| self.pages.get_mut(slot)) {
            *own = skip;
        }
    }

    /// Takes in the further sheets that are stored.
    pub fn find_parts(&mut self, is_stored: impl Fn(&PageId) -> bool) {
        for index in 0..self.file_pages() {
            let all =
                (1..).map(|part| PageId { part, ..PageId::new(&self.content, index) }).take_while(&is_stored);
            for page in Vec::from_iter(all.filter(|page| self.slot(page).is_none())) {
                self.parts.push((index, page.part));
                self.pages.push(None);
            }
        }
    }

    /// Inputs for stored pages whose files are not known. Each gives way to its file when that is given again.
    pub(super) fn stand_ins(pages: &[Key]) -> Vec<Self> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for page in pages
            .iter()
            .filter_map(|key| PageId::parse(key.name()))
            .filter(|page| page.index < limits::FILE_PAGES)
        {
            let count = counts.entry(page.content).or_default();
            *count = (page.index + 1).max(*count);
        }
        let input = |(content, count): (String, usize)| {
            let location = Location::named(&format!("unknown file {content}"));
            Self { content, pages: vec![None; count], ..Self::new(location) }
        };
        counts.into_iter().map(input).collect()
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
