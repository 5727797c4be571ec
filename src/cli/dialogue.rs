//! `read --interactive`: the doubts one by one, as lines typed at a prompt.

use std::fmt::Write as _;
use std::io::Write as _;

use shakmaty::{Chess, File, Position, Rank, Square};

use super::inline;
use super::read::percent;
use crate::correct::{Correction, Corrections};
use crate::error::{Error, Result};
use crate::game::Ply;
use crate::geometry::Quad;
use crate::notation::Language;
use crate::page::Page;
use crate::read::Scanned;
use crate::reading::Reading;

const HELP: &str = "\
Enter    accept this move          1 to 5   take that alternative
Nf3      play another move         +Nf3     insert a move that is not written
skip     the cell holds no move    end      the game ended before this move
12b      go to Black's 12th move   u        undo
q        stop and write the game   ?        this list
";

struct Dialogue<'a> {
    sheets: &'a [Vec<Scanned>],
    /// Each sheet's pixels, if the terminal can show them.
    pixels: Vec<Vec<Option<Page>>>,
    corrections: Corrections,
    reading: Reading,
    undo: Vec<(Corrections, Reading, Ply)>,
}

fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

fn board(position: &Chess) -> String {
    let mut text = String::new();
    for rank in Rank::ALL.into_iter().rev() {
        let square = |file| {
            position.board().piece_at(Square::from_coords(file, rank)).map_or('.', |piece| piece.char())
        };
        let _ = writeln!(text, "  {rank}  {}", File::ALL.map(|file| square(file).to_string()).join(" "));
    }
    text + "     a b c d e f g h\n"
}

impl Dialogue<'_> {
    fn next_doubt(&self) -> Option<Ply> {
        let mut plies = self.reading.moves.iter().enumerate().map(|(ply, played)| (Ply(ply), played));
        plies.find(|(ply, played)| played.doubtful && !self.corrections.is_fixed(*ply)).map(|(ply, _)| ply)
    }

    fn show(&self, ply: Ply) {
        let Some(position) = self.reading.position(ply) else { return };
        let before =
            self.reading.moves[ply.0.saturating_sub(4)..ply.0].iter().map(|played| played.san.as_str());
        say(&format!("\n{}  after: {}\n", board(&position), before.collect::<Vec<_>>().join(" ")));
        let Some(played) = self.reading.moves.get(ply.0) else {
            return say(&format!("{} (the game ends here)\n", ply.dotted()));
        };
        for cell in played.cells.iter().map(|&cell| &self.reading.cells[cell]) {
            if let Some(page) = &self.pixels[cell.sheet][cell.page] {
                say(&inline::picture(page, &Quad(cell.corners.map(Into::into)).grown(0.08, 0.25)));
            }
            say(&format!("  the ink reads: {}\n", cell.text));
        }
        let note = played.note.as_ref().map_or_else(String::new, |note| format!(" ({note})"));
        say(&format!("{} {} {}{note}\n", ply.dotted(), played.san, percent(played.confidence)));
        for (other, number) in played.alternatives.iter().zip(1..) {
            say(&format!("  {number}) {} {}\n", other.san, percent(other.confidence)));
        }
    }

    fn meant(&self, line: &str, ply: Ply) -> Result<Correction> {
        let played = self.reading.moves.get(ply.0);
        let exact = |san: &String| Correction::Play { ply, text: san.clone(), typed: false, inserted: false };
        let meant = match (line, line.parse::<usize>()) {
            ("end", _) => Some(Correction::End { ply }),
            ("", _) => Some(played.map_or(Correction::End { ply }, |played| exact(&played.san))),
            ("skip", _) => {
                played.and_then(|played| played.cells.first()).map(|&cell| Correction::Skip { cell })
            }
            (_, Ok(number @ 1..)) => {
                played.and_then(|played| played.alternatives.get(number - 1)).map(|other| exact(&other.san))
            }
            _ => {
                let text = line.trim_start_matches('+').to_owned();
                Some(Correction::Play { ply, text, typed: true, inserted: line.starts_with('+') })
            }
        };
        meant.ok_or_else(|| Error::new("there is no such choice here"))
    }

    fn correct(&mut self, line: &str, ply: Ply) -> Result<()> {
        let mut corrections = self.corrections.clone();
        corrections.apply(&self.meant(line, ply)?, &self.reading)?;
        let records: Vec<Vec<_>> =
            self.sheets.iter().map(|pages| pages.iter().map(|page| &page.record).collect()).collect();
        let languages: Vec<_> =
            self.reading.languages.iter().map(|codes| Language::from_code(&codes[0]).ok()).collect();
        let reading = corrections.decode(&records, &languages, false)?;
        let pairs = self.reading.moves.iter().zip(&reading.moves).enumerate();
        for (other, (old, new)) in pairs.filter(|(other, (old, new))| old.san != new.san && *other != ply.0) {
            say(&format!("  now {} {} (was {})\n", Ply(other).dotted(), new.san, old.san));
        }
        let old = (
            std::mem::replace(&mut self.corrections, corrections),
            std::mem::replace(&mut self.reading, reading),
        );
        self.undo.push((old.0, old.1, ply));
        Ok(())
    }
}

/// Talks on standard error, and returns the game as it stands when the user is done.
pub fn run(sheets: &[Vec<Scanned>], corrections: Corrections, reading: Reading) -> Result<Reading> {
    let load = |page: &Scanned| inline::is_possible().then(|| page.page().ok()).flatten();
    let pixels = sheets.iter().map(|pages| pages.iter().map(load).collect()).collect();
    let mut dialogue = Dialogue { sheets, pixels, corrections, reading, undo: Vec::new() };
    say(&format!("{} in doubt.\n{HELP}", dialogue.reading.doubts()));
    let (mut at, mut is_new) = (dialogue.next_doubt(), true);
    loop {
        match at {
            Some(ply) if is_new => dialogue.show(ply),
            Some(_) => {}
            None => say("No doubt is left. Enter writes the game; u undoes, and 12b goes to a move.\n"),
        }
        say("> ");
        let mut bytes = Vec::new();
        let has_ended = std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut bytes)
            .map_err(Error::new)?
            == 0;
        let line = String::from_utf8_lossy(&bytes).trim().replace(char::is_control, "");
        is_new = true;
        match (line.as_str(), line.parse::<Ply>(), at) {
            ("q" | "quit", ..) | ("", _, None) => return Ok(dialogue.reading),
            _ if has_ended => return Ok(dialogue.reading),
            ("?" | "help", ..) => (is_new, ()) = (false, say(HELP)),
            ("u" | "undo", ..) => match dialogue.undo.pop() {
                Some((corrections, reading, ply)) => {
                    (dialogue.corrections, dialogue.reading, at) = (corrections, reading, Some(ply))
                }
                None => (is_new, ()) = (false, say("there is nothing to undo\n")),
            },
            (_, Ok(ply), _) => at = Some(ply.min(Ply(dialogue.reading.moves.len()))),
            (_, _, None) => {}
            (line, _, Some(ply)) => match dialogue.correct(line, ply) {
                // Whoever types past the end is adding the rest of the game.
                Ok(())
                    if !line.is_empty()
                        && ply.0 + 1 == dialogue.reading.moves.len()
                        && dialogue.reading.moves[ply.0].cells.is_empty() =>
                {
                    at = Some(Ply(ply.0 + 1));
                }
                Ok(()) => at = dialogue.next_doubt(),
                Err(error) => (is_new, ()) = (false, say(&format!("{error}\n"))),
            },
        }
    }
}
