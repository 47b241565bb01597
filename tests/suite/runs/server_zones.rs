//! The zones of a server's timer: their types, tracks, name tests and speed rules.

use super::STAGED;
use crate::support::{FLOOR, Ride, Sandbox, assert_near, level_of, map_text, rules_with, v};
use std::sync::Arc;
use wishdir::collision::Vec3;
use wishdir::game::{Phase, Placement, Start};
use wishdir::map::{Track, read_zones, save_zones};
use wishdir::runs::Attempt;
use wishdir::{Buttons, Command, Event, Level, LevelOptions, Simulation, View};

/// A box across the player's way, from `x` to `x` + 200. `more` is further fields.
pub fn zone(kind: &str, x: i32, more: &str) -> String {
    let more = if more.is_empty() { String::new() } else { format!(", {more}") };
    format!(r#"{{"type": "{kind}", "point_a": [{x}, -300, 0], "point_b": [{}, 300, 200]{more}}}"#, x + 200)
}

pub fn level_with(items: &str, zones: &[String]) -> Arc<Level> {
    let sandbox = Sandbox::new();
    let zones = sandbox.write("zones.json", format!("[{}]", zones.join(",")));
    LevelOptions::new().zones(zones).load(sandbox.write("test.ron", map_text(&format!("{FLOOR}{items}")))).unwrap()
}

/// A start around the origin, an end at x = 2000, and `between`.
fn course(items: &str, between: &[String]) -> Arc<Level> {
    level_with(items, &[&[zone("start", -100, ""), zone("end", 2000, "")], between].concat())
}

fn standing(level: Arc<Level>, cvars: &str) -> Ride {
    Ride::on(level, cvars, v(0.0, 0.0, 1.0 / 32.0), Vec3::ZERO)
}

/// In the air at x = 0, with no gravity.
fn gliding(level: Arc<Level>, cvars: &str, speed: f32) -> Ride {
    Ride::on(level, &format!("sv_gravity=0 {cvars}"), v(0.0, 0.0, 10.0), v(speed, 0.0, 0.0))
}

fn finishes(level: Arc<Level>) -> bool {
    !standing(level, "").hold(600, Buttons::FORWARD).ticks_of("finish").is_empty()
}

#[test]
fn speed_bit_1_cuts_on_every_tick_inside_and_bit_8_cuts_to_a_third() {
    let speed = |bits| gliding(level_with("", &[zone("start", -100, bits)]), "", 2000.0).wait(1).speed();
    assert_near(speed(""), 350.0, 1e-3);
    assert_near(speed(r#""speedlimit": 11"#), 350.0 / 3.0, 1e-3);
    let mut unlimited = gliding(level_with("", &[zone("start", -100, r#""speedlimit": 0"#)]), "", 2000.0);
    assert_eq!((unlimited.wait(10).speed(), unlimited.ticks_of("start").len()), (2000.0, 1));
}

#[test]
fn speed_is_not_cut_in_a_push() {
    let push = r#"Entity(class: "trigger_push", keys: {"speed": "10"}, items: [Box(from: (250, -300, 0), to: (900, 300, 200))]),"#;
    let speed_in_stage = |items| {
        let zones = [zone("start", -100, r#""speedlimit": 0"#), zone("stage", 500, r#""data": 2"#)];
        gliding(level_with(items, &zones), "", 1000.0).wait(36).speed().round()
    };
    assert_eq!([speed_in_stage(""), speed_in_stage(push)], [350.0, 1000.0]);
}

#[test]
fn speed_bit_2_stops_a_hop_dead_and_bit_4_forbids_jumping() {
    let hopping = |bits: u32, cvars| {
        let wide = format!(
            r#"{{"type": "start", "speedlimit": {bits}, "point_a": [-900, -90, 0], "point_b": [900, 90, 200]}}"#
        );
        let mut ride = Ride::on(level_with("", &[wide]), cvars, v(0.0, 0.0, 1.0 / 32.0), v(300.0, 0.0, 0.0));
        (ride.hold(60, Buttons::JUMP).ticks_of("jump").len(), ride.speed().round())
    };
    assert_eq!([hopping(3, ""), hopping(1, ""), hopping(3, "sv_start_hops=1")], [(2, 0.0), (2, 300.0), (2, 300.0)]);
    assert_eq!(hopping(7, "").0, 0);
}

#[test]
fn with_speed_bit_16_the_clock_runs_from_a_jump_in_the_zone() {
    let after_a_jump = |bits| {
        let mut ride = standing(level_with("", &[zone("start", -100, bits)]), "");
        ride.wait(1).hold(1, Buttons::JUMP).wait(10);
        let in_the_air = ride.simulation.run_seconds();
        (in_the_air, ride.wait(60).simulation.timer().phase)
    };
    assert_eq!(after_a_jump(""), (0.0, Phase::Waiting));
    let (seconds, phase) = after_a_jump(r#""speedlimit": 19"#);
    assert_near(seconds, 0.15, 1e-6);
    assert_eq!(phase, Phase::Waiting);
}

#[test]
fn a_stage_time_is_a_record_only_if_its_zone_was_left_within_the_limit() {
    let stage_records = |run_speed: u32| {
        let rules = rules_with(&format!("sv_runspeed={run_speed} sv_maxspeed=1000 sv_accelerate=100"));
        let mut attempt = Attempt::new(level_of(&format!("{FLOOR}{STAGED}")), rules);
        let runs = super::hold(&mut attempt, 500, Buttons::FORWARD);
        runs.iter().map(|run| run.outcome.course.stage).collect::<Vec<_>>()
    };
    assert_eq!(stage_records(340), [Some(1), Some(2), Some(3), None]);
    // The start's cut makes stage 1 fair, and a RON map's stage zones cut nothing in a whole run.
    assert_eq!(stage_records(600), [Some(1), None]);
}

#[test]
fn entering_a_start_resets_the_speed_modifier_but_not_the_name() {
    let zones = [
        zone("output", 300, r#""flags": 512, "target": "marked;""#),
        zone("speedmod", 300, r#""data": 2"#),
        zone("teleport", 600, r#""dest": [0, 0, 1], "speedlimit": 35"#),
        zone("nojump", -100, r#""flags": 64, "target": "marked""#),
    ];
    let mut ride = standing(course("", &zones), "");
    ride.hold_until(Buttons::FORWARD, |ride| ride.origin.x > 400.0);
    let x = ride.origin.x;
    assert_near(ride.hold(1, Buttons::FORWARD).origin.x - x, 2.0 * 260.0 * 0.015, 0.01);
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("teleport").is_empty());
    assert_eq!(ride.speed(), 0.0);
    assert_near(ride.hold(1, Buttons::FORWARD | Buttons::JUMP).speed(), 19.5, 1e-3);
    assert!(ride.ticks_of("jump").is_empty());
}

#[test]
fn entering_a_start_gives_the_name_that_a_patch_states() {
    let sandbox = Sandbox::new();
    sandbox.write("patches/map.ron", r#"(version: 1, start_name: Some("fresh"))"#);
    let zones = [
        zone("start", -100, ""),
        zone("output", 300, r#""flags": 512, "target": "used;""#),
        zone("teleport", 600, r#""dest": [0, 0, 1]"#),
        zone("nojump", -100, r#""flags": 128, "target": "fresh""#),
    ];
    let options = LevelOptions::new().zones(sandbox.write("zones.json", format!("[{}]", zones.join(","))));
    let level = options.patches(sandbox.path("patches")).load(super::faults::file("stop-zone", "map.vmf")).unwrap();
    let mut ride = standing(level, "");
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("teleport").is_empty());
    assert_eq!(ride.wait(2).hold(1, Buttons::JUMP).ticks_of("jump").len(), 1);
}

#[test]
fn a_box_tests_and_sets_the_players_name_or_class() {
    let ends = |giver: &str, test: &str| {
        finishes(level_with("", &[zone("start", -100, ""), zone("output", 500, giver), zone("end", 600, test)]))
    };
    let (name, class) = (r#""flags": 512, "target": "Lap;""#, r#""flags": 1024, "target": "lap;""#);
    let test = |flags: u32| format!(r#""flags": {flags}, "target": "lap""#);
    assert_eq!([ends(name, &test(64)), ends("", &test(64)), ends(class, &test(64))], [true, false, false]);
    assert_eq!([ends(name, &test(128)), ends("", &test(128))], [false, true]);
    assert_eq!([ends(class, &test(64 | 256)), ends(name, &test(64 | 256))], [true, false]);
    // Named on leaving, the player meets the end's near side first without the name.
    assert!(
        ends(r#""flags": 2560, "target": "lap;""#, &test(128)) && ends(r#""flags": 2560, "target": "lap;""#, &test(64))
    );
}

#[test]
fn flag_32_lets_a_trigger_zone_ignore_its_filter() {
    let items = r#"Entity(class: "filter_activator_name", name: "f", keys: {"filtername": "lap"}),
        Entity(class: "trigger_multiple", name: "gate", keys: {"filtername": "f"}, items: [Box(from: (900, -99, 0), to: (999, 99, 99))]),"#;
    let end = |flags: u32| zone("end", 900, &format!(r#""form": 1, "target": "gate", "flags": {flags}"#));
    assert_eq!([0, 32].map(|flags| finishes(level_with(items, &[zone("start", -100, ""), end(flags)]))), [false, true]);
}

#[test]
fn only_a_start_acts_on_a_player_of_another_track() {
    for kind in ["respawn", "stop", "slay", "backtostart", "checker"] {
        let on_track = |track: Track| finishes(course("", &[zone(kind, 500, &format!(r#""track": {track}"#))]));
        assert_eq!([0, 1].map(Track).map(on_track), [false, true], "{kind}");
    }
    let mut ride = standing(course("", &[zone("start", 500, r#""track": 1"#)]), "");
    assert_eq!(ride.hold(170, Buttons::FORWARD).simulation.timer().track, Track(1));
}

#[test]
fn a_main_track_respawn_zone_catches_a_bonus_only_in_a_ron_map() {
    let on_the_bonus = |level| {
        let placement = Some(Placement { origin: v(550.0, 0.0, 1.0), view: View::default() });
        let mut simulation =
            Simulation::starting(level, rules_with(""), Start { track: Track(1), placement, ..Start::default() });
        simulation.step(Command::default());
        simulation.origin()[0]
    };
    let own = "Zone(kind: Start, track: 1, from: (-100, -99, 0), to: (100, 99, 99)), Zone(kind: Respawn, from: (500, -99, 0), to: (700, 99, 99)),";
    assert_eq!(on_the_bonus(level_of(&format!("{FLOOR}{own}"))), 0.0);
    assert_eq!(on_the_bonus(level_with("", &[zone("start", -100, r#""track": 1"#), zone("respawn", 500, "")])), 550.0);
}

#[test]
fn a_slay_zone_kills_and_a_checker_wants_its_validator() {
    let mut ride = standing(course("", &[zone("slay", 500, "")]), "");
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("death").is_empty());
    assert_eq!((ride.origin.x, ride.simulation.timer().phase), (0.0, Phase::Waiting));
    assert!(finishes(course("", &[zone("validator", 300, ""), zone("checker", 900, "")])));
}

#[test]
fn a_respawn_zone_drops_what_the_player_had_set_off() {
    let late_boost = r#"Entity(class: "trigger_multiple", outputs: [("OnStartTouch", "!activator,AddOutput,basevelocity 900 0 0,1")],
        items: [Box(from: (450, -99, 0), to: (460, 99, 99))]),"#;
    let mut ride = standing(course(late_boost, &[zone("respawn", 500, "")]), "");
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("teleport").is_empty());
    assert_eq!(ride.wait(100).origin.x, 0.0);
}

#[test]
fn zones_set_a_speed_limit_gravity_and_air_acceleration_and_take_the_ground_away() {
    let here = |kind, data: &str| level_with("", &[zone(kind, -100, &format!(r#""data": {data}"#))]);
    assert_near(gliding(here("customspeedlimit", "290"), "", 900.0).wait(1).speed(), 290.0, 1e-3);
    // The timer stores 0.5 as its bits.
    for half in ["0.5", "1056964608"] {
        assert_near(standing(here("gravity", half), "").hold(1, Buttons::JUMP).velocity.z, 301.993_38 - 9.0, 1e-3);
    }
    assert_near(gliding(here("airaccel", "5"), "", 0.0).hold(1, Buttons::LEFT).speed(), 5.0 * 260.0 * 0.015, 1e-3);
    let mut sliding = Ride::on(here("slide", "0"), "", v(0.0, 0.0, 1.0 / 32.0), v(200.0, 0.0, 0.0));
    assert_eq!((sliding.wait(20).speed(), sliding.on_ground()), (200.0, false));
}

#[test]
fn a_stage_that_ends_in_a_stop_has_the_speed_from_before_it() {
    let zones =
        [zone("teleport", 500, r#""dest": [1100, 0, 1], "speedlimit": 32"#), zone("stage", 1000, r#""data": 2"#)];
    let mut ride = standing(course("", &zones), "");
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ticks_of("stage").is_empty());
    let split =
        ride.events.iter().find_map(|(_, event)| if let Event::Stage(split) = event { Some(split) } else { None });
    assert_eq!((split.unwrap().speed.round(), ride.speed()), (260.0, 0.0));
}

#[test]
fn a_list_may_give_types_by_number_and_a_stage_by_index_and_survives_the_editor() {
    let sandbox = Sandbox::new();
    let listed = r#"[{"type": 2, "index": 3, "flags": 2112, "speedlimit": 19, "target": "a;b", "point_b": [9, 9, 9]},
        {"type": "customspawn", "dest": [1, 2, 3]}, {"type": "10", "data": 290, "point_a": [1, 1, 1], "point_b": [9, 9, 9]},
        {"type": "easybhop", "point_b": [9, 9, 9]}, {"type": "end"}]"#;
    let mut warnings = Vec::new();
    let zones = read_zones(&sandbox.write("a.json", listed), &mut warnings).unwrap();
    let found: Vec<_> = zones.iter().map(|zone| (zone.kind.name(), zone.number, zone.value)).collect();
    assert_eq!(found, [("stage", 3, 0.0), ("customspawn", 0, 0.0), ("customspeedlimit", 0, 290.0)]);
    assert!(warnings.len() == 2 && warnings[0].contains("easybhop") && warnings[1].contains("no corners"));
    save_zones(&sandbox.path("own.json"), &zones).unwrap();
    assert_eq!(read_zones(&sandbox.path("own.json"), &mut Vec::new()).unwrap(), zones);
}

#[test]
fn a_spawn_with_no_marker_finds_room_beside_a_pillar() {
    let level = level_with("Box(from: (-40, -40, 0), to: (40, 40, 900)),", &[zone("start", -100, "")]);
    let mut ride = Ride::on(level.clone(), "", level.spawn().origin, Vec3::ZERO);
    assert!(ride.wait(2).on_ground() && ride.simulation.timer().phase == Phase::Waiting);
    assert!((56.0..100.0).contains(&ride.origin.truncate().abs().max_element()));
}
