//! `scoresheet convert` and `scoresheet languages`.

use std::path::Path;

use super::Outcome;
use super::args::Convert;
use super::output::{self, Messages};
use crate::error::{Error, InFile};
use crate::limits;
use crate::native::{files, precious};
use crate::notation::{self, Language, ROLES};

pub fn run(arguments: &Convert, messages: Messages) -> Outcome {
    arguments.output.as_deref().map_or(Ok(()), precious::protect)?;
    let file = arguments.file.as_deref().filter(|file| *file != Path::new("-"));
    let name = file.unwrap_or(Path::new("standard input"));
    let bytes = match file {
        Some(file) => files::read(file, limits::TEXT_BYTES),
        None => files::read_stream(std::io::stdin(), limits::TEXT_BYTES),
    };
    let from = arguments.from.as_ref().or(arguments.pieces.as_ref());
    let is_legacy = bytes.as_ref().is_ok_and(|bytes| str::from_utf8(bytes).is_err() && !bytes.contains(&0));
    let text = bytes.and_then(|bytes| notation::text_of_games(&bytes, from)).in_file(name)?;
    let target = arguments.target.notation();
    let (mut written, mut all_read) = (String::new(), true);
    for (game, errors) in notation::games(&text, from, arguments.notation) {
        all_read &= errors.is_empty();
        errors.into_iter().for_each(|error| messages.error(error.in_file(name)));
        if let Some(game) = game {
            game.warnings
                .iter()
                .for_each(|warning| messages.warning(format!("{}: {warning}", name.display())));
            written += &target.as_ref().map_or_else(|| game.pgn(), |notation| game.written(notation));
        }
    }
    if !all_read && arguments.notation.is_some() {
        messages.note("--notation says how the text is written; --to-notation chooses what is printed.");
    }
    if !all_read && is_legacy && from.is_none() {
        messages
            .note("The text is not Unicode. If its letters came out wrong, name its language with --from.");
    }
    match arguments.output.as_deref() {
        _ if written.is_empty() && all_read => return Err(Error::at(name, "no game was found in the text")),
        _ if written.is_empty() => {}
        Some(output) if !all_read && output.is_file() => {
            return Err(Error::at(output, "left as it was, because some games failed"));
        }
        output => output::write(output, written.as_bytes())?,
    }
    Ok(all_read)
}

pub fn table() -> String {
    let row = |code: &str, name: &str, pieces: [String; 6]| {
        format!("{code:<5}{name:<15}{}", pieces.map(|symbols| format!("{symbols:<9}")).concat())
            .trim_end()
            .to_owned()
            + "\n"
    };
    let heading =
        row("code", "language", ["king", "queen", "rook", "bishop", "knight", "pawn"].map(str::to_owned));
    let rows = Language::all().iter().map(|language| {
        row(language.code(), language.name(), ROLES.map(|role| language.symbols(role).join("/")))
    });
    heading + &rows.collect::<String>()
}
