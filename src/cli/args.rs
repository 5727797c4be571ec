//! Every command and flag, with its help.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::chess::tags::Tags;
use crate::chess::{Fix, Start};
use crate::collate::Grouping;
use crate::error::{Error, Result};
use crate::native::batch::Shard;
use crate::notation::forms::Style;
use crate::notation::{Language, Notation};

/// Turns photos and scans of handwritten chess score sheets into PGN
#[derive(Parser)]
#[command(
    name = "scoresheet",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  scoresheet sheet.jpg                  read it, and check it in the browser
  scoresheet read sheet.jpg             print one game
  scoresheet batch round3.pdf -o round3 read a pile into round3/games.pgn
  scoresheet review round3              check and correct it in the browser

Exit status: 0 when every game was read, 1 when an input could not be read, 2 for wrong usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print errors, but no doubts, warnings or progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Read one game from photos, scans or a PDF
    #[command(after_help = "\
Examples:
  scoresheet read front.jpg back.jpg -o game.pgn
  scoresheet read white.jpg --copy black.jpg --tag Round=3
  scoresheet read sheet.jpg --lang de --fix 12b=Nf6 --fix 31w=end")]
    Read(Read),
    /// Sort a pile of sheets into games, and write DIR/games.pgn and DIR/report.csv
    #[command(after_help = "\
The same command carries on after an interruption, and reads only what is new.

Examples:
  scoresheet batch round3.pdf -o round3 --pairings round3.pgn --tag Site=Graz
  scoresheet batch archive/ -o out --group folder --tags boxes.csv
  parallel scoresheet batch archive/ -o part{} --shard {}/8 ::: 1 2 3 4 5 6 7 8")]
    Batch(Batch),
    /// Check and correct games in the browser
    #[command(after_help = "\
Examples:
  scoresheet review round3              a workspace that batch made
  scoresheet review front.jpg back.jpg  read these first
  scoresheet review                     drop sheets on the page")]
    Review(Review),
    /// Bring the shards of a batch, or any workspaces, together
    #[command(after_help = "Example:\n  scoresheet merge part1 part2 part3 -o archive")]
    Merge(Merge),
    /// Write a workspace's games as a web site that members can search
    #[command(after_help = "Example:\n  scoresheet publish archive -o site --no-scans")]
    Publish(Publish),
    /// Write a workspace's checked games as labelled cases, for measuring and training
    #[command(after_help = "Example:\n  scoresheet export round3 -o cases")]
    Export(Export),
    /// Convert typed games from any language to PGN, or to another language
    #[command(after_help = "\
Examples:
  echo '1. e4 e5 2. Sf3 Sc6' | scoresheet convert
  scoresheet convert games.pgn --to fan
  scoresheet convert games.pgn --to es --to-notation descriptive")]
    Convert(Convert),
    /// List the languages and their piece letters
    Languages,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
    #[cfg(feature = "tools")]
    #[command(subcommand, hide = true)]
    Tool(crate::tools::Tool),
}

#[derive(Args)]
pub struct Letters {
    /// The language written, as a code or an English name [default: detected for each sheet]
    #[arg(long, value_name = "CODE")]
    lang: Option<Language>,
    /// Your own letters for king, queen, rook, bishop and knight, such as KDTLS
    #[arg(long, value_name = "LETTERS", value_parser = Language::from_pieces, conflicts_with = "lang")]
    pieces: Option<Language>,
    /// How the moves are written: Nf3, Ng1-f3 or N-KB3 [default: detected for each sheet]
    #[arg(long, value_name = "STYLE", value_parser = style())]
    pub notation: Option<Style>,
}

fn style() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(Style::NAMES).map(|name| Style::named(&name).unwrap_or_default())
}

#[derive(Args)]
pub struct Target {
    /// Write the moves with this language's letters; `fan` gives figurines
    #[arg(long, value_name = "CODE")]
    to: Option<Language>,
    /// Write the moves in this style
    #[arg(long, value_name = "STYLE", value_parser = style())]
    to_notation: Option<Style>,
}

impl Target {
    /// None for PGN.
    pub fn notation(&self) -> Option<Notation> {
        let language = self.to.as_ref().or(self.to_notation.map(|_| Language::english()))?;
        Some(Notation::in_style(language, self.to_notation.unwrap_or_default()))
    }
}

impl Letters {
    pub fn language(&self) -> Option<Language> {
        self.lang.clone().or_else(|| self.pieces.clone())
    }
}

#[derive(Args)]
pub struct TagList {
    /// Set a PGN tag; repeatable
    #[arg(long = "tag", value_name = "NAME=VALUE", value_parser = tag)]
    tags: Vec<Tags>,
    /// The position that the game starts from, also of Chess960; the same as --tag FEN=...
    #[arg(long, value_name = "FEN", value_parser = |fen: &str| tag(&format!("FEN={fen}")))]
    fen: Option<Tags>,
}

fn tag(text: &str) -> Result<Tags> {
    let (name, value) = text.split_once('=').ok_or_else(|| Error::input("a tag is given as Name=Value"))?;
    let mut tags = Tags::default();
    tags.set(name, value)?;
    Start::of_tags(&tags).map(|_| tags)
}

impl TagList {
    pub fn merged(&self) -> Tags {
        Tags::layered(self.tags.iter().chain(&self.fen))
    }
}

#[derive(Args)]
pub struct NameOptions {
    /// Players to match the handwritten names against: one name a line, a table, PGN or TRF
    #[arg(long, value_name = "FILE")]
    pub players: Option<PathBuf>,
    /// Leave out the players' names that are on the sheets
    #[arg(long, overrides_with = "names")]
    pub no_names: bool,
    /// Take back an earlier --no-names
    #[arg(long)]
    names: bool,
}

impl NameOptions {
    pub fn are_off(&self) -> Option<bool> {
        (self.no_names || self.names).then_some(self.no_names)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Pgn,
    Json,
    /// The address of the moves on Lichess's analysis board
    Lichess,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RoundMoves {
    All,
    Checked,
}

#[derive(Args)]
pub struct Read {
    /// One player's sheet, its pages in order
    #[arg(required = true, value_name = "PAGE")]
    pub pages: Vec<PathBuf>,
    /// The other player's sheet of the same game
    #[arg(long, num_args = 1.., value_name = "PAGE")]
    pub copy: Vec<PathBuf>,
    #[command(flatten)]
    pub letters: Letters,
    /// A move that you know, in English SAN (12b=Nf6), or the end (31w=end); repeatable
    #[arg(long, value_name = "PLY=MOVE")]
    pub fix: Vec<Fix>,
    #[command(flatten)]
    pub tags: TagList,
    #[command(flatten)]
    pub names: NameOptions,
    /// What to print
    #[arg(long, value_enum, default_value = "pgn")]
    pub format: Format,
    #[command(flatten)]
    pub target: Target,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write a picture of each stage into this folder
    #[arg(long, value_name = "DIR")]
    pub explain: Option<PathBuf>,
    /// Go through the doubts in the terminal
    #[arg(short, long)]
    pub interactive: bool,
}

#[derive(Args)]
pub struct Batch {
    /// Folders, images and PDFs
    #[arg(required_unless_present_any = ["rescan", "pairings", "round_moves", "players", "no_names", "names"], value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The workspace to make or add to
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub letters: Letters,
    /// What makes one game: auto, file, folder, or a number of pages [default: auto]
    #[arg(long, value_name = "HOW")]
    pub group: Option<Grouping>,
    #[command(flatten)]
    pub tags: TagList,
    #[command(flatten)]
    pub names: NameOptions,
    /// A table with a column "file" and a column for each tag
    #[arg(long = "tags", value_name = "CSV")]
    pub table: Option<PathBuf>,
    /// The round's pairings: PGN, TRF, a spreadsheet or a web page; also writes round.pgn and boards.csv
    #[arg(long, value_name = "FILE")]
    pub pairings: Option<PathBuf>,
    /// Which games have their moves in round.pgn [default: all, or as last time]
    #[arg(long, value_enum, value_name = "WHICH")]
    pub round_moves: Option<RoundMoves>,
    /// Go on reading files as they arrive, and the pairings as they change
    #[arg(long, conflicts_with_all = ["shard", "rescan"])]
    pub watch: bool,
    /// How many pages to read at once [default: one on each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Read only the Kth of N parts of the inputs; `merge` joins the parts
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Read the pages again that an older reader has read; corrections and checked games stay
    #[arg(long)]
    pub rescan: bool,
}

#[derive(Args)]
pub struct Review {
    /// A workspace, also one that the app has saved, or folders, images and PDFs to read first; a folder is followed as files arrive
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The workspace to make or add to [default: the one given, or scoresheet-games]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub letters: Letters,
    #[command(flatten)]
    pub names: NameOptions,
    /// The round's pairings, as for `batch`
    #[arg(long, value_name = "FILE")]
    pub pairings: Option<PathBuf>,
    /// The port to serve on; 0 is any free one
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// Print the address, but start no browser
    #[arg(long)]
    pub no_open: bool,
}

#[derive(Args)]
pub struct Merge {
    /// The workspaces to take from; they are not changed
    #[arg(required = true, value_name = "WORKSPACE")]
    pub sources: Vec<PathBuf>,
    /// The workspace to make or add to
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// How many games to decode at once [default: one on each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
}

#[derive(Args)]
pub struct Publish {
    /// The workspace to take from
    pub workspace: PathBuf,
    /// The folder for index.html and its files
    #[arg(short, long, value_name = "SITE")]
    pub output: PathBuf,
    /// Leave out the scans, which show names and signatures
    #[arg(long)]
    pub no_scans: bool,
    /// Put the names of each game's files into its tag Source
    #[arg(long)]
    pub source_tag: bool,
}

#[derive(Args)]
pub struct Export {
    /// The workspace to take from
    pub workspace: PathBuf,
    /// The folder for cases.jsonl and its pictures
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Convert {
    /// The text to read [default: standard input]
    pub file: Option<PathBuf>,
    /// The language written, as a code or an English name [default: detected for each game]
    #[arg(long, alias = "lang", value_name = "CODE")]
    pub from: Option<Language>,
    /// Your own letters for king, queen, rook, bishop and knight, such as KDTLS
    #[arg(long, value_name = "LETTERS", value_parser = Language::from_pieces, conflicts_with = "from")]
    pub pieces: Option<Language>,
    /// How the moves are written: Nf3, Ng1-f3 or N-KB3 [default: detected for each game]
    #[arg(long, value_name = "STYLE", value_parser = style())]
    pub notation: Option<Style>,
    #[command(flatten)]
    pub target: Target,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}
