//! A game as the page is sent it. `web/types.d.ts` has the same shapes.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, EnPassantMode, Position};

use crate::chess::Ply;
use crate::decode::Reading;
use crate::game::{Game, PageId};
use crate::geometry::{Point, Quad};
use crate::warning::{Warning, WarningKind};
use crate::workspace::{Catalog, Workspace};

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
    /// The plies before its first move.
    first: Ply,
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
    /// Whether another photo of it would be read better.
    spoilt: bool,
    header: Vec<Quad>,
}

fn position(position: &Chess) -> PositionView {
    let named = |played| {
        (
            SanPlus::from_move(position.clone(), played).to_string(),
            played.to_uci(position.castles().mode()).to_string(),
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
                spoilt: !scan.warnings.is_empty(),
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
        first: reading.start.ply(0),
        fixed: std::collections::BTreeSet::from_iter(corrections.confirmed())
            .into_iter()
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
