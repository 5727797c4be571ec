//! Scans pages into the workspace, one on each thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::collect::Wanted;
use crate::error::{Error, Result, guarded};
use crate::game::PageId;
use crate::image::Document;
use crate::native::{Folder, deadline};
use crate::workspace::{Event, Input, Listener, Skip, StoredPage, Workspace};

/// The file of several pages that was opened last, which the threads share.
type Open = Mutex<Option<(String, Result<Arc<Document>>)>>;

fn document(workspace: &Workspace, input: &Input, last: &Open) -> Result<Arc<Document>> {
    let open = || workspace.document(input).map(Arc::new);
    if input.file_pages() == 1 {
        return open();
    }
    let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(known, _)| *known != input.content);
    last.get_or_insert_with(|| (input.content.clone(), open())).1.clone()
}

fn read(workspace: &Workspace, input: &Input, id: &PageId, last: &Open) -> Result<Vec<StoredPage>> {
    let (page, models) = (document(workspace, input, last)?.page(id.index)?, workspace.models);
    let read = match workspace.has_page(id) {
        true => {
            let old = workspace.page(id)?;
            let page = old.frame.map(|frame| page.part(frame)).unwrap_or(page);
            old.read_again(models, &page, id).map(|page| vec![page])
        }
        false => StoredPage::all(models, &page, input.settings.notation),
    };
    read.map_err(|error| error.within(format!("page {}", id.index + 1)))
}

struct Queue<'a> {
    folder: &'a Folder,
    workspace: &'a Workspace,
    inputs: &'a [Input],
    wanted: &'a [Wanted],
    next: AtomicUsize,
    open: Arc<Open>,
    /// Each page has a pool of so many. In a shared one, a thread that waits for its page's cells
    /// would take up another page, and memory would have no bound.
    threads: usize,
}

impl Queue<'_> {
    fn read(&self, worker: &mut deadline::Worker, input: &Input, id: &PageId) -> Result<Vec<StoredPage>> {
        let (workspace, input, id, open) =
            (self.workspace.clone(), input.clone(), id.clone(), self.open.clone());
        worker.within(deadline::PAGE, move || read(&workspace, &input, &id, &open))
    }

    /// Returns the pages that could not be read. Failing to store one ends the run.
    fn work(&self, tell: Listener) -> Result<Vec<(Wanted, Error)>> {
        let (mut worker, mut failures) = (deadline::Worker::new(self.threads), Vec::new());
        while let Some(&(file, ref id)) = self.wanted.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let input = &self.inputs[file];
            match self.read(&mut worker, input, id) {
                Ok(sheets) => {
                    let stored = self.workspace.put_sheets(id, &sheets);
                    stored.inspect_err(|_| self.next.store(self.wanted.len(), Ordering::Relaxed))?;
                }
                Err(error) => {
                    let cause = Error::new(error.kind(), error.cause());
                    tell(Event::Failed(&cause.in_file(&self.folder.path_of(input))));
                    failures.push(((file, id.clone()), error));
                }
            }
            tell(Event::Step);
        }
        Ok(failures)
    }
}

pub fn scan(
    folder: &Folder,
    workspace: &Workspace,
    inputs: &mut [Input],
    wanted: &[Wanted],
    tell: Listener,
) -> Result<()> {
    tell(Event::Stage("reading pages", wanted.len()));
    let workers = rayon::current_num_threads().min(wanted.len());
    let threads = rayon::current_num_threads() / workers.max(1);
    let queue =
        Queue { folder, workspace, inputs, wanted, threads, next: AtomicUsize::new(0), open: Arc::default() };
    let work = || queue.work(tell);
    let failures: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(|| guarded(work))).collect();
        workers.into_iter().flat_map(|worker| worker.join()).collect::<Result<_>>()
    })?;
    for ((file, page), error) in failures.into_iter().flatten() {
        inputs[file].set_skip(&page, Some(Skip::Error(error.cause().to_owned())));
    }
    Ok(())
}
