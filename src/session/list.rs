//! A part of the list of games or of boards, as the page is sent it. `web/types.d.ts` has the same shapes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::game::PageId;
use crate::notation::Language;
use crate::warning::{Warning, WarningKind};
use crate::workspace::{Board, Catalog, Input, Skip, Summary, Workspace, search};

/// Rows, and pages with no game, that are sent at a time.
const ROWS: usize = 200;
const LEFTOVERS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Query {
    search: String,
    by_board: bool,
    only_unchecked: bool,
    from: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    folder: String,
    changes: u64,
    /// Those from a place on, of all that were found.
    pub rows: Vec<Row>,
    from: usize,
    found: usize,
    /// Of the whole workspace.
    games: usize,
    checked: usize,
    has_boards: bool,
    /// Pages and files that are in no game, and how many there are.
    pub leftovers: Vec<Leftover>,
    left_over: usize,
    pub warnings: Vec<Warning>,
    /// Each one's code and name.
    languages: Vec<[&'static str; 2]>,
}

/// A board with no game has no id.
#[derive(Default, Serialize)]
pub struct Row {
    pub id: String,
    /// Of all its pages.
    names: Vec<String>,
    tags: BTreeMap<String, String>,
    plies: usize,
    doubts: usize,
    warnings: Vec<Warning>,
    checked: bool,
    board: Option<Board>,
}

#[derive(Serialize)]
pub struct Leftover {
    name: String,
    cause: String,
    pub page: Option<PageId>,
    pub removed: bool,
}

/// What became of some files.
#[derive(Serialize)]
pub struct Found {
    games: Vec<String>,
    /// Those of their pages that are in a game.
    pages: Vec<PageId>,
    /// The name of each page that should be taken again, and why.
    faults: Vec<[String; 2]>,
}

fn row(game: &Summary, catalog: &Catalog) -> Row {
    Row {
        id: game.id.clone(),
        names: game.pages().map(|page| catalog.name_of(page)).collect(),
        tags: game.tags.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        plies: game.plies,
        doubts: game.doubts,
        warnings: game.warnings.clone(),
        checked: game.checked,
        board: None,
    }
}

fn board_row(board: Board, catalog: &Catalog) -> Row {
    let game = board.game.as_ref().and_then(|id| catalog.get(id));
    let values = [&board.round, &board.board, &board.white, &board.black, &board.result].map(String::clone);
    let tags =
        ["Round", "Board", "White", "Black", "Result"].map(str::to_owned).into_iter().zip(values).collect();
    Row { tags, board: Some(board), ..game.map(|game| row(game, catalog)).unwrap_or_default() }
}

fn leftover((input, index): (&Input, usize), catalog: &Catalog) -> Leftover {
    let page = input.page_id(index);
    let removed = catalog.removed().contains(&page);
    let cause = match &input.pages[index] {
        _ if removed => "removed",
        Some(Skip::Empty(cause) | Skip::Error(cause) | Skip::Ignored(cause) | Skip::Duplicate(cause)) => {
            cause
        }
        None => "it is in no game yet",
    };
    Leftover { name: catalog.name_of(&page), cause: cause.to_owned(), page: Some(page), removed }
}

/// The first ones, empty pages last, and the number of all.
fn leftovers(catalog: &Catalog) -> (Vec<Leftover>, usize) {
    let refused = Vec::from_iter(catalog.inputs().iter().filter_map(|input| match &input.skip {
        Some(Skip::Error(cause)) if input.pages.is_empty() => Some((input, cause)),
        _ => None,
    }));
    let mut pages = Vec::from_iter(catalog.leftovers());
    pages.sort_by_key(|(input, index)| matches!(input.pages[*index], Some(Skip::Empty(_))));
    let count = refused.len() + pages.len();
    let file = |(input, cause): (&Input, &String)| Leftover {
        name: input.name(),
        cause: cause.clone(),
        page: None,
        removed: false,
    };
    let all = refused.into_iter().map(file).chain(pages.into_iter().map(|page| leftover(page, catalog)));
    (all.take(LEFTOVERS).collect(), count)
}

/// The boards that fit a query, in their order.
fn boards(catalog: &Catalog, query: &Query) -> Vec<Board> {
    let boards = catalog.boards();
    let game = |board: &Board| board.game.as_ref().and_then(|id| catalog.get(id));
    let files = |board| game(board).map(|game| catalog.files_of(game)).unwrap_or_default();
    let texts =
        catalog.round().rows.iter().zip(&boards).map(|(row, board)| (search::words(row), files(board)));
    let texts = Vec::from_iter(texts);
    let all = boards.into_iter().zip(&texts).map(|(board, (words, files))| (board, &**words, &**files));
    let mut found = search::matching(all.collect(), &query.search);
    found.retain(|board| !query.only_unchecked || game(board).is_some_and(|game| !game.checked));
    found
}

/// The games that need a person most come first.
pub fn list(workspace: &Workspace, catalog: &Catalog, query: &Query) -> Result<Listing> {
    let has_boards = !catalog.round().rows.is_empty();
    let (found, rows) = if query.by_board && has_boards {
        let boards = boards(catalog, query);
        (
            boards.len(),
            boards.into_iter().skip(query.from).take(ROWS).map(|it| board_row(it, catalog)).collect(),
        )
    } else {
        let mut games = catalog.find(&query.search);
        games.retain(|game| !(query.only_unchecked && game.checked));
        games.sort_by_cached_key(|game| Reverse(game.urgency()));
        (games.len(), games.into_iter().skip(query.from).take(ROWS).map(|game| row(game, catalog)).collect())
    };
    let (games, (leftovers, left_over)) = (catalog.games(), leftovers(catalog));
    Ok(Listing {
        folder: workspace.store().home().display().to_string(),
        changes: catalog.changes,
        rows,
        from: query.from,
        found,
        games: games.len(),
        checked: games.iter().filter(|game| game.checked).count(),
        has_boards,
        leftovers,
        left_over,
        warnings: catalog.warnings()?,
        languages: Language::all().iter().map(|language| [language.code(), language.name()]).collect(),
    })
}

pub fn found(catalog: &Catalog, contents: &[String]) -> Found {
    let is_new = |page: &&PageId| contents.contains(&page.content);
    let games =
        Vec::from_iter(catalog.games().into_iter().filter(|game| game.pages().any(|page| is_new(&page))));
    let unused = catalog.leftovers().filter(|(input, _)| contents.contains(&input.content));
    // An empty page in a scanner's file is no fault.
    let unused = unused.filter(|(input, index)| {
        input.pages.len() == 1 || matches!(input.pages[*index], Some(Skip::Error(_)))
    });
    let mut faults =
        Vec::from_iter(unused.map(|page| leftover(page, catalog)).map(|page| [page.name, page.cause]));
    for game in &games {
        let name = game.pages().next().map(|page| catalog.name_of(page)).unwrap_or_default();
        let warnings = game.warnings.iter().filter(|warning| warning.kind == WarningKind::Layout);
        faults.extend(warnings.map(|warning| [name.clone(), warning.text.clone()]));
    }
    Found {
        pages: games.iter().flat_map(|game| game.pages()).filter(is_new).cloned().collect(),
        games: games.iter().map(|game| game.id.clone()).collect(),
        faults,
    }
}
