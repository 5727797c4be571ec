//! The ways in which people write a listed name.

use crate::evidence::letters;
use crate::header::lattice::ranked;

type Keys = Vec<char>;

/// More words than this are not part of a name.
const MOST_WORDS: usize = 6;

fn words(text: &str) -> Vec<Keys> {
    let words = text.split([' ', '.', ',']).map(|word| Keys::from_iter(letters::keys(word).take(40)));
    words.filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

/// What is the same for a name in either order.
pub fn identity(name: &str) -> Vec<Keys> {
    let mut words = words(name);
    words.sort();
    words
}

fn of_parts(family: &[Keys], given: &[Keys]) -> Vec<(Keys, f64)> {
    let first = |words: &[Keys]| words.first().cloned().unwrap_or_default();
    let initials = Keys::from_iter(given.iter().map(|word| word[0]));
    let givens = [
        (given.concat(), 0.4),
        (first(given), 0.35),
        (initials.iter().copied().take(1).collect(), 0.1),
        (initials, 0.05),
        (Keys::new(), 0.1),
    ];
    let mut forms = vec![(first(given), 0.02)];
    for family in [family.concat(), first(family)] {
        for (given, share) in &givens {
            forms.extend(
                [[given, &family], [&family, given]].map(|[a, b]| ([&a[..], b].concat(), share / 4.0)),
            );
        }
    }
    forms
}

/// Each as keys, with its share: in either order, with initials, and in part.
pub fn all(name: &str) -> Vec<(Keys, f64)> {
    let spelled_out = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ß", "ss")];
    let spelled_out = spelled_out.iter().fold(name.to_lowercase(), |name, (one, two)| name.replace(one, two));
    let mut forms = Vec::new();
    for (name, share) in [(name, 0.9), (&spelled_out, 0.1)] {
        let whole = words(name);
        let own = match name.split_once(',') {
            Some((family, given)) => of_parts(&words(family), &words(given)),
            // With no comma, the family's name may be at either end.
            None => {
                let (last, first) = (whole.len().saturating_sub(1), whole.len().min(1));
                let both =
                    [of_parts(&whole[last..], &whole[..last]), of_parts(&whole[..first], &whole[first..])];
                both.concat().into_iter().map(|(keys, share)| (keys, share / 2.0)).collect()
            }
        };
        forms.extend(
            own.into_iter().filter(|(keys, _)| keys.len() > 1).map(|(keys, own)| (keys, own * share)),
        );
    }
    ranked(forms)
}
