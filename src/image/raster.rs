//! The formats that `image` decodes.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader};

use super::{check_size, damaged, decoding, flatten, grey_image, oriented};
use crate::error::Result;

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<GrayImage> {
    if format == ImageFormat::Jpeg {
        return super::jpeg::decode(bytes);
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
