//! Remembers the latest answers of a pure function, for all threads, in bounded memory.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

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
}
