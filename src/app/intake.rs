//! From files to games, in steps between which the page is answered. What is left to do follows from the store.

use serde::Serialize;

use super::host;
use crate::chess::Tags;
use crate::error::Result;
use crate::game::PageId;
use crate::models::fingerprint;
use crate::workspace::upload::{self, Upload};
use crate::workspace::{self, Catalog, Input, Key, Kind, Location, Skip, StoredPage, Workspace, archive};

#[derive(Serialize)]
pub struct Waiting {
    page: PageId,
    scanned: bool,
}

fn location(number: usize, name: &str) -> Location {
    Location::named(&format!("{}/{}", upload::FOLDER, upload::file_name(number, name)))
}

fn restore(workspace: &Workspace, bytes: &[u8]) -> Result<()> {
    let mut number = workspace.inputs()?.len();
    workspace.restore(bytes, |input, photo| {
        photo.inspect(|photo| host::keep(&input.content, photo));
        number += 1;
        let name = input.name();
        let name = name.rsplit('/').next().unwrap_or("");
        location(
            number,
            name.split_once('-').filter(|(own, _)| own.parse::<u32>().is_ok()).map_or(name, |it| it.1),
        )
    })?;
    assemble(workspace)
}

/// A file that is refused is noted too, so that the list and the report name it.
pub fn add(workspace: &Workspace, name: &str, bytes: &[u8]) -> Result<Option<String>> {
    if archive::is_archive(bytes) {
        return restore(workspace, bytes).map(|()| None);
    }
    let mut inputs = workspace.inputs()?;
    let settings = workspace.usual_settings(&inputs, &Tags::default())?;
    let input = Input { settings, ..Input::new(location(inputs.len() + 1, name)) };
    match Upload::of(bytes) {
        Ok(Upload::Pairings(rows)) => {
            // By themselves, pairings are for the sheets that came before them too.
            let name = workspace.add_pairings(&rows, &mut inputs)?;
            for input in &mut inputs {
                input.settings.pairings.get_or_insert_with(|| name.clone());
            }
            workspace::assemble(workspace, inputs, &|_| ()).map(|_| None)
        }
        Ok(Upload::Pages(count)) => {
            let content = fingerprint(bytes);
            host::keep(&content, bytes);
            if inputs.iter().all(|known| known.content != content) {
                inputs.push(Input { content: content.clone(), pages: vec![None; count], ..input });
            }
            workspace.put_inputs(&inputs).map(|()| Some(content))
        }
        Err(error) => {
            inputs.push(Input { skip: Some(Skip::Error(error.cause().to_owned())), ..input });
            workspace.put_inputs(&inputs).and(Err(error))
        }
    }
}

pub fn waiting(workspace: &Workspace, catalog: &Catalog) -> Vec<Waiting> {
    let pages = catalog.unread().map(|page| Waiting { scanned: workspace.has_page(&page), page });
    pages.collect()
}

/// A page that cannot be read is noted with its cause.
pub fn scan(workspace: &Workspace, id: &PageId, cause: Option<String>) -> Result<()> {
    let mut inputs = workspace.inputs()?;
    let Some(input) = inputs.iter_mut().find(|input| input.content == id.content) else { return Ok(()) };
    let read = || StoredPage::all(workspace.models, &workspace.picture(Some(input), id)?, None);
    match cause.map_or_else(|| read().map_err(|error| error.cause().to_owned()), Err) {
        Ok(sheets) => workspace.put_sheets(id, &sheets),
        Err(cause) => {
            input.set_skip(id, Some(Skip::Error(cause)));
            workspace.store().put(&Key::new(Kind::Page, &id.to_string())?, None, None)?;
            workspace.put_inputs(&inputs)
        }
    }
}

pub fn assemble(workspace: &Workspace) -> Result<()> {
    workspace::assemble(workspace, workspace.inputs()?, &|_| ()).map(drop)
}
