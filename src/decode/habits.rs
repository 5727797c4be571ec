//! Learns a writer's habits from a first reading of their sheet.

use std::collections::BTreeMap;

use shakmaty::{Position, Role};

use super::ink::{Ink, Quirk};
use super::inked::Inked;
use super::kinds::{file_shape, is_sign, rank_shape};
use super::letters::Habits;
use super::search::UNKNOWN_WHIM;
use super::steps::{DEPARTS, Step};
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;
use crate::notation::descriptive::{Order, in_letters};
use crate::notation::forms::{Form, Style};

/// The usual habit counts as this many sightings.
const USUAL: f32 = 1.5;

pub fn of(steps: &[Step], sheet: usize, inked: &Inked) -> Habits {
    let share = |usual: f32, sighting: &dyn Fn(&Step, &Ink) -> Option<f32>| {
        let seen = steps.iter().filter_map(|step| sighting(step, &inked.cells[step.cells[sheet]?.0].1));
        let (sum, count) = seen.fold((USUAL * usual, USUAL), |(sum, count), seen| (sum + seen, count + 1.0));
        (sum / count).min(0.95)
    };
    let usual = Habits::default();
    let english = Role::ALL.map(|role| {
        let letter = shapes(&role.upper_char().to_string());
        let seen = |ink: &Ink| ink.then_any_square(&ink.spell(&ink.start, &letter), inked.style).min(1.0);
        // One sighting may be the very misreading that is in question.
        let share = share(0.0, &|step, ink| {
            (step.played.role() == role && !step.played.is_castle()).then(|| seen(ink))
        });
        (share * share).max(usual.english[0])
    });
    Habits {
        captures: share(usual.captures, &|step, ink| step.played.is_capture().then_some(ink.capture)),
        checks: share(usual.checks, &|step, ink| step.check.then_some(ink.check)),
        english,
        misread: share(usual.misread, &|step, _| step.cells[sheet].map(|(_, fit)| f32::from(fit < DEPARTS))),
        forms: Some(forms(steps, sheet, inked.style)),
    }
}

/// For pieces and for pawns, how often the writer chose each form where it was not the usual one.
fn forms(steps: &[Step], sheet: usize, style: Style) -> [[f32; Form::COUNT]; 2] {
    let mut counts = [[(0.0f32, USUAL); Form::COUNT]; 2];
    for step in steps {
        let Some(chosen) = step.forms[sheet] else { continue };
        for (form, _) in &step.kind.forms(style)[1..] {
            let (seen, possible) = &mut counts[usize::from(step.kind.is_pawn)][form.index()];
            (*seen, *possible) = (*seen + f32::from(*form == chosen), *possible + 1.0);
        }
    }
    // One sighting may be the very misreading that is in question, so it counts half.
    counts.map(|forms| forms.map(|(seen, possible)| (seen - 0.5).max(0.0) / possible))
}

/// The share of moves that these players make at random. The prior has learned from adults, and a beginner surprises it.
pub fn whim(steps: &[Step]) -> f32 {
    /// That of the prior's own games, which counts as so many moves.
    const ADULT: (f32, f32) = (0.05, 6.0);
    let round = |whim: f32, _| {
        let random = steps.iter().map(|step| whim / (whim + (1.0 - whim) * step.odds));
        (random.sum::<f32>() + ADULT.0 * ADULT.1) / (steps.len() as f32 + ADULT.1)
    };
    // One game tells a beginner from an adult, and no more.
    Some((0..20).fold(UNKNOWN_WHIM, round)).filter(|&whim| whim > UNKNOWN_WHIM).unwrap_or(ADULT.0)
}

/// The letters and figures of a move's usual spellings.
fn spelled(Step { played, before, .. }: &Step, style: Style, language: &Language) -> Vec<Vec<Shape>> {
    if style == Style::Descriptive {
        let parts = Order::of(language).parts(*played, before.turn());
        let [movers, targets] = parts
            .map(|names| Vec::from_iter(names.into_iter().map(|it| it.0).filter(|it| !it.contains('('))));
        let texts =
            movers.iter().flat_map(|mover| targets.iter().map(move |target| [&**mover, target].concat()));
        let knights = |text: String| {
            language.symbols(Role::Knight).iter().map(move |knight| {
                shapes(&Vec::from_iter(text.split('N').map(|part| in_letters(part, language))).join(knight))
            })
        };
        return texts.flat_map(knights).collect();
    }
    let mut meant = match (played.role(), played.from()) {
        (Role::Pawn, Some(from)) => Vec::from_iter(played.is_capture().then(|| file_shape(from.file()))),
        (role, _) => shapes(&language.symbols(role)[0]),
    };
    meant.extend([file_shape(played.to().file()), rank_shape(played.to().rank())]);
    vec![meant]
}

/// The shapes that the reader has taken for others more than once on this sheet.
pub fn quirks(steps: &[Step], sheet: usize, inked: &Inked, language: &Language) -> Vec<Quirk> {
    let mut seen: BTreeMap<u8, Vec<Shape>> = BTreeMap::new();
    for step in steps.iter().filter(|step| !step.played.is_castle() && !step.played.is_promotion()) {
        let Some((cell, _)) = step.cells[sheet] else { continue };
        let mut read = inked.cells[cell].0.evidence.best_shapes();
        read.retain(|&shape| !is_sign(shape));
        let misread =
            |meant: &Vec<Shape>| read.iter().zip(meant).filter(|(read, meant)| read != meant).count();
        let forms =
            spelled(step, inked.style, language).into_iter().filter(|meant| meant.len() == read.len());
        if let Some(meant) = forms.min_by_key(misread).filter(|meant| misread(meant) < 2) {
            meant.iter().zip(read).for_each(|(meant, read)| seen.entry(meant.0).or_default().push(read));
        }
    }
    let mut quirks = Vec::new();
    for (meant, mut read) in seen {
        read.sort_by_key(|shape| shape.0);
        // One sighting may be the very misreading that is in question, so it is not counted.
        let repeated = read.chunk_by(|a, b| a == b).filter(|same| same.len() > 1 && same[0].0 != meant);
        let share = |same: &[Shape]| (same.len() - 1) as f32 / (read.len() as f32 + USUAL);
        quirks.extend(repeated.map(|same| Quirk { meant: Shape(meant), read: same[0], share: share(same) }));
    }
    quirks
}
