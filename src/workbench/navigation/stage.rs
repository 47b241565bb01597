//! A stage's space with its distances: which way the course goes, and which places a run could pass.

use super::{Field, Reading, StageMap, Volume};
use crate::collision::{Neighbourhood, Vec3};
use std::sync::OnceLock;

/// A place is on the route if the way through it is at most this many times the best way, plus `DETOUR`.
const DETOUR_SHARE: f32 = 1.25;
const DETOUR: f32 = 1024.0;
/// The least sum of two cosines, towards the goal and away from the start, that counts as going the course's way.
const LEAST_AGREEMENT: f32 = 0.25;
/// The most that such a way may head back to the start, as a cosine. On a detour the goal alone would call that forward.
const MOST_RETURN: f32 = 0.25;
/// How far the height that the way on needs may be above the height that a player could have.
const HEIGHT_SLACK: f32 = 768.0;

/// How a player at a place, going some way, stands to the course. The later is the nearer to a real run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Unreachable,
    OffTheRoute,
    WrongWay,
    OnTheRoute,
}

pub struct Stage {
    pub number: u32,
    pub map: StageMap,
    /// 1 for each cell that a player can get to, and infinite for the rest. All 1 if that would bar the goal.
    pub prices: Vec<f32>,
    /// The way to the goal that keeps to the ramps.
    pub by_ramps: Field,
    /// False if no way leads to the goal, or only one that climbs more than a player can.
    pub can_be_finished: bool,
    from_start: Field,
    direct: OnceLock<Field>,
    at_speed: OnceLock<Field>,
}

impl Stage {
    /// Works the distances out, which takes one core.
    pub fn new(map: StageMap, number: u32) -> Self {
        let even = vec![1.0; map.grid.cells.len()];
        let ramp_prices = map.along_ramps(&even);
        let from_start = Field::from_start(&map, &ramp_prices);
        let price = |cell| if from_start.of_cell(cell).is_some() { 1.0 } else { f32::INFINITY };
        let mut prices: Vec<f32> = (0..even.len()).map(price).collect();
        let along_ramps = |prices: &[f32]| {
            let prices: Vec<f32> = ramp_prices.iter().zip(prices).map(|(a, b)| a * b).collect();
            Field::to_goal(&map, &map.goals, &prices)
        };
        let mut by_ramps = along_ramps(&prices);
        let can_be_finished = map.at_start(&by_ramps).is_some();
        if !can_be_finished {
            prices = even;
            by_ramps = along_ramps(&prices);
        }
        Self {
            number,
            map,
            prices,
            by_ramps,
            can_be_finished,
            from_start,
            direct: OnceLock::new(),
            at_speed: OnceLock::new(),
        }
    }

    /// The shortest way to the goal. Only the bot needs it.
    pub fn direct(&self) -> &Field {
        self.direct.get_or_init(|| Field::to_goal(&self.map, &self.map.goals, &self.prices))
    }

    /// The way along the ramps that also keeps deep enough to be fast. Only the bot needs it.
    pub fn at_speed(&self) -> &Field {
        self.at_speed.get_or_init(|| Field::to_goal(&self.map, &self.map.goals, &self.prices_at_speed()))
    }

    /// Speed comes from height given up, so a way that stays near the height of the start, as over a wall, is dear.
    pub fn prices_at_speed(&self) -> Vec<f32> {
        /// Nothing is added from this depth on, and nothing more above that.
        const DEEP: f32 = 800.0;
        const SHALLOW: f32 = 64.0;
        let raised = |(index, price): (usize, f32)| {
            let cell = self.map.grid.cells[index];
            let depth = self.from_start.of_cell(index).map_or(0.0, |reading| reading.height - cell.point.z);
            if cell.ground.is_some() { price } else { price * DEEP / depth.clamp(SHALLOW, DEEP) }
        };
        self.map.along_ramps(&self.prices).into_iter().enumerate().map(raised).collect()
    }

    /// How much longer than the best way the way through a volume is. `None` if a player cannot get to it.
    pub fn detour_through(&self, volume: &Volume) -> Option<f32> {
        let distance = |reading: Option<Reading>| reading.map_or(0.0, |reading| reading.distance);
        let through = |cell| Some(self.from_start.of_cell(cell)?.distance + distance(self.by_ramps.of_cell(cell)));
        let shortest = self.map.grid.cells_touching(volume).filter_map(|(cell, _)| through(cell)).reduce(f32::min)?;
        Some(shortest - distance(self.map.at_start(&self.by_ramps)))
    }

    /// `place` is the middle of the player's hull. Without a velocity, either way will do.
    pub fn relevance(&self, near: &mut Neighbourhood, place: Vec3, velocity: Option<Vec3>) -> Relevance {
        let cell = self.map.grid.locate(near, place);
        let Some((cell, behind)) = cell.and_then(|cell| Some((cell, self.from_start.of_cell(cell)?))) else {
            return Relevance::Unreachable;
        };
        let outward = -behind.slope.normalize_or_zero();
        let mut forward = outward;
        if let Some(whole) = self.map.at_start(&self.by_ramps).filter(|_| self.can_be_finished) {
            let is_on_the_route = |ahead: &Reading| {
                behind.distance + ahead.distance <= whole.distance * DETOUR_SHARE + DETOUR
                    && ahead.distance <= whole.distance + DETOUR
                    && ahead.height <= behind.height + HEIGHT_SLACK
            };
            let Some(ahead) = self.by_ramps.of_cell(cell).filter(is_on_the_route) else {
                return Relevance::OffTheRoute;
            };
            forward += ahead.slope.normalize_or_zero();
        }
        let agrees = |velocity: Vec3| {
            let direction = velocity.truncate().normalize_or_zero();
            direction.dot(forward) >= LEAST_AGREEMENT && direction.dot(outward) >= -MOST_RETURN
        };
        if velocity.is_none_or(agrees) { Relevance::OnTheRoute } else { Relevance::WrongWay }
    }
}
