//! The textures that stand in for missing ones. Each is grey around a mean of one half, for a colour to multiply.

use super::noise::Noise;
use crate::map::scenery::Colour;
use crate::source::vtf::{Encoding, Texture};
use bevy::prelude::*;
use std::sync::LazyLock;

/// In pixels, which for what people build are also units.
const SIDE: usize = 256;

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

    /// How bright a pixel is, around 1.
    fn shade(self, at: Vec2, noise: &Noise) -> f32 {
        // From about -0.5 to 0.5, with so many cells across and down.
        let wave = |across: usize, down: usize| noise.at(at / SIDE as f32, [across, down]);
        let grain = wave(128, 128) * 0.5 + wave(64, 64) * 0.5;
        let stains = wave(4, 4) * 0.55 + wave(8, 8) * 0.3 + wave(32, 32) * 0.2;
        match self {
            Self::Concrete => {
                let slab = Block::at(at, Vec2::new(256.0, 128.0), 0.0, noise);
                let tie_hole = Block::at(at, Vec2::splat(64.0), 0.0, noise).from_middle.length() < 2.2;
                (1.0 + stains * 0.4 + grain * 0.2 + slab.luck * 0.14 + wave(32, 2) * 0.1)
                    * slab.joint(1.5, 0.55)
                    * if tie_hole { 0.6 } else { 1.0 }
            }
            Self::Brick => {
                let brick = Block::at(at, Vec2::new(64.0, 32.0), 0.5, noise);
                (1.0 + brick.luck * 0.55 + grain * 0.35 + stains * 0.3) * brick.joint(2.5, 0.4)
            }
            Self::Wood => {
                let plank = Block::at(at, Vec2::new(256.0, 32.0), 0.375, noise);
                (1.0 + plank.luck * 0.45 + wave(4, 128) * 0.45 + wave(8, 32) * 0.3) * plank.joint(1.5, 0.3)
            }
            Self::Metal => {
                let plate = Block::at(at, Vec2::splat(128.0), 0.0, noise);
                let along_edge = Block::at(at, Vec2::splat(16.0), 0.0, noise);
                let is_rivet = along_edge.from_middle.length() < 2.2 && plate.to_edge < 16.0;
                let bevel = if (2.0..4.0).contains(&plate.to_edge) { 1.3 } else { 1.0 };
                (1.0 + plate.luck * 0.3 + wave(128, 4) * 0.16 + stains * 0.3)
                    * plate.joint(2.0, 0.35)
                    * if is_rivet { 1.6 } else { bevel }
            }
            Self::Tile => {
                let tile = Block::at(at, Vec2::splat(64.0), 0.0, noise);
                (1.0 + tile.luck * 0.3 + stains * 0.2 + grain * 0.06) * tile.joint(2.0, 0.45)
            }
            Self::Glass => {
                let streak = noise.at(Vec2::new(at.x + at.y, 0.0) / SIDE as f32, [8, 1]);
                (1.0 + streak.max(0.0) * 1.2) * Block::at(at, Vec2::splat(128.0), 0.0, noise).joint(2.0, 1.8)
            }
            Self::Rock => {
                let cracks = (wave(4, 8) + wave(16, 16) * 0.35 + wave(32, 32) * 0.15).abs();
                (1.0 + stains * 0.8 + wave(4, 32) * 0.35 + grain * 0.4) * (0.55 + 0.45 * (cracks * 18.0).min(1.0))
            }
            Self::Sand => {
                let ripples = (at.y / SIDE as f32 * 12.0 * std::f32::consts::TAU + wave(4, 4) * 14.0).sin();
                1.0 + ripples * 0.06 + grain * 0.35 + stains * 0.35
            }
            Self::Grass => 1.0 + grain * 0.9 + wave(32, 32) * 0.4 + stains * 0.6,
        }
    }
}

/// Where a pixel lies in a wall of blocks.
struct Block {
    from_middle: Vec2,
    to_edge: f32,
    /// From -0.5 to 0.5, and the same all over one block.
    luck: f32,
}

impl Block {
    /// Each row is shifted along by `stagger` of a block.
    fn at(at: Vec2, size: Vec2, stagger: f32, noise: &Noise) -> Self {
        let row = (at.y / size.y).floor();
        let cell = Vec2::new((at.x + row * stagger * size.x) % SIDE as f32, at.y) / size;
        let from_middle = (cell.fract() - 0.5) * size;
        let luck = noise.knot(cell.x as usize, cell.y as usize);
        Self { from_middle, to_edge: (size / 2.0 - from_middle.abs()).min_element(), luck }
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
        data: Pattern::ALL.into_iter().flat_map(layer).collect(),
        is_point_sampled: false,
        is_clamped: [false; 2],
    });
    TEXTURE.clone()
}

fn layer(pattern: Pattern) -> Vec<u8> {
    let noise = Noise::new(pattern as u64);
    let middle_of = |index: usize| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5;
    let mut level: Vec<f32> = (0..SIDE * SIDE).map(|index| pattern.shade(middle_of(index), &noise)).collect();
    let mean = level.iter().sum::<f32>() / level.len() as f32;
    let mut bytes = Vec::new();
    for side in (0..=SIDE.ilog2()).map(|level| SIDE >> level) {
        bytes.extend(level.iter().flat_map(|shade| [(shade / mean * 127.5) as u8; 4]));
        let half = side / 2;
        let corners = (0..half * half).map(|index| 2 * (index / half * side + index % half));
        level = corners.map(|at| (level[at] + level[at + 1] + level[at + side] + level[at + side + 1]) / 4.0).collect();
    }
    bytes
}
