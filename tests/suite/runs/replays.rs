//! Replays, `wishdir verify`, and ghosts.

use super::{STAGED, attempt, finish, hold};
use crate::support::{FLOOR, Outcome, Sandbox, assert_near, corpus, map_text};
use wishdir::Buttons;
use wishdir::map::SHIPPED_MAPS;
use wishdir::runs::{Ghost, Replay, SHIPPED_REPLAYS, SHIPPED_RIDES, format_time, shipped_run, verify};

/// A sandbox with a map, and a replay of a run through it in `run.replay`.
fn recorded(inputs: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("line.ron", map_text(&format!("{FLOOR}{STAGED}")));
    sandbox.write("run.csv", inputs);
    let mut sim = sandbox.command(&[
        "sim",
        "line.ron",
        "--input",
        "run.csv",
        "--record",
        "run.replay",
        "--set",
        "sv_runspeed=300",
    ]);
    assert!(sim.stdout(std::process::Stdio::null()).status().unwrap().success());
    sandbox
}

fn verify_after(sandbox: &Sandbox, change: impl FnOnce(&mut Replay)) -> Outcome {
    let mut replay = Replay::load(&sandbox.path("run.replay")).unwrap();
    change(&mut replay);
    replay.save(&sandbox.path("changed.replay")).unwrap();
    sandbox.run(&["verify", "changed.replay", "--json"])
}

const RUN: &str = "ticks,keys\n500,forward\n";

#[test]
fn a_recorded_run_verifies_with_its_own_cvars_and_time() {
    let verdict = recorded(RUN).run(&["verify", "run.replay", "--json"]).succeeded().json();
    assert_eq!((&verdict["valid"], &verdict["finished"], &verdict["ticks"]), (&true.into(), &true.into(), &500.into()));
    assert_near(verdict["time"].as_f64().unwrap(), (1484.0 - 216.0) / 300.0, 1e-3);
}

#[test]
fn a_replay_whose_inputs_time_or_map_were_changed_is_rejected_and_says_which() {
    let sandbox = recorded(RUN);
    assert_eq!(
        verify_after(&sandbox, |replay| replay.commands[99].view.pitch = 1.0).refused(&["inputs"]).json()["changed"],
        "inputs"
    );
    assert_eq!(
        verify_after(&sandbox, |replay| replay.header.outcome.as_mut().unwrap().seconds -= 0.001)
            .refused(&["time"])
            .json()["changed"],
        "time"
    );
    verify_after(&sandbox, |replay| drop(replay.header.cvars.insert("sv_runspeed".into(), "301".into())))
        .refused(&["path at tick"]);
    sandbox.write("line.ron", map_text(&format!("{FLOOR}{}", STAGED.replace("1500", "1400"))));
    assert_eq!(verify_after(&sandbox, |_| {}).refused(&["map"]).json()["valid"], false);
}

#[test]
fn a_replay_finds_a_moved_map_through_the_flag_and_keeps_its_own_zones() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.ron", map_text(FLOOR));
    sandbox.write("run.csv", RUN);
    let zone = |kind, x| {
        format!(r#"{{"type": "{kind}", "track": 0, "point_a": [{x}, -99, 0], "point_b": [{}, 99, 99]}}"#, x + 100)
    };
    sandbox.write("zones.json", format!("[{}, {}]", zone("start", 0), zone("end", 900)));
    sandbox
        .run(&["sim", "bare.ron", "--input", "run.csv", "--zones", "zones.json", "--record", "run.replay"])
        .succeeded();
    std::fs::remove_file(sandbox.path("zones.json")).unwrap();
    std::fs::rename(sandbox.path("bare.ron"), sandbox.path("moved é.ron")).unwrap();
    sandbox.run(&["verify", "run.replay"]).refused(&["cannot find the map"]);
    assert_eq!(
        sandbox.run(&["verify", "run.replay", "--map", "moved é.ron", "--json"]).succeeded().json()["finished"],
        true
    );
}

#[test]
#[cfg(unix)]
fn a_replay_does_not_hold_the_home_folder_and_still_finds_a_map_in_it() {
    let sandbox = Sandbox::new();
    sandbox.write("ada/maps/line.ron", map_text(&format!("{FLOOR}{STAGED}")));
    sandbox.write("run.csv", RUN);
    let succeeds = |arguments: &[&str]| {
        sandbox.command(arguments).env("HOME", sandbox.path("ada")).output().unwrap().status.success()
    };
    assert!(succeeds(&["sim", "ada/maps/line.ron", "--input", "run.csv", "--record", "run.replay"]));
    let file = String::from_utf8_lossy(&std::fs::read(sandbox.path("run.replay")).unwrap()).into_owned();
    assert!(file.contains(r#""map_path":"~/maps/line.ron""#) && !file.contains("/ada"));
    assert!(succeeds(&["verify", "run.replay"]));
}

#[test]
fn an_hour_long_replay_is_small_and_verifies() {
    let sandbox = recorded("ticks,turn,keys\n240000,3,left jump\n");
    assert!(sandbox.path("run.replay").metadata().unwrap().len() < 2 << 20);
    assert_eq!(sandbox.run(&["verify", "run.replay", "--json"]).succeeded().json()["ticks"], 240_000);
}

#[test]
fn a_cut_off_foreign_or_later_replay_gets_a_clear_error() {
    let sandbox = recorded(RUN);
    let bytes = std::fs::read(sandbox.path("run.replay")).unwrap();
    let cases: [(&[u8], &str); 4] = [
        (&bytes[..bytes.len() - 40], "damaged"),
        (b"", "not a Wishdir replay"),
        (b"wishdir replay 4\n", "version 4"),
        (b"9:{SHAVITREPLAYFORMAT}{FINAL}\n", "shavit"),
    ];
    for (bytes, cause) in cases {
        sandbox.write("bad.replay", bytes);
        sandbox.run(&["verify", "bad.replay"]).refused(&["bad.replay", cause]);
    }
}

#[test]
fn the_replays_of_a_run_and_its_stages_verify_even_after_a_false_start_and_a_stage_back() {
    let mut attempt = attempt("");
    let mut runs = Vec::new();
    for (ticks, buttons) in [
        (100, Buttons::FORWARD),
        (400, Buttons::BACK),
        (560, Buttons::FORWARD),
        (1, Buttons::STAGE_BACK),
        (400, Buttons::FORWARD),
    ] {
        runs = if buttons == Buttons::BACK { Vec::new() } else { runs };
        runs.extend(hold(&mut attempt, ticks, buttons));
    }
    assert_eq!(runs.len(), 4);
    for run in runs {
        let verdict =
            verify(&Replay::from_bytes(&run.replay.to_bytes()).unwrap(), attempt.simulation().level().clone()).unwrap();
        assert_eq!((verdict.fault, verdict.outcome), (None, Some(run.outcome)));
    }
}

#[test]
fn a_ghost_is_at_the_start_line_at_zero_and_at_the_finish_at_its_time() {
    let ghost = finish(&mut attempt("")).unwrap().replay.ghost();
    assert_near(ghost.at(0.0).0.origin.x, 216.0, 0.01);
    let (frame, velocity) = ghost.at(ghost.seconds.unwrap());
    assert_near(frame.origin.x, 1484.0, 0.01);
    assert_near(velocity.x, 260.0, 0.05);
}

#[test]
fn every_track_of_every_shipped_map_has_a_replay_that_verifies_from_an_empty_folder() {
    for (name, _) in SHIPPED_MAPS {
        let level = wishdir::load_level(name).unwrap();
        for skill in ["casual", "practised", "expert", "perfect"] {
            assert!(level.tracks().all(|track| shipped_run(&level, track, skill).is_some()), "{name}, {skill}");
        }
    }
    let rides = SHIPPED_RIDES.iter().map(|&(name, _, bytes)| (name, bytes));
    for (name, bytes) in SHIPPED_REPLAYS.iter().copied().chain(rides) {
        let sandbox = Sandbox::new();
        sandbox.write("shipped.replay", bytes);
        assert_eq!(sandbox.run(&["verify", "shipped.replay", "--json"]).succeeded().json()["finished"], true, "{name}");
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn shavit_replays_load_as_ghosts() {
    // The frames before, in and after the run, and its time, as each file's header states them.
    let cases = [
        ("bhop_1derland", 2139, 16.711),
        ("bhop_bfur", 150 + 983 + 159, 9.829),
        ("surf_anoobis", 133 + 3082 + 10, 114.303),
        ("surf_anoobis_s1", 99 + 769 + 9, 11.636),
    ];
    for (name, frames, seconds) in cases {
        let ghost = Ghost::load(corpus(&format!("replays/{name}.replay")).as_ref()).unwrap();
        assert!(name.starts_with(&ghost.map) && ghost.frames.len() == frames, "{}", ghost.map);
        assert_near(ghost.seconds.unwrap(), seconds, 1e-3);
        let jumps = ghost.frames.windows(2).filter(|pair| pair[0].teleports_to(&pair[1])).count();
        assert!(jumps < 10 && ghost.frames.iter().all(|frame| frame.view.pitch.abs() <= 90.0), "{name}");
    }
}

#[test]
fn times_read_as_a_surfer_writes_them() {
    assert_eq!(
        [0.0004, 9.9996, 62.345, 3600.5, -0.25].map(format_time),
        ["0.000", "10.000", "1:02.345", "1:00:00.500", "-0.250"]
    );
}

#[test]
fn a_replay_on_a_renamed_copy_of_a_shipped_map_finds_that_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ron", SHIPPED_MAPS[0].1);
    sandbox.write("run.csv", RUN);
    sandbox.run(&["sim", "mine.ron", "--input", "run.csv", "--record", "run.replay"]).succeeded();
    sandbox.run(&["verify", "run.replay"]).succeeded();
}
