//! Makes one reading of several looks at some writing, so that where they disagree, the doubt is kept.
//!
//! Each look has its shapes in other frames. So the frames are lined up by what they hold, and then averaged.

/// For each frame, a number for the blank and then for each shape.
pub type Frames = Vec<Vec<f32>>;

/// Writing whose reading is less likely than this gets a second, closer look.
pub const SURE: f32 = 0.85;

/// What it is worth to line up two shapes that differ, and two blanks, where two that agree are worth 1.
const ANY_SHAPES: f32 = 0.3;
const BLANKS: f32 = 0.01;

/// A frame's blank, and the square roots of its shapes in lanes that run side by side.
fn rooted(frame: &[f32]) -> (f32, Vec<[f32; 8]>) {
    let lanes = |shapes: &[f32]| std::array::from_fn(|lane| shapes.get(lane).map_or(0.0, |it| it.sqrt()));
    (frame[0], frame[1..].chunks(8).map(lanes).collect())
}

fn likeness((a, a_roots): &(f32, Vec<[f32; 8]>), (b, b_roots): &(f32, Vec<[f32; 8]>)) -> f32 {
    let inked = (1.0 - a).max(0.0) * (1.0 - b).max(0.0);
    let add =
        |sums: [f32; 8], (a, b): (&[f32; 8], &[f32; 8])| std::array::from_fn(|at| sums[at] + a[at] * b[at]);
    let shared = || a_roots.iter().zip(b_roots).fold([0.0; 8], add).iter().sum::<f32>();
    BLANKS * a * b + if inked > 1e-5 { ANY_SHAPES * inked.sqrt() + shared() } else { 0.0 }
}

/// `share` is the part of `b`. A frame that only one look has stands beside a blank.
fn blend(a: &Frames, b: &Frames, share: f32) -> Frames {
    let mut best = vec![vec![0.0f32; b.len() + 1]; a.len() + 1];
    let roots = [a, b].map(|frames| Vec::from_iter(frames.iter().map(|frame| rooted(frame))));
    for i in (0..a.len()).rev() {
        for j in (0..b.len()).rev() {
            best[i][j] = (best[i + 1][j + 1] + likeness(&roots[0][i], &roots[1][j]))
                .max(best[i + 1][j])
                .max(best[i][j + 1]);
        }
    }
    let blank: Vec<f32> = (0..a.first().map_or(0, Vec::len)).map(|class| f32::from(class == 0)).collect();
    let (mut i, mut j, mut blended) = (0, 0, Vec::new());
    while i < a.len() || j < b.len() {
        let (takes_a, takes_b) = match (
            i < a.len() && best[i][j] == best[i + 1][j],
            j < b.len() && best[i][j] == best[i][j + 1],
        ) {
            (true, _) => (true, false),
            (_, true) => (false, true),
            _ => (true, true),
        };
        let (own, other) = (if takes_a { &a[i] } else { &blank }, if takes_b { &b[j] } else { &blank });
        // A lone blank would cut a shape of several frames in two.
        if (takes_a && takes_b) || own[0].min(other[0]) < 0.99 {
            blended.push(own.iter().zip(other).map(|(own, other)| own + share * (other - own)).collect());
        }
        (i, j) = (i + usize::from(takes_a), j + usize::from(takes_b));
    }
    blended
}

/// The weighted mean of looks that hold probabilities.
fn combined(looks: impl IntoIterator<Item = (Frames, f32)>) -> Frames {
    let add = |(sum, total): (Frames, f32), (look, weight): (Frames, f32)| {
        (blend(&sum, &look, weight / (total + weight)), total + weight)
    };
    looks.into_iter().reduce(add).unwrap_or_default().0
}

/// Of looks that hold log probabilities. One that has cut or lost the writing is unsure of what it
/// sees, and counts for less.
pub fn mean(looks: &[Frames], sureness: fn(&Frames) -> f32) -> Frames {
    let each = |frames: &Frames, of: fn(f32) -> f32| -> Frames {
        frames.iter().map(|frame| frame.iter().copied().map(of).collect()).collect()
    };
    let weighed = |look: &Frames| (each(look, f32::exp), sureness(look).max(1e-6).sqrt());
    each(&combined(looks.iter().map(weighed)), f32::ln)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_lined_up_and_a_disagreement_is_kept() {
        let look = |classes: &[usize]| {
            Vec::from_iter(
                classes.iter().map(|&class| Vec::from_iter((0..4).map(|at| f32::from(at == class)))),
            )
        };
        let mut both = combined([(look(&[1, 0, 2, 0, 0, 0]), 3.0), (look(&[0, 0, 1, 0, 0, 3]), 1.0)]);
        both.retain(|frame| frame[0] < 1.0);
        assert_eq!(both, [[0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.75, 0.25]]);
    }
}
