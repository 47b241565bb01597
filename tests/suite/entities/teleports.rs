//! Landmarks in both games, and portals.

use super::{AHEAD, AWAY, HERE, at_start, entity};
use crate::support::{FAR_BOX, FLOOR, Ride, assert_near, corpus, level_of, v};
use wishdir::Buttons;

/// Flies into `items` along +X at 1,000 u/s, and stops on the tick of the teleport.
fn teleported(items: &str, cvars: &str) -> Ride {
    let mut ride = Ride::flying(items, &format!("sv_gravity=0 {cvars}"), v(0.0, 10.0, 20.0), v(1000.0, 0.0, 0.0));
    ride.hold_until(Buttons::NONE, |ride| !ride.ticks_of("teleport").is_empty());
    ride
}

#[test]
fn a_trigger_can_be_its_own_landmark() {
    let ride =
        teleported(&(entity("trigger_teleport", "target=away|landmark=!self|origin=100 0 0", "", AHEAD) + AWAY), "");
    // The sixth tick ends at x = 90.
    assert_eq!((ride.origin, ride.view.yaw), (v(-10.0, 5010.0, 520.0), 0.0));
}

#[test]
fn in_csgo_the_view_takes_the_targets_angles_only_if_asked() {
    let view = |keys| teleported(&(entity("trigger_teleport", keys, "", AHEAD) + AWAY), "sv_csgo_teleports=1").view;
    assert_eq!([view("target=away").yaw, view("target=away|UseLandmarkAngles=1").yaw], [0.0, 90.0]);
}

#[test]
fn in_csgo_a_landmark_turns_the_offset() {
    let items = entity("trigger_teleport", "target=to|landmark=from", "", AHEAD)
        + &entity("info_target", "targetname=from|origin=100 0 0", "", "")
        + &entity("info_target", "targetname=to|origin=0 5000 0|angles=0 90 0", "", "");
    assert_eq!(teleported(&items, "sv_csgo_teleports=1").origin, v(-10.0, 4990.0, 20.0));
}

/// One at x = 100 that faces the player, and its partner at y = 5,000, facing +Y.
fn portals(keys: &str) -> String {
    let door = |keys: &str| entity("linked_portal_door", &format!("width=64|height=64|startactive=1|{keys}"), "", "");
    door(&format!("targetname=in|partnername=out|origin=100 0 64|angles=0 180 0|{keys}"))
        + &door("targetname=out|partnername=in|origin=0 5000 64|angles=0 90 0")
        + FAR_BOX
}

#[test]
fn a_portal_turns_the_offset_the_velocity_and_the_view() {
    let ride = teleported(&portals(""), "");
    // The seventh tick ends 5 past the plane.
    assert_eq!((ride.origin, ride.velocity), (v(-10.0, 5005.0, 20.0), v(0.0, 1000.0, 0.0)));
    assert_near(ride.view.yaw, 90.0, 1e-3);
}

#[test]
fn a_portal_sunk_in_a_wall_is_entered_at_full_speed_and_left_clear_of_the_other_wall() {
    let walls =
        "Box(from: (92, -500, -500), to: (200, 500, 500)), Box(from: (-500, 4900, -500), to: (500, 5008, 500)),";
    let mut ride = teleported(&(portals("") + walls), "");
    assert_eq!((ride.origin.y, ride.wait(1).velocity), (5025.0, v(0.0, 1000.0, 0.0)));
    assert_eq!(ride.wait(20).ticks_of("teleport").len(), 1);
}

#[test]
fn a_portal_takes_nobody_who_is_beside_or_behind_it_or_while_it_is_closed() {
    let passes = |items: &str, from, speed| {
        let mut ride = Ride::flying(items, "sv_gravity=0 sv_maxvelocity=20000", from, v(speed, 0.0, 0.0));
        !ride.wait(20).ticks_of("teleport").is_empty()
    };
    let (open, closed, front) = (portals(""), portals("startactive=0"), v(0.0, 0.0, 20.0));
    assert!(passes(&open, front, 15_000.0) && passes(&(closed.clone() + &at_start("in,Open")), front, 1000.0));
    assert!(!passes(&open, v(0.0, 70.0, 20.0), 1000.0) && !passes(&open, v(200.0, 0.0, 20.0), -1000.0));
    assert!(!passes(&closed, front, 1000.0) && !passes(&(open + &at_start("in,Close")), front, 1000.0));
}

#[test]
fn a_portal_sunk_in_a_floor_keeps_the_speed_of_the_fall() {
    let mut ride =
        Ride::flying(&(portals("origin=0 0 -4|angles=-90 0 0") + FLOOR), "", v(0.0, 0.0, 400.0), v(0.0, 0.0, 0.0));
    let ticks = ride.hold_until(Buttons::NONE, |ride| !ride.ticks_of("teleport").is_empty());
    assert_near(ride.velocity.y, 12.0 * f64::from(ticks), 0.01);
}

#[test]
fn the_tools_are_told_where_portals_and_relative_teleports_lead() {
    let level = level_of(&(portals("") + &entity("trigger_teleport_relative", "teleportoffset=0 0 900", "", AHEAD)));
    let destinations: Vec<_> = level.teleport_links().map(|link| link.destination.unwrap()).collect();
    assert_eq!(destinations, [v(0.0, 5033.0, 33.0), v(67.0, 0.0, 33.0), v(150.0, 0.0, 950.0)]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn each_exit_of_surf_kitsune_can_be_walked_into_the_next_stage() {
    // On the floor in front of each stage's portal, and the way to face it.
    let exits = [
        (v(-15360.0, -11700.0, 385.0), 90.0),
        (v(-13312.0, -12700.0, -719.0), 90.0),
        (v(-11264.0, -10700.0, -2111.0), 90.0),
        (v(-8192.0, -8750.0, -4319.0), 90.0),
        (v(-5120.0, -8750.0, -6943.0), 90.0),
        (v(-2048.0, -8450.0, -13151.0), 90.0),
        (v(5056.0, -15900.0, -14079.0), 270.0),
        (v(8192.0, -15150.0, 2513.0), 270.0),
    ];
    let (map, zones) = (corpus("modern/surf_kitsune_mom.bsp"), corpus("more-zones/surf_kitsune.json"));
    let level = wishdir::LevelOptions::new().zones(zones).load(&map).unwrap();
    for (stage, (origin, yaw)) in (2..).zip(exits) {
        let mut ride = Ride::on(level.clone(), "", origin, v(0.0, 0.0, 0.0));
        ride.view.yaw = yaw;
        ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("teleport").is_empty());
        ride.hold(20, Buttons::FORWARD);
        assert_eq!((ride.simulation.timer().stage, ride.speed().round(), ride.on_ground()), (stage, 260.0, true));
    }
    assert!(level.support().unsupported.values().all(|listed| !listed.affects_run));
}

#[test]
fn momentums_velocity_modes_keep_stop_keep_a_fall_or_redirect() {
    let after = |keys: &str, rise: f32, more: &str| {
        let items = entity("trigger_teleport", &format!("target=out|{keys}"), "", HERE)
            + &entity("info_target", "targetname=out|origin=0 5000 500|angles=0 90 0", "", "");
        Ride::flying(&(items + more), "sv_gravity=0", v(0.0, 0.0, 20.0), v(400.0, 0.0, rise)).wait(1).velocity
    };
    for key in ["velocitymode", "mode"] {
        let velocities = [0, 1, 2, 3].map(|mode| after(&format!("{key}={mode}"), -300.0, ""));
        assert_eq!(velocities, [v(400.0, 0.0, -300.0), v(0.0, 0.0, 0.0), v(0.0, 0.0, -300.0), v(0.0, 500.0, 0.0)]);
    }
    assert_eq!(after("velocitymode=2", 300.0, ""), v(0.0, 0.0, 0.0));
    assert_eq!(after("velocitymode=3|setspeed=900", 0.0, ""), v(0.0, 900.0, 0.0));
    // On one teleport of several, the older key is left over from a port.
    let plain = entity("trigger_teleport", "target=out", "", super::AHEAD);
    assert_eq!(after("mode=1", 0.0, &plain), v(400.0, 0.0, 0.0));
}

#[test]
fn in_csgo_a_teleport_can_spare_a_player_who_would_not_fit_at_its_target() {
    let items = entity("trigger_teleport", "target=out|CheckDestIfClearForPlayer=1", "", HERE)
        + &entity("info_target", "targetname=out|origin=0 5000 -30", "", "");
    let teleports = |cvars| Ride::standing(&items, cvars).wait(1).ticks_of("teleport").len();
    assert_eq!(["", "sv_csgo_teleports=1"].map(teleports), [1, 0]);
}
