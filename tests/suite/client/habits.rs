//! What players are used to from servers.

use super::headless::{Game, yard};
use crate::support::Sandbox;
use bevy::prelude::*;
use wishdir::client::play::session::Session;
use wishdir::client::shell::config::Config;
use wishdir::store::KeptPractice;

#[test]
fn undo_goes_back_to_where_the_restart_was_made_as_practice() {
    let mut game = Game::in_a_new_yard();
    game.console("sm_undo");
    game.wait_for("no run has been restarted");
    game.console("+back");
    game.ticks(60);
    let before = (game.player(), game.seconds());
    game.console("-back; sm_restart");
    game.ticks(5);
    game.console("sm_undo");
    assert_eq!((game.player(), game.seconds()), before);
    assert!(before.1 > 0.0 && game.get::<Session>().is_practice());
}

#[test]
fn a_deleted_position_is_gone_from_the_file_too() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    for x in [-500, -600, -700] {
        game.console(&format!("setpos {x} 0 100; sm_saveloc"));
    }
    game.console("sm_deletesaveloc 2; sm_deletesaveloc 9; sm_tele 2");
    game.wait_for("there is no saved position 9");
    assert_eq!(game.player().origin.x, -700.0);
    game.quit();
    let kept = KeptPractice::open(&sandbox.data(), "yard").unwrap().positions;
    assert_eq!(kept.iter().map(|saved| saved.origin[0]).collect::<Vec<_>>(), [-500.0, -700.0]);
}

#[test]
fn the_player_hangs_at_a_loaded_position_while_the_key_is_held() {
    let mut game = Game::in_a_new_yard();
    game.console("setpos -500 0 300; sm_saveloc");
    game.ticks(10);
    game.key(KeyCode::Digit2, true);
    game.ticks(20);
    assert_eq!(game.player().origin.z, 300.0);
    game.key(KeyCode::Digit2, false);
    game.ticks(10);
    assert!(game.player().origin.z < 300.0);
}

#[test]
fn the_servers_short_commands_do_what_they_do_there() {
    let mut game = Game::in_a_new_yard();
    game.console("sm_fov 110; sm_hide; sm_showzones; sm_tier");
    game.wait_for("yard: no tier, 2 stages");
    let config = game.get::<Config>();
    assert_eq!((config.fov, config.cl_others, config.cl_showzones), (110.0, false, false));
}

#[test]
fn a_fall_on_a_map_without_zones_leads_to_the_start_and_not_to_its_jail() {
    let sandbox = Sandbox::new();
    let map = r#"(version: 1, items: [
        Spawn(at: (0, 0, 0)), Box(from: (-64, -64, -16), to: (64, 64, 0)),
        Box(from: (2900, -100, -16), to: (3100, 100, 0)), Entity(class: "info_teleport_destination", name: "t_jail", at: (3000, 0, 0)),
        Teleport(from: (-900, -900, -300), to: (900, 900, -100), target: "t_jail"),
    ])"#;
    sandbox.write("yard.ron", map);
    let mut game = Game::open(&sandbox);
    for (setting, x) in [(1, 0.0), (0, 3000.0)] {
        game.console(&format!("cl_nojail {setting}; setpos 500 0 0"));
        game.ticks(60);
        assert_eq!(game.player().origin.x, x);
    }
    sandbox.write("yard.ron", map.replace("t_jail", "cellar"));
    let mut game = Game::open(&sandbox);
    game.console("cl_nojail 1; setpos 500 0 0");
    game.ticks(60);
    assert_eq!(game.player().origin.x, 3000.0);
}

#[test]
fn a_config_with_mouse_acceleration_is_told_by_name_what_will_feel_different() {
    let sandbox = yard();
    let config = sandbox.write("css.cfg", "m_customaccel \"3\"\nm_filter \"0\"\nm_rawinput \"1\"\n");
    let mut game = Game::open(&sandbox);
    game.console(&format!("exec \"{}\"", config.display()));
    game.wait_for("Wishdir lacks `m_customaccel 3`.");
}

#[test]
fn a_generated_course_is_stored_as_it_is_first_played() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("map wd1_t2_77");
    game.wait_for("Opened wd1_t2_77");
    assert!(sandbox.path("data/maps/wd1_t2_77.ron").is_file());
    game.console("sm_another");
    game.wait_for("Opened wd1_t2_");
    assert_eq!(sandbox.path("data/maps").read_dir().unwrap().count(), 2);
}
