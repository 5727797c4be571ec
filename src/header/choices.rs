//! The three results in print, of which one is circled, ticked or crossed.

use super::entry::Entry;
use super::labels::Meaning;
use crate::chess::Outcome;
use crate::evidence::{LineKind, PageScan, ScannedLine};
use crate::geometry::{Quad, Rect};

pub const OUTCOMES: [Outcome; 3] = [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw];

pub struct Choice {
    pub outcome: Outcome,
    pub place: Rect,
    pub corners: Quad,
    /// The probability that it is marked.
    pub marked: f32,
}

pub fn is_outcome(meaning: Meaning) -> bool {
    [Meaning::WhiteWon, Meaning::Draw, Meaning::BlackWon].contains(&meaning)
}

/// The part of a line of print that lies at `place`.
fn choice(outcome: Outcome, line: &ScannedLine, place: Rect) -> Option<Choice> {
    let LineKind::Print { marked } = line.kind else { return None };
    let span =
        [place.left, place.right].map(|x| ((x - line.place.left) / line.place.width()).clamp(0.0, 1.0));
    let own = marked.get((span[0] * 7.9) as usize..=(span[1] * 7.9) as usize)?;
    let marked = own.iter().map(|&percent| f32::from(percent)).sum::<f32>() / (100 * own.len().max(1)) as f32;
    Some(Choice { outcome, place, corners: line.corners.part(span, [0.0, 1.0]), marked })
}

fn in_figures(line: &ScannedLine) -> Vec<Choice> {
    let outcome = |text: &str| {
        // A ring, or a bar between the choices, is read as a sign beside the figures.
        let figures = text.trim_matches(['(', ')', '/']).replace(['l', 'I'], "1");
        let half = (figures.contains("1/2") && figures.len() < 7).then_some(Outcome::Draw);
        Outcome::parse(&figures).or(half).filter(|_| text.contains(char::is_numeric))
    };
    if let Some(whole) = outcome(&line.writing.text()) {
        return Vec::from_iter(choice(whole, line, line.place));
    }
    let words = line.writing.words(&[]).into_iter();
    words.filter_map(|word| choice(outcome(&word.text)?, line, line.part(word.frames).place)).collect()
}

pub fn all(page: &PageScan, entries: &[Entry]) -> Vec<Choice> {
    let print = || page.lines.iter().filter(|line| line.is_print());
    let in_words = entries.iter().filter_map(|entry| {
        // "White" and "Black" are results only beside a draw, or right after the word for result.
        let is_beside = |it: &&Entry| it.place.is_level_with(entry.place);
        let is_result = entries.iter().filter(is_beside).any(|it| it.label.meaning == Meaning::Draw)
            || entry.place.top > 0.0
                && entries.iter().filter(is_beside).any(|it| it.label.meaning == Meaning::Result);
        let outcome = match entry.label.meaning {
            Meaning::White | Meaning::Black if !is_result => return None,
            Meaning::White | Meaning::WhiteWon => Outcome::WhiteWins,
            Meaning::Black | Meaning::BlackWon => Outcome::BlackWins,
            Meaning::Draw => Outcome::Draw,
            _ => return None,
        };
        choice(
            outcome,
            print().find(|line| line.place.top == entry.place.top && line.place.overlaps(entry.place))?,
            entry.place,
        )
    });
    let mut choices = Vec::from_iter(in_words.chain(print().flat_map(in_figures)));
    if choices.len() < 2 {
        return Vec::new();
    }
    // A mark can make its choice illegible, which is then the one that the others leave.
    let missing =
        Vec::from_iter(OUTCOMES.into_iter().filter(|&it| choices.iter().all(|known| known.outcome != it)));
    if let [outcome] = missing[..] {
        let is_other = |line: &&ScannedLine| {
            choices
                .iter()
                .all(|known| known.place.is_level_with(line.place) && !known.place.overlaps(line.place))
        };
        let others = print().filter(is_other).filter_map(|line| choice(outcome, line, line.place));
        choices
            .extend(others.max_by(|a, b| a.marked.total_cmp(&b.marked)).filter(|other| other.marked > 0.5));
    }
    choices
}
