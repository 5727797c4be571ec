//! A store in memory, with no photos: for a browser, which copies it to its own storage, and for tests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Cursor, Input, Key, Kind, Lock, Photos, Store, Version};
use crate::error::{Error, Result};

#[derive(Default)]
struct Entries {
    last: Cursor,
    all: BTreeMap<Key, (Cursor, Option<Vec<u8>>)>,
}

/// Its clones are the same store. Only one thread may use it at a time.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Entries>>);

#[cfg(target_family = "wasm")]
impl Memory {
    /// After the last change.
    pub fn cursor(&self) -> Cursor {
        self.0.lock().unwrap().last
    }
}

impl Store for Memory {
    fn home(&self) -> PathBuf {
        PathBuf::new()
    }

    fn contains(&self, key: &Key) -> bool {
        self.get(key).unwrap().is_some()
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        Ok(self.0.lock().unwrap().all.get(key).and_then(|(_, bytes)| bytes.clone()))
    }

    fn put(&self, key: &Key, bytes: Option<&[u8]>, expected: Option<&Version>) -> Result<()> {
        expected.map_or(Ok(()), |expected| expected.confirm(self.get(key)?.as_deref()))?;
        let Entries { last, all } = &mut *self.0.lock().unwrap();
        last.0 += 1;
        all.insert(key.clone(), (*last, bytes.map(Vec::from)));
        Ok(())
    }

    fn changes(&self, kind: Kind, since: Cursor) -> Result<(Vec<Key>, Cursor)> {
        let entries = self.0.lock().unwrap();
        let changed = entries.all.iter().filter(|(key, (at, _))| key.kind == kind && *at > since);
        Ok((changed.map(|(key, _)| key.clone()).collect(), entries.last))
    }

    fn lock(&self) -> Result<Lock> {
        Ok(Lock(Box::new(())))
    }
}

impl Photos for Memory {
    fn bytes(&self, input: &Input) -> Result<Vec<u8>> {
        Err(Error::io(format!("{} is not there", input.name())))
    }
}
