//! PDF pages, rendered as they would be shown.

use std::sync::Arc;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::Object;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::GrayImage;

use super::{check_size, decoding, flatten, grey_image};
use crate::error::{Error, Result};

/// Pixels along the longer side, whatever size the page claims: about 200 to the inch on A4.
const LONG_SIDE: f32 = 2400.0;

pub fn open(bytes: Arc<Vec<u8>>) -> Result<Pdf> {
    if !bytes.windows(5).rev().take(1 << 16).any(|end| end == b"%%EOF") {
        return Err(Error::input("the PDF is cut short (its end is missing)"));
    }
    let pdf = decoding(|| Pdf::new(bytes))?
        .map_err(|cause| Error::input(format!("the PDF is damaged or needs a password ({cause:?})")))?;
    // The renderer decodes each picture whole, however small the page.
    for object in decoding(|| Vec::from_iter(pdf.objects()))? {
        if let Object::Stream(stream) = object
            && let [Some(width @ 1..), Some(height @ 1..)] =
                ["Width", "Height"].map(|side| stream.dict().get::<u32>(side))
        {
            check_size(width.into(), height.into())?;
        }
    }
    Ok(pdf)
}

pub fn render(pdf: &Pdf, index: usize) -> Result<GrayImage> {
    let page = &pdf.pages()[index];
    let (width, height) = page.render_dimensions();
    let scale = LONG_SIDE / width.max(height);
    if !(width.min(height) * scale).is_finite() || width.min(height) * scale < 1.0 {
        return Err(Error::input("the PDF's page has no area"));
    }
    let picture = decoding(|| {
        hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings::default(),
            &RenderSettings { force_image_interpolation: true, ..RenderSettings::default() },
            &PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE },
        )
    })?;
    grey_image(picture.width().into(), picture.height().into(), flatten(picture.data_as_u8_slice(), 4))
}
