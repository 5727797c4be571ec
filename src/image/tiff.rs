//! TIFF, with many pages and with the 1-bit pictures of office scanners.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use hayro_ccitt::EncodingMode;
use image::metadata::Orientation;
use image::{GrayImage, imageops};
use tiff::ColorType;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{check_size, damaged, decoding, fax, flatten, grey_image, jpeg, luma, oriented};
use crate::error::{Error, Result};
use crate::limits;

/// Values and tags that the library has no use for.
const PALETTE: u32 = 3;
const OLD_JPEG: u32 = 6;
const OLD_JPEG_START: Tag = Tag::Unknown(513);
const FAX_OPTIONS: Tag = Tag::Unknown(292);

fn decoder(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 1 << 30;
    Ok(decoding(|| Decoder::new(Cursor::new(bytes)))?.map_err(damaged)?.with_limits(limits))
}

/// The file's images that are pages, and not previews of pages.
pub fn pages(bytes: &[u8]) -> Result<Vec<usize>> {
    let mut decoder = decoder(bytes)?;
    let mut pages = Vec::new();
    for image in 0..=2 * limits::FILE_PAGES {
        let kind = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType).ok().flatten();
        if kind.unwrap_or(0) & 1 == 0 {
            pages.push(image);
        }
        if !decoder.more_images() {
            break;
        }
        decoding(|| decoder.next_image())?.map_err(damaged)?;
    }
    Ok(pages)
}

fn unsupported(kind: impl std::fmt::Display) -> Error {
    Error::input(format!("this kind of TIFF is not read ({kind}); save it as PNG or PDF"))
}

/// One image of a file, and its tags.
struct Image<'a>(Decoder<Cursor<&'a [u8]>>);

impl<'a> Image<'a> {
    fn open(bytes: &'a [u8], image: usize) -> Result<Self> {
        let mut decoder = decoder(bytes)?;
        decoding(|| decoder.seek_to_image(image))?.map_err(damaged)?;
        Ok(Self(decoder))
    }

    fn number(&mut self, tag: Tag) -> Option<u32> {
        self.0.find_tag_unsigned(tag).ok().flatten()
    }

    fn numbers(&mut self, tag: Tag) -> Vec<usize> {
        self.0.find_tag_unsigned_vec(tag).ok().flatten().unwrap_or_default()
    }

    /// Where its strips or tiles are in the file.
    fn chunks(&mut self) -> Vec<Range<usize>> {
        let starts = [Tag::StripOffsets, Tag::TileOffsets].map(|tag| self.numbers(tag)).concat();
        let lengths = [Tag::StripByteCounts, Tag::TileByteCounts].map(|tag| self.numbers(tag)).concat();
        starts.into_iter().zip(lengths).map(|(start, length)| start..start.saturating_add(length)).collect()
    }

    /// A copy of the file that the library can read: with its bits in the usual order, and a palette's indices as grey.
    fn plain(&mut self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let mut copy = Cow::from(bytes);
        if self.number(Tag::FillOrder) == Some(2) {
            // Each is taken from the original, and together they are no longer than it.
            let places = self.chunks().into_iter().flat_map(|chunk| chunk.start..chunk.end.min(bytes.len()));
            places.take(bytes.len()).for_each(|at| copy.to_mut()[at] = bytes[at].reverse_bits());
        }
        if self.number(Tag::PhotometricInterpretation) == Some(PALETTE) {
            let order = if bytes.starts_with(b"II") { u16::to_le_bytes } else { u16::to_be_bytes };
            let (first, length) = if bytes[2..4].contains(&b'+') { (8, 20) } else { (2, 12) };
            let start = self.0.ifd_pointer().map_or(0, |pointer| pointer.0 as usize) + first;
            let mut entries = copy.to_mut().get_mut(start..).unwrap_or_default().chunks_exact_mut(length);
            if let Some(entry) =
                entries.find(|entry| entry[..2] == order(Tag::PhotometricInterpretation.to_u16()))
            {
                entry[2 + length / 2..][..2].copy_from_slice(&order(1));
            }
        }
        copy
    }

    fn fax(&mut self, bytes: &[u8], scheme: u32, (width, height): (u32, u32)) -> Result<Vec<u8>> {
        let (rows, options) = (self.number(Tag::RowsPerStrip).unwrap_or(height), self.number(FAX_OPTIONS));
        let strips = self.chunks().into_iter().zip((0..height).step_by(rows.max(1) as usize));
        let encoding = match (scheme, options.unwrap_or(0) & 1) {
            (4, _) => EncodingMode::Group4,
            (3, 1) => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        };
        let mut samples = Vec::new();
        for (strip, top) in strips {
            let mut settings = fax::settings(encoding, width, rows.min(height - top));
            (settings.end_of_line, settings.rows_are_byte_aligned) = (scheme == 3, scheme == 2);
            samples.extend(fax::unpack(bytes.get(strip).unwrap_or_default(), settings)?);
        }
        if self.number(Tag::PhotometricInterpretation).unwrap_or(0) == 0 {
            samples.iter_mut().for_each(|sample| *sample = !*sample);
        }
        Ok(samples)
    }

    fn grey(&mut self, width: u32) -> Result<Vec<u8>> {
        let explain = |error| match error {
            tiff::TiffError::UnsupportedError(kind) => unsupported(kind),
            other => damaged(other),
        };
        let colours = self.0.colortype().map_err(explain)?;
        let mut buffer = DecodingResult::U8(Vec::new());
        let planes = decoding(|| self.0.read_image_to_buffer(&mut buffer))?.map_err(explain)?.planes;
        let mut samples = match buffer {
            DecodingResult::U8(samples) => samples,
            DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
            _ => return Err(unsupported(format!("{colours:?}"))),
        };
        if planes > 1 {
            let plane = samples.len() / planes;
            samples = (0..plane * planes).map(|at| samples[at % planes * plane + at / planes]).collect();
        }
        Ok(match colours {
            ColorType::Gray(bits @ (1 | 2 | 4)) => unpack(&samples, width as usize, bits.into()),
            ColorType::Gray(8 | 16) => samples,
            ColorType::GrayA(8 | 16) | ColorType::Multiband { num_samples: 2, bit_depth: 8 | 16 } => {
                flatten(&samples, 2)
            }
            ColorType::RGB(8 | 16) => flatten(&samples, 3),
            ColorType::RGBA(8 | 16) => flatten(&samples, 4),
            ColorType::YCbCr(8) => samples.into_iter().step_by(3).collect(),
            ColorType::CMYK(8 | 16) => (samples.chunks_exact(4))
                .map(|ink| {
                    (u32::from(255 - luma(ink[0], ink[1], ink[2])) * u32::from(255 - ink[3]) / 255) as u8
                })
                .collect(),
            _ => return Err(unsupported(format!("{colours:?}"))),
        })
    }

    /// Gives each index, as it is spread over a byte, its colour's grey.
    fn colour(&mut self, samples: &mut [u8]) {
        let map = self.numbers(Tag::ColorMap);
        let count = map.len() / 3;
        if count > 0 && self.number(Tag::PhotometricInterpretation) == Some(PALETTE) {
            let part = |index: usize, colour: usize| (map[colour * count + index] >> 8) as u8;
            let grey = |index: usize| luma(part(index, 0), part(index, 1), part(index, 2));
            let greys: Vec<u8> = (0..256).map(|sample| grey(sample * (count - 1) / 255)).collect();
            samples.iter_mut().for_each(|sample| *sample = greys[usize::from(*sample)]);
        }
    }

    /// A fax's pixels may be twice as high as wide.
    fn squared(&mut self, picture: GrayImage) -> GrayImage {
        let resolution = |tag| match self.0.find_tag(tag) {
            Ok(Some(Value::Rational(above, below))) => above as f32 / below as f32,
            _ => f32::NAN,
        };
        let [across, down] = [Tag::XResolution, Tag::YResolution].map(resolution);
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let (width, height) = match across / down {
            ratio @ 1.4..4.5 => (width / ratio, height),
            ratio @ 0.22..0.7 => (width, height * ratio),
            _ => return picture,
        };
        imageops::resize(&picture, width.ceil() as u32, height.ceil() as u32, imageops::FilterType::Triangle)
    }
}

pub fn decode(bytes: &[u8], index: usize) -> Result<GrayImage> {
    let mut image = Image::open(bytes, index)?;
    let (width, height) = image.0.dimensions().map_err(damaged)?;
    check_size(width.into(), height.into())?;
    let picture = if image.number(Tag::Compression) == Some(OLD_JPEG) {
        let start = image
            .number(OLD_JPEG_START)
            .map(|start| start as usize)
            .or(image.chunks().first().map(|chunk| chunk.start));
        let inside =
            start.and_then(|start| bytes.get(start..)).filter(|inside| inside.starts_with(&[0xFF, 0xD8]));
        jpeg::decode(inside.ok_or_else(|| unsupported("old-style JPEG with its tables apart"))?)?
    } else {
        let plain = image.plain(bytes);
        let mut samples =
            match image.number(Tag::Compression).filter(|_| image.number(Tag::TileWidth).is_none()) {
                Some(scheme @ 2..=4) => image.fax(&plain, scheme, (width, height))?,
                _ => Image::open(&plain, index)?.grey(width)?,
            };
        image.colour(&mut samples);
        grey_image(width, height, samples)?
    };
    let turn = image.number(Tag::Orientation).and_then(|turn| Orientation::from_exif(turn as u8));
    Ok(oriented(image.squared(picture), turn.unwrap_or(Orientation::NoTransforms)))
}

/// Spreads samples of a few bits over bytes. Each row starts on a new byte.
fn unpack(packed: &[u8], width: usize, bits: usize) -> Vec<u8> {
    let top = (1u8 << bits) - 1;
    let sample = |row: &[u8], x: usize| (row[x * bits / 8] >> (8 - bits - x * bits % 8) & top) * (255 / top);
    packed
        .chunks_exact((width * bits).div_ceil(8))
        .flat_map(|row| (0..width).map(move |x| sample(row, x)))
        .collect()
}
