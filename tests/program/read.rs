//! `scoresheet read`, on the samples and on bad input.

use std::fs;

use image::{GrayImage, imageops};
use serde_json::{Value, json};

use crate::common::{english, games, hatched, program, run_with, text, truth};

/// The game on the pictures in `tests/data/formats`.
const SHORT_GAME: &str = "1. e4 c6 2. d4 d5 3. Nc3 dxe4 4. Nxe4 Nf6 5. Qd3 e5 6. dxe5 Qa5+ *";
const SHORT: &str = "tests/data/formats/plain.jpg";

#[test]
fn a_game_opens_on_lichess() {
    let moves = "e4_c6_d4_d5_Nc3_dxe4_Nxe4_Nf6_Qd3_e5_dxe5_Qa5";
    assert_eq!(
        run!("read", SHORT, "--format", "lichess").out,
        format!("https://lichess.org/analysis/pgn/{moves}\n")
    );
}

#[test]
fn every_sample_gives_its_true_game_and_language() {
    for (name, language, pages) in [
        ("english", "en", &["english"][..]),
        ("english", "es", &["english-copy"]),
        ("german", "de", &["german"]),
        ("russian", "ru", &["russian-front", "russian-back"]),
        ("latin", "la", &["latin"]),
        ("latin-running", "la", &["latin-running"]),
    ] {
        let reading =
            scoresheet::Sheet::new(pages.iter().map(|page| format!("samples/{page}.jpg"))).read().unwrap();
        assert_eq!(games(&reading.pgn()), [truth(name)], "{pages:?}");
        assert!(
            reading.languages[0].iter().any(|code| code == language),
            "{pages:?}: {:?}",
            reading.languages
        );
    }
}

#[test]
fn an_illegible_first_row_of_a_block_is_no_caption() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sheet.png");
    hatched(40..42).save(&file).unwrap();
    let reading = scoresheet::Sheet::new([file]).read().unwrap();
    assert_eq!((reading.cells.len(), reading.cells[42].text.as_str()), (80, "Qf6+"));
    assert!(reading.moves[40].doubtful && games(&reading.pgn()) == [truth("english")]);
}

#[test]
fn a_lost_first_row_keeps_its_place_beside_the_next_block() {
    let (folder, (mut sheet, cells)) = (tempfile::tempdir().unwrap(), english());
    for &[left, top, right, bottom] in &cells[..2] {
        let paper = GrayImage::from_pixel(right - left, bottom - top + 4, sheet[(right, top)]);
        imageops::replace(&mut sheet, &paper, left.into(), i64::from(top) - 2);
    }
    let file = folder.path().join("sheet.png");
    sheet.save(&file).unwrap();
    let reading = scoresheet::Sheet::new([file]).read().unwrap();
    assert_eq!((reading.cells.len(), reading.cells[2].text.as_str()), (80, "f4"));
}

#[test]
fn the_json_keeps_to_the_contract() {
    let run = run!("read", "samples/english.jpg", "--copy", "samples/english-copy.jpg", "--format", "json");
    let json: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!([&json["language"], &json["result"], &json["languages"][1][0]], ["en", "1-0", "es"]);
    let played = &json["moves"][4];
    assert!(
        played["san"] == "Bc4" && played["doubtful"] == false && played["confidence"].as_f64() > Some(0.9)
    );
    let cells = json["cells"].as_array().unwrap();
    assert_eq!(cells.len(), 80 + 100);
    let about =
        |cell: &Value| json!([cell["sheet"], cell["page"], cell["number"], cell["side"], cell["text"]]);
    assert_eq!(
        [about(&cells[1]), about(&cells[179])],
        [json!([0, 0, 1, "black", "e5"]), json!([1, 0, 50, "black", ""])]
    );
    let [a, b, c, d]: [[f32; 2]; 4] = serde_json::from_value(cells[0]["corners"].clone()).unwrap();
    assert!(a[0] < b[0] && b[1] < c[1] && d[0] < c[0] && a[1] < d[1]);
}

#[test]
fn every_format_gives_the_same_game_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> =
        fs::read_dir("tests/data/formats").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 25);
    for file in files {
        let misnamed = folder.path().join("sheet.gif");
        fs::copy(&file, &misnamed).unwrap();
        let run = run!("read", misnamed);
        assert_eq!(games(&run.out), [SHORT_GAME], "{}: {}", file.display(), run.err);
    }
}

#[test]
fn corners_are_in_the_pixels_after_exif_rotation() {
    let corner = |file: &str| scoresheet::Sheet::new([file]).read().unwrap().cells[0].corners[0];
    let (plain, turned) = (corner(SHORT), corner("tests/data/formats/exif.jpg"));
    assert!((plain[0] - turned[0]).abs() + (plain[1] - turned[1]).abs() < 8.0, "{plain:?} {turned:?}");
}

#[test]
fn bad_input_gets_one_line_and_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let half = |name: &str| {
        fs::read(format!("tests/data/formats/{name}"))
            .map(|bytes| file(name, &bytes[..bytes.len() / 2]))
            .unwrap()
    };
    let waves = image::GrayImage::from_fn(900, 700, |x, y| {
        [(128.0 + 99.0 * ((x * y) as f32 / 4e3).sin()) as u8].into()
    });
    waves.save(folder.path().join("waves.png")).unwrap();
    let mut huge = fs::read("tests/data/formats/plain.bmp").unwrap();
    huge[18..26].copy_from_slice(&[0, 128, 0, 0, 0, 128, 0, 0]);
    let mut vast = fs::read("tests/data/formats/ccitt.pdf").unwrap();
    let at = vast.windows(7).position(|start| start == b"/Width ").unwrap();
    vast.splice(at + 7..at + 7, *b"999");
    // Zeros take the place of a part of the picture, so that the rest of the file stays where it was.
    let spoiled = |name: &str, from: usize, end: &[u8]| {
        let mut pdf = fs::read(format!("tests/data/formats/{name}")).unwrap();
        let find = |word: &[u8], after: usize| {
            after + pdf[after..].windows(word.len()).position(|at| at == word).unwrap()
        };
        let start = find(b"stream", find(b"/Width", 0));
        let stop = find(b"endstream", start) - 1;
        pdf[start + from..stop].fill(0);
        pdf[start + from..][..end.len()].copy_from_slice(end);
        file(&format!("{from}-{}-{name}", end.len()), &pdf)
    };
    let closed = [&fs::read(SHORT).unwrap()[..8000], &[0xFF, 0xD9]].concat();
    let output = file("game.pgn", b"precious");
    for (input, cause) in [
        (folder.path().join("missing.jpg"), "os error"),
        (folder.path().to_owned(), "is a folder"),
        (file("empty.jpg", b""), "is empty"),
        (file("notes.jpg", b"1. e4 e5"), "not an image"),
        (half("plain.jpg"), "cut short"),
        (half("palette.png"), "cut short"),
        (half("turned.pdf"), "cut short"),
        (file("closed.jpg", &closed), "cut short"),
        (spoiled("turned.pdf", 9, b""), "page 1: the image is damaged"),
        (spoiled("turned.pdf", 8000, b""), "page 1: the image is damaged"),
        (spoiled("turned.pdf", 8000, b"\xFF\xD9"), "page 1: the image is damaged"),
        (spoiled("ccitt.pdf", 1500, b""), "page 1: the image is damaged"),
        (file("huge.bmp", &huge), "more than the limit"),
        (file("vast.pdf", &vast), "more than the limit"),
        (folder.path().join("waves.png"), "no score sheet"),
        ("tests/data/empty-form.jpg".into(), "no moves are written"),
        ("samples/russian-back.jpg".into(), "a later page"),
    ] {
        let run = run!("read", input, "-o", output);
        assert_eq!((run.code, run.out.as_str(), run.err.lines().count()), (1, "", 1), "{}", run.err);
        assert!(run.err.contains(input.to_str().unwrap()) && run.err.contains(cause), "{}", run.err);
    }
    assert_eq!(text(&output), "precious");
}

#[test]
fn no_output_replaces_a_picture_or_pairings() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a.jpg", fs::read(SHORT).unwrap()),
        ("scan", fs::read("tests/data/formats/ccitt.pdf").unwrap()),
        ("round.txt", b"White,Black\nAmes,Cruz\n".to_vec()),
        ("round.pgn", b"[White \"Ames\"]\n[Black \"Cruz\"]\n\n*\n".to_vec()),
        ("round.xlsx", b"PK\x03\x04\x14\0\x06\0".to_vec()),
    ] {
        let file = folder.path().join(name);
        fs::write(&file, &bytes).unwrap();
        for run in [run!("read", "-o", file, SHORT), run!("convert", "samples/german.pgn", "-o", file)] {
            assert!(run.code == 1 && run.err.contains("would be overwritten"), "{name}: {}", run.err);
        }
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    let own = folder.path().join("game.pgn");
    for _ in 0..2 {
        assert_eq!(run!("read", SHORT, "--tag", "White=Ames", "--tag", "Black=Cruz", "-o", own).code, 0);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for flags in [
        ["--fix", "12=e4"],
        ["--lang", "klingon"],
        ["--tag", "no value"],
        ["--pieces", "KKK"],
        ["--to", "xx"],
    ] {
        assert_eq!(run!("read", SHORT, flags[0], flags[1]).code, 2, "{flags:?}");
    }
}

#[test]
fn fixes_tags_and_letters_are_applied() {
    let run = run!(
        "read",
        SHORT,
        "--pieces",
        "KDTLS",
        "--fix",
        "4b=Nd7",
        "--fix",
        "5b=end",
        "--tag",
        r#"White=A "B" \"#,
        "--to",
        "fr",
        "-q"
    );
    assert_eq!(
        (games(&run.out), run.err),
        (vec!["1. e4 c6 2. d4 d5 3. Cc3 dxe4 4. Cxe4 Cd7 5. Dd3 *".to_owned()], String::new())
    );
    assert!(run.out.contains(r#"[White "A \"B\" \\"]"#));
    let impossible = run!("read", SHORT, "--fix", "1w=Qh5");
    assert!(impossible.code == 1 && impossible.err.contains("1w=Qh5"));
}

#[test]
fn explain_writes_a_picture_of_each_stage() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run!("read", SHORT, "--explain", folder.path()).code, 0);
    for stage in ["1-page", "2-layout", "3-cells", "4-reading"] {
        assert!(image::open(folder.path().join(format!("page1-{stage}.png"))).unwrap().width() > 300);
    }
}

#[test]
fn the_dialogue_corrects_and_undoes() {
    let run = run_with(&[&"read", &SHORT, &"-i"], b"6b\nKe7\nDxd3\nu\n6w\nend\nu\n6b\nZz9\nLb4\nq\n");
    assert!(run.err.contains("Zz9 is not a legal move"), "{}", run.err);
    assert_eq!(games(&run.out), [SHORT_GAME.replace("Qa5+", "Bb4+")]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = program().args(["read", SHORT, "-q"]).stdout(writer).output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn the_manual_and_completions_know_every_command() {
    for page in [run!("man").out, run!("completions", "bash").out, run!("--help").out] {
        assert!(
            ["read", "batch", "review", "merge", "convert", "languages"]
                .iter()
                .all(|name| page.contains(name))
        );
    }
}
