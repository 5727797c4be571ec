//! Which writing belongs to which printed label.

use super::entry::Entry;
use super::labels::Meaning;
use crate::evidence::{LineKind, ScannedLine};
use crate::geometry::Rect;

/// Scores are rough log odds, and lengths are in rows of the grid. This is the score of having no label.
const NONE: f32 = -5.5;
/// Writing goes to no label that lies this much worse than its best one, however well it fits.
const FURTHER: f32 = 2.5;
/// What it counts that a value is in print.
const TYPED: f32 = -1.5;
/// What it counts, once for a form, that its typed values stand under their labels or over them.
const STACKED: f32 = -5.0;

/// How a whole form is filled in.
#[derive(Clone, Copy, Default)]
struct Manner {
    /// How much higher than most the hand writes.
    lift: f32,
    /// How much further than most the writing lies from labels that are over it or under it.
    apart: f32,
    /// Whether such labels stand in the middle of their boxes.
    is_centred: bool,
    /// The chances that a typed value has its label over it and under it, unless all have theirs beside them.
    typed: Option<[f32; 2]>,
}

fn bell(off: f32, spread: f32) -> f32 {
    -(off / spread).powi(2) / 2.0
}

fn is_number(meaning: Meaning) -> bool {
    [Meaning::Round, Meaning::Board, Meaning::Elo].contains(&meaning)
}

/// How well writing lies for a label, which has the stretch from `before` to `next` to itself.
fn lie(entry: &Entry, [before, next]: [f32; 2], manner: Manner, line: &ScannedLine) -> f32 {
    let Manner { lift, apart, is_centred, typed } = manner;
    let label = entry.place;
    let (ink, drop) = (line.place, line.place.centre().y - label.centre().y);
    let start = ink.left + (ink.width() / 2.0).min(0.8);
    let past_next = if start > next { -6.0 } else { 0.0 };
    let gap = ink.left - label.right;
    let to_the_right = (start - label.right).min(0.0) * 4.0 - gap.max(0.0) / 5.0;
    let beside = bell(drop + 0.1 + lift, 0.3 + 0.15 * ink.height()) + to_the_right;
    // A label in the corner of a low box is over its writing by only a little.
    let cornered = bell(drop - 0.2, 0.3) + to_the_right;
    let aside = |x: f32| -(x - label.right).max(0.0) / 4.0 - (label.left - x).max(0.0) / 0.8;
    // A label in the middle of its box has writing to its left too.
    let middle = ink.centre().x;
    let off = (middle - label.right).max(label.left - middle).max(0.0);
    let (centred, flush) = if is_centred { (-off / 8.0 - 0.3, -1.0) } else { (-off / 4.0 - 1.0, 0.0) };
    let strayed = (middle - next).max((before + label.left) / 2.0 - middle).max(0.0);
    let in_line = (flush + aside(start) + past_next - (middle - next).max(0.0)).max(centred - strayed);
    let stacked = |drop: f32| bell(drop - apart - 0.3 - 0.5 * ink.height(), 0.42) + in_line;
    let (over, under, kind) = match (&line.kind, typed) {
        (&LineKind::Ink { over, under }, _) => (f32::from(over) / 100.0, f32::from(under) / 100.0, 0.0),
        // Print that is far from a label is rather another label, misread.
        (_, None) => (0.0, 0.0, TYPED - gap.max(0.0) / 2.0),
        (_, Some([over, under])) => (over, under, TYPED - gap.max(0.0) / 4.0),
    };
    // One box may be headed by its label on a form whose others have theirs beside them, which misleads the spotter.
    let is_headed =
        is_number(entry.label.meaning) && line.is_ink() && (label.left..label.right).contains(&middle);
    let ways = [
        (1.0 - over - under, beside + past_next),
        (if is_headed { over.max(0.5) } else { over }, stacked(drop).max(cornered)),
        (under, stacked(-drop) - 0.5),
    ];
    kind + ways.iter().map(|(chance, score)| (chance.max(0.0) + 0.04) * score.exp()).sum::<f32>().ln()
}

/// How well a text looks like a value of a kind.
fn fit(meaning: Meaning, text: &str) -> f32 {
    let figures = text.chars().filter(|c| c.is_numeric()).count();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let fits = match meaning {
        Meaning::Round | Meaning::Board => figures + letters <= 3,
        Meaning::Elo => (3..=4).contains(&(figures + letters)) && figures > 1,
        // A speck can read as a short number.
        Meaning::Date => figures >= 2 && text.chars().count() > 2,
        Meaning::TimeControl => figures > 0,
        Meaning::Result => figures + letters <= 6,
        Meaning::Other => return -0.7,
        _ if letters < 2 => return NONE,
        _ => letters > figures,
    };
    if fits { 0.0 } else { -2.5 }
}

/// For each value, how well it lies for each entry, in the manner that suits all values best.
fn lies(entries: &[Entry], values: &[ScannedLine]) -> Vec<Vec<f32>> {
    let room = |own: Rect| {
        let level = || entries.iter().map(|it| it.place).filter(move |it| it.is_level_with(own));
        let before = level().filter(|it| it.left < own.left).map(|it| it.right).fold(f32::MIN, f32::max);
        [before, level().filter(|it| it.left > own.left).map(|it| it.left).fold(f32::MAX, f32::min)]
    };
    let rooms = Vec::from_iter(entries.iter().map(|it| room(it.place)));
    let of = |line, manner| {
        Vec::from_iter(entries.iter().zip(&rooms).map(|(it, &room)| lie(it, room, manner, line)))
    };
    let best_of = |manners: &[(Manner, f32)], is_counted: fn(&ScannedLine) -> bool| {
        let scored = |&(manner, prior): &(Manner, f32)| {
            let best = |line| scores(entries, &of(line, manner), line).into_iter().fold(NONE, f32::max);
            (manner, prior + values.iter().filter(|line| is_counted(line)).map(best).sum::<f32>())
        };
        manners.iter().map(scored).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0
    };
    let hands = [-0.25, 0.0, 0.25, 0.5].map(|lift| (Manner { lift, ..Manner::default() }, bell(lift, 0.25)));
    let hand = best_of(&hands, ScannedLine::is_ink);
    let boxes = [(0.0, false, 0.0), (0.0, true, -0.5), (0.4, false, -1.0), (0.4, true, -1.5)]
        .map(|(apart, is_centred, prior)| (Manner { apart, is_centred, ..hand }, prior));
    let hand = best_of(&boxes, ScannedLine::is_ink);
    let [over, under] =
        [[0.8, 0.0], [0.0, 0.8]].map(|typed| (Manner { typed: Some(typed), ..hand }, STACKED));
    let manner = best_of(&[(hand, 0.0), over, under], ScannedLine::is_print);
    values.iter().map(|line| of(line, manner)).collect()
}

/// How well a line suits each entry, by its place and by its text.
fn scores(entries: &[Entry], lies: &[f32], line: &ScannedLine) -> Vec<f32> {
    let text = line.writing.text();
    entries.iter().zip(lies).map(|(it, lie)| lie + fit(it.label.meaning, &text)).collect()
}

/// Gives each entry its value, the surest first, and then the pieces that go with that. Returns what is left.
pub fn assign(entries: &mut [Entry], values: Vec<ScannedLine>) -> Vec<ScannedLine> {
    let lies = lies(entries, &values);
    let nearest = |value: usize| lies[value].iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let mut pairs = Vec::new();
    for (value, line) in values.iter().enumerate() {
        let (scores, best) =
            (scores(entries, &lies[value], line), nearest(value).map_or(NONE, |(_, lie)| lie));
        let near =
            (0..entries.len()).filter(|&entry| scores[entry] > NONE && lies[value][entry] > best - FURTHER);
        pairs.extend(near.map(|entry| (scores[entry], value, entry)));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut owners, mut mains) = (vec![None; values.len()], vec![None; entries.len()]);
    for &(score, value, entry) in &pairs {
        if owners[value].is_none() && mains[entry].is_none() {
            (owners[value], mains[entry]) = (Some(entry), Some((value, score)));
        }
    }
    for (value, line) in values.iter().enumerate().filter(|(_, line)| !line.is_print()) {
        let is_piece = |&(entry, lie): &(usize, f32)| {
            let main = mains[entry].map(|(main, _)| &values[main]).filter(|main| !main.is_print());
            let reach = if is_number(entries[entry].label.meaning) { 0.8 } else { 4.0 };
            let label = entries[entry].place;
            let is_near = |main: Rect| {
                let is_parted = line.place.right < label.left && label.right < main.left;
                main.is_level_with(line.place) && main.grown(reach).overlaps(line.place) && !is_parted
            };
            lie > NONE && main.is_some_and(|main| is_near(main.place))
        };
        owners[value] = owners[value].or(nearest(value).filter(is_piece).map(|(entry, _)| entry));
    }
    for (entry, (main, score)) in mains.iter().enumerate().filter_map(|(entry, main)| Some((entry, (*main)?)))
    {
        let mut pieces =
            Vec::from_iter(values.iter().zip(&owners).filter(|it| *it.1 == Some(entry)).map(|it| it.0));
        pieces.sort_by(|a, b| a.place.left.total_cmp(&b.place.left));
        // Only a label that has nothing else is a rival.
        let rivals = pairs.iter().filter(|&&(_, value, other)| value == main && mains[other].is_none());
        let total = rivals.map(|(score, ..)| score.exp()).sum::<f32>() + NONE.exp() + score.exp();
        let whole = pieces[1..].iter().fold(pieces[0].clone(), |line, next| line.followed_by(next));
        entries[entry].main = (pieces.len() > 1).then(|| values[main].clone());
        entries[entry].value = Some((whole, score.exp() / total));
    }
    values.into_iter().zip(owners).filter(|(_, owner)| owner.is_none()).map(|(line, _)| line).collect()
}
