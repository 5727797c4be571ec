//! Corrections, on evidence made from text.

use fastrand::Rng;
use shakmaty::Position;
use shakmaty::san::SanPlus;

use super::*;
use crate::chess::Ply;
use crate::decode::style_tests::{random_game, san};
use crate::decode::tests::{GAME, moves};
use crate::evidence::PageScan;
use crate::models::Models;

fn draft(sheets: &[&str], language: &str, fixes: &[&str]) -> Draft<'static> {
    let page = |written: &&str| {
        vec![NamedScan { file: "sheet".into(), index: 0, scan: PageScan::of_text(written).into() }]
    };
    let fixes = fixes.iter().map(|fix| fix.parse().unwrap()).collect();
    let mut draft = Draft::new(
        Models::without_networks(),
        sheets.iter().map(page).collect(),
        language.parse().ok().as_ref(),
        fixes,
    );
    // An empty sheet is refused, and can still be typed on.
    let _ = draft.read();
    draft
}

fn corrected(written: &str, language: &str, edits: &[Edit]) -> Result<String> {
    let mut draft = draft(&[written], language, &[]);
    edits.iter().try_for_each(|edit| draft.apply(edit).map(drop))?;
    Ok(moves(&draft.reading()))
}

pub fn play(ply: usize, text: &str) -> Edit {
    Edit::Moves(Correction::Play { ply: Ply(ply), text: text.to_owned(), typed: true, inserted: false })
}

pub fn insert(ply: usize, text: &str) -> Edit {
    Edit::Moves(Correction::Play { ply: Ply(ply), text: text.to_owned(), typed: true, inserted: true })
}

fn end(ply: usize) -> Edit {
    Edit::Moves(Correction::End { ply: Ply(ply) })
}

fn skip(ply: usize) -> Edit {
    Edit::Moves(Correction::SkipAt { ply: Ply(ply), sheet: 0 })
}

fn release(ply: usize) -> Edit {
    Edit::Moves(Correction::Release { ply: Ply(ply) })
}

const RUY: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6";
const CHECK: Edit = Edit::Check { checked: true };

#[test]
fn a_move_is_typed_in_english_or_in_the_sheets_language() {
    for text in ["Nc3", "Sc3", "sc3", " nc3 ", "b1c3"] {
        assert_eq!(corrected("e4 e5 Sf3 Sc6", "de", &[play(2, text)]).unwrap(), "e4 e5 Nc3 Nc6");
    }
    assert!(
        corrected("e4 e5 Sf3", "de", &[play(2, "Se5")]).unwrap_err().to_string().contains("not a legal move")
    );
    let error = corrected("e4 e5 Fc4 Fc5 Cf3 Cf6 d3", "fr", &[play(6, "Rf1")]).unwrap_err();
    assert!(error.to_string().ends_with("type Tf1 or Kf1"), "{error}");
}

#[test]
fn a_game_can_be_typed_where_nothing_was_read() {
    assert_eq!(
        corrected("_ _", "en", &[play(0, "d4"), play(1, "d5"), play(2, "c4"), play(3, "e6")]).unwrap(),
        "d4 d5 c4 e6"
    );
}

#[test]
fn a_confirmed_move_stays_with_its_cell_when_moves_are_inserted() {
    let edits = [play(6, "Ba4"), insert(2, "h3"), insert(3, "h6")];
    assert_eq!(corrected(RUY, "en", &edits).unwrap(), "e4 e5 h3 h6 Nf3 Nc6 Bb5 a6 Ba4 Nf6");
}

#[test]
fn an_end_stays_with_its_cell_until_it_is_released() {
    let edits = [end(6), insert(2, "h3"), insert(3, "h6"), release(8)];
    assert_eq!(corrected(RUY, "en", &edits[..3]).unwrap(), "e4 e5 h3 h6 Nf3 Nc6 Bb5 a6");
    assert_eq!(corrected(RUY, "en", &edits).unwrap(), "e4 e5 h3 h6 Nf3 Nc6 Bb5 a6 Ba4 Nf6");
}

#[test]
fn two_cells_in_a_row_are_skipped() {
    for sheet in ["e4 e5 a3 a6 Nf3 Nc6", "e4 e5 d4 d5 Nf3 Nc6", "e4 e5 Nc3 Nf6 Nf3 Nc6"] {
        assert_eq!(corrected(sheet, "en", &[skip(2), skip(2)]).unwrap(), "e4 e5 Nf3 Nc6", "{sheet}");
    }
}

#[test]
fn an_early_end_rewrites_no_move() {
    // Only the last moves tell that the first was h3.
    let sheet =
        format!("[ah]3 {} a3", GAME.replace("e4 e5", "e5 e4 a6").split(" Nf3").next().unwrap()) + " Nf6 h4";
    for sheet in [GAME, &sheet] {
        let whole = moves(&draft(&[sheet], "en", &[]).reading());
        for ply in 1..whole.split(' ').count() {
            let start = whole.split(' ').take(ply).collect::<Vec<_>>().join(" ");
            assert_eq!(moves(&draft(&[sheet], "en", &[&format!("{}=end", Ply(ply))]).reading()), start);
            assert_eq!(corrected(sheet, "en", &[end(ply)]).unwrap(), start);
        }
    }
}

#[test]
fn a_contradiction_is_refused_and_names_the_confirmed_move() {
    let error = corrected("e4 e5 Nf3 Nc6 Nxe5 Nxe5", "en", &[play(0, "e4"), play(4, "Nxe5"), play(2, "Nc3")])
        .map(drop);
    assert!(error.is_err_and(|error| error.to_string().contains("3. Nxe5")));
}

#[test]
fn a_checked_game_keeps_its_moves_under_another_language_and_other_evidence() {
    let mut own =
        draft(&[&GAME.replace('N', "S").replace('B', "L").replace('Q', "D").replace('R', "T")], "", &[]);
    own.apply(&CHECK).unwrap();
    let (sheets, french) =
        (own.game.state.sheets.clone(), Assigned { language: Some("fr".into()), ..Assigned::default() });
    own.sheets[0][0].scan = PageScan { reader: "newer".into(), ..PageScan::of_text(RUY) }.into();
    own.game
        .refresh(sheets, french, Context { models: Models::without_networks(), scans: &own.sheets })
        .unwrap();
    assert_eq!(moves(&own.reading()), GAME);
    own.apply(&play(4, "Bc4")).unwrap();
    assert!(own.game.state.checked.is_none() && moves(&own.reading()).starts_with("e4 e5 Nf3 d6 Bc4"));
    own.apply(&Edit::Undo).unwrap();
    assert!(
        own.game.state.checked.is_some() && moves(&own.reading()) == GAME && own.reading().unread.is_empty()
    );
}

#[test]
fn checking_keeps_the_rest_of_the_sheet_only_if_it_is_moves() {
    let goes_on = |sheet: &str, edits: &[Edit]| {
        let mut draft = draft(&[sheet], "en", &[]);
        assert!(draft.reading().pgn().contains("The sheet goes on"), "{sheet}");
        edits.iter().for_each(|edit| drop(draft.apply(edit).unwrap()));
        draft.reading().pgn().contains("The sheet goes on")
    };
    assert!(!goes_on(&format!("{GAME} Kf7 a4"), &[CHECK]));
    let illegal = format!("{RUY} O-O Be7 Ka8 Kh1 Kb8 Kg1 Ka7 Kh2");
    assert!(goes_on(&illegal, &[CHECK]) && !goes_on(&illegal, &[end(10), CHECK]));
}

/// A sheet of a random game, with some cells unclear, illegible or left out.
pub fn random_sheet(rng: &mut Rng, game: &[String]) -> String {
    let cell = |san: &String| match rng.u8(..30) {
        0 => "~".to_owned(),
        1 => String::new(),
        2..5 => san.replacen('e', "[ec]", 1).replacen('b', "[hb]", 1),
        _ => san.clone(),
    };
    game.iter().map(cell).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_insertion_brings_no_move_in_among_the_checked_ones_before_it() {
    let mut draft = draft(&["a3 Nh6 f3 fxg4 Na6 c6 b4 c5 c4 g6 d4 h6 gxh6 g5"], "en", &[]);
    let check = || Edit::Check { checked: true };
    for edit in [check(), end(10), play(1, "Nh6"), insert(2, "e4"), skip(1), check()] {
        draft.apply(&edit).unwrap();
    }
    assert_eq!(moves(&draft.reading()), "e4 c6 b4 c5");
    draft.apply(&insert(3, "Qc7")).unwrap();
    assert_eq!(moves(&draft.reading()), "e4 c6 b4 Qc7");
}

pub fn random_moves(rng: &mut Rng, plies: usize) -> Vec<String> {
    random_game(rng, plies).iter().map(|step| san(step).to_string()).collect()
}

pub fn random_edit(rng: &mut Rng, shown: &Reading) -> Edit {
    let ply = rng.usize(..=shown.moves.len());
    let position = shown.position(Ply(ply)).unwrap();
    let any = rng
        .choice(position.legal_moves())
        .map_or("e4".into(), |played| SanPlus::from_move(position, played).to_string());
    let exact = |text: &String, inserted| {
        Edit::Moves(Correction::Play { ply: Ply(ply), text: text.clone(), typed: false, inserted })
    };
    match rng.u8(..14) {
        0..4 => exact(shown.moves.get(ply).map_or(&any, |played| &played.san), false),
        4 => exact(&any, false),
        5 | 6 => exact(&any, true),
        7 => skip(ply),
        8 => end(ply),
        9 => release(ply),
        10 => Edit::Check { checked: rng.u8(..4) > 0 },
        11 => Edit::Tags { tags: [("White".to_owned(), rng.alphabetic().to_string())].into() },
        12 => Edit::Undo,
        _ => Edit::Redo,
    }
}

/// The confirmed moves in order, but for those that an edit is about.
fn confirmed(draft: &Draft, edit: Option<&Edit>) -> Vec<(String, Vec<usize>)> {
    let (shown, mut plies) = (draft.reading(), Vec::from_iter(draft.game.state.corrections.confirmed()));
    plies.sort();
    plies.dedup();
    plies.retain(|own| match edit {
        Some(Edit::Moves(Correction::Play { ply, inserted: false, .. } | Correction::Release { ply })) => {
            own != ply
        }
        Some(Edit::Moves(Correction::End { ply })) => own < ply,
        _ => true,
    });
    let bare = |ply: Ply| {
        let played = shown.position(ply).map(|position| {
            shown.moves[ply.0].san.parse::<SanPlus>().unwrap().san.to_move(&position).unwrap()
        });
        (
            played.map(|played| format!("{:?} {}", played.role(), played.to())).unwrap(),
            shown.moves[ply.0].cells.clone(),
        )
    };
    plies.into_iter().map(bare).collect()
}

#[test]
fn random_edits_keep_confirmed_checked_and_written_moves() {
    let (seeds, mut applied) = (std::env::var("SEEDS").map_or(24, |seeds| seeds.parse().unwrap()), 0);
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let game = random_moves(rng, 16);
        let sheets = [random_sheet(rng, &game), random_sheet(rng, &game)];
        let mut draft = draft(&[sheets[0].as_str(), &sheets[1]][..1 + usize::from(seed % 3 == 0)], "en", &[]);
        let mut checked: Vec<(Checked, String)> = Vec::new();
        for step in 0..14 {
            let (before, was_checked) = (draft.reading(), draft.game.state.checked.is_some());
            let edit = random_edit(rng, &before);
            let (mut kept, place) =
                (confirmed(&draft, Some(&edit)), format!("seed {seed}, step {step}, {edit:?}"));
            let Ok(said) = draft.apply(&edit) else {
                assert_eq!(moves(&draft.reading()), moves(&before), "{place}");
                continue;
            };
            let (after, skipped) = draft.game.shown(&draft.sheets);
            let place = format!("{place}\n{sheets:?}\n{}\n{}", moves(&before), moves(&after));
            applied += 1;
            if let Some(state) = &draft.game.state.checked {
                checked.push((state.clone(), moves(&before)));
                let first = checked.iter().find(|(known, _)| known == state).unwrap();
                assert!(moves(&after) == first.1 && !matches!(edit, Edit::Moves(_)), "{place}");
            }
            match edit {
                Edit::Undo | Edit::Redo => continue,
                Edit::Check { .. } | Edit::Tags { .. } => {
                    assert_eq!(moves(&after), moves(&before), "{place}")
                }
                Edit::Moves(Correction::End { ply }) => {
                    assert!(sans(&after).eq(sans(&before).take(ply.0)), "{place}");
                    continue;
                }
                Edit::Moves(Correction::Play { ply, .. }) if was_checked => {
                    assert!(sans(&after).take(ply.0).eq(sans(&before).take(ply.0)), "{place}");
                }
                _ => {}
            }
            kept.retain(|(_, cells)| cells.iter().all(|cell| !skipped.contains(cell)));
            let mut now = confirmed(&draft, None).into_iter();
            let stays = |(played, cells): &(String, Vec<usize>)| {
                now.any(|own| {
                    own.0 == *played && (cells.is_empty() || cells.iter().any(|cell| own.1.contains(cell)))
                })
            };
            assert!(kept.iter().all(stays), "{place}\n{kept:?}");
            let is_kept = |cell: &usize| {
                skipped.contains(cell) || after.moves.iter().any(|played| played.cells.contains(cell))
            };
            for played in before.moves.iter().filter(|played| !played.cells.iter().all(is_kept)) {
                assert!(said.concat().contains(&played.san), "{place}\n{said:?}");
            }
        }
    }
    assert!(applied > 7 * seeds, "{applied}");
}
