//! Sprites, beams and particles.

use super::rig::*;
use crate::formats::make_vmf::{entity, solid, world};
use crate::support::assert_near;
use std::f32::consts::PI;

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
    let beam = [("origin", "50 -100 0"), ("LightningEnd", "end"), ("BoltWidth", "15"), ("texture", "red.spr")];
    let entities = [
        sprite("-350 50 0", "", "5"),
        sprite("-250 50 0", "hidden", "5"),
        sprite("-150 50 0", "shown", "9"),
        entity("logic_auto", &[("OnMapSpawn", "shown,ShowSprite,,0,-1")], ""),
        entity("env_laser", &laser, ""),
        entity("info_target", &[("targetname", "far"), ("origin", "-50 200 0")], ""),
        entity("env_beam", &beam, ""),
        entity("info_target", &[("targetname", "end"), ("origin", "50 200 0")], ""),
    ];
    let picture = rig.look_down(world(&ground()) + &entities.concat(), &[]);
    let glowing = [times(RED, 0.4)[0], 0, 200];
    picture.shows_tiles(&[glowing, BLUE, glowing, [0, 200, 200], [200, 0, 200]]);
    // The sprite is 60 across and the beam is 30, and ends at its target.
    for beside in [[-350.0, 90.0], [-25.0, 50.0], [-50.0, 220.0]] {
        picture.shows(beside, BLUE);
    }
}

/// Far enough down to hide no particle.
fn black_ground() -> String {
    world(&solid(2, [-900, -700, -216], [900, 700, -200], "black"))
}

#[test]
fn spotlights_glows_and_steam_need_no_texture() {
    // Each stands under the middle of a pixel.
    let spotlight = [("angles", "0 90 0"), ("spotlightwidth", "30"), ("spotlightlength", "200"), ("spawnflags", "1")];
    let steam = [("initialstate", "1"), ("speed", "100"), ("jetlength", "100"), ("rate", "2")];
    let effects: [(&str, &[(&str, &str)]); 5] = [
        ("point_spotlight", &spotlight),
        ("env_sprite", &[("model", "sprites/glow01.spr"), ("rendermode", "9")]),
        ("env_lightglow", &[("horizontalglowsize", "40"), ("verticalglowsize", "20")]),
        ("env_sprite", &[("model", "trees/missing.vmt")]),
        ("env_steam", &steam),
    ];
    let beside = |tile: usize, [x, y]: [f32; 2]| [middle(tile)[0] + 2.5 + x, 2.5 + y];
    let placed = effects.iter().enumerate().map(|(tile, (class, keys))| {
        let [x, y] = beside(tile, [0.0; 2]);
        entity(class, &[keys, &[("origin", &*format!("{x} {y} 0"))][..]].concat(), "")
    });
    let picture = Rig::new().look_down(black_ground() + &placed.collect::<String>(), &[]);
    // A glow is the cube of the share of its radius that is left.
    let glow = |off: f32, radius: f32| (1.0 - off / radius).powi(3);
    let expected = [
        // A spotlight's beam starts at a quarter, and fades with the square of what is left of its length.
        (0, [0.0, 100.0], 0.25 * 0.5 * 0.5),
        (0, [0.0, -5.0], 0.6 * glow(5.0, 15.0)),
        (1, [10.0, 0.0], glow(10.0, 32.0)),
        (1, [35.0, 0.0], 0.0),
        (2, [10.0, 0.0], glow(10.0, 40.0)),
        (2, [0.0, 10.0], glow(10.0, 20.0)),
        // Only a light can be stood in for.
        (3, [0.0; 2], 0.0),
        // Of the steam's two puffs, the older is half way, and has lost the square of that.
        (4, [50.0, 0.0], 0.35 * (1.0 - 0.5 * 0.5)),
    ];
    expected.into_iter().for_each(|(tile, off, light)| picture.shows(beside(tile, off), [byte(light); 3]));
}

/// The light of some particles of evenly spread ages, in square units of the floor, wherever chance has put them.
/// `each` gives the width, the height and the red of a particle of an age from 0 to 1.
fn swarm(count: u8, each: impl Fn(f32) -> [f32; 3]) -> f32 {
    let light = |age: f32| {
        let ([width, height, red], fade) = (each(age), (8.0 * age).min(1.0) * (1.0 - age * age));
        // A spot that fades with the square of what is left of its radius fills π / 24 of its square.
        (width * 400.0 / (400.0 - height)).powi(2) * PI / 24.0 * fade * red
    };
    (0..count).map(|number| light(f32::from(number) / f32::from(count))).sum()
}

#[test]
fn fire_dust_and_particle_systems_mark_their_places() {
    // They are dim, so that no pixel is full where they overlap.
    let dim = |class, origin, keys: &[(&str, &str)]| {
        entity(class, &[keys, &[("origin", origin), ("rendercolor", "100 100 100")]].concat(), "")
    };
    let dust = [("color", "100 100 100"), ("speedmax", "1"), ("sizemax", "40"), ("spawnrate", "8")];
    let entities = [
        dim("env_fire", "-300 100 0", &[("spawnflags", "4"), ("firesize", "40")]),
        dim("info_particle_system", "-100 100 0", &[("start_active", "1")]),
        entity("func_dustmotes", &dust, &solid(5, [260, 60, -5], [340, 140, 5], "tools/toolstrigger")),
        dim("info_particle_system", "0 -150 0", &[]),
    ];
    let picture = Rig::new().look_down(black_ground() + &entities.concat(), &[]);
    let swarms = [
        swarm(24, |age| [24.0 - 16.0 * age, 40.0 * age, 1.0 - 0.3 * age]),
        swarm(32, |age| [14.0, 32.0 * age, 1.0]),
        swarm(40, |_| [20.0, 0.0, 1.0]),
    ];
    for (left, expected) in [-400, -200, 200].into_iter().zip(swarms) {
        let [red, ..] = picture.mean(left..left + 200, 0..200);
        // Chance also moves each up or down, and a spot is only three or four pixels wide.
        assert_near(red * 200.0 * 200.0 / (expected * light(100)), 1.0, 0.06);
    }
    assert_eq!(picture.mean(-400..400, -300..0), [0.0; 3]);
}
