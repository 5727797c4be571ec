//! What the reader's shapes are in a move: signs, pieces, files and ranks, or each other.

use std::sync::LazyLock;

use shakmaty::{File, Rank};

use crate::evidence::alphabet::{BLANK, Shape, shapes};
use crate::notation::Language;
use crate::notation::signs::{self, CAPTURE, CHECK, COMMENTS, Choices, DASH, DRAW_OFFER, MATE, PROMOTION};

/// Shapes that differ in little but size, with how often the first is read for the second.
const LOOK_ALIKES: [(&str, &str, f32); 14] = [
    ("c", "C", 0.1),
    ("C", "c", 0.1),
    ("b", "B", 0.02),
    ("B", "b", 0.03),
    ("d", "D", 0.01),
    ("D", "d", 0.02),
    ("F", "f", 0.05),
    ("G", "g", 0.03),
    ("A", "a", 0.03),
    ("E", "e", 0.03),
    ("H", "h", 0.03),
    ("k", "K", 0.5),
    ("o", "O", 0.5),
    ("S", "Ş", 0.1),
];

pub fn is_sign(shape: Shape) -> bool {
    KINDS.signs.contains(&shape)
}

pub struct Kinds {
    /// For each shape, the shapes that it counts as, with their weights.
    pub counts_as: Vec<Vec<(Shape, f32)>>,
    pub signs: Vec<Shape>,
    pub captures: Vec<Shape>,
    pub checks: Vec<Shape>,
    pub pieces: Vec<Shape>,
}

fn shape(symbol: &str) -> Shape {
    Shape::of(symbol).unwrap_or(BLANK)
}

/// The shapes of these signs, but for those that are words.
fn sign_shapes(lists: &[Choices]) -> Vec<Shape> {
    let all = lists.iter().flat_map(|list| signs::written(list));
    all.filter(|sign| sign.len() == 1 || !sign.starts_with(char::is_alphabetic)).flat_map(shapes).collect()
}

pub static KINDS: LazyLock<Kinds> = LazyLock::new(|| {
    let mut counts_as: Vec<_> = (0..=u8::MAX).map(|class| vec![(Shape(class), 1.0)]).collect();
    let mut also = |read: &str, meant: &str, weight: f32| {
        counts_as[usize::from(shape(read).0)].push((shape(meant), weight))
    };
    LOOK_ALIKES.iter().for_each(|&(read, meant, weight)| also(read, meant, weight));
    for language in Language::all() {
        let own = language.files().iter().zip("abcdefgh".chars().map(String::from));
        own.filter(|(own, latin)| shape(own) != shape(latin)).for_each(|(own, latin)| also(own, &latin, 0.5));
    }
    let symbols =
        Language::all().iter().flat_map(|l| shakmaty::Role::ALL.map(|role| l.symbols(role))).flatten();
    let mut pieces: Vec<Shape> = symbols.filter_map(|symbol| shapes(symbol).first().copied()).collect();
    pieces.sort_by_key(|shape| shape.0);
    pieces.dedup();
    let (captures, mut checks) = (sign_shapes(&[CAPTURE]), sign_shapes(&[CHECK, MATE]));
    checks.retain(|shape| !captures.contains(shape));
    let mut signs = sign_shapes(&[CAPTURE, CHECK, MATE, DASH, PROMOTION]);
    signs.extend(shapes(&[&COMMENTS.concat(), DRAW_OFFER, "."].concat()));
    Kinds { counts_as, signs, captures, checks, pieces }
});

pub fn file_shape(file: File) -> Shape {
    static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| shapes("abcdefgh"));
    SHAPES[usize::from(file)]
}

pub fn rank_shape(rank: Rank) -> Shape {
    static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| shapes("12345678"));
    SHAPES[usize::from(rank)]
}
