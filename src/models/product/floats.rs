//! Sums of products in 32-bit floats.

use fearless_simd::{f32x16, prelude::*};

use super::Panel;

/// `N` sums stay in registers.
#[inline(always)]
fn multiply_by<S: Simd, const N: usize>(
    simd: S,
    weights: &[Panel],
    values: &[f32],
    starts: &[usize],
    out: &mut [Panel],
) {
    for (starts, out) in starts.as_chunks::<N>().0.iter().zip(out.as_chunks_mut::<N>().0) {
        let mut runs = [&values[..weights.len()]; N];
        for (run, &start) in runs.iter_mut().zip(starts) {
            *run = &values[start..][..weights.len()];
        }
        let mut sums = [f32x16::splat(simd, 0.0); N];
        for (at, weight) in weights.iter().enumerate() {
            let weight = f32x16::load_array_ref(simd, &weight.0);
            for (sum, run) in sums.iter_mut().zip(runs) {
                *sum = weight.mul_add(run[at], *sum);
            }
        }
        for (out, sum) in out.iter_mut().zip(sums) {
            sum.store_array(&mut out.0);
        }
    }
}

#[inline(always)]
pub fn multiply<S: Simd>(simd: S, weights: &[Panel], values: &[f32], starts: &[usize], out: &mut [Panel]) {
    match S::f32s::LEN {
        16 => multiply_by::<S, 8>(simd, weights, values, starts, out),
        4 if !cfg!(target_arch = "aarch64") => multiply_by::<S, 2>(simd, weights, values, starts, out),
        _ => multiply_by::<S, 4>(simd, weights, values, starts, out),
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::super::PANEL;
    use super::*;

    #[test]
    fn products_are_the_same_however_many_sums_the_registers_hold() {
        let weights = [1.0, 2.0, 3.0].map(|weight| Panel([weight; PANEL]));
        let (values, starts) = (Vec::from_iter((0..10u8).map(f32::from)), Vec::from_iter(0..8));
        let mut sums = [[Panel::default(); 8]; 3];
        dispatch!(Level::baseline(), simd => {
            multiply_by::<_, 2>(simd, &weights, &values, &starts, &mut sums[0]);
            multiply_by::<_, 4>(simd, &weights, &values, &starts, &mut sums[1]);
            multiply_by::<_, 8>(simd, &weights, &values, &starts, &mut sums[2]);
        });
        assert_eq!(sums, [std::array::from_fn(|at| Panel([6.0 * at as f32 + 8.0; PANEL])); 3]);
    }
}
