//! One typed word as a move: every spelling that people use, in one language.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, File, Move, Position, Rank, Role};
use unicode_normalization::UnicodeNormalization;

use super::forms::{Form, Kind, Origin, Style, Target};
use super::plain::{castling, destination};
use super::signs::{self, CAPTURE, CHECK, DRAW_OFFER, EN_PASSANT, MATE};
use super::{Language, Notation, ROLES, described, descriptive};
use crate::evidence::alphabet::Shape;

/// No move is longer than this many bytes, with all its signs.
const LONGEST: usize = 60;

/// Look-alikes from other scripts become one letter, and all dashes one dash.
fn folded(text: &str) -> String {
    let fold = |c: char| match c {
        '‐'..='―' | '−' => '-',
        _ => Shape::of(c.encode_utf8(&mut [0; 4])).and_then(|shape| shape.text().chars().next()).unwrap_or(c),
    };
    text.nfkc().map(fold).collect()
}

/// A word without what follows the move.
pub struct Parts {
    body: String,
    claims_check: bool,
    /// Such as `?!`.
    pub sign: String,
}

pub fn parts(word: &str) -> Parts {
    let mut body = folded(word).replace(DRAW_OFFER, "").replace("e.p.", "").replace("e.p", "");
    let (mut claims_check, mut sign) = (false, String::new());
    loop {
        // Letters are a sign only after a whole move.
        let ends = |end: &&str| {
            body.strip_suffix(end)
                .is_some_and(|rest| !end.starts_with(char::is_alphabetic) || destination(rest).is_some())
        };
        let check = signs::written(CHECK).chain(signs::written(MATE)).chain(["‡"]).find(ends);
        let Some(end) = check.or_else(|| signs::written(EN_PASSANT).chain(["!", "?", ".", "="]).find(ends))
        else {
            return Parts { body, claims_check, sign };
        };
        // After a move, an x may also be the sign of its capture.
        claims_check |= check.is_some() && end != "x";
        sign.insert_str(0, if ["!", "?"].contains(&end) { end } else { "" });
        body.truncate(body.len() - end.len());
    }
}

/// Whether a typed word is meant as a move, right or wrong. A typo counts, and a longer number does not.
pub fn is_move_shaped(word: &str) -> bool {
    /// Characters in the longest form of a move.
    const MOST: usize = 15;
    if word.len() > LONGEST {
        return false;
    }
    let body = parts(word).body;
    let letters: Vec<char> = body.chars().collect();
    let square = |pair: &[char]| pair[0].is_alphabetic() && pair[1].is_ascii_digit();
    let is_number = letters.windows(2).any(|pair| pair.iter().all(char::is_ascii_digit));
    castling(&body).is_some()
        || descriptive::is_shaped(word)
        || (letters.len() <= MOST && !is_number && letters.windows(2).take(8).any(square))
}

/// Whether a typed word is one of a sentence, and no part or remnant of a move.
pub fn is_prose(word: &str) -> bool {
    let letters: Vec<char> = word.trim_matches(|c: char| !c.is_alphanumeric()).chars().collect();
    let is_remnant =
        letters.len() <= 4 && letters.iter().skip(1).all(|&c| matches!(c, 'a'..='h' | 'x' | ':'));
    let is_word =
        letters.iter().all(|&c| c.is_alphabetic() || "-'’.".contains(c)) && castling(word).is_none();
    is_word
        && !descriptive::is_shaped(word)
        && !is_remnant
        && letters.iter().skip(1).filter(|c| !c.is_uppercase()).count().max(letters.len() / 4) > 0
}

/// A way to type a piece's symbol, and how unusual it is.
pub(super) type Typed = (Role, String, u32);

pub(super) fn typed_symbols(language: &Language) -> Vec<Typed> {
    let mut found = Vec::new();
    let is_own = |letter: &String| {
        ROLES.iter().any(|&role| language.symbols(role).iter().any(|own| folded(own) == *letter))
    };
    for role in ROLES {
        let own = language
            .symbols(role)
            .iter()
            .map(|symbol| (symbol, if language.is_borrowed(role, symbol) { 3 } else { 0 }));
        let english = Language::english().symbols(role).iter().take(1).filter(|letter| !is_own(letter));
        for (symbol, cost) in own.chain(english.map(|letter| (letter, 2))) {
            let plain: String = symbol.nfd().filter(char::is_ascii).collect();
            let cost = cost + u32::from(role == Role::Pawn);
            let forms = [
                (folded(symbol), 0),
                (folded(&symbol.to_lowercase()), 3),
                (folded(&symbol.to_uppercase()), 3),
                (plain, 4),
            ];
            found.extend(
                forms
                    .into_iter()
                    .filter(|(form, _)| !form.is_empty())
                    .map(|(form, extra)| (role, form, cost + extra)),
            );
        }
    }
    found
}

/// The ways that a text can start with a piece's symbol: the piece, the rest, and how unusual it is.
fn pieces<'a>(text: &'a str, language: &Language) -> Vec<(Role, &'a str, u32)> {
    let rest = |(role, form, cost): &Typed| Some((*role, text.strip_prefix(form)?, *cost));
    language.typed_symbols().iter().filter_map(rest).collect()
}

/// What a spelling says about a move. Anything that it leaves out may be anything.
#[derive(Default, Clone, Copy)]
struct Pattern {
    role: Option<Role>,
    from: (Option<File>, Option<Rank>),
    to: (Option<File>, Option<Rank>),
    victim: Option<Role>,
    promotion: Option<Role>,
    takes: bool,
    cost: u32,
}

/// Reads files and ranks, and then perhaps a piece that is promoted to or taken.
fn patterns(mut text: &str, mut pattern: Pattern, language: &Language, found: &mut Vec<Pattern>) {
    let mut places: Vec<(Option<File>, Option<Rank>)> = Vec::new();
    loop {
        let mut finish = |pattern: Pattern| match places[..] {
            [] | [(_, None) | (None, _)] if pattern.victim.is_some() => {
                found.push(Pattern { from: places.first().copied().unwrap_or_default(), ..pattern });
            }
            [to @ (Some(_), Some(_))] => found.push(Pattern { to, ..pattern }),
            [to @ (Some(_), None)] if pattern.takes => found.push(Pattern { to, ..pattern }),
            [from, to @ (Some(_), rank)] => {
                found.push(Pattern { from, to, takes: pattern.takes || rank.is_none(), ..pattern })
            }
            _ => {}
        };
        let Some(c) = text.chars().next() else { return finish(pattern) };
        for (role, _, cost) in
            pieces(text.trim_end_matches(')'), language).into_iter().filter(|piece| piece.1.is_empty())
        {
            let cost = pattern.cost + cost;
            match places.last() {
                Some((_, Some(Rank::First | Rank::Eighth))) => {
                    finish(Pattern { promotion: Some(role), cost, ..pattern })
                }
                _ if pattern.takes => finish(Pattern { victim: Some(role), cost, ..pattern }),
                _ => {}
            }
        }
        let own =
            language.files().iter().position(|file| folded(file).starts_with(c)).map(|file| File::ALL[file]);
        match (File::from_char(c.to_ascii_lowercase()).or(own), Rank::from_char(c), places.last_mut()) {
            (Some(file), ..) => {
                // The Hebrew queen is the king's letter and then that of the e-file.
                pattern.cost +=
                    3 * u32::from(c.is_ascii_uppercase()) + u32::from(!c.is_ascii() && places.is_empty());
                places.push((Some(file), None));
            }
            (_, Some(rank), Some((_, last @ None))) => *last = Some(rank),
            (_, Some(rank), _) => places.push((None, Some(rank))),
            // A capital X is also the Vietnamese rook.
            _ if signs::written(CAPTURE).any(|sign| sign.starts_with(c)) || "X*".contains(c) => {
                (pattern.takes, pattern.cost) = (true, pattern.cost + u32::from(c == 'X'))
            }
            _ if "-=(/".contains(c) => {}
            _ => return,
        }
        text = &text[c.len_utf8()..];
    }
}

impl Pattern {
    fn form(&self) -> Form {
        let origin = match self.from {
            (None, None) => Origin::None,
            (Some(_), None) => Origin::File,
            (None, Some(_)) => Origin::Rank,
            (Some(_), Some(_)) => Origin::Square,
        };
        let target = match self.to {
            (_, Some(_)) => Target::Square,
            (Some(_), None) => Target::File,
            (None, None) => Target::Victim,
        };
        Form { letter: self.role.is_some(), origin, target }
    }

    fn cost_of(&self, m: Move) -> Option<u32> {
        let from = m.from()?;
        let to = m
            .castling_side()
            .map_or(m.to(), |side| shakmaty::Square::from_coords(side.king_to_file(), from.rank()));
        let is_at = |(file, rank): (Option<File>, Option<Rank>), square: shakmaty::Square| {
            file.is_none_or(|file| file == square.file()) && rank.is_none_or(|rank| rank == square.rank())
        };
        let has_origin = self.from.0.is_some() && self.from.1.is_some();
        let role_cost = match self.role.unwrap_or(Role::Pawn) {
            _ if m.is_castle() && !has_origin => return None,
            role if role == m.role() => 0,
            _ if self.role.is_none() && has_origin => 2,
            _ => return None,
        };
        let needs_sign =
            m.role() == Role::Pawn && m.is_capture() && self.from.0.is_none() && self.role.is_none();
        let fits = is_at(self.from, from)
            && is_at(self.to, to)
            && self.victim.is_none_or(|victim| m.capture() == Some(victim))
            && m.promotion() == self.promotion.or(m.promotion().map(|_| Role::Queen))
            && Kind::of(m, Origin::None).weight(self.form(), Style::Short) > 0.0
            && (m.is_capture() || !(m.role() == Role::Pawn && self.takes))
            && (self.takes || !needs_sign);
        let sign_cost = if self.takes == m.is_capture() {
            0
        } else if self.takes {
            4
        } else {
            1
        };
        fits.then_some(self.cost + role_cost + sign_cost)
    }
}

/// The legal moves that a word spells most plainly, and how unusual a spelling of them it is.
pub fn moves(word: &str, position: &Chess, notation: &Notation) -> (Vec<Move>, u32) {
    let costs = match notation.style {
        _ if word.len() > LONGEST => Vec::new(),
        Style::Descriptive => described::moves(word, position, &notation.language),
        _ => algebraic(word, position, &notation.language),
    };
    let least = costs.iter().map(|(_, cost)| *cost).min().unwrap_or(0);
    (costs.into_iter().filter(|(_, cost)| *cost == least).map(|(m, _)| m).collect(), least)
}

fn algebraic(word: &str, position: &Chess, language: &Language) -> Vec<(Move, u32)> {
    let Parts { mut body, claims_check, .. } = parts(word);
    for said in language.check_words().iter().chain(language.mate_words()).map(|said| folded(said)) {
        let start = body.len().saturating_sub(said.len());
        if start > 1 && body.get(start..).is_some_and(|end| end.to_lowercase() == said.to_lowercase()) {
            body = parts(&body[..start]).body;
        }
    }
    if let Some(side) = castling(&body) {
        return position.castling_moves(side).into_iter().map(|m| (m, 0)).collect();
    }
    let mut found = Vec::new();
    patterns(&body, Pattern::default(), language, &mut found);
    for (role, rest, cost) in pieces(&body, language) {
        patterns(rest, Pattern { role: Some(role), cost, ..Pattern::default() }, language, &mut found);
    }
    let cost = |m: Move| {
        let cost = found.iter().filter_map(|pattern| pattern.cost_of(m)).min()?;
        Some((m, cost + u32::from(claims_check && SanPlus::from_move(position.clone(), m).suffix.is_none())))
    };
    position.legal_moves().into_iter().filter_map(cost).collect()
}

/// The one legal move that a word spells, with the cost of the spelling, or else what is wrong.
pub fn only_move(word: &str, position: &Chess, notation: &Notation) -> Result<(Move, u32), String> {
    let spell = |&m: &Move| notation.write_at(m, position);
    let shown: String = word.chars().take(20).collect();
    match moves(word, position, notation) {
        (found, cost) if found.len() == 1 => Ok((found[0], cost)),
        (found, _) if found.len() > 1 => {
            Err(format!("{shown} is ambiguous: {}", found.iter().map(spell).collect::<Vec<_>>().join(" or ")))
        }
        _ if position.legal_moves().is_empty() => Err(format!("{shown} comes after the end of the game")),
        _ => {
            let mut legal: Vec<String> = position.legal_moves().iter().map(spell).collect();
            let typed = parts(&shown).body;
            legal.sort_by_cached_key(|text| {
                (strsim::levenshtein(&parts(text).body, &typed), text.chars().next() != shown.chars().next())
            });
            legal.truncate(4);
            Err(format!("{shown} is not a legal move; the nearest are {}", legal.join(", ")))
        }
    }
}
