//! Stage three: a network turns each cell's pixels into evidence. It knows shapes, and no language.

pub mod window;

use rayon::prelude::*;

use crate::error::Result;
use crate::evidence::{Evidence, FRAMES};
use crate::geometry::Quad;
use crate::network::Network;
use crate::page::Page;

static READER: Network = Network::new("reader.onnx", include_bytes!("../../models/reader.onnx"));

const SHAPE: [usize; 4] = [1, 1, window::HEIGHT, window::WIDTH];

/// Loads the network, which a caller can do while it waits for something else.
pub fn prepare() {
    // A failure comes back when the network is used.
    let _ = READER.prepare(SHAPE);
}

pub fn read(page: &Page, cells: &[Quad]) -> Result<Vec<Evidence>> {
    let one = |cell: &Quad| {
        let pixels: Vec<f32> =
            window::window(page, cell).iter().map(|&grey| f32::from(grey) / 255.0).collect();
        let scores = READER.run(SHAPE, &pixels)?;
        let frame = |at: usize| scores.iter().skip(at).step_by(FRAMES).copied().collect();
        Ok(Evidence::from_scores((0..FRAMES).map(frame)))
    };
    cells.par_iter().map(one).collect()
}
