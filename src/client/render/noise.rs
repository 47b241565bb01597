//! Smooth noise that tiles, for clouds, ripples and stand-in textures.

use bevy::prelude::*;
use std::sync::LazyLock;

/// The side of the square of random values that noise is smoothed from. No wave has more cells along a side.
const KNOTS: usize = 128;
/// The side of a picture of noise, in pixels.
pub const SIDE: usize = 256;

/// One layer of a picture of noise.
#[derive(Clone, Copy)]
pub struct Wave {
    /// How many cells it has across and down. Fewer cells make larger blotches.
    across: usize,
    down: usize,
    weight: f32,
}

impl Wave {
    pub fn new(across: usize, down: usize, weight: f32) -> Self {
        Self { across, down, weight }
    }

    /// A wave with as many cells down as across.
    pub fn square(cells: usize, weight: f32) -> Self {
        Self::new(cells, cells, weight)
    }
}

pub struct Noise {
    knots: Vec<f32>,
}

impl Noise {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self { knots: (0..KNOTS * KNOTS).map(|_| random.f32() - 0.5).collect() }
    }

    /// The random value at a corner of the cells, from -0.5 to 0.5.
    pub fn knot(&self, x: usize, y: usize) -> f32 {
        self.knots[y % KNOTS * KNOTS + x % KNOTS]
    }

    /// The sum of some waves, row by row.
    pub fn picture(&self, waves: &[Wave]) -> Vec<f32> {
        let mut picture = vec![0.0; SIDE * SIDE];
        for &wave in waves {
            self.add_wave(&mut picture, wave);
        }
        picture
    }

    fn add_wave(&self, picture: &mut [f32], wave: Wave) {
        // Each row of knots is smoothed across once, and then serves many rows of pixels.
        let columns = spans(wave.across);
        let smooth_across = |y: usize| -> Vec<f32> {
            let value = |span: &Span| self.knot(span.from, y).lerp(self.knot(span.to, y), span.share) * wave.weight;
            columns.iter().map(value).collect()
        };
        let first_row = first_knot(wave.down);
        let smoothed_rows: Vec<Vec<f32>> = (first_row..first_row + wave.down).map(smooth_across).collect();

        for (pixels, span) in picture.chunks_mut(SIDE).zip(spans(wave.down)) {
            let row_above = &smoothed_rows[span.from - first_row];
            let row_below = &smoothed_rows[span.to - first_row];
            for ((pixel, above), below) in pixels.iter_mut().zip(row_above).zip(row_below) {
                *pixel += above.lerp(*below, span.share);
            }
        }
    }
}

/// The two knots that a pixel lies between, along one axis.
struct Span {
    from: usize,
    to: usize,
    /// The share that `to` has in the pixel.
    share: f32,
}

/// Each size of cell starts at a knot of its own, so that the blotches of different waves do not line up.
fn first_knot(cells: usize) -> usize {
    cells
}

/// The span of each pixel along a side that has so many cells.
fn spans(cells: usize) -> Vec<Span> {
    let span_of = |pixel: usize| {
        let cell = pixel * cells / SIDE;
        let through_cell = (pixel * cells % SIDE) as f32 / SIDE as f32;
        Span {
            from: first_knot(cells) + cell,
            // The last cell ends on the first knot, so the picture tiles.
            to: first_knot(cells) + (cell + 1) % cells,
            share: smoothstep(through_cell),
        }
    };
    (0..SIDE).map(span_of).collect()
}

fn smoothstep(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// The bytes of an RGBA picture that has different noise in each channel.
pub static CLOUDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    const COARSEST_CELLS: usize = 8;
    const COARSEST_WEIGHT: f32 = 0.62;
    const SEEDS: [u64; 4] = [7, 8, 9, 10];
    // Each octave is twice as fine and half as strong as the one before.
    let octaves = [1, 2, 4, 8, 16]
        .map(|fineness: usize| Wave::square(COARSEST_CELLS * fineness, COARSEST_WEIGHT / fineness as f32));
    let channels = SEEDS.map(|seed| Noise::new(seed).picture(&octaves));
    let pixel = |index: usize| channels.each_ref().map(|channel| ((channel[index] + 0.5) * 255.0) as u8);
    (0..SIDE * SIDE).map(pixel).collect::<Vec<_>>().into_flattened()
});
