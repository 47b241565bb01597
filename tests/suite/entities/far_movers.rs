//! Movers that doze while the player is far away, and are none the worse for it.

use super::{at_start, entity, texts};
use crate::support::{Ride, assert_near, v};
use wishdir::collision::{EntityId, Pose, Vec3};
use wishdir::game::Placement;
use wishdir::{Rules, View};

const BLOCK: &str = "Box(from: (-50, -50, 0), to: (50, 50, 100))";
/// Just above the block, where it is in focus and cannot touch the player.
const NEAR: Vec3 = Vec3::new(0.0, 0.0, 150.0);
const FAR: Vec3 = Vec3::new(0.0, 9000.0, 0.0);

fn floating(items: &str, origin: Vec3) -> Ride {
    Ride::flying(items, "sv_gravity=0", origin, Vec3::ZERO)
}

fn put(ride: &mut Ride, origin: Vec3) {
    ride.simulation.place(Placement { origin, view: View::default() }, Vec3::ZERO);
}

/// The pose of the map's first entity of a class.
fn pose_of(ride: &Ride, class: &str) -> Pose {
    let index = ride.simulation.level().map().entities.iter().position(|entity| entity.class == class);
    ride.simulation.entity_pose(EntityId::new(index.unwrap())).unwrap()
}

/// How far the rotating brush has turned, from -180 to 180 degrees.
fn degrees_turned(ride: &Ride) -> f32 {
    let forward = pose_of(ride, "func_rotating").rotation * Vec3::X;
    forward.y.atan2(forward.x).to_degrees()
}

/// Turns by 0.9 degrees a tick.
fn fan(keys: &str) -> String {
    entity("func_rotating", &format!("targetname=fan|origin=0 0 0|spawnflags=1|maxspeed=60|{keys}"), "", BLOCK)
}

/// Slides 3,000 units along +X, by 1.5 a tick.
fn slider() -> String {
    let keys = "targetname=slider|origin=0 0 0|movedir=0 0 0|movedistance=3000|speed=100";
    entity("func_movelinear", keys, "OnFullyOpen:open,Display", BLOCK) + &texts("open")
}

/// Goes 301 units along +X and then 600 along +Y, by 3 a tick.
fn train() -> String {
    let keys = "targetname=train|origin=0 0 0|target=a|speed=200|startspeed=200";
    entity("func_tracktrain", keys, "", BLOCK)
        + &entity("path_track", "targetname=a|origin=0 0 0|target=b", "", "")
        + &entity("path_track", "targetname=b|origin=301 0 0|target=c", "OnPass:corner,Display", "")
        + &entity("path_track", "targetname=c|origin=301 600 0", "OnPass:end,Display", "")
        + &texts("corner end")
}

#[test]
fn a_far_mover_is_where_its_speed_and_the_time_put_it() {
    // 10,050 ticks of 0.9 degrees are 25 turns and 45 degrees.
    assert_near(degrees_turned(floating(&fan(""), FAR).wait(10_050)), 45.0, 0.01);

    let mut ride = floating(&(slider() + &at_start("slider,Open")), FAR);
    assert_near(pose_of(ride.wait(1000), "func_movelinear").shift.x, 1500.0, 0.01);
    assert_eq!(pose_of(ride.wait(1500), "func_movelinear").shift.x, 3000.0);
    // 2,000 ticks of travel, and one for the output to be delivered.
    assert_eq!(ride.texts(), [(2001, "open")]);
}

#[test]
fn a_far_train_passes_its_tracks_on_time() {
    let mut ride = floating(&train(), FAR);
    let origin = pose_of(ride.wait(150), "func_tracktrain").apply(Vec3::ZERO);
    assert!(origin.abs_diff_eq(v(301.0, 149.0, 0.0), 0.01), "{origin}");
    // It has gone 301 units in tick 101 and 901 in tick 301. Each output is delivered a tick later.
    assert_eq!(ride.wait(200).texts(), [(102, "corner"), (302, "end")]);
}

#[test]
fn a_mover_is_in_the_same_place_bit_for_bit_wherever_the_player_has_been() {
    let door = entity("func_door_rotating", "targetname=door|origin=0 0 0|distance=170|speed=37|wait=0.3", "", BLOCK);
    let carried_fan = slider() + &fan("parentname=slider") + &at_start("slider,Open|fan,Reverse,,1.3");
    let maps = [
        (fan(""), "func_rotating"),
        (carried_fan, "func_rotating"),
        (
            fan("") + &train().replace("\"targetname\": \"b\",", "\"targetname\": \"b\", \"parentname\": \"fan\","),
            "func_tracktrain",
        ),
        (train(), "func_tracktrain"),
        (door + &at_start("door,Open"), "func_door_rotating"),
    ];
    for (items, class) in maps {
        let [mut near, mut far, mut visitor] = [NEAR, FAR, FAR].map(|origin| floating(&items, origin));
        for tick in 0..700 {
            let above_it = pose_of(&near, class).apply(Vec3::ZERO) + NEAR;
            put(&mut near, above_it);
            put(&mut visitor, if tick % 50 < 43 { FAR } else { above_it });
            let expected = pose_of(near.wait(1), class);
            assert_eq!(pose_of(far.wait(1), class), expected, "{class} at tick {tick}");
            assert_eq!(pose_of(visitor.wait(1), class), expected, "{class} at tick {tick}");
        }
    }
}

#[test]
fn an_input_reaches_a_far_mover() {
    // It is delivered in tick 100, before that tick's step, so the fan has taken 99.
    let after = |input: &str| degrees_turned(floating(&(fan("") + &at_start(input)), FAR).wait(150));
    assert_near(after("fan,Stop,,1.5"), 99.0 * 0.9, 0.01);
    assert_near(after("fan,Reverse,,1.5"), (99.0 - 51.0) * 0.9, 0.01);

    let mut ride = floating(&(slider() + &at_start("slider,Open|slider,AddOutput,speed 200,1.5")), FAR);
    assert_near(pose_of(ride.wait(150), "func_movelinear").shift.x, 99.0 * 1.5 + 51.0 * 3.0, 0.01);
}

#[test]
fn a_far_train_stops_when_the_track_ahead_is_switched_off() {
    let mut ride = floating(&(train() + &at_start("b,Disable,,0.75")), FAR);
    // The input comes in tick 50.
    assert_near(pose_of(ride.wait(200), "func_tracktrain").apply(Vec3::ZERO).x, 49.0 * 3.0, 0.01);
}

#[test]
fn a_far_mover_keeps_its_speed_when_the_ticks_change_length() {
    let mut ride = floating(&fan(""), FAR);
    ride.wait(100);
    let mut shorter = Rules::default();
    shorter.set("sv_tick_interval", "0.01").unwrap();
    ride.simulation.change_rules(&Rules::default(), &shorter);
    assert_near(degrees_turned(ride.wait(100)), 100.0 * 0.9 + 100.0 * 0.6, 0.01);
}

#[test]
fn a_mover_that_was_far_pushes_a_player_who_comes_into_its_way() {
    let mut ride = floating(&(slider() + &at_start("slider,Open")), FAR);
    ride.wait(1000);
    // Its front is at 1,550, and meets the hull 20 ticks later.
    put(&mut ride, v(1596.0, 0.0, 10.0));
    assert_near(ride.wait(120).origin.x, 1596.0 + 100.0 * 1.5, 1.6);
}
