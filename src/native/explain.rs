//! A picture of each stage, for seeing why a sheet was read as it was.

use std::io::Cursor;
use std::path::Path;

use ab_glyph::FontRef;
use image::{DynamicImage, GenericImage, GrayImage, ImageFormat, Rgb, RgbImage};
use imageproc::drawing::{draw_filled_rect_mut, draw_line_segment_mut, draw_text_mut, text_size};
use imageproc::rect::Rect;

use super::{files, pixels};
use crate::chess::{Ply, Side};
use crate::decode::Reading;
use crate::error::{Error, InFile, Result};
use crate::game::NamedScan;
use crate::geometry::{Point, Quad, point};
use crate::scan::reader::window::{self, HEIGHT, WIDTH};

const LONGEST_SIDE: f32 = 1800.0;
const STAGES: [&str; 4] = ["1-page", "2-layout", "3-cells", "4-reading"];
const BLUE: Rgb<u8> = Rgb([0, 80, 220]);
const GREEN: Rgb<u8> = Rgb([0, 125, 50]);
const RED: Rgb<u8> = Rgb([215, 20, 20]);
const ORANGE: Rgb<u8> = Rgb([230, 120, 0]);

struct Canvas {
    picture: RgbImage,
    font: FontRef<'static>,
}

impl Canvas {
    fn new(grey: GrayImage) -> Result<Self> {
        let font = FontRef::try_from_slice(include_bytes!("../../assets/labels.ttf")).map_err(Error::bug)?;
        Ok(Self { picture: DynamicImage::from(grey).into_rgb8(), font })
    }

    fn outline(&mut self, area: &Quad, colour: Rgb<u8>) {
        for (index, start) in area.0.iter().enumerate() {
            let end = area.0[(index + 1) % 4];
            for shift in [0.0, 1.0] {
                draw_line_segment_mut(
                    &mut self.picture,
                    (start.x + shift, start.y + shift),
                    (end.x + shift, end.y + shift),
                    colour,
                );
            }
        }
    }

    /// Text on white, centred on `at` vertically and ending there.
    fn label(&mut self, text: &str, at: Point, size: f32, colour: Rgb<u8>) {
        let width = text_size(size, &self.font, text).0;
        let (x, y) = (at.x as i32 - width as i32, (at.y - size / 2.0) as i32);
        draw_filled_rect_mut(
            &mut self.picture,
            Rect::at(x - 1, y).of_size(width + 2, size as u32 + 1),
            Rgb([255; 3]),
        );
        draw_text_mut(&mut self.picture, colour, x, y, size, &self.font, text);
    }

    fn save(self, file: &Path) -> Result<()> {
        let mut bytes = Cursor::new(Vec::new());
        self.picture.write_to(&mut bytes, ImageFormat::Png).map_err(Error::bug)?;
        files::replace(file, bytes.get_ref())
    }
}

/// Writes four pictures for each page. With no reading, the last is left out.
pub fn write(folder: &Path, sheets: &[Vec<NamedScan>], reading: Option<&Reading>) -> Result<()> {
    std::fs::create_dir_all(folder).in_file(folder)?;
    let is_drawn_here = |file: &Path| {
        let file = file.canonicalize().unwrap_or_default();
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.parent() == folder.canonicalize().ok().as_deref()
            && STAGES.iter().any(|stage| name.ends_with(&format!("-{stage}.png")))
    };
    if let Some(page) = sheets.iter().flatten().find(|page| is_drawn_here(&page.file)) {
        return Err(Error::at(&page.file, "is an input, and would be overwritten; name another folder"));
    }
    let mut first_cell = 0;
    for (sheet, pages) in sheets.iter().enumerate() {
        for (number, scanned) in pages.iter().enumerate() {
            let name =
                |stage: &str| folder.join(format!("{}{}-{stage}.png", ["page", "copy"][sheet], number + 1));
            let (page, scan) = (pixels(scanned)?, &scanned.scan);
            let grey = page.reduced(LONGEST_SIDE);
            let scale = grey.width() as f32 / page.size().x;
            let shown = |area: &Quad| Quad(area.0.map(|corner| corner * scale));
            Canvas::new(grey.clone())?.save(&name(STAGES[0]))?;

            let mut layout = Canvas::new(grey.clone())?;
            for line in &scan.lines {
                let area = shown(&line.corners);
                layout.outline(&area, ORANGE);
                layout.label(
                    &line.writing.text(),
                    area.at(1.0, 0.0) - point(0.0, 7.0),
                    14.0,
                    if line.is_print() { BLUE } else { RED },
                );
            }
            for (index, cell) in scan.cells.iter().enumerate() {
                let (area, ply) = (shown(&cell.corners), Ply(index));
                let colour = if ply.side() == Side::White { RED } else { BLUE };
                layout.outline(&area.grown(-0.02, -0.06), colour);
                layout.label(
                    &ply.to_string(),
                    area.at(0.97, 0.3),
                    (0.35 * area.height()).clamp(10.0, 22.0),
                    colour,
                );
            }
            layout.save(&name(STAGES[1]))?;

            let written = scan.cells.iter().filter(|cell| !cell.evidence.frames().is_empty());
            let (tile, columns) = ([WIDTH + 8, HEIGHT + 26], 8);
            let place =
                |index: usize| ((index % columns * tile[0]) as u32, (index / columns * tile[1]) as u32);
            let rows = written.clone().count().div_ceil(columns).max(1);
            let mut windows =
                GrayImage::from_pixel((columns * tile[0]) as u32, (rows * tile[1]) as u32, [255].into());
            for (index, cell) in written.clone().enumerate() {
                windows
                    .copy_from(&window::window(&page, &cell.corners), place(index).0, place(index).1)
                    .map_err(Error::bug)?;
            }
            let mut cells = Canvas::new(windows)?;
            for (index, cell) in written.enumerate() {
                let at = point(
                    (place(index).0 as usize + WIDTH) as f32,
                    (place(index).1 as usize + HEIGHT + 10) as f32,
                );
                cells.label(
                    &format!("{}  {:.0}%", cell.evidence.text(), 100.0 * cell.evidence.sureness()),
                    at,
                    16.0,
                    BLUE,
                );
            }
            cells.save(&name(STAGES[2]))?;

            if let Some(reading) = reading {
                let mut last = Canvas::new(grey)?;
                for played in &reading.moves {
                    for cell in
                        played.cells.iter().filter_map(|cell| scan.cells.get(cell.checked_sub(first_cell)?))
                    {
                        let area = shown(&cell.corners);
                        let (text, colour) = if played.doubtful {
                            (format!("{} ?", played.san), RED)
                        } else {
                            (played.san.clone(), GREEN)
                        };
                        let size = (0.5 * area.height()).min(0.15 * area.width()).clamp(11.0, 30.0);
                        last.label(&text, area.at(0.98, 0.3), size, colour);
                    }
                }
                last.save(&name(STAGES[3]))?;
            }
            first_cell += scan.cells.len();
        }
    }
    Ok(())
}
