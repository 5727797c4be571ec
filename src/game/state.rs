//! What a person can change about a game, and what a batch gives it.

use serde::{Deserialize, Serialize};

use super::PageId;
use super::corrections::Corrections;
use super::setup::Setup;
use crate::chess::{Start, Tags};
use crate::decode::{Move, Reading};
use crate::header::Field;
use crate::notation::forms::Style;
use crate::warning::Warning;

/// All that a person can change, and so what undo restores.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// One player's pages, or each player's.
    pub sheets: Vec<Vec<PageId>>,
    pub corrections: Corrections,
    pub language: Option<String>,
    pub tags: Tags,
    pub checked: Option<Checked>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// The games that it was joined from, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

/// A game as it was before a join, which a split gives back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// With no parts of its own.
    pub state: State,
    pub assigned: Assigned,
}

/// What a person saw when they checked the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    /// Each in SAN, and then a space and the writer's comment if it has one.
    pub moves: Vec<String>,
    pub result: String,
    /// Those that were read from the sheet.
    pub tags: Tags,
    pub unread: Vec<String>,
    /// The code of each sheet's language.
    pub languages: Vec<String>,
}

/// What `batch` knows of a game besides its moves. Each run writes it anew.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Assigned {
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notation: Option<Style>,
    #[serde(default, skip_serializing_if = "Start::is_usual")]
    pub start: Start,
    pub tags: Tags,
    pub pairings: Option<String>,
    /// The rows of the pairings that fit best, the best first.
    pub rows: Vec<usize>,
    pub warnings: Vec<Warning>,
    /// What lists of players and the other sheets of the pile make of the header.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    /// Whether the names on the sheet are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_names: bool,
}

impl State {
    pub fn new(sheets: Vec<Vec<PageId>>) -> Self {
        Self { sheets, ..Self::default() }
    }

    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.sheets.iter().flatten().map(PageId::original)
    }

    pub fn has(&self, page: &PageId) -> bool {
        self.pages().any(|own| own == page.original())
    }

    pub fn has_same_pages(&self, other: &Self) -> bool {
        self.pages().count() == other.pages().count() && self.pages().all(|page| other.has(&page))
    }

    pub(super) fn is_read_like(&self, other: &Self) -> bool {
        (&self.sheets, &self.corrections, &self.language, &self.setup)
            == (&other.sheets, &other.corrections, &other.language, &other.setup)
    }
}

impl Checked {
    pub fn of(reading: &Reading) -> Self {
        let text = |played: &Move| match &played.sign {
            Some(sign) => format!("{} {sign}", played.san),
            None => played.san.clone(),
        };
        Self {
            moves: reading.moves.iter().map(text).collect(),
            result: reading.result.clone(),
            tags: reading.tags.clone(),
            unread: reading.unread.clone(),
            languages: reading.languages.iter().filter_map(|codes| codes.first().cloned()).collect(),
        }
    }

    /// Gives a reading of the same moves all else that was checked.
    pub(super) fn restore(&self, reading: &mut Reading) {
        for (played, text) in reading.moves.iter_mut().zip(&self.moves) {
            played.sign = text.split_once(' ').map(|(_, sign)| sign.to_owned());
        }
        (reading.result, reading.tags, reading.unread) =
            (self.result.clone(), self.tags.clone(), self.unread.clone());
        let is_checked = |field: &Field| field.value == self.tags.get(&field.tag).unwrap_or(&self.result);
        reading.header.retain(is_checked);
    }
}
