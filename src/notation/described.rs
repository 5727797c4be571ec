//! Typed moves in descriptive notation, which often leaves it to later moves to tell which one is meant.

use std::collections::HashSet;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingSide, Chess, EnPassantMode, Move, Position, Role};

use super::Language;
use super::descriptive::{Order, bare, is_misleading};
use super::plain::castling;

/// The lines that are followed, and for how many plies.
const LINES: usize = 48;
const HORIZON: usize = 200;

/// The sides that a word castles to, if it does.
fn castles(word: &str) -> Option<Vec<CastlingSide>> {
    let word = word.to_lowercase().replace(['(', ')', '.', '+', '#', '!', '?'], "");
    let word = word.trim_end_matches("ch");
    match word.strip_prefix("castles").or(word.strip_prefix("enroque")) {
        Some("") => Some(CastlingSide::ALL.to_vec()),
        Some("k" | "kr" | "kside" | "corto") => Some(vec![CastlingSide::KingSide]),
        Some("q" | "qr" | "qside" | "largo") => Some(vec![CastlingSide::QueenSide]),
        _ => castling(&word.replace(['–', '—'], "-")).map(|side| vec![side]),
    }
}

/// How unusual a spelling of a move a bare text is, if it is one.
fn cost(text: &str, m: Move, legal: &[Move], position: &Chess, order: Order) -> Option<u32> {
    let (from, crown) = (m.from()?, m.promotion().map(Role::upper_char));
    if m.is_castle() || text.contains('x') != m.is_capture() || !text.contains(m.role().upper_char()) {
        return None;
    }
    let crowned = crown.and_then(|crown| text.strip_suffix(crown)).map(|text| (text, 0));
    let plain = crown.is_none_or(|crown| crown == 'Q').then_some((text, u32::from(crown.is_some())));
    let [movers, targets] = order.parts(m, position.turn());
    let is_rival = |other: &&Move| other.role() == m.role() && other.from() != m.from();
    let mut least = None;
    for ((text, extra), (mover, _)) in
        crowned.into_iter().chain(plain).flat_map(|text| movers.iter().map(move |it| (text, it)))
    {
        let Some(rest) = text.strip_prefix(&mover.replace(['(', ')'], "")) else { continue };
        let Some(rest) = rest.strip_prefix(if m.is_capture() { "x" } else { "" }) else { continue };
        // `A2A` names a square, and no piece on the second rank.
        if order == Order::Romance
            && mover.contains('(')
            && !m.is_capture()
            && !rest.contains(char::is_numeric)
        {
            continue;
        }
        if let Some((target, _)) = targets.iter().find(|(target, _)| target.replace(['(', ')'], "") == rest) {
            let misleads = legal
                .iter()
                .filter(is_rival)
                .filter_map(|rival| rival.from())
                .any(|rival| is_misleading(mover, from, rival));
            // With their brackets gone, `R(K)` and `N(B)` look like other names, which are likelier.
            let is_odd = |name: &str| name.contains('(') && !name.contains(char::is_numeric);
            let is_square = m.is_capture() && target.contains(char::is_numeric) && !target.contains('(');
            let cost = extra
                + [misleads, is_odd(mover), is_odd(target), is_square]
                    .into_iter()
                    .map(u32::from)
                    .sum::<u32>();
            least = Some(cost.min(least.unwrap_or(cost)));
        }
    }
    least
}

/// Every legal move that a word can mean, each with how unusual a spelling of it that is.
pub fn moves(word: &str, position: &Chess, language: &Language) -> Vec<(Move, u32)> {
    if let Some(sides) = castles(word) {
        return sides.into_iter().flat_map(|side| position.castling_moves(side)).map(|m| (m, 0)).collect();
    }
    let Some((text, claims_check)) = bare(word, language) else { return Vec::new() };
    let legal = position.legal_moves();
    let costed = |&m: &Move| {
        let cost = cost(&text, m, &legal, position, Order::of(language))?;
        let checks = position.clone().play(m).is_ok_and(|after| after.is_check());
        Some((m, cost + u32::from(claims_check != checks)))
    };
    legal.iter().filter_map(costed).collect()
}

/// Those of a word's moves after which most of the `later` words can be played, and most plainly.
pub fn settled(found: &[(Move, u32)], position: &Chess, later: &[String], language: &Language) -> Vec<Move> {
    let after = |position: &Chess, m: Move| position.clone().play(m).ok();
    let mut lines =
        Vec::from_iter(found.iter().filter_map(|&(m, cost)| Some((cost, m, after(position, m)?))));
    for word in later.iter().take(HORIZON) {
        let is_settled = lines.iter().all(|line| line.1 == lines[0].1);
        let mut next = Vec::new();
        for (sum, first, position) in lines.iter().filter(|_| !is_settled) {
            let found = moves(word, position, language).into_iter();
            next.extend(found.filter_map(|(m, cost)| Some((sum + cost, *first, after(position, m)?))));
        }
        if next.is_empty() {
            break;
        }
        next.sort_by_key(|line| line.0);
        let mut seen = HashSet::new();
        next.retain(|(_, first, at)| {
            seen.insert((*first, at.zobrist_hash::<Zobrist64>(EnPassantMode::Legal)))
        });
        next.truncate(LINES);
        lines = next;
    }
    let least = lines.iter().map(|line| line.0).min();
    let is_best = |m: &Move| lines.iter().any(|line| line.1 == *m && Some(line.0) == least);
    found.iter().map(|(m, _)| *m).filter(is_best).collect()
}
