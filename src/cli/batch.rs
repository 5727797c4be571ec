//! `scoresheet batch`, `merge`, `publish` and `export`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::Outcome;
use super::args::{Batch, Export, Merge, NameOptions, Publish, RoundMoves};
use super::output::{self, Messages};
use super::progress::Progress;
use crate::chess::Tags;
use crate::error::{Error, InFile, Result};
use crate::header::pairings::{self, TagsByFile};
use crate::header::players::Players;
use crate::limits::{PLAYERS_BYTES, TEXT_BYTES};
use crate::native::batch::{self, Options, Watch};
use crate::native::{self, Folder, files};
use crate::workspace::{self, Board, Listener, Status, Totals, Workspace};

fn parsed<T>(file: Option<&Path>, limit: u64, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
    file.map(|file| parse(&files::read(file, limit)?).in_file(file)).transpose()
}

pub fn read_pairings(file: Option<&Path>, tags: &Tags) -> Result<Option<Vec<Tags>>> {
    parsed(file, TEXT_BYTES, |bytes| pairings::of_round(&pairings::parse(bytes)?, tags))
}

pub fn read_players(names: &NameOptions) -> Result<Option<Players>> {
    parsed(names.players.as_deref(), PLAYERS_BYTES, Players::parse)
}

/// Runs a batch whenever files have arrived or the pairings have changed. A run that fails stops nothing.
pub fn follow(
    (folder, workspace): &(Folder, Workspace),
    mut options: Options,
    (pairings, jobs): (Option<PathBuf>, Option<NonZero<usize>>),
    messages: Messages,
) -> ! {
    let mut watch = Watch::new(options.inputs.iter().chain(&pairings).cloned().collect());
    let mut given = options.pairings.take();
    loop {
        watch.wait();
        options.unfinished = watch.unfinished();
        // Only a change counts, so that pairings which were dropped on the review since are not undone.
        let rows =
            read_pairings(pairings.as_deref(), &options.tags).inspect_err(|error| messages.error(error));
        options.pairings = rows.ok().flatten().filter(|rows| given.as_ref() != Some(rows));
        match with_progress(jobs, messages, |tell| batch::run(folder, workspace, &options, tell)) {
            Ok(totals) => {
                given = options.pairings.take().or(given);
                tell_totals(&totals, folder.path(), false, messages);
            }
            Err(error) => messages.error(error),
        }
    }
}

pub fn run(arguments: Batch, messages: Messages) -> Outcome {
    let mut options = Options {
        language: arguments.letters.language(),
        notation: arguments.letters.notation,
        grouping: arguments.group,
        tags: arguments.tags.merged(),
        tags_by_file: parsed(arguments.table.as_deref(), TEXT_BYTES, TagsByFile::parse)?.unwrap_or_default(),
        pairings: read_pairings(arguments.pairings.as_deref(), &arguments.tags.merged())?,
        players: read_players(&arguments.names)?.map(Into::into),
        no_names: arguments.names.are_off(),
        only_checked: arguments.round_moves.map(|moves| moves == RoundMoves::Checked),
        shard: arguments.shard.unwrap_or_default(),
        inputs: arguments.inputs,
        rescan: arguments.rescan,
        ..Options::default()
    };
    if !options.inputs.iter().any(|input| input.exists()) {
        options.inputs.iter().try_for_each(|input| input.metadata().map(drop).in_file(input))?;
    }
    if options.inputs.is_empty() && options.pairings.is_none() && options.players.is_none() {
        Folder::inspect(&arguments.output)?;
    }
    let (folder, workspace) = Folder::open(&arguments.output)?;
    if arguments.watch {
        options.unfinished = Watch::new(options.inputs.clone()).unfinished();
    }
    let totals =
        with_progress(arguments.jobs, messages, |tell| batch::run(&folder, &workspace, &options, tell))?;
    if arguments.watch {
        messages.note("Files are read as they arrive. Press Ctrl-C to stop.");
        follow(&(folder, workspace), options, (arguments.pairings, arguments.jobs), messages);
    }
    if totals.pages + totals.failed + totals.boards.len() == 0 && arguments.shard.is_none() {
        return Err(Error::at(options.inputs.first().unwrap_or(&arguments.output), "holds no image or PDF"));
    }
    summarise(&totals, &arguments.output, arguments.shard.is_some(), messages);
    // A shard cannot tell a later page from a bad one, since the first may be in another shard.
    Ok(totals.failed + if arguments.shard.is_some() { 0 } else { totals.unread } == 0)
}

pub fn merge(arguments: &Merge, messages: Messages) -> Outcome {
    let sources: Vec<_> =
        arguments.sources.iter().map(|source| Folder::inspect(source)).collect::<Result<_>>()?;
    let workspace = Folder::open(&arguments.output)?;
    let totals = with_progress(arguments.jobs, messages, |tell| batch::merge(&workspace, &sources, tell))?;
    summarise(&totals, &arguments.output, false, messages);
    Ok(totals.failed + totals.unread + totals.waiting == 0)
}

pub fn publish(arguments: &Publish, messages: Messages) -> Outcome {
    let options = native::publish::Options { scans: !arguments.no_scans, source_tag: arguments.source_tag };
    let (workspace, progress) = (Folder::inspect(&arguments.workspace)?.1, Progress::new(messages));
    let games =
        native::publish::publish(&workspace, &arguments.output, options, &|event| progress.show(event))?;
    drop(progress);
    messages.note(format!("{} in {}", counted(games, "game"), arguments.output.join("index.html").display()));
    Ok(true)
}

pub fn export(arguments: &Export, messages: Messages) -> Outcome {
    let cases = native::export::export(&Folder::inspect(&arguments.workspace)?.1, &arguments.output)?;
    messages.note(format!("{} written to {}", counted(cases, "case"), arguments.output.display()));
    Ok(true)
}

pub fn with_progress(
    jobs: Option<NonZero<usize>>,
    messages: Messages,
    work: impl FnOnce(Listener) -> Result<Totals> + Send,
) -> Result<Totals> {
    /// More threads than this only cost memory.
    const MOST_JOBS: usize = 256;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, |jobs| jobs.get().min(MOST_JOBS)));
    let progress = Progress::new(messages);
    pool.build().map_err(Error::io)?.install(|| work(&|event| progress.show(event)))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn tell_boards(boards: &[Board], folder: &Path, messages: Messages) {
    for Board { round, board, white, black, remarks, .. } in
        boards.iter().filter(|board| board.status == Status::ResultDiffers)
    {
        let place = [round.as_str(), board].join(".");
        messages.warning(
            format!("{} {white} - {black}: {}", place.trim_matches('.'), remarks.join("; ")).trim_start(),
        );
    }
    let missing = boards.iter().filter(|board| board.status == Status::Missing).count();
    let single = boards.iter().filter(|board| board.copies == 1).count();
    let [pgn, table] = workspace::ROUND_FILES.map(|name| folder.join(name));
    let (boards, pgn, table) = (counted(boards.len(), "board"), pgn.display(), table.display());
    messages.note(format!("{boards} in {pgn}; {missing} with no sheet, {single} with one copy: see {table}"));
}

fn tell_totals(totals: &Totals, folder: &Path, is_shard: bool, messages: Messages) {
    let (games, pages) = (counted(totals.games, "game"), counted(totals.pages, "page"));
    messages.note(format!("{games} from {pages} in {}", folder.join(workspace::PGN).display()));
    let others = [
        (totals.empty, "empty"),
        (totals.duplicates, "duplicate"),
        (totals.missing, "missing"),
        (totals.waiting, if is_shard { "left to other shards" } else { "not read yet" }),
        (totals.failed + totals.unread, "could not be read"),
    ];
    let others: Vec<String> = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    if !others.is_empty() {
        let text = format!("{}: see {}", others.join(", "), folder.join(workspace::REPORT).display());
        if totals.failed + totals.unread > 0 && !is_shard {
            messages.error(text)
        } else {
            messages.note(text)
        }
    }
    if !totals.boards.is_empty() && !is_shard {
        tell_boards(&totals.boards, folder, messages);
    }
}

fn summarise(totals: &Totals, folder: &Path, is_shard: bool, messages: Messages) {
    tell_totals(totals, folder, is_shard, messages);
    let name = output::quoted(folder);
    if totals.stale > 0 {
        let (pages, mend) = (counted(totals.stale, "page"), format!("scoresheet batch --rescan -o {name}"));
        messages
            .warning(format!("{pages} read by an older reader, and so stale; to read them again: {mend}"));
    }
    messages.note(match is_shard {
        true => format!("When all shards are done: scoresheet merge {name} OTHERS... -o DIR"),
        false => format!("{} to check. Next: scoresheet review {name}", counted(totals.to_check, "game")),
    });
}
