//! Files that change while the game runs.

use super::YARD;
use super::headless::{Game, yard};
use bevy::prelude::*;
use bevy::window::FileDragAndDrop;
use wishdir::client::play::camera::Viewpoint;
use wishdir::client::play::session::Session;
use wishdir::client::shell::config::Config;

fn gravity(game: &Game) -> f32 {
    game.get::<Session>().simulation().rules().movement.gravity
}

#[test]
fn saving_a_config_changes_the_running_game_and_a_typo_keeps_the_last_good_values() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    sandbox.write("data/config.ron", "(cvars: (sv_gravity: 400))");
    game.wait_until(|game| gravity(game) == 400.0);
    let typo = sandbox.write("data/config.ron", "(cvars: (\n sv_gravty: 300))");
    game.wait_for("config.ron:2:2");
    assert!(gravity(&game) == 400.0 && typo.exists());
    game.console("fov 100");
    game.wait_for("your settings were not saved");
    assert!(std::fs::read_to_string(typo).unwrap().contains("sv_gravty"));

    game.console("sv_gravity 500");
    sandbox.write("data/autoexec.cfg", "sv_gravity 200");
    game.wait_for("`sv_gravity` is overridden by the console");
    game.console("reset sv_gravity");
    assert_eq!(gravity(&game), 200.0);
}

#[test]
fn a_reload_names_its_file_and_the_values_that_changed() {
    let sandbox = yard();
    sandbox.write("data/autoexec.cfg", "fov 100; sv_gravity 700");
    let mut game = Game::open(&sandbox);
    sandbox.write("data/autoexec.cfg", "fov 100; sv_gravity 600.5");
    game.wait_for("Reloaded your autoexec.cfg: sv_gravity 700 to 600.5\n");
    sandbox.write("data/config.ron", "(cvars: (volume: 0.25))");
    game.wait_for("Reloaded your saved settings from config.ron: volume 0.6 to 0.25\n");
    sandbox.write("yard.ron", YARD.replace("items:", "cvars: {\"sv_gravity\": 500}, items:"));
    game.wait_for("Reloaded yard from yard.ron: sv_gravity 600.5 to 500\n");
    sandbox.write("yard.ron", YARD.replace("items:", "cvars: {\"sv_gravity\": 500}, tier: 2, items:"));
    game.wait_for("Reloaded yard from yard.ron\n");
}

#[test]
fn an_edit_that_the_map_overrides_says_so_and_the_console_wins_over_the_map() {
    let sandbox = yard();
    sandbox.write("yard.ron", YARD.replace("items:", "cvars: {\"sv_gravity\": 600}, items:"));
    let mut game = Game::open(&sandbox);
    sandbox.write("data/config.ron", "(cvars: (sv_gravity: 400))");
    game.wait_for("`sv_gravity` is overridden by the map");
    assert!(gravity(&game) == 600.0 && !game.get::<Session>().is_practice());
    game.console("sv_gravity 500");
    assert_eq!(gravity(&game), 500.0);
}

#[test]
fn preferences_and_binds_set_in_the_console_are_kept_between_runs_but_movement_cvars_are_not() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("sensitivity 1.5; sv_gravity 100; alias hi \"echo hello\"; bind h hi");
    game.quit();
    let mut game = Game::open(&sandbox);
    assert_eq!((game.get::<Config>().sensitivity, gravity(&game)), (1.5, 800.0));
    game.tap(KeyCode::KeyH);
    game.wait_for("hello");
}

#[test]
fn a_saved_map_reloads_in_place_and_a_broken_save_keeps_the_last_good_one() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.key(KeyCode::KeyS, true);
    game.ticks(40);
    game.console("sm_saveloc");
    let before = game.player();

    // Saved as some editors do, by renaming. The floor is now 100 higher.
    let raised = sandbox.write("yard.tmp", YARD.replace("to: (0, 256, 0)", "to: (0, 256, 100)"));
    std::fs::rename(raised, sandbox.path("yard.ron")).unwrap();
    game.wait_for("Reloaded yard");
    let after = game.player();
    assert_eq!((after.origin.truncate(), after.velocity), (before.origin.truncate(), before.velocity));
    assert!((100.0..102.0).contains(&after.origin.z));

    sandbox.write("yard.ron", &YARD[..60]);
    game.wait_for("yard.ron:2");
    game.ticks(20);
    assert!(game.player().on_ground() && game.player().origin.z >= 100.0);
    sandbox.write("yard.ron", YARD);
    game.wait_for("Reloaded yard");
    game.console("sm_tele");
    assert_eq!(game.player().origin.x, before.origin.x);
}

#[test]
fn a_map_dropped_on_the_window_opens_and_a_bad_one_leaves_the_open_map() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    let drop =
        |game: &mut Game, path_buf| game.send(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    drop(&mut game, sandbox.write("mes cartes/côte.ron", YARD));
    game.wait_for("Opened côte");
    drop(&mut game, sandbox.write("empty.bsp", ""));
    game.wait_for("empty.bsp");
    assert_eq!(game.get::<Session>().level().map().name, "côte");
}

#[test]
fn the_map_check_runs_in_the_game_takes_the_player_to_a_finding_and_runs_again_on_a_save() {
    let sandbox = yard();
    let broken = "items: [Teleport(from: (-1500, -50, 0), to: (-1400, 50, 100), target: \"nowhere\"),";
    sandbox.write("yard.ron", YARD.replace("items: [", broken));
    let mut game = Game::open(&sandbox);
    game.console("check");
    game.wait_for("nowhere");
    game.console("check_next");
    game.wait_for("Noclip on");
    let eye = game.get::<Viewpoint>();
    let to_the_teleport = Vec3::new(-1450.0, 0.0, 50.0) - eye.position;
    assert!(to_the_teleport.length() < 400.0 && to_the_teleport.normalize().dot(eye.view.forward()) > 0.95);
    sandbox.write("yard.ron", YARD);
    game.wait_until(|game| game.log().contains("Findings of the check"));
    assert!(!game.log().contains("nowhere"));
}

#[test]
fn a_map_that_was_played_opens_by_name_with_the_zones_that_it_was_played_with() {
    let sandbox = yard();
    let zones = sandbox.write("one.json", r#"[{"type": "start", "point_a": [-99, 0, 0], "point_b": [0, 99, 99]}]"#);
    let mut game = Game::open_with(&sandbox, wishdir::map::LoadOptions { zones: Some(zones), ..default() });
    game.console("developer 1");
    game.wait_until(|_| sandbox.path("data/played-maps.json").exists());
    game.console("map test_yard");
    game.wait_for("Opened test_yard");
    game.console("sm_maps");
    game.wait_for("maps listed");
    game.console("map yard");
    game.wait_for("Opened yard");
    assert_eq!(game.get::<Session>().level().zones().len(), 1);
}
