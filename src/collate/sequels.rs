//! Joins each later page to the sheet that it continues: the one from whose last position it plays.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::{Group, Kept, PageSummary};
use crate::chess::{Ply, Start};
use crate::decode::Trial;
use crate::error::Result;
use crate::game::Context;
use crate::limits;
use crate::notation::Language;
use crate::warning::WarningKind;

/// A page is tried after this many full sheets on each side of it in the pile.
const NEIGHBOURS: usize = 40;
/// It must play at least this well from there, and by `GAIN` better than from the start.
const PLAYS: f32 = -6.0;
const GAIN: f32 = 1.0;
/// What it counts, in the units of a trial's score, that a page comes right after a sheet.
const NEXT_IN_PILE: f32 = 1.5;
/// Another game that fits within this makes the choice unsure.
const CLOSE: f32 = 0.7;

/// A sheet that is written to its last row: its place in the pile, its group, and its place there.
type End = (usize, usize, usize);

/// The position at the end of each sheet, and the sheet's language.
fn positions(group: &Group, kept: Kept, context: Context) -> Result<Vec<Option<(Start, Language)>>> {
    let Some(game) = group.game(kept, context)? else { return Ok(Vec::new()) };
    let first_cells = game.shown(context.scans).0.cells.iter().filter(|cell| cell.sheet == 0).count();
    let end = |(sheet, codes): (usize, &Vec<String>)| {
        let is_own = |cell: &usize| usize::from(*cell >= first_cells) == sheet;
        let last = game.reading.moves.iter().rposition(|played| played.cells.iter().any(is_own))?;
        Some((game.reading.position(Ply(last + 1))?.into(), Language::from_code(codes.first()?).ok()?))
    };
    Ok(game.reading.languages.iter().enumerate().map(end).collect())
}

fn loose(group: &Group) -> Option<&PageSummary> {
    match &group.sheets[..] {
        [pages] if pages.len() == 1 && !pages[0].opens() && !group.is_closed && group.kept.is_none() => {
            Some(&pages[0])
        }
        _ => None,
    }
}

/// Joins one more page to as many sheets as it can, and returns the groups that grew.
fn round(
    groups: &mut [Group],
    among: &BTreeSet<usize>,
    kept: Kept,
    context: Context,
) -> Result<BTreeSet<usize>> {
    let mut ends: Vec<End> = Vec::new();
    for &index in among.iter().filter(|&&index| !groups[index].is_closed) {
        let sheets =
            groups[index].sheets.iter().enumerate().filter(|(_, pages)| pages.len() < limits::SHEET_PAGES);
        ends.extend(sheets.filter_map(|(sheet, pages)| {
            pages.last().filter(|last| last.is_full).map(|last| (last.given.place, index, sheet))
        }));
    }
    ends.sort_unstable();
    let near = |page: &PageSummary| {
        let at = ends.partition_point(|end| end.0 < page.given.place);
        &ends[at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(ends.len())]
    };
    let pages: Vec<(usize, &PageSummary)> =
        groups.iter().enumerate().filter_map(|(index, group)| Some((index, loose(group)?))).collect();
    let needed: HashSet<usize> = pages.iter().flat_map(|(_, page)| near(page)).map(|end| end.1).collect();
    let known = needed.into_par_iter().map(|index| Ok((index, positions(&groups[index], kept, context)?)));
    let known: HashMap<usize, _> = known.collect::<Result<_>>()?;
    let fits = |&(own, page): &(usize, &PageSummary)| -> Result<Vec<(f32, usize, End, bool)>> {
        let scan = context.scans.scan(&page.id)?;
        let trial = Trial::new(context.models, &scan);
        let fit = |end: &End| {
            let (position, language) = known[&end.1].get(end.2)?.as_ref().filter(|_| end.1 != own)?;
            Some((
                trial.after(position, language)
                    + if end.0 + 1 == page.given.place { NEXT_IN_PILE } else { 0.0 },
                *end,
            ))
        };
        let scores: Vec<(f32, End)> = near(page).iter().filter_map(fit).collect();
        let rival = |this: End| {
            scores.iter().filter(|(_, end)| end.1 != this.1).map(|fit| fit.0).fold(f32::MIN, f32::max)
        };
        let good =
            scores.iter().filter(|(score, end)| *score > PLAYS.max(page.opening + GAIN).max(rival(*end)));
        Ok(good.map(|&(score, end)| (score, own, end, score - rival(end) < CLOSE)).collect())
    };
    let mut found = pages.par_iter().map(fits).collect::<Result<Vec<_>>>()?.concat();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut used = HashSet::new();
    for (_, page, end @ (_, index, sheet), is_unsure) in found {
        let is_open = loose(&groups[page]).is_some() && !groups[index].sheets.is_empty();
        if is_open && groups[index].is_checked {
            groups[page].warn_of_checked();
            groups[page].is_closed = true;
        } else if is_open && used.insert(end) {
            let taken = std::mem::take(&mut groups[page].sheets);
            groups[index].sheets[sheet].extend(taken.into_iter().flatten());
            groups[index].warnings.extend(
                is_unsure.then(|| WarningKind::Collation.says("the last page would fit another game too")),
            );
        }
    }
    Ok(used.into_iter().map(|end| end.1).collect())
}

pub fn join(groups: &mut [Group], kept: Kept, context: Context) -> Result<()> {
    let mut among: BTreeSet<usize> = (0..groups.len()).collect();
    while !among.is_empty() {
        among = round(groups, &among, kept, context)?;
    }
    Ok(())
}
