//! The stable interface, used as a bot's author would: nothing here reaches into a room.

use crate::support::{Sandbox, fixture};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use wishdir::{Buttons, Clock, Command, LevelOptions, Replay, Rules, Simulation, View};

#[path = "../../examples/bot.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod bot;

const YARD: &str = "(version: 1, items: [
    Box(from: (-128, -128, -16), to: (1024, 128, 0)),
    Box(from: (1024, -128, 0), to: (1040, 128, 128)),
    Zone(kind: Start, from: (-64, -64, 0), to: (64, 64, 128)),
    Zone(kind: End, from: (512, -128, 0), to: (640, 128, 128)),
])";

fn run_forward() -> Command {
    Command::new(View::default(), Buttons::FORWARD)
}

#[test]
fn the_example_bot_finishes_its_map_and_the_command_line_verifies_the_run() {
    let (sandbox, replay) = (Sandbox::new(), bot::run().unwrap().expect("the bot finishes"));
    replay.save(sandbox.path("bot.replay")).unwrap();
    let verdict = sandbox.run(&["verify", "bot.replay", "--json"]).succeeded().json();
    assert!(replay.seconds().is_some());
    assert_eq!(verdict["time"].as_f64(), replay.seconds());
}

#[test]
fn the_clock_waits_runs_and_stops_and_a_restart_gives_the_same_run_again() {
    let level = wishdir::load_level(Sandbox::new().write("yard.ron", YARD)).unwrap();
    let mut simulation = Simulation::new(level, Rules::default());
    let mut clocks = || {
        assert_eq!((simulation.clock(), simulation.tick(), simulation.stage()), (Clock::Waiting, 0, 1));
        let clocks: Vec<Clock> = (0..200).map(|_| (simulation.step(run_forward()), simulation.clock()).1).collect();
        assert!(simulation.is_on_ground() && !simulation.is_ducked());
        simulation.restart();
        clocks
    };
    let first = clocks();
    assert_eq!(first, clocks());
    assert!(matches!(first[100], Clock::Running(_)));
    // The hull leaves the start at x = 80 and meets the end at 496, by then at close to the running speed.
    assert!(matches!(first[199], Clock::Finished(seconds) if (seconds - 416.0 / 260.0).abs() < 0.03), "{first:?}");
}

#[test]
fn a_trace_stops_the_hull_just_short_of_a_wall() {
    let level = wishdir::load_level(Sandbox::new().write("yard.ron", YARD)).unwrap();
    let simulation = Simulation::new(level, Rules::default());
    let trace = simulation.trace([0.0, 0.0, 8.0], [2016.0, 0.0, 8.0]);
    assert_eq!((trace.normal, trace.starts_in_solid), (Some([-1.0, 0.0, 0.0]), false));
    assert!((trace.end[0] - (1024.0 - 16.0 - 1.0 / 32.0)).abs() < 1e-3 && (trace.fraction - 0.5).abs() < 1e-4);
    assert_eq!(simulation.trace([0.0, 0.0, 8.0], [0.0, 0.0, 99.0]).normal, None);
    assert!(simulation.trace([0.0, 0.0, -8.0], [0.0, 0.0, 99.0]).starts_in_solid);
}

#[test]
fn a_saved_replay_loads_plays_and_verifies_only_on_its_own_map() {
    let sandbox = Sandbox::new();
    let level = wishdir::load_level(sandbox.write("yard.ron", YARD)).unwrap();
    Replay::record(&level, Rules::default(), &[run_forward(); 200]).unwrap().save(sandbox.path("a.replay")).unwrap();
    let replay = Replay::load(sandbox.path("a.replay")).unwrap();
    let level = replay.load_level(&LevelOptions::new()).unwrap();
    let mut simulation = replay.start(&level).unwrap();
    replay.commands().iter().for_each(|&command| simulation.step(command));
    assert_eq!(simulation.clock(), Clock::Finished(replay.seconds().unwrap()));
    assert_eq!((replay.map(), replay.verify(&level)), ("yard", Ok(replay.seconds())));
    let other = wishdir::load_level("test_yard").unwrap();
    assert!(replay.verify(&other).unwrap_err().to_string().contains("not the one"));
}

#[test]
fn a_level_takes_a_zone_file_and_patches() {
    let sandbox = Sandbox::new();
    let zones = sandbox.write("z.json", r#"[{"type": "end", "point_a": [1, 2, 3], "point_b": [40, 50, 60]}]"#);
    sandbox.write("patches/box.ron", "(version: 1, cvars: (sv_gravity: 400))");
    let level = LevelOptions::new().zones(zones).patches(sandbox.path("patches")).load(fixture("box.vmf")).unwrap();
    assert_eq!((level.name(), level.end_zone()), ("box", Some([[1.0, 2.0, 3.0], [40.0, 50.0, 60.0]])));
    let mut simulation = Simulation::new(level, Rules::default());
    (0..100).for_each(|_| simulation.step(Command::default()));
    simulation.step(Command::new(View::default(), Buttons::JUMP));
    // The tick of a jump takes three halves of gravity.
    assert!((simulation.velocity()[2] - (301.993_38 - 1.5 * 400.0 * 0.015)).abs() < 1e-3);
}

#[test]
fn sim_answers_each_row_of_standard_input_before_the_next_is_sent() {
    let (sandbox, rows) = (Sandbox::new(), ["2,forward", "1,forward jump", "3,left"]);
    sandbox.write("yard.ron", YARD);
    let mut command = sandbox.command(&["sim", "yard.ron", "--input", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut heard = vec![answers.next().unwrap()];
    write!(input, "\u{feff}ticks,keys\r\n").unwrap();
    for (row, ticks) in rows.into_iter().zip([2, 1, 3]) {
        write!(input, "{row}\r\n").unwrap();
        heard.extend(answers.by_ref().take(ticks));
    }
    sandbox.write("a.csv", format!("ticks,keys\n{}", rows.join("\n")));
    let from_file = sandbox.run(&["sim", "yard.ron", "--input", "a.csv"]).succeeded().stdout;
    assert_eq!(heard, from_file.lines().collect::<Vec<_>>());

    writeln!(input, "1,forwrd").unwrap();
    let refused = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(refused.status.code() == Some(1) && message.contains("standard input:5"), "{message}");
}
