//! What the searches of one leg have learnt: the best state on each stretch of ramp, and where they have been.

use super::leg::{Guide, Leg};
use super::route::Route;
use super::sampling::one_in;
use crate::collision::{Neighbourhood, Vec3};
use crate::game::Random;
use bevy::math::IVec3;
use bevy::platform::collections::{HashMap, HashSet};

const CELL_SIZE: f32 = 384.0;
/// Limits the memory used, since each foothold holds a whole simulation.
const MAX_FOOTHOLDS: usize = 6000;
/// A search restarts from at most this many states, whose distances to the goal differ by at most `RESTART_BAND`.
const MAX_RESTARTS: usize = 24;
const RESTART_BAND: f32 = 768.0;

/// A state on a floor or a ramp, from which a search can restart.
struct Foothold {
    route: Route,
    energy: f32,
    /// To the goal, by each guide. `f32::MAX` where a guide knows no way on.
    distances: [f32; Guide::COUNT],
}

impl Foothold {
    fn new(leg: &Leg, route: &Route, near: &mut Neighbourhood) -> Self {
        let distances =
            Guide::ALL.map(|guide| leg.reading(route, guide, near).map_or(f32::MAX, |reading| reading.distance));
        Self { route: route.clone(), energy: route.total_energy(), distances }
    }

    fn distance(&self, guide: Guide) -> f32 {
        self.distances[guide.index()]
    }
}

/// Of the footholds with one key, only that with the most energy is kept.
#[derive(PartialEq, Eq, Hash)]
struct FootholdKey {
    cell: IVec3,
    moves_east: bool,
    moves_north: bool,
    pressed_buttons: u64,
}

pub struct Memory {
    footholds: Vec<Foothold>,
    foothold_indices: HashMap<FootholdKey, usize>,
    /// By cell, how many searches have passed through it since the last one that got farther.
    visits: HashMap<IVec3, u16>,
    /// The cells that the present search has passed through.
    visited_now: HashSet<IVec3>,
    /// The route that came nearest to the goal by the direct way.
    pub best_try: Route,
    best_try_distance: f32,
    /// The distance to the goal from where the leg began.
    leg_length: f32,
}

fn cell_of(place: Vec3) -> IVec3 {
    (place / CELL_SIZE).floor().as_ivec3()
}

impl Memory {
    pub fn new(leg: &Leg, start: &Route) -> Self {
        let at_rest = leg.distance_at_rest(start, &mut Neighbourhood::default());
        let leg_length = at_rest.unwrap_or_else(|| leg.adopt(start, Guide::Direct).progress.distance);
        Self {
            footholds: Vec::new(),
            foothold_indices: HashMap::new(),
            visits: HashMap::new(),
            visited_now: HashSet::new(),
            best_try: start.clone(),
            best_try_distance: leg_length,
            leg_length,
        }
    }

    /// The share of the leg that the best try covered.
    pub fn share_covered(&self) -> f32 {
        (1.0 - self.best_try_distance / self.leg_length.max(1.0)).max(0.0)
    }

    pub fn note_layer(&mut self, leg: &Leg, beam: &[Route]) {
        let near = &mut Neighbourhood::default();
        let leader = beam.iter().min_by(|a, b| a.progress.distance.total_cmp(&b.progress.distance));
        if let Some(leader) = leader
            && let Some(distance) = leg.distance_at_rest(leader, near)
            && distance < self.best_try_distance
        {
            self.best_try = leader.clone();
            self.best_try_distance = distance;
        }
        for route in beam {
            let origin = route.simulation.player().origin;
            self.visited_now.insert(cell_of(origin));
            if route.last_foothold == origin {
                self.note_foothold(leg, route, near);
            }
        }
        if self.footholds.len() > MAX_FOOTHOLDS {
            self.forget_every_other_foothold();
        }
    }

    fn note_foothold(&mut self, leg: &Leg, route: &Route, near: &mut Neighbourhood) {
        let player = route.simulation.player();
        let key = FootholdKey {
            cell: cell_of(player.origin),
            moves_east: player.velocity.x > 0.0,
            moves_north: player.velocity.y > 0.0,
            pressed_buttons: route.progress.pressed_buttons,
        };
        if let Some(&index) = self.foothold_indices.get(&key) {
            if route.total_energy() > self.footholds[index].energy {
                self.footholds[index] = Foothold::new(leg, route, near);
            }
        } else {
            self.foothold_indices.insert(key, self.footholds.len());
            self.footholds.push(Foothold::new(leg, route, near));
        }
    }

    fn forget_every_other_foothold(&mut self) {
        let footholds = std::mem::take(&mut self.footholds);
        self.footholds = footholds.into_iter().step_by(2).collect();
        self.foothold_indices.retain(|_, index| index.is_multiple_of(2));
        for index in self.foothold_indices.values_mut() {
            *index /= 2;
        }
    }

    /// Counts the visits of a search that has ended. If it got farther, earlier visits are forgotten.
    pub fn end_search(&mut self, got_farther: bool) {
        if got_farther {
            self.visits.clear();
        }
        for cell in self.visited_now.drain() {
            *self.visits.entry(cell).or_default() += 1;
        }
    }

    /// Grows with the number of searches that have been at a place.
    pub fn familiarity(&self, place: Vec3) -> f32 {
        self.visits.get(&cell_of(place)).map_or(0.0, |&visits| f32::from(visits).sqrt())
    }

    /// The distance of the foothold that is nearest the goal by a guide, or `f32::MAX` if there is none.
    pub fn frontier(&self, guide: Guide) -> f32 {
        self.footholds.iter().map(|foothold| foothold.distance(guide)).fold(f32::MAX, f32::min)
    }

    /// States to restart a search from: those with most energy that are `step_back` or a little more before the
    /// frontier. There are none if the leg is shorter than that.
    pub fn restarts(&self, guide: Guide, step_back: f32, random: &mut Random) -> Vec<Route> {
        let far_enough_back = self.frontier(guide) + step_back..f32::MAX;
        let mut band: Vec<&Foothold> =
            self.footholds.iter().filter(|foothold| far_enough_back.contains(&foothold.distance(guide))).collect();
        let band_start = band.iter().map(|foothold| foothold.distance(guide)).fold(f32::MAX, f32::min);
        band.retain(|foothold| foothold.distance(guide) <= band_start + RESTART_BAND);
        band.sort_by(|a, b| b.energy.total_cmp(&a.energy));

        let has_spare = band.len() > MAX_RESTARTS;
        let mut restarts = Vec::new();
        for foothold in band {
            // The state with most energy may be the very one that leads nowhere, so chance leaves some out.
            if has_spare && one_in(random, 3) {
                continue;
            }
            restarts.push(foothold.route.clone());
            if restarts.len() == MAX_RESTARTS {
                break;
            }
        }
        restarts
    }
}
