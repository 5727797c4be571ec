//! Unpacks a workspace that the app has saved as one file.

use std::fs::File;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::Folder;
use crate::error::{Error, InFile, Result};
use crate::limits;
use crate::models::fingerprint;
use crate::workspace::MARKER;

/// A download that was cut short counts, so that it is named as that.
pub fn is_archive(path: &Path) -> bool {
    let is_zip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file();
    let archive = is_zip.then(|| File::open(path).ok()).flatten().map(ZipArchive::new);
    archive.is_some_and(|archive| archive.map_or(true, |archive| archive.index_for_name(MARKER).is_some()))
}

/// Its folder, which is beside it and named after its content. So opening it again finds the corrections
/// that were made since, and a newer file of the same name gets a folder of its own.
pub fn unpacked(path: &Path) -> Result<PathBuf> {
    let damaged = |cause| Error::at(path, format!("the saved workspace is damaged or cut short ({cause})"));
    let mut archive = ZipArchive::new(File::open(path).in_file(path)?).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > limits::ARCHIVE_BYTES) {
        return Err(Error::at(
            path,
            format!("unpacks to more than the limit of {} GB", limits::ARCHIVE_BYTES >> 30),
        ));
    }
    let sums = (0..archive.len()).map(|at| archive.by_index_raw(at).map(|file| file.crc32().to_le_bytes()));
    let mark = fingerprint(sums.collect::<Result<Vec<_>, _>>().map_err(damaged)?.as_flattened());
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}", &mark[..6]));
    let folder = path.with_file_name(name);
    if !Folder::is_at(&folder) {
        let part = tempfile::tempdir_in(path.with_file_name(".")).in_file(path)?;
        archive.extract(part.path()).map_err(damaged)?;
        std::fs::rename(part.path(), &folder).in_file(&folder)?;
    }
    Ok(folder)
}
