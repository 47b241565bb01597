//! Which states the bot's beam keeps: those near the goal and rich in energy, but never too many alike.

use super::pace::Pace;
use super::route::Route;
use super::weights::Weights;
use crate::workbench::navigation::Reading;
use crate::workbench::steering::heading;
use bevy::math::IVec3;
use bevy::platform::collections::HashMap;
use rayon::prelude::*;

/// States are told apart by their heading in this many sectors, and by their vertical speed in bands this wide.
const HEADING_SECTORS: f32 = 16.0;
const CLIMB_BAND: f32 = 250.0;
const FAST_SPEED_BAND: f32 = 600.0;
/// Outweighs any distance.
const MILESTONE_WORTH: f32 = 1e6;
/// Ranks a state with a better rival behind every state that has none.
const RIVAL_COST: f32 = 2e4;
/// The cost of each unit by which a straggler is more than `STRAGGLER_SLACK` behind.
/// Without it, a beam would rather stay on a high start than spend its energy on the drop.
const STRAGGLER_COST: f32 = 20.0;
const STRAGGLER_SLACK: f32 = 256.0;
/// The share of the beam that is kept for the states nearest the goal, whatever it cost them to get there.
const FRONT_SHARE: f32 = 0.12;
/// A player who has pressed a button counts as being in a new state this often, up to `MAX_DOOR_WAITS` times.
/// Otherwise standing still while the door opens would be dropped as getting nowhere.
const DOOR_WAIT_TICKS: u64 = 16;
const MAX_DOOR_WAITS: u8 = 16;

/// States in one bucket count as alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bucket {
    cell: IVec3,
    heading_sector: i8,
    climb_band: i8,
    speed_band: u8,
    /// The milestones, and how long a door has had to open, as one number.
    phase: u8,
}

/// A state that the beam may keep, with the `item` by which the caller knows it.
pub struct Candidate<Item> {
    pub item: Item,
    /// What it is ranked by. Lower is better.
    cost: f32,
    /// The cost without the credit for speed and energy.
    distance: f32,
    /// It shares this bucket with its rivals, which are nearly the same state.
    rival_bucket: Bucket,
    /// It shares this larger one with its crowd, the states nearby.
    crowd_bucket: Bucket,
    energy: f32,
    has_foothold: bool,
}

pub struct Selection {
    weights: Weights,
    /// The distance that a unit of energy is worth in the present layer.
    energy_worth: f32,
    /// The most energy that each rival bucket has held, less the handicap of the layer in which it did.
    best_energy: HashMap<Bucket, f32>,
    /// Grows with each layer, so that a later visit to a bucket needs more energy than an earlier one had.
    handicap: f32,
    /// The least distance in each layer so far.
    leading_distances: Vec<f32>,
}

impl Selection {
    pub fn new(weights: Weights) -> Self {
        Self {
            weights,
            energy_worth: weights.max_energy_worth,
            best_energy: HashMap::new(),
            handicap: 0.0,
            leading_distances: Vec::new(),
        }
    }

    /// Sets what energy is worth from here on, and raises the handicap.
    pub fn begin_layer(&mut self, leader: &Route, pace: Option<&Pace>) {
        let distance_saved = match pace {
            Some(pace) => pace.energy_worth(leader),
            None => distance_saved_by_energy(leader),
        };
        self.energy_worth = (distance_saved * self.weights.energy_worth_scale).min(self.weights.max_energy_worth);
        self.handicap += self.weights.return_cost;
    }

    /// Scores a state. `penalty` is added to its distance.
    pub fn candidate<Item>(
        &self,
        item: Item,
        route: &Route,
        reading: Reading,
        penalty: f32,
        has_foothold: bool,
    ) -> Candidate<Item> {
        let (rival_bucket, crowd_bucket) = self.buckets_of(route);
        let risk_cost = route.progress.risk_cost;
        // Counted as energy too, a risk does not keep a later and safer state out of its bucket.
        let energy = route.energy(self.weights.fall_worth) - risk_cost / 2.0 / self.weights.max_energy_worth;
        let approach_speed = reading.slope.dot(route.simulation.player().velocity.truncate());
        let speed_credit = (approach_speed * self.weights.lookahead_seconds).min(reading.distance);
        let distance =
            reading.distance + penalty + risk_cost / 2.0 - f32::from(route.progress.milestones) * MILESTONE_WORTH;
        let cost = distance - speed_credit - energy * self.energy_worth;
        Candidate { item, cost, distance, rival_bucket, crowd_bucket, energy, has_foothold }
    }

    /// The bucket of a state's rivals, and that of its crowd.
    fn buckets_of(&self, route: &Route) -> (Bucket, Bucket) {
        let player = route.simulation.player();
        // A cell is about as long as a manoeuvre's travel.
        let (speed_band, cell_size) = match player.speed() {
            ..400.0 => (0, 28.0),
            ..900.0 => (1, 56.0),
            speed if self.weights.keeps_slower_states => (1 + (speed / FAST_SPEED_BAND) as u8, 96.0),
            _ => (2, 96.0),
        };
        let cell_of_size = |size: f32| (player.origin / (size * self.weights.cell_scale)).floor().as_ivec3();
        let rivals = Bucket {
            cell: cell_of_size(cell_size),
            heading_sector: (heading(player.velocity).rem_euclid(360.0) * HEADING_SECTORS / 360.0) as i8,
            climb_band: if player.on_ground() { i8::MIN } else { (player.velocity.z / CLIMB_BAND).round() as i8 },
            speed_band,
            phase: phase_of(route),
        };
        let crowd = Bucket {
            cell: cell_of_size(cell_size * 4.0),
            heading_sector: rivals.heading_sector / 4,
            climb_band: rivals.climb_band / 2,
            ..rivals
        };
        (rivals, crowd)
    }

    /// The candidates that make the next layer, the best first. None repeats a better state of an earlier layer.
    pub fn choose<Item: Send>(&mut self, mut candidates: Vec<Candidate<Item>>, width: usize) -> Vec<Candidate<Item>> {
        candidates.retain(|candidate| {
            let best_before = self.best_energy.get(&candidate.rival_bucket);
            best_before.is_none_or(|&best| candidate.energy - self.handicap > best)
        });
        let leading_distance = candidates.iter().map(|candidate| candidate.distance).fold(f32::MAX, f32::min);
        self.leading_distances.push(leading_distance);
        self.penalise_stragglers(&mut candidates);

        let chosen = self.best_varied(candidates, width);
        for candidate in &chosen {
            let best = self.best_energy.entry(candidate.rival_bucket).or_insert(f32::MIN);
            *best = best.max(candidate.energy - self.handicap);
        }
        chosen
    }

    fn penalise_stragglers<Item>(&self, candidates: &mut [Candidate<Item>]) {
        let earlier_lead = self.leading_distances.iter().rev().nth(self.weights.straggler_layers);
        let farthest_allowed = earlier_lead.map_or(f32::MAX, |lead| lead + STRAGGLER_SLACK);
        for candidate in candidates {
            candidate.cost += (candidate.distance - farthest_allowed).max(0.0) * STRAGGLER_COST;
        }
    }

    /// The best `width` candidates that are not too much alike, the best first.
    pub fn best_varied<Item: Send>(&self, mut candidates: Vec<Candidate<Item>>, width: usize) -> Vec<Candidate<Item>> {
        candidates.par_sort_by(|a, b| a.cost.total_cmp(&b.cost));
        self.penalise_likeness(&mut candidates);
        candidates.par_sort_by(|a, b| a.cost.total_cmp(&b.cost));
        self.keep_within_quotas(&mut candidates, width);
        candidates
    }

    /// Makes each candidate dearer for every better one that is like it. They must be sorted, the best first.
    fn penalise_likeness<Item>(&self, candidates: &mut [Candidate<Item>]) {
        let mut rival_counts = HashMap::with_capacity(candidates.len());
        let mut crowd_counts = HashMap::new();
        for candidate in candidates {
            let better_rivals = count_into(&mut rival_counts, candidate.rival_bucket);
            let penalty = if better_rivals == 0 {
                let better_nearby = count_into(&mut crowd_counts, candidate.crowd_bucket);
                better_nearby as f32 * self.weights.crowding_cost
            } else {
                better_rivals as f32 * RIVAL_COST
            };
            candidate.cost += penalty;
            candidate.distance += penalty;
        }
    }

    /// Cuts sorted candidates down to about `width`: the front, the best with a foothold, and the best of the others.
    /// Footholds have a quota because a flight straight at the goal looks best until it falls short.
    fn keep_within_quotas<Item>(&self, candidates: &mut Vec<Candidate<Item>>, width: usize) {
        let front_limit = front_limit(candidates, width);
        let front_count = candidates.iter().filter(|candidate| candidate.distance < front_limit).count();
        let foothold_count = candidates.iter().filter(|candidate| candidate.has_foothold).count();
        let mut foothold_quota = (width as f32 * self.weights.foothold_share) as usize;
        let mut other_quota = (width - foothold_quota.min(foothold_count)).saturating_sub(front_count);
        candidates.retain(|candidate| {
            if candidate.distance < front_limit {
                true
            } else if candidate.has_foothold && foothold_quota > 0 {
                foothold_quota -= 1;
                true
            } else if other_quota > 0 {
                other_quota -= 1;
                true
            } else {
                false
            }
        });
    }
}

/// At speed v, a unit of height saves g / v² of the time that is left, which is as good as that share of the distance.
fn distance_saved_by_energy(route: &Route) -> f32 {
    /// Slower states count as this fast, so that the saving stays finite.
    const MIN_SPEED: f32 = 300.0;
    let speed = route.simulation.player().velocity.length().max(MIN_SPEED);
    let gravity = route.simulation.rules().movement.gravity.abs();
    route.progress.distance * gravity / (speed * speed)
}

fn phase_of(route: &Route) -> u8 {
    let progress = &route.progress;
    let ticks_waited =
        if progress.pressed_buttons == 0 { 0 } else { route.simulation.tick() - progress.last_press_tick };
    let door_waits = (ticks_waited / DOOR_WAIT_TICKS).min(u64::from(MAX_DOOR_WAITS)) as u8;
    progress.milestones.wrapping_mul(MAX_DOOR_WAITS + 1).wrapping_add(door_waits)
}

/// Counts one more state in a bucket, and returns how many it held before.
fn count_into(counts: &mut HashMap<Bucket, u32>, bucket: Bucket) -> u32 {
    let count = counts.entry(bucket).or_default();
    *count += 1;
    *count - 1
}

/// The distance below which a candidate belongs to the front. There is no front if there are too few candidates.
fn front_limit<Item>(candidates: &[Candidate<Item>], width: usize) -> f32 {
    let front_size = (width as f32 * FRONT_SHARE) as usize;
    if candidates.len() <= front_size {
        return f32::MIN;
    }
    let mut distances: Vec<f32> = candidates.iter().map(|candidate| candidate.distance).collect();
    let (_, first_behind_the_front, _) = distances.select_nth_unstable_by(front_size, f32::total_cmp);
    *first_behind_the_front
}
