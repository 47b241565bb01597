//! Sweeps and plots.

use super::CLEAN;
use crate::support::{FLOOR, Row, Sandbox, assert_near, map_text, rows};

fn track() -> Sandbox {
    let sandbox = Sandbox::new();
    let zones = "Zone(kind: Start, from: (-200, -99, 0), to: (200, 99, 99)), Zone(kind: End, from: (1232, -99, 0), to: (1300, 99, 99)),";
    sandbox.write("track.ron", map_text(&format!("{FLOOR}{zones}")));
    sandbox.write("run.csv", "ticks,keys\n400,forward\n");
    sandbox
}

fn sweep(sandbox: &Sandbox, extra: &[&str]) -> Vec<Row> {
    rows(&sandbox.run(&[&["sweep", "track.ron", "--input", "run.csv"], extra].concat()).succeeded().stdout)
}

#[test]
fn each_value_gets_its_time_speeds_distance_and_the_tick_at_which_it_left_the_first_path() {
    let table = sweep(&track(), &["--vary", "sv_runspeed=250,320,100"]);
    // 1,000 units lie between the zones for the hull.
    for (row, speed) in table.iter().zip([250.0, 320.0]) {
        assert_near(row.number("time"), 1000.0 / speed, 1e-3);
        assert_near(row.number("top_speed"), speed, 0.01);
        assert_near(row.number("distance"), 1216.0 + 2.4, 2.4);
    }
    assert_eq!(table.iter().map(|row| row.text("finished")).collect::<Vec<_>>(), ["1", "1", "0"]);
    // Against 250, a run at 320 gains 5.25 u/s more each tick, less friction: 0.079 × (1 + 2 + … + n) passes 1 at n = 5.
    assert_eq!([table[0].text("left_path_at"), table[1].text("left_path_at")], ["", "5"]);
}

#[test]
fn ranges_and_two_cvars_give_every_combination_in_order() {
    let table = sweep(&track(), &["--vary", "sv_gravity=-100..100:100", "--vary", "sv_friction=4,0.1..0.3:0.2"]);
    let values: Vec<String> =
        table.iter().map(|row| format!("{} {}", row.text("sv_gravity"), row.text("sv_friction"))).collect();
    assert_eq!(values, ["-100 4", "-100 0.1", "-100 0.3", "0 4", "0 0.1", "0 0.3", "100 4", "100 0.1", "100 0.3"]);
}

#[test]
fn a_cvar_that_takes_words_is_swept_by_them() {
    let table = sweep(&track(), &["--vary", "sv_style=normal,sideways"]);
    assert_eq!([table[0].text("sv_style"), table[1].text("sv_style")], ["normal", "sideways"]);
}

#[test]
fn bad_values_are_refused_by_name() {
    let sandbox = track();
    for (vary, cause) in [
        ("sv_gravty=1", "sv_gravity"),
        ("sv_gravity=1,nan", "`nan`"),
        ("sv_gravity=0..9:0", "limit"),
        ("fov=80,90", "not a movement"),
        ("sv_gravity=", "sv_gravity"),
    ] {
        sandbox.run(&["sweep", "track.ron", "--input", "run.csv", "--vary", vary]).refused(&[cause]);
    }
}

#[test]
fn with_solve_the_bot_finds_a_run_for_each_value_and_a_replay_can_be_swept() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(CLEAN));
    let solved = rows(
        &sandbox
            .run(&["sweep", "map.ron", "--solve", "--work", "20", "--vary", "sv_gravity=800,500"])
            .succeeded()
            .stdout,
    );
    assert!(solved.len() == 2 && solved.iter().all(|row| row.text("finished") == "1"));

    sandbox.run(&["solve", "map.ron", "--work", "20", "--out", "bot.replay"]).succeeded();
    let replayed = rows(
        &sandbox
            .run(&["sweep", "map.ron", "--input", "bot.replay", "--raw", "--vary", "sv_gravity=800,5000"])
            .succeeded()
            .stdout,
    );
    assert_eq!([replayed[0].text("time"), replayed[1].text("finished")], [solved[0].text("time"), "0"]);
}

#[test]
fn plots_are_drawn_as_png_and_svg() {
    let sandbox = track();
    sweep(&sandbox, &["--vary", "sv_runspeed=200,300", "--vary", "sv_friction=2,4", "--plot", "sweep.svg"]);
    let svg = std::fs::read_to_string(sandbox.path("sweep.svg")).unwrap();
    assert!(["Top speed", "sv_runspeed", "sv_friction 2"].iter().all(|label| svg.contains(label)));

    sandbox.run(&["sim", "track.ron", "--input", "run.csv", "--plot", "run.png"]).succeeded();
    let picture = image::open(sandbox.path("run.png")).unwrap().into_rgb8();
    let at_top_speed = picture.pixels().filter(|pixel| pixel[0] > 180 && pixel[1] < 30 && pixel[2] < 30).count();
    assert!(at_top_speed > 500, "{at_top_speed} red pixels");
    sandbox.run(&["sim", "track.ron", "--input", "run.csv", "--plot", "run.gif"]).refused(&[".png or .svg"]);
}

#[test]
fn a_table_in_seconds_is_the_same_run_at_every_tick_rate() {
    let sandbox = track();
    let vary = ["--vary", "sv_tick_interval=0.015,0.01,0.005"];
    assert!(
        sandbox.run(&[&["sweep", "track.ron", "--input", "run.csv"], &vary[..]].concat()).stderr.contains("`seconds`")
    );
    // Thirty rows of 0.05 s, which is no whole number of ticks of 0.015.
    sandbox.write("run.csv", format!("seconds,turn_rate,keys\n{}", "0.05,60,forward\n".repeat(30)));
    for row in sweep(&sandbox, &vary) {
        assert_near(row.number("time"), 1.5, 1e-4);
    }
    let turned =
        rows(&sandbox.run(&["sim", "track.ron", "--input", "run.csv", "--set", "sv_tick_interval=0.01"]).stdout);
    assert_eq!(turned.len(), 150);
    assert_near(turned[149].number("yaw"), 90.0, 0.01);
    sandbox.write("run.csv", "Seconds,Turn Rate\n1.5,60\n");
    assert_near(rows(&sandbox.run(&["sim", "track.ron", "--input", "run.csv"]).stdout)[99].number("yaw"), 90.0, 0.01);
    sandbox.write("run.csv", "seconds,keys\n0.001,jump\n-1,\n");
    sandbox.run(&["sim", "track.ron", "--input", "run.csv"]).refused(&["`seconds`", "run.csv:3"]);
}

#[test]
fn a_plot_takes_a_log_axis_and_shows_teleports_and_boosts() {
    let sandbox = track();
    sweep(&sandbox, &["--vary", "sv_airaccelerate=1,10,100,1000", "--plot", "log.svg", "--log"]);
    let svg = std::fs::read_to_string(sandbox.path("log.svg")).unwrap();
    let dots = regex::Regex::new(r#"<circle cx="(\d+)""#).unwrap();
    let x: Vec<f32> = dots.captures_iter(&svg).take(4).map(|found| found[1].parse().unwrap()).collect();
    assert_near(x[1] - x[0], x[3] - x[2], 1.0);
    let zero = ["sweep", "track.ron", "--input", "run.csv", "--vary", "sv_gravity=0,1", "--plot", "log.svg", "--log"];
    sandbox.run(&zero).refused(&["above 0"]);

    let items = r#"Spawn(at: (0, 0, 1)), Booster(from: (200, -99, 0), to: (250, 99, 99), velocity: (300, 0, 0)),
        Zone(kind: Teleport, from: (600, -99, 0), to: (650, 99, 99), destination: (0, 900, 1)),"#;
    sandbox.write("trip.ron", map_text(&format!("{FLOOR}{items}")));
    for (map, has_both) in [("trip.ron", true), ("track.ron", false)] {
        sandbox.run(&["sim", map, "--input", "run.csv", "--plot", "run.svg"]).succeeded();
        let svg = std::fs::read_to_string(sandbox.path("run.svg")).unwrap();
        assert_eq!([svg.contains("teleport"), svg.contains("boost")], [has_both; 2]);
    }
}

#[test]
fn riders_follow_a_replays_line_under_values_that_its_own_inputs_fall_under() {
    let sandbox = Sandbox::new();
    sandbox.run(&["solve", "surf_daybreak", "--skill", "casual", "--work", "20", "--out", "run.replay"]).succeeded();
    let swept = |extra: &[&str]| {
        let sweep = ["sweep", "surf_daybreak", "--input", "run.replay", "--vary", "sv_tickrate=66.6667,100"];
        rows(&sandbox.run(&[&sweep, extra].concat()).succeeded().stdout)
    };
    assert_eq!(swept(&["--raw"])[1].text("finished"), "0");
    let followed = swept(&["--seeds", "3"]);
    assert_eq!(followed[1].text("sv_tickrate"), "100");
    for row in &followed {
        assert!(row.text("finished") == "1" && row.number("finish_share") > 0.5);
        assert!((0.001..0.5).contains(&row.number("time_spread")), "{}", row.number("time_spread"));
    }
}

#[test]
fn configs_are_values_and_each_map_gets_its_rows() {
    let sandbox = track();
    sandbox.write("slow.cfg", "sv_runspeed 250\n");
    sandbox.write("fast.cfg", "sv_runspeed 320\n");
    let far = std::fs::read_to_string(sandbox.path("track.ron")).unwrap().replace("1232", "732");
    sandbox.write("near.ron", far);
    let sweep =
        ["sweep", "track.ron", "near.ron", "--input", "run.csv", "--vary", "config=slow.cfg,fast.cfg", "--seeds", "2"];
    let table = rows(&sandbox.run(&[&sweep[..], &["--plot", "maps.svg"]].concat()).succeeded().stdout);
    let expected = [
        ("track", "slow.cfg", 4.0),
        ("track", "fast.cfg", 3.125),
        ("near", "slow.cfg", 2.0),
        ("near", "fast.cfg", 1.5625),
    ];
    assert_eq!(table.len(), expected.len());
    for (row, (map, config, seconds)) in table.iter().zip(expected) {
        assert_eq!([row.text("map"), row.text("config")], [map, config]);
        assert_near(row.number("time"), seconds, 1e-3);
        assert_eq!([row.number("time_spread"), row.number("finish_share")], [0.0, 1.0]);
    }
    sandbox
        .run(&["sweep", "track.ron", "--input", "run.csv", "--vary", "config=slow.cfg,gone.cfg"])
        .refused(&["gone.cfg"]);
}
