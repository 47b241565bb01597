//! The map editor in the running game: opening, saving, test rides, and a text editor beside it.

use super::YARD;
use super::headless::{Game, without_medals, yard};
use crate::formats::make_vmf::{STONE, solid, world};
use crate::support::{Sandbox, assert_near, v};
use bevy::prelude::*;
use std::time::Duration;
use wishdir::client::app::{self, Launch};
use wishdir::client::editor::flights::ShownFlights;
use wishdir::client::editor::map_editor::state::Editor;
use wishdir::client::play::session::Session;
use wishdir::game::Placement;
use wishdir::settings::Action;
use wishdir::workbench::editing::{Edit, NewPart, Property};

/// The number of the yard's ramp among its items.
const RAMP: usize = 4;

impl Game {
    fn open_editor(&mut self) {
        self.tap(KeyCode::F6);
        self.wait_for("Editing");
    }

    fn edit(&mut self, edit: &Edit) {
        let mut editor = self.0.world_mut().resource_mut::<Editor>();
        editor.apply(edit);
        assert_eq!(editor.refusal, None);
        self.frame(Duration::ZERO);
    }

    fn ramp_ends(&self) -> Vec<f32> {
        self.get::<Session>().level().map().ramps.iter().map(|ramp| ramp.end.x).collect()
    }
}

fn length(value: f32) -> Edit {
    Edit::Number { item: RAMP, property: Property::Field("length"), value }
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn an_edit_is_saved_at_once_and_played_and_the_old_file_is_kept() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.open_editor();
    game.edit(&length(2000.0));
    game.wait_until(|game| game.ramp_ends() == [2032.0]);
    assert_eq!(read(&sandbox, "yard.ron"), YARD.replace("4000", "2000"));
    assert_eq!(read(&sandbox, "data/backups/yard-0001.ron"), YARD);
}

#[test]
fn one_key_drops_the_author_onto_the_ramp_before_and_brings_them_back() {
    let mut game = Game::in_a_new_yard();
    game.open_editor();
    game.edit(&Edit::Add(NewPart::Ramp, Placement { origin: Vec3::ZERO, view: default() }));
    game.wait_until(|game| game.ramp_ends().len() == 2);
    game.tap(KeyCode::KeyR);
    game.ticks(1);
    assert_eq!(game.get::<Session>().simulation().tick(), 0, "the game's own keys rest");

    game.tap(KeyCode::F6);
    game.wait_for("Riding");
    // The ramp is ridden 200 under the start's floor.
    assert_near(game.player().velocity.x, (2.0 * 800.0 * 0.9 * 264.0_f32).sqrt(), 0.1);
    game.key(KeyCode::KeyD, true);
    game.ticks(5);
    assert!(game.get::<Session>().simulation().report().ramp_normal().is_some());
    assert!(game.get::<Session>().is_practice());
    game.open_editor();
    let place = game.player().origin;
    game.ticks(5);
    assert_eq!(game.player().origin, place);
}

#[test]
fn a_text_editors_save_is_taken_over_and_one_that_is_broken_is_not_overwritten() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.open_editor();
    let typed = YARD.replace("height: 600", "height: 500 /* lower */");
    sandbox.write("yard.ron", &typed);
    game.wait_until(|game| game.get::<Editor>().document.shown().text() == typed);
    game.edit(&length(3000.0));
    game.wait_until(|game| game.ramp_ends() == [3032.0]);
    assert_eq!(read(&sandbox, "yard.ron"), typed.replace("4000", "3000"));

    sandbox.write("yard.ron", "(half way through a thought");
    game.edit(&length(1000.0));
    game.wait_for("changed elsewhere");
    assert_eq!(read(&sandbox, "yard.ron"), "(half way through a thought");
    assert_eq!(read(&sandbox, "yard.unsaved-1.ron"), typed.replace("4000", "1000"));
}

#[test]
fn a_new_map_never_takes_the_name_of_another() {
    let sandbox = yard();
    sandbox.write("data/maps/mine.ron", YARD);
    let mut game = Game::open(&sandbox);
    game.console("sm_newmap mine");
    game.wait_for("Editing");
    assert_eq!(game.get::<Editor>().path, sandbox.path("data/maps/mine_2.ron"));
    assert_eq!(read(&sandbox, "data/maps/mine.ron"), YARD);
    game.console("sm_newmap ../../outside");
    game.wait_for("Editing");
    assert_eq!(game.get::<Editor>().path, sandbox.path("data/maps/______outside.ron"));
}

#[test]
fn ramps_are_added_to_a_hammer_map_only_while_the_editor_is_open_and_its_file_is_not_written() {
    let sandbox = Sandbox::new();
    let hammers = world(&solid(1, [-512, -512, -64], [512, 512, 0], STONE));
    let map = Some(sandbox.write("hall.vmf", &hammers));
    let launch = Launch { settings: without_medals(), map, options: default(), replay: None, data: sandbox.data() };
    let mut game = Game::start(app::headless(launch));
    game.open_editor();
    game.edit(&Edit::Add(NewPart::Ramp, Placement { origin: v(0.0, 0.0, 0.0), view: default() }));
    game.wait_until(|game| game.ramp_ends() == [1024.0]);
    assert_eq!(game.get::<Session>().level().world().parts().len(), 2);
    sandbox.run(&["export", "data/added-ramps/hall.ron", "--ramps", "--out", "ramps.vmf"]).succeeded();

    game.order(Action::CloseEditor);
    game.wait_until(|game| game.ramp_ends().is_empty());
    game.open_editor();
    game.wait_until(|game| game.ramp_ends() == [1024.0]);
    assert_eq!(read(&sandbox, "hall.vmf"), hammers);
}

#[test]
fn flights_are_shown_on_request_and_go_with_the_map() {
    let mut game = Game::in_a_new_yard();
    game.console("sm_newmap");
    game.wait_for("Editing");
    game.console("sm_flights");
    game.wait_until(|game| !game.get::<ShownFlights>().flights.is_empty());
    game.console("map surf_basics");
    game.wait_for("Opened surf_basics");
    assert!(game.get::<ShownFlights>().flights.is_empty());
}
