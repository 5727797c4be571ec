//! The shell for a computer: files and folders, locks, threads and the built-in models.

pub mod archive;
pub mod batch;
mod deadline;
pub mod explain;
pub mod export;
pub mod files;
mod folder;
mod location;
pub mod precious;
pub mod publish;
mod sheet;

use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

pub use folder::Folder;
#[cfg(feature = "tools")]
pub use sheet::document;
pub use sheet::{Sheet, pixels};

use crate::error::{Error, Result};
use crate::limits;
use crate::models::{Bytes, Models};

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("../../models/", $name)))),*] };
}

const EMBEDDED: &[(&str, &[u8])] = &embedded![
    "finder.onnx",
    "running-finder.onnx",
    "reader.onnx",
    "second-reader.onnx",
    "descriptive-reader.onnx",
    "spotter.onnx",
    "line-reader.onnx",
    "spelling.bin",
    "prior.bin",
    "costs.json"
];

/// With the `tools` feature, a file in the folder `SCORESHEET_MODELS` is tried in place of the embedded one.
pub fn model_file(name: &str) -> Result<Bytes> {
    let folder = std::env::var_os("SCORESHEET_MODELS").filter(|_| cfg!(feature = "tools"));
    if let Some(file) =
        folder.map(|folder| std::path::Path::new(&folder).join(name)).filter(|file| file.exists())
    {
        return files::read(&file, limits::FILE_BYTES).map(Bytes::from);
    }
    let found = EMBEDDED.iter().find(|(known, _)| *known == name);
    found.map(|(_, bytes)| Bytes::from(*bytes)).ok_or_else(|| Error::bug(format!("{name} is not built in")))
}

pub fn models() -> Result<&'static Models> {
    static MODELS: LazyLock<Result<Models>> = LazyLock::new(|| Models::new(model_file, now()));
    MODELS.as_ref().map_err(Error::clone)
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
