//! A position that a person has set up: the game's start, or where it goes on after an illegal move.
//!
//! In this module's neighbours a ply counts from the start, whatever its number. Only the decoder has numbers.

use serde::{Deserialize, Serialize};

use super::corrections::{Corrections, last_on};
use super::pages::{Anchor, Pages};
use super::{Game, State};
use crate::chess::{Ply, Start};
use crate::decode::{Leg, Request};
use crate::error::{Error, Result};

/// Written moves that can lie between the last legal one and the position.
const MOST_PASSED: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub start: Start,
    pub earlier: Vec<Leg>,
    /// On each sheet, the last cell before the position.
    pub after: Vec<Anchor>,
}

impl Setup {
    /// Turns a request whose plies count from the start into one with their numbers.
    pub(super) fn apply(&self, request: &mut Request, pages: &Pages) {
        let plies = request.fixes.iter_mut().map(|fix| &mut fix.ply).chain(&mut request.unwritten);
        plies
            .chain(request.pins.iter_mut().map(|pin| &mut pin.ply))
            .for_each(|ply| *ply = self.start.ply(ply.0));
        request.start = self.start.clone();
        for (sheet, cell) in self.after.iter().filter_map(|anchor| pages.find(anchor)) {
            request.sheets[sheet].first = Some(cell + 1);
        }
    }
}

impl Game {
    /// A person's, or else the batch's.
    pub(super) fn setup(&self, state: &State) -> Setup {
        state
            .setup
            .clone()
            .unwrap_or_else(|| Setup { start: self.assigned.start.clone(), ..Setup::default() })
    }

    /// Has the game go on from a position `after` so many of its moves. What was said about moves is let go.
    pub(super) fn set_up(&self, state: &mut State, fen: &str, Ply(after): Ply, pages: &Pages) -> Result<()> {
        let (shown, mut setup) = (&self.reading, Setup { start: Start::from_fen(fen)?, ..self.setup(state) });
        let moves =
            shown.moves.get(..after).ok_or_else(|| Error::input("the game does not reach that move"))?;
        if after > 0 {
            let passed =
                setup.start.ply(0).0.checked_sub(shown.start.ply(after).0).filter(|it| *it <= MOST_PASSED);
            let wrong = || {
                Error::input(format!(
                    "the position must be that at move {}, or just after it",
                    shown.start.ply(after).number()
                ))
            };
            let passed = passed.ok_or_else(wrong)?;
            let lasts =
                Vec::from_iter((0..pages.sheets()).filter_map(|sheet| last_on(sheet, after, shown, pages)));
            let unread =
                lasts.iter().take(1).flat_map(|&(sheet, cell)| pages.on(sheet).skip(cell + 1).take(passed));
            setup.earlier.push(Leg {
                start: shown.start.clone(),
                moves: moves.iter().map(|played| played.san.clone()).collect(),
                unread: unread.map(|(_, cell)| cell.evidence.text()).collect(),
            });
            setup.after =
                lasts.iter().filter_map(|&(sheet, cell)| pages.anchor((sheet, cell + passed))).collect();
        }
        state.corrections =
            Corrections { ignored: std::mem::take(&mut state.corrections.ignored), ..Corrections::default() };
        state.setup = Some(setup);
        Ok(())
    }
}
