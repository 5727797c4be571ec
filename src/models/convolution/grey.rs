//! The first layer of every network, whose input is grey. To copy its windows would take longer than their products.

use fearless_simd::{f32x16, prelude::*};

use super::{Convolution, Slide, Weights};

/// Along the rows.
pub const ACROSS: Slide = Slide { size: 5, stride: 2, dilation: 1, padding: 2 };

impl Convolution {
    /// One row of output from its padded `rows`, with `N` sums in registers.
    #[inline(always)]
    fn grey_row<S: Simd, const N: usize>(&self, simd: S, rows: &[&[f32]], out: &mut [f32]) {
        for (panel, (weights, bias)) in self.weights.iter().zip(&self.bias).enumerate() {
            let Weights::Floats(weights) = weights else { continue };
            let bias = f32x16::load_array_ref(simd, &bias.0);
            for (at, out) in out.chunks_mut(N * self.outputs).enumerate() {
                let mut sums = [f32x16::splat(simd, 0.0); N];
                for (row, weights) in rows.iter().zip(weights.as_chunks::<{ ACROSS.size }>().0) {
                    let row = &row[at * N * ACROSS.stride..][..N * ACROSS.stride + ACROSS.size];
                    for (tap, weight) in weights.iter().enumerate() {
                        let weight = f32x16::load_array_ref(simd, &weight.0);
                        for (x, sum) in sums.iter_mut().enumerate() {
                            *sum = weight.mul_add(row[x * ACROSS.stride + tap], *sum);
                        }
                    }
                }
                for (sum, out) in sums.into_iter().zip(out.chunks_mut(self.outputs)) {
                    self.store(sum + bias, panel, out);
                }
            }
        }
    }

    /// The rows of output from `first` on.
    #[inline(always)]
    pub(super) fn grey_band<S: Simd>(
        &self,
        simd: S,
        input: &[f32],
        width: usize,
        first: usize,
        output: &mut [f32],
    ) {
        let (down, columns) = (self.down, ACROSS.outputs(width));
        let wide = columns.next_multiple_of(8) * ACROSS.stride + ACROSS.size;
        let mut padded = vec![0.0; self.spanned(output.len() / columns / self.outputs) * wide];
        for (y, padded) in (first * down.stride..).zip(padded.chunks_mut(wide)) {
            if let Some(row) = y.checked_sub(down.padding).and_then(|y| input.chunks(width).nth(y)) {
                padded[ACROSS.padding..][..width].copy_from_slice(row);
            }
        }
        let mut rows = Vec::new();
        for (y, out) in output.chunks_mut(columns * self.outputs).enumerate() {
            rows.clear();
            rows.extend(padded.chunks(wide).skip(y * down.stride).step_by(down.dilation).take(down.size));
            match S::f32s::LEN {
                16 => self.grey_row::<S, 8>(simd, &rows, out),
                8 => self.grey_row::<S, 4>(simd, &rows, out),
                _ => self.grey_row::<S, 2>(simd, &rows, out),
            }
        }
    }
}
