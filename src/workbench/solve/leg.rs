//! One part of a course: out of the start zone, to a waypoint, or to the end of a stage. It judges the bot's moves.

use super::route::{Progress, Route};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::game::Event;
use crate::workbench::navigation::{Field, Reading, Stage};

/// A teleport that leaves the player this much farther than they have been was a fall.
const SETBACK: f32 = 512.0;
/// One that leaves them at most this much farther, and `MILESTONE` nearer than the last did, leads on.
const ONWARD: f32 = 128.0;
const MILESTONE: f32 = 256.0;
/// How much farther the goal is for each unit of height that the way on needs and the player lacks.
const SHORTFALL_COST: f32 = 4.0;
/// The share of a fall's energy that counts towards that height.
const FALL_WORTH: f32 = 0.7;
/// Where the grid knows no way on, each manoeuvre counts as this much farther, and so many end the route.
const LOST_COST: f32 = 100.0;
const LONGEST_LOST: u8 = 16;

/// A search follows one of a leg's fields: the direct way, the one along the ramps or a given run, or the one at speed.
pub const GUIDES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The clock starts there, so routes that took longer to gather speed are none the worse for it.
    LeaveTheStart,
    Waypoint(Bounds),
    EndOfStage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    GoesOn,
    Arrives,
    Fails,
}

pub struct Leg<'a> {
    pub stage: &'a Stage,
    pub track: u32,
    pub goal: Goal,
    pub fields: [&'a Field; GUIDES],
}

impl Leg<'_> {
    /// How far the goal is. A player who is too low and slow for the way on, as in a pit, is far from it.
    pub fn reading(&self, route: &Route, guide: usize, near: &mut Neighbourhood) -> Option<Reading> {
        self.reading_at(route.place(), route.energy(FALL_WORTH), guide, near)
    }

    /// The direct way's distance for a player with no speed, since speed alone is no progress to report.
    pub fn distance_at_rest(&self, route: &Route, near: &mut Neighbourhood) -> Option<f32> {
        Some(self.reading_at(route.place(), route.place().z, 0, near)?.distance)
    }

    fn reading_at(&self, place: Vec3, energy: f32, guide: usize, near: &mut Neighbourhood) -> Option<Reading> {
        let (map, field) = (&self.stage.map, self.fields[guide]);
        if map.at_start(field).is_none() {
            return Some(self.as_the_crow_flies(place));
        }
        let located = map.grid.locate(near, place).and_then(|cell| field.at(map, cell, place));
        let reading = located.or_else(|| field.of_cell(map.cell_under_a_cage(place)?))?;
        let shortfall = (reading.height - energy - map.grid.side).max(0.0);
        Some(Reading { distance: reading.distance + shortfall * SHORTFALL_COST, ..reading })
    }

    /// For a stage in which the grid finds no way at all.
    fn as_the_crow_flies(&self, place: Vec3) -> Reading {
        let goal = match self.goal {
            Goal::Waypoint(bounds) => bounds,
            _ => self.stage.map.goals.first().map_or(Bounds::around([place]), |goal| goal.bounds),
        };
        let way = goal.centre() - place;
        Reading { distance: way.length(), slope: way.normalize_or_zero().truncate(), height: place.z }
    }

    /// A route of an earlier leg or search, measured afresh.
    pub fn adopt(&self, route: &Route, guide: usize) -> Route {
        let reading = self.reading(route, guide, &mut Neighbourhood::default());
        let at_start = self.stage.map.at_start(self.fields[guide]);
        let distance = reading.or(at_start).map_or(0.0, |reading| reading.distance);
        let mut route = route.clone();
        route.progress = Progress {
            distance,
            least_distance: distance,
            milestone_distance: distance,
            milestones: route.progress.pressed.count_ones() as u8,
            lost_for: 0,
            ..route.progress
        };
        route
    }

    /// Judges the tick that a route has just run.
    pub fn judge(&self, route: &mut Route, guide: usize, near: &mut Neighbourhood) -> Ending {
        let (mut ending, mut teleported) = (Ending::GoesOn, false);
        for event in route.simulation.events() {
            match (event, self.goal) {
                (Event::Start, Goal::LeaveTheStart) => return Ending::Arrives,
                (Event::StageFinished(split), Goal::EndOfStage) if split.number == self.stage.number => {
                    return Ending::Arrives;
                }
                (Event::Finish { complete: true, .. }, Goal::EndOfStage) => return Ending::Arrives,
                (Event::Death | Event::Stage(_) | Event::Finish { .. }, _) => ending = Ending::Fails,
                (Event::Teleport { .. }, _) => teleported = true,
                _ => {}
            }
        }
        let timer = route.simulation.timer();
        let has_stopped = self.goal != Goal::LeaveTheStart && !timer.is_running();
        if ending == Ending::Fails || has_stopped || (timer.track, timer.stage) != (self.track, self.stage.number) {
            return Ending::Fails;
        }
        if matches!(self.goal, Goal::Waypoint(bounds) if bounds.contains(route.place())) {
            return Ending::Arrives;
        }
        if teleported && let Some(Reading { distance, .. }) = self.reading(route, guide, near) {
            let progress = &mut route.progress;
            if distance > progress.least_distance + SETBACK {
                return Ending::Fails;
            }
            if distance < (progress.least_distance + ONWARD).min(progress.milestone_distance - MILESTONE) {
                (progress.milestones, progress.milestone_distance) = (progress.milestones.saturating_add(1), distance);
            }
        }
        Ending::GoesOn
    }

    /// Measures a route at the end of a manoeuvre. `None` if it has been lost for too long.
    pub fn measure(&self, route: &mut Route, guide: usize, near: &mut Neighbourhood) -> Option<Reading> {
        let reading = self.reading(route, guide, near);
        let progress = &mut route.progress;
        progress.lost_for = if reading.is_some() { 0 } else { progress.lost_for + 1 };
        let lost = Reading { distance: progress.distance + LOST_COST, slope: Default::default(), height: 0.0 };
        let reading = reading.unwrap_or(lost);
        (progress.distance, progress.least_distance) =
            (reading.distance, progress.least_distance.min(reading.distance));
        (progress.lost_for <= LONGEST_LOST).then_some(reading)
    }
}
