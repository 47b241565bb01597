//! Smooth noise that tiles, for clouds, ripples and stand-in textures.

use bevy::prelude::*;
use std::sync::LazyLock;

/// The most cells along a side.
const KNOTS: usize = 128;
pub const CLOUDS_SIDE: usize = 256;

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

    /// It repeats as `place` goes from 0 to 1, over so many cells across and down.
    pub fn at(&self, place: Vec2, [across, down]: [usize; 2]) -> f32 {
        let at = place * Vec2::new(across as f32, down as f32);
        // Each size of cell starts at a knot of its own, so that their blotches do not line up.
        let knot = |x, y| self.knot((at.x as usize + x) % across + across, (at.y as usize + y) % down + down);
        let share = at.fract().map(|share| share * share * (3.0 - 2.0 * share));
        knot(0, 0).lerp(knot(1, 0), share.x).lerp(knot(0, 1).lerp(knot(1, 1), share.x), share.y)
    }
}

/// The bytes of a square picture with other noise in each channel.
pub static CLOUDS: LazyLock<Vec<u8>> = LazyLock::new(|| clouds(CLOUDS_SIDE));

fn clouds(side: usize) -> Vec<u8> {
    const COARSEST_CELLS: usize = 8;
    const OCTAVES: u32 = 5;
    let channels = [7, 8, 9, 10].map(Noise::new);
    let pixel = |index: usize| {
        let place = Vec2::new((index % side) as f32, (index / side) as f32) / side as f32;
        channels.each_ref().map(|noise| {
            let octave = |octave| noise.at(place, [COARSEST_CELLS << octave; 2]) * 0.62 / (1 << octave) as f32;
            (((0..OCTAVES).map(octave).sum::<f32>() + 0.5) * 255.0) as u8
        })
    };
    (0..side * side).flat_map(pixel).collect()
}
