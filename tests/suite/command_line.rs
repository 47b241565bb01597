//! The command line as scripts use it: `sim`'s tables, `info`, `cvars`, and exit statuses.

use crate::support::{FLOOR, Outcome, Ride, Sandbox, map_text, rows, v};
use wishdir::Buttons;

const INPUT: &str = "ticks,yaw,turn,keys\n40,90,,forward\n1,,,forward jump\n60,,1.5,left\n";

fn sim(input: impl AsRef<[u8]>, extra: &[&str]) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.write("flat é.ron", map_text(FLOOR));
    sandbox.write("my input.csv", input);
    sandbox.run(&[&["sim", "flat é.ron", "--input", "my input.csv"], extra].concat())
}

#[test]
fn sim_prints_the_librarys_own_bits_a_row_a_tick() {
    let output = sim(INPUT, &[]).succeeded().stdout;
    assert!(output.starts_with("tick,x,y,z,vx,vy,vz,speed,yaw,pitch,on_ground,ducked,events,clock,stage\n1,"));
    let mut ride = Ride::standing("", "");
    ride.view.yaw = 90.0;
    ride.hold(40, Buttons::FORWARD).hold(1, Buttons::FORWARD | Buttons::JUMP);
    for _ in 0..60 {
        ride.view.yaw += 1.5;
        ride.hold(1, Buttons::LEFT);
    }
    let table = rows(&output);
    assert_eq!((table.len(), table[100].origin(), table[100].number("yaw")), (101, ride.origin, 180.0));
    assert_eq!(table[40].text("events"), "jump");
}

#[test]
fn negative_numbers_work_in_flags_and_move_columns_replace_the_keys() {
    let table = rows(
        &sim(
            "keys,forwardmove,sidemove,note\nforward,0,-400,x\n",
            &["--origin", "-925.5,-1208,500", "--velocity", "-100,0,0"],
        )
        .succeeded()
        .stdout,
    );
    assert!(table[0].origin().abs_diff_eq(v(-927.0, -1207.55, 499.91), 1e-3));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{INPUT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 8] = [
        INPUT.replace('\n', "\r\n").into(),
        utf16,
        INPUT.replace(',', ";").replace("1.5", "1,5").into(),
        INPUT.replace(',', "\t").to_uppercase().into(),
        [b"Run by Ren\xe9, 2 May\n\n", INPUT.as_bytes()].concat(),
        format!("\u{feff}{}\n\n,,,\n", INPUT.replace(',', " , ")).into(),
        INPUT.replace("1.5", "\"1,5\"").replace("40", "40.0").into(),
        INPUT.replace("40", "4e1").replace("60", "6.000E+01").into(),
    ];
    let expected = sim(INPUT, &[]).succeeded().stdout;
    for (index, variant) in variants.iter().enumerate() {
        assert!(sim(variant, &[]).succeeded().stdout == expected, "variant {index}");
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    let cases = [
        ("ticks,keys\n1,\n\n5,foward\n", "input.csv:4", "did you mean `forward`"),
        ("yaw\nNaN\n", "input.csv:2", "`yaw`"),
        ("ticks\n15e-1\n", "input.csv:2", "`ticks`"),
        ("ticks\n-1e1\n", "input.csv:2", "`ticks`"),
        ("ticks\n-3\n", "input.csv:2", "`ticks`"),
        ("ticks,turn\n5,1,5\n", "input.csv:2", "decimal commas"),
        ("ticks\n9999999\n", "input.csv:2", "limit"),
        ("yaw,YAW\n", "input.csv:1", "twice"),
        ("40,90,forward\n", "input.csv:1", "no header"),
        ("", "input.csv", "empty"),
    ];
    for (input, place, cause) in cases {
        assert_eq!(sim(input, &[]).refused(&[place, cause]).stdout, "");
    }
}

#[test]
fn a_wrong_call_has_status_2_and_a_bad_cvar_status_1() {
    for flags in [&["--origin", "1,2"][..], &["--origin", "1,2,inf"], &["--set", "sv_gravity"], &["--nonsense"]] {
        assert_eq!(sim(INPUT, flags).status, Some(2), "{flags:?}");
    }
    sim(INPUT, &["--set", "sv_airacelerate=5"]).refused(&["did you mean `sv_airaccelerate`"]);
    sim(INPUT, &["--set", "sv_tick_interval=0"]).refused(&["sv_tick_interval", "0.001"]);
}

#[test]
fn sim_ignores_the_users_config_and_cvars_shows_it() {
    let sandbox = Sandbox::new();
    sandbox.write("data/config.ron", r#"(version: 1, cvars: {"sv_gravity": 100})"#);
    sandbox.write("fall.csv", "ticks\n1\n");
    let fall = sandbox.run(&["sim", "test_yard", "--input", "fall.csv", "--origin", "0,0,500"]).succeeded();
    assert_eq!(rows(&fall.stdout)[0].number("vz"), -12.0);
    let cvars = sandbox.run(&["cvars", "--json"]).succeeded().json();
    let gravity = cvars.as_array().unwrap().iter().find(|cvar| cvar["name"] == "sv_gravity").unwrap();
    assert_eq!([&gravity["value"], &gravity["default"]], [100.0, 800.0]);
}

#[test]
fn info_describes_a_shipped_map_from_an_empty_folder() {
    let info = Sandbox::new().run(&["info", "surf_sandstone", "--json"]).succeeded().json();
    assert_eq!(
        (&info["format"], &info["warnings"], &info["unsupported"]),
        (&"ron".into(), &serde_json::json!([]), &serde_json::json!({}))
    );
    assert!(info["zones"].as_array().unwrap().iter().any(|zone| zone["type"] == "end" && zone["track"] == 1));
    assert_eq!(info["spawn"]["angles"], serde_json::json!([0.0, 0.0, 0.0]));
}

#[test]
fn a_closed_pipe_ends_sim_quietly_and_the_replay_is_still_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("long.csv", "ticks\n50000\n");
    let mut sim = sandbox.command(&["sim", "test_yard", "--input", "long.csv", "--record", "run.replay"]);
    let mut sim = sim.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    drop(sim.stdout.take());
    let output = sim.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert_eq!(sandbox.run(&["verify", "run.replay", "--json"]).succeeded().json()["ticks"], 50_000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clear_error() {
    sim(INPUT, &["--record", "/dev/full"]).refused(&["/dev/full", "No space left"]);
}

#[test]
fn completions_are_printed_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Sandbox::new().run(&["completions", shell]).succeeded().stdout.contains("turn-rate"), "{shell}");
    }
}

#[test]
fn an_output_never_replaces_the_map_or_the_input() {
    let sandbox = Sandbox::new();
    let (map, input) = (sandbox.write("a.ron", map_text(FLOOR)), sandbox.write("a.csv", INPUT));
    sandbox.run(&["solve", "a.ron", "--out", "./a.ron"]).refused(&["a.ron", "would replace"]);
    #[cfg(feature = "client")]
    sandbox.run(&["screenshot", "a.ron", "--out", "a.ron"]).refused(&["a.ron", "would replace"]);
    sandbox.run(&["sim", "a.ron", "--input", "a.csv", "--record", "a.csv"]).refused(&["a.csv", "would replace"]);
    assert_eq!([map, input].map(|file| std::fs::read_to_string(file).unwrap()), [map_text(FLOOR), INPUT.into()]);
}

#[test]
fn a_column_that_is_nearly_a_known_one_is_pointed_out() {
    let warnings = sim("ticks,key,Yaw (deg),notes\n1,forward,90,x\n", &[]).succeeded().stderr;
    assert!(warnings.contains("`keys`?") && warnings.contains("`yaw`?") && !warnings.contains("notes"), "{warnings}");
    assert_eq!(sim(sim(INPUT, &[]).stdout, &[]).succeeded().stderr, "");
}

#[test]
fn every_column_that_sim_does_not_act_on_gets_a_warning() {
    let warnings = sim("ticks,reset,jump,reward,episode\n1,1,1,0,0\n", &[]).succeeded().stderr;
    for words in ["`reset` is ignored: write `restart`", "`jump` is ignored: write `jump`", "`reward`, `episode` are"] {
        assert!(warnings.contains(words), "{warnings}");
    }
    assert!(sim("ticks,on_ground,reset\n1,1,1\n", &[]).succeeded().stderr.contains("`reset`"));
}

#[test]
#[cfg(feature = "client")]
fn a_file_dropped_on_the_program_is_opened_as_a_map_or_a_replay() {
    let sandbox = Sandbox::new();
    for (file, command) in [("my map.bsp", "play"), ("run.REPLAY", "watch")] {
        sandbox.write(file, "neither");
        let refusal = |arguments: &[&str]| {
            let output =
                sandbox.command(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
            (output.status.code(), String::from_utf8(output.stderr).unwrap())
        };
        let dropped = refusal(&[file]);
        assert!(dropped.0 == Some(1) && dropped.1.contains(file), "{dropped:?}");
        assert_eq!(dropped, refusal(&[command, file]));
    }
}
