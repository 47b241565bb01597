//! The bot. Searches are limited by work and not by time, so that a slow machine changes no result.

use super::CLEAN;
use crate::support::{Sandbox, corpus, map_text, rows};
use wishdir::map::SHIPPED_MAPS;
use wishdir::runs::Replay;

#[test]
fn the_bot_finishes_every_shipped_map_with_a_replay_that_verifies() {
    for (name, _) in SHIPPED_MAPS {
        let sandbox = Sandbox::new();
        sandbox.run(&["solve", name, "--out", "bot.replay", "--work", "60"]).succeeded();
        assert_eq!(sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json()["finished"], true, "{name}");
    }
}

#[test]
fn the_bot_uses_only_keys_and_turns_no_faster_than_its_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    sandbox.run(&["solve", "map.ron", "--out", "bot.replay", "--work", "20", "--turn-rate", "100"]).succeeded();
    let commands = Replay::load(&sandbox.path("bot.replay")).unwrap().commands;
    assert!(commands.iter().all(|command| *command == wishdir::Command::new(command.view, command.buttons)));
    assert!(
        commands
            .windows(2)
            .all(|pair| ((pair[1].view.yaw - pair[0].view.yaw + 180.0).rem_euclid(360.0) - 180.0).abs() <= 1.501)
    );
}

#[test]
fn the_same_seed_and_work_give_the_same_run_on_any_number_of_cores() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    let solved = |cores, seed| {
        let mut solve =
            sandbox.command(&["solve", "map.ron", "--out", "bot.replay", "--work", "2", "--improve", "--seed", seed]);
        assert!(solve.env("RAYON_NUM_THREADS", cores).output().unwrap().status.success());
        Replay::load(&sandbox.path("bot.replay")).unwrap().commands
    };
    assert!(solved("1", "7") == solved("4", "7") && solved("4", "7") != solved("4", "8"));
}

fn with_a_gap() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("gap.ron", map_text(&CLEAN.replace("(2100,", "(8100,").replace("(2900,", "(8900,")));
    sandbox
}

#[test]
fn a_gap_that_cannot_be_crossed_fails_and_names_the_place() {
    let sandbox = with_a_gap();
    let message =
        sandbox.run(&["solve", "gap.ron", "--out", "bot.replay", "--work", "3"]).refused(&["no run found"]).stderr;
    let x: f32 = message.split("floor or ramp at ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    assert!((1500.0..2100.0).contains(&x), "the ramp ends at x = 2048: {message}");
    assert!(!sandbox.path("bot.replay").exists());
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_best_try_so_far() {
    use std::io::{BufRead, BufReader};
    let sandbox = with_a_gap();
    let mut solve = sandbox.command(&["solve", "gap.ron", "--out", "bot.replay", "--seconds", "600"]);
    let mut solve = solve.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(solve.stderr.take().unwrap()).lines().map_while(Result::ok);
    lines.find(|line| line.starts_with("searching: ") && line != "searching: 0%").unwrap();
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", solve.id())]).status().unwrap().success()
    );
    assert!(lines.collect::<String>().contains("stopped early"));
    assert_eq!(solve.wait().unwrap().code(), Some(1));
    sandbox.run(&["verify", "bot.partial.replay"]).succeeded();
}

#[test]
fn a_map_without_zones_or_the_stage_asked_for_is_refused_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("open.ron", map_text(&CLEAN.replace("kind: End", "kind: NoJump")));
    sandbox.run(&["solve", "open.ron", "--out", "bot.replay"]).refused(&["no end zone", "open.ron"]);
    sandbox.run(&["solve", "surf_basics", "--out", "bot.replay", "--stage", "9"]).refused(&["no stage 9"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_bot_runs_surf_beginner_and_the_timer_times_its_seven_stages() {
    let (sandbox, map) = (Sandbox::new(), corpus("maps/surf_beginner.vmf"));
    sandbox
        .run(&["solve", &map, "--zones", &corpus("zones/surf_beginner.json"), "--out", "bot.replay", "--work", "200"])
        .succeeded();
    assert_eq!(sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json()["finished"], true);
    let stages = Replay::load(&sandbox.path("bot.replay")).unwrap().header.outcome.unwrap().stages;
    assert_eq!(stages.iter().map(|split| split.number).collect::<Vec<_>>(), [2, 3, 4, 5, 6, 7]);
    let run = rows(&sandbox.run(&["sim", &map, "--input", "bot.replay"]).succeeded().stdout);
    assert_eq!(["stage", "finish"].map(|word| run.iter().filter(|row| row.has_event(word)).count()), [6, 1]);
}
