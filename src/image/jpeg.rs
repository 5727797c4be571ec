//! JPEG, through the decoder behind `image`, which can skip the colour planes.

use std::io::Cursor;

use image::GrayImage;
use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{check_size, damaged, decoding, flatten, grey_image, oriented};
use crate::error::Result;

const END: [u8; 2] = [0xFF, 0xD9];
/// The rows of the tallest block.
const BLOCK: usize = 16;

fn pixels(bytes: &[u8], is_strict: bool) -> Result<(GrayImage, Option<Orientation>)> {
    let options =
        DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16).set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoding(|| decoder.decode_headers())?.map_err(damaged)?;
    let (width, height) = decoder.dimensions().ok_or_else(|| damaged("no size"))?;
    check_size(width as u64, height as u64)?;
    let has_luma = matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma));
    let colours = if has_luma { ColorSpace::Luma } else { ColorSpace::RGB };
    let options = options.set_strict_mode(is_strict).jpeg_set_out_colorspace(colours);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoding(|| decoder.decode())?.map_err(damaged)?;
    let grey = if has_luma { samples } else { flatten(&samples, 3) };
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok((grey_image(width as u32, height as u32, grey)?, orientation))
}

/// The place of the main picture's end marker.
fn end(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        at += bytes.get(at..)?.iter().position(|&byte| byte == 0xFF)? + 1;
        match bytes[at..] {
            [0xD9, ..] => return Some(at - 1),
            // A segment with a length, which may hold a thumbnail with an end marker of its own.
            [0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                at += 1 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => {}
        }
    }
}

/// The decoder fills in what is missing, and half a sheet would pass for a short game. So where the end
/// is in doubt, the picture must have no fault, and be the same whatever follows its data.
pub fn decode(bytes: &[u8]) -> Result<GrayImage> {
    let end = end(bytes);
    let data = &bytes[..end.or(bytes.iter().rposition(|&byte| byte != 0).map(|last| last + 1)).unwrap_or(0)];
    let (picture, orientation) = pixels(&[data, &END].concat(), false)?;
    let above_last = picture.len().saturating_sub(BLOCK * picture.width() as usize);
    let last = &picture.as_raw()[above_last..];
    if end.is_none() || last.iter().all(|grey| *grey == last[0]) {
        let padded = pixels(&[data, &[0x55; 4096], &END].concat(), false)?.0;
        if padded.as_raw()[..above_last] != picture.as_raw()[..above_last] {
            return Err(damaged("its end is missing"));
        }
        // The grey of a block that was never decoded.
        if last.iter().all(|&grey| grey == 128 || grey == 0) {
            pixels(bytes, true)?;
        }
    }
    Ok(oriented(picture, orientation.unwrap_or(Orientation::NoTransforms)))
}
