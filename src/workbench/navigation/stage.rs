//! A stage's space with its distances: which way the course goes, and which places a run could pass.

use super::{Field, Reading, StageMap, Volume};
use crate::collision::{Neighbourhood, Vec3};
use std::sync::OnceLock;

/// A place is on the route if the way through it is at most this many times the best way, plus `DETOUR`.
const DETOUR_SHARE: f32 = 1.25;
const DETOUR: f32 = 1024.0;
/// The least sum of two cosines, towards the goal and away from the start, that counts as going the course's way.
const LEAST_AGREEMENT: f32 = 0.25;
/// The most that such a way may head back to the start, as a cosine. This limit is needed on a detour, where
/// going back also leads nearer to the goal.
const MOST_RETURN: f32 = 0.25;
/// How far the height that the way on needs may be above the height that a player could have.
const HEIGHT_SLACK: f32 = 768.0;

/// Whether a real run could be at a place and going some way. The variants are ordered from least to most likely.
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
    /// These two are worked out when first asked for.
    direct: OnceLock<Field>,
    at_speed: OnceLock<Field>,
}

impl Stage {
    /// Works the distances out, which takes one core.
    pub fn new(map: StageMap, number: u32) -> Self {
        let cell_count = map.grid.cells.len();
        let even_prices = vec![1.0; cell_count];
        let ramp_prices = map.along_ramps(&even_prices);
        let from_start = Field::from_start(&map, &ramp_prices);
        let way_by_ramps = |prices: &[f32]| {
            let combined: Vec<f32> =
                ramp_prices.iter().zip(prices).map(|(ramp_price, price)| ramp_price * price).collect();
            Field::to_goal(&map, &map.goals, &combined)
        };

        let price_of = |cell| if from_start.of_cell(cell).is_some() { 1.0 } else { f32::INFINITY };
        let mut prices: Vec<f32> = (0..cell_count).map(price_of).collect();
        let mut by_ramps = way_by_ramps(&prices);
        let can_be_finished = map.at_start(&by_ramps).is_some();
        if !can_be_finished {
            prices = even_prices;
            by_ramps = way_by_ramps(&prices);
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
        /// At this depth below the height that a player could have, or deeper, a price stays as it is.
        const DEEP: f32 = 800.0;
        /// At this depth or less, a price is at its highest.
        const SHALLOW: f32 = 64.0;
        let mut prices = self.map.along_ramps(&self.prices);
        for (index, cell) in self.map.grid.cells.iter().enumerate() {
            if cell.ground.is_none() {
                let depth = self.from_start.of_cell(index).map_or(0.0, |reading| reading.height - cell.point.z);
                prices[index] = prices[index] * DEEP / depth.clamp(SHALLOW, DEEP);
            }
        }
        prices
    }

    /// How much longer than the best way the way through a volume is. `None` if a player cannot get to it.
    pub fn detour_through(&self, volume: &Volume) -> Option<f32> {
        let lengths = self.map.grid.cells_touching(volume).filter_map(|approach| self.length_through(approach.cell));
        let shortest = lengths.reduce(f32::min)?;
        let best_way = self.map.at_start(&self.by_ramps).map_or(0.0, |reading| reading.distance);
        Some(shortest - best_way)
    }

    /// The length of the way from the start to a cell, and on to the goal if a way leads there.
    fn length_through(&self, cell: usize) -> Option<f32> {
        let behind = self.from_start.of_cell(cell)?.distance;
        let ahead = self.by_ramps.of_cell(cell).map_or(0.0, |reading| reading.distance);
        Some(behind + ahead)
    }

    /// `place` is the middle of the player's hull. Without a velocity, either way will do.
    pub fn relevance(&self, near: &mut Neighbourhood, place: Vec3, velocity: Option<Vec3>) -> Relevance {
        let Some(cell) = self.map.grid.locate(near, place) else { return Relevance::Unreachable };
        let Some(behind) = self.from_start.of_cell(cell) else { return Relevance::Unreachable };

        let away_from_start = -behind.slope.normalize_or_zero();
        let mut forward = away_from_start;
        if self.can_be_finished
            && let Some(best_way) = self.map.at_start(&self.by_ramps)
        {
            let Some(ahead) = self.by_ramps.of_cell(cell) else { return Relevance::OffTheRoute };
            if !is_on_the_route(behind, ahead, best_way.distance) {
                return Relevance::OffTheRoute;
            }
            forward += ahead.slope.normalize_or_zero();
        }

        let Some(velocity) = velocity else { return Relevance::OnTheRoute };
        let direction = velocity.truncate().normalize_or_zero();
        let goes_forward = direction.dot(forward) >= LEAST_AGREEMENT && direction.dot(away_from_start) >= -MOST_RETURN;
        if goes_forward { Relevance::OnTheRoute } else { Relevance::WrongWay }
    }
}

/// Judges a cell by its readings from the start (`behind`) and to the goal (`ahead`).
fn is_on_the_route(behind: Reading, ahead: Reading, best_distance: f32) -> bool {
    let is_short_enough = behind.distance + ahead.distance <= best_distance * DETOUR_SHARE + DETOUR;
    let is_past_the_start = ahead.distance <= best_distance + DETOUR;
    let can_climb_out = ahead.height <= behind.height + HEIGHT_SLACK;
    is_short_enough && is_past_the_start && can_climb_out
}
