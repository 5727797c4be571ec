//! The decoder on evidence made from text.

use std::ops::ControlFlow;

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::{Chess, Position};

use super::*;
use crate::evidence::alphabet::Shape;
use crate::evidence::{Evidence, normalise};

/// A game of 17 moves that ends in mate, and has a knight and a rook that need their file.
pub const GAME: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 \
                        Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";

pub fn moves(reading: &Reading) -> String {
    reading.moves.iter().map(|played| played.san.as_str()).collect::<Vec<_>>().join(" ")
}

pub fn read_with(sheets: &[&PageScan], fixes: &[&str]) -> Result<Reading> {
    let fixes: Vec<Fix> = fixes.iter().map(|fix| fix.parse().unwrap()).collect();
    let sheets = sheets.iter().map(|&page| Source { pages: vec![page], ..Source::default() }).collect();
    let Decoded { reading, warnings, .. } =
        decode(Models::without_networks(), &Request { sheets, fixes, ..Request::default() })?;
    Ok(Reading { warnings: warnings.iter().map(Warning::to_string).collect(), ..reading })
}

pub fn read(written: &str) -> Reading {
    read_with(&[&PageScan::of_text(written)], &[]).unwrap()
}

fn with(from: &str, to: &str) -> String {
    assert!(GAME.contains(from));
    GAME.replacen(from, to, 1)
}

fn in_language(game: &str, language: &Language) -> String {
    let spell = |san: &str| crate::notation::Notation::of(language).write(&san.parse().unwrap());
    game.split(' ').map(spell).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_clean_sheet_is_read_with_no_doubt() {
    let reading = read(GAME);
    assert_eq!((moves(&reading).as_str(), reading.doubts(), reading.result.as_str()), (GAME, 0, "1-0"));
}

#[test]
fn a_listed_name_brings_its_place_and_a_rating_keeps_its_own() {
    let page = crate::header::tests::page("0,-3 Black; 2,-3 ~Ann Lee; 8,-3 Black Elo; 10.5,-3 ~1850");
    let mut reading = read_with(&[&page], &[]).unwrap();
    let [name, rating] = <[_; 2]>::try_from(reading.header.clone()).unwrap();
    let elsewhere = [[1.0, 2.0]; 4];
    let listed = |tag: &str| crate::header::Field { tag: tag.to_owned(), corners: elsewhere, ..name.clone() };
    reading.take(&["White", "Black", "BlackElo"].map(listed));
    let places = Vec::from_iter(reading.header.iter().map(|field| (field.tag.as_str(), field.corners)));
    assert_eq!(places, [("White", elsewhere), ("Black", elsewhere), ("BlackElo", rating.corners)]);
}

#[test]
fn every_language_is_detected() {
    let game = format!("{} Ke7", GAME.split(" Qb8+").next().unwrap()).replace("Nxd7 Ke7", "Ke7 Kb1");
    for language in Language::distinct() {
        let reading = read(&in_language(&game, language));
        assert_eq!(moves(&reading), game, "{language}");
    }
}

#[test]
fn an_unclear_file_is_likelier_greek_where_the_others_are() {
    let g3 = |written: &str| {
        let last = read(written).moves.pop().unwrap();
        last.alternatives.iter().find(|other| other.san == "g3").map_or(last.confidence, |it| it.confidence)
    };
    let greek = g3("ε4 ε5 Ιζ3 Ιγ6 Αγ4 Αγ5 δ3 δ6 Ιγ3 Ιζ6 Αε3 Αβ6 [hη]3");
    let latin = g3("e4 e5 Ιf3 Ιc6 Αc4 Αc5 d3 d6 Ιc3 Ιf6 Αe3 Αb6 [hη]3");
    assert!(greek > 2.0 * latin, "{greek} {latin}");
}

#[test]
fn other_spellings_give_the_same_game() {
    for (from, to) in [
        ("dxe5", "de"),
        ("dxe5", "d:e5"),
        ("Bxf3", "BxN"),
        ("Nf3", "Ng1-f3"),
        ("e4", "e2e4"),
        ("Nf3", "Ngf3"),
        ("Bxb5+", "Bb5"),
        ("O-O-O", "000"),
        ("Rd8#", "Rd8++"),
        ("Rd8#", "Rd8#Mattum"),
        ("Qb8+", "Qb8ch"),
    ] {
        assert_eq!(moves(&read(&with(from, to))), GAME, "{to}");
    }
}

#[test]
fn slips_are_put_right_and_reported() {
    for (from, to, note) in [
        ("Nf6", "Nf3", "written Nf3, played Nf6"),
        ("Qe7", "Qe2", "written Qe2, played Qe7"),
        ("Bc4", "~", "illegible"),
        ("Bc4", "_", "the cell is empty"),
        ("Nc3 ", "", "not written"),
        ("Qb3 Qe7", "Qb3 Qe7 Qb3 Qe7", "is no move of the game"),
    ] {
        let reading = read(&with(from, to));
        assert_eq!(moves(&reading), GAME, "{to}");
        assert!(
            reading.moves.iter().flat_map(|played| &played.note).any(|found| found.contains(note)),
            "{to}"
        );
    }
}

#[test]
fn a_shape_that_is_always_misread_is_learned_from_the_sheet() {
    let reading = read(&GAME.replace('5', "S"));
    assert_eq!(moves(&reading), GAME);
    assert!(reading.doubts() < 3, "{}", reading.doubts());
}

#[test]
fn a_late_move_settles_an_early_one() {
    let start = "Nf3 Nf6 Nc3 Nc6 [ah]3 e6 g3 g6 Bg2 Bg7 O-O O-O d3 d6 Bd2 Bd7 Qc1 Qc8 Re1 Re8 Rb1 Rb8";
    let played = &read(&format!("{start} a4 a5 h3 h6")).moves[4];
    assert_eq!((played.san.as_str(), played.doubtful), ("a3", false));
    assert_eq!(read(&format!("{start} h4 a5 a3 h6")).moves[4].san, "h3");
}

#[test]
fn an_open_question_is_a_doubt_with_its_alternative() {
    let played = &read("e4 e5 Nf3 Nc6 Bc4 Bc5 d3 [ah]6").moves[7];
    let mut both = [played.san.as_str(), &played.alternatives[0].san];
    both.sort_unstable();
    assert!(played.doubtful && both == ["a6", "h6"], "{played:?}");
}

#[test]
fn the_end_is_found_and_the_result_read() {
    for (end, result) in [("1-0", "1-0"), ("_ 0-1 ~ ~", "0-1"), ("½-½", "1/2-1/2"), ("_ _ ~", "*")] {
        let reading = read(&format!("e4 e5 Nf3 Nc6 Bb5 a6 {end}"));
        assert_eq!((moves(&reading).as_str(), reading.result.as_str()), ("e4 e5 Nf3 Nc6 Bb5 a6", result));
    }
}

#[test]
fn writing_far_below_the_game_costs_it_no_move() {
    let game = GAME.split(" Qb8+").next().unwrap();
    let reading = read(&format!("{game} {} Ra1 ~ Kb2", "_ ".repeat(30)));
    assert_eq!(moves(&reading), game);
}

#[test]
fn no_move_is_made_up_after_a_word_for_resigning() {
    for (end, result) in [("Resigns", "0-1"), ("Ruaigns [BL]w4 N[tf]u [Ly]e", "0-1"), ("_ abandona", "1-0")] {
        let reading = read(&format!("e4 e5 Nf3 Nc6 Bb5 a6 {end}"));
        assert_eq!((moves(&reading).as_str(), reading.result.as_str()), ("e4 e5 Nf3 Nc6 Bb5 a6", result));
    }
    assert_eq!(moves(&read("e4 e5 Nf3 Nc6 Bb5 a6 O-O ab")), "e4 e5 Nf3 Nc6 Bb5 a6 O-O axb5");
}

#[test]
fn an_offer_with_the_last_move_is_a_doubtful_draw() {
    let offered = read("e4 e5 Nf3 Nc6 Bb5(=)");
    assert!(offered.result == "1/2-1/2" && offered.header[0].doubtful);
    assert_eq!(read("e4 e5 Nf3(=) Nc6 Bb5").result, "*");
    let lost = read("e4 e5 Nf3 Nc6 Bb5(=) 0-1");
    assert!(lost.result == "0-1" && !lost.header[0].doubtful);
}

#[test]
fn a_part_of_a_move_is_no_result() {
    let result = |cell: usize| {
        let mut page = crate::header::tests::page("2,9 #1/2");
        page.cells = PageScan::of_text("e4 e5 Nf3 Nc6 _ _").cells;
        page.lines[0].corners = page.cells[cell].corners;
        read_with(&[&page], &[]).unwrap().result
    };
    assert_eq!([1, 3, 4].map(result), ["*", "*", "1/2-1/2"]);
}

#[test]
fn writing_that_is_no_game_gives_no_moves() {
    let reading = read("Kf6 Rh7 Ke5 Rxa7 Kd4 Ra4+ Kc3 Kg2 Rb2+ Kf3 Kb3 Rh4");
    assert!(reading.moves.is_empty() && reading.unread.len() == 12, "{}", moves(&reading));
}

#[test]
fn the_game_stops_before_an_illegal_move_and_no_earlier_one_is_bent() {
    let reading = read("e4 e5 Nf3 d6 Bb5+ Nf6 O-O Be7 d4 exd4 Nxd4 O-O Nc3 a6 Ba4 b5 Bb3 c5 Nf3 c4");
    assert_eq!((moves(&reading).as_str(), reading.unread.len()), ("e4 e5 Nf3 d6 Bb5+", 15));
    assert!(reading.warnings[0].starts_with("3... Nf6 is illegal"), "{:?}", reading.warnings);
}

#[test]
fn no_move_is_called_illegal_after_one_that_is_a_guess() {
    let reading = read("e4 e5 Nf3 ~ Bb5+ Nf6 O-O Be7 d4 exd4 Nxd4 O-O Nc3 a6 Ba4 b5 Bb3 c5 Nf3 c4");
    assert!(reading.warnings.iter().all(|warning| !warning.contains("is illegal")), "{:?}", reading.warnings);
}

#[test]
fn a_scrawl_is_not_called_an_illegal_move() {
    let reading =
        read("e4 e5 Nf3 d6 Bb5+ [NBRQK][fghab][65432] O-O Be7 d4 exd4 Nxd4 O-O Nc3 a6 Ba4 b5 Bb3 c5");
    assert!(reading.warnings.iter().all(|warning| !warning.contains("is illegal")), "{:?}", reading.warnings);
    assert_eq!(reading.moves.len(), 18);
}

#[test]
fn two_sheets_make_up_for_each_other() {
    let german = in_language(&with("Qb3 Qe7 ", ""), &"de".parse().unwrap());
    let reading =
        read_with(&[&PageScan::of_text(&with("Bg5 b5", "~ ~")), &PageScan::of_text(&german)], &[]).unwrap();
    assert_eq!((moves(&reading).as_str(), reading.languages[1][0].as_str()), (GAME, "de"));
}

#[test]
fn a_second_sheet_that_agrees_adds_no_doubt() {
    let murky = |text: String, file: char| text.replace(file, &format!("[uvwy{file}]"));
    let page = PageScan::of_text(&"bde".chars().fold(GAME.to_owned(), murky));
    let [alone, both] = [1, 2].map(|count| {
        let reading = read_with(&vec![&page; count], &[]).unwrap();
        assert_eq!(moves(&reading), GAME);
        reading.moves.iter().map(|played| 1.0 - played.confidence).sum::<f32>()
    });
    assert!(both < 0.9 * alone, "{both} against {alone}");
}

#[test]
fn a_last_move_with_a_misread_letter_is_not_lost() {
    assert_eq!(moves(&read(&with("Rd8#", "[bRh][da]8#"))), GAME);
}

#[test]
fn a_copy_that_is_mostly_misread_takes_nothing_away() {
    let wrong = |(ply, san): (usize, &'static str)| {
        if ply < 12 { san } else { ["~", "Ka1", "h5", "~", "Qh8"][ply % 5] }
    };
    let copy = PageScan::of_text(&Vec::from_iter(GAME.split(' ').enumerate().map(wrong)).join(" "));
    let own = PageScan::of_text(&with("Bg5 b5", "~ b5"));
    let sheets = [&own, &copy].map(|page| Source { pages: vec![page], ..Source::default() }).to_vec();
    let decoded = decode(Models::without_networks(), &Request { sheets, joined: true, ..Request::default() });
    assert_eq!(moves(&decoded.unwrap().reading), moves(&read_with(&[&own], &[]).unwrap()));
}

#[test]
fn sheets_of_two_games_are_not_blended() {
    let other = PageScan::of_text("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7");
    let reading = read_with(&[&PageScan::of_text(GAME), &other], &[]).unwrap();
    assert!(moves(&reading) == GAME && reading.warnings[0].contains("different games"));
}

#[test]
fn fixes_hold_or_fail_clearly() {
    let page = PageScan::of_text("e4 e5 Nf3 Nc6 Bb5 a6");
    let fixed = |fixes: &[&str]| read_with(&[&page], fixes).map(|reading| moves(&reading));
    assert_eq!(fixed(&["2b=Nf6", "3b=end"]).unwrap(), "e4 e5 Nf3 Nf6 Bb5");
    assert_eq!(fixed(&["4w=Ba4"]).unwrap(), "e4 e5 Nf3 Nc6 Bb5 a6 Ba4");
    for fixes in [&["1w=Nf6"][..], &["2w=end", "3w=Bb5"], &["1w=e4", "1w=d4"]] {
        assert!(fixed(fixes).unwrap_err().to_string().contains("no legal game"), "{fixes:?}");
    }
}

/// Plays a PGN's moves, and fails on an illegal one.
struct Replay;

impl Visitor for Replay {
    type Tags = ();
    type Movetext = (Chess, Vec<String>);
    type Output = Vec<String>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        assert!(name != b"White" || *value.decode() == *br#"a "b" \"#);
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Self::Movetext> {
        ControlFlow::Continue(Default::default())
    }

    fn san(&mut self, (position, moves): &mut Self::Movetext, san: SanPlus) -> ControlFlow<Self::Output> {
        position.play_unchecked(san.san.to_move(position).unwrap());
        moves.push(san.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (_, moves): Self::Movetext) -> Self::Output {
        moves
    }
}

#[test]
fn whatever_the_evidence_the_output_is_a_legal_game() {
    let mut played = 0;
    for seed in 0..16 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let noise = seed as f32 / 16.0;
        let mut page = || {
            let mut page = PageScan::of_text(GAME);
            for cell in &mut page.cells {
                let frames = rng.usize(..=32);
                match (rng.f32() < noise, rng.bool()) {
                    (true, true) => cell.evidence = Evidence::of_text(GAME.split(' ').nth(frames).unwrap()),
                    (true, false) => {
                        let frame = |_| normalise(Shape::all().map(|_| 40.0 * rng.f32()).collect());
                        cell.evidence = Evidence::from_scores((0..frames).map(frame));
                    }
                    (false, _) => {}
                }
            }
            page
        };
        let pages = [page(), page()];
        let mut reading = read_with(&[&pages[0], &pages[1]][..1 + seed as usize % 2], &[]).unwrap();
        reading.set_tag("White", r#"a "b" \"#).unwrap();
        let pgn = reading.pgn();
        let again = Reader::new(pgn.as_bytes()).read_game(&mut Replay).unwrap().unwrap();
        assert_eq!(again.join(" "), moves(&reading), "seed {seed}");
        assert!(reading.moves.iter().all(|played| (0.0..=1.0).contains(&played.confidence)), "seed {seed}");
        assert!(pgn.lines().all(|line| line.len() < 80));
        played += again.len();
    }
    assert!(played > 160, "{played}");
}

#[test]
fn a_fix_far_past_the_writing_is_refused() {
    let page = PageScan::of_text("e4 e5 Nf3 Nc6");
    for (fix, cause) in
        [("601b=e4", "limit of 600"), ("300w=e4", "more than 20 moves"), ("300w=end", "more than 20 moves")]
    {
        let error = read_with(&[&page], &[fix]).unwrap_err().to_string();
        assert!(error.contains(cause), "{fix}: {error}");
    }
    assert_eq!(read_with(&[&page], &["4w=Ba4"]).unwrap().moves.len(), 7);
}

#[test]
fn only_moves_count_towards_the_limit() {
    let reading = read(&format!("{GAME}{}", " 4711".repeat(2 * limits::MOVES)));
    assert_eq!(moves(&reading), GAME);
    let page = PageScan::of_text(&"Nf3 Nf6 Ng1 Ng8 ".repeat(limits::MOVES / 2 + 10));
    assert!(read_with(&[&page], &[]).unwrap_err().to_string().contains("limit of 600"));
}

#[test]
fn notation_is_told_from_figures_and_from_the_other_notation() {
    use crate::notation::plain::{descriptive_lead, extent_of_notation};
    let cells =
        |text: &str| Vec::from_iter(PageScan::of_text(text).cells.into_iter().map(|cell| cell.evidence));
    assert_eq!(extent_of_notation(&cells(&format!("e4 e5{}", " 4711".repeat(50)))), 5);
    assert_eq!(extent_of_notation(&cells("e415 e519 ~~ Nc612")), 2);
    assert!(descriptive_lead(&cells("C3AR A2C D4T")) > 2.0);
    assert!(descriptive_lead(&cells("P-Q3:5 Kt-Bi R-Kt1:")) > 2.0);
    assert!(descriptive_lead(&cells("e8D c3 Ac4")) < -2.0);
}
