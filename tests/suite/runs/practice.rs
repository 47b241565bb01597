//! Restarting, saved positions, rewinding, and what makes a run practice.

use super::{STAGED, attempt, finish, hold};
use crate::support::{FLOOR, Ride, Sandbox, assert_near, level_of, rules_with, v};
use wishdir::game::{Phase, SavedState};
use wishdir::map::Track;
use wishdir::runs::{Attempt, Course};
use wishdir::store::KeptPractice;
use wishdir::{Buttons, Command, Rules, Simulation, View};

#[test]
fn noclip_a_loaded_position_a_rewind_or_a_changed_cvar_makes_the_run_practice_until_a_restart() {
    let spoilers: [fn(&mut Attempt); 4] = [
        |attempt| assert!(attempt.toggle_noclip() && !attempt.toggle_noclip()),
        |attempt| {
            attempt.save_position();
            attempt.load_position(None).unwrap();
        },
        |attempt| attempt.rewind(0.5),
        |attempt| attempt.set_rules(rules_with("sv_airaccelerate=1000")),
    ];
    for spoil in spoilers {
        let mut attempt = attempt("");
        hold(&mut attempt, 100, Buttons::FORWARD);
        spoil(&mut attempt);
        assert!(finish(&mut attempt).is_none());
        attempt.restart();
        assert!(finish(&mut attempt).is_some());
    }
}

#[test]
fn saving_a_position_or_a_cvar_set_by_the_map_leaves_the_run_a_real_one() {
    let command = r#"Entity(class: "point_servercommand", name: "s"), Entity(class: "logic_auto", outputs: [("OnMapSpawn", "s,Command,sv_gravity 400,2")]),"#;
    let mut attempt = Attempt::new(level_of(&format!("{FLOOR}{STAGED}{command}")), Rules::default());
    hold(&mut attempt, 100, Buttons::FORWARD);
    attempt.save_position();
    attempt.set_rules(Rules::default());
    assert!(finish(&mut attempt).is_some());
    assert_eq!(attempt.simulation().rules().movement.gravity, 400.0);
}

#[test]
fn standing_still_in_the_start_ends_the_practice_of_a_changed_cvar() {
    let mut attempt = attempt("");
    attempt.set_rules(rules_with("sv_runspeed=250"));
    hold(&mut attempt, 5, Buttons::NONE);
    assert_eq!(finish(&mut attempt).unwrap().key.cvars["sv_runspeed"], "250");
}

const BUSY: &str = r#"Entity(class: "trigger_once", outputs: [("OnTrigger", "!activator,AddOutput,gravity 0.3"), ("OnTrigger", "!activator,AddOutput,basevelocity 0 300 500,1")], items: [Box(from: (250, -50, 0), to: (260, 50, 100))]),
    Entity(class: "func_rotating", keys: {"spawnflags": "1", "maxspeed": "40"}, items: [Box(from: (300, -300, 0), to: (900, 300, 8))]),"#;

#[test]
fn loading_a_position_and_repeating_the_inputs_repeats_the_run_bit_for_bit() {
    let mut attempt = Attempt::new(level_of(&format!("{FLOOR}{STAGED}{BUSY}")), Rules::default());
    hold(&mut attempt, 90, Buttons::FORWARD);
    attempt.save_position();
    let play = |attempt: &mut Attempt| {
        let tick = |tick: u16| {
            attempt.step(Command::new(View { pitch: 0.0, yaw: f32::from(tick) * 0.3 }, Buttons::FORWARD));
            (*attempt.simulation().player(), *attempt.simulation().timer())
        };
        (0..400).map(tick).collect::<Vec<_>>()
    };
    let first = play(&mut attempt);
    assert!(
        first.iter().any(|(player, _)| player.velocity.z > 400.0),
        "the queued boost is part of the saved position"
    );
    attempt.load_position(None).unwrap();
    assert!(first == play(&mut attempt));
}

#[test]
fn a_restart_resets_gravity_and_drops_queued_outputs() {
    let mut attempt = Attempt::new(level_of(&format!("{FLOOR}{STAGED}{BUSY}")), Rules::default());
    hold(&mut attempt, 90, Buttons::FORWARD);
    assert_eq!(attempt.simulation().player().gravity_scale, 0.3);
    attempt.restart();
    hold(&mut attempt, 200, Buttons::NONE);
    let player = attempt.simulation().player();
    assert_eq!((player.gravity_scale, player.origin), (1.0, v(0.0, 0.0, 1.0 / 32.0)));
}

#[test]
fn going_to_a_stage_waits_for_the_player_and_sets_only_stage_records() {
    let mut attempt = attempt("");
    assert!(attempt.go_to(Track::MAIN, 4).is_err() && attempt.go_to(Track(1), 1).is_err());
    attempt.go_to(Track::MAIN, 2).unwrap();
    hold(&mut attempt, 100, Buttons::NONE);
    assert_eq!(attempt.simulation().timer().phase, Phase::Waiting);
    let courses: Vec<Course> = hold(&mut attempt, 600, Buttons::FORWARD).iter().map(|run| run.outcome.course).collect();
    assert_eq!(courses, [2, 3].map(|stage| Course { track: Track::MAIN, stage: Some(stage) }));
}

#[test]
fn an_own_start_position_must_be_in_the_start_zone_and_is_used_by_restarts() {
    let mut attempt = attempt("");
    hold(&mut attempt, 20, Buttons::LEFT);
    let place = attempt.simulation().player().origin;
    attempt.set_own_start().unwrap();
    hold(&mut attempt, 100, Buttons::FORWARD);
    assert!(attempt.set_own_start().is_err());
    attempt.restart();
    assert_eq!(attempt.simulation().player().origin, place);
    assert!(finish(&mut attempt).is_some());
}

#[test]
fn saved_positions_are_stepped_through_and_a_rewind_goes_back_as_far_as_asked() {
    let mut attempt = attempt("");
    for _ in 0..3 {
        hold(&mut attempt, 100, Buttons::FORWARD);
        attempt.save_position();
    }
    attempt.rewind(3.0);
    assert_near(attempt.simulation().tick() as f64, 300.0 - 200.0 - 8.0, 8.0);
    let ticks =
        [-1, -5, 1].map(|steps| attempt.step_through_positions(steps).map(|()| attempt.simulation().tick()).unwrap());
    assert_eq!(ticks, [200, 100, 200]);
}

#[test]
fn a_reloaded_map_keeps_the_player_and_their_saved_positions_and_lifts_them_out_of_new_solid() {
    let mut attempt = attempt("");
    hold(&mut attempt, 100, Buttons::FORWARD);
    attempt.save_position();
    let before = *attempt.simulation().player();
    attempt.reload(level_of(&format!("{FLOOR}{STAGED}Box(from: (250, -500, 0), to: (450, 500, 300)),")));
    attempt.load_position(None).unwrap();
    let after = attempt.simulation().player();
    assert_eq!((after.origin, after.velocity), (before.origin + v(0.0, 0.0, 300.0), before.velocity));
}

#[test]
fn saved_positions_on_a_map_of_many_entities_stay_within_the_memory_limit_and_all_still_load() {
    let level = level_of(&format!("{FLOOR}{STAGED}{}", r#"Entity(class: "logic_relay", name: "r"),"#.repeat(5_000)));
    let (mut attempt, usage) = crate::support::usage_of(|| {
        let mut attempt = Attempt::new(level, Rules::default());
        for x in 0..400_u16 {
            attempt.set_position(wishdir::game::Placement { origin: v(x.into(), 0.0, 50.0), view: View::default() });
            attempt.save_position();
        }
        attempt
    });
    assert!(usage.peak < wishdir::files::limits::SIMULATION_COPIES_BYTES as isize, "{} MiB", usage.peak >> 20);
    let places =
        [1, 400].map(|number| attempt.load_position(Some(number)).map(|()| attempt.simulation().origin()[0]).unwrap());
    assert_eq!(places, [0.0, 399.0]);
}

#[test]
fn a_position_kept_between_launches_has_the_name_that_the_map_gave_the_player() {
    let namer = r#"Entity(class: "trigger_once", outputs: [("OnTrigger", "!activator,AddOutput,targetname passed")], items: [Box(from: (250, -50, 0), to: (260, 50, 100))]),"#;
    let level = level_of(&format!("{FLOOR}{STAGED}{namer}"));
    let mut attempt = Attempt::new(level.clone(), Rules::default());
    hold(&mut attempt, 200, Buttons::FORWARD);
    let saved = attempt.simulation().saved_state();
    assert_eq!((saved.identity.clone().unwrap().0, saved.stage), ("passed".into(), 2));
    let resumed = Simulation::resumed(level, Rules::default(), &saved).saved_state();
    assert_eq!((resumed.identity, resumed.stage, resumed.complete), (saved.identity, 2, true));
}

/// Saves the ride's position, and goes on from it as the next launch would.
fn relaunched(ride: &Ride, change: impl FnOnce(&mut SavedState)) -> Ride {
    let sandbox = Sandbox::new();
    KeptPractice::update(&sandbox.data(), "map", |kept| kept.positions.push(ride.simulation.saved_state())).unwrap();
    let mut saved = KeptPractice::open(&sandbox.data(), "map").unwrap().positions.remove(0);
    change(&mut saved);
    let simulation = Simulation::resumed(ride.simulation.level().clone(), Rules::default(), &saved);
    Ride { simulation, ..ride.clone() }
}

fn pad(class: &str, keys: &str, event: &str) -> String {
    let output = format!(r#"("{event}", "!activator,AddOutput,basevelocity 0 0 600")"#);
    format!(
        r#"Entity(class: "{class}", keys: {{{keys}}}, outputs: [{output}], items: [Box(from: (-50, -50, 0), to: (50, 50, 900))]),"#
    )
}

#[test]
fn a_position_saved_inside_a_booster_gives_no_second_boost_in_a_later_launch() {
    let pads = [
        pad("trigger_multiple", "", "OnStartTouch"),
        pad("trigger_multiple", r#""wait": "60""#, "OnTrigger"),
        pad("trigger_once", "", "OnTrigger"),
    ];
    for pad in &pads {
        let mut ride = Ride::standing(pad, "");
        assert!(ride.wait(10).origin.z > 50.0 && ride.wait(200).on_ground());
        assert!(relaunched(&ride, |_| ()).wait(10).on_ground(), "{pad}");
    }
    // An older file does not say what was touched.
    assert!(relaunched(Ride::standing(&pads[0], "").wait(200), |saved| saved.touches = None).wait(10).on_ground());
}

#[test]
fn a_position_saved_around_a_boost_goes_on_in_a_later_launch_as_the_run_did() {
    let push = r#"Entity(class: "trigger_push", keys: {"speed": "500"}, items: [Box(from: (-50, -50, 0), to: (50, 50, 99))]),"#;
    let leaving = pad("trigger_multiple", "", "OnEndTouch") + push;
    for items in [pad("trigger_multiple", "", "OnStartTouch"), leaving] {
        // Saved before the first touch, on the tick of the boost, and inside the push.
        for ticks in [0, 1, 5] {
            let mut ride = Ride::standing(&items, "");
            let mut later = relaunched(ride.wait(ticks), |_| ());
            assert_eq!(later.wait(30).origin, ride.wait(30).origin, "saved after {ticks} ticks on {items}");
            assert!(ride.origin.z > 50.0);
        }
    }
}

#[test]
fn a_runs_positions_alone_give_the_splits_that_its_timer_gave() {
    let mut attempt = attempt("");
    let run = finish(&mut attempt).unwrap();
    let splits = wishdir::runs::Splits::of(&run.replay.ghost(), attempt.simulation().level());
    assert_eq!((splits.stages.len(), splits.checkpoints.len()), (2, 1));
    for (found, timed) in
        splits.stages.iter().chain(&splits.checkpoints).zip(run.outcome.stages.iter().chain(&run.outcome.checkpoints))
    {
        assert_eq!(found.number, timed.number);
        assert_near(found.seconds, timed.seconds, 1e-6);
        assert_near(found.speed, 260.0, 0.1);
    }
}
