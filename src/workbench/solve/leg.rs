//! One part of a course: out of the start zone, to a waypoint, or to the end of a stage. It judges the bot's moves.

use super::route::{Progress, Route};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::game::Event;
use crate::map::Track;
use crate::workbench::navigation::{Field, Reading, Stage};
use bevy::math::Vec2;

/// A teleport that leaves the player this much farther from the goal than their best was the end of a fall.
const FALL_TELEPORT_LOSS: f32 = 512.0;
/// A teleport is a milestone if it leaves them at most this much farther than their best,
const MAX_MILESTONE_LOSS: f32 = 128.0;
/// and at least this much nearer than the last milestone did.
const MIN_MILESTONE_GAIN: f32 = 256.0;
/// How much farther the goal counts as for each unit of height that the way on needs and the player lacks.
const SHORTFALL_COST: f32 = 4.0;
/// The share of a fall's energy that counts towards that height.
const FALL_WORTH: f32 = 0.7;
/// Where the grid knows no way on, each manoeuvre counts as taking the player this much farther from the goal.
const LOST_COST: f32 = 100.0;
/// A route is given up after more such manoeuvres in a row than this.
const MAX_MANOEUVRES_LOST: u8 = 16;

/// Which of a leg's distance fields a search follows.
#[derive(Clone, Copy, Debug)]
pub enum Guide {
    /// The shortest way.
    Direct,
    /// The way along the ramps, or along a run that the user gave.
    AlongRamps,
    /// The way along the ramps that also keeps low enough to be fast. In a RON map it takes them in the file's order.
    AtSpeed,
}

impl Guide {
    pub const COUNT: usize = 3;
    /// In the order of every array that has an entry for each guide.
    pub const ALL: [Self; Self::COUNT] = [Self::Direct, Self::AlongRamps, Self::AtSpeed];

    pub fn index(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The clock starts there, so routes that took longer to gather speed are none the worse for it.
    LeaveTheStart,
    Waypoint(Bounds),
    EndOfStage,
}

/// What a tick means for a route on a leg.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    GoesOn,
    Arrives,
    Fails,
}

pub struct Leg<'a> {
    pub stage: &'a Stage,
    pub track: Track,
    pub goal: Goal,
    /// The distances to the goal, by each guide.
    pub fields: [&'a Field; Guide::COUNT],
    /// Whether the guide `AtSpeed` takes the ramps in the order of a RON map.
    pub knows_the_maps_order: bool,
}

/// A reading that gives a distance, but neither a direction nor a height to reach.
pub fn bare_reading(distance: f32) -> Reading {
    Reading { distance, slope: Vec2::ZERO, height: 0.0 }
}

impl Leg<'_> {
    /// How far the goal is. A player who is too low and slow for the way on, as in a pit, is far from it.
    /// `None` where the grid knows no way on.
    pub fn reading(&self, route: &Route, guide: Guide, near: &mut Neighbourhood) -> Option<Reading> {
        self.reading_at(route.hull_centre(), route.energy(FALL_WORTH), guide, near)
    }

    /// The route's reading, or where it has none, the reading at the start of the stage.
    pub fn reading_or_start(&self, route: &Route, guide: Guide, near: &mut Neighbourhood) -> Option<Reading> {
        let at_start = self.stage.map.at_start(self.fields[guide.index()]);
        self.reading(route, guide, near).or(at_start)
    }

    /// The direct way's distance for a player with no speed, since speed alone is no progress to report.
    pub fn distance_at_rest(&self, route: &Route, near: &mut Neighbourhood) -> Option<f32> {
        let place = route.hull_centre();
        let reading = self.reading_at(place, place.z, Guide::Direct, near)?;
        Some(reading.distance)
    }

    fn reading_at(&self, place: Vec3, energy: f32, guide: Guide, near: &mut Neighbourhood) -> Option<Reading> {
        let map = &self.stage.map;
        let field = self.fields[guide.index()];
        if map.at_start(field).is_none() {
            return Some(self.straight_line_reading(place));
        }
        let in_the_grid = map.grid.locate(near, place).and_then(|cell| field.at(map, cell, place));
        let reading = match in_the_grid {
            Some(reading) => reading,
            None => field.of_cell(map.cell_under_a_cage(place)?)?,
        };
        // The grid knows heights only to within a cell.
        let shortfall = (reading.height - energy - map.grid.side).max(0.0);
        Some(Reading { distance: reading.distance + shortfall * SHORTFALL_COST, ..reading })
    }

    /// For a stage in which the grid finds no way at all.
    fn straight_line_reading(&self, place: Vec3) -> Reading {
        let goal = match self.goal {
            Goal::Waypoint(bounds) => bounds,
            _ => self.stage.map.goals.first().map_or(Bounds::around([place]), |goal| goal.bounds),
        };
        let to_goal = goal.centre() - place;
        Reading { distance: to_goal.length(), slope: to_goal.normalize_or_zero().truncate(), height: place.z }
    }

    /// A copy of a route of an earlier leg or search, with its progress measured afresh for this leg.
    pub fn adopt(&self, route: &Route, guide: Guide) -> Route {
        let reading = self.reading_or_start(route, guide, &mut Neighbourhood::default());
        let distance = reading.map_or(0.0, |reading| reading.distance);
        let mut route = route.clone();
        route.progress = Progress {
            distance,
            least_distance: distance,
            milestone_distance: distance,
            milestones: route.progress.pressed_buttons.count_ones() as u8,
            manoeuvres_lost: 0,
            risk_cost: 0.0,
            ..route.progress
        };
        route
    }

    /// Judges the tick that a route has just run.
    pub fn judge(&self, route: &mut Route, guide: Guide, near: &mut Neighbourhood) -> Verdict {
        let mut has_failed = false;
        let mut has_teleported = false;
        for event in route.simulation.events() {
            if self.is_ended_by(event) {
                return Verdict::Arrives;
            }
            match event {
                Event::Death | Event::Stage(_) | Event::Finish { .. } => has_failed = true,
                Event::Teleport { .. } => has_teleported = true,
                _ => {}
            }
        }
        if has_failed || !self.is_being_timed(route) {
            return Verdict::Fails;
        }
        if let Goal::Waypoint(bounds) = self.goal
            && bounds.contains(route.hull_centre())
        {
            return Verdict::Arrives;
        }
        if has_teleported { self.judge_teleport(route, guide, near) } else { Verdict::GoesOn }
    }

    fn is_ended_by(&self, event: &Event) -> bool {
        match (self.goal, event) {
            (Goal::LeaveTheStart, Event::Start) => true,
            (Goal::EndOfStage, Event::StageFinished(split)) => split.number == self.stage.number,
            (Goal::EndOfStage, Event::Finish { complete, .. }) => *complete,
            _ => false,
        }
    }

    /// Whether the route's timer is on this leg's stage, and runs if it should.
    fn is_being_timed(&self, route: &Route) -> bool {
        let timer = route.simulation.timer();
        let has_stopped = self.goal != Goal::LeaveTheStart && !timer.is_running();
        !has_stopped && timer.track == self.track && timer.stage == self.stage.number
    }

    /// Fails a route that a teleport sent back, and gives a milestone to one that it sent on.
    fn judge_teleport(&self, route: &mut Route, guide: Guide, near: &mut Neighbourhood) -> Verdict {
        let Some(Reading { distance, .. }) = self.reading(route, guide, near) else { return Verdict::GoesOn };
        let progress = &mut route.progress;
        if distance > progress.least_distance + FALL_TELEPORT_LOSS {
            return Verdict::Fails;
        }
        let near_the_best = progress.least_distance + MAX_MILESTONE_LOSS;
        let past_the_last_milestone = progress.milestone_distance - MIN_MILESTONE_GAIN;
        if distance < near_the_best.min(past_the_last_milestone) {
            progress.milestones = progress.milestones.saturating_add(1);
            progress.milestone_distance = distance;
        }
        Verdict::GoesOn
    }

    /// Updates a route's progress at the end of a manoeuvre. `None` if it has been lost for too long.
    pub fn measure(&self, route: &mut Route, guide: Guide, near: &mut Neighbourhood) -> Option<Reading> {
        let reading = self.reading(route, guide, near);
        let progress = &mut route.progress;
        progress.manoeuvres_lost = if reading.is_some() { 0 } else { progress.manoeuvres_lost + 1 };
        let reading = reading.unwrap_or(bare_reading(progress.distance + LOST_COST));
        progress.distance = reading.distance;
        progress.least_distance = progress.least_distance.min(reading.distance);
        if progress.manoeuvres_lost > MAX_MANOEUVRES_LOST { None } else { Some(reading) }
    }
}
