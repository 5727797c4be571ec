//! What a person has said about a game's moves, in the browser or in the terminal.
//!
//! A correction is tied to its cell, so it stays with the ink when moves before it come or go. A new
//! move goes by its number until the next edit: the decoder knows best which cell it stands in.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shakmaty::san::{San, SanPlus};

use super::PageId;
use super::pages::{Anchor, CellIndex, Pages};
use crate::chess::{Fix, Ply};
use crate::decode::{self, Place, Reading, Request};
use crate::warning::{Warning, WarningKind};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections {
    /// Not yet tied: moves and the end by their numbers, those of them that the writers left out,
    /// and on each sheet the cells that hold no move.
    #[serde(serialize_with = "as_texts", deserialize_with = "from_texts")]
    pub fixes: Vec<Fix>,
    pub(super) unwritten: Vec<Ply>,
    pub(super) skipped: [Vec<usize>; 2],
    /// In the game's order.
    #[serde(default)]
    pub(super) pins: Vec<Pin>,
    /// Cells that hold no move.
    #[serde(default)]
    pub(super) ignored: Vec<Anchor>,
    #[serde(default)]
    pub(super) end: Option<End>,
}

/// A move that is known, and its place on the sheets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// Where it was last played.
    pub ply: Ply,
    #[serde(serialize_with = "as_text", deserialize_with = "from_text")]
    pub san: San,
    /// Its cell on each sheet that has it. For a move that is `inserted`, the last cells before it.
    pub cells: Vec<Anchor>,
    pub inserted: bool,
    /// For a move that nobody confirmed, and that is only kept from changing: the confidence that it
    /// had, and whether it was a doubt.
    pub held: Option<(f32, bool)>,
    /// The moves that lead to it are on a page that the game lacks, or its cell is gone.
    pub waiting: bool,
}

/// Every cell after these is no move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub after: Vec<Anchor>,
}

fn as_text<S: Serializer>(san: &San, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(san)
}

fn from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<San, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}

fn as_texts<S: Serializer>(fixes: &[Fix], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(fixes.iter().map(Fix::to_string))
}

fn from_texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Fix>, D::Error> {
    let texts = Vec::<String>::deserialize(deserializer)?;
    texts.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

pub(super) fn cell_on(sheet: usize, ply: usize, shown: &Reading, pages: &Pages) -> Option<CellIndex> {
    shown.moves.get(ply)?.cells.iter().map(|&cell| pages.index(cell)).find(|cell| cell.0 == sheet)
}

pub(super) fn last_on(sheet: usize, before: usize, shown: &Reading, pages: &Pages) -> Option<CellIndex> {
    (0..before).rev().find_map(|ply| cell_on(sheet, ply, shown, pages))
}

/// On each sheet, the last cell of the moves before a ply.
pub(super) fn last_cells(before: usize, shown: &Reading, pages: &Pages) -> Vec<Anchor> {
    (0..pages.sheets()).filter_map(|sheet| pages.anchor(last_on(sheet, before, shown, pages)?)).collect()
}

impl Pin {
    /// The move that is shown at a ply, where it is shown.
    pub(super) fn shown(ply: usize, shown: &Reading, pages: &Pages) -> Option<Self> {
        let played = shown.moves.get(ply)?;
        let own: Vec<Anchor> =
            played.cells.iter().filter_map(|&cell| pages.anchor(pages.index(cell))).collect();
        let (san, inserted) = (played.san.parse::<SanPlus>().ok()?.san, own.is_empty());
        let cells = if inserted { last_cells(ply, shown, pages) } else { own };
        Some(Self { ply: Ply(ply), san, cells, inserted, held: None, waiting: false })
    }

    /// None if its cells are gone.
    pub fn places(&self, pages: &Pages) -> Option<[Place; 2]> {
        let mut places = [if self.cells.is_empty() { Place::Before(0) } else { Place::Unknown }; 2];
        for (sheet, cell) in self.cells.iter().filter_map(|anchor| pages.find(anchor)) {
            places[sheet] = if self.inserted { Place::Before(cell + 1) } else { Place::In(cell) };
        }
        (places != [Place::Unknown; 2]).then_some(places)
    }
}

impl Corrections {
    pub fn of_fixes(fixes: Vec<Fix>) -> Self {
        Self { fixes, ..Self::default() }
    }

    /// The plies of the moves that a person has confirmed.
    pub fn confirmed(&self) -> impl Iterator<Item = Ply> {
        let pins = self.pins.iter().filter(|pin| pin.held.is_none() && !pin.waiting).map(|pin| pin.ply);
        pins.chain(self.fixes.iter().filter(|fix| fix.san.is_some()).map(|fix| fix.ply))
    }

    pub fn has_end(&self) -> bool {
        self.end.is_some() || self.fixes.iter().any(|fix| fix.san.is_none())
    }

    pub(super) fn waiting(&self, shown: &Reading) -> Option<Warning> {
        let waiting = self.pins.iter().filter(|pin| pin.waiting && pin.held.is_none());
        let moves: Vec<String> =
            waiting.map(|pin| format!("{} {}", shown.dotted(pin.ply), pin.san)).collect();
        let text = format!("confirmed, and kept until their page is back in its place: {}", moves.join(", "));
        (!moves.is_empty()).then(|| WarningKind::Correction.says(text))
    }

    pub(super) fn skips(&self, pages: &Pages) -> Vec<CellIndex> {
        let numbered = (0..2).flat_map(|sheet| self.skipped[sheet].iter().map(move |&cell| (sheet, cell)));
        self.ignored.iter().filter_map(|anchor| pages.find(anchor)).chain(numbered).collect()
    }

    /// As places in a reading's list of cells.
    pub(super) fn skipped_cells(&self, pages: &Pages) -> Vec<usize> {
        self.skips(pages).into_iter().map(|cell| pages.listed(cell)).collect()
    }

    /// What the decoder is asked, but for the languages.
    pub(super) fn request<'a>(&self, pages: &'a Pages) -> Request<'a> {
        let (fixes, unwritten) = (self.fixes.clone(), self.unwritten.clone());
        let mut request = Request { sheets: pages.sources(), fixes, unwritten, ..Request::default() };
        for pin in self.pins.iter().filter(|pin| !pin.waiting) {
            match pin.places(pages) {
                Some(places) => request.pins.push(decode::Pin { ply: pin.ply, san: pin.san, places }),
                None => request.fixes.push(Fix { ply: pin.ply, san: Some(pin.san) }),
            }
        }
        let skips = self.skips(pages);
        for (sheet, source) in request.sheets.iter_mut().enumerate() {
            source.skipped = skips.iter().filter(|cell| cell.0 == sheet).map(|cell| cell.1).collect();
            source.end = self.end.as_ref().and_then(|End { after }| {
                let last = after.iter().filter_map(|anchor| pages.find(anchor)).find(|cell| cell.0 == sheet);
                last.map(|(_, cell)| cell + 1).or(after.is_empty().then_some(0))
            });
        }
        request
    }

    /// Notes the plies that the decoder gave the pins, and gives held moves their own confidence back.
    pub(super) fn follow(&mut self, plies: &[Ply], reading: &mut Reading, pages: &Pages) {
        let placed = self.pins.iter_mut().filter(|pin| !pin.waiting && pin.places(pages).is_some());
        for (pin, &ply) in placed.zip(plies) {
            pin.ply = ply;
            if let (Some(held), Some(played)) = (pin.held, reading.moves.get_mut(ply.0)) {
                (played.confidence, played.doubtful) = held;
            }
        }
    }

    /// Puts a pin before those of its own and later plies.
    pub(super) fn insert(&mut self, pin: Pin) {
        let at = self.pins.iter().position(|other| !other.waiting && other.ply >= pin.ply);
        self.pins.insert(at.unwrap_or(self.pins.len()), pin);
    }

    pub(super) fn release(&mut self, is_released: impl Fn(&Pin) -> bool) {
        self.pins.retain(|pin| pin.waiting || !is_released(pin));
    }

    /// Keeps the moves that are shown at these plies from changing.
    pub(super) fn hold(&mut self, plies: &[usize], shown: &Reading, pages: &Pages) {
        for &ply in plies {
            let is_pinned = self.pins.iter().any(|pin| pin.ply.0 == ply && !pin.waiting);
            if let Some(pin) = Pin::shown(ply, shown, pages).filter(|_| !is_pinned) {
                self.insert(Pin {
                    held: Some((shown.moves[ply].confidence, shown.moves[ply].doubtful)),
                    ..pin
                });
            }
        }
    }

    /// A move in no cell has only its order to go by, so those in the same gap before it are held.
    pub(super) fn hold_gap(&mut self, before: usize, shown: &Reading, pages: &Pages) {
        let gap = (0..before).rev().take_while(|&ply| shown.moves[ply].cells.is_empty());
        self.hold(&gap.collect::<Vec<_>>(), shown, pages);
    }

    pub(super) fn confirm(&mut self, ply: usize, shown: &Reading, pages: &Pages) {
        if let Some(pin) = Pin::shown(ply, shown, pages) {
            self.release(|other| other.ply.0 == ply);
            self.hold_gap(if pin.inserted { ply } else { 0 }, shown, pages);
            self.insert(pin);
        }
    }

    pub(super) fn end_before(&mut self, ply: usize, shown: &Reading, pages: &Pages) {
        self.release(|pin| pin.ply.0 >= ply);
        self.hold_gap(ply, shown, pages);
        self.end = Some(End { after: last_cells(ply, shown, pages) });
    }

    /// Ties all that goes by numbers to the cells where it is shown.
    pub(super) fn tie(&mut self, shown: &Reading, pages: &Pages) {
        let skipped = std::mem::take(&mut self.skipped);
        let skipped = (0..2).flat_map(|sheet| skipped[sheet].iter().map(move |&cell| (sheet, cell)));
        self.ignored.extend(skipped.filter_map(|cell| pages.anchor(cell)));
        self.unwritten.clear();
        for fix in std::mem::take(&mut self.fixes) {
            match fix.san {
                Some(_) => self.confirm(fix.ply.0, shown, pages),
                None => self.end_before(fix.ply.0.min(shown.moves.len()), shown, pages),
            }
        }
    }

    /// Ties the pins and the end anew, to a reading that was made without them.
    pub(super) fn retie(&mut self, shown: &Reading, pages: &Pages) {
        let confirmed: Vec<Ply> = self.confirmed().collect();
        self.release(|_| true);
        confirmed.into_iter().for_each(|ply| self.confirm(ply.0, shown, pages));
        if self.end.is_some() {
            self.end_before(shown.moves.len(), shown, pages);
        }
    }

    /// Gives the first moves that are shown by their numbers, in place of all pins.
    pub(super) fn untie(&mut self, shown: &Reading, moves: usize) {
        let san = |ply: usize| Some(shown.moves.get(ply)?.san.parse::<SanPlus>().ok()?.san);
        let end = self.has_end().then_some(Fix { ply: Ply(shown.moves.len()), san: None });
        self.fixes = (0..moves)
            .filter_map(|ply| Some(Fix { ply: Ply(ply), san: Some(san(ply)?) }))
            .chain(end)
            .collect();
        self.release(|_| true);
        self.end = None;
    }

    /// Only what is said about some pages, and the moves that come before all cells.
    pub(super) fn on(&self, has: impl Fn(&PageId) -> bool, is_start: bool) -> Self {
        let within = |cells: &[Anchor], is_start: bool| {
            let own: Vec<Anchor> = cells.iter().filter(|anchor| has(&anchor.page)).cloned().collect();
            (!own.is_empty() || (cells.is_empty() && is_start)).then_some(own)
        };
        Self {
            pins: self
                .pins
                .iter()
                .filter_map(|pin| Some(Pin { cells: within(&pin.cells, true)?, ..pin.clone() }))
                .collect(),
            ignored: within(&self.ignored, false).unwrap_or_default(),
            end: self.end.as_ref().and_then(|end| Some(End { after: within(&end.after, is_start)? })),
            ..Self::default()
        }
    }
}
