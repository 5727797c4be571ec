//! A workspace as a static site. Its data are scripts, since a page that is opened from a disk can load nothing else.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::Position;

use super::{Folder, files};
use crate::chess::opening;
use crate::error::{Error, InFile, Result};
use crate::game::PageId;
use crate::warning::WarningKind;
use crate::workspace::{Catalog, Event, Listener, PGN, Summary, Workspace};

/// The list of all games, which also tells that a folder is such a site.
const INDEX: &str = "catalogue-index.js";
const ASSETS: [(&str, &str); 4] = [
    ("index.html", include_str!("../web/catalogue/index.html")),
    ("catalogue.js", include_str!("../web/catalogue/catalogue.js")),
    ("catalogue.css", include_str!("../web/catalogue/catalogue.css")),
    ("chessground.css", include_str!("../web/vendor/chessground.css")),
];
const GAMES: &str = "catalogue-games";
const SCANS: &str = "catalogue-scans";
/// Games in one script. The page has the same number.
const BATCH: usize = 50;
/// Pixels along a scan's longer side.
const PICTURE: f32 = 1600.0;

#[derive(Clone, Copy)]
pub struct Options {
    pub scans: bool,
    pub source_tag: bool,
}

struct Site<'a> {
    workspace: &'a Workspace,
    catalog: &'a Catalog,
    folder: &'a Path,
    options: Options,
    tell: Listener<'a>,
}

/// A game's row in the list, its PGN, and the scans that it shows.
struct Entry {
    row: Value,
    pgn: String,
    scans: Vec<PathBuf>,
}

fn script(function: &str, arguments: &impl Serialize) -> Result<Vec<u8>> {
    Ok(format!("{function}(...{});\n", serde_json::to_string(arguments).map_err(Error::bug)?).into_bytes())
}

impl Site<'_> {
    /// Its path in the site. A file that is gone costs only its picture.
    fn scan(&self, page: &PageId) -> Result<Option<String>> {
        let name = format!("{SCANS}/{}.jpg", page.original());
        if !self.folder.join(&name).exists() {
            match self.workspace.pixels(self.catalog.input_of(page), page) {
                Ok(pixels) => files::replace(&self.folder.join(&name), &pixels.jpeg(PICTURE)?)?,
                Err(error) => {
                    (self.tell)(Event::Warning(
                        WarningKind::Workspace.says(format!("{error}; its game has no scan")),
                    ));
                    return Ok(None);
                }
            }
        }
        Ok(Some(name))
    }

    /// With all that the page of the game shows.
    fn entry(&self, summary: &Summary) -> Result<(Entry, Value)> {
        let (game, _) = self.workspace.game(&summary.id)?;
        let mut reading = if self.options.scans { game.shown(self.workspace).0 } else { game.tagged() };
        let opening = opening::of(reading.positions()).unwrap_or_default();
        let names = Vec::from_iter(summary.pages().map(|page| self.catalog.name_of(page).replace("../", "")));
        let source = names.join("; ").chars().take(255).collect::<String>();
        let added = [
            ("ECO", opening[0]),
            ("Opening", opening[1]),
            ("Source", if self.options.source_tag { &source } else { "" }),
            ("Checked", if summary.checked { "" } else { "no" }),
        ];
        for (name, value) in
            added.into_iter().filter(|(name, value)| !value.is_empty() && summary.tags.get(name).is_none())
        {
            reading.set_tag(name, value)?;
        }
        let (mut pages, mut scans) = (Vec::new(), Vec::new());
        for (sheet, ids) in game.state.sheets.iter().enumerate().filter(|_| self.options.scans) {
            for (page, id) in ids.iter().enumerate() {
                let Some((file, stored)) = self.scan(id)?.zip(self.workspace.page(id).ok()) else { continue };
                scans.push(self.folder.join(&file));
                pages.push(json!({"file": file, "place": [sheet, page], "size": stored.scan.size, "turns": stored.turns}));
            }
        }
        let moves = reading.moves.iter().zip(reading.positions().skip(1)).map(|(played, after)| {
            let cells = played.cells.iter().filter_map(|&cell| reading.cells.get(cell));
            let cells = Vec::from_iter(cells.map(|cell| json!({"place": [cell.sheet, cell.page], "corners": cell.corners})));
            let doubtful = played.doubtful && !summary.checked;
            json!({"san": played.san, "board": after.board().to_string(), "cells": cells, "doubtful": doubtful})
        });
        let (tags, pgn) = (reading.game().tags, reading.pgn());
        let known = |name| tags.known(name).unwrap_or("");
        let values = ["White", "Black", "Event", "Site", "Date", "ECO", "Opening", "Result"].map(known);
        let row = json!([values, summary.checked]);
        let shown = json!({
            "tags": Vec::from_iter(tags.in_export_order().into_iter().filter(|(name, _)| *name != "Checked" && !known(name).is_empty())),
            "first": reading.start.ply(0),
            "start": reading.start.position().board().to_string(),
            "moves": Vec::from_iter(moves),
            "earlier": Vec::from_iter(reading.earlier.iter().map(|leg| [&leg.moves[..], &leg.unread].concat().join(" "))),
            "unread": reading.unread.join(" "),
            "pages": pages,
            "pgn": pgn,
        });
        (self.tell)(Event::Step);
        Ok((Entry { row, pgn, scans }, shown))
    }
}

/// Returns the number of games. What an earlier run wrote and this one does not, such as scans, is removed.
pub fn publish(workspace: &Workspace, folder: &Path, options: Options, tell: Listener) -> Result<usize> {
    let catalog = Catalog::new(workspace)?;
    let games = Vec::from_iter(catalog.games().into_iter().filter(|game| game.plies > 0));
    let mut own =
        ASSETS.iter().map(|(name, _)| *name).chain([PGN, GAMES, SCANS]).map(|name| folder.join(name));
    if games.is_empty() {
        return Err(Error::at(&workspace.store().home(), "there is no game in it"));
    } else if let Some(taken) =
        own.find(|path| path.exists()).filter(|_| !folder.join(INDEX).exists() || Folder::is_at(folder))
    {
        return Err(Error::at(&taken, "would be overwritten; choose another folder for the site"));
    }
    catalog.warnings()?.into_iter().for_each(|warning| tell(Event::Warning(warning)));
    std::fs::create_dir_all(folder).in_file(folder)?;
    std::fs::File::options().append(true).create(true).open(folder.join(INDEX)).in_file(folder)?;
    [GAMES, SCANS]
        .into_iter()
        .try_for_each(|name| std::fs::create_dir_all(folder.join(name)).in_file(folder))?;

    tell(Event::Stage("writing games", games.len()));
    let site = Site { workspace, catalog: &catalog, folder, options, tell };
    let file = |batch: usize| folder.join(GAMES).join(format!("{batch}.js"));
    let write = |(batch, games): (usize, &[&Summary])| {
        let both = games.par_iter().map(|game| site.entry(game));
        let (entries, shown): (Vec<Entry>, Vec<Value>) =
            both.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        files::replace(&file(batch), &script("takeGames", &(batch, shown))?).map(|()| entries)
    };
    let batches = games.chunks(BATCH).enumerate().map(write).collect::<Result<Vec<_>>>()?;
    let entries = || batches.iter().flatten();
    files::replace(&folder.join(PGN), entries().map(|entry| &*entry.pgn).collect::<String>().as_bytes())?;
    let title = workspace.store().home().file_name().unwrap_or_default().to_string_lossy().into_owned();
    files::replace(
        &folder.join(INDEX),
        &script("takeIndex", &(title, Vec::from_iter(entries().map(|it| &it.row))))?,
    )?;
    ASSETS.into_iter().try_for_each(|(name, text)| files::replace(&folder.join(name), text.as_bytes()))?;

    let kept: HashSet<PathBuf> =
        entries().flat_map(|entry| entry.scans.clone()).chain((0..batches.len()).map(file)).collect();
    let old = [GAMES, SCANS].into_iter().flat_map(|name| folder.join(name).read_dir()).flatten().flatten();
    for path in old.map(|entry| entry.path()).filter(|path| !kept.contains(path)) {
        std::fs::remove_file(&path).in_file(&path)?;
    }
    Ok(games.len())
}
