//! Cuts real cells for training, with the code that cuts them for reading.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::decode::{Request, Source, decode};
use crate::error::{InFile, Result};
use crate::evidence::PageScan;
use crate::geometry::{Quad, point};
use crate::native::{self, files};
use crate::scan;
use crate::scan::reader::window;

/// Room around the window for shifting and turning it: `PATCH` in `models/train/cells.py`.
const BORDER: [usize; 2] = [32, 16];

pub fn pages(folder: &Path, pages: &[PathBuf], single: bool) -> Result<()> {
    let models = native::models()?;
    std::fs::create_dir_all(folder).in_file(folder)?;
    for (index, file) in pages.iter().enumerate() {
        let page = native::document(file)?.page(0).in_file(file)?;
        let scanned = if single {
            let size = page.size();
            let cell = Quad::around(size * 0.5, point(0.85 * size.x, 0.0), point(0.0, 0.5 * size.y));
            PageScan { cells: scan::read_cells(models, &page, &[cell])?, ..PageScan::default() }
        } else {
            scan::scan(models, &page, scan::Told::default()).in_file(file)?
        };
        let patches =
            scanned.cells.iter().flat_map(|cell| window::patch(&page, &cell.corners, BORDER).into_raw());
        files::replace(&folder.join(format!("{index}.bin")), &patches.collect::<Vec<u8>>())?;
        let source = Source { pages: vec![&scanned], ..Source::default() };
        let reading = decode(models, &Request { sheets: vec![source], ..Request::default() })?.reading;
        let cells = reading.cells.iter().enumerate().map(|(index, cell)| {
            let played =
                reading.moves.iter().find(|played| played.cells.contains(&index) && !played.doubtful);
            json!({"corners": cell.corners, "text": cell.text, "move": played.map(|played| &played.san)})
        });
        files::replace(
            &folder.join(format!("{index}.json")),
            json!(cells.collect::<Vec<_>>()).to_string().as_bytes(),
        )?;
    }
    Ok(())
}
