//! The shell for a browser. `web/app/worker.js` calls it, and keeps its store and its photos.

mod host;
mod intake;

use std::io::{BufWriter, Write};
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::models::{Bytes, Models};
use crate::session::{Reply, Session};
use crate::workspace::memory::Memory;
use crate::workspace::{Cursor, Key, Kind, Store, Workspace};
use host::Host;

/// A failure as the page gets it: its message, and whether it is a conflict.
fn thrown(error: Error) -> JsValue {
    host::failure(&error.to_string(), error.kind() == ErrorKind::Conflict)
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::bug)
}

/// The store, which is filled before the workspace is opened.
#[wasm_bindgen]
#[derive(Default)]
pub struct Shelf {
    store: Memory,
    /// How far the browser's storage has its changes.
    told: Cursor,
}

#[wasm_bindgen]
impl Shelf {
    /// An empty one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| host::panicked(&Error::bug(panic).to_string())));
        Self::default()
    }

    /// Takes what the browser has stored.
    pub fn load(&mut self, path: &str, bytes: Option<Vec<u8>>) -> Result<(), JsValue> {
        Key::at(path).map_or(Ok(()), |key| self.store.put(&key, bytes.as_deref(), None)).map_err(thrown)?;
        self.told = self.store.cursor();
        Ok(())
    }

    /// Gives the browser what has changed since.
    pub fn tell(&mut self) -> Result<(), JsValue> {
        for kind in [Kind::Top].into_iter().chain(Kind::FOLDERS) {
            for key in self.store.changes(kind, self.told).map_err(thrown)?.0 {
                host::changed(&key.path().to_string_lossy(), self.store.get(&key).map_err(thrown)?);
            }
        }
        self.told = self.store.cursor();
        Ok(())
    }
}

/// The workspace of one browser.
#[wasm_bindgen]
pub struct App {
    workspace: Workspace,
    session: Session,
}

struct Download;

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        host::download(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen]
impl App {
    /// Opens the workspace in a store, or starts one.
    #[wasm_bindgen(constructor)]
    pub fn new(shelf: &Shelf) -> Result<Self, JsValue> {
        let open = || {
            let now = || host::now() as u64;
            let models = Box::leak(Box::new(Models::new(|name| Ok(Bytes::from(host::model(name))), now())?));
            let workspace = Workspace::open(Arc::new(shelf.store.clone()), Arc::new(Host), models)?;
            Ok(Self { session: Session::new(workspace.clone(), now)?, workspace })
        };
        open().map_err(thrown)
    }

    /// Answers a call in JSON, with JSON or with a picture's bytes.
    pub fn call(&self, call: &str) -> Result<JsValue, JsValue> {
        let reply = serde_json::from_str(call).map_err(Error::bug).and_then(|call| self.session.handle(call));
        match reply.map_err(thrown)? {
            Reply::Jpeg(bytes) => Ok(bytes.into_boxed_slice().into()),
            other => Ok(json(&other).map_err(thrown)?.into()),
        }
    }

    /// Takes a photo, pairings or a saved workspace, and names the content of a photo.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<Option<String>, JsValue> {
        intake::add(&self.workspace, name, bytes).map_err(|error| thrown(error.in_file(name.as_ref())))
    }

    /// The pages that wait to be read or to be sorted into games, in JSON.
    pub fn waiting(&self) -> Result<String, JsValue> {
        self.session
            .look(|catalog| json(&intake::waiting(&self.workspace, catalog)))
            .flatten()
            .map_err(thrown)
    }

    /// Reads a page, which is given in JSON. With a `cause`, it is given up instead.
    pub fn scan(&self, page: &str, cause: Option<String>) -> Result<(), JsValue> {
        serde_json::from_str(page)
            .map_err(Error::bug)
            .and_then(|page| intake::scan(&self.workspace, &page, cause))
            .map_err(thrown)
    }

    /// Sorts the pages that are read into games.
    pub fn assemble(&self) -> Result<(), JsValue> {
        intake::assemble(&self.workspace).map_err(thrown)
    }

    /// Writes the workspace as one file.
    pub fn save(&self) -> Result<(), JsValue> {
        let mut out = BufWriter::with_capacity(1 << 20, Download);
        let flushed = self.session.flush().and_then(|()| self.workspace.save(&mut out));
        flushed.and_then(|()| out.flush().map_err(Error::io)).map_err(thrown)
    }
}
