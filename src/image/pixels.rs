//! A grey page that can be resampled at any size and angle without aliasing.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*, u32x8};
use image::GrayImage;
use image::codecs::jpeg::JpegEncoder;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::geometry::{Point, Quad, point};

/// A part of a page, in its pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Frame {
    /// What lies left and right of a place, or else above and below it.
    pub fn halves(self, is_upright: bool, at: u32) -> [Self; 2] {
        let Self { left, top, width, height } = self;
        let at = at.min(if is_upright { width } else { height } - 1).max(1);
        match is_upright {
            true => [Self { width: at, ..self }, Self { left: left + at, width: width - at, ..self }],
            false => [Self { height: at, ..self }, Self { top: top + at, height: height - at, ..self }],
        }
    }

    /// In the pixels of the page that `outer` is a part of.
    pub fn inside(self, outer: Self) -> Self {
        Self { left: self.left + outer.left, top: self.top + outer.top, ..self }
    }
}

pub struct Page {
    /// The picture, then each half the size of the one before.
    levels: Vec<GrayImage>,
}

impl Page {
    pub fn new(picture: GrayImage) -> Self {
        let mut levels = vec![picture];
        while let Some(last) = levels.last().filter(|last| last.width().min(last.height()) >= 128) {
            levels.push(halved(last));
        }
        Self { levels }
    }

    pub fn size(&self) -> Point {
        point(self.levels[0].width() as f32, self.levels[0].height() as f32)
    }

    pub fn frame(&self) -> Frame {
        Frame { left: 0, top: 0, width: self.levels[0].width(), height: self.levels[0].height() }
    }

    /// It has a pixel at least, wherever the frame lies.
    pub fn part(&self, Frame { left, top, width, height }: Frame) -> Self {
        let (left, top) = (left.min(self.levels[0].width() - 1), top.min(self.levels[0].height() - 1));
        Self::new(
            image::imageops::crop_imm(&self.levels[0], left, top, width.max(1), height.max(1)).to_image(),
        )
    }

    pub fn contains(&self, at: Point) -> bool {
        let size = self.size();
        (0.0..=size.x).contains(&at.x) && (0.0..=size.y).contains(&at.y)
    }

    /// The whole page, with its longer side at most `longest` pixels.
    pub fn reduced(&self, longest: f32) -> GrayImage {
        let size = self.size();
        let scale = (longest / size.x.max(size.y)).min(1.0);
        let whole = Quad::around(size * 0.5, point(size.x, 0.0), point(0.0, size.y));
        self.cut(&whole, (size.x * scale).max(1.0) as u32, (size.y * scale).max(1.0) as u32)
    }

    pub fn jpeg(&self, longest: f32) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reduced(longest)
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 88))
            .map_err(Error::bug)?;
        Ok(bytes)
    }

    /// Whether there is next to nothing on it, margins apart: punch holes and a scanner's edges lie there.
    pub fn is_blank(&self) -> bool {
        const SIDE: u32 = 400;
        let size = self.size();
        let inner = self.cut(
            &Quad::around(size * 0.5, point(0.8 * size.x, 0.0), point(0.0, 0.86 * size.y)),
            SIDE,
            SIDE,
        );
        let around = imageproc::filter::box_filter(&inner, 8, 8);
        inner.iter().zip(&*around).filter(|(grey, around)| around.saturating_sub(**grey) > 24).count()
            < inner.len() / 400
    }

    /// An area, straightened to `width` by `height`. Past the page's edge, the edge is repeated.
    pub fn cut(&self, area: &Quad, width: u32, height: u32) -> GrayImage {
        let step = (area.width() / width as f32).min(area.height() / height as f32);
        let level = ((step * 1.25).log2().max(0.0) as usize).min(self.levels.len() - 1);
        let (source, scale) = (&self.levels[level], 0.5f32.powi(level as i32));
        let mut cut = GrayImage::new(width, height);
        for (y, row) in cut.chunks_exact_mut(width as usize).enumerate() {
            let v = (y as f32 + 0.5) / height as f32;
            let along = (area.at(1.0, v) - area.at(0.0, v)) * (scale / width as f32);
            let start = area.at(0.0, v) * scale + along * 0.5 - point(0.5, 0.5);
            dispatch!(Level::new(), simd => sample(simd, source, start, along, row));
        }
        cut
    }
}

/// A pixel, and the next in the high byte. One that is past the edge has no weight, so it may be anything.
#[inline(always)]
fn pair(pixels: &[u8], at: usize) -> u16 {
    match pixels.get(at..at + 2) {
        Some(&[first, next]) => u16::from_le_bytes([first, next]),
        _ => pixels[pixels.len() - 1].into(),
    }
}

/// The grey at `start` and at each step `along` from there, mixed from the four pixels around.
#[inline(always)]
fn sample<S: Simd>(simd: S, source: &GrayImage, start: Point, along: Point, row: &mut [u8]) {
    let (pixels, stride) = (source.as_raw(), source.width());
    let mut steps = f32x8::from_fn(simd, |lane| lane as f32);
    for out in row.chunks_mut(8) {
        // Fixed point, with 8 bits for the fraction.
        let mut places = [u32x8::splat(simd, 0); 2];
        let axes = [(start.x, along.x, stride), (start.y, along.y, source.height())];
        for (place, (start, along, length)) in places.iter_mut().zip(axes) {
            let at = ((steps * along + start) * 256.0).max(0.0).min((length - 1) as f32 * 256.0);
            *place = at.to_int::<i32x8<S>>().bitcast();
        }
        let [x, y] = places;
        let mut pairs = [(y >> 8) * stride + (x >> 8); 2];
        for (pairs, away) in pairs.iter_mut().zip([0, stride]) {
            let places = (*pairs + away).to_array();
            *pairs = u32x8::from_fn(simd, |lane| pair(pixels, places[lane] as usize).into());
        }
        let ([a, c], [b, d], x, y) =
            ([pairs[0] & 255, pairs[1] & 255], [pairs[0] >> 8, pairs[1] >> 8], x & 255, y & 255);
        let (upper, lower) = ((a << 8) + (b - a) * x, (c << 8) + (d - c) * x);
        let greys = (((upper << 8) + (lower - upper) * y + 32768) >> 16).to_array();
        out.iter_mut().zip(greys).for_each(|(out, grey)| *out = grey as u8);
        steps += 8.0;
    }
}

/// Each block of 2 by 2 pixels, averaged.
pub fn halved(picture: &GrayImage) -> GrayImage {
    let stride = picture.width() as usize;
    let mut half = GrayImage::new(picture.width() / 2, picture.height() / 2);
    for (out, rows) in half.chunks_exact_mut(stride / 2).zip(picture.chunks_exact(2 * stride)) {
        let (upper, lower) = rows.split_at(stride);
        for ((out, a), b) in out.iter_mut().zip(upper.chunks_exact(2)).zip(lower.chunks_exact(2)) {
            *out = ((u16::from(a[0]) + u16::from(a[1]) + u16::from(b[0]) + u16::from(b[1]) + 2) / 4) as u8;
        }
    }
    half
}
