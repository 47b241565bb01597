//! Overlays, decals, sprites, beams and particles.

use super::light::{LIT_GREY, power};
use super::rig::*;
use crate::formats::make_bsp::{Bsp, OVERLAYS, overlay};
use crate::formats::make_vmf::{entity, solid, world};

#[test]
fn an_overlay_is_cut_to_its_faces_takes_their_light_and_costs_only_itself_if_damaged() {
    let rig = Rig::new();
    rig.material("lit", LIT_GREY);
    rig.material("sign", "LightmappedGeneric { $basetexture halves }");
    let bsp = (0..3).fold(Bsp::new().material("lit", 0).light(&[0], &[power(-1)]), compiled_tile);
    let mut bsp = bsp.material("sign", 0).model();
    // Each is 200 wide and 40 high, about the border of the first two tiles. The second is on face 1 alone.
    let overlays =
        [overlay(2, &[0, 1], [-300.0, 75.0]), overlay(2, &[1], [-300.0, 25.0]), overlay(99, &[2], [-150.0, 50.0])];
    bsp.lumps.insert(OVERLAYS, overlays.concat());
    let picture = rig.look_down(bsp.bytes(), &[]);
    for (place, colour) in
        [([-350.0, 75.0], RED), ([-250.0, 75.0], GREEN), ([-350.0, 25.0], GREY), ([-250.0, 25.0], GREEN)]
    {
        picture.shows(place, times(colour, 0.5));
    }
    picture.shows(middle(2), times(GREY, 0.5));
    let info = rig.0.run(&["info", "rig.map"]).succeeded();
    assert!((info.stdout + &info.stderr).contains("overlay 2 is not drawn"));
}

#[test]
fn a_source_map_shows_its_overlays_and_its_decals_at_their_own_size() {
    let rig = Rig::new();
    rig.material("sticker", "UnlitGeneric { $basetexture halves $decalscale 40 }");
    let floor = ground().replacen("side\n{", "side\n{\n\"id\" \"7\"", 1);
    let decal =
        |origin, name| entity("infodecal", &[("texture", "sticker"), ("origin", origin), ("targetname", name)], "");
    let basis = [("BasisOrigin", "-250 50 -4"), ("BasisU", "1 0 0"), ("BasisV", "0 1 0"), ("BasisNormal", "0 0 1")];
    let corners = [("uv0", "-40 -40 0"), ("uv1", "-40 40 0"), ("uv2", "40 40 0"), ("uv3", "40 -40 0")];
    let rest =
        [("material", "sticker"), ("sides", "7"), ("StartU", "1"), ("EndU", "0"), ("StartV", "0"), ("EndV", "1")];
    let overlay = entity("info_overlay", &[&basis[..], &corners, &rest].concat(), "");
    let map =
        world(&floor) + &decal("-350 50 -3", "") + &overlay + &decal("-150 50 -3", "waits") + &decal("-50 50 60", "");
    let picture = rig.look_down(map, &[]);
    for (tile, halves) in [[RED, GREEN], [GREEN, RED], [BLUE; 2], [BLUE; 2]].into_iter().enumerate() {
        picture.shows_halves(tile, halves);
    }
    picture.shows([-350.0, 100.0], BLUE);
}

#[test]
fn sprites_and_beams_add_their_light_and_are_switched_by_the_map() {
    let rig = Rig::new();
    let sprite = |origin, name, mode| {
        let keys = [("model", "materials/grey.spr"), ("scale", "60"), ("rendercolor", "255 0 0"), ("renderamt", "102")];
        entity(
            "env_sprite",
            &[&keys[..], &[("origin", origin), ("targetname", name), ("rendermode", mode)]].concat(),
            "",
        )
    };
    let laser = [("origin", "-50 -100 0"), ("LaserTarget", "far"), ("width", "15"), ("texture", "green.vmt")];
    let entities = [
        sprite("-350 50 0", "", "5"),
        sprite("-250 50 0", "hidden", "5"),
        sprite("-150 50 0", "shown", "9"),
        entity("logic_auto", &[("OnMapSpawn", "shown,ShowSprite,,0,-1")], ""),
        entity("env_laser", &laser, ""),
        entity("info_target", &[("targetname", "far"), ("origin", "-50 200 0")], ""),
    ];
    let picture = rig.look_down(world(&ground()) + &entities.concat(), &[]);
    let glowing = [times(RED, 0.4)[0], 0, 200];
    picture.shows_tiles(&[glowing, BLUE, glowing, [0, 200, 200]]);
    // The sprite is 60 across and the beam is 30, and ends at its target.
    for beside in [[-350.0, 90.0], [-25.0, 50.0], [-50.0, 220.0]] {
        picture.shows(beside, BLUE);
    }
}

#[test]
fn spotlights_glows_fire_dust_and_particle_systems_mark_their_places_without_any_texture() {
    let volume = solid(5, [210, 10, 0], [290, 90, 10], "tools/toolstrigger");
    let spotlight = [("origin", "-350 0 0"), ("angles", "0 90 0"), ("spotlightwidth", "30"), ("spawnflags", "1")];
    let entities = [
        entity("point_spotlight", &spotlight, ""),
        entity("env_sprite", &[("origin", "-250 50 0"), ("model", "sprites/glow01.spr"), ("rendermode", "9")], ""),
        entity("env_fire", &[("origin", "-150 50 0"), ("spawnflags", "4"), ("firesize", "40")], ""),
        entity("info_particle_system", &[("origin", "-50 50 0"), ("start_active", "1")], ""),
        entity("info_particle_system", &[("origin", "50 50 0")], ""),
        entity("env_sprite", &[("origin", "150 50 0"), ("model", "trees/missing.vmt")], ""),
        entity("func_dustmotes", &[("color", "255 255 255"), ("speedmax", "1")], &volume),
    ];
    let picture = Rig::new().look_down(world(&ground()) + &entities.concat(), &[]);
    for (tile, is_marked) in [true, true, true, true, false, false, true].into_iter().enumerate() {
        let [x, y] = middle(tile);
        let around =
            (-6..=6).flat_map(|across| (-6..=6).map(move |down| [x + 5.0 * across as f32, y + 5.0 * down as f32]));
        let reddest = around.map(|place| picture.at(place)[0]).max().unwrap();
        assert!(if is_marked { reddest > 80 } else { reddest == 0 }, "{reddest} on tile {tile}");
    }
}
