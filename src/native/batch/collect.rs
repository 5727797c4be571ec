//! Finds the files, and learns each one's content and number of pages.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::Options;
use crate::error::{Error, InFile, Result};
use crate::game::PageId;
use crate::image::{self, Document};
use crate::limits;
use crate::models::fingerprint;
use crate::native::{Folder, deadline, files, location};
use crate::warning::WarningKind;
use crate::workspace::{Event, Input, Listener, Settings, Skip, Workspace, natural_order};

/// A file in a folder is meant to be read if it has one of these endings, or is a picture inside.
const ENDINGS: [&str; 12] =
    ["jpg", "jpeg", "png", "webp", "bmp", "tif", "tiff", "heic", "heif", "pdf", "gif", "avif"];
/// Files above this size are opened one at a time, which bounds memory on many cores.
const LARGE: u64 = 32 << 20;

/// A page to read, after its file's place among the inputs.
pub type Wanted = (usize, PageId);

pub struct Entry {
    pub path: PathBuf,
    /// Given by name, and not found in a folder.
    is_named: bool,
    fault: Option<String>,
}

pub fn walk(roots: &[PathBuf]) -> Vec<Entry> {
    let mut found = Vec::new();
    for root in roots {
        // A link keeps its own name, which may be all that tells its place in the pile.
        let in_real_folder = || {
            let root = std::path::absolute(root).ok().filter(|root| !root.is_dir())?;
            Some(root.parent()?.canonicalize().ok()?.join(root.file_name()?))
        };
        let root =
            in_real_folder().or_else(|| root.canonicalize().ok()).or_else(|| std::path::absolute(root).ok());
        let root = root.unwrap_or_default();
        let is_theirs = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(is_hidden || Folder::owns(entry.path()))
        };
        for entry in WalkDir::new(&root).follow_links(true).into_iter().filter_entry(is_theirs) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => found.push(Entry {
                    is_named: entry.depth() == 0,
                    fault: (!entry.file_type().is_file()).then(|| "not a regular file".to_owned()),
                    path: entry.into_path(),
                }),
                // A link to a folder above it leads to nothing new.
                Err(fault) => found.extend(fault.io_error().map(|cause| Entry {
                    path: fault.path().unwrap_or(&root).to_owned(),
                    is_named: true,
                    fault: Some(cause.to_string()),
                })),
            }
        }
    }
    found.sort_by(|a, b| natural_order(&a.path, &b.path).then(b.is_named.cmp(&a.is_named)));
    found.dedup_by(|a, b| a.path == b.path);
    found
}

fn has_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Fills in the content and the pages, unless the file is as it was last time.
fn open(entry: &Entry, input: &mut Input) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    if let Some(fault) = &entry.fault {
        return Err(Error::io(fault));
    }
    let metadata = entry.path.metadata().map_err(Error::io)?;
    let changed = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let stamp = format!("{} {}", metadata.len(), changed.unwrap_or_default().as_nanos());
    if stamp == input.stamp && !input.pages.is_empty() {
        return Ok(());
    }
    (input.stamp, input.content, input.pages, input.skip) = (stamp, String::new(), Vec::new(), None);
    input.parts.clear();
    if !entry.is_named && !has_ending(&entry.path) && !image::is_known(&files::start(&entry.path)?) {
        input.skip = Some(Skip::Ignored("not an image or a PDF".to_owned()));
        return Ok(());
    }
    let _turn = (metadata.len() > LARGE).then(|| ONE_AT_A_TIME.lock());
    let bytes = files::read(&entry.path, limits::FILE_BYTES)?;
    let content = fingerprint(&bytes);
    let pages =
        deadline::Worker::new(1).within(deadline::PAGE, || Ok(Document::from_bytes(bytes)?.pages()))?;
    (input.pages, input.content) = (vec![None; pages], content);
    Ok(())
}

fn update(settings: &mut Settings, path: &Path, options: &Options, pairings: Option<&String>) {
    if let Some(language) = &options.language {
        settings.language = Some(language.code().to_owned());
    }
    if let Some((_, tags)) = options.tags_by_file.row(path) {
        settings.own_tags = tags.clone();
    }
    settings.notation = options.notation.or(settings.notation);
    settings.grouping = options.grouping.unwrap_or(settings.grouping);
    settings.shared_tags.overlay(&options.tags);
    settings.pairings = pairings.cloned().or(settings.pairings.take());
}

/// Puts inputs in their order, and lets go of those that only stand for a file that has moved.
pub fn tidy(folder: &Folder, inputs: &mut Vec<Input>) {
    let exists: Vec<bool> = inputs.iter().map(|input| folder.path_of(input).exists()).collect();
    let present = inputs.iter().zip(&exists).filter(|(_, exists)| **exists);
    let present: HashSet<String> = present.map(|(input, _)| input.content.clone()).collect();
    let mut exists = exists.into_iter();
    inputs.retain(|input| {
        exists.next() == Some(true) || !(input.pages.is_empty() || present.contains(&input.content))
    });
}

fn relative(input: &Input) -> PathBuf {
    location::path(&input.location.relative)
}

pub fn sort(inputs: &mut [Input]) {
    inputs.sort_by(|a, b| natural_order(&relative(a), &relative(b)));
}

/// All the workspace's inputs, old and new, and the pages that this run is to read.
pub fn collect(
    folder: &Folder,
    workspace: &Workspace,
    options: &Options,
    tell: Listener,
) -> Result<(Vec<Input>, Vec<Wanted>)> {
    let mut old = workspace.inputs()?;
    let pairings =
        options.pairings.as_ref().map(|rows| workspace.add_pairings(rows, &mut old)).transpose()?;
    let players = options.players.as_ref().map(|players| workspace.put_players(players)).transpose()?;
    let name = |settings: &mut Settings| {
        settings.players = players.clone().or(settings.players.take());
        settings.no_names = options.no_names.unwrap_or(settings.no_names);
    };
    for input in old.iter_mut().filter(|_| options.inputs.is_empty()) {
        name(&mut input.settings);
        input.settings.pairings = input.settings.pairings.take().or(pairings.clone());
    }
    let usual = workspace.usual_settings(&old, &options.tags)?;
    let old = old.into_iter().map(|input| (folder.path_of(&input), input));
    let mut old: HashMap<PathBuf, Input> = old.collect();
    let mut entries = walk(&options.inputs);
    entries.retain(|entry| !options.unfinished.contains(&entry.path));
    let named: HashSet<&str> =
        entries.iter().filter_map(|entry| Some(options.tags_by_file.row(&entry.path)?.0)).collect();
    if let Some(first) = options.tags_by_file.names().filter(|name| !named.contains(name)).min() {
        let count = options.tags_by_file.names().count() - named.len();
        let text = format!("{count} rows of the table of tags name no input, such as {first:?}");
        tell(Event::Warning(WarningKind::Workspace.says(text)));
    }
    let mut given = Vec::new();
    for (place, entry) in entries.iter().enumerate() {
        let is_shared = || files::start(&entry.path).is_ok_and(|start| image::may_have_pages(&start));
        if options.shard.takes(place, 0) || (entry.fault.is_none() && is_shared()) {
            let location = location::of(&entry.path, folder.path());
            let settings = usual.clone();
            let mut input =
                old.remove(&entry.path).unwrap_or_else(|| Input { settings, ..Input::new(location.clone()) });
            input.location = location;
            update(&mut input.settings, &entry.path, options, pairings.as_ref());
            name(&mut input.settings);
            given.push((place, input));
        }
    }
    tell(Event::Stage("opening files", given.len()));
    given.par_iter_mut().for_each(|(place, input)| {
        if let Err(error) = open(&entries[*place], input).in_file(&entries[*place].path) {
            // The pages of a file that is gone stay, with their games.
            input.skip = Some(Skip::Error(error.cause().to_owned()));
            tell(Event::Failed(&error));
        }
        tell(Event::Step);
    });

    let places: HashMap<PathBuf, usize> =
        given.iter().map(|(place, input)| (relative(input), *place)).collect();
    let failed = given.iter().filter(|(place, _)| !entries[*place].path.exists());
    let failed: Vec<Input> =
        failed.map(|(_, input)| input.clone()).filter(|input| input.pages.is_empty()).collect();
    let mut inputs: Vec<Input> = old.into_values().chain(given.into_iter().map(|(_, input)| input)).collect();
    tidy(folder, &mut inputs);
    inputs.extend(failed);
    sort(&mut inputs);
    let (mut seen, mut wanted) = (HashSet::new(), Vec::new());
    for (index, input) in inputs.iter().enumerate() {
        let Some(&place) = places.get(&relative(input)) else { continue };
        let own = input.page_ids().filter(|page| page.part == 0 && options.shard.takes(place, page.index));
        let new = own.filter(|page| !workspace.has_page(page) && seen.insert(page.clone()));
        wanted.extend(new.map(|page| (index, page)));
    }
    Ok((inputs, wanted))
}
