//! Baked light on faces.

use super::rig::*;
use crate::formats::make_bsp::{BUMP_LIT, Bsp, LAMPS, lamp};
use wishdir::map::load_with_scenery;

/// A sample of a power of two of full light.
pub const fn power(power: i8) -> [u8; 4] {
    [255, 255, 255, power.cast_unsigned()]
}

pub const LIT_GREY: &str = "LightmappedGeneric { $basetexture grey }";

#[test]
fn the_lightmaps_of_named_lights_are_added_while_they_are_on_and_styled_ones_flicker() {
    let rig = Rig::new();
    rig.material("lit", LIT_GREY);
    let mut bsp = Bsp::new().material("lit", 0);
    for (tile, style) in [32, 33, 34, 9].into_iter().enumerate() {
        bsp = compiled_tile(bsp.light(&[0, style], &[power(-3), power(-2)]), tile);
    }
    let lamp =
        |name, style, flags| [("classname", "light"), ("targetname", name), ("style", style), ("spawnflags", flags)];
    let bsp =
        bsp.model().entity(&lamp("on", "32", "0")).entity(&lamp("off", "33", "1")).entity(&lamp("late", "34", "1"));
    let map = bsp.entity(&[("classname", "logic_auto"), ("OnMapSpawn", "late,TurnOn,,0.5,-1")]).bytes();
    let [dark, both] = [0.125, 0.375].map(|light| times(GREY, light));
    rig.look_down(&map, &[]).shows_tiles(&[both, dark, dark, dark]);
    // Style 9 is a slow strobe: `a` for 0.8 s, and then `z`, which is 25 twelfths of the baked light.
    rig.look_down(&map, &["--seconds", "1"]).shows_tiles(&[both, dark, both, times(GREY, 0.125 + 0.25 * 25.0 / 12.0)]);
}

#[test]
fn what_glows_ignores_the_light_and_a_bump_map_takes_it_from_the_side_that_it_faces() {
    let rig = Rig::new();
    rig.texture("neon", texture(&[[200, 200, 200, 255], [200, 200, 200, 0]].repeat(2), POINT_SAMPLED));
    rig.texture("flat", texture(&[[128, 128, 255, 255]], 0));
    // The first of the three directions: the root of two thirds along U, and the root of one third out.
    rig.texture("leaning", texture(&[[232, 128, 201, 255]], 0));
    rig.texture("shares", texture(&[[255, 102, 0, 255]], 0));
    let materials = [
        "$basetexture neon $selfillum 1 $selfillumtint \"[1 0 0]\"",
        "$basetexture grey $selfillum 1 $selfillummask green",
        "$basetexture grey $bumpmap flat",
        "$basetexture grey $bumpmap leaning",
        "$basetexture grey",
        "$basetexture grey $bumpmap shares $ssbump 1",
    ];
    let sides = [power(-3), [255, 0, 0, 0], [0, 255, 0, 0], [0, 0, 255, 0]];
    let mut bsp = Bsp::new().light(&[0], &sides);
    for (tile, keys) in materials.iter().enumerate() {
        rig.material(&format!("tile{tile}"), &format!("LightmappedGeneric {{ {keys} }}"));
        bsp = compiled_tile(bsp.material(&format!("tile{tile}"), BUMP_LIT), tile);
    }
    let map = bsp.model().bytes();
    let (picture, shade) = (rig.look_down(&map, &[]), times(GREY, 0.125));
    picture.shows_halves(0, [RED, shade]);
    let glowing = times(GREY, 0.125 + 0.875 * 200.0 / 255.0)[1];
    for (tile, colour) in [(1, [shade[0], glowing, shade[0]]), (2, times(GREY, 1.0 / 3.0)), (3, RED), (4, shade)] {
        picture.shows(middle(tile), colour);
    }
    // A self-shadowed bump map stores each side's share, times the root of three.
    picture.shows(middle(5), [1.0, 0.4, 0.0].map(|share| byte(light(200) * share / 3f32.sqrt())));
    rig.look_down(&map, &["--set", "mat_fullbright=1"]).shows(middle(4), GREY);
}

#[test]
fn a_map_without_lamps_whose_light_is_nearly_black_is_not_drawn_in_it() {
    let rig = Rig::new();
    let mut bsp = compiled_tile(Bsp::new().light(&[0], &[power(-11)]), 0).model();
    let is_lit = |bsp: &Bsp| {
        let (_, scenery) = load_with_scenery(&rig.0.write("a.bsp", bsp.bytes()), &Default::default()).unwrap();
        scenery.faces[0].lightmap.is_some()
    };
    assert!(!is_lit(&bsp));
    bsp.lumps.insert(LAMPS, lamp([0.0; 3], [1.0; 3]));
    assert!(is_lit(&bsp));
}

#[test]
fn a_map_lit_only_in_hdr_is_exposed_within_the_limits_that_it_sets() {
    let rig = Rig::new();
    rig.material("lit", LIT_GREY);
    let bsp = compiled_tile(Bsp::new().material("lit", 0).light(&[0], &[power(3)]), 0).model().with_only_hdr_light();
    let auto = [("classname", "logic_auto"), ("OnMapSpawn", "tone,SetAutoExposureMin,0.1,0,-1")];
    let bsp = bsp.entity(&[("classname", "env_tonemap_controller"), ("targetname", "tone")]);
    // Eight times full light wants an exposure of an eighth. Unless the map allows that, a half is the least.
    rig.look_down(bsp.bytes(), &[]).shows_tiles(&[[255; 3]]);
    rig.look_down(bsp.entity(&auto).bytes(), &[]).shows_tiles(&[GREY]);
}
