//! The light that spreads from what glows.

use super::light::power;
use super::rig::*;
use crate::formats::make_bsp::Bsp;
use crate::formats::make_vmf::world;

/// Just right of the first tile, and far from it.
const BESIDE: [f32; 2] = [-297.0, 50.0];
const FAR_OFF: [f32; 2] = [0.0, 50.0];

#[test]
fn a_bright_unlit_surface_lights_what_is_beside_it_in_its_own_colour_unless_that_is_turned_off() {
    let rig = Rig::new();
    rig.texture("neon", texture(&[[255, 0, 0, 255]], 0));
    rig.material("neon", "UnlitGeneric { $basetexture neon }");
    let map = world(&(tile(0, "neon") + &tile(6, "red") + &ground().replace("blue", "black")));
    let picture = rig.look_down(&map, &[]);
    picture.shows(middle(0), [255, 0, 0]);
    // A little under half of the blur comes from across the edge, and 0.55 of that is added.
    let [red, green, blue] = picture.at(BESIDE).map(light);
    assert!((0.15..0.275).contains(&red), "{red}");
    assert_eq!([green, blue], [0.0; 2]);
    picture.shows(FAR_OFF, BLACK);
    // A duller surface does not glow.
    picture.shows([303.0, 50.0], BLACK);

    for cvar in ["mat_bloom=0", "mat_lowdetail=1"] {
        rig.look_down(&map, &["--set", cvar]).shows(BESIDE, BLACK);
    }
}

#[test]
fn on_an_hdr_map_what_is_lit_beyond_white_blooms() {
    let rig = Rig::new();
    rig.material("lit", "LightmappedGeneric { $basetexture grey }");
    let beside_a_tile_lit_by = |exponent| {
        let bsp = compiled_tile(Bsp::new().light(&[0], &[power(exponent)]).material("lit", 0), 0);
        let bsp = compiled_tile(bsp.material("black", 0), 1).model().with_only_hdr_light();
        light(rig.look_down(bsp.bytes(), &[]).at(BESIDE)[0])
    };
    assert_eq!(beside_a_tile_lit_by(0), 0.0);
    assert!(beside_a_tile_lit_by(4) > 0.15);
}
