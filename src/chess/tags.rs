//! A game's tags.

use serde::{Deserialize, Serialize};

use super::{Outcome, date};
use crate::error::{Error, Result};

/// The Seven Tag Roster, with what stands for an unknown value.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// Other tags whose usual spelling is restored, whatever the letter case given.
const KNOWN: [&str; 18] = [
    "Variant",
    "WhiteTitle",
    "BlackTitle",
    "WhiteFideId",
    "BlackFideId",
    "EventDate",
    "Board",
    "WhiteElo",
    "BlackElo",
    "WhiteTeam",
    "BlackTeam",
    "ECO",
    "FEN",
    "SetUp",
    "TimeControl",
    "Section",
    "Opening",
    "Table",
];
/// The PGN standard's limit on a name or a value.
const LONGEST: usize = 255;

/// Names are valid in PGN and unique; values are one line each.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(String, String)>")]
pub struct Tags(Vec<(String, String)>);

pub fn usual_name(name: &str) -> Option<&'static str> {
    ROSTER.iter().map(|(name, _)| *name).chain(KNOWN).find(|usual| usual.eq_ignore_ascii_case(name))
}

/// Whether a character sets the direction of the text after it, and so can make a line show what it does not say.
pub fn turns_text(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A rating in figures alone. Zero, and a word such as `unrated`, are none.
fn rating(text: &str) -> Result<String> {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    let figures = whole.replace([' ', '.', ',', '\'', '’'], "");
    match figures.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u16>() {
        _ if ["-", "?"].contains(&text) => Ok(text.to_owned()),
        _ if !text.contains(|c| matches!(c, '1'..='9')) => Ok(String::new()),
        Ok(rating @ ..4000) => Ok(rating.to_string()),
        _ => Err(Error::input(format!("{text:?} is not a rating"))),
    }
}

impl Tags {
    /// All their tags. Where two have one name, the later counts.
    pub fn layered<'a>(layers: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        layers.into_iter().for_each(|layer| all.overlay(layer));
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The value, unless it only says that it is unknown.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| value.contains(|c| !"?.*".contains(c)))
    }

    /// Takes a value as people write it. One that PGN has a form for gets that form, or is refused.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut given = Self::default();
        given.keep(name, value)?;
        given.iter().try_for_each(|(name, value)| match name {
            _ if value.is_empty() => self.keep(name, value),
            _ if date::is_tag(name) => self.keep(name, &date::parse(value, None)?),
            "WhiteElo" | "BlackElo" => self.keep(name, &rating(value)?),
            _ => self.keep(name, value),
        })
    }

    /// Takes a value that was stored, and so may be a date or a rating in any form.
    pub fn keep(&mut self, name: &str, value: &str) -> Result<()> {
        let name = name.trim();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || name.len() > LONGEST {
            return Err(Error::input(format!("{name:?} cannot name a tag: use letters, digits and _")));
        }
        let name = usual_name(name).unwrap_or(name);
        let words =
            value.split(|c: char| c.is_control() || c.is_whitespace()).filter(|word| !word.is_empty());
        let mut value = words.collect::<Vec<_>>().join(" ").replace(turns_text, "").trim().to_owned();
        if value.chars().count() > LONGEST {
            return Err(Error::input(format!(
                "the tag {name} is longer than the limit of {LONGEST} characters"
            )));
        } else if name == "Result" {
            let unknown = || Error::input(format!("{value:?} is not a result: use 1-0, 0-1, 1/2-1/2 or *"));
            value = if matches!(&*value, "" | "?") {
                "*"
            } else {
                Outcome::parse(&value).ok_or_else(unknown)?.as_str()
            }
            .to_owned();
        }
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some(tag) => tag.1 = value,
            None => self.0.push((name.to_owned(), value)),
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(own, _)| own != name);
    }

    /// Sets every tag of `other`.
    pub fn overlay(&mut self, other: &Self) {
        self.0.retain(|(name, _)| other.get(name).is_none());
        self.0.extend(other.0.iter().cloned());
    }

    pub fn without_unknown(&self) -> Self {
        Self(self.0.iter().filter(|(name, _)| self.known(name).is_some()).cloned().collect())
    }

    /// The roster, filled up, and then the rest by name.
    pub fn in_export_order(&self) -> Vec<(&str, &str)> {
        let roster =
            ROSTER.map(|(name, unknown)| (name, self.get(name).filter(|v| !v.is_empty()).unwrap_or(unknown)));
        let mut others: Vec<_> = self
            .iter()
            .filter(|(name, value)| !value.is_empty() && ROSTER.iter().all(|r| r.0 != *name))
            .collect();
        others.sort_unstable();
        roster.into_iter().chain(others).collect()
    }
}

impl TryFrom<Vec<(String, String)>> for Tags {
    type Error = Error;

    fn try_from(pairs: Vec<(String, String)>) -> Result<Self> {
        let mut tags = Self::default();
        pairs.iter().try_for_each(|(name, value)| tags.keep(name, value))?;
        Ok(tags)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_values_are_checked() {
        let mut tags = Tags::default();
        tags.set("white", "A\n[B]\tC").unwrap();
        tags.set("RESULT", "½ : ½").unwrap();
        assert_eq!((tags.get("White"), tags.get("Result")), (Some("A [B] C"), Some("1/2-1/2")));
        assert!(tags.set("A \"b", "c").is_err() && tags.set("Result", "2-0").is_err());
        tags.set("Black", "a\u{202e}b").unwrap();
        assert_eq!(tags.get("Black"), Some("ab"));
    }

    #[test]
    fn a_rating_is_a_number_or_none() {
        let rated = |text| {
            let mut tags = Tags::default();
            tags.set("WhiteElo", text).ok().map(|()| tags.get("WhiteElo").unwrap().to_owned())
        };
        for text in ["2500", "2 500", "2\u{202f}500", "2,500", "2.500", "2500.0", "2'500", "2500 F"] {
            assert_eq!(rated(text).as_deref(), Some("2500"), "{text}");
        }
        assert_eq!(
            [rated("0"), rated("unr."), rated("1500/12")],
            [Some(String::new()), Some(String::new()), None]
        );
    }

    #[test]
    fn a_stored_date_opens_whatever_it_says() {
        let tags: Tags = serde_json::from_str(r#"[["Date", "31.02.2024"]]"#).unwrap();
        assert_eq!(tags.get("Date"), Some("31.02.2024"));
    }
}
