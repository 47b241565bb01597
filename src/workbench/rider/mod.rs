//! The one rider: it follows a line with a given skill. The bot polishes its runs with the perfect one. Ratings, medals,
//! ghosts and sweeps use those that ride as people do.

mod foresight;
mod hand;
mod intent;
mod lesson;
mod line;
mod perfect;
mod ride;
mod skill;
mod trials;

pub use foresight::ride_with_foresight;
pub use lesson::{Lesson, Patch};
pub use line::{Footwork, Line, Point};
pub use ride::{Fate, Foothold, Ride};
pub use skill::Skill;
pub use trials::{Run, Trials};

use super::steering::{is_swimming, press};
use crate::collision::Vec3;
use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command};
use hand::Hand;

/// The share of a detour that is left after each point past its end.
const DETOUR_KEPT_A_POINT: f32 = 0.85;
/// In degrees a second.
const TURN_RATE_TO_A_BUTTON: f32 = 300.0;

#[derive(Clone)]
pub struct Rider {
    pub bearings: Bearings,
    style: Style,
}

#[derive(Clone)]
enum Style {
    /// It strafes anew in every tick. Its view turns by at most so many degrees a second.
    Perfect {
        turn_rate: f32,
    },
    Person(Hand),
}

/// What a rider knows of where they are.
#[derive(Clone)]
pub struct Bearings {
    /// The index of the last point of the line that they passed.
    pub index: usize,
    /// The normal of the last ramp that they touched.
    ramp_normal: Vec3,
    ticks_off_a_ramp: u32,
    ticks_on_a_floor: u32,
    /// A button of the line's that they have come to, and have yet to press.
    button: Option<Vec3>,
    /// How far to the left of the line they mean to keep, and the index of the point up to which they do.
    detour: f32,
    detour_end: usize,
}

impl Default for Bearings {
    fn default() -> Self {
        Self {
            index: 0,
            ramp_normal: Vec3::Z,
            ticks_off_a_ramp: u32::MAX,
            ticks_on_a_floor: 0,
            button: None,
            detour: 0.0,
            detour_end: 0,
        }
    }
}

impl Rider {
    pub fn perfect(turn_rate: f32) -> Self {
        Self::with_style(Style::Perfect { turn_rate })
    }

    pub fn person(skill: Skill) -> Self {
        Self::with_style(Style::Person(Hand::new(skill)))
    }

    fn with_style(style: Style) -> Self {
        Self { bearings: Bearings::default(), style }
    }

    /// Gives a person other faults from here on.
    pub fn reseed(&mut self, seed: u64) {
        if let Style::Person(hand) = &mut self.style {
            hand.random = Random::new(seed);
        }
    }

    /// Makes a person err no more, as in their own mind.
    fn stop_erring(&mut self) {
        if let Style::Person(hand) = &mut self.style {
            hand.stop_erring();
        }
    }

    fn take_detour(&mut self, to_the_left: f32, end: usize) {
        self.bearings.detour = to_the_left;
        self.bearings.detour_end = end;
    }

    /// The command for the next tick. Call `observe` once that has run.
    pub fn command(&mut self, simulation: &Simulation, line: &Line) -> Command {
        if let Some(button) = self.bearings.button {
            let command = press(simulation, button, TURN_RATE_TO_A_BUTTON);
            if command.buttons.has(Buttons::USE) {
                self.bearings.button = None;
            }
            return command;
        }
        match &mut self.style {
            Style::Perfect { turn_rate } => perfect::command(&self.bearings, simulation, line, *turn_rate),
            Style::Person(hand) => hand.command(&self.bearings, simulation, line),
        }
    }

    pub fn observe(&mut self, simulation: &Simulation, line: &Line) {
        self.bearings.note_contacts(simulation);
        self.bearings.advance_along(simulation, line);
        if matches!(self.style, Style::Person(_)) {
            self.bearings.cut_the_corner(simulation, line);
        }
    }
}

impl Bearings {
    fn note_contacts(&mut self, simulation: &Simulation) {
        self.ticks_on_a_floor = if simulation.player().on_ground() { self.ticks_on_a_floor + 1 } else { 0 };
        self.ticks_off_a_ramp = self.ticks_off_a_ramp.saturating_add(1);
        if let Some(normal) = simulation.report().ramp_normal() {
            self.ramp_normal = normal;
            self.ticks_off_a_ramp = 0;
        }
        if simulation.teleported() {
            self.ticks_off_a_ramp = u32::MAX;
        }
    }

    /// Moves `index` on over the points that the player has passed.
    fn advance_along(&mut self, simulation: &Simulation, line: &Line) {
        if simulation.teleported()
            && let Some(destination) = line.next_teleport_destination(self.index)
        {
            self.index = destination;
            self.detour = 0.0;
        }
        let place = simulation.player().origin.truncate();
        while let Some(next) = line.next_place(self.index) {
            let segment = next - line.points[self.index].place;
            let is_passed = (place - next).dot(segment) >= 0.0;
            if !is_passed {
                break;
            }
            self.pass_a_point(line);
        }
    }

    /// A slow person heads for a spot some way on. Once they are there, they have passed a hairpin that lay between.
    fn cut_the_corner(&mut self, simulation: &Simulation, line: &Line) {
        const AT_THE_SPOT: f32 = 16.0;
        let player = simulation.player();
        if player.speed() < hand::CRAWL {
            let spot = line.index_after(self.index, intent::NEXT_SPOT);
            if line.points[spot].place.distance(player.origin.truncate()) < AT_THE_SPOT {
                (self.index..spot).for_each(|_| self.pass_a_point(line));
            }
        }
    }

    fn pass_a_point(&mut self, line: &Line) {
        self.index += 1;
        self.button = self.button.or(line.points[self.index].button);
        if self.index > self.detour_end {
            self.detour *= DETOUR_KEPT_A_POINT;
        }
    }

    fn jumps(&self, simulation: &Simulation, footwork: Footwork) -> bool {
        let player = simulation.player();
        match footwork {
            Footwork::Run => false,
            Footwork::Jump => is_swimming(player) || player.on_ground(),
            Footwork::JumpLate => is_swimming(player) || self.ticks_on_a_floor > 1,
        }
    }
}
