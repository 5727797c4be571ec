//! A folder as a workspace's store.

use std::collections::HashMap;
use std::fs::{self, File, Metadata, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::{files, location, models};
use crate::error::{Error, InFile, Result};
use crate::limits;
use crate::workspace::{
    Cursor, Input, Key, Kind, Lock, MARKER, Photos, ROUND_FILES, Store, TOP_FILES, Version, Workspace, upload,
};

const WRITE_LOCK: &str = "write.lock";
const BATCH_LOCK: &str = "batch.lock";

/// What tells that a file has changed: its time, its size and, where there is one, its number.
type Stamp = (Option<SystemTime>, u64, u64);

fn stamp(metadata: &Metadata) -> Stamp {
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let number = 0;
    (metadata.modified().ok(), metadata.len(), number)
}

/// The files of one kind as they were last seen, each with when it was seen to change, and their folder.
#[derive(Default)]
struct Shelf {
    files: HashMap<Key, (Option<Stamp>, Cursor)>,
    folder: Option<Stamp>,
    latest: Cursor,
}

#[derive(Default)]
struct Seen {
    last: Cursor,
    shelves: HashMap<Kind, Shelf>,
}

fn stamp_at(path: &Path) -> Option<Stamp> {
    path.metadata().ok().as_ref().map(stamp)
}

#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    seen: Arc<Mutex<Seen>>,
}

impl Folder {
    pub fn is_at(path: &Path) -> bool {
        path.join(MARKER).is_file()
    }

    fn own_names() -> impl Iterator<Item = &'static str> {
        TOP_FILES.into_iter().chain([WRITE_LOCK, BATCH_LOCK]).chain(Kind::FOLDERS.map(Kind::folder))
    }

    /// Whether a path is one of some workspace's own files or folders.
    pub fn owns(path: &Path) -> bool {
        Self::own_names().chain(ROUND_FILES).any(|name| path.ends_with(name))
            && path.parent().is_some_and(Self::is_at)
    }

    fn new(path: &Path) -> Result<Self> {
        Ok(Self { path: path.canonicalize().in_file(path)?, seen: Arc::default() })
    }

    /// A workspace that is only looked at.
    pub fn inspect(path: &Path) -> Result<(Self, Workspace)> {
        let folder = Self::new(path)?;
        if !Self::is_at(path) {
            return Err(Error::at(path, "not a workspace; `scoresheet batch` makes one"));
        }
        let workspace = Workspace::inspect(Arc::new(folder.clone()), Arc::new(folder.clone()), models()?)?;
        Ok((folder, workspace))
    }

    /// A workspace to work in, which is made if need be.
    pub fn open(path: &Path) -> Result<(Self, Workspace)> {
        fs::create_dir_all(path).in_file(path)?;
        // The marker is written first, so it is looked for last: another run may be creating it.
        let taken = Self::own_names().map(|name| path.join(name)).find(|path| path.exists());
        if let Some(taken) = taken.filter(|_| !Self::is_at(path)) {
            return Err(Error::at(&taken, "is in the way of a new workspace; choose another folder"));
        }
        let folder = Self::new(path)?;
        let workspace = Workspace::open(Arc::new(folder.clone()), Arc::new(folder.clone()), models()?)?;
        Ok((folder, workspace))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, input: &Input) -> PathBuf {
        location::resolved(&input.location, &self.path)
    }

    fn lock_file(&self, name: &str, on_wait: impl FnOnce()) -> Result<Lock> {
        let path = self.path.join(name);
        let file = File::options().create(true).append(true).read(true).open(&path).in_file(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().in_file(&path)?;
            }
            Err(TryLockError::Error(cause)) => return Err(cause).in_file(&path),
        }
        Ok(Lock(Box::new(file)))
    }

    /// Waits for any other batch, and then clears away what a killed one left half written.
    pub fn lock_for_batch(&self, on_wait: impl FnOnce()) -> Result<Lock> {
        let lock = self.lock_file(BATCH_LOCK, on_wait)?;
        for name in Kind::FOLDERS.map(Kind::folder).into_iter().chain(["", upload::FOLDER]) {
            files::sweep(&self.path.join(name))?;
        }
        Ok(lock)
    }

    /// The files that were kept, in the order that they came.
    pub fn uploads(&self) -> Result<Vec<PathBuf>> {
        let folder = self.path.join(upload::FOLDER);
        let entries = if folder.is_dir() { Some(folder.read_dir().in_file(&folder)?) } else { None };
        let numbered = entries.into_iter().flatten().flatten().filter_map(|entry| {
            let number: u64 = entry.file_name().to_str()?.split_once('-')?.0.parse().ok()?;
            Some((number, entry.path()))
        });
        let mut files = Vec::from_iter(numbered);
        files.sort();
        Ok(files.into_iter().map(|(_, file)| file).collect())
    }

    /// Keeps a file that has no other home, under a harmless form of its name.
    pub fn keep_upload(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let (folder, _lock) = (self.path.join(upload::FOLDER), self.lock()?);
        fs::create_dir_all(&folder).in_file(&folder)?;
        let first = folder.read_dir().in_file(&folder)?.count() + 1;
        let mut files = (first..).map(|number| folder.join(upload::file_name(number, name)));
        let file = files.find(|file| !file.exists()).unwrap_or_default();
        files::replace(&file, bytes).map(|()| file)
    }

    fn listed(&self, kind: Kind) -> Result<HashMap<Key, Stamp>> {
        let folder = self.path.join(kind.folder());
        let entries = match folder.read_dir() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            entries => entries.and_then(Iterator::collect).in_file(&folder)?,
        };
        let stamped = |entry: &fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let key = match kind {
                Kind::Top => Key::at(&name)?,
                _ => Key::new(kind, name.strip_suffix(".json")?).ok()?,
            };
            Some((key, stamp(&entry.metadata().ok()?)))
        };
        Ok(entries.iter().filter_map(stamped).collect())
    }
}

impl Store for Folder {
    fn home(&self) -> PathBuf {
        self.path.clone()
    }

    fn contains(&self, key: &Key) -> bool {
        self.path.join(key.path()).exists()
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        // Another program may make or remove the file between any two of these steps.
        match self
            .contains(key)
            .then(|| files::read(&self.path.join(key.path()), limits::FILE_BYTES))
            .transpose()
        {
            Err(_) if !self.contains(key) => Ok(None),
            bytes => bytes,
        }
    }

    fn put(&self, key: &Key, bytes: Option<&[u8]>, expected: Option<&Version>) -> Result<()> {
        let (file, folder) = (self.path.join(key.path()), self.path.join(key.kind.folder()));
        expected.map_or(Ok(()), |expected| expected.confirm(self.get(key)?.as_deref()).in_file(&file))?;
        let before = stamp_at(&folder);
        match bytes {
            Some(bytes) => {
                fs::create_dir_all(&folder).in_file(&folder).and_then(|()| files::replace(&file, bytes))?
            }
            None => fs::remove_file(&file).in_file(&file)?,
        }
        // Our own change counts even where the system's clock is too coarse to show it.
        let Seen { last, shelves } = &mut *self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let shelf = shelves.entry(key.kind).or_default();
        last.0 += 1;
        shelf.files.insert(key.clone(), (stamp_at(&file), *last));
        shelf.latest = *last;
        if shelf.folder.is_some() && shelf.folder == before {
            shelf.folder = stamp_at(&folder);
        }
        Ok(())
    }

    fn changes(&self, kind: Kind, since: Cursor) -> Result<(Vec<Key>, Cursor)> {
        let Seen { last, shelves } = &mut *self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let (shelf, folder) = (shelves.entry(kind).or_default(), stamp_at(&self.path.join(kind.folder())));
        // Files are replaced by renaming, which their folder's time shows. A large folder is judged by that alone.
        if shelf.files.len() <= limits::PROMPT_GAMES || folder != shelf.folder || since == Cursor::default() {
            let mut listed = self.listed(kind)?;
            last.0 += 1;
            for (key, seen) in &mut shelf.files {
                let now = listed.remove(key);
                if now != seen.0 {
                    *seen = (now, *last);
                }
            }
            shelf.files.extend(listed.into_iter().map(|(key, stamp)| (key, (Some(stamp), *last))));
            (shelf.folder, shelf.latest) = (folder, *last);
        }
        let files = Some(&shelf.files).filter(|_| shelf.latest > since).into_iter().flatten();
        Ok((files.filter(|(_, (_, at))| *at > since).map(|(key, _)| key.clone()).collect(), *last))
    }

    fn stamp(&self, key: &Key) -> Option<String> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let (time, size, number) = seen.shelves.get(&key.kind)?.files.get(key)?.0?;
        Some(format!("{} {size} {number}", time?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos()))
    }

    fn lock(&self) -> Result<Lock> {
        self.lock_file(WRITE_LOCK, || ())
    }
}

impl Photos for Folder {
    fn is_missing(&self, input: &Input) -> bool {
        !self.path_of(input).exists()
    }

    fn bytes(&self, input: &Input) -> Result<Vec<u8>> {
        files::read(&self.path_of(input), limits::FILE_BYTES)
    }
}
