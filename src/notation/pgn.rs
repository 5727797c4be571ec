//! Writes a game in PGN's export format, in English or with another language's letters.

use std::fmt::Write;

use shakmaty::san::SanPlus;

use super::signs::COMMENTS;
use super::{Language, Notation};
use crate::chess::tags::turns_text;
use crate::chess::{Ply, Side, Tags};

/// Bytes in a line of moves.
const LINE: usize = 79;

pub fn nag_of(sign: &str) -> Option<u8> {
    COMMENTS.iter().zip(1..).find(|(known, _)| **known == sign).map(|(_, nag)| nag)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Move(Ply, SanPlus),
    Nag(u8),
    Comment(String),
    /// The start and the end of a variation.
    Open,
    Close,
}

/// The result is the tag of that name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pgn {
    pub tags: Tags,
    pub items: Vec<Item>,
}

impl Pgn {
    /// PGN, or with a language, that language's letters and the signs that people write.
    pub fn write(&self, language: Option<&Language>) -> String {
        let mut text = String::new();
        for (name, value) in self.tags.in_export_order() {
            let _ = writeln!(text, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""));
        }
        text.push('\n');
        let mut line = 0;
        for word in self.words(language) {
            if line > 0 {
                // A line that starts with % is skipped by PGN readers, and one with [ is taken for a tag.
                let breaks = line + 1 + word.len() > LINE;
                text.push_str(if !breaks {
                    " "
                } else if word.starts_with(['%', '[']) {
                    "\n "
                } else {
                    "\n"
                });
                line = if breaks { usize::from(text.ends_with(' ')) } else { line + 1 };
            }
            text.push_str(&word);
            line += word.len();
        }
        text + "\n\n"
    }

    fn words(&self, language: Option<&Language>) -> Vec<String> {
        let mut words: Vec<String> = Vec::new();
        let mut before: Option<&Item> = None;
        let mut flowing = false;
        for item in &self.items {
            match item {
                Item::Move(ply, san) => {
                    let san = language
                        .map_or_else(|| san.to_string(), |language| Notation::of(language).write(san));
                    words.extend((ply.side() == Side::White || !flowing).then(|| ply.dotted()));
                    words.push(san);
                }
                Item::Nag(nag) => {
                    match (
                        language,
                        COMMENTS.get(usize::from(*nag).wrapping_sub(1)),
                        before,
                        words.last_mut(),
                    ) {
                        (Some(_), Some(sign), Some(Item::Move(..)), Some(san)) => san.push_str(sign),
                        _ => words.push(format!("${nag}")),
                    }
                }
                Item::Comment(comment) => {
                    let safe = comment.replace('}', ")").replace('{', "(").replace(char::is_control, " ");
                    let safe = safe.replace(turns_text, "");
                    let braced = format!("{{{}}}", safe.trim());
                    words.extend(braced.split_whitespace().map(str::to_owned));
                }
                Item::Open => words.push("(".to_owned()),
                Item::Close => words.push(")".to_owned()),
            }
            flowing = matches!(item, Item::Move(..)) || (flowing && matches!(item, Item::Nag(_)));
            before = Some(item);
        }
        words.push(self.tags.get("Result").unwrap_or("*").to_owned());
        words
    }
}
