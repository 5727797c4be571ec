//! Decodes sheets under costs that are on trial, for `models/train/fit_costs.py`.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::decode::{Request, Source, decode};
use crate::error::{Error, InFile, Result};
use crate::evidence::PageScan;
use crate::models::{Costs, Models};
use crate::notation::Language;
use crate::{native, scan};

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sheet {
    Picture(PathBuf),
    Transcript(String),
}

#[derive(Deserialize)]
struct Question {
    sheets: Vec<Sheet>,
    language: String,
    costs: Costs,
    /// Cells that are taken to be out of the picture.
    #[serde(default)]
    without: Vec<usize>,
}

fn scanned(models: &Models, sheet: &Sheet) -> Result<PageScan> {
    match sheet {
        Sheet::Picture(file) => {
            scan::scan(models, &native::document(file)?.page(0)?, scan::Told::default()).in_file(file)
        }
        Sheet::Transcript(text) => Ok(PageScan::of_text(text)),
    }
}

/// Answers each line of JSON with the game's moves and their clues. A picture is scanned only once.
pub fn serve() -> Result<()> {
    let (mut models, mut scans) = (Models::new(native::model_file, native::now())?, HashMap::new());
    for line in std::io::stdin().lines() {
        let question: Question = serde_json::from_str(&line.map_err(Error::io)?).map_err(Error::input)?;
        models.costs = question.costs;
        for sheet in &question.sheets {
            if !scans.contains_key(sheet) {
                scans.insert(sheet.clone(), scanned(&models, sheet)?);
            }
        }
        let language = Some(Language::from_code(&question.language)?);
        let source = |sheet| Source {
            pages: vec![&scans[sheet]],
            language: language.clone(),
            skipped: question.without.clone(),
            ..Source::default()
        };
        let sheets = question.sheets.iter().map(source).collect();
        let decoded = decode(&models, &Request { sheets, joined: true, ..Request::default() })?;
        let moves = decoded.reading.moves.iter().zip(decoded.clues);
        println!(
            "{}",
            Value::from_iter(moves.map(|(played, clues)| json!({"san": played.san, "clues": clues})))
        );
    }
    Ok(())
}
