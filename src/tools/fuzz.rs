//! What must hold for any bytes that are given to one of our parsers. `fuzz/` feeds it.

use std::sync::Arc;

use crate::chess::{Fix, Start, Tags};
use crate::decode::{Request, Source, decode};
use crate::header::players::Players;
use crate::header::{Names, pairings};
use crate::notation::pgn::Pgn;
use crate::notation::{self, Language};
use crate::{native, workspace};

/// The first byte chooses the parser. It panics where a rule is broken.
pub fn check(bytes: &[u8]) {
    match bytes {
        [b'n', rest @ ..] => notation(rest),
        [b't', rest @ ..] => tags(rest),
        [b'p', rest @ ..] => pairings(rest),
        [b'f', rest @ ..] => fix(rest),
        [b's', rest @ ..] => start(rest),
        [b'z', rest @ ..] => saved(rest),
        [b'w', rest @ ..] => workspace(rest),
        _ => {}
    }
}

/// What is converted is PGN that converts to itself.
fn notation(bytes: &[u8]) {
    let Ok(text) = notation::encoding::decoded(bytes, None) else { return };
    let language = ["en", "ru", "he", "la", "es", "any"][bytes.len() % 6].parse().ok();
    for game in notation::convert(&text, language.as_ref()).into_iter().flatten() {
        let again = notation::convert(&game.pgn(), Some(Language::english()));
        assert!(matches!(again[..], [Ok(_)]), "{}{again:?}", game.pgn());
    }
}

/// Whatever its value, a tag is one line.
fn tags(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = pairings::TagsByFile::parse(bytes);
    let (name, value) = text.split_once('=').unwrap_or(("Date", &text));
    if let Ok(tags) = Tags::try_from(vec![(name.to_owned(), value.to_owned())]) {
        assert!(Pgn { tags, items: Vec::new() }.write(None).lines().count() <= 11);
    }
}

fn pairings(bytes: &[u8]) {
    let _ = Players::parse(bytes);
    if let Ok(rows) = pairings::parse(bytes) {
        let header = rows[0].iter().map(|(_, value)| Names::typed(value)).collect();
        assert!(pairings::matching::assign(&[header], &rows)[0].row.is_none_or(|row| row < rows.len()));
    }
}

fn fix(bytes: &[u8]) {
    if let Ok(fix) = String::from_utf8_lossy(bytes).parse::<Fix>() {
        assert_eq!(fix.to_string().parse(), Ok(fix));
    }
}

/// A position that is taken is written so that it is taken again.
fn start(bytes: &[u8]) {
    if let Ok(start) = Start::from_fen(&String::from_utf8_lossy(bytes)) {
        assert_eq!(Start::from_fen(&start.fen()).map(|again| again.fen()), Ok(start.fen()));
    }
}

/// A saved workspace is taken in or refused.
fn saved(bytes: &[u8]) {
    let store = Arc::new(workspace::memory::Memory::default());
    let own = workspace::Workspace::open(store.clone(), store, native::models().unwrap()).unwrap();
    if workspace::archive::is_archive(bytes) && own.restore(bytes, |input, _| input.location.clone()).is_ok()
    {
        let _ = own.save(std::io::sink());
    }
}

/// Any file of a workspace that parses can be used.
fn workspace(bytes: &[u8]) {
    if let Ok(game) = workspace::parse_game(bytes) {
        let _ = (game.tagged().pgn(), game.warnings(), game.reading.positions().count());
    }
    if let Ok(inputs) = serde_json::from_slice::<Vec<workspace::Input>>(bytes) {
        inputs.iter().for_each(|input| drop((input.name(), input.page_ids().count())));
    }
    if let (Ok(page), Ok(models)) = (serde_json::from_slice::<workspace::StoredPage>(bytes), native::models())
    {
        let source = Source {
            pages: vec![&page.scan],
            language: Some(Language::english().clone()),
            ..Source::default()
        };
        let reading = decode(models, &Request { sheets: vec![source], ..Request::default() })
            .map(|decoded| decoded.reading);
        assert!(reading.is_ok_and(|reading| reading.positions().count() == reading.moves.len() + 1));
    }
}
