//! `scoresheet review`.

use std::ffi::OsString;
use std::path::Path;

use clap::Subcommand;

use super::Outcome;
use super::args::{Command, Review};
use super::batch::{follow, read_pairings, read_players, with_progress};
use super::output::{self, Messages};
use crate::error::InFile;
use crate::native::batch::{self, Options};
use crate::native::{Folder, archive};
use crate::server;

const DEFAULT_FOLDER: &str = "scoresheet-games";

/// Files with no command, as when they are dragged onto the program, are reviewed. The current folder may then be
/// any, so the workspace is made beside them.
pub fn by_default(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_command =
        |word: &OsString| word.to_str().is_some_and(|word| word == "help" || Command::has_subcommand(word));
    let Some(first) =
        words.get(1).filter(|word| !is_command(word)).map(Path::new).filter(|path| path.exists())
    else {
        return words;
    };
    let has_only_paths = words[1..].iter().all(|word| Path::new(word).exists());
    if has_only_paths && !Folder::is_at(first) && !archive::is_archive(first) {
        words.extend(["-o".into(), first.with_file_name(DEFAULT_FOLDER).into()]);
    }
    words.insert(1, "review".into());
    words
}

pub fn run(arguments: Review, messages: Messages) -> Outcome {
    let (mut inputs, mut folder) = (arguments.paths, arguments.output);
    let saved = inputs.extract_if(.., |path| archive::is_archive(path)).map(|path| archive::unpacked(&path));
    let mut saved = saved.collect::<Result<Vec<_>, _>>()?;
    if let Some(place) = inputs.iter().position(|path| Folder::is_at(path)).filter(|_| folder.is_none()) {
        folder = Some(inputs.remove(place));
    }
    inputs.iter().try_for_each(|input| input.metadata().map(drop).in_file(input))?;
    let folder = folder.or_else(|| saved.pop()).unwrap_or_else(|| DEFAULT_FOLDER.into());
    let mut options = Options {
        inputs,
        language: arguments.letters.language(),
        notation: arguments.letters.notation,
        ..Options::default()
    };
    options.pairings = read_pairings(arguments.pairings.as_deref(), &options.tags)?;
    (options.players, options.no_names) =
        (read_players(&arguments.names)?.map(Into::into), arguments.names.are_off());
    let (store, workspace) = Folder::open(&folder)?;
    if !saved.is_empty() {
        let sources = saved.iter().map(|folder| Folder::inspect(folder)).collect::<Result<Vec<_>, _>>()?;
        with_progress(None, messages, |tell| {
            batch::merge(&(store.clone(), workspace.clone()), &sources, tell)
        })?;
    }
    if !options.inputs.is_empty()
        || options.pairings.is_some()
        || options.players.is_some()
        || options.no_names.is_some()
    {
        with_progress(None, messages, |tell| batch::run(&store, &workspace, &options, tell))?;
    }
    options.inputs.retain(|input| input.is_dir());
    if !options.inputs.is_empty() || options.pairings.is_some() {
        let both = (store.clone(), workspace.clone());
        std::thread::spawn(move || follow(&both, options, (arguments.pairings, None), messages));
    }
    server::serve(store, workspace, arguments.port, |address| {
        output::write(None, format!("{address}\n").as_bytes())?;
        messages.note(format!("Every change is saved in {}. Press Ctrl-C to stop.", folder.display()));
        if !arguments.no_open && open::that_detached(address).is_err() {
            messages.note("No browser could be started; open the address yourself.");
        }
        Ok(())
    })?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_with_no_command_are_reviewed() {
        let meant = |line: &str| by_default(line.split(' ').map(Into::into).collect()).join(" ".as_ref());
        let beside = Path::new("samples/x").with_file_name(DEFAULT_FOLDER);
        assert_eq!(
            meant("s samples/latin.jpg"),
            *format!("s review samples/latin.jpg -o {}", beside.display())
        );
        assert_eq!(meant("s samples/latin.jpg --no-open"), "s review samples/latin.jpg --no-open");
        for line in ["s read samples/latin.jpg", "s raed samples/latin.jpg", "s --help", "s"] {
            assert_eq!(meant(line), line);
        }
    }
}
