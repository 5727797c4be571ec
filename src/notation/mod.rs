//! What people write: the languages, and typed games in any of them.

mod columns;
mod described;
pub mod descriptive;
pub mod encoding;
pub mod forms;
mod joining;
mod language;
pub mod pgn;
pub mod plain;
mod play;
mod prose;
mod record;
pub mod signs;
pub mod tokens;
pub mod typed;
pub mod word;
mod write;

use serde::Serialize;

use forms::Style;
pub use language::Language;
pub(crate) use language::ROLES;
use pgn::Pgn;
pub use plain::looks_like_move;
use record::Record;
pub use write::Notation;

use crate::error::Error;

/// One typed game, converted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// The code of the language that it was read in.
    pub language: String,
    /// Doubts, as sentences for the user.
    pub warnings: Vec<String>,
    #[serde(skip)]
    game: Pgn,
}

impl Converted {
    /// The game in PGN's export format.
    pub fn pgn(&self) -> String {
        self.game.write(None)
    }

    /// The game laid out as PGN, with another language's piece letters.
    pub fn notation(&self, language: &Language) -> String {
        self.written(&Notation::of(language))
    }

    pub(crate) fn written(&self, notation: &Notation) -> String {
        self.game.write(Some(notation))
    }
}

/// Reads the typed games in a text, each in the language `from` or else in the one that fits it.
///
/// A game with an illegal or ambiguous move, or any other word where a move should stand, gives an error, and the games after it are still read.
///
/// ```
/// let games = scoresheet::convert("1. e4 e5 2. Sf3 Sc6 3. Lb5", None);
/// assert!(games[0].as_ref().unwrap().pgn().ends_with("1. e4 e5 2. Nf3 Nc6 3. Bb5 *\n\n"));
/// ```
pub fn convert(text: &str, from: Option<&Language>) -> Vec<Result<Converted, Error>> {
    let whole =
        |(game, errors): (Option<Converted>, Vec<Error>)| errors.into_iter().next().map(Err).or(game.map(Ok));
    games(&columns::in_order(&encoding::tidied(text)), from, None).filter_map(whole).collect()
}

/// A file of typed games, ready for [`games`]. Piece letters alone do not show a code page, but they play in only one.
pub(crate) fn text_of_games(bytes: &[u8], from: Option<&Language>) -> Result<String, Error> {
    /// The games that are tried.
    const SAMPLE: usize = 20;
    let read = |language| encoding::decoded(bytes, language).map(|text| columns::in_order(&text));
    let plays = |text: &String, language| {
        games(text, language, None).take(SAMPLE).all(|(_, errors)| errors.is_empty())
    };
    let text = read(from)?;
    if from.is_some() || str::from_utf8(bytes).is_ok() || plays(&text, None) {
        return Ok(text);
    }
    let mut others = Language::all().iter().filter(|language| language.code_page().is_some()).map(Some);
    Ok(others.find_map(|language| read(language).ok().filter(|text| plays(text, language))).unwrap_or(text))
}

/// For text that is tidied already: each game as far as it can be played, and what is wrong in it.
pub(crate) fn games<'a>(
    text: &'a str,
    from: Option<&'a Language>,
    style: Option<Style>,
) -> impl Iterator<Item = (Option<Converted>, Vec<Error>)> + 'a {
    /// A game of this many tokens that is flawless English is not tried in other languages.
    const BEYOND_DOUBT: usize = 60;
    let in_style = |style, all: Vec<&Language>| {
        Vec::from_iter(
            from.map_or(all, |from| vec![from]).into_iter().map(|it| Notation::in_style(it, style)),
        )
    };
    let mut notations = Vec::new();
    if style != Some(Style::Descriptive) {
        notations.extend(in_style(Style::Short, Language::all().iter().collect()));
    }
    if style.is_none_or(|style| style == Style::Descriptive) {
        notations.extend(in_style(Style::Descriptive, descriptive::languages().collect()));
    }
    tokens::games(text).map(move |tokens| {
        let mut tries = vec![play::play(&tokens, &notations[0])];
        if tokens.iter().any(tokens::Token::is_move) && !(tries[0].is_flawless() && tries[0].played > 0 && tokens.len() > BEYOND_DOUBT) {
            let may_describe = style.is_some() || tokens.iter().any(|token| descriptive::is_shaped(token.text));
            let may_fit = |other: &&Notation| match other.style {
                Style::Descriptive => may_describe,
                _ => !tries[0].is_as_good_as(other),
            };
            tries.extend(Vec::from_iter(notations[1..].iter().filter(may_fit).map(|other| play::play(&tokens, other))));
        }
        tries.sort_by_key(Record::rank);
        let best = &tries[0];
        let rival = tries.iter().find(|other| other.rank() == best.rank() && other.moves() != best.moves());
        let warning = rival.map(|rival| {
            let (line, language, rival) = (tokens[0].line, &best.notation.language, &rival.notation.language);
            format!("line {line}: read as {language}, but {rival} fits too and gives another game; name the language to settle it")
        });
        let is_empty = best.is_empty();
        let Record { notation, game, errors, mut warnings, .. } = tries.swap_remove(0);
        warnings.extend(warning);
        ((!is_empty).then(|| Converted { language: notation.language.code().to_owned(), warnings, game }), errors)
    })
}
