//! Tiles of 100 units on a floor, and a camera 400 units above them, from where a pixel is 5 units.

use crate::formats::make_assets::{Files, Record, vtf};
use crate::formats::make_bsp::{Bsp, SOLID};
use crate::formats::make_vmf::{solid, world};
use crate::support::Sandbox;
use image::RgbImage;
use std::fmt::Debug;
use std::ops::Range;

pub const POINT_SAMPLED: i32 = 0x1;
pub const CLAMPED: i32 = 0x4 | 0x8;
pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [200, 0, 0];
pub const GREEN: [u8; 3] = [0, 200, 0];
pub const BLUE: [u8; 3] = [0, 0, 200];
pub const GREY: [u8; 3] = [200; 3];

/// The light of an sRGB byte, from 0 to 1.
pub fn light(byte: u8) -> f32 {
    let share = f32::from(byte) / 255.0;
    if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) }
}

pub fn byte(light: f32) -> u8 {
    let share = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (share * 255.0).round() as u8
}

/// A colour with its light multiplied.
pub fn times(colour: [u8; 3], factor: f32) -> [u8; 3] {
    colour.map(|part| byte(light(part) * factor))
}

/// How bright the eye finds a light.
pub fn luminance([red, green, blue]: [f32; 3]) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// `from` with a share of `to` in it.
pub fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

/// What a white baked light becomes on a map that lacks most of its textures, on a face with this normal.
pub fn evened(light: f32, [x, y, z]: [f32; 3]) -> f32 {
    light / (light + 0.03).powf(0.35) + 0.1 * (1.0 + 0.2 * x - 0.1 * y + 0.32 * z)
}

/// A square texture of these pixels, row by row.
pub fn texture(pixels: &[[u8; 4]], flags: i32) -> Vec<u8> {
    Record(vtf(2, 0, pixels.len().isqrt(), &[pixels.as_flattened()])).ints(20, &[flags]).0
}

pub fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

/// One pixel a frame.
pub fn frames(colours: &[[u8; 3]]) -> Vec<u8> {
    let pixels: Vec<u8> = colours.iter().flat_map(|&colour| opaque(colour)).collect();
    Record(vtf(2, 0, 1, &[&pixels])).shorts(24, &[colours.len()]).0
}

/// Its +Z face, which a floor reflects, has a colour, and the rest are red. In version 7.2 a sphere map follows them.
pub fn cubemap(up: [u8; 3]) -> Vec<u8> {
    let level = |pixels| [RED, RED, RED, RED, up, RED, RED].map(|face| opaque(face).repeat(pixels)).concat();
    Record(vtf(2, 0, 16, &[&level(16 * 16), &level(8 * 8)])).ints(20, &[0x4000]).0
}

/// The textures that most tests use. `halves` is red on its left and green on its right.
pub fn textures() -> Files {
    let plain = [("red", RED), ("green", GREEN), ("blue", BLUE), ("grey", GREY), ("half", [128; 3]), ("black", BLACK)];
    let mut files: Vec<_> = plain.map(|(name, colour)| (name, texture(&[opaque(colour)], 0))).into();
    files.push(("halves", texture(&[RED, GREEN, RED, GREEN].map(opaque), POINT_SAMPLED)));
    let vmt = |name: &str| (format!("materials/{name}.vmt"), format!("UnlitGeneric {{ $basetexture {name} }}").into());
    files.into_iter().flat_map(|(name, bytes)| [vmt(name), (format!("materials/{name}.vtf"), bytes)]).collect()
}

/// The corners of a tile. They are numbered from the picture's left in rows of eight, the first just above its middle.
pub fn tile_corners(tile: usize, top: i32) -> [[i32; 3]; 2] {
    let (left, bottom) = (tile as i32 % 8 * 100 - 400, tile as i32 / 8 * -100);
    [[left, bottom, top - 1], [left + 100, bottom + 100, top]]
}

/// The middle of a tile.
pub fn middle(tile: usize) -> [f32; 2] {
    let [[left, bottom, _], _] = tile_corners(tile, 0);
    [left, bottom].map(|side| side as f32 + 50.0)
}

/// A texture of two pixels a side covers it once.
pub fn tile(number: usize, material: &str) -> String {
    let [min, max] = tile_corners(number, 0);
    solid(1, min, max, material).replace("0.25", "50")
}

/// A blue floor just under the tiles.
pub fn ground() -> String {
    solid(2, [-500, -400, -20], [500, 400, -4], "blue")
}

/// A compiled tile, with the material and the light that were last chosen.
pub fn compiled_tile(bsp: Bsp, number: usize) -> Bsp {
    let [min, max] = tile_corners(number, 0).map(|corner| corner.map(|at| at as f32));
    bsp.brush(min, max, SOLID)
}

pub struct Rig(pub Sandbox);

impl Rig {
    pub fn new() -> Self {
        let rig = Self(Sandbox::new());
        rig.add(textures());
        rig
    }

    pub fn add(&self, files: Files) {
        files.iter().for_each(|(path, bytes)| _ = self.0.write(path, bytes));
    }

    pub fn material(&self, name: &str, text: &str) {
        self.0.write(&format!("materials/{name}.vmt"), text);
    }

    pub fn texture(&self, name: &str, bytes: Vec<u8>) {
        self.0.write(&format!("materials/{name}.vtf"), bytes);
    }

    /// Tiles on the ground, each with a material of this text.
    pub fn tiles(&self, materials: &[&str]) -> String {
        let tiles = materials.iter().enumerate().map(|(number, text)| {
            self.material(&format!("tile{number}"), text);
            tile(number, &format!("tile{number}"))
        });
        world(&(tiles.collect::<String>() + &ground()))
    }

    /// From above, with +X to the right and +Y at the top.
    pub fn look_down(&self, map: impl AsRef<[u8]>, flags: &[&str]) -> Picture {
        self.look(map, &[&["--origin", "0,0,336", "--angles", "90,90"], flags].concat())
    }

    pub fn look(&self, map: impl AsRef<[u8]>, flags: &[&str]) -> Picture {
        self.0.write("rig.map", map);
        let usual = ["screenshot", "rig.map", "--out", "shot.png", "--size", "160x120", "--set", "mat_antialias=0"];
        // No test here looks at the sun's shadows, which are the slowest part of a load.
        let warnings = self.0.run(&[&usual[..], &["--set", "mat_sun_shadows=0"], flags].concat()).succeeded().stderr;
        Picture { pixels: image::open(self.0.path("shot.png")).unwrap().to_rgb8(), warnings }
    }
}

pub struct Picture {
    pub pixels: RgbImage,
    pub warnings: String,
}

impl Picture {
    /// The colour over a place on the floor.
    pub fn at(&self, [x, y]: [f32; 2]) -> [u8; 3] {
        self.pixels.get_pixel((80.0 + x / 5.0) as u32, (60.0 - y / 5.0) as u32).0
    }

    /// The mean light over a rectangle of the floor.
    pub fn mean(&self, xs: Range<i32>, ys: Range<i32>) -> [f32; 3] {
        let places = xs.step_by(5).flat_map(|x| ys.clone().step_by(5).map(move |y| [x, y].map(|at| at as f32 + 2.5)));
        let lights: Vec<[f32; 3]> = places.map(|place| self.at(place).map(light)).collect();
        [0, 1, 2].map(|part| lights.iter().map(|light| light[part]).sum::<f32>() / lights.len() as f32)
    }

    #[track_caller]
    fn compare(&self, seen: [u8; 3], expected: [u8; 3], place: impl Debug) {
        let is_near = seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 4);
        assert!(is_near, "{seen:?} and not {expected:?} at {place:?}\n{}", self.warnings);
    }

    #[track_caller]
    pub fn shows(&self, place: [f32; 2], expected: [u8; 3]) {
        self.compare(self.at(place), expected, place);
    }

    #[track_caller]
    pub fn shows_on_average(&self, xs: Range<i32>, ys: Range<i32>, expected: [f32; 3]) {
        self.compare(self.mean(xs.clone(), ys.clone()).map(byte), expected.map(byte), (xs, ys));
    }

    #[track_caller]
    pub fn shows_tiles(&self, expected: &[[u8; 3]]) {
        for (tile, &colour) in expected.iter().enumerate() {
            self.shows(middle(tile), colour);
        }
    }

    /// The colours of a tile's left half and its right half.
    #[track_caller]
    pub fn shows_halves(&self, tile: usize, [left, right]: [[u8; 3]; 2]) {
        let [x, y] = middle(tile);
        self.shows([x - 25.0, y], left);
        self.shows([x + 25.0, y], right);
    }
}
