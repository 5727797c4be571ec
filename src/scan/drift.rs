//! Moves cells up or down to writing that has drifted across the rules.

use rayon::prelude::*;

use super::legibility;
use crate::error::Result;
use crate::geometry::Quad;
use crate::scan::reader::Reader;

/// The top and the bottom of the other views of a cell, in rows.
const VIEWS: [[f32; 2]; 2] = [[-0.4, 0.75], [0.25, 1.4]];
/// A hand drifts slowly, so a cell is judged with so many rows above and below it.
const NEAR: usize = 3;
/// Other views are tried where cells are less legible than this, and taken if they gain this much.
const POOR: f32 = 0.65;
const GAIN: f32 = 0.15;
/// So many of the other cells have a say in which way the writing has drifted.
const WITNESSES: usize = 24;

/// What speaks for a view: the poor cells' mean gain, and how legible the clear ones stay. Writing that
/// rides on a rule is as legible from either row, so the clear cells must show how the hand leans.
fn worth(reader: &Reader, view: [f32; 2], gains: &[(usize, f32)], clear: &[Quad]) -> Result<f32> {
    let witnesses = clear.iter().step_by(clear.len() / WITNESSES + 1);
    let moved = Vec::from_iter(witnesses.map(|cell| cell.part([0.0, 1.0], view)));
    let gain = gains.iter().map(|(_, gain)| gain).sum::<f32>() / gains.len() as f32;
    Ok(gain + legibility(&reader.read(&moved)?) / moved.len().max(WITNESSES / 2) as f32)
}

/// `cells` are in reading order, and all are written. A page drifts one way, or two cells would share their ink.
pub fn follow(reader: &Reader, cells: &mut [Quad]) -> Result<()> {
    let legible = |at: usize, view: [f32; 2]| {
        let is_in_column = |other: &&Quad| {
            (other.centre() - cells[at].centre()).length() < (NEAR + 1) as f32 * cells[at].height()
        };
        let rows = cells.iter().skip(at - 2 * NEAR.min(at / 2)).step_by(2).take(2 * NEAR + 1);
        let near: Vec<Quad> = rows.filter(is_in_column).map(|cell| cell.part([0.0, 1.0], view)).collect();
        reader.read(&near).map(|read| legibility(&read) / (NEAR + 1).max(near.len()) as f32)
    };
    let mut poor = Vec::new();
    for at in 0..cells.len() {
        poor.extend(Some((at, legible(at, [0.0, 1.0])?)).filter(|(_, own)| *own < POOR));
    }
    let gains = VIEWS.par_iter().map(|&view| {
        poor.iter().map(|&(at, own)| Ok((at, legible(at, view)? - own))).collect::<Result<Vec<_>>>()
    });
    let gains = gains.collect::<Result<Vec<_>>>()?;
    if gains.iter().flatten().all(|(_, gain)| *gain <= GAIN) {
        return Ok(());
    }
    let clear = (0..cells.len()).filter(|at| poor.iter().all(|(other, _)| other != at));
    let clear = Vec::from_iter(clear.map(|at| cells[at]));
    let [up, down] = [0, 1].map(|way| worth(reader, VIEWS[way], &gains[way], &clear));
    let way = usize::from(down? > up?);
    for &(at, _) in gains[way].iter().filter(|(_, gain)| *gain > GAIN) {
        cells[at] = cells[at].part([0.0, 1.0], VIEWS[way]).rounded();
    }
    Ok(())
}
