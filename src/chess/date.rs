//! Dates as people and spreadsheets write them.

use jiff::civil::{Date, date};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// How the names of each month start, without accents, and its Roman numeral.
const MONTHS: [(&str, &str); 12] = [
    ("jan ene gen sty янв", "i"),
    ("feb fev lut фев", "ii"),
    ("mar mrz mrt maa maer мар", "iii"),
    ("apr abr avr kwi апр", "iv"),
    ("may mai mag mei maj маи мая", "v"),
    ("jun juin giu cze июн", "vi"),
    ("jul juil lug июл", "vii"),
    ("aug ago aou sie авг", "viii"),
    ("sep set wrz сен", "ix"),
    ("oct okt ott out paz окт", "x"),
    ("nov ноя", "xi"),
    ("dec dez dic gru дек", "xii"),
];
/// A year of two figures below this is in the 2000s, and from it on in the 1900s.
const CENTURY: i16 = 50;

/// Which of two numbers before a year is the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy)]
enum Part {
    Year(i16),
    Month(i16),
    Number(i16),
    Unknown,
}

pub fn is_tag(name: &str) -> bool {
    ["Date", "EventDate", "UTCDate"].contains(&name)
}

/// The numbers and the month, up to a time of day. Other words, such as a weekday, do not count.
fn parts(text: &str) -> Option<Vec<Part>> {
    let before_time = |(start, _)| str::trim_end_matches(start, |c: char| c.is_ascii_digit());
    let day = text.split_once(':').map_or(text, before_time).to_lowercase();
    let letters: Vec<char> =
        day.nfd().filter(|&c| !unicode_normalization::char::is_combining_mark(c)).collect();
    let kind = |c: &char| (c.is_ascii_digit(), c.is_alphabetic(), *c == '?');
    let mut parts = Vec::new();
    for word in letters.chunk_by(|a, b| kind(a) == kind(b)).map(String::from_iter) {
        let is_month = |(starts, numeral): &(&str, &str)| {
            word == *numeral || starts.split(' ').any(|start| word.starts_with(start))
        };
        match word.chars().next()? {
            '?' => parts.push(Part::Unknown),
            '0'..='9' if word.len() == 4 => parts.push(Part::Year(word.parse().ok()?)),
            '0'..='9' if word.len() == 8 => {
                parts.extend(self::parts(&[&word[..4], &word[4..6], &word[6..]].join("."))?)
            }
            '0'..='9' => parts.push(Part::Number(word.parse().ok().filter(|_| word.len() < 3)?)),
            _ => parts.extend(MONTHS.iter().position(is_month).map(|month| Part::Month(month as i16 + 1))),
        }
    }
    Some(parts)
}

/// Whether a word in small letters may still become a month.
pub fn starts_month(word: &str) -> bool {
    let fits = |start: &str| word.starts_with(start) || start.starts_with(word);
    MONTHS.iter().any(|(starts, numeral)| numeral.starts_with(word) || starts.split(' ').any(fits))
}

/// Whether a month is written in letters.
pub fn names_month(text: &str) -> bool {
    parts(text).is_some_and(|parts| parts.iter().any(|part| matches!(part, Part::Month(_))))
}

/// The order that a date can only have.
pub fn order(text: &str) -> Option<Order> {
    match parts(text)?[..] {
        [Part::Number(13..), Part::Number(..13), _] => Some(Order::DayFirst),
        [Part::Number(..13), Part::Number(13..), _] => Some(Order::MonthFirst),
        _ => None,
    }
}

/// A date in PGN's form. Stops put the day first, and `usual` settles what is still open.
pub fn parse(text: &str, usual: Option<Order>) -> Result<String> {
    use Part::{Month, Number, Unknown, Year};
    let wrong = |why: &str| Error::input(format!("the date {text:?} {why}; write it as in 2024.03.30"));
    // A spreadsheet counts days.
    if let Some(days) = text.parse::<f64>().ok().filter(|days| (10_000.0..100_000.0).contains(days)) {
        let day = date(1899, 12, 30).saturating_add(jiff::SignedDuration::from_hours(24 * days as i64));
        return Ok(format!("{}.{:02}.{:02}", day.year(), day.month(), day.day()));
    }
    let parts = parts(text).ok_or_else(|| wrong("cannot be read"))?;
    let [year, month, day] = match parts[..] {
        [year @ (Year(_) | Unknown)] => [year, Unknown, Unknown],
        [year @ Year(_), month] | [month, year @ Year(_)] => [year, month, Unknown],
        [year @ Year(_), month, day] => [year, month, day],
        [day @ Unknown, month, year @ Year(_)] => [year, month, day],
        [year @ Unknown, month, day] => [year, month, day],
        [day, month @ Month(_), year] | [month @ Month(_), day, year] => [year, month, day],
        [Number(first), Number(second), year] => {
            let by_form = (first == second || text.contains('.')).then_some(Order::DayFirst);
            match order(text).or(by_form).or(usual) {
                Some(Order::DayFirst) => [year, Number(second), Number(first)],
                Some(Order::MonthFirst) => [year, Number(first), Number(second)],
                None => return Err(wrong("may have the day or the month first")),
            }
        }
        _ => return Err(wrong("cannot be read")),
    };
    let known = |part| match part {
        Year(number) | Month(number) | Number(number) => Some(number).filter(|&number| number > 0),
        Unknown => None,
    };
    let year = match year {
        Number(short) => Some(short + if short < CENTURY { 2000 } else { 1900 }),
        _ => known(year),
    };
    let (month, day) = (known(month), known(day));
    let small = |number: Option<i16>| i8::try_from(number.unwrap_or(1)).unwrap_or(0);
    if year.is_some_and(|year| !(1000..3000).contains(&year))
        || Date::new(year.unwrap_or(2000), small(month), small(day)).is_err()
    {
        return Err(wrong("is not in the calendar"));
    }
    let shown =
        |number: Option<i16>, width| number.map_or("?".repeat(width), |number| format!("{number:0width$}"));
    Ok([shown(year, 4), shown(month, 2), shown(day, 2)].join("."))
}

/// The day that a word of a header names beyond doubt: in three numbers, with the year in full.
pub fn whole(text: &str) -> Option<String> {
    let is_plain = text.split(['.', '/', '-']).count() == 3 && !text.contains(char::is_alphabetic);
    let has_year = parts(text)?.iter().any(|part| matches!(part, Part::Year(_)));
    parse(text, None).ok().filter(|date| is_plain && has_year && !date.contains('?'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_pgn_date() {
        for text in [
            "2024-03-30",
            "30.3.2024",
            "30.3.24",
            "30/03/2024",
            "3/30/24",
            "2024.03.30",
            "20240330",
            "2024-03-30 00:00:00",
            "2024-03-30T14:30:00Z",
            "3/30/2024 2:30 PM",
            "45381",
            "30-Mar-24",
            "Saturday, March 30th, 2024",
            "30. März 2024",
            "30 de marzo de 2024",
            "30/III 2024",
        ] {
            assert_eq!(parse(text, None).as_deref(), Ok("2024.03.30"), "{text}");
        }
        for (text, date) in [
            ("Dec 27 1858", "1858.12.27"),
            ("1974", "1974.??.??"),
            ("1974.00.00", "1974.??.??"),
            ("May 1974", "1974.05.??"),
            ("1.2.74", "1974.02.01"),
            ("????.??.??", "????.??.??"),
            ("?", "????.??.??"),
        ] {
            assert_eq!(parse(text, None).as_deref(), Ok(date));
        }
    }

    #[test]
    fn a_date_is_never_guessed() {
        for (text, cause) in [
            ("03/11/2024", "day or the month"),
            ("31.02.2024", "calendar"),
            ("2024.13.01", "calendar"),
            ("March", "cannot be read"),
        ] {
            assert!(parse(text, None).unwrap_err().to_string().contains(cause), "{text}");
        }
        assert_eq!(parse("03/11/2024", order("03/28/2024")).as_deref(), Ok("2024.03.11"));
    }
}
