//! `wishdir flights`, and the editor's forecast of the same.

use crate::support::{Sandbox, assert_near, map_text, v};
use wishdir::Rules;
use wishdir::collision::Vec3;
use wishdir::map::native::lay_out;
use wishdir::workbench::flights::{Ending, Flaw, Forecast, Pace, forecast};

const START: &str =
    "Box(from: (-576, -224, -48), to: (0, 224, 0)), Zone(kind: Start, from: (-576, -224, 0), to: (0, 224, 160)),
    Ramp(at: (16, -200, 32), length: 2560, height: 832, angle: 53, pitch: 16, bend: 14),";
const END: &str = "Box(offset: (512, 0, -1500), from: (0, -1200, -64), to: (3000, 1200, 0)),
    Zone(kind: End, offset: (512, 0, -1500), from: (0, -1200, 0), to: (3000, 1200, 2500)),
    Zone(kind: Respawn, offset: (0, 0, -2400), from: (-30000, -30000, -500), to: (30000, 30000, 0)),";
/// The slow rider leaves it at 900 u/s and the fast one at 1,100, from (1000, 57.735, -100).
const RUNWAY: &str = "Ramp(at: (0, 0, 0), length: 1000, height: 300, angle: 60, sides: Left, speed: 1000),";

fn forecast_of(items: &str) -> Forecast {
    forecast(&lay_out(&map_text(items)).unwrap(), &Rules::default().movement, None)
}

fn flaws_of(items: &str) -> Vec<(Flaw, Option<Pace>)> {
    forecast_of(items).marks.iter().map(|mark| (mark.flaw, mark.only_for)).collect()
}

fn vector(value: &serde_json::Value) -> Vec3 {
    Vec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

#[test]
fn both_riders_cross_a_gap_as_gravity_has_it_and_the_plot_shows_the_ramps() {
    let sandbox = Sandbox::new();
    sandbox.write("gap.ron", map_text(&format!("{START} Ramp(flight: 0.8, length: 2500), {END}")));
    let flights =
        sandbox.run(&["flights", "gap.ron", "--seconds", "2", "--json", "--plot", "gap.svg"]).succeeded().json();
    for skill in ["casual", "expert"] {
        let flight = flights.as_array().unwrap().iter().find(|flight| flight["skill"] == skill).unwrap();
        let [from, velocity, to] = ["from", "velocity", "to"].map(|name| vector(&flight[name]));
        let seconds = flight["seconds"].as_f64().unwrap() as f32;
        // The first ramp ends at x = 2,540. The hull reaches 16 back, and a tick may take it 25 on.
        assert!(from.x < 2581.0 && to.x > 2900.0 && flight["ending"] == "ramp", "{flight}");
        assert_near(to.z, from.z + velocity.z * seconds - 400.0 * seconds * seconds, 20.0);
    }
    let plot = std::fs::read_to_string(sandbox.path("gap.svg")).unwrap();
    assert!(plot.contains("from the side") && plot.contains("<polygon"));
}

#[test]
fn where_a_gap_cannot_be_crossed_the_take_off_and_the_fall_are_still_given() {
    let sandbox = Sandbox::new();
    sandbox.write("far.ron", map_text(&format!("{START} Ramp(offset: (9000, 0, 0), length: 2500), {END}")));
    let outcome = sandbox.run(&["flights", "far.ron", "--seconds", "1", "--json"]).succeeded();
    assert!(outcome.stderr.contains("the expert rider did not get to the end"));
    assert_eq!(outcome.json().as_array().unwrap().last().unwrap()["ending"], "fall");
}

#[test]
fn a_map_without_zones_needs_an_end() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.ron", map_text(START));
    sandbox.run(&["flights", "bare.ron"]).refused(&["bare.ron", "--end"]);
    let outcome = sandbox.run(&["flights", "bare.ron", "--seconds", "1", "--end", "3200,0,-900"]).succeeded();
    assert!(outcome.stdout.contains("leaves "), "{}", outcome.stdout);
}

#[test]
fn the_forecast_lands_on_a_floor_where_a_thrown_stone_would() {
    let forecast = forecast_of(&format!("{RUNWAY} Box(from: (1000, -900, -600), to: (5000, 900, -500))"));
    for ((_, flight), speed) in forecast.flights.iter().zip([900.0, 1100.0]) {
        assert_eq!(flight.ending, Ending::Floor);
        assert_near(flight.seconds, 1.0, 0.002);
        assert!(flight.to().abs_diff_eq(v(1000.0 + speed, 57.735, -500.0), 2.0), "{}", flight.to());
    }
}

#[test]
fn a_landing_costs_the_speed_that_goes_into_the_face() {
    // The same face, 400 lower and level. Its normal is 60° from upright, so half of the fall's 800 u/s goes into it.
    let forecast = forecast_of(&format!("{RUNWAY} Ramp(offset: (200, 0, -400), length: 4000)"));
    let Ending::Ramp(cost) = forecast.flights[0].1.ending else { panic!("{forecast:?}") };
    let before = 900_f32.hypot(800.0);
    assert_near(cost, before - (before * before - 400.0 * 400.0).sqrt(), 4.0);
}

#[test]
fn a_gap_a_seam_and_a_flat_slope_are_marked_for_those_whom_they_stop() {
    let after = |ramp: &str| flaws_of(&format!("{RUNWAY} Ramp({ramp}, length: 3000)"));
    assert_eq!(after("flight: 1"), []);
    assert_eq!(after("turn: 30"), []);
    // Over 700 units the slow rider drops 242, which is past the foot, and the fast one 162.
    assert_eq!(after("offset: (700, 0, 0)"), [(Flaw::LongGap, Some(Pace::Slow))]);
    assert_eq!(after("offset: (2000, 0, 0)"), [(Flaw::LongGap, None)]);
    assert_eq!(after("offset: (0, 0, 4)"), [(Flaw::Seam, None)]);
    assert_eq!(after("offset: (0, 0, -4)"), []);
    assert_eq!(after("angle: 40"), [(Flaw::Walkable, None)]);
    assert_eq!(flaws_of("Ramp(at: (0, 0, 0), length: 2000, height: 300, pitch: -30)"), [(Flaw::TooHigh, None)]);
}

#[test]
fn a_catch_under_a_gap_does_not_hide_it_and_a_booster_before_a_joint_counts() {
    let catch = "Box(from: (0, -9000, -900), to: (9000, 9000, -800))";
    assert_eq!(
        flaws_of(&format!("{RUNWAY} Ramp(offset: (2000, 0, 0), length: 900), {catch}")),
        [(Flaw::LongGap, None)]
    );
    let booster = "Booster(offset: (0, 0, 0), from: (0, -300, -300), to: (64, 300, 0), velocity: (500, 0, 0))";
    assert_near(forecast_of(&format!("{RUNWAY} {booster}, Ramp(length: 900)")).flights[0].1.speed(), 1400.0, 0.1);
}
