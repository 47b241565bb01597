//! The textures that stand in for missing ones. Each is grey around a mean of one half, for a colour to multiply.

use super::noise::{Noise, SIDE, Wave};
use crate::map::scenery::Colour;
use crate::source::vtf::{Encoding, Texture};
use bevy::prelude::*;
use std::f32::consts::TAU;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Concrete,
    Brick,
    Wood,
    Metal,
    Tile,
    Glass,
    Rock,
    Sand,
    Grass,
}

impl Pattern {
    const ALL: [Self; 9] = [
        Self::Concrete,
        Self::Brick,
        Self::Wood,
        Self::Metal,
        Self::Tile,
        Self::Glass,
        Self::Rock,
        Self::Sand,
        Self::Grass,
    ];
    /// From this one on they have no straight lines, and are drawn larger.
    pub const FIRST_NATURAL: Self = Self::Rock;

    /// The colour to use where the map stores none, as a source map does not.
    pub fn usual_colour(self) -> Colour {
        match self {
            Self::Concrete => [0.62, 0.62, 0.60],
            Self::Brick => [0.62, 0.40, 0.33],
            Self::Wood => [0.58, 0.44, 0.30],
            Self::Metal => [0.50, 0.53, 0.57],
            Self::Tile => [0.72, 0.71, 0.67],
            Self::Glass => [0.62, 0.76, 0.82],
            Self::Rock => [0.50, 0.47, 0.44],
            Self::Sand => [0.76, 0.68, 0.50],
            Self::Grass => [0.38, 0.52, 0.27],
        }
    }

    /// How bright each pixel is, around 1. In the patterns of built things, a pixel is one unit of the map.
    fn shades(self) -> Vec<f32> {
        let noise = Noise::new(self as u64);
        match self {
            Self::Concrete => concrete(&noise),
            Self::Brick => brick(&noise),
            Self::Wood => wood(&noise),
            Self::Metal => metal(&noise),
            Self::Tile => tile(&noise),
            Self::Glass => glass(&noise),
            Self::Rock => rock(&noise),
            Self::Sand => sand(&noise),
            Self::Grass => grass(&noise),
        }
    }
}

// The numbers in these patterns were chosen for their looks alone.

fn concrete(noise: &Noise) -> Vec<f32> {
    paint(rough_surface(noise, 0.4, 0.2, &[Wave::new(32, 2, 0.1)]), |pixel, roughness| {
        let slab = Block::at(pixel, [256, 128], 0, noise);
        let tie_hole = if Block::at(pixel, [64; 2], 0, noise).is_stud() { 0.6 } else { 1.0 };
        (1.0 + roughness + slab.variation * 0.14) * slab.joint(1.5, 0.55) * tie_hole
    })
}

fn brick(noise: &Noise) -> Vec<f32> {
    paint(rough_surface(noise, 0.3, 0.35, &[]), |pixel, roughness| {
        let brick = Block::at(pixel, [64, 32], 32, noise);
        (1.0 + roughness + brick.variation * 0.55) * brick.joint(2.5, 0.4)
    })
}

fn wood(noise: &Noise) -> Vec<f32> {
    let veins = noise.picture(&[Wave::new(4, 128, 0.45), Wave::new(8, 32, 0.3)]);
    paint(veins, |pixel, vein| {
        let plank = Block::at(pixel, [256, 32], 96, noise);
        (1.0 + vein + plank.variation * 0.45) * plank.joint(1.5, 0.3)
    })
}

fn metal(noise: &Noise) -> Vec<f32> {
    paint(rough_surface(noise, 0.3, 0.0, &[Wave::new(128, 4, 0.16)]), |pixel, roughness| {
        let plate = Block::at(pixel, [128; 2], 0, noise);
        let is_rivet = plate.to_edge < 16.0 && Block::at(pixel, [16; 2], 0, noise).is_stud();
        let bevel = if (2.0..4.0).contains(&plate.to_edge) { 1.3 } else { 1.0 };
        let highlight = if is_rivet { 1.6 } else { bevel };
        (1.0 + roughness + plate.variation * 0.3) * plate.joint(2.0, 0.35) * highlight
    })
}

fn tile(noise: &Noise) -> Vec<f32> {
    paint(rough_surface(noise, 0.2, 0.06, &[]), |pixel, roughness| {
        let tile = Block::at(pixel, [64; 2], 0, noise);
        (1.0 + roughness + tile.variation * 0.3) * tile.joint(2.0, 0.45)
    })
}

fn glass(noise: &Noise) -> Vec<f32> {
    let streaks = noise.picture(&[Wave::new(8, 1, 1.2)]);
    paint(vec![0.0; SIDE * SIDE], |[x, y], _| {
        // The first row is shifted along for each row down, which slants the streaks.
        let streak = streaks[(x + y) % SIDE].max(0.0);
        let pane = Block::at([x, y], [128; 2], 0, noise);
        (1.0 + streak) * pane.joint(2.0, 1.8)
    })
}

fn rock(noise: &Noise) -> Vec<f32> {
    // A crack runs wherever this crosses zero.
    let cracks = noise.picture(&[Wave::new(4, 8, 18.0), Wave::square(16, 6.3), Wave::square(32, 2.7)]);
    paint(rough_surface(noise, 0.8, 0.4, &[Wave::new(4, 32, 0.35)]), |[x, y], roughness| {
        let from_crack = cracks[y * SIDE + x].abs().min(1.0);
        (1.0 + roughness) * (0.55 + 0.45 * from_crack)
    })
}

fn sand(noise: &Noise) -> Vec<f32> {
    const RIPPLES: f32 = 12.0;
    let bends = noise.picture(&[Wave::square(4, 14.0)]);
    paint(rough_surface(noise, 0.35, 0.35, &[]), |[x, y], roughness| {
        let phase = y as f32 / SIDE as f32 * RIPPLES * TAU + bends[y * SIDE + x];
        1.0 + roughness + phase.sin() * 0.06
    })
}

fn grass(noise: &Noise) -> Vec<f32> {
    paint(rough_surface(noise, 0.6, 0.9, &[Wave::square(32, 0.4)]), |_, roughness| 1.0 + roughness)
}

/// Noise of broad stains and fine grain, each with the given strength, and of any further waves.
fn rough_surface(noise: &Noise, stains: f32, grain: f32, further: &[Wave]) -> Vec<f32> {
    let mut waves = vec![
        Wave::square(4, 0.55 * stains),
        Wave::square(8, 0.3 * stains),
        Wave::square(32, 0.2 * stains),
        Wave::square(64, 0.5 * grain),
        Wave::square(128, 0.5 * grain),
    ];
    waves.extend_from_slice(further);
    noise.picture(&waves)
}

/// Replaces each pixel of a picture with what `shade` makes of its position and its value.
fn paint(mut picture: Vec<f32>, shade: impl Fn([usize; 2], f32) -> f32) -> Vec<f32> {
    for (index, value) in picture.iter_mut().enumerate() {
        *value = shade([index % SIDE, index / SIDE], *value);
    }
    picture
}

/// Where a pixel lies in a wall of blocks.
struct Block {
    from_middle: Vec2,
    to_edge: f32,
    /// A random value from -0.5 to 0.5 that is the same all over one block.
    variation: f32,
}

impl Block {
    /// For a pixel among blocks of this size. Each row of blocks is shifted along by `stagger` pixels.
    #[inline]
    fn at([x, y]: [usize; 2], [width, height]: [usize; 2], stagger: usize, noise: &Noise) -> Self {
        let row = y / height;
        let x = (x + row * stagger) % SIDE;
        let half_size = Vec2::new(width as f32, height as f32) / 2.0;
        let from_middle = Vec2::new((x % width) as f32, (y % height) as f32) + 0.5 - half_size;
        let to_edge = (half_size - from_middle.abs()).min_element();
        Self { from_middle, to_edge, variation: noise.knot(x / width, row) }
    }

    /// Whether it is on the small round spot in the block's middle.
    fn is_stud(&self) -> bool {
        self.from_middle.length() < 2.2
    }

    /// `shade` in the joint, and 1 on the block.
    fn joint(&self, half_width: f32, shade: f32) -> f32 {
        shade.lerp(1.0, (self.to_edge - half_width + 0.5).clamp(0.0, 1.0))
    }
}

/// All the patterns as the layers of one texture, with mipmaps. Its bytes are linear.
pub fn texture() -> Texture {
    static TEXTURE: LazyLock<Texture> = LazyLock::new(|| Texture {
        size: [SIDE; 2],
        encoding: Encoding::Rgba,
        levels: SIDE.ilog2() as usize + 1,
        layers: Pattern::ALL.len(),
        data: Pattern::ALL.map(layer).concat().into_flattened(),
        is_point_sampled: false,
        is_clamped: [false; 2],
    });
    TEXTURE.clone()
}

/// The pixels of all of a pattern's mipmaps, largest first.
fn layer(pattern: Pattern) -> Vec<[u8; 4]> {
    const MEAN_BYTE: f32 = 127.5;
    let mut shades = pattern.shades();
    let to_byte = MEAN_BYTE * shades.len() as f32 / shades.iter().sum::<f32>();
    let mut pixels = Vec::new();
    for level in 0..=SIDE.ilog2() {
        pixels.extend(shades.iter().map(|shade| [(shade * to_byte) as u8; 4]));
        shades = halved(&shades, SIDE >> level);
    }
    pixels
}

/// The next mipmap of a square picture: each pixel is the mean of four.
fn halved(shades: &[f32], side: usize) -> Vec<f32> {
    let mut means: Vec<f32> = Vec::new();
    for two_rows in shades.chunks_exact(2 * side) {
        let (upper, lower) = two_rows.split_at(side);
        let (upper_pairs, _) = upper.as_chunks::<2>();
        let (lower_pairs, _) = lower.as_chunks::<2>();
        means.extend(upper_pairs.iter().zip(lower_pairs).map(|([a, b], [c, d])| (a + b + c + d) / 4.0));
    }
    means
}
