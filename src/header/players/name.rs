//! How well the ink of one name shows a listed player, against a stranger.
//!
//! The odds are a logistic regression on drawn headers, with each name once on the list and once off it. They are
//! far flatter than the reader's own, since a stranger's name is often like a listed one.

use crate::evidence::{Writing, letters};
use crate::header::lattice::Lattice;
use crate::header::text;
use crate::models::Spelling;

/// The log odds for a name that is just what the ink spells, before its rarity counts.
const IF_SPELLED: f64 = 6.1;
/// The weights of the log rarity of what the ink spells, and of the log likeness of a listed name to that.
const RARITY: f64 = 0.2;
const LIKENESS: f64 = 0.75;
/// What any letter gets in any frame of ink that cannot be read at all. Plain ink gets next to nothing.
const LENIENCE: f64 = 0.1;
/// A name that is so many times less likely than the plain reading is not quite what the ink spells.
const FAR: f64 = 1500.0;
/// The share of lines that have more than the name in them, such as a title, a club or a part of the form.
const CROWDED: f64 = 0.03;

pub struct Name {
    pub lattice: Lattice,
    gaps: Vec<f64>,
    least: f64,
    /// Of the plainest reading: its letters, its probability, and the odds for a player of that very name.
    length: usize,
    plain: f64,
    odds: f64,
}

pub struct Fit {
    /// Against a stranger, whose name is about what the ink reads as.
    pub odds: f64,
    /// The ink may as well be of someone with a like name.
    pub is_far: bool,
}

/// The log odds against so many given letters standing in a line by chance.
fn rarity_of(letters: usize) -> f64 {
    (2.3 * letters as f64).min(8.0 + 0.6 * letters as f64)
}

impl Name {
    pub fn new(writing: &Writing, spelling: &Spelling) -> Self {
        let (lattice, text) = (Lattice::of_keys(writing), writing.text());
        let keys = Vec::from_iter(letters::keys(&text));
        let murk = 1.0 - lattice.chance_of(&keys).powf(1.0 / keys.len().max(1) as f64);
        let least = LENIENCE * murk.powi(3);
        let odds = (IF_SPELLED + RARITY * text::rarity(&text, spelling)).exp();
        let (plain, gaps) = (lattice.lenient_chance_of(&keys, least), Lattice::gaps(writing));
        Self { lattice, gaps, least, length: keys.len(), plain, odds }
    }

    /// `forms` are the ways to write a player's name, with their shares, and `words` are its own.
    pub fn fit(&self, forms: &[(Vec<char>, f64)], words: &[Vec<char>]) -> Fit {
        let mut fit = Fit { odds: 0.0, is_far: true };
        for (keys, share) in forms {
            let likeness = self.lattice.lenient_chance_of(keys, self.least) / self.plain;
            // A short name is found in any long scrawl.
            let unused = self.length.saturating_sub(keys.len()) as f64;
            fit.odds += share * likeness.powf(LIKENESS) * self.odds * (-unused).exp();
            fit.is_far &= likeness * FAR < 1.0;
        }
        // A part of a name with more beside it is someone else's, so only the whole is looked for.
        // A name of one word may be such a part itself.
        let whole = if words.len() > 1 { words.concat().len() } else { usize::MAX };
        for (keys, share) in
            forms.iter().filter(|(keys, _)| keys.len() >= whole && keys.len() + 1 < self.length)
        {
            fit.odds +=
                CROWDED * share * self.lattice.chance_within(keys, &self.gaps) * rarity_of(keys.len()).exp();
        }
        fit
    }
}
