//! The players that a workspace knows: those of its lists, and those whom a person has confirmed.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::{Catalog, Key, Kind, Workspace, json};
use crate::collate::Group;
use crate::error::Result;
use crate::game::Game;
use crate::header::players::Players;
use crate::header::{self, Calendar, Field, Header, PLAYERS};
use crate::models::fingerprint;

fn confirmed(catalog: &Catalog) -> Players {
    let names = catalog.games().into_iter().flat_map(|game| &game.confirmed);
    Players::of_names(names.map(String::as_str).collect::<HashSet<_>>())
}

impl Workspace {
    /// Stores a list beside the pairings, and names it.
    pub fn put_players(&self, players: &Players) -> Result<String> {
        let bytes = json(players)?;
        let name = format!("players-{}", fingerprint(&bytes));
        self.store.put(&Key::new(Kind::Pairings, &name)?, Some(&bytes), None).map(|()| name)
    }

    /// Gives a game's doubtful names their confirmed spelling, and tells whether that has changed anything.
    pub fn recognise(&self, game: &mut Game, catalog: &Catalog) -> bool {
        let mut doubts = game.tagged().header;
        doubts.retain(|field| field.doubtful && PLAYERS.contains(&field.tag.as_str()));
        if doubts.is_empty() {
            return false;
        }
        let pages = game.state.sheets.iter().flatten().filter_map(|page| self.page(page).ok());
        let headers = Vec::from_iter(pages.map(|page| Header::read(&page.scan, self.models)));
        let mut found = header::informed(
            &Vec::from_iter(&headers),
            &[&confirmed(catalog)],
            &Calendar::default(),
            &self.models.spelling,
        );
        found.retain(|new| doubts.iter().any(|old| old.tag == new.tag && old.confidence < new.confidence));
        game.assigned.fields.retain(|old| found.iter().all(|new| !old.tag.starts_with(&new.tag)));
        game.assigned.fields.extend_from_slice(&found);
        !found.is_empty()
    }
}

/// What the known players and the dates of all the sheets make of each group's headers.
pub fn informed(workspace: &Workspace, catalog: &Catalog, groups: &[Group]) -> Result<Vec<Vec<Field>>> {
    let list_of = |group: &Group| {
        group.sheets.iter().flatten().find_map(|page| catalog.input_of(&page.id)?.settings.players.as_ref())
    };
    let mut lists: HashMap<&String, Players> = HashMap::new();
    for name in groups.iter().filter_map(list_of) {
        if !lists.contains_key(name) {
            lists.insert(name, workspace.get_sound(&Key::new(Kind::Pairings, name)?)?.unwrap_or_default());
        }
    }
    let pages = groups.iter().flat_map(|group| group.sheets.iter().flatten());
    let (calendar, confirmed) = (Calendar::of(pages.map(|page| page.header.days())), confirmed(catalog));
    let fields = |group: &Group| {
        let headers = Vec::from_iter(group.sheets.iter().flatten().map(|page| &page.header));
        let own = list_of(group).and_then(|name| lists.get(name));
        header::informed(
            &headers,
            &Vec::from_iter(own.into_iter().chain([&confirmed])),
            &calendar,
            &workspace.models.spelling,
        )
    };
    Ok(groups.par_iter().map(fields).collect())
}
