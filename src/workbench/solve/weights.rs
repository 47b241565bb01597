//! The settings of one beam search. No one set suits every map, so each search has its own.

use super::leg::Guide;
use super::sampling::{log_uniform, one_in, pick};
use crate::game::Random;

/// How a search weighs its states. Distances are to the goal, and energy is a height: see `Route::energy`.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub guide: Guide,
    /// The most units of distance that a unit of energy is worth.
    pub max_energy_worth: f32,
    /// Below that limit, energy is worth this many times the distance that it is estimated to save.
    pub energy_worth_scale: f32,
    /// The share of a fall's energy that a ramp is expected to win back.
    pub fall_worth: f32,
    /// A state is credited with the distance that its speed towards the goal covers in this time.
    pub lookahead_seconds: f32,
    /// Scales the cells. States in one cell that move the same way are rivals, and only the best is followed.
    pub cell_scale: f32,
    /// If so, fast states are rivals only of those about as fast, so that one that has slowed for a tight turn is kept.
    pub keeps_slower_states: bool,
    /// The distance that each better state nearby adds, so that one tempting dead end cannot take the whole beam.
    pub crowding_cost: f32,
    /// A state that returns to a cell needs this much more energy for each layer since, so that circling does not pay.
    pub return_cost: f32,
    /// The share of the beam that is kept for states on ramps and floors.
    pub foothold_share: f32,
    /// A state that is more than this many layers behind the leader is a straggler, and goes to the back.
    pub straggler_layers: usize,
    /// The distance that is added where earlier searches have been.
    pub familiarity_cost: f32,
    pub presses_buttons: bool,
    /// A state that loses much of its speed to a wall is dropped, however near the goal that leaves it.
    pub avoids_slams: bool,
    /// From 0 to 1: how far it holds back its strafes and shuns risks, so that a person can follow its run.
    pub caution: f32,
}

impl Weights {
    /// For the first search of a leg.
    pub const FIRST: Self = Self {
        guide: Guide::AlongRamps,
        max_energy_worth: 4.0,
        energy_worth_scale: 2.0,
        fall_worth: 0.6,
        lookahead_seconds: 0.4,
        cell_scale: 1.0,
        crowding_cost: 400.0,
        return_cost: 5.0,
        foothold_share: 0.33,
        straggler_layers: 16,
        familiarity_cost: 0.0,
        keeps_slower_states: false,
        presses_buttons: false,
        avoids_slams: true,
        caution: 0.0,
    };

    /// The share of the ticks in free air in which it may strafe.
    pub fn strafe_share(&self) -> f32 {
        /// About the share of a perfect strafe's gain that a casual player has.
        const LEAST_SHARE: f32 = 0.5;
        1.0 - self.caution * (1.0 - LEAST_SHARE)
    }

    /// The distance that a risk counts as.
    pub fn cost_of_a_risk(&self) -> f32 {
        const MOST_COST: f32 = 150.0;
        self.caution * MOST_COST * self.max_energy_worth
    }

    /// Weights drawn from wide ranges, for a search that is stuck.
    pub fn at_random(random: &mut Random) -> Self {
        let keeps_slower_states = one_in(random, 3);
        let max_energy_worth =
            if keeps_slower_states { log_uniform(random, 0.3, 3.0) } else { log_uniform(random, 2.0, 24.0) };
        Self {
            max_energy_worth,
            keeps_slower_states,
            energy_worth_scale: log_uniform(random, 2.0, 16.0),
            fall_worth: log_uniform(random, 0.35, 0.95),
            lookahead_seconds: log_uniform(random, 0.1, 1.0),
            cell_scale: log_uniform(random, 0.8, 1.6),
            crowding_cost: log_uniform(random, 60.0, 400.0) * max_energy_worth,
            return_cost: log_uniform(random, 1.0, 8.0),
            foothold_share: log_uniform(random, 0.25, 0.6),
            straggler_layers: log_uniform(random, 8.0, 80.0) as usize,
            familiarity_cost: log_uniform(random, 5.0, 150.0) * max_energy_worth,
            guide: if one_in(random, 3) { Guide::Direct } else { Guide::AlongRamps },
            presses_buttons: one_in(random, 2),
            ..Self::FIRST
        }
    }

    /// These weights for a search that a known run guides, and so needs little care for safety.
    pub fn paced(&self) -> Self {
        Self {
            max_energy_worth: 5.0,
            energy_worth_scale: 0.7,
            fall_worth: 0.85,
            lookahead_seconds: 0.3,
            cell_scale: 0.6,
            crowding_cost: 25.0,
            return_cost: 5.0,
            foothold_share: 0.15,
            ..*self
        }
    }

    /// Random weights near these, for a search that is to beat the run that these found.
    pub fn varied(&self, random: &mut Random) -> Self {
        Self {
            max_energy_worth: self.max_energy_worth * random_factor(random, 1.6),
            energy_worth_scale: self.energy_worth_scale * random_factor(random, 2.0),
            fall_worth: (self.fall_worth * random_factor(random, 1.3)).min(1.0),
            lookahead_seconds: self.lookahead_seconds * random_factor(random, 1.8),
            cell_scale: self.cell_scale * random_factor(random, 1.3),
            crowding_cost: self.crowding_cost * random_factor(random, 2.0),
            foothold_share: (self.foothold_share * random_factor(random, 1.4)).min(0.6),
            guide: *pick(random, &Guide::ALL),
            familiarity_cost: 0.0,
            ..*self
        }
    }
}

/// A factor from 1 / `spread` to `spread`.
fn random_factor(random: &mut Random, spread: f32) -> f32 {
    libm::powf(spread, random.between(-1.0, 1.0))
}
