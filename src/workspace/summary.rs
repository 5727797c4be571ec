//! A game's row in the catalog.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Version, Workspace, search};
use crate::chess::{Outcome, Tags, opening};
use crate::error::Result;
use crate::game::{Game, PageId};
use crate::header::PLAYERS;
use crate::notation::pgn::Item;
use crate::warning::Warning;

/// The moves, and the opening's code and name.
pub type Play = (Vec<Item>, Option<[&'static str; 2]>);

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    pub version: Version,
    /// The store's mark of the game, from before it was read.
    pub(super) stamp: Option<String>,
    pub touched: bool,
    pub arranged: u64,
    pub checked: bool,
    pub sheets: Vec<Vec<PageId>>,
    pub tags: Tags,
    /// Their values, as a search compares them.
    pub(super) words: String,
    /// The players whom a person has typed or checked.
    pub confirmed: Vec<String>,
    pub plies: usize,
    /// The games that it makes in PGN: one, and one more after each illegal move.
    pub legs: usize,
    pub doubts: usize,
    pub warnings: Vec<Warning>,
    /// Empty for a game with no moves.
    pub pgn: String,
    /// The result that a person has given, and that or else the sheet's own.
    pub typed_result: Option<String>,
    pub sheet_result: Option<String>,
    /// What the last position means.
    pub on_board: Option<Outcome>,
    #[serde(skip)]
    play: OnceLock<Play>,
}

impl Summary {
    pub(super) fn new(id: &str, game: &Game, version: Version, stamp: Option<String>) -> Self {
        let (reading, checked) = (game.tagged(), game.state.checked.is_some());
        let typed_result = game.state.tags.known("Result").map(str::to_owned);
        let confirmed = if checked { &reading.tags } else { &game.state.tags };
        let (tags, sheets) = (reading.game().tags.without_unknown(), game.state.sheets.iter());
        Self {
            sheet_result: typed_result
                .clone()
                .or(Some(game.reading.result.clone()).filter(|result| result != "*")),
            typed_result,
            on_board: reading.on_board(),
            play: OnceLock::new(),
            id: id.to_owned(),
            version,
            stamp,
            touched: game.touched,
            arranged: game.arranged,
            checked,
            sheets: sheets.map(|pages| pages.iter().map(PageId::original).collect()).collect(),
            words: search::words(&tags),
            tags,
            confirmed: PLAYERS.iter().filter_map(|side| confirmed.known(side)).map(str::to_owned).collect(),
            plies: reading.moves.len() + reading.earlier.iter().map(|leg| leg.moves.len()).sum::<usize>(),
            legs: 1 + reading.earlier.len(),
            doubts: if checked { 0 } else { reading.doubts() },
            warnings: if checked { Vec::from_iter(reading.contradiction()) } else { game.warnings() },
            pgn: if reading.moves.is_empty() && reading.earlier.is_empty() {
                String::new()
            } else {
                reading.pgn()
            },
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = &PageId> {
        self.sheets.iter().flatten()
    }

    /// Only the games of a round need it, so it is fetched when first asked for.
    pub fn play(&self, workspace: &Workspace) -> Result<&Play> {
        if let Some(known) = self.play.get() {
            return Ok(known);
        }
        let reading = workspace.game(&self.id)?.0.tagged();
        Ok(self.play.get_or_init(|| (reading.game().items, opening::of(reading.positions()))))
    }

    /// How much it needs a person.
    pub fn urgency(&self) -> usize {
        match self.checked {
            true => 0,
            false => 1 + self.doubts + 3 * self.warnings.len() + 1000 * usize::from(self.plies == 0),
        }
    }
}
