//! A convolution of features that lie by row, column and channel.
//!
//! `tract`'s own spends much of its time on copying patches. This one works on strips of columns that
//! stay in the cache, and halves the products of a kernel three wide by Winograd's F(4, 3) along the rows.

mod grey;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use super::product::{PANEL, Panel, Precision, Values, Weights};

/// Winograd's transform makes so many outputs from so many products.
const TILE: usize = 4;
const PHASES: usize = 6;
/// The rows of output that one thread takes, and the tiles across one strip of them.
const BAND: usize = 24;
const STRIP: usize = 8;

/// How a kernel slides along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slide {
    pub size: usize,
    pub stride: usize,
    pub dilation: usize,
    pub padding: usize,
}

impl Slide {
    pub fn outputs(self, inputs: usize) -> usize {
        (inputs + 2 * self.padding - self.dilation * (self.size - 1) - 1) / self.stride + 1
    }
}

#[derive(Debug, PartialEq)]
pub struct Convolution {
    pub down: Slide,
    pub across: Slide,
    inputs: usize,
    pub outputs: usize,
    /// By panel and phase.
    weights: Vec<Weights>,
    bias: Vec<Panel>,
    /// A ReLU follows.
    is_rectified: bool,
    precision: Precision,
}

fn transformed_kernel([a, b, c]: [f32; 3]) -> [f32; PHASES] {
    let (outer, weighted) = ((a + c) * (-1.0 / 6.0), a * (1.0 / 24.0) + c * (1.0 / 6.0));
    let (middle, half) = (b * (1.0 / 6.0), b * (1.0 / 12.0));
    [a * 0.25, outer - middle, outer + middle, weighted + half, weighted - half, c]
}

#[inline(always)]
fn transformed_inputs([a, b, c, d, e, f]: [f32; PHASES]) -> [f32; PHASES] {
    let (even, odd, near, far) = (e - 4.0 * c, d - 4.0 * b, e - c, 2.0 * (d - b));
    [4.0 * (a - c) + near, even + odd, even - odd, near + far, near - far, f - d - 2.0 * far]
}

fn transformed_panels(row: [&Panel; 3]) -> [Panel; PHASES] {
    let mut phases = [Panel::default(); PHASES];
    for output in 0..PANEL {
        let values = transformed_kernel(row.map(|panel| panel.0[output]));
        phases.iter_mut().zip(values).for_each(|(phase, value)| phase.0[output] = value);
    }
    phases
}

#[inline(always)]
fn outputs_of<S: Simd>([a, b, c, d, e, f]: [f32x16<S>; PHASES]) -> [f32x16<S>; TILE] {
    let (even, odd, far_even, far_odd) = (b + c, b - c, d + e, d - e);
    [a + even + far_even, odd + far_odd * 2.0, even + far_even * 4.0, odd + far_odd * 8.0 + f]
}

impl Convolution {
    /// `kernel` lies by output, input, row and column, as in ONNX.
    pub fn new(
        kernel: &[f32],
        bias: &[f32],
        [down, across]: [Slide; 2],
        is_rectified: bool,
        precision: Precision,
    ) -> Self {
        let (outputs, inputs) = (bias.len(), kernel.len() / bias.len() / down.size / across.size);
        let mut this = Self {
            down,
            across,
            inputs,
            outputs,
            weights: Vec::new(),
            bias: Vec::new(),
            is_rectified,
            precision,
        };
        this.bias = vec![Panel::default(); outputs.div_ceil(PANEL)];
        for (panel, bias) in this.bias.iter_mut().zip(bias.chunks(PANEL)) {
            panel.0[..bias.len()].copy_from_slice(bias);
        }
        this.weights = kernel.chunks(PANEL * kernel.len() / outputs).flat_map(|it| this.panel(it)).collect();
        this
    }

    /// The weights of each phase, from the part of the kernel for one panel of outputs.
    fn panel(&self, filters: &[f32]) -> Vec<Weights> {
        let (Self { down, across, inputs, .. }, phases, run) = (self, self.phases(), self.run());
        let mut side_by_side = vec![Panel::default(); inputs * down.size * across.size];
        for (output, filter) in filters.chunks(side_by_side.len()).enumerate() {
            side_by_side.iter_mut().zip(filter).for_each(|(panel, &value)| panel.0[output] = value);
        }
        if self.is_grey() {
            return vec![Weights::Floats(side_by_side)];
        }
        let mut weights = vec![Panel::default(); phases * down.size * run];
        for (input, rows) in side_by_side.chunks(down.size * across.size).enumerate() {
            for (y, row) in rows.chunks(across.size).enumerate() {
                let weights = &mut weights[y * run + input..];
                let mut place = |step: usize, panels: &[Panel]| {
                    weights.iter_mut().step_by(step).zip(panels).for_each(|(weight, panel)| *weight = *panel);
                };
                match row {
                    [a, b, c] if phases > 1 => place(down.size * run, &transformed_panels([a, b, c])),
                    _ => place(*inputs, row),
                }
            }
        }
        weights.chunks(down.size * run).map(|phase| Weights::new(phase, self.precision)).collect()
    }

    fn is_grey(&self) -> bool {
        (self.inputs, self.across) == (1, grey::ACROSS)
    }

    /// The rows of padded input that so many of output take.
    fn spanned(&self, rows: usize) -> usize {
        (rows - 1) * self.down.stride + (self.down.size - 1) * self.down.dilation + 1
    }

    fn phases(&self) -> usize {
        if (self.across.size, self.across.stride, self.inputs % 8) == (3, 1, 0) { PHASES } else { 1 }
    }

    /// The values that a tile has in one row and phase. They are multiplied in pairs.
    fn run(&self) -> usize {
        if self.phases() > 1 { self.inputs } else { (self.across.size * self.inputs).next_multiple_of(2) }
    }

    /// The first output column of each tile. The others of a tile follow at steps of the dilation.
    fn tiles(&self, columns: usize) -> Vec<usize> {
        let (step, size) = (self.across.dilation, if self.phases() > 1 { TILE } else { 1 });
        (0..columns).filter(|column| (column / step).is_multiple_of(size)).collect()
    }

    /// What the tile at `column` takes from a row of the input, into each phase's values from `to` on.
    #[inline(always)]
    fn gather(&self, row: &[f32], column: usize, zeros: &[f32], phases: &mut [Values], to: usize) {
        let (Slide { size, stride, dilation, padding }, channels) = (self.across, self.inputs);
        let from = |tap: usize, pixels: usize| {
            let x = (column * stride + tap * dilation).checked_sub(padding)?;
            row.get(x * channels..(x + pixels) * channels)
        };
        let pixel = |tap: usize| &from(tap, 1).unwrap_or(zeros)[..channels];
        if self.phases() > 1 {
            let taps = [pixel(0), pixel(1), pixel(2), pixel(3), pixel(4), pixel(5)];
            for at in (0..channels).step_by(8) {
                let mut block = [[0.0; 8]; PHASES];
                let mut each = [[0.0; 8]; PHASES];
                for (each, tap) in each.iter_mut().zip(taps) {
                    each.copy_from_slice(&tap[at..at + 8]);
                }
                for lane in 0..8 {
                    let [a, b, c, d, e, f] = &each;
                    let values = transformed_inputs([a[lane], b[lane], c[lane], d[lane], e[lane], f[lane]]);
                    for (block, value) in block.iter_mut().zip(values) {
                        block[lane] = value;
                    }
                }
                for (phase, block) in phases.iter_mut().zip(&block) {
                    phase.floats[to + at..][..8].copy_from_slice(block);
                }
            }
            return;
        }
        let out = &mut phases[0].floats[to..];
        if let Some(pixels) = from(0, size).filter(|_| dilation == 1) {
            out[..pixels.len()].copy_from_slice(pixels);
        } else {
            out.chunks_mut(channels)
                .take(size)
                .enumerate()
                .for_each(|(tap, out)| out.copy_from_slice(pixel(tap)));
        }
    }

    /// One panel of a pixel's channels, which start at `out`.
    #[inline(always)]
    fn store<S: Simd>(&self, sums: f32x16<S>, panel: usize, out: &mut [f32]) {
        let (pixel, out) =
            (sums.max(if self.is_rectified { 0.0 } else { f32::MIN }), &mut out[panel * PANEL..]);
        match self.outputs - panel * PANEL {
            PANEL.. => pixel.store_slice(&mut out[..PANEL]),
            8 => out[..8].copy_from_slice(&pixel.as_slice()[..8]),
            used => out[..used].copy_from_slice(&pixel.as_slice()[..used]),
        }
    }

    /// The rows of output from `first` on.
    #[inline(always)]
    fn band<S: Simd>(&self, simd: S, input: &[f32], width: usize, first: usize, output: &mut [f32]) {
        let (down, phases, run) = (self.down, self.phases(), self.run());
        let columns = self.across.outputs(width);
        let rows = output.len() / columns / self.outputs;
        let (top, height) = (first * down.stride, self.spanned(rows));
        // Padded rows lie so that those of one output follow each other, whatever the dilation.
        let apart = height.div_ceil(down.dilation);
        let place = |tile: usize, y: usize| {
            ((tile * down.dilation + y % down.dilation) * apart + y / down.dilation) * run
        };
        let tiles = self.tiles(columns);
        let wide = STRIP.min(tiles.len());
        let mut values = Vec::from_iter((0..phases).map(|_| Values::new(place(wide, 0))));
        let zeros = vec![0.0; self.inputs];
        let row = |y: usize| input.chunks(width * self.inputs).nth((top + y).checked_sub(down.padding)?);
        let placed = Vec::from_iter((0..height).filter_map(|y| Some((row(y)?, place(0, y)))));
        let mut starts = Vec::from_iter((0..wide * rows).map(|at| place(at / rows, at % rows * down.stride)));
        starts.resize(starts.len().next_multiple_of(8), 0);
        let (mut sums, tall) = (vec![Panel::default(); phases * starts.len()], place(1, 0));
        for strip in tiles.chunks(wide) {
            for (row, place) in &placed {
                for (tile, &column) in strip.iter().enumerate() {
                    self.gather(row, column, &zeros, &mut values, tile * tall + place);
                }
            }
            let starts = &starts[..(strip.len() * rows).next_multiple_of(8)];
            for values in &mut values {
                values.settle(simd, self.precision);
            }
            for (panel, (weights, bias)) in self.weights.chunks(phases).zip(&self.bias).enumerate() {
                for ((weights, values), sums) in
                    weights.iter().zip(&values).zip(sums.chunks_mut(starts.len()))
                {
                    weights.multiply(simd, values, starts, sums);
                }
                let bias = f32x16::load_array_ref(simd, &bias.0);
                for (y, out) in output.chunks_mut(columns * self.outputs).enumerate() {
                    for (tile, &column) in strip.iter().enumerate() {
                        let mut each = [bias; PHASES];
                        for (phase, each) in each.iter_mut().enumerate().take(phases) {
                            *each =
                                f32x16::load_array_ref(simd, &sums[phase * starts.len() + tile * rows + y].0);
                        }
                        let pixels = if phases > 1 { &outputs_of(each)[..] } else { &each[..1] };
                        for (x, &pixel) in (column..columns).step_by(self.across.dilation).zip(pixels) {
                            self.store(pixel + bias, panel, &mut out[x * self.outputs..]);
                        }
                    }
                }
            }
        }
    }

    pub fn apply(&self, input: &[f32], width: usize, output: &mut [f32]) {
        let row = self.across.outputs(width) * self.outputs;
        let rows = output.len() / row;
        // A page's networks run one at a time, so their bands are even, and come in pairs.
        let band = match self.precision {
            Precision::Floats => rows.div_ceil(rows.div_ceil(BAND).next_multiple_of(2)),
            Precision::Integers => BAND,
        };
        let bands = output.par_chunks_mut(band * row).enumerate();
        bands.for_each(|(at, out)| match self.is_grey() {
            true => dispatch!(Level::new(), simd => self.grey_band(simd, input, width, at * band, out)),
            false => dispatch!(Level::new(), simd => self.band(simd, input, width, at * band, out)),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_convolution_gives_the_plain_sums() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..80 {
            let [down, across] = [(); 2].map(|()| {
                let (size, dilation) = ([1, 3, 3, 5][rng.usize(..4)], [1, 1, 2, 3][rng.usize(..4)]);
                Slide { size, stride: 1 + rng.usize(..3) / 2, dilation, padding: size / 2 * dilation }
            });
            let (inputs, outputs) = ([1, 3, 8, 16][rng.usize(..4)], [3, 16, 24][rng.usize(..3)]);
            let (inputs, across) = if round % 5 == 0 { (1, grey::ACROSS) } else { (inputs, across) };
            let (height, width, is_rectified) = (rng.usize(1..60), rng.usize(1..45), rng.bool());
            let [kernel, bias, input] =
                [outputs * inputs * down.size * across.size, outputs, height * width * inputs]
                    .map(|count| Vec::from_iter((0..count).map(|_| rng.f32() - 0.5)));
            let columns = across.outputs(width);
            let plain = |at: usize| {
                let (y, x, output) = (at / outputs / columns, at / outputs % columns, at % outputs);
                let taps = kernel.chunks(kernel.len() / outputs).nth(output).unwrap().iter().enumerate();
                let products = taps.filter_map(|(tap, weight)| {
                    let place = |at: usize, tap: usize, slide: Slide, length: usize| {
                        (at * slide.stride + tap % slide.size * slide.dilation)
                            .checked_sub(slide.padding)
                            .filter(|&at| at < length)
                    };
                    let pixel =
                        place(y, tap / across.size, down, height)? * width + place(x, tap, across, width)?;
                    Some(weight * input[pixel * inputs + tap / across.size / down.size])
                });
                (products.sum::<f32>() + bias[output]).max(if is_rectified { 0.0 } else { f32::MIN })
            };
            let expected = Vec::from_iter((0..down.outputs(height) * columns * outputs).map(plain));
            for (precision, most) in [(Precision::Floats, 1e-4), (Precision::Integers, 0.01)] {
                let convolution = Convolution::new(&kernel, &bias, [down, across], is_rectified, precision);
                let mut found = vec![f32::NAN; expected.len()];
                convolution.apply(&input, width, &mut found);
                assert!(
                    found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < most),
                    "{precision:?} {down:?} {across:?}"
                );
            }
        }
    }
}
