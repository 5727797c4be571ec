//! Splits typed text into tokens, and the tokens into games. It needs no language and no board.

use std::collections::VecDeque;

use super::signs::{EVALUATIONS, NULL_MOVES};
use super::{descriptive, word};
use crate::chess::{Outcome, tags};

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Tag(String, String),
    Comment(String),
    Nag(u8),
    /// `12.` or `12`.
    Number(usize),
    /// `...`: Black is to move.
    Dots,
    Result(&'static str),
    Open,
    Close,
    Word,
    /// A tag or a comment that does not end.
    Broken(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: usize,
    pub starts_line: bool,
    is_move: bool,
}

impl Token<'_> {
    pub fn is_move(&self) -> bool {
        self.is_move
    }

    pub fn is_null_move(&self) -> bool {
        self.kind == Kind::Word && NULL_MOVES.contains(&self.text)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::parse(self.text.trim_matches(['.', '!']))
    }

    pub fn is_prose(&self) -> bool {
        self.kind == Kind::Word && word::is_prose(self.text)
    }
}

/// The tokens as they were typed, but for the spaces.
pub fn text_of<'a>(tokens: impl IntoIterator<Item = &'a Token<'a>>) -> String {
    let words: Vec<&str> = tokens.into_iter().map(|token| token.text).collect();
    words.join(" ").replace("( ", "(").replace(" )", ")").replace(" ...", "...")
}

/// The place of the bracket that closes the one before these tokens.
pub fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 1isize;
    tokens.iter().position(|token| {
        depth += isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
        depth == 0
    })
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    starts_line: bool,
    /// The line is a spreadsheet's row, so a semicolon parts cells and starts no comment.
    is_row: bool,
    /// The brackets that are open.
    depth: usize,
}

/// The start of a text up to the end of its line, if that comes soon enough to matter.
fn near(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(4000)];
    &start[..start.find('\n').unwrap_or(start.len())]
}

/// A tag at the start of `text`, and its length.
fn tag(text: &str, starts_line: bool) -> Option<(Kind, usize)> {
    let inner = text.strip_prefix('[')?.trim_start();
    let (name, after) =
        inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|&at| at > 0)?);
    let Some(quoted) = after.trim_start_matches([' ', '\t']).strip_prefix(['"', '“', '„']).map(near)
    else {
        let (value, _) =
            near(after).split_once(']').filter(|_| tags::usual_name(name).is_some() && starts_line)?;
        let tag = Kind::Tag(name.to_owned(), value.trim().trim_matches(['\'', '‘', '’']).to_owned());
        return Some((tag, text.len() - after.len() + value.len() + 1));
    };
    let start = quoted.as_ptr() as usize - text.as_ptr() as usize;
    let (mut value, mut characters) = (String::new(), quoted.char_indices());
    while let Some((at, c)) = characters.next() {
        let after = &quoted[at + c.len_utf8()..];
        match c {
            '\\' if after.starts_with(['"', '\\']) && after.trim_end() != "\"]" => {
                value.extend(characters.next().map(|(_, c)| c))
            }
            '"' | '”' | '“' if after.trim_start().starts_with(']') => {
                return Some((
                    Kind::Tag(name.to_owned(), value),
                    start + quoted.len() - after.trim_start().len() + 1,
                ));
            }
            _ => value.push(c),
        }
    }
    Some((Kind::Broken("a tag does not end"), start + quoted.len()))
}

/// The length of the word at the start of `text`. Brackets in `e8(Q)`, `N(B3)-Q2` and `(=)` are part of it.
fn word_length(text: &str) -> usize {
    let mut inside = false;
    let ends = |&(at, c): &(usize, char)| match c {
        '(' => {
            let closes = text[at..].chars().take(8).position(|c| c == ')');
            inside = closes.is_some()
                && (text[at..].starts_with("(=)")
                    || text[..at].ends_with(['1', '8']) && closes <= Some(3)
                    || text[..at].ends_with(|c| "KQRBNPDTACFt".contains(c))
                        && text[at + 1..]
                            .chars()
                            .take_while(|&c| c != ')')
                            .all(|c| "KQRBNDTACFt12345678".contains(c)));
            !inside
        }
        ')' => !std::mem::take(&mut inside),
        '.' | '…' => at > 0 && (text[at..].starts_with("..") || c == '…'),
        _ => c.is_whitespace() || "{}[];,|\"$".contains(c),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// A result at the start of `text`, with spaces in it or not, and its length.
fn result(text: &str) -> Option<(Kind, usize)> {
    text.starts_with(['0', '1', '½', '*', '+', '-']).then_some(())?;
    let ends = text.char_indices().chain([(text.len(), ' ')]).take(12);
    let ends: Vec<usize> = ends
        .take_while(|&(at, _)| !text[..at].contains('\n'))
        .filter(|(_, c)| c.is_whitespace() || ";,()[]{|\"".contains(*c))
        .map(|(at, _)| at)
        .collect();
    ends.into_iter().rev().find_map(|end| {
        let spelled = text[..end].trim_end_matches('.');
        // `+-` judges a position, and `+ -` at the end of a line is a forfeit.
        let is_forfeit = spelled.contains([' ', ':']) && near(&text[end..]).trim().is_empty();
        let is_score = is_forfeit || !spelled.starts_with(['+', '-']);
        Some((Kind::Result(Outcome::parse(spelled).filter(|_| is_score)?.as_str()), end))
    })
}

/// The length of a descriptive move with spaces in it, such as `P to K4`, `B takes Kt` or `N - KB 3`.
fn spaced_move(text: &str) -> Option<usize> {
    let text = near(Some(text).filter(|text| {
        text.starts_with(char::is_uppercase) && text.bytes().take(9).any(|byte| byte == b' ')
    })?);
    let mut parts = text.split(' ');
    let (mover, sign) = (parts.next().filter(|mover| mover.len() < 9)?, parts.next()?);
    let start = mover.len() + sign.len() + 2;
    let rest = text.get(start..).filter(|_| ["to", "takes", "-", "–", "x", "×"].contains(&sign))?;
    let (target, after) = rest.split_at(word_length(rest));
    let rank = after.strip_prefix(' ').map(|after| &after[..word_length(after)]).filter(|rank| {
        let is_open =
            !target.contains(char::is_numeric) && sign.starts_with(['-', '–', 't']) && sign != "takes";
        is_open
            && rank.starts_with(|c| matches!(c, '1'..='8'))
            && !rank[1..].starts_with(|c: char| c.is_numeric() || ".-/".contains(c))
    });
    let end = start + target.len() + rank.map_or(0, |rank| 1 + rank.len());
    (!descriptive::is_shaped(mover) && descriptive::is_shaped(&text[..end])).then_some(end)
}

/// A word, or the sign of evaluation that it is. One that follows a move is left for the next token.
fn word(text: &str) -> (Kind, usize) {
    let word = &text[..spaced_move(text)
        .unwrap_or_else(|| word_length(text))
        .max(text.chars().next().map_or(0, char::len_utf8))];
    match EVALUATIONS.iter().find_map(|&(sign, nag)| Some((word.strip_suffix(sign)?, nag))) {
        Some(("", nag)) => (Kind::Nag(nag), word.len()),
        Some((before, _)) if !word::is_prose(before) => (Kind::Word, before.len()),
        _ => (Kind::Word, word.len()),
    }
}

/// The length of what ends a move's number, as in `1.`, `1.-`, `1)` and a spreadsheet's `1.0`.
fn number_mark(after: &str, may_be_bracket: bool) -> Option<usize> {
    let is_dash = |text: &str| text.starts_with(['-', '–', '—']);
    let fraction = [".0", ",0"].iter().find_map(|fraction| after.strip_prefix(fraction));
    let spaced = after.trim_start_matches(' ');
    let rest = match (fraction, after.chars().next()?) {
        (Some(rest), _) if word_length(rest) == 0 && !is_dash(rest.trim_start_matches(' ')) => rest,
        _ if after.starts_with("..") || after.starts_with('…') => after,
        (_, ')') if !may_be_bracket => after,
        (_, '.' | ')' | ':' | '-') if !after[1..].starts_with(|c| matches!(c, '1'..='9')) => {
            let rest = &after[1..];
            let is_score = after.starts_with('-') && rest.starts_with(['0', '½']);
            (!is_score)
                .then(|| rest.strip_prefix(['-', '–', '—']).filter(|rest| !is_dash(rest)).unwrap_or(rest))?
        }
        (_, ' ') if spaced.starts_with(". ") && !spaced.starts_with(". .") => &spaced[1..],
        _ => return None,
    };
    Some(after.len() - rest.len())
}

/// Whether a semicolon parts moves, as in `1.e4,e5; 2.Cf3`. Otherwise it starts a comment.
fn parts_moves(after: &str, follows_word: bool) -> bool {
    let (part, is_last) = near(after).split_once(';').map_or((near(after), true), |(part, _)| (part, false));
    (follows_word || !is_last) && !part.split([' ', ',', '.']).any(word::is_prose)
}

impl Lexer<'_> {
    fn next_kind(&self) -> (Kind, usize) {
        let text = self.rest;
        let digits = text.bytes().take(5).take_while(u8::is_ascii_digit).count();
        let dots = text.len() - text.trim_start_matches(['.', '…']).len();
        if let Some(found) = tag(text, self.starts_line).or_else(|| result(text)) {
            return found;
        }
        match text.as_bytes()[0] {
            b'{' => match text.find('}').filter(|&end| !text[..end].contains("\n[Event \"")) {
                Some(end) => (Kind::Comment(text[1..end].to_owned()), end + 1),
                None => (Kind::Broken("a comment has no closing }"), text.find("\n[").unwrap_or(text.len())),
            },
            b';' => {
                let end = text.find('\n').unwrap_or(text.len());
                (Kind::Comment(text[1..end].to_owned()), end)
            }
            b'$' => {
                let end = 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count();
                (text[1..end].parse().map_or(Kind::Word, Kind::Nag), end)
            }
            b'(' | b'[' if !text.starts_with("(=)") => (Kind::Open, 1),
            b')' | b']' => (Kind::Close, 1),
            _ if dots > 0 => (Kind::Dots, dots),
            b'1'..=b'9' | b'0'
                if digits < 5 && text[..digits].parse::<usize>().is_ok_and(|number| number > 0) =>
            {
                let (number, after) = (Kind::Number(text[..digits].parse().unwrap_or(0)), &text[digits..]);
                match (number_mark(after, self.depth == 0 || self.starts_line), &after[..word_length(after)])
                {
                    (Some(mark), _) => (number, digits + mark),
                    (None, next) if next.is_empty() || word::is_move_shaped(next) => (number, digits),
                    _ => word(text),
                }
            }
            _ => word(text),
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let length = self.rest.len();
        loop {
            let c = self.rest.chars().next()?;
            let mut skip = c.len_utf8();
            if self.starts_line && !c.is_whitespace() {
                let line = near(self.rest);
                let after_number =
                    line.trim_start_matches(|c: char| c.is_ascii_digit() || ".\" ".contains(c));
                let has_cells =
                    line.matches(';').count() > 1 && !line.contains("; ") && !line.starts_with(";;;");
                self.is_row = has_cells
                    || after_number.starts_with(';')
                        && (c != ';' || after_number.trim_matches([';', ' ']).is_empty());
            }
            match c {
                '\n' => (self.line, self.starts_line) = (self.line + 1, true),
                '%' if self.starts_line => skip = self.rest.find('\n').unwrap_or(self.rest.len()),
                ';' if self.is_row => self.starts_line = false,
                ';' if !self.starts_line && parts_moves(&self.rest[1..], self.rest.len() == length) => {
                    self.is_row = true
                }
                _ if c.is_whitespace() || ",|\"".contains(c) => {}
                _ => break,
            }
            self.rest = &self.rest[skip..];
        }
        let (kind, length) = self.next_kind();
        let (text, rest) = self.rest.split_at(length);
        self.depth = match kind {
            Kind::Open => self.depth + 1,
            Kind::Close => self.depth.saturating_sub(1),
            Kind::Tag(..) => 0,
            _ => self.depth,
        };
        let is_move = kind == Kind::Word && word::is_move_shaped(text) && !NULL_MOVES.contains(&text);
        let token = Token { kind, text, line: self.line, starts_line: self.starts_line, is_move };
        (self.rest, self.line, self.starts_line) = (rest, self.line + text.matches('\n').count(), false);
        Some(token)
    }
}

/// The tokens of each game. A game starts with tags, or with a first move after another game.
pub fn games(text: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut lexer = Lexer { rest: text, line: 1, starts_line: true, is_row: false, depth: 0 };
    let mut ahead: VecDeque<Token> = VecDeque::new();
    std::iter::from_fn(move || {
        let mut game: Vec<Token> = Vec::new();
        let (mut has_moves, mut has_ended, mut tags) = (false, false, 0);
        let mut depth = 0usize;
        loop {
            ahead.extend(lexer.by_ref().take(2 - ahead.len()));
            let Some(token) = ahead.front() else { break };
            let is_first_move = token.kind == Kind::Number(1) && ahead.get(1).is_some_and(Token::is_move);
            let starts_another = match &token.kind {
                Kind::Tag(name, _) => {
                    let is_same = |earlier: &Token| matches!(&earlier.kind, Kind::Tag(own, _) if own == name);
                    has_moves || has_ended || tags > 200 || game.iter().any(is_same)
                }
                Kind::Number(1) if has_ended && token.starts_line && token.text != "1" => has_moves,
                _ if has_ended && has_moves && token.starts_line && token.is_move() => true,
                _ => has_moves && is_first_move && depth == 0 && (has_ended || token.starts_line),
            };
            if starts_another {
                break;
            }
            match &token.kind {
                Kind::Tag(..) => tags += 1,
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Result(_) if ahead.get(1).is_some_and(|next| next.kind == Kind::Close) => {}
                Kind::Result(_) => (has_ended, depth) = (has_moves || tags > 0, 0),
                _ => {
                    has_moves |= token.is_move()
                        && (token.starts_line
                            || game
                                .last()
                                .is_some_and(|last| matches!(last.kind, Kind::Number(_) | Kind::Dots)))
                }
            }
            game.extend(ahead.pop_front());
        }
        (!game.is_empty()).then_some(game)
    })
}
