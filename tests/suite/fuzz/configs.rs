//! RON configs and Source's .cfg files.

use super::fuzz;
use crate::support::Sandbox;
use wishdir::settings::{Key, Layer, Settings};

const RON: &str = r#"(
    version: 1, // A comment
    cvars: (sv_gravity: 600, hud_keys: false, fs_game_folders: "C:\\Café"),
    binds: {"x": "+hop; say !r", "MOUSE4": "toggle fov 90 110"},
    aliases: {"+hop": "+jump", "-hop": "-jump"},
)"#;

const CFG: &str = r#"unbindall // A comment
sv_gravity "600"; incrementvar volume 0 1 0.1; exec stock
alias +hop "+jump; alias again +hop"; alias -hop -jump; alias again ""
bind x "+hop; again; setpos 1 -2 3.5"; bind MOUSE4 "toggle cl_yawspeed 70 140"
bind k "+strafe; wait 2; again"; bindtoggle j hud_keys
echo "café; ok"; say !s 2; rate 100000
"#;

#[test]
fn no_mutation_of_a_config_panics_when_it_is_read_or_its_keys_are_pressed() {
    for (name, sample) in [("config.ron", RON), ("config.cfg", CFG)] {
        let sandbox = Sandbox::new();
        fuzz(name, sample, |bytes| {
            let mut settings = Settings::default();
            let loaded = settings.apply_config(Layer::ConfigFlag, &sandbox.write(name, bytes));
            for key in Key::all() {
                settings.run_key(key, true).waiting.map(|waiting| settings.resume(waiting));
                settings.run_key(key, false);
            }
            loaded.inspect_err(|error| assert!(error.to_string().contains(name), "{error}")).is_ok()
        });
    }
}
