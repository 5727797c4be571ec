//! Text as people save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use rayon::prelude::*;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Language;
use crate::chess::tags::turns_text;
use crate::error::{Error, Result};

/// The detector is slow, and is given only so many of the lines that are more than ASCII.
const TELLING_LINES: usize = 20_000;

/// Tidied text. Moves alone are too little to detect a code page by, so a language names its own.
pub fn decoded(bytes: &[u8], language: Option<&Language>) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let telling = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    detector.feed(&Vec::from_iter(telling.take(TELLING_LINES)).concat(), true);
    // The detector knows no UTF-16, which shows by a zero in every other byte.
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let encoding = match detector.guess(None, Utf8Detection::Allow) {
        _ if 4 * zeros(1) > bytes.len() => UTF_16LE,
        _ if 4 * zeros(0) > bytes.len() => UTF_16BE,
        found => language.and_then(Language::code_page).filter(|_| found != UTF_8).unwrap_or(found),
    };
    let (text, encoding, has_errors) = encoding.decode(bytes);
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Error::input("not a text file"));
    }
    if has_errors && encoding == UTF_8 {
        let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        return Err(Error::input(format!("it begins in UTF-8, but line {line} is in another encoding")));
    }
    Ok(text.par_split_inclusive('\n').map(tidied).collect())
}

/// One kind of line end and of space, composed accents, and no invisible marks.
pub fn tidied(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')) {
        return text.into();
    }
    let tidy = |c: char| match c {
        // Most letters are let through first, for speed.
        '\n' | '\t' | ' '..='~' | 'À'..='ӿ' => Some(c),
        '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{fe0e}' | '\u{fe0f}' => None,
        _ if turns_text(c) => None,
        _ if c.is_whitespace() => Some(' '),
        _ => (!c.is_control()).then_some(c),
    };
    let (text, mut tidied) = (text.replace("\r\n", "\n"), String::with_capacity(text.len()));
    match is_nfc(&text) {
        true => tidied.extend(text.chars().filter_map(tidy)),
        false => tidied.extend(text.nfc().filter_map(tidy)),
    }
    tidied.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_page_is_found_however_late_its_letters_come() {
        let text = "Smith, John\n".repeat(2 * TELLING_LINES) + "Рубинштейн, Акиба\nЧигорин, Михаил\n";
        let found = decoded(&encoding_rs::WINDOWS_1251.encode(&text).0, None).unwrap();
        assert!(found == text, "{:?}", found.lines().last());
    }

    #[test]
    fn a_file_that_changes_its_encoding_late_loses_no_letters_unnoticed() {
        let bytes = ["Müller, Anna\n".repeat(TELLING_LINES).as_bytes(), b"B\xf6hm, Hans\n"].concat();
        let message = decoded(&bytes, None).unwrap_err().to_string();
        assert!(message.contains("line 20001 is in another encoding"), "{message}");
    }
}
