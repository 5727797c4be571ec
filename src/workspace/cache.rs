//! The rows of a large catalog, kept so that its games need not be opened again. Losing them costs only time.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{CACHE, Key, Summary, Workspace, json};

/// Another release may sum a game up differently.
const FIRST_LINE: &str = concat!("scoresheet ", env!("CARGO_PKG_VERSION"), ", rows 1\n");

pub fn load(workspace: &Workspace) -> HashMap<String, Summary> {
    let bytes = workspace.store.get(&Key::top(CACHE)).ok().flatten().unwrap_or_default();
    let lines = bytes.strip_prefix(FIRST_LINE.as_bytes()).and_then(|lines| str::from_utf8(lines).ok());
    let rows = lines.unwrap_or("").par_lines().filter_map(|line| serde_json::from_str::<Summary>(line).ok());
    rows.map(|row| (row.id.clone(), row)).collect()
}

pub fn save(workspace: &Workspace, rows: &[&Summary]) {
    let lines: Vec<Vec<u8>> = rows.par_iter().filter_map(|row| json(row).ok()).collect();
    let bytes = [FIRST_LINE.as_bytes(), &lines.join(&b'\n')].concat();
    let _ = workspace.store.put(&Key::top(CACHE), Some(&bytes), None);
}
