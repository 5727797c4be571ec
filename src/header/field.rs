//! A tag as a sheet states it.

use serde::{Deserialize, Serialize};

use crate::geometry::Quad;

/// A field that is less likely than this is doubtful, and one below `GUESS` is not given.
pub const SURE: f32 = 0.92;
pub const GUESS: f32 = 0.3;
/// The order in which fields are listed.
const TAGS: [&str; 11] = [
    "White",
    "Black",
    "Result",
    "Date",
    "Round",
    "Board",
    "Event",
    "Site",
    "WhiteElo",
    "BlackElo",
    "TimeControl",
];

/// A tag that was read from a sheet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// The tag's name in PGN, such as `White`, `Date` or `Result`.
    pub tag: String,
    /// As PGN has it. It is `?` for a name that is written, and cannot be read.
    pub value: String,
    /// The probability that it is right.
    pub confidence: f32,
    /// Whether a person should check it.
    pub doubtful: bool,
    /// 0 for the first sheet, 1 for the copy.
    pub sheet: usize,
    /// The page of that sheet, from 0.
    pub page: usize,
    /// Clockwise from the top left of its ink, in the page's pixels after its EXIF rotation.
    pub corners: [[f32; 2]; 4],
}

impl Field {
    pub(crate) fn new(tag: &str, (value, confidence): (String, f32), corners: Quad) -> Self {
        let corners = corners.rounded().0.map(Into::into);
        Self { tag: tag.to_owned(), value, confidence: 0.0, doubtful: true, sheet: 0, page: 0, corners }
            .believed(confidence)
    }

    pub(crate) fn believed(self, confidence: f32) -> Self {
        let confidence = (confidence.clamp(0.0, 1.0) * 1000.0).round() / 1000.0;
        Self { confidence, doubtful: confidence < SURE, ..self }
    }

    pub(crate) fn on(self, sheet: usize, page: usize) -> Self {
        Self { sheet, page, ..self }
    }

    /// Whether it is of a kind in which a letter more or less is no contradiction.
    fn is_in_words(&self) -> bool {
        ["White", "Black", "Event", "Site", "TimeControl"].contains(&self.tag.as_str())
    }
}

/// One field for each tag, of all that the pages state. Those that agree add up, and those that differ cast doubt.
pub fn merged(stated: &[Field]) -> Vec<Field> {
    let one = |tag: &str| {
        let own = Vec::from_iter(stated.iter().filter(|field| field.tag == tag));
        let agree = |a: &Field, b: &Field| a.value.to_lowercase() == b.value.to_lowercase();
        let wrong = |field: &Field| {
            own.iter().filter(|it| agree(it, field)).map(|it| 1.0 - it.confidence).product::<f32>()
        };
        let best = own
            .iter()
            .min_by(|a, b| wrong(a).total_cmp(&wrong(b)).then(b.confidence.total_cmp(&a.confidence)))?;
        let rival = own.iter().filter(|it| !agree(it, best)).map(|it| it.confidence).fold(0.0, f32::max);
        let against = if best.is_in_words() { rival.powi(4) } else { rival.powi(2) };
        Some((*best).clone().believed((1.0 - wrong(best)) * (1.0 - against / 2.0)))
    };
    TAGS.into_iter().filter_map(one).collect()
}
