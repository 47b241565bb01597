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
        let verdict = sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json();
        assert!(verdict["finished"] == true && verdict["by_bot"] == true, "{name}: {verdict}");
    }
}

#[test]
fn the_bot_uses_only_keys_and_turns_no_faster_than_its_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    let solve = ["solve", "map.ron", "--out", "bot.replay", "--work", "4", "--turn-rate", "100", "--improve"];
    sandbox.run(&solve).succeeded();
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

#[test]
fn improving_gives_a_faster_run_that_verifies() {
    let [first, improved] = [&[][..], &["--improve"]].map(|extra| {
        let sandbox = Sandbox::new();
        sandbox.write("map.ron", map_text(CLEAN));
        sandbox.run(&[&["solve", "map.ron", "--out", "bot.replay", "--work", "4"], extra].concat()).succeeded();
        assert_eq!(sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json()["finished"], true);
        Replay::load(&sandbox.path("bot.replay")).unwrap().header.outcome.unwrap().seconds
    });
    assert!(improved < first - 0.1, "{improved} after {first}");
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

fn solved(items: &str, extra: &[&str]) -> (Sandbox, crate::support::Outcome) {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(items));
    let outcome = sandbox.run(&[&["solve", "map.ron", "--out", "bot.replay", "--work", "10"], extra].concat());
    (sandbox, outcome)
}

fn has_event(sandbox: &Sandbox, word: &str) -> bool {
    rows(&sandbox.run(&["sim", "map.ron", "--input", "bot.replay"]).stdout).iter().any(|row| row.has_event(word))
}

/// A start on a floor, and an end on a ledge 1,500 above it.
const LEDGE: &str =
    "Box(from: (-1500, -300, -32), to: (1200, 300, 0)), Zone(kind: Start, from: (-100, -99, 0), to: (100, 99, 99)),
    Box(from: (1000, -300, 0), to: (1200, 300, 1500)), Zone(kind: End, from: (1000, -300, 1500), to: (1200, 300, 1600)),
    Zone(kind: Respawn, from: (-9000, -9000, -900), to: (9000, 9000, -300)),";

#[test]
fn a_pit_under_the_end_is_not_most_of_the_way() {
    let message = solved(LEDGE, &[]).1.refused(&["no run found"]).stderr;
    let percent: f32 = message.split("the bot got ").nth(1).unwrap().split('%').next().unwrap().parse().unwrap();
    assert!(percent < 35.0, "{message}");
}

#[test]
fn the_bot_goes_away_from_the_end_to_take_a_teleport_or_a_booster() {
    let teleport = r#"Entity(class: "info_teleport_destination", name: "top", at: (1100, 0, 1700)),
        Entity(class: "trigger_multiple", outputs: [("OnStartTouch", "!activator,AddOutput,origin 1100 0 1700")], items: [
            Box(from: (-1400, -50, 0), to: (-1380, 50, 99)),
        ]),"#;
    let (sandbox, outcome) = solved(&format!("{LEDGE}{teleport}"), &[]);
    outcome.succeeded();
    assert!(has_event(&sandbox, "teleport"));
    let booster = "Booster(from: (-700, -50, 0), to: (-600, 50, 30), velocity: (700, 0, 1800)),";
    solved(&format!("{LEDGE}{booster}"), &[]).1.succeeded();
}

#[test]
fn the_bot_presses_a_button_and_waits_for_its_door() {
    let room = r#"Box(from: (-200, -150, -32), to: (1200, 150, 0)), Box(from: (-200, -150, 200), to: (1200, 150, 232)),
        Box(from: (-200, -182, 0), to: (1200, -150, 200)), Box(from: (-200, 150, 0), to: (1200, 182, 200)),
        Box(from: (-232, -150, 0), to: (-200, 150, 200)), Box(from: (1200, -150, 0), to: (1232, 150, 200)),
        Zone(kind: Start, from: (-100, -99, 0), to: (100, 99, 99)), Zone(kind: End, from: (1000, -150, 0), to: (1200, 150, 99)),
        Entity(class: "func_door", name: "gate", keys: {"movedir": "-90 0 0", "speed": "60", "wait": "-1"}, items: [
            Box(from: (600, -150, 0), to: (616, 150, 200)),
        ]),
        Entity(class: "func_button", keys: {"spawnflags": "1025"}, outputs: [("OnPressed", "gate,Open")], items: [
            Box(from: (560, 146, 50), to: (570, 150, 60)),
        ]),"#;
    solved(room, &[]).1.succeeded();
    solved(room, &["--skill", "practised"]).1.succeeded();
}

#[test]
fn the_bot_prints_its_splits_and_what_it_skipped_and_a_waypoint_makes_it_go_round() {
    let extra = "Zone(kind: Checkpoint, number: 1, from: (1000, -900, -1100), to: (1032, 1500, 300)),
        Box(from: (-512, 192, -32), to: (-300, 900, 0)), Zone(kind: Checkpoint, number: 2, from: (-512, 500, 0), to: (-300, 900, 200)),
        Ramp(at: (1500, -900, -700), length: 500, height: 300),";
    let items = format!("{CLEAN}{extra}");
    let direct = solved(&items, &[]).1.succeeded().stdout;
    for line in ["  checkpoint 1 at ", "skipped checkpoint 2\n", "(brush 11)\n"] {
        assert!(direct.contains(line), "no `{line}` in: {direct}");
    }
    let round = solved(&items, &["--via", "-400,800,30"]).1.succeeded().stdout;
    assert!(round.contains("  checkpoint 2 at ") && !round.contains("skipped checkpoint 2"), "{round}");
    solved(&items, &["--via", "0,0,9000"]).1.refused(&["waypoint 0,0,9000"]);
}

#[test]
fn from_a_replay_the_bot_keeps_what_works_and_searches_on() {
    let (sandbox, outcome) = solved(CLEAN, &[]);
    outcome.succeeded();
    let commands = |file| Replay::load(&sandbox.path(file)).unwrap().commands;
    let again = |map, work| {
        sandbox.run(&["solve", map, "--from", "bot.replay", "--out", "again.replay", "--work", work]).succeeded()
    };
    again("map.ron", "0.000001");
    assert_eq!(commands("again.replay"), commands("bot.replay"));
    sandbox.write("longer.ron", map_text(&CLEAN.replace("kind: End, from: (2100,", "kind: End, from: (2800,")));
    again("longer.ron", "10");
    assert!(commands("again.replay").len() > commands("bot.replay").len());
    assert_eq!(commands("again.replay")[..20], commands("bot.replay")[..20]);
}

#[test]
fn from_a_replay_of_an_older_map_the_bot_begins_at_the_present_start() {
    let (sandbox, outcome) = solved(CLEAN, &[]);
    outcome.succeeded();
    sandbox.write("lower.ron", map_text(&format!("Group(at: (0, 0, -128), items: [{CLEAN}]),")));
    sandbox.run(&["solve", "lower.ron", "--from", "bot.replay", "--out", "again.replay", "--work", "10"]).succeeded();
    let first_row = &rows(&sandbox.run(&["sim", "lower.ron", "--input", "again.replay"]).stdout)[0];
    assert!((first_row.number("z") + 128.0).abs() < 8.0, "{}", first_row.number("z"));
}

#[test]
fn start_and_end_make_a_course_of_a_map_without_zones() {
    let sandbox = Sandbox::new();
    sandbox.write("open.ron", map_text("Box(from: (-300, -300, -32), to: (3000, 300, 0)), Spawn(at: (0, 0, 1)),"));
    let seconds = |ends: &[&str]| {
        sandbox.run(&[&["solve", "open.ron", "--out", "bot.replay", "--work", "5"], ends].concat()).succeeded();
        assert_eq!(sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json()["finished"], true);
        Replay::load(&sandbox.path("bot.replay")).unwrap().header.outcome.unwrap().seconds
    };
    assert!(seconds(&["--start", "2000,0,0", "--end", "2800,0,0"]) < seconds(&["--end", "2800,0,0"]) / 2.0);
    let rate = ["rate", "open.ron", "--start", "2000,0,0", "--end", "2800,0,0", "--json", "--seconds", "5"];
    assert!(sandbox.run(&rate).succeeded().json()["difficulty"].as_f64().unwrap() < 1.5);
}

/// A start, and an end far below it and 2,400 ahead.
const DROP: &str = "Box(from: (-512, -700, -32), to: (0, 700, 0)), Zone(kind: Start, from: (-512, -700, 0), to: (0, 700, 128)),
    Box(from: (2400, -900, -1532), to: (4000, 900, -1500)), Zone(kind: End, from: (2400, -900, -1500), to: (4000, 900, -500)),
    Zone(kind: Respawn, from: (-9000, -9000, -2000), to: (9000, 9000, -1600)),";

#[test]
fn the_other_of_two_lanes_is_no_shortcut() {
    let lane = |y: i32| format!("Ramp(at: (16, {y}, -64), length: 2000, height: 400, pitch: 14),");
    let told = solved(&format!("{DROP}{}{}", lane(-450), lane(450)), &[]).1.succeeded().stdout;
    assert!(!told.contains("skipped"), "{told}");
}

#[test]
fn dropping_off_a_spiral_is_a_shortcut() {
    let items = "Box(from: (-512, -192, -32), to: (0, 192, 0)), Zone(kind: Start, from: (-512, -192, 0), to: (0, 192, 128)),
        Ramp(at: (16, -100, 0), length: 11000, height: 500, pitch: 12, turn: 400),
        Box(from: (1500, -600, -2932), to: (2600, 900, -2900)), Zone(kind: End, from: (1500, -600, -2900), to: (2600, 900, -2500)),
        Zone(kind: Respawn, from: (-9000, -9000, -3400), to: (9000, 9000, -3000)),";
    let told = solved(items, &[]).1.succeeded().stdout;
    assert!(told.contains("skipped a part of the ramp"), "{told}");
}

#[test]
fn the_bot_takes_a_u_turn_at_speed_and_does_not_stop_at_its_wall() {
    // A corridor that doubles back around the end of a partition, with a booster on the way in.
    let items = "Box(from: (-200, -900, -32), to: (5000, 900, 0)), Box(from: (-200, -16, 0), to: (3600, 16, 600)),
        Box(from: (5000, -900, 0), to: (5032, 900, 600)), Box(from: (-200, -932, 0), to: (5000, -900, 600)),
        Box(from: (-200, 900, 0), to: (5000, 932, 600)), Box(from: (-232, -900, 0), to: (-200, 900, 600)),
        Zone(kind: Start, from: (-200, -900, 0), to: (0, -16, 128)), Zone(kind: End, from: (-200, 16, 0), to: (1500, 900, 600)),
        Booster(from: (100, -900, 0), to: (200, -16, 600), velocity: (2500, 0, 300)),";
    let (sandbox, outcome) = solved(items, &[]);
    outcome.succeeded();
    let run = rows(&sandbox.run(&["sim", "map.ron", "--input", "bot.replay"]).stdout);
    let slowest_in_the_turn = run.iter().filter(|row| row.number("x") > 3000.0).map(|row| row.number("speed"));
    assert!(slowest_in_the_turn.fold(f32::MAX, f32::min) > 1200.0);
}

#[test]
fn the_bot_rides_in_each_style_with_that_styles_keys() {
    use wishdir::Buttons;
    let [w, a, s, d] = [Buttons::FORWARD, Buttons::LEFT, Buttons::BACK, Buttons::RIGHT];
    let styles: [(&str, &[Buttons]); 5] = [
        ("sideways", &[w, s]),
        ("w_only", &[w]),
        ("a_or_d", &[a]),
        ("half_sideways", &[w | a, s | d]),
        ("backwards", &[w, a, s, d, s | a, s | d]),
    ];
    for (style, allowed) in styles {
        let sandbox = Sandbox::new();
        let cvar = format!("sv_style={style}");
        sandbox
            .run(&["solve", "surf_daybreak", "--skill", "casual", "--work", "8", "--set", &cvar, "--out", "bot.replay"])
            .succeeded();
        assert_eq!(sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json()["finished"], true, "{style}");
        for command in Replay::load(&sandbox.path("bot.replay")).unwrap().commands {
            let keys = command.buttons & (w | a | s | d);
            assert!(keys == Buttons::NONE || allowed.contains(&keys), "{style}: {keys:?}");
        }
    }
}
