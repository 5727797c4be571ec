//! A file's bytes become grey pages. The content decides the format, not the name.

mod fax;
mod heic;
mod jpeg;
mod pdf;
mod pixels;
mod raster;
mod tiff;

use std::sync::Arc;

pub use pixels::{Frame, Page, halved};

use crate::error::{Error, Result, caught, guarded};
use crate::limits;

/// An opened file of one or more pages, which are decoded when asked for.
pub struct Document {
    bytes: Arc<Vec<u8>>,
    kind: Kind,
    pages: usize,
}

enum Kind {
    Raster(image::ImageFormat),
    Heic(Vec<u32>),
    Tiff(Vec<usize>),
    Pdf(Box<hayro::hayro_syntax::Pdf>),
}

impl Document {
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let bytes = Arc::new(bytes);
        let kind = guarded(|| identify(&bytes))?;
        let pages = match &kind {
            Kind::Tiff(images) => images.len(),
            Kind::Pdf(pdf) => pdf.pages().len(),
            Kind::Heic(items) => items.len(),
            Kind::Raster(_) => 1,
        };
        match pages {
            0 => Err(Error::input("the file has no pages")),
            1..=limits::FILE_PAGES => Ok(Self { bytes, kind, pages }),
            _ => Err(Error::input(format!("more pages than the limit of {}", limits::FILE_PAGES))),
        }
    }

    pub fn pages(&self) -> usize {
        self.pages
    }

    pub fn page(&self, index: usize) -> Result<Page> {
        if index >= self.pages {
            return Err(Error::input(format!("there is no page {}", index + 1)));
        }
        guarded(|| match &self.kind {
            Kind::Raster(format) => raster::decode(&self.bytes, *format),
            Kind::Heic(items) => heic::decode(&self.bytes, items[index]),
            Kind::Tiff(images) => tiff::decode(&self.bytes, images[index]),
            Kind::Pdf(pdf) => pdf::render(pdf, index),
        })
        .map(Page::new)
        .map_err(|error| match self.pages > 1 || matches!(self.kind, Kind::Pdf(_)) {
            true => error.within(format!("page {}", index + 1)),
            false => error,
        })
    }
}

#[derive(Clone, Copy)]
enum Format {
    Raster(image::ImageFormat),
    Heic,
    Tiff,
    Pdf,
}

fn format(start: &[u8]) -> Option<Format> {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    match image::guess_format(start) {
        Ok(format @ (Jpeg | Png | WebP | Bmp | Gif)) => Some(Format::Raster(format)),
        Ok(Tiff) => Some(Format::Tiff),
        _ if start.starts_with(b"II+\0") || start.starts_with(b"MM\0+") => Some(Format::Tiff),
        _ if matches!(start.get(4..11), Some(b"ftyphei" | b"ftyphev" | b"ftypmif" | b"ftypmsf")) => {
            Some(Format::Heic)
        }
        _ => start.windows(5).take(1024).any(|start| start == b"%PDF-").then_some(Format::Pdf),
    }
}

/// Whether a file that starts like this is of a kind that is read.
pub fn is_known(start: &[u8]) -> bool {
    format(start).is_some()
}

pub fn may_have_pages(start: &[u8]) -> bool {
    matches!(format(start), Some(Format::Tiff | Format::Pdf | Format::Heic))
}

fn identify(bytes: &Arc<Vec<u8>>) -> Result<Kind> {
    match format(bytes) {
        Some(Format::Raster(format)) => Ok(Kind::Raster(format)),
        Some(Format::Heic) => heic::pages(bytes).map(Kind::Heic),
        Some(Format::Tiff) => tiff::pages(bytes).map(Kind::Tiff),
        Some(Format::Pdf) => pdf::open(Arc::clone(bytes)).map(|pdf| Kind::Pdf(Box::new(pdf))),
        None if bytes.is_empty() => Err(Error::input("the file is empty")),
        None => Err(Error::input(
            "not an image or a PDF (JPEG, PNG, WebP, BMP, GIF, TIFF, HEIC and PDF are read)",
        )),
    }
}

fn check_size(width: u64, height: u64) -> Result<()> {
    match width.saturating_mul(height) {
        0 => Err(Error::input("the picture has no pixels")),
        1..=limits::PIXELS => Ok(()),
        _ => Err(Error::input(format!(
            "{width} × {height} pixels is more than the limit of {} megapixels",
            limits::PIXELS / 1_000_000
        ))),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the image is damaged or cut short ({})", cause.to_string().trim()))
}

/// Calls another project's decoder. Those give up on some damage with a panic.
fn decoding<T>(call: impl FnOnce() -> T) -> Result<T> {
    caught(call).map_err(|panic| damaged(format!("its decoder gave up: {panic}")))
}

fn luma(red: u8, green: u8, blue: u8) -> u8 {
    ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue) + 128) >> 8) as u8
}

/// Grey from 8-bit grey or RGB, either with alpha last. What is transparent shows white paper.
fn flatten(samples: &[u8], channels: usize) -> Vec<u8> {
    let on_white = |grey: u8, alpha: u8| 255 - (u32::from(255 - grey) * u32::from(alpha) / 255) as u8;
    let grey = |pixel: &[u8]| match *pixel {
        [grey, alpha] => on_white(grey, alpha),
        [red, green, blue] => luma(red, green, blue),
        [red, green, blue, alpha] => on_white(luma(red, green, blue), alpha),
        _ => pixel[0],
    };
    samples.chunks_exact(channels).map(grey).collect()
}

fn grey_image(width: u32, height: u32, grey: Vec<u8>) -> Result<image::GrayImage> {
    image::GrayImage::from_raw(width, height, grey).ok_or_else(|| damaged("pixels are missing"))
}

fn oriented(grey: image::GrayImage, orientation: image::metadata::Orientation) -> image::GrayImage {
    let mut picture = image::DynamicImage::ImageLuma8(grey);
    picture.apply_orientation(orientation);
    picture.into_luma8()
}
