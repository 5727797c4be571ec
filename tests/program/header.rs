//! The header: its fields, lists of players, and leaving the names out.

use std::fs;

use serde_json::{Value, json};

use crate::common::text;

/// Paul Morphy against Louis Paulsen, round 4, board 12, on 03/11/1857. The grid ends in 0-1.
const SHEET: &str = "tests/data/header.jpg";

fn parsed(run: crate::common::Run) -> Value {
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{}", run.err))
}

fn field<'a>(reading: &'a Value, tag: &str) -> &'a Value {
    reading["header"].as_array().unwrap().iter().find(|field| field["tag"] == tag).unwrap_or(&Value::Null)
}

#[test]
fn each_field_has_its_value_its_confidence_and_its_ink() {
    let reading = parsed(run!("read", SHEET, "--format", "json"));
    let tags = ["White", "Black", "Round", "Board"].map(|tag| &reading["tags"][tag]);
    assert_eq!(tags, ["Paul Morphy", "Louis Paulsen", "4", "12"]);
    assert_eq!([&reading["result"], &field(&reading, "Result")["value"]], ["0-1", "0-1"]);
    let (round, date) = (field(&reading, "Round"), field(&reading, "Date"));
    assert!(round["doubtful"] == false && round["confidence"].as_f64() > Some(0.9), "{round}");
    assert!(date["doubtful"] == true && date["value"] == "1857.03.11", "the day could be the month: {date}");
    let corner = |of: &Value| serde_json::from_value::<[f32; 2]>(of["corners"][0].clone()).unwrap();
    let [white, black] = ["White", "Black"].map(|tag| corner(field(&reading, tag)));
    assert!(white[0] < black[0] && black[1] < corner(&reading["cells"][0])[1]);
}

#[test]
fn a_doubtful_field_is_listed_until_a_tag_settles_it() {
    assert!(run!("read", SHEET).err.contains("doubt: Date=1857.03.11"));
    let run = run!("read", SHEET, "--tag", "Date=3 Nov 1857");
    assert!(run.out.contains("[Date \"1857.11.03\"]") && !run.err.contains("doubt: Date"), "{}", run.err);
}

#[test]
fn a_list_gives_its_spelling_and_rating_and_leaves_strangers_alone() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("club.csv");
    fs::write(&list, "Name;Elo\nMorphy, Paul Charles;2690\nPaulsen, Wilfried;2300\nMorphy, Ernest;").unwrap();
    let tags = &parsed(run!("read", SHEET, "--players", list, "--format", "json"))["tags"];
    let found = json!([tags["White"], tags["WhiteElo"], tags["Black"], tags["BlackElo"]]);
    assert_eq!(found, json!(["Morphy, Paul Charles", "2690", "Louis Paulsen", null]));

    let out = folder.path().join("out");
    run!("batch", SHEET, "-o", out);
    assert_eq!(run!("batch", "-o", out, "--players", list).code, 0);
    assert!(text(out.join("games.pgn")).contains("[White \"Morphy, Paul Charles\"]"));

    fs::write(&list, "1850\n").unwrap();
    let run = run!("read", SHEET, "--players", list);
    assert!(run.code == 1 && run.err.contains("club.csv: no player's name"), "{}", run.err);

    fs::File::create(&list).unwrap().set_len(257 << 20).unwrap();
    let run = run!("read", SHEET, "--players", list);
    assert!(run.code == 1 && run.err.contains("club.csv: larger than the limit of 256 MB"), "{}", run.err);
}

#[test]
fn names_can_be_left_out() {
    let run = run!("read", SHEET, "--no-names", "--format", "json");
    assert!(!(run.out + &run.err).contains("Paul"));
    let folder = tempfile::tempdir().unwrap();
    let written = || ["games.pgn", "report.csv"].map(|file| text(folder.path().join(file))).concat();
    run!("batch", SHEET, "-o", folder.path(), "--no-names");
    run!("batch", "samples/german.jpg", "-o", folder.path());
    assert!(
        written().contains("[Round \"4\"]") && !written().contains("Paul") && !written().contains("Richard")
    );
    run!("batch", "-o", folder.path(), "--names");
    assert!(written().contains("[White \"Paul Morphy\"]"));
}

#[test]
fn the_pairings_are_held_against_colours_and_result() {
    let warnings = |row: &str| {
        let folder = tempfile::tempdir().unwrap();
        let (pairings, out) = (folder.path().join("round.csv"), folder.path().join("out"));
        fs::write(&pairings, format!("Board,White,Black,Result\n1,Reti,Tartakower,\n12,{row}\n")).unwrap();
        run!("batch", SHEET, "-o", out, "--pairings", pairings);
        assert!(text(out.join("games.pgn")).contains("Morphy P"));
        text(out.join("report.csv"))
    };
    let sound = warnings("Morphy P,Paulsen L,0-1");
    assert!(!sound.contains("who had White") && !sound.contains("1-0"), "{sound}");
    assert!(warnings("Paulsen L,Morphy P,").contains("who had White"));
    assert!(warnings("Morphy P,Paulsen L,1-0").contains("1-0"));
}

/// The folder was written by a release, and must never be changed.
#[test]
fn a_stored_header_and_its_list_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    crate::common::copy_folder("tests/data/format-2-header".as_ref(), folder.path());
    let (out, list) = (folder.path().join("workspace"), folder.path().join("club.txt"));
    let stored = text(out.join("games.pgn"));
    assert!(stored.contains("[WhiteElo \"2690\"]") && stored.contains("[Round \"4\"]"));
    fs::remove_file(out.join("games.pgn")).unwrap();
    assert!(!run!("batch", folder.path().join("scans"), "-o", out).err.contains("reading pages"));
    assert_eq!(text(out.join("games.pgn")), stored);

    fs::write(&list, "Paulsen, Louis").unwrap();
    run!("batch", "-o", out, "--players", list);
    assert!(text(out.join("games.pgn")).contains("[Black \"Paulsen, Louis\"]"), "the stored ink is matched");
}
