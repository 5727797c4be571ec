//! Remembers the latest answers of a pure function, for all threads, in bounded memory.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::quality::FixedState;

/// A key is known by its hash alone, and a new answer drives out the one in its slot.
pub struct Memo<T>(Vec<Mutex<Option<(u64, T)>>>);

pub fn hash(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

impl<T: Clone> Memo<T> {
    pub fn new(slots: usize) -> Self {
        Self((0..slots.next_power_of_two()).map(|_| Mutex::new(None)).collect())
    }

    /// No thread waits for another: it works the answer out again.
    #[inline]
    pub fn get(&self, key: impl Hash, work: impl FnOnce() -> T) -> T {
        let key = hash(key);
        let Ok(mut slot) = self.0[key as usize & (self.0.len() - 1)].try_lock() else { return work() };
        slot.take_if(|(known, _)| *known != key);
        slot.get_or_insert_with(|| (key, work())).1.clone()
    }
}

/// The same for figures that all threads want at once, where they would fight over a lock.
pub struct Figures(Box<[AtomicU64; 1 << Self::BITS]>);

impl Default for Figures {
    fn default() -> Self {
        Self(Box::new([const { AtomicU64::new(u64::MAX) }; _]))
    }
}

impl Figures {
    const BITS: u32 = 10;

    /// `key` is not `u32::MAX`.
    #[inline]
    pub fn get(&self, key: u32, work: impl FnOnce() -> f32) -> f32 {
        let slot = &self.0[(key.wrapping_mul(0x9E37_79B9) >> (32 - Self::BITS)) as usize];
        let known = slot.load(Relaxed);
        if (known >> 32) as u32 == key {
            return f32::from_bits(known as u32);
        }
        let figure = work();
        slot.store(u64::from(key) << 32 | u64::from(figure.to_bits()), Relaxed);
        figure
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_kept_until_another_key_takes_its_slot() {
        let memo = Memo::new(1);
        assert_eq!(
            [memo.get("a", || 1), memo.get("a", || 2), memo.get("b", || 3), memo.get("a", || 4)],
            [1, 1, 3, 4]
        );
    }

    #[test]
    fn a_figure_is_kept_and_never_given_for_another_key() {
        let figures = Figures::default();
        for key in 0..5000 {
            let own = -0.5 - key as f32;
            assert_eq!([figures.get(key, || own), figures.get(key, || 1.0)], [own; 2]);
        }
    }
}
