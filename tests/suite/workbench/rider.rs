//! The riders who surf as people do: `solve --skill`.

use super::CLEAN;
use crate::support::{Sandbox, corpus, map_text};
use wishdir::movement::Buttons;
use wishdir::runs::Replay;

fn ride(sandbox: &Sandbox, map: &str, skill: &str, extra: &[&str]) -> Replay {
    sandbox
        .run(&[&["solve", map, "--skill", skill, "--out", "ride.replay", "--work", "30"], extra].concat())
        .succeeded();
    let verdict = sandbox.run(&["verify", "ride.replay", "--json"]).succeeded().json();
    assert!(verdict["finished"] == true && verdict["by_bot"] == true, "{verdict}");
    Replay::load(&sandbox.path("ride.replay")).unwrap()
}

fn assert_rides_like_a_person(replay: &Replay) {
    let seconds = replay.commands.len() as f32 * 0.015;
    let keys =
        replay.commands.iter().map(|command| [Buttons::LEFT, Buttons::RIGHT].map(|key| command.buttons.has(key)));
    let key_changes = keys.collect::<Vec<_>>().windows(2).filter(|pair| pair[0] != pair[1]).count();
    let turns =
        replay.commands.windows(2).map(|pair| (pair[1].view.yaw - pair[0].view.yaw + 180.0).rem_euclid(360.0) - 180.0);
    let turns: Vec<f32> = turns.filter(|turn| turn.abs() > 1e-3).collect();
    let reversals = turns.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    assert!(key_changes as f32 <= 4.0 * seconds, "{key_changes} changes of keys in {seconds} s");
    assert!(reversals as f32 <= 3.0 * seconds, "{reversals} reversals in {seconds} s");
}

#[test]
fn an_expert_holds_keys_and_turns_smoothly() {
    for map in ["surf_daybreak", "surf_afterglow"] {
        assert_rides_like_a_person(&ride(&Sandbox::new(), map, "expert", &[]));
    }
}

#[test]
fn an_expert_gets_over_small_ramps_that_a_casual_rider_does() {
    for skill in ["casual", "expert"] {
        assert_rides_like_a_person(&ride(&Sandbox::new(), "surf_neonstep", skill, &[]));
    }
}

#[test]
fn a_beginner_is_slower_than_an_expert_and_the_perfect_rider_is_fastest() {
    let time_of = |skill| ride(&Sandbox::new(), "surf_daybreak", skill, &[]).header.outcome.unwrap().seconds;
    let times = ["perfect", "expert", "beginner"].map(time_of);
    assert!(times.is_sorted(), "{times:?}");
}

#[test]
fn a_persons_run_is_the_same_on_any_number_of_cores() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    let [one, four] = ["1", "4"].map(|cores| {
        let mut solve =
            sandbox.command(&["solve", "map.ron", "--skill", "casual", "--out", "ride.replay", "--work", "9"]);
        assert!(solve.env("RAYON_NUM_THREADS", cores).output().unwrap().status.success());
        Replay::load(&sandbox.path("ride.replay")).unwrap().commands
    });
    assert_eq!(one, four);
}

#[test]
fn an_unknown_skill_is_refused_with_the_known_ones() {
    let outcome = Sandbox::new().run(&["solve", "surf_basics", "--skill", "pro", "--out", "ride.replay"]);
    assert!(outcome.stderr.contains("beginner, casual, practised, expert or perfect"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn an_expert_rides_a_stage_of_surf_beginner_like_a_person() {
    let zones = corpus("zones/surf_beginner.json");
    let replay =
        ride(&Sandbox::new(), &corpus("maps/surf_beginner.vmf"), "expert", &["--zones", &zones, "--stage", "5"]);
    assert_rides_like_a_person(&replay);
}
