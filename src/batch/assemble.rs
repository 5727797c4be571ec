//! From the stored pages to the stored games, leaving people's work as it is.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::group::{Group, Leaf, group};
use super::{Event, Listener};
use crate::error::{Error, Result, guarded};
use crate::game::tags::Tags;
use crate::pairings::{Header, matching};
use crate::workspace::{
    Content, Found, Game, Grouping, Index, Input, PageId, Shelf, Skip, Totals, Workspace,
};

/// The pages that have moves, in order, and why each of the others has none.
struct Pile<'a> {
    leaves: Vec<Leaf<'a>>,
    skips: Vec<((usize, usize), Option<Skip>)>,
}

fn pile<'a>(workspace: &Workspace, inputs: &'a [Input]) -> Result<Pile<'a>> {
    let (mut seen, mut turns, mut pages) = (HashSet::new(), HashMap::<Grouping, usize>::new(), Vec::new());
    for (file, input) in inputs.iter().enumerate() {
        // Every Nth page is counted as it lay in the scanner, so a duplicate or a bad file has a turn too.
        let turn = turns.entry(input.settings.grouping).or_default();
        if seen.insert(&input.content) {
            pages.extend(input.page_ids().map(|id| (file, *turn + id.index, id)));
        }
        *turn += input.pages.len().max(usize::from(matches!(input.skip, Some(Skip::Error(_)))));
    }
    let load = |(place, (file, turn, id)): (usize, (usize, usize, PageId))| {
        let at = (file, id.index);
        if !workspace.has(Shelf::Pages, &id.to_string()) {
            return Ok((None, (at, inputs[file].pages[id.index].clone())));
        }
        let page = workspace.page(&id)?;
        let cause = page.record.emptiness().unwrap_or_default().to_owned();
        Ok(match page.content {
            Content::Moves(_) => (Some(Leaf::new(id, &page, Some(&inputs[file]), (place, turn))), (at, None)),
            Content::Blank => (None, (at, Some(Skip::Empty("the page is blank".to_owned())))),
            Content::Form => (None, (at, Some(Skip::Empty(cause)))),
            Content::Other => (None, (at, Some(Skip::Error(cause)))),
        })
    };
    let (leaves, skips): (Vec<_>, _) = pages.into_par_iter().enumerate().map(load).collect::<Result<_>>()?;
    Ok(Pile { leaves: leaves.into_iter().flatten().collect(), skips })
}

/// Takes the pages of the games that people have worked on out of `leaves`.
fn kept<'a>(workspace: &Workspace, index: &Index, leaves: &mut Vec<Leaf<'a>>) -> Result<Vec<Group<'a>>> {
    let known: HashMap<&PageId, &Leaf> = leaves.iter().map(|leaf| (&leaf.id, leaf)).collect();
    let leaf = |id: &PageId| {
        let (input, places) =
            known.get(&id.original()).map_or((None, (0, 0)), |leaf| (leaf.input, (leaf.place, leaf.turn)));
        Ok(Leaf::new(id.clone(), &workspace.page(id)?, input, places))
    };
    let (mut groups, mut taken) = (Vec::new(), HashSet::new());
    for summary in index.games().into_iter().filter(|game| game.touched) {
        let game = workspace.game(&summary.id)?;
        taken.extend(game.state.pages());
        let sheets =
            game.state.sheets.iter().map(|pages| pages.iter().map(leaf).collect()).collect::<Result<_>>()?;
        let (kept, warnings) = (Some(summary.id.clone()), game.found.warnings);
        groups.push(Group { sheets, kept, is_closed: game.arranged > 0, warnings });
    }
    leaves.retain(|leaf| !taken.contains(&leaf.id));
    Ok(groups)
}

/// Each group's language and tags. A file's own tags overrule `--tag`, and that the pairings.
fn describe(workspace: &Workspace, index: &Index, groups: &[Group]) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    let mut by_pairings: BTreeMap<String, Vec<(usize, Vec<Header>)>> = BTreeMap::new();
    for (place, group) in groups.iter().enumerate() {
        let leaves = || group.sheets.iter().flatten();
        let settings: Vec<_> =
            leaves().filter_map(|leaf| index.input_of(&leaf.id)).map(|input| &input.settings).collect();
        let shared = settings.iter().rev().map(|settings| &settings.shared_tags);
        let tags = Tags::layered(shared.chain(settings.iter().rev().map(|settings| &settings.own_tags)));
        let pairings = settings.iter().find_map(|settings| settings.pairings.clone());
        let person =
            group.kept.as_ref().map(|id| workspace.game(id)).transpose()?.map(|game| game.state.tags);
        let names = |tags: &Tags| Some(format!("{} {}", tags.known("White")?, tags.known("Black")?));
        let words = match person.as_ref().and_then(names).or_else(|| names(&tags)) {
            Some(names) => vec![Header::typed(&names)],
            None => leaves().map(|leaf| leaf.header.clone()).collect(),
        };
        if let Some(name) = pairings.clone().filter(|_| group.kept.is_some() || leaves().any(Leaf::may_open))
        {
            by_pairings.entry(name).or_default().push((place, words));
        }
        let language = settings.iter().find_map(|settings| settings.language.clone());
        found.push(Found { language, tags, pairings, warnings: group.warnings.clone(), ..Found::default() });
    }
    for (name, games) in by_pairings {
        let rows: Vec<Tags> = workspace.load(Shelf::Pairings, &name)?;
        let (places, headers): (Vec<_>, Vec<_>) = games.into_iter().unzip();
        for (place, matched) in places.into_iter().zip(matching::assign(&headers, &rows)) {
            let tags =
                Tags::layered(matched.row.map(|row| &rows[row]).into_iter().chain([&found[place].tags]));
            found[place] = Found { tags, rows: matched.offers, ..found[place].clone() };
        }
    }
    Ok(found)
}

/// Stores a group as a game. False if a person got there first, so that the plan no longer holds.
fn settle(workspace: &Workspace, index: &Index, id: &str, group: &Group, found: Found) -> Result<bool> {
    let load = || workspace.has(Shelf::Games, id).then(|| workspace.game(id)).transpose();
    let (stored, sheets) = (load()?, group.ids());
    let revision = stored.as_ref().map(|game| game.revision);
    let mut game = stored.unwrap_or_else(|| Game::new(Vec::new()));
    let is_same = game.state.sheets == sheets;
    if is_same && game.found == found {
        return Ok(true);
    } else if revision != index.get(id).map(|planned| planned.revision) {
        return Ok(false);
    }
    let must_read = !is_same || (game.found.language != found.language && !game.state.checked);
    (game.state.sheets, game.found, game.revision) = (sheets, found, game.revision + 1);
    if !is_same {
        // Undoing would lose the new page.
        game.undo.clear();
        game.redo.clear();
    }
    if must_read {
        let (pages, plies) = (game.pages(workspace)?, game.reading.moves.len());
        if game.state.checked {
            game.state.corrections.confirm(&game.reading);
        }
        if let Err(error) = guarded(|| game.read(&pages, false)) {
            game.reading.warnings = vec![error.to_string()];
        }
        game.state.checked &= game.reading.moves.len() == plies;
    }
    let _lock = workspace.lock()?;
    if load()?.map(|game| game.revision) != revision {
        return Ok(false);
    }
    workspace.store(Shelf::Games, id, &game).map(|()| true)
}

pub fn assemble(workspace: &Workspace, mut inputs: Vec<Input>, tell: Listener) -> Result<Totals> {
    let mut index = Index::new(workspace)?;
    loop {
        let known = inputs.clone();
        let Pile { mut leaves, skips } = pile(workspace, &known)?;
        skips.into_iter().for_each(|((file, page), skip)| inputs[file].pages[page] = skip);
        workspace.store_inputs(&inputs)?;
        index.refresh()?;
        let groups = group(workspace, kept(workspace, &index, &mut leaves)?, leaves)?;
        let found = describe(workspace, &index, &groups)?;
        let is_taken = |id: &str| index.get(id).is_some_and(|game| game.touched);
        let name = |group: &Group| group.kept.clone().unwrap_or_else(|| Game::name(&group.ids(), is_taken));
        let ids: Vec<String> = groups.iter().map(name).collect();
        tell(Event::Stage("decoding games", groups.len()));
        let settled = ids.par_iter().zip(&groups).zip(found).with_max_len(1).map(|((id, group), found)| {
            settle(workspace, &index, id, group, found).inspect(|_| tell(Event::Step))
        });
        let mut holds = settled.collect::<Result<Vec<bool>, Error>>()?.into_iter().all(|held| held);

        let (_lock, planned) = (workspace.lock()?, ids.iter().collect::<HashSet<_>>());
        for stale in index.stored().filter(|game| !game.touched && !planned.contains(&game.id)) {
            match workspace.game(&stale.id)?.touched {
                true => holds = false,
                false => workspace.remove(Shelf::Games, &stale.id)?,
            }
        }
        if holds {
            return index.publish();
        }
    }
}
