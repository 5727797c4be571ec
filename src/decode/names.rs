//! All names in descriptive notation, as chains of letters. Those that start or end alike share their links.

use std::collections::HashMap;
use std::sync::LazyLock;

use shakmaty::{Role, Square};

use super::letters::index;
use crate::evidence::alphabet::{Shape, shapes};
use crate::notation::descriptive::{Order, Weighted};

/// The share of moves that name the wrong wing, or count the rank from the wrong edge or one off.
const SLIP: f32 = 0.002;
const CROWNS: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

#[derive(Clone, Copy)]
pub enum Letter {
    /// It is written in the sheet's language.
    Piece(Role),
    Other(Shape),
}

pub struct Chains {
    /// Each has the link before it, and its letter. The first has no letter, and all chains start there.
    pub links: Vec<Option<(usize, Letter)>>,
    /// For each thing, the last link of each of its names, with how often that name is chosen.
    pub choices: Vec<Vec<(usize, f32)>>,
}

impl Chains {
    /// Brackets count as blank.
    fn new(all: impl Iterator<Item = Weighted>) -> Self {
        let (mut links, mut known) = (vec![None], HashMap::new());
        let mut link = |before: usize, letter: char| {
            *known.entry((before, letter)).or_insert_with(|| {
                let other = || Letter::Other(shapes(&letter.to_string())[0]);
                links.push(Some((before, Role::from_char(letter).map_or_else(other, Letter::Piece))));
                links.len() - 1
            })
        };
        let mut chain = |name: &str| name.chars().filter(|letter| !"()".contains(*letter)).fold(0, &mut link);
        let choices = all.map(|names| names.iter().map(|(name, weight)| (chain(name), *weight)).collect());
        Self { choices: choices.collect(), links }
    }
}

pub struct Names {
    /// Who moves, by `mover`.
    pub movers: Chains,
    /// What is taken or the square that is reached, by `target`, spelled backwards.
    pub targets: Chains,
}

pub fn mover(role: Role, from: Square) -> usize {
    64 * index(role) + usize::from(from)
}

/// Nothing stands in the place of the king, which is never taken.
pub fn target(victim: Option<Role>, to: Square, crown: Option<Role>) -> usize {
    let victim = index(victim.unwrap_or(Role::King));
    crown.map_or(64 * victim + usize::from(to), |crown| {
        6 * 64 + 8 * (6 * (index(crown) - 1) + victim) + usize::from(to.file())
    })
}

impl Names {
    pub fn of(order: Order) -> &'static Self {
        static ENGLISH: LazyLock<Names> = LazyLock::new(|| Names::new(Order::English));
        static ROMANCE: LazyLock<Names> = LazyLock::new(|| Names::new(Order::Romance));
        if order == Order::English { &ENGLISH } else { &ROMANCE }
    }

    fn new(order: Order) -> Self {
        let on = |squares: &'static [Square]| {
            Role::ALL.into_iter().flat_map(move |role| squares.iter().map(move |&square| (role, square)))
        };
        let backwards = |(victim, to): (Role, Square), crown: Option<Role>| {
            let mut names = order.targets(Some(victim).filter(|&victim| victim != Role::King), to);
            let near = [to.offset(8), to.offset(-8), Some(to.flip_vertical()), Some(to.flip_horizontal())];
            let slips = near.into_iter().flatten().filter(|_| victim == Role::King);
            names.extend(
                slips.flat_map(|near| order.squares(near)).map(|(name, weight)| (name, SLIP * weight)),
            );
            let reversed = |name: &str| name.chars().chain(crown.map(Role::upper_char)).rev().collect();
            Weighted::from_iter(names.iter().map(|(name, weight)| (reversed(name), *weight)))
        };
        let crowned = |crown| on(&Square::ALL[56..]).map(move |target| backwards(target, Some(crown)));
        let plain = on(&Square::ALL).map(|target| backwards(target, None));
        Self {
            movers: Chains::new(on(&Square::ALL).map(|(role, from)| order.pieces(role, from, false))),
            targets: Chains::new(plain.chain(CROWNS.into_iter().flat_map(crowned))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(chains: &Chains, place: usize) -> Vec<String> {
        let text = |&(last, _): &(usize, f32)| {
            let links = std::iter::successors(chains.links[last], |&(before, _)| chains.links[before]);
            String::from_iter(links.map(|(_, letter)| match letter {
                Letter::Piece(role) => role.upper_char().to_string(),
                Letter::Other(shape) => shape.text().to_owned(),
            }))
        };
        chains.choices[place].iter().map(text).collect()
    }

    #[test]
    fn each_place_has_its_own_names() {
        let Names { movers, targets } = Names::of(Order::English);
        assert_eq!(texts(targets, target(None, Square::F3, None))[..3], ["B3", "KB3", "B4"]);
        assert_eq!(texts(targets, target(Some(Role::Pawn), Square::D5, None))[..2], ["P", "QP"]);
        assert_eq!(texts(targets, target(None, Square::H8, Some(Role::Queen)))[..2], ["R8Q", "KR8Q"]);
        assert_eq!(texts(targets, target(Some(Role::Rook), Square::A8, Some(Role::Knight)))[0], "RN");
        assert_eq!(texts(movers, mover(Role::Knight, Square::G1))[..4], ["N", "NQ", "NK", "1NN"]);
    }
}
