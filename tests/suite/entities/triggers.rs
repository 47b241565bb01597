//! Each class of trigger.

use super::{AHEAD, AWAY, HERE, at_start, entity, texts};
use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::collision::Vec3;
use wishdir::{Buttons, View};

/// Flies into a teleport's box at 1,000 u/s, and ends the tick of the teleport.
fn through_teleport(keys: &str, others: &str) -> Ride {
    let items = format!("{AWAY}{others}{}", entity("trigger_teleport", keys, "", AHEAD));
    Ride::flying(&items, "sv_gravity=0", v(0.0, 7.0, 10.0), v(1000.0, 0.0, 0.0)).wait(6).clone()
}

#[test]
fn a_teleport_keeps_the_velocity_unturned_and_takes_the_targets_angles() {
    let ride = through_teleport("target=AWAY", "");
    assert_eq!(
        (ride.origin, ride.velocity, ride.view),
        (v(0.0, 5000.0, 500.0), v(1000.0, 0.0, 0.0), View { pitch: 10.0, yaw: 90.0 })
    );
    assert_eq!(ride.ticks_of("teleport"), [6]);
    assert_eq!(through_teleport("target=away|spawnflags=33", "").view, View::default());
}

#[test]
fn a_landmark_keeps_the_players_offset_and_view() {
    let ride = through_teleport(
        "target=away|landmark=mark",
        r#"Entity(class: "info_landmark", name: "mark", at: (100, 0, 0)),"#,
    );
    assert_eq!((ride.origin, ride.view), (v(-10.0, 5007.0, 510.0), View::default()));
}

#[test]
fn a_teleport_does_nothing_without_a_target_or_the_clients_flag_or_while_disabled() {
    for keys in ["target=nowhere", "target=away|spawnflags=8", "target=away|StartDisabled=1"] {
        assert_eq!(through_teleport(keys, "").origin.x, 90.0, "{keys}");
    }
    assert_eq!(
        through_teleport("target=away|spawnflags=64|StartDisabled=1|targetname=t", &at_start("t,Enable")).origin.y,
        5000.0
    );
}

#[test]
fn a_trigger_is_its_real_shape_and_not_its_bounds() {
    let wedge = "Brush(points: [(0,0,0), (400,0,0), (0,400,0), (0,0,100), (400,0,100), (0,400,100)])";
    let items = format!("{FLOOR}{AWAY}{}", entity("trigger_teleport", "target=away", "", wedge));
    for (corner, fires) in [(215.0, true), (217.0, false)] {
        assert_eq!(Ride::flying(&items, "", v(corner, corner, 1.0), Vec3::ZERO).wait(1).origin.y == 5000.0, fires);
    }
}

#[test]
fn a_teleport_through_a_clip_brush_stops_the_player() {
    let stop = entity("trigger_teleport", "target=out", "", "Box(from: (-50, 4950, 450), to: (50, 5050, 600))");
    let others = format!(
        r#"{stop}Box(from: (-50, 4950, 450), to: (50, 5050, 600), made_of: Clip), Entity(class: "info_target", name: "out", at: (0, 9000, 0)),"#
    );
    let mut ride = through_teleport("target=away", &others);
    assert_eq!((ride.wait(2).origin, ride.velocity), (v(0.0, 9000.0, 0.0), Vec3::ZERO));
}

#[test]
fn pushes_carry_the_player_add_up_and_become_their_own_speed_on_leaving() {
    let push = |keys| entity("trigger_push", keys, "", "Box(from: (-50, -50, 0), to: (50, 500, 100))");
    let mut ride = Ride::flying(
        &(push("speed=900|pushdir=0 90 0") + &push("speed=0|pushdir=0 90 0")),
        "sv_gravity=0",
        v(0.0, 0.0, 10.0),
        Vec3::ZERO,
    );
    assert_near(ride.wait(11).origin.y, 10.0 * 1000.0 * 0.015, 1e-3);
    assert_eq!(ride.velocity, Vec3::ZERO);
    assert_near(ride.wait(50).velocity.y, 1000.0 * 1.0075, 1e-3);
}

#[test]
fn an_upward_push_lifts_the_player_off_the_ground_and_accelerates_them() {
    let mut ride = Ride::standing(&entity("trigger_push", "speed=20000|pushdir=-90 0 0", "", HERE), "");
    assert_eq!((ride.wait(1).origin.z, ride.on_ground()), (1.031_25, false));
    // Within 2 of the floor the ground is found again, so it takes a second lift to leave it.
    assert_eq!(ride.wait(1).origin.z, 2.031_25);
    assert_near(ride.wait(1).velocity.z, 20_000.0 * 0.015 - 12.0, 1e-2);
}

#[test]
fn a_once_only_push_adds_its_speed_once() {
    let items = entity("trigger_push", "speed=300|spawnflags=129", "", "Box(from: (-50, -50, 0), to: (5000, 50, 100))");
    assert_eq!(Ride::flying(&items, "sv_gravity=0", v(0.0, 0.0, 10.0), v(100.0, 0.0, 0.0)).wait(20).velocity.x, 400.0);
}

#[test]
fn ducking_again_and_again_in_a_booster_gives_one_boost() {
    let thin = "Box(from: (-100, -50, 0), to: (3000, 50, 4))";
    let boosters = [
        entity("trigger_push", "speed=400", "", thin),
        entity("trigger_multiple", "", "OnEndTouch:!activator,AddOutput,basevelocity 400 0 0,0,-1", thin),
        entity("trigger_multiple", "", "OnStartTouch:!activator,AddOutput,basevelocity 400 0 0,0,-1", thin),
    ];
    for booster in boosters {
        let mut ride = Ride::flying(&booster, "sv_gravity=0", v(0.0, 0.0, 1.0), Vec3::ZERO);
        for _ in 0..10 {
            ride.wait(3).hold(3, Buttons::DUCK);
        }
        assert_near(ride.velocity.x, 400.0 * 1.0075, 1e-3);
    }
}

#[test]
fn a_gravity_trigger_ignores_its_flags_and_its_scale_stays_after_leaving() {
    let items = entity("trigger_gravity", "gravity=0.25|spawnflags=0", "", HERE);
    // One tick of full gravity, then 199 of a quarter.
    assert_near(
        Ride::flying(&items, "", v(0.0, 0.0, 10.0), Vec3::ZERO).wait(200).velocity.z,
        -12.0 - 199.0 * 3.0,
        1e-2,
    );
}

#[test]
fn a_multiple_fires_again_after_its_wait_and_a_once_never_does() {
    let ticks = |class, keys| {
        let items = texts("hit") + &entity(class, keys, "OnTrigger:hit,Display", HERE);
        Ride::standing(&items, "sv_tick_interval=0.01").wait(65).ticks_of("text")
    };
    assert_eq!(ticks("trigger_multiple", "wait=0.3"), [1, 31, 61]);
    assert_eq!(ticks("trigger_multiple", "wait=0"), [1, 21, 41, 61]);
    assert_eq!((ticks("trigger_multiple", "wait=-1"), ticks("trigger_once", "")), (vec![1], vec![1]));
}

#[test]
fn a_trigger_fires_on_entering_and_on_leaving() {
    let outputs =
        "OnStartTouch:in,Display|OnStartTouchAll:all,Display|OnEndTouch:out,Display|OnEndTouchAll:none,Display";
    let items = texts("in all out none") + &entity("trigger_multiple", "", outputs, AHEAD);
    // At 15 a tick, the hull's front passes x = 100 on tick 6 and its back passes x = 200 on tick 15.
    let mut ride = Ride::flying(&items, "sv_gravity=0", v(0.0, 0.0, 10.0), v(1000.0, 0.0, 0.0));
    assert_eq!(ride.wait(30).texts(), [(6, "in"), (6, "all"), (15, "out"), (15, "none")]);
}

#[test]
fn hurt_takes_half_its_damage_every_half_second_and_death_respawns() {
    let spawn = "Spawn(at: (0, 900, 0)),";
    let deaths = |more: &str| {
        Ride::standing(
            &format!("{spawn}{}{more}", entity("trigger_hurt", "damage=50", "", HERE)),
            "sv_tick_interval=0.01",
        )
        .wait(400)
        .clone()
    };
    // Four hurts of 25, on ticks 1, 51, 101 and 151.
    assert_eq!((deaths("").ticks_of("death"), deaths("").origin.y), (vec![151], 900.0));
    assert!(deaths(&entity("trigger_hurt", "damage=-50", "", HERE)).ticks_of("death").is_empty());
}

#[test]
fn a_catapult_sets_the_velocity_or_throws_the_player_at_its_target() {
    let mut thrown =
        Ride::standing(&entity("trigger_catapult", "playerSpeed=1000|launchDirection=-30 90 0", "", HERE), "");
    assert!(thrown.wait(1).velocity.abs_diff_eq(v(0.0, 866.025, 500.0), 0.01));

    let target = r#"Entity(class: "info_target", name: "pad", at: (1200, 0, 900.03125)),"#;
    let mut aimed =
        Ride::standing(&(entity("trigger_catapult", "playerSpeed=1000|launchTarget=pad", "", HERE) + target), "");
    // 1,500 units at 1,000 u/s is 100 ticks.
    assert!(aimed.wait(101).origin.abs_diff_eq(v(1200.0, 0.0, 900.03), 0.1));
}

#[test]
fn momentum_mods_teleports_can_stop_the_player_and_return_them_to_the_stage() {
    let fly = |trigger: String| {
        Ride::flying(
            &format!("{AWAY}Spawn(at: (0, -900, 50)),{trigger}"),
            "sv_gravity=0",
            v(0.0, 0.0, 10.0),
            v(1000.0, 0.0, 0.0),
        )
        .wait(9)
        .origin
    };
    assert_eq!(fly(entity("trigger_momentum_teleport", "target=away|stop=1", "", AHEAD)), v(0.0, 5000.0, 500.0));
    assert_eq!(fly(entity("trigger_momentum_teleport_checkpoint", "", "", AHEAD)), v(0.0, -900.0, 50.0));
}

#[test]
fn an_updraft_holds_up_a_player_however_they_duck() {
    let updraft =
        entity("trigger_push", "speed=1000|pushdir=-90 0 0", "", "Box(from: (-50, -50, -2000), to: (50, 50, 0))");
    for (standing, ducked) in [(1, 0), (0, 1), (3, 3), (20, 7)] {
        let mut ride = Ride::flying(&updraft, "", v(0.0, 0.0, -4.0), Vec3::ZERO);
        for _ in 0..600 / (standing + ducked) {
            assert!(ride.wait(standing).hold(ducked, Buttons::DUCK).origin.z > -500.0);
        }
    }
}
