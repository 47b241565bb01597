//! What a program that plays through `sim` needs: restarts, stages, the clock, and an answer to every row.

use crate::support::{FLOOR, Outcome, Row, Sandbox, assert_near, map_text, rows};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// Two stages along X, and a bonus beside them. The zones' middles are at x = 0, 600 and, for the bonus, y = 2000.
const ZONES: &str = "
Zone(kind: Start, from: (-100, -100, 0), to: (100, 100, 99)),
Zone(kind: Stage, number: 2, from: (500, -100, 0), to: (700, 100, 99)),
Zone(kind: End, from: (1172, -100, 0), to: (1400, 100, 99)),
Zone(kind: Start, track: 1, from: (-100, 1900, 0), to: (100, 2100, 99)),
Zone(kind: End, track: 1, from: (500, 1900, 0), to: (700, 2100, 99)),
";

fn sandbox_with_map() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(&format!("{FLOOR}{ZONES}")));
    sandbox
}

fn sim(sandbox: &Sandbox, lines: &str, extra: &[&str]) -> Outcome {
    sandbox.write("input.csv", format!("ticks,keys\n{lines}\n"));
    sandbox.run(&[&["sim", "map.ron", "--input", "input.csv"], extra].concat())
}

fn table(lines: &str, extra: &[&str]) -> Vec<Row> {
    rows(&sim(&sandbox_with_map(), lines, extra).succeeded().stdout)
}

#[test]
fn each_row_has_the_clock_and_the_stage() {
    let table = table("400,forward", &[]);
    assert_eq!((table[0].text("clock"), table[0].text("stage")), ("0", "1"));
    assert_near(table[101].number("clock") - table[100].number("clock"), 0.015, 1e-5);
    let arrival = table.iter().position(|row| row.has_event("stage")).unwrap();
    assert_eq!((table[arrival - 1].text("stage"), table[arrival].text("stage")), ("1", "2"));
    // The hull leaves the start at x = 116 and meets the end at 1156, at 260 u/s.
    assert_near(table[399].number("clock"), 4.0, 0.01);
}

#[test]
fn a_run_starts_at_the_stage_or_bonus_that_is_asked_for() {
    let stage = &table("1,", &["--stage", "2"])[0];
    assert_eq!((stage.number("x"), stage.text("stage")), (600.0, "2"));
    let bonus = table("200,forward", &["--bonus", "1"]);
    assert!(bonus[0].number("y") == 2000.0 && bonus.iter().any(|row| row.has_event("finish")));
    let sandbox = sandbox_with_map();
    sim(&sandbox, "1,", &["--stage", "3"]).refused(&["map.ron", "no stage 3"]);
    sim(&sandbox, "1,", &["--bonus", "2"]).refused(&["map.ron", "no bonus 2"]);
}

#[test]
fn after_a_restart_the_same_keys_give_the_same_run() {
    for flags in [&[][..], &["--stage", "2"], &["--origin", "50,0,30", "--velocity", "0,40,0"]] {
        let table = table("200,forward\n200,restart forward", flags);
        for (first, second) in table[..200].iter().zip(&table[200..]) {
            for column in ["x", "y", "z", "vx", "events", "clock", "stage"] {
                assert_eq!(first.text(column), second.text(column), "{column} with {flags:?}");
            }
        }
        assert_eq!(table[399].text("tick"), "400");
    }
}

#[test]
fn the_last_try_that_finished_is_recorded() {
    let sandbox = sandbox_with_map();
    // From x = 716 to 1156 is 440 units.
    for (flags, seconds) in [(&[][..], 4.0), (&["--stage", "2"], 440.0 / 260.0)] {
        let flags = [flags, &["--record", "run.replay"]].concat();
        sim(&sandbox, "50,left\n400,restart forward\n50,restart back", &flags).succeeded();
        let verdict = sandbox.run(&["verify", "run.replay", "--json"]).succeeded().json();
        assert_near(verdict["time"].as_f64().unwrap(), seconds, 0.01);
    }
}

#[test]
fn a_row_of_zero_ticks_is_answered_through_a_pipe_with_the_present_state() {
    let sandbox = sandbox_with_map();
    let mut command = sandbox.command(&["sim", "map.ron", "--input", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"ticks,keys\n0,\n1,forward jump\n0,\n0,restart\n").unwrap();
    let lines: Vec<String> = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).collect();
    assert!(child.wait().unwrap().success());
    let table = rows(&lines.join("\n"));
    assert_eq!(table.iter().map(|row| row.text("tick")).collect::<Vec<_>>(), ["0", "1", "1", "1"]);
    assert_eq!((table[2].origin(), table[2].text("events")), (table[1].origin(), ""));
    assert_eq!(table[3].origin(), table[0].origin());
}

#[test]
fn a_sweep_refuses_a_restart() {
    let sandbox = sandbox_with_map();
    sandbox.write("input.csv", "keys\nrestart\n");
    let arguments = ["sweep", "map.ron", "--input", "input.csv", "--vary", "sv_gravity=600,800"];
    sandbox.run(&arguments).refused(&["input.csv", "`restart`"]);
}
