//! What all of a workspace's games amount to, kept current without reading each one again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::report::{self, Totals};
use super::{
    Board, Cursor, INPUTS, Input, Key, Kind, Lock, PGN, REMOVED, ROUND, Round, Version, Workspace, boards,
};
use crate::chess::{Outcome, Tags, opening};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, PageId};
use crate::header::PLAYERS;
use crate::notation::pgn::Item;
use crate::warning::{Warning, WarningKind};

/// A game's row.
pub struct Summary {
    pub id: String,
    pub version: Version,
    pub touched: bool,
    pub arranged: u64,
    pub checked: bool,
    pub sheets: Vec<Vec<PageId>>,
    pub tags: Tags,
    /// The players whom a person has typed or checked.
    pub confirmed: Vec<String>,
    pub plies: usize,
    pub doubts: usize,
    pub warnings: Vec<Warning>,
    /// Empty for a game with no moves.
    pub pgn: String,
    /// The result that a person has given, and that or else the sheet's own.
    pub typed_result: Option<String>,
    pub sheet_result: Option<String>,
    /// What the last position means.
    pub on_board: Option<Outcome>,
    /// The moves, and the opening's code and name. They are kept only if there is a round to publish.
    pub items: Vec<Item>,
    pub opening: Option<[&'static str; 2]>,
}

impl Summary {
    fn new(id: &str, game: &Game, version: Version, has_round: bool) -> Self {
        let (reading, checked) = (game.tagged(), game.state.checked.is_some());
        let typed_result = game.state.tags.known("Result").map(str::to_owned);
        let confirmed = if checked { &reading.tags } else { &game.state.tags };
        Self {
            sheet_result: typed_result
                .clone()
                .or(Some(game.reading.result.clone()).filter(|result| result != "*")),
            typed_result,
            on_board: reading.on_board(),
            items: if has_round { reading.game().items } else { Vec::new() },
            opening: has_round.then(|| opening::of(reading.positions())).flatten(),
            id: id.to_owned(),
            version,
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
            confirmed: PLAYERS.iter().filter_map(|side| confirmed.known(side)).map(str::to_owned).collect(),
            plies: reading.moves.len(),
            doubts: if checked { 0 } else { reading.doubts() },
            warnings: if checked { Vec::from_iter(reading.contradiction()) } else { game.warnings() },
            pgn: if reading.moves.is_empty() { String::new() } else { reading.pgn() },
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = &PageId> {
        self.sheets.iter().flatten()
    }
}

pub struct Catalog {
    workspace: Workspace,
    inputs: Vec<Input>,
    /// For each content, the first input that has it.
    places: HashMap<String, usize>,
    games: HashMap<String, Summary>,
    /// Games that the system would not give us. They may be sound, so they are left where they are.
    unreadable: HashMap<String, Error>,
    /// How far the changes to the top files and to the games are taken in.
    cursors: [Cursor; 2],
    round: Round,
    removed: BTreeSet<PageId>,
    /// Grows whenever anything has changed.
    pub changes: u64,
}

impl Catalog {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let (inputs, places, games, unreadable, cursors, round, removed, changes) = Default::default();
        let mut catalog = Self {
            workspace: workspace.clone(),
            inputs,
            places,
            games,
            unreadable,
            cursors,
            round,
            removed,
            changes,
        };
        catalog.refresh().map(|()| catalog)
    }

    /// Takes in what any process has changed.
    pub fn refresh(&mut self) -> Result<()> {
        let (top, after_top) = self.workspace.store.changes(Kind::Top, self.cursors[0])?;
        if top.contains(&Key::top(INPUTS[0])) || self.cursors[0] == Cursor::default() {
            self.inputs = self.workspace.inputs()?;
            let inputs = self.inputs.iter().enumerate().rev();
            self.places = inputs.map(|(place, input)| (input.content.clone(), place)).collect();
        }
        if top.contains(&Key::top(REMOVED)) {
            self.removed = self.workspace.removed()?;
        }
        if top.contains(&Key::top(ROUND)) {
            // The summaries that were made with no round lack their moves.
            self.cursors[1] = if self.round.rows.is_empty() { Cursor::default() } else { self.cursors[1] };
            self.round = self.workspace.round()?;
        }
        let (changed, after_games) = self.workspace.store.changes(Kind::Game, self.cursors[1])?;
        let summary = |key: &Key| {
            let found = self.workspace.find_game(key.name())?;
            Ok(found
                .map(|(game, version)| Summary::new(key.name(), &game, version, !self.round.rows.is_empty())))
        };
        for (key, found) in changed.iter().zip(changed.par_iter().map(summary).collect::<Vec<Result<_>>>()) {
            self.games.remove(key.name());
            self.unreadable.remove(key.name());
            match found {
                Ok(found) => self.games.extend(found.map(|summary| (summary.id.clone(), summary))),
                Err(error) if error.kind() == ErrorKind::DamagedStore && !self.workspace.is_read_only => {}
                Err(error) => drop(self.unreadable.insert(key.name().to_owned(), error)),
            }
        }
        self.changes += (top.len() + changed.len()) as u64;
        self.cursors = [after_top, after_games];
        Ok(())
    }

    /// Whether a new game may not have this name.
    pub fn is_unreadable(&self, id: &str) -> bool {
        self.unreadable.contains_key(id)
    }

    /// Names each file that is not used.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        let unreadable = self.unreadable.values().map(|error| WarningKind::Workspace.says(error.to_string()));
        Ok(self.workspace.set_aside()?.into_iter().chain(unreadable).collect())
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn boards(&self) -> Vec<Board> {
        boards::all(self)
    }

    pub fn removed(&self) -> &BTreeSet<PageId> {
        &self.removed
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn input_of(&self, page: &PageId) -> Option<&Input> {
        self.places.get(&page.content).map(|&place| &self.inputs[place])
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
        self.games.values()
    }

    pub fn get(&self, id: &str) -> Option<&Summary> {
        self.games.get(id)
    }

    /// The games that count, in the order of their first pages among the inputs.
    pub fn games(&self) -> Vec<&Summary> {
        let mut games = self.with_removed();
        games.retain(|game| game.pages().all(|page| !self.removed.contains(page)));
        games
    }

    /// Those, and the ones that a person has removed.
    ///
    /// A page is in one game only. A game that another has taken in is kept in the store, with its
    /// history, so a join is a single write and can be undone.
    pub fn with_removed(&self) -> Vec<&Summary> {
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

    /// Ties all corrections to their cells, which must be done before the pages are read again.
    pub fn tie_corrections(&mut self) -> Result<()> {
        let lock = self.workspace.store.lock()?;
        self.refresh()?;
        for row in self.stored().filter(|row| row.touched) {
            let (mut game, version) = self.workspace.game(&row.id)?;
            let before = game.state.clone();
            // A game whose page is lost has nothing to be tied to.
            if game.tie(self.workspace.context()).is_ok() && game.state != before {
                self.workspace.put_game(&row.id, Some(&game), &version, &lock)?;
            }
        }
        Ok(())
    }

    pub fn pgn(&self) -> String {
        self.games().iter().map(|game| game.pgn.as_str()).collect()
    }

    /// Brings `games.pgn` and the files of the round up to date.
    pub fn write_pgn(&mut self, _: &Lock) -> Result<()> {
        self.refresh()?;
        boards::write(&self.workspace, self)?;
        self.workspace.store.put(&Key::top(PGN), Some(self.pgn().as_bytes()), None)
    }

    /// Brings those and `report.csv` up to date.
    pub fn publish(&mut self, lock: &Lock) -> Result<Totals> {
        self.write_pgn(lock)?;
        Ok(Totals { boards: self.boards(), ..report::write(&self.workspace, self)? })
    }
}
