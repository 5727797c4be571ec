//! Typed notation, in every language and as people save it.

use scoresheet::{Language, convert};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position, Role};

use crate::common::{games, run_with};

const SPANISH_GAME: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. O-O Nf6 1/2-1/2";

fn converted(text: &str, from: Option<&Language>) -> Vec<String> {
    let one = |game: Result<scoresheet::Converted, _>| {
        game.map_or_else(|error| format!("{error}"), |game| games(&game.pgn()).remove(0))
    };
    convert(text, from).into_iter().map(one).collect()
}

#[test]
fn the_articles_examples_convert_exactly() {
    let mate = "1. e4 e5 2. Qh5 $6 Nc6 3. Bc4 Nf6 $4 4. Qxf7# 1-0";
    for (text, pgn) in [
        ("1. e4 e5 2. Ef3 Ec6 3. Sb5 a6", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *"),
        ("1. e4\te5\n2. Ef3\tEc6\n3. Sb5\ta6\n", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *"),
        ("1. e4 e5 2. Dh5?! Ec6 3. Sc4 Ef6?? 4. Dxf7# 1-0", mate),
        ("1. e4 e5\n2. Dh5?! Ec6\n3. Sc4 Ef6??\n4. Dxf7 Mattum\n1-0", mate),
    ] {
        assert_eq!(converted(text, None), [pgn]);
        assert_eq!(converted(text, "la".parse().ok().as_ref()), [pgn]);
    }
}

#[test]
fn prose_comments_variations_and_tags_are_kept() {
    let prose = "1. e4 e5 2. Sf3 and Black must guard e5, so 2... Sc6 {the usual} (2... d6) 3. Lb5!";
    let pgn = "1. e4 e5 2. Nf3 {and Black must guard e5 so} 2... Nc6 {the usual} ( 2... d6 ) 3. Bb5 $1 *";
    assert_eq!(converted(prose, None)[0].replace(',', ""), pgn);
    let tagged =
        convert("[White \"Réti, \\\"R\\\"\"]\n[ECO \"A04\"]\n\n1. Sf3 *", None).remove(0).unwrap().pgn();
    assert!(
        tagged.contains(
            "[White \"Réti, \\\"R\\\"\"]\n[Black \"?\"]\n[Result \"*\"]\n[ECO \"A04\"]\n\n1. Nf3 *"
        )
    );
}

#[test]
fn text_is_taken_as_people_save_it() {
    let text = "Meine Partie\r\n\r\n1.e4\u{a0}e5\r\n2.\tSf3\tSc6\r\n3. Lb5 a6\r\n4. 0–0 Sf6\r\n½–½\r\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
        utf16(u16::to_le_bytes, text),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        b"No;White;Black\n1;e4;e5\n2;Sf3;Sc6\n3;Lb5;a6\n4;0-0;Sf6\n;1/2-1/2;\n".to_vec(),
    ] {
        let run = run_with(&[&"convert"], &bytes);
        assert_eq!((games(&run.out), run.code), (vec![SPANISH_GAME.to_owned()], 0), "{}", run.err);
    }
}

#[test]
fn a_bad_move_is_explained_and_the_other_games_are_written() {
    let run = run_with(
        &[&"convert"],
        b"1. d4 d5 *\n\n1. e4 e5\n2. Nf4 *\n\n1. Nf3 a6 2. d3 a5 3. Nd2 *\n\n1. c4 *\n",
    );
    let broken = ["1. e4 e5 {The text goes on: Nf4} *", "1. Nf3 a6 2. d3 a5 {The text goes on: Nd2} *"];
    assert_eq!(games(&run.out), ["1. d4 d5 *", broken[0], broken[1], "1. c4 *"]);
    assert_eq!(run.code, 1);
    assert!(run.err.contains("line 4: 2. Nf4 is not a legal move") && run.err.contains("Nf3"), "{}", run.err);
    assert!(run.err.contains("line 6: 3. Nd2 is ambiguous: Nbd2 or Nfd2"), "{}", run.err);
}

#[test]
fn a_game_that_fits_two_languages_says_so() {
    let game = convert("1. e4 e5 2. Se2", None).remove(0).unwrap();
    assert!(game.warnings[0].contains("fits too"), "{:?}", game.warnings);
}

#[test]
fn the_table_lists_every_language() {
    let table = run!("languages").out;
    assert_eq!(table.lines().count(), 1 + Language::all().len());
    assert!(Language::all().len() >= 45 && table.contains("Russian") && table.contains("Кр"));
}

fn random_game(rng: &mut fastrand::Rng) -> Vec<(Chess, Move)> {
    let (mut position, mut game) = (Chess::default(), Vec::new());
    while let Some(played) = rng.choice(position.legal_moves()).filter(|_| game.len() < 120) {
        game.push((position.clone(), played));
        position.play_unchecked(played);
    }
    game
}

/// Ways to respell a move, given in a language's letters, that leave it the same move.
const STYLES: [fn(String, Move) -> String; 9] = [
    |text, _| text,
    |text, _| text.replace('x', ":").replace('#', "++"),
    |text, _| text.replace('x', "×").replace('+', "†").replace('#', "≠"),
    |text, played| {
        if played.role() == Role::Pawn { text.replace('x', "") } else { text.replace(['+', '#'], "") }
    },
    |text, _| text.replace("0-0", "O-O").replace("-0", "-O").replace('=', "").replace('+', "ch"),
    |text, _| text.replace('-', "").replace('=', "/"),
    |text, played| if played.is_en_passant() { text + " e.p." } else { text.replace('-', "–") },
    |text, _| {
        text.split_once('=')
            .map_or(text.clone(), |(start, piece)| format!("{start}({})", piece.trim_end_matches(['+', '#'])))
    },
    |text, played| match (played.is_castle(), played.from()) {
        (false, Some(from)) => {
            let piece = text.split(|c| "abcdefghx12345678".contains(c)).next().unwrap();
            let end = &text[text.rfind(&played.to().to_string()).unwrap()..];
            format!("{piece}{from}{}{end}", if played.is_capture() { "x" } else { "-" })
        }
        _ => text,
    },
];

#[test]
fn random_games_survive_every_language_and_style() {
    let mut rng = fastrand::Rng::with_seed(5);
    for language in Language::all() {
        for (number, style) in STYLES.iter().enumerate() {
            let game = random_game(&mut rng);
            let numbered = |(ply, text): (usize, String)| {
                if ply % 2 == 0 { format!("{}. {text} ", ply / 2 + 1) } else { text + "\n" }
            };
            let english = game
                .iter()
                .map(|(position, played)| SanPlus::from_move(position.clone(), *played).to_string());
            let original =
                convert(&english.enumerate().map(numbered).collect::<String>(), None).remove(0).unwrap();
            let translated = original.notation(language);
            assert_eq!(converted(&translated, Some(language)), games(&original.pgn()), "{language}");

            let words = games(&translated).remove(0);
            let respelled = words.split(' ').filter(|word| !word.ends_with('.')).zip(&game);
            let respelled = respelled.map(|(word, (_, played))| style(word.to_owned(), *played));
            let text: String = respelled.enumerate().map(numbered).collect();
            assert_eq!(
                converted(&text, Some(language)),
                games(&original.pgn()),
                "{language}, style {number}:\n{text}"
            );
            if number == 0 {
                assert_eq!(converted(&text, None), games(&original.pgn()), "{language}, detected");
            }
        }
    }
}
