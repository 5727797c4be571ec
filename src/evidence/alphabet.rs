//! The shapes that the reader tells apart. Look-alikes from different scripts share one shape.

use std::collections::HashMap;
use std::sync::LazyLock;

/// One of the reader's classes: the blank, then a line of `models/alphabet.txt`. Workspaces store
/// these numbers, so lines may be added to the end of that file but never moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape(pub u8);

pub const BLANK: Shape = Shape(0);

static LINES: LazyLock<Vec<&str>> =
    LazyLock::new(|| std::iter::once("").chain(include_str!("../../models/alphabet.txt").lines()).collect());

static BY_SYMBOL: LazyLock<HashMap<&str, Shape>> = LazyLock::new(|| {
    let numbered = LINES.iter().zip(0..);
    numbered
        .flat_map(|(line, class)| line.split_whitespace().map(move |symbol| (symbol, Shape(class))))
        .collect()
});

impl Shape {
    pub fn of(symbol: &str) -> Option<Self> {
        BY_SYMBOL.get(symbol).copied()
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LINES.len() as u8).map(Self)
    }

    pub fn text(self) -> &'static str {
        LINES.get(usize::from(self.0)).and_then(|line| line.split_whitespace().next()).unwrap_or("")
    }
}

/// The shapes of a text, longest symbols first. Characters that have none are left out.
pub fn shapes(mut text: &str) -> Vec<Shape> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let ends = text.char_indices().map(|(at, c)| at + c.len_utf8()).take(5);
        let longest = ends.filter_map(|end| Some((Shape::of(&text[..end])?, end))).last();
        found.extend(longest.map(|(shape, _)| shape));
        text = &text[longest.map_or(first.len_utf8(), |(_, end)| end)..];
    }
    found
}
