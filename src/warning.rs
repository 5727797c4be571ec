//! Something that a person should know, though the work went on.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    /// The picture, or where the cells lie in it.
    Layout,
    Language,
    /// The writing makes no game at all.
    NoGame,
    /// Some of the writing is not in the game.
    Unread,
    Result,
    /// Which pages belong together.
    Collation,
    Pairing,
    /// A correction has done, or can no longer do, something that was not asked for.
    Correction,
    /// The workspace, or an option that it was given.
    Workspace,
    /// Stored before warnings had kinds.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub kind: WarningKind,
    /// A sentence for the user.
    pub text: String,
}

impl WarningKind {
    pub fn says(self, text: impl Into<String>) -> Warning {
        Warning { kind: self, text: text.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
