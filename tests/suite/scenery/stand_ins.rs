//! What is drawn for a material that is missing.

use super::light::power;
use super::rig::*;
use crate::formats::make_bsp::{Bsp, SOLID};
use crate::support::assert_near;
use wishdir::client::render::library::Library;
use wishdir::client::render::patterns::Pattern;
use wishdir::map::Material;

#[test]
fn a_missing_material_is_known_by_its_name() {
    let kinds = [
        ("concrete/concretefloor001a", Some(Pattern::Concrete)),
        ("maps/surf_sandy/brick/brickwall003a_1_2_3", Some(Pattern::Brick)),
        ("wood/woodfloor005a", Some(Pattern::Wood)),
        ("metal/metalwall048a", Some(Pattern::Metal)),
        ("nature/cliffface001a", Some(Pattern::Rock)),
        ("de_dust/groundsand03", Some(Pattern::Sand)),
        ("nature/grassfloor002a", Some(Pattern::Grass)),
        ("tile/tilefloor001a", Some(Pattern::Tile)),
        ("glass/glasswindow002a", Some(Pattern::Glass)),
        ("dev/dev_measuregeneric01", None),
        ("metal/metalfence001a", None),
    ];
    let materials = kinds.map(|(name, _)| Material { name: name.into(), ..Material::default() });
    let patterns: Vec<_> = Library::default().surfaces(&materials).iter().map(|surface| surface.pattern).collect();
    assert_eq!(patterns, kinds.map(|(_, pattern)| pattern));
}

const KINDS: [&str; 8] = ["concrete", "brick", "wood", "metal", "tile", "rock", "sand", "grass"];
/// The average colour that the map stores for each material.
const STORED: [f32; 3] = [0.5, 0.05, 0.05];
const UP: [f32; 3] = [0.0, 0.0, 1.0];

/// All in a quarter of full light. The lower half of the picture is a brick floor so near that a pixel is one unit.
/// Above it are a floor of each kind and then a ramp, forty times as far as the usual floor, where patterns blur.
fn yard() -> Vec<u8> {
    let near = Bsp::new().light(&[0], &[power(-2)]).material("brick/wall", 0);
    let near = near.brush([-80.0, -60.0, 319.0], [80.0, 0.0, 320.0], SOLID);
    let floors = KINDS.iter().enumerate().fold(near, |bsp, (number, kind)| {
        let left = number as f32 * 4000.0 - 16_000.0;
        bsp.material(&format!("{kind}/a"), 0).brush([left, 0.0, -15_616.0], [left + 4000.0, 6000.0, -15_600.0], SOLID)
    });
    let ramp = floors.material("concrete/a", 0);
    ramp.slope([-16_000.0, 6000.0, -23_600.0], [16_000.0, 12_000.0, -23_600.0], 2000.0).model().bytes()
}

#[test]
fn a_stand_in_has_the_stored_colour_and_the_joints_of_its_kind_and_a_ramp_has_the_themes_colour_too() {
    let picture = Rig::new().look_down(yard(), &[]);
    // The stored colour is kept from the extremes, and every pattern is as bright as that on average.
    let average = STORED.map(|part| part * 1.2 / (1.0 + luminance(STORED)) + 0.03);
    for left in (-400..400).step_by(100) {
        picture.shows_on_average(left..left + 100, 0..145, average.map(|part| part * evened(0.25, UP)));
    }

    // A course of brick is 32 high. Its joints are 5 wide, and 0.4 as bright; there is an upright one every 64.
    let [joint, brick] = [-160..-150, -280..-180].map(|ys| picture.mean(-320..320, ys)[0]);
    assert_near(joint / brick, 0.4 / (1.0 - 0.6 * 5.0 / 64.0), 0.04);

    // A quarter of a ramp is the theme's blue, as are lines 6 wide every 256. It also gives light of its own.
    let (blue, lines) = ([33, 158, 204].map(light), 0.7 * 6.0 / 256.0);
    let painted = mix(mix(average, blue, 0.25).map(|part| part * 1.1), blue.map(|part| part * 1.5), lines);
    let light = evened(0.25, [0.0, -0.8, 0.6]) + 0.14 + 0.3 * lines;
    picture.shows_on_average(-200..200, 160..290, painted.map(|part| part * light));
}

#[test]
fn the_grid_can_be_chosen_in_place_of_stand_ins() {
    let picture = Rig::new().look_down(yard(), &["--set", "mat_standins=0"]);
    // Its colour is the stored one with 0.16 of white in sRGB, and a tenth brighter on a floor.
    let lifted = STORED.map(|part| (0.16 + 0.84 * part.powf(1.0 / 2.2)).powf(2.2));
    picture.shows_on_average(-400..400, 0..145, lifted.map(|part| part * 1.1 * evened(0.25, UP)));
    let [joint, brick] = [-160..-150, -280..-180].map(|ys| picture.mean(-320..320, ys)[0]);
    assert_near(joint / brick, 1.0, 0.04);
}
