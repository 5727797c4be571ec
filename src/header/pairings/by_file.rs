//! A table that gives tags to files by their names.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::{columns, table};
use crate::chess::tags::Tags;
use crate::error::{Error, Result};

const FILE_COLUMNS: [&str; 8] = ["file", "filename", "files", "path", "image", "scan", "sheet", "datei"];

#[derive(Clone, Default)]
pub struct TagsByFile(HashMap<String, Tags>);

fn folded(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches("./").nfc().flat_map(char::to_lowercase).collect()
}

impl TagsByFile {
    /// One column names the file. Each other is a tag.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file_column =
            |header: &[String]| header.iter().position(|name| FILE_COLUMNS.contains(&&*table::key(name)));
        let mut table = table::File::of(bytes)?;
        let rows = table.take_rows(|header| file_column(header).is_some()).ok_or_else(|| {
            Error::input("no header was found with a column \"file\" and a column for a tag")
        })?;
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let top =
            rows.iter().position(|(_, cells)| cells.len() > 1 && file_column(cells).is_some()).unwrap_or(0);
        let (header, order) = (&rows[top].1, columns::date_order(&rows));
        let (file, mut columns) = (file_column(header).unwrap_or(0), columns::known(header));
        for (column, name) in columns.iter_mut().zip(header).filter(|(_, name)| !name.is_empty()) {
            column.get_or_insert_with(|| name.replace([' ', '.', '-'], ""));
        }
        columns[file] = None;
        let mut found = HashMap::<String, Tags>::new();
        for row in rows[top..].iter().filter(|(_, cells)| cells != header) {
            if let Some(name) = row.1.get(file).filter(|name| !name.is_empty()) {
                found.entry(folded(name)).or_default().overlay(&columns::tags(&columns, row, order)?);
            }
        }
        Ok(Self(found))
    }

    /// The row that names the longest end of the path, with or without its extension.
    pub fn row(&self, path: &Path) -> Option<(&str, &Tags)> {
        [path.to_owned(), path.with_extension("")].iter().find_map(|path| {
            let path = folded(&path.to_string_lossy());
            let mut starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
            starts
                .find_map(|start| self.0.get_key_value(&path[start..]))
                .map(|(name, tags)| (name.as_str(), tags))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_by_the_end_of_its_path() {
        let table = TagsByFile::parse(
            b"Round 3\nFile Name;white elo;Hall\n\nA.JPG;1500;\nr2\\a.jpg;1600;\nb;;East\n",
        )
        .unwrap();
        let tag = |path: &str, name: &str| table.row(Path::new(path)).and_then(|(_, tags)| tags.get(name));
        assert_eq!(
            [tag("/x/r1/a.jpg", "WhiteElo"), tag("/x/r2/a.jpg", "WhiteElo")],
            [Some("1500"), Some("1600")]
        );
        assert_eq!([tag("/x/b.png", "Hall"), tag("/x/ab.png", "Hall")], [Some("East"), None]);
    }
}
