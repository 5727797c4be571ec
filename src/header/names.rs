//! How well a handwritten header shows a name or a number.

use std::collections::{HashMap, HashSet};

use super::Field;
use crate::evidence::{PageScan, letters};

/// What it counts that a letter of a name is the reader's first choice, another of its choices,
/// wrong or missing, or cut off the name's end. They are rough log odds against chance.
const FIRST: f32 = 1.5;
const OTHER: f32 = 0.8;
const WRONG: f32 = -1.1;
const CUT_OFF: f32 = -0.3;
/// A name has many places to match by chance, and no one name settles a row.
const CHANCE: f32 = 2.2;
const MOST: f32 = 8.0;

/// A letter's key, and one for those that handwriting does not tell apart.
fn letter(read: char) -> Option<char> {
    let key = letters::key(read)?;
    let alike = ["I1L", "S5", "G9Q", "UV", "Z2", "B6", "YГ", "O0"].iter().find(|alike| alike.contains(key));
    alike.map_or(Some(key), |alike| alike.chars().next())
}

/// A typed name as the reader could give it.
pub fn plain(name: &str) -> Vec<char> {
    name.chars().filter_map(letter).collect()
}

#[derive(Clone, Default)]
pub struct Names {
    /// The words run together, since they are often cut wrongly. Each letter has three choices.
    letters: Vec<[char; 3]>,
    numbers: Vec<String>,
    /// The fields that are beyond doubt.
    sure: Vec<(String, String)>,
}

impl Names {
    /// All the handwriting around a page's grid, whatever its label.
    pub fn read(page: &PageScan, fields: &[Field]) -> Self {
        let sure = fields
            .iter()
            .filter(|field| !field.doubtful)
            .map(|field| (field.tag.clone(), field.value.clone()));
        let (mut header, mut lines) = (Self { sure: sure.collect(), ..Self::default() }, Vec::new());
        lines.extend(page.lines.iter().filter(|line| line.is_ink()));
        super::form::in_reading_order(&mut lines, |line| line.place);
        for line in lines {
            let likely =
                |frame| Vec::from_iter(Iterator::take_while(frame, |(_, log): &(char, f32)| *log > -4.5));
            let frames = Vec::from_iter(line.writing.frames().map(likely));
            let choices = line.writing.letters().into_iter().filter(|(_, best)| letter(*best).is_some());
            choices.for_each(|(frame, _)| header.add(frames[frame].iter().map(|(read, _)| *read)));
            line.writing.words(&[]).iter().for_each(|word| header.add_number(&word.text));
        }
        for word in page.header.iter().map(|word| &word.evidence) {
            word.choices()
                .iter()
                .for_each(|shapes| header.add(shapes.iter().flat_map(|it| it.text().chars())));
            header.add_number(&word.text());
        }
        header
    }

    fn add(&mut self, choices: impl Iterator<Item = char>) {
        let mut letters = choices.filter_map(letter);
        if let Some(first) = letters.next() {
            self.letters.push([first, letters.next().unwrap_or(first), letters.next().unwrap_or(first)]);
        }
    }

    /// The end of a printed label may be read as a letter before the number.
    fn add_number(&mut self, word: &str) {
        let number = &word[word.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        self.numbers
            .extend((word.len() <= number.len() + 2).then(|| number.trim_start_matches('0').to_owned()));
    }

    /// Names that a person has typed.
    pub fn typed(names: &str) -> Self {
        Self { letters: plain(names).into_iter().map(|letter| [letter; 3]).collect(), ..Self::default() }
    }

    pub fn sure(&self, tag: &str) -> Option<&str> {
        self.sure.iter().find(|(own, _)| own == tag).map(|(_, value)| value.as_str())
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
