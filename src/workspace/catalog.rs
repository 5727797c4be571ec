//! What all of a workspace's games amount to, kept current without reading each one again.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::order::{Listing, Order};
use super::report::{self, Totals};
use super::{
    Board, Cursor, INPUTS, Input, Key, Kind, Lock, PGN, REMOVED, ROUND, Round, Summary, Workspace, boards,
    cache,
};
use crate::error::{Error, ErrorKind, Result};
use crate::game::PageId;
use crate::limits;
use crate::warning::{Warning, WarningKind};

/// A clone is cheap, and stays as it is while the original goes on.
#[derive(Clone)]
pub struct Catalog {
    workspace: Workspace,
    state: Known,
    /// Grows whenever anything has changed.
    pub changes: u64,
}

#[derive(Clone, Default)]
struct Known {
    inputs: Arc<Vec<Input>>,
    /// For each content, the first input that has it.
    places: Arc<HashMap<String, usize>>,
    games: Vec<Arc<Summary>>,
    by_id: Arc<HashMap<String, usize>>,
    order: OnceLock<Arc<Order>>,
    listing: OnceLock<Arc<Listing>>,
    /// Games that the system would not give us. They may be sound, so they are left where they are.
    unreadable: HashMap<String, Error>,
    /// How far the changes to the top files and to the games are taken in.
    cursors: [Cursor; 2],
    /// How many rows the cache lacks.
    uncached: usize,
    round: Round,
    removed: BTreeSet<PageId>,
}

impl Known {
    fn set(&mut self, id: &str, row: Option<Summary>) {
        let at = self.by_id.get(id).copied();
        let before = (std::mem::take(&mut self.order), std::mem::take(&mut self.listing));
        match (at, row) {
            (Some(at), Some(row)) => {
                // A game that counts goes on counting when a person first touches it.
                let old = &self.games[at];
                let counts = || before.0.get().is_some_and(|order| order.games.contains(&at));
                if (&old.sheets, old.arranged) == (&row.sheets, row.arranged)
                    && (old.touched == row.touched || (row.touched && counts()))
                {
                    (self.order, self.listing) = before;
                }
                self.games[at] = Arc::new(row);
            }
            (None, Some(row)) => {
                Arc::make_mut(&mut self.by_id).insert(id.to_owned(), self.games.len());
                self.games.push(Arc::new(row));
            }
            (Some(at), None) => {
                let by_id = Arc::make_mut(&mut self.by_id);
                self.games.swap_remove(at);
                by_id.remove(id);
                by_id.extend(self.games.get(at).map(|moved| (moved.id.clone(), at)));
            }
            (None, None) => {}
        }
    }
}

impl Catalog {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let mut catalog = Self { workspace: workspace.clone(), state: Known::default(), changes: 0 };
        let (mut cached, top) = rayon::join(|| cache::load(workspace), || catalog.take_top());
        top?;
        catalog.take_games(&mut cached)?;
        catalog.keep();
        Ok(catalog)
    }

    /// Takes in what any process has changed.
    pub fn refresh(&mut self) -> Result<()> {
        self.take_top()?;
        self.take_games(&mut HashMap::new())
    }

    fn take_top(&mut self) -> Result<()> {
        let (workspace, state) = (&self.workspace, &mut self.state);
        let (top, after) = workspace.store.changes(Kind::Top, state.cursors[0])?;
        let [inputs, removed, round] = [INPUTS[0], REMOVED, ROUND].map(|name| top.contains(&Key::top(name)));
        if inputs || state.cursors[0] == Cursor::default() {
            state.inputs = workspace.inputs()?.into();
            let inputs = state.inputs.iter().enumerate().rev();
            state.places = Arc::new(inputs.map(|(place, input)| (input.content.clone(), place)).collect());
        }
        if removed {
            state.removed = workspace.removed()?;
        }
        if round {
            state.round = workspace.round()?;
        }
        if inputs {
            state.order.take();
        }
        if inputs || removed || round {
            state.listing.take();
            self.changes += 1;
        }
        state.cursors[0] = after;
        Ok(())
    }

    fn take_games(&mut self, cached: &mut HashMap<String, Summary>) -> Result<()> {
        let (workspace, state) = (&self.workspace, &mut self.state);
        let (changed, after) = workspace.store.changes(Kind::Game, state.cursors[1])?;
        let mut unknown = Vec::new();
        for key in &changed {
            let stamp = workspace.store.stamp(key);
            state.unreadable.remove(key.name());
            match cached.remove(key.name()).filter(|row| stamp.is_some() && row.stamp == stamp) {
                Some(row) => state.set(key.name(), Some(row)),
                None => unknown.push((key.name(), stamp)),
            }
        }
        state.uncached += unknown.len();
        let summary = |(id, stamp)| {
            let found = workspace.find_game(id);
            (id, found.map(|found| found.map(|(game, version)| Summary::new(id, &game, version, stamp))))
        };
        for (id, found) in unknown.into_par_iter().map(summary).collect::<Vec<_>>() {
            let fault = found.as_ref().err();
            let fault =
                fault.filter(|error| error.kind() != ErrorKind::DamagedStore || workspace.is_read_only);
            state.unreadable.extend(fault.map(|error| (id.to_owned(), error.clone())));
            state.set(id, found.ok().flatten());
        }
        self.changes += changed.len() as u64;
        state.cursors[1] = after;
        Ok(())
    }

    /// Whether writing all its games takes too long to wait for at each change.
    pub fn is_large(&self) -> bool {
        self.state.games.len() > limits::PROMPT_GAMES && self.listing().games.len() > limits::PROMPT_GAMES
    }

    /// Renews the cache, if that saves the next opening much time.
    pub fn keep(&mut self) {
        if self.state.uncached > limits::PROMPT_GAMES && !self.workspace.is_read_only {
            cache::save(&self.workspace, &Vec::from_iter(self.stored()));
            self.state.uncached = 0;
        }
    }

    /// Whether a new game may not have this name.
    pub fn is_unreadable(&self, id: &str) -> bool {
        self.state.unreadable.contains_key(id)
    }

    /// Names each file that is not used.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        let unreadable =
            self.state.unreadable.values().map(|error| WarningKind::Workspace.says(error.to_string()));
        Ok(self.workspace.set_aside()?.into_iter().chain(unreadable).collect())
    }

    pub fn round(&self) -> &Round {
        &self.state.round
    }

    pub fn boards(&self) -> Vec<Board> {
        boards::all(self)
    }

    pub fn removed(&self) -> &BTreeSet<PageId> {
        &self.state.removed
    }

    pub fn inputs(&self) -> &[Input] {
        &self.state.inputs
    }

    pub(super) fn place_of(&self, page: &PageId) -> Option<usize> {
        self.state.places.get(&page.content).copied()
    }

    pub fn input_of(&self, page: &PageId) -> Option<&Input> {
        self.place_of(page).map(|place| &self.state.inputs[place])
    }

    /// A page as people know it: its file, and its number if the file has several.
    pub fn name_of(&self, page: &PageId) -> String {
        let Some(input) = self.input_of(page) else { return "a file that has changed".to_owned() };
        let number = (input.file_pages() > 1).then(|| format!(", page {}", page.index + 1));
        let part =
            input.parts.iter().any(|own| own.0 == page.index).then(|| format!(", sheet {}", page.part + 1));
        [Some(input.name()), number, part].into_iter().flatten().collect()
    }

    /// Any stored game, even one that was joined to another.
    pub fn stored(&self) -> impl Iterator<Item = &Summary> {
        self.state.games.iter().map(|game| &**game)
    }

    pub fn get(&self, id: &str) -> Option<&Summary> {
        self.state.by_id.get(id).map(|&at| &*self.state.games[at])
    }

    pub(super) fn order(&self) -> &Order {
        self.state.order.get_or_init(|| Arc::new(Order::of(&self.state.games, self)))
    }

    pub(super) fn listing(&self) -> &Listing {
        self.state.listing.get_or_init(|| Arc::new(self.order().listing(self)))
    }

    pub fn is_listed(&self, id: &str) -> bool {
        self.state.by_id.get(id).is_some_and(|at| self.listing().games.contains(at))
    }

    /// The games that count, in the order of their first pages among the inputs.
    pub fn games(&self) -> Vec<&Summary> {
        self.listing().games.iter().map(|&at| &*self.state.games[at]).collect()
    }

    /// Those, and the ones that a person has removed.
    pub fn with_removed(&self) -> Vec<&Summary> {
        self.order().games.iter().map(|&at| &*self.state.games[at]).collect()
    }

    /// The pages that are in no game that counts, each by its file and its place there.
    pub fn leftovers(&self) -> impl Iterator<Item = (&Input, usize)> {
        self.listing().leftovers.iter().map(|&(place, index)| (&self.state.inputs[place], index))
    }

    /// The pages that are in no game, not removed, and not skipped with a cause.
    pub fn unread(&self) -> impl Iterator<Item = PageId> {
        let pages = self.leftovers().filter(|(input, index)| input.pages[*index].is_none());
        pages.map(|(input, index)| input.page_id(index)).filter(|page| !self.removed().contains(page))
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

    /// Writes `games.pgn` and the files of the round.
    pub fn write_pgn(&self) -> Result<()> {
        boards::write(&self.workspace, self)?;
        self.workspace.store.put(&Key::top(PGN), Some(self.pgn().as_bytes()), None)
    }

    /// Writes those and `report.csv`.
    pub fn write_all(&self) -> Result<Totals> {
        self.write_pgn()?;
        Ok(Totals { boards: self.boards(), ..report::write(&self.workspace, self)? })
    }

    /// Brings them all up to date.
    pub fn publish(&mut self, _: &Lock) -> Result<Totals> {
        self.refresh()?;
        self.keep();
        self.write_all()
    }
}
