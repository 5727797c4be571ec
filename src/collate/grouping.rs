//! How a user says which pages make one game.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;

/// Which pages make one game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    #[default]
    Auto,
    File,
    Folder,
    Pages(usize),
}

impl FromStr for Grouping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let most = 2 * limits::SHEET_PAGES;
        match (text.to_lowercase().as_str(), text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            ("file", _) => Ok(Self::File),
            ("folder", _) => Ok(Self::Folder),
            (_, Ok(pages)) if (1..=most).contains(&pages) => Ok(Self::Pages(pages)),
            _ => Err(Error::input(format!("use auto, file, folder or a number of pages from 1 to {most}"))),
        }
    }
}
