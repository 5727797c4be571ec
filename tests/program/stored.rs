//! Workspaces of every format, stale pages and damaged files.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::{copy_folder, games, text, truth};

/// The folders in `tests/data` were written by releases, in another place, and must never be changed.
const FORMATS: [&str; 2] = ["format-1", "format-2"];

fn copy_of(format: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&Path::new("tests/data").join(format), folder.path());
    let workspace = folder.path().join("workspace");
    (folder, workspace)
}

fn pgn(workspace: &Path) -> String {
    text(workspace.join("games.pgn"))
}

#[test]
fn a_workspace_of_any_format_opens_whole() {
    for format in FORMATS {
        let (folder, workspace) = copy_of(format);
        let (stored, cases) = (pgn(&workspace), folder.path().join("cases"));
        assert!(stored.contains("Bb4+") && stored.contains("[Round \"7\"]"));
        fs::remove_file(workspace.join("games.pgn")).unwrap();
        let run = run!("batch", folder.path().join("scans"), "-o", workspace, "--lang", "fr");
        assert!(!run.err.contains("reading pages"), "{}", run.err);
        assert_eq!(pgn(&workspace), stored);

        assert_eq!(run!("export", workspace, "-o", cases).code, 0);
        let case: serde_json::Value =
            serde_json::from_str(text(cases.join("cases.jsonl")).lines().next().unwrap()).unwrap();
        assert_eq!([&case["language"], &case["moves"][11]], ["de", "Bb4+"]);
        assert!(
            games(&run!("read", cases.join(case["pages"][0].as_str().unwrap())).out)[0]
                .starts_with("1. e4 c6 2. d4")
        );
    }
}

#[test]
fn a_workspace_of_any_format_is_merged_without_its_scans_and_left_as_it_was() {
    for format in FORMATS {
        let ((folder, workspace), merged) = (copy_of(format), tempfile::tempdir().unwrap());
        fs::remove_dir_all(folder.path().join("scans")).unwrap();
        let marker = text(workspace.join("workspace.json"));
        assert_eq!(run!("merge", workspace, "-o", merged.path()).code, 0);
        assert_eq!((pgn(merged.path()), text(workspace.join("workspace.json"))), (pgn(&workspace), marker));
    }
}

#[test]
fn stale_pages_are_named_and_read_again_under_a_checked_game() {
    let (folder, workspace) = copy_of("format-1");
    let (stored, scans) = (pgn(&workspace), folder.path().join("scans"));
    assert!(run!("batch", scans, "-o", workspace).err.contains("--rescan"));
    let run = run!("batch", "--rescan", "-o", workspace);
    assert!(
        run.code == 0 && run.err.contains("reading pages: 3/3") && !run.err.contains("stale"),
        "{}",
        run.err
    );
    assert_eq!(pgn(&workspace), stored);
    assert!(text(workspace.join("report.csv")).contains("\"yes\""));
}

#[test]
fn any_one_damaged_file_is_named_and_stops_nothing() {
    let (first, scans) = (tempfile::tempdir().unwrap(), ["samples/german.jpg", "samples/latin.jpg"]);
    let pairings = first.path().join("round.csv");
    fs::write(&pairings, "White,Black\nRéti Richard,Tartakower Savielly\n").unwrap();
    let sound = first.path().join("sound");
    run!("batch", scans[0], scans[1], "-o", sound, "--pairings", pairings);
    assert_eq!(games(&pgn(&sound)), ["german", "latin"].map(truth));
    let files = walkdir::WalkDir::new(&sound).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|ending| ending == "json")).collect();
    assert_eq!(files.len(), 9);
    for (number, file) in files.iter().enumerate() {
        let (copy, name) = (first.path().join(number.to_string()), file.strip_prefix(&sound).unwrap());
        copy_folder(&sound, &copy);
        fs::write(copy.join(name), "{").unwrap();
        let run = run!("batch", scans[1], "-o", copy);
        assert_eq!((run.code, pgn(&copy)), (0, pgn(&sound)), "{name:?}: {}", run.err);
        let is_item = name.components().count() > 1;
        assert!(!is_item || run.err.contains(name.file_name().unwrap().to_str().unwrap()), "{}", run.err);
    }
}
