//! Config files: their mistakes, their layers, saving them, and the forms in which people save them.

use crate::support::Sandbox;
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
