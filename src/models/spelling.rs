//! Which letter follows which in names, places and titles. `models/train/train_spelling.py` makes the table.

use super::Bytes;
use crate::error::{Error, Result};

/// The most letters of a run, with the space at either end of a word.
pub const ORDER: usize = 6;
const BUCKETS: usize = 1 << 17;
/// A slot has a check of ten bits over a cost of six, in steps of one in this many nats.
const STEPS: f32 = 5.0;
/// What it costs that a letter has never followed a run that is known, and that it is not known at all.
const BACK_OFF: f32 = 0.8;
const UNKNOWN: f32 = 9.0;

pub struct Spelling(Bytes);

impl Spelling {
    pub fn new(table: Bytes) -> Result<Self> {
        let is_whole = table.len() == 8 * BUCKETS;
        is_whole.then_some(Self(table)).ok_or_else(|| Error::input("the table of spellings is cut short"))
    }

    /// The length and the cost of the longest known run that ends as `backwards` starts.
    fn longest(&self, backwards: &[char]) -> (usize, f32) {
        let (mut hash, mut found) = (0x811C_9DC5_u32, (0, UNKNOWN));
        for &letter in backwards.iter().take(ORDER) {
            hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
            let bucket = self.0[8 * (hash >> 15) as usize..][..8].as_chunks().0;
            let mut slots = bucket.iter().map(|&slot| u32::from(u16::from_le_bytes(slot)));
            let Some(slot) = slots.find(|&slot| slot != 0 && slot >> 6 == hash & 0x3FF) else { break };
            found = (found.0 + 1, (slot & 63) as f32 / STEPS);
        }
        found
    }

    /// Minus the log probability of the first of some letters, which are small, bare and from the last one back.
    pub fn cost(&self, backwards: &[char]) -> f32 {
        let ((length, cost), (known, _)) = (self.longest(backwards), self.longest(&backwards[1..]));
        cost + BACK_OFF * (known + 1).min(ORDER).saturating_sub(length) as f32
    }

    /// The same for a whole word, with its end.
    pub fn cost_of_word(&self, word: &str) -> f32 {
        let backwards = Vec::from_iter(format!(" {word} ").chars().rev());
        (0..backwards.len() - 1).map(|at| self.cost(&backwards[at..])).sum()
    }
}

#[cfg(test)]
mod tests {
    use crate::models::Models;

    #[test]
    fn names_are_likelier_than_their_misreadings() {
        let cost = |word: &str| Models::without_networks().spelling.cost_of_word(word);
        for (name, misread) in [("schmidt", "schrnidt"), ("maria", "mania"), ("ольга", "олбга")] {
            assert!(cost(name) < 16.0 && cost(name) + 1.0 < cost(misread), "{name}: {}", cost(name));
        }
    }
}
