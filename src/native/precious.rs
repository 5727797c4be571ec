//! Files that no command may write over.

use std::path::Path;

use super::files;
use crate::error::{Error, Result};
use crate::header::pairings;
use crate::notation::{encoding, tokens};
use crate::{image, limits};

/// The endings that pairing programs and spreadsheets give their files.
const TABLES: [&str; 8] = ["csv", "tsv", "trf", "xlsx", "xls", "ods", "html", "htm"];

fn kind(file: &Path) -> Option<&'static str> {
    file.metadata().ok().filter(|found| found.is_file() && found.len() > 0)?;
    if files::start(file).is_ok_and(|start| image::is_known(&start)) {
        return Some("a picture or a PDF");
    }
    let Ok(text) = encoding::decoded(&files::read(file, limits::TEXT_BYTES).ok()?, None) else {
        return Some("no text file");
    };
    let has_moves = || {
        let is_move =
            |pair: &[tokens::Token]| matches!(pair[0].kind, tokens::Kind::Number(_)) && pair[1].is_move();
        text.contains("[White ") && tokens::games(&text).any(|game| game.windows(2).any(is_move))
    };
    let is_table =
        file.extension().is_some_and(|ending| TABLES.iter().any(|known| ending.eq_ignore_ascii_case(known)));
    let is_report = text.lines().any(|line| line.starts_with("001 "));
    ((is_table || is_report || pairings::parse(text.as_bytes()).is_ok()) && !has_moves())
        .then_some("a table or a list of pairings")
}

/// Refuses an output that would replace a picture, pairings, or anything else that is not text.
pub fn protect(output: &Path) -> Result<()> {
    kind(output).map_or(Ok(()), |kind| {
        Err(Error::at(output, format!("is {kind}, and would be overwritten; name another output")))
    })
}
