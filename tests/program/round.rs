//! An arbiter's round from the command line.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::common::{games, program, text, truth};

const PAIRINGS: &str = "tests/data/pairings/cr-swiss.xlsx";

fn column(table: &Path, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(table).unwrap();
    let at = reader.headers().unwrap().iter().position(|own| own == name).unwrap();
    reader.records().map(|row| row.unwrap()[at].to_owned()).collect()
}

#[test]
fn every_pairing_is_published_with_or_without_its_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let (out, round, boards) =
        (folder.path(), folder.path().join("round.pgn"), folder.path().join("boards.csv"));
    let wrong = run!("batch", "-o", out, "--pairings", PAIRINGS, "--tag", "Round=4");
    assert!(wrong.code == 1 && wrong.err.contains("only of round 3"), "{}", wrong.err);
    assert_eq!(run!("batch", "-o", out, "--pairings", PAIRINGS).code, 0);
    assert_eq!(games(&text(&round)), ["1-0", "1/2-1/2", "1-0"]);
    assert_eq!(run!("batch", "samples/english.jpg", "-o", out).code, 0);
    assert_eq!(games(&text(&round)), [&truth("english"), "1/2-1/2", "1-0"]);
    assert!(
        ["[ECO \"C33\"]", "[WhiteTitle \"GM\"]", "[Date \"2026.02.13\"]"]
            .iter()
            .all(|tag| text(&round).contains(tag))
    );
    assert_eq!(column(&boards, "status"), ["to check", "missing", "not played"]);
    assert_eq!(column(&boards, "copies"), ["1", "0", "0"]);
    assert_eq!(run!("batch", "-o", out, "--round-moves", "checked").code, 0);
    assert_eq!(games(&text(&round)), ["1-0", "1/2-1/2", "1-0"]);
}

#[test]
fn pairings_in_the_place_of_the_round_are_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("round.pgn");
    fs::copy("tests/data/pairings/headers.pgn", &own).unwrap();
    assert!(run!("batch", "-o", folder.path(), "--pairings", own).err.contains("would be overwritten"));
    assert_eq!(text(own), text("tests/data/pairings/headers.pgn"));
}

#[test]
fn a_second_scan_is_no_copy() {
    let folder = tempfile::tempdir().unwrap();
    let (again, out) = (folder.path().join("again.png"), folder.path().join("out"));
    let picture = image::open("samples/english.jpg").unwrap();
    let (width, height) = (picture.width(), picture.height());
    picture
        .crop_imm(9, 14, width - 9, height - 14)
        .thumbnail(width * 4 / 5, height)
        .rotate180()
        .save(&again)
        .unwrap();
    assert_eq!(run!("batch", again, "samples/english.jpg", "samples/english-copy.jpg", "-o", out).code, 0);
    let mut statuses = column(&out.join("report.csv"), "status");
    statuses.sort();
    assert_eq!(statuses, ["duplicate", "read", "read"]);
    assert_eq!(games(&text(out.join("games.pgn"))), [truth("english")]);
    assert!(text(out.join("report.csv")).contains("english-copy.jpg\",1,\"read\""));
}

#[test]
fn a_watched_file_is_read_once_it_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (scans, out) = (folder.path().join("scans"), folder.path().join("out"));
    fs::create_dir(&scans).unwrap();
    let mut command = program();
    let mut child = command
        .args(["batch", "--watch"])
        .arg(&scans)
        .arg("-o")
        .arg(&out)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let comes = |file: &str, part: &str| {
        (0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            fs::read_to_string(out.join(file)).is_ok_and(|text| text.contains(part))
        })
    };
    let bytes = fs::read("samples/german.jpg").unwrap();
    fs::write(scans.join("a.jpg"), &bytes[..bytes.len() / 2]).unwrap();
    let is_refused = comes("report.csv", "cut short");
    fs::write(scans.join("a.jpg"), &bytes).unwrap();
    let is_read = comes("report.csv", "\"read\"");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_refused && is_read);
    assert_eq!(games(&text(out.join("games.pgn"))), [truth("german")]);
}
