//! What printed words mean. `labels.tsv` has a line for each language, and `|` between synonyms.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::lattice::Lattice;
use crate::chess::Side;
use crate::evidence::letters::keys;
use crate::evidence::{Word, Writing};

/// The columns of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Meaning {
    White,
    Black,
    Name,
    Opponent,
    Event,
    Site,
    Date,
    Round,
    Board,
    Elo,
    TimeControl,
    Result,
    WhiteWon,
    Draw,
    BlackWon,
    Resigns,
    /// A field that is no tag, and whose ink must not pass for one.
    Other,
    /// A word that makes a title the name of an event.
    InTitle,
}

struct Entry {
    keys: Vec<char>,
    meaning: Meaning,
    language: &'static str,
}

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut lines = include_str!("labels.tsv").lines().map(|line| line.split('\t'));
    let meaning =
        |name: &str| Meaning::deserialize(name.into_deserializer()).map_err(|_: serde::de::value::Error| ());
    let meanings = Vec::from_iter(lines.next().into_iter().flatten().skip(1).map(meaning));
    let mut table = Vec::new();
    for mut cells in lines {
        let language = cells.next().unwrap_or("");
        for (cell, meaning) in
            cells.zip(&meanings).filter_map(|(cell, meaning)| Some((cell, (*meaning).ok()?)))
        {
            table.extend(cell.split('|').map(|text| Entry { keys: keys(text).collect(), meaning, language }));
        }
    }
    table
});

/// The most words of one label.
const LONGEST: usize = 3;
/// A label that was not read must have this share of the probability of what was.
const BLURRED: f64 = 0.003;

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub meaning: Meaning,
    /// Whose it is, if it says so.
    pub side: Option<Side>,
    pub frames: Range<usize>,
    pub language: &'static str,
}

impl Entry {
    fn label(&self, words: &[Word]) -> Label {
        let side = match self.meaning {
            Meaning::White => Some(Side::White),
            Meaning::Black => Some(Side::Black),
            _ => None,
        };
        let frames = words[0].frames.start..words[words.len() - 1].frames.end;
        Label { meaning: self.meaning, side, frames, language: self.language }
    }
}

fn is_of_field(meaning: Meaning) -> bool {
    ![Meaning::Resigns, Meaning::InTitle].contains(&meaning)
}

/// The entries that some letters may be, with how many are wrong. `allowed` says how many may be, by the length.
fn near(
    read: &Vec<char>,
    is_wanted: impl Fn(Meaning) -> bool,
    allowed: fn(usize) -> usize,
) -> impl Iterator<Item = (&'static Entry, usize)> {
    TABLE.iter().filter(move |entry| is_wanted(entry.meaning)).filter_map(move |entry| {
        let allowed = allowed(entry.keys.len());
        let is_near = entry.keys.len().abs_diff(read.len()) <= allowed;
        let wrong = is_near.then(|| strsim::generic_levenshtein(&entry.keys, read))?;
        (wrong <= allowed).then_some((entry, wrong))
    })
}

fn nearest(read: &Vec<char>, is_wanted: impl Fn(Meaning) -> bool) -> Option<(&'static Entry, usize)> {
    near(read, is_wanted, |length| length / 4).min_by_key(|(_, wrong)| *wrong)
}

/// Whether a word makes a line the name of an event.
pub fn names_event(word: &str) -> bool {
    nearest(&keys(word).collect(), |meaning| [Meaning::InTitle, Meaning::Event].contains(&meaning)).is_some()
}

/// A reader of moves spells a word poorly, so up to a third of its letters may be wrong.
pub fn is_resigning(cell: &str) -> bool {
    near(&keys(cell).collect(), |meaning| meaning == Meaning::Resigns, |length| (length - 1) / 3)
        .next()
        .is_some()
}

/// Without the "No" before or after it, from which small print has no clear space.
fn unnumbered(keys: &[char]) -> impl Iterator<Item = Vec<char>> {
    let marks = [&['N', 'O'][..], &['N', 'R'], &['N']].into_iter();
    let rests = marks.flat_map(|mark| [keys.strip_prefix(mark), keys.strip_suffix(mark)]).flatten();
    rests.filter(|rest| rest.len() > 3).map(<[char]>::to_vec)
}

/// The label that some words start with, and how many of them it takes.
pub fn first(words: &[Word]) -> Option<(Label, usize)> {
    // A number before a label is the value of another.
    words.first().filter(|word| !word.text.chars().all(char::is_numeric))?;
    let ends = words.iter().position(|word| word.text.ends_with(':')).map_or(words.len(), |at| at + 1);
    let fits = (1..=ends.min(LONGEST)).filter(|&count| keys(&words[count - 1].text).next().is_some());
    let fits = fits.filter_map(|count| {
        let read = words[..count].iter().flat_map(|word| keys(&word.text)).collect();
        let is_numbered = |meaning| [Meaning::Round, Meaning::Board].contains(&meaning);
        let (entry, wrong) = nearest(&read, is_of_field)
            .or_else(|| unnumbered(&read).find_map(|rest| nearest(&rest, is_numbered)))?;
        // A short word before a long label is another's value, and no misreading of it.
        let rest = read[keys(&words[0].text).count()..].to_vec();
        let is_own = strsim::generic_levenshtein(&entry.keys, &rest) >= wrong;
        is_own.then_some((entry.keys.len() as isize - 3 * wrong as isize, std::cmp::Reverse(count), entry))
    });
    let (_, std::cmp::Reverse(count), entry) = fits.max_by_key(|(score, count, _)| (*score, *count))?;
    Some((entry.label(&words[..count]), count))
}

/// Small print is misread in many letters, but the reader's other guesses may still spell a label.
fn blurred(writing: &Writing, words: &[Word]) -> Option<Label> {
    let read = Vec::from_iter(keys(&writing.text()));
    let long = near(&read, is_of_field, |length| length * 2 / 3).filter(|(entry, _)| entry.keys.len() > 3);
    let lattice = Lattice::of_keys(writing);
    let chances = long.map(|(entry, _)| (entry, lattice.chance_of(&entry.keys)));
    let (entry, chance) = chances.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (chance > BLURRED * lattice.chance_of(&read)).then(|| entry.label(words))
}

/// Two labels as one, as in "Rating White" and "Name of event", if they can be one.
pub fn together(a: &Label, b: &Label) -> Option<Label> {
    use Meaning::{Elo, Name, Opponent, Other};
    let qualified = |head: &Label, other: &Label| match head.meaning {
        Other => true,
        Elo => other.side.is_some() || [Name, Opponent].contains(&other.meaning),
        _ => other.meaning == Name || other.meaning == head.meaning,
    };
    let meaning = qualified(a, b).then_some(a.meaning).or(qualified(b, a).then_some(b.meaning))?;
    Some(Label { meaning, side: a.side.or(b.side), frames: a.frames.start..b.frames.end, ..*a })
}

/// The labels in a line of print. A title or a sentence has none, whatever its words.
pub fn spot(writing: &Writing) -> Vec<Label> {
    let words = writing.words(&[':', '/', '(']);
    let (mut labels, mut at, mut is_closed, mut known) = (Vec::<Label>::new(), 0, false, 0);
    while at < words.len() {
        let Some((label, count)) = first(&words[at..]) else {
            // "No." and the like belong to the label before them.
            if let Some(last) =
                labels.last_mut().filter(|_| !is_closed && !words[at].text.contains(char::is_numeric))
            {
                last.frames.end = words[at].frames.end;
            }
            (is_closed, at) = (is_closed || words[at].text.ends_with(':'), at + 1);
            continue;
        };
        match labels.last_mut().filter(|_| !is_closed).and_then(|last| Some((together(last, &label)?, last)))
        {
            Some((both, last)) => *last = both,
            None => labels.push(label),
        }
        known += words[at..at + count].iter().map(|word| word.text.chars().count()).sum::<usize>();
        (is_closed, at) = (words[at + count - 1].text.ends_with(':'), at + count);
    }
    if labels.is_empty() && (1..=LONGEST).contains(&words.len()) {
        return Vec::from_iter(blurred(writing, &words));
    }
    let all = words.iter().flat_map(|word| word.text.chars()).filter(|c| c.is_alphabetic()).count();
    let has_colon = words.iter().any(|word| word.text.ends_with(':'));
    if has_colon || 5 * known >= 2 * all { labels } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::Meaning::*;
    use super::*;
    use crate::evidence::letters::look_alikes;
    use unicode_normalization::UnicodeNormalization;

    #[test]
    fn the_table_is_whole_and_can_be_read() {
        let rows =
            Vec::from_iter(include_str!("labels.tsv").lines().map(|line| Vec::from_iter(line.split('\t'))));
        assert!(rows.iter().all(|row| row.len() == rows[0].len()));
        assert_eq!(
            TABLE.len(),
            rows[1..].iter().flat_map(|row| &row[1..]).flat_map(|it| it.split('|')).count()
        );
        for cell in rows.iter().flatten() {
            assert!(cell.nfd().all(|c| c == '|' || !look_alikes(c).is_empty()), "{cell}");
        }
    }

    #[test]
    fn labels_are_told_by_all_their_words() {
        for (text, meanings) in [
            ("Runde Nr.:", &[Round][..]),
            ("NoMesa", &[Board]),
            ("BrettNr", &[Board]),
            ("WHITE (name of player)", &[White]),
            ("Signature White", &[Other]),
            ("Rating Black:", &[Elo]),
            ("Name of event", &[Event]),
            ("TIME CONTROL", &[TimeControl]),
            ("Szachovvnica", &[Board]),
            ("ЧЁРНЫЕ", &[Black]),
            ("Date: Round:", &[Date, Round]),
            ("białe wygrały", &[WhiteWon]),
            ("Result: White Black Draw", &[Result, White, Black, Draw]),
            ("The Great Northern Chess Tournament", &[]),
        ] {
            assert_eq!(
                Vec::from_iter(spot(&Writing::of_text(text)).iter().map(|it| it.meaning)),
                meanings,
                "{text}"
            );
        }
    }
}
