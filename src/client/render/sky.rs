//! A map's own sky box.

use super::library::Library;
use crate::source::vtf::{CUBE_FACES, Texture};
use bevy::prelude::*;
use rayon::prelude::*;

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

/// The sky box as a cubemap in Source's axes. Nothing if a picture above the ground is missing.
pub fn sky_box(name: &str, library: &mut Library) -> Option<Texture> {
    const LARGEST_SIDE: usize = 2048;
    let mut pictures: Vec<Texture> = Vec::new();
    for (ending, _) in SIDES {
        let black = || (ending == "dn").then(|| Texture { size: [1, 1], data: vec![0; 4], ..pictures[0].clone() });
        let picture = library.picture(&format!("skybox/{name}{ending}")).or_else(black)?;
        pictures.push(picture);
    }
    let side = pictures.iter().map(|picture| picture.size[0]).max()?.min(LARGEST_SIDE);
    let pixels = (0..CUBE_FACES * side * side).into_par_iter().map(|index| {
        let [middle, right, bottom] = LAYERS[index / (side * side)];
        let [x, y] = [index % side, index / side % side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        look_up(middle + right * x + bottom * y, &pictures)
    });
    let data = pixels.collect::<Vec<_>>().into_flattened();
    Some(Texture { size: [side; 2], levels: 1, layers: CUBE_FACES, data, ..pictures.swap_remove(0) })
}

/// `point` is on the unit cube. A picture that is wider than high covers the top of its side.
fn look_up(point: Vec3, pictures: &[Texture]) -> [u8; 4] {
    let side = SIDES.iter().position(|(_, [middle, ..])| middle.dot(point) >= 1.0).unwrap_or(0);
    let ([_, right, top], Texture { size: [width, height], data, .. }) = (SIDES[side].1, &pictures[side]);
    let [x, y] = [point.dot(right), -point.dot(top)].map(|at| ((at + 1.0) / 2.0 * *width as f32) as usize);
    data.as_chunks().0[y.min(height - 1) * width + x.min(width - 1)]
}
