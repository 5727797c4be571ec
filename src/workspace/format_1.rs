//! Reads a game of format 1. That format's other files need no change.

use serde_json::{Value, json};

use crate::decode::Reading;
use crate::game::{Checked, Game};

fn with_kinds(texts: Value) -> Option<Value> {
    Some(texts.as_array()?.iter().map(|text| json!({"kind": "unknown", "text": text})).collect())
}

/// None if it is no such game.
pub fn game(bytes: &[u8]) -> Option<Game> {
    let mut game: serde_json::Map<String, Value> = serde_json::from_slice(bytes).ok()?;
    let warnings = with_kinds(std::mem::replace(game.get_mut("reading")?.get_mut("warnings")?, json!([])))?;
    let assigned = game.get_mut("found")?.get_mut("warnings")?;
    *assigned = with_kinds(assigned.take())?;
    game.extend([("warnings".to_owned(), warnings), ("scans".to_owned(), json!(""))]);

    // Format 1 only marked a state as checked. Its moves are known if it reads as the present one does.
    let reading: Reading = serde_json::from_value(game.get("reading")?.clone()).ok()?;
    let read_from =
        |state: &Value| ["sheets", "corrections", "language"].map(|field| state.get(field).cloned());
    let (checked, present) = (json!(Checked::of(&reading)), read_from(game.get("state")?));
    for (_, states) in game.iter_mut().filter(|(name, _)| ["state", "undo", "redo"].contains(&name.as_str()))
    {
        let states = match states {
            Value::Array(states) => states.as_mut_slice(),
            state => std::slice::from_mut(state),
        };
        for state in states {
            let is_checked = state.get("checked")?.as_bool()? && read_from(state) == present;
            *state.get_mut("checked")? = if is_checked { checked.clone() } else { Value::Null };
        }
    }
    serde_json::from_value(game.into()).ok()
}
