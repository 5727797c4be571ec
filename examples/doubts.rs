//! Reads one game and lists its doubts: `cargo run --release --example doubts samples/german.jpg`.

use scoresheet::{Error, Sheet};

fn main() -> Result<(), Error> {
    let mut reading = Sheet::new(std::env::args_os().skip(1)).read()?;
    for played in reading.moves.iter().filter(|played| played.doubtful) {
        let others: Vec<&str> = played.alternatives.iter().map(|other| other.san.as_str()).collect();
        eprintln!("move {}: {}, or else {}", played.number, played.san, others.join(" "));
    }
    reading.set_tag("Event", "Club night")?;
    print!("{}", reading.pgn());
    Ok(())
}
