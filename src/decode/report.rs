//! Turns the best game into a reading: confidences, departures from the ink, result and warnings.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position};

use super::confidence::{clues, confidence};
use super::inked::Inked;
use super::lattice::Odds;
use super::passes::Searched;
use super::steps::{DEPARTS, Step, end_on};
use super::{Alternative, Cell, Move, Reading};
use super::{Decoded, Request, ending};
use crate::chess::Tags;
use crate::header::Field;
use crate::models::Costs;
use crate::notation::Language;
use crate::notation::forms::Style;
use crate::notation::pgn::nag_of;
use crate::notation::plain::{is_plain_move, looks_like_move};
use crate::warning::{Warning, WarningKind};

/// A move is flagged if another piece of its kind may have made it, with more than this probability.
const OTHER_PIECE: f32 = 0.02;
/// So many cells after the game may look a little like moves by chance.
const UNCLEAR_MOVES: usize = 5;
/// On a sheet in a notation that is known, at least this share of the written cells name a square.
const NAMING: f32 = 0.35;

const ALTERNATIVES: usize = 5;
/// Characters that are kept of a cell that is no move, so that it fits a line of PGN.
const LONGEST_WORD: usize = 20;

const NO_GAME: &str =
    "the writing makes no legal game from its first move; it may be a later page, or illegible";

const NO_NOTATION: &str = "the writing cannot be read: too few cells name a square, so it is illegible or in a notation that is not known";

fn is_notation(inked: &Inked) -> bool {
    let written =
        || inked.in_game().iter().map(|(entry, _)| entry.evidence).filter(|cell| cell.text().len() > 1);
    written().filter(|cell| looks_like_move(cell, 0.0)).count() as f32 >= NAMING * written().count() as f32
}

/// The best game, if enough of the writing fits it. Otherwise it is an invention, and only what the
/// user has fixed stands.
fn believed<'a>(
    Searched { steps, is_cut, .. }: &'a Searched,
    request: &Request,
    inked: &[Inked],
) -> &'a [Step] {
    let end = request.end().map(|end| end.ply.0 - request.start.ply(0).0);
    let given = steps.iter().rposition(|step| step.is_given).map_or(0, |last| last + 1);
    let fitting = steps.iter().filter(|step| step.fit() > DEPARTS).count() as f32;
    let written = inked.first().map_or(0.0, |cells| cells.moves_from(0));
    let enough = (0.4 * written).clamp(1.0, 8.0).max(0.4 * steps.len() as f32);
    // A short game may be followed by much else, but then nearly all of it fits.
    let is_game = (fitting >= enough || *is_cut)
        && (inked.iter().any(is_notation) || fitting > 0.8 * steps.len() as f32);
    // An end that is marked on one sheet holds for a copy that goes on.
    let marked: Vec<usize> = (0..inked.len()).filter(|&sheet| request.sheets[sheet].end.is_some()).collect();
    let is_before_end =
        |step: &Step| marked.is_empty() || marked.iter().any(|&sheet| step.cells[sheet].is_some());
    let length = steps.iter().rposition(is_before_end).filter(|_| is_game).map_or(0, |last| last + 1);
    &steps[..end.unwrap_or(length).max(given)]
}

fn san(position: &Chess, played: shakmaty::Move) -> String {
    SanPlus::from_move(position.clone(), played).to_string()
}

fn rounded(chance: f32) -> f32 {
    (chance.clamp(0.0, 1.0) * 1e4).round() / 1e4
}

/// The probability that the other rook or knight went to the square.
fn other_piece(step: &Step, odds: &Odds) -> f32 {
    let is_twin = |other: shakmaty::Move| {
        other != step.played && (other.role(), other.to()) == (step.played.role(), step.played.to())
    };
    odds.moves.iter().filter(|(other, _)| is_twin(*other)).map(|(_, chance)| chance).sum()
}

fn alternatives(step: &Step, odds: &Odds, confidence: f32) -> Vec<Alternative> {
    let others = step.rivals.iter().filter(|(played, _)| *played != step.played);
    let mut others: Vec<_> =
        others.map(|&(played, local)| (played, odds.of(played) + 0.02 * local)).collect();
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f32 = others.iter().map(|(_, weight)| weight).sum();
    let scale = ((1.0 - confidence) / total.max(1e-9)).min(2.0);
    let alternative = |&(played, weight): &(_, f32)| Alternative {
        san: san(&step.before, played),
        // The best game is likelier than any other, so no move is put above its own.
        confidence: rounded((weight * scale).min(confidence)),
    };
    others.iter().take(ALTERNATIVES).map(alternative).collect()
}

/// How a move departs from its cells, and what writing was passed over before it.
fn note(ply: usize, steps: &[Step], inked: &[Inked], san: &str) -> Option<String> {
    let mut notes = Vec::new();
    for (sheet, cells) in inked.iter().enumerate() {
        let place = if inked.len() > 1 { ["on the sheet ", "on the copy "][sheet] } else { "" };
        let text = |cell: usize| cells.cells[cell].0.evidence.text();
        let Some((cell, fit)) = steps[ply].cells[sheet] else {
            let has_ended = inked.len() > 1 && end_on(&steps[..ply], sheet) == end_on(steps, sheet);
            notes.extend((!has_ended).then(|| format!("{place}not written")));
            continue;
        };
        let passed =
            (end_on(&steps[..ply], sheet)..cell).filter(|&passed| cells.cells[passed].1.move_like > 0.5);
        notes
            .extend(passed.map(|passed| format!("{place}{} before it is no move of the game", text(passed))));
        notes.extend((fit < DEPARTS).then(|| match cells.cells[cell].1.move_like {
            _ if text(cell).is_empty() => format!("{place}the cell is empty"),
            0.3.. => format!("{place}written {}, played {san}", text(cell)),
            _ => format!("{place}illegible"),
        }));
    }
    (!notes.is_empty()).then(|| notes.join("; "))
}

/// A comment such as `?!` at the end of a cell that is read surely.
fn sign(step: &Step, inked: &[Inked]) -> Option<String> {
    inked.iter().zip(step.cells).find_map(|(cells, cell)| {
        let evidence = cells.cells[cell.filter(|(_, fit)| *fit > 0.15)?.0].0.evidence;
        let text = evidence.text();
        let sign = &text[text.trim_end_matches(['!', '?']).len()..];
        (nag_of(sign).is_some() && evidence.sureness() > 0.4).then(|| sign.to_owned())
    })
}

/// The text of the cells after the game, if they seem to hold more moves.
fn unread(cells: &Inked, from: usize) -> Vec<String> {
    let rest = || cells.in_game()[from..].iter().map(|(entry, _)| entry.evidence);
    let goes_on =
        rest().any(is_plain_move) || rest().filter(|cell| looks_like_move(cell, 0.0)).count() > UNCLEAR_MOVES;
    let texts = rest().map(|cell| cell.text().chars().take(LONGEST_WORD).collect::<String>());
    texts.filter(|text| goes_on && !text.is_empty()).collect()
}

pub fn report(
    request: &Request,
    languages: &[Language],
    inked: &[Inked],
    found: &Searched,
    headers: Vec<Vec<Field>>,
    mut warnings: Vec<Warning>,
    costs: &Costs,
) -> Decoded {
    let (steps, odds) = (believed(found, request, inked), found.lattice.odds());
    let sheets: Vec<Vec<Cell>> = request
        .sheets
        .iter()
        .enumerate()
        .map(|(sheet, source)| Cell::all(sheet, source.pages.iter().copied()).collect())
        .collect();
    let clues: Vec<_> = (0..steps.len()).map(|ply| clues(ply, steps, &odds)).collect();
    let mut moves: Vec<Move> = Vec::new();
    for (ply, step) in steps.iter().enumerate() {
        let san = san(&step.before, step.played);
        let confidence = if step.is_given { 1.0 } else { confidence(&clues[ply], costs).min(step.surest) };
        let place =
            |sheet: usize| Some(sheet * sheets[0].len() + inked[sheet].cells[step.cells[sheet]?.0].0.index);
        moves.push(Move {
            number: request.start.ply(ply).number(),
            side: request.start.ply(ply).side(),
            confidence: rounded(confidence),
            doubtful: confidence < costs.doubtful
                || (!step.is_given && other_piece(step, &odds[ply]) > OTHER_PIECE),
            alternatives: alternatives(step, &odds[ply], confidence),
            cells: (0..inked.len()).filter_map(place).collect(),
            note: note(ply, steps, inked, &san),
            sign: sign(step, inked),
            san,
        });
    }

    let left_over =
        |sheet: usize| inked.get(sheet).map_or(0.0, |cells| cells.moves_from(end_on(steps, sheet)));
    let fullest = usize::from(left_over(1) > left_over(0));
    let (mut unread, has_end) = (Vec::new(), request.sheets.iter().any(|source| source.end.is_some()));
    if request.end().is_none() && !has_end {
        unread = self::unread(&inked[fullest], end_on(steps, fullest));
        if steps.is_empty() {
            warnings = vec![WarningKind::NoGame.says(if inked.iter().any(is_notation) {
                NO_GAME
            } else {
                NO_NOTATION
            })];
        } else if !unread.is_empty() {
            let at = request.start.ply(steps.len()).dotted();
            let text = match found.is_cut {
                true => format!(
                    "{at} {} is illegal, as it leaves the king in check; from there on, the writing is kept in a comment",
                    unread[0]
                ),
                false => format!("from {at} on, the writing fits no legal game and is kept in a comment"),
            };
            warnings.push(WarningKind::Unread.says(text));
        }
        let goes_on = odds.get(steps.len()).is_some_and(|next| next.reached > 0.1);
        let mut next = inked[fullest].in_game()[end_on(steps, fullest)..].iter().take(2);
        let has_ink = next.any(|(_, ink)| ink.empty < 0.5 && ink.move_like > 0.02);
        let is_over = steps
            .last()
            .and_then(|last| last.before.clone().play(last.played).ok())
            .is_some_and(|last| last.is_checkmate());
        let may_go_on = goes_on || !unread.is_empty() || (!is_over && (has_ink || left_over(fullest) > 0.5));
        if let Some(last) = moves.last_mut().filter(|_| may_go_on) {
            last.doubtful = true;
            last.note.get_or_insert_with(|| "the game may go on".to_owned());
        }
    }
    let (fields, result, contradiction) = ending::stated(request, inked, steps, &sheets, headers);
    warnings.extend(contradiction);
    for (sheet, source) in request.sheets.iter().enumerate() {
        for (page, scan) in source.pages.iter().enumerate() {
            let copy = if sheet > 0 { "copy, " } else { "" };
            let place = if source.pages.len() > 1 || sheet > 0 {
                format!("{copy}page {}: ", page + 1)
            } else {
                String::new()
            };
            warnings.extend(
                scan.warnings.iter().map(|warning| WarningKind::Layout.says(format!("{place}{warning}"))),
            );
        }
    }

    let mut reading = Reading {
        language: languages.first().unwrap_or(Language::english()).code().to_owned(),
        languages: languages
            .iter()
            .map(|language| language.alike().iter().map(|l| l.code().to_owned()).collect())
            .collect(),
        notation: inked.first().map_or(Style::Short, |inked| inked.style).name().to_owned(),
        start: request.start.clone(),
        earlier: Vec::new(),
        result: result.as_str().to_owned(),
        moves,
        cells: sheets.concat(),
        unread,
        warnings: Vec::new(),
        tags: Tags::default(),
        header: fields.clone(),
    };
    reading.take(&fields);
    let pins =
        steps.iter().enumerate().filter(|(_, step)| step.is_pin).map(|(ply, _)| request.start.ply(ply));
    Decoded {
        reading,
        warnings,
        pins: pins.collect(),
        #[cfg(feature = "tools")]
        clues,
    }
}
