//! What the look of a sheet tells before any game is tried: its style, its case and its script.

use shakmaty::{Rank, Role};

use super::ink::{Ink, Quirk};
use super::kinds::rank_shape;
use crate::evidence::Evidence;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::Language;
use crate::notation::forms::Style;

/// Long, if most moves name two squares.
pub fn style(inks: &[Ink]) -> Style {
    let long = |ink: &Ink| ink.then_any_square(&ink.any_head, Style::Short).min(ink.move_like);
    let (long, all): (f32, f32) = (inks.iter().map(long).sum(), inks.iter().map(|ink| ink.move_like).sum());
    if long > all / 2.0 { Style::Long } else { Style::Short }
}

/// For a sheet with mostly capital files, or mostly small piece letters, each letter as its other case too.
pub fn case<'a>(cells: impl Iterator<Item = &'a Evidence>) -> Vec<Quirk> {
    // For files and for pieces: how many more are in the unusual case than in the usual one.
    let (mut files, mut pieces) = (0, 0);
    for cell in cells {
        let text: Vec<char> = cell.text().chars().collect();
        let Some(square) =
            text.windows(2).position(|pair| pair[0].is_alphabetic() && ('1'..='8').contains(&pair[1]))
        else {
            continue;
        };
        files +=
            i32::from(('A'..='H').contains(&text[square])) - i32::from(('a'..='h').contains(&text[square]));
        if square > 0 && !matches!(text[0].to_ascii_lowercase(), 'a'..='h' | 'x') {
            pieces += i32::from(text[0].is_ascii_lowercase()) - i32::from(text[0].is_uppercase());
        }
    }
    let shape = |letter: char| shapes(&letter.to_string())[0];
    let quirk = |read: char, meant: char| Quirk { meant: shape(meant), read: shape(read), share: 1.0 };
    let files = ('A'..='H').filter(|_| files > 0).map(|read| quirk(read, read.to_ascii_lowercase()));
    files
        .chain(('a'..='z').filter(|_| pieces > 0).map(|read| quirk(read, read.to_ascii_uppercase())))
        .collect()
}

/// The letters of another script, if a fair share of the sheet's files are written in it.
pub fn script<'a>(cells: impl Iterator<Item = &'a Evidence>) -> Vec<Shape> {
    let ranks = Rank::ALL.map(rank_shape);
    let file = |cell: &Evidence| {
        cell.best_shapes().array_windows().rfind(|[_, rank]| ranks.contains(rank)).map(|[file, _]| *file)
    };
    let files = Vec::from_iter(cells.filter_map(file));
    let foreign = |symbols: &[String]| {
        Vec::from_iter(symbols.iter().flat_map(|symbol| shapes(symbol)).filter(|it| !it.text().is_ascii()))
    };
    let is_used = |language: &&Language| {
        let own = foreign(language.files());
        5 * files.iter().filter(|file| own.contains(file)).count() > files.len().max(10)
    };
    let letters = |language: &Language| {
        let pieces = Role::ALL.into_iter().flat_map(|role| foreign(language.symbols(role)));
        pieces.chain(foreign(language.files())).collect()
    };
    Language::all().iter().find(is_used).map(letters).unwrap_or_default()
}
