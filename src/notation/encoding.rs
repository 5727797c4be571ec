//! Text as people save it.

use encoding_rs::{
    Encoding, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254,
};
use unicode_normalization::UnicodeNormalization;

use super::Language;
use crate::error::{Error, Result};

/// Decodes UTF-8 or UTF-16, or else the Windows code page of `language`, and tidies the text.
pub fn decoded(bytes: &[u8], language: Option<&Language>) -> Result<String> {
    let zeros = |first: usize| {
        bytes.iter().take(400).skip(first).step_by(2).filter(|&&byte| byte == 0).count() * 4
            > bytes.len().min(400)
    };
    let encoding = match (Encoding::for_bom(bytes), language.map(Language::code)) {
        (Some((encoding, _)), _) => encoding,
        _ if zeros(1) => UTF_16LE,
        _ if zeros(0) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        (_, Some("ru" | "uk" | "bg" | "sr")) => WINDOWS_1251,
        (_, Some("cs" | "sk" | "pl" | "hu" | "hr" | "sl" | "ro")) => WINDOWS_1250,
        (_, Some("el")) => WINDOWS_1253,
        (_, Some("tr")) => WINDOWS_1254,
        _ => WINDOWS_1252,
    };
    let text = encoding.decode(bytes).0;
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Error::input("not a text file"));
    }
    Ok(tidied(&text))
}

/// One kind of line end and of space, composed accents, and no invisible marks.
pub fn tidied(text: &str) -> String {
    let tidy = |c: char| match c {
        '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\n' | '\t' => Some(c),
        '\u{feff}'
        | '\u{ad}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fe0e}'
        | '\u{fe0f}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => (!c.is_control()).then_some(c),
    };
    text.replace("\r\n", "\n").nfc().filter_map(tidy).collect()
}
