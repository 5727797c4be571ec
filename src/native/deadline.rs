//! Gives up on work that does not end. A thread cannot be stopped, so it is left behind until the program exits.

use std::sync::mpsc;
use std::time::Duration;

use crate::error::{Error, Result, guarded};

pub const PAGE: Duration = Duration::from_secs(crate::limits::PAGE_SECONDS);

/// Runs `work` on a pool of its own with so many threads.
pub fn within<T: Send + 'static>(
    limit: Duration,
    threads: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (answer, answered) = mpsc::channel();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::io)?;
    // After the limit, nobody is left to take the answer.
    pool.spawn(move || drop(answer.send(guarded(work))));
    let late = |_| Error::input(format!("reading it took longer than the limit of {} s", limit.as_secs()));
    answered.recv_timeout(limit).map_err(late)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_hangs_is_an_error_and_the_next_is_done() {
        let (_never_sent, waiting) = mpsc::channel::<()>();
        let hung = within(Duration::from_millis(1), 1, move || Ok(waiting.recv()));
        assert!(hung.unwrap_err().to_string().contains("longer than the limit"));
        assert_eq!(within(PAGE, 3, || Ok(rayon::current_num_threads())), Ok(3));
    }
}
