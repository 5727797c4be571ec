//! Follows files and folders by looking at them again and again, which works on a network's drives too.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::collect::walk;

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// A file that has not changed for so long is taken to be complete. If it changes after all, it is read again.
const QUIET: Duration = Duration::from_secs(2);

type Stamp = Option<(u64, Option<SystemTime>)>;

pub struct Watch {
    roots: Vec<PathBuf>,
    /// Each file as it was last seen, and since when it has been so, unless that state was handed out.
    seen: HashMap<PathBuf, (Stamp, Option<Instant>)>,
}

impl Watch {
    pub fn new(roots: Vec<PathBuf>) -> Self {
        Self { roots, seen: HashMap::new() }
    }

    /// Whether a file has gone, or has become complete.
    fn look(&mut self) -> bool {
        let mut before = std::mem::take(&mut self.seen);
        for entry in walk(&self.roots) {
            let stamp = entry.path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
            let known = before.remove(&entry.path).filter(|(known, _)| *known == stamp);
            self.seen.insert(entry.path, known.unwrap_or((stamp, Some(Instant::now()))));
        }
        // A scanner may make a file well before it writes to it.
        let begun = self.seen.values_mut().filter(|(stamp, _)| stamp.is_none_or(|(length, _)| length > 0));
        let complete = begun.filter_map(|(_, since)| since.take_if(|since| since.elapsed() >= QUIET)).count();
        complete > 0 || before.values().any(|(_, since)| since.is_none())
    }

    /// The files that are not known to be complete.
    pub fn unfinished(&mut self) -> HashSet<PathBuf> {
        let is_new = |path: &PathBuf| self.seen.get(path).is_none_or(|(_, since)| since.is_some());
        walk(&self.roots).into_iter().map(|entry| entry.path).filter(is_new).collect()
    }

    /// Waits until there is something new to read.
    pub fn wait(&mut self) {
        loop {
            let start = Instant::now();
            if self.look() {
                return;
            }
            // A large folder must not keep a core busy.
            std::thread::sleep(BETWEEN_LOOKS.max(10 * start.elapsed()));
        }
    }
}
