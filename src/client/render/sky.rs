//! A map's own sky box.

use super::library::Library;
use crate::source::vtf::{CUBE_FACES, Texture};
use bevy::prelude::*;
use rayon::prelude::*;

/// One of the pictures of a sky box, and the directions of its middle, its right and its top.
struct Side {
    /// The end of its material's name.
    suffix: &'static str,
    middle: Vec3,
    right: Vec3,
    top: Vec3,
}

const SIDES: [Side; 6] = [
    Side { suffix: "rt", middle: Vec3::X, right: Vec3::NEG_Y, top: Vec3::Z },
    Side { suffix: "lf", middle: Vec3::NEG_X, right: Vec3::Y, top: Vec3::Z },
    Side { suffix: "bk", middle: Vec3::Y, right: Vec3::X, top: Vec3::Z },
    Side { suffix: "ft", middle: Vec3::NEG_Y, right: Vec3::NEG_X, top: Vec3::Z },
    Side { suffix: "up", middle: Vec3::Z, right: Vec3::NEG_Y, top: Vec3::NEG_X },
    Side { suffix: "dn", middle: Vec3::NEG_Z, right: Vec3::NEG_Y, top: Vec3::X },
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
    const MAX_SIZE: usize = 2048;
    let mut pictures = load_pictures(name, library)?;
    let size = pictures.iter().map(|picture| picture.size[0]).max()?.min(MAX_SIZE);
    let pixels: Vec<[u8; 4]> = (0..CUBE_FACES * size * size)
        .into_par_iter()
        .map(|index| look_up(point_on_cube(index, size), &pictures))
        .collect();
    let data = pixels.into_flattened();
    Some(Texture { size: [size; 2], levels: 1, layers: CUBE_FACES, data, ..pictures.swap_remove(0) })
}

/// A picture for each of `SIDES`. Only the bottom may be missing, and is then black.
fn load_pictures(name: &str, library: &mut Library) -> Option<Vec<Texture>> {
    let mut pictures: Vec<Texture> = Vec::new();
    for Side { suffix, .. } in SIDES {
        let picture = match library.picture(&format!("skybox/{name}{suffix}")) {
            Some(picture) => picture,
            None if suffix == "dn" => Texture { size: [1, 1], data: vec![0; 4], ..pictures[0].clone() },
            None => return None,
        };
        pictures.push(picture);
    }
    Some(pictures)
}

/// Where a pixel of a cubemap lies on the cube from -1 to 1. Pixels are counted row by row and layer by layer.
fn point_on_cube(index: usize, size: usize) -> Vec3 {
    let [middle, right, bottom] = LAYERS[index / (size * size)];
    let from_middle = |pixel: usize| (pixel as f32 + 0.5) / size as f32 * 2.0 - 1.0;
    let column = index % size;
    let row = index / size % size;
    middle + right * from_middle(column) + bottom * from_middle(row)
}

/// The sky's colour at a point on the cube. A picture that is wider than high covers the top of its side.
fn look_up(point: Vec3, pictures: &[Texture]) -> [u8; 4] {
    let index = SIDES.iter().position(|side| side.middle.dot(point) >= 1.0).unwrap_or(0);
    let side = &SIDES[index];
    let picture = &pictures[index];
    let [width, height] = picture.size;
    let to_pixel = |from_middle: f32| ((from_middle + 1.0) / 2.0 * width as f32) as usize;
    let x = to_pixel(point.dot(side.right)).min(width - 1);
    let y = to_pixel(-point.dot(side.top)).min(height - 1);
    let (pixels, _) = picture.data.as_chunks::<4>();
    pixels[y * width + x]
}
