//! One beam search of a leg. The states of a layer are equally old, so the first to arrive is the fastest.

use super::Budget;
use super::leg::{Ending, Goal, Leg};
use super::manoeuvre::{self, Manoeuvre};
use super::memory::Memory;
use super::pace::Pace;
use super::route::Route;
use super::selection::{Candidate, Selection, Weights};
use crate::collision::{Hull, Neighbourhood};
use crate::game::Random;
use crate::movement::{Buttons, Command};
use crate::workbench::navigation::{Button, Reading};
use rayon::prelude::*;

/// After the first arrival the search goes on this many layers, to give the next leg a choice of starts.
const EXTRA_LAYERS: usize = 5;
/// In the start zone the clock is stopped, so there is time for a long run-up.
const RUN_UP_LAYERS: usize = 24;
const ARRIVALS_A_LAYER: usize = 16;
/// A start that is older than the first joins the beam when the beam is as old, but after this many layers at most.
const LONGEST_WAIT: u32 = 12;
/// How near a button the bot tries to press it, from how slow a walk, and for how long.
const BUTTON_REACH: f32 = 96.0;
const FASTEST_AT_A_BUTTON: f32 = 320.0;
const PRESS_SECONDS: f32 = 2.0;

pub struct Beam<'a> {
    pub leg: &'a Leg<'a>,
    /// Arrivals are judged by how well they begin this.
    pub next: Option<&'a Leg<'a>>,
    /// Ranks the states, in place of the leg's fields.
    pub pace: Option<Pace>,
    pub weights: Weights,
    pub width: usize,
    /// The search ends when it has come no nearer for this many layers, or is older than `oldest` ticks.
    pub patience: usize,
    pub oldest: u32,
    pub turn_rate: f32,
}

#[derive(Clone, Copy)]
enum Action {
    Steer(Manoeuvre),
    /// The button of this index.
    Press(usize),
}

/// An action from a route of the beam. Only the chosen ones are simulated again and kept whole.
#[derive(Clone, Copy)]
struct Move {
    parent: usize,
    action: Action,
    arrives: bool,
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
        let Some(youngest) = starts.iter().map(Route::age).min() else { return Vec::new() };
        let ticks = manoeuvre::ticks(&starts[0].simulation);
        let mut waiting: Vec<&Route> = starts.iter().collect();
        let mut selection = Selection::new(self.weights);
        let (mut beam, mut arrivals) = (Vec::new(), Vec::new());
        let (mut nearest, mut layers_left) = ((0, f32::MAX), self.patience);
        for layer in 0.. {
            let is_due = |start: &mut &Route| (start.age() / ticks - youngest / ticks).min(LONGEST_WAIT) <= layer;
            beam.extend(waiting.extract_if(.., is_due).map(|start| self.adopt(start)));
            let is_over = beam.is_empty() && waiting.is_empty() || youngest + layer * ticks > self.oldest;
            if is_over || layers_left == 0 || budget.is_spent() {
                break;
            }
            layers_left -= 1;
            let Some(leader) = beam.first() else { continue };
            selection.begin_layer(leader, self.pace.as_ref());
            let candidates = self.try_moves(&beam, &selection, memory, random.bits());
            budget.ticks += (beam.len() * (manoeuvre::CHOICES + 1)) as u64 * u64::from(ticks);
            let (arriving, others): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| it.item.arrives);
            if arrivals.is_empty() && !arriving.is_empty() {
                layers_left = match (self.leg.goal, self.next) {
                    (Goal::LeaveTheStart, _) => RUN_UP_LAYERS,
                    (_, Some(_)) => EXTRA_LAYERS,
                    (_, None) => 0,
                };
            }
            arrivals.extend(self.follow(&beam, &selection.spread(arriving, ARRIVALS_A_LAYER)));
            beam = self.follow(&beam, &selection.choose(others, self.width));
            if self.pace.is_none() {
                memory.note(self.leg, &beam);
            }
            budget.report(memory.share_covered());
            for progress in beam.iter().map(|route| route.progress).filter(|_| arrivals.is_empty()) {
                if progress.milestones > nearest.0 || progress.distance < nearest.1 - 1.0 {
                    nearest = (nearest.0.max(progress.milestones), nearest.1.min(progress.distance));
                    layers_left = self.patience;
                }
            }
        }
        arrivals
    }

    fn adopt(&self, start: &Route) -> Route {
        let mut route = self.leg.adopt(start, self.weights.guide);
        self.pace.iter().for_each(|pace| pace.place(&mut route));
        route
    }

    fn try_moves(&self, beam: &[Route], selection: &Selection, memory: &Memory, seed: u64) -> Vec<Candidate<Move>> {
        let from_route = |near: &mut Neighbourhood, (parent, route): (usize, &Route)| {
            let choices = Manoeuvre::choices(&route.simulation, &mut Random::new(seed.wrapping_add(parent as u64)));
            let actions = choices.into_iter().map(Action::Steer).chain(self.button_near(route).map(Action::Press));
            let candidate = |action: Action| {
                let mut next = route.without_inputs();
                let (ending, reading) = self.perform(&mut next, action, near, |_| {})?;
                let arrives = ending == Ending::Arrives;
                let extra = match (arrives, self.weights.curiosity) {
                    (true, _) => lost_time_cost(route, &next),
                    (false, 0.0) => 0.0,
                    (false, curiosity) => curiosity * memory.familiarity(next.simulation.player().origin),
                };
                let has_foothold = next.last_foothold != route.last_foothold && !arrives;
                Some(selection.candidate(Move { parent, action, arrives }, &next, reading, extra, has_foothold))
            };
            actions.filter_map(candidate).collect::<Vec<_>>()
        };
        beam.par_iter().enumerate().map_init(Neighbourhood::default, from_route).flatten_iter().collect()
    }

    fn follow(&self, beam: &[Route], chosen: &[Candidate<Move>]) -> Vec<Route> {
        let each = chosen.par_iter().map_init(Neighbourhood::default, |near, candidate| {
            let (mut route, mut commands) = (beam[candidate.item.parent].clone(), Vec::new());
            self.perform(&mut route, candidate.item.action, near, |command| commands.push(command));
            route.keep(commands);
            route
        });
        each.collect()
    }

    /// Returns how the action ended and how far the goal then is, or `None` if it failed.
    fn perform(
        &self,
        route: &mut Route,
        action: Action,
        near: &mut Neighbourhood,
        mut record: impl FnMut(Command),
    ) -> Option<(Ending, Reading)> {
        let whole = manoeuvre::ticks(&route.simulation);
        let ticks = match action {
            // A route that began between two layers catches up with them.
            Action::Steer(_) => whole - route.age() % whole,
            Action::Press(_) => (PRESS_SECONDS / route.simulation.rules().movement.tick_interval) as u32,
        };
        for tick in 0..ticks {
            let command = match action {
                Action::Steer(it) => it.command(&route.simulation, tick as f32 / ticks as f32, self.turn_rate),
                Action::Press(it) => manoeuvre::press(&route.simulation, self.buttons()[it].centre, self.turn_rate),
            };
            route.step(command);
            record(command);
            match (self.leg.judge(route, self.weights.guide, near), action) {
                (Ending::Fails, _) => return None,
                (Ending::Arrives, _) => return Some((Ending::Arrives, self.reading_on_arrival(route, near))),
                (_, Action::Press(button)) if command.buttons.has(Buttons::USE) => {
                    self.note_press(route, button, near)?;
                    break;
                }
                _ => {}
            }
        }
        let reading = self.leg.measure(route, self.weights.guide, near)?;
        Some((Ending::GoesOn, self.pace.as_ref().map_or(reading, |pace| pace.measure(route))))
    }

    fn reading_on_arrival(&self, route: &Route, near: &mut Neighbourhood) -> Reading {
        let guide = self.weights.guide;
        let reading = |next: &Leg| next.reading(route, guide, near).or(next.stage.map.at_start(next.fields[guide]));
        self.next.and_then(reading).unwrap_or(Reading { distance: 0.0, slope: Default::default(), height: 0.0 })
    }

    fn buttons(&self) -> &[Button] {
        &self.leg.stage.map.grid.links.buttons
    }

    fn button_near(&self, route: &Route) -> Option<usize> {
        let player = route.simulation.player();
        let is_ready = self.weights.presses_buttons && player.on_ground() && player.speed() < FASTEST_AT_A_BUTTON;
        let mut buttons = self.buttons().iter().enumerate().take_while(|_| is_ready);
        let is_new = |index: usize| route.progress.pressed & bit_of(index) == 0;
        buttons.find(|&(index, it)| is_new(index) && it.centre.distance(player.eyes()) < BUTTON_REACH).map(|it| it.0)
    }

    /// `None` if the press missed.
    fn note_press(&self, route: &mut Route, button: usize, near: &mut Neighbourhood) -> Option<()> {
        /// Within a player's reach for the use key.
        const SURE_REACH: f32 = 72.0;
        let (simulation, player) = (&route.simulation, route.simulation.player());
        let end = player.eyes() + player.view.forward() * SURE_REACH;
        let hit = simulation.scene(near).trace(Hull::POINT, player.eyes(), end).hit?;
        let is_hit = simulation.level().world().part_of(hit.solid).entity == Some(self.buttons()[button].entity);
        let progress = &mut route.progress;
        (progress.pressed, progress.last_press) = (progress.pressed | bit_of(button), simulation.tick());
        progress.milestones = progress.milestones.saturating_add(1);
        is_hit.then_some(())
    }
}

fn bit_of(button: usize) -> u64 {
    1 << (button % u64::BITS as usize)
}

/// Arrivals of one layer differ by parts of it. The difference counts as the distance that it would have covered.
fn lost_time_cost(before: &Route, after: &Route) -> f32 {
    const TYPICAL_SPEED: f32 = 2000.0;
    (after.simulation.run_seconds() - before.simulation.run_seconds()) as f32 * TYPICAL_SPEED
}
