//! What a sheet says outside its grid, and the lists that this is matched against.

mod names;
pub mod pairings;

pub use names::{Names, RareNames};

use crate::chess::{Outcome, Tags, date};
use crate::evidence::PageScan;
use crate::notation::plain::result_in;

/// How likely a word's reading must be for it to count as a result, and as a date.
const SURE_RESULT: f32 = 0.7;
const SURE_DATE: f32 = 0.9;

#[derive(Clone, Default)]
pub struct Header {
    pub tags: Tags,
    /// Each result that is written. They may differ.
    pub results: Vec<Outcome>,
    pub names: Names,
}

impl Header {
    pub fn read(page: &PageScan) -> Self {
        let words = || page.header.iter().map(|word| &word.evidence);
        let date =
            words().filter(|word| word.sureness() > SURE_DATE).find_map(|word| date::whole(&word.text()));
        Self {
            tags: Tags::try_from(Vec::from_iter(date.map(|date| ("Date".to_owned(), date))))
                .unwrap_or_default(),
            results: words().filter_map(|word| result_in(word, SURE_RESULT)).collect(),
            names: Names::read(words()),
        }
    }
}
