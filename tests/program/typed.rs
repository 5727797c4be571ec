//! Every word where a move should stand is played, or gets a message.

use std::ops::ControlFlow;

use fastrand::Rng;
use pgn_reader::{Nag, Outcome, RawComment, Reader, Skip, Visitor};
use scoresheet::convert;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position};

use crate::common::{games, run_with};

fn typed(text: &str) -> crate::common::Run {
    run_with(&[&"convert"], text.as_bytes())
}

#[test]
fn ordinary_spellings_give_their_game_with_no_message() {
    const SPANISH: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *";
    for (text, pgn) in [
        ("1. e4 e5 2. N f3 N c6 3. B b 5 a6", SPANISH),
        ("1.e4,e5; 2.Nf3,Nc6; 3.Bb5,a6;", SPANISH),
        ("1.- e4 e5 2.- Nf3 Nc6 3.-Bb5 a6", SPANISH),
        ("1) e4 e5 2) Nf3 Nc6 3) Bb5 a6", SPANISH),
        ("1.0\te4\te5\n2.0\tNf3\tNc6\n3.0\tBb5\ta6\n4.0\n", SPANISH),
        ("1,0;e4;e5\n2,0;Nf3;Nc6\n3,0;Bb5;a6\n", SPANISH),
        ("1. Round\nParis (1858)\n1. e2 - e4 (45) e5 1:23 2. Nf3 Nc6 3. Bb5 a6\n-----\n", SPANISH),
        ("[FEN \"\"]\n[SetUp \"1\"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *", SPANISH),
        ("1. e4 d5 2. e x d5 Q x d5 3. Nc3 *", "1. e4 d5 2. exd5 Qxd5 3. Nc3 *"),
        ("1.e4 e6 2.e5 Ke7 3.d4 d5 4.exd6 e.p.+ Kxd6", "1. e4 e6 2. e5 Ke7 3. d4 d5 4. exd6+ Kxd6 *"),
        (
            "1.a4 h5 2.a5 h4 3.a6 h3 4.axb7 hxg2 5.bxa8 N gxh1 = R 6. Bg2 *",
            "1. a4 h5 2. a5 h4 3. a6 h3 4. axb7 hxg2 5. bxa8=N gxh1=R 6. Bg2 *",
        ),
        ("1. e4 e5 2. Qh5 Nc6 (2... -- 3. Qxe5+) *", "1. e4 e5 2. Qh5 Nc6 ( 2... -- 3. Qxe5+ ) *"),
        ("1. e4 e5 ($142 1... c5 2. Nf3) 2. Nf3 *", "1. e4 e5 ( $142 1... c5 2. Nf3 ) 2. Nf3 *"),
        ("1.e4 e5 [1...d6 2.d4 1-0]\nNf3 *", "1. e4 e5 ( 1... d6 2. d4 ) 2. Nf3 *"),
        ("1. e4 e5 (to stop 2. d4) 2. Nf3 *", "1. e4 e5 {to stop 2. d4} 2. Nf3 *"),
        ("1. e4 ± e5 += 2. Nf3∞ f6 = 3. Nxe5 +/-", "1. e4 $16 e5 $14 2. Nf3 $13 f6 $10 3. Nxe5 $16 *"),
        ("1. e4 e5 2. Nf3 f6?+-", "1. e4 e5 2. Nf3 f6 $2 $18 *"),
        ("1. e4 e5 1-0{White won on time}", "1. e4 e5 {White won on time} 1-0"),
        ("1. e4 e5 2. Nf3 resigns 1-0", "1. e4 e5 2. Nf3 {resigns} 1-0"),
        ("1. e4 e5 2. White resigns 0-1", "1. e4 e5 {White resigns} 0-1"),
        ("1. e4 e5 ; 2. f4\n2. Nf3 *", "1. e4 e5 {2. f4} 2. Nf3 *"),
    ] {
        let run = typed(text);
        assert_eq!((games(&run.out), run.code, run.err.as_str()), (vec![pgn.to_owned()], 0, ""), "{text}");
    }
}

#[test]
fn a_bad_word_is_named_and_the_game_before_it_is_written() {
    for (text, error, pgn) in [
        (
            "1. e4 e5\n2. Nf3 Nc6\n3. Bb a6\n1-0",
            "line 3: 3. Bb is not",
            "1. e4 e5 2. Nf3 Nc6 {The text goes on: Bb a6} 1-0",
        ),
        ("1. e4 e5 2. Nf33 Nc6 3. Bb5", "2. Nf33 is not", "1. e4 e5 {The text goes on: Nf33 Nc6 3. Bb5} *"),
        ("1. e4 e5 2. ??? Nc6", "2. ??? is not", "1. e4 e5 {The text goes on: ??? Nc6} *"),
        ("1. e4 e5 2. Nf3 Nc 1-0", "2... Nc is not", "1. e4 e5 2. Nf3 {The text goes on: Nc} 1-0"),
        (
            "1. e4 e5 2. Nf3 Nb d5 3. d4",
            "2... Nb is not",
            "1. e4 e5 2. Nf3 {The text goes on: Nb d5 3. d4} *",
        ),
        ("e4 e5 Nf Nc6 Bb5", "2. Nf is not", "1. e4 e5 {The text goes on: Nf Nc6 Bb5} *"),
        (
            "1. e4 e5 2. Nf3 -- 3. Bc4",
            "2... -- is no move",
            "1. e4 e5 2. Nf3 {The text goes on: -- 3. Bc4} *",
        ),
        (
            "1. e4 e5 (1... c4 2. d4) 2. Nf3",
            "1... c4 is not",
            "1. e4 e5 {The text goes on: c4 2. d4} 2. Nf3 *",
        ),
        ("1. e4 e5 1-0 2. Nf3", "Nf3 comes after the result", "1. e4 e5 {The text goes on: 2. Nf3} 1-0"),
    ] {
        let run = typed(text);
        assert_eq!((games(&run.out), run.code), (vec![pgn.to_owned()], 1), "{text}");
        assert!(run.err.contains(error), "{text}: {}", run.err);
    }
}

#[test]
fn a_result_or_a_date_in_doubt_gets_a_warning() {
    for (text, warning, pgn) in [
        ("[Result \"0-1\"]\n1. e4 e5 1-0", "the Result tag says 0-1", "1. e4 e5 1-0"),
        ("1.f3 e5 2.g4 Qh4# 1-0", "the last position means 0-1", "1. f3 e5 2. g4 Qh4# 1-0"),
        ("[White \"A\"]\n[Result \"0-0\"]\n\n0-0", "no result 0-0", "{Result: 0-0} *"),
        ("[Result \"1/2-0\"]\n1. e4 e5 1/2-0", "no result 1/2-0", "{Result: 1/2-0} 1. e4 e5 *"),
        (
            "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0-0",
            "no result 0-0",
            "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 {Result: 0-0} *",
        ),
        ("[Date \"03/11/2024\"]\n1. e4 *", "the day or the month", "{Date: 03/11/2024} 1. e4 *"),
    ] {
        let run = typed(text);
        assert_eq!((games(&run.out), run.code), (vec![pgn.to_owned()], 0), "{text}");
        assert!(run.err.contains(warning), "{text}: {}", run.err);
    }
}

#[test]
fn tags_are_kept_and_made_valid() {
    let out = typed("[Event \"a\"]\n1. e4 1-0[Event \"b\u{202e}\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 b KQkq - 0 7\"]\n7... Kd7 *").out;
    assert!(
        out.contains("[Event \"b\"]")
            && out.contains("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 7\"]\n[SetUp \"1\"]"),
        "{out}"
    );
    assert_eq!(games(&out), ["1. e4 1-0", "7... Kd7 *"]);
}

#[test]
fn windows_code_pages_are_detected_or_follow_from_the_language() {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
    for (encoding, name) in
        [(WINDOWS_1250, "Łódź Třebíč"), (WINDOWS_1251, "Иванов"), (WINDOWS_1252, "Sørensen")]
    {
        let tag = format!("[White \"{name}\"]");
        assert!(
            run_with(&[&"convert"], &encoding.encode(&format!("{tag}\n1. e4 *")).0).out.contains(&tag),
            "{name}"
        );
    }
    for (encoding, code, text) in
        [(WINDOWS_1251, "ru", "1. e4 e5 2. Кf3"), (WINDOWS_1253, "el", "1. ε4 ε5 2. Ιζ3")]
    {
        let bytes = encoding.encode(text).0;
        for run in [run_with(&[&"convert", &"--from", &code], &bytes), run_with(&[&"convert"], &bytes)] {
            assert_eq!((run.code, games(&run.out)), (0, vec!["1. e4 e5 2. Nf3 *".to_owned()]), "{code}");
        }
    }
}

#[test]
fn a_table_of_moves_is_read_by_its_headings() {
    for table in [
        "Black,White,No\ne5,e4,1\nNc6,Nf3,2\n,Bb5,3\n",
        "Zug;Schwarz;Weiß\n1.;e5;e4\n2.;Sc6;Sf3\n3.;;Lb5\n",
        "Black, white\ne4 e5, Nf3 Nc6\nBb5\n",
        "Black, white\n1.e4, e5\n2.Nf3, Nc6\n3.Bb5\n",
        "White\tBlack\tMove\ne4\te5\t1\nNf3\tNc6\t2\nBb5\t\t3\n",
    ] {
        let run = run_with(&[&"convert"], table.as_bytes());
        assert_eq!(games(&run.out), ["1. e4 e5 2. Nf3 Nc6 3. Bb5 *"], "{table}: {}", run.err);
    }
}

/// All that an independent reader finds in a game's movetext, with every move checked.
struct Events;

#[derive(Default)]
struct Movetext {
    events: Vec<String>,
    /// For each open line of play, the positions before and after its last move.
    lines: Vec<[Chess; 2]>,
}

impl Visitor for Events {
    type Tags = ();
    type Movetext = Movetext;
    type Output = Vec<String>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Movetext> {
        ControlFlow::Continue(Movetext { lines: vec![Default::default()], ..Movetext::default() })
    }

    fn san(&mut self, text: &mut Movetext, san: pgn_reader::SanPlus) -> ControlFlow<Self::Output> {
        let [before, now] = text.lines.last_mut().unwrap();
        *before = now.clone();
        now.play_unchecked(san.san.to_move(before).unwrap());
        text.events.push(san.to_string());
        ControlFlow::Continue(())
    }

    fn nag(&mut self, text: &mut Movetext, nag: Nag) -> ControlFlow<Self::Output> {
        text.events.push(nag.to_string());
        ControlFlow::Continue(())
    }

    fn comment(&mut self, text: &mut Movetext, comment: RawComment<'_>) -> ControlFlow<Self::Output> {
        let words = Vec::from_iter(str::from_utf8(comment.0).unwrap().split_whitespace());
        text.events.push(format!("{{{}}}", words.join(" ")));
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, text: &mut Movetext) -> ControlFlow<Self::Output, Skip> {
        let [before, _] = text.lines.last().unwrap().clone();
        text.lines.push([before.clone(), before]);
        text.events.push("(".to_owned());
        ControlFlow::Continue(Skip(false))
    }

    fn end_variation(&mut self, text: &mut Movetext) -> ControlFlow<Self::Output> {
        text.lines.pop();
        text.events.push(")".to_owned());
        ControlFlow::Continue(())
    }

    fn outcome(&mut self, text: &mut Movetext, outcome: Outcome) -> ControlFlow<Self::Output> {
        text.events.push(outcome.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, text: Movetext) -> Self::Output {
        text.events
    }
}

fn events(pgn: &str) -> Vec<String> {
    Reader::new(pgn.as_bytes()).read_game(&mut Events).unwrap().unwrap()
}

/// The words of a random line of play. `notes` is the chance of each kind of annotation.
fn line(rng: &mut Rng, mut position: Chess, plies: usize, notes: f32) -> Vec<String> {
    let (mut words, mut is_broken) = (Vec::new(), true);
    for _ in 0..plies {
        let (before, is_white) = (position.clone(), position.turn().is_white());
        let Some(played) = rng.choice(position.legal_moves()) else { break };
        let dots = if is_white { "." } else { "..." };
        words.extend(
            (is_white || is_broken && rng.f32() < 0.8).then(|| format!("{}{dots}", position.fullmoves())),
        );
        let sign = if rng.f32() < notes { rng.choice(["!", "?", "!?", "??"]).unwrap() } else { "" };
        words.push(format!("{}{sign}", SanPlus::from_move_and_play_unchecked(&mut position, played)));
        let length = words.len();
        words.extend((rng.f32() < notes).then(|| format!("${}", rng.u8(1..))));
        let comments = ["{ good }", "{not 3. e4 (or 1-0); [%clk 1:00:00]}", "{two\nlines}"];
        words.extend((rng.f32() < notes).then(|| rng.choice(comments).unwrap().to_owned()));
        while rng.f32() < notes {
            let (start, plies) = (rng.choice(["(", "( $142", "({Better is}"]).unwrap(), rng.usize(1..5));
            words.extend([
                start.to_owned(),
                line(rng, before.clone(), plies, notes / 2.0).join(" "),
                ")".to_owned(),
            ]);
        }
        is_broken = words.len() > length;
    }
    words
}

#[test]
fn annotated_pgn_means_what_it_does_to_another_reader() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let words = line(&mut rng, Chess::default(), 40, 0.2);
        let spaced = words.iter().map(|word| word.clone() + rng.choice([" ", " ", " ", "\n"]).unwrap());
        let pgn = format!("[Event \"a\"]\n\n{}*\n", spaced.collect::<String>());
        let game = convert(&pgn, None).remove(0).unwrap_or_else(|error| panic!("{error}\n{pgn}"));
        assert_eq!((events(&game.pgn()), game.warnings), (events(&pgn), Vec::new()), "{pgn}");
    }
}

#[test]
fn one_spoiled_word_never_gives_another_game_in_silence() {
    let (english, mut silent) = ("en".parse().unwrap(), 0);
    for seed in 0..20_000 {
        let mut rng = Rng::with_seed(seed);
        let plies = rng.usize(4..40);
        let mut words = line(&mut rng, Chess::default(), plies, 0.0);
        let moves = |words: &[String]| {
            Vec::from_iter(words.iter().filter(|word| word.contains(char::is_alphabetic)).cloned())
        };
        let (truth, at) = (moves(&words), rng.usize(..words.len()));
        let (word, cut) = (words[at].clone(), rng.usize(1..words[at].len()));
        let letter = char::from(*rng.choice(b"abhxNQ18 09?-.z%").unwrap());
        words[at] = match seed % 6 {
            0 => String::new(),
            1 | 2 => format!("{} {}", &word[..cut], &word[cut..]),
            3 => format!("{}{letter}{}", &word[..cut], &word[cut + rng.usize(..2)..]),
            4 => word[..cut].to_owned(),
            _ => {
                rng.choice(["???", "...", "xyzzy", "--", "Z", "(", ")", "{", "12", "so"]).unwrap().to_owned()
            }
        };
        let end = |word: &String| if word.ends_with('.') || seed % 5 > 0 { " " } else { "\n" };
        let text = String::from_iter(words.iter().map(|word| word.clone() + end(word))) + "*";
        let [Ok(game)] = &convert(&text, Some(&english))[..] else { continue };
        let found: Vec<String> =
            events(&game.pgn()).into_iter().filter(|event| event.starts_with(char::is_alphabetic)).collect();
        if !game.warnings.is_empty() || found == truth {
            silent += usize::from(game.warnings.is_empty());
            continue;
        }
        // No reader could tell these: the word now spells another legal move, or the last row has lost a word.
        let ply = moves(&words[..at]).len();
        let spells_another =
            found.len() == truth.len() && found[..ply] == truth[..ply] && matches!(seed % 6, 3 | 4);
        let is_gone = !words[at].contains(|c: char| c.is_alphabetic() || c == '?');
        assert!(
            spells_another || (is_gone && ply + 2 >= truth.len()),
            "seed {seed}: {word} as {:?} in {text}\n{found:?}",
            words[at]
        );
    }
    assert!(silent > 4000, "{silent}");
}

#[test]
fn descriptive_notation_is_read_as_old_books_print_it() {
    const SICILIAN: &str = "1. e4 c5 2. Nf3 Nc6 3. d4 cxd4 *";
    for text in [
        "1. P-K4 P-QB4 2. Kt-KB3 Kt-QB3 3. P-Q4 PxP",
        "1. P to K4 P to QB4 2. Kt to KB3 Kt to QB3 3. P to Q4 P takes P",
        "1 P - K 4  P - QB 4\n2 N - KB 3  N - QB 3\n3 P - Q 4  P x P",
        "1. p-k4 p-qb4 2. n-kb3 n-qb3 3. p-q4 bpxp",
        "1. P4R P4AD 2. C3AR C3AD 3. P4D PAxP",
        "1. P-K4 P-QB4 2. N(KN1)-B3 QN-B3 3. P-Q4 PxP/5",
    ] {
        let run = typed(&format!("{text}\n\n{text}"));
        assert_eq!(
            (games(&run.out), run.code, run.err.as_str()),
            (vec![SICILIAN.to_owned(); 2], 0, ""),
            "{text}"
        );
    }
    let run = typed(
        "1. P-K4 P-K3 2. P-K5 P-Q4 3. PxP e.p. B-K2 4. B-Kt5 ch K-B sq 5. Kt-KB3 BxP 6. Castles (6. P-Q4) P-R3",
    );
    assert_eq!(
        games(&run.out),
        ["1. e4 e6 2. e5 d5 3. exd6 Be7 4. Bb5+ Kf8 5. Nf3 Bxd6 6. O-O ( 6. d4 ) 6... a6 *"]
    );
    assert!(run.err.contains("6... P-R3 is taken for a6, but h6 fits too"), "{}", run.err);
    assert!(typed("1. P-K4 P-K4 2. B-B5").err.contains("2. B-B5 is not a legal move; the nearest are B-B4"));
}

#[test]
fn every_random_game_comes_back_whole_from_each_style() {
    let mut rng = Rng::with_seed(17);
    let count = std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let all = (0..count)
        .map(|at| line(&mut rng, Chess::default(), 240, if at % 4 == 0 { 0.05 } else { 0.0 }).join(" "));
    let pgn = typed(&all.map(|moves| format!("[Event \"?\"]\n\n{moves} *\n\n")).collect::<String>()).out;
    assert_eq!(games(&pgn).len(), count);
    for (language, style) in [("en", "descriptive"), ("es", "descriptive"), ("de", "long")] {
        let written =
            run_with(&[&"convert", &"--to", &language, &"--to-notation", &style], pgn.as_bytes()).out;
        let back = typed(&written);
        assert!(written != pgn && back.err.is_empty(), "{language}: {}", back.err);
        games(&pgn).iter().zip(games(&back.out)).for_each(|(game, back)| assert_eq!(*game, back));
        assert_eq!(back.out.len(), pgn.len());
    }
}

#[test]
fn chess960_castles_as_it_does() {
    let run =
        typed("[FEN \"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1\"]\n1. O-O O-O 2. Ng3 *");
    assert!(
        run.out.contains("[Variant \"Chess960\"]") && games(&run.out) == ["1. O-O O-O 2. Ng3 *"],
        "{}",
        run.err
    );
}

#[test]
fn a_typo_leaves_the_language_to_be_detected() {
    for (text, played) in [
        ("1. e4 e5 2. Nf3 Nc6 3. Bb6 a6", "1. e4 e5 2. Nf3 Nc6 {The text goes on: Bb6 a6} *"),
        ("1. e4 e5 2. Sf3 Sc6 3. Lb6 a6", "1. e4 e5 2. Nf3 Nc6 {The text goes on: Lb6 a6} *"),
        ("1. e4 e5 2. Re2 Re7 3. Re4", "1. e4 e5 2. Ke2 Ke7 {The text goes on: Re4} *"),
    ] {
        assert_eq!(games(&typed(text).out), [played]);
    }
}
