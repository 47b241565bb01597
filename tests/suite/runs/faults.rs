//! Small maps that an earlier release got wrong, each standing for a kind of fault, through `wishdir sim`.

use crate::support::{Row, Sandbox, assert_near, corpus, rows};

pub fn file(case: &str, name: &str) -> String {
    format!("{}/tests/fixtures/faults/{case}/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn sim_on(map: &str, case: &str, flags: &[&str]) -> Vec<Row> {
    rows(&Sandbox::new().run(&[&["sim", map, "--input", &file(case, "input.csv")], flags].concat()).succeeded().stdout)
}

fn sim(case: &str, flags: &[&str]) -> Vec<Row> {
    sim_on(&file(case, "map.vmf"), case, flags)
}

fn zoned(case: &str) -> Vec<Row> {
    sim(case, &["--zones", &file(case, "zones.json")])
}

const FLYING: [&str; 4] = ["--origin", "0,0,4000", "--velocity", "3000,0,0"];

fn last(run: &[Row], column: &str) -> f32 {
    run.last().unwrap().number(column)
}

fn highest(run: &[Row], column: &str) -> f32 {
    run.iter().map(|row| row.number(column)).fold(f32::MIN, f32::max)
}

fn finishes(run: &[Row]) -> usize {
    run.iter().filter(|row| row.has_event("finish")).count()
}

#[test]
fn going_back_to_the_stage_from_inside_a_booster_gives_no_boost() {
    let run = sim("back-in-booster", &[]);
    assert!(run[400].has_event("teleport") && run[399].number("x") > 1400.0);
    assert_eq!(highest(&run[400..], "speed"), 0.0);
}

#[test]
fn low_gravity_does_not_carry_into_the_next_run() {
    assert_near(highest(&sim("gravity-carried", &[])[320..], "z"), 54.78, 0.01);
}

#[test]
fn a_servers_stage_zone_limits_speed_in_a_whole_run() {
    let run = zoned("stage-prespeed");
    let leaving = run.iter().find(|row| row.number("x") > 1716.0).unwrap();
    assert!(highest(&run, "speed") > 1400.0 && (250.0..=350.5).contains(&leaving.number("speed")));
}

#[test]
fn where_starts_overlap_the_players_own_track_wins() {
    assert_eq!(finishes(&zoned("shared-start")), 1);
}

#[test]
fn a_bonus_respawn_zone_leaves_the_main_track_alone() {
    assert_eq!(finishes(&zoned("other-track")), 1);
}

#[test]
fn an_end_trigger_obeys_its_filter_and_a_stop_zone_stops_the_clock() {
    for run in [sim("filtered-end", &[]), zoned("stop-zone")] {
        assert!(finishes(&run) == 0 && last(&run, "x") > 1700.0);
    }
}

#[test]
fn the_spawn_is_the_custom_one_or_else_a_free_place_in_the_start() {
    assert_eq!(last(&zoned("custom-spawn"), "x"), 150.0);
    assert!((100.0..=261.0).contains(&highest(&sim("pillar-in-start", &[]), "speed")));
}

#[test]
fn outputs_fire_last_first_and_touches_end_after_others_begin() {
    assert_near(last(&sim("output-order", &FLYING), "vy"), 200.0 * 1.0075, 1e-3);
    let run = sim("end-touch-order", &FLYING);
    assert_near(run[28].number("vz") - run[29].number("vz"), 12.0, 1e-3);
}

#[test]
fn a_landmark_keeps_the_view_in_css_and_turns_the_velocity_in_csgo() {
    let run = sim("landmark-activator", &FLYING);
    assert_eq!([last(&run, "yaw"), last(&run, "y")], [0.0, 4000.0]);
    let run = sim("csgo-landmark", &[&FLYING[..], &["--config", "csgo"]].concat());
    assert_eq!([last(&run, "vx"), last(&run, "vy"), last(&run, "yaw")], [0.0, 3000.0, 90.0]);
}

#[test]
fn a_stop_script_and_a_relative_teleport_take_the_speed() {
    assert_eq!(last(&sim("script-stop", &FLYING), "speed"), 0.0);
    let run = sim("relative-teleport", &FLYING);
    assert_eq!([last(&run, "x"), last(&run, "y"), last(&run, "speed")], [550.0, 4000.0, 0.0]);
}

#[test]
fn a_relay_ignores_a_second_trigger_until_its_delay_has_passed() {
    assert_near(last(&sim("relay-lock", &FLYING), "vy"), 400.0 * 1.0075, 1e-3);
}

#[test]
fn a_player_who_walks_into_a_lift_stays_on_the_ground() {
    let run = sim("walk-into-lift", &["--origin", "0,0,0.03125", "--velocity", "260,0,0"]);
    assert!((1.0..=2.0).contains(&highest(&run, "z")));
}

#[test]
fn the_top_of_a_ladder_is_a_floor() {
    assert!((200.0..=260.0).contains(&last(&sim("ladder-top", &["--origin", "0,0,100.03125"]), "speed")));
}

#[test]
fn a_func_lod_can_be_passable_and_a_wall_with_the_trigger_texture_is_solid() {
    assert!((500.0..=600.0).contains(&last(&sim("lod-not-solid", &[]), "x")));
    // It is a `func_brush`, whose hull begins 0.5 behind its face.
    assert_near(last(&sim("trigger-textured-wall", &[]), "x"), 292.5 - 16.0 - 1.0 / 32.0, 1e-3);
}

#[test]
fn a_displacement_is_passed_from_below_and_is_a_floor_from_above() {
    let flight = |velocity| sim("displacement-from-below", &["--origin", "0,0,800", "--velocity", velocity]);
    // 0.45 s of free flight.
    assert_near(last(&flight("0,0,1000"), "z"), 800.0 + 450.0 - 81.0, 0.01);
    let dropped = sim("displacement-from-below", &["--origin", "0,0,1040"]);
    assert!(last(&dropped, "z") > 1000.0 && dropped[29].text("on_ground") == "1");
}

#[test]
fn a_run_that_begins_in_mid_air_at_speed_holds_but_is_not_ranked() {
    let (sandbox, case) = (Sandbox::new(), "forged-start");
    let sim = ["sim", &file(case, "map.ron"), "--input", &file(case, "input.csv"), "--record", "run.replay"];
    sandbox.run(&[&sim[..], &["--origin", "15.9,0,120", "--velocity", "350,0,-3500"]].concat()).succeeded();
    let verdict = sandbox.run(&["verify", "run.replay", "--json"]).succeeded().json();
    assert_eq!([&verdict["valid"], &verdict["finished"], &verdict["ranked"]], [true, true, false]);
    assert!(verdict["unranked_because"].as_str().unwrap().contains("not at rest"));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_volume_of_another_game_is_not_solid() {
    let flags = ["--origin", "16,10240,-90", "--patches", &file("unknown-volume", "patches")];
    let run = sim_on(&corpus("maps/surf_tutorial_b2.bsp"), "unknown-volume", &flags);
    assert!((20.0..=261.0).contains(&highest(&run, "speed")));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_portal_leads_to_its_partner() {
    let run = sim_on(&corpus("modern/surf_kitsune_mom.bsp"), "portal", &["--origin", "-15360,-11800,390"]);
    assert_near(last(&run, "x"), -13_312.0, 0.01);
}
