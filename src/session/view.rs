//! Games as the page is sent them. `web/types.d.ts` has the same shapes.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use crate::chess::Ply;
use crate::decode::Reading;
use crate::error::Result;
use crate::game::{Game, PageId};
use crate::geometry::{Point, Quad};
use crate::notation::Language;
use crate::warning::{Warning, WarningKind};
use crate::workspace::{Board, Catalog, Skip, Summary, Workspace};

#[derive(Serialize)]
pub struct Listing {
    folder: String,
    changes: u64,
    pub games: Vec<Row>,
    boards: Vec<Board>,
    /// Pages and files that are in no game.
    pub leftovers: Vec<Leftover>,
    pub warnings: Vec<Warning>,
    /// Each one's code and name.
    languages: Vec<[&'static str; 2]>,
}

#[derive(Serialize)]
pub struct Row {
    pub id: String,
    /// Of all its pages.
    names: Vec<String>,
    tags: BTreeMap<String, String>,
    plies: usize,
    doubts: usize,
    warnings: Vec<Warning>,
    checked: bool,
}

#[derive(Serialize)]
pub struct Leftover {
    name: String,
    cause: String,
    pub page: Option<PageId>,
    pub removed: bool,
    #[serde(skip)]
    is_empty: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameView {
    id: String,
    pub revision: u64,
    pub checked: bool,
    can_undo: bool,
    can_redo: bool,
    chosen_language: Option<String>,
    pub warnings: Vec<Warning>,
    /// The confirmed moves, and the ply after the last if the end is confirmed.
    pub fixed: Vec<Ply>,
    skipped: Vec<usize>,
    /// Before each move, and after the last.
    positions: Vec<PositionView>,
    pub pages: Vec<PageView>,
    pairings: Option<String>,
    offers: Vec<usize>,
    pub pgn: String,
    lichess: String,
    pub reading: Reading,
}

/// A position with its legal moves, from SAN to UCI, so that the page needs no rules of chess.
#[derive(Serialize)]
struct PositionView {
    fen: String,
    legal: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub struct PageView {
    pub sheet: usize,
    pub page: usize,
    name: String,
    pub id: PageId,
    size: Point,
    turns: u8,
    header: Vec<Quad>,
}

fn leftovers(games: &[&Summary], catalog: &Catalog) -> Vec<Leftover> {
    let mut listed: HashSet<PageId> = games.iter().flat_map(|game| game.pages().cloned()).collect();
    let mut leftovers = Vec::new();
    for input in catalog.inputs() {
        if let (Some(Skip::Error(cause)), true) = (&input.skip, input.pages.is_empty()) {
            leftovers.push(Leftover {
                name: input.name(),
                cause: cause.clone(),
                page: None,
                removed: false,
                is_empty: false,
            });
        }
        for (page, skip) in input.page_ids().zip(&input.pages).filter(|(page, _)| listed.insert(page.clone()))
        {
            let removed = catalog.removed().contains(&page);
            let cause = match skip {
                _ if removed => "removed".to_owned(),
                Some(
                    Skip::Empty(cause) | Skip::Error(cause) | Skip::Ignored(cause) | Skip::Duplicate(cause),
                ) => cause.clone(),
                None => "it is in no game yet".to_owned(),
            };
            let is_empty = matches!(skip, Some(Skip::Empty(_)));
            leftovers.push(Leftover {
                name: catalog.name_of(&page),
                cause,
                page: Some(page),
                removed,
                is_empty,
            });
        }
    }
    leftovers.sort_by_key(|leftover| leftover.is_empty);
    leftovers
}

pub fn list(workspace: &Workspace, catalog: &Catalog) -> Result<Listing> {
    let games = catalog.games();
    let row = |game: &&Summary| Row {
        id: game.id.clone(),
        names: game.pages().map(|page| catalog.name_of(page)).collect(),
        tags: game.tags.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        plies: game.plies,
        doubts: game.doubts,
        warnings: game.warnings.clone(),
        checked: game.checked,
    };
    Ok(Listing {
        folder: workspace.store().home().display().to_string(),
        changes: catalog.changes,
        boards: catalog.boards(),
        games: games.iter().map(row).collect(),
        leftovers: leftovers(&games, catalog),
        warnings: catalog.warnings()?,
        languages: Language::all().iter().map(|language| [language.code(), language.name()]).collect(),
    })
}

fn position(position: &Chess) -> PositionView {
    let named = |played| {
        (
            SanPlus::from_move(position.clone(), played).to_string(),
            played.to_uci(CastlingMode::Standard).to_string(),
        )
    };
    PositionView {
        fen: Fen::from_position(position, EnPassantMode::Legal).to_string(),
        legal: position.legal_moves().into_iter().map(named).collect(),
    }
}

pub fn game(id: &str, game: &Game, workspace: &Workspace, catalog: &Catalog) -> GameView {
    let ((reading, skipped), corrections) = (game.shown(workspace), &game.state.corrections);
    let (mut pages, mut warnings) = (Vec::new(), game.warnings());
    for (sheet, ids) in game.state.sheets.iter().enumerate() {
        for (page, id) in ids.iter().enumerate() {
            let stored = workspace
                .page(id)
                .inspect_err(|error| warnings.push(WarningKind::Workspace.says(error.to_string())));
            let (scan, turns) = stored.map(|stored| (stored.scan, stored.turns)).unwrap_or_default();
            let header = scan.lines.iter().filter(|line| line.is_ink()).map(|line| line.corners).collect();
            pages.push(PageView {
                sheet,
                page,
                name: catalog.name_of(id),
                id: id.original(),
                size: scan.size,
                turns,
                header,
            });
        }
    }
    GameView {
        id: id.to_owned(),
        revision: game.revision,
        checked: game.state.checked.is_some(),
        can_undo: !game.undo.is_empty(),
        can_redo: !game.redo.is_empty(),
        chosen_language: game.state.language.clone(),
        warnings,
        fixed: corrections
            .confirmed()
            .chain(corrections.has_end().then_some(Ply(reading.moves.len())))
            .collect(),
        skipped,
        positions: reading.positions().map(|at| position(&at)).collect(),
        pages,
        pairings: game.assigned.pairings.clone(),
        offers: game.assigned.rows.clone(),
        pgn: reading.pgn(),
        lichess: reading.on_lichess(),
        reading,
    }
}
