//! What a sheet says outside its grid, and the lists that this is matched against.

mod assignment;
mod choices;
mod dates;
mod entry;
mod field;
mod form;
mod informed;
pub mod labels;
mod lattice;
mod names;
mod numbers;
pub mod pairings;
mod pieces;
pub mod players;
mod results;
mod strays;
#[cfg(test)]
pub mod tests;
mod text;

pub use dates::Calendar;
use dates::Days;
pub use field::{Field, merged};
use form::Form;
pub use informed::informed;
use labels::Meaning;
pub use names::{Names, RareNames};
pub use results::stated as stated_result;

use crate::chess::{Side, date};
use crate::evidence::{PageScan, ScannedCell, ScannedLine, Writing};
use crate::geometry::Rect;
use crate::models::{Models, Spelling};
use crate::notation::plain::result_in;

pub const PLAYERS: [&str; 2] = ["White", "Black"];
/// How far a value is believed whose meaning no label states.
const UNLABELLED: f32 = 0.6;

#[derive(Clone, Default)]
pub struct Header {
    /// A tag may be stated twice.
    pub fields: Vec<Field>,
    /// The ink of White's name and of Black's, each with the probability that it is that.
    players: [Option<(Writing, f32)>; 2],
    /// Other lines that may be their names.
    strays: [Vec<ScannedLine>; 2],
    /// Where no label surely has a name, the lines that may be either's.
    unplaced: Vec<ScannedLine>,
    days: Days,
}

/// Whether a page has labels for both players, filled in or not.
pub fn names_players(page: &PageScan) -> bool {
    Form::of(page).players().0.iter().all(Option::is_some)
}

/// A year that stands in a line.
fn year_in(line: &ScannedLine) -> Option<String> {
    let is_year = |word: &&str| word.parse().is_ok_and(|year: u32| (1840..2050).contains(&year));
    line.writing.text().split(|c: char| !c.is_ascii_digit()).find(is_year).map(str::to_owned)
}

impl Header {
    pub fn read(page: &PageScan, models: &Models) -> Self {
        let spelling = &models.spelling;
        let (form, mut header) = (Form::of(page), Self::default());
        let taken = header.read_players(&form, spelling);
        for (side, tag) in PLAYERS.into_iter().enumerate() {
            // A name that can be read, and is on no list, is a stranger's.
            if header.fields.iter().all(|field| field.tag != tag || field.confidence < field::GUESS) {
                header.strays[side] = strays::of(page, &form, taken, side, header.is_filled(side));
            }
        }
        if !header.is_filled(0) && !header.is_filled(1) {
            header.unplaced = strays::unplaced(page, &form);
        }
        for entry in &form.entries {
            let read = |(line, link): (&ScannedLine, f32)| {
                let writing = &line.writing;
                let (tag, value) = match entry.label.meaning {
                    Meaning::Event => ("Event", text::read(writing, true, spelling)),
                    Meaning::Site => ("Site", text::read(writing, false, spelling)),
                    Meaning::TimeControl => ("TimeControl", text::read(writing, true, spelling)),
                    Meaning::Round => ("Round", numbers::number(writing, numbers::round)),
                    Meaning::Board => ("Board", numbers::number(writing, numbers::board)),
                    Meaning::Elo => {
                        (rating_tag(form.side_of(entry)?), numbers::number(writing, numbers::rating))
                    }
                    _ => return None,
                };
                value.map(|(value, chance)| Field::new(tag, (value, chance * link), line.corners))
            };
            header.fields.extend(entry.values().find_map(read));
        }
        let title = header.read_title(&form, spelling);
        header.read_date(&form, title.and_then(year_in), models.this_year);
        header.fields.extend(results::all(&form).into_iter().chain(page.header.iter().filter_map(in_word)));
        let is_in_figures =
            |field: &Field| !["White", "Black", "Event", "Site"].contains(&field.tag.as_str());
        header.fields.retain(|field| field.confidence >= field::GUESS || !is_in_figures(field));
        header
    }

    /// Whether a player's label surely has a name, legible or not.
    fn is_filled(&self, side: usize) -> bool {
        self.players[side]
            .as_ref()
            .is_some_and(|(writing, link)| *link > field::SURE && writing.may_be_name())
    }

    fn add(&mut self, tag: &str, value: Option<(String, f32)>, line: &ScannedLine, link: f32) {
        self.fields
            .extend(value.map(|(value, chance)| Field::new(tag, (value, chance * link), line.corners)));
    }

    /// Returns the places of their names.
    fn read_players(&mut self, form: &Form, spelling: &Spelling) -> [Option<Rect>; 2] {
        let (entries, has_colours) = form.players();
        let share = if has_colours { 1.0 } else { UNLABELLED };
        let mut lines = entries.map(|entry| entry?.value.as_ref().map(|(line, link)| (line, link * share)));
        // Where squares are the only labels, White's name comes first.
        let is_name = |line: &&ScannedLine| line.writing.may_be_name();
        let named = form.entries.iter().filter(|entry| entry.label.meaning == Meaning::Name);
        let lines_left = form.loose.iter().chain(named.filter_map(|entry| Some(&entry.value.as_ref()?.0)));
        let mut loose = Vec::from_iter(lines_left.filter(is_name).filter(|line| line.place.top < 0.0));
        form::in_reading_order(&mut loose, |line| line.place);
        if let (&[.., white, black], [None, None]) = (&loose[..], entries) {
            lines = [white, black].map(|line| Some((line, UNLABELLED)));
        }
        // Where one label is lost, its name stands in line with the other.
        for (lost, other) in [(0, 1), (1, 0)].into_iter().filter(|&(lost, _)| entries[lost].is_none()) {
            let Some((known, _)) = lines[other].filter(|_| lines[lost].is_none()) else { continue };
            let (known, after) = (known.place, if lost == 0 { -1.0 } else { 1.0 });
            let is_in_line = |line: &&&ScannedLine| {
                let away = (line.place.centre() - known.centre()) * after;
                match line.place.is_level_with(known) {
                    true => away.x > 0.0,
                    false => (0.0..2.5).contains(&away.y) && known.grown(2.5).overlaps(line.place),
                }
            };
            if let [line] = Vec::from_iter(loose.iter().filter(is_in_line))[..] {
                lines[lost] = Some((line, UNLABELLED));
            }
        }
        for (side, line) in [Side::White, Side::Black].into_iter().zip(lines) {
            if let Some((line, link)) = line {
                self.read_player(side, line.clone(), link, spelling);
            }
        }
        lines.map(|line| Some(line?.0.place))
    }

    /// A name may have a rating or a score after it.
    fn read_player(&mut self, side: Side, mut line: ScannedLine, link: f32, spelling: &Spelling) {
        while let [.., before, last] = &line.writing.words(&[])[..]
            && last.text.chars().filter(|c| c.is_numeric()).count() * 2 > last.text.chars().count()
        {
            let number = line.part(before.frames.end..line.writing.len());
            match numbers::result(&number.writing).filter(|(_, chance)| *chance > 0.5) {
                Some(score) => self.fields.extend(results::of_score(score, Some(side), number.corners)),
                None => self.add(
                    rating_tag(side),
                    numbers::number(&number.writing, numbers::rating),
                    &number,
                    link,
                ),
            }
            line = line.part(0..before.frames.end);
        }
        let name = text::read(&line.writing, false, spelling).unwrap_or(("?".to_owned(), 0.0));
        let index = usize::from(side == Side::Black);
        self.add(PLAYERS[index], Some(name), &line, link);
        self.players[index] = Some((line.writing, link));
    }

    /// The line that names the event. Where none is labelled so, it is the largest that has a word for one.
    fn read_title<'a>(&mut self, form: &'a Form, spelling: &Spelling) -> Option<&'a ScannedLine> {
        let written =
            form.entries.iter().find(|entry| entry.label.meaning == Meaning::Event && entry.value.is_some());
        if let Some((line, _)) = written.and_then(|entry| entry.value.as_ref()) {
            return Some(line);
        }
        let names_event = |line: &&ScannedLine| {
            line.place.top < 0.0 && line.writing.text().split([' ', '-']).any(labels::names_event)
        };
        let size = |line: &&ScannedLine| (!line.is_print(), (100.0 * Rect::height(line.place)) as u32);
        let title = form.loose.iter().chain(&form.prose).filter(names_event).max_by_key(size)?;
        self.add("Event", text::read(&title.writing, true, spelling), title, UNLABELLED);
        Some(title)
    }

    fn read_date(&mut self, form: &Form, year: Option<String>, this_year: u64) {
        let is_english = 2 * form.entries.iter().filter(|entry| entry.label.language == "en").count()
            >= form.entries.len();
        let labelled = form.entries.iter().filter(|entry| entry.label.meaning == Meaning::Date);
        let labelled = labelled.flat_map(entry::Entry::values);
        let has_figures =
            |line: &&ScannedLine| line.writing.text().chars().filter(char::is_ascii_digit).count() > 4;
        let read = |(line, link): (&ScannedLine, f32)| {
            let days = Days::read(&line.writing, year.as_deref(), is_english, this_year);
            let (day, chance) = days.best(&Calendar::default())?;
            Some((Field::new("Date", (day, chance * (0.7 + 0.3 * link)), line.corners), days))
        };
        let surer = |a: &(Field, Days), b: &(Field, Days)| a.0.confidence.total_cmp(&b.0.confidence);
        // A whole date tells what it is by itself.
        let others = form.entries.iter().filter_map(|entry| Some((&entry.value.as_ref()?.0, 0.0)));
        let lines = form.loose.iter().map(|line| (line, 0.95)).chain(others);
        let is_whole = |(field, _): &(Field, Days)| !field.value.contains('?');
        let loose = || {
            lines
                .filter(|(line, _)| line.is_ink() && has_figures(line))
                .filter_map(read)
                .filter(is_whole)
                .max_by(surer)
        };
        let labelled = labelled.filter_map(read).filter(|(field, _)| field.confidence >= field::GUESS);
        if let Some((field, days)) = labelled.max_by(surer).or_else(loose) {
            self.fields.push(field);
            self.days = days;
        }
    }

    pub fn days(&self) -> &Days {
        &self.days
    }
}

fn rating_tag(side: Side) -> &'static str {
    if side == Side::White { "WhiteElo" } else { "BlackElo" }
}

/// The date or the result in a word of a page that was stored before its lines were read.
fn in_word(word: &ScannedCell) -> Option<Field> {
    let (evidence, sureness) = (&word.evidence, word.evidence.sureness());
    let day = date::whole(&evidence.text()).filter(|_| sureness > 0.9);
    let day = day.map(|day| Field::new("Date", (day, sureness), word.corners));
    day.or_else(|| result_in(evidence, 0.7).map(|outcome| results::stated(outcome, sureness, word.corners)))
}
