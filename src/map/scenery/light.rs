//! The light that a map's compiler baked: lightmaps for faces, and lamps and ambient light for props.

use crate::collision::{EntityId, Vec3};
use crate::map::Entity;
use arrayvec::ArrayVec;

#[derive(Clone, Debug, Default)]
pub struct Lighting {
    /// The samples of all lightmaps. Empty for a map without baked light.
    pub samples: Vec<u8>,
    /// Whether the map has only the HDR kind, which needs an exposure.
    pub is_hdr: bool,
    pub lamps: Vec<Lamp>,
    /// The light styles that the map's lights can switch.
    pub switches: Vec<LightSwitch>,
    /// The texture of each cubemap, and where it was taken.
    pub cubemaps: Vec<(String, Vec3)>,
}

/// A face's baked light, as rows of samples. Each of its light styles has a plain picture, and for a bump map three
/// more, each lit from another side.
#[derive(Clone, Debug, PartialEq)]
pub struct Lightmap {
    pub offset: usize,
    pub size: [usize; 2],
    pub styles: ArrayVec<u8, 4>,
    pub pictures_per_style: usize,
    /// From one style's pictures to the next's, in bytes.
    pub style_stride: usize,
}

impl Lightmap {
    pub const SAMPLE_SIZE: usize = 4;
    pub const STYLES: usize = 64;

    /// Red, green, blue and a power of two that they share. 255 at power 0 is full light.
    pub fn decode([red, green, blue, power]: [u8; 4]) -> Vec3 {
        Vec3::from([red, green, blue].map(f32::from)) * (2f32.powi(power.cast_signed().into()) / 255.0)
    }

    /// `style` counts among this lightmap's own.
    pub fn picture<'a>(&self, lighting: &'a Lighting, style: usize, picture: usize) -> &'a [[u8; 4]] {
        let count = self.size[0] * self.size[1];
        &lighting.samples[self.offset + style * self.style_stride..].as_chunks().0[picture * count..][..count]
    }
}

/// The light that falls on something facing +X, -X, +Y, -Y, +Z and -Z.
pub type AmbientCube = [Vec3; 6];

#[derive(Clone, Copy, Debug)]
pub struct AmbientSample {
    pub position: Vec3,
    pub cube: AmbientCube,
}

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub kind: LampKind,
    pub origin: Vec3,
    /// The way that it shines.
    pub direction: Vec3,
    pub intensity: Vec3,
    /// Its light is divided by these times 1, the distance and the distance squared.
    pub falloff: Vec3,
    /// It lights nothing further off.
    pub reach: f32,
    pub style: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LampKind {
    Point,
    /// With the cosines of its inner and outer cones.
    Spot {
        inner: f32,
        outer: f32,
        exponent: f32,
    },
    /// A face that shines.
    Surface,
    Sun,
}

/// A named light, which has a light style to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct LightSwitch {
    pub entity: EntityId,
    pub style: u8,
    /// How it flickers while it is on.
    pub pattern: String,
}

/// The styles that every map has, by number. Each letter is a tenth of a second: `a` is dark and `m` is normal.
const STANDARD_PATTERNS: [&str; 13] = [
    "m",
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
    "mmnnmmnnnmmnn",
];

pub fn standard_pattern(style: usize) -> &'static str {
    STANDARD_PATTERNS.get(style).unwrap_or(&STANDARD_PATTERNS[0])
}

/// How bright a light with this pattern is at a time. 1 is as it was baked.
pub fn pattern_brightness(pattern: &str, seconds: f32) -> f32 {
    const LETTERS_A_SECOND: f32 = 10.0;
    let letter = pattern.as_bytes().get((seconds * LETTERS_A_SECOND) as usize % pattern.len().max(1));
    letter.map_or(1.0, |letter| f32::from(letter.clamp(&b'a', &b'z') - b'a') / f32::from(b'm' - b'a'))
}

pub(super) fn switch_of(entity: &Entity, index: EntityId) -> Option<LightSwitch> {
    const FIRST_SWITCHED: usize = 32;
    let style = entity.number("style") as usize;
    if !entity.class.starts_with("light") || !(FIRST_SWITCHED..Lightmap::STYLES).contains(&style) {
        return None;
    }
    let pattern = match entity.text("pattern") {
        "" => standard_pattern(entity.number("defaultstyle") as usize),
        own => own,
    };
    Some(LightSwitch { entity: index, style: style as u8, pattern: pattern.to_lowercase() })
}
