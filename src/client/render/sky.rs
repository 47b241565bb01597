//! The pictures behind the sky: noise for clouds and ripples, and a map's own sky box.

use super::axes::from_bevy;
use super::images::image;
use super::library::Library;
use crate::source::vtf::Texture;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureFormat, TextureViewDescriptor, TextureViewDimension};
use rayon::prelude::*;

/// Smooth noise that tiles, with other noise in each channel.
pub fn noise() -> Image {
    const SIDE: usize = 256;
    const COARSEST_CELLS: usize = 8;
    let mut random = fastrand::Rng::with_seed(7);
    let mut sums = vec![Vec4::ZERO; SIDE * SIDE];
    for octave in 0..5 {
        let cells = COARSEST_CELLS << octave;
        let knots: Vec<Vec4> = (0..cells * cells).map(|_| [(); 4].map(|()| random.f32() - 0.5).into()).collect();
        for (index, sum) in sums.iter_mut().enumerate() {
            let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * (cells as f32 / SIDE as f32);
            let knot = |x: usize, y: usize| knots[(at.y as usize + y) % cells * cells + (at.x as usize + x) % cells];
            let share = at.fract().map(|share| share * share * (3.0 - 2.0 * share));
            let value = knot(0, 0).lerp(knot(1, 0), share.x).lerp(knot(0, 1).lerp(knot(1, 1), share.x), share.y);
            *sum += value * 0.62 / (1 << octave) as f32;
        }
    }
    let bytes = sums.iter().flat_map(|sum| sum.to_array()).map(|value| ((value + 0.5) * 255.0) as u8);
    image([SIDE, SIDE, 1], TextureFormat::Rgba8Unorm, bytes.collect())
}

/// Each picture of a sky box: the end of its name, and the directions of its middle, its right and its top.
const SIDES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::NEG_Y, Vec3::Z]),
    ("lf", [Vec3::NEG_X, Vec3::Y, Vec3::Z]),
    ("bk", [Vec3::Y, Vec3::X, Vec3::Z]),
    ("ft", [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z]),
    ("up", [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X]),
    ("dn", [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X]),
];

/// The middle, right and bottom of each layer of a GPU's cube map.
const LAYERS: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// The sky box as a cube map in Bevy's axes. Nothing if a picture above the ground is missing.
pub fn sky_box(name: &str, library: &mut Library) -> Option<Image> {
    const LARGEST_SIDE: usize = 2048;
    let mut pictures: Vec<Texture> = Vec::new();
    for (ending, _) in SIDES {
        let black = || (ending == "dn").then(|| Texture { size: [1, 1], data: vec![0; 4], ..pictures[0].clone() });
        let picture = library.picture(&format!("skybox/{name}{ending}")).or_else(black)?;
        pictures.push(picture);
    }
    let side = pictures.iter().map(|picture| picture.size[0]).max()?.min(LARGEST_SIDE);
    let pixels = (0..6 * side * side).into_par_iter().map(|index| {
        let [middle, right, bottom] = LAYERS[index / (side * side)];
        let [x, y] = [index % side, index / side % side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        look_up(from_bevy(middle + right * x + bottom * y), &pictures)
    });
    let mut cube = image([side, side, 6], TextureFormat::Rgba8UnormSrgb, pixels.collect::<Vec<_>>().into_flattened());
    cube.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
    Some(cube)
}

/// `point` is on the unit cube. A picture that is wider than high covers the top of its side.
fn look_up(point: Vec3, pictures: &[Texture]) -> [u8; 4] {
    let side = SIDES.iter().position(|(_, [middle, ..])| middle.dot(point) >= 1.0).unwrap_or(0);
    let ([_, right, top], Texture { size: [width, height], data, .. }) = (SIDES[side].1, &pictures[side]);
    let [x, y] = [point.dot(right), -point.dot(top)].map(|at| ((at + 1.0) / 2.0 * *width as f32) as usize);
    data.as_chunks().0[y.min(height - 1) * width + x.min(width - 1)]
}
