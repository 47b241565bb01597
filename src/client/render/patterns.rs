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

    /// For a source map, which stores no colours.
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

    /// How bright each pixel is, around 1. For what people build, a pixel is a unit.
    fn shades(self) -> Vec<f32> {
        let noise = Noise::new(self as u64);
        let rough = |stains: f32, grain: f32, more: &[Wave]| {
            let stains = [([4; 2], 0.55 * stains), ([8; 2], 0.3 * stains), ([32; 2], 0.2 * stains)];
            noise.picture(&[&stains[..], &[([64; 2], 0.5 * grain), ([128; 2], 0.5 * grain)], more].concat())
        };
        match self {
            Self::Concrete => paint(rough(0.4, 0.2, &[([32, 2], 0.1)]), |at, rough| {
                let slab = Block::at(at, [256, 128], 0, &noise);
                let tie_hole = if Block::at(at, [64; 2], 0, &noise).is_stud() { 0.6 } else { 1.0 };
                (1.0 + rough + slab.luck * 0.14) * slab.joint(1.5, 0.55) * tie_hole
            }),
            Self::Brick => paint(rough(0.3, 0.35, &[]), |at, rough| {
                let brick = Block::at(at, [64, 32], 32, &noise);
                (1.0 + rough + brick.luck * 0.55) * brick.joint(2.5, 0.4)
            }),
            Self::Wood => paint(noise.picture(&[([4, 128], 0.45), ([8, 32], 0.3)]), |at, veins| {
                let plank = Block::at(at, [256, 32], 96, &noise);
                (1.0 + veins + plank.luck * 0.45) * plank.joint(1.5, 0.3)
            }),
            Self::Metal => paint(rough(0.3, 0.0, &[([128, 4], 0.16)]), |at, rough| {
                let plate = Block::at(at, [128; 2], 0, &noise);
                let is_rivet = plate.to_edge < 16.0 && Block::at(at, [16; 2], 0, &noise).is_stud();
                let bevel = if (2.0..4.0).contains(&plate.to_edge) { 1.3 } else { 1.0 };
                (1.0 + rough + plate.luck * 0.3) * plate.joint(2.0, 0.35) * if is_rivet { 1.6 } else { bevel }
            }),
            Self::Tile => paint(rough(0.2, 0.06, &[]), |at, rough| {
                let tile = Block::at(at, [64; 2], 0, &noise);
                (1.0 + rough + tile.luck * 0.3) * tile.joint(2.0, 0.45)
            }),
            Self::Glass => {
                let streaks = noise.picture(&[([8, 1], 1.2)]);
                paint(streaks.clone(), |at @ [x, y], _| {
                    (1.0 + streaks[(x + y) % SIDE].max(0.0)) * Block::at(at, [128; 2], 0, &noise).joint(2.0, 1.8)
                })
            }
            Self::Rock => {
                let cracks = noise.picture(&[([4, 8], 18.0), ([16; 2], 6.3), ([32; 2], 2.7)]);
                paint(rough(0.8, 0.4, &[([4, 32], 0.35)]), |[x, y], rough| {
                    (1.0 + rough) * (0.55 + 0.45 * cracks[y * SIDE + x].abs().min(1.0))
                })
            }
            Self::Sand => {
                let bends = noise.picture(&[([4; 2], 14.0)]);
                paint(rough(0.35, 0.35, &[]), |[x, y], rough| {
                    1.0 + rough + (y as f32 / SIDE as f32 * 12.0 * TAU + bends[y * SIDE + x]).sin() * 0.06
                })
            }
            Self::Grass => paint(rough(0.6, 0.9, &[([32; 2], 0.4)]), |_, rough| 1.0 + rough),
        }
    }
}

/// Turns each pixel of a picture of noise into its shade.
fn paint(mut picture: Vec<f32>, shade: impl Fn([usize; 2], f32) -> f32) -> Vec<f32> {
    picture.iter_mut().enumerate().for_each(|(index, pixel)| *pixel = shade([index % SIDE, index / SIDE], *pixel));
    picture
}

/// Where a pixel lies in a wall of blocks.
struct Block {
    from_middle: Vec2,
    to_edge: f32,
    /// From -0.5 to 0.5, and the same all over one block.
    luck: f32,
}

impl Block {
    /// Each row is shifted along by `stagger` pixels.
    #[inline]
    fn at([x, y]: [usize; 2], [width, height]: [usize; 2], stagger: usize, noise: &Noise) -> Self {
        let (x, half) = ((x + y / height * stagger) % SIDE, Vec2::new(width as f32, height as f32) / 2.0);
        let from_middle = Vec2::new((x % width) as f32, (y % height) as f32) + 0.5 - half;
        Self { from_middle, to_edge: (half - from_middle.abs()).min_element(), luck: noise.knot(x / width, y / height) }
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

/// One layer a pattern, with mipmaps. Its bytes are linear.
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

fn layer(pattern: Pattern) -> Vec<[u8; 4]> {
    let mut level = pattern.shades();
    let to_byte = 127.5 * level.len() as f32 / level.iter().sum::<f32>();
    let mut pixels = Vec::new();
    for side in (0..=SIDE.ilog2()).map(|level| SIDE >> level) {
        pixels.extend(level.iter().map(|shade| [(shade * to_byte) as u8; 4]));
        let halved = |two_rows: &[f32]| -> Vec<f32> {
            let [upper, lower] = [0, side].map(|start| two_rows[start..start + side].as_chunks().0);
            upper.iter().zip(lower).map(|([a, b], [c, d])| (a + b + c + d) / 4.0).collect()
        };
        level = level.chunks_exact(2 * side).flat_map(halved).collect();
    }
    pixels
}
