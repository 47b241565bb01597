//! A player on a small map written in the test itself.

use super::Sandbox;
use std::sync::Arc;
use wishdir::collision::Vec3;
use wishdir::game::{Placement, Start};
use wishdir::movement::Player;
use wishdir::{Buttons, Command, Event, Level, Rules, Simulation, View};

/// A floor whose top is z = 0.
pub const FLOOR: &str = "Box(from: (-20000, -20000, -64), to: (20000, 20000, 0)),";

/// For a test in mid-air, because a map must have a shape.
pub const FAR_BOX: &str = "Box(from: (-9000, -9000, -9000), to: (-8999, -8999, -8999)),";

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub fn map_text(items: &str) -> String {
    format!("(version: 1, items: [{items}])")
}

pub fn level_of(items: &str) -> Arc<Level> {
    wishdir::load_level(Sandbox::new().write("test.ron", map_text(items))).unwrap_or_else(|error| panic!("{error}"))
}

/// The default rules with `name=value` pairs, split by spaces, set over them.
pub fn rules_with(cvars: &str) -> Rules {
    let mut rules = Rules::default();
    for (name, value) in cvars.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        rules.set(name, value).unwrap();
    }
    rules
}

#[derive(Clone)]
pub struct Ride {
    pub simulation: Simulation,
    pub view: View,
    /// Every event so far, with its tick.
    pub events: Vec<(u64, Event)>,
}

impl Ride {
    pub fn on(level: Arc<Level>, cvars: &str, origin: Vec3, velocity: Vec3) -> Self {
        let start =
            Start { placement: Some(Placement { origin, view: View::default() }), velocity, ..Start::default() };
        Self {
            simulation: Simulation::starting(level, rules_with(cvars), start),
            view: View::default(),
            events: Vec::new(),
        }
    }

    pub fn flying(items: &str, cvars: &str, origin: Vec3, velocity: Vec3) -> Self {
        Self::on(level_of(items), cvars, origin, velocity)
    }

    /// At rest on [`FLOOR`] at the origin, facing +X.
    pub fn standing(items: &str, cvars: &str) -> Self {
        Self::flying(&format!("{FLOOR}{items}"), cvars, v(0.0, 0.0, 1.0 / 32.0), Vec3::ZERO)
    }

    pub fn hold(&mut self, ticks: u32, buttons: Buttons) -> &mut Self {
        for _ in 0..ticks {
            self.simulation.step(Command::new(self.view, buttons));
            self.view = self.simulation.view();
            self.events.extend(self.simulation.events().iter().map(|event| (self.simulation.tick(), *event)));
        }
        self
    }

    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        self.hold(ticks, Buttons::NONE)
    }

    /// Holds the buttons until `done`, and returns the number of ticks that took.
    #[track_caller]
    pub fn hold_until(&mut self, buttons: Buttons, done: impl Fn(&Self) -> bool) -> u32 {
        (1..=5000).find(|_| done(self.hold(1, buttons))).expect("it never happened")
    }

    /// The ticks on which an event with this word in `sim`'s output happened.
    pub fn ticks_of(&self, word: &str) -> Vec<u64> {
        self.events.iter().filter(|(_, event)| event.word() == Some(word)).map(|(tick, _)| *tick).collect()
    }

    /// The map's messages so far, with their ticks.
    pub fn texts(&self) -> Vec<(u64, &str)> {
        let text = |&(tick, event)| {
            if let Event::Text { id, .. } = event { Some((tick, self.simulation.level().text(id))) } else { None }
        };
        self.events.iter().filter_map(text).collect()
    }
}

impl std::ops::Deref for Ride {
    type Target = Player;

    fn deref(&self) -> &Player {
        self.simulation.player()
    }
}

/// A row of a CSV table, by column name.
pub struct Row(std::collections::HashMap<String, String>);

pub fn rows(table: &str) -> Vec<Row> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(|row| Row(row.unwrap())).collect()
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> f32 {
        self.0[column].parse().unwrap()
    }

    pub fn origin(&self) -> Vec3 {
        ["x", "y", "z"].map(|axis| self.number(axis)).into()
    }

    pub fn has_event(&self, word: &str) -> bool {
        self.0["events"].split(' ').any(|event| event == word)
    }
}
