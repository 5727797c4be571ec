//! How a game ended.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    WhiteWins,
    BlackWins,
    Draw,
    Unknown,
}

fn folded(text: &str) -> String {
    let text: String = text.to_lowercase().split_whitespace().collect();
    let text = text.replace([':', '–', '—', '‑', '−'], "-").replace("1/2", "½").replace(',', ".");
    text.replace("0.5", "½").replace(".5", "½")
}

impl Outcome {
    /// As PGN writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }

    /// From any usual spelling.
    pub fn parse(text: &str) -> Option<Self> {
        match folded(text).as_str() {
            "1-0" | "1-o" | "+-" | "+--" | "+/-" => Some(Self::WhiteWins),
            "0-1" | "o-1" | "-+" | "--+" | "-/+" => Some(Self::BlackWins),
            "½-½" | "½" | "½½" | "=-=" | "draw" | "remis" | "remise" | "tablas" | "nulle" | "patta"
            | "ничья" => Some(Self::Draw),
            "*" => Some(Self::Unknown),
            _ => None,
        }
    }

    /// Whether it is a score that arbiters give and PGN cannot hold, such as the double forfeit.
    pub fn is_irregular(text: &str) -> bool {
        ["0-0", "½-0", "0-½", "1-1", "1-½", "½-1", "-/-", "---"].contains(&folded(text).as_str())
    }

    /// What a mate or a stalemate means.
    pub fn on_board(position: &Chess) -> Option<Self> {
        if position.is_checkmate() {
            Some(position.turn().fold_wb(Self::BlackWins, Self::WhiteWins))
        } else {
            position.is_stalemate().then_some(Self::Draw)
        }
    }
}
