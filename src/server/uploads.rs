//! Files that were dropped on the page. They are read a few at a time, so that their games appear as they come.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::chess::Tags;
use crate::error::{Error, InFile, Result};
use crate::image;
use crate::native::Folder;
use crate::native::batch::{self, Options};
use crate::workspace::upload::{self, Progress, Upload};
use crate::workspace::{Catalog, Event, Input, Workspace};

/// Of a file that is no picture, so many bytes are kept: enough to list it with its cause.
const STUB: usize = 1024;

#[derive(Default)]
struct Queue {
    files: Vec<PathBuf>,
    pairings: Option<Vec<Tags>>,
    progress: Progress,
}

pub struct Uploads {
    folder: Folder,
    workspace: Workspace,
    queue: Mutex<Queue>,
    reading: Mutex<()>,
}

impl Uploads {
    /// Uploads that are not yet read were left by a stop, and wait.
    pub fn new(folder: Folder, workspace: Workspace, catalog: &Catalog) -> Result<Self> {
        let unread: HashSet<String> = catalog.unread().map(|page| page.content).collect();
        let is_read =
            |input: &&Input| input.name().starts_with(upload::FOLDER) && !unread.contains(&input.content);
        let read: HashSet<_> =
            catalog.inputs().iter().filter(is_read).map(|input| folder.path_of(input)).collect();
        let files = Vec::from_iter(folder.uploads()?.into_iter().filter(|file| !read.contains(file)));
        let progress = Progress { total: files.len(), ..Progress::default() };
        let queue = Mutex::new(Queue { files, pairings: None, progress });
        Ok(Self { folder, workspace, queue, reading: Mutex::default() })
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn progress(&self) -> Progress {
        self.queue().progress
    }

    fn keep(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = self.folder.keep_upload(name, bytes)?;
        let mut queue = self.queue();
        queue.files.push(file);
        queue.progress.total += 1;
        Ok(())
    }

    /// A file that is refused is kept too, so that the list and the report name it.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        match Upload::of(bytes) {
            Ok(Upload::Pages(_)) => self.keep(name, bytes),
            Ok(Upload::Pairings(rows)) => {
                self.queue().pairings.get_or_insert_default().extend(rows);
                Ok(())
            }
            Err(error) => {
                self.keep(
                    name,
                    if image::is_known(bytes) { bytes } else { &bytes[..bytes.len().min(STUB)] },
                )?;
                Err(error).in_file(name.as_ref())
            }
        }
    }

    fn run(&self, pool: &rayon::ThreadPool, options: &Options) -> Result<()> {
        let tell = |event: Event| match event {
            Event::Stage(_, steps) => self.queue().progress.steps = [0, steps],
            Event::Step => self.queue().progress.steps[0] += 1,
            _ => {}
        };
        pool.install(|| batch::run(&self.folder, &self.workspace, options, &tell)).map(drop)
    }

    fn read_all(&self) -> Result<Vec<PathBuf>> {
        // A batch's threads wait for the lock, and an edit that holds it needs threads to decode.
        let (pool, mut read) = (rayon::ThreadPoolBuilder::new().build().map_err(Error::io)?, Vec::new());
        loop {
            // By themselves, pairings are for the sheets that came before them too.
            let pairings = self.queue().pairings.take().filter(|rows| !rows.is_empty());
            if pairings.is_some() {
                self.run(&pool, &Options { pairings, ..Options::default() })?;
            }
            // Each run sorts the whole pile again, so the runs grow with it.
            let count = (2 * pool.current_num_threads()).max(read.len() / 4);
            let inputs = Vec::from_iter(self.queue().files.iter().take(count).cloned());
            if inputs.is_empty() {
                return Ok(read);
            }
            self.run(&pool, &Options { inputs: inputs.clone(), ..Options::default() })?;
            let mut queue = self.queue();
            queue.progress.done += inputs.len();
            read.extend(queue.files.drain(..inputs.len()));
        }
    }

    /// Reads all that waits, and names the contents of its files.
    pub fn read(&self) -> Result<Vec<String>> {
        let _turn = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        let read = self.read_all();
        let mut queue = self.queue();
        queue.progress = Progress { total: queue.files.len(), ..Progress::default() };
        drop(queue);
        let (read, inputs) = (read?, self.workspace.inputs()?.into_iter());
        Ok(inputs.filter(|input| read.contains(&self.folder.path_of(input))).map(|it| it.content).collect())
    }
}
