//! The app with no window, fed the events that a window would send, on a clock that the test turns.

use super::YARD;
use crate::support::Sandbox;
use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseMotion;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowEvent;
use std::time::{Duration, Instant};
use wishdir::client::app::{self, Launch};
use wishdir::client::play::session::Session;
use wishdir::client::schedule::AfterTick;
use wishdir::client::screen::Menu;
use wishdir::client::shell::commands::{Order, Shell};
use wishdir::client::shell::notices::Notices;
use wishdir::map::LoadOptions;
use wishdir::movement::Player;
use wishdir::settings::Action;

pub const TICK: Duration = Duration::from_millis(15);
/// Only a test that has failed waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// The app, and its sandbox if it has one of its own.
pub struct Game(pub App, Option<Sandbox>);

/// The player after each tick.
#[derive(Resource, Default)]
pub struct Ticks(pub Vec<Player>);

/// A sandbox with the yard in it as yard.ron.
pub fn yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("yard.ron", YARD);
    sandbox
}

impl Game {
    pub fn in_a_new_yard() -> Self {
        let sandbox = yard();
        let mut game = Self::open(&sandbox);
        game.1 = Some(sandbox);
        game
    }

    /// Opens the sandbox's yard.ron. No tick has run yet.
    pub fn open(sandbox: &Sandbox) -> Self {
        Self::open_with(sandbox, default())
    }

    pub fn open_with(sandbox: &Sandbox, options: LoadOptions) -> Self {
        let (map, data) = (Some(sandbox.path("yard.ron")), sandbox.data());
        Self::start(app::headless(Launch { settings: without_medals(), map, options, replay: None, data }))
    }

    /// Runs an app until its map is open.
    pub fn start(mut app: App) -> Self {
        let record = |mut ticks: ResMut<Ticks>, session: Res<Session>| ticks.0.push(*session.simulation().player());
        app.init_resource::<Ticks>().add_systems(FixedUpdate, record.in_set(AfterTick));
        app.finish();
        app.cleanup();
        let mut game = Self(app, None);
        game.wait_until(|game| game.0.world().contains_resource::<Session>());
        game
    }

    pub fn frame(&mut self, length: Duration) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
    }

    pub fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame(TICK));
    }

    /// Runs frames in which no game time passes, until work in the background has made `is_done` true.
    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < TIMEOUT, "gave up waiting; the console says:\n{}", self.log());
            self.frame(Duration::ZERO);
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) {
        self.wait_until(|game| game.log().contains(words));
        self.0.world_mut().resource_mut::<Notices>().log.clear();
    }

    pub fn send(&mut self, event: impl Into<WindowEvent>) {
        self.0.world_mut().write_message(event.into());
    }

    pub fn key(&mut self, key_code: KeyCode, is_down: bool) {
        let state = if is_down { ButtonState::Pressed } else { ButtonState::Released };
        let window = Entity::PLACEHOLDER;
        let input = KeyboardInput { key_code, logical_key: Key::Dead(None), state, text: None, repeat: false, window };
        self.0.world_mut().write_message(input.clone());
        self.send(input);
    }

    pub fn tap(&mut self, key_code: KeyCode) {
        self.key(key_code, true);
        self.key(key_code, false);
    }

    pub fn mouse(&mut self, x: f32, y: f32) {
        self.send(MouseMotion { delta: Vec2::new(x, y) });
    }

    pub fn console(&mut self, line: &str) {
        let line = line.to_owned();
        self.0.world_mut().run_system_once(move |mut shell: Shell| shell.type_line(&line)).unwrap();
        self.frame(Duration::ZERO);
    }

    /// Does what a button of a menu does.
    pub fn order(&mut self, action: Action) {
        self.0.world_mut().write_message(Order(action));
        self.frame(Duration::ZERO);
    }

    pub fn menu(&self) -> Menu {
        **self.get::<State<Menu>>()
    }

    pub fn seconds(&self) -> f64 {
        self.get::<Session>().simulation().run_seconds()
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    pub fn player(&self) -> Player {
        *self.get::<Session>().simulation().player()
    }

    pub fn log(&self) -> String {
        self.get::<Notices>().log.iter().map(|(_, line)| format!("{line}\n")).collect()
    }

    /// Walks backwards from the start through stage 2 into the end zone, and stops there.
    pub fn walk_to_the_end(&mut self) {
        self.key(KeyCode::KeyS, true);
        while self.player().origin.x > -460.0 {
            assert!(self.get::<Ticks>().0.len() < 5_000, "the player never got there");
            self.ticks(1);
        }
        self.key(KeyCode::KeyS, false);
    }

    /// Quits as the menu does, and waits for what is being saved.
    pub fn quit(mut self) {
        self.console("quit");
    }
}

/// Otherwise a ghost would turn up on every timed map, at a moment that depends on the machine.
pub fn without_medals() -> wishdir::settings::Settings {
    let mut settings = wishdir::settings::Settings::default();
    settings.set(wishdir::settings::Layer::ConfigFlag, "cl_medals", "0").unwrap();
    settings
}
