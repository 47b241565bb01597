//! Which states the bot's beam keeps: those near the goal and rich in energy, but never too many alike.

use crate::game::Simulation;
use crate::workbench::steering::heading;
use bevy::math::IVec3;
use bevy::platform::collections::HashMap;
use rayon::prelude::*;

const HEADINGS: f32 = 16.0;
const CLIMB_BAND: f32 = 250.0;
/// Ranks a state with a better rival behind every state that has none.
const RIVAL_CROWD: f32 = 1000.0;

/// How an attempt weighs its states. No one way suits every map, so attempts take these in turn.
struct Weights {
    /// States in one cell of this size, moving the same way, are rivals: only the one with most energy is followed.
    rival_cell: f32,
    /// The beam is shared out among cells of this size, so that one tempting dead end cannot take it all.
    sharing_cell: f32,
    /// What each better state in its cell takes off a state's energy.
    crowding: f32,
    /// The share of a fall's energy that a ramp is expected to win back.
    fall_worth: f32,
    /// How many units of distance a unit of height is worth.
    energy_worth: f32,
    /// A state that returns to a cell needs this much more energy for each manoeuvre since, so that circling does not pay.
    lateness: f32,
}

#[rustfmt::skip]
const WEIGHTS: [Weights; 4] = [
    Weights { rival_cell: 72.0, sharing_cell: 288.0, crowding: 200.0, fall_worth: 0.6, energy_worth: 3.0, lateness: 6.0 },
    Weights { rival_cell: 128.0, sharing_cell: 256.0, crowding: 1000.0, fall_worth: 0.5, energy_worth: 4.0, lateness: 10.0 },
    Weights { rival_cell: 96.0, sharing_cell: 384.0, crowding: 150.0, fall_worth: 0.9, energy_worth: 30.0, lateness: 8.0 },
    Weights { rival_cell: 96.0, sharing_cell: 384.0, crowding: 100.0, fall_worth: 0.35, energy_worth: 10.0, lateness: 1.0 },
];

/// A cell, a heading and a rate of climb.
type Bucket = (IVec3, i8, i8);

pub struct Candidate<Item> {
    pub item: Item,
    pub distance: f32,
    rivalry: Bucket,
    crowd: Bucket,
    /// The height that the player could reach.
    energy: f32,
    has_foothold: bool,
}

pub struct Selection {
    weights: &'static Weights,
    width: usize,
    /// The most energy that each kind of state has had, less the handicap of its time.
    best_energy: HashMap<Bucket, f32>,
    handicap: f32,
}

impl Selection {
    pub fn new(attempt: usize, width: usize) -> Self {
        Self { weights: &WEIGHTS[attempt % WEIGHTS.len()], width, best_energy: HashMap::new(), handicap: 0.0 }
    }

    pub fn candidate<Item>(
        &self,
        item: Item,
        simulation: &Simulation,
        distance: f32,
        has_foothold: bool,
    ) -> Candidate<Item> {
        let player = simulation.player();
        let rise = player.velocity.z;
        let climb = if player.on_ground() { i8::MIN } else { (rise / CLIMB_BAND).round() as i8 };
        let course = (heading(player.velocity).rem_euclid(360.0) * HEADINGS / 360.0) as i8;
        let cell = |size: f32| (player.origin / size).floor().as_ivec3();
        let speed_squared = player.velocity.truncate().length_squared()
            + rise * rise * if rise < 0.0 { self.weights.fall_worth } else { 1.0 };
        Candidate {
            item,
            distance,
            rivalry: (cell(self.weights.rival_cell), course, climb),
            crowd: (cell(self.weights.sharing_cell), course / 4, climb / 2),
            energy: player.origin.z + speed_squared / (2.0 * simulation.rules().movement.gravity.max(100.0)),
            has_foothold,
        }
    }

    /// The candidates most worth following, no more than the beam is wide.
    pub fn choose<Item: Send>(&mut self, mut candidates: Vec<Candidate<Item>>) -> Vec<Candidate<Item>> {
        let weights = self.weights;
        let cost = |candidate: &Candidate<Item>| candidate.distance - candidate.energy * weights.energy_worth;
        self.handicap += weights.lateness;
        let worth = |candidate: &Candidate<Item>| candidate.energy - self.handicap;
        candidates
            .retain(|candidate| self.best_energy.get(&candidate.rivalry).is_none_or(|best| worth(candidate) > *best));
        candidates.par_sort_by(|a, b| cost(a).total_cmp(&cost(b)));

        let (mut rivals, mut crowds) = (HashMap::new(), HashMap::new());
        let join = |count: &mut u32| std::mem::replace(count, *count + 1) as f32;
        let mut ranked: Vec<(f32, Candidate<Item>)> = (candidates.into_iter())
            .map(|candidate| {
                let rivals_ahead = join(rivals.entry(candidate.rivalry).or_default());
                let ahead = if rivals_ahead > 0.0 {
                    RIVAL_CROWD * rivals_ahead
                } else {
                    join(crowds.entry(candidate.crowd).or_default())
                };
                (cost(&candidate) + ahead * weights.crowding * weights.energy_worth, candidate)
            })
            .collect();
        ranked.par_sort_by(|a, b| a.0.total_cmp(&b.0));

        // A flight straight at the goal looks best until it falls short, so part of the beam is kept for the ramps.
        let mut footholds: usize = 0;
        let (mut chosen, others): (Vec<_>, Vec<_>) =
            ranked.into_iter().map(|(_, candidate)| candidate).partition(|candidate| {
                footholds += usize::from(candidate.has_foothold);
                candidate.has_foothold && footholds <= self.width / 3
            });
        chosen.extend(others.into_iter().take(self.width - chosen.len()));
        for candidate in &chosen {
            let best = self.best_energy.entry(candidate.rivalry).or_insert(f32::MIN);
            *best = best.max(worth(candidate));
        }
        chosen
    }
}
