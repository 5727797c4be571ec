//! How well a handwritten header shows a name or a number.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::evidence::Evidence;
use crate::evidence::alphabet::{Shape, shapes};

/// What it counts that a letter of a name is the reader's first choice, another of its choices,
/// wrong or missing, or cut off the name's end. They are rough log odds against chance.
const FIRST: f32 = 1.5;
const OTHER: f32 = 0.8;
const WRONG: f32 = -1.1;
const CUT_OFF: f32 = -0.3;
/// A name has many places to match by chance, and no one name settles a row.
const CHANCE: f32 = 2.2;
const MOST: f32 = 8.0;

/// A shape without its case, and one letter for those that handwriting does not tell apart.
fn letter(shape: Shape) -> Option<char> {
    let letter = shape.text().to_lowercase().nfd().next().filter(|c| c.is_alphanumeric())?;
    let alike =
        ["i1l", "s5", "g9q", "uv", "z2", "b6", "yγ", "eε"].iter().find(|alike| alike.contains(letter));
    alike.map_or(Some(letter), |alike| alike.chars().next())
}

/// A typed name as the reader could give it.
pub fn plain(name: &str) -> Vec<char> {
    let bare: String = name.nfd().filter(|&c| !is_combining_mark(c)).collect();
    shapes(&bare).into_iter().filter_map(letter).collect()
}

#[derive(Clone, Default)]
pub struct Names {
    /// The words run together, since they are often cut wrongly. Each letter has three choices.
    letters: Vec<[char; 3]>,
    numbers: Vec<String>,
}

impl Names {
    pub fn read<'a>(words: impl Iterator<Item = &'a Evidence>) -> Self {
        let mut header = Self::default();
        for word in words {
            header.letters.extend(word.choices().into_iter().filter_map(|shapes| {
                let mut letters = shapes.into_iter().filter_map(letter);
                let first = letters.next()?;
                Some([first, letters.next().unwrap_or(first), letters.next().unwrap_or(first)])
            }));
            // The end of a printed label may be read as a letter before the number.
            let text = word.text();
            let number = &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            header
                .numbers
                .extend((text.len() <= number.len() + 2).then(|| number.trim_start_matches('0').to_owned()));
        }
        header
    }

    /// Names that a person has typed.
    pub fn typed(names: &str) -> Self {
        Self { letters: plain(names).into_iter().map(|letter| [letter; 3]).collect(), numbers: Vec::new() }
    }

    pub fn has_number(&self, number: &str) -> bool {
        self.numbers.iter().any(|own| own == number && !own.is_empty())
    }

    /// The score of the best alignment of a name with any part of the header, and where that ends.
    pub fn shows(&self, name: &[char]) -> (f32, usize) {
        let start = |count: usize| CUT_OFF * count as f32;
        let (mut column, mut best): (Vec<f32>, _) = ((0..=name.len()).map(start).collect(), (0.0, 0));
        for (place, choices) in self.letters.iter().enumerate() {
            let mut diagonal = 0.0;
            for (index, letter) in name.iter().enumerate() {
                let fit = choices
                    .iter()
                    .position(|choice| choice == letter)
                    .map_or(WRONG, |rank| [FIRST, OTHER, OTHER][rank]);
                let score =
                    (diagonal + fit).max(column[index].max(column[index + 1]) + WRONG).max(start(index + 1));
                diagonal = std::mem::replace(&mut column[index + 1], score);
                let whole = score + start(name.len() - index - 1);
                best = if whole > best.0 { (whole, place) } else { best };
            }
        }
        ((best.0 - CHANCE).clamp(0.0, MOST), best.1)
    }
}

/// For each header of a pile, the runs of letters that few others have: its players, and not the event.
pub struct RareNames(Vec<HashSet<[char; 3]>>);

impl RareNames {
    /// A run is rare on up to this many sheets, or up to one sheet in so many.
    const SHEETS: usize = 3;
    const ONE_IN: usize = 50;
    /// More runs than one short name has.
    const SHARED: usize = 5;

    pub fn of<'a>(headers: impl Iterator<Item = &'a Names>) -> Self {
        let runs =
            |names: &Names| names.letters.array_windows().map(|run| run.map(|choices| choices[0])).collect();
        let (mut all, mut holders) = (Vec::<HashSet<_>>::from_iter(headers.map(runs)), HashMap::new());
        all.iter().flatten().for_each(|&run| *holders.entry(run).or_insert(0) += 1);
        let most = Self::SHEETS.max(all.len() / Self::ONE_IN);
        all.iter_mut().for_each(|runs| runs.retain(|run| holders[run] <= most));
        Self(all)
    }

    /// Whether the headers at two places in the pile name the same people.
    pub fn are_shared(&self, [a, b]: [usize; 2]) -> bool {
        self.0[a].intersection(&self.0[b]).count() >= Self::SHARED
    }
}
