//! Gives up on work that does not end. A thread cannot be stopped, so it is left behind until the program exits.

use std::sync::mpsc;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, guarded};

pub const PAGE: Duration = Duration::from_secs(crate::limits::PAGE_SECONDS);

/// A pool of threads that is replaced when its work is late. It is kept till then, as new threads get new memory.
pub struct Worker {
    threads: usize,
    pool: Option<ThreadPool>,
}

impl Worker {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub fn within<T: Send + 'static>(
        &mut self,
        limit: Duration,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = mpsc::channel();
        let new = || ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(Error::io);
        let pool = self.pool.take().map_or_else(new, Ok)?;
        // After the limit, nobody is left to take the answer.
        pool.spawn(move || drop(answer.send(guarded(work))));
        let late =
            |_| Error::input(format!("reading it took longer than the limit of {} s", limit.as_secs()));
        let answer = answered.recv_timeout(limit).map_err(late)?;
        self.pool = Some(pool);
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_hangs_is_an_error_and_the_next_is_done() {
        let (_never_sent, waiting) = mpsc::channel::<()>();
        let mut worker = Worker::new(1);
        let hung = worker.within(Duration::from_millis(1), move || Ok(waiting.recv()));
        assert!(hung.unwrap_err().to_string().contains("longer than the limit"));
        let threads = [(); 2].map(|()| worker.within(PAGE, || Ok(std::thread::current().id())).unwrap());
        assert_eq!(threads[0], threads[1]);
        assert_eq!(Worker::new(3).within(PAGE, || Ok(rayon::current_num_threads())), Ok(3));
    }
}
