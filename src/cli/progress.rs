//! Shows how far a batch is: a bar on a terminal, and plain lines anywhere else.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::output::Messages;
use crate::workspace::Event;

const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub struct Progress {
    messages: Messages,
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub fn new(messages: Messages) -> Self {
        let is_shown = !messages.quiet && std::io::stderr().is_terminal();
        let bar = if is_shown { ProgressBar::new(0) } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left") {
            bar.set_style(style);
        }
        Self { messages, bar, last_line: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, event: Event) {
        let (bar, messages) = (&self.bar, self.messages);
        match event {
            Event::Waiting => messages.note("waiting for another run on this folder to end"),
            Event::Failed(error) => bar.suspend(|| messages.error(error)),
            Event::Warning(text) => bar.suspend(|| messages.warning(text)),
            Event::Stage(name, steps) => {
                bar.reset();
                bar.set_length(steps as u64);
                bar.set_message(name);
            }
            Event::Step => {
                let mut last = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
                bar.inc(1);
                let (done, all) = (bar.position(), bar.length().unwrap_or(0));
                if bar.is_hidden() && (done == all || last.elapsed() > BETWEEN_LINES) {
                    let left = if done < all {
                        format!(", {} left", HumanDuration(bar.eta()))
                    } else {
                        String::new()
                    };
                    messages.note(format!("{}: {done}/{all}{left}", bar.message()));
                    *last = Instant::now();
                }
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
