//! What reading a game gives: the public result, and the JSON of `read --format json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position};

use crate::chess::{Outcome, Ply, Side, Start, Tags};
use crate::error::Error;
use crate::evidence::PageScan;
use crate::header::{Field, PLAYERS};
use crate::notation::forms::Style;
use crate::notation::pgn::{Item, Pgn, nag_of};
use crate::notation::{Language, Notation};
use crate::warning::{Warning, WarningKind};

/// A game as it was read. Its moves are always legal.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The code of the first sheet's language.
    pub language: String,
    /// For each sheet, the codes of all languages that have its letters.
    pub languages: Vec<Vec<String>>,
    /// How the first sheet is written: `short`, `long` or `descriptive`.
    #[serde(default = "short")]
    pub notation: String,
    #[serde(rename = "fen", default, skip_serializing_if = "Start::is_usual")]
    pub(crate) start: Start,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) earlier: Vec<Leg>,
    /// `1-0`, `0-1`, `1/2-1/2`, or `*` if it is not known.
    pub result: String,
    /// The game.
    pub moves: Vec<Move>,
    /// Every move cell of the forms, empty ones too.
    pub cells: Vec<Cell>,
    /// What is written after the last move and fits no legal game.
    pub unread: Vec<String>,
    /// Doubts about more than one move, as sentences for the user.
    pub warnings: Vec<String>,
    #[serde(serialize_with = "as_object", deserialize_with = "from_object")]
    pub(crate) tags: Tags,
    /// Each tag that was read from the sheets, the result included.
    #[serde(default)]
    pub header: Vec<Field>,
}

fn short() -> String {
    Style::Short.name().to_owned()
}

/// The play before an illegal move, which PGN holds as a game of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    #[serde(rename = "fen")]
    pub start: Start,
    pub moves: Vec<String>,
    /// What is written between it and the next position.
    pub unread: Vec<String>,
}

/// One side's move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// The move number, from 1.
    pub number: usize,
    /// Who played it.
    pub side: Side,
    /// The move in English SAN.
    pub san: String,
    /// The probability that it is right.
    pub confidence: f32,
    /// Whether a person should check it.
    pub doubtful: bool,
    /// Up to five other legal moves, the likeliest first.
    pub alternatives: Vec<Alternative>,
    /// Where it is written: places in [`Reading::cells`], at most one for each sheet.
    pub cells: Vec<usize>,
    /// How it departs from the ink, such as "written Nf3, played Nf6".
    pub note: Option<String>,
    /// The writer's comment, such as `?!`.
    pub sign: Option<String>,
}

/// Another move that may have been played.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alternative {
    /// The move in English SAN.
    pub san: String,
    /// The probability that it is the right one.
    pub confidence: f32,
}

/// A place for one move on a form.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// 0 for the first sheet, 1 for the copy.
    pub sheet: usize,
    /// The page of that sheet, from 0.
    pub page: usize,
    /// The row, counted from 1 through the sheet's pages.
    pub number: usize,
    /// The column.
    pub side: Side,
    /// Clockwise from the cell's top left, in the page's pixels after its EXIF rotation.
    pub corners: [[f32; 2]; 4],
    /// The reading without chess knowledge. Empty for an empty cell.
    pub text: String,
}

fn as_object<S: Serializer>(tags: &Tags, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tags.in_export_order().into_iter().filter(|(name, _)| *name != "Result"))
}

fn from_object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tags, D::Error> {
    let pairs = Vec::from_iter(BTreeMap::deserialize(deserializer)?);
    Tags::try_from(pairs).map(|tags| tags.without_unknown()).map_err(serde::de::Error::custom)
}

impl Cell {
    /// The cells of one sheet's pages.
    pub(crate) fn all<'a>(
        sheet: usize,
        pages: impl Iterator<Item = &'a PageScan>,
    ) -> impl Iterator<Item = Self> {
        let written =
            pages.enumerate().flat_map(|(page, record)| record.cells.iter().map(move |cell| (page, cell)));
        written.enumerate().map(move |(index, (page, cell))| Self {
            sheet,
            page,
            number: Ply(index).number(),
            side: Ply(index).side(),
            corners: cell.corners.0.map(Into::into),
            text: cell.evidence.text(),
        })
    }
}

impl Reading {
    pub(crate) fn empty() -> Self {
        let (languages, moves, cells, unread, warnings, tags, header) = Default::default();
        let (language, result) = (Language::english().code().to_owned(), "*".to_owned());
        let (notation, start, earlier) = (short(), Start::default(), Vec::new());
        Self {
            language,
            languages,
            notation,
            start,
            earlier,
            result,
            moves,
            cells,
            unread,
            warnings,
            tags,
            header,
        }
    }

    /// How its first sheet is written.
    pub(crate) fn own_notation(&self) -> Result<Notation, Error> {
        Ok(Notation::in_style(
            &Language::from_code(&self.language)?,
            Style::named(&self.notation).unwrap_or_default(),
        ))
    }

    /// The number of one of its moves, as it stands before that.
    pub(crate) fn dotted(&self, Ply(played): Ply) -> String {
        self.start.ply(played).dotted()
    }

    /// The position before each move, and then the last one.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Chess> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start.position().clone()), move |position| {
            let played = moves.next()?.san.parse::<SanPlus>().ok()?.san.to_move(position).ok()?;
            position.clone().play(played).ok()
        })
    }

    /// What the last position means.
    pub(crate) fn on_board(&self) -> Option<Outcome> {
        Outcome::on_board(&self.positions().last()?)
    }

    /// A warning, if the result is not what the last position means.
    pub(crate) fn contradiction(&self) -> Option<Warning> {
        let meant = self.on_board()?.as_str();
        let text = format!("the result is {}, but the last position means {meant}", self.result);
        (![meant, "*"].contains(&self.result.as_str())).then(|| WarningKind::Result.says(text))
    }

    pub(crate) fn position(&self, before: Ply) -> Option<Chess> {
        self.positions().nth(before.0)
    }

    /// Sets a PGN tag. It fails if PGN cannot hold the name or the value. The moves decide
    /// `FEN` and `SetUp`, so those are passed over.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut tag = Tags::default();
        tag.set(name, value)?;
        self.overlay(&tag);
        Ok(())
    }

    /// Takes the values of some fields. Its own keep their places, but a list may have found a name elsewhere
    /// on the first page.
    pub(crate) fn take(&mut self, fields: &[Field]) {
        for field in fields.iter().filter(|field| field.tag != "Result") {
            // A value that PGN cannot hold is left out.
            let _ = self.tags.keep(&field.tag, &field.value);
            let is_name = PLAYERS.contains(&field.tag.as_str());
            match self.header.iter_mut().find(|own| own.tag == field.tag) {
                Some(own) if is_name && (own.sheet, own.page) == (0, 0) => *own = field.clone(),
                Some(own) => {
                    *own = Field { sheet: own.sheet, page: own.page, corners: own.corners, ..field.clone() }
                }
                None if is_name => {
                    let after = self.header.iter().take_while(|own| own.tag == PLAYERS[0]).count();
                    self.header.insert(after, field.clone());
                }
                None => {}
            }
        }
        self.tags = self.tags.without_unknown();
    }

    /// Sets tags that are given from outside the sheets, which settles any doubt about them.
    pub(crate) fn overlay(&mut self, tags: &Tags) {
        self.header.iter_mut().for_each(|field| field.doubtful &= tags.get(&field.tag).is_none());
        self.tags.overlay(tags);
        self.start.overrule(&mut self.tags);
        self.result = tags.get("Result").unwrap_or(&self.result).to_owned();
    }

    /// The game in PGN's export format.
    pub fn pgn(&self) -> String {
        self.written(None)
    }

    pub(crate) fn written(&self, notation: Option<&Notation>) -> String {
        let own = self.game();
        let leg = |leg: &Leg| {
            let (mut tags, plies) = (own.tags.clone(), (0..).map(|played| leg.start.ply(played)));
            tags.remove("Result");
            leg.start.overrule(&mut tags);
            let moves =
                plies.zip(&leg.moves).filter_map(|(ply, san)| Some(Item::Move(ply, san.parse().ok()?)));
            let remark = format!("The next game goes on from here, after: {}", leg.unread.join(" "));
            Pgn { tags, items: moves.chain([Item::Comment(remark)]).collect() }.write(notation)
        };
        self.earlier.iter().map(leg).chain([own.write(notation)]).collect()
    }

    /// The address of the moves on Lichess's analysis board. It holds no tag but the start, and so no name.
    pub(crate) fn on_lichess(&self) -> String {
        let mut tags = Tags::default();
        self.start.overrule(&mut tags);
        let tags = tags.iter().map(|(name, value)| {
            format!("%5B{name}_%22{}%22%5D", value.replace(' ', "_").replace('/', "%2F"))
        });
        let moves = self.moves.iter().map(|played| played.san.trim_end_matches(['+', '#']).to_owned());
        format!("https://lichess.org/analysis/pgn/{}", Vec::from_iter(tags.chain(moves)).join("_"))
    }

    /// The game laid out as PGN, with another language's piece letters.
    pub fn notation(&self, language: &Language) -> String {
        self.written(Some(&Notation::of(language)))
    }

    pub(crate) fn game(&self) -> Pgn {
        let mut game = Pgn { tags: self.tags.clone(), items: Vec::new() };
        // The field is public, so it may hold anything by now.
        let _ = game.tags.set("Result", &self.result);
        self.start.overrule(&mut game.tags);
        for (ply, played) in self.moves.iter().enumerate() {
            game.items.extend(played.san.parse().map(|san| Item::Move(self.start.ply(ply), san)));
            game.items.extend(played.sign.as_deref().and_then(nag_of).map(Item::Nag));
        }
        if !self.unread.is_empty() {
            game.items.push(Item::Comment(format!("The sheet goes on: {}", self.unread.join(" "))));
        }
        game
    }

    pub(crate) fn doubts(&self) -> usize {
        self.moves.iter().filter(|played| played.doubtful).count()
            + self.header.iter().filter(|field| field.doubtful).count()
    }
}
