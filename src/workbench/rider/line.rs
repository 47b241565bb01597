//! A run as a line seen from above.
//!
//! A surfer's height follows from where they go, so the line is nearly all there is to choose.

use crate::collision::{Hull, Neighbourhood, Vec3};
use crate::game::Simulation;
use crate::movement::{Buttons, Command};
use bevy::math::Vec2;

/// The least time, and the least distance, between two points.
const POINT_SECONDS: f32 = 0.06;
const MIN_SPACING: f32 = 8.0;

/// What to do on a floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Footwork {
    Run,
    Jump,
    /// Jump a tick after landing, which works even in a zone that forbids bunny hops.
    JumpLate,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub place: Vec2,
    /// The height that the traced run had here.
    pub height: f32,
    pub follows_a_teleport: bool,
    /// The hardest that the perfect rider may strafe here.
    pub max_lean: f32,
    pub footwork: Footwork,
    pub ducks: bool,
    /// A spot to press the use key on, before going on from here.
    pub button: Option<Vec3>,
    /// For the last point before a teleport or the end, the place where the run met that.
    pub exit: Option<Vec2>,
    // The rest is what the traced run found here. Only people heed it.
    pub velocity: Vec3,
    /// Before the line was smoothed.
    pub traced_place: Vec2,
    /// On the run's clock.
    pub seconds: f32,
    pub distance: f32,
    pub stage: u32,
    /// Whether it touched a ramp or a floor on the way to the next point, and the ramp's normal.
    pub is_foothold: bool,
    pub ramp: Option<Vec3>,
    /// The index of the next foothold from here on, or else of the last point before a teleport or the end.
    pub landing: usize,
}

/// A line as it is near a place.
pub struct Tangent {
    pub direction: Vec2,
    /// How far the place is along the line from the point before it, and how far to the left of the line.
    pub past_point: f32,
    pub to_the_left: f32,
}

impl Point {
    fn at_the_player(simulation: &Simulation) -> Self {
        let player = simulation.player();
        Self {
            place: player.origin.truncate(),
            height: player.origin.z,
            follows_a_teleport: simulation.teleported(),
            max_lean: f32::MAX,
            footwork: if player.on_ground() { Footwork::Run } else { Footwork::JumpLate },
            ducks: player.ducked,
            button: None,
            exit: None,
            velocity: player.velocity,
            traced_place: player.origin.truncate(),
            seconds: simulation.run_seconds() as f32,
            distance: 0.0,
            stage: simulation.timer().stage,
            is_foothold: false,
            ramp: None,
            landing: 0,
        }
    }

    fn note_contacts(&mut self, simulation: &Simulation) {
        let ramp = simulation.report().ramp_normal();
        self.ramp = self.ramp.or(ramp);
        self.is_foothold |= ramp.is_some() || simulation.player().on_ground();
    }

    pub fn traced_origin(&self) -> Vec3 {
        self.traced_place.extend(self.height)
    }

    pub fn origin(&self) -> Vec3 {
        self.place.extend(self.height)
    }
}

#[derive(Clone, Default)]
pub struct Line {
    pub points: Vec<Point>,
    /// The stage whose end is the finish, if only that one is run.
    pub only_stage: Option<u32>,
}

impl Line {
    /// The line that these commands take from `start`. `None` if there are none.
    pub fn traced(start: &Simulation, commands: &[Command]) -> Option<Self> {
        Self::traced_with(start, commands, |_, _| {})
    }

    /// The same. `at_point` is given each point's index, and the game as it is there.
    pub fn traced_with(
        start: &Simulation,
        commands: &[Command],
        mut at_point: impl FnMut(usize, &Simulation),
    ) -> Option<Self> {
        if commands.is_empty() {
            return None;
        }
        let tick_interval = start.rules().movement.tick_interval;
        let ticks_between_points = (POINT_SECONDS / tick_interval).round() as u32;
        let mut simulation = start.clone();
        let mut line = Self::default();
        let mut ticks_since_point = 0;
        let mut ticks_on_a_floor = 0;
        for (tick, &command) in commands.iter().enumerate() {
            let point = Point::at_the_player(&simulation);
            let is_due = line.points.last().is_none_or(|last| {
                ticks_since_point >= ticks_between_points && last.place.distance(point.place) >= MIN_SPACING
            });
            if is_due || point.follows_a_teleport {
                at_point(line.points.len(), &simulation);
                line.points.push(point);
                ticks_since_point = 0;
            }
            ticks_since_point += 1;
            ticks_on_a_floor = if simulation.player().on_ground() { ticks_on_a_floor + 1 } else { 0 };
            simulation.step(command);
            if simulation.teleported() || tick + 1 == commands.len() {
                line.points.last_mut()?.exit = Some(point.place + point.velocity.truncate() * tick_interval);
            }
            if ticks_on_a_floor > 0 {
                line.note_footwork(simulation.report().jumped, ticks_on_a_floor);
            }
            let point = line.points.last_mut()?;
            point.note_contacts(&simulation);
            if command.buttons.has(Buttons::USE) {
                point.button = spot_in_reach(&simulation);
            }
        }
        line.survey();
        Some(line)
    }

    /// Works out each point's distance and landing.
    pub(super) fn survey(&mut self) {
        for index in 1..self.points.len() {
            let before = self.points[index - 1];
            let point = &mut self.points[index];
            let step = if point.follows_a_teleport { 0.0 } else { before.place.distance(point.place) };
            point.distance = before.distance + step;
        }
        for index in (0..self.points.len()).rev() {
            let is_landing = self.points[index].is_foothold || self.next_place(index).is_none();
            self.points[index].landing = if is_landing { index } else { self.points[index + 1].landing };
        }
    }

    /// Takes out the bot's weaving, which no person would copy.
    pub fn smooth(&mut self) {
        const PASSES: usize = 2;
        for _ in 0..PASSES {
            let places: Vec<Vec2> = self.points.iter().map(|point| point.place).collect();
            for index in 1..places.len() {
                if !self.points[index].follows_a_teleport && self.next_place(index).is_some() {
                    self.points[index].place = places[index].midpoint(places[index - 1].midpoint(places[index + 1]));
                }
            }
        }
    }

    /// The point so far along the line from a point, or else the last before a teleport or the end.
    pub fn index_after(&self, mut index: usize, distance: f32) -> usize {
        let goal = self.points[index].distance + distance;
        while self.points[index].distance < goal && self.next_place(index).is_some() {
            index += 1;
        }
        index
    }

    /// For a place that has passed the point of this index.
    pub fn tangent_near(&self, index: usize, place: Vec2) -> Tangent {
        let point = self.points[index].place;
        let along = self.next_place(index).map_or(self.direction(index), |next| (next - point).normalize_or_zero());
        let past_point = along.dot(place - point).max(0.0);
        Tangent {
            direction: self.direction_after(index, past_point),
            past_point,
            to_the_left: along.perp_dot(place - point),
        }
    }

    /// The direction so far along the line from a point, or else at the next teleport or the end.
    pub fn direction_after(&self, mut index: usize, mut distance: f32) -> Vec2 {
        while let Some(next) = self.next_place(index) {
            let length = next.distance(self.points[index].place);
            if distance < length {
                return self.direction(index).lerp(self.direction(index + 1), distance / length).normalize_or(Vec2::X);
            }
            distance -= length;
            index += 1;
        }
        self.direction(index)
    }

    /// The share of its stage's points that come before a point.
    pub fn share_of_stage_at(&self, index: usize) -> f32 {
        let is_in_stage = |point: &&Point| point.stage == self.points[index].stage;
        self.points[..index].iter().filter(is_in_stage).count() as f32
            / self.points.iter().filter(is_in_stage).count() as f32
    }

    /// Writes what the run did in a tick on a floor into the last few points, since a rider may land a little early.
    fn note_footwork(&mut self, jumped: bool, ticks_on_a_floor: u32) {
        let (footwork, point_count) = match (jumped, ticks_on_a_floor) {
            (true, 1) => (Footwork::Jump, 3),
            (true, _) => (Footwork::JumpLate, 1),
            (false, _) => (Footwork::Run, 2),
        };
        for point in self.points.iter_mut().rev().take(point_count) {
            point.footwork = footwork;
        }
    }

    /// The part of this line from a point on.
    pub fn tail(&self, first: usize) -> Self {
        Self { points: self.points[first..].to_vec(), ..*self }
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        Self { points: [self.points.as_slice(), other.points.as_slice()].concat(), ..*self }
    }

    /// The place of the point after this one, unless a teleport or the end comes first.
    pub fn next_place(&self, index: usize) -> Option<Vec2> {
        let next = self.points.get(index + 1)?;
        if next.follows_a_teleport { None } else { Some(next.place) }
    }

    /// The index of the first point after this one that follows a teleport.
    pub fn next_teleport_destination(&self, index: usize) -> Option<usize> {
        (index + 1..self.points.len()).find(|&later| self.points[later].follows_a_teleport)
    }

    /// The direction of the line at a point. It is zero for a point that is alone between two teleports.
    pub fn direction(&self, index: usize) -> Vec2 {
        let point = self.points[index];
        let before = if index == 0 || point.follows_a_teleport { point.place } else { self.points[index - 1].place };
        let after = self.next_place(index).unwrap_or(point.place);
        (after - before).normalize_or_zero()
    }
}

/// What the player looks at, if it is near enough to be a button that they use.
fn spot_in_reach(simulation: &Simulation) -> Option<Vec3> {
    const REACH: f32 = 96.0;
    let eyes = simulation.player().eyes();
    let end = eyes + simulation.player().view.forward() * REACH;
    let trace = simulation.scene(&mut Neighbourhood::default()).trace(Hull::POINT, eyes, end);
    trace.hit.map(|_| trace.end)
}
