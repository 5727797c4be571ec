//! Joining two games, and its inverse.

use std::collections::{HashMap, HashSet};

use super::corrections::{Corrections, Pin};
use super::pages::Pages;
use super::{Assigned, Context, Game, PageId, Part, State};
use crate::chess::{Ply, Tags};
use crate::error::{Error, Result};
use crate::limits;
use crate::notation::plain::is_plain_move;
use crate::warning::WarningKind;

/// Both copies' pins, as one game's.
fn merged(mut pins: Vec<Pin>, others: Vec<Pin>) -> Result<Vec<Pin>> {
    for other in others {
        match pins.iter_mut().find(|own| own.ply == other.ply && !own.waiting && !other.waiting) {
            Some(own) if own.san != other.san => {
                let (at, own, other) = (own.ply.dotted(), own.san, other.san);
                return Err(Error::input(format!(
                    "One game has {at} {own} confirmed or checked, and the other {at} {other}. Release or uncheck one first."
                )));
            }
            Some(own) => {
                own.held = own.held.and(other.held);
                if own.inserted == other.inserted && !other.cells.is_empty() && !own.cells.is_empty() {
                    own.cells.extend(other.cells);
                }
            }
            None => pins.push(other),
        }
    }
    pins.sort_by_key(|pin| pin.ply);
    Ok(pins)
}

impl Corrections {
    /// Whether it has a pin's move before all cells.
    fn starts_with(&self, pin: &Pin) -> bool {
        self.pins.iter().any(|own| own.cells.is_empty() && own.san == pin.san)
    }

    /// A part has its new moves both by number and tied to their cells. This has them by number alone.
    fn as_given(&self) -> Self {
        let mut given = self.clone();
        given.release(|pin| self.fixes.iter().any(|fix| fix.ply == pin.ply));
        given
    }

    /// Whether a person has said the same in both, wherever the game ends.
    fn says_same(&self, other: &Self) -> bool {
        let said = |corrections: &Self| {
            let confirmed = corrections.pins.iter().filter(|pin| pin.held.is_none());
            confirmed.map(|pin| (pin.san, pin.cells.clone())).collect::<Vec<_>>()
        };
        said(self) == said(other) && self.ignored == other.ignored
    }
}

impl Game {
    /// The state that goes into a join or a split, in which a checked game's moves are held, and
    /// the game as it is now.
    fn as_part(&mut self, context: Context) -> Result<(State, Part)> {
        let (mut state, pages) = self.opened(context)?;
        let mut own = State { checked: self.state.checked.clone(), parts: Vec::new(), ..state.clone() };
        // Tied to its cell, a new move could come back under another number. See `Corrections::as_given`.
        own.corrections.fixes.clone_from(&self.state.corrections.fixes);
        own.corrections.unwritten.clone_from(&self.state.corrections.unwritten);
        match self.state.checked {
            Some(_) => {
                state.corrections.hold(&Vec::from_iter(0..self.reading.moves.len()), &self.reading, &pages)
            }
            None => state.corrections.pins.retain(|pin| pin.held.is_none() || pin.inserted || pin.waiting),
        }
        Ok((state, Part { state: own, assigned: self.assigned.clone() }))
    }

    /// Takes another game's pages, as the other player's `copy` or else as the next pages.
    pub fn join(&mut self, mut other: Self, copy: bool, context: Context) -> Result<()> {
        let mut game = self.clone();
        let ((mut state, own), (theirs, their_part)) = (game.as_part(context)?, other.as_part(context)?);
        if theirs.pages().any(|page| state.has(&page)) {
            return Err(Error::input("The two games share a page."));
        }
        let waiting =
            theirs.corrections.pins.iter().filter(|pin| pin.waiting && !copy).flat_map(|pin| &pin.cells);
        let woken: Vec<PageId> = waiting.map(|anchor| anchor.page.clone()).collect();
        let (mine, added) = (&mut state.corrections, theirs.corrections);
        mine.ignored.extend(added.ignored);
        let (own_start, their_start) = (&self.reading.start, &other.reading.start);
        if copy && own_start != their_start && !added.pins.is_empty() {
            return Err(Error::input(
                "The two games start from different positions. Set up the same in both.",
            ));
        } else if copy {
            mine.pins = merged(std::mem::take(&mut mine.pins), added.pins)?;
            let ends = mine.end.take().into_iter().chain(added.end);
            mine.end = ends.reduce(|mut own, other| {
                own.after.extend(other.after);
                own
            });
            state.sheets.extend(theirs.sheets);
        } else {
            // A move that was inserted before a page's first now comes after all that the game has.
            let is_placed = |pin: &Pin| !pin.cells.is_empty();
            let ply = |pin: &Pin| Ply(their_start.ply(pin.ply.0).0.abs_diff(own_start.ply(0).0));
            mine.pins.extend(added.pins.into_iter().map(|pin| Pin {
                waiting: pin.waiting || !is_placed(&pin),
                ply: ply(&pin),
                ..pin
            }));
            mine.end = added.end.filter(|end| !end.after.is_empty());
            for pages in theirs.sheets {
                state
                    .sheets
                    .iter_mut()
                    .min_by_key(|own| own.len())
                    .into_iter()
                    .for_each(|own| own.extend(pages.clone()));
            }
        }
        if state.sheets.len() > 2 {
            return Err(Error::input("A game has two sheets at most. Split one off first."));
        } else if state.sheets.iter().any(|pages| pages.len() > limits::SHEET_PAGES) {
            return Err(Error::input(format!("A sheet has {} pages at most.", limits::SHEET_PAGES)));
        }
        state.tags = Tags::layered([&theirs.tags, &state.tags]);
        state.parts.extend(theirs.parts.into_iter().chain([their_part, own]));
        game.rearrange(state, &woken, context)?;
        game.tell_dropped(self, context);
        game.tell_misfit(context)?;
        *self = game;
        Ok(())
    }

    /// Warns if most of the plain moves on some page are not played as they are written.
    fn tell_misfit(&mut self, context: Context) -> Result<()> {
        let pages = Pages::load(&self.state.sheets, context.scans)?;
        let played = self.reading.moves.iter().filter(|played| played.note.is_none());
        let used: HashSet<_> =
            played.flat_map(|played| &played.cells).map(|&cell| pages.index(cell)).collect();
        let mut counts: HashMap<PageId, [usize; 2]> = HashMap::new();
        for sheet in 0..pages.sheets() {
            let plain = pages.on(sheet).enumerate().filter(|(_, (_, cell))| is_plain_move(&cell.evidence));
            for (cell, anchor) in plain.filter_map(|(cell, _)| Some((cell, pages.anchor((sheet, cell))?))) {
                counts.entry(anchor.page).or_default()[usize::from(used.contains(&(sheet, cell)))] += 1;
            }
        }
        if counts.values().any(|[misfits, fits]| *misfits > 2.max(fits / 2)) {
            let text = "these pages do not fit together; undo, and try the other order or another game";
            self.warnings.push(WarningKind::Correction.says(text));
        }
        Ok(())
    }

    /// The pages from one on to the end of its sheet.
    pub fn pages_from(&self, (sheet, page): (usize, usize)) -> Result<Vec<PageId>> {
        let pages = self
            .state
            .sheets
            .get(sheet)
            .and_then(|pages| pages.get(page..))
            .filter(|pages| !pages.is_empty());
        Ok(pages
            .ok_or_else(|| Error::input("The game has no such page."))?
            .iter()
            .map(PageId::original)
            .collect())
    }

    /// What some of its pages are as a game of their own. Names that were typed since a join go
    /// with the side that `stays`. `earlier` are games that these pages have been, as far as known.
    pub fn part(
        &mut self,
        has: impl Fn(&PageId) -> bool,
        stays: bool,
        earlier: &[Part],
        context: Context,
    ) -> Result<(State, Option<Assigned>)> {
        let (whole, _) = self.as_part(context)?;
        let own = |pages: &Vec<PageId>| pages.iter().filter(|page| has(&page.original())).cloned().collect();
        let mut state =
            State::new(whole.sheets.iter().map(own).filter(|pages: &Vec<_>| !pages.is_empty()).collect());
        let is_start = whole.sheets.iter().any(|pages| has(&pages[0].original()));
        state.corrections = whole.corrections.on(&has, is_start);

        let all = || earlier.iter().chain(&whole.parts);
        let inside: Vec<&Part> = all().filter(|part| part.state.pages().all(|page| has(&page))).collect();
        let same = inside.iter().rfind(|part| part.state.has_same_pages(&state));
        // A move that was inserted before a sheet's first has no cell to tell whose it is.
        let is_in = |part: &Part, pin: &Pin| part.state.corrections.starts_with(pin);
        let is_own = |pin: &Pin| {
            inside.iter().any(|part| is_in(part, pin))
                || is_start && !whole.parts.iter().any(|part| is_in(part, pin))
        };
        state.corrections.pins.retain(|pin| !pin.cells.is_empty() || is_own(pin));
        state.parts = whole
            .parts
            .iter()
            .filter(|part| inside.contains(part) && !part.state.has_same_pages(&state))
            .cloned()
            .collect();
        state.tags =
            Tags::layered(same.map_or(&inside[..], std::slice::from_ref).iter().map(|part| &part.state.tags));
        state.language = same.map_or(whole.language.clone(), |part| part.state.language.clone());
        state.setup = if is_start { whole.setup.clone() } else { None };
        if !stays || !is_start {
            state.setup = same.map_or(state.setup.take(), |part| part.state.setup.clone());
        }
        if stays {
            let is_new = |(name, value): &(&str, &str)| {
                whole.parts.iter().all(|part| part.state.tags.get(name) != Some(value))
            };
            whole.tags.iter().filter(is_new).try_for_each(|(name, value)| state.tags.keep(name, value))?;
        }
        match same.map(|part| &part.state) {
            Some(was) if was.sheets == state.sheets && was.corrections.says_same(&state.corrections) => {
                (state.corrections, state.checked) = (was.corrections.as_given(), was.checked.clone());
            }
            _ if is_start => {}
            _ => state.corrections.pins.iter_mut().for_each(|pin| pin.waiting = true),
        }
        Ok((state, same.map(|part| part.assigned.clone())))
    }

    /// Takes the state that [`Self::part`] gave. Confirmed moves that its pages no longer lead to wait.
    pub fn become_part(
        &mut self,
        (state, assigned): (State, Option<Assigned>),
        context: Context,
    ) -> Result<()> {
        let mut game = self.clone();
        game.assigned.warnings.clear();
        game.assigned = assigned.unwrap_or(game.assigned);
        game.rearrange(state.clone(), &[], context).or_else(|_| {
            let mut state = state;
            state.corrections.pins.iter_mut().for_each(|pin| pin.waiting = true);
            game.rearrange(state, &[], context)
        })?;
        *self = game;
        Ok(())
    }
}
