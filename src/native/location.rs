//! Between the system's paths and those that a workspace stores.

use std::path::{Component, Path, PathBuf};

use crate::workspace::{Location, RawPath, StoredPath};

fn stored(path: &Path) -> StoredPath {
    match path.to_str() {
        Some(text) if path.is_relative() => StoredPath::Text(text.replace(std::path::MAIN_SEPARATOR, "/")),
        Some(text) => StoredPath::Text(text.to_owned()),
        #[cfg(windows)]
        None => StoredPath::Raw(RawPath::Windows(
            std::os::windows::ffi::OsStrExt::encode_wide(path.as_os_str()).collect(),
        )),
        #[cfg(not(windows))]
        None => StoredPath::Raw(RawPath::Unix(path.as_os_str().as_encoded_bytes().to_vec())),
    }
}

/// Another system's raw path names nothing here.
pub fn path(stored: &StoredPath) -> PathBuf {
    match stored {
        StoredPath::Text(text) => text.into(),
        #[cfg(unix)]
        StoredPath::Raw(RawPath::Unix(bytes)) => {
            <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
        }
        #[cfg(windows)]
        StoredPath::Raw(RawPath::Windows(units)) => {
            <std::ffi::OsString as std::os::windows::ffi::OsStringExt>::from_wide(units).into()
        }
        StoredPath::Raw(_) => "\u{fffd}".into(),
    }
}

/// Where a file is, seen from a workspace's folder. Both paths are absolute.
pub fn of(file: &Path, folder: &Path) -> Location {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(file.components().skip(shared)).collect();
    Location { relative: stored(&relative), absolute: stored(file) }
}

/// The file that moved with the workspace, or else the one that stayed behind.
pub fn resolved(location: &Location, folder: &Path) -> PathBuf {
    let mut moved = folder.to_owned();
    for part in path(&location.relative).components() {
        if part != Component::ParentDir || !moved.pop() {
            moved.push(part);
        }
    }
    let stayed = path(&location.absolute);
    if moved.exists() || stayed.as_os_str().is_empty() { moved } else { stayed }
}
