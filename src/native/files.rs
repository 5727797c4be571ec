//! Reading with a size limit, and writing so that a failure leaves the old file as it was.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use crate::error::{Error, InFile, Result};

/// Temporary files start with this, so that those left by a killed run can be told and removed.
const TEMPORARY: &str = ".scoresheet-";

fn too_large(limit: u64) -> Error {
    Error::input(format!("larger than the limit of {} MB", limit >> 20))
}

pub fn read_stream(stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).in_file(path)?;
    if metadata.is_dir() {
        return Err(Error::at(path, "is a folder, not a file"));
    }
    if metadata.len() > limit {
        return Err(too_large(limit).in_file(path));
    }
    read_stream(File::open(path).in_file(path)?, limit).in_file(path)
}

/// As much of a file as tells its format.
pub fn start(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(2048).read_to_end(&mut bytes)).in_file(path)?;
    Ok(bytes)
}

/// Replaces `path` in one step, once all is written and on disk.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or a pipe cannot be replaced, only written to.
        return fs::write(path, bytes).in_file(path);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    loop {
        let create = |name: &Path| File::create_new(name);
        let file = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, create).in_file(path)?;
        file.as_file().write_all(bytes).in_file(path)?;
        if let Some(existing) = &existing {
            file.as_file().set_permissions(existing.permissions()).in_file(path)?;
        }
        file.as_file().sync_all().in_file(path)?;
        match file.persist(&target) {
            Ok(_) => break,
            // Another run has swept the folder meanwhile.
            Err(failure) if !failure.file.path().exists() => {}
            Err(failure) => return Err(Error::io(failure.error).in_file(path)),
        }
    }
    // Not every system can open a folder; where it can, this makes the new name durable too.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes what killed runs left half written in a folder. A write that is under way starts again.
pub fn sweep(folder: &Path) -> Result<()> {
    let is_temporary =
        |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(TEMPORARY.as_bytes());
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(is_temporary) {
        match fs::remove_file(entry.path()) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause).in_file(&entry.path()),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_leftovers_and_spoils_no_write() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("kept");
        fs::write(folder.path().join(format!("{TEMPORARY}left")), "half").unwrap();
        std::thread::scope(|scope| {
            let sweeper = scope.spawn(|| (0..2000).try_for_each(|_| sweep(folder.path())));
            while !sweeper.is_finished() || !file.exists() {
                replace(&file, b"whole").unwrap();
            }
            sweeper.join().unwrap().unwrap();
        });
        assert_eq!(
            (folder.path().read_dir().unwrap().count(), fs::read(&file).unwrap()),
            (1, b"whole".to_vec())
        );
    }
}
