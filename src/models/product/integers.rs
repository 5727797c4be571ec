//! Sums of products in 16-bit integers, of which most processors multiply twice as many at once.
//!
//! Weights and values are scaled so that no sum can overflow. Rounding moves a sum by about a thousandth.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use super::{PANEL, Panel};

/// After scaling: the largest value, the largest weight, and the largest sum of the sizes of one output's weights.
/// With the rounding of up to 16,000 weights, the product of the first and the last is below 2³¹.
const VALUE: f32 = 8000.0;
const WEIGHT: f32 = 32_000.0;
const WEIGHTS: f32 = 260_000.0;
/// Keeps the unit of mere zeros above zero.
const TINY: f32 = 1e-15;

/// For each output channel, the weights of two values.
#[derive(Debug, PartialEq)]
#[repr(align(64))]
struct Pairs([i16; 2 * PANEL]);

#[derive(Debug, PartialEq)]
pub struct Weights {
    pairs: Vec<Pairs>,
    unit: Panel,
}

#[derive(Clone, Default)]
pub struct Values {
    /// Two in each.
    pairs: Vec<i32>,
    unit: f32,
}

impl Values {
    /// There must be a multiple of twice [`PANEL`].
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, values: &[f32]) {
        let halves = values.as_chunks::<PANEL>().0.as_chunks::<2>().0;
        let mut largest = [f32x16::splat(simd, TINY); 2];
        for [low, high] in halves {
            largest[0] = largest[0].max(f32x16::load_array_ref(simd, low).abs());
            largest[1] = largest[1].max(f32x16::load_array_ref(simd, high).abs());
        }
        self.unit = largest[0].max(largest[1]).reduce_max() / VALUE;
        self.pairs.resize(values.len() / 2, 0);
        let scale = self.unit.recip();
        for (pairs, [low, high]) in self.pairs.as_chunks_mut().0.iter_mut().zip(halves) {
            let low: i32x16<S> = (f32x16::load_array_ref(simd, low) * scale).round_ties_even().to_int();
            let high: i32x16<S> = (f32x16::load_array_ref(simd, high) * scale).round_ties_even().to_int();
            low.relaxed_narrow(high).bitcast::<i32x16<S>>().store_array(pairs);
        }
    }
}

/// The nearest integer. The sum has it in its low bits, which needs no call where a processor cannot round.
fn whole(weight: f32) -> i16 {
    (weight + 1.5 * (1 << 23) as f32).to_bits() as i16
}

impl Weights {
    /// There must be an even number.
    pub fn new(weights: &[Panel]) -> Self {
        let (mut sums, mut largest) = ([TINY; PANEL], [TINY; PANEL]);
        for weight in weights {
            for at in 0..PANEL {
                sums[at] += weight.0[at].abs();
                largest[at] = largest[at].max(weight.0[at].abs());
            }
        }
        let unit = Panel(std::array::from_fn(|at| (sums[at] / WEIGHTS).max(largest[at] / WEIGHT)));
        let scale = unit.0.map(f32::recip);
        let pair = |[first, second]: &[Panel; 2]| {
            let mut pairs = [0; 2 * PANEL];
            for at in 0..PANEL {
                pairs[2 * at] = whole(first.0[at] * scale[at]);
                pairs[2 * at + 1] = whole(second.0[at] * scale[at]);
            }
            Pairs(pairs)
        };
        Self { pairs: weights.as_chunks().0.iter().map(pair).collect(), unit }
    }

    /// `N` sums stay in registers. Arm has no one step for the sum of two products, so there they are kept `APART`.
    #[inline(always)]
    fn multiply_by<S: Simd, const N: usize, const APART: bool>(
        &self,
        simd: S,
        values: &Values,
        starts: &[usize],
        out: &mut [Panel],
    ) {
        let unit = f32x16::load_array_ref(simd, &self.unit.0) * values.unit;
        for (starts, out) in starts.as_chunks::<N>().0.iter().zip(out.as_chunks_mut::<N>().0) {
            let mut runs = [&values.pairs[..self.pairs.len()]; N];
            for (run, &start) in runs.iter_mut().zip(starts) {
                *run = &values.pairs[start / 2..][..self.pairs.len()];
            }
            let mut sums = [[i32x16::splat(simd, 0); 2]; N];
            for (at, weight) in self.pairs.iter().enumerate() {
                let weight = i16x32::load_array_ref(simd, &weight.0);
                for (sum, run) in sums.iter_mut().zip(runs) {
                    let pair: i16x32<S> = i32x16::splat(simd, run[at]).bitcast();
                    if APART {
                        let (low, high) = weight.widening_mul(pair);
                        *sum = [sum[0] + low, sum[1] + high];
                    } else {
                        sum[0] += weight.pairwise_dot_product(pair);
                    }
                }
            }
            for (out, [low, high]) in out.iter_mut().zip(sums) {
                let sum = if APART { low.unzip_low(high) + low.unzip_high(high) } else { low };
                (sum.to_float::<f32x16<S>>() * unit).store_array(&mut out.0);
            }
        }
    }

    #[inline(always)]
    pub fn multiply<S: Simd>(&self, simd: S, values: &Values, starts: &[usize], out: &mut [Panel]) {
        match S::f32s::LEN {
            16 => self.multiply_by::<S, 8, false>(simd, values, starts, out),
            8 => self.multiply_by::<S, 4, false>(simd, values, starts, out),
            _ => self.multiply_by::<S, 2, { cfg!(target_arch = "aarch64") }>(simd, values, starts, out),
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// From each of the first eight pairs of values. Every way to multiply must give the same.
    fn products(weights: &[Panel], plain: &[f32]) -> [Panel; 8] {
        let (weights, mut values) = (Weights::new(weights), Values::default());
        let (starts, mut sums) = (Vec::from_iter((0..16).step_by(2)), [[Panel::default(); 8]; 4]);
        dispatch!(Level::baseline(), simd => {
            values.set(simd, plain);
            weights.multiply_by::<_, 2, false>(simd, &values, &starts, &mut sums[0]);
            weights.multiply_by::<_, 2, true>(simd, &values, &starts, &mut sums[1]);
            weights.multiply_by::<_, 4, false>(simd, &values, &starts, &mut sums[2]);
            weights.multiply_by::<_, 8, false>(simd, &values, &starts, &mut sums[3]);
        });
        assert_eq!(sums, [sums[0]; 4]);
        sums[0]
    }

    #[test]
    fn products_are_the_same_however_the_registers_hold_them() {
        let weights = [1.0, -2.0, 3.0, 5.0].map(|own| Panel(std::array::from_fn(|at| own * at as f32)));
        for (start, sums) in products(&weights, &Vec::from_iter((0..32u8).map(f32::from))).iter().enumerate()
        {
            for (at, sum) in sums.0.iter().enumerate() {
                let plain = (at * (14 * start + 19)) as f32;
                assert!((sum - plain).abs() <= plain / 1000.0, "{sum} for {plain}");
            }
        }
    }

    #[test]
    fn the_largest_sums_do_not_overflow_and_zeros_stay_zeros() {
        for count in [2, 8, 10, 500, 2000] {
            for (weight, value) in
                [(1e3, 1e4), (-1e3, 1e4), (-1e-6, -1e-6), (0.0, 1.0), (1.0, 0.0), (0.0, 0.0)]
            {
                let sum = products(&vec![Panel([weight; PANEL]); count], &[value; 2048])[0].0[0];
                let plain = count as f32 * weight * value;
                assert!((sum - plain).abs() <= plain.abs() / 500.0, "{sum} for {plain}");
            }
        }
    }
}
