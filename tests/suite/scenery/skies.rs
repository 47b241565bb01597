//! The sky that stands in for a missing one.

use super::rig::*;
use crate::formats::make_bsp::Bsp;
use crate::formats::make_vmf::{STONE, entity, solid, world};
use bevy::math::Vec3;

/// The colour just over the horizon, and high above it, in a map with this sky and these entities.
fn sky_colours(name: &str, entities: &str) -> [[u8; 3]; 2] {
    let floor = world(&solid(1, [-8, -8, -8], [8, 8, 0], STONE));
    let map = floor.replacen("\"classname\"", &format!("\"skyname\" \"{name}\"\n\"classname\""), 1) + entities;
    let pixels = Rig::new().look(map, &["--origin", "0,0,0", "--angles", "0,200"]).pixels;
    [59, 0].map(|row| pixels.get_pixel(80, row).0)
}

#[test]
fn day_dusk_desert_and_night_look_as_they_are_named() {
    let [[day, day_above], [dusk, _], [desert, _], [night, _]] =
        ["sky_day01_04", "sky_day01_08", "sky_dust", "my_night_sky"].map(|name| sky_colours(name, ""));
    let is_blue = |[red, green, blue]: [u8; 3]| red < green && green < blue;
    let is_warm = |[red, green, blue]: [u8; 3]| red > green && green > blue;
    assert!(is_blue(day) && is_blue(day_above), "{day:?} {day_above:?}");
    assert!(is_warm(dusk) && is_warm(desert), "{dusk:?} {desert:?}");
    assert!(dusk[0] - dusk[1] > 2 * (desert[0] - desert[1]), "dusk is the redder: {dusk:?} {desert:?}");
    assert!(luminance(night.map(light)) < luminance(day.map(light)) / 5.0, "{night:?}");
}

#[test]
fn the_maps_own_sun_tints_the_horizon() {
    let sun = |colour| entity("light_environment", &[("_light", colour), ("pitch", "-80")], "");
    let [[white, _], [orange, _]] =
        ["255 255 255 200", "255 128 0 200"].map(|colour| sky_colours("plain", &sun(colour)));
    // The horizon takes on 0.6 of the sun's hue.
    for (part, share) in [(0, 1.0), (1, 0.7), (2, 0.4)] {
        assert!((f32::from(orange[part]) - f32::from(white[part]) * share).abs() < 8.0, "{orange:?} {white:?}");
    }
}

#[test]
fn the_horizon_is_darkened_until_ramps_of_its_own_colour_stand_out() {
    // An overcast horizon is a light grey.
    let ramp_colour = [0.64, 0.67, 0.71];
    let ramp = Bsp::new().material("concrete/a", 0).reflecting(ramp_colour.map(|part: f32| part.powf(2.2)));
    let map = ramp.slope([1000.0, 0.0, 0.0], [2000.0, 300.0, 0.0], 100.0).model().with_sky("cloudy");
    let horizon = Rig::new().look(map.bytes(), &["--origin", "0,0,0", "--angles", "0,200"]).pixels.get_pixel(80, 59).0;
    let contrast = Vec3::from(horizon.map(|part| f32::from(part) / 255.0)).distance(ramp_colour.into());
    assert!(contrast > 0.28, "{horizon:?}");
}
