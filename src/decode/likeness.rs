//! Whether two sheets record one game, judged by the squares alone, so in any two languages.

use crate::evidence::Evidence;
use crate::evidence::PageScan;
use crate::notation::plain::{Destination, any_destination};

/// One misread shape leaves the file or the rank.
fn is_half_like(a: Destination, b: Destination) -> bool {
    match (a, b) {
        (Destination::Square(a), Destination::Square(b)) => a.file() == b.file() || a.rank() == b.rank(),
        _ => a == b,
    }
}

/// How many cells apart the same move may be on two sheets.
const DRIFT: usize = 12;

#[derive(Debug, Clone, Copy)]
pub struct Seen {
    pub target: Destination,
    /// Whether the cell is so clear that another target on the other sheet means another move.
    is_clear: bool,
}

/// A sheet's written cells up to its last move, each with its target if one is legible.
#[derive(Debug, Clone, Default)]
pub struct Targets(pub Vec<Option<Seen>>);

impl Targets {
    /// How many are clear.
    pub fn clear(&self) -> usize {
        self.0.iter().flatten().filter(|seen| seen.is_clear).count()
    }
}

fn seen(cell: &Evidence) -> Option<Seen> {
    Some(Seen { target: any_destination(&cell.text())?, is_clear: cell.sureness() > 0.6 })
}

pub fn targets(pages: &[&PageScan]) -> Targets {
    let written =
        pages.iter().flat_map(|page| &page.cells).filter(|cell| !cell.evidence.best_shapes().is_empty());
    let mut targets: Vec<_> = written.map(|cell| seen(&cell.evidence)).collect();
    targets.truncate(targets.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    Targets(targets)
}

pub struct Likeness {
    /// Cells that agree.
    pub shared: usize,
    /// Their share of the shorter sheet.
    pub share: f32,
    /// Legible cells that both sheets have after the last ones that agree.
    pub parted: usize,
    /// The same, of cells that are clear.
    pub clearly_parted: usize,
    /// Legible cells that the longer sheet has after them.
    pub left: usize,
}

/// Aligns two lists of targets from their start. Chance agreements do not pay for the gaps that they need.
pub fn likeness(a: &Targets, b: &Targets) -> Likeness {
    let (a, b) = (&a.0, &b.0);
    // Each entry is a score, and the number of cells that agree.
    let unreached = (f32::MIN, 0);
    let better = |x: (f32, usize), y: (f32, usize)| if y.0 > x.0 { y } else { x };
    let (mut above, mut best) = (vec![unreached; b.len() + 1], ((0.0, 0), 0, 0));
    for i in 0..=a.len() {
        let mut row = vec![unreached; b.len() + 1];
        for j in i.saturating_sub(DRIFT)..=(i + DRIFT).min(b.len()) {
            let gap = |(score, shared): (f32, usize)| (score - 0.8, shared);
            row[j] = if (i, j) == (0, 0) { (0.0, 0) } else { gap(above[j]) };
            if j > 0 {
                row[j] = better(row[j], gap(row[j - 1]));
            }
            if i > 0 && j > 0 {
                let (score, shared) = above[j - 1];
                row[j] = better(
                    row[j],
                    match (a[i - 1], b[j - 1]) {
                        (Some(x), Some(y)) if x.target == y.target => (score + 1.0, shared + 1),
                        (Some(x), Some(y)) if is_half_like(x.target, y.target) => (score + 0.15, shared),
                        (Some(_), Some(_)) => (score - 0.4, shared),
                        _ => (score - 0.05, shared),
                    },
                );
            }
            if row[j].0 > best.0.0 {
                best = (row[j], i, j);
            }
        }
        above = row;
    }
    let ((_, shared), i, j) = best;
    let legible = |rest: &[Option<Seen>]| rest.iter().flatten().count();
    let differ = |(x, y): &(&Option<Seen>, &Option<Seen>)| {
        x.zip(**y).is_some_and(|(x, y)| x.is_clear && y.is_clear && !is_half_like(x.target, y.target))
    };
    let clearly_parted = a[i..].iter().zip(&b[j..]).filter(differ).count();
    Likeness {
        clearly_parted,
        left: legible(&a[i..]).max(legible(&b[j..])),
        shared,
        share: shared as f32 / legible(a).min(legible(b)).max(1) as f32,
        parted: legible(&a[i..]).min(legible(&b[j..])),
    }
}

impl Likeness {
    /// Whether the sheets go on with different moves, and more than slips explain.
    pub fn parts_clearly(&self) -> bool {
        self.clearly_parted >= 3
    }

    /// Sure enough to join two sheets unasked.
    pub fn is_one_game(&self) -> bool {
        // A poor hand leaves few cells that agree, but no two games have so many by chance.
        let is_long = self.shared >= 30;
        let most_parted = if is_long { 6.max(self.shared / 4) } else { 6.min(self.shared / 3 + 1) };
        self.shared >= 4
            && !self.parts_clearly()
            && (is_long || self.share >= 0.45)
            && self.parted < most_parted
    }

    /// Sure enough to overrule a user or a header that gives them as copies.
    pub fn is_other_game(&self) -> bool {
        let Self { shared, share, parted, .. } = *self;
        parted >= 8.max(shared / 4) || (share < 0.5 && parted >= 3 && parted > shared)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::tests::GAME;

    fn is_one_game(a: &str, b: &str) -> bool {
        likeness(&targets(&[&PageScan::of_text(a)]), &targets(&[&PageScan::of_text(b)])).is_one_game()
    }

    #[test]
    fn copies_may_differ_in_letters_slips_and_length() {
        assert!(is_one_game(GAME, &GAME.replace('N', "S").replace("Qb3 Qe7 ", "").replace('8', "3")));
        assert!(is_one_game(GAME, GAME.split(" Rd1").next().unwrap()));
    }

    #[test]
    fn a_long_shared_opening_is_not_enough() {
        let opening = GAME.split(" Rxd7").next().unwrap();
        assert!(!is_one_game(GAME, &format!("{opening} Kb1 h6 Bh4 g5 Bg3")));
    }
}
