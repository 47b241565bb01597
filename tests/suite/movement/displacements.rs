//! Getting out of a displacement, which is solid from one side only.

use crate::formats::make_vmf::{STONE, slope, solid, solid_with, world};
use crate::support::{Ride, Sandbox, assert_near, v};
use wishdir::collision::Vec3;

/// Level terrain at z = 1000, and a floor whose top is at `floor`.
fn under_terrain(floor: i32, origin: Vec3, rise: f32) -> Ride {
    let terrain = solid_with(2, [-256, -256, 984], [256, 256, 1000], STONE, &slope([-256, -256, 1000], 0));
    let floor = solid(3, [-256, -256, floor - 16], [256, 256, floor], STONE);
    let level = wishdir::load_level(Sandbox::new().write("map.vmf", world(&(terrain + &floor)))).unwrap();
    Ride::on(level, "", origin, v(0.0, 0.0, rise))
}

#[test]
fn a_player_who_rises_part_way_through_terrain_comes_out_on_the_nearer_side() {
    // From 930, a rise of 300 peaks 56 higher, with the feet 14 under the surface. One of 200 peaks with the head 17 over it.
    let mut over = under_terrain(0, v(0.0, 0.0, 930.0), 300.0);
    assert!(over.wait(200).on_ground() && (1000.0..=1002.0).contains(&over.origin.z));
    let mut under = under_terrain(0, v(0.0, 0.0, 930.0), 200.0);
    assert!(under.wait(200).on_ground() && under.origin.z <= 2.0);
}

#[test]
fn nobody_is_put_into_a_brush_or_under_the_terrain_that_the_map_placed_them_in() {
    // With the floor 50 under the terrain there is no room to stand there, though that side is nearer.
    assert_near(under_terrain(950, v(0.0, 0.0, 951.0), 100.0).wait(100).origin.z, 1001.0, 1.0);
    assert_near(under_terrain(0, v(0.0, 0.0, 945.0), 0.0).wait(100).origin.z, 1001.0, 1.0);
}
