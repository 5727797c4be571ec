//! `scoresheet review`.

use super::Outcome;
use super::args::Review;
use super::batch::{follow, read_pairings, read_players, with_progress};
use super::output::{self, Messages};
use crate::error::InFile;
use crate::native::Folder;
use crate::native::batch::{self, Options};
use crate::server;

const DEFAULT_FOLDER: &str = "scoresheet-games";

pub fn run(arguments: Review, messages: Messages) -> Outcome {
    let (mut inputs, mut folder) = (arguments.paths, arguments.output);
    if let Some(place) = inputs.iter().position(|path| Folder::is_at(path)).filter(|_| folder.is_none()) {
        folder = Some(inputs.remove(place));
    }
    inputs.iter().try_for_each(|input| input.metadata().map(drop).in_file(input))?;
    let folder = folder.unwrap_or_else(|| DEFAULT_FOLDER.into());
    let mut options = Options { inputs, language: arguments.letters.language(), ..Options::default() };
    options.pairings = read_pairings(arguments.pairings.as_deref(), &options.tags)?;
    (options.players, options.no_names) =
        (read_players(&arguments.names)?.map(Into::into), arguments.names.are_off());
    let (store, workspace) = Folder::open(&folder)?;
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
