//! Overlays and decals.

use super::light::{LIT_GREY, power};
use super::rig::*;
use crate::formats::make_assets::Record;
use crate::formats::make_bsp::{Bsp, LEAVES, NODES, OVERLAYS, overlay};
use crate::formats::make_vmf::{entity, world};
use std::ops::Range;

/// The map in the layout of version 25, in which indices have 32 bits.
fn in_version_25(mut bsp: Bsp) -> Bsp {
    const FACES: usize = 7;
    const EDGES: usize = 12;
    const LEAF_BRUSHES: usize = 17;
    const BRUSH_SIDES: usize = 19;
    // `shorts` become whole numbers, and `kept` are runs of bytes. Each is where it was and where it goes.
    let mut widen = |lump, [old, new]: [usize; 2], shorts: &[[usize; 2]], kept: &[(Range<usize>, usize)]| {
        let widened = |record: &[u8]| {
            let short = |at: usize| i16::from_le_bytes([record[at], record[at + 1]]).into();
            let wide = shorts.iter().fold(Record::new(new), |wide, &[from, to]| wide.ints(to, &[short(from)]));
            kept.iter().fold(wide, |wide, (from, to)| wide.bytes(*to, &record[from.clone()])).0
        };
        let records = bsp.lumps[&lump].chunks(old).flat_map(widened).collect();
        bsp.lumps.insert(lump, records);
    };
    widen(FACES, [56, 72], &[[0, 0], [8, 12], [10, 16], [12, 20]], &[(4..8, 8), (16..44, 28)]);
    widen(EDGES, [4, 8], &[[0, 0], [2, 4]], &[]);
    widen(NODES, [32, 48], &[], &[(0..12, 0)]);
    widen(LEAVES, [32, 56], &[[4, 4], [24, 44], [26, 48]], &[]);
    widen(LEAF_BRUSHES, [2, 4], &[[0, 0]], &[]);
    widen(BRUSH_SIDES, [8, 16], &[[0, 0], [2, 4]], &[]);
    widen(OVERLAYS, [352, 356], &[[4, 4]], &[(6..8, 8), (8..352, 12)]);
    bsp.with_version(25)
}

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
    for bsp in [bsp.clone(), in_version_25(bsp)] {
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
