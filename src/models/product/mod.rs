//! The sums of products in a convolution, for several output channels at once.

mod floats;
mod integers;

use fearless_simd::Simd;

/// Output channels that are summed together.
pub const PANEL: usize = 16;

/// One figure for each output channel. It fills one line of the cache.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Panel(pub [f32; PANEL]);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Precision {
    /// For networks that find places. Those are rounded to pixels, where the least error can change what is read.
    Floats,
    /// Quicker, and fine for probabilities.
    Integers,
}

#[derive(Debug, PartialEq)]
pub enum Weights {
    Floats(Vec<Panel>),
    Integers(integers::Weights),
}

#[derive(Clone, Default)]
pub struct Values {
    pub floats: Vec<f32>,
    integers: integers::Values,
}

impl Values {
    /// Zeros, at least so many.
    pub fn new(count: usize) -> Self {
        Self { floats: vec![0.0; count.next_multiple_of(2 * PANEL)], ..Self::default() }
    }

    /// After the floats have changed, and before they are multiplied.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, precision: Precision) {
        if precision == Precision::Integers {
            self.integers.set(simd, &self.floats);
        }
    }
}

impl Weights {
    /// There must be an even number.
    pub fn new(weights: &[Panel], precision: Precision) -> Self {
        match precision {
            Precision::Floats => Self::Floats(weights.to_vec()),
            Precision::Integers => Self::Integers(integers::Weights::new(weights)),
        }
    }

    /// For each of `starts`, the product with the values from there on. Each is even, and they come in eights.
    #[inline(always)]
    pub fn multiply<S: Simd>(&self, simd: S, values: &Values, starts: &[usize], out: &mut [Panel]) {
        match self {
            Self::Floats(weights) => floats::multiply(simd, weights, &values.floats, starts, out),
            Self::Integers(weights) => weights.multiply(simd, &values.integers, starts, out),
        }
    }
}
