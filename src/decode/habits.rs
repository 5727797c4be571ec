//! Learns a writer's habits from a first reading of their sheet.

use std::collections::BTreeMap;

use shakmaty::Role;

use super::ink::{Ink, Quirk, file_shape, is_sign, rank_shape};
use super::observations::Inked;
use super::spelling::Habits;
use super::steps::Step;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;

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
        let seen = |ink: &Ink| ink.then_any_square(&ink.spell(&ink.start, &letter)).min(1.0);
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
    }
}

/// The shapes that the reader has taken for others more than once on this sheet.
pub fn quirks(steps: &[Step], sheet: usize, inked: &Inked, language: &Language) -> Vec<Quirk> {
    let mut seen: BTreeMap<u8, Vec<Shape>> = BTreeMap::new();
    for step in steps.iter().filter(|step| !step.played.is_castle() && !step.played.is_promotion()) {
        let Some((cell, _)) = step.cells[sheet] else { continue };
        let mut read = inked.cells[cell].0.evidence.best_shapes();
        read.retain(|&shape| !is_sign(shape));
        let mut meant = match (step.played.role(), step.played.from()) {
            (Role::Pawn, Some(from)) => {
                Vec::from_iter(step.played.is_capture().then(|| file_shape(from.file())))
            }
            (role, _) => shapes(&language.symbols(role)[0]),
        };
        meant.extend([file_shape(step.played.to().file()), rank_shape(step.played.to().rank())]);
        if read.len() == meant.len()
            && read.iter().zip(&meant).filter(|(read, meant)| read != meant).count() < 2
        {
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
