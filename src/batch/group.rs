//! Sorts pages into games: as the user says, or else by what is written on them.

use std::collections::HashMap;
use std::path::Path;

use super::{copies, sequels};
use crate::decode::likeness::{self, Trail};
use crate::error::Result;
use crate::pairings::Header;
use crate::record::looks_like_move;
use crate::workspace::{Content, Grouping, Input, PageId, StoredPage, Workspace};

/// A page that scores more than this as an opening is taken for a game's first.
const OPENS: f32 = -5.5;
/// A hand that is hard to read still scores this.
const MAY_OPEN: f32 = -7.0;

/// As much of a page as grouping needs, so that a whole archive fits in memory.
pub struct Leaf<'a> {
    pub id: PageId,
    pub input: Option<&'a Input>,
    /// Its place in the pile, and among the pages that were given with the same grouping.
    pub place: usize,
    pub turn: usize,
    pub opening: f32,
    pub trail: Trail,
    /// Whether the moves reach the last row, and so may go on.
    pub is_full: bool,
    pub header: Header,
}

impl<'a> Leaf<'a> {
    pub fn new(
        id: PageId,
        page: &StoredPage,
        input: Option<&'a Input>,
        (place, turn): (usize, usize),
    ) -> Self {
        let cells = &page.record.cells;
        Self {
            opening: if let Content::Moves(score) = page.content { score } else { f32::MIN },
            trail: likeness::trail(&[&page.record]),
            is_full: cells.iter().rev().take(4).any(|cell| looks_like_move(&cell.evidence, 0.0)),
            header: Header::read(page.record.header.iter().map(|word| &word.evidence)),
            id,
            input,
            place,
            turn,
        }
    }

    pub fn opens(&self) -> bool {
        self.opening > OPENS
    }

    pub fn may_open(&self) -> bool {
        self.opening > MAY_OPEN
    }
}

pub struct Group<'a> {
    /// One player's pages, or each player's. It is empty once another group has taken them.
    pub sheets: Vec<Vec<Leaf<'a>>>,
    /// The game that it already is, if a person has worked on that.
    pub kept: Option<String>,
    /// Whether a person has said which pages it has.
    pub is_closed: bool,
    pub warnings: Vec<String>,
}

impl<'a> Group<'a> {
    fn of(leaf: Leaf<'a>, is_closed: bool) -> Self {
        Self { sheets: vec![vec![leaf]], kept: None, is_closed, warnings: Vec::new() }
    }

    pub fn ids(&self) -> Vec<Vec<PageId>> {
        self.sheets.iter().map(|pages| pages.iter().map(|leaf| leaf.id.clone()).collect()).collect()
    }

    /// Adds a page that the user gave as part of this game. A second opening starts the copy.
    fn add(&mut self, leaf: Leaf<'a>) {
        let sequel_of = match &self.sheets[..] {
            [first] if leaf.opens() && first[0].opens() => return self.sheets.push(vec![leaf]),
            [first] if leaf.opens() && first.len() == 1 && leaf.is_full => {
                return self.sheets[0].insert(0, leaf);
            }
            [first] if !first[first.len() - 1].is_full && copies::are_one_game(&first[0], &leaf) => {
                return self.sheets.push(vec![leaf]);
            }
            // Both fronts may come before both backs.
            [first, second] => usize::from(first.len() > second.len() || !first[first.len() - 1].is_full),
            _ => 0,
        };
        self.sheets[sequel_of].push(leaf);
    }
}

/// `groups` are the games that people have worked on, and `leaves` all other pages, in order.
pub fn group<'a>(
    workspace: &Workspace,
    mut groups: Vec<Group<'a>>,
    leaves: Vec<Leaf<'a>>,
) -> Result<Vec<Group<'a>>> {
    let mut told: HashMap<(Grouping, &Path, usize), usize> = HashMap::new();
    let key = |leaf: &Leaf<'a>| {
        let (grouping, path) = (leaf.input?.settings.grouping, leaf.input?.location.relative());
        match grouping {
            Grouping::Auto => None,
            Grouping::File => Some((grouping, path, 0)),
            Grouping::Folder => Some((grouping, path.parent()?, 0)),
            Grouping::Pages(count) => Some((grouping, Path::new(""), leaf.turn / count.max(1))),
        }
    };
    for (index, group) in groups.iter_mut().enumerate().filter(|(_, group)| !group.is_closed) {
        if let Some(key) = key(&group.sheets[0][0]) {
            told.insert(key, index);
            group.is_closed = true;
        }
    }
    for leaf in leaves {
        match key(&leaf).map(|key| *told.entry(key).or_insert(groups.len())) {
            Some(index) if index < groups.len() => groups[index].add(leaf),
            told => groups.push(Group::of(leaf, told.is_some())),
        }
    }
    copies::join(&mut groups);
    groups.retain(|group| !group.sheets.is_empty());
    sequels::join(workspace, &mut groups)?;
    groups.retain(|group| !group.sheets.is_empty());
    Ok(groups)
}
