//! `scoresheet batch`, `merge` and `export`, on piles made of the samples.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::{games, program, text, truth};

/// A folder whose `scans` are these samples, numbered from 1.
fn pile(samples: &[&str]) -> (TempDir, PathBuf, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (scans, out) = (folder.path().join("scans"), folder.path().join("out"));
    fs::create_dir(&scans).unwrap();
    for (sample, number) in samples.iter().zip(1..) {
        fs::copy(format!("samples/{sample}.jpg"), scans.join(format!("{number}.jpg"))).unwrap();
    }
    (folder, scans, out)
}

fn column(workspace: &Path, name: &str) -> Vec<String> {
    let rows = csv::Reader::from_path(workspace.join("report.csv")).unwrap().into_deserialize();
    rows.map(|row: Result<HashMap<String, String>, _>| row.unwrap().remove(name).unwrap()).collect()
}

fn pgn(workspace: &Path) -> String {
    text(workspace.join("games.pgn"))
}

#[test]
fn a_pile_is_sorted_and_every_page_accounted_for() {
    let (_folder, scans, out) =
        pile(&["russian-back", "english", "german", "russian-front", "english-copy", "german"]);
    image::open(scans.join("5.jpg")).unwrap().rotate180().save(scans.join("5.jpg")).unwrap();
    fs::copy("tests/data/empty-form.jpg", scans.join("7.jpg")).unwrap();
    image::GrayImage::from_pixel(800, 1100, [240].into()).save(scans.join("8.png")).unwrap();
    fs::write(scans.join("=cut.jpg"), &fs::read("samples/latin.jpg").unwrap()[..9000]).unwrap();
    fs::write(scans.join("notes.txt"), "round 3").unwrap();
    let run = run!("batch", scans, "-o", out);
    assert_eq!(games(&pgn(&out)), ["russian", "english", "german"].map(truth));
    assert_eq!(column(&out, "game"), ["1", "2", "3", "1", "2", "3", "", "", "", ""]);
    assert_eq!(column(&out, "status")[4..], ["read", "duplicate", "empty", "empty", "error", "ignored"]);
    assert!(
        run.code == 1
            && run.out.is_empty()
            && run.err.contains("=cut.jpg")
            && run.err.contains("scoresheet review")
    );
}

#[test]
fn jobs_shards_reruns_and_rivals_give_the_same_games() {
    let (folder, scans, out) = pile(&["english", "russian-front", "russian-back", "english-copy"]);
    fs::copy("tests/data/formats/two-pages.tif", scans.join("5.tif")).unwrap();
    let at = |name: &str| folder.path().join(name);
    assert_eq!(run!("batch", scans, "-o", out, "--jobs", "1").code, 0);
    assert_eq!(games(&pgn(&out)).len(), 3);

    for shard in ["1", "2"] {
        assert_eq!(run!("batch", scans, "-o", at(shard), "--shard", format!("{shard}/2")).code, 0);
    }
    assert_eq!(run!("merge", at("2"), at("1"), "-o", at("merged")).code, 0);

    run!("batch", scans.join("4.jpg"), scans.join("3.jpg"), "-o", at("grown"));
    let second = run!("batch", scans, "-o", at("grown"), "--jobs", "3");
    assert!(second.err.contains("reading pages: 4/4"), "{}", second.err);

    let rivals =
        [(); 2].map(|()| program().arg("batch").arg(&scans).arg("-qo").arg(at("rivals")).spawn().unwrap());
    assert!(rivals.into_iter().all(|mut rival| rival.wait().unwrap().success()));
    for other in ["merged", "grown", "rivals"] {
        assert_eq!(
            (pgn(&at(other)), text(at(other).join("report.csv"))),
            (pgn(&out), text(out.join("report.csv"))),
            "{other}"
        );
    }
}

#[test]
fn the_user_can_say_what_a_game_is() {
    let (folder, scans, _) = pile(&["russian-front", "russian-back", "english", "english-copy"]);
    for (how, numbers) in [
        ("2", ["1", "1", "2", "2"]),
        ("file", ["1", "", "2", "3"]),
        ("folder", ["1"; 4]),
        ("auto", ["1", "1", "2", "2"]),
    ] {
        run!("batch", scans, "-o", folder.path(), "--group", how);
        assert_eq!(column(folder.path(), "game"), numbers, "{how}");
    }
}

#[test]
fn tags_come_from_pairings_flags_and_a_table() {
    let (folder, scans, out) = pile(&["german", "english", "latin"]);
    let (pairings, table) = (folder.path().join("round.csv"), folder.path().join("tags.csv"));
    let rows = "1;Anderssen, Adolf;Kieseritzky, Lionel\r\n2;Morphy, Paul;Anderssen, Adolf\r\n3;Réti, Richard;Tartakower, Savielly";
    fs::write(&pairings, format!("\u{feff}Round 3\r\n\r\nBOARD;white;Black\r\n{rows}")).unwrap();
    fs::write(&table, "File,Site,White\n1.jpg,Vienna,\n3.JPG,,=1+1\n").unwrap();
    run!("batch", scans, "-o", out, "--pairings", pairings, "--tags", table, "--tag", "Site=London");
    assert_eq!(column(&out, "white"), ["Réti, Richard", "Anderssen, Adolf", "'=1+1"]);
    assert!(column(&out, "remarks")[2].contains("no row of the pairings"));
    let first = pgn(&out);
    assert!(
        first.starts_with("[Event \"?\"]\n[Site \"Vienna\"]")
            && first.contains("[Site \"London\"]")
            && first.contains("[Board \"3\"]")
    );
    run!("batch", scans, "-o", out);
    assert_eq!(pgn(&out), first);
}

#[test]
fn files_in_the_way_and_newer_formats_are_left_alone() {
    let (folder, scans, out) = pile(&["latin"]);
    fs::write(folder.path().join("games.pgn"), "mine").unwrap();
    assert!(run!("batch", scans, "-o", folder.path()).err.contains("in the way"));
    assert_eq!(pgn(folder.path()), "mine");
    fs::create_dir(&out).unwrap();
    fs::write(out.join("workspace.json"), r#"{"format": 3}"#).unwrap();
    assert!(run!("batch", scans, "-o", out).err.contains("newer scoresheet"));
    assert_eq!(run!("batch", scans, "-o", folder.path().join("games.pgn/out")).code, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_read_once() {
    use std::os::unix::ffi::OsStrExt;
    let (_folder, scans, out) = pile(&["latin"]);
    fs::rename(scans.join("1.jpg"), scans.join(std::ffi::OsStr::from_bytes(b"r\xe9ti.jpg"))).unwrap();
    assert_eq!([run!("batch", scans, "-o", out).code, run!("batch", scans, "-o", out).code], [0, 0]);
    assert_eq!((games(&pgn(&out)), column(&out, "status")), (vec![truth("latin")], vec!["read".to_owned()]));
}

#[test]
fn a_deleted_input_is_reported_and_a_hint_is_quoted() {
    let folder = tempfile::tempdir().unwrap();
    let (scan, output) = (folder.path().join("a.jpg"), folder.path().join("$x & y"));
    std::fs::copy("tests/data/formats/plain.jpg", &scan).unwrap();
    assert_eq!(run!("batch", scan, "-o", output).code, 0);
    std::fs::remove_file(&scan).unwrap();
    let run = run!("batch", folder.path(), "-o", output);
    assert!(text(output.join("report.csv")).contains("1,\"missing\",1,1"), "{}", run.err);
    assert_eq!(games(&text(output.join("games.pgn"))).len(), 1);
    assert!(
        cfg!(windows) || run.err.contains(&format!("scoresheet review '{}'", output.display())),
        "{}",
        run.err
    );
}
