//! The forms of a move in descriptive notation: who moves, and where to or what is taken.
//!
//! Files are named after the pieces that start on them, and ranks are counted from the mover's edge.
//! The texts here have English letters, which a language then replaces.

use shakmaty::{Color, File, Move, Role, Square};

use super::{Language, ROLES};

/// A text and about how often it is chosen, beside the plainest.
pub type Weighted = Vec<(String, f32)>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    /// `N-KB3`, `QRxP`
    English,
    /// `C3AR`, `TDxP`
    Romance,
}

/// The languages in which it is looked for when none is named.
pub fn languages() -> impl Iterator<Item = &'static Language> {
    Language::all().iter().filter(|language| ["en", "es", "fr", "pt"].contains(&language.code()))
}

/// A square as a side sees it.
pub fn seen_by(side: Color, square: Square) -> Square {
    side.fold_wb(square, square.flip_vertical())
}

/// The wing's letter, and how far towards that wing a file lies, from 0 to 7.
fn wings(file: File) -> [(&'static str, usize); 2] {
    [("Q", 7 - usize::from(file)), ("K", usize::from(file))]
}

impl Order {
    pub fn of(language: &Language) -> Self {
        if language.symbols(Role::King)[0] == "K" { Self::English } else { Self::Romance }
    }

    /// A name with a word that narrows it, such as a wing.
    pub fn both(self, narrower: &str, wider: &str) -> String {
        match self {
            Self::English => [narrower, wider].concat(),
            Self::Romance => [wider, narrower].concat(),
        }
    }

    /// A file's short name, and that with its wing.
    fn files(self, file: File) -> Weighted {
        let name = &"RNBQKBNR"[usize::from(file)..][..1];
        match file {
            File::D | File::E => vec![(name.to_owned(), 1.0)],
            _ => vec![(name.to_owned(), 1.0), (self.both(if file < File::D { "Q" } else { "K" }, name), 0.4)],
        }
    }

    /// The names of a square. The first rank need not be said.
    pub fn squares(self, square: Square) -> Weighted {
        let (files, rank) = (self.files(square.file()), square.rank().to_string());
        let bare = files.iter().filter(|_| rank == "1").map(|(file, weight)| (file.clone(), 0.3 * weight));
        files.iter().map(|(file, weight)| (self.both(file, &rank), *weight)).chain(bare).collect()
    }

    /// The names of a piece on a square as the mover sees it. One that `is_taken` is the other side's.
    pub fn pieces(self, role: Role, at: Square, is_taken: bool) -> Weighted {
        let letter = role.upper_char().to_string();
        let mut names = vec![(letter.clone(), 1.0)];
        let winged = |(wing, weight): (&str, f32)| (self.both(wing, &letter), weight);
        match role {
            Role::King => return names,
            Role::Queen => {}
            Role::Pawn => {
                names.extend(self.files(at.file()).iter().map(|(file, weight)| winged((file, 0.1 * weight))))
            }
            Role::Bishop => names.push(winged((if at.is_light() == is_taken { "Q" } else { "K" }, 0.02))),
            // Writers go by the wing that it started on, or by the one that it is nearer to.
            Role::Rook | Role::Knight => {
                names.extend(
                    wings(at.file()).map(|(wing, towards)| winged((wing, 0.03 + 0.025 * towards as f32))),
                );
            }
        }
        let rank = at.rank().to_string();
        let files = self.files(at.file());
        let squares = files.iter().map(|(file, weight)| (self.both(file, &rank), *weight));
        let places = squares.chain(files.iter().map(|(file, weight)| (file.clone(), 0.3 * weight)));
        let rare = if matches!(role, Role::Rook | Role::Knight) { 0.02 } else { 0.002 };
        names.extend(
            places
                .chain([(rank.clone(), 0.5)])
                .map(|(place, weight)| (format!("{letter}({place})"), rare * weight)),
        );
        names
    }

    /// The names of where a move goes, or of what it takes, which now and then is its square too.
    pub fn targets(self, victim: Option<Role>, at: Square) -> Weighted {
        let Some(victim) = victim else { return self.squares(at) };
        let squares = self.squares(at).into_iter().filter(|(name, _)| name.contains(char::is_numeric));
        self.pieces(victim, at, true)
            .into_iter()
            .chain(squares.map(|(name, weight)| (name, 0.005 * weight)))
            .collect()
    }

    /// Who makes a move that is no castling, and its target.
    pub fn parts(self, m: Move, side: Color) -> [Weighted; 2] {
        let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(|square| seen_by(side, square));
        [self.pieces(m.role(), from, false), self.targets(m.capture(), to)]
    }
}

/// Whether a name goes by a wing that `rival`, a piece of the same kind, is at least as near to.
pub fn is_misleading(name: &str, from: Square, rival: Square) -> bool {
    let is_piece = name.len() == 2 && name.contains(['R', 'N']) && !name.contains('P');
    let mut both = wings(from.file()).into_iter().zip(wings(rival.file()));
    is_piece && both.any(|((wing, own), (_, other))| name.contains(wing) && other >= own)
}

/// A text with a language's letters in place of the English ones.
pub fn in_letters(text: &str, language: &Language) -> String {
    let own = |c: char| {
        let role = Role::from_char(c).filter(|_| c.is_ascii_uppercase());
        role.and_then(|role| language.symbols(role).first()).map_or_else(|| c.to_string(), String::clone)
    };
    text.chars().map(own).collect()
}

/// A move as it is written, with nothing but English letters, ranks and `x`, and whether check is claimed.
pub fn bare(word: &str, language: &Language) -> Option<(String, bool)> {
    const CHECKS: [&str; 9] = ["CHECKMATE", "CHECK", "CH", "MATE", "JAQUE", "J", "+", "#", "†"];
    const OTHERS: [&str; 9] = ["DIS", "DBL", "SQ", "E.P", "EP", "A.P", ".", "!", "?"];
    // Mixed letters with no dash, as in `Nb3`, are algebraic.
    let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
    if !word.contains('-') && word.as_bytes().windows(2).any(is_square) {
        return None;
    }
    let text = word.replace("takes", "x").replace("to", "-").replace(['×', ':'], "x").to_uppercase();
    let (mut text, mut claims_check) = (text.as_str(), false);
    while let Some(end) = CHECKS.iter().chain(&OTHERS).find(|end| text.ends_with(**end)) {
        (text, claims_check) = (&text[..text.len() - end.len()], claims_check || CHECKS.contains(end));
    }
    let mut bare = String::new();
    while let Some(first) = text.chars().next() {
        let symbols =
            ROLES.iter().flat_map(|&role| language.symbols(role).iter().map(move |symbol| (role, symbol)));
        let found = symbols.filter(|(_, symbol)| text.starts_with(&symbol.to_uppercase()));
        let found = found.max_by_key(|(_, symbol)| symbol.len());
        match (found, first) {
            (Some((role, _)), _) => bare.push(role.upper_char()),
            (_, '1'..='8' | 'X') => bare.push(first.to_ascii_lowercase()),
            (_, '-' | '‐'..='―' | '−' | '(' | ')' | '/' | '=' | ' ') => {}
            _ => return None,
        }
        text = text.get(found.map_or(first.len_utf8(), |(_, symbol)| symbol.len())..)?;
    }
    Some((bare, claims_check))
}

/// Whether a word has the shape of a move, in any of the usual languages.
pub fn is_shaped(word: &str) -> bool {
    let starts = word.starts_with(|c| "KQRBNPDTACF".contains(c))
        || word.starts_with(|c| "kqrbnp".contains(c)) && word.contains('-');
    let is_long = matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..]);
    let has_sign = word.contains(" t") || word.contains(|c| matches!(c, '1'..='8' | 'x' | 'X' | '-' | '×'));
    let fits = |language: &Language| {
        let Some((text, _)) = bare(word, language).filter(|(text, _)| (2..=10).contains(&text.len())) else {
            return false;
        };
        let is_piece = |part: &str| part.starts_with(char::is_uppercase) && part.len() <= 5;
        let digits: Vec<usize> = text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
        match (text.split_once('x'), Order::of(language), &digits[..]) {
            (Some((taker, taken)), ..) => is_piece(taker) && is_piece(taken),
            (_, Order::English, []) => (word.contains('-') || word.contains(" to ")) && text.len() <= 4,
            (_, Order::English, &[.., last]) => {
                last > 1 && text.len() - last <= 2 && !digits.contains(&(last - 1))
            }
            (_, Order::Romance, &[.., last]) => last > 0 && (2..=4).contains(&(text.len() - last)),
            _ => false,
        }
    };
    word.starts_with("Castles")
        || (starts && !is_long && has_sign && word.len() < 30 && languages().any(fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_moves_are_told_from_algebraic_ones_and_from_words() {
        for word in [
            "P-K4", "Kt-B3", "PxP", "R-K", "N(B3)-Q2", "PxN/6", "P-R8(Q)", "QxRPch", "P4R", "C3AR", "PAxP",
            "p-qb4",
        ] {
            assert!(is_shaped(word), "{word}");
        }
        for word in
            ["e4", "Nb3", "Nxe5", "Ng1-f3", "e2-e4", "b2-b4", "O-O", "Paris", "Text", "B4", "R1", "Re-do"]
        {
            assert!(!is_shaped(word), "{word}");
        }
    }
}
