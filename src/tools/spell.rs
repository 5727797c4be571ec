//! Spells moves for the drawing and the labelling of training cells, so that those have no rules of their own.

use serde::Deserialize;
use serde_json::json;
use shakmaty::san::{San, SanPlus};
use shakmaty::{Color, Move, Role, Square};

use crate::error::{Error, Result};
use crate::notation::Notation;
use crate::notation::forms::{BARE_PROMOTION, Style};
use crate::notation::signs::{self, Signs};

/// A move with no board. Where it came from and what it took are needed only by some forms.
#[derive(Deserialize)]
struct Question {
    san: String,
    from: String,
    victim: char,
    style: Style,
    signs: Signs,
    language: String,
}

fn spellings(line: &str) -> Result<Vec<(String, f32)>> {
    let Question { san, from, victim, style, signs, language } =
        serde_json::from_str(line).map_err(Error::input)?;
    let (san, from) =
        (san.parse::<SanPlus>().map_err(Error::input)?, from.parse::<Square>().map_err(Error::input)?);
    let played = match san.san {
        San::Normal { role, capture, to, promotion, .. } => Some(Move::Normal {
            role,
            from,
            capture: Role::from_char(victim).filter(|_| capture),
            to,
            promotion,
        }),
        _ => None,
    };
    Ok(Notation { language: language.parse()?, style, signs }
        .spellings(&san, played.map(|played| (played, Color::White))))
}

/// Prints the lists of signs, and then answers each line of JSON with the move's weighted spellings.
pub fn serve() -> Result<()> {
    let choices = json!({
        "capture": signs::CAPTURE, "dash": signs::DASH, "check": signs::CHECK, "mate": signs::MATE,
        "promotion": signs::PROMOTION, "castling": signs::CASTLING,
    });
    let comments = [&signs::COMMENTS[..], &[signs::DRAW_OFFER]].concat();
    println!("{}", json!({"signs": choices, "comments": comments, "bare_promotion": BARE_PROMOTION[0]}));
    for line in std::io::stdin().lines() {
        println!("{}", json!(spellings(&line.map_err(Error::io)?)?));
    }
    Ok(())
}
