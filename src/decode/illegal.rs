//! Finds a move that left the king in check, and that the players went on from.
//!
//! No legal game has it, so the search bends some move instead. But if the sheet plainly plays on as
//! it is written, the game is cut there.

use shakmaty::san::San;
use shakmaty::{Bitboard, Chess, Move, Position, Role};

use super::observations::Observations;
use super::steps::{DEPARTS, Step, end_on};
use crate::chess::{Fix, Ply};
use crate::notation::forms::Origin;

/// A move that fits its cell this well is plainly written there.
const PLAIN: f32 = 0.1;
/// So many plies must plainly come before and after the illegal one.
const WITNESSES: usize = 5;

/// The moves of pieces and pawns that only a check forbids.
fn forbidden(position: &Chess) -> impl Iterator<Item = Move> {
    let (board, us) = (position.board(), position.turn());
    let moves_from = move |(from, role): (shakmaty::Square, Role)| {
        let ahead = from.offset(us.fold_wb(8, -8)).map_or(Bitboard::EMPTY, Bitboard::from);
        let targets = match role {
            Role::Pawn => {
                (board.attacks_from(from) & position.them() | ahead & !board.occupied())
                    & !Bitboard::BACKRANKS
            }
            _ => board.attacks_from(from) & !position.us(),
        };
        targets.into_iter().map(move |to| Move::Normal {
            role,
            from,
            capture: board.role_at(to),
            to,
            promotion: None,
        })
    };
    let own =
        board.iter().filter(move |(_, piece)| piece.color == us).map(|(from, piece)| (from, piece.role));
    let legal = position.legal_moves();
    own.flat_map(moves_from).filter(move |m| !legal.contains(m))
}

/// The move that a cell plainly holds, and whether it is legal.
fn written(position: &Chess, sheet: &Observations, cell: usize) -> Option<(Move, bool)> {
    let spellings = sheet.cells.get(cell)?;
    let fit = |m: Move| {
        [Origin::None, Origin::File, Origin::Rank]
            .map(|origin| spellings.fit((m, position.turn()), origin, false).exact)
    };
    let best = |moves: Vec<Move>, least: f32| {
        let fits = moves.into_iter().filter(|m| m.capture() != Some(Role::King));
        let fits = fits.map(|m| (m, fit(m).into_iter().fold(0.0, f32::max))).filter(|(_, fit)| *fit > least);
        fits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(m, _)| m)
    };
    let legal = best(position.legal_moves().to_vec(), DEPARTS).map(|m| (m, true));
    // A fit is relative to the cell's best reading, so in a scrawl some forbidden move would always fit.
    legal.or_else(|| best(forbidden(position).collect(), PLAIN / spellings.ink.clarity).map(|m| (m, false)))
}

/// The first sheet's moves as they are written from a ply on, and then the end, if an illegal one follows.
fn as_written(steps: &[Step], from: usize, mut position: Chess, sheet: &Observations) -> Option<Vec<Fix>> {
    let (mut cells, mut fixes) = (end_on(&steps[..from], 0).., Vec::new());
    loop {
        let (played, is_legal) = written(&position, sheet, cells.next()?)?;
        fixes.push(Fix { ply: Ply::of(&position), san: is_legal.then(|| San::from_move(&position, played)) });
        position.play_unchecked(played);
        if !is_legal {
            let play =
                |cell| written(&position, sheet, cell).map(|(played, _)| position.play_unchecked(played));
            return cells.take(WITNESSES).try_for_each(play).map(|()| fixes);
        }
    }
}

/// Fixes that keep the game as it is written and end it before such a move, if there is one.
pub fn ending(steps: &[Step], sheet: &Observations) -> Option<Vec<Fix>> {
    let given = steps.iter().rposition(|step| step.is_given).map_or(0, |last| last + 1);
    let is_bent = |&ply: &usize| {
        steps[ply].fit() < DEPARTS
            || steps[ply].cells[0].is_none_or(|(cell, _)| cell > end_on(&steps[..ply], 0))
    };
    let fixes = (given..steps.len())
        .filter(is_bent)
        .find_map(|ply| as_written(steps, ply, steps[ply].before.clone(), sheet));
    fixes.or_else(|| {
        let last = steps.last()?;
        as_written(steps, steps.len(), last.before.clone().play(last.played).ok()?, sheet)
    })
}

/// How much likelier the cut game is than the whole one, as far as the illegal move's cell. If they
/// are the same, nothing speaks against the cut. Where the moves before it are guesses, so is the check.
pub fn gain(cut: &[Step], whole: &[Step]) -> f32 {
    if cut.iter().rev().take(WITNESSES).any(|step| step.fit() < PLAIN && !step.is_given) {
        return f32::NEG_INFINITY;
    }
    if cut.iter().map(|step| step.played).eq(whole.iter().map(|step| step.played)) {
        return f32::INFINITY;
    }
    let early = (0..whole.len()).take_while(|&ply| end_on(&whole[..ply], 0) <= end_on(cut, 0));
    cut.iter().map(|step| step.score).sum::<f32>() - early.map(|ply| whole[ply].score).sum::<f32>()
}
