//! What the searches of one leg have learnt: the best state on each stretch of ramp, and where they have been.

use super::leg::{GUIDES, Leg};
use super::route::Route;
use crate::collision::{Neighbourhood, Vec3};
use crate::game::Random;
use bevy::math::IVec3;
use bevy::platform::collections::{HashMap, HashSet};

const CELL: f32 = 384.0;
/// Each holds a whole simulation.
const MOST_FOOTHOLDS: usize = 6000;
/// A search is taken up again from this many states, which lie within `BAND` of one distance from the goal.
const SEEDS: usize = 24;
const BAND: f32 = 768.0;

struct Foothold {
    route: Route,
    energy: f32,
    distances: [f32; GUIDES],
}

/// A cell, a quadrant of heading and the buttons pressed.
type Key = (IVec3, [bool; 2], u64);

pub struct Memory {
    footholds: Vec<Foothold>,
    index: HashMap<Key, usize>,
    /// By cell, how many searches have passed through it since the last one that got farther.
    visits: HashMap<IVec3, u16>,
    visited_now: HashSet<IVec3>,
    /// The route that came nearest by the direct way, with its distance.
    pub farthest: (Route, f32),
    /// The distance at which the leg began.
    length: f32,
}

fn cell_of(place: Vec3) -> IVec3 {
    (place / CELL).floor().as_ivec3()
}

impl Memory {
    pub fn new(leg: &Leg, start: &Route) -> Self {
        let at_rest = leg.distance_at_rest(start, &mut Neighbourhood::default());
        let length = at_rest.unwrap_or_else(|| leg.adopt(start, 0).progress.distance);
        let (index, visits, visited_now) = Default::default();
        Self { footholds: Vec::new(), index, visits, visited_now, farthest: (start.clone(), length), length }
    }

    pub fn share_covered(&self) -> f32 {
        (1.0 - self.farthest.1 / self.length.max(1.0)).max(0.0)
    }

    /// Takes note of a layer of the beam.
    pub fn note(&mut self, leg: &Leg, beam: &[Route]) {
        let near = &mut Neighbourhood::default();
        let leader = beam.iter().min_by(|a, b| a.progress.distance.total_cmp(&b.progress.distance));
        if let Some(leader) = leader
            && let Some(distance) = leg.distance_at_rest(leader, near).filter(|distance| *distance < self.farthest.1)
        {
            self.farthest = (leader.clone(), distance);
        }
        let mut distance = |route: &Route, guide| leg.reading(route, guide, near).map_or(f32::MAX, |it| it.distance);
        for route in beam {
            let player = route.simulation.player();
            self.visited_now.insert(cell_of(player.origin));
            if route.last_foothold != player.origin {
                continue;
            }
            let key =
                (cell_of(player.origin), [player.velocity.x > 0.0, player.velocity.y > 0.0], route.progress.pressed);
            let (known, energy) = (self.index.get(&key).copied(), route.energy(1.0));
            let mut foothold =
                || Foothold { route: route.clone(), energy, distances: std::array::from_fn(|it| distance(route, it)) };
            match known {
                Some(known) if energy > self.footholds[known].energy => self.footholds[known] = foothold(),
                Some(_) => {}
                None => {
                    self.index.insert(key, self.footholds.len());
                    self.footholds.push(foothold());
                }
            }
        }
        if self.footholds.len() > MOST_FOOTHOLDS {
            self.forget_every_other_foothold();
        }
    }

    fn forget_every_other_foothold(&mut self) {
        self.footholds = std::mem::take(&mut self.footholds).into_iter().step_by(2).collect();
        self.index.retain(|_, place| std::mem::replace(place, *place / 2) % 2 == 0);
    }

    /// Ends a search. After one that got farther, the ground that it covered is worth covering again.
    pub fn end_search(&mut self, got_farther: bool) {
        if got_farther {
            self.visits.clear();
        }
        self.visited_now.drain().for_each(|cell| *self.visits.entry(cell).or_default() += 1);
    }

    /// Grows with the number of searches that have been at a place.
    pub fn familiarity(&self, place: Vec3) -> f32 {
        self.visits.get(&cell_of(place)).map_or(0.0, |&visits| f32::from(visits).sqrt())
    }

    /// By each guide, the distance of the foothold that is nearest the goal.
    pub fn frontier(&self) -> [f32; GUIDES] {
        std::array::from_fn(|guide| self.footholds.iter().map(|it| it.distances[guide]).fold(f32::MAX, f32::min))
    }

    /// The states with most energy that are `back` or a little more before the frontier. None if the leg is shorter.
    pub fn seeds(&self, guide: usize, back: f32, random: &mut Random) -> Vec<Route> {
        let wanted = self.frontier()[guide] + back;
        let behind = || self.footholds.iter().filter(|it| (wanted..f32::MAX).contains(&it.distances[guide]));
        let first = behind().map(|it| it.distances[guide]).fold(f32::MAX, f32::min);
        let mut band: Vec<&Foothold> = behind().filter(|it| it.distances[guide] <= first + BAND).collect();
        band.sort_by(|a, b| b.energy.total_cmp(&a.energy));
        // The richest state may be the very one that leads nowhere, so chance leaves some out.
        let few = band.len() <= SEEDS;
        band.into_iter().filter(|_| few || random.below(3) > 0).take(SEEDS).map(|it| it.route.clone()).collect()
    }
}
