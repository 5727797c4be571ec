//! Times the stages of reading, and the decoder on a short and on a long game.

use std::time::Instant;

use shakmaty::Chess;
use shakmaty::san::SanPlus;

use crate::decode::{Request, Source, decode};
use crate::error::Result;
use crate::evidence::PageScan;
use crate::models::{Models, prior};
use crate::{native, scan};

/// A game of likely moves that takes few pieces, so that the last moves have as many choices as the first.
fn game(models: &Models, moves: usize) -> Vec<String> {
    let (mut position, mut recent, mut choices) = (Chess::default(), [None; 2], Vec::new());
    let next = |ply: usize| {
        models.prior.choices(&position, recent, [0.0, 1.0], &mut choices);
        let rank = |choice: &prior::Choice| {
            choice.log_prior - 20.0 * f32::from(choice.played.is_capture() || choice.check)
        };
        choices.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let played = choices.get(ply * ply % 7 % 3).or(choices.first())?.played;
        recent = [Some(played), recent[0]];
        Some(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string())
    };
    (0..2 * moves).map_while(next).collect()
}

/// Prints each stage's seconds for one page.
pub fn stages(file: &std::path::Path) -> Result<()> {
    let (models, mut started) = (native::models()?, Instant::now());
    let mut done = |stage: &str| {
        println!("{stage} {}", std::mem::replace(&mut started, Instant::now()).elapsed().as_secs_f32())
    };
    let page = native::document(file)?.page(0)?;
    done("picture");
    let scan = scan::scan(models, &page, scan::Told::default())?;
    done("scan");
    decode(
        models,
        &Request { sheets: vec![Source { pages: vec![&scan], ..Source::default() }], ..Request::default() },
    )?;
    done("decode");
    Ok(())
}

pub fn lengths() -> Result<()> {
    let models = native::models()?;
    for moves in [30, 300] {
        let scan = PageScan::of_text(&game(models, moves).join(" "));
        let request = Request {
            sheets: vec![Source { pages: vec![&scan], ..Source::default() }],
            ..Request::default()
        };
        decode(models, &request)?;
        let started = Instant::now();
        let read = decode(models, &request)?.reading.moves.len().div_ceil(2);
        println!(
            "decoding {read} moves: {:.2} ms a move",
            1e3 * started.elapsed().as_secs_f32() / read as f32
        );
    }
    Ok(())
}

/// Prints the seconds that each network takes on one core, for an input of its usual size.
pub fn networks() -> Result<()> {
    let models = native::models()?;
    for (name, network, height, width) in [
        ("finder", &models.finder, 576, 416),
        ("reader", &models.reader, 40, 128),
        ("second-reader", &models.second_reader, 48, 128),
        ("spotter", &models.spotter, 384, 800),
        ("line-reader", &models.line_reader, 40, 512),
    ] {
        let input = Vec::from_iter((0..height * width).map(|at| (at % 7) as f32 / 7.0));
        let time = |_| {
            let started = Instant::now();
            network.run([1, 1, height, width], &input).map(|_| started.elapsed())
        };
        let times = (0..30).map(time).collect::<Result<Vec<_>>>()?;
        println!("{name} {height} {width} {}", times.into_iter().min().unwrap_or_default().as_secs_f32());
    }
    Ok(())
}
