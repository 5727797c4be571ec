//! Each pairing with its game: `round.pgn` and `boards.csv`.

use std::collections::HashMap;

use serde::Serialize;

use super::report::table;
use super::{Catalog, Key, ROUND_FILES, Summary, Workspace};
use crate::chess::Tags;
use crate::error::Result;
use crate::header::pairings::{UNPLAYED, schedule};
use crate::notation::pgn::{Item, Pgn};

const COLUMNS: [&str; 11] = [
    "round",
    "board",
    "white",
    "black",
    "result",
    "status",
    "copies",
    "reported_result",
    "sheet_result",
    "files",
    "remarks",
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Status {
    Missing,
    ToCheck,
    Checked,
    ResultDiffers,
    NotPlayed,
}

impl From<Status> for &str {
    fn from(status: Status) -> Self {
        match status {
            Status::Missing => "missing",
            Status::ToCheck => "to check",
            Status::Checked => "checked",
            Status::ResultDiffers => "result differs",
            Status::NotPlayed => "not played",
        }
    }
}

#[derive(Serialize)]
pub struct Board {
    pub round: String,
    pub board: String,
    pub white: String,
    pub black: String,
    /// As it is published.
    pub result: String,
    pub status: Status,
    /// How many players' sheets have come.
    pub copies: usize,
    pub remarks: Vec<String>,
    /// Its game's name.
    pub game: Option<String>,
}

impl Board {
    /// `games` are those of the row's players, the one that counts first.
    fn new(row: &Tags, games: &[&Summary]) -> Self {
        let (game, reported) = (games.first(), row.known("Result"));
        let shown = game.and_then(|game| game.sheet_result.as_deref());
        let result = game.and_then(|game| game.typed_result.as_deref()).or(reported).or(shown).unwrap_or("*");
        let is_unplayed = row.get("Termination") == Some(UNPLAYED);
        let mut remarks = Vec::new();
        if let Some((reported, shown)) = reported.zip(shown).filter(|(reported, shown)| reported != shown) {
            remarks.push(format!("the result is reported as {reported}, but the sheet has {shown}"));
        }
        if let Some(meant) =
            game.and_then(|game| game.on_board).filter(|meant| result != "*" && meant.as_str() != result)
        {
            remarks.push(format!("the last position means {}", meant.as_str()));
        }
        remarks.extend(
            (is_unplayed && game.is_some())
                .then(|| "it is reported as not played, but has a sheet".to_owned()),
        );
        let status = match game {
            _ if !remarks.is_empty() => Status::ResultDiffers,
            Some(game) if game.checked => Status::Checked,
            Some(_) => Status::ToCheck,
            None if is_unplayed => Status::NotPlayed,
            None => Status::Missing,
        };
        let copies = game.map_or(0, |game| game.sheets.len());
        remarks.extend((copies == 1).then(|| "one copy only".to_owned()));
        remarks.extend((games.len() > 1).then(|| format!("{} games have these players", games.len())));
        let [round, board, white, black] =
            [schedule::round(row), schedule::board(row), row.get("White"), row.get("Black")]
                .map(|text| text.unwrap_or("").to_owned());
        Self {
            round,
            board,
            white,
            black,
            result: result.to_owned(),
            status,
            copies,
            remarks,
            game: game.map(|game| game.id.clone()),
        }
    }

    /// The pairing's tags count before the game's, so that a broadcast knows the game again.
    fn pgn(
        &self,
        row: &Tags,
        game: Option<&Summary>,
        only_checked: bool,
        workspace: &Workspace,
    ) -> Result<String> {
        let mut pgn = Pgn {
            tags: Tags::layered(game.map(|game| &game.tags).into_iter().chain([row])),
            items: Vec::new(),
        };
        pgn.tags.set("Result", &self.result)?;
        if let Some(game) = game.filter(|game| game.checked || !only_checked) {
            let (items, opening) = game.play(workspace)?;
            pgn.items.clone_from(items);
            let named = ["ECO", "Opening"].into_iter().zip(opening.iter().flatten());
            named.into_iter().try_for_each(|(name, value)| pgn.tags.set(name, value))?;
            let meant = game
                .on_board
                .map(|meant| meant.as_str())
                .filter(|meant| ![*meant, "*"].contains(&self.result.as_str()));
            pgn.items.extend(meant.map(|meant| Item::Comment(format!("The last position means {meant}."))));
        }
        Ok(pgn.write(None))
    }
}

/// One for each of the round's rows.
pub fn all(catalog: &Catalog) -> Vec<Board> {
    let mut by_players: HashMap<_, Vec<&Summary>> = HashMap::new();
    let games = if catalog.round().rows.is_empty() { Vec::new() } else { catalog.games() };
    for game in games.into_iter().filter(|game| game.plies > 0) {
        by_players.entry(schedule::players(&game.tags)).or_default().push(game);
    }
    let board = |row: &Tags| {
        let is_of_round = |game: &&Summary| {
            schedule::round(&game.tags).zip(schedule::round(row)).is_none_or(|(a, b)| a == b)
        };
        let mut games = Vec::from_iter(
            by_players.get(&schedule::players(row)).into_iter().flatten().copied().filter(is_of_round),
        );
        games.sort_by_key(|game| std::cmp::Reverse((game.checked, game.plies)));
        Board::new(row, &games)
    };
    catalog.round().rows.iter().map(board).collect()
}

pub fn is_table(bytes: &[u8]) -> bool {
    table(&COLUMNS, []).is_ok_and(|header| bytes.starts_with(&header))
}

/// Replaces each file in one step, and only if it has changed: a broadcast may be following it.
pub fn write(workspace: &Workspace, catalog: &Catalog) -> Result<()> {
    let (round, mut pgn, mut rows) = (catalog.round(), String::new(), Vec::new());
    for (row, board) in round.rows.iter().zip(all(catalog)) {
        let game = board.game.as_ref().and_then(|id| catalog.get(id));
        pgn += &board.pgn(row, game, round.only_checked, workspace)?;
        let files =
            Vec::from_iter(game.into_iter().flat_map(Summary::pages).map(|page| catalog.name_of(page)));
        let results = [row.known("Result"), game.and_then(|game| game.sheet_result.as_deref())];
        let [reported, shown] = results.map(|result| result.unwrap_or("").to_owned());
        let Board { round, board, white, black, result, status, copies, remarks, .. } = board;
        let (status, copies) = (<&str>::from(status).to_owned(), copies.to_string());
        rows.push(vec![
            round,
            board,
            white,
            black,
            result,
            status,
            copies,
            reported,
            shown,
            files.join("; "),
            remarks.join("; "),
        ]);
    }
    for (name, bytes) in ROUND_FILES.into_iter().zip([pgn.into_bytes(), table(&COLUMNS, rows)?]) {
        if !round.rows.is_empty() && workspace.store.get(&Key::top(name))?.as_ref() != Some(&bytes) {
            workspace.store.put(&Key::top(name), Some(&bytes), None)?;
        }
    }
    Ok(())
}
