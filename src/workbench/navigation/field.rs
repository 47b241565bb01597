//! Distances through a stage's grid: to a goal from every cell, and from the start to every cell.

use super::edges::Edge;
use super::grid::Approach;
use super::links::Volume;
use super::stage_map::{GridTeleport, StageMap};
use crate::collision::Vec3;
use crate::movement::Surface;
use bevy::math::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a unit of climbing and of falling costs, where a unit of level travel costs 1.
const CLIMB_COST: f32 = 2.5;
const FALL_COST: f32 = 0.5;
/// A way through a door is taken only if it saves this much.
const GATE_COST: f32 = 2000.0;
/// A teleport that may not act is taken only if there is no other way.
const UNCERTAIN_COST: f32 = 100_000.0;
/// The height that strafing wins over a unit of travel: 37 units a second, at 750 u/s.
const STRAFE_GAIN: f32 = 0.05;
/// A player may get this far above the height that they came from: by hopping up speed and flicking off a ramp.
const HEADROOM: f32 = 768.0;
/// What a booster is assumed to give, as a height.
const BOOST: f32 = 4096.0;
/// Distances are measured in straight lines of up to this many cells, so that a diagonal is not a staircase.
const STRAIGHT_CELLS: f32 = 3.0;
/// A cell takes this share of its slope from the cell that it is measured from, which smooths the slopes.
const INHERITED_SLOPE: f32 = 0.4;
/// Stairs and slopes are floors, each within this many cells' height of the last.
const WALKABLE_CELLS: f32 = 1.5;

/// What a field knows about a cell.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub distance: f32,
    /// The horizontal direction in which the distance falls. Its length is how fast it falls.
    pub slope: Vec2,
    /// To a goal: the height that the way on climbs to. From the start: the height that a player could have by here.
    pub height: f32,
}

/// A reading for each cell that the search got to.
pub struct Field {
    readings: Vec<Option<Reading>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    ToGoal,
    FromStart,
}

/// Dijkstra's search.
struct Search<'a> {
    map: &'a StageMap,
    direction: Direction,
    /// For each cell, what a unit of travel there costs. Infinite bars the cell.
    prices: &'a [f32],
    readings: Vec<Option<Reading>>,
    /// For each cell, the earlier cell from which its distance is a straight line.
    anchors: Vec<u32>,
    queue: BinaryHeap<Reverse<QueuedCell>>,
}

/// Sorts by distance, and then by cell.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedCell {
    /// Distances are never negative, so their bits sort as they do.
    distance_bits: u32,
    cell: u32,
}

/// A cell at which a search comes to a teleport: an entrance, or the exit if it searches back from the goal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TeleportEnd {
    cell: usize,
    teleport: usize,
}

impl Field {
    /// The way to any of `goals`, which may also be reached by a teleport that ends in one.
    pub fn to_goal(map: &StageMap, goals: &[Volume], prices: &[f32]) -> Self {
        let mut search = Search::new(map, Direction::ToGoal, prices);
        for goal in goals {
            for approach in map.grid.cells_touching(goal) {
                search.offer_approach(approach, 0.0);
            }
        }
        for teleport in &map.teleports {
            if map.grid.links.player_touches_any(teleport.destination, goals) {
                for &entrance in &teleport.entrances {
                    search.offer_approach(entrance, cost_of_teleport(teleport));
                }
            }
        }
        search.run()
    }

    /// The way from the stage's starts, to every cell that is not too high for a player to get to.
    pub fn from_start(map: &StageMap, prices: &[f32]) -> Self {
        let mut search = Search::new(map, Direction::FromStart, prices);
        for &cell in &map.start_cells {
            let height = map.grid.cells[cell].point.z;
            search.offer(cell, cell, Reading { distance: 0.0, slope: Vec2::ZERO, height });
        }
        search.run()
    }

    pub fn of_cell(&self, cell: usize) -> Option<Reading> {
        self.readings[cell]
    }

    /// The reading at a place in or beside a cell.
    pub fn at(&self, map: &StageMap, cell: usize, place: Vec3) -> Option<Reading> {
        let reading = self.readings[cell]?;
        let ahead = reading.slope.dot((place - map.grid.cells[cell].point).truncate());
        Some(Reading { distance: (reading.distance - ahead).max(0.0), ..reading })
    }
}

impl<'a> Search<'a> {
    fn new(map: &'a StageMap, direction: Direction, prices: &'a [f32]) -> Self {
        let count = map.grid.cells.len();
        Self { map, direction, prices, readings: vec![None; count], anchors: vec![0; count], queue: BinaryHeap::new() }
    }

    /// Offers a cell beside a goal or a teleport. `beyond` is the distance that is left after entering that.
    fn offer_approach(&mut self, approach: Approach, beyond: f32) {
        let Approach { cell, way } = approach;
        let reading = Reading {
            distance: beyond + cost_of(way, 1.0),
            slope: way.truncate().normalize_or_zero(),
            height: self.map.grid.cells[cell].point.z + way.z.max(0.0),
        };
        self.offer(cell, cell, reading);
    }

    fn is_better(&self, cell: usize, distance: f32) -> bool {
        self.prices[cell].is_finite() && self.readings[cell].is_none_or(|known| distance < known.distance)
    }

    /// Gives a cell a reading and queues it, unless it has a shorter distance already.
    fn offer(&mut self, cell: usize, anchor: usize, reading: Reading) {
        if self.is_better(cell, reading.distance) {
            self.readings[cell] = Some(reading);
            self.anchors[cell] = anchor as u32;
            self.queue.push(Reverse(QueuedCell { distance_bits: reading.distance.to_bits(), cell: cell as u32 }));
        }
    }

    fn run(mut self) -> Field {
        let map = self.map;
        let teleport_ends = self.teleport_ends();
        let mut is_settled = vec![false; self.readings.len()];
        while let Some(Reverse(queued)) = self.queue.pop() {
            let cell = queued.cell as usize;
            if is_settled[cell] {
                continue;
            }
            let Some(reading) = self.readings[cell] else { continue };
            is_settled[cell] = true;
            for edge in map.grid.edges_of(cell) {
                if !is_settled[edge.to as usize] {
                    self.follow_edge(cell, reading, edge);
                }
            }
            let first = teleport_ends.partition_point(|end| end.cell < cell);
            for end in teleport_ends[first..].iter().take_while(|end| end.cell == cell) {
                self.follow_teleport(cell, reading, &map.teleports[end.teleport]);
            }
        }
        Field { readings: self.readings }
    }

    /// The cells at which this search comes to a teleport, sorted.
    fn teleport_ends(&self) -> Vec<TeleportEnd> {
        let mut ends = Vec::new();
        for (index, teleport) in self.map.teleports.iter().enumerate() {
            if self.direction == Direction::FromStart {
                for entrance in &teleport.entrances {
                    ends.push(TeleportEnd { cell: entrance.cell, teleport: index });
                }
            } else if let Some(exit) = teleport.exit {
                ends.push(TeleportEnd { cell: exit, teleport: index });
            }
        }
        ends.sort_unstable();
        ends
    }

    fn follow_teleport(&mut self, cell: usize, reading: Reading, teleport: &GridTeleport) {
        let distance = reading.distance + cost_of_teleport(teleport);
        if self.direction == Direction::ToGoal {
            for &entrance in &teleport.entrances {
                self.offer_approach(entrance, distance);
            }
        } else if let Some(exit) = teleport.exit {
            let cells = &self.map.grid.cells;
            // A teleport keeps the player's speed, which is worth as much height on the other side.
            let spare_height = (reading.height - cells[cell].point.z).max(0.0);
            let height = cells[exit].point.z + spare_height;
            self.offer(exit, exit, Reading { distance, slope: Vec2::ZERO, height });
        }
    }

    fn follow_edge(&mut self, from: usize, reading: Reading, edge: Edge) {
        let cells = &self.map.grid.cells;
        let to = edge.to as usize;
        let anchor = if edge.is_gated { from } else { self.anchor_for(from, to) };
        let Some(at_anchor) = self.readings[anchor] else { return };

        let to_anchor = cells[anchor].point - cells[to].point;
        let travel = if self.direction == Direction::ToGoal { to_anchor } else { -to_anchor };
        let toll = if edge.is_gated { GATE_COST } else { 0.0 };
        let distance = at_anchor.distance + cost_of(travel, self.prices[to]) + toll;
        if !self.is_better(to, distance) {
            return;
        }
        let Some(height) = self.height_after(reading.height, from, to) else { return };
        let own_slope = to_anchor.truncate() / to_anchor.length().max(1.0) * self.prices[to];
        let slope = own_slope.lerp(at_anchor.slope, INHERITED_SLOPE);
        // No straight line may reach back through a gate, or it would skip the toll.
        let next_anchor = if edge.is_gated { to } else { anchor };
        self.offer(to, next_anchor, Reading { distance, slope, height });
    }

    /// The cell from which to measure `to`: the anchor of `from` while the way leads on from it and is short, or
    /// else `from` itself.
    fn anchor_for(&self, from: usize, to: usize) -> usize {
        let cells = &self.map.grid.cells;
        let anchor = self.anchors[from] as usize;
        let length_so_far = cells[from].point.distance(cells[anchor].point);
        let length = cells[to].point.distance(cells[anchor].point);
        let longest = STRAIGHT_CELLS * self.map.grid.side;
        if (length_so_far..longest).contains(&length) { anchor } else { from }
    }

    /// The reading's height one cell on, or `None` if no player gets that high.
    fn height_after(&self, height: f32, from: usize, to: usize) -> Option<f32> {
        let grid = &self.map.grid;
        let cell = grid.cells[to];
        let z = cell.point.z;
        let gain = grid.cells[from].point.distance(cell.point) * STRAFE_GAIN;
        let is_lift = self.map.is_lift[to];
        let can_walk_it = cell.ground == Some(Surface::Floor) && (height - z).abs() <= WALKABLE_CELLS * grid.side;
        match self.direction {
            Direction::ToGoal if is_lift || can_walk_it => Some(z),
            Direction::ToGoal => Some(z.max(height - gain)),
            Direction::FromStart if is_lift => Some(height.max(z + BOOST)),
            Direction::FromStart if can_walk_it => Some(height.max(z)),
            Direction::FromStart if z <= height => Some(height + gain),
            // Nothing is gained in the headroom, or a long way round could climb to any height.
            Direction::FromStart if z <= height + HEADROOM + grid.side => Some(height),
            Direction::FromStart => None,
        }
    }
}

fn cost_of_teleport(teleport: &GridTeleport) -> f32 {
    if teleport.is_certain { 0.0 } else { UNCERTAIN_COST }
}

/// The cost of a straight move. `price` does not apply to falling, which is as easy in one place as in another.
fn cost_of(travel: Vec3, price: f32) -> f32 {
    let across = travel.truncate().length();
    let climb = travel.z.max(0.0);
    let fall = -travel.z.min(0.0);
    (across + climb * CLIMB_COST) * price + fall * FALL_COST
}
