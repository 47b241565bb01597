//! The sky that stands in for one whose pictures are missing. Its name gives the mood, the map's own sun and ambient
//! light tint it, and its ramps decide how bright the horizon may be.

use super::{Colour, Material, Scenery, Theme};
use crate::collision::{Vec3, rotation_from_angles};
use crate::map::Entity;
use crate::source::keyvalues::number_array;
use std::ops::Range;

/// The Z of the normal of a face that is likely to be a ramp.
const RAMP_NORMAL_Z: Range<f32> = 0.3..0.7;
/// How much of the hue of the map's own light the sky takes on.
const TINT_SHARE: f32 = 0.6;
/// A ramp is lost against a horizon whose colour is nearer to its own than this, in sRGB.
const LEAST_CONTRAST: f32 = 0.3;

/// A kind of weather and time of day.
struct Mood {
    /// Parts of the names of skies that have it.
    words: &'static [&'static str],
    zenith: Colour,
    horizon: Colour,
    nadir: Colour,
    sun: Colour,
    clouds: f32,
    stars: f32,
}

/// Colours for the edges of ramps: amber, coral, pink, cyan, mint and lime.
const TRIMS: [Colour; 6] =
    [[1.0, 0.68, 0.12], [1.0, 0.36, 0.25], [1.0, 0.35, 0.72], [0.15, 0.88, 1.0], [0.25, 1.0, 0.62], [0.75, 1.0, 0.2]];

const CLEAR_DAY: Mood = Mood {
    words: &[],
    zenith: [0.13, 0.36, 0.78],
    horizon: [0.58, 0.76, 0.94],
    nadir: [0.13, 0.27, 0.47],
    sun: [1.0, 0.96, 0.86],
    clouds: 0.45,
    stars: 0.0,
};

/// The first that has one of its words in the name is taken. The numbered names are Half-Life 2's, and most of the
/// others are those of CS:S's own maps.
const MOODS: [Mood; 9] = [
    // Night.
    Mood {
        words: &["night", "space", "star", "borealis", "black", "moon", "halloween", "day02_10"],
        zenith: [0.02, 0.03, 0.10],
        horizon: [0.12, 0.17, 0.32],
        nadir: [0.03, 0.04, 0.10],
        sun: [0.62, 0.68, 0.85],
        clouds: 0.15,
        stars: 1.0,
    },
    // Twilight.
    Mood {
        words: &["twilight", "dusk", "evening", "day01_09", "day03_06"],
        zenith: [0.08, 0.09, 0.30],
        horizon: [0.66, 0.38, 0.55],
        nadir: [0.13, 0.10, 0.26],
        sun: [1.0, 0.68, 0.58],
        clouds: 0.35,
        stars: 0.4,
    },
    // Sunset.
    Mood {
        words: &["sunset", "dawn", "sunrise", "day01_07", "day01_08", "day02_09"],
        zenith: [0.22, 0.24, 0.54],
        horizon: [0.98, 0.60, 0.38],
        nadir: [0.32, 0.20, 0.32],
        sun: [1.0, 0.82, 0.60],
        clouds: 0.5,
        stars: 0.0,
    },
    // A golden afternoon.
    Mood {
        words: &["afternoon", "gold", "harvest", "italy", "inferno", "day01_05", "day01_06", "well", "trainyard"],
        zenith: [0.22, 0.45, 0.66],
        horizon: [0.94, 0.82, 0.56],
        nadir: [0.34, 0.33, 0.26],
        sun: [1.0, 0.90, 0.68],
        clouds: 0.55,
        ..CLEAR_DAY
    },
    // Desert.
    Mood {
        words: &["dust", "desert", "sand", "waste", "badlands", "canyon", "mirage"],
        zenith: [0.30, 0.50, 0.68],
        horizon: [0.86, 0.74, 0.55],
        nadir: [0.50, 0.33, 0.19],
        clouds: 0.2,
        ..CLEAR_DAY
    },
    // A tropical sea.
    Mood {
        words: &["tides", "ocean", "sea", "beach", "tropic", "island", "havana", "piranesi"],
        zenith: [0.04, 0.42, 0.82],
        horizon: [0.52, 0.86, 0.90],
        nadir: [0.02, 0.38, 0.45],
        clouds: 0.35,
        ..CLEAR_DAY
    },
    // Mist over a forest.
    Mood {
        words: &["jungle", "aztec", "forest", "swamp", "militia", "alpine", "mountain"],
        zenith: [0.28, 0.48, 0.62],
        horizon: [0.66, 0.80, 0.72],
        nadir: [0.13, 0.28, 0.20],
        clouds: 0.6,
        ..CLEAR_DAY
    },
    // Overcast.
    Mood {
        words: &["cloud", "storm", "rain", "fog", "overcast", "snow", "office", "cobble", "train", "c17", "day03"],
        zenith: [0.30, 0.34, 0.42],
        horizon: [0.64, 0.67, 0.71],
        nadir: [0.20, 0.23, 0.27],
        sun: [0.86, 0.87, 0.88],
        clouds: 1.0,
        ..CLEAR_DAY
    },
    // A cool morning.
    Mood {
        words: &["morning", "day01_01", "day02_01", "day02_02"],
        zenith: [0.30, 0.40, 0.70],
        horizon: [0.80, 0.74, 0.84],
        nadir: [0.24, 0.26, 0.44],
        clouds: 0.65,
        ..CLEAR_DAY
    },
];

/// `light` is the map's `light_environment`.
pub fn theme(scenery: &Scenery, light: Option<&Entity>) -> Theme {
    let has_mood = |mood: &&Mood| mood.words.iter().any(|word| scenery.sky.contains(word));
    let mood = MOODS.iter().find(has_mood).unwrap_or(&CLEAR_DAY);
    let sun_hue = light.and_then(|light| hue_of(light, "_light")).unwrap_or(Vec3::ONE);
    let ambient_hue = light.and_then(|light| hue_of(light, "_ambient")).unwrap_or(Vec3::ONE);
    let mut theme = Theme {
        zenith: tinted(mood.zenith, ambient_hue),
        horizon: tinted(mood.horizon, sun_hue),
        nadir: tinted(mood.nadir, ambient_hue),
        sun: tinted(mood.sun, sun_hue),
        clouds: mood.clouds,
        stars: mood.stars,
        wall: [0.60, 0.63, 0.69],
        haze_distance: f32::INFINITY,
        ..Theme::default()
    };
    if let Some(light) = light {
        theme.sun_direction = towards_sun(light);
    }
    let ramps = commonest_on_ramps(scenery);
    if let Some(ramp) = ramps.and_then(|material| material.tint) {
        theme.horizon = darkened_clear_of(theme.horizon, ramp);
        theme.nadir = darkened_clear_of(theme.nadir, ramp);
    }
    theme.ramp = trim(&theme, ramps);
    theme
}

/// One of the trims that stand out most against the sky and the ramps. The ramps' material picks it, so that maps that
/// share a sky still differ, and a map keeps its trim as it is edited.
fn trim(theme: &Theme, ramps: Option<&Material>) -> Colour {
    const CANDIDATES: usize = 4;
    let ramp_colour = ramps.and_then(|material| material.tint).unwrap_or(theme.wall);
    let backgrounds = [theme.horizon, theme.nadir, ramp_colour].map(Vec3::from);
    let contrast =
        |trim: &Colour| backgrounds.map(|behind| behind.distance((*trim).into())).into_iter().fold(1.0, f32::min);
    let mut trims = TRIMS;
    trims.sort_by(|a, b| contrast(b).total_cmp(&contrast(a)));
    let name_sum: usize = ramps.map_or(0, |material| material.name.bytes().map(usize::from).sum());
    trims[name_sum % CANDIDATES]
}

/// A light's colour, scaled so that its strongest part is 1. Nothing for a black one.
fn hue_of(light: &Entity, key: &str) -> Option<Vec3> {
    let text = light.text(key);
    let parts = number_array(text).map(|[red, green, blue, _]| [red, green, blue]).or_else(|| number_array(text))?;
    let colour = Vec3::from(parts.map(|part| part as f32)).clamp(Vec3::ZERO, Vec3::splat(255.0));
    if colour.max_element() > 0.0 { Some(colour / colour.max_element()) } else { None }
}

fn tinted(colour: Colour, hue: Vec3) -> Colour {
    (Vec3::from(colour) * Vec3::ONE.lerp(hue, TINT_SHARE)).into()
}

/// Darkens a part of the sky until a ramp of this colour stands out against it. A dark sky is left as it is, since
/// ramps give off light.
fn darkened_clear_of(sky: Colour, ramp: Colour) -> Colour {
    const STEP: f32 = 0.95;
    const DARK: f32 = 0.35;
    let mut sky = Vec3::from(sky);
    while sky.distance(ramp.into()) < LEAST_CONTRAST && sky.max_element() > DARK {
        sky *= STEP;
    }
    sky.into()
}

/// The material that covers the most of the map's steep faces.
fn commonest_on_ramps(scenery: &Scenery) -> Option<&Material> {
    let mut areas = vec![0.0; scenery.materials.len()];
    for face in &scenery.faces {
        if face.vertices.first().is_some_and(|vertex| RAMP_NORMAL_Z.contains(&vertex.normal.z)) {
            let size = face.bounds().size();
            areas[face.material as usize] += size.truncate().length() * size.z;
        }
    }
    let drawn = scenery.materials.iter().zip(areas).filter(|(material, area)| *area > 0.0 && !material.is_sky());
    drawn.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(material, _)| material)
}

fn towards_sun(light: &Entity) -> [f32; 3] {
    /// A lower sun would leave a map without baked light all in shadow.
    const LOWEST: f32 = 25.0;
    // A light's pitch is negative when it shines down, which is the other way round from a view's.
    let pitch = if light.number("pitch") == 0.0 { light.angles().x } else { light.number("pitch") };
    let view = Vec3::new(-pitch.abs().clamp(LOWEST, 90.0), light.angles().y + 180.0, 0.0);
    rotation_from_angles(view).x_axis.into()
}
