//! A workspace as one file: its folder in a ZIP archive, with the photos.

use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::memory::Memory;
use super::{Input, Key, Kind, Location, MARKER, Store, Workspace, merge_items};
use crate::error::{Error, Result};
use crate::limits;

pub fn is_archive(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| archive.index_for_name(MARKER).is_some())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the saved workspace is damaged ({cause})"))
}

impl Workspace {
    pub fn save(&self, out: impl Write) -> Result<()> {
        let mut archive = ZipWriter::new_stream(out);
        let mut add = |name: &str, bytes: &[u8], method| {
            archive
                .start_file(name, SimpleFileOptions::DEFAULT.compression_method(method))
                .map_err(Error::io)?;
            archive.write_all(bytes).map_err(Error::io)
        };
        for kind in [Kind::Top].into_iter().chain(Kind::FOLDERS) {
            for key in self.keys(kind)? {
                let name = key.path().to_string_lossy().replace('\\', "/");
                add(&name, &self.store.get(&key)?.unwrap_or_default(), CompressionMethod::DEFLATE)?;
            }
        }
        for input in
            self.inputs()?.iter().filter(|input| !input.pages.is_empty() && !self.photos.is_missing(input))
        {
            add(&input.name(), &self.photos.bytes(input)?, CompressionMethod::STORE)?;
        }
        archive.finish().map(drop).map_err(Error::io)
    }

    /// Takes in a saved workspace's games. `keep` gets each photo that is new here, and tells its place.
    pub fn restore(
        &self,
        bytes: &[u8],
        mut keep: impl FnMut(&Input, Option<&[u8]>) -> Location,
    ) -> Result<()> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.decompressed_size().is_some_and(|size| size > 4 * limits::UPLOAD_BYTES as u128) {
            return Err(Error::input("the saved workspace is too large; open it with `scoresheet review`"));
        }
        let names = Vec::from_iter(archive.file_names().filter_map(|name| Some(name.ok()?.into_owned())));
        let mut file = |name: &str| {
            let mut bytes = Vec::new();
            let entry = archive.by_name(name).map_err(damaged)?;
            entry.take(limits::UPLOAD_BYTES as u64).read_to_end(&mut bytes).map_err(damaged).map(|_| bytes)
        };
        let store = Memory::default();
        for (name, key) in names.iter().filter_map(|name| Some((name, Key::at(name)?))) {
            store.put(&key, Some(&file(name)?), None)?;
        }
        let saved = Self::inspect(Arc::new(store.clone()), Arc::new(store), self.models)?;
        let mut inputs = self.inputs()?;
        for input in saved.inputs()?.into_iter().filter(|input| !input.pages.is_empty()) {
            if inputs.iter().all(|own| own.content != input.content) {
                let photo = names.contains(&input.name()).then(|| file(&input.name())).transpose()?;
                inputs.push(Input { location: keep(&input, photo.as_deref()), ..input });
            }
        }
        merge_items(&saved, self, &|_| ())?;
        self.put_inputs(&inputs)
    }
}
