//! The formats that hold one picture.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{check_size, damaged, decoding, flatten, grey_image, oriented};
use crate::error::Result;

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<GrayImage> {
    if format == ImageFormat::Jpeg {
        return decode_jpeg(bytes);
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(1 << 30);
    reader.limits(limits);
    let mut decoder = decoding(|| reader.into_decoder())?.map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let picture = decoding(|| DynamicImage::from_decoder(decoder))?.map_err(damaged)?;
    let channels = usize::from(picture.color().channel_count());
    let grey = if usize::from(picture.color().bytes_per_pixel()) == channels {
        flatten(picture.as_bytes(), channels)
    } else {
        flatten(&picture.into_luma_alpha8(), 2)
    };
    Ok(oriented(grey_image(width, height, grey)?, orientation))
}

/// Uses the decoder behind `image` directly, because it can skip the colour planes.
fn decode_jpeg(bytes: &[u8]) -> Result<GrayImage> {
    let options = DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoding(|| decoder.decode_headers())?.map_err(damaged)?;
    let (width, height) = decoder.dimensions().ok_or_else(|| damaged("no size"))?;
    check_size(width as u64, height as u64)?;
    if !jpeg_is_whole(bytes) {
        return Err(damaged("its end is missing"));
    }
    let has_luma = matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma));
    let colours = if has_luma { ColorSpace::Luma } else { ColorSpace::RGB };
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(colours);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoding(|| decoder.decode())?.map_err(damaged)?;
    let grey = if has_luma { samples } else { flatten(&samples, 3) };
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let picture = grey_image(width as u32, height as u32, grey)?;
    Ok(oriented(picture, orientation.unwrap_or(Orientation::NoTransforms)))
}

/// Whether the main picture reaches its end marker. The decoder would fill the rest with grey, and
/// half a sheet would pass for a short game.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(skip) = bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == 0xFF)) {
        at += skip + 1;
        match bytes[at..] {
            [0xD9, ..] => return true,
            // A segment with a length, which may hold a thumbnail with an end marker of its own.
            [0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                at += 1 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => {}
        }
    }
    false
}

pub fn decode_heic(bytes: &[u8]) -> Result<GrayImage> {
    let size = decoding(|| heic_rs::probe(bytes))?.map_err(damaged)?;
    check_size(size.width.into(), size.height.into())?;
    let (layout, max_pixels) = (heic_rs::PixelLayout::Gray8, Some(2 * crate::limits::PIXELS));
    let options = heic_rs::DecodeOptions { layout, max_pixels, ..Default::default() };
    let picture = decoding(|| heic_rs::decode(bytes, &options))?.map_err(damaged)?;
    grey_image(picture.width, picture.height, picture.data)
}
