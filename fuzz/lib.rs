//! What must hold for any bytes that are given to one of our parsers.
//!
//! The program's modules are compiled in directly: they are private, and this way the image
//! decoders and the networks need not be instrumented.

#![allow(dead_code, unused_imports)]

#[path = "../src"]
mod program {
    pub mod correct;
    pub mod decode;
    pub mod error;
    pub mod evidence;
    pub mod files;
    pub mod game;
    pub mod geometry;
    pub mod levers;
    pub mod limits;
    pub mod notation;
    pub mod pairings;
    pub mod reading;
    pub mod record;
    pub mod workspace;
}

use program::game::tags::Tags;
use program::*;

/// No picture is ever opened here.
mod page {
    use crate::error::{Error, Result};

    pub enum Page {}
    pub type Document = Page;

    impl Page {
        pub fn from_bytes(_: Vec<u8>) -> Result<Self> {
            Err(Error::new("no pictures"))
        }

        pub fn page(&self, _: usize) -> Result<Self> {
            match *self {}
        }

        pub fn jpeg(&self, _: f32) -> Result<Vec<u8>> {
            match *self {}
        }

        pub fn is_blank(&self) -> bool {
            match *self {}
        }
    }
}

/// What is converted is PGN that converts to itself.
pub fn notation(bytes: &[u8]) {
    let Ok(text) = notation::encoding::decoded(bytes, None) else { return };
    let language = ["en", "ru", "he", "la"][bytes.len() % 4].parse().unwrap();
    for game in notation::convert(&text, Some(&language)).into_iter().flatten() {
        let again = notation::convert(&game.pgn(), Some(notation::Language::english()));
        assert!(matches!(again[..], [Ok(_)]), "{}{again:?}", game.pgn());
    }
}

/// Whatever its value, a tag is one line.
pub fn tags(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = pairings::TagsByFile::parse(&text);
    let (name, value) = text.split_once('=').unwrap_or(("Date", &text));
    if let Ok(tags) = Tags::try_from(vec![(name.to_owned(), value.to_owned())]) {
        assert!(game::Game { tags, items: Vec::new() }.write(None).lines().count() <= 11);
    }
}

pub fn pairings(bytes: &[u8]) {
    if let Ok(rows) = notation::encoding::decoded(bytes, None).and_then(|text| pairings::parse(&text)) {
        let header = rows[0].iter().map(|(_, value)| pairings::Header::typed(value)).collect();
        assert!(pairings::matching::assign(&[header], &rows)[0].row.is_none_or(|row| row < rows.len()));
    }
}

pub fn fix(bytes: &[u8]) {
    if let Ok(fix) = String::from_utf8_lossy(bytes).parse::<game::Fix>() {
        assert_eq!(fix.to_string().parse(), Ok(fix));
    }
}

/// Any file of a workspace that parses can be used.
pub fn workspace(bytes: &[u8]) {
    if let Ok(game) = serde_json::from_slice::<workspace::Game>(bytes) {
        let _ = (game.tagged().pgn(), game.warnings(), game.reading.positions().count());
    }
    if let Ok(inputs) = serde_json::from_slice::<Vec<workspace::Input>>(bytes) {
        inputs.iter().for_each(|input| drop((input.name(), input.page_ids().count())));
    }
    if let Ok(page) = serde_json::from_slice::<workspace::StoredPage>(bytes) {
        let english = Some(notation::Language::english().clone());
        let reading = correct::Corrections::default().decode(&[vec![&page.record]], &[english], false);
        assert!(reading.is_ok_and(|reading| reading.positions().count() == reading.moves.len() + 1));
    }
}
