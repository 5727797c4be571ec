//! Stage four: the most plausible legal game for the evidence. It knows nothing of pixels.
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
pub mod prior;
mod report;
mod search;
mod sheet;
mod spelling;
mod steps;
#[cfg(test)]
pub mod tests;
mod words;

use shakmaty::Chess;

use beam::Effort;
use lattice::Lattice;
pub use report::NO_GAME;
use search::Problem;
use sheet::{Entry, Inked, Sheet};
use spelling::{Habits, Letters};
use steps::Step;

use crate::error::{Error, Result};
use crate::game::{Fix, Ply};
use crate::notation::Language;
use crate::reading::Reading;
use crate::record::Record;
use crate::{levers, limits};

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
    pub pages: Vec<&'a Record>,
    pub language: Option<Language>,
    /// Cells, counted through the pages, that the user says hold no move.
    pub skipped: &'a [usize],
}

#[derive(Clone, Default)]
pub struct Request<'a> {
    /// One sheet, or both players'.
    pub sheets: Vec<Source<'a>>,
    pub fixes: &'a [Fix],
    /// Plies that the user says the writers left out.
    pub unwritten: &'a [Ply],
    /// The user has said that the sheets are of one game.
    pub joined: bool,
}

impl<'a> Source<'a> {
    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        let cells = self.pages.iter().flat_map(|page| {
            let side = |place: usize| (!page.running).then(|| Ply(place).side());
            page.cells.iter().enumerate().map(move |(place, cell)| (&cell.evidence, side(place)))
        });
        cells.enumerate().map(|(index, (evidence, side))| Entry { index, evidence, side })
    }

    fn inked(&self) -> Inked<'a> {
        Inked::new(&self.entries().filter(|entry| !self.skipped.contains(&entry.index)).collect::<Vec<_>>())
    }
}

/// A search's games, and the best of them.
struct Outcome {
    lattice: Lattice,
    steps: Vec<Step>,
}

fn search(
    request: &Request,
    inked: &[Inked],
    letters: &[Letters],
    effort: impl Fn(Ply) -> Effort,
) -> Result<Outcome, Fix> {
    let sheets: Vec<Sheet> =
        inked.iter().zip(letters).map(|(inked, letters)| Sheet::new(&inked.0, letters)).collect();
    let problem = Problem {
        sheets: &sheets,
        fixes: request.fixes,
        unwritten: request.unwritten,
        start: &Chess::default(),
    };
    let lattice = problem.search(effort)?;
    let (_, path) = lattice.best();
    Ok(Outcome { steps: steps::replay(problem.start, &path, &sheets), lattice })
}

pub fn decode(request: &Request) -> Result<Reading> {
    let mut warnings = Vec::new();
    let mut inked: Vec<Inked> = request.sheets.iter().take(2).map(Source::inked).collect();
    if inked.iter().any(|sheet| sheet.0.len() > 2 * limits::MOVES + 2) {
        return Err(Error::new(format!("the game is longer than the limit of {} moves", limits::MOVES)));
    }
    let language = |(source, inked): (&Source, &Inked)| {
        source.language.clone().unwrap_or_else(|| {
            let found = detect::detect(inked, &Chess::default());
            warnings.extend(found.rival.map(|rival| {
                format!(
                    "read as {}, but {rival} fits too and gives another game; name the language to settle it",
                    found.language
                )
            }));
            found.language.clone()
        })
    };
    let languages: Vec<Language> = request.sheets.iter().zip(&inked).map(language).collect();
    if let [first, second] = &request.sheets[..]
        && !request.joined
        && likeness::are_different_games(&likeness::trail(&first.pages), &likeness::trail(&second.pages))
    {
        warnings.push("the two sheets seem to be of different games, so only the first was used".to_owned());
        inked.truncate(1);
    }

    let mut letters: Vec<Letters> =
        languages.iter().map(|language| Letters::new(language, Habits::default())).collect();
    let first = search(request, &inked, &letters, |_| QUICK).ok();
    if let Some(Outcome { steps, .. }) = first.as_ref().filter(|_| levers::uses("habits")) {
        for (sheet, (inked, language)) in inked.iter_mut().zip(&languages).enumerate() {
            letters[sheet] = Letters::new(language, habits::of(steps, sheet, inked));
            inked.adapt(&habits::quirks(steps, sheet, inked, language));
        }
    }
    let (length, troubles) = first.map_or((0, vec![0]), |first| {
        (first.steps.len(), steps::troubles(&first.steps, &inked, request.fixes))
    });
    let troubles = if levers::uses("wide") { troubles } else { Vec::new() };
    let effort = |Ply(ply)| {
        let ply = ply.min(length);
        let near = ply.saturating_sub(WIDE_AFTER)..=ply + WIDE_BEFORE;
        if troubles.iter().any(|trouble| near.contains(trouble)) { WIDE } else { CAREFUL }
    };
    let outcome =
        search(request, &inked, &letters, effort).or_else(|_| search(request, &inked, &letters, |_| UTMOST));
    let outcome = outcome.map_err(|fix| {
        Error::new(format!("no legal game was found that has the fix {fix} and those before it"))
    })?;
    Ok(report::reading(request, &languages, &inked, &outcome, warnings))
}

/// How well a page's writing plays as the start of a game, and as the sequel to each of several.
pub struct Trial<'a>(Inked<'a>);

impl<'a> Trial<'a> {
    const CELLS: usize = 24;

    pub fn new(page: &'a Record) -> Self {
        let mut inked = Source { pages: vec![page], ..Source::default() }.inked();
        inked.0.truncate(Self::CELLS);
        Self(inked)
    }

    /// The mean log probability of a written cell. A game that is being followed scores above -5.
    pub fn as_opening(&self) -> f32 {
        detect::detect(&self.0, &Chess::default()).score
    }

    /// The same score, for play from `position`.
    pub fn after(&self, position: &Chess, language: &Language) -> f32 {
        detect::trial(&self.0.0, &Letters::new(language, Habits::default()), position).0
            / self.0.moves_from(0).max(1.0)
    }
}
