//! The pairings that a workspace has been given, over all its runs.

use serde::{Deserialize, Serialize};

use super::{Input, Key, ROUND, ROUND_FILES, Workspace, boards};
use crate::chess::Tags;
use crate::error::{Error, Result};
use crate::header::pairings::schedule::{self, Newer};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// In the order of `round.pgn`.
    pub rows: Vec<Tags>,
    /// The name of the pairings that were given last, which new files get.
    pub latest: Option<String>,
    /// `round.pgn` leaves out the moves of games that are not checked.
    pub only_checked: bool,
}

impl Workspace {
    pub fn round(&self) -> Result<Round> {
        Ok(self.get_sound(&Key::top(ROUND))?.unwrap_or_default())
    }

    pub fn change_round(&self, change: impl FnOnce(&mut Round)) -> Result<()> {
        let (_lock, before) = (self.store.lock()?, self.round()?);
        let mut round = before.clone();
        change(&mut round);
        let [pgn, boards] = ROUND_FILES.map(Key::top);
        let is_ours =
            !before.rows.is_empty() || self.store.get(&boards)?.is_some_and(|bytes| boards::is_table(&bytes));
        match [pgn, boards].iter().find(|key| !is_ours && !round.rows.is_empty() && self.store.contains(key))
        {
            Some(key) => Err(Error::at(
                &self.store.home().join(key.path()),
                "would be overwritten; give it another name",
            )),
            None if round == before => Ok(()),
            None => self.put(&Key::top(ROUND), &round),
        }
    }

    /// Takes in new pairings, and names them. Files that had an earlier state of them get these.
    pub fn add_pairings(&self, rows: &[Tags], inputs: &mut [Input]) -> Result<String> {
        let (name, newer) = (self.put_pairings(rows)?, Newer::new(rows));
        self.change_round(|round| {
            (round.rows, round.latest) = (schedule::merged(&round.rows, rows), Some(name.clone()))
        })?;
        let names = std::collections::BTreeSet::from_iter(
            inputs.iter().filter_map(|input| input.settings.pairings.clone()),
        );
        for old in names {
            let before = self.pairings(&old)?.unwrap_or_default();
            if before.iter().any(|row| newer.replaces(row)) {
                let is_void = before.iter().all(|row| newer.replaces(row));
                let now =
                    if is_void { name.clone() } else { self.put_pairings(&schedule::merged(&before, rows))? };
                let own = inputs.iter_mut().filter_map(|input| input.settings.pairings.as_mut());
                own.filter(|own| **own == old).for_each(|own| own.clone_from(&now));
            }
        }
        Ok(name)
    }
}
