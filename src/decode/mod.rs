//! The most plausible legal game for the evidence. It knows nothing of pixels.

mod beam;
mod confidence;
mod described;
mod detect;
mod ending;
mod entry;
mod habits;
mod illegal;
mod ink;
mod inked;
mod kinds;
mod lattice;
mod lettering;
mod letters;
pub mod likeness;
mod literal;
mod names;
mod observations;
mod outlook;
mod passes;
mod pins;
mod reading;
mod report;
mod results;
mod search;
mod spelling;
mod steps;
#[cfg(test)]
pub mod style_tests;
#[cfg(test)]
pub mod tests;
mod words;

use shakmaty::san::San;

use entry::Entry;
use inked::Inked;
use letters::{Habits, Letters};
pub use pins::{Pin, Place};
pub use reading::{Alternative, Cell, Leg, Move, Reading};
use search::Unmet;

use crate::chess::{Fix, Ply, Start};
use crate::error::{Error, Result};
use crate::evidence::PageScan;
use crate::header::{Field, Header};
use crate::limits;
use crate::models::{Costs, Models};
use crate::notation::Language;
use crate::notation::forms::Style;
use crate::warning::{Warning, WarningKind};

/// One player's sheet.
#[derive(Clone, Default)]
pub struct Source<'a> {
    pub pages: Vec<&'a PageScan>,
    pub language: Option<Language>,
    pub style: Option<Style>,
    /// The game's first cell. Without it, a game from a later move starts at the top or in that move's row.
    pub first: Option<usize>,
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
    /// What each move's confidence was worked out from.
    #[cfg(feature = "tools")]
    pub clues: Vec<confidence::Clues>,
}

impl<'a> Source<'a> {
    fn inked(&self, first: usize, costs: &Costs, is_pinned: impl Fn(usize) -> bool) -> Inked<'a> {
        let cells = self.pages.iter().flat_map(|page| {
            let side = |place: usize| (!page.running).then(|| Ply(place).side());
            page.cells.iter().enumerate().map(move |(place, cell)| (&cell.evidence, side(place)))
        });
        let entry = |(index, (evidence, side))| Entry { index, evidence, side, is_pinned: is_pinned(index) };
        let entries =
            cells.enumerate().skip(first).map(entry).filter(|entry| !self.skipped.contains(&entry.index));
        Inked::new(&entries.collect::<Vec<_>>(), self.end, self.style, costs)
    }

    fn first_cell(&self, models: &Models, start: &Start) -> usize {
        let Ply(row) = start.ply(0);
        let score = |first: usize| {
            let mut inked = self.inked(first, &models.costs, |_| false);
            inked.cells.truncate(Trial::CELLS);
            if inked.moves_from(0) > 1.5 { detect::plausibility(models, &inked, start) } else { f32::MIN }
        };
        self.first.unwrap_or_else(|| if row > 1 && score(row) > score(0) { row } else { 0 })
    }
}

impl Request<'_> {
    fn end(&self) -> Option<&Fix> {
        self.fixes.iter().filter(|fix| fix.san.is_none()).min_by_key(|fix| fix.ply)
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

fn within_limits(request: &Request, inked: &[Inked]) -> Result<()> {
    let is_past = |fix: &Fix| fix.ply.0 + usize::from(fix.san.is_some()) > 2 * limits::MOVES;
    if request.fixes.iter().any(is_past)
        || inked.iter().any(|sheet| sheet.moves_from(0) > 2.0 * limits::MOVES as f32)
    {
        return Err(Error::input(format!("the game is longer than the limit of {} moves", limits::MOVES)));
    }
    let cells = inked.iter().map(|sheet| sheet.cells.len()).max().unwrap_or(0);
    let reach = request.start.ply(cells + request.fixes.len() + request.pins.len() + 2 * limits::UNWRITTEN);
    request.fixes.iter().find(|fix| fix.ply > reach).map_or(Ok(()), |fix| {
        Err(Error::input(format!(
            "the fix {fix} is more than {} moves after the last one written",
            limits::UNWRITTEN
        )))
    })
}

/// What each sheet states outside its grid.
fn headers(request: &Request, models: &Models) -> Vec<Vec<Field>> {
    let of_sheet = |(sheet, source): (usize, &Source)| {
        let of_page = |(page, scan): (usize, &&PageScan)| {
            Header::read(scan, models).fields.into_iter().map(move |field| field.on(sheet, page))
        };
        source.pages.iter().enumerate().flat_map(of_page).collect()
    };
    request.sheets.iter().enumerate().map(of_sheet).collect()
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
    let mut inked: Vec<Inked> = sources
        .map(|(sheet, source)| {
            source.inked(source.first_cell(models, &request.start), &models.costs, |cell| {
                is_pinned(sheet, cell)
            })
        })
        .collect();
    within_limits(request, &inked)?;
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
        && likeness::likeness(&likeness::targets(&first.pages), &likeness::targets(&second.pages))
            .is_other_game()
    {
        let text = "the two sheets seem to be of different games, so only the first was used";
        warnings.push(WarningKind::Collation.says(text));
        inked.truncate(1);
    }

    let (found, headers) =
        rayon::join(|| passes::best(models, request, &mut inked, &languages), || headers(request, models));
    let found = found.map_err(|unmet| refusal(request, unmet))?;
    Ok(report::report(request, &languages, &inked, &found, headers, warnings, &models.costs))
}

/// How well a page's writing plays as the start of a game, and as the sequel to each of several.
pub struct Trial<'a> {
    models: &'a Models,
    inked: Inked<'a>,
}

impl<'a> Trial<'a> {
    const CELLS: usize = 24;

    pub fn new(models: &'a Models, page: &'a PageScan) -> Self {
        let mut inked = Source { pages: vec![page], ..Source::default() }.inked(0, &models.costs, |_| false);
        inked.cells.truncate(Self::CELLS);
        Self { models, inked }
    }

    /// The mean log probability of a written cell. A game that is being followed scores above -5.
    pub fn as_opening(&self) -> f32 {
        detect::plausibility(self.models, &self.inked, &Start::default())
    }

    /// The same score, for play from `start`.
    pub fn after(&self, start: &Start, language: &Language) -> f32 {
        let letters = Letters::new(language, self.inked.style, Habits::default());
        detect::trial(self.models, &self.inked.cells, &letters, start).0 / self.inked.moves_from(0).max(1.0)
    }
}
