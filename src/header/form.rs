//! Which writing belongs to which printed label.

use super::choices::{self, Choice};
use super::entry::Entry;
use super::labels::{self, Label, Meaning};
use super::pieces::{joined, run_on, whole_values};
use crate::chess::Side;
use crate::evidence::{LineKind, PageScan, ScannedLine};
use crate::geometry::Rect;

/// Scores are rough log odds, and lengths are in rows of the grid. This is the score of having no label.
const NONE: f32 = -5.5;
/// Writing goes to no label that lies this much worse than its best one, however well it fits.
const FURTHER: f32 = 2.5;
/// What it counts that a value is in print.
const TYPED: f32 = -1.5;

pub struct Form {
    /// In reading order.
    pub entries: Vec<Entry>,
    pub choices: Vec<Choice>,
    /// Handwriting that has no label, in reading order, and print that is none.
    pub loose: Vec<ScannedLine>,
    pub prose: Vec<ScannedLine>,
    pub in_grid: Vec<ScannedLine>,
}

fn bell(off: f32, spread: f32) -> f32 {
    -(off / spread).powi(2) / 2.0
}

fn is_number(meaning: Meaning) -> bool {
    [Meaning::Round, Meaning::Board, Meaning::Elo].contains(&meaning)
}

/// How well writing lies for a label, which has the stretch from `before` to `next` to itself. The hand
/// writes `lift` higher than most.
fn lie(entry: &Entry, [before, next]: [f32; 2], lift: f32, line: &ScannedLine) -> f32 {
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
    let centred = -(middle - label.right).max(label.left - middle).max(0.0) / 4.0 - 1.0;
    let strayed = (middle - next).max((before + label.left) / 2.0 - middle).max(0.0);
    let in_line = (aside(start) + past_next - (middle - next).max(0.0)).max(centred - strayed);
    let stacked = |drop: f32| bell(drop - 0.3 - 0.5 * ink.height(), 0.42) + in_line;
    let (over, under, kind) = match line.kind {
        LineKind::Ink { over, under } => (f32::from(over) / 100.0, f32::from(under) / 100.0, 0.0),
        // Print that is far from a label is rather another label, misread.
        _ => (0.0, 0.0, TYPED - gap.max(0.0) / 2.0),
    };
    // One box may be headed by its label on a form whose others have theirs beside them, which misleads the spotter.
    let is_headed =
        is_number(entry.label.meaning) && line.is_ink() && (label.left..label.right).contains(&middle);
    let ways = [
        (1.0 - over - under, beside + past_next),
        (if is_headed { over.max(0.5) } else { over }, stacked(drop).max(cornered)),
        (under, stacked(-drop) - 0.5),
    ];
    kind + ways.iter().map(|(chance, score)| (chance.max(0.0) + 0.08) * score.exp()).sum::<f32>().ln()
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

pub fn in_reading_order<T>(items: &mut [T], place: impl Fn(&T) -> Rect) {
    items.sort_by(|a, b| place(a).centre().y.total_cmp(&place(b).centre().y));
    for line in items.chunk_by_mut(|a, b| place(a).is_level_with(place(b))) {
        line.sort_by(|a, b| place(a).left.total_cmp(&place(b).left));
    }
}

/// The order of the two players' labels. Side by side the left one is first, though curled paper has it lower.
fn onward(entry: &Entry) -> f32 {
    entry.place.centre().y + entry.place.left / 8.0
}

/// Takes out what heads the columns of moves: print that stands right on them is no value, and "White"
/// and "Black" are no labels there.
fn drop_captions(entries: &mut Vec<Entry>, values: &mut Vec<ScannedLine>, page: &PageScan) {
    values.retain(|line| !(line.is_print() && (-0.25..0.5).contains(&line.place.bottom)));
    let column = page.cells.first().map_or(0.0, |cell| cell.corners.width() / cell.corners.height());
    let is_low = |entry: &Entry| entry.label.side.is_some() && (-1.5..0.5).contains(&entry.place.bottom);
    let low = Vec::from_iter(entries.iter().filter(|it| is_low(it)).map(|it| (it.label.meaning, it.place)));
    // It has the other colour in the next column, or its own again over another block.
    let has_partner = |own: &Entry| {
        low.iter().any(|(meaning, other)| {
            let apart = (other.centre().x - own.place.centre().x).abs() / column;
            other.is_level_with(own.place) && apart > 0.5 && (apart < 1.7 || *meaning == own.label.meaning)
        })
    };
    entries.retain(|entry| !(is_low(entry) && has_partner(entry)));
}

/// A label may have its translation right under it, or be cut between two of its words.
fn whole_labels(entries: Vec<Entry>) -> Vec<Entry> {
    joined(entries, |a, b| {
        let is_translated = a.label.meaning == b.label.meaning
            && a.label.language != b.label.language
            && a.place.grown(b.place.height()).overlaps(b.place);
        let label =
            labels::together(&a.label, &b.label).filter(|_| is_translated || run_on(a.place, b.place))?;
        let place = Rect::around([a.place.corners(), b.place.corners()].concat())?;
        Some(Entry { label, place, value: None, main: None })
    })
}

impl Form {
    pub fn of(page: &PageScan) -> Self {
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        let (mut in_grid, around): (Vec<_>, Vec<_>) =
            page.lines.iter().cloned().partition(|line| line.kind == LineKind::InGrid);
        in_reading_order(&mut in_grid, |line| line.place);
        for line in &around {
            let mut labels = labels::spot(&line.writing);
            // A handwritten "Black" with no colon is a name.
            labels.retain(|label| {
                line.is_print() || line.part(label.frames.clone()).writing.text().ends_with(':')
            });
            // What follows a label in its own line may be its value.
            let starts = labels.iter().map(|label| label.frames.start).skip(1).chain([line.writing.len()]);
            let rests = labels.iter().zip(starts).map(|(label, next)| line.part(label.frames.end..next));
            // Handwriting that runs up to the next label is spotted as one line with it.
            let before =
                labels.first().filter(|_| line.is_ink()).map(|label| line.part(0..label.frames.start));
            values.extend(
                rests.chain(before).filter(|rest| rest.writing.text().contains(char::is_alphanumeric)),
            );
            values.extend(labels.is_empty().then(|| line.clone()));
            let entry = |label: Label| Entry {
                place: line.part(label.frames.clone()).place,
                label,
                value: None,
                main: None,
            };
            entries.extend(labels.into_iter().map(entry));
        }
        let choices = choices::all(page, &entries);
        let is_choice = |place: Rect| choices.iter().any(|choice| choice.place.overlaps(place));
        entries.retain(|entry| !is_choice(entry.place) && !choices::is_outcome(entry.label.meaning));
        values.retain(|line| !(line.is_print() && is_choice(line.place)));
        drop_captions(&mut entries, &mut values, page);
        let (mut entries, mut values) = (whole_labels(entries), whole_values(values));
        in_reading_order(&mut entries, |entry| entry.place);
        in_reading_order(&mut values, |line| line.place);
        let (prose, loose) = assign(&mut entries, values).into_iter().partition(ScannedLine::is_print);
        Self { entries, choices, loose, prose, in_grid }
    }

    /// The entries that name White and Black, and whether their colours are known.
    pub fn players(&self) -> ([Option<&Entry>; 2], bool) {
        let with = |meanings: &'static [Meaning]| {
            self.entries.iter().filter(|it| meanings.contains(&it.label.meaning))
        };
        let mut names = Vec::from_iter(with(&[Meaning::Name, Meaning::Opponent]));
        names.sort_by(|a, b| onward(a).total_cmp(&onward(b)));
        let coloured = [&[Meaning::White], &[Meaning::Black]]
            .map(|side| with(side).find(|entry| entry.value.is_some()).or_else(|| with(side).next()));
        let is_filled =
            |entries: &[Option<&Entry>]| entries.iter().flatten().any(|entry| entry.value.is_some());
        match names[..] {
            [first, second, ..] if !is_filled(&coloured) => {
                ([Some(first), Some(second)], names.iter().all(|it| it.label.meaning == Meaning::Name))
            }
            _ => (coloured, true),
        }
    }

    /// Whose rating or score an entry is: the player's whose name is nearest, or else White's first.
    pub fn side_of(&self, entry: &Entry) -> Option<Side> {
        let mut alike =
            Vec::from_iter(self.entries.iter().filter(|it| it.label.meaning == entry.label.meaning));
        alike.sort_by(|a, b| onward(a).total_cmp(&onward(b)));
        let distance = |player: &Entry| {
            let (across, down) = (entry.place.left - player.place.left, entry.place.top - player.place.top);
            across.max(-3.0 * across) / 8.0 + down.max(-2.0 * down)
        };
        let is_white = match (entry.label.side, &alike[..], self.players().0) {
            (Some(side), ..) => return Some(side),
            (_, [first, _], [Some(white), Some(black)]) => {
                std::ptr::eq(*first, entry) == (onward(white) < onward(black))
            }
            (_, [first, _], _) => std::ptr::eq(*first, entry),
            (_, _, [Some(white), Some(black)]) => distance(white) < distance(black),
            _ => return None,
        };
        Some(if is_white { Side::White } else { Side::Black })
    }
}

/// For each value, how well it lies for each entry, at the height of the hand that suits all values best.
fn lies(entries: &[Entry], values: &[ScannedLine]) -> Vec<Vec<f32>> {
    let room = |own: Rect| {
        let level = || entries.iter().map(|it| it.place).filter(move |it| it.is_level_with(own));
        let before = level().filter(|it| it.left < own.left).map(|it| it.right).fold(f32::MIN, f32::max);
        [before, level().filter(|it| it.left > own.left).map(|it| it.left).fold(f32::MAX, f32::min)]
    };
    let at = |lift: f32| {
        let own = |line| Vec::from_iter(entries.iter().map(|it| lie(it, room(it.place), lift, line)));
        let lies = Vec::from_iter(values.iter().map(own));
        let best = |(line, lies): (&ScannedLine, &Vec<f32>)| {
            let text = line.writing.text();
            entries.iter().zip(lies).map(|(it, lie)| lie + fit(it.label.meaning, &text)).fold(NONE, f32::max)
        };
        (
            bell(lift, 0.25)
                + values.iter().zip(&lies).filter(|(line, _)| line.is_ink()).map(best).sum::<f32>(),
            lies,
        )
    };
    [-0.25, 0.0, 0.25, 0.5].map(at).into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

/// Gives each entry its value, the surest first, and then the pieces that go with that. Returns what is left.
fn assign(entries: &mut [Entry], values: Vec<ScannedLine>) -> Vec<ScannedLine> {
    let lies = lies(entries, &values);
    let nearest = |value: usize| lies[value].iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let mut pairs = Vec::new();
    for (value, line) in values.iter().enumerate() {
        let (text, best) = (line.writing.text(), nearest(value).map_or(NONE, |(_, lie)| lie));
        let scores = Vec::from_iter(
            entries.iter().zip(&lies[value]).map(|(it, lie)| lie + fit(it.label.meaning, &text)),
        );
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
            let is_near =
                |main: Rect| main.is_level_with(line.place) && main.grown(reach).overlaps(line.place);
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
