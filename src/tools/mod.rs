//! Commands for training and measuring, built with `--features tools`.

mod cut;
pub mod fuzz;
mod prior;
mod spell;
mod times;
mod trial;

use std::path::PathBuf;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Tool {
    /// Cut the cells of pages into training patches: DIR/N.json and DIR/N.bin for the Nth page
    Cut {
        /// Each picture is one cell, with about half a row showing above and below it
        #[arg(long)]
        single: bool,
        folder: PathBuf,
        pages: Vec<PathBuf>,
    },
    /// Fit the prior over moves to the games on standard input
    Prior { output: PathBuf },
    /// Time the decoder on a short and on a long game
    Lengths,
    /// Time each network
    Networks,
    /// Spell the moves that are asked for on standard input
    Spell,
    /// Time each stage of reading one page
    Stages { page: PathBuf },
    /// Decode the sheets that are asked for on standard input, each under its own costs
    Trial,
}

pub fn run(tool: Tool) -> Result<()> {
    match tool {
        Tool::Cut { single, folder, pages } => cut::pages(&folder, &pages, single),
        Tool::Prior { output } => prior::fit(&output),
        Tool::Spell => spell::serve(),
        Tool::Trial => trial::serve(),
        Tool::Lengths => times::lengths(),
        Tool::Networks => times::networks(),
        Tool::Stages { page } => times::stages(&page),
    }
}
