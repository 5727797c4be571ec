//! What a person has said about a game's moves, in the browser or in the terminal.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shakmaty::Chess;
use shakmaty::san::{San, SanPlus};

use crate::decode::{Request, Source, decode};
use crate::error::{Error, Result};
use crate::game::{Fix, Ply};
use crate::notation::{Language, word};
use crate::reading::Reading;
use crate::record::Record;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections {
    #[serde(serialize_with = "as_texts", deserialize_with = "from_texts")]
    pub fixes: Vec<Fix>,
    /// Plies that the writers left out.
    pub unwritten: Vec<Ply>,
    /// On each sheet, the cells that hold no move.
    pub skipped: [Vec<usize>; 2],
}

fn as_texts<S: Serializer>(fixes: &[Fix], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(fixes.iter().map(Fix::to_string))
}

fn from_texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Fix>, D::Error> {
    let texts = Vec::<String>::deserialize(deserializer)?;
    texts.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

/// One step of correcting the reading that is shown.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Correction {
    /// A move in English SAN, or as a person `typed` it. An `inserted` one is in no cell.
    Play {
        ply: Ply,
        text: String,
        #[serde(default)]
        typed: bool,
        #[serde(default)]
        inserted: bool,
    },
    /// The game ended before this ply.
    End { ply: Ply },
    /// Takes back what was said about a ply.
    Release { ply: Ply },
    /// One of [`Reading::cells`] holds no move, or does after all.
    Skip { cell: usize },
}

/// The move that a person means, in English or in the sheet's language.
fn typed_move(text: &str, position: &Chess, language: &Language) -> Result<shakmaty::Move> {
    let read = |language| word::only_move(text.trim(), position, language);
    let san = |played| SanPlus::from_move(position.clone(), played);
    match (read(Language::english()), read(language)) {
        (Ok((english, a)), Ok((own, b))) if english != own && a == b => Err(Error::new(format!(
            "{text} is one move in English and another in {language}; type {} or {}",
            word::spelled(&san(english), language),
            san(own)
        ))),
        (Ok((_, a)), Ok((own, b))) if b < a => Ok(own),
        (Ok((played, _)), _) | (_, Ok((played, _))) => Ok(played),
        (Err(cause), Err(_)) => Err(Error::new(cause)),
    }
}

impl Corrections {
    pub fn is_fixed(&self, ply: Ply) -> bool {
        self.fixes.iter().any(|fix| fix.ply == ply)
    }

    fn release(&mut self, is_released: impl Fn(Ply) -> bool) {
        self.fixes.retain(|fix| !is_released(fix.ply));
        self.unwritten.retain(|&ply| !is_released(ply));
    }

    /// Fixes every move that is shown.
    pub fn confirm(&mut self, shown: &Reading) {
        for (ply, played) in shown.moves.iter().enumerate().map(|(ply, played)| (Ply(ply), played)) {
            if let (Ok(SanPlus { san, .. }), false) = (played.san.parse(), self.is_fixed(ply)) {
                self.fixes.push(Fix { ply, san: Some(san) });
            }
        }
    }

    pub fn apply(&mut self, correction: &Correction, shown: &Reading) -> Result<()> {
        let before =
            |ply: Ply| shown.position(ply).ok_or_else(|| Error::new("the game does not reach that move"));
        match *correction {
            Correction::Play { ply, ref text, typed, inserted } => {
                let position = before(ply)?;
                let language =
                    if typed { Language::from_code(&shown.language)? } else { Language::english().clone() };
                let san = San::from_move(&position, typed_move(text, &position, &language)?);
                self.fixes.retain(|fix| fix.ply != ply);
                self.fixes.push(Fix { ply, san: Some(san) });
                if inserted && !self.unwritten.contains(&ply) {
                    self.unwritten.push(ply);
                }
            }
            Correction::End { ply } => {
                before(ply)?;
                self.release(|other| other >= ply);
                self.fixes.push(Fix { ply, san: None });
            }
            Correction::Release { ply } => self.release(|other| other == ply),
            Correction::Skip { cell } => {
                let sheet = shown.cells.get(cell).ok_or_else(|| Error::new("there is no such cell"))?.sheet;
                let own = cell - shown.cells.iter().filter(|other| other.sheet < sheet).count();
                let skipped = &mut self.skipped[sheet];
                match skipped.iter().position(|&known| known == own) {
                    Some(at) => drop(skipped.remove(at)),
                    None => skipped.push(own),
                }
            }
        }
        self.fixes.sort_by_key(|fix| fix.ply);
        Ok(())
    }

    /// The game on these sheets that keeps to the corrections. A sheet with no language has it detected.
    pub fn decode(
        &self,
        sheets: &[Vec<&Record>],
        languages: &[Option<Language>],
        joined: bool,
    ) -> Result<Reading> {
        let sources = sheets.iter().zip(&self.skipped).enumerate().map(|(sheet, (pages, skipped))| Source {
            pages: pages.clone(),
            language: languages.get(sheet).cloned().flatten(),
            skipped,
        });
        decode(&Request { sheets: sources.collect(), fixes: &self.fixes, unwritten: &self.unwritten, joined })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::tests::moves;

    fn corrected(written: &str, language: &str, steps: &[Correction]) -> Result<String> {
        let (page, mut corrections) = (Record::of_text(written), Corrections::default());
        let read = |with: &Corrections| with.decode(&[vec![&page]], &[language.parse().ok()], false);
        for step in steps {
            let shown = read(&corrections)?;
            corrections.apply(step, &shown)?;
        }
        read(&corrections).map(|reading| moves(&reading))
    }

    fn typed(ply: usize, text: &str, inserted: bool) -> Correction {
        Correction::Play { ply: Ply(ply), text: text.to_owned(), typed: true, inserted }
    }

    #[test]
    fn a_move_is_typed_in_english_or_in_the_sheets_language() {
        for text in ["Nc3", "Sc3", "sc3", " nc3 ", "b1c3"] {
            assert_eq!(corrected("e4 e5 Sf3 Sc6", "de", &[typed(2, text, false)]).unwrap(), "e4 e5 Nc3 Nc6");
        }
        let error = corrected("e4 e5 Sf3", "de", &[typed(2, "Se5", false)]).unwrap_err();
        assert!(error.to_string().contains("not a legal move"));
    }

    #[test]
    fn a_letter_with_two_meanings_is_not_guessed() {
        let error = corrected("e4 e5 Fc4 Fc5 Cf3 Cf6 d3", "fr", &[typed(6, "Rf1", false)]).unwrap_err();
        assert!(error.to_string().ends_with("type Tf1 or Kf1"), "{error}");
    }

    #[test]
    fn inserts_skips_ends_and_releases() {
        let inserted = [typed(2, "a3", true), typed(3, "a6", true)];
        assert_eq!(corrected("e4 e5 Nf3 Nc6", "en", &inserted).unwrap(), "e4 e5 a3 a6 Nf3 Nc6");
        let skipped = [Correction::Skip { cell: 2 }, Correction::Skip { cell: 3 }];
        assert_eq!(corrected("e4 e5 a3 a6 Nf3 Nc6", "en", &skipped).unwrap(), "e4 e5 Nf3 Nc6");
        let ended =
            [typed(3, "Nc6", false), Correction::End { ply: Ply(2) }, Correction::Release { ply: Ply(2) }];
        assert_eq!(corrected("e4 e5 Nf3 Nc6", "en", &ended[..2]).unwrap(), "e4 e5");
        assert_eq!(corrected("e4 e5 Nf3 Nc6", "en", &ended).unwrap(), "e4 e5 Nf3 Nc6");
    }

    #[test]
    fn a_game_can_be_typed_where_nothing_was_read() {
        assert_eq!(corrected("", "en", &[typed(0, "d4", false), typed(1, "d5", false)]).unwrap(), "d4 d5");
    }
}
