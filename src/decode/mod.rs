//! The most plausible legal game for the evidence. It knows nothing of pixels.
//!
//! A quick search finds most of the game and shows the writer's habits. A second one uses those,
//! and is wide only near the plies where the first met trouble.

mod beam;
mod detect;
mod ending;
mod habits;
mod ink;
mod lattice;
pub mod likeness;
mod observations;
mod pins;
mod reading;
mod report;
mod search;
mod spelling;
mod steps;
#[cfg(test)]
pub mod style_tests;
#[cfg(test)]
pub mod tests;
mod words;

use shakmaty::san::San;

use beam::Effort;
use lattice::Lattice;
use observations::{Entry, Inked, Observations};
use pins::Pins;
pub use pins::{Pin, Place};
pub use reading::{Alternative, Cell, Move, Reading};
pub use report::NO_GAME;
use search::{Problem, Unmet};
use spelling::{Habits, Letters};
use steps::Step;

use crate::chess::{Fix, Ply, Start};
use crate::error::{Error, Result};
use crate::evidence::PageScan;
use crate::limits;
use crate::models::Models;
use crate::notation::Language;
use crate::warning::{Warning, WarningKind};

const QUICK: Effort = Effort { width: 32, margin: 9.0, variety: 0, reach: 13.0 };
const CAREFUL: Effort = Effort { width: 32, margin: 10.0, variety: 1, reach: 13.0 };
const WIDE: Effort = Effort { width: 160, margin: 14.0, variety: 2, reach: 21.0 };
/// For fixes that no likely game meets.
const UTMOST: Effort = Effort { width: 600, margin: 25.0, variety: 6, reach: 40.0 };

/// The plies around trouble in which the search is wide. Its cause mostly lies well before it.
const WIDE_BEFORE: usize = 24;
const WIDE_AFTER: usize = 4;

/// One player's sheet.
#[derive(Clone, Default)]
pub struct Source<'a> {
    pub pages: Vec<&'a PageScan>,
    pub language: Option<Language>,
    /// Cells, counted through the pages, that the user says hold no move.
    pub skipped: Vec<usize>,
    /// The first cell after the game, if the user has said which that is.
    pub end: Option<usize>,
}

/// All that is known of one game.
#[derive(Clone, Default)]
pub struct Request<'a> {
    /// One sheet, or both players'.
    pub sheets: Vec<Source<'a>>,
    pub start: Start,
    /// Moves that are known by their number, and those of them that the writers left out.
    pub fixes: Vec<Fix>,
    pub unwritten: Vec<Ply>,
    /// Moves that are known by their cells, in the game's order.
    pub pins: Vec<Pin>,
    /// The user has said that the sheets are of one game.
    pub joined: bool,
}

pub struct Decoded {
    /// With no warnings in it.
    pub reading: Reading,
    pub warnings: Vec<Warning>,
    /// Where each of the request's pins is played.
    pub pins: Vec<Ply>,
}

impl<'a> Source<'a> {
    fn inked(&self, is_pinned: impl Fn(usize) -> bool) -> Inked<'a> {
        let cells = self.pages.iter().flat_map(|page| {
            let side = |place: usize| (!page.running).then(|| Ply(place).side());
            page.cells.iter().enumerate().map(move |(place, cell)| (&cell.evidence, side(place)))
        });
        let entry = |(index, (evidence, side))| Entry { index, evidence, side, is_pinned: is_pinned(index) };
        let entries = cells.enumerate().map(entry).filter(|entry| !self.skipped.contains(&entry.index));
        Inked::new(&entries.collect::<Vec<_>>(), self.end)
    }
}

impl Request<'_> {
    fn end(&self) -> Option<&Fix> {
        self.fixes.iter().filter(|fix| fix.san.is_none()).min_by_key(|fix| fix.ply)
    }
}

/// A search's games, and the best of them.
struct Searched {
    lattice: Lattice,
    steps: Vec<Step>,
}

fn search(
    models: &Models,
    request: &Request,
    (inked, letters, whim): (&[Inked], &[Letters], f32),
    effort: impl Fn(Ply) -> Effort,
) -> Result<Searched, Unmet> {
    let sheets: Vec<Observations> = inked
        .iter()
        .zip(letters)
        .map(|(inked, letters)| Observations::new(inked.in_game(), letters))
        .collect();
    // The cells after an early end still help to read those before it, so the search goes on through them.
    let moves: Vec<Fix> = request.fixes.iter().filter(|fix| fix.san.is_some()).cloned().collect();
    let pins = Pins::new(&request.pins, inked);
    let run = |fixes: &[Fix]| {
        let unwritten = &request.unwritten;
        let problem =
            Problem { fixes, unwritten, pins: &pins, whim, ..Problem::new(models, &sheets, &request.start) };
        let lattice = problem.search(&effort)?;
        Ok(Searched { steps: steps::replay(&problem, &lattice.best().1), lattice })
    };
    let found = run(&moves)?;
    match request.end() {
        Some(end) if request.start.ply(found.steps.len()) < end.ply => run(&request.fixes),
        _ => Ok(found),
    }
}

pub fn contradiction(ply: Ply, san: San) -> Error {
    Error::input(format!(
        "no legal game would lead to the confirmed move {} {san}; release that first",
        ply.dotted()
    ))
}

fn refusal(request: &Request, unmet: Unmet) -> Error {
    match unmet {
        Unmet::Fix(fix) => {
            Error::input(format!("no legal game was found that has the fix {fix} and those before it"))
        }
        Unmet::Pin(pin) => contradiction(request.pins[pin].ply, request.pins[pin].san),
    }
}

/// The one road to the decoder.
pub fn decode(models: &Models, request: &Request) -> Result<Decoded> {
    let is_late = |fix: &&Fix| fix.san.is_some() && request.end().is_some_and(|end| fix.ply >= end.ply);
    if let Some(late) = request.fixes.iter().find(is_late) {
        return Err(refusal(request, Unmet::Fix(late.clone())));
    }
    let mut warnings = Vec::new();
    let is_pinned =
        |sheet: usize, cell: usize| request.pins.iter().any(|pin| pin.places[sheet] == Place::In(cell));
    let sources = request.sheets.iter().take(2).enumerate();
    let mut inked: Vec<Inked> =
        sources.map(|(sheet, source)| source.inked(|cell| is_pinned(sheet, cell))).collect();
    if inked.iter().any(|sheet| sheet.cells.len() > 2 * limits::MOVES + 2) {
        return Err(Error::input(format!("the game is longer than the limit of {} moves", limits::MOVES)));
    }
    let language = |(source, inked): (&Source, &Inked)| {
        source.language.clone().unwrap_or_else(|| {
            let found = detect::detect(models, inked, &request.start);
            warnings.extend(found.rival.map(|rival| {
                WarningKind::Language.says(format!(
                    "read as {}, but {rival} fits too and gives another game; name the language to settle it",
                    found.language
                ))
            }));
            found.language.clone()
        })
    };
    let languages: Vec<Language> = request.sheets.iter().zip(&inked).map(language).collect();
    if let [first, second] = &request.sheets[..]
        && !request.joined
        && request.pins.iter().all(|pin| pin.places[1] == Place::Unknown)
        && likeness::are_different_games(&likeness::targets(&first.pages), &likeness::targets(&second.pages))
    {
        let text = "the two sheets seem to be of different games, so only the first was used";
        warnings.push(WarningKind::Collation.says(text));
        inked.truncate(1);
    }

    let mut letters: Vec<Letters> = languages
        .iter()
        .zip(&inked)
        .map(|(language, inked)| Letters::new(language, inked.style, Habits::default()))
        .collect();
    let first = search(models, request, (&inked, &letters, habits::UNKNOWN_WHIM), |_| QUICK).ok();
    if let Some(Searched { steps, .. }) = &first {
        for (sheet, (inked, language)) in inked.iter_mut().zip(&languages).enumerate() {
            letters[sheet] = Letters::new(language, inked.style, habits::of(steps, sheet, inked));
            inked.adapt(&habits::quirks(steps, sheet, inked, language));
        }
    }
    let whim = first.as_ref().map_or(habits::UNKNOWN_WHIM, |first| habits::whim(&first.steps));
    let (length, troubles) =
        first.map_or((0, vec![0]), |first| (first.steps.len(), steps::troubles(&first.steps, &inked)));
    let effort = |Ply(ply)| {
        let step = (ply - request.start.ply(0).0).min(length);
        let near = step.saturating_sub(WIDE_AFTER)..=step + WIDE_BEFORE;
        if troubles.iter().any(|trouble| near.contains(trouble)) { WIDE } else { CAREFUL }
    };
    let found = search(models, request, (&inked, &letters, whim), effort)
        .or_else(|_| search(models, request, (&inked, &letters, whim), |_| UTMOST))
        .map_err(|unmet| refusal(request, unmet))?;
    Ok(report::report(request, &languages, &inked, &found, warnings))
}

/// How well a page's writing plays as the start of a game, and as the sequel to each of several.
pub struct Trial<'a> {
    models: &'a Models,
    inked: Inked<'a>,
}

impl<'a> Trial<'a> {
    const CELLS: usize = 24;

    pub fn new(models: &'a Models, page: &'a PageScan) -> Self {
        let mut inked = Source { pages: vec![page], ..Source::default() }.inked(|_| false);
        inked.cells.truncate(Self::CELLS);
        Self { models, inked }
    }

    /// The mean log probability of a written cell. A game that is being followed scores above -5.
    pub fn as_opening(&self) -> f32 {
        detect::detect(self.models, &self.inked, &Start::default()).score
    }

    /// The same score, for play from `start`.
    pub fn after(&self, start: &Start, language: &Language) -> f32 {
        let letters = Letters::new(language, self.inked.style, Habits::default());
        detect::trial(self.models, &self.inked.cells, &letters, start).0 / self.inked.moves_from(0).max(1.0)
    }
}
