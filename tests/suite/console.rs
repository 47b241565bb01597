//! Source's console language: binds, aliases, toggles and timer commands.

use crate::support::{Sandbox, corpus};
use std::path::Path;
use wishdir::collision::Vec3;
use wishdir::settings::{Action, Control, Key, Layer, Settings, completions};

fn key(name: &str) -> Key {
    Key::parse(name).unwrap()
}

#[track_caller]
fn after(lines: &str) -> Settings {
    let mut settings = Settings::default();
    assert_eq!(settings.run_line(lines).errors, []);
    settings
}

fn first_error(settings: &mut Settings, line: &str) -> String {
    settings.run_line(line).errors[0].to_string()
}

#[test]
fn quotes_hold_semicolons_and_slashes_but_a_comment_ends_the_line() {
    let effects = Settings::default().run_line("echo \"a; b//c\" d;ECHO e// f; echo g\n  echo \"open");
    assert_eq!(effects.output, ["a; b//c d", "e", "open"]);
}

#[test]
fn a_bound_key_holds_its_controls_until_it_is_let_go() {
    let mut settings = after("bind space \"+jump; +duck; sm_saveloc\"");
    let space = Some(key("SPACE"));
    let pressed = [Action::Press(Control::Jump, space), Action::Press(Control::Duck, space), Action::SavePosition];
    assert_eq!(settings.run_key(key("space"), true).actions, pressed);
    let released = [Action::Release(Control::Jump, space), Action::Release(Control::Duck, space)];
    assert_eq!(settings.run_key(key("space"), false).actions, released);
}

#[test]
fn chat_commands_are_the_timers_commands() {
    let actions = |line| Settings::default().run_line(line).actions;
    assert_eq!(actions("say !r; say \"/back\"; say !s 3"), [Action::Restart, Action::StageBack, Action::GoToStage(3)]);
    assert_eq!(actions("!b; sm_tele #2"), [Action::GoToTrack(1), Action::LoadPosition(Some(2))]);
    assert_eq!(actions("setpos -1.5 2 3"), [Action::SetPos(Vec3::new(-1.5, 2.0, 3.0))]);
}

#[test]
fn toggle_steps_through_its_values_and_incrementvar_wraps() {
    let mut settings = Settings::default();
    let mut step = |line| {
        settings.run_line(line);
        settings.preferences()
    };
    assert_eq!([(); 4].map(|()| step("toggle cl_yawspeed 70 140 210").cl_yawspeed), [70.0, 140.0, 210.0, 70.0]);
    assert_eq!([(); 2].map(|()| step("toggle hud_keys").hud_keys), [false, true]);
    step("volume 0");
    assert_eq!([(); 4].map(|()| step("incrementvar volume 0 0.3 0.1").volume), [0.1, 0.2, 0.3, 0.0]);
}

#[test]
fn a_typed_mistake_says_what_was_meant_and_changes_nothing() {
    let mut settings = Settings::default();
    assert!(first_error(&mut settings, "sv_airacelerate 100").contains("did you mean `sv_airaccelerate`?"));
    assert!(first_error(&mut settings, "bind spcae +jump").contains("did you mean `SPACE`?"));
    assert!(first_error(&mut settings, "sv_gravity nan").contains("`sv_gravity` must be a number"));
    assert!(first_error(&mut settings, "setpos 1 2 inf").contains("usage: setpos X Y Z"));
    assert!(first_error(&mut settings, "exec nowhere").contains("no such config"));
    assert_eq!(settings, Settings::default());
}

#[test]
fn an_alias_or_file_that_calls_itself_gets_one_error() {
    let mut settings = after("alias a \"b; b\"; alias b \"a; a\"");
    let errors = settings.run_line("a").errors;
    assert_eq!(errors.len(), 1);
    assert!(errors[0].to_string().contains("calls itself"));

    let sandbox = Sandbox::new();
    let path = sandbox.write("loop.cfg", "fov 100\nexec loop\n");
    let error = settings.apply_config(Layer::ConfigFlag, &path).unwrap_err().to_string();
    assert!(error.contains("calls itself") && error.contains("loop.cfg:2"), "{error}");
}

#[test]
fn aliases_that_multiply_are_cut_off() {
    let levels: String = (0..40).map(|level| format!("alias a{level} \"a{0}; a{0}\"\n", level + 1)).collect();
    assert!(first_error(&mut after(&levels), "a0").contains("too many commands"));
}

#[test]
fn unbindall_leaves_a_way_to_open_the_console() {
    let settings = after("exec binds; unbindall");
    assert_eq!((settings.bind(key("w")), settings.bind(key("`"))), (None, Some("toggleconsole")));
}

#[test]
fn completion_knows_commands_cvars_keys_aliases_and_maps() {
    let settings = after("alias sv_airy echo");
    let complete = |typed| completions(&settings, typed, &["surf_one".into()]);
    assert_eq!(complete("SV_AIR"), ["sv_air_max_wishspeed", "sv_airaccelerate", "sv_airy"]);
    assert_eq!(complete("fov 90; bind mwheeld"), ["fov 90; bind mwheeldown"]);
    assert_eq!(complete("bind x +ju"), ["bind x +jump"]);
    assert_eq!(complete("map s"), ["map surf_one"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_real_server_config_runs_with_one_notice_for_all_that_means_nothing_here() {
    let mut settings = after("");
    settings.set(Layer::UserConfig, "sv_airaccelerate", "10").unwrap();
    let notices = settings.apply_config(Layer::ConfigFlag, Path::new(&corpus("cfg/server.cfg"))).unwrap();
    assert_eq!(settings.rules().movement.air_accelerate, 150.0);
    assert!(matches!(&notices[..], [notice] if notice.contains("skipped 18 commands")), "{notices:?}");
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_surfers_autoexec_gives_their_sensitivity_and_null_strafing() {
    let mut settings = Settings::default();
    let notices = settings.apply_config(Layer::ConfigFlag, Path::new(&corpus("cfg/autoexec.cfg"))).unwrap();
    assert_eq!(notices[0], "loaded; see http://example.org//notes");
    assert_eq!((settings.preferences().sensitivity, settings.preferences().cl_yawspeed), (2.4, 140.0));
    settings.run_key(key("a"), true);
    let [left, right] = [Control::MoveLeft, Control::MoveRight];
    assert_eq!(settings.run_key(key("d"), true).actions, [Action::Release(left, None), Action::Press(right, None)]);
    assert_eq!(settings.run_key(key("d"), false).actions, [Action::Release(right, None), Action::Press(left, None)]);
}

/// The default binds, with a config over them.
fn with_config(text: &str) -> Settings {
    let (mut settings, sandbox) = (Settings::default(), Sandbox::new());
    settings.apply_config(Layer::ConfigFlag, &sandbox.write("mine.cfg", text)).unwrap();
    settings.apply_config(Layer::Defaults, Path::new("binds")).unwrap();
    settings
}

#[test]
fn neither_unbindall_nor_a_bind_that_means_nothing_here_takes_away_the_games_keys() {
    let meaningless =
        ["+reload", "say gg", "say !give", "incrementvar cl_righthand 0 1 1", "+attack; wait", "ak", "loop"];
    for commands in meaningless {
        let settings =
            with_config(&format!("unbindall\nalias ak \"buy ak47\"; alias loop loop\nbind r \"{commands}\""));
        assert_eq!(
            (settings.bind(key("r")), settings.bind(key("w"))),
            (Some("sm_restart"), Some("+forward")),
            "{commands}"
        );
    }
    for commands in ["+attack; +use", "say !back", "toggle hud_keys", "fov 100", "hop"] {
        let settings = with_config(&format!("bind r \"{commands}\"; alias hop \"slot1; +jump\""));
        assert_eq!(settings.bind(key("r")), Some(commands));
    }
    let settings = with_config("bind k noclip; unbindall; unbind r");
    assert_eq!((settings.bind(key("k")), settings.bind(key("r"))), (None, None));
}

#[test]
fn bindtoggle_makes_a_key_flip_a_cvar() {
    let mut settings = after("bindtoggle k hud_keys");
    let mut press = |()| {
        settings.run_key(key("k"), true);
        settings.preferences().hud_keys
    };
    assert_eq!([(); 2].map(&mut press), [false, true]);
}

#[test]
fn wait_leaves_the_rest_of_its_alias_and_of_the_line_for_later_but_does_nothing_in_a_loaded_file() {
    let mut settings = after("alias slow \"echo a; wait 5; echo b\"");
    let first = settings.run_line("slow; echo c");
    let waiting = first.waiting.unwrap();
    assert_eq!((first.output, waiting.ticks), (vec!["a".to_owned()], 5));
    assert_eq!(settings.resume(waiting).output, ["b", "c"]);
    assert_eq!(with_config("wait; fov 100").preferences().fov, 100.0);
}

#[test]
fn pasted_lines_do_in_one_line_what_they_did_in_their_file() {
    let pasted = "// Mine\r\nbind k \"+jump; +duck\" // both\r\n\r\nalias none \"\"\nfov 100\n";
    assert_eq!(after(&wishdir::settings::in_one_line(pasted)), after(pasted));
}
