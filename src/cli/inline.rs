//! Pictures in the terminal: real ones where it has a way, and else drawn with half blocks.

use std::fmt::Write;
use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{GrayImage, ImageFormat};
use imageproc::contrast::stretch_contrast;

use super::output::uses_colour;
use crate::geometry::Quad;
use crate::image::Page;

pub fn is_possible() -> bool {
    uses_colour()
}

fn encoded(picture: &GrayImage) -> String {
    let mut png = Cursor::new(Vec::new());
    let _ = picture.write_to(&mut png, ImageFormat::Png);
    BASE64_STANDARD.encode(png.get_ref())
}

fn kitty(picture: &GrayImage) -> String {
    let (data, mut text) = (encoded(picture), String::new());
    for (index, chunk) in data.as_bytes().chunks(4096).enumerate() {
        let (first, more) =
            (if index == 0 { "a=T,f=100,q=2," } else { "" }, u8::from((index + 1) * 4096 < data.len()));
        let _ = write!(text, "\x1b_G{first}m={more};{}\x1b\\", String::from_utf8_lossy(chunk));
    }
    text + "\n"
}

fn blocks(picture: &GrayImage) -> String {
    // The palette's last 24 colours are greys.
    let grey = |x, y| 232 + u32::from(picture[(x, y)].0[0]) * 23 / 255;
    let mut text = String::new();
    for y in (0..picture.height() - 1).step_by(2) {
        text.extend(
            (0..picture.width()).map(|x| format!("\x1b[38;5;{};48;5;{}m▀", grey(x, y), grey(x, y + 1))),
        );
        text += "\x1b[0m\n";
    }
    text
}

/// What to print to show an area of a page.
pub fn picture(page: &Page, area: &Quad) -> String {
    let cut = |width: u32| {
        let height = (width as f32 * area.height() / area.width().max(1.0)).clamp(2.0, width as f32 / 2.0);
        let cut = page.cut(area, width, height as u32);
        let (darkest, lightest) =
            cut.iter().fold((254, 1), |(low, high), &grey| (grey.min(low), grey.max(high)));
        stretch_contrast(&cut, darkest.min(lightest - 1), lightest, 0, 255)
    };
    let has = |name: &str, parts: &[&str]| {
        std::env::var(name).is_ok_and(|value| parts.iter().any(|part| value.contains(part)))
    };
    if has("TERM", &["kitty", "ghostty"]) {
        kitty(&cut(420))
    } else if has("TERM_PROGRAM", &["iTerm", "WezTerm", "mintty"]) {
        format!("\x1b]1337;File=inline=1:{}\x07\n", encoded(&cut(420)))
    } else {
        blocks(&cut(76))
    }
}
