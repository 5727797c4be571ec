//! Files that are given on the review page, and so have no other home than the workspace.

use serde::Serialize;

use super::{Input, Settings, Workspace};
use crate::chess::Tags;
use crate::error::Result;
use crate::header::pairings;
use crate::image::{self, Document};
use crate::limits;

/// The folder that they are kept in.
pub const FOLDER: &str = "uploads";
/// Characters that are kept of a name.
const NAME: usize = 50;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Progress {
    /// Files.
    pub done: usize,
    pub total: usize,
    /// The steps that are done of the stage at hand, and all of them.
    pub steps: [usize; 2],
}

pub enum Upload {
    Pages(
        #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "a batch counts them itself"))]
        usize,
    ),
    Pairings(Vec<Tags>),
}

impl Upload {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if image::is_known(bytes) || !(1..=limits::TEXT_BYTES).contains(&(bytes.len() as u64)) {
            return Document::from_bytes(bytes.to_vec()).map(|document| Self::Pages(document.pages()));
        }
        let rows =
            pairings::parse(bytes).map_err(|error| error.within("not an image or a PDF, and as pairings"));
        rows.map(Self::Pairings)
    }
}

/// A harmless form of a name. The number keeps files in the order that they came, and apart from each other.
pub fn file_name(number: usize, name: &str) -> String {
    let harmless = |c: char| if c.is_alphanumeric() || "-_ .".contains(c) { c } else { '_' };
    let name: Vec<char> = name.chars().map(harmless).collect();
    let name: String = name[name.len().saturating_sub(NAME)..].iter().collect();
    format!("{number}-{}", name.trim_end_matches(['.', ' ']))
}

impl Workspace {
    /// What a new file gets: the others' list of players, and the pairings that were given last, unless
    /// `tags` name a round that they do not have.
    pub fn usual_settings(&self, inputs: &[Input], tags: &Tags) -> Result<Settings> {
        let latest = self.round()?.latest;
        let rows = latest.as_ref().map(|name| self.pairings(name)).transpose()?.flatten().unwrap_or_default();
        Ok(Settings {
            pairings: latest.filter(|_| pairings::of_round(&rows, tags).is_ok_and(|own| own == rows)),
            players: inputs.iter().rev().find_map(|input| input.settings.players.clone()),
            no_names: inputs.iter().any(|input| input.settings.no_names),
            ..Settings::default()
        })
    }
}
