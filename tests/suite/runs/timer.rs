//! The clock, and each kind of zone.

use super::STAGED;
use crate::support::{FLOOR, Ride, assert_near, level_of, v};
use wishdir::game::Phase;
use wishdir::map::ZoneKind;
use wishdir::{Buttons, Event};

fn gliding(cvars: &str, y: f32, speed: f32) -> Ride {
    Ride::flying(&format!("{FLOOR}{STAGED}"), &format!("sv_gravity=0 {cvars}"), v(0.0, y, 10.0), v(speed, 0.0, 0.0))
}

fn finish_of(ride: &Ride) -> Option<(f64, bool)> {
    ride.events.iter().find_map(|(_, event)| {
        if let Event::Finish { split, complete } = event { Some((split.seconds, *complete)) } else { None }
    })
}

#[test]
fn times_count_the_fraction_of_a_tick_at_which_each_zone_was_crossed() {
    for cvars in ["", "sv_tick_interval=0.01"] {
        let mut ride = gliding(cvars, 0.0, 333.0);
        // The hull's back leaves the start at x = 216, and its front meets each zone 16 early.
        let at = |x: f64| (x - 16.0 - 216.0) / 333.0;
        assert_near(finish_of(ride.wait(600)).unwrap().0, at(1500.0), 1e-4);
        let splits = ride.events.iter().filter_map(|(_, event)| match event {
            Event::Stage(split) | Event::Checkpoint(split) | Event::StageFinished(split) => Some(split.seconds),
            _ => None,
        });
        let own_time = (400.0 - 32.0) / 333.0;
        let expected = [at(500.0), at(500.0), at(800.0), own_time, at(1000.0), own_time];
        assert_eq!(splits.zip(expected).inspect(|&(split, expected)| assert_near(split, expected, 1e-4)).count(), 6);
    }
}

#[test]
fn the_start_speed_limit_cuts_the_speed_when_the_clock_starts() {
    assert_near(gliding("", 0.0, 2000.0).wait(10).speed(), 350.0, 1e-3);
    assert_eq!(gliding("sv_start_speed_limit=0", 0.0, 2000.0).wait(10).speed(), 2000.0);
}

#[test]
fn a_second_hop_in_the_start_zone_is_cut_to_running_speed() {
    let speeds = |cvars| {
        let wide_start = format!("{FLOOR}Zone(kind: Start, from: (-2000, -200, 0), to: (2000, 200, 200)),");
        let mut ride = Ride::flying(&wide_start, cvars, v(0.0, 0.0, 1.0 / 32.0), v(340.0, 0.0, 0.0));
        [ride.hold(20, Buttons::JUMP).speed(), ride.hold(60, Buttons::JUMP).speed()].map(f32::round)
    };
    assert_eq!((speeds(""), speeds("sv_start_hops=1")), ([340.0, 260.0], [340.0, 340.0]));
}

#[test]
fn a_thin_zone_is_not_missed_at_the_top_speed() {
    for offset in 0..20_u8 {
        let mut ride = gliding("sv_start_speed_limit=0", 0.0, 3500.0 - f32::from(offset) * 7.0);
        assert_eq!(ride.wait(40).ticks_of("checkpoint").len(), 1);
    }
}

#[test]
fn a_finish_that_skipped_a_stage_is_not_complete() {
    let mut ride = Ride::standing(STAGED, "");
    ride.hold_until(Buttons::FORWARD, |ride| ride.origin.x > 700.0);
    ride.hold(100, Buttons::LEFT).hold(400, Buttons::FORWARD);
    assert_eq!((ride.ticks_of("stage").len(), finish_of(&ride).unwrap().1), (1, false));
}

#[test]
fn going_back_to_the_stage_keeps_the_clock_running_and_the_start_resets_it() {
    let mut ride = Ride::standing(STAGED, "");
    ride.hold_until(Buttons::FORWARD, |ride| ride.origin.x > 900.0);
    let before = ride.simulation.run_seconds();
    ride.hold(1, Buttons::STAGE_BACK);
    assert_eq!((ride.origin.x, ride.speed()), (550.0, 0.0));
    assert_near(ride.simulation.run_seconds() - before, 0.015, 1e-6);
    ride.hold_until(Buttons::BACK, |ride| ride.origin.x < 200.0);
    assert_eq!((ride.simulation.timer().phase, ride.simulation.run_seconds()), (Phase::Waiting, 0.0));
}

#[test]
fn autobhop_and_nojump_zones_change_jumping_only_inside_them() {
    let jumps = |zone: &str| {
        Ride::standing(zone, "sv_autobunnyhopping=0").wait(1).hold(120, Buttons::JUMP).ticks_of("jump").len()
    };
    let zone =
        |kind: &str, x: i32| format!("Zone(kind: {kind}, from: ({}, -50, 0), to: ({}, 50, 10)),", x - 50, x + 50);
    assert_eq!(
        [zone("Autobhop", 0), zone("Autobhop", 500), zone("NoJump", 0), zone("NoJump", 500)].map(|zone| jumps(&zone)),
        [3, 1, 0, 1]
    );
}

#[test]
fn a_teleport_zone_keeps_the_speed_and_a_respawn_zone_does_not() {
    let after = |zone: &str| {
        let mut ride = Ride::standing(
            &format!("Spawn(at: (-900, 0, 5)), Zone({zone}, from: (300, -50, 0), to: (400, 50, 100)),"),
            "",
        );
        ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("teleport").is_empty());
        (ride.origin, ride.speed().round())
    };
    assert_eq!(after("kind: Teleport, destination: (0, 900, 50)"), (v(0.0, 900.0, 50.0), 260.0));
    assert_eq!(after("kind: Respawn"), (v(-900.0, 0.0, 5.0), 0.0));
}

#[test]
fn zones_come_from_named_triggers_and_from_momentum_mods_classes() {
    let trigger = |class: &str, keys: &str, x: i32| {
        format!(
            r#"Entity(class: "{class}", keys: {{{keys}}}, items: [Box(from: ({x}, 0, 0), to: ({}, 64, 64))]),"#,
            x + 64
        )
    };
    let named = ["mod_zone_start", "MOD_ZONE_END", "mod_zone_checkpoint_3", "mod_zone_bonus_2_start"];
    let items: String = (0..)
        .zip(named)
        .map(|(index, name)| trigger("trigger_multiple", &format!(r#""targetname": "{name}""#), index * 100))
        .collect();
    let level = level_of(&format!("{FLOOR}{items}{}", trigger("trigger_momentum_timer_stage", r#""stage": "2""#, 900)));
    let found: Vec<_> = level.zones().iter().map(|zone| (zone.kind, zone.track.0, zone.number)).collect();
    use ZoneKind::{Checkpoint, End, Stage, Start};
    assert_eq!(found, [(Start, 0, 0), (End, 0, 0), (Checkpoint, 0, 3), (Start, 2, 0), (Stage, 0, 2)]);
    // The middle of the start zone's floor, lifted clear.
    assert!(level.spawn().origin.abs_diff_eq(v(32.0, 32.0, 1.0 / 32.0), 1e-4));
}

#[test]
fn another_zone_met_in_the_same_tick_does_not_cost_the_finish() {
    let bonus = "Zone(kind: Start, track: 1, from: (1499.9, -200, 0), to: (1700, 200, 100)),";
    assert!(finish_of(Ride::standing(&format!("{bonus}{STAGED}"), "").hold(500, Buttons::FORWARD)).unwrap().1);
}

#[test]
fn a_ron_zone_of_a_kind_with_a_value_acts_by_it() {
    let limit = "Zone(kind: CustomSpeedLimit, value: 100, from: (-900, -50, 0), to: (900, 50, 50)),";
    assert_near(Ride::standing(limit, "").hold(50, Buttons::FORWARD).speed(), 100.0, 1e-3);
}
