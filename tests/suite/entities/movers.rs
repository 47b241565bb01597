//! Brushes that move on the tick clock, and carry and push the player.

use super::{AHEAD, AWAY, at_start, entity, texts};
use crate::support::{Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::{EntityId, Vec3};

/// A platform whose top is z = 0.
const PLATFORM: &str = "Box(from: (-200, -200, -64), to: (200, 200, 0))";

fn riding(items: &str, x: f32) -> Ride {
    Ride::flying(items, "", v(x, 0.0, 1.0 / 32.0), Vec3::ZERO)
}

#[test]
fn a_door_lifts_the_player_by_its_size_less_its_lip_waits_and_comes_back() {
    let door = entity(
        "func_door",
        "targetname=lift|movedir=-90 0 0|speed=100|lip=4|wait=1.5",
        "OnFullyOpen:up,Display|OnFullyClosed:down,Display",
        PLATFORM,
    );
    let mut ride = riding(&(door + &texts("up down") + &at_start("lift,Open")), 0.0);
    assert_near(ride.wait(20).origin.z, 30.031, 0.01);
    assert_near(ride.wait(60).origin.z, 60.031, 0.01);
    assert_near(ride.wait(120).origin.z, 0.031, 0.01);
    // 40 ticks each way, 100 of waiting, and a tick for each output to be delivered.
    assert_eq!(ride.texts(), [(41, "up"), (181, "down")]);
    assert!(ride.on_ground() && ride.ticks_of("land").is_empty());
}

#[test]
fn a_locked_door_stays_shut_and_toggle_turns_it_back() {
    let height = |inputs| {
        riding(&(entity("func_door", "targetname=d|movedir=-90 0 0|wait=-1", "", PLATFORM) + &at_start(inputs)), 0.0)
            .wait(100)
            .origin
            .z
            .round()
    };
    assert_eq!(
        ["d,Lock|d,Open", "d,Lock|d,Unlock|d,Open", "d,Toggle", "d,Toggle|d,Toggle,,0.3", "d,Open|d,Close,,0.3"]
            .map(height),
        [0.0, 64.0, 64.0, 0.0, 0.0]
    );
}

#[test]
fn a_touch_door_sinks_under_the_player() {
    let block = entity("func_door", "spawnflags=1024|movedir=90 0 0|speed=25|wait=-1", "", PLATFORM);
    assert_near(riding(&block, 0.0).wait(100).origin.z, 0.031 - 100.0 * 25.0 * 0.015, 0.01);
}

#[test]
fn a_moving_wall_pushes_the_player_and_a_door_that_would_crush_them_turns_back() {
    let pusher = entity("func_movelinear", "targetname=w|movedir=0 180 0|movedistance=300|speed=200", "", AHEAD)
        + &at_start("w,Open");
    assert_near(Ride::standing(&pusher, "").wait(150).origin.x, -216.0, 3.1);

    let crusher = entity(
        "func_door",
        "targetname=d|movedir=90 0 0|wait=5",
        "OnFullyClosed:back,Display",
        "Box(from: (-50, -50, 100), to: (50, 50, 200))",
    );
    let mut ride = Ride::standing(&(crusher + &texts("back") + &at_start("d,Open")), "");
    assert_eq!((ride.wait(100).origin.z, ride.texts().len()), (1.0 / 32.0, 1));
}

#[test]
fn jumping_off_a_moving_platform_keeps_its_speed() {
    let platform =
        entity("func_movelinear", "targetname=p|movedistance=5000|speed=300", "", PLATFORM) + &at_start("p,Open");
    let mut ride = riding(&platform, 0.0);
    assert_near(ride.wait(100).origin.x, 450.0, 0.01);
    assert_near(ride.hold(1, Buttons::JUMP).wait(1).velocity.x, 300.0 * 1.0075, 0.05);
}

#[test]
fn a_turntable_and_a_rotating_door_carry_the_player_round() {
    // 60°/s for 100 ticks is a quarter turn to the left.
    let table = entity("func_rotating", "spawnflags=1|maxspeed=60", "", PLATFORM);
    assert!(riding(&table, 100.0).wait(100).origin.abs_diff_eq(v(0.0, 100.0, 0.031), 0.05));
    let door = entity("func_door_rotating", "targetname=d|distance=90|speed=200|wait=-1|spawnflags=2", "", PLATFORM)
        + &at_start("d,Open");
    assert!(riding(&door, 100.0).wait(100).origin.abs_diff_eq(v(0.0, -100.0, 0.031), 0.05));
}

#[test]
fn a_train_carries_the_player_along_its_track_and_stops_at_the_end() {
    let track = |name: &str, at: &str, next: &str| {
        entity(
            "path_track",
            &format!("targetname={name}|origin={at}|target={next}"),
            &format!("OnPass:{name}_text,Display"),
            "",
        )
    };
    let train = entity("func_tracktrain", "origin=0 0 0|target=a|speed=200|startspeed=200|spawnflags=16", "", PLATFORM);
    let mut ride = riding(
        &[train, texts("b_text"), track("a", "0 0 0", "b"), track("b", "301 0 0", "c"), track("c", "301 600 0", "")]
            .concat(),
        0.0,
    );
    assert!(ride.wait(150).origin.abs_diff_eq(v(301.0, 149.0, 0.031), 0.05));
    assert!(ride.wait(300).origin.abs_diff_eq(v(301.0, 600.0, 0.031), 0.05));
    assert_eq!(ride.ticks_of("text"), [102]);
}

#[test]
fn a_trigger_moves_with_its_parent() {
    let parent =
        entity("func_movelinear", "targetname=p|movedir=0 180 0|movedistance=300|speed=200|spawnflags=8", "", AHEAD);
    let items =
        [AWAY.into(), parent, entity("trigger_teleport", "parentname=p|target=away", "", AHEAD), at_start("p,Open")]
            .concat();
    // At 3 a tick it covers the 84 to the hull in 28 ticks, and is touched on the next.
    assert_eq!(Ride::standing(&items, "").wait(60).ticks_of("teleport"), [29]);
}

#[test]
fn a_button_is_pressed_by_use_or_touch_as_its_flags_say_unless_locked() {
    let presses = |flags: u32, buttons| {
        let items = texts("a")
            + &entity("func_button", &format!("spawnflags={}|wait=-1", flags | 1), "OnPressed:a,Display", AHEAD);
        Ride::standing(&items, "").hold(60, Buttons::FORWARD).hold(5, buttons).texts().len()
    };
    assert_eq!(
        [
            presses(1024, Buttons::NONE),
            presses(1024, Buttons::USE),
            presses(256, Buttons::NONE),
            presses(1024 | 2048, Buttons::USE)
        ],
        [0, 1, 1, 0]
    );
}

#[test]
fn a_toggle_that_the_player_set_off_closes_an_open_door() {
    let door = entity("func_door", "targetname=d|movedir=-90 0 0|wait=-1", "", PLATFORM);
    let switch = entity("trigger_once", "", "OnTrigger:d,Toggle|OnTrigger:d,Toggle,,1", super::HERE);
    let mut ride = riding(&(door + &switch), 0.0);
    assert_eq!([ride.wait(60).origin.z, ride.wait(60).origin.z].map(f32::round), [64.0, 0.0]);
}

#[test]
fn a_parked_platform_lends_no_speed_even_if_it_has_a_parent() {
    let platform = entity("func_movelinear", "targetname=p|parentname=post|movedistance=30|speed=300", "", PLATFORM);
    let mut ride = riding(&(platform + &entity("info_target", "targetname=post", "", "") + &at_start("p,Open")), 0.0);
    assert_eq!(ride.wait(30).hold(1, Buttons::JUMP).wait(2).speed(), 0.0);
}

/// How far round the origin a rider who began on +X has been carried, in degrees.
fn degrees_carried(ride: &Ride) -> f32 {
    ride.origin.y.atan2(ride.origin.x).to_degrees()
}

#[test]
fn a_hinged_motor_turns_a_physbox_about_its_axis() {
    let turntable = |keys: &str, inputs: &str| {
        let motor = entity("phys_motor", &format!("targetname=m|attach1=box|origin=0 0 -50|{keys}"), "", "");
        riding(&(motor + &entity("func_physbox", "targetname=box", "", PLATFORM) + &at_start(inputs)), 100.0)
    };
    let mut up = turntable("axis=0 0 9|speed=60|spawnflags=5", "");
    assert!(up.wait(100).origin.abs_diff_eq(v(0.0, 100.0, 0.031), 0.05));
    assert!(up.simulation.level().support().unsupported.is_empty());
    assert_near(degrees_carried(turntable("axis=0 0 -99|speed=60|spawnflags=5", "").wait(100)), -90.0, 0.05);
    assert_near(degrees_carried(turntable("axis=0 0 9|speed=60|spawnflags=4", "").wait(100)), 0.0, 0.05);
    let slowed = "m,TurnOn|m,SetSpeed,-20";
    assert_near(degrees_carried(turntable("axis=0 0 9|speed=60|spawnflags=4", slowed).wait(100)), -30.0, 0.05);
    // Over a spin-up of 100 ticks it gains 0.6 a tick: 0.015 × 0.6 × (1 + 2 + … + 100).
    assert_near(degrees_carried(turntable("axis=0 0 9|speed=60|spinup=1.5|spawnflags=5", "").wait(100)), 45.45, 0.05);
}

#[test]
fn a_fan_with_friction_takes_time_to_reach_its_speed() {
    // At a friction of 50 it needs a second, and so gains 0.9 a tick: 0.015 × 0.9 × (1 + 2 + … + 60).
    let fan = entity("func_rotating", "spawnflags=17|maxspeed=60|fanfriction=50", "", PLATFORM);
    assert_near(degrees_carried(riding(&fan, 100.0).wait(60)), 24.705, 0.05);
}

/// Where a point of the map's first entity of a class has gone.
fn moved_point(ride: &Ride, class: &str, point: Vec3) -> Vec3 {
    let index = ride.simulation.level().map().entities.iter().position(|entity| entity.class == class);
    ride.simulation.entity_pose(EntityId::new(index.unwrap())).unwrap().apply(point)
}

#[test]
fn a_door_that_swings_both_ways_opens_away_from_the_player() {
    let leaf = "Box(from: (60, -50, 0), to: (62, 50, 100))";
    let tip_after = |class: &str, keys: &str, hinge_y: f32| {
        let door = entity(class, &format!("origin=61 {hinge_y} 0|distance=90|wait=-1|returndelay=-1|{keys}"), "", leaf);
        let mut ride = Ride::standing(&door, "");
        moved_point(ride.hold(100, Buttons::USE), class, v(61.0, -hinge_y, 0.0)).x.round()
    };
    for hinge_y in [-50.0, 50.0] {
        assert_eq!(tip_after("func_door_rotating", "spawnflags=256", hinge_y), 161.0);
        assert_eq!(tip_after("prop_door_rotating", "", hinge_y), 161.0);
    }
    // One way, it turns to the left, which from this hinge is towards the player.
    assert_eq!(tip_after("func_door_rotating", "spawnflags=272", -50.0), -39.0);
    assert_eq!(tip_after("prop_door_rotating", "opendir=2", -50.0), -39.0);
}

/// A train far from the player, on a track from `a` at the origin to `b`.
fn train_ride(train_keys: &str, a_keys: &str, b_keys: &str) -> Ride {
    let items = entity("func_tracktrain", &format!("origin=0 0 0|target=a|speed=100|{train_keys}"), "", PLATFORM)
        + &entity("path_track", &format!("targetname=a|origin=0 0 0|target=b|{a_keys}"), "", "")
        + &entity("path_track", &format!("targetname=b|{b_keys}"), "", "");
    Ride::flying(&items, "sv_gravity=0", v(0.0, 5000.0, 0.0), Vec3::ZERO)
}

#[test]
fn a_train_tilts_with_its_track_unless_told_not_to() {
    let nose = |keys| {
        let mut ride = train_ride(keys, "", "origin=0 400 300");
        (moved_point(ride.wait(400), "func_tracktrain", v(100.0, 0.0, 0.0)) - v(0.0, 400.0, 300.0)).round()
    };
    assert_eq!(
        ["", "spawnflags=1", "orientationtype=0"].map(nose),
        [v(0.0, 80.0, 60.0), v(0.0, 100.0, 0.0), v(100.0, 0.0, 0.0)]
    );
}

#[test]
fn a_train_can_blend_its_speed_between_tracks_and_stops_before_a_disabled_one() {
    let x_after = |train_keys, b_keys| {
        moved_point(train_ride(train_keys, "speed=100", b_keys).wait(100), "func_tracktrain", Vec3::ZERO).x
    };
    assert_near(x_after("", "origin=1000 0 0|speed=1100"), 150.0, 0.01);
    // Its speed is 100 + x, so 100 + x grows by 1.5% a tick.
    assert_near(x_after("velocitytype=1", "origin=1000 0 0|speed=1100"), 100.0 * 1.015_f64.powi(100) - 100.0, 0.05);
    assert_eq!(x_after("", "origin=1000 0 0|spawnflags=1"), 0.0);
}

#[test]
fn a_push_turns_with_its_parent() {
    let door = entity(
        "func_door_rotating",
        "targetname=d|origin=0 0 0|distance=90|speed=9000|wait=-1|spawnflags=8",
        "",
        AHEAD,
    );
    let push = entity("trigger_push", "parentname=d|speed=100", "", super::HERE);
    let mut ride = Ride::standing(&(door + &push + &at_start("d,Open")), "");
    assert!(ride.wait(3).base_velocity.abs_diff_eq(v(0.0, 100.0, 0.0), 1e-3));
}
