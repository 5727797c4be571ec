//! `scoresheet read`.

use super::args::{Format, Read};
use super::output::{self, Messages, percent};
use super::{Outcome, batch, dialogue};
use crate::chess::Start;
use crate::decode::{Move, Reading};
use crate::error::Error;
use crate::native::{Sheet, explain, precious};

pub fn run(arguments: Read, messages: Messages) -> Outcome {
    arguments.output.as_deref().map_or(Ok(()), precious::protect)?;
    let mut sheet =
        arguments.fix.iter().cloned().fold(Sheet::new(&arguments.pages).copy(&arguments.copy), Sheet::fix);
    if let Some(language) = arguments.letters.language() {
        sheet = sheet.language(language);
    }
    let (players, draft) =
        rayon::join(|| batch::read_players(&arguments.names), || sheet.scan(arguments.letters.notation));
    let (players, mut draft) = (players?, draft?);
    draft
        .assign(Start::of_tags(&arguments.tags.merged())?.unwrap_or_default(), arguments.letters.notation)?;
    let read = draft.read();
    if let Some(folder) = &arguments.explain {
        explain::write(folder, &draft.sheets, read.is_ok().then(|| draft.reading()).as_ref())?;
    }
    read?;
    players.inspect(|players| draft.name_from(players));
    draft.tag(arguments.tags.merged(), arguments.names.no_names);
    if arguments.interactive {
        dialogue::run(&mut draft)?;
    }
    let reading = draft.reading();
    let text = match arguments.format {
        Format::Json => serde_json::to_string(&reading).map_err(Error::bug)? + "\n",
        Format::Lichess => reading.on_lichess() + "\n",
        Format::Pgn => reading.written(arguments.target.notation().as_ref()),
    };
    output::write(arguments.output.as_deref(), text.as_bytes())?;
    list_doubts(&reading, messages);
    Ok(true)
}

fn list_doubts(reading: &Reading, messages: Messages) {
    reading.warnings.iter().for_each(|warning| messages.warning(warning));
    for (ply, played) in
        reading.moves.iter().enumerate().filter(|(_, played)| played.doubtful || played.note.is_some())
    {
        let Move { san, confidence, alternatives, note, .. } = played;
        let others: Vec<String> = alternatives
            .iter()
            .take(3)
            .map(|other| format!("{} {}", other.san, percent(other.confidence)))
            .collect();
        let others = if played.doubtful && !others.is_empty() {
            format!(", or {}", others.join(", "))
        } else {
            String::new()
        };
        let note = note.as_ref().map_or_else(String::new, |note| format!(" ({note})"));
        let label = if played.doubtful { "doubt" } else { "note" };
        messages.note(format!(
            "{label}: {}={san} {}{others}{note}",
            reading.start.ply(ply),
            percent(*confidence)
        ));
    }
    for field in reading.header.iter().filter(|field| field.doubtful) {
        messages.note(format!("doubt: {}={} {}", field.tag, field.value, percent(field.confidence)));
    }
    let languages: Vec<String> = reading.languages.iter().map(|codes| codes.join("/")).collect();
    let (moves, doubts) = (reading.moves.len().div_ceil(2), reading.doubts());
    let advice = if doubts > 0 { "; correct them with --fix, --tag or --interactive" } else { "" };
    messages.note(format!("{moves} moves, language {}, {doubts} in doubt{advice}", languages.join(" and ")));
}
