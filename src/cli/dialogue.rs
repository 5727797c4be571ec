//! `read --interactive`: the doubts one by one, as lines typed at a prompt.

use std::fmt::Write as _;
use std::io::Write as _;

use shakmaty::{Chess, File, Position, Rank, Square};

use super::inline;
use super::output::percent;
use crate::chess::Ply;
use crate::decode::Reading;
use crate::error::{Error, Result};
use crate::game::{Correction, Draft, Edit, NamedScan};
use crate::geometry::Quad;
use crate::header::Field;
use crate::image::Page;
use crate::native;

const HELP: &str = "\
Enter    accept this move          1 to 5   take that alternative
Nf3      play another move         +Nf3     insert a move that is not written
skip     the cell holds no move    end      the game ended before this move
12b      go to Black's 12th move   u        undo
q        stop and write the game   ?        this list
";

struct Dialogue<'a, 'm> {
    draft: &'a mut Draft<'m>,
    /// Each sheet's pixels, if the terminal can show them.
    pixels: Vec<Vec<Option<Page>>>,
    reading: Reading,
    /// Where each correction was made: at a move, or else in the header.
    corrected: Vec<Option<Ply>>,
    /// The tags that were passed over as not legible.
    passed: Vec<String>,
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

impl Dialogue<'_, '_> {
    fn show(&self, ply: Ply) {
        let Some(position) = self.reading.position(ply) else { return };
        let before =
            self.reading.moves[ply.0.saturating_sub(4)..ply.0].iter().map(|played| played.san.as_str());
        say(&format!("\n{}  after: {}\n", board(&position), before.collect::<Vec<_>>().join(" ")));
        let Some(played) = self.reading.moves.get(ply.0) else {
            return say(&format!("{} (the game ends here)\n", self.reading.dotted(ply)));
        };
        for cell in played.cells.iter().map(|&cell| &self.reading.cells[cell]) {
            if let Some(page) = &self.pixels[cell.sheet][cell.page] {
                say(&inline::picture(page, &Quad(cell.corners.map(Into::into)).grown(0.08, 0.25)));
            }
            say(&format!("  the ink reads: {}\n", cell.text));
        }
        let note = played.note.as_ref().map_or_else(String::new, |note| format!(" ({note})"));
        say(&format!("{} {} {}{note}\n", self.reading.dotted(ply), played.san, percent(played.confidence)));
        for (other, number) in played.alternatives.iter().zip(1..) {
            say(&format!("  {number}) {} {}\n", other.san, percent(other.confidence)));
        }
    }

    fn doubtful_field(&self) -> Option<Field> {
        self.reading.header.iter().find(|field| field.doubtful && !self.passed.contains(&field.tag)).cloned()
    }

    fn show_field(&self, field: &Field) {
        say("\n");
        if let Some(page) = &self.pixels[field.sheet][field.page] {
            say(&inline::picture(page, &Quad(field.corners.map(Into::into)).grown(0.08, 0.5)));
        }
        say(&format!("{}: {} {}\n", field.tag, field.value, percent(field.confidence)));
        say("  Enter accepts it; or type what is written\n");
    }

    fn answer(&mut self, field: Field, line: &str) -> Result<()> {
        match if line.is_empty() { field.value.as_str() } else { line } {
            "?" => self.passed.push(field.tag),
            value => {
                self.apply(&Edit::Tags { tags: [(field.tag.clone(), value.to_owned())].into() }, None)?;
                self.corrected.push(None);
            }
        }
        Ok(())
    }

    fn meant(&self, line: &str, ply: Ply) -> Result<Correction> {
        let played = self.reading.moves.get(ply.0);
        let exact = |san: &String| Correction::Play { ply, text: san.clone(), typed: false, inserted: false };
        let meant = match (line, line.parse::<usize>()) {
            ("end", _) => Some(Correction::End { ply }),
            ("", _) => Some(played.map_or(Correction::End { ply }, |played| exact(&played.san))),
            ("skip", _) => Some(Correction::SkipAt { ply, sheet: 0 }),
            (_, Ok(number @ 1..)) => {
                played.and_then(|played| played.alternatives.get(number - 1)).map(|other| exact(&other.san))
            }
            _ => {
                let text = line.trim_start_matches('+').to_owned();
                Some(Correction::Play { ply, text, typed: true, inserted: line.starts_with('+') })
            }
        };
        meant.ok_or_else(|| Error::input("there is no such choice here"))
    }

    fn apply(&mut self, edit: &Edit, ply: Option<Ply>) -> Result<()> {
        self.draft.apply(edit)?.iter().for_each(|warning| say(&format!("  {warning}\n")));
        let reading = self.draft.reading();
        let pairs = self.reading.moves.iter().zip(&reading.moves).enumerate();
        for (other, (old, new)) in
            pairs.filter(|(other, (old, new))| old.san != new.san && Some(Ply(*other)) != ply)
        {
            say(&format!("  now {} {} (was {})\n", reading.dotted(Ply(other)), new.san, old.san));
        }
        self.reading = reading;
        Ok(())
    }

    fn correct(&mut self, line: &str, ply: Ply) -> Result<()> {
        self.apply(&Edit::Moves(self.meant(line, ply)?), Some(ply)).map(|()| self.corrected.push(Some(ply)))
    }
}

/// Talks on standard error until the user is done.
pub fn run(draft: &mut Draft) -> Result<()> {
    let load = |page: &NamedScan| inline::is_possible().then(|| native::pixels(page).ok()).flatten();
    let pixels = draft.sheets.iter().map(|pages| pages.iter().map(load).collect()).collect();
    let mut dialogue =
        Dialogue { reading: draft.reading(), draft, pixels, corrected: Vec::new(), passed: Vec::new() };
    say(&format!("{} in doubt.\n{HELP}", dialogue.reading.doubts()));
    let (mut at, mut is_new) = (dialogue.draft.next_doubt(), true);
    loop {
        let field = dialogue.doubtful_field().filter(|_| at.is_none());
        match (at, &field) {
            (Some(ply), _) if is_new => dialogue.show(ply),
            (_, Some(field)) if is_new => dialogue.show_field(field),
            (Some(_), _) | (_, Some(_)) => {}
            (None, None) => {
                say("No doubt is left. Enter writes the game; u undoes, and 12b goes to a move.\n")
            }
        }
        say("> ");
        let mut bytes = Vec::new();
        let has_ended = std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut bytes)
            .map_err(Error::io)?
            == 0;
        let line = String::from_utf8_lossy(&bytes).trim().replace(char::is_control, "");
        is_new = true;
        match (line.as_str(), line.parse::<Ply>(), at) {
            ("q" | "quit", ..) => return Ok(()),
            ("", _, None) if field.is_none() => return Ok(()),
            _ if has_ended => return Ok(()),
            ("?" | "help", ..) => (is_new, ()) = (false, say(HELP)),
            ("u" | "undo", ..) => match dialogue.corrected.pop() {
                Some(ply) => {
                    // A correction that changed nothing left no step to take back.
                    let _ = dialogue.apply(&Edit::Undo, ply);
                    at = ply;
                }
                None => (is_new, ()) = (false, say("there is nothing to undo\n")),
            },
            (_, Ok(ply), _) => {
                let played = ply.0.saturating_sub(dialogue.reading.start.ply(0).0);
                at = Some(Ply(played.min(dialogue.reading.moves.len())));
            }
            (line, _, None) => {
                if let Some(Err(error)) = field.map(|field| dialogue.answer(field, line)) {
                    (is_new, ()) = (false, say(&format!("{error}\n")));
                }
            }
            (line, _, Some(ply)) => match dialogue.correct(line, ply) {
                // Whoever types past the end is adding the rest of the game.
                Ok(())
                    if !line.is_empty()
                        && ply.0 + 1 == dialogue.reading.moves.len()
                        && dialogue.reading.moves[ply.0].cells.is_empty() =>
                {
                    at = Some(Ply(ply.0 + 1));
                }
                // The next cell may hold no move either.
                Ok(()) if line == "skip" => at = Some(ply.min(Ply(dialogue.reading.moves.len()))),
                Ok(()) => at = dialogue.draft.next_doubt(),
                Err(error) => (is_new, ()) = (false, say(&format!("{error}\n"))),
            },
        }
    }
}
