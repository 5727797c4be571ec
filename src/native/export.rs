//! Checked games as labelled cases, for measuring and training.

use std::path::Path;

use serde_json::json;

use super::files;
use crate::error::{Error, InFile, Result};
use crate::game::PageId;
use crate::workspace::{Catalog, Workspace};

const LISTING: &str = "cases.jsonl";
/// Pixels along a page's longer side, which is more than the reader uses.
const LONGEST_SIDE: f32 = 3200.0;

/// Writes `cases.jsonl` and a picture of each page into `folder`, and counts the cases.
///
/// Each player's sheet is a case. The two of one game have the same `game`.
pub fn export(workspace: &Workspace, folder: &Path) -> Result<usize> {
    let catalog = Catalog::new(workspace)?;
    let checked: Vec<_> = catalog.games().into_iter().filter(|game| game.checked && game.plies > 0).collect();
    if checked.is_empty() {
        return Err(Error::at(
            &workspace.store().home(),
            "no game is checked yet; `scoresheet review` does that",
        ));
    }
    std::fs::create_dir_all(folder).in_file(folder)?;
    let picture = |page: &PageId| -> Result<String> {
        let (pixels, name) =
            (workspace.pixels(catalog.input_of(page), page)?, format!("{}.jpg", page.original()));
        files::replace(&folder.join(&name), &pixels.jpeg(LONGEST_SIDE)?).map(|()| name)
    };
    let mut lines = Vec::new();
    for summary in checked {
        let reading = workspace.game(&summary.id)?.0.reading;
        for (sheet, (pages, codes)) in summary.sheets.iter().zip(&reading.languages).enumerate() {
            let case = json!({
                "id": format!("{}-{}", summary.id, sheet + 1),
                "set": "review",
                "game": summary.id,
                "language": codes.first(),
                "pages": pages.iter().map(picture).collect::<Result<Vec<_>>>()?,
                "fen": (!reading.start.is_usual()).then(|| reading.start.fen()),
                "moves": reading.moves.iter().map(|played| &played.san).collect::<Vec<_>>(),
                "complete": reading.unread.is_empty(),
                "labelled_by": "read by scoresheet and checked in its review",
            });
            lines.push(format!("{case}\n"));
        }
    }
    files::replace(&folder.join(LISTING), lines.concat().as_bytes()).map(|()| lines.len())
}
