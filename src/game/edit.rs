//! The changes that a person makes to one game.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::pages::{Anchor, Pages};
use super::{Checked, Context, Correction, Game, PageId, State, sans};
use crate::chess::{Ply, Tags};
use crate::decode::contradiction;
use crate::error::{Error, Result};
use crate::notation::Language;
use crate::notation::plain::is_plain_move;
use crate::warning::WarningKind;

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    Check {
        checked: bool,
    },
    /// None has it detected.
    Language {
        code: Option<String>,
    },
    Tags {
        tags: BTreeMap<String, String>,
    },
    /// The position `after` so many of its moves.
    Start {
        fen: String,
        after: Ply,
    },
    Undo,
    Redo,
    /// Takes the tags of one of these pairings.
    #[serde(skip)]
    Pair {
        rows: Vec<Tags>,
        row: usize,
    },
    /// Takes another scan of one of its pages.
    #[serde(skip)]
    Rescan(PageId),
    #[serde(untagged)]
    Moves(Correction),
}

impl Game {
    /// Makes a change and reads the game again where needed. If it fails, nothing has changed.
    pub fn apply(&mut self, edit: &Edit, context: Context) -> Result<()> {
        let mut game = self.clone();
        game.warnings.retain(|warning| warning.kind != WarningKind::Correction);
        match edit {
            Edit::Undo | Edit::Redo => game.travel(matches!(edit, Edit::Undo), context)?,
            Edit::Tags { tags } => {
                game.retag(|own| tags.iter().try_for_each(|(name, value)| own.set(name, value)))?
            }
            Edit::Pair { rows, row } => game.pair(rows, *row)?,
            Edit::Check { checked } if *checked == self.state.checked.is_some() => {}
            Edit::Check { checked: true } => game.check(context),
            Edit::Check { checked: false } => game.uncheck(context)?,
            Edit::Moves(correction) => game.correct(correction, context)?,
            Edit::Language { code } => {
                let language = code.as_deref().map(Language::from_code).transpose()?;
                game.reread(context, |state, _, _| {
                    state.language = language.map(|language| language.code().to_owned());
                    state.corrections.pins.retain(|pin| pin.held.is_none());
                    Ok(0)
                })?;
            }
            Edit::Start { fen, after } => {
                game.reread(context, |state, game, pages| {
                    game.set_up(state, fen, *after, pages).map(|()| 0)
                })?;
            }
            Edit::Rescan(page) => game.take_scan(page, context)?,
        }
        if !matches!(edit, Edit::Moves(Correction::End { .. }) | Edit::Start { after: Ply(1..), .. }) {
            game.tell_dropped(self, context);
        }
        *self = game;
        Ok(())
    }

    fn retag(&mut self, change: impl FnOnce(&mut Tags) -> Result<()>) -> Result<()> {
        let mut state = self.state.clone();
        change(&mut state.tags).map(|()| self.remember(state))
    }

    fn pair(&mut self, rows: &[Tags], row: usize) -> Result<()> {
        let new = rows.get(row).ok_or_else(|| Error::input("The pairings have no such row."))?;
        // What only the earlier row had must not stay with the new players.
        let shown = self.tagged().tags;
        let is_shown = |row: &&Tags| ["White", "Black"].iter().all(|side| row.get(side) == shown.get(side));
        let old = rows.iter().find(is_shown).into_iter().flat_map(Tags::iter);
        // A reported result must not pass for the sheet's own, if that has one.
        let is_new = |(name, _): &(&str, &str)| *name != "Result" || self.reading.result == "*";
        let new = Tags::try_from(Vec::from_iter(
            new.iter().filter(is_new).map(|(name, value)| (name.to_owned(), value.to_owned())),
        ))?;
        self.retag(|tags| {
            old.filter(|(name, value)| shown.get(name) == Some(value))
                .try_for_each(|(name, _)| tags.set(name, ""))?;
            tags.overlay(&new);
            Ok(())
        })
    }

    /// Whether what follows the last move is plainly more moves, as after one that was illegal.
    fn plainly_goes_on(&self, pages: &Pages) -> bool {
        let is_over = self.reading.on_board().is_some();
        let goes_on = |sheet: usize| {
            let used =
                self.reading.moves.iter().flat_map(|played| &played.cells).map(|&cell| pages.index(cell));
            let first = used.filter(|cell| cell.0 == sheet).map(|cell| cell.1 + 1).max().unwrap_or(0);
            let plain = pages.on(sheet).skip(first).filter(|(_, cell)| is_plain_move(&cell.evidence));
            plain.count() >= self.reading.unread.len().min(2)
        };
        !is_over && (0..pages.sheets()).any(goes_on)
    }

    fn check(&mut self, context: Context) {
        if Pages::load(&self.state.sheets, context.scans).is_ok_and(|pages| !self.plainly_goes_on(&pages)) {
            self.reading.unread.clear();
        }
        self.remember(State { checked: Some(Checked::of(&self.reading)), ..self.state.clone() });
    }

    /// The moves stay, and so does the end, whatever the decoder would make of the sheet today.
    fn uncheck(&mut self, context: Context) -> Result<()> {
        let (mut open, length) = (self.clone(), self.reading.moves.len());
        open.reread(context, |_, _, _| Ok(length))?;
        if open.reading.moves.len() > length {
            return self.correct(&Correction::End { ply: Ply(length) }, context);
        }
        *self = open;
        Ok(())
    }

    /// The state with its corrections tied to their cells, and no longer checked. The moves of a
    /// checked game keep their cells too, since its stored moves overrule its corrections.
    pub(super) fn opened(&mut self, context: Context) -> Result<(State, Pages)> {
        self.catch_up(context)?;
        let (mut state, pages) = (self.state.clone(), Pages::load(&self.state.sheets, context.scans)?);
        if state.checked.take().is_some() {
            state.corrections.retie(&self.reading, &pages);
        }
        state.corrections.tie(&self.reading, &pages);
        Ok((state, pages))
    }

    /// Changes what is read. `change` returns how many of the first moves must stay.
    fn reread(
        &mut self,
        context: Context,
        change: impl FnOnce(&mut State, &Self, &Pages) -> Result<usize>,
    ) -> Result<()> {
        let (mut state, pages) = self.opened(context)?;
        let kept = change(&mut state, self, &pages)?;
        let known = if (&state.language, &state.setup) == (&self.state.language, &self.state.setup) {
            self.reading.languages.clone()
        } else {
            Vec::new()
        };
        self.read(&mut state, kept, &known, context)?;
        self.remember(state);
        Ok(())
    }

    fn correct(&mut self, correction: &Correction, context: Context) -> Result<()> {
        let (before, mut plies) = (self.made_up(), Vec::new());
        self.reread(context, |state, game, pages| {
            let before = state.corrections.apply(correction, &game.reading, pages)?;
            plies.extend(state.corrections.confirmed());
            // Any other correction may put an earlier move right, unless a person has checked that.
            let is_kept = game.state.checked.is_some() || matches!(correction, Correction::End { .. });
            Ok(if is_kept { before } else { 0 })
        })?;
        // A move in place of another must not be squared with a later one by making up a move for each side.
        let &Correction::Play { ply, inserted: false, .. } = correction else { return Ok(()) };
        let made_up: Vec<usize> = self.made_up().into_iter().filter(|&own| own >= ply.0).collect();
        let new = made_up.get(before.iter().filter(|&&own| own >= ply.0).count() + 1);
        let pins = self.state.corrections.pins.iter().filter(|pin| pin.held.is_none() && !pin.waiting);
        match pins.zip(plies).find(|(pin, _)| new.is_some_and(|&new| pin.ply.0 > new)) {
            Some((pin, shown_at)) => Err(contradiction(self.reading.start.ply(shown_at.0), pin.san)),
            None => Ok(()),
        }
    }

    /// The plies that are in no cell.
    fn made_up(&self) -> Vec<usize> {
        (0..self.reading.moves.len()).filter(|&ply| self.reading.moves[ply].cells.is_empty()).collect()
    }

    fn take_scan(&mut self, page: &PageId, context: Context) -> Result<()> {
        let (mut state, _) = self.opened(context)?;
        let own = state.sheets.iter_mut().flatten().find(|own| own.original() == page.original());
        *own.ok_or_else(|| Error::input("The game has no such page."))? = page.clone();
        state.corrections.pins.retain(|pin| pin.held.is_none());
        self.rearrange(state, &[page.original()], context)
    }

    /// Takes a state whose pages have changed. Confirmed moves on `changed` pages are played if they
    /// can be, and wait otherwise.
    pub(super) fn rearrange(&mut self, mut state: State, changed: &[PageId], context: Context) -> Result<()> {
        let (pages, mut awake) = (Pages::load(&state.sheets, context.scans)?, state.clone());
        for (pin, awake) in state.corrections.pins.iter_mut().zip(&mut awake.corrections.pins) {
            if pin.cells.iter().any(|anchor| changed.contains(&anchor.page)) {
                (pin.waiting, awake.waiting) = (true, pin.places(&pages).is_none());
            }
        }
        match self.read(&mut awake, 0, &[], context) {
            Ok(()) => self.remember(awake),
            Err(error) if awake == state => return Err(error),
            Err(_) => self.read(&mut state, 0, &[], context).map(|()| self.remember(state))?,
        }
        Ok(())
    }

    fn travel(&mut self, back: bool, context: Context) -> Result<()> {
        let (from, to) =
            if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        let mut state = from.pop().ok_or_else(|| Error::input("There is no step to go to."))?;
        to.push(self.state.clone());
        let is_shown = |checked: &Checked| {
            let moves = checked.moves.iter().filter_map(|played| played.split(' ').next());
            moves.eq(sans(&self.reading))
        };
        match &state.checked {
            Some(checked)
                if (&state.sheets, &state.setup) == (&self.state.sheets, &self.state.setup)
                    && is_shown(checked) =>
            {
                checked.restore(&mut self.reading)
            }
            None if self.state.checked.is_none() && state.is_read_like(&self.state) => {}
            _ => {
                let is_alike = (&state.sheets, &state.language, &state.setup)
                    == (&self.state.sheets, &self.state.language, &self.state.setup);
                let known = if is_alike { self.reading.languages.clone() } else { Vec::new() };
                self.read(&mut state, 0, &known, context)?;
            }
        }
        if let Some(part) = self.state.parts.iter().rfind(|part| part.state.has_same_pages(&state)) {
            self.assigned = part.assigned.clone();
        }
        self.state = state;
        Ok(())
    }

    /// The cells that moves are read from, with the ply of each.
    fn used(&self, pages: &Pages) -> Vec<(Ply, Anchor)> {
        let cells = self
            .reading
            .moves
            .iter()
            .enumerate()
            .flat_map(|(ply, played)| played.cells.iter().map(move |&cell| (ply, cell)));
        cells.filter_map(|(ply, cell)| Some((Ply(ply), pages.anchor(pages.index(cell))?))).collect()
    }

    /// Warns of the written moves that the game had `before`, and that nobody asked to be rid of.
    pub(super) fn tell_dropped(&mut self, before: &Self, context: Context) {
        let [Ok(then), Ok(now)] = [before, &*self].map(|game| Pages::load(&game.state.sheets, context.scans))
        else {
            return;
        };
        let mut kept = self.state.corrections.skipped_cells(&now);
        kept.extend(self.reading.moves.iter().flat_map(|played| &played.cells));
        let is_dropped = |(_, anchor): &(Ply, Anchor)| {
            self.state.has(&anchor.page)
                && now.find(anchor).is_none_or(|cell| !kept.contains(&now.listed(cell)))
        };
        let mut plies: Vec<Ply> =
            before.used(&then).into_iter().filter(is_dropped).map(|(ply, _)| ply).collect();
        plies.dedup();
        let moves: Vec<String> = plies
            .iter()
            .map(|ply| format!("{} {}", before.reading.dotted(*ply), before.reading.moves[ply.0].san))
            .collect();
        if !moves.is_empty() && then.digest() == before.scans {
            let text = format!("this change took written moves out of the game: {}", moves.join(", "));
            self.warnings.push(WarningKind::Correction.says(text));
        }
    }
}
