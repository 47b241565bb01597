//! One beam search of a leg.
//!
//! The beam is a set of routes. Each layer tries several moves from every route, and keeps the best results as the next
//! beam. The routes of a layer are equally old, so the first to arrive is the fastest.

use super::budget::Budget;
use super::leg::{Goal, Leg, Verdict, bare_reading};
use super::manoeuvre::{self, Manoeuvre};
use super::memory::Memory;
use super::pace::Pace;
use super::rejoin::Rejoin;
use super::risk::risk_of_move;
use super::route::Route;
use super::selection::{Candidate, Selection};
use super::weights::Weights;
use crate::collision::{Hull, Neighbourhood};
use crate::game::Random;
use crate::movement::{Buttons, Command};
use crate::workbench::navigation::{Button, Reading};
use crate::workbench::steering::press;
use rayon::prelude::*;

/// After the first arrival the search goes on this many layers, to give the next leg a choice of starts.
const EXTRA_LAYERS: usize = 5;
/// In the start zone the clock is stopped, so there is time for a long run-up.
const RUN_UP_LAYERS: usize = 24;
const MAX_ARRIVALS_PER_LAYER: usize = 16;
/// A start that is older than the youngest joins the beam when the beam is as old, but at this layer at the latest.
const LATEST_JOINING_LAYER: u32 = 12;
/// The bot tries to press a button from within this distance and below this speed, for at most this long.
const BUTTON_REACH: f32 = 96.0;
const MAX_SPEED_AT_A_BUTTON: f32 = 320.0;
const PRESS_SECONDS: f32 = 2.0;

pub struct Beam<'a> {
    pub leg: &'a Leg<'a>,
    /// Arrivals are ranked by how well they begin the next leg.
    pub next_leg: Option<&'a Leg<'a>>,
    /// If there is a pace, it ranks the states in place of the leg's fields.
    pub pace: Option<Pace>,
    /// A route also arrives by rejoining this line.
    pub rejoin: Option<&'a Rejoin<'a>>,
    pub weights: Weights,
    /// How many routes each layer keeps.
    pub width: usize,
    /// The search ends when it has come no nearer to the goal for this many layers.
    pub max_idle_layers: usize,
    /// It also ends when its routes have more ticks than this on the clock.
    pub max_age: u32,
    pub turn_rate: f32,
}

#[derive(Clone, Copy)]
enum Action {
    Steer(Manoeuvre),
    /// Press the button of this index.
    Press(usize),
}

/// An action from a route of the beam. To save memory its result is not kept: the chosen ones are simulated again.
#[derive(Clone, Copy)]
struct Move {
    /// The route's index in the beam.
    parent: usize,
    action: Action,
    arrives: bool,
}

/// How an action ended that did not fail.
struct ActionResult {
    arrives: bool,
    /// How far the goal then is. After an arrival, that is the next leg's goal.
    reading: Reading,
}

/// The most milestones and the least distance that a search has reached.
struct BestProgress {
    milestones: u8,
    distance: f32,
}

impl BestProgress {
    /// Takes in a layer, and returns whether any of its routes got farther than those before.
    fn update(&mut self, beam: &[Route]) -> bool {
        /// Smaller gains than this are no progress.
        const MIN_GAIN: f32 = 1.0;
        let mut got_farther = false;
        for Route { progress, .. } in beam {
            if progress.milestones > self.milestones || progress.distance < self.distance - MIN_GAIN {
                self.milestones = self.milestones.max(progress.milestones);
                self.distance = self.distance.min(progress.distance);
                got_farther = true;
            }
        }
        got_farther
    }
}

impl Beam<'_> {
    /// Returns the routes that reach the goal.
    pub fn search(
        &self,
        starts: &[Route],
        memory: &mut Memory,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Vec<Route> {
        let Some(youngest_age) = starts.iter().map(Route::clock_ticks).min() else { return Vec::new() };
        let layer_ticks = manoeuvre::ticks(&starts[0].simulation);
        let joining_layer =
            |start: &Route| (start.clock_ticks() / layer_ticks - youngest_age / layer_ticks).min(LATEST_JOINING_LAYER);

        let mut waiting_starts: Vec<&Route> = starts.iter().collect();
        let mut selection = Selection::new(self.weights);
        let mut beam: Vec<Route> = Vec::new();
        let mut arrivals: Vec<Route> = Vec::new();
        let mut best_progress = BestProgress { milestones: 0, distance: f32::MAX };
        let mut layers_left = self.max_idle_layers;
        for layer in 0_u32.. {
            for start in waiting_starts.extract_if(.., |start| joining_layer(start) <= layer) {
                beam.push(self.adopt(start));
            }
            let has_died_out = beam.is_empty() && waiting_starts.is_empty();
            let is_too_old = youngest_age + layer * layer_ticks > self.max_age;
            if has_died_out || is_too_old || layers_left == 0 || budget.is_spent() {
                break;
            }
            layers_left -= 1;
            let Some(leader) = beam.first() else { continue };

            selection.begin_layer(leader, self.pace.as_ref());
            let candidates = self.try_moves(&beam, &selection, memory, random.bits());
            // Each route tries every choice, and about one of them is simulated again.
            let manoeuvres_simulated = beam.len() * (manoeuvre::CHOICES + 1);
            budget.ticks_spent += manoeuvres_simulated as u64 * u64::from(layer_ticks);

            let (arriving, going_on): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|candidate| candidate.item.arrives);
            if arrivals.is_empty() && !arriving.is_empty() {
                layers_left = self.layers_after_the_first_arrival();
            }
            let chosen_arrivals = selection.best_varied(arriving, MAX_ARRIVALS_PER_LAYER);
            arrivals.extend(self.make_moves(&beam, &chosen_arrivals));
            let chosen = selection.choose(going_on, self.width);
            beam = self.make_moves(&beam, &chosen);

            if self.pace.is_none() {
                memory.note_layer(self.leg, &beam);
            }
            budget.report_progress(memory.share_covered());
            if arrivals.is_empty() && best_progress.update(&beam) {
                layers_left = self.max_idle_layers;
            }
        }
        arrivals
    }

    fn layers_after_the_first_arrival(&self) -> usize {
        match (self.leg.goal, self.next_leg) {
            // A person would not follow a long and winding run-up.
            (Goal::LeaveTheStart, _) if self.weights.caution == 0.0 => RUN_UP_LAYERS,
            (_, Some(_)) => EXTRA_LAYERS,
            (_, None) => 0,
        }
    }

    fn adopt(&self, start: &Route) -> Route {
        let mut route = self.leg.adopt(start, self.weights.guide);
        if let Some(pace) = &self.pace {
            pace.locate(&mut route);
        }
        route
    }

    /// Tries moves from every route of the beam, in parallel, and scores those that do not fail.
    fn try_moves(&self, beam: &[Route], selection: &Selection, memory: &Memory, seed: u64) -> Vec<Candidate<Move>> {
        let try_from_route = |near: &mut Neighbourhood, (parent, route): (usize, &Route)| {
            // Each route has a seed of its own, so that the number of cores changes no result.
            let mut random = Random::new(seed.wrapping_add(parent as u64));
            let manoeuvres =
                Manoeuvre::choices(&route.simulation, route.progress.last_lean, &mut random).map(Action::Steer);
            let press = self.button_to_press(route).map(Action::Press);
            let mut candidates = Vec::new();
            for action in manoeuvres.into_iter().chain(press) {
                let mut after = route.without_inputs();
                let Some(ActionResult { arrives, reading }) = self.perform(&mut after, action, near, |_| {}) else {
                    continue;
                };
                let penalty = if arrives { time_penalty(route, &after) } else { self.revisit_penalty(&after, memory) };
                let has_foothold = after.last_foothold != route.last_foothold && !arrives;
                let item = Move { parent, action, arrives };
                candidates.push(selection.candidate(item, &after, reading, penalty, has_foothold));
            }
            candidates
        };
        beam.par_iter().enumerate().map_init(Neighbourhood::default, try_from_route).flatten_iter().collect()
    }

    /// The distance to add for being where earlier searches have been.
    fn revisit_penalty(&self, route: &Route, memory: &Memory) -> f32 {
        if self.weights.familiarity_cost == 0.0 {
            // Saves the look-up.
            return 0.0;
        }
        self.weights.familiarity_cost * memory.familiarity(route.simulation.player().origin)
    }

    /// Simulates the chosen moves again, in parallel, and returns the routes that they lead to, with their inputs.
    fn make_moves(&self, beam: &[Route], chosen: &[Candidate<Move>]) -> Vec<Route> {
        let make_move = |near: &mut Neighbourhood, candidate: &Candidate<Move>| {
            let mut route = beam[candidate.item.parent].clone();
            let mut commands = Vec::new();
            self.perform(&mut route, candidate.item.action, near, |command| commands.push(command));
            route.append_inputs(commands);
            route
        };
        chosen.par_iter().map_init(Neighbourhood::default, make_move).collect()
    }

    /// Runs an action, and hands each command to `record`. `None` if the route fails.
    fn perform(
        &self,
        route: &mut Route,
        action: Action,
        near: &mut Neighbourhood,
        mut record: impl FnMut(Command),
    ) -> Option<ActionResult> {
        let ticks = ticks_of(action, route);
        let before = (self.weights.caution > 0.0).then(|| route.without_inputs());
        for tick in 0..ticks {
            let command = self.command(action, route, tick as f32 / ticks as f32);
            route.step(command);
            record(command);
            match self.leg.judge(route, self.weights.guide, near) {
                Verdict::Fails => return None,
                Verdict::Arrives => {
                    return Some(ActionResult { arrives: true, reading: self.reading_on_arrival(route, near) });
                }
                Verdict::GoesOn if self.weights.avoids_slams && route.has_slammed() => return None,
                Verdict::GoesOn => {}
            }
            if let Action::Press(button) = action
                && command.buttons.has(Buttons::USE)
            {
                if !self.is_looking_at(route, button, near) {
                    return None;
                }
                note_press(route, button);
                break;
            }
        }
        if let Action::Steer(manoeuvre) = action {
            route.progress.last_lean = manoeuvre.last_lean();
        }
        if let Some(before) = &before {
            route.progress.risk_cost += risk_of_move(before, route, near) * self.weights.cost_of_a_risk();
        }
        let mut reading = self.leg.measure(route, self.weights.guide, near)?;
        if let Some(pace) = &self.pace {
            reading = pace.measure(route);
        }
        let arrives = self.rejoin.is_some_and(|rejoin| rejoin.point_met_by(route).is_some());
        Some(ActionResult { arrives, reading })
    }

    fn command(&self, action: Action, route: &Route, share_done: f32) -> Command {
        match action {
            Action::Steer(manoeuvre) => {
                let rests = manoeuvre::rests(&route.simulation, self.weights.strafe_share());
                manoeuvre.command(&route.simulation, share_done, self.turn_rate, rests)
            }
            Action::Press(button) => press(&route.simulation, self.buttons()[button].centre, self.turn_rate),
        }
    }

    fn reading_on_arrival(&self, route: &Route, near: &mut Neighbourhood) -> Reading {
        let reading = self.next_leg.and_then(|next_leg| next_leg.reading_or_start(route, self.weights.guide, near));
        reading.unwrap_or(bare_reading(0.0))
    }

    fn buttons(&self) -> &[Button] {
        &self.leg.stage.map.grid.links.buttons
    }

    /// The index of a button within reach that the route has not yet pressed, if it is in a state to press one.
    fn button_to_press(&self, route: &Route) -> Option<usize> {
        let player = route.simulation.player();
        let can_press = self.weights.presses_buttons && player.on_ground() && player.speed() < MAX_SPEED_AT_A_BUTTON;
        if !can_press {
            return None;
        }
        for (index, button) in self.buttons().iter().enumerate() {
            let is_new = route.progress.pressed_buttons & bit_of(index) == 0;
            if is_new && button.centre.distance(player.eyes()) < BUTTON_REACH {
                return Some(index);
            }
        }
        None
    }

    /// Whether the button is the first thing along the player's view, and near enough to be used.
    fn is_looking_at(&self, route: &Route, button: usize, near: &mut Neighbourhood) -> bool {
        /// Within a player's reach for the use key.
        const SURE_REACH: f32 = 72.0;
        let simulation = &route.simulation;
        let player = simulation.player();
        let end = player.eyes() + player.view.forward() * SURE_REACH;
        let Some(hit) = simulation.scene(near).trace(Hull::POINT, player.eyes(), end).hit else { return false };
        simulation.level().world().part_of(hit.solid).entity == Some(self.buttons()[button].entity)
    }
}

/// The most ticks that an action takes.
fn ticks_of(action: Action, route: &Route) -> u32 {
    match action {
        Action::Steer(_) => {
            // A route that began between two layers takes a shorter manoeuvre, to get in step with them.
            let layer_ticks = manoeuvre::ticks(&route.simulation);
            layer_ticks - route.clock_ticks() % layer_ticks
        }
        Action::Press(_) => (PRESS_SECONDS / route.tick_interval()) as u32,
    }
}

fn note_press(route: &mut Route, button: usize) {
    route.progress.pressed_buttons |= bit_of(button);
    route.progress.last_press_tick = route.simulation.tick();
    route.progress.milestones = route.progress.milestones.saturating_add(1);
}

/// A button's bit in `Progress::pressed_buttons`. On a map with over 64 buttons, some share one.
fn bit_of(button: usize) -> u64 {
    1 << (button % u64::BITS as usize)
}

/// The time that a move took, as a distance. Of the arrivals in one layer, it favours those that came early in it.
fn time_penalty(before: &Route, after: &Route) -> f32 {
    const TYPICAL_SPEED: f32 = 2000.0;
    let seconds = after.simulation.run_seconds() - before.simulation.run_seconds();
    seconds as f32 * TYPICAL_SPEED
}
