//! Water and glass, which bend what lies behind them.

use super::rig::*;
use crate::formats::make_bsp::{Bsp, SOLID};
use bevy::math::Vec3;

/// How much of its surroundings water mirrors at a place, where its ripples tilt it so far along X.
fn mirrored([x, y]: [f32; 2], tilt: f32) -> f32 {
    let to_eye = Vec3::new(-x, -y, 396.0);
    let normal = Vec3::new(tilt / (1.0 + to_eye.length() / 1500.0), 0.0, 1.0);
    0.04 + 0.6 * (1.0 - to_eye.angle_between(normal).cos()).powi(3)
}

#[test]
fn glass_and_water_shift_the_picture_behind_them_but_not_on_the_low_setting_and_water_fogs_and_mirrors() {
    let rig = Rig::new();
    // Its normal leans fully along U, so the shift is the whole of the amount: an eighth of the screen is a tile.
    rig.texture("leaning", texture(&[[255, 128, 128, 255]], 0));
    rig.texture("flat", texture(&[[128, 128, 255, 255]], 0));
    rig.texture("cube", cubemap(GREEN));
    rig.material("lens", "Refract { $normalmap leaning $refractamount 0.125 $refracttint \"{255 128 255}\" }");
    let rough = "$normalmap leaning $refractamount 1 $fogcolor \"{0 0 0}\" $reflecttint \"[0 0 0]\" $fogend 9000";
    let still = "$normalmap flat $envmap cube $fogcolor \"{0 0 200}\" $waterdepth 100 $fogstart 50 $fogend 250";
    rig.material("rough", &format!("Water {{ {rough} }}"));
    rig.material("still", &format!("Water {{ {still} }}"));
    let floors = [(1, "red"), (2, "green"), (4, "red"), (5, "green"), (6, "red")].map(|(tile, name)| (tile, 0, name));
    let over = [(1, 4, "lens"), (4, 4, "rough"), (6, 4, "still")];
    let add = |bsp: Bsp, (tile, top, name)| {
        let [min, max] = tile_corners(tile, top).map(|corner| corner.map(|at| at as f32));
        bsp.material(name, 0).brush(min, max, SOLID)
    };
    let map = floors.into_iter().chain(over).fold(Bsp::new(), add).model().bytes();
    let [rich, low] = ["0", "1"].map(|low| rig.look_down(&map, &["--set", &format!("mat_lowdetail={low}")]));
    rich.shows(middle(1), times(GREEN, light(128)));
    low.shows(middle(1), times(RED, luminance([1.0, light(128), 1.0])));

    // Water shifts by a tenth of the screen, less with distance: 63 units from 400 away. The least fog is a quarter.
    let place = [70.0, 50.0];
    rich.shows(place, times(GREEN, 0.75 * (1.0 - mirrored(place, 1.0))));
    low.shows(place, times(RED, 0.75 * (1.0 - mirrored(place, 1.0))));

    let place @ [x, y] = middle(6);
    let way_to_the_bottom = 100.0 * Vec3::new(x, y, 396.0).length() / 396.0;
    let fogged = mix(RED.map(light), BLUE.map(light), (way_to_the_bottom - 50.0) / 200.0);
    for picture in [rich, low] {
        picture.shows(place, mix(fogged, GREEN.map(light), mirrored(place, 0.0)).map(byte));
    }
}

#[test]
fn water_fogs_what_is_see_through_under_it_and_not_what_is_over_it() {
    let rig = Rig::new();
    rig.texture("flat", texture(&[[128, 128, 255, 255]], 0));
    rig.material("murky", "Water { $normalmap flat $fogcolor \"{0 0 200}\" $reflecttint \"[0 0 0]\" $fogend 1 }");
    rig.material("veil", "UnlitGeneric { $basetexture green $alpha 0.5 }");
    let layers = [("red", -8), ("murky", 0)].into_iter().flat_map(|(name, top)| [(3, top, name), (4, top, name)]);
    let add = |bsp: Bsp, (tile, top, name)| {
        let [min, max] = tile_corners(tile, top).map(|corner| corner.map(|at| at as f32));
        bsp.material(name, 0).brush(min, max, SOLID)
    };
    let map = layers.chain([(3, -4, "veil"), (4, 4, "veil")]).fold(Bsp::new(), add).model().bytes();

    // The thickest fog lets 0.15 through.
    let under_water = |colour| mix(mix(colour, BLUE.map(light), 0.85), [0.0; 3], mirrored(middle(3), 0.0));
    let veiled = |colour| mix(colour, GREEN.map(light), 0.5);
    for low in ["mat_lowdetail=0", "mat_lowdetail=1"] {
        let picture = rig.look_down(&map, &["--set", low]);
        picture.shows(middle(3), under_water(veiled(RED.map(light))).map(byte));
        picture.shows(middle(4), veiled(under_water(RED.map(light))).map(byte));
    }
}
