//! What an archive holds: descriptive notation, games from other starts, and several sheets to a scan.

use std::path::Path;

use image::{GrayImage, Luma, imageops};

use crate::common::{english, games, hatched, text, truth};

/// After 20... Ng4 of `samples/russian.pgn`, where its front ends.
const FEN: &str = "2rr2k1/1b2qppp/pb2p3/1p2P3/1P3Pn1/P1NB4/1B2Q1PP/R4R1K w - - 3 21";

/// Pictures on a scanner's glass, each with its top left corner.
fn on_glass(file: &Path, (width, height): (u32, u32), pictures: &[(&GrayImage, (u32, u32))]) {
    let mut glass = GrayImage::from_pixel(width, height, Luma([235]));
    for &(picture, (left, top)) in pictures {
        imageops::replace(&mut glass, picture, left.into(), top.into());
    }
    glass.save(file).unwrap();
}

/// Samples, two in a row, each turned by some quarters.
fn flatbed(file: &Path, sheets: &[(&str, u8)]) {
    const PLACE: u32 = 1500;
    let turned = Vec::from_iter(sheets.iter().map(|(name, turns)| {
        let sheet = image::open(format!("samples/{name}.jpg")).unwrap().thumbnail(PLACE, PLACE).into_luma8();
        (0..*turns).fold(sheet, |sheet, _| imageops::rotate90(&sheet))
    }));
    let placed = Vec::from_iter(turned.iter().zip((0..).map(|at| (at % 2 * PLACE, at / 2 * PLACE))));
    on_glass(file, (2 * PLACE, PLACE * sheets.len().div_ceil(2) as u32), &placed);
}

#[test]
fn a_sheet_in_descriptive_notation_is_detected() {
    let run = run!("read", "samples/descriptive.jpg", "--format", "json");
    assert!(run.out.contains(r#""notation":"descriptive""#), "{}", run.err);
    assert_eq!(games(&run!("read", "samples/descriptive.jpg").out), [truth("descriptive")]);
    assert_eq!(run!("read", "samples/german.jpg", "--notation", "short").code, 0);
}

#[test]
fn a_game_is_read_from_a_position_at_the_top_of_its_page_or_in_its_row() {
    let rest = format!("21.{}", truth("russian").split_once(" 21.").unwrap().1);
    let back = run!("read", "samples/russian-back.jpg", "--fen", FEN, "--fix", "22b=Rxc3");
    assert!(
        games(&back.out) == [rest.clone()] && back.out.contains(&format!("[FEN \"{FEN}\"]\n[SetUp \"1\"]")),
        "{}",
        back.err
    );
    let whole =
        run!("read", "samples/russian-front.jpg", "samples/russian-back.jpg", "--tag", format!("FEN={FEN}"));
    assert_eq!(games(&whole.out), [rest.as_str()]);
    assert!(
        run!("read", "samples/russian-back.jpg", "--fen", FEN, "--fix", "3w=e4").err.contains("comes before")
    );
    assert_eq!(run!("read", "samples/russian-back.jpg", "--fen", "8/8/8 w").code, 2);

    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run!("batch", "samples/russian-back.jpg", "--fen", FEN, "-o", folder.path()).code, 0);
    assert_eq!(games(&text(folder.path().join("games.pgn"))), [rest]);
}

#[test]
fn sheets_on_one_scan_become_pages_whichever_way_they_lie() {
    let folder = tempfile::tempdir().unwrap();
    let [four, two, out] = ["four.png", "two.png", "out"].map(|name| folder.path().join(name));
    flatbed(&four, &[("english", 0), ("german", 2), ("russian-front", 1), ("russian-back", 0)]);
    assert_eq!(run!("batch", four, "-o", out).code, 0);
    let pgn = text(out.join("games.pgn"));
    let mut read = games(&pgn);
    read.sort();
    assert_eq!(read, ["russian", "german", "english"].map(truth));
    assert_eq!(text(out.join("report.csv")).matches("\"read\"").count(), 4);

    // A lost page is found again in its picture.
    let second = out
        .join("pages")
        .read_dir()
        .unwrap()
        .flatten()
        .find(|page| page.file_name().to_string_lossy().contains("s2"));
    std::fs::write(second.unwrap().path(), "{").unwrap();
    run!("batch", four, "-o", out);
    assert_eq!(text(out.join("games.pgn")), pgn);

    flatbed(&two, &[("german", 0), ("english", 0)]);
    let run = run!("read", two);
    assert!(games(&run.out) == [truth("english")] && run.err.contains("more than one game"), "{}", run.err);
    flatbed(&two, &[("russian-front", 0), ("russian-back", 0)]);
    let run = run!("read", two);
    assert!(games(&run.out) == [truth("russian")] && !run.err.contains("more than one game"), "{}", run.err);
}

#[test]
fn a_sheet_with_small_rows_is_found_beside_one_with_large_rows() {
    let folder = tempfile::tempdir().unwrap();
    let [file, out] = ["two.png", "out"].map(|name| folder.path().join(name));
    let [large, small] = [("english", 2400), ("german", 900)].map(|(name, size)| {
        image::open(format!("samples/{name}.jpg"))
            .unwrap()
            .resize(size, size, imageops::Triangle)
            .into_luma8()
    });
    on_glass(&file, (4200, 2400), &[(&large, (0, 0)), (&small, (3200, 0))]);
    assert_eq!(run!("batch", file, "-o", out).code, 0);
    assert_eq!(games(&text(out.join("games.pgn"))), ["english", "german"].map(truth));
}

#[test]
fn a_form_with_no_moves_lends_nothing_to_the_sheet_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("two.png");
    let [sheet, empty] = ["samples/german.jpg", "tests/data/empty-form.jpg"]
        .map(|file| image::open(file).unwrap().into_luma8());
    for other in [empty, hatched(0..46)] {
        for [own, beside] in [[(0, 0), (1500, 0)], [(1500, 0), (0, 0)], [(0, 1500), (0, 0)]] {
            on_glass(&file, (1500 + own.0 + beside.0, 1500 + own.1), &[(&sheet, own), (&other, beside)]);
            let run = run!("read", file);
            assert_eq!(games(&run.out), [truth("german")], "{}", run.err);
            assert!(run.out.contains("[White \"Richard") && run.out.contains("[Round \"?"), "{}", run.out);
        }
    }
}

#[test]
fn a_sheet_with_no_game_is_told_of_and_the_one_beside_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (file, (mut other, cells)) = (folder.path().join("two.png"), english());
    // All its cells are copies of one, which has a move or the result.
    for (copied, warning) in [(44, "more than one game"), (45, "another sheet may lie beside")] {
        let [left, top, right, bottom] = cells[copied];
        let ink = imageops::crop_imm(&other, left - 3, top - 2, right - left, bottom - top + 4).to_image();
        for &[left, top, ..] in &cells[..45] {
            imageops::replace(&mut other, &ink, i64::from(left) - 3, i64::from(top) - 2);
        }
        let sheet = image::open("samples/german.jpg").unwrap().into_luma8();
        on_glass(&file, (3000, 1500), &[(&sheet, (0, 0)), (&other, (1500, 0))]);
        let run = run!("read", file);
        assert!(games(&run.out) == [truth("german")] && run.err.contains(warning), "{}", run.err);
    }
}

#[test]
fn a_site_overwrites_nothing_of_anyone_elses() {
    let folder = tempfile::tempdir().unwrap();
    let [out, site] = ["out", "site"].map(|name| folder.path().join(name));
    run!("batch", "samples/latin.jpg", "-o", out);
    std::fs::create_dir(&site).unwrap();
    std::fs::write(site.join("index.html"), "ours").unwrap();
    for taken in [&out, &site] {
        assert!(run!("publish", out, "-o", taken).err.contains("would be overwritten"));
    }
    assert_eq!(text(site.join("index.html")), "ours");
}
