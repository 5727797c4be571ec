//! What a cell or a word says at its plainest reading, with no board.

use shakmaty::{CastlingSide, File, Rank, Square};

use super::{Language, descriptive};
use crate::chess::Outcome;
use crate::evidence::Evidence;
use crate::evidence::alphabet::shapes;

const RESULTS: [(Outcome, &[&str]); 3] = [
    (Outcome::WhiteWins, &["1-0", "1:0"]),
    (Outcome::BlackWins, &["0-1", "0:1"]),
    (Outcome::Draw, &["½-½", "½:½", "½", "1/2", "1/2-1/2", "0.5-0.5", "draw", "Draw", "remis", "Remis"]),
];

/// The probability that a cell holds one of these texts.
pub fn chance(cell: &Evidence, spellings: &[&str]) -> f32 {
    spellings.iter().map(|text| cell.chance_of(&shapes(text)) as f32).sum()
}

/// The result that a cell or a word holds with at least this probability, and far more than any other.
pub fn result_in(cell: &Evidence, sureness: f32) -> Option<Outcome> {
    let chances = RESULTS.map(|(result, spellings)| (result, chance(cell, spellings)));
    let least = sureness.max(0.97 * chances.iter().map(|(_, chance)| chance).sum::<f32>());
    chances.into_iter().find(|(_, chance)| *chance > least).map(|(result, _)| result)
}

/// Where a move goes, which is the same in every language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Destination {
    Square(Square),
    Castling,
    /// In descriptive notation: the rank, or the piece that is taken, and the piece that the file is named after.
    Described([u8; 2]),
}

/// Two or three rings, with dashes or without.
pub fn castling(text: &str) -> Option<CastlingSide> {
    match text
        .chars()
        .filter(|&c| c != '-')
        .map(|c| "0Ooо".contains(c).then_some(1))
        .sum::<Option<usize>>()?
    {
        2 => Some(CastlingSide::KingSide),
        3 => Some(CastlingSide::QueenSide),
        _ => None,
    }
}

fn file(letter: char) -> Option<File> {
    let named = |language: &Language| language.files().iter().position(|file| file.starts_with(letter));
    File::from_char(letter.to_ascii_lowercase())
        .or_else(|| Language::all().iter().find_map(named).map(|file| File::ALL[file]))
}

/// The last square in a text, or the castling that it starts with. A text with neither is no move.
pub fn destination(text: &str) -> Option<Destination> {
    let letters: Vec<char> = text.chars().collect();
    let square = |pair: &[char]| {
        Rank::from_char(pair[1]).and_then(|rank| Some(Square::from_coords(file(pair[0])?, rank)))
    };
    let rings = text.split(|c| !"0Ooо-".contains(c)).next().and_then(castling);
    letters
        .windows(2)
        .rev()
        .find_map(square)
        .map(Destination::Square)
        .or(rings.map(|_| Destination::Castling))
}

/// The same for a text that may be in descriptive notation.
pub fn any_destination(text: &str) -> Option<Destination> {
    let described = descriptive::languages().filter(|_| descriptive::is_shaped(text)).find_map(|language| {
        let bare = descriptive::bare(text, language)?.0;
        let mut last = *bare.as_bytes().last_chunk()?;
        last.sort_unstable();
        Some(Destination::Described(last))
    });
    destination(text).filter(|_| !text.contains('-')).or(described).or_else(|| destination(text))
}

/// Whether a cell's plain reading is a move, and is at least so likely.
pub fn looks_like_move(evidence: &Evidence, sureness: f32) -> bool {
    let text = evidence.text();
    (destination(&text).is_some() || descriptive::is_shaped(&text)) && evidence.sureness() >= sureness
}

/// Whether a text has two digits in a row, which no move has.
pub fn has_number(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit))
}

/// In the worst hand, one written cell in so many looks like a move.
pub const ONE_IN: usize = 6;

/// How many of the first cells may hold a game.
pub fn extent_of_notation<'a>(cells: impl IntoIterator<Item = &'a Evidence>) -> usize {
    /// A number counts as so many cells of other writing, since a poor hand is seldom read as one.
    const NUMBER: usize = 3;
    let (mut moves, mut written, mut extent) = (0, 0, 0);
    for (place, cell) in cells.into_iter().enumerate() {
        let text = cell.text();
        match (looks_like_move(cell, 0.0), has_number(&text)) {
            (true, false) => (moves, written) = (moves + 1, written + 1),
            // It may be a move beside its clock time.
            (true, true) => {}
            (false, true) => written += NUMBER,
            (false, false) => written += usize::from(text.len() > 1),
        }
        extent = if ONE_IN * moves >= written { place + 1 } else { extent };
    }
    extent
}

/// How many more of the cells are plainly in descriptive notation than in algebraic.
pub fn descriptive_lead<'a>(cells: impl IntoIterator<Item = &'a Evidence>) -> f32 {
    let lead = |cell: &Evidence| {
        let text = cell.text();
        // `BB3` and `NxP` are written in both.
        let is_both = !text.contains('-') && destination(&text).is_some();
        // `C3AR` has a square in it, but a move goes on after that only where a pawn is crowned.
        let goes_on = matches!(
            text.as_bytes(),
            [.., b'2'..=b'7', b'A'..=b'Z'] | [.., b'1'..=b'8', b'A'..=b'Z', b'A'..=b'Z']
        );
        // A rule or a clock time can spoil the end of `Kt-B3`, but no other notation starts like it.
        let has_wing = text.split_once('-').is_some_and(|(piece, rest)| {
            piece.ends_with(|c| "KQRBNPt".contains(c)) && rest.starts_with(['K', 'Q', 'R', 'B', 'N'])
        });
        match descriptive::is_shaped(&text) {
            _ if has_wing => 1.0,
            true => f32::from(goes_on || !is_both),
            false if goes_on => 0.0,
            false => -f32::from(matches!(destination(&text), Some(Destination::Square(_)))),
        }
    };
    cells.into_iter().map(|cell| lead(cell) * cell.sureness().sqrt()).sum()
}

/// Whether a cell is a move, and likelier to be read rightly than not.
pub fn is_plain_move(evidence: &Evidence) -> bool {
    looks_like_move(evidence, 0.5)
}
