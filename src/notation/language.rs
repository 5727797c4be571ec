//! The table of languages, which drives reading, detection, conversion and training.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

use shakmaty::Role;

use super::word::{Typed, typed_symbols};
use crate::error::{Error, Result};

/// The order of the table's columns.
pub(crate) const ROLES: [Role; 6] =
    [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// The most used languages come first, and win when two fit equally well.
static TABLE: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let language = |line: &str| {
        let mut columns = line.split('\t');
        let mut words = || -> Vec<String> {
            columns
                .next()
                .unwrap_or("")
                .split_whitespace()
                .filter(|word| *word != "-")
                .map(str::to_owned)
                .collect()
        };
        let (code, name, pieces) = (words().join(" "), words().join(" "), ROLES.map(|_| words()));
        let (check, mate, files, code_page) = (words(), words(), words(), words().concat());
        Language(Arc::new(Entry {
            code,
            name,
            pieces,
            check,
            mate,
            files,
            code_page,
            typed: OnceLock::new(),
        }))
    };
    include_str!("languages.tsv").lines().skip(1).map(language).collect()
});

/// A set of piece letters, with the words for check and mate.
///
/// ```
/// let german: scoresheet::Language = "German".parse()?;
/// assert_eq!(german.code(), "de");
/// # Ok::<(), scoresheet::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Language(Arc<Entry>);

#[derive(Debug, Default)]
struct Entry {
    code: String,
    name: String,
    pieces: [Vec<String>; 6],
    check: Vec<String>,
    mate: Vec<String>,
    files: Vec<String>,
    code_page: String,
    typed: OnceLock<Vec<Typed>>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.pieces == other.pieces
    }
}

impl Eq for Entry {}

impl Language {
    /// Every language that is built in.
    pub fn all() -> &'static [Self] {
        &TABLE
    }

    /// A set of one's own: king, queen, rook, bishop, knight and, if it has one, pawn. Write them
    /// together (`KDTLS`), or with commas if one has several letters (`Kr,F,L,S,K`).
    pub fn from_pieces(letters: &str) -> Result<Self, Error> {
        let letters = letters.trim();
        let symbols: Vec<String> = match letters.contains([',', ' ']) {
            true => {
                letters.split([',', ' ']).filter(|symbol| !symbol.is_empty()).map(str::to_owned).collect()
            }
            false => letters.chars().map(|letter| letter.to_uppercase().collect()).collect(),
        };
        let repeats = symbols.iter().enumerate().any(|(index, symbol)| symbols[..index].contains(symbol));
        let is_odd = |symbol: &String| {
            symbol.chars().count() > 5 || symbol.contains(|c: char| c.is_ascii() && !c.is_alphabetic())
        };
        if !(5..=6).contains(&symbols.len()) || repeats || symbols.iter().any(is_odd) {
            return Err(Error::input(format!(
                "{letters:?} is not five different letters for king, queen, rook, bishop and knight, such as KDTLS"
            )));
        }
        let pieces = std::array::from_fn(|index| symbols.get(index).cloned().into_iter().collect());
        let code = symbols.join(
            if symbols.iter().all(|symbol| symbol.chars().count() == 1 && *symbol == symbol.to_uppercase()) {
                ""
            } else {
                ","
            },
        );
        Ok(Self(Arc::new(Entry { name: code.clone(), code, pieces, ..Entry::default() })))
    }

    /// Its code, such as `de`. A set of one's own has its letters as its code.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// Its English name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn english() -> &'static Self {
        &TABLE[0]
    }

    /// The language with this [`Self::code`].
    pub(crate) fn from_code(code: &str) -> Result<Self> {
        code.parse().or_else(|unknown| Self::from_pieces(code).map_err(|_| unknown))
    }

    /// The symbols for a piece, the usual one first.
    pub(crate) fn symbols(&self, role: Role) -> &[String] {
        &self.0.pieces[6 - role as usize]
    }

    /// Whether a symbol of this piece is the usual one for another, and so a poor guess for this one.
    pub(crate) fn is_borrowed(&self, role: Role, symbol: &String) -> bool {
        ROLES[..5].iter().any(|&other| other != role && self.symbols(other).first() == Some(symbol))
    }

    pub(super) fn typed_symbols(&self) -> &[Typed] {
        self.0.typed.get_or_init(|| typed_symbols(self))
    }

    pub(crate) fn check_words(&self) -> &[String] {
        &self.0.check
    }

    pub(crate) fn mate_words(&self) -> &[String] {
        &self.0.mate
    }

    /// What Windows saves its letters in, unless that is the western code page.
    pub(crate) fn code_page(&self) -> Option<&'static encoding_rs::Encoding> {
        encoding_rs::Encoding::for_label(self.0.code_page.as_bytes())
    }

    /// The names of the files from a to h, if it has its own.
    pub(crate) fn files(&self) -> &[String] {
        &self.0.files
    }

    /// The languages whose pieces have the same letters, this one first.
    pub(crate) fn alike(&self) -> Vec<Self> {
        let others = TABLE.iter().filter(|other| *other != self && other.0.pieces[..5] == self.0.pieces[..5]);
        std::iter::once(self).chain(others).cloned().collect()
    }

    /// One language for each set of piece letters.
    pub(crate) fn distinct() -> impl Iterator<Item = &'static Self> {
        let is_first = |(index, language): &(usize, &Self)| {
            TABLE[..*index].iter().all(|earlier| earlier.0.pieces[..5] != language.0.pieces[..5])
        };
        TABLE.iter().enumerate().filter(is_first).map(|(_, language)| language)
    }
}

impl FromStr for Language {
    type Err = Error;

    /// Takes a code or an English name, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let named = |language: &&Self| {
            [language.code(), language.name()].iter().any(|name| name.eq_ignore_ascii_case(text))
        };
        let unknown =
            || Error::input(format!("unknown language {text:?}; `scoresheet languages` lists them"));
        TABLE.iter().find(named).cloned().ok_or_else(unknown)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
