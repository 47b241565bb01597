//! Config files: their mistakes, their layers, saving them, and the forms in which people save them.

use crate::support::{Ride, Sandbox, rules_with, v};
use std::path::Path;
use wishdir::settings::{Edit, Key, Layer, PRESETS, Settings, Value, save_edits};

const RON: &str = "// Café\n(\n    version: 1,\n    cvars: (\n        sv_gravity: 600, // low\n        hud_keys: false,\n    ),\n    binds: {\"x\": \"echo café\"},\n    aliases: {\"hop\": \"+jump\"},\n)\n";
const CFG: &str = "// Café\nsv_gravity \"600\" // low\nhud_keys 0; bind x \"echo café\"\nalias hop +jump\n";

fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<Settings, String> {
    let mut settings = Settings::default();
    let loaded = settings.apply_config(Layer::ConfigFlag, &Sandbox::new().write(name, contents));
    loaded.map(|_| settings).map_err(|error| error.to_string())
}

#[test]
fn every_preset_loads_and_the_default_one_changes_nothing() {
    let preset = |name: &str| {
        let mut settings = Settings::default();
        assert_eq!(settings.apply_config(Layer::Defaults, Path::new(name)), Ok(Vec::new()));
        (settings.rules(), settings.preferences())
    };
    PRESETS.iter().for_each(|shipped| drop(preset(shipped.name)));
    assert_eq!(preset("default"), (Settings::default().rules(), Settings::default().preferences()));
    assert_eq!(preset("100tick").0.movement.tick_interval, 0.01);
    assert_eq!(preset("stock").0.movement.air_accelerate, 10.0);
}

#[test]
fn every_default_bind_is_a_real_command() {
    let mut settings = Settings::default();
    settings.apply_config(Layer::Defaults, Path::new("binds")).unwrap();
    for key in Key::all() {
        let effects = settings.run_key(key, true);
        assert!(effects.errors.is_empty() && effects.skipped.is_empty(), "{key}: {effects:?}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_and_what_was_meant() {
    let cases = [
        ("a.ron", RON.replace("sv_gravity", "sv_gravty"), ["a.ron:5:9", "did you mean `sv_gravity`?"]),
        ("a.ron", RON.replace("600", "inf"), ["a.ron:5:9", "`sv_gravity` must be a number"]),
        ("a.ron", RON.replace("600,", "600"), ["a.ron:", "comma"]),
        ("a.ron", RON.replace("\"x\"", "\"mouse9\""), ["a.ron:8", "unknown key `mouse9`"]),
        ("a.ron", RON.replace("binds", "bindings"), ["a.ron:8", "`bindings`"]),
        ("a.ron", RON.replace("version: 1", "version: 2, new: 1"), ["a.ron", "version 2"]),
        ("a.cfg", CFG.replace("600", "6,5"), ["a.cfg:2", "not `6,5`"]),
        ("a.cfg", "\u{1}\0\0\0junk".into(), ["a.cfg", "not a text file"]),
    ];
    for (name, text, words) in cases {
        let error = load(name, text).unwrap_err();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn a_misspelt_cvar_in_a_cfg_leads_the_notice_of_skipped_commands() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("a.cfg", "rate 100000\nsv_airacelerate 100\nexec banned_user.cfg\nbind JOY1 +jump");
    let notices = Settings::default().apply_config(Layer::ConfigFlag, &path).unwrap();
    assert!(notices[0].contains("here: sv_airacelerate (did you mean `sv_airaccelerate`?), rate"), "{notices:?}");
}

#[test]
fn a_config_means_the_same_however_it_was_saved() {
    for (name, text) in [("a.ron", RON), ("a.cfg", CFG), ("no extension é", RON)] {
        let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let forms: [Vec<u8>; 7] = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}{text}").into(),
            utf16,
            text.chars().map(|letter| letter as u8).collect(),
            text.replace('\n', " \t\n\n  ").into(),
            text.replace("sv_gravity", "SV_Gravity").into(),
        ];
        for form in forms {
            let settings = load(name, form).unwrap();
            assert_eq!((settings.rules().movement.gravity, settings.preferences().hud_keys), (600.0, false));
            assert_eq!(settings.bind(Key::parse("X").unwrap()), Some("echo café"));
        }
    }
}

#[test]
fn a_reload_with_a_mistake_keeps_the_last_good_values() {
    let sandbox = Sandbox::new();
    let mut settings = Settings::default();
    settings.apply_config(Layer::ConfigFlag, &sandbox.write("a.cfg", "sv_gravity 600\nfov 100")).unwrap();
    sandbox.write("a.cfg", "sv_gravity 500\nfov wide");
    assert!(settings.reload(Layer::ConfigFlag).is_err());
    assert_eq!((settings.rules().movement.gravity, settings.preferences().fov), (600.0, 100.0));
    sandbox.write("a.cfg", "sv_gravity 500");
    settings.reload(Layer::ConfigFlag).unwrap();
    assert_eq!((settings.rules().movement.gravity, settings.preferences().fov), (500.0, 90.0));
}

#[test]
fn an_overridden_edit_names_the_layer_that_wins() {
    let mut settings = Settings::default();
    settings.set(Layer::SetFlag, "fov", "110").unwrap();
    let mut edited = Settings::default();
    edited.set(Layer::Defaults, "fov", "100").unwrap();
    assert_eq!(settings.adopt(Layer::Defaults, &edited), ["your change to `fov` is overridden by --set"]);
    assert_eq!(settings.preferences().fov, 110.0);

    let notice = settings.keep(&Edit::Cvar("fov", Value::Number(120.0))).unwrap();
    assert!(notice.contains("overridden by --set at the next start"));
    assert_eq!(settings.preferences().fov, 120.0);
}

#[test]
fn a_tick_rate_that_is_kept_is_in_force_at_once_over_an_interval_from_a_flag() {
    let mut settings = Settings::default();
    settings.apply(Layer::SetFlag, &Edit::Cvar("sv_tick_interval", Value::Number(0.02)));
    assert!(settings.keep(&Edit::Cvar("sv_tickrate", Value::Number(100.0))).unwrap().contains("overridden"));
    assert_eq!(settings.rules().movement.tick_interval, 0.01);
}

#[test]
fn saving_keeps_what_the_file_already_holds_and_never_overwrites_a_typo() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("config.ron", RON);
    let backslash = Key::parse("\\").unwrap();
    let folders = Edit::Cvar("fs_game_folders", Value::Text("C:\\Games \"é\"".into()));
    let edits = [folders, Edit::Bind(backslash, "noclip".into()), Edit::Reset("hud_keys")];
    save_edits(&path, &edits).unwrap();
    let saved = load("config.ron", std::fs::read(&path).unwrap()).unwrap();
    assert_eq!((saved.rules().movement.gravity, saved.preferences().hud_keys), (600.0, true));
    assert_eq!(saved.preferences().fs_game_folders, "C:\\Games \"é\"");
    assert_eq!(saved.bind(backslash), Some("noclip"));

    sandbox.write("config.ron", "(cvars: (fov: ");
    assert!(save_edits(&path, &edits).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "(cvars: (fov: ");
}

#[test]
fn saved_settings_read_back_whichever_of_their_parts_are_empty() {
    let key = Key::parse("i").unwrap();
    let edits = [
        Edit::Reset("fov"),
        Edit::Cvar("fov", Value::Number(100.0)),
        Edit::Bind(key, "hi".into()),
        Edit::Alias("hi".into(), "".into()),
    ];
    for edit in edits {
        let sandbox = Sandbox::new();
        save_edits(&sandbox.path("config.ron"), std::slice::from_ref(&edit)).unwrap();
        let saved = load("config.ron", std::fs::read(sandbox.path("config.ron")).unwrap()).unwrap();
        assert_eq!(saved.bind(key).is_some(), matches!(edit, Edit::Bind(..)));
    }
    assert!(load("a.ron", "(cvars: (\n// fov: 100,\n), binds: {})").is_ok());
    assert!(load("a.ron", "(cvars: (fov, 100))").is_err());
    assert!(load("a.ron", "\n").unwrap_err().contains("the config is empty"));
}

#[test]
fn the_manual_lists_every_command_and_its_example_config_loads() {
    let playing = include_str!("../../docs/playing.md");
    for command in wishdir::settings::COMMANDS {
        assert!(playing.contains(&format!("| `{}` | {} |", command.usage(), command.help)), "{}", command.usage());
    }
    let example = include_str!("../../docs/configs.md").split("```").find_map(|block| block.strip_prefix("ron"));
    assert_eq!(load("example.ron", example.unwrap()).unwrap().rules().movement.air_accelerate, 100.0);
}

#[test]
fn a_servers_config_sets_cvars_through_sm_cvar() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("server.cfg", "sm_cvar sv_airaccelerate \"1000\"\nSM_CVAR mp_falldamage 0\n");
    let mut settings = Settings::default();
    let notices = settings.apply_config(Layer::ConfigFlag, &path).unwrap();
    assert_eq!(settings.rules().movement.air_accelerate, 1000.0);
    assert!(matches!(&notices[..], [only] if only.ends_with("means nothing here: mp_falldamage")), "{notices:?}");
}

#[test]
fn a_cfg_value_past_its_range_is_clamped_as_the_engine_does_and_the_player_is_told() {
    let sandbox = Sandbox::new();
    let cfg = "sv_airaccelerate \"99999999999\"\nsm_cvar sv_friction -1\nsv_stamina 2\nsv_coyote_ticks 3.9\n";
    let mut settings = Settings::default();
    let notices = settings.apply_config(Layer::ConfigFlag, &sandbox.write("a.cfg", cfg)).unwrap();
    assert_eq!(settings.rules(), rules_with("sv_airaccelerate=1000000 sv_friction=0 sv_stamina=1 sv_coyote_ticks=3"));
    assert!(notices.len() == 4 && notices[0].contains("99999999999 is taken as 1000000"), "{notices:?}");
    assert_eq!(settings.run_line("sv_friction -1").errors.len(), 1);
    assert!(load("a.ron", "(cvars: (sv_friction: -1))").unwrap_err().contains("must be a number from 0"));
}

#[test]
fn a_servers_patch_and_a_maps_command_are_clamped_too() {
    use crate::formats::make_vmf::{entity, sample};
    let sandbox = Sandbox::new();
    sandbox.write("patches/shavit-mapfixes.cfg", r#""Map fixes" { "a" { "sv_maxvelocity" "9999999" } }"#);
    let logic = entity("point_servercommand", &[("targetname", "server")], "")
        + &entity("logic_auto", &[("OnMapSpawn", "server,Command,sv_airaccelerate 99999999,0,-1")], "");
    let options = wishdir::LevelOptions::new().patches(sandbox.path("patches"));
    let level = options.load(sandbox.write("a.vmf", sample() + &logic)).unwrap();
    let mut ride = Ride::on(level, "", v(0.0, 0.0, 1.0), v(0.0, 0.0, 0.0));
    let movement = ride.wait(30).simulation.rules().movement;
    assert_eq!((movement.max_velocity, movement.air_accelerate), (100_000.0, 1_000_000.0));
}

#[test]
fn each_printed_default_gives_the_defaults_when_it_is_written_back() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run(&["cvars", "--json"]).succeeded().json();
    let json_line = |cvar: &serde_json::Value| format!("{} {}", cvar["name"].as_str().unwrap(), cvar["default"]);
    let mut lines: Vec<String> = listed.as_array().unwrap().iter().map(json_line).collect();
    let page = sandbox.run(&["cvars", "--markdown"]).succeeded().stdout;
    for row in page.lines().filter(|row| row.starts_with("| `")) {
        let cells: Vec<&str> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        lines.push(format!("{} \"{}\"", cells[1], cells[2]));
    }
    assert_eq!(lines.len(), 2 * listed.as_array().unwrap().len());
    let defaults = Settings::default();
    for line in lines.iter().map(String::as_str).chain(["sv_tickrate 66.67"]) {
        let mut settings = Settings::default();
        assert_eq!(settings.apply_config(Layer::Defaults, &sandbox.write("a.cfg", line)), Ok(Vec::new()));
        assert!(settings.rules() == defaults.rules() && settings.preferences() == defaults.preferences(), "{line}");
    }
}

#[test]
fn a_typing_slip_in_ron_is_named_at_its_place() {
    let cases = [
        ("600", "600,5", "5:21", "`600,5` has a decimal comma"),
        ("600", "1 600", "5:21", "has a space in it"),
        ("600", "1'600", "5:21", "thousands separator"),
        ("600", "−600", "5:21", "typographic dash"),
        ("600", "600°", "5:24", "is a unit"),
        ("600", "600 ups", "5:21", "has a unit"),
        (": 600", ":\u{a0}600", "5:20", "non-breaking"),
        (": 600", " = 600", "5:20", "write `name: value`"),
        ("600,", "600;", "5:24", "write a comma"),
        ("600,", "600，", "5:24", "full-width"),
        ("600,", "600,,", "5:24", "two commas"),
        ("// low", "# low", "5:26", "a comment starts with `//`"),
        ("\"echo café\"", "“echo café”", "8:18", "curly quote"),
        ("café\"", "café”", "8:28", "curly quote"),
        ("café\"", "café", "8:18", "no closing quote"),
        ("\"echo café\"", "'echo café'", "8:18", "single quote"),
        ("echo café", "exec D:\\cfg", "8:26", "backslash"),
    ];
    for (right, slip, place, words) in cases {
        let error = load("a.ron", RON.replacen(right, slip, 1)).unwrap_err();
        assert!(error.contains(words) && error.ends_with(&format!("a.ron:{place}")), "{slip}: {error}");
    }
    // What would be a slip elsewhere is not blamed inside a text or a comment.
    let sound = RON.replace("// low", "// “low” = 0,5;").replace("echo café", "echo “a = 1,5”");
    assert!(load("a.ron", sound.replace("aliases", "others")).unwrap_err().contains("`others`"));
}

#[test]
fn a_typing_slip_is_named_in_a_map_a_patch_and_a_file_of_accepted_findings() {
    let sandbox = Sandbox::new();
    let floor = |to: &str| crate::support::map_text(&format!("Box(from: (0, 0, 0), to: {to})"));
    for (to, words) in [("(64, 64,5, 64)", "`64,5` has a decimal comma"), ("(64,64,5,64)", "decimal comma")] {
        sandbox.write("a.ron", floor(to));
        sandbox.run(&["info", "a.ron"]).refused(&["a.ron:1:", words]);
    }
    sandbox.write("a.ron", floor("(64,64,64), glow: True"));
    sandbox.run(&["info", "a.ron"]).refused(&["`True` is no flag"]);
    sandbox.write("a.ron", floor("(64,64,64)"));
    sandbox.write("a.accepted", "(version: 1, accepted: [(kind: “seam”, at: (0, 0, 0))])");
    sandbox.run(&["check", "a.ron"]).refused(&["a.accepted:1:32", "curly quote"]);
    sandbox.write("b.vmf", crate::formats::make_vmf::sample());
    sandbox.write("patches/b.ron", "(version: 1, cvars: {\"sv_maxvelocity\": 5,000})");
    sandbox.run(&["info", "b.vmf", "--patches", "patches"]).refused(&["b.ron:1:40", "thousands separator"]);
}
