//! HEIC, whose pictures are pages.

use heic_rs::boxes::BoxIter;
use heic_rs::meta::iref::RefKind;
use image::GrayImage;

use super::{check_size, damaged, decoding, grey_image};
use crate::error::Result;
use crate::limits;

/// The items that are pictures of their own, and no tile, preview or mask. The primary one is first.
pub fn pages(bytes: &[u8]) -> Result<Vec<u32>> {
    let meta = decoding(|| heic_rs::meta::parse(bytes))?.map_err(damaged)?;
    let parts = meta.refs.iter().flat_map(|link| match link.kind {
        RefKind::Dimg => &link.to[..],
        _ => std::slice::from_ref(&link.from),
    });
    let parts: std::collections::HashSet<u32> = parts.copied().chain([meta.primary]).collect();
    let pictures = meta.items.iter().filter(|item| (item.is_hevc() || item.is_grid()) && !item.hidden);
    Ok(std::iter::once(meta.primary)
        .chain(pictures.map(|item| item.id).filter(|id| !parts.contains(id)))
        .collect())
}

/// The decoder takes only the primary picture, so it is given a copy of the file in which that is `item`.
fn with_primary(bytes: &[u8], item: u32) -> Option<Vec<u8>> {
    let meta = BoxIter::new(bytes).require(b"meta", "meta").ok()?;
    let id = BoxIter::new(meta.payload.get(4..)?).require(b"pitm", "pitm").ok()?.payload.get(4..)?;
    let (mut copy, at) = (bytes.to_vec(), id.as_ptr() as usize - bytes.as_ptr() as usize);
    copy[at..at + id.len()].copy_from_slice(&item.to_be_bytes()[4usize.checked_sub(id.len())?..]);
    Some(copy)
}

pub fn decode(bytes: &[u8], item: u32) -> Result<GrayImage> {
    let copy = with_primary(bytes, item);
    let bytes = copy.as_deref().unwrap_or(bytes);
    let size = decoding(|| heic_rs::probe(bytes))?.map_err(damaged)?;
    check_size(size.width.into(), size.height.into())?;
    let (layout, max_pixels) = (heic_rs::PixelLayout::Gray8, Some(2 * limits::PIXELS));
    let options = heic_rs::DecodeOptions { layout, max_pixels, ..Default::default() };
    let picture = decoding(|| heic_rs::decode(bytes, &options))?.map_err(damaged)?;
    grey_image(picture.width, picture.height, picture.data)
}
