//! Writes a game in PGN's export format, in English or with another language's letters.

use std::fmt::Write;

use shakmaty::Position;
use shakmaty::san::SanPlus;

use super::Notation;
use super::forms::Style;
use super::signs::COMMENTS;
use crate::chess::tags::turns_text;
use crate::chess::{Ply, Side, Start, Tags};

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
    /// PGN, or with a notation, its letters and the signs that people write.
    pub fn write(&self, notation: Option<&Notation>) -> String {
        let mut text = String::new();
        for (name, value) in self.tags.in_export_order() {
            let _ = writeln!(text, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""));
        }
        text.push('\n');
        let mut line = 0;
        for word in self.words(notation) {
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

    /// Each move in a style that needs its position. A null move has none.
    fn written(&self, notation: &Notation) -> Vec<Option<String>> {
        let start = Start::of_tags(&self.tags).ok().flatten().unwrap_or_default().position().clone();
        // The positions before and after the last move, here and in each line that a variation has left.
        let (mut line, mut outer, mut texts) = ([start.clone(), start], Vec::new(), Vec::new());
        for item in &self.items {
            match item {
                Item::Move(_, san) => {
                    let (before, played) = (line[1].clone(), san.san.to_move(&line[1]).ok());
                    texts.push(played.map(|played| notation.write_at(played, &before)));
                    let after = played
                        .map_or_else(|| before.clone().swap_turn().ok(), |it| before.clone().play(it).ok());
                    line = [before.clone(), after.unwrap_or(before)];
                }
                Item::Open => {
                    outer.push(line.clone());
                    line[1] = line[0].clone();
                }
                Item::Close => line = outer.pop().unwrap_or(line),
                _ => {}
            }
        }
        texts
    }

    fn words(&self, notation: Option<&Notation>) -> Vec<String> {
        let mut words: Vec<String> = Vec::new();
        let mut before: Option<&Item> = None;
        let mut flowing = false;
        let mut written =
            notation.filter(|it| it.style != Style::Short).into_iter().flat_map(|it| self.written(it));
        for item in &self.items {
            match item {
                Item::Move(ply, san) => {
                    let san = match (notation, written.next().flatten()) {
                        (_, Some(text)) => text,
                        (Some(notation), None) => notation.write(san),
                        (None, None) => san.to_string(),
                    };
                    words.extend((ply.side() == Side::White || !flowing).then(|| ply.dotted()));
                    words.push(san);
                }
                Item::Nag(nag) => {
                    match (
                        notation,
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
