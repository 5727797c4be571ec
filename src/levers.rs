//! Switches for measuring what each part is worth. Without the `tools` feature they do nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::Result;

fn variable(name: &str) -> Option<String> {
    cfg!(feature = "tools").then(|| std::env::var(name).ok()).flatten()
}

/// Whether `SCORESHEET_WITHOUT` leaves this part on.
pub fn uses(part: &str) -> bool {
    variable("SCORESHEET_WITHOUT").is_none_or(|parts| parts.split(',').all(|off| off != part))
}

/// Weights from the folder `SCORESHEET_MODELS`, to try before they are embedded.
pub fn weights(name: &str) -> Result<Option<Vec<u8>>> {
    let file = variable("SCORESHEET_MODELS").map(|folder| Path::new(&folder).join(name));
    file.filter(|file| file.exists())
        .map(|file| crate::files::read(&file, crate::limits::FILE_BYTES))
        .transpose()
}

static TIMES: Mutex<BTreeMap<&str, Duration>> = Mutex::new(BTreeMap::new());

/// Counts the time that some work takes towards a stage.
pub fn timed<T>(stage: &'static str, work: impl FnOnce() -> T) -> T {
    let (started, result) = (cfg!(feature = "tools").then(Instant::now), work());
    if let Some(started) = started {
        *TIMES.lock().unwrap_or_else(PoisonError::into_inner).entry(stage).or_default() += started.elapsed();
    }
    result
}

/// Prints each stage's seconds, if `SCORESHEET_TIMES` is set.
pub fn report_times() {
    for (stage, time) in
        TIMES.lock().iter().flat_map(|times| times.iter()).filter(|_| variable("SCORESHEET_TIMES").is_some())
    {
        eprintln!("time {stage} {}", time.as_secs_f32());
    }
}
