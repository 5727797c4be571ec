//! A line's writing as one kind of value sees it: only its own letters, and what may be taken for them.

use std::collections::BTreeMap;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use unicode_normalization::char::is_combining_mark;

use crate::evidence::letters::{self, BLANK};
use crate::evidence::{MOST_LETTER_COST, Writing};

/// The reader is surer of a stranger's hand than it should be, so its odds are raised to this power.
const TEMPER: f32 = 0.8;
/// Readings that are kept from one frame to the next.
const BEAM: usize = 128;
/// A reading is not begun that has less than this share of the best one's probability.
const FAINT: f64 = 1e-4;

/// For each frame, how likely each letter is.
pub struct Lattice(Vec<Vec<(char, f64)>>);

/// A text, as the place of the one that is a letter shorter, and that letter.
type Step = (usize, char);

/// What a letter that was read may stand for, and how readily.
pub type Senses = [(char, f64); 2];

pub const NO_SENSE: (char, f64) = (BLANK, 0.0);

impl Lattice {
    pub fn new(writing: &Writing, senses: impl Fn(char) -> Senses) -> Self {
        let frames = writing.frames().map(|frame| {
            let odds = Vec::from_iter(frame.map(|(letter, log)| (letter, f64::from(log * TEMPER).exp())));
            let (total, mut chances): (f64, _) = (odds.iter().map(|(_, odds)| odds).sum(), BTreeMap::new());
            for (letter, odds) in odds {
                let senses = if letter == BLANK { [(BLANK, 1.0), NO_SENSE] } else { senses(letter) };
                for (sense, weight) in senses.into_iter().filter(|(_, weight)| *weight > 0.0) {
                    *chances.entry(sense).or_insert(0.0) += weight * odds / total;
                }
            }
            Vec::from_iter(chances)
        });
        Self(frames.collect())
    }

    /// Letters and figures by their keys, and nothing else.
    pub fn of_keys(writing: &Writing) -> Self {
        Self::new(writing, |letter| [(letters::key(letter).unwrap_or(BLANK), 1.0), NO_SENSE])
    }

    /// For each frame, the probability of a space or a sign.
    pub fn gaps(writing: &Writing) -> Vec<f64> {
        let is_gap = |letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter);
        let lattice =
            Self::new(writing, |letter| [(if is_gap(letter) { ' ' } else { BLANK }, 1.0), NO_SENSE]);
        lattice.0.iter().map(|frame| chance(frame, ' ')).collect()
    }

    pub fn frames(&self) -> &[Vec<(char, f64)>] {
        &self.0
    }

    /// The likeliest texts with their probabilities, the best first: a CTC beam search.
    pub fn readings(&self) -> Vec<(String, f64)> {
        self.weighed_readings(|_, _| 1.0)
    }

    /// `weight` is that of a letter after a text.
    pub fn weighed_readings(&self, weight: impl Fn(&str, char) -> f64) -> Vec<(String, f64)> {
        let mut texts = IndexMap::<Step, String, FixedState>::from_iter([((0, BLANK), String::new())]);
        let mut next = IndexMap::<Step, [f64; 2], FixedState>::default();
        // Each text's place, and its probability with a blank last and with its own last letter last.
        let mut beam = vec![(0, [1.0, 0.0])];
        for frame in &self.0 {
            let (least, blank) = (FAINT * beam[0].1.iter().sum::<f64>(), chance(frame, BLANK));
            for &(place, [closed, open]) in &beam {
                let Some((&own, text)) = texts.get_index(place) else { continue };
                // A frame that has nothing of this kind is passed over, at a cost.
                let mut stays = [(closed + open) * blank, 0.0];
                for &(letter, chance) in frame.iter().filter(|(letter, _)| *letter != BLANK) {
                    // Two stops or spaces in a row are one, or such readings would fill the beam.
                    let [same, longer] = match own.1 == letter {
                        true if letter.is_alphanumeric() => [open, closed],
                        true => [closed + open, 0.0],
                        false => [0.0, closed + open],
                    }
                    .map(|share| share * chance);
                    stays[1] += same;
                    if longer > least {
                        next.entry((place, letter)).or_default()[1] += longer * weight(text, letter);
                    }
                }
                let sums = next.entry(own).or_default();
                *sums = [sums[0] + stays[0], sums[1] + stays[1]];
            }
            next.sort_by(|_, a, _, b| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));
            beam.clear();
            for (step @ (before, letter), chances) in next.drain(..).take(BEAM) {
                let known = texts.get_index_of(&step);
                let new = || {
                    texts.insert_full(step, [&texts[before], &*letter.encode_utf8(&mut [0; 4])].concat()).0
                };
                beam.push((known.unwrap_or_else(new), chances));
            }
        }
        beam.into_iter().map(|(place, [closed, open])| (texts[place].clone(), closed + open)).collect()
    }

    /// The probability of exactly this text: the CTC forward sum.
    pub fn chance_of(&self, text: &[char]) -> f64 {
        self.lenient_chance_of(text, 0.0)
    }

    /// The same, if any frame may be any letter, or none, with the probability `least`.
    pub fn lenient_chance_of(&self, text: &[char], least: f64) -> f64 {
        self.forward(text, least, |_| 0.0)
    }

    /// The probability of this text with any words before and after it. `gaps` has for each frame the
    /// probability that it parts two words.
    pub fn chance_within(&self, text: &[char], gaps: &[f64]) -> f64 {
        self.forward(text, 0.0, |frame| gaps[frame])
    }

    /// `gap` is the probability that the text may start after a frame, or end before it.
    fn forward(&self, text: &[char], least: f64, gap: impl Fn(usize) -> f64) -> f64 {
        // Even states are the blanks around the letters.
        let (mut states, mut ended) = (vec![0.0; 2 * text.len() + 1], 0.0);
        let whole = |states: &[f64]| states.iter().rev().take(2).sum::<f64>();
        states[0] = 1.0;
        for (index, frame) in self.0.iter().enumerate() {
            ended = f64::max(ended, whole(&states) * gap(index));
            let blank = chance(frame, BLANK).max(least);
            for state in (0..states.len()).rev() {
                let is_letter = state % 2 == 1;
                let skips = is_letter && state > 1 && text[state / 2] != text[state / 2 - 1];
                let sum: f64 = states[state.saturating_sub(1 + usize::from(skips))..=state].iter().sum();
                states[state] =
                    sum * if is_letter { chance(frame, text[state / 2]).max(least) } else { blank };
            }
            states[0] = states[0].max(gap(index));
        }
        whole(&states).max(ended)
    }
}

fn chance(frame: &[(char, f64)], wanted: char) -> f64 {
    let unlisted = || f64::from(-(MOST_LETTER_COST + 1.0) * TEMPER).exp();
    frame.iter().find(|(letter, _)| *letter == wanted).map_or_else(unlisted, |(_, chance)| *chance)
}

/// Sums the weights of equal values. The heaviest comes first.
pub fn ranked<T: Ord>(weighted: impl IntoIterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut sums = BTreeMap::new();
    weighted.into_iter().for_each(|(value, weight)| *sums.entry(value).or_insert(0.0) += weight);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    sums
}

/// The best of some ranked values, and its probability if ink is something else with the weight `other`.
pub fn best<T: Clone>(ranked: &[(T, f64)], other: f64) -> Option<(T, f32)> {
    let total: f64 = ranked.iter().map(|(_, weight)| weight).sum();
    ranked.first().map(|(value, weight)| (value.clone(), (weight / (total + other)) as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_in_a_row_are_one_and_figures_are_not() {
        let lattice = Lattice::new(&Writing::of_text("11//[/.]2"), |letter| [(letter, 1.0), NO_SENSE]);
        assert_eq!(Vec::from_iter(lattice.readings().iter().take(2).map(|it| &it.0)), ["11/2", "11/.2"]);
    }

    #[test]
    fn the_search_and_the_sum_agree() {
        let lattice = Lattice::of_keys(&Writing::of_text("An[nm]a-[lL]"));
        let readings = lattice.readings();
        assert_eq!([&readings[0].0, &readings[1].0], ["ANNAL", "ANMAL"]);
        for (text, chance) in &readings[..2] {
            assert!((lattice.chance_of(&Vec::from_iter(text.chars())) - chance).abs() < 0.01);
        }
        assert!((readings[0].1 + readings[1].1 - 1.0).abs() < 0.02);
    }
}
