//! Random games, in every style and language, from clean evidence.

use fastrand::Rng;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position, Role};
use unicode_normalization::UnicodeNormalization;

use super::tests::{moves, read, read_with};
use crate::evidence::PageScan;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::forms::Style;
use crate::notation::signs::{self, Choices, Signs};
use crate::notation::{Language, Notation, descriptive};

/// Each move is as likely as any other, but that captures are favoured.
pub fn random_game(rng: &mut Rng, plies: usize) -> Vec<(Chess, Move)> {
    let (mut position, mut game) = (Chess::default(), Vec::new());
    while let Some(mut played) = rng.choice(position.legal_moves()).filter(|_| game.len() < plies) {
        if rng.f32() < 0.3 {
            played = rng.choice(position.capture_moves()).unwrap_or(played);
        }
        game.push((position.clone(), played));
        position.play_unchecked(played);
    }
    game
}

pub fn san((position, played): &(Chess, Move)) -> SanPlus {
    SanPlus::from_move(position.clone(), *played)
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Habit {
    Plain,
    Long,
    /// `ed`, `Nxe`, `NxP`, `xd5`, `Ngf3`: any form of the list, now and then.
    AnyForm,
    CapitalFiles,
    SmallPieces,
    OwnFiles,
    Accents,
    Stops,
    Comments,
    Words,
    BarePromotion,
}

const HABITS: [Habit; 11] = {
    use Habit::*;
    [
        Plain,
        Long,
        AnyForm,
        CapitalFiles,
        SmallPieces,
        OwnFiles,
        Accents,
        Stops,
        Comments,
        Words,
        BarePromotion,
    ]
};

fn writer(rng: &mut Rng, language: &Language, habit: Habit) -> Notation {
    let mut pick = |choices: Choices| rng.choice(choices).unwrap().0.to_owned();
    let mut signs = Signs {
        capture: pick(signs::CAPTURE),
        dash: pick(signs::DASH),
        check: pick(signs::CHECK),
        mate: pick(signs::MATE),
        promotion: pick(signs::PROMOTION),
        castling: pick(signs::CASTLING),
        en_passant: pick(signs::EN_PASSANT),
        ..Signs::default()
    };
    signs.capture_last = signs.capture == ":" && rng.bool();
    signs.letter_last = ["ar", "he"].contains(&language.code()) && habit == Habit::Plain;
    let word = |words: &[String]| {
        let plain = words.first()?.nfd().filter(char::is_ascii).collect::<String>();
        (habit == Habit::Words && plain.len() > 1).then_some(plain)
    };
    signs.check = word(language.check_words()).unwrap_or(signs.check);
    signs.mate = word(language.mate_words()).unwrap_or(signs.mate);
    Notation {
        language: language.clone(),
        style: if habit == Habit::Long { Style::Long } else { Style::Short },
        signs,
    }
}

/// The move as this writer puts it, wherever that means no other move.
fn written(rng: &mut Rng, notation: &Notation, habit: Habit, (position, played): &(Chess, Move)) -> String {
    let files = notation.language.files();
    let respell = |text: &str| -> String {
        let letter = |c: char| match (habit, "abcdefgh".find(c)) {
            (Habit::CapitalFiles, Some(_)) => c.to_ascii_uppercase().to_string(),
            (Habit::SmallPieces, None) if c != 'O' && c != 'X' => c.to_ascii_lowercase().to_string(),
            (Habit::OwnFiles, Some(file)) if !files.is_empty() => files[file].clone(),
            (Habit::Accents, Some(4)) => "é".to_owned(),
            _ => c.to_string(),
        };
        let (body, word) = text.split_at(
            text.len()
                - ["ch", "e.p.", "ep"]
                    .iter()
                    .filter_map(|word| text.rfind(word).filter(|&at| at > 1).map(|at| text.len() - at))
                    .max()
                    .unwrap_or(0),
        );
        body.chars().map(letter).collect::<String>() + word
    };
    let all =
        |played: Move| notation.spellings(&san(&(position.clone(), played)), Some((played, position.turn())));
    let letters = |text: &str| {
        let is_sign = |shape: &Shape| super::kinds::is_sign(*shape);
        shapes(text).into_iter().filter(|shape| !is_sign(shape)).collect::<Vec<_>>()
    };
    let own = all(*played);
    let chosen = if habit == Habit::AnyForm && rng.f32() < 0.3 { rng.choice(&own).unwrap() } else { &own[0] };
    let mut text = respell(&chosen.0);
    let others = position.legal_moves().into_iter().filter(|other| other != played).flat_map(all);
    if others
        .flat_map(|(other, _)| [letters(&respell(&other)), letters(&other)])
        .any(|other| other == letters(&text))
    {
        text = own[0].0.clone();
    }
    match habit {
        Habit::Stops => text + ".",
        Habit::Comments if rng.bool() => text + rng.choice(signs::COMMENTS).unwrap(),
        Habit::BarePromotion if played.promotion() == Some(Role::Queen) => Notation {
            signs: Signs { promotion: String::new(), ..notation.signs.clone() },
            ..notation.clone()
        }
        .write(&san(&(position.clone(), *played))),
        _ => text,
    }
}

#[test]
fn a_random_game_in_any_style_and_language_decodes_to_itself() {
    let seeds = std::env::var("SEEDS").map_or(90, |seeds| seeds.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..seeds {
        let (mut rng, mut habit) = (Rng::with_seed(seed as u64), HABITS[seed % HABITS.len()]);
        let language = &Language::all()[seed % Language::all().len()];
        if !language.files().is_empty() && rng.bool() {
            habit = Habit::OwnFiles;
        }
        let (notation, game) =
            (writer(&mut rng, language, habit), random_game(&mut rng, if seed % 8 == 0 { 160 } else { 70 }));
        let sheet: Vec<String> = game.iter().map(|step| written(&mut rng, &notation, habit, step)).collect();
        let truth: Vec<String> = game.iter().map(|step| san(step).to_string()).collect();
        let reading = read(&sheet.join(" "));
        if moves(&reading) != truth.join(" ") {
            let ply = truth
                .iter()
                .zip(&reading.moves)
                .take_while(|(san, read)| **san == read.san)
                .count()
                .min(truth.len() - 1);
            let found = reading.moves.get(ply).map(|played| (&played.san, played.doubtful));
            failures.push(format!(
                "seed {seed}, {language} as {}, {habit:?}: ply {ply} of {}, {} is {}, not {found:?}: {}",
                reading.language,
                truth.len(),
                sheet[ply],
                truth[ply],
                sheet.join(" ")
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_sheet_in_long_form_is_read_whole() {
    let reading = read("e2-e4 e7-e5 Sg1-f3 d7-d6 Sf3xe5 d6xe5 Lf1-c4 Lc8-g4 Dd1xg4 Sb8-c6 0-0 Sg8-f6");
    assert_eq!(
        (moves(&reading).as_str(), reading.doubts()),
        ("e4 e5 Nf3 d6 Nxe5 dxe5 Bc4 Bg4 Qxg4 Nc6 O-O Nf6", 0)
    );
}

#[test]
fn a_clean_move_that_the_prior_would_overrule_stands_as_a_doubt() {
    let reading = read("e4 d5 Qg4 a5 Q4g6 dxe4 Qxg7 Nd7 a4 Ndf6");
    assert_eq!(moves(&reading), "e4 d5 Qg4 a5 Qg6 dxe4 Qxg7 Nd7 a4 Ndf6");
    assert!(reading.moves[4].doubtful);
}

#[test]
fn a_last_move_in_a_rare_form_is_kept() {
    assert_eq!(
        moves(&read("e4 e5 Hf3 Hc6 Fb5 a6 Fa4 Hf6 Ve2 Gya6a5")),
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 Qe2 a5"
    );
}

#[test]
fn a_hebrew_king_on_the_e_file_is_not_the_queen() {
    let reading = read("ה4 ה5 פו3 פג6 רג4 רג5 מה2 מה7 מהה1 מהו8 מד1 מד8");
    assert_eq!(moves(&reading), "e4 e5 Nf3 Nc6 Bc4 Bc5 Ke2 Ke7 Qe1 Qf8 Kd1 Kd8");
    assert!(reading.moves.iter().all(|played| played.note.is_none()));
}

#[test]
fn a_letter_may_follow_a_move_that_names_its_origin() {
    for (cell, played) in [("bd2ح", "Nbd2"), ("fd2ح", "Nfd2")] {
        let reading = read(&format!("d4 d5 f3ح f6ح f4ف f5ف {cell} c6ح"));
        assert_eq!(reading.moves[6].san, played);
    }
}

#[test]
fn only_a_word_for_check_is_cut_off_a_move() {
    let cut = |text: &str| {
        super::words::without_word(&crate::evidence::Evidence::of_text(text))
            .map(|(rest, check)| (rest.text(), check))
    };
    for whole in ["Nf3xe5", "Nf3!?", "Nf3?!", "e8=A", "Rd1-d8"] {
        assert_eq!(cut(whole), None, "{whole}");
    }
    for (text, rest, check) in [
        ("Df7xec", "Df7", true),
        ("e8=Qch", "e8=Q", true),
        ("O-Och", "O-O", true),
        ("exd6e.p.", "exd6", false),
    ] {
        assert_eq!(cut(text), Some((rest.to_owned(), check)));
    }
}

/// Either knight or rook may have gone out and back, and the board is the same. Only one line can castle.
#[test]
fn lines_that_differ_in_castling_rights_are_kept_apart() {
    let page = PageScan::of_text("e4 e5 Nf3 Nf6 Be2 Be7 [RN]g1 a6 ~ a5 O-O O-O d3 d6");
    let reading = read_with(&[&page], &[]).unwrap();
    assert_eq!(moves(&reading), "e4 e5 Nf3 Nf6 Be2 Be7 Ng1 a6 Nf3 a5 O-O O-O d3 d6");
}

#[test]
fn a_random_game_in_descriptive_notation_is_detected_and_decodes_to_itself() {
    for (seed, language) in
        (0..8).zip(descriptive::languages().take(2).collect::<Vec<_>>().into_iter().cycle())
    {
        let (notation, game) =
            (Notation::in_style(language, Style::Descriptive), random_game(&mut Rng::with_seed(seed), 60));
        let sheet =
            Vec::from_iter(game.iter().map(|(position, played)| notation.write_at(*played, position)))
                .join(" ");
        let reading = read(&sheet);
        assert_eq!(
            (reading.notation.as_str(), reading.language.as_str()),
            ("descriptive", language.code()),
            "{sheet}"
        );
        for (step, read) in game.iter().zip(&reading.moves).take_while(|(_, read)| !read.doubtful) {
            assert_eq!(san(step).to_string(), read.san, "{sheet}");
        }
        let right = game.iter().zip(&reading.moves).filter(|(step, read)| san(step).to_string() == read.san);
        assert!(right.count() + 2 >= game.len(), "{sheet}");
    }
}

#[test]
fn a_description_of_two_moves_is_settled_by_a_later_one_or_is_a_doubt() {
    let reading = read("P-K4 P-K4 P-B4 PxP Kt-B3 P-KKt4 B-B4 P-Kt5 Castles PxKt QxP");
    assert_eq!(
        (moves(&reading).as_str(), reading.doubts()),
        ("e4 e5 f4 exf4 Nf3 g5 Bc4 g4 O-O gxf3 Qxf3", 0)
    );
    let open = read("P-K4 P-K4 Kt-KB3 Kt-QB3 B-B4 B-B4 P-Q3 P-Q3 P-R3 Q-K2");
    assert_eq!(Vec::from_iter((0..10).filter(|&ply| open.moves[ply].doubtful)), [8]);
}
