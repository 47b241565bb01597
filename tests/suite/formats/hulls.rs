//! Brush entities: their physics hulls, and their angles.

use super::make_assets::prism;
use super::make_bsp::{Bsp, PHYSICS_HULLS, SOLID};
use super::make_vmf::{STONE, entity, solid, world};
use super::{Opened, Solids, assert_mentions, open, open_bytes};
use crate::support::{Ride, Sandbox, assert_near, corpus, v};
use std::collections::BTreeMap;
use wishdir::collision::{Bounds, Contents, Vec3};

const GAP: f32 = 1.0 / 32.0;

/// Of each part that stops the player.
fn solid_bounds(map: &Opened) -> Vec<Bounds> {
    let solids = map.parts.iter().filter(|part| part.contents.intersects(Contents::SOLID));
    solids.map(|part| part.shape.bounds()).collect()
}

fn ride_on(text: &str, origin: Vec3, velocity: Vec3) -> Ride {
    Ride::on(wishdir::load_level(Sandbox::new().write("map.vmf", text)).unwrap(), "", origin, velocity)
}

#[test]
fn a_solid_brush_entity_is_half_a_unit_smaller_than_it_looks() {
    let top = |class, keys: &[_], material| {
        solid_bounds(&open_bytes(world("") + &entity(class, keys, &solid(2, [0; 3], [64; 3], material))))[0].max.z
    };
    for class in ["func_brush", "func_door", "func_movelinear", "func_rotating", "func_tracktrain", "func_physbox"] {
        assert_eq!([top(class, &[], STONE), top(class, &[], "tools/toolsnodraw")], [63.5; 2], "{class}");
    }
    for class in ["func_detail", "func_wall", "func_button", "func_breakable", "trigger_push"] {
        assert_eq!(top(class, &[], STONE), 64.0, "{class}");
    }
    assert_eq!(top("func_brush", &[("solidbsp", "1")], STONE), 64.0);
    assert_eq!(top("func_brush", &[], "tools/toolsplayerclip"), 64.0);
}

#[test]
fn a_thin_brush_keeps_its_thickness_and_no_crack_opens_between_two_brushes() {
    let brushes = solid(2, [0; 3], [64, 64, 1], STONE) + &solid(3, [64, 0, 0], [128, 64, 1], STONE);
    assert_eq!(
        solid_bounds(&open_bytes(world("") + &entity("func_brush", &[], &brushes))),
        [
            Bounds::between(v(0.5, 0.5, 0.0), v(64.0, 63.5, 1.0)),
            Bounds::between(v(64.0, 0.5, 0.0), v(127.5, 63.5, 1.0))
        ]
    );
}

#[test]
fn a_door_still_travels_by_the_size_that_it_looks() {
    let keys = [("movedir", "-90 0 0"), ("spawnflags", "1024"), ("wait", "-1")];
    let door = world("") + &entity("func_door", &keys, &solid(2, [-64, -64, -64], [64, 64, 0], STONE));
    assert_near(ride_on(&door, v(0.0, 0.0, GAP - 0.5), Vec3::ZERO).wait(100).origin.z, 63.5 + GAP, 0.01);
}

#[test]
fn a_hull_is_ground_from_a_little_higher_than_a_brush_is() {
    let stands = |class, top: f32, height: f32| {
        let map = world("") + &entity(class, &[], &solid(2, [-64, -64, -64], [64, 64, 0], STONE));
        // The first tick falls by 0.09.
        ride_on(&map, v(0.0, 0.0, top + height + 0.09), Vec3::ZERO).wait(1).on_ground()
    };
    assert_eq!([stands("func_wall", 0.0, 1.99), stands("func_wall", 0.0, 2.01)], [true, false]);
    assert_eq!([stands("func_brush", -0.5, 2.01), stands("func_brush", -0.5, 2.04)], [true, false]);
}

/// A cube of 64 at x = 1000, whose hull is a wedge that rises along y.
fn compiled(keys: &[(&str, &str)]) -> Bsp {
    let wedge =
        prism([0.0, 64.0].map(|x| [[x, 0.0, 0.0], [x, 64.0, 0.0], [x, 64.0, 64.0]]).concat().try_into().unwrap());
    let keys = [&[("classname", "func_brush"), ("model", "*1"), ("origin", "1000 0 0")], keys].concat();
    let world = Bsp::new().brush([-64.0; 3], [0.0; 3], SOLID).model();
    world.brush([0.0; 3], [64.0; 3], SOLID).model().hull(wedge).entity(&keys)
}

#[test]
fn a_compiled_map_has_its_own_hulls() {
    let floor = |bytes: Vec<u8>| Solids::of(&open_bytes(bytes)).floor_at(1032.0, 8.0);
    assert_eq!([floor(compiled(&[]).bytes()), floor(compiled(&[]).lzma_bytes())], [Some(24.0); 2]);
    assert_eq!(floor(compiled(&[("solidbsp", "1")]).bytes()), Some(64.0));
}

#[test]
fn a_damaged_hull_is_reported_and_made_again_from_its_brushes() {
    let mut cut_off = compiled(&[]);
    cut_off.lumps.get_mut(&PHYSICS_HULLS).unwrap().truncate(60);
    let mut garbled = compiled(&[("targetname", "ramp")]);
    garbled.lumps.get_mut(&PHYSICS_HULLS).unwrap()[16..20].fill(0x7f);
    for (bsp, place) in [(cut_off, "lump 29"), (garbled, "func_brush `ramp`")] {
        let map = open_bytes(bsp.bytes());
        assert_mentions(&map.warnings[0], &["physics hull", place, "damaged"]);
        assert_eq!(solid_bounds(&map)[1].max.z, 63.5);
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_hulls_of_real_maps_are_those_that_their_compiler_made() {
    // Its func_brush *104 is drawn up to z = -1454.
    let level = wishdir::load_level(corpus("mirror/main.fastdl.me/maps/surf_japan_reloaded.bsp.bz2")).unwrap();
    let mut ride = Ride::on(level, "", v(2584.0, 736.0, -1440.0), v(0.0, 0.0, -1100.0));
    assert_near(ride.wait(20).origin.z, -1454.5 + GAP, 0.002);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn hulls_made_from_brushes_are_mostly_those_that_the_compiler_made() {
    let hull = |bytes: &[u8]| {
        let map = open_bytes(bytes);
        let pieces = map.parts.iter().filter(|part| part.is_physics_hull);
        pieces.map(|part| (part.id, part.shape.bounds())).collect::<BTreeMap<_, _>>()
    };
    let (mut pieces, mut same) = (0, 0);
    for file in [
        "maps/momtut",
        "maps/bhop_jump_extended",
        "modern/bhop_eazy",
        "modern/surf_kitsune_mom",
        "modern/mge_bball_v2",
        "modern/vdb_never_b2",
    ] {
        let mut bytes = std::fs::read(corpus(&format!("{file}.bsp"))).unwrap();
        let real = hull(&bytes);
        // Takes the lump out of the table of contents.
        bytes[8 + 16 * PHYSICS_HULLS..][..16].fill(0);
        let ours = hull(&bytes);
        for (brush, real) in &real {
            pieces += 1;
            same +=
                usize::from(real.min.abs_diff_eq(ours[brush].min, 0.05) && real.max.abs_diff_eq(ours[brush].max, 0.05));
        }
    }
    println!("{same} of {pieces} pieces have the compiler's bounds");
    // Where brushes overlap, what the compiler takes for hidden depends on how it happened to split them.
    assert!(pieces > 500 && same * 4 >= pieces * 3);
}

#[test]
fn angles_turn_a_brush_entity_about_its_origin_in_a_source_map_as_in_a_compiled_one() {
    let keys = [("origin", "200 100 0"), ("angles", "0 90 0")];
    let source = world("") + &entity("func_wall", &keys, &solid(2, [200, 100, 0], [264, 116, 40], STONE));
    let turned = Bounds::between(v(184.0, 100.0, 0.0), v(200.0, 164.0, 40.0));
    assert_eq!(solid_bounds(&open_bytes(&source)), [turned]);
    assert!(solid_bounds(&open_bytes(super::make_bsp::sample().bytes())).contains(&turned));

    // An instance that is turned upside down about X takes the turned wall with it.
    let sandbox = Sandbox::new();
    sandbox.write("wall.vmf", source);
    let instance = entity("func_instance", &[("file", "wall.vmf"), ("angles", "0 0 180")], "");
    let placed = solid_bounds(&open(sandbox.write("map.vmf", world("") + &instance)))[0];
    assert!(
        placed.min.abs_diff_eq(v(184.0, -164.0, -40.0), 0.01) && placed.max.abs_diff_eq(v(200.0, -100.0, 0.0), 0.01)
    );
}

#[test]
fn a_turned_trigger_acts_where_it_has_been_turned_to() {
    let keys = [("spawnflags", "1"), ("target", "away"), ("origin", "0 0 0"), ("angles", "0 90 0")];
    let trigger = entity("trigger_teleport", &keys, &solid(2, [100, -50, 0], [200, 50, 100], "tools/toolstrigger"));
    let map = world("") + &trigger + &entity("info_target", &[("targetname", "away"), ("origin", "0 0 900")], "");
    let teleports = |origin| ride_on(&map, origin, Vec3::ZERO).wait(1).ticks_of("teleport").len();
    assert_eq!([v(0.0, 150.0, 20.0), v(150.0, 0.0, 20.0)].map(teleports), [1, 0]);
}
