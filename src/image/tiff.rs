//! TIFF, with many pages and with the 1-bit pictures of office scanners.

use std::io::Cursor;

use image::GrayImage;
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{check_size, damaged, decoding, flatten, grey_image, luma, oriented};
use crate::error::{Error, Result};
use crate::limits;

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

pub fn decode(bytes: &[u8], image: usize) -> Result<GrayImage> {
    let mut decoder = decoder(bytes)?;
    decoding(|| decoder.seek_to_image(image))?.map_err(damaged)?;
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    check_size(width.into(), height.into())?;
    let unsupported =
        |kind: String| Error::input(format!("this kind of TIFF is not read ({kind}); save it as PNG"));
    let explain = |error| match error {
        tiff::TiffError::UnsupportedError(kind) => unsupported(kind.to_string()),
        other => damaged(other),
    };
    let colours = decoder.colortype().map_err(explain)?;
    let mut buffer = DecodingResult::U8(Vec::new());
    let planes = decoding(|| decoder.read_image_to_buffer(&mut buffer))?.map_err(explain)?.planes;
    let samples = match buffer {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(unsupported(format!("{colours:?}"))),
    };
    let grey = match colours {
        _ if planes > 1 => samples.into_iter().take(width as usize * height as usize).collect(),
        ColorType::Gray(bits @ (1 | 2 | 4)) => unpack(&samples, width as usize, bits.into()),
        ColorType::Gray(8 | 16) => samples,
        ColorType::GrayA(8 | 16) | ColorType::Multiband { num_samples: 2, bit_depth: 8 | 16 } => {
            flatten(&samples, 2)
        }
        ColorType::RGB(8 | 16) => flatten(&samples, 3),
        ColorType::RGBA(8 | 16) => flatten(&samples, 4),
        ColorType::YCbCr(8) => samples.into_iter().step_by(3).collect(),
        ColorType::CMYK(8 | 16) => (samples.chunks_exact(4))
            .map(|ink| (u32::from(255 - luma(ink[0], ink[1], ink[2])) * u32::from(255 - ink[3]) / 255) as u8)
            .collect(),
        _ => return Err(unsupported(format!("{colours:?}"))),
    };
    let turn = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten().and_then(Orientation::from_exif);
    Ok(oriented(grey_image(width, height, grey)?, turn.unwrap_or(Orientation::NoTransforms)))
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
