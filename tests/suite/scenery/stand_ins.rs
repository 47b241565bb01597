//! What is drawn for a material that is missing.

use super::light::power;
use super::rig::*;
use crate::formats::make_bsp::{Bsp, SOLID};
use crate::formats::make_vmf::{solid, world};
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
fn a_stand_in_has_the_stored_colour_and_the_joints_of_its_kind_and_a_ramp_keeps_both_and_gives_off_light() {
    let picture = Rig::new().look_down(yard(), &[]);
    // The stored colour is kept from the extremes, and every pattern is as bright as that on average.
    let average = STORED.map(|part| part * 1.2 / (1.0 + luminance(STORED)) + 0.03);
    for left in (-400..400).step_by(100) {
        picture.shows_on_average(left..left + 100, 0..145, average.map(|part| part * evened(0.25, UP)));
    }

    // A course of brick is 32 high. Its joints are 5 wide, and 0.4 as bright; there is an upright one every 64.
    let [joint, brick] = [-160..-150, -280..-180].map(|ys| picture.mean(-320..320, ys)[0]);
    assert_near(joint / brick, 0.4 / (1.0 - 0.6 * 5.0 / 64.0), 0.04);

    // A ramp gives off a fifth of its colour.
    let light = evened(0.25, [0.0, -0.8, 0.6]) + 0.2;
    picture.shows_on_average(-200..200, 160..290, average.map(|part| part * light));
}

/// A slope that rises 4 in 3 along +Y from the middle of the picture, over a black floor, and is `length` along X.
fn slope(material: &str, length: i32) -> String {
    let half = length / 2;
    let planes = [
        format!("(-{half} 150 0) ({half} 150 0) ({half} 0 -200)"),
        format!("(-{half} 0 -200) ({half} 0 -200) ({half} 150 -200)"),
        format!("({half} 150 0) (-{half} 150 0) (-{half} 150 -200)"),
        format!("(-{half} 150 0) (-{half} 0 -200) (-{half} 150 -200)"),
        format!("({half} 150 -200) ({half} 0 -200) ({half} 150 0)"),
    ];
    let sides = planes.map(|plane| format!("side\n{{\n\"plane\" \"{plane}\"\n\"material\" \"{material}\"\n}}\n"));
    world(
        &(format!("solid\n{{\n{}}}\n", sides.concat()) + &solid(2, [-9000, -9000, -320], [9000, 9000, -300], "black")),
    )
}

/// Whether any pixel has a strong colour, which grey concrete has only in a ramp's trim.
fn has_trim(picture: &Picture) -> bool {
    picture.pixels.pixels().any(|pixel| pixel.0.iter().max().unwrap() - pixel.0.iter().min().unwrap() > 100)
}

#[test]
fn a_ramp_has_a_coloured_trim_and_a_roof_or_a_short_slope_has_none() {
    let rig = Rig::new();
    let ramp = rig.look_down(slope("concrete/wall", 600), &[]);
    assert!(has_trim(&ramp));
    // No line crosses its middle.
    let middle: Vec<[u8; 3]> = (-120..120).step_by(5).map(|x| ramp.at([x as f32, 60.0])).collect();
    assert!(middle.iter().all(|[red, _, blue]| red.abs_diff(*blue) < 30), "{middle:?}");
    assert!(!has_trim(&rig.look_down(slope("concrete/roof01", 600), &[])));
    assert!(!has_trim(&rig.look_down(slope("concrete/wall", 120), &[])));
}

#[test]
fn a_glass_ramp_clouds_over_with_distance() {
    let rig = Rig::new();
    let light_from = |height: &str, fov: &str| {
        let view = ["--origin", height, "--angles", "90,90", "--set", fov];
        let pixels = rig.look(slope("glass/pane", 600), &view).pixels;
        (70..90).map(|x| luminance(pixels.get_pixel(x, 60).0.map(light))).sum::<f32>()
    };
    // It lets through 0.55 from close by, less 0.45 for each 3,000 units, down to 0.1.
    let [near, far] = [light_from("0,75,336", "fov=90"), light_from("0,75,3400", "fov=16")];
    assert_near(far / near, 0.9 / (0.45 + 0.45 * 500.0 / 3000.0), 0.15);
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
