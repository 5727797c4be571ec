//! Sorts pages into games: as the user says, or else by what is written on them.

mod copies;
mod grouping;
mod neighbours;
mod poor_hands;
mod repeats;
mod sequels;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use grouping::Grouping;

use crate::decode::Trial;
use crate::decode::likeness::{self, Targets};
use crate::error::{Error, Result};
use crate::evidence::sketch::Sketch;
use crate::evidence::{PageScan, ScannedCell};
use crate::game::{Assigned, Context, Game, NamedScan, PageId, State};
use crate::header::{self, Header, Names};
use crate::image::Page;
use crate::models::Models;
use crate::notation::plain::{Destination, any_destination, is_plain_move, result_in};
use crate::scan::{self, is_move, sheets::Signs};
use crate::warning::{Warning, WarningKind};

/// A page that scores more than this as an opening is taken for a game's first.
const OPENS: f32 = -5.5;
/// A hand that is hard to read still scores this.
const MAY_OPEN: f32 = -7.0;

/// Loads a stored game.
type Kept<'a> = &'a (dyn Fn(&str) -> Result<Game> + Sync);

/// What a page shows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// Paper with nothing on it.
    Blank,
    /// A form with no moves.
    Form,
    /// Something in which no sheet was found.
    Other,
    /// Moves, with their [`Trial::as_opening`] score.
    Moves(f32),
}

impl Content {
    pub fn of(models: &Models, page: &Page, scan: &PageScan) -> Self {
        match scan::emptiness(scan) {
            None => Self::of_moves(models, scan),
            Some(_) if page.is_blank() => Self::Blank,
            Some(_) if scan.cells.is_empty() => Self::Other,
            Some(_) => Self::Form,
        }
    }

    pub fn of_moves(models: &Models, scan: &PageScan) -> Self {
        // JSON cannot hold an infinity.
        Self::Moves(Trial::new(models, scan).as_opening().max(-99.0))
    }
}

pub const SIGNS: Signs = Signs { opens, names_players: header::names_players };

/// Whether some cells are plainly the first of a game. Illegible ones fit any game, so they must be clear.
fn opens(models: &Models, scan: &PageScan) -> bool {
    /// The cells that are looked at, and the score of a game that is followed with ease.
    const FIRST: usize = 12;
    const PLAYS: f32 = -4.5;
    // Most blocks need no trial, as their squares rule it out.
    let fits = |(ply, cell): &(usize, &ScannedCell)| match any_destination(&cell.evidence.text()) {
        Some(Destination::Square(to)) => [2..4, 4..6][ply % 2].contains(&usize::from(to.rank())),
        other => matches!(other, Some(Destination::Described(_))),
    };
    scan.cells.iter().take(4).enumerate().filter(fits).count() > 2
        && 2 * scan.cells.iter().take(FIRST).filter(|cell| is_plain_move(&cell.evidence)).count() >= FIRST
        && Trial::new(models, scan).as_opening() > PLAYS
}

/// What the user has said of a page, by its file and its place.
#[derive(Clone, Default)]
pub struct Placement {
    /// Its place in the pile.
    pub place: usize,
    /// Pages with the same key were given as one game.
    pub key: Option<String>,
    pub language: Option<String>,
    /// The pairings, and their row, that its header surely shows.
    pub row: Option<(String, usize)>,
}

/// As much of a page as sorting needs, so that a whole archive fits in memory.
pub struct PageSummary {
    pub id: PageId,
    pub given: Placement,
    opening: f32,
    targets: Targets,
    /// Whether the moves reach the last row, and so may go on.
    is_full: bool,
    /// Whether a result closes the moves.
    has_ended: bool,
    sketch: Sketch,
    pub header: Header,
    pub names: Names,
}

impl PageSummary {
    pub fn new(id: PageId, content: Content, scan: &PageScan, models: &Models, given: Placement) -> Self {
        let header = Header::read(scan, models);
        Self {
            opening: if let Content::Moves(score) = content { score } else { f32::MIN },
            targets: likeness::targets(&[scan]),
            is_full: scan.cells.iter().rev().take(4).any(is_move),
            has_ended: (scan.cells.iter().rev().map(|cell| &cell.evidence))
                .take_while(|cell| !is_plain_move(cell))
                .any(|cell| result_in(cell, 0.3).is_some()),
            sketch: scan.sketch.clone(),
            names: Names::read(scan, &header.fields),
            header,
            id,
            given,
        }
    }

    pub fn opens(&self) -> bool {
        self.opening > OPENS
    }

    pub fn may_open(&self) -> bool {
        self.opening > MAY_OPEN
    }

    /// Whether two headers show one row of the pairings, if both show any.
    fn is_same_row(&self, other: &Self) -> Option<bool> {
        let rows = self.given.row.as_ref().zip(other.given.row.as_ref());
        rows.filter(|(a, b)| a.0 == b.0).map(|(a, b)| a == b)
    }
}

pub struct Group {
    /// One player's pages, or each player's. It is empty once another group has taken them.
    pub sheets: Vec<Vec<PageSummary>>,
    /// The game that it already is, if a person has worked on that.
    pub kept: Option<String>,
    /// Whether a person has said which pages it has.
    pub is_closed: bool,
    /// A later page would change its moves, which only a person may do.
    pub is_checked: bool,
    pub warnings: Vec<Warning>,
}

impl Group {
    fn of(page: PageSummary, is_closed: bool) -> Self {
        Self { sheets: vec![vec![page]], kept: None, is_closed, is_checked: false, warnings: Vec::new() }
    }

    fn warn_of_checked(&mut self) {
        let text = "this page seems to go on from a checked game; join them in the review";
        self.warnings = vec![WarningKind::Collation.says(text)];
    }

    pub fn ids(&self) -> Vec<Vec<PageId>> {
        self.sheets.iter().map(|pages| pages.iter().map(|page| page.id.clone()).collect()).collect()
    }

    /// The game that its pages make, if they make one.
    fn game(&self, kept: Kept, context: Context) -> Result<Option<Game>> {
        let assigned = Assigned { language: self.sheets[0][0].given.language.clone(), ..Default::default() };
        // What an earlier run has read from the same pages is not read again.
        let is_same = |game: &Game| game.state == State::new(self.ids());
        let earlier = || kept(&Game::name(&self.ids(), |_| false)).ok().filter(is_same);
        let mut game = match &self.kept {
            Some(id) => kept(id)?,
            None => earlier().unwrap_or_else(|| Game::new(State::default())),
        };
        Ok(game.refresh(self.ids(), assigned, context).is_ok().then_some(game))
    }

    /// Adds a page that the user gave as part of this game. A second opening starts the copy.
    fn add(&mut self, page: PageSummary) {
        let sequel_of = match &self.sheets[..] {
            [first] if page.opens() && first[0].opens() => return self.sheets.push(vec![page]),
            [first] if page.opens() && first.len() == 1 && page.is_full => {
                return self.sheets[0].insert(0, page);
            }
            [first] if !first[first.len() - 1].is_full && copies::are_one_game(&first[0], &page) => {
                return self.sheets.push(vec![page]);
            }
            // Both fronts may come before both backs.
            [first, second] => usize::from(first.len() > second.len() || !first[first.len() - 1].is_full),
            _ => 0,
        };
        self.sheets[sequel_of].push(page);
    }
}

pub struct Collated {
    pub groups: Vec<Group>,
    /// Pages that are second scans, each with the page that is used instead.
    pub repeats: Vec<[PageId; 2]>,
}

/// `groups` are the games that people have worked on, which `kept` loads, and `pages` all others, in order.
pub fn collate(
    mut groups: Vec<Group>,
    pages: Vec<PageSummary>,
    kept: Kept,
    context: Context,
) -> Result<Collated> {
    let mut told: HashMap<String, usize> = HashMap::new();
    for (index, group) in groups.iter_mut().enumerate().filter(|(_, group)| !group.is_closed) {
        if let Some(key) = group.sheets[0][0].given.key.clone() {
            told.insert(key, index);
            group.is_closed = true;
        }
    }
    for page in pages {
        match page.given.key.clone().map(|key| *told.entry(key).or_insert(groups.len())) {
            Some(index) if index < groups.len() && groups[index].is_checked && !page.opens() => {
                groups.push_mut(Group::of(page, true)).warn_of_checked();
            }
            Some(index) if index < groups.len() => groups[index].add(page),
            told => groups.push(Group::of(page, told.is_some())),
        }
    }
    let repeats = repeats::take_out(&mut groups);
    groups.retain(|group| !group.sheets.is_empty());
    copies::join(&mut groups);
    poor_hands::join(&mut groups, kept, context)?;
    groups.retain(|group| !group.sheets.is_empty());
    sequels::join(&mut groups, kept, context)?;
    groups.retain(|group| !group.sheets.is_empty());
    Ok(Collated { groups, repeats })
}

/// The sheets of the game with most moves that some pages make, and the number of all their games. One that
/// has no opening comes last.
pub fn fullest_game(models: &Models, pages: Vec<NamedScan>) -> Result<(Vec<Vec<NamedScan>>, usize)> {
    let summary = |(place, page): (usize, &NamedScan)| {
        let (content, given) =
            (Content::of_moves(models, &page.scan), Placement { place, ..Placement::default() });
        PageSummary::new(PageId::new("0", place), content, &page.scan, models, given)
    };
    let (summaries, scans) = (pages.iter().enumerate().map(summary).collect(), vec![pages]);
    let none = |_: &str| Err(Error::bug("no game is kept"));
    let groups = collate(Vec::new(), summaries, &none, Context { models, scans: &scans })?.groups;
    let sheets = |group: &Group| {
        Vec::from_iter(
            group.ids().iter().map(|ids| Vec::from_iter(ids.iter().map(|id| scans[0][id.index].clone()))),
        )
    };
    let rank = |group: &&Group| {
        let cells = group.sheets[0].iter().flat_map(|page| &scans[0][page.id.index].scan.cells);
        (group.sheets[0][0].may_open(), cells.filter(|cell| is_move(cell)).count())
    };
    Ok((groups.iter().rev().max_by_key(rank).map(sheets).unwrap_or_default(), groups.len()))
}
