//! Which states the bot's beam keeps: those near the goal and rich in energy, but never too many alike.

use super::leg::GUIDES;
use super::line::drawn_within;
use super::pace::Pace;
use super::route::Route;
use crate::game::Random;
use crate::workbench::navigation::Reading;
use crate::workbench::steering::heading;
use bevy::math::IVec3;
use bevy::platform::collections::HashMap;
use rayon::prelude::*;

const HEADINGS: f32 = 16.0;
const CLIMB_BAND: f32 = 250.0;
/// Outweighs any distance.
const MILESTONE_WORTH: f32 = 1e6;
/// Ranks a state with a better rival behind every state that has none.
const RIVAL_COST: f32 = 2e4;
/// What each unit costs by which a straggler is too far behind. Without it, a beam would rather stay on a high start
/// than spend its energy on the drop.
const STRAGGLER_COST: f32 = 20.0;
const STRAGGLER_SLACK: f32 = 256.0;
/// The share of the beam that is kept for the states nearest the goal, whatever it cost them to get there.
const FRONT_SHARE: f32 = 0.12;
/// After pressing a button, a player who waits for the door is in a new state this often, this many times.
const WAIT_TICKS: u64 = 16;
const WAITS: u64 = 16;

/// How a search weighs its states. No one way suits every map, so each search has its own.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// Which of the leg's fields it follows.
    pub guide: usize,
    /// The most units of distance that a unit of height is worth.
    pub energy_worth: f32,
    /// Near the goal energy has little time left to pay back. This scales what it is then worth.
    pub thrift: f32,
    /// The share of a fall's energy that a ramp is expected to win back.
    pub fall_worth: f32,
    /// The seconds for which a state is credited with its speed towards the goal.
    pub foresight: f32,
    /// States in one cell, moving the same way, are rivals, of which the best is followed. This scales the cells.
    pub coarseness: f32,
    /// The distance that each better state nearby adds, so that one tempting dead end cannot take the whole beam.
    pub crowding: f32,
    /// A state that returns to a cell needs this much more energy for each manoeuvre since, so that circling does not pay.
    pub lateness: f32,
    /// The share of the beam that is kept for states on ramps and floors.
    pub foothold_share: f32,
    /// A state that is more than this many layers behind the leader is a straggler, and goes to the back.
    pub lag: usize,
    /// The distance that is added where earlier searches have been.
    pub curiosity: f32,
    pub presses_buttons: bool,
}

impl Weights {
    pub const FIRST: Self = Self {
        guide: 1,
        energy_worth: 4.0,
        thrift: 2.0,
        fall_worth: 0.6,
        foresight: 0.4,
        coarseness: 1.0,
        crowding: 400.0,
        lateness: 5.0,
        foothold_share: 0.33,
        lag: 16,
        curiosity: 0.0,
        presses_buttons: false,
    };

    /// Weights for a search that is stuck.
    pub fn drawn(random: &mut Random) -> Self {
        let mut within = |low: f32, high: f32| drawn_within(random, low, high);
        let energy_worth = within(2.0, 24.0);
        Self {
            energy_worth,
            thrift: within(2.0, 16.0),
            fall_worth: within(0.35, 0.95),
            foresight: within(0.1, 1.0),
            coarseness: within(0.8, 1.6),
            crowding: within(60.0, 400.0) * energy_worth,
            lateness: within(1.0, 8.0),
            foothold_share: within(0.25, 0.6),
            lag: within(8.0, 80.0) as usize,
            curiosity: within(5.0, 150.0) * energy_worth,
            guide: usize::from(random.below(3) > 0),
            presses_buttons: random.below(2) == 0,
        }
    }

    /// These weights for a search that a known run guides, and so needs little care for safety.
    pub fn paced(&self) -> Self {
        Self {
            energy_worth: 5.0,
            thrift: 0.7,
            crowding: 25.0,
            foothold_share: 0.15,
            foresight: 0.3,
            fall_worth: 0.85,
            coarseness: 0.6,
            lateness: 5.0,
            ..*self
        }
    }

    /// Weights near these, for a search that is to beat the run that these found.
    pub fn varied(&self, random: &mut Random) -> Self {
        let mut near = |value: f32, spread: f32| value * libm::powf(spread, random.between(-1.0, 1.0));
        Self {
            energy_worth: near(self.energy_worth, 1.6),
            thrift: near(self.thrift, 2.0),
            fall_worth: near(self.fall_worth, 1.3).min(1.0),
            foresight: near(self.foresight, 1.8),
            coarseness: near(self.coarseness, 1.3),
            crowding: near(self.crowding, 2.0),
            foothold_share: near(self.foothold_share, 1.4).min(0.6),
            guide: random.below(GUIDES),
            curiosity: 0.0,
            ..*self
        }
    }
}

/// States that count as alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bucket {
    cell: IVec3,
    heading: i8,
    climb: i8,
    pace: u8,
    /// Milestones, and how long a door has had to open.
    story: u8,
}

pub struct Candidate<Item> {
    pub item: Item,
    cost: f32,
    /// The cost of its distance alone.
    distance: f32,
    rivals: Bucket,
    crowd: Bucket,
    energy: f32,
    has_foothold: bool,
}

pub struct Selection {
    weights: Weights,
    /// What a unit of height is worth in the present layer.
    energy_worth: f32,
    /// The most energy that each bucket has held, less the handicap of its time.
    best_energy: HashMap<Bucket, f32>,
    handicap: f32,
    /// The least distance in each layer so far.
    leads: Vec<f32>,
}

impl Selection {
    pub fn new(weights: Weights) -> Self {
        Self {
            weights,
            energy_worth: weights.energy_worth,
            best_energy: HashMap::new(),
            handicap: 0.0,
            leads: Vec::new(),
        }
    }

    /// At speed v, a unit of height saves g / v² of the time that is left, and so as much as that share of the distance.
    pub fn begin_layer(&mut self, leader: &Route, pace: Option<&Pace>) {
        const SLOWEST: f32 = 300.0;
        let speed = leader.simulation.player().velocity.length().max(SLOWEST);
        let saving = leader.progress.distance * leader.simulation.rules().movement.gravity.abs() / (speed * speed);
        let saving = pace.map_or(saving, |pace| pace.energy_worth(leader));
        self.energy_worth = (saving * self.weights.thrift).min(self.weights.energy_worth);
        self.handicap += self.weights.lateness;
    }

    /// `extra` is added to the state's distance.
    pub fn candidate<Item>(
        &self,
        item: Item,
        route: &Route,
        reading: Reading,
        extra: f32,
        has_foothold: bool,
    ) -> Candidate<Item> {
        let (player, progress, weights) = (route.simulation.player(), &route.progress, &self.weights);
        // A cell is about as long as a manoeuvre's travel.
        let (pace, side) = match player.speed() {
            ..400.0 => (0, 28.0),
            ..900.0 => (1, 56.0),
            _ => (2, 96.0),
        };
        let cell = |side: f32| (player.origin / (side * weights.coarseness)).floor().as_ivec3();
        let waits =
            if progress.pressed == 0 { 0 } else { (route.simulation.tick() - progress.last_press) / WAIT_TICKS };
        let rivals = Bucket {
            cell: cell(side),
            heading: (heading(player.velocity).rem_euclid(360.0) * HEADINGS / 360.0) as i8,
            climb: if player.on_ground() { i8::MIN } else { (player.velocity.z / CLIMB_BAND).round() as i8 },
            pace,
            story: progress.milestones.wrapping_mul(WAITS as u8 + 1).wrapping_add(waits.min(WAITS) as u8),
        };
        let crowd = Bucket { cell: cell(side * 4.0), heading: rivals.heading / 4, climb: rivals.climb / 2, ..rivals };
        let energy = route.energy(weights.fall_worth);
        let ahead = (reading.slope.dot(player.velocity.truncate()) * weights.foresight).min(reading.distance);
        let distance = reading.distance + extra - f32::from(progress.milestones) * MILESTONE_WORTH;
        Candidate {
            item,
            cost: distance - ahead - energy * self.energy_worth,
            distance,
            rivals,
            crowd,
            energy,
            has_foothold,
        }
    }

    /// The candidates most worth following, the best first.
    pub fn choose<Item: Send>(&mut self, mut candidates: Vec<Candidate<Item>>, width: usize) -> Vec<Candidate<Item>> {
        let worth = |candidate: &Candidate<Item>| candidate.energy - self.handicap;
        candidates.retain(|it| self.best_energy.get(&it.rivals).is_none_or(|best| worth(it) > *best));
        self.leads.push(candidates.iter().map(|it| it.distance).fold(f32::MAX, f32::min));
        let last_allowed =
            self.leads.iter().rev().nth(self.weights.lag).map_or(f32::MAX, |lead| lead + STRAGGLER_SLACK);
        candidates.iter_mut().for_each(|it| it.cost += (it.distance - last_allowed).max(0.0) * STRAGGLER_COST);
        let chosen = self.spread(candidates, width);
        for candidate in &chosen {
            let best = self.best_energy.entry(candidate.rivals).or_insert(f32::MIN);
            *best = best.max(worth(candidate));
        }
        chosen
    }

    /// The best `width` candidates that are not too much alike.
    pub fn spread<Item: Send>(&self, mut candidates: Vec<Candidate<Item>>, width: usize) -> Vec<Candidate<Item>> {
        candidates.par_sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (mut rivals, mut crowds) = (HashMap::with_capacity(candidates.len()), HashMap::new());
        let join = |count: &mut u32| std::mem::replace(count, *count + 1) as f32;
        for candidate in &mut candidates {
            let crowding = match join(rivals.entry(candidate.rivals).or_default()) {
                0.0 => join(crowds.entry(candidate.crowd).or_default()) * self.weights.crowding,
                rivals_ahead => rivals_ahead * RIVAL_COST,
            };
            (candidate.cost, candidate.distance) = (candidate.cost + crowding, candidate.distance + crowding);
        }
        candidates.par_sort_by(|a, b| a.cost.total_cmp(&b.cost));

        // A flight straight at the goal looks best until it falls short, so part of the beam is kept for the ramps.
        let mut footholds_left = (width as f32 * self.weights.foothold_share) as usize;
        let mut others_left = width - footholds_left.min(candidates.iter().filter(|it| it.has_foothold).count());
        let front = (width as f32 * FRONT_SHARE) as usize;
        let mut distances: Vec<f32> = candidates.iter().map(|it| it.distance).collect();
        let last_of_the_front =
            if distances.len() > front { *distances.select_nth_unstable_by(front, f32::total_cmp).1 } else { f32::MIN };
        others_left = others_left.saturating_sub(distances.iter().filter(|it| **it < last_of_the_front).count());
        candidates.retain(|candidate| {
            if candidate.distance < last_of_the_front {
                return true;
            }
            let left =
                if candidate.has_foothold && footholds_left > 0 { &mut footholds_left } else { &mut others_left };
            std::mem::replace(left, left.saturating_sub(1)) > 0
        });
        candidates
    }
}
