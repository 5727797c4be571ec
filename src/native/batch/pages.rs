//! Scans pages into the workspace, one on each thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::collect::Wanted;
use crate::error::{Error, Result, guarded};
use crate::game::PageId;
use crate::image::Document;
use crate::native::Folder;
use crate::workspace::{Event, Input, Listener, Skip, StoredPage, Workspace};

struct Queue<'a> {
    folder: &'a Folder,
    workspace: &'a Workspace,
    inputs: &'a [Input],
    wanted: &'a [Wanted],
    next: AtomicUsize,
    /// The file of several pages that was opened last, which the threads share.
    open: Mutex<Option<(usize, Result<Arc<Document>>)>>,
}

impl Queue<'_> {
    fn document(&self, file: usize) -> Result<Arc<Document>> {
        let open = || self.workspace.document(&self.inputs[file]).map(Arc::new);
        if self.inputs[file].file_pages() == 1 {
            return open();
        }
        let mut last = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != file);
        last.get_or_insert_with(|| (file, open())).1.clone()
    }

    fn read(&self, file: usize, id: &PageId) -> Result<Vec<StoredPage>> {
        let (page, models) = (self.document(file)?.page(id.index)?, self.workspace.models);
        let read = match self.workspace.has_page(id) {
            true => {
                let old = self.workspace.page(id)?;
                let page = old.frame.map(|frame| page.part(frame)).unwrap_or(page);
                old.read_again(models, &page, id).map(|page| vec![page])
            }
            false => StoredPage::all(models, &page, self.inputs[file].settings.notation),
        };
        read.map_err(|error| error.within(format!("page {}", id.index + 1)))
    }

    /// Returns the pages that could not be read. Failing to store one ends the run.
    fn work(&self, tell: Listener) -> Result<Vec<(Wanted, Error)>> {
        let mut failures = Vec::new();
        while let Some(&(file, ref id)) = self.wanted.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let input = &self.inputs[file];
            match self.read(file, id) {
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
    let queue =
        Queue { folder, workspace, inputs, wanted, next: AtomicUsize::new(0), open: Mutex::new(None) };
    // Each worker has a pool of its own. In a shared one, a thread that waits for its page's cells
    // would take up another page, and memory would have no bound.
    let workers = rayon::current_num_threads().min(wanted.len());
    let threads = rayon::current_num_threads() / workers.max(1);
    let work = || {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(Error::io)?
            .install(|| queue.work(tell))
    };
    let failures: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(|| guarded(work))).collect();
        workers.into_iter().flat_map(|worker| worker.join()).collect::<Result<_>>()
    })?;
    for ((file, page), error) in failures.into_iter().flatten() {
        inputs[file].set_skip(&page, Some(Skip::Error(error.cause().to_owned())));
    }
    Ok(())
}
