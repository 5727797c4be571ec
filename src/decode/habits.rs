//! Learns a writer's habits from a first reading of their sheet.

use shakmaty::Role;

use super::ink::Ink;
use super::sheet::Inked;
use super::spelling::Habits;
use super::steps::Step;
use crate::evidence::alphabet::shapes;

/// The usual habit counts as this many sightings.
const USUAL: f32 = 1.5;

pub fn of(steps: &[Step], sheet: usize, inked: &Inked) -> Habits {
    let share = |usual: f32, sighting: &dyn Fn(&Step, &Ink) -> Option<f32>| {
        let seen = steps.iter().filter_map(|step| sighting(step, &inked.0[step.cells[sheet]?.0].1));
        let (sum, count) = seen.fold((USUAL * usual, USUAL), |(sum, count), seen| (sum + seen, count + 1.0));
        (sum / count).min(0.95)
    };
    let usual = Habits::default();
    let english = Role::ALL.map(|role| {
        let letter = shapes(&role.upper_char().to_string());
        let seen = |ink: &Ink| ink.then_any_square(&ink.spell(&ink.start, &letter)).min(1.0);
        // One sighting may be the very misreading that is in question.
        let share = share(0.0, &|step, ink| (step.played.role() == role && !step.played.is_castle()).then(|| seen(ink)));
        (share * share).max(usual.english[0])
    });
    Habits {
        captures: share(usual.captures, &|step, ink| step.played.is_capture().then_some(ink.capture)),
        checks: share(usual.checks, &|step, ink| step.check.then_some(ink.check)),
        english,
    }
}
