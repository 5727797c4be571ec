//! From the stored pages to the stored games, leaving people's work as it is.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::{Catalog, Event, Input, Listener, Skip, Totals, Version, Workspace, players};
use crate::chess::{Start, Tags};
use crate::collate::{Collated, Content, Group, Grouping, PageSummary, Placement, collate};
use crate::error::{ErrorKind, Result, guarded};
use crate::game::{Assigned, Game, PageId, State};
use crate::header::Names;
use crate::header::pairings::matching;
use crate::scan;
use crate::warning::WarningKind;

/// Each page of the inputs once, with its file's place among them.
fn placements(inputs: &[Input]) -> Vec<(usize, PageId, Placement)> {
    let (mut seen, mut turns, mut pages) = (HashSet::new(), HashMap::<Grouping, usize>::new(), Vec::new());
    for (file, input) in inputs.iter().enumerate() {
        // Every Nth page is counted as it lay in the scanner, so a duplicate or a bad file has a turn too.
        let (turn, name) = (turns.entry(input.settings.grouping).or_default(), input.name());
        let is_new = seen.insert(&input.content);
        let mut ids = Vec::from_iter(input.page_ids().filter(|_| is_new));
        ids.sort();
        for (place, id) in ids.into_iter().enumerate() {
            let key = match input.settings.grouping {
                Grouping::Auto => None,
                Grouping::File => Some(format!("file {file}")),
                Grouping::Folder => {
                    Some(format!("folder {}", name.rsplit_once('/').map_or("", |parts| parts.0)))
                }
                Grouping::Pages(count) => Some(format!("{count} pages {}", (*turn + place) / count.max(1))),
            };
            pages.push((
                file,
                id,
                Placement { place: pages.len(), key, language: input.settings.language.clone(), row: None },
            ));
        }
        *turn += input.pages.len().max(usize::from(matches!(input.skip, Some(Skip::Error(_)))));
    }
    pages
}

/// The pages that have moves, in order.
#[derive(Default)]
struct Pile {
    pages: Vec<PageSummary>,
    /// How many pages older models have read.
    stale: usize,
}

/// Loads the pages, and notes in `inputs` why some give no game.
fn pile(workspace: &Workspace, catalog: &Catalog, inputs: &mut [Input]) -> Pile {
    let in_games: HashSet<&PageId> = catalog.stored().flat_map(|game| game.pages()).collect();
    let load = |(file, id, given): (usize, PageId, Placement)| {
        if catalog.removed().contains(&id) {
            return None;
        }
        // A page that was never stored is left to another shard or run.
        let stored = (workspace.has_page(&id) || in_games.contains(&id)).then(|| workspace.page(&id))?;
        let is_stale = stored.as_ref().is_ok_and(|page| page.scan.reader != workspace.models.scanner_id());
        let page = id.clone();
        let summary = stored.map_err(|error| Skip::Error(error.cause().to_owned())).and_then(|page| {
            let cause = scan::emptiness(&page.scan).unwrap_or_default().to_owned();
            match page.content {
                Content::Moves(_) => {
                    Ok(PageSummary::new(id, page.content, &page.scan, workspace.models, given))
                }
                Content::Blank => Err(Skip::Empty("the page is blank".to_owned())),
                Content::Form => Err(Skip::Empty(cause)),
                Content::Other => Err(Skip::Error(cause)),
            }
        });
        Some((file, page, summary, is_stale))
    };
    let mut pile = Pile::default();
    for (file, page, summary, is_stale) in
        placements(inputs).into_par_iter().filter_map(load).collect::<Vec<_>>()
    {
        inputs[file].set_skip(&page, summary.as_ref().err().cloned());
        pile.pages.extend(summary);
        pile.stale += usize::from(is_stale);
    }
    pile
}

/// Gives each page the row that its own header shows, which helps to find its copy.
fn find_rows(workspace: &Workspace, catalog: &Catalog, pages: &mut [PageSummary]) -> Result<()> {
    let mut by_pairings: BTreeMap<&String, Vec<&mut PageSummary>> = BTreeMap::new();
    for page in pages {
        if let Some(name) = catalog.input_of(&page.id).and_then(|input| input.settings.pairings.as_ref()) {
            by_pairings.entry(name).or_default().push(page);
        }
    }
    for (name, pages) in by_pairings {
        let names: Vec<&Names> = pages.iter().map(|page| &page.names).collect();
        let rows = matching::sure_rows(&names, &workspace.pairings(name)?.unwrap_or_default());
        pages
            .into_iter()
            .zip(rows)
            .for_each(|(page, row)| page.given.row = row.map(|row| (name.clone(), row)));
    }
    Ok(())
}

/// The games that are not sorted anew.
struct Kept {
    /// Those that people have worked on.
    groups: Vec<Group>,
    /// Those with a page that cannot be had, which stay exactly as they are.
    frozen: Vec<String>,
}

/// Takes the pages of such games out of `pages`.
fn kept(workspace: &Workspace, catalog: &Catalog, pages: &mut Vec<PageSummary>) -> Result<Kept> {
    let known: HashMap<&PageId, &Placement> = pages.iter().map(|page| (&page.id, &page.given)).collect();
    let summary = |id: &PageId| {
        let (page, given) = (workspace.page(id)?, known.get(&id.original()).copied().cloned());
        Ok(PageSummary::new(
            id.clone(),
            page.content,
            &page.scan,
            workspace.models,
            given.unwrap_or_default(),
        ))
    };
    let (mut kept, mut taken) = (Kept { groups: Vec::new(), frozen: Vec::new() }, HashSet::new());
    let games = catalog.games().into_iter();
    for row in games.filter(|game| game.touched || !game.pages().all(|page| workspace.has_page(page))) {
        let (game, _) = workspace.game(&row.id)?;
        taken.extend(game.state.pages());
        match game.state.sheets.iter().map(|pages| pages.iter().map(summary).collect()).collect::<Result<_>>()
        {
            Ok(sheets) => kept.groups.push(Group {
                sheets,
                kept: Some(row.id.clone()),
                is_closed: game.arranged > 0,
                is_checked: row.checked,
                warnings: game.assigned.warnings,
            }),
            Err(_) => kept.frozen.push(row.id.clone()),
        }
    }
    pages.retain(|page| !taken.contains(&page.id));
    Ok(kept)
}

/// What the options of some pages' files give their game. A file's own tags overrule `--tag`.
pub fn assigned<'a>(catalog: &Catalog, pages: impl Iterator<Item = &'a PageId>) -> Assigned {
    let settings: Vec<_> =
        pages.filter_map(|page| catalog.input_of(page)).map(|input| &input.settings).collect();
    let shared = settings.iter().rev().map(|settings| &settings.shared_tags);
    let tags = Tags::layered(shared.chain(settings.iter().rev().map(|settings| &settings.own_tags)));
    let start = Start::of_tags(&tags);
    Assigned {
        language: settings.iter().find_map(|settings| settings.language.clone()),
        notation: settings.iter().find_map(|settings| settings.notation),
        warnings: Vec::from_iter(
            start.as_ref().err().map(|error| WarningKind::Workspace.says(error.to_string())),
        ),
        start: start.ok().flatten().unwrap_or_default(),
        tags,
        pairings: settings.iter().find_map(|settings| settings.pairings.clone()),
        no_names: settings.iter().any(|settings| settings.no_names),
        ..Assigned::default()
    }
}

/// Each group's language and tags, which overrule those of its row in the pairings.
fn describe(workspace: &Workspace, catalog: &Catalog, groups: &[Group]) -> Result<Vec<Assigned>> {
    let mut all = Vec::new();
    let mut by_pairings: BTreeMap<String, Vec<(usize, Vec<Names>)>> = BTreeMap::new();
    for (place, group) in groups.iter().enumerate() {
        let pages = || group.sheets.iter().flatten();
        let mut own = assigned(catalog, pages().map(|page| &page.id));
        own.warnings.extend(group.warnings.iter().filter(|it| it.kind != WarningKind::Workspace).cloned());
        if let Some(name) =
            own.pairings.clone().filter(|_| group.kept.is_some() || pages().any(PageSummary::may_open))
        {
            let person = group
                .kept
                .as_ref()
                .map(|id| workspace.game(id))
                .transpose()?
                .map(|(game, _)| game.state.tags);
            let names = |tags: &Tags| Some(format!("{} {}", tags.known("White")?, tags.known("Black")?));
            let words = match person.as_ref().and_then(names).or_else(|| names(&own.tags)) {
                Some(names) => vec![Names::typed(&names)],
                None => pages().map(|page| page.names.clone()).collect(),
            };
            by_pairings.entry(name).or_default().push((place, words));
        }
        all.push(own);
    }
    for (name, games) in by_pairings {
        let (places, headers): (Vec<_>, Vec<_>) = games.into_iter().unzip();
        let Some(rows) = workspace.pairings(&name)? else {
            // The pairings are lost, so each game keeps the players that it has.
            for place in places {
                let id =
                    groups[place].kept.clone().unwrap_or_else(|| Game::name(&groups[place].ids(), |_| false));
                let before = workspace.find_game(&id)?.map(|(game, _)| game.assigned.tags);
                all[place].tags = Tags::layered(before.iter().chain([&all[place].tags]));
            }
            continue;
        };
        for (place, matched) in places.into_iter().zip(matching::assign(&headers, &rows)) {
            all[place].tags =
                Tags::layered(matched.row.map(|row| &rows[row]).into_iter().chain([&all[place].tags]));
            all[place].start = Start::of_tags(&all[place].tags).ok().flatten().unwrap_or_default();
            all[place].rows = matched.offers;
            // The warning of an earlier run comes back with a game that is kept.
            all[place].warnings.retain(|warning| warning.kind != WarningKind::Pairing);
            let text = "the sheet names the pairing's Black first; check who had White";
            all[place].warnings.extend(matched.is_swapped.then(|| WarningKind::Pairing.says(text)));
        }
    }
    Ok(all)
}

/// Stores a group as a game. It is a conflict if a person got there first.
fn settle(
    workspace: &Workspace,
    catalog: &Catalog,
    id: &str,
    group: &Group,
    mut assigned: Assigned,
) -> Result<()> {
    let (sheets, context) = (group.ids(), workspace.context());
    let planned = catalog.get(id).map_or_else(Version::default, |row| row.version.clone());
    let mut game = workspace.find_game(id)?.map_or_else(|| Game::new(State::default()), |(game, _)| game);
    if game.state.checked.is_some() {
        assigned.fields = game.assigned.fields.clone();
    }
    if game.state.sheets == sheets && game.assigned == assigned && !game.is_stale(context)? {
        return Ok(());
    }
    if let Err(error) = guarded(|| game.refresh(sheets, assigned, context)) {
        game.warnings = vec![WarningKind::NoGame.says(error.to_string())];
    }
    game.revision += 1;
    workspace.put_game(id, Some(&game), &planned, &workspace.store.lock()?)
}

fn attempt(
    workspace: &Workspace,
    catalog: &mut Catalog,
    inputs: &mut [Input],
    tell: Listener,
) -> Result<Totals> {
    catalog.refresh()?;
    let Pile { mut pages, stale } = pile(workspace, catalog, inputs);
    workspace.put_inputs(inputs)?;
    catalog.refresh()?;
    find_rows(workspace, catalog, &mut pages)?;
    let Kept { groups, frozen } = kept(workspace, catalog, &mut pages)?;
    let Collated { groups, repeats } =
        collate(groups, pages, &|id| Ok(workspace.game(id)?.0), workspace.context())?;
    for [repeat, first] in &repeats {
        if let Some(input) = inputs.iter_mut().find(|input| input.content == repeat.content) {
            input.set_skip(
                repeat,
                Some(Skip::Duplicate(format!("a second scan of {}", catalog.name_of(first)))),
            );
        }
    }
    if !repeats.is_empty() {
        workspace.put_inputs(inputs)?;
    }
    let mut assigned = describe(workspace, catalog, &groups)?;
    let fields = players::informed(workspace, catalog, &groups)?;
    assigned.iter_mut().zip(fields).for_each(|(assigned, fields)| assigned.fields = fields);
    let is_taken = |id: &str| catalog.get(id).is_some_and(|game| game.touched) || catalog.is_unreadable(id);
    let name = |group: &Group| group.kept.clone().unwrap_or_else(|| Game::name(&group.ids(), is_taken));
    let ids: Vec<String> = groups.iter().map(name).collect();
    tell(Event::Stage("decoding games", groups.len()));
    let work = ids.par_iter().zip(&groups).zip(assigned).with_max_len(1);
    work.try_for_each(|((id, group), assigned)| {
        settle(workspace, catalog, id, group, assigned).map(|()| tell(Event::Step))
    })?;

    let (lock, planned) = (workspace.store.lock()?, ids.iter().chain(&frozen).collect::<HashSet<_>>());
    for old in catalog.stored().filter(|game| !game.touched && !planned.contains(&game.id)) {
        workspace.put_game(&old.id, None, &old.version, &lock)?;
    }
    Ok(Totals { stale, ..catalog.publish(&lock)? })
}

/// Sorts all pages into games, and writes `games.pgn` and the report.
pub fn assemble(workspace: &Workspace, mut inputs: Vec<Input>, tell: Listener) -> Result<Totals> {
    let mut catalog = Catalog::new(workspace)?;
    inputs.iter_mut().for_each(|input| input.find_parts(|page| workspace.has_page(page)));
    loop {
        match attempt(workspace, &mut catalog, &mut inputs, tell) {
            // A person has changed a game meanwhile, so the plan no longer holds.
            Err(error) if error.kind() == ErrorKind::Conflict => {}
            done => {
                catalog.warnings()?.into_iter().for_each(|warning| tell(Event::Warning(warning)));
                return done;
            }
        }
    }
}
