//! Dates as people write them.

/// A date in PGN's form, if the text can mean only one day.
pub fn parse(text: &str) -> Option<String> {
    let day_part = text.trim().split(['T', ' ']).next().filter(|part| part.len() >= 8).unwrap_or(text);
    let parts: Vec<&str> =
        day_part.split(['.', '/', '-']).map(str::trim).filter(|part| !part.is_empty()).collect();
    let numbers: Vec<u32> = parts.iter().map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day) = match numbers[..] {
        [year @ 1000..=2999, month, day] => (year, month, day),
        [day, month, year @ 1000..=2999]
            if day > 12 || day == month || (text.contains('.') && month <= 12) =>
        {
            (year, month, day)
        }
        [month, day @ 13..=31, year @ 1000..=2999] => (year, month, day),
        _ => return None,
    };
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then(|| format!("{year}.{month:02}.{day:02}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_never_guessed() {
        for text in
            ["2024-03-30", "30.3.2024", "30/03/2024", "3/30/2024", "2024.03.30", "2024-03-30 00:00:00"]
        {
            assert_eq!(parse(text).as_deref(), Some("2024.03.30"), "{text}");
        }
        for text in ["03/11/2024", "30.3.24", "2024.13.01", "March"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
