//! The searches that make one reading.
//!
//! A quick search finds most of the game and shows the writer's habits. A second one uses those,
//! and is wide only near the plies where the first met trouble or its game was far behind.
//!
//! With two sheets, the ways to line them up can crowd the true game out of the beam. So when a pair
//! is in trouble, each sheet is read alone, and a search that keeps its sure moves is tried too.

use super::beam::Effort;
use super::confidence::{clues, confidence};
use super::inked::Inked;
use super::lattice::Lattice;
use super::letters::{Habits, Letters};
use super::observations::Observations;
use super::pins::{Pins, satisfies};
use super::search::{Problem, UNKNOWN_WHIM, Unmet};
use super::steps::{self, DEPARTS, Step};
use super::{Request, habits, illegal, literal, outlook};
use crate::chess::{Fix, Ply};
use crate::models::Models;
use crate::notation::Language;
use crate::notation::plain::extent_of_notation;

const QUICK: Effort = Effort { width: 32, margin: 9.0, variety: 0, reach: 13.0 };
const CAREFUL: Effort = Effort { width: 32, margin: 10.0, variety: 1, reach: 13.0 };
const WIDE: Effort = Effort { width: 64, margin: 13.0, variety: 1, reach: 21.0 };
/// For running text and descriptive notation, where the search has no outlook.
const WIDER: Effort = Effort { width: 96, margin: 14.0, variety: 2, reach: 17.0 };
/// For fixes that no likely game meets.
const UTMOST: Effort = Effort { width: 600, margin: 25.0, variety: 6, reach: 40.0 };

/// The plies around trouble in which the search is wide. Its cause mostly lies well before it.
const WIDE_BEFORE: usize = 24;
const WIDE_AFTER: usize = 4;
/// It is wide too where the first search's game was this far behind, or it could lose that game.
const BEHIND: f32 = 5.0;

/// The confidence from which one sheet's move guides the search of a pair.
const LIKELY: f32 = 0.8;

/// A search's games, and the best of them.
pub struct Searched {
    pub lattice: Lattice,
    pub steps: Vec<Step>,
    /// It ends before a move that leaves the king in check.
    pub is_cut: bool,
    score: f32,
}

/// The moves of a sheet that was read alone, up to the last likely one, each with its confidence.
type Guide = Vec<(Fix, f32)>;

struct Pass<'a> {
    models: &'a Models,
    request: &'a Request<'a>,
    inked: &'a [Inked<'a>],
    letters: &'a [Letters],
    whim: f32,
    guides: &'a [Guide],
    limit: Ply,
}

impl Pass<'_> {
    fn run(&self, effort: impl Fn(Ply) -> Effort) -> Result<Searched, Unmet> {
        let Self { models, request, inked, whim, .. } = *self;
        let sheets: Vec<Observations> = inked
            .iter()
            .zip(self.letters)
            .map(|(inked, letters)| Observations::new(inked.in_game(), letters, &models.costs))
            .collect();
        let (pins, unwritten) = (&Pins::new(&request.pins, inked), &request.unwritten);
        let problem = Problem { unwritten, pins, whim, ..Problem::new(models, &sheets, &request.start) };
        let search_in = |problem: Problem, guide: &[Fix]| {
            let limit = problem.limit.min(self.limit);
            let lattice =
                Problem { fixes: &[problem.fixes, guide].concat(), limit, ..problem }.search(&effort)?;
            let (score, path) = lattice.best();
            Ok(Searched { steps: steps::replay(&problem, &lattice, &path), lattice, score, is_cut: false })
        };
        let search = |fixes: &[Fix], guide: &[Fix]| search_in(Problem { fixes, ..problem }, guide);
        // The cells after an early end still help to read those before it, so the search goes on through them.
        let moves: Vec<Fix> = request.fixes.iter().filter(|fix| fix.san.is_some()).cloned().collect();
        let mut found = search(&moves, &[])?;
        if let [inked] = inked
            && !literal::is_as_written(&found.steps, inked)
            && let Ok(plain) = search_in(Problem { fixes: &moves, is_literal: true, ..problem }, &[])
            && let Some(overruled) = literal::overruled(&plain.steps, &found.steps, inked)
            && let Ok(guided) =
                search(&moves, &Vec::from_iter(overruled.iter().map(|&at| plain.steps[at].fix())))
        {
            found = guided;
            overruled.iter().for_each(|&at| found.steps[at].surest = literal::DISPUTED);
        }
        for guide in self.guides {
            let above = |least: f32| {
                Vec::from_iter(guide.iter().filter(|(_, sure)| *sure > least).map(|(fix, _)| fix.clone()))
            };
            let step = |fix: &Fix| found.steps.get(fix.ply.0 - request.start.ply(0).0);
            let is_met =
                |fix: &Fix| step(fix).zip(fix.san).is_some_and(|(step, san)| satisfies(&san, step.played));
            let likely = above(LIKELY);
            if likely.iter().all(is_met) {
                continue;
            }
            // A sheet that is sure of how the game goes on must not be silenced by one that is illegible.
            let goes_on = likely.iter().filter(|fix| step(fix).is_none()).count() > 2;
            let guided = search(&moves, &likely).or_else(|_| search(&moves, &above(0.0)));
            if let Some(guided) = guided.ok().filter(|guided| goes_on || guided.score > found.score) {
                found = guided;
                // The search was not free, so a move that one sheet alone has is no surer than on that.
                let is_on_both =
                    |step: &Step| step.cells.iter().all(|cell| cell.is_some_and(|(_, fit)| fit > DEPARTS));
                let steps = found.steps.iter_mut().zip(guide).filter(|(step, _)| !is_on_both(step));
                steps.for_each(|(step, (_, sure))| step.surest = *sure);
            }
        }
        if let Some(written) = illegal::ending(&found.steps, &sheets[0]).filter(|_| request.end().is_none()) {
            let is_likelier =
                |cut: &Searched| illegal::gain(&cut.steps, &found.steps) > -models.costs.illegal.ln();
            found = search(&moves, &written)
                .ok()
                .filter(is_likelier)
                .map_or(found, |cut| Searched { is_cut: true, ..cut });
        }
        match request.end() {
            Some(end) if request.start.ply(found.steps.len()) < end.ply => search(&request.fixes, &[]),
            _ => Ok(found),
        }
    }
}

fn guide(models: &Models, request: &Request, inked: &mut Inked, language: &Language) -> Guide {
    let alone = Request { start: request.start.clone(), fixes: request.fixes.clone(), ..Request::default() };
    let Ok(Searched { lattice, steps, .. }) =
        best(models, &alone, std::slice::from_mut(inked), std::slice::from_ref(language))
    else {
        return Vec::new();
    };
    let odds = lattice.odds();
    let given =
        |(ply, step): (usize, &Step)| (step.fix(), confidence(&clues(ply, &steps, &odds), &models.costs));
    let mut guide: Guide = steps.iter().enumerate().map(given).collect();
    guide.truncate(guide.iter().rposition(|(_, sure)| *sure > LIKELY).map_or(0, |last| last + 1));
    guide
}

/// Whether a pair's game departs from both sheets, or ends before one of them.
fn is_troubled(steps: &[Step], inked: &[Inked]) -> bool {
    let goes_on = |(sheet, inked): (usize, &Inked)| inked.moves_from(steps::end_on(steps, sheet)) > 1.0;
    steps.iter().any(|step| step.fit() < DEPARTS && !step.is_given) || inked.iter().enumerate().any(goes_on)
}

/// The ply up to which a search can find a game. Writing that is no notation would keep it busy to its end.
fn limit(request: &Request, inked: &[Inked]) -> Ply {
    /// Plies that are allowed for beyond the notation, for what is illegible or left out.
    const SPARE: usize = 16;
    let noted = |inked: &Inked| {
        let cells = inked.in_game();
        Some(extent_of_notation(cells.iter().map(|(entry, _)| entry.evidence)))
            .filter(|&noted| noted < cells.len())
    };
    let longest = inked.iter().try_fold(0, |most, inked| Some(noted(inked)?.max(most)));
    let is_free = request.fixes.is_empty() && request.pins.is_empty();
    longest.filter(|_| is_free).map_or(Ply(usize::MAX), |cells| request.start.ply(cells + SPARE))
}

/// The games for a request. `inked` is left adapted to the writers.
pub fn best(
    models: &Models,
    request: &Request,
    inked: &mut [Inked],
    languages: &[Language],
) -> Result<Searched, Unmet> {
    let limit = limit(request, inked);
    let usual =
        |(language, inked): (&Language, &Inked)| Letters::new(language, inked.style, Habits::default());
    let mut letters: Vec<Letters> = languages.iter().zip(&*inked).map(usual).collect();
    let quick = |inked: &[Inked], guides: &[Guide]| {
        Pass { models, request, inked, letters: &letters, whim: UNKNOWN_WHIM, guides, limit }
            .run(|_| QUICK)
            .ok()
    };
    let (mut first, mut guides) = (quick(inked, &[]), Vec::new());
    if inked.len() > 1 && first.as_ref().is_some_and(|first| is_troubled(&first.steps, inked)) {
        guides.extend(
            inked.iter_mut().zip(languages).map(|(inked, language)| guide(models, request, inked, language)),
        );
        first = quick(inked, &guides);
    }
    if let Some(Searched { steps, .. }) = &first {
        for (sheet, (inked, language)) in inked.iter_mut().zip(languages).enumerate() {
            letters[sheet] = Letters::new(language, inked.style, habits::of(steps, sheet, inked));
            inked.adapt(&habits::quirks(steps, sheet, inked, language), &models.costs);
        }
    }
    let whim = first.as_ref().map_or(UNKNOWN_WHIM, |first| habits::whim(&first.steps));
    let troubles = first.as_ref().map_or(vec![0], |first| steps::troubles(&first.steps, inked));
    let steps = first.map(|first| first.steps).unwrap_or_default();
    let has_outlook = |inked: &Inked| outlook::is_possible(&inked.cells, inked.style);
    let wide = if inked.iter().all(has_outlook) { WIDE } else { WIDER };
    let effort = |Ply(ply)| {
        let step = (ply - request.start.ply(0).0).min(steps.len());
        let near = step.saturating_sub(WIDE_AFTER)..=step + WIDE_BEFORE;
        let is_behind = steps.get(step).is_some_and(|step| step.lag > BEHIND);
        if is_behind || troubles.iter().any(|trouble| near.contains(trouble)) { wide } else { CAREFUL }
    };
    let pass = Pass { models, request, inked, letters: &letters, whim, guides: &guides, limit };
    pass.run(effort).or_else(|_| pass.run(|_| UTMOST))
}
