//! Games as the page is sent them. `web/types.d.ts` has the same shapes.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use crate::game::Ply;
use crate::notation::Language;
use crate::workspace::{Game, Index, PageId, Skip, StoredPage, Summary, Workspace};

/// Pages with no game that are listed.
const LEFTOVERS: usize = 500;

pub fn list(workspace: &Workspace, index: &Index) -> Value {
    let games = index.games();
    let row = |game: &&Summary| {
        json!({
            "id": game.id,
            "name": game.pages().next().map(|page| index.name_of(page)),
            "tags": game.tags.iter().collect::<BTreeMap<_, _>>(),
            "pages": game.pages().count(),
            "plies": game.plies,
            "doubts": game.doubts,
            "warnings": game.warnings,
            "checked": game.checked,
        })
    };
    let used: HashSet<&PageId> = games.iter().flat_map(|game| game.pages()).collect();
    let mut leftovers = Vec::new();
    for input in index.inputs() {
        if let (Some(Skip::Error(cause)), true) = (&input.skip, input.pages.is_empty()) {
            leftovers.push((false, input.name(), cause, None));
        }
        for (page, skip) in input.page_ids().zip(&input.pages).filter(|(page, _)| !used.contains(page)) {
            if let Some(skip @ (Skip::Empty(cause) | Skip::Error(cause))) = skip {
                leftovers.push((matches!(skip, Skip::Empty(_)), index.name_of(&page), cause, Some(page)));
            }
        }
    }
    leftovers.sort_by_key(|(is_empty, ..)| *is_empty);
    let leftover =
        |(_, name, cause, page): &(_, _, _, _)| json!({"name": name, "cause": cause, "page": page});
    json!({
        "folder": workspace.folder().display().to_string(),
        "games": games.iter().map(row).collect::<Vec<_>>(),
        "leftovers": leftovers.iter().take(LEFTOVERS).map(leftover).collect::<Vec<_>>(),
        "languages": Language::all().iter().map(|language| [language.code(), language.name()]).collect::<Vec<_>>(),
    })
}

/// A position with its legal moves, from SAN to UCI, so that the page needs no rules of chess.
fn position(position: &Chess) -> Value {
    let named = |played| {
        (
            SanPlus::from_move(position.clone(), played).to_string(),
            played.to_uci(CastlingMode::Standard).to_string(),
        )
    };
    json!({
        "fen": Fen::from_position(position, EnPassantMode::Legal).to_string(),
        "legal": position.legal_moves().into_iter().map(named).collect::<BTreeMap<_, _>>(),
    })
}

pub fn game(id: &str, game: &Game, stored: &[Vec<StoredPage>], index: &Index) -> Value {
    let (reading, corrections) = (game.shown(stored), &game.state.corrections);
    let mut pages = Vec::new();
    for (sheet, (ids, stored)) in game.state.sheets.iter().zip(stored).enumerate() {
        pages.extend(ids.iter().zip(stored).enumerate().map(|(place, (id, page))| {
            json!({
                "sheet": sheet,
                "page": place,
                "name": index.name_of(id),
                "picture": format!("api/pages/{}/{}", id.content, id.index),
                "size": page.record.size,
                "turns": page.turns,
                "header": page.record.header.iter().map(|word| word.corners).collect::<Vec<_>>(),
            })
        }));
    }
    let first_cells = reading.cells.iter().filter(|cell| cell.sheet == 0).count();
    let skipped = corrections
        .skipped
        .iter()
        .enumerate()
        .flat_map(|(sheet, cells)| cells.iter().map(move |cell| cell + sheet * first_cells));
    json!({
        "id": id,
        "revision": game.revision,
        "checked": game.state.checked,
        "canUndo": !game.undo.is_empty(),
        "canRedo": !game.redo.is_empty(),
        "chosenLanguage": game.state.language,
        "warnings": game.warnings(),
        "fixed": corrections.fixes.iter().map(|fix| fix.ply).collect::<Vec<Ply>>(),
        "skipped": skipped.collect::<Vec<_>>(),
        "positions": reading.positions().map(|at| position(&at)).collect::<Vec<_>>(),
        "pages": pages,
        "pairings": game.found.pairings,
        "offers": game.found.rows,
        "pgn": reading.pgn(),
        "reading": reading,
    })
}
