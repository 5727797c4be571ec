//! PDF pages, rendered as they would be shown.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction;
use hayro::hayro_syntax::object::stream::ImageDecodeParams;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::{Filter, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_ccitt::EncodingMode;
use image::GrayImage;

use super::{check_size, damaged, decoding, fax, flatten, grey_image, jpeg};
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

/// Fails if a picture's data ends before its rows do. The renderer would fill them in.
fn check_picture(picture: &Stream) -> Result<()> {
    let [width, height, bits] =
        ["Width", "Height", "BitsPerComponent"].map(|key| picture.dict().get::<u32>(key).unwrap_or(1));
    if picture.filters()[..] == [Filter::DctDecode] {
        return jpeg::decode(&picture.raw_data()).map(drop);
    }
    if picture.filters()[..] == [Filter::CcittFaxDecode] {
        let listed = || picture.dict().get::<Array>("DecodeParms")?.iter::<Dict>().next();
        let given = picture.dict().get::<Dict>("DecodeParms").or_else(listed).unwrap_or_default();
        let encoding = match given.get::<i32>("K").unwrap_or(0) {
            ..0 => EncodingMode::Group4,
            0 => EncodingMode::Group3_1D,
            _ => EncodingMode::Group3_2D,
        };
        let mut settings = fax::settings(encoding, given.get("Columns").unwrap_or(1728), height);
        [settings.end_of_line, settings.rows_are_byte_aligned] =
            ["EndOfLine", "EncodedByteAlign"].map(|key| given.get(key).unwrap_or(false));
        return fax::unpack(&picture.raw_data(), settings).map(drop);
    }
    let asked = ImageDecodeParams { width, height, ..ImageDecodeParams::default() };
    let found = decoding(|| picture.decoded_image(&asked))?.map_err(|_| damaged("it cannot be unpacked"))?;
    let is_colour = picture.dict().get::<Name>("ColorSpace").is_some_and(|name| *name == *b"DeviceRGB");
    let row = (u64::from(width) * u64::from(bits) * if is_colour { 3 } else { 1 }).div_ceil(8);
    let rows = found.image_data.map_or(found.data.len() as u64 / row.max(1), |data| data.height.into());
    // Some writers are a row short.
    if rows + 1 < height.into() { Err(damaged("rows are missing")) } else { Ok(()) }
}

/// The pictures and forms that a content stream draws.
fn drawn<'a>(content: &[u8], resources: &Resources<'a>) -> Vec<Stream<'a>> {
    let (mut operations, mut found) = (TypedIter::new(content), Vec::new());
    while let Some(operation) = operations.next() {
        if let TypedInstruction::XObject(name) = operation {
            found.extend(resources.get_x_object(name.0));
        }
    }
    found
}

fn check_pictures(page: &Page) -> Result<()> {
    let (mut waiting, mut seen) =
        (drawn(page.page_stream().unwrap_or_default(), page.resources()), HashSet::new());
    while let Some(stream) = waiting.pop() {
        match stream.dict().get::<Dict>("Resources") {
            _ if !seen.insert(stream.obj_id()) => {}
            _ if stream.dict().contains_key("Width") => check_picture(&stream)?,
            own => waiting.extend(drawn(
                &stream.decoded().unwrap_or_default(),
                own.map(Resources::new).as_ref().unwrap_or(page.resources()),
            )),
        }
    }
    Ok(())
}

pub fn render(pdf: &Pdf, index: usize) -> Result<GrayImage> {
    let page = &pdf.pages()[index];
    let (width, height) = page.render_dimensions();
    let scale = LONG_SIDE / width.max(height);
    if !(width.min(height) * scale).is_finite() || width.min(height) * scale < 1.0 {
        return Err(Error::input("the PDF's page has no area"));
    }
    decoding(|| check_pictures(page))??;
    let has_failed = Arc::new(AtomicBool::new(false));
    let failure = Arc::clone(&has_failed);
    let warning_sink = Arc::new(move |warning| {
        failure.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
    });
    let picture = decoding(|| {
        hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings { warning_sink, ..InterpreterSettings::default() },
            &RenderSettings { force_image_interpolation: true, ..RenderSettings::default() },
            &PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE },
        )
    })?;
    if has_failed.load(Ordering::Relaxed) {
        return Err(damaged("it cannot be unpacked"));
    }
    grey_image(picture.width().into(), picture.height().into(), flatten(picture.data_as_u8_slice(), 4))
}
