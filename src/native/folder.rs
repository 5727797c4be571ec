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
    Cursor, Input, Key, Kind, Lock, MARKER, Photos, ROUND_FILES, Store, TOP_FILES, Version, Workspace,
};

const WRITE_LOCK: &str = "write.lock";
const BATCH_LOCK: &str = "batch.lock";
/// Where `review` keeps the files that are dropped on its page.
const UPLOADS: &str = "uploads";
/// Characters that are kept of such a file's name.
const UPLOAD_NAME: usize = 50;

/// What tells that a file has changed: its time, its size and, where there is one, its number.
type Stamp = (Option<SystemTime>, u64, u64);

fn stamp(metadata: &Metadata) -> Stamp {
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let number = 0;
    (metadata.modified().ok(), metadata.len(), number)
}

/// Each file as it was last seen, and when it was seen to change.
#[derive(Default)]
struct Seen {
    last: Cursor,
    files: HashMap<Key, (Option<Stamp>, Cursor)>,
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
        for name in Kind::FOLDERS.map(Kind::folder).into_iter().chain(["", UPLOADS]) {
            files::sweep(&self.path.join(name))?;
        }
        Ok(lock)
    }

    /// The files that were kept, in the order that they came.
    pub fn uploads(&self) -> Result<Vec<PathBuf>> {
        let folder = self.path.join(UPLOADS);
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
        let harmless = |c: char| if c.is_alphanumeric() || "-_ .".contains(c) { c } else { '_' };
        let name: Vec<char> = name.chars().map(harmless).collect();
        let name: String = name[name.len().saturating_sub(UPLOAD_NAME)..].iter().collect();
        let (folder, _lock) = (self.path.join(UPLOADS), self.lock()?);
        fs::create_dir_all(&folder).in_file(&folder)?;
        // The number keeps files in the order that they came, and apart from each other.
        let first = folder.read_dir().in_file(&folder)?.count() + 1;
        let mut files =
            (first..).map(|number| folder.join(format!("{number}-{}", name.trim_end_matches(['.', ' ']))));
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
                Kind::Top => Key::top(TOP_FILES.into_iter().find(|known| *known == name)?),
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
        match bytes {
            Some(bytes) => {
                fs::create_dir_all(&folder).in_file(&folder).and_then(|()| files::replace(&file, bytes))?
            }
            None => fs::remove_file(&file).in_file(&file)?,
        }
        // Our own change counts even where the system's clock is too coarse to show it.
        let Seen { last, files } = &mut *self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        last.0 += 1;
        files.insert(key.clone(), (file.metadata().ok().as_ref().map(stamp), *last));
        Ok(())
    }

    fn changes(&self, kind: Kind, since: Cursor) -> Result<(Vec<Key>, Cursor)> {
        let Seen { last, files } = &mut *self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let mut listed = self.listed(kind)?;
        last.0 += 1;
        for (key, seen) in files.iter_mut().filter(|(key, _)| key.kind == kind) {
            let now = listed.remove(key);
            if now != seen.0 {
                *seen = (now, *last);
            }
        }
        files.extend(listed.into_iter().map(|(key, stamp)| (key, (Some(stamp), *last))));
        let changed = files.iter().filter(|(key, (_, at))| key.kind == kind && *at > since);
        Ok((changed.map(|(key, _)| key.clone()).collect(), *last))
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
