//! Smooth noise that tiles, for clouds, ripples and stand-in textures.

use bevy::prelude::*;
use std::sync::LazyLock;

/// The most cells along a side.
const KNOTS: usize = 128;
/// Of a picture of noise, in pixels.
pub const SIDE: usize = 256;

/// Noise with so many cells across and down, and its weight in a sum.
pub type Wave = ([usize; 2], f32);

pub struct Noise(Vec<f32>);

impl Noise {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self((0..KNOTS * KNOTS).map(|_| random.f32() - 0.5).collect())
    }

    /// From -0.5 to 0.5.
    pub fn knot(&self, x: usize, y: usize) -> f32 {
        self.0[y % KNOTS * KNOTS + x % KNOTS]
    }

    /// The sum of some waves, row by row. Each row of knots is smoothed once, and then serves many rows of pixels.
    pub fn picture(&self, waves: &[Wave]) -> Vec<f32> {
        let mut sums = vec![0.0; SIDE * SIDE];
        for &([across, down], weight) in waves {
            let columns = between_knots(across);
            let smoothed = |y: usize| -> Vec<f32> {
                let between = |&([left, right], share): &([usize; 2], f32)| {
                    self.knot(left, y + down).lerp(self.knot(right, y + down), share) * weight
                };
                columns.iter().map(between).collect()
            };
            let rows: Vec<_> = (0..down).map(smoothed).collect();
            for (sums, (knots, share)) in sums.chunks_mut(SIDE).zip(between_knots(down)) {
                let [above, below] = knots.map(|knot| &rows[knot - down]);
                for ((sum, above), below) in sums.iter_mut().zip(above).zip(below) {
                    *sum += above.lerp(*below, share);
                }
            }
        }
        sums
    }
}

/// For each pixel along a side, the two knots that it lies between, and the share that the second has in it.
fn between_knots(cells: usize) -> Vec<([usize; 2], f32)> {
    let of_pixel = |pixel: usize| {
        let (cell, share) = (pixel * cells / SIDE, (pixel * cells % SIDE) as f32 / SIDE as f32);
        // Each size of cell starts at a knot of its own, so that their blotches do not line up.
        ([cell, cell + 1].map(|knot| knot % cells + cells), share * share * (3.0 - 2.0 * share))
    };
    (0..SIDE).map(of_pixel).collect()
}

/// The bytes of a picture with other noise in each channel.
pub static CLOUDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    const COARSEST_CELLS: usize = 8;
    let octaves = [0, 1, 2, 3, 4].map(|octave| ([COARSEST_CELLS << octave; 2], 0.62 / (1 << octave) as f32));
    let channels = [7, 8, 9, 10].map(|seed| Noise::new(seed).picture(&octaves));
    let pixel = |index: usize| channels.each_ref().map(|channel| ((channel[index] + 0.5) * 255.0) as u8);
    (0..SIDE * SIDE).map(pixel).collect::<Vec<_>>().into_flattened()
});
