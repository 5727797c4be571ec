//! How well the ink of one name shows a listed player, against a stranger.

use crate::evidence::{Writing, letters};
use crate::header::lattice::Lattice;

/// What any letter gets in any frame of ink that cannot be read at all. Plain ink gets next to nothing.
const LENIENCE: f64 = 0.1;
/// A name that is so many times less likely than the plain reading is not quite what the ink spells.
const FAR: f64 = 1500.0;
/// The share of lines that have more than the name in them, such as a title, a club or a part of the form.
const CROWDED: f64 = 0.03;

pub struct Name {
    pub lattice: Lattice,
    least: f64,
    /// Of the plainest reading: its letters, its probability, and how few strangers have that name.
    length: usize,
    plain: f64,
    rarity: f64,
}

pub struct Fit {
    /// Against a stranger, whose name is about what the ink reads as.
    pub odds: f64,
    /// The ink may as well be of someone with a like name.
    pub is_far: bool,
}

/// The log odds against a stranger having a word of so many letters in their name.
fn rarity_of(letters: usize) -> f64 {
    (2.3 * letters as f64).min(8.0 + 0.6 * letters as f64)
}

impl Name {
    pub fn new(writing: &Writing) -> Self {
        let (lattice, text) = (Lattice::of_keys(writing), writing.text());
        let keys = Vec::from_iter(letters::keys(&text));
        let murk = 1.0 - lattice.chance_of(&keys).powf(1.0 / keys.len().max(1) as f64);
        let least = LENIENCE * murk.powi(3);
        let lengths = text.split([' ', '.', ',']).map(|word| letters::keys(word).count());
        let rarity = lengths.map(rarity_of).sum::<f64>().exp();
        Self { plain: lattice.lenient_chance_of(&keys, least), length: keys.len(), lattice, least, rarity }
    }

    /// `forms` are the ways to write a player's name, with their shares, and `words` are its own.
    pub fn fit(&self, forms: &[(Vec<char>, f64)], words: &[Vec<char>]) -> Fit {
        let mut fit = Fit { odds: 0.0, is_far: true };
        for (keys, share) in forms {
            let likeness = self.lattice.lenient_chance_of(keys, self.least) / self.plain;
            // A short name is found in any long scrawl.
            let unused = self.length.saturating_sub(keys.len()) as f64;
            fit.odds += share * likeness * self.rarity * (-unused).exp();
            fit.is_far &= likeness * FAR < 1.0;
        }
        // A part of a name with more beside it is someone else's, so only the whole is looked for.
        // A name of one word may be such a part itself.
        let whole = if words.len() > 1 { words.concat().len() } else { usize::MAX };
        for (keys, share) in
            forms.iter().filter(|(keys, _)| keys.len() >= whole && keys.len() + 1 < self.length)
        {
            fit.odds += CROWDED * share * self.lattice.chance_within(keys) * rarity_of(keys.len()).exp();
        }
        fit
    }
}
