//! Runs the program as a user would.

use std::ffi::OsStr;
use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use image::GrayImage;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_scoresheet"))
}

pub fn run_with(arguments: &[&dyn AsRef<OsStr>], input: &[u8]) -> Run {
    let mut command = program();
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: done.status.code().unwrap(), out: text(done.stdout), err: text(done.stderr) }
}

macro_rules! run {
    ($($argument:expr),*) => { $crate::common::run_with(&[$(&$argument),*], b"") };
}

pub fn text(file: impl AsRef<Path>) -> String {
    std::fs::read_to_string(file).unwrap()
}

/// Each game's moves and result, on one line.
pub fn games(pgn: &str) -> Vec<String> {
    let parts = pgn.split("\n\n").filter(|part| !part.is_empty() && !part.starts_with('['));
    parts.map(|moves| moves.replace('\n', " ")).collect()
}

/// The true game of a sample.
pub fn truth(name: &str) -> String {
    games(&text(format!("samples/{name}.pgn"))).remove(0)
}

/// The English sample, and the inside of each of its cells as left, top, right and bottom.
pub fn english() -> (GrayImage, Vec<[u32; 4]>) {
    let file = "samples/english.jpg";
    let cells = scoresheet::Sheet::new([file]).read().unwrap().cells.into_iter().map(|cell| {
        let [[left, top], _, [right, bottom], _] = cell.corners.map(|corner| corner.map(|at| at as u32));
        [left + 8, top + 6, right - 8, bottom - 6]
    });
    (image::open(file).unwrap().into_luma8(), cells.collect())
}

/// That sample with some of its cells hatched out.
pub fn hatched(which: Range<usize>) -> GrayImage {
    let (mut sheet, cells) = english();
    for &[left, top, right, bottom] in &cells[which] {
        for y in top..bottom {
            (left..right).filter(|x| (x + y / 2) % 7 < 4).for_each(|x| sheet[(x, y)].0 = [60]);
        }
    }
    sheet
}

pub fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        match entry.file_type().is_dir() {
            true => std::fs::create_dir_all(target).unwrap(),
            false => drop(std::fs::copy(entry.path(), target).unwrap()),
        }
    }
}
